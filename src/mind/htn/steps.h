// Carrying a plan out: from one step to the next, through its subtasks.
#ifndef WITS_MIND_HTN_STEPS_H
#define WITS_MIND_HTN_STEPS_H

#include "mind/htn/witness.h"

// What a planner's tick does next.
typedef enum planner_move_t {
    MOVE_RUN,    // nothing: a step or a job is running
    MOVE_TICK,   // ticks the running step
    MOVE_PLAN,   // plans from the root
    MOVE_EXPAND, // plans the `later` that is in its frame
    MOVE_BREAK,  // gives up the plan, for the run's fault
    MOVE_FINISH, // succeeds
    MOVE_FAIL,
} planner_move_t;

// A planner's tick, as far as its steps are concerned.
typedef struct plan_run_t {
    think_t *think;
    const node_t *node;
    bool has_stepped;   // some step of the plan has been run
    bool tests_entries; // the world may be otherwise than the search took it to be
    plan_fault_t fault;
    uint32_t culprit; // the entry at which the plan broke
} plan_run_t;

static inline plan_view_t plan_of(const plan_run_t *run) {
    return view_of(run->think->block, run->think->lane, run->node, record_of(run->think, run->node, ROLE_PLAN));
}

// The step that the planner's nodes are running; or null, if a load has left them at odds with the plan.
const htn_item_t *wits_running_step(const plan_run_t *run);
// Whether each branch of the chain may go on. If not, that is the run's fault.
bool wits_chain_holds(plan_run_t *run);
// Begins the plan at that entry.
planner_move_t wits_enter_plan(plan_run_t *run, uint32_t at);
planner_move_t wits_tick_plan(plan_run_t *run);
// Makes it the entry at work, and gives its variables to its steps.
void wits_move_cursor(plan_run_t *run, uint32_t at);

#endif
