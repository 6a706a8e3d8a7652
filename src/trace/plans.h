// Plans and searches for them, as a recording has them. docs/formats.md gives the layout.
#ifndef WITS_TRACE_PLANS_H
#define WITS_TRACE_PLANS_H

#include "world/trace.h"

// EVENT_PLAN is an agent's plans as they stand. This is one search, or the breaking of a plan.
#define EVENT_PLANNING ((event_kind_t)(EVENT_PLAN + 1))

// What became of a branch or a step.
typedef enum plan_line_status_t {
    LINE_WAITING,
    LINE_RUNNING,
    LINE_DONE,
    LINE_FAILED,
    LINE_CHOSEN,
    LINE_GIVEN_UP, // its precondition held, but the search came back
    LINE_REJECTED,
    LINE_STATUSES
} plan_line_status_t;

enum { MAX_LINE_REASONS = 8 };

#endif
