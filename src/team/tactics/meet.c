// Meetings: waiting for the others in a tactic. The frame is the child that runs meanwhile, if there is one.
#include "team/tactics/protocol.h"

const phrasing_t wits_meeting_phrasing = {SLOT " of the " SLOT " have come", {INT_TYPE, INT_TYPE}, .count = 2};

static candidacy_t *own_role(think_t *think, const meeting_t *meeting) {
    return wits_role_among(rows_of(think, meeting->part->candidacy_table));
}

static void post_presence(think_t *think, const meeting_t *meeting, const candidacy_t *row, bool is_present) {
    offer_t offer = wits_offer_of(row, meeting->tactic, OFFER_PLAYING);
    offer.meetings += is_present;
    wits_post_offer(think, meeting->part, &offer);
}

static bool let_through(think_t *think, const node_t *node) {
    const meeting_t *meeting = node->data;
    candidacy_t *row = own_role(think, meeting);
    if (row->standing.meetings <= row->meetings) {
        explain(think, node, &wits_meeting_phrasing, (uint32_t[]){MAX(row->standing.present, 1), row->standing.heads});
        return false;
    }
    row->meetings++;
    show_turn(think->machine.frames + meeting->tactic_frame, meeting->tactic, row);
    commit(think);
    tick_again(think); // for conditions on `my_turn` that have been tested already
    return true;
}

static wits_outcome start_meet(think_t *think, const node_t *node) {
    commit(think);
    const candidacy_t *row = own_role(think, node->data);
    if (!row) return WITS_FAILURE;
    post_presence(think, node->data, row, true);
    if (let_through(think, node)) return WITS_SUCCESS;
    bool is_busy = node->size > 1 && start_node(think, node + 1) == WITS_RUNNING;
    if (node->size > 1) *frame_of(think, node) = is_busy;
    return WITS_RUNNING;
}

static wits_outcome tick_meet(think_t *think, const node_t *node) {
    bool is_busy = node->size > 1 && *frame_of(think, node);
    if (let_through(think, node)) {
        if (is_busy) halt_node(think, node + 1);
        return WITS_SUCCESS;
    }
    if (is_busy) *frame_of(think, node) = tick_node(think, node + 1) == WITS_RUNNING;
    return WITS_RUNNING;
}

static void halt_meet(think_t *think, const node_t *node) {
    if (node->size > 1) wits_halt_chosen(think, node);
    const candidacy_t *row = own_role(think, node->data);
    if (row) post_presence(think, node->data, row, false);
}

const runner_t wits_meet_runner = {.name = "meet", start_meet, tick_meet, halt_meet};
