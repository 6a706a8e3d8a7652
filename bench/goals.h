// Where an agent is walking to, which the public API does not say.
#ifndef WITS_BENCH_GOALS_H
#define WITS_BENCH_GOALS_H

#include <stdbool.h>

#include "wits/wits.h"

// False unless it is walking.
bool get_goal(const wits_world *world, wits_agent agent, wits_vec3 *goal);

#endif
