// The lines that recorded plans and searches are made of. docs/formats.md gives the layout.
#ifndef WITS_MIND_HTN_WITNESS_LINES_H
#define WITS_MIND_HTN_WITNESS_LINES_H

#include "mind/htn/witness.h"
#include "trace/plans.h"

typedef struct plan_holder_t {
    const state_t *state;
    const block_t *block;
    uint32_t lane;
} plan_holder_t;

// A branch's variables follow this, and then any line's reasons. A zero ends the lines.
static inline void put_line_head(buffer_t *buffer, uint32_t depth, plan_line_status_t status, const place_t *place) {
    put_number(buffer, depth + 1);
    put_number(buffer, status);
    put_number(buffer, place->number);
}

// Those that lie in the first `words`.
void wits_put_plan_variables(buffer_t *buffer, plan_holder_t holder, const htn_branch_t *branch, const uint32_t *values,
                             uint32_t words);
// The item that the planner's nodes are at, or were at last, or the `later` that it has come to; or null.
const htn_item_t *wits_item_at_work(const uint32_t *frames, const node_t *node, const htn_branch_t *branch,
                                    bool is_later);

#endif
