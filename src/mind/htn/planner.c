// The planner's node: when it plans, and what becomes of the running plan.
//
// A new plan is entered tentatively, as a higher child of a priority is. If it fails before any effect, the old plan is
// put back, and its step never notices.
#include "mind/htn/steps.h"
#include "world/slices/job.h"

// What the tick does next. The first four are plan_progress_t.
typedef enum planner_move_t {
    MOVE_RUN,
    MOVE_FINISH,
    MOVE_BREAK,
    MOVE_EXPAND,
    MOVE_PLAN,
    MOVE_TICK,
    MOVE_FAIL
} planner_move_t;

typedef struct planner_turn_t {
    plan_run_t run;
    uint32_t effects;   // the count when no step had yet been begun
    uint32_t work;      // of the rounds that were not sliced
    uint32_t rounds;    // that it has begun
    bool is_trial;      // the plan is new, and has had no effect
    bool interrupts;    // and the old one's step is set aside
    bool is_belated;    // it was made in an earlier step
    bool needs_watches; // the readings have changed
} planner_turn_t;

static readings_t *readings_of(const plan_run_t *run) {
    return (readings_t *)(frame_of(run->think, run->node) + PLANNER_READINGS);
}

// For a change that readings cannot show. It plans again when it next may.
static void doubt_plan(planner_turn_t *turn) {
    store_wide(readings_of(&turn->run)->expiry, 0);
    turn->needs_watches = true;
}

static void halt_step(think_t *think, const node_t *node) {
    if (frame_of(think, node)[PLANNER_PLAN]) halt_node(think, node + PLAN_OFFSET);
    frame_of(think, node)[PLANNER_PLAN] = 0;
}

static void end_plan(think_t *think, const node_t *node, wits_plan_status status) {
    plan_record_t *record = record_of(think, node, ROLE_PLAN);
    if (!record || record->status != WITS_PLAN_RUNNING) return;
    record->status = status;
    record->ended_at = think->machine.now;
}

// ---- Taking a plan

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

static void keep_trial(planner_turn_t *turn) {
    if (!turn->is_trial) return;
    commit(turn->run.think);
    wits_remove_record(turn->run.think, turn->run.node, ROLE_FORMER);
    wits_anchor_plan(turn->run.think, turn->run.node);
    turn->is_trial = turn->interrupts = false;
}

static void withdraw_trial(planner_turn_t *turn) {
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
        keep_trial(turn);
        turn->effects = run->think->effects;
        return MOVE_TICK;
    }
    for (uint32_t above = at; entry_at(plan, above)->parent != NONE; above = entry_at(plan, above)->parent)
        run->tests_entries &= !item_above(plan, above)->is_imagined;
    turn->interrupts = true;
    frame_of(run->think, run->node)[PLANNER_PLAN] = 0;
    begin_interruption(run->think,
                       (interruption_t){run->node + PLAN_OFFSET, planner->shared_offset, planner->shared_words});
    return (planner_move_t)wits_enter_plan(run, at);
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
    return (planner_move_t)wits_enter_plan(run, at);
}

static planner_move_t take_answer(planner_turn_t *turn, const round_t *round) {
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
    if (round->verdict != VERDICT_FIRST || !begin_trial(turn, round, &wits_plan_desk(run->think)->found))
        return MOVE_FAIL;
    return (planner_move_t)wits_enter_plan(run, 0);
}

// ---- Planning

// The loop is what lies between the `later` at hand and the last time that the chain entered its task.
static void report_endless_laters(const plan_run_t *run, const round_t *round) {
    plan_view_t plan = plan_of(run);
    const place_t *places[MAX_PLAN_DEPTH];
    uint32_t task = call_of(branch_at(plan, round->cursor), round->call)->task, first = MAX_PLAN_DEPTH;
    for (uint32_t at = round->cursor; at != NONE && first; at = entry_at(plan, at)->parent) {
        places[--first] = branch_at(plan, at)->place;
        if (branch_at(plan, at)->task->number == task) break;
    }
    wits_report_runaway_plan(run->think, run->node, places + first, MAX_PLAN_DEPTH - first);
}

static bool is_too_deep(const plan_run_t *run, uint32_t at) {
    plan_view_t plan = plan_of(run);
    uint32_t depth = 0;
    for (; at != NONE; at = entry_at(plan, at)->parent) depth++;
    return depth >= MAX_PLAN_DEPTH;
}

static void watch_readings(think_t *think, const readings_t *readings) {
    for (uint32_t i = 0; i < think->state->program->variables.count; i++) {
        if (readings->mask[i / 32 % READ_MASK_WORDS] >> i % 32 & 1) think->signals.watched[i] |= think->bit;
    }
    set_alarm(&think->machine, MAX((wits_duration)load_wide(readings->expiry), think->machine.now));
}

