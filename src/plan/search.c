// Decomposing a task, depth first.
//
// The nodes are the plan, the choice points and the agenda at once. What remains to be done is read from a node's
// ancestors, and to backtrack is to ask the last node for its next alternative.
#include "plan/search.h"

#include "plan/ops.h"
#include "plan/phases.h"

// Each function of a phase gives this to carry on, or the result that ends the call.
#define GO_ON PLAN_PAUSED

// Words are zeroed this many at a time, so the stack keeps as many spare.
enum { ZEROED_AT_ONCE = 8, NODE_HEAD_WORDS = PLAN_NODE_WORDS + MATCH_VARIABLES };

void wits_free_planner(planner_t *planner) {
    wits_free_matcher(&planner->matcher);
}

static ALWAYS_INLINE bool has_stack_for(planner_t *planner, uint32_t node, uint32_t words) {
    matcher_t *matcher = &planner->matcher;
    return ARRAY_RESERVE(matcher->facts.allocator, matcher->stack, (size_t)node + words + ZEROED_AT_ONCE);
}

// The caller sets its `words`. Null if memory runs out.
static ALWAYS_INLINE uint32_t *push_node(planner_t *planner, uint32_t parent, uint32_t position, uint32_t task,
                                         uint32_t words) {
    uint32_t at = planner->matcher.stack.count;
    if (!has_stack_for(planner, at, NODE_HEAD_WORDS + words)) return NULL;
    planner->matcher.stack.count = at + NODE_HEAD_WORDS + words;
    *plan_node(planner, at) = (plan_node_t){.parent = parent,
                                            .previous = planner->last,
                                            .next = NONE,
                                            .position = position,
                                            .depth = parent == NONE ? 0 : plan_node(planner, parent)->depth + 1,
                                            .task = task,
                                            .branch = task == NONE ? NONE : 0,
                                            .mark = planner->matcher.facts.trail.count};
    if (at) plan_node(planner, planner->last)->next = at;
    planner->last = at;
    uint32_t *match = planner->matcher.stack.items + at + PLAN_NODE_WORDS;
    match[MATCH_NEXT] = match[MATCH_FURTHEST] = 0;
    return match + MATCH_VARIABLES;
}

static plan_result_t backtrack(planner_t *planner) {
    planner->current = planner->last;
    planner->phase = PLANNER_BACKTRACKS;
    return GO_ON;
}

// The root stays, so that there is always a node to read.
static plan_result_t pop_node(planner_t *planner) {
    uint32_t node = planner->last;
    if (!node) return PLAN_NONE;
    planner->last = plan_node(planner, node)->previous;
    planner->matcher.stack.count = node;
    return backtrack(planner);
}

// Every word is set, so that a saved search does not depend on what the stack held before.
static ALWAYS_INLINE plan_result_t try_branch(planner_t *planner, const plan_task_t *task, uint32_t branch) {
    if (branch == task->branch_count) return pop_node(planner);
    uint32_t node = planner->last, size = task->branches[branch].precondition.match_words;
    if (!has_stack_for(planner, node, PLAN_NODE_WORDS + size)) return PLAN_NO_MEMORY;
    planner->matcher.stack.count = node + PLAN_NODE_WORDS + size;
    plan_node(planner, node)->branch = branch;
    uint32_t *match = planner->matcher.stack.items + node + PLAN_NODE_WORDS;
    match[MATCH_NEXT] = FIRST_MATCH_OP;
    match[MATCH_FURTHEST] = 0;
    for (uint32_t at = MATCH_VARIABLES + task->argument_words; at < size; at += ZEROED_AT_ONCE)
        memset(match + at, 0, ZEROED_AT_ONCE * sizeof(uint32_t));
    planner->branch_tests++;
    planner->current = node;
    planner->phase = PLANNER_MATCHES;
    return GO_ON;
}

// For a task that has just been pushed.
static ALWAYS_INLINE plan_result_t enter_task(planner_t *planner) {
    const plan_node_t *node = plan_node(planner, planner->last);
    if (node->depth >= planner->depth_limit) return PLAN_TOO_DEEP;
    return try_branch(planner, &planner->domain->tasks[node->task], 0);
}

static plan_result_t push_task(planner_t *planner, uint32_t parent, uint32_t task, const uint32_t *arguments) {
    uint32_t count = planner->domain->tasks[task].argument_words, *words = push_node(planner, parent, 0, task, count);
    if (!words) return PLAN_NO_MEMORY;
    copy_bytes(words, arguments, count * sizeof(uint32_t));
    return parent == NONE ? try_branch(planner, &planner->domain->tasks[task], 0) : enter_task(planner);
}

bool wits_begin_plan(planner_t *planner, uint32_t task, const uint32_t *arguments) {
    planner->matcher.stack.count = 0;
    planner->matcher.stopped = false;
    planner->current = planner->position = planner->decompositions = planner->branch_tests = 0;
    planner->last = NONE;
    planner->phase = PLANNER_HAS_ENDED;
    return push_task(planner, NONE, task, arguments) != PLAN_NO_MEMORY;
}

