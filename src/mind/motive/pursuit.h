// Pursuing goals: what an agent keeps from one choice to the next, and the nodes that act on it.
//
// It belongs to the agent and not to a node, and outlasts the node's failure, so that a priority does not plan in every
// tick. It changes only at times that sleep does not alter, so writing it is no effect.
#ifndef WITS_MIND_MOTIVE_PURSUIT_H
#define WITS_MIND_MOTIVE_PURSUIT_H

#include "mind/binding/readings.h"
#include "mind/motive/problem.h"
#include "mind/tree/tree.h"

// A row, in which any values are safe.
typedef struct resolve_t {
    readings_t readings; // of the last grounding. It is due at the next choice.
    uint32_t goal[2];    // the key of the one that was chosen last
    uint32_t sequel[2];  // the action that comes next in that chain
    uint32_t grants;     // their digest, at the last grounding
    uint32_t is_idle;    // the last choice found nothing to do
} resolve_t;

// ---- What is kept (kept.c)

void wits_add_pursuit_tables(compiler_t *compiler);
// Null if memory runs out. Like any row, it moves when another is added.
resolve_t *wits_resolve_of(think_t *think);
// The alternatives that the agent has made; or null, if it has yet to plan.
const findings_t *wits_findings_of(think_t *think);
// These two keep the bench's findings, in place of any search; or its unfinished search.
void wits_keep_findings(think_t *think, chain_bench_t *bench);
void wits_keep_search(think_t *think, chain_bench_t *bench);
// False if there is none.
bool wits_recall_search(think_t *think, chain_bench_t *bench);
// It will plan again at its next choice.
void wits_doubt_findings(think_t *think);

void wits_rest_action(think_t *think, uint64_t action, wits_duration until);
// If so, the alarm is set for the end of its rest.
bool wits_is_action_resting(think_t *think, uint64_t action);

bool wits_mend_pursuits(state_t *state);

// ---- Choosing (offering.c)

// The best by the agent's motives, or null. One for `goal` that begins with `action` counts as being carried out.
const chain_head_t *wits_choose_chain(think_t *think, const node_t *node, chain_bench_t *bench,
                                      const findings_t *findings, uint64_t goal, uint64_t action);

// ---- Running an ability (doing.c)

draft_t *wits_build_ability(builder_t *builder, const faculty_t *ability);
// A node with every ability as a child.
draft_t *wits_build_doing(builder_t *builder);
wits_outcome wits_start_deed(think_t *think, const node_t *doing, const chain_step_t *deed, const uint32_t *words);
// The ability that runs, once the node has been ticked, and the key of its action.
const faculty_t *wits_ability_at_work(think_t *think, const node_t *doing, uint64_t *action);

// ---- The node (pursuit.c)

extern const phrasing_t wits_content_phrasing, wits_unwilling_phrasing, wits_cut_short_phrasing;

// Either code may be null.
draft_t *wits_build_pursuit(builder_t *builder, const code_t *period, const code_t *retry_after);

#endif
