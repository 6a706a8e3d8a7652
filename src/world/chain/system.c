// The row of the chain of command in the table of systems.
#include "world/chain/ledger.h"

static void prepare(compiler_t *compiler) {
    wits_program *program = compiler->program;
    program->parts[row_of(program, &wits_chain_system)] = BUMP_NEW(&program->bump, chain_part_t, 1);
    wits_prepare_member_values(compiler);
}

static void before_level(wits_world *world, uint32_t level) {
    if (level) wits_pass_on_changes(world);
}

static void settle(wits_world *world) {
    if (!world->state.program->has_dispatchers) return;
    wits_tidy_turnover(&world->state);
    wits_run_errands(world);
    wits_order_requests(&world->state);
}

static void recast(wits_world *world, uint32_t index, const character_t *before) {
    (void)before;
    wits_review_links(world, index);
}

static bool flush(wits_world *world) {
    wits_tidy_turnover(&world->state);
    return true;
}

static const declaration_kind_t *const declarations[] = {&wits_dispatcher_kind, &wits_collective_kind, NULL};
static const character_line_t *const character_lines[] = {&wits_leads_line, NULL};
static const function_t *const functions[] = {
    &wits_members_function, &wits_nobody_function, &wits_sum_function,  &wits_any_function,
    &wits_all_function,     &wits_first_function,  &wits_best_function, NULL};

const system_t wits_chain_system = {
    .declarations = declarations,
    .character_lines = character_lines,
    .functions = functions,
    .prepare = prepare,
    .finish = wits_check_chain,
    .phases = {[PHASE_SENSE] = wits_note_older_requests, [PHASE_SETTLE] = settle},
    .zone = "dispatchers",
    .before_level = before_level,
    .mend = wits_mend_chain,
    .flush = flush,
    .despawn = wits_leave_chain,
    .recast = recast,
};
