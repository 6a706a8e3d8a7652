// What a search does next, when it is asked to go on.
#ifndef WITS_PLAN_PHASES_H
#define WITS_PLAN_PHASES_H

typedef enum plan_phase_t {
    PLANNER_MATCHES,    // the last node is a task, and wants the next binding of its branch
    PLANNER_EXPANDS,    // the subtask at `position` of the current node is next
    PLANNER_BACKTRACKS, // the last node wants its next alternative, with the facts as they were when it began
    PLANNER_HAS_ENDED,
} plan_phase_t;

#endif