// What is being entered tentatively must know at once whether it can run, so it is never sliced.
static planner_move_t begin_round(planner_turn_t *turn, round_t round) {
    plan_run_t *run = &turn->run;
    think_t *think = run->think;
    if (round.purpose == ROUND_LATER && (turn->rounds >= MAX_PLAN_DEPTH || is_too_deep(run, round.cursor))) {
        report_endless_laters(run, &round);
        return MOVE_FAIL;
    }
    if (turn->rounds++ > MAX_PLAN_DEPTH) return MOVE_FAIL; // so many plans have failed as they began
    clear_reading(&round.readings);
    if (think->state->defers_jobs && !think->interruption.node) {
        keep_trial(turn);
        commit(think);
        turn->effects = think->effects;
        wits_defer_round(think, run->node, &round);
        return round.purpose == ROUND_IMPROVE ? MOVE_TICK : MOVE_RUN;
    }
    wits_work_on_round(think, run->node, &round, (fact_rows_t){0}, UINT32_MAX);
    if (round.purpose != ROUND_LATER)
        wits_seal_reading(think, &round.readings, time_after(think, planner_of(run->node)->period));
    turn->work += round.work;
    turn->is_belated = false;
    planner_move_t move = take_answer(turn, &round);
    // If it comes to nothing, no frame is left to remember what was read.
    if (move != MOVE_RUN && round.purpose != ROUND_IMPROVE) watch_readings(think, &round.readings);
    return move;
}

static planner_move_t break_plan(planner_turn_t *turn) {
    plan_run_t *run = &turn->run;
    think_t *think = run->think;
    plan_view_t plan = plan_of(run);
    const htn_branch_t *branch = branch_at(plan, run->culprit);
    uint64_t choice = wits_hash_choice(branch, values_at(plan, run->culprit));
    bool has_acted = think->effects != turn->effects, goes_back = turn->interrupts && !has_acted;
    if (think->trace) wits_note_fault(think, run->node, run->culprit, run->fault, turn->is_trial && !has_acted);
    if (turn->is_trial && !has_acted) {
        withdraw_trial(turn);
    } else {
        keep_trial(turn);
        end_plan(think, run->node, WITS_PLAN_BROKEN);
    }
    wits_abandon_round(think, run->node);
    // The next search sees for itself a `while` that has lapsed, or that the world has moved on since this one began.
    bool is_outdated = run->fault == FAULT_ENTRY && turn->is_belated && !run->has_stepped;
    if (run->fault != FAULT_HOLD && !is_outdated) wits_rest_choice(think, run->node, choice);
    if (goes_back) {
        *readings_of(run) = (readings_t){.mask = {0}};
        return MOVE_TICK;
    }
    if (!has_acted) return MOVE_PLAN;
    tick_again(think); // the next plan may well begin with what has just been done
    return MOVE_RUN;
}

static planner_move_t tick_step(planner_turn_t *turn) {
    plan_run_t *run = &turn->run;
    uint32_t before = record_of(run->think, run->node, ROLE_PLAN)->cursor;
    turn->is_belated = false;
    plan_progress_t progress = wits_tick_plan(run);
    if (record_of(run->think, run->node, ROLE_PLAN)->cursor != before) doubt_plan(turn);
    return (planner_move_t)progress;
}

static wits_outcome end_planner(planner_turn_t *turn, wits_outcome outcome) {
    think_t *think = turn->run.think;
    const node_t *node = turn->run.node;
    // A plan that has come and gone with no effect leaves no trace, as the agent might have slept through it.
    if (turn->is_trial && think->effects == turn->effects && !turn->interrupts) withdraw_trial(turn);
    keep_trial(turn);
    halt_step(think, node); // one runs only if memory has run out
    end_plan(think, node, outcome == WITS_SUCCESS ? WITS_PLAN_SUCCEEDED : WITS_PLAN_BROKEN);
    wits_abandon_round(think, node);
    wits_end_all_rests(think, node);
    return outcome;
}

static wits_outcome keep_running(planner_turn_t *turn) {
    think_t *think = turn->run.think;
    const node_t *node = turn->run.node;
    const uint32_t *frame = frame_of(think, node);
    keep_trial(turn);
    count_job_work(think, turn->work);
    if (!frame[PLANNER_JOB]) wits_watch_rests(think, node);
    if (turn->needs_watches && frame[PLANNER_PLAN] && !frame[PLANNER_JOB] &&
        wits_is_stale(think, readings_of(&turn->run),
                      (wits_duration)load_wide(evaluate(think, planner_of(node)->period))))
        tick_again(think);
    return WITS_RUNNING;
}

