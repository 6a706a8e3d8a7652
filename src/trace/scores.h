// Choices among a planner's alternatives, as a recording has them. docs/formats.md gives the layout.
#ifndef WITS_TRACE_SCORES_H
#define WITS_TRACE_SCORES_H

#include "world/trace.h"

#define EVENT_SCORES ((event_kind_t)50)

#endif
