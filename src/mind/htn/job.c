// A round of planning as a job, which is given slices while the old plan runs on.
//
// Its words are a seal, the round, and then the paused search, or in the end what was found. It works on a picture of
// the agent, so its answer does not depend on where the slices end.
#include "world/slices/job.h"
#include "mind/binding/picture.h"
#include "mind/htn/round.h"

enum { SEAL_WORDS = 2, ROUND_WORDS = sizeof(round_t) / 4, HEAD_WORDS = SEAL_WORDS + ROUND_WORDS };

// A search's words have no types, so they cannot be carried into another program, or to other entities.
static uint64_t seal_of(const think_t *think, const node_t *node, const uint32_t *words, uint32_t count) {
    const plan_record_t *plan = record_of(think, node, ROLE_PLAN);
    uint64_t seal = hash_word(planner_of(node)->part->source, think->block->seats[think->lane].entity);
    seal = hash_word(hash_word(seal, node->size), plan ? (uint64_t)plan->serial << 32 | plan->length : 0);
    return wits_hash_bytes(seal, words + SEAL_WORDS, (count - SEAL_WORDS) * sizeof *words);
}

static void keep_round(think_t *think, const node_t *node, const round_t *round, const plan_words_t *rest) {
    plan_desk_t *desk = wits_plan_desk(think);
    wits_remove_record(think, node, ROLE_SEARCH);
    if (!desk || !ARRAY_RESERVE(&think->state->allocator, desk->running, (size_t)HEAD_WORDS + rest->count)) {
        think->out_of_memory = true;
        return;
    }
    plan_words_t *words = &desk->running;
    words->count = HEAD_WORDS + rest->count;
    memcpy(words->items + SEAL_WORDS, round, sizeof *round);
    if (rest->count) memcpy(words->items + HEAD_WORDS, rest->items, rest->count * sizeof *rest->items);
    store_wide(words->items, seal_of(think, node, words->items, words->count));
    wits_add_record(think, node, (plan_record_t){.role = ROLE_SEARCH}, words);
}

static bool is_sound_round(const think_t *think, const node_t *node, const round_t *round) {
    if (round->purpose == ROUND_FRESH) return true;
    const plan_record_t *record = record_of(think, node, ROLE_PLAN);
    if (!record || record->status != WITS_PLAN_RUNNING || round->purpose > ROUND_IMPROVE) return false;
    plan_view_t plan = view_of(think->block, think->lane, node, record);
    if (!wits_is_entry(plan, round->cursor)) return false;
    return round->purpose == ROUND_LATER ? round->call < branch_at(plan, round->cursor)->calls.count
                                         : round->anchor != NONE && is_on_chain(plan, round->cursor, round->anchor);
}

static bool is_sound_answer(think_t *think, const node_t *node, const round_t *round) {
    if (round->verdict < VERDICT_FIRST) return true;
    plan_view_t found = found_by(planner_of(node), wits_plan_desk(think));
    if (round->purpose == ROUND_FRESH) return wits_is_sound_plan(found, 0);
    plan_view_t plan = view_of(think->block, think->lane, node, record_of(think, node, ROLE_PLAN));
    uint32_t task = round->purpose == ROUND_LATER ? call_of(branch_at(plan, round->cursor), round->call)->task
                                                  : branch_at(plan, round->anchor)->task->number;
    return wits_is_sound_plan(found, task) && wits_is_entry(found, round->parting);
}

// What follows the round is left as the desk's `found`. False if a load has spoiled it.
static bool recall_round(think_t *think, const node_t *node, round_t *round) {
    const plan_record_t *record = record_of(think, node, ROLE_SEARCH);
    plan_desk_t *desk = wits_plan_desk(think);
    if (!desk || !record || record->length < HEAD_WORDS) return false;
    const uint32_t *words = view_of(think->block, think->lane, node, record).words;
    if (load_wide(words) != seal_of(think, node, words, record->length)) return false;
    memcpy(round, words + SEAL_WORDS, sizeof *round);
    if (!is_sound_round(think, node, round)) return false;
    uint32_t count = record->length - HEAD_WORDS;
    if (!ARRAY_RESERVE(&think->state->allocator, desk->found, count + 1)) {
        think->out_of_memory = true;
        return false;
    }
    desk->found.count = count;
    memcpy(desk->found.items, words + HEAD_WORDS, count * sizeof *words);
    return true;
}