static wits_outcome take_turn(planner_turn_t *turn, planner_move_t move) {
    think_t *think = turn->run.think;
    const node_t *node = turn->run.node;
    uint32_t *frame = frame_of(think, node);
    for (;;) {
        switch (move) {
        case MOVE_RUN: return keep_running(turn);
        case MOVE_FINISH: return end_planner(turn, WITS_SUCCESS);
        case MOVE_FAIL: return end_planner(turn, WITS_FAILURE);
        case MOVE_BREAK: move = break_plan(turn); break;
        case MOVE_TICK: move = tick_step(turn); break;
        case MOVE_PLAN: move = begin_round(turn, (round_t){.purpose = ROUND_FRESH}); break;
        case MOVE_EXPAND:
            wits_abandon_round(think, node);
            move = begin_round(
                turn, (round_t){ROUND_LATER, record_of(think, node, ROLE_PLAN)->cursor, .call = frame[PLANNER_LATER]});
            break;
        }
    }
}

// ---- The node

static wits_outcome start_planner(think_t *think, const node_t *node) {
    memset(frame_of(think, node), 0, (PLANNER_READINGS + READING_WORDS) * sizeof(uint32_t));
    return take_turn(&(planner_turn_t){{think, .node = node}, .effects = think->effects}, MOVE_PLAN);
}

// Whether the plan, if there is one, is still the one that the nodes are at.
static bool is_intact(const plan_run_t *run) {
    const uint32_t *frame = frame_of(run->think, run->node);
    if (frame[PLANNER_PLAN]) return wits_running_step(run) != NULL;
    const plan_record_t *record = record_of(run->think, run->node, ROLE_PLAN);
    return record && record->status == WITS_PLAN_RUNNING &&
           frame[PLANNER_LATER] < branch_at(plan_of(run), record->cursor)->calls.count;
}

static planner_move_t choose_move(planner_turn_t *turn, bool has_plan) {
    plan_run_t *run = &turn->run;
    think_t *think = run->think;
    const uint32_t *frame = frame_of(think, run->node);
    planner_move_t usual = frame[PLANNER_PLAN] ? MOVE_TICK : has_plan ? MOVE_EXPAND : MOVE_PLAN;
    round_purpose_t purpose = frame[PLANNER_PLAN] ? ROUND_IMPROVE : has_plan ? ROUND_LATER : ROUND_FRESH;
    if (frame[PLANNER_JOB]) {
        round_t round;
        if (!wits_await_round(think, run->node, &round)) return usual == MOVE_TICK ? MOVE_TICK : MOVE_RUN;
        turn->is_belated = true;
        if (round.verdict != VERDICT_OPEN && round.purpose == purpose) return take_answer(turn, &round);
        *readings_of(run) = (readings_t){.mask = {0}};
    }
    // A sliced round must see the same rests throughout, so they end only between rounds.
    if (wits_end_due_rests(think, run->node)) doubt_plan(turn);
    wits_duration period = (wits_duration)load_wide(evaluate(think, planner_of(run->node)->period));
    if (usual != MOVE_TICK || !wits_is_stale(think, readings_of(run), period)) return usual;
    return begin_round(turn, (round_t){ROUND_IMPROVE, record_of(think, run->node, ROLE_PLAN)->cursor,
                                       .is_replayable = wits_running_step(run)->is_replayable});
}

static wits_outcome tick_planner(think_t *think, const node_t *node) {
    planner_turn_t turn = {{think, .node = node}, .rounds = 0};
    const plan_record_t *record = record_of(think, node, ROLE_PLAN);
    bool has_plan = frame_of(think, node)[PLANNER_PLAN] || (record && record->status == WITS_PLAN_RUNNING);
    if (has_plan && !is_intact(&turn.run)) {
        has_plan = false;
        wits_abandon_round(think, node);
        halt_step(think, node);
        end_plan(think, node, WITS_PLAN_BROKEN);
    }
    bool is_broken = has_plan && !wits_chain_holds(&turn.run);
    if (is_broken) halt_step(think, node);
    turn.effects = think->effects;
    return take_turn(&turn, is_broken ? MOVE_BREAK : choose_move(&turn, has_plan));
}

static void halt_planner(think_t *think, const node_t *node) {
    halt_step(think, node);
    wits_abandon_round(think, node);
    wits_end_all_rests(think, node);
    end_plan(think, node, WITS_PLAN_HALTED);
}

const runner_t wits_planner_runner = {.name = "planner", start_planner, tick_planner, halt_planner};
