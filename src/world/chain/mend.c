// Putting the chain of command right after a load. A link stands only if both of its ends agree.
//
// Whether the program still allows it is another matter, which wits_review_all_links sees to afterwards.
#include "world/chain/ledger.h"

// A member that is present by its roster, and whose link has not been seen yet.
enum { MEMBER_UNPROVEN = MEMBER_GONE + 1 };

// What is done to each agent. mend_each returns whether any gave true.
typedef bool mending_t(state_t *state, uint32_t index);

static bool mend_each(state_t *state, mending_t *mend) {
    bool any = false;
    for (uint32_t number = 0; number < state->count.blocks; number++) {
        for (uint64_t lanes = state->blocks.items[number]->alive; lanes; lanes &= lanes - 1)
            any |= mend(state, number * LANES + lowest_bit(lanes));
    }
    return any;
}

// True if memory runs out.
static bool doubt_roster(state_t *state, uint32_t index) {
    const chain_part_t *chain = chain_of(state->program);
    block_t *block = block_at(state, index);
    uint32_t lane = index % LANES;
    if (!head_of_seat(state, index) && roster_of_seat(state, index).places &&
        !wits_add_row(state, block, lane, chain->head_table))
        return true;
    if (head_of_seat(state, index)) wits_resize_rows(state, block, lane, chain->head_table, 1);
    bool has_errands = wits_rows(block, lane, chain->errand_table).count != 0;
    block->errands |= (uint64_t)has_errands << lane;
    roster_t roster = roster_of_seat(state, index);
    for (uint32_t place = 0; place < roster.places; place++) {
        roster_row_t *row = roster_row(roster, place);
        if (row->presence > MEMBER_GONE || row->serial - 1 >= MAX_MEMBER_SERIAL ||
            (row->presence == MEMBER_COMING && !has_errands))
            row->presence = PLACE_EMPTY;
        if (row->presence == MEMBER_PRESENT)
            row->presence = MEMBER_UNPROVEN;
        else
            row->agent = 0;
    }
    return false;
}

// The other end of the agent's link, if that stands. Those before it do.
static roster_row_t *other_end(const state_t *state, uint32_t index, uint32_t at) {
    rows_t links = links_of_seat(state, index);
    chain_link_t link = link_at(links, at);
    if (at >= WITS_MAX_DISPATCHERS || !block_of(state, link.dispatcher)) return NULL;
    for (uint32_t i = 0; i < at; i++) {
        if (link_at(links, i).dispatcher == link.dispatcher) return NULL;
    }
    roster_row_t *row = find_member(roster_of_seat(state, (uint32_t)link.dispatcher), link.member);
    bool agrees = row && row->presence == MEMBER_UNPROVEN && row->agent == agent_handle(block_at(state, index), index);
    return agrees ? row : NULL;
}

static void drop_link(const state_t *state, uint32_t index, uint32_t at) {
    wits_remove_row(state, block_at(state, index), index % LANES, chain_of(state->program)->link_table, at);
}

static bool prove_links(state_t *state, uint32_t index) {
    for (uint32_t i = 0; i < links_of_seat(state, index).count;) {
        roster_row_t *row = other_end(state, index, i);
        if (!row) {
            drop_link(state, index, i);
            continue;
        }
        row->presence = MEMBER_PRESENT;
        row->entity = block_at(state, index)->seats[index % LANES].entity;
        i++;
    }
    return false;
}

// ---- Levels

static bool raise_dispatchers(state_t *state, uint32_t index) {
    rows_t links = links_of_seat(state, index);
    uint32_t level = MIN(level_of_seat(state, index) + 1, TOP_LEVEL);
    bool has_raised = false;
    for (uint32_t i = 0; i < links.count; i++) {
        uint32_t dispatcher = (uint32_t)link_at(links, i).dispatcher;
        if (level_of_seat(state, dispatcher) >= level) continue;
        wits_set_level(state, dispatcher, level);
        has_raised = true;
    }
    return has_raised;
}

// Only an agent in a cycle, or in too long a chain, is at the top level and has a dispatcher.
static bool cut_top(state_t *state, uint32_t index) {
    bool has_cut = false;
    for (rows_t links; level_of_seat(state, index) == TOP_LEVEL && (links = links_of_seat(state, index)).count;) {
        chain_link_t link = link_at(links, 0);
        find_member(roster_of_seat(state, (uint32_t)link.dispatcher), link.member)->presence = PLACE_EMPTY;
        drop_link(state, index, 0);
        has_cut = true;
    }
    return has_cut;
}

static bool lower(state_t *state, uint32_t index) {
    wits_set_level(state, index, 0);
    return false;
}

static void find_levels(state_t *state) {
    do {
        mend_each(state, lower);
        while (mend_each(state, raise_dispatchers)) continue;
    } while (mend_each(state, cut_top));
}

// ---- Heads

static bool lists_every_empty_place(roster_t roster, const roster_head_t *head) {
    uint32_t next = head->first_empty;
    for (uint32_t left = roster.places - head->filled; left; left--) {
        if (next - 1 >= roster.places || roster_row(roster, next - 1)->presence != PLACE_EMPTY) return false;
        next = roster_row(roster, next - 1)->next_empty;
    }
    return !next;
}

static bool sum_up(state_t *state, uint32_t index) {
    roster_head_t *head = head_of_seat(state, index);
    if (!head) return false;
    roster_t roster = roster_of_seat(state, index);
    *head = (roster_head_t){.serial = head->serial, head->first_empty};
    for (uint32_t place = 0; place < roster.places; place++) {
        roster_row_t *row = roster_row(roster, place);
        if (row->presence == PLACE_EMPTY || row->presence == MEMBER_UNPROVEN) {
            uint32_t next = row->next_empty;
            memset(row, 0, roster.row_words * sizeof(uint32_t));
            row->next_empty = next;
            continue;
        }
        head->filled++;
        if (row->presence != MEMBER_PRESENT) continue;
        head->present++;
        head->at_level[level_of_seat(state, (uint32_t)row->agent)]++;
    }
    if (lists_every_empty_place(roster, head)) return false;
    head->first_empty = 0;
    for (uint32_t place = roster.places; place--;) {
        if (roster_row(roster, place)->presence != PLACE_EMPTY) continue;
        roster_row(roster, place)->next_empty = head->first_empty;
        head->first_empty = place + 1;
    }
    return false;
}

bool wits_mend_chain(state_t *state) {
    if (!chain_of(state->program)->is_used) return true;
    if (mend_each(state, doubt_roster)) return false;
    mend_each(state, prove_links);
    find_levels(state);
    mend_each(state, sum_up);
    wits_mend_turnover(state);
    return true;
}