static ALWAYS_INLINE plan_result_t match_branch(planner_t *planner) {
    uint32_t node = planner->last, branch = plan_node(planner, node)->branch;
    const plan_task_t *task = &planner->domain->tasks[plan_node(planner, node)->task];
    plan_result_t result =
        wits_next_match(&planner->matcher, &task->branches[branch].precondition, node + PLAN_NODE_WORDS);
    if (result == PLAN_NONE) {
        if (UNLIKELY(planner->on_rejection)) planner->on_rejection(planner);
        return try_branch(planner, task, branch + 1);
    }
    if (result != PLAN_FOUND) return result; // a pause is noticed again by the caller
    planner->decompositions++;
    planner->position = 0;
    planner->phase = PLANNER_EXPANDS;
    return GO_ON;
}

// Goes on with what follows a node that is wholly planned.
static ALWAYS_INLINE plan_result_t finish_node(planner_t *planner, uint32_t at) {
    const plan_node_t *node = plan_node(planner, at);
    if (node->parent == NONE) return PLAN_FOUND;
    if (plan_node(planner, node->parent)->task == NONE) node = plan_node(planner, node->parent);
    planner->current = node->parent;
    planner->position = node->position + 1;
    planner->phase = PLANNER_EXPANDS;
    return GO_ON;
}

static plan_result_t check_host(const planner_t *planner) {
    return planner->matcher.facts.failed ? PLAN_NO_MEMORY : planner->matcher.stopped ? PLAN_STOPPED : GO_ON;
}

static NEVER_INLINE plan_result_t apply_effect(planner_t *planner, const subtask_t *subtask) {
    matcher_t *matcher = &planner->matcher;
    uint32_t *variables = plan_variables(planner, planner->current), row[MOST_FACT_COLUMNS];
    if (subtask->kind == SUBTASK_ADD) {
        for (uint32_t i = 0; i < subtask->term_count; i++) row[i] = plan_term_value(subtask->terms[i], variables);
        wits_add_fact(&matcher->facts, subtask->id, row);
    } else if (subtask->kind == SUBTASK_REMOVE) {
        wits_remove_facts(&matcher->facts, subtask->id, subtask->terms, variables);
    } else if (!matcher->host->call(matcher, subtask->id, subtask->data, variables)) {
        backtrack(planner);
    }
    return check_host(planner);
}

static ALWAYS_INLINE plan_result_t expand_subtask(planner_t *planner) {
    uint32_t parent = planner->current, position = planner->position++;
    const plan_branch_t *branch = plan_branch(planner, parent);
    planner->matcher.work++;
    if (position == branch->subtask_count) return finish_node(planner, parent);
    const subtask_t *subtask = &branch->subtasks[position];
    if (subtask->kind == SUBTASK_CHOICE) {
        uint32_t *words = push_node(planner, parent, position, NONE, CHOICE_WORDS);
        if (!words) return PLAN_NO_MEMORY;
        memset(words, 0, CHOICE_WORDS * sizeof(uint32_t));
        return backtrack(planner); // its first alternative is asked for like any other
    }
    if (subtask->kind != SUBTASK_TASK && subtask->kind != SUBTASK_STEP) return apply_effect(planner, subtask);
    uint32_t task = subtask->kind == SUBTASK_TASK ? subtask->id : NONE, count = subtask->term_count;
    uint32_t *words = push_node(planner, parent, position, task, count);
    if (!words) return PLAN_NO_MEMORY;
    const uint32_t *variables = plan_variables(planner, parent);
    for (uint32_t i = 0; i < count; i++) words[i] = plan_term_value(subtask->terms[i], variables);
    return task == NONE ? GO_ON : enter_task(planner);
}

static NEVER_INLINE plan_result_t retry_last(planner_t *planner) {
    uint32_t node = planner->last, task = NONE;
    planner->matcher.work++;
    wits_undo_facts(&planner->matcher.facts, plan_node(planner, node)->mark);
    if (plan_node(planner, node)->task != NONE) {
        planner->phase = PLANNER_MATCHES;
        return GO_ON;
    }
    const uint32_t *arguments = NULL;
    bool chosen =
        plan_subtask(planner, node)->kind == SUBTASK_CHOICE && planner->choose(planner, node, &task, &arguments);
    if (check_host(planner) != GO_ON) return check_host(planner);
    if (!chosen) return pop_node(planner);
    return task == NONE ? finish_node(planner, node) : push_task(planner, node, task, arguments);
}

plan_result_t wits_plan(planner_t *planner) {
    if (planner->phase == PLANNER_HAS_ENDED) return PLAN_NONE;
    plan_result_t result = check_host(planner);
    while (result == GO_ON) {
        if (UNLIKELY(planner->matcher.work >= planner->matcher.work_limit)) return PLAN_PAUSED;
        result = planner->phase == PLANNER_MATCHES   ? match_branch(planner)
                 : planner->phase == PLANNER_EXPANDS ? expand_subtask(planner)
                                                     : retry_last(planner);
    }
    if (result == PLAN_FOUND)
        backtrack(planner);
    else
        planner->phase = PLANNER_HAS_ENDED;
    return result;
}

uint32_t wits_find_plan_loop(const planner_t *planner, uint32_t *again) {
    for (uint32_t above = planner->last; above != NONE; above = plan_node(planner, above)->parent) {
        uint32_t task = plan_node(planner, above)->task;
        for (*again = planner->last; *again != above && task != NONE; *again = plan_node(planner, *again)->parent) {
            if (plan_node(planner, *again)->task == task) return above;
        }
    }
    return *again = NONE;
}
