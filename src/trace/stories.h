// Stories, as a recording has them. docs/formats.md gives the layouts.
#ifndef WITS_TRACE_STORIES_H
#define WITS_TRACE_STORIES_H

#include "world/trace.h"

#define EVENT_STORY ((event_kind_t)57)
#define EVENT_STORY_LINES ((event_kind_t)58)
#define EVENT_STORY_REASON ((event_kind_t)59)

// What a reason explains.
typedef enum story_question_t {
    WHY_THIS_DILEMMA,
    WHY_THESE_EVENTS,
    WHY_PLAN_DROPPED,
    WHY_CHOSEN_SO,
    WHY_PREDICTED_SO,
    STORY_QUESTIONS
} story_question_t;

#endif
