// Taking up what a round of planning has found.
//
// A new plan is entered tentatively, as a higher child of a priority is. If it fails before any effect, the old plan is
// put back, and its step never notices.
#include "mind/htn/turn.h"

static bool begin_trial(planner_turn_t *turn, const round_t *round, const plan_words_t *words) {
    think_t *think = turn->run.think;
    plan_record_t *former = record_of(think, turn->run.node, ROLE_PLAN);
    plan_record_t record = {.adopted_at = think->machine.now, .serial = 1, .status = WITS_PLAN_RUNNING, .searches = 1};
    record.decompositions = round->decompositions;
    record.branch_tests = round->branch_tests;
    if (former) {
        former->role = ROLE_FORMER;
        record.serial = former->serial + 1;
        record.searches = former->searches + (round->purpose == ROUND_FRESH);
        record.previous_status = former->status == WITS_PLAN_RUNNING ? WITS_PLAN_REPLACED : former->status;
    }
    turn->is_trial = true;
    turn->effects = think->effects;
    turn->run.has_stepped = false;
    turn->run.tests_entries = turn->is_belated;
    return wits_add_record(think, turn->run.node, record, words);
}

void wits_keep_trial(planner_turn_t *turn) {
    if (!turn->is_trial) return;
    commit(turn->run.think);
    wits_cool_chain(turn->run.think, turn->run.node, ROLE_FORMER);
    wits_remove_record(turn->run.think, turn->run.node, ROLE_FORMER);
    wits_anchor_plan(turn->run.think, turn->run.node);
    turn->is_trial = turn->interrupts = false;
}

void wits_withdraw_trial(planner_turn_t *turn) {
    think_t *think = turn->run.think;
    wits_remove_record(think, turn->run.node, ROLE_PLAN);
    plan_record_t *former = record_of(think, turn->run.node, ROLE_FORMER);
    if (former) former->role = ROLE_PLAN;
    if (turn->interrupts) withdraw_interruption(think);
    turn->is_trial = turn->interrupts = false;
}

// The plan goes on, with other words.
static bool rewrite_plan(planner_turn_t *turn) {
    think_t *think = turn->run.think;
    plan_record_t record = *record_of(think, turn->run.node, ROLE_PLAN);
    wits_remove_record(think, turn->run.node, ROLE_PLAN);
    if (!wits_add_record(think, turn->run.node, record, &wits_plan_desk(think)->spare)) return false;
    if (!turn->is_trial) wits_anchor_plan(think, turn->run.node);
    return true;
}

// The entry whose step the plan begins with from `at` on, if that is the one that runs, with the same values; or NONE.
static uint32_t find_same_step(const plan_run_t *run, plan_view_t plan, uint32_t at) {
    const htn_item_t *step = wits_running_step(run);
    const uint32_t *values = values_at(plan_of(run), record_of(run->think, run->node, ROLE_PLAN)->cursor);
    for (; at < plan.length; at = next_entry(plan, at)) {
        const htn_branch_t *branch = branch_at(plan, at);
        uint32_t first = 0;
        while (first < branch->items.count && branch->items.items[first].kind == HTN_ASSUMPTION) first++;
        if (first == branch->items.count) break;
        if (&branch->items.items[first] == step)
            return have_same_values(branch, step->uses, values_at(plan, at), values) ? at : NONE;
        if (branch->items.items[first].kind != HTN_SUBTASK) break;
    }
    return NONE;
}

static planner_move_t switch_plans(planner_turn_t *turn, const round_t *round, uint32_t at) {
    plan_run_t *run = &turn->run;
    const htn_planner_t *planner = planner_of(run->node);
    const plan_words_t *words = &wits_plan_desk(run->think)->spare;
    plan_view_t plan = {planner, words->items, words->count};
    uint32_t same = find_same_step(run, plan, at);
    if (!begin_trial(turn, round, words)) return MOVE_FAIL;
    if (same != NONE) {
        wits_move_cursor(run, same);
        tick_again(run->think); // the guards of the new chain are not yet watched
        wits_keep_trial(turn);
        turn->effects = run->think->effects;
        return MOVE_TICK;
    }
    for (uint32_t above = at; entry_at(plan, above)->parent != NONE; above = entry_at(plan, above)->parent)
        run->tests_entries &= !item_above(plan, above)->is_imagined;
    turn->interrupts = true;
    frame_of(run->think, run->node)[PLANNER_PLAN] = 0;
    begin_interruption(run->think,
                       (interruption_t){run->node + PLAN_OFFSET, planner->shared_offset, planner->shared_words});
    return wits_enter_plan(run, at);
}

static planner_move_t take_improvement(planner_turn_t *turn, const round_t *round) {
    plan_run_t *run = &turn->run;
    uint32_t cursor = record_of(run->think, run->node, ROLE_PLAN)->cursor;
    // While the round was being sliced, the plan may have gone on.
    bool has_moved = cursor != round->cursor || wits_running_step(run)->is_replayable != round->is_replayable;
    if (has_moved) doubt_plan(turn);
    if (round->verdict < VERDICT_FIRST) return MOVE_TICK;
    if (round->verdict == VERDICT_REVISED ? has_moved
                                          : !is_on_chain(plan_of(run), cursor, round->anchor + round->parting))
        return MOVE_TICK;
    uint32_t at = wits_splice_plan(run->think, run->node, round);
    if (at == NONE) return MOVE_TICK;
    if (round->verdict != VERDICT_REVISED) return switch_plans(turn, round, at + round->parting);
    const plan_words_t *words = &wits_plan_desk(run->think)->spare;
    plan_view_t revised = {planner_of(run->node), words->items, words->count};
    // Only a damaged save makes it otherwise.
    bool fits = wits_is_entry(revised, cursor) && branch_at(revised, cursor) == branch_at(plan_of(run), cursor);
    return !fits || rewrite_plan(turn) ? MOVE_TICK : MOVE_FAIL;
}

static planner_move_t take_expansion(planner_turn_t *turn, const round_t *round) {
    plan_run_t *run = &turn->run;
    if (round->verdict != VERDICT_FIRST) {
        run->culprit = round->cursor;
        run->fault = FAULT_NO_BRANCH;
        return round->verdict == VERDICT_ENDLESS ? MOVE_FAIL : MOVE_BREAK;
    }
    uint32_t at = wits_splice_plan(run->think, run->node, round);
    if (at == NONE) return MOVE_FAIL;
    record_of(run->think, run->node, ROLE_PLAN)->cursor = at;
    if (!rewrite_plan(turn)) return MOVE_FAIL;
    doubt_plan(turn);
    run->has_stepped = false;
    run->tests_entries = turn->is_belated;
    return wits_enter_plan(run, at);
}

planner_move_t wits_take_round(planner_turn_t *turn, const round_t *round) {
    plan_run_t *run = &turn->run;
    if (round->purpose == ROUND_LATER) return take_expansion(turn, round);
    *readings_of(run) = round->readings;
    turn->needs_watches = true;
    if (round->purpose == ROUND_IMPROVE) {
        plan_record_t *record = record_of(run->think, run->node, ROLE_PLAN);
        record->searches++;
        record->decompositions = round->decompositions;
        record->branch_tests = round->branch_tests;
        return take_improvement(turn, round);
    }
    if (round->verdict == VERDICT_NO_PLAN) wits_remember_vain_search(run->think, run->node, &round->readings);
    if (round->verdict != VERDICT_FIRST || !begin_trial(turn, round, &wits_plan_desk(run->think)->found))
        return MOVE_FAIL;
    return wits_enter_plan(run, 0);
}
