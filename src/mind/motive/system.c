// The planner of alternatives' row in the table of systems.
//
//   pursue [every DURATION] [retry_after DURATION]    runs pursue_goals
#include "mind/binding/pace.h"
#include "mind/motive/pursuit.h"
#include "world/test_statement.h"

static draft_t *build_pursue(builder_t *builder, phrase_t *phrase) {
    planner_pace_t pace = wits_take_planner_pace(builder, phrase);
    return wits_build_pursuit(builder, pace.period, pace.retry_after);
}

static draft_t *build_call(builder_t *builder, symbol_t *symbol, const term_t *call) {
    wits_check_arguments(builder->checker, call, &(signature_t){.name = symbol->name});
    return wits_build_pursuit(builder, NULL, NULL);
}

static void prepare(compiler_t *compiler) {
    static const declaration_kind_t built_in = {{"a behavior", SPACE_NODES, NULL, NULL, false}, .build = build_call};
    wits_program *program = compiler->program;
    void *part = program->parts[row_of(program, &wits_motive_system)] = BUMP_NEW(&program->bump, motive_part_t, 1);
    wits_declare_built_in(&compiler->checker, &built_in.symbol, "pursue_goals", part);
}

static void finish(compiler_t *compiler) {
    const wits_program *program = compiler->program;
    pursuing_t *pursuing = motives_of(program)->pursuing;
    if (!pursuing) return;
    const declared_t *position = wits_map_get(&program->names, name_key(WITS_KIND_FACT, "position"));
    if (position && !position->removed && position->type == VEC3_TYPE)
        pursuing->position = (const variable_t *)position;
    pursuing->source = compiler->wording;
}

static const node_kind_t pursue_kind = {"pursue", build_pursue};

static const declaration_kind_t *const declarations[] = {&wits_ability_kind, &wits_goal_kind, NULL};
static const node_kind_t *const nodes[] = {&pursue_kind, &wits_gain_kind, &wits_lose_kind, NULL};
static const character_line_t *const lines[] = {&wits_abilities_line, &wits_goals_line, NULL};
static const phrasing_t *const phrasings[] = {&wits_content_phrasing, &wits_unwilling_phrasing,
                                              &wits_cut_short_phrasing, NULL};
static const test_statement_t *const test_statements[] = {&wits_gain_statement, &wits_lose_statement, NULL};

const system_t wits_motive_system = {
    .declarations = declarations,
    .nodes = nodes,
    .character_lines = lines,
    .phrasings = phrasings,
    .test_statements = test_statements,
    .prepare = prepare,
    .survey = wits_survey_faculties,
    .finish = finish,
    .mend = wits_mend_pursuits,
};
