// A planning domain: tasks, their ordered branches, preconditions and subtasks.
//
// It is plain data that its maker fills in and then prepares. After that it never changes, so threads can share it.
// Variables are words, numbered from zero; a task's arguments are the first of each of its branches' variables.
#ifndef WITS_PLAN_DOMAIN_H
#define WITS_PLAN_DOMAIN_H

#include "base/bump.h"
#include "plan/facts.h"

typedef enum conjunct_kind_t {
    CONJUNCT_FACT,    // each row of relation `id` that fits `terms`; only the first, if they bind nothing
    CONJUNCT_NO_FACT, // no row does. What it binds means nothing afterwards.
    CONJUNCT_EQUAL,   // the first half of `terms` equals the second, word for word. USE_BIND in the first half assigns.
    CONJUNCT_UNEQUAL, // the halves differ somewhere
    CONJUNCT_CALL,    // the host's `call` says yes. It may set variables, so this is a test or a computed value.
    CONJUNCT_ROWS, // each row that the host's `generate` yields and that fits `terms`, of which there is at least one
    // Finds every binding of the conjuncts before it, and goes on with them in order of the float in variable `id`:
    // highest first, ties as they were found, NaN last. At most one to a precondition, and not inside CONJUNCT_NONE.
    CONJUNCT_SORT,
    // The next `id` conjuncts cannot all hold. They may nest, which gives "for all" and "or".
    CONJUNCT_NONE,
} conjunct_kind_t;

typedef struct conjunct_t {
    conjunct_kind_t kind;
    uint32_t id;
    const plan_term_t *terms;
    uint32_t term_count; // at most MOST_FACT_COLUMNS for a pattern
    const void *data;    // the host's
} conjunct_t;

// Its conjuncts are matched from left to right, with backtracking. With none it holds once. No variable may be set by
// two conjuncts, nor an argument by any.
typedef struct precondition_t {
    const conjunct_t *conjuncts;
    uint32_t conjunct_count;
    uint32_t variable_words; // arguments included

    const struct match_op_t *ops; // derived
    uint32_t op_count;            // derived
    uint32_t match_words;         // derived: what a match takes of the stack, before any generated or sorted rows
} precondition_t;

typedef enum subtask_kind_t {
    SUBTASK_TASK,   // task `id`, with `terms` as its arguments
    SUBTASK_STEP,   // a leaf of the plan, which keeps the values of `terms`. `id` is the host's.
    SUBTASK_ADD,    // adds the row `terms` to relation `id`
    SUBTASK_REMOVE, // removes the rows of relation `id` that fit `terms`
    // The host's `call`, which sees the effects so far. It may change the facts, and set variables that nothing else
    // sets, for later subtasks to use. If it says no, the search backtracks.
    SUBTASK_CALL,
    SUBTASK_CHOICE, // its alternatives come from the planner's `choose`, which is what tabling is made of
} subtask_kind_t;

typedef struct subtask_t {
    subtask_kind_t kind;
    uint32_t id;
    const plan_term_t *terms;
    uint32_t term_count;
    const void *data; // the host's
} subtask_t;

typedef struct plan_branch_t {
    precondition_t precondition;
    const subtask_t *subtasks;
    uint32_t subtask_count;
    const void *data; // the host's
} plan_branch_t;

// An action with a precondition and effects is a task with one branch. A goal is a last task with an empty branch.
typedef struct plan_task_t {
    plan_branch_t *branches; // best first
    uint32_t branch_count;
    uint32_t argument_words;
    const void *data; // the host's
} plan_task_t;

typedef struct plan_domain_t {
    plan_task_t *tasks;
    uint32_t task_count;
    const fact_shape_t *relations;
    uint32_t relation_count;
} plan_domain_t;

// Fills in what is derived. The conjuncts and their terms must live as long as the precondition.
void wits_prepare_precondition(bump_t *bump, precondition_t *precondition, const fact_shape_t *relations);
// The same for every branch.
void wits_prepare_domain(bump_t *bump, plan_domain_t *domain);

#endif
