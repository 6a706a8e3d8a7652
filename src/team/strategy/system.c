// The commanders' row in the table of systems.
#include "team/strategy/strategy.h"

static const declaration_kind_t *const declarations[] = {&wits_commander_kind, NULL};
static const character_line_t *const character_lines[] = {&wits_commander_line, NULL};
static const struct witness_t *const witnesses[] = {&wits_strategy_witness, NULL};

const system_t wits_strategy_system = {
    .declarations = declarations,
    .character_lines = character_lines,
    .witnesses = witnesses,
    .survey = wits_survey_commanders,
    .finish = wits_check_commanders,
    .joined = wits_join_command,
    .left = wits_leave_command,
    .mend = wits_mend_commanders,
};
