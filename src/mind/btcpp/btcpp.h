// The dialect of BehaviorTree.CPP.
#ifndef WITS_MIND_BTCPP_BTCPP_H
#define WITS_MIND_BTCPP_BTCPP_H

#include "world/system.h"

extern const system_t wits_btcpp_system;

#endif
