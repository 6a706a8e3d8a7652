// The planner's node: when it plans, and what it does when its plan breaks or ends.
#include "mind/htn/turn.h"
#include "world/slices/job.h"

static void halt_step(think_t *think, const node_t *node) {
    if (frame_of(think, node)[PLANNER_PLAN]) halt_node(think, node + PLAN_OFFSET);
    frame_of(think, node)[PLANNER_PLAN] = 0;
}

static void end_plan(think_t *think, const node_t *node, wits_plan_status status) {
    wits_cool_chain(think, node, ROLE_PLAN);
    plan_record_t *record = record_of(think, node, ROLE_PLAN);
    if (!record || record->status != WITS_PLAN_RUNNING) return;
    record->status = status;
    record->ended_at = think->machine.now;
}

// ---- Planning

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
        wits_report_endless_laters(think, run->node, plan_of(run), &round);
        return MOVE_FAIL;
    }
    if (turn->rounds++ > MAX_PLAN_DEPTH) return MOVE_FAIL; // so many plans have failed as they began
    clear_reading(&round.readings);
    if (think->state->defers_jobs && !think->interruption.node) {
        wits_keep_trial(turn);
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
    planner_move_t move = wits_take_round(turn, &round);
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
    bool is_untried = turn->is_trial && !has_acted;
    if (think->trace) wits_note_fault(think, run->node, run->culprit, run->fault, is_untried);
    if (is_untried) {
        wits_withdraw_trial(turn);
    } else {
        wits_keep_trial(turn);
        end_plan(think, run->node, WITS_PLAN_BROKEN);
    }
    wits_abandon_round(think, run->node);
    // The next search sees for itself a `while` that has lapsed, or that the world has moved on since this one began.
    bool is_outdated = run->fault == FAULT_ENTRY && turn->is_belated && !run->has_stepped;
    if (run->fault != FAULT_HOLD && !is_outdated) wits_rest_choice(think, run->node, choice, is_untried);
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
    planner_move_t move = wits_tick_plan(run);
    if (record_of(run->think, run->node, ROLE_PLAN)->cursor != before) doubt_plan(turn);
    return move;
}

static wits_outcome end_planner(planner_turn_t *turn, wits_outcome outcome) {
    think_t *think = turn->run.think;
    const node_t *node = turn->run.node;
    // A plan that has come and gone with no effect leaves no trace, as the agent might have slept through it.
    if (turn->is_trial && think->effects == turn->effects && !turn->interrupts) wits_withdraw_trial(turn);
    wits_keep_trial(turn);
    halt_step(think, node); // one runs only if memory has run out
    end_plan(think, node, outcome == WITS_SUCCESS ? WITS_PLAN_SUCCEEDED : WITS_PLAN_BROKEN);
    wits_abandon_round(think, node);
    wits_end_brief_rests(think, node);
    wits_watch_rests(think, node);
    return outcome;
}

static wits_outcome keep_running(planner_turn_t *turn) {
    think_t *think = turn->run.think;
    const node_t *node = turn->run.node;
    const uint32_t *frame = frame_of(think, node);
    wits_keep_trial(turn);
    count_job_work(think, turn->work);
    if (!frame[PLANNER_JOB]) wits_watch_rests(think, node);
    if (turn->needs_watches && frame[PLANNER_PLAN] && !frame[PLANNER_JOB] &&
        wits_is_stale(think, readings_of(&turn->run), period_of(think, node)))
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
    if (wits_would_search_in_vain(think, node)) return WITS_FAILURE;
    wits_end_due_rests(think, node);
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
        if (round.verdict != VERDICT_OPEN && round.purpose == purpose) return wits_take_round(turn, &round);
        *readings_of(run) = (readings_t){.mask = {0}};
    }
    // A sliced round must see the same rests throughout, so they end only between rounds.
    if (wits_end_due_rests(think, run->node)) doubt_plan(turn);
    if (usual != MOVE_TICK || !wits_is_stale(think, readings_of(run), period_of(think, run->node))) return usual;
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
    wits_end_brief_rests(think, node);
    end_plan(think, node, WITS_PLAN_HALTED);
}

const runner_t wits_planner_runner = {.name = "planner", start_planner, tick_planner, halt_planner};
