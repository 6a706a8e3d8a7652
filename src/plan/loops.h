// Loop detection that loses no plan: tabling of (task, arguments, state) to (results, end state).
//
// A task that is called again in the same state is not decomposed again. The caller gets the ends that the task has
// reached so far, and waits for those that it reaches later. So left recursion is complete, every search ends, and one
// that ends without a plan has proved that there is none.
//
// To be able to wait, a branch is cut into pieces at its calls, each piece a task of its own. A piece has a
// precondition, effects on indexed relations, and last a SUBTASK_CHOICE whose `data` is a link, which says what comes
// next. The first argument of every such task is the table's, and the links leave it out.
#ifndef WITS_PLAN_LOOPS_H
#define WITS_PLAN_LOOPS_H

#include "plan/loops_states.h"
#include "plan/search.h"

typedef struct link_terms_t {
    const plan_term_t *items;
    uint32_t count;
} link_terms_t;

// With `next` alone it goes on there; with both it calls first; with neither it returns to whoever called.
typedef struct plan_link_t {
    uint32_t callee, next;  // tasks, or NONE
    link_terms_t arguments; // the callee's
    link_terms_t carried;   // the arguments of `next`, which the callee's results follow; or the results to return
    uint32_t cost_after;    // the host's estimate for `next`, if there is a callee
    const void *data;       // the host's
} plan_link_t;

// A task with its arguments, in a state, on behalf of a call. None is decomposed twice.
typedef struct loop_visit_t {
    uint32_t step;     // that led here; NONE for the beginning of a call
    uint32_t returned; // the step by which the callee returned, if `step` made a call; or NONE
    uint32_t call;     // in `calls`
    uint32_t length;   // the steps of its call that lead here, with those of their callees; at most UINT32_MAX
} loop_visit_t;

// A piece that was matched and carried out.
typedef struct loop_step_t {
    const plan_link_t *link;
    uint32_t visit;
    uint32_t variables; // in `variables`
    uint32_t next;      // among a call's callers or returns
    uint32_t state;     // after its effects
} loop_step_t;

typedef struct step_list_t {
    uint32_t first, last;
} step_list_t;

typedef struct loop_call_t {
    step_list_t callers, returns;
    uint32_t cost_after; // the sum of the links' estimates, from its first caller up to the root
    uint32_t root_cost;  // the root's part of that
} loop_call_t;

typedef struct waiting_visit_t {
    uint64_t rank;
    uint32_t visit;
} waiting_visit_t;

typedef struct loops_t loops_t;

// Asked once for each new visit, with the facts in its state. The lowest is taken up first, and of equals the latest.
typedef uint64_t loop_rank_t(loops_t *loops, uint32_t task, const loop_visit_t *visit);

// Zero it, and set up the planner's matcher and domain.
struct loops_t {
    planner_t planner; // first, so that its `choose` can cast it
    loop_rank_t *rank; // null for depth first

    state_set_t states;
    tuples_t facts;      // relation and row
    tuples_t visit_keys; // task, state, call or NONE for the beginning of one, and arguments
    tuples_t ends;       // call, state and results
    ARRAY(loop_visit_t) visits;
    ARRAY(loop_step_t) steps;
    ARRAY(loop_call_t) calls;
    ARRAY(waiting_visit_t) agenda; // a heap
    plan_words_t variables, key;
    uint32_t base;  // the state of the facts when their trail is empty
    uint32_t taken; // the visit that was last taken from the agenda
    uint32_t last;  // the step by which the root returned
};

// The domain needs one task whose only subtask is this choice, and that has no arguments.
#define LOOPS_DRIVER ((subtask_t){.kind = SUBTASK_CHOICE, .data = NULL})

// Begins a search from the facts as they are, which wits_plan carries out. `root` has no arguments but the table's, and
// nothing calls it. False if memory runs out. If it runs out later, the facts have `failed`.
bool wits_begin_loops(loops_t *loops, uint32_t driver, uint32_t root);
// After PLAN_FOUND: how many steps come before the plan's last. It may use a return many times over, so this can be
// exponential in the work that was done.
static inline uint32_t loops_plan_length(const loops_t *loops) {
    return loops->visits.items[loops->steps.items[loops->last].visit].length;
}

typedef struct traced_step_t {
    uint32_t step;
    uint32_t returned; // the last step of a callee that comes before it and has yet to be traced, or NONE
} traced_step_t;

// Zero it, and free `ahead` afterwards.
typedef struct loop_trace_t {
    ARRAY(traced_step_t) ahead;
    bool begun;
} loop_trace_t;

// After PLAN_FOUND: gives the plan's steps in order, one a call with PLAN_FOUND, and then PLAN_NONE; or PLAN_NO_MEMORY.
plan_result_t wits_trace_loops(const loops_t *loops, loop_trace_t *trace, const loop_step_t **step);
// Frees the planner too.
void wits_free_loops(loops_t *loops);

#endif
