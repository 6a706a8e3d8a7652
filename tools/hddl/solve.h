// Solving an HDDL problem on the planners' core.
#ifndef WITS_HDDL_SOLVE_H
#define WITS_HDDL_SOLVE_H

#include "model.h"

typedef enum hddl_outcome_t {
    HDDL_SOLVED,
    HDDL_NO_PLAN, // proved
    HDDL_OUT_OF_TIME,
    HDDL_OUT_OF_MEMORY
} hddl_outcome_t;

typedef struct hddl_limits_t {
    const wits_allocator *allocator; // the limit on memory is its refusal
    bool (*is_late)(void *context);  // asked every millisecond or so; may be null
    void *context;
} hddl_limits_t;

static inline bool hddl_is_late(const hddl_limits_t *limits) {
    return limits->is_late && limits->is_late(limits->context);
}

typedef struct hddl_node_t {
    uint32_t task, method; // `method` is NONE for an action
    uint32_t arguments;    // where its objects begin in the plan's `arguments`
    uint32_t end;          // the node after its last descendant
} hddl_node_t;

// The decomposition in preorder, so the actions stand in their order. A node's first child is the next node, and each
// further child, like each further root after node 0, is at the `end` of the one before.
typedef struct hddl_plan_t {
    ARRAY(hddl_node_t) nodes;
    ARRAY(uint32_t) arguments;
} hddl_plan_t;

// The same model always gives the same plan. Free it, whatever the outcome.
hddl_outcome_t hddl_solve(const hddl_model_t *model, const hddl_limits_t *limits, hddl_plan_t *plan);

static inline void hddl_free_plan(const wits_allocator *allocator, hddl_plan_t *plan) {
    ARRAY_FREE(allocator, plan->nodes);
    ARRAY_FREE(allocator, plan->arguments);
}

#endif
