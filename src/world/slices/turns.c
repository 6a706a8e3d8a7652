// Giving agents their turns within a budget, round the ring of seats.
//
// Agents think apart from one another, so a step's outcome depends on which seats it reached, and not on how they were
// split into batches or among threads. Under a budget of work the batches follow from the work alone, so they too are
// the same everywhere.
#include "base/atomic.h"
#include "base/parallel.h"
#include "world/slices/slices.h"

// The seats from `first` up to `end`. It never goes round the ring, so each block in it has one thread.
typedef struct batch_t {
    const wits_world *world;
    uint32_t first, end;
    uint64_t deadline; // on the clock: no block but the first is begun after it; or zero
    shared_t taken;    // blocks are taken in order, so those that were done leave no gap
    tally_t tallies[MAX_THREADS];
} batch_t;

static uint64_t lanes_between(uint32_t number, uint32_t first, uint32_t end) {
    uint64_t from_first = first > number * LANES ? UINT64_MAX << first % LANES : UINT64_MAX;
    return end < (number + 1) * LANES ? from_first & (lane_bit(end % LANES) - 1) : from_first;
}

static void take_blocks(void *context, uint32_t item, uint32_t worker) {
    (void)item;
    batch_t *batch = context;
    const wits_world *world = batch->world;
    tally_t *tally = &batch->tallies[worker];
    while (!batch->deadline || !shared_load(&batch->taken) || wits_measure(&world->slicing) < batch->deadline) {
        uint32_t number = batch->first / LANES + shared_add(&batch->taken, 1);
        if (number * LANES >= batch->end) return;
        uint64_t lanes = wits_due_lanes(&world->state, number) & lanes_between(number, batch->first, batch->end);
        if (!lanes) continue;
        tally->work += wits_think_lanes(world, world->work.thinkers[worker], number, lanes);
        wits_end_turns(&world->state, number, lanes);
        for (; lanes; lanes &= lanes - 1) tally->turns++;
    }
}

// Returns the seat at which it stopped.
static uint32_t run_batch(wits_world *world, uint32_t first, uint32_t end, uint64_t deadline, uint64_t threads) {
    batch_t batch;
    batch.world = world;
    batch.first = first;
    batch.end = end;
    batch.deadline = deadline;
    batch.taken = (shared_t){0};
    uint32_t blocks = (end - 1) / LANES - first / LANES + 1;
    uint32_t workers = (uint32_t)CLAMP(threads, 1, MIN(blocks, world->jobs.threads));
    memset(batch.tallies, 0, workers * sizeof *batch.tallies);
    wits_parallel_for(&world->jobs, workers, workers, take_blocks, &batch);
    for (uint32_t i = 0; i < workers; i++) {
        world->slicing.spent.work += batch.tallies[i].work;
        world->slicing.spent.turns += batch.tallies[i].turns;
    }
    return MIN((first / LANES + batch.taken.value) * LANES, end);
}

// The seat after the nth agent from `first` that is due, or `end` if there are fewer.
static uint32_t seat_after(const wits_world *world, uint32_t first, uint32_t end, uint64_t n, bool skips_sleepers) {
    for (uint32_t number = first / LANES; number * LANES < end; number++) {
        uint64_t lanes = wits_due_lanes(&world->state, number) & lanes_between(number, first, end);
        if (lanes && skips_sleepers) lanes &= wits_lanes_awake(world, number);
        for (; lanes; lanes &= lanes - 1) {
            if (!--n) return number * LANES + lowest_bit(lanes) + 1;
        }
    }
    return end;
}

static bool has_due(const state_t *state, uint32_t first, uint32_t end) {
    for (uint32_t number = first / LANES; number * LANES < end; number++) {
        if (wits_due_lanes(state, number) & lanes_between(number, first, end)) return true;
    }
    return false;
}

// Runs as many of the seats as the meter allows at once, and returns the one at which it stopped.
static uint32_t run_metered(wits_world *world, meter_t *meter, uint32_t first, uint32_t end) {
    const slicing_t *slicing = &world->slicing;
    uint64_t left = left_on(meter), block_cost = LANES * meter->cost;
    uint32_t turns = slicing->spent.turns, stop;
    if (slicing->budget.microseconds && meter->batch >= LANES) {
        // Whole blocks fit, so the threads are woken once, and watch the clock themselves.
        stop = run_batch(world, first, end, meter->end - block_cost, left / NANOSECONDS_PER_THREAD);
    } else if (slicing->budget.work && !world->state.program->before_thinking.count) {
        // No turn costs more than a unit, and a sleeper's costs nothing, so this cannot overrun.
        uint32_t last = seat_after(world, first, end, MAX(left, 1), left && left < TICKS_PER_THREAD);
        stop = run_batch(world, first, last, 0, left / TICKS_PER_THREAD);
    } else {
        uint64_t threads = slicing->budget.work ? meter->batch * meter->cost / TICKS_PER_THREAD : 1;
        stop = run_batch(world, first, seat_after(world, first, end, meter->batch, false), 0, threads);
    }
    // Empty seats are no progress, so until someone has had a turn the step goes on.
    if (slicing->spent.turns) wits_read_meter(meter, slicing->spent.turns - turns);
    return stop;
}

static void reverse(request_t *first, request_t *end) {
    for (; end - first > 1; first++) {
        request_t request = *first;
        *first = *--end;
        *end = request;
    }
}

// The block in which the ring began had its higher lanes first. The game is promised the agents' order.
static void restore_order(block_t *block, uint32_t old_count, uint32_t first_lane) {
    uint32_t middle = old_count;
    while (middle < block->requests.count && block->requests.items[middle].lane >= first_lane) middle++;
    if (middle == block->requests.count) return;
    request_t *requests = block->requests.items;
    reverse(requests + old_count, requests + middle);
    reverse(requests + middle, requests + block->requests.count);
    reverse(requests + old_count, requests + block->requests.count);
}

uint32_t wits_deal_turns(wits_world *world, uint32_t *cursor, meter_t meter, uint32_t seats) {
    uint32_t all = world->state.count.blocks * LANES, done = 0;
    world->slicing.spent.is_done = !all;
    if (!all) return 0;
    uint32_t start = *cursor % all, at = start;
    block_t *first_block = world->state.blocks.items[start / LANES];
    uint32_t old_count = first_block->requests.count;
    bool replays = world->slicing.budget.cut != NULL;
    seats = replays ? MIN(seats, all) : all;
    while (done < seats && meter.batch) {
        uint32_t end = MIN(at + seats - done, all);
        uint32_t stop =
            replays ? run_batch(world, at, end, 0, (end - at) / TICKS_PER_THREAD) : run_metered(world, &meter, at, end);
        done += stop - at;
        at = stop % all;
    }
    restore_order(first_block, old_count, start % LANES);
    uint32_t rest = at + all - done, end = MIN(rest, all);
    world->slicing.spent.is_done = !has_due(&world->state, at, end) && !has_due(&world->state, 0, rest - end);
    *cursor = at;
    return done;
}
