// The squads' row in the table of systems.
#include "team/squads/squads.h"

static void finish(compiler_t *compiler) {
    wits_program *program = compiler->program;
    if (squads_of(program)) BUMP_PUSH(&program->bump, program->before_thinking, wits_report_to_squads);
}

static const declaration_kind_t *const declarations[] = {&wits_squad_kind, &wits_objectives_kind, &wits_order_kind,
                                                         &wits_rule_kind, NULL};
static const node_kind_t *const nodes[] = {&wits_march_kind, NULL};
static const character_line_t *const character_lines[] = {&wits_first_order_line, &wits_task_line, NULL};

const system_t wits_squads_system = {
    .declarations = declarations,
    .nodes = nodes,
    .character_lines = character_lines,
    .survey = wits_survey_squads,
    .finish = finish,
    .joined = wits_enlist,
    .left = wits_discharge,
    .recast = wits_recast_member,
    .mend = wits_mend_members,
};
