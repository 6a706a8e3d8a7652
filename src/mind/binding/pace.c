// Reading a planner's pace.
#include "mind/binding/pace.h"

planner_pace_t wits_take_planner_pace(builder_t *builder, phrase_t *phrase) {
    planner_pace_t pace = {NULL, NULL};
    for (const term_t *before = NULL; phrase->next && phrase->next != before;) {
        before = phrase->next;
        if (!pace.period && wits_take(phrase, "every"))
            pace.period = wits_take_pure_code(builder, phrase, DURATION_TYPE, "a planner's rate");
        if (!pace.retry_after && wits_take(phrase, "retry_after"))
            pace.retry_after = wits_take_pure_code(builder, phrase, DURATION_TYPE, "a planner's delay");
    }
    return pace;
}
