// The dialect of BehaviorTree.CPP: that library's nodes, for the files that say `dialect btcpp`.
#ifndef WITS_MIND_BTCPP_BTCPP_H
#define WITS_MIND_BTCPP_BTCPP_H

#include "world/node.h"
#include "world/system.h"

extern const system_t wits_btcpp_system;

// Whether the failure that the node has just returned is the dialect's SKIPPED.
bool wits_was_skipped(const think_t *think, const node_t *node);

#endif
