// The races' row in the table of systems.
#include "director/race/race.h"

static const declaration_kind_t *const declarations[] = {&wits_race_kind, NULL};
static const struct witness_t *const witnesses[] = {&wits_race_witness, NULL};

const system_t wits_race_system = {
    .declarations = declarations,
    .witnesses = witnesses,
    .survey = wits_survey_races,
    .finish = wits_check_races,
};
