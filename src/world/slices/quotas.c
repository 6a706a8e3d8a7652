// Dealing slices to the agents that have unfinished jobs, round the ring of seats.
//
// Quotas are dealt serially, a hand at a time, and then worked on in parallel. A hand never goes round the ring, so the
// order of the slices does not depend on the size of the hands.
#include "base/parallel.h"
#include "world/slices/job.h"
#include "world/slices/slices.h"

enum { MAX_HAND = 64 };

typedef struct slice_t {
    const node_t *job;
    uint32_t index, quota, work;
} slice_t;

typedef struct hand_t {
    const wits_world *world;
    slice_t slices[MAX_HAND];
    uint32_t count;
    uint32_t starts[MAX_HAND + 1]; // of each block's slices, as a block has one thread
    uint32_t block_count;
} hand_t;

static void deal_hand(hand_t *hand, const state_t *state, uint32_t first, uint64_t most) {
    hand->count = hand->block_count = 0;
    for (uint32_t number = first / LANES; number < state->count.blocks && hand->count < most; number++) {
        block_t *block = state->blocks.items[number];
        uint64_t lanes = number == first / LANES ? block->working & UINT64_MAX << first % LANES : block->working;
        hand->starts[hand->block_count] = hand->count;
        for (; lanes && hand->count < most; lanes &= lanes - 1) {
            const node_t *job = wits_next_job(state, block, lowest_bit(lanes));
            if (job && job->runner->is_exclusive) most = MAX(hand->count, 1); // it is a hand by itself
            if (job && hand->count < most)
                hand->slices[hand->count++] = (slice_t){job, number * LANES + lowest_bit(lanes), 0, 0};
        }
        hand->block_count += hand->count > hand->starts[hand->block_count];
    }
    hand->starts[hand->block_count] = hand->count;
}

bool wits_has_unfinished_job(const state_t *state) {
    hand_t hand;
    if (!slices_of(state->program)->has_jobs) return false;
    deal_hand(&hand, state, 0, 1);
    return hand.count;
}

static void work_on_block(void *context, uint32_t item, uint32_t worker) {
    hand_t *hand = context;
    for (slice_t *slice = hand->slices + hand->starts[item]; slice < hand->slices + hand->starts[item + 1]; slice++)
        slice->work = wits_work_on_job(wits_enter_agent(hand->world->work.thinkers[worker], slice->index), slice->job,
                                       slice->quota);
}

static void play_hand(wits_world *world, hand_t *hand, const meter_t *meter) {
    slicing_t *slicing = &world->slicing;
    uint64_t left = slicing->budget.work ? MAX(left_on(meter), 1) : UINT64_MAX, dealt = 0;
    for (uint32_t i = 0; i < hand->count; i++)
        dealt += hand->slices[i].quota = (uint32_t)MIN(slicing->budget.quota, left - dealt);
    uint64_t threads =
        slicing->budget.microseconds ? hand->count * meter->cost / NANOSECONDS_PER_THREAD : dealt / TICKS_PER_THREAD;
    wits_parallel_for(&world->jobs, (uint32_t)CLAMP(threads, 1, MAX_THREADS), hand->block_count, work_on_block, hand);
    for (uint32_t i = 0; i < hand->count; i++) slicing->spent.work += hand->slices[i].work;
    slicing->spent.slices += hand->count;
}

uint32_t wits_deal_slices(wits_world *world, uint32_t *cursor, meter_t meter, uint32_t slices) {
    const wits_budget *budget = &world->slicing.budget;
    hand_t hand = {.world = world};
    uint32_t done = 0;
    for (;;) {
        uint64_t left = done ? left_on(&meter) : MAX(left_on(&meter), 1);
        uint64_t most = budget->cut    ? slices - done
                        : budget->work ? (left + budget->quota - 1) / budget->quota
                                       : meter.batch;
        if (!most) return done;
        deal_hand(&hand, &world->state, *cursor, MIN(most, MAX_HAND));
        if (!hand.count && *cursor) deal_hand(&hand, &world->state, 0, MIN(most, MAX_HAND));
        if (!hand.count) return done;
        play_hand(world, &hand, &meter);
        const slice_t *last = &hand.slices[hand.count - 1];
        bool keeps_turn = last->job->runner->is_exclusive &&
                          !is_job_finished(wits_enter_agent(world->work.thinkers[0], last->index), last->job);
        *cursor = last->index + !keeps_turn;
        done += hand.count;
        meter.batch = hand.count;
        wits_read_meter(&meter, hand.count);
    }
}
