// What a planner tells the recorder. Each of these is called only while the agent is being recorded.
#ifndef WITS_MIND_HTN_WITNESS_H
#define WITS_MIND_HTN_WITNESS_H

#include "mind/htn/round.h"

// Why a plan cannot go on.
typedef enum plan_fault_t {
    FAULT_STEP,      // a step failed
    FAULT_ENTRY,     // a branch's `when` no longer held when it was reached
    FAULT_HOLD,      // its `while` ceased to hold, or a style forbade it
    FAULT_NO_BRANCH, // a `later` found no plan
} plan_fault_t;

extern const phrasing_t wits_no_plan_phrasing, wits_plan_kept_phrasing, wits_plan_continued_phrasing,
    wits_plan_better_phrasing, wits_plan_rebound_phrasing, wits_plan_revised_phrasing, wits_plan_broken_phrasing,
    wits_branch_outdated_phrasing;

// One search of a round has ended, and has been judged. The binder's planner still has its nodes and its log. For a
// round that was sliced, this is a repeat of it on the same picture, in the tick that takes its answer.
void wits_note_search(const plan_search_t *search);
// The plan is broken at that branch. Its record is still there.
void wits_note_fault(think_t *think, const node_t *node, const htn_branch_t *branch, plan_fault_t fault);

#endif
