// The core that all jobs share: suspending, being found, and being given a slice.
#include "world/slices/job.h"

#include "world/slices/slices.h"

const phrasing_t wits_working_phrasing = {.text = "being worked on as the budget allows"};

draft_t *wits_draft_job(builder_t *builder, const runner_t *runner, const job_t *job) {
    draft_t *draft = wits_draft(builder, runner, job);
    draft->lasting = builder->at.place->span;
    wits_add_field(builder, draft, FIELD_VALUE, "outcome", INT_TYPE);
    wits_add_field(builder, draft, FIELD_VALUE, "began", &wits_bits_type);
    if (!builder->only_checking) slices_of(builder->compiler->program)->has_jobs = true;
    return draft;
}

// ---- In a tick

static uint32_t advance(think_t *think, const node_t *node, uint32_t quota) {
    const job_t *job = node->data;
    uint32_t work = 0;
    enter_zone(think->world, job->zone);
    wits_outcome outcome = job->work(think, node, quota, &work);
    leave_zone(think->world, job->zone);
    frame_of(think, node)[JOB_OUTCOME] = outcome == WITS_RUNNING ? 0 : outcome;
    return MAX(work, 1);
}

wits_outcome wits_begin_job(think_t *think, const node_t *node) {
    frame_of(think, node)[JOB_OUTCOME] = 0;
    store_wide(frame_of(think, node) + JOB_BEGAN, think->state->steps);
    return wits_tick_job(think, node);
}

wits_outcome wits_tick_job(think_t *think, const node_t *node) {
    const job_t *job = node->data;
    if (!is_job_finished(think, node) && !think->state->defers_jobs) advance(think, node, UINT32_MAX);
    if (is_job_finished(think, node))
        return frame_of(think, node)[JOB_OUTCOME] == WITS_SUCCESS ? job->conclude(think, node) : WITS_FAILURE;
    think->block->working |= think->bit;
    explain(think, node, &wits_working_phrasing, NULL);
    return WITS_RUNNING;
}

// ---- Between ticks

typedef struct job_search_t {
    const uint32_t *frames;
    const node_t *oldest;
    uint64_t began;
} job_search_t;

// By age, as a job that a loop begins over and over would otherwise starve one that runs beside it.
static void consider(void *context, const node_t *node) {
    job_search_t *search = context;
    if (node->runner->tick != wits_tick_job || search->frames[node->frame + JOB_OUTCOME]) return;
    uint64_t began = load_wide(search->frames + node->frame + JOB_BEGAN);
    if (!search->oldest || began < search->began) *search = (job_search_t){search->frames, node, began};
}

const node_t *wits_next_job(const state_t *state, block_t *block, uint32_t lane) {
    job_search_t search = {.frames = frames_at(block, lane)};
    wits_walk_running(state, block, lane, (walk_t){consider, &search});
    block->working = search.oldest ? block->working | lane_bit(lane) : block->working & ~lane_bit(lane);
    return search.oldest;
}

uint32_t wits_work_on_job(think_t *think, const node_t *node, uint32_t quota) {
    uint32_t work = advance(think, node, quota);
    if (is_job_finished(think, node)) think->block->awake |= think->bit;
    return work;
}

void wits_wake_for_jobs(const state_t *state, block_t *block) {
    for (uint64_t lanes = block->working; lanes; lanes &= lanes - 1) wits_next_job(state, block, lowest_bit(lanes));
    block->awake |= block->working;
}
