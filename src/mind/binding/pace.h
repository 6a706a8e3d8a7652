// The words with which any planner's statement sets its pace: [every DURATION] [retry_after DURATION], in either order.
#ifndef WITS_MIND_BINDING_PACE_H
#define WITS_MIND_BINDING_PACE_H

#include "world/builder.h"

// Each is null if it is not written.
typedef struct planner_pace_t {
    const code_t *period, *retry_after;
} planner_pace_t;

planner_pace_t wits_take_planner_pace(builder_t *builder, phrase_t *phrase);

#endif
