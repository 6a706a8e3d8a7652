// Levels: keeping them as links change, and what thinking level by level needs before and after it.
//
// They are counted from the bottom, so a new link changes only the levels above it, where there are few agents.
#include "world/chain/ledger.h"

void wits_set_level(state_t *state, uint32_t index, uint32_t level) {
    block_t *block = block_at(state, index);
    uint32_t old = level_of(block, index % LANES);
    if (old) state->count.leaders[old]--;
    if (level) state->count.leaders[level]++;
    for (uint32_t bit = 0; bit < LEVEL_BITS; bit++)
        block->levels[bit] ^= (uint64_t)((old ^ level) >> bit & 1) << index % LANES;
}

bool wits_can_rise(const state_t *state, uint32_t index, uint32_t level) {
    if (level <= level_of_seat(state, index)) return true;
    if (level > TOP_LEVEL) return false;
    rows_t links = links_of_seat(state, index);
    for (uint32_t i = 0; i < links.count; i++) {
        if (!wits_can_rise(state, (uint32_t)link_at(links, i).dispatcher, level + 1)) return false;
    }
    return true;
}

void wits_recount_level(state_t *state, uint32_t dispatcher, uint32_t from, uint32_t to) {
    roster_head_t *head = head_of_seat(state, dispatcher);
    if (from != NONE) head->at_level[from]--;
    if (to != NONE) head->at_level[to]++;
    uint32_t old = level_of_seat(state, dispatcher), level = TOP_LEVEL;
    while (level && !head->at_level[level - 1]) level--;
    if (level == old) return;
    wits_set_level(state, dispatcher, level);
    rows_t links = links_of_seat(state, dispatcher);
    for (uint32_t i = 0; i < links.count; i++)
        wits_recount_level(state, (uint32_t)link_at(links, i).dispatcher, old, level);
}

// ---- Waking dispatchers

// Those whose overseen variables have changed since this was last asked.
static uint64_t take_stirred(const wits_world *world, block_t *block) {
    const wits_program *program = world->state.program;
    uint64_t changed = 0;
    for (uint32_t i = 0; i < program->overseen.count; i++)
        changed |= signals_of(program, block).changed[program->overseen.items[i]];
    if (changed) wits_lanes_awake(world, block->number); // which moves the signals to `stirred`
    uint64_t stirred = block->stirred & block->alive;
    block->stirred = 0;
    return stirred;
}

void wits_pass_on_changes(wits_world *world) {
    const state_t *state = &world->state;
    const chain_part_t *chain = chain_of(state->program);
    for (uint32_t number = 0; state->program->overseen.count && number < state->count.blocks; number++) {
        block_t *block = state->blocks.items[number];
        for (uint64_t lanes = take_stirred(world, block); lanes; lanes &= lanes - 1) {
            rows_t links = links_of(chain, block, lowest_bit(lanes));
            for (uint32_t i = 0; i < links.count; i++) {
                uint32_t dispatcher = (uint32_t)link_at(links, i).dispatcher;
                signals_of(state->program, block_at(state, dispatcher)).changed[chain->facts_signal->index] |=
                    lane_bit(dispatcher % LANES);
            }
        }
    }
}

// ---- The order of requests

void wits_note_older_requests(wits_world *world) {
    const state_t *state = &world->state;
    for (uint32_t i = 0; state->program->has_dispatchers && i < state->count.blocks; i++)
        state->blocks.items[i]->older_requests = state->blocks.items[i]->requests.count;
}

// They are a few runs that are each in order, and mostly one.
static void order_block(block_t *block) {
    request_t *requests = block->requests.items;
    for (uint32_t i = block->older_requests + 1; i < block->requests.count; i++) {
        request_t request = requests[i];
        uint32_t at = i;
        for (; at > block->older_requests && requests[at - 1].lane > request.lane; at--)
            requests[at] = requests[at - 1];
        if (at != i) requests[at] = request;
    }
}

void wits_order_requests(state_t *state) {
    enum { AHEAD = 4 };
    block_t *const *blocks = state->blocks.items;
    for (uint32_t i = 0; i < state->count.blocks; i++) {
        if (i + 2 * AHEAD < state->count.blocks) {
            PREFETCH(&blocks[i + 2 * AHEAD]->requests);
            PREFETCH(&blocks[i + 2 * AHEAD]->older_requests);
            PREFETCH(blocks[i + AHEAD]->requests.items);
        }
        order_block(blocks[i]);
    }
}
