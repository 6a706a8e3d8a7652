// What a planner tells the recorder. The functions are called only while the agent is being recorded.
#ifndef WITS_MIND_HTN_WITNESS_H
#define WITS_MIND_HTN_WITNESS_H

#include "mind/htn/round.h"
#include "trace/witness.h"

// Why a plan cannot go on.
typedef enum plan_fault_t {
    FAULT_STEP,      // a step failed
    FAULT_ENTRY,     // a branch's `when` no longer held when it was reached
    FAULT_HOLD,      // its `while` ceased to hold, or a style forbade it
    FAULT_NO_BRANCH, // a `later` found no plan
} plan_fault_t;

// The plans as they stand after each step (witness.c).
extern const witness_t wits_plan_witness;

// ---- Searches and breaks (witness_search.c)

// A search is followed from before it begins until it has been judged. For a round that was sliced, it is a repeat on
// the same picture, in the tick that takes the answer.
void wits_follow_search(const plan_search_t *search);
// A branch's precondition has held. `refusal` is null unless it is passed over all the same.
void wits_note_gate(const plan_search_t *search, const htn_branch_t *branch, uint32_t *variables,
                    const phrasing_t *refusal);
void wits_note_search(const plan_search_t *search);

// The plan is broken at that entry. Its record is still there. One that is `untried` has had no effect.
void wits_note_fault(think_t *think, const node_t *node, uint32_t culprit, plan_fault_t fault, bool untried);
// The program must list what these say.
void wits_add_plan_phrasings(compiler_t *compiler);

#endif