static wits_outcome work_on_plan(think_t *think, const node_t *job, uint32_t quota, uint32_t *work) {
    const node_t *node = job - JOB_OFFSET;
    round_t round;
    if (!recall_round(think, node, &round) || round.verdict != VERDICT_OPEN || !wits_enter_picture(think, job))
        return WITS_FAILURE;
    const plan_desk_t *desk = wits_plan_desk(think);
    uint32_t before = round.work;
    struct trace_t *trace = think->trace;
    think->trace = NULL; // a log would become part of the state
    bool is_done = wits_work_on_round(think, node, &round, (fact_rows_t){desk->found.items, desk->found.count}, quota);
    think->trace = trace;
    if (is_done) wits_seal_reading(think, &round.readings, time_after(think, planner_of(node)->period));
    wits_leave_picture(think);
    keep_round(think, node, &round, is_done ? &desk->found : &desk->spare);
    *work = round.work - before;
    return is_done ? WITS_SUCCESS : WITS_RUNNING;
}

static wits_outcome conclude(think_t *think, const node_t *job) {
    (void)think;
    (void)job;
    return WITS_SUCCESS;
}

static void halt_planning(think_t *think, const node_t *job) {
    wits_remove_record(think, job - JOB_OFFSET, ROLE_SEARCH);
    wits_drop_picture(think, job);
}

static const job_t planning_job = {work_on_plan, conclude, "plans"};
static const runner_t planning_runner = {.name = "planning", wits_begin_job, wits_tick_job, halt_planning};

draft_t *wits_draft_planning(builder_t *builder) {
    wits_need_pictures(builder->compiler);
    draft_t *draft = wits_draft_job(builder, &planning_runner, &planning_job);
    draft->info.identity = hash_text(draft->info.identity, planning_runner.name);
    return draft;
}

void wits_defer_round(think_t *think, const node_t *node, const round_t *round) {
    keep_round(think, node, round, &(plan_words_t){0});
    wits_take_picture(think, node + JOB_OFFSET);
    start_node(think, node + JOB_OFFSET);
    frame_of(think, node)[PLANNER_JOB] = JOB_OFFSET;
}

// Slices are worked on outside any tick, where nothing is recorded.
static void repeat_for_recorder(think_t *think, const node_t *node, const round_t *round) {
    round_t again = {round->purpose, round->cursor, round->call, .is_replayable = round->is_replayable};
    if (!wits_enter_picture(think, node + JOB_OFFSET)) return;
    runaway_t runaway = think->runaway;
    wits_work_on_round(think, node, &again, (fact_rows_t){0}, UINT32_MAX);
    think->runaway = runaway;
    wits_leave_picture(think);
}

bool wits_await_round(think_t *think, const node_t *node, round_t *round) {
    wits_outcome outcome = tick_node(think, node + JOB_OFFSET);
    if (outcome == WITS_RUNNING) return false;
    if (outcome == WITS_SUCCESS && think->trace && recall_round(think, node, round))
        repeat_for_recorder(think, node, round);
    if (outcome != WITS_SUCCESS || !recall_round(think, node, round) || !is_sound_answer(think, node, round))
        *round = (round_t){.verdict = VERDICT_OPEN};
    halt_planning(think, node + JOB_OFFSET);
    frame_of(think, node)[PLANNER_JOB] = 0;
    return true;
}

void wits_abandon_round(think_t *think, const node_t *node) {
    if (frame_of(think, node)[PLANNER_JOB]) halt_node(think, node + JOB_OFFSET);
    frame_of(think, node)[PLANNER_JOB] = 0;
}
