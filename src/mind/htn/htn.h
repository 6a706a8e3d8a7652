// The HTN planner, as a node of any tree. docs/planning.md is the manual.
#ifndef WITS_MIND_HTN_HTN_H
#define WITS_MIND_HTN_HTN_H

#include "base/buffer.h"
#include "world/builder.h"

extern const system_t wits_htn_system;

// If the node is a running planner: visits each branch from the root of its plan to the one at work, and the subtasks
// between them. Only the last of those is running as a node.
void wits_walk_plan(const block_t *block, uint32_t lane, const node_t *node, walk_t walk);

// Whether it is a planner that would not come to an end, and no machine.
bool wits_is_runaway_plan(const runaway_t *runaway);
wits_status wits_refuse_runaway_plan(const runaway_t *runaway, wits_error *error);

#endif
