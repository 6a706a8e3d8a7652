// Decomposing a task, depth first and from left to right, with backtracking over branches and bindings.
//
// The decomposition so far is a stack of nodes in preorder, each known by its offset, and the root's is zero. Nothing
// recurses and nothing holds a pointer, so a search can pause anywhere, be saved as words, and go on elsewhere.
#ifndef WITS_PLAN_SEARCH_H
#define WITS_PLAN_SEARCH_H

#include "plan/match.h"

// A task, a step or a choice. A task's match follows it, and the others' words lie where its variables would.
typedef struct plan_node_t {
    uint32_t parent;   // NONE for the root
    uint32_t previous; // the node before it in preorder; NONE for the root
    uint32_t next;     // the node after it, unless it is the last
    uint32_t position; // among the subtasks of its parent's branch; zero beneath a choice
    uint32_t depth;    // zero for the root
    uint32_t task;     // NONE for a step or a choice
    uint32_t branch;   // within the task; NONE for the others
    uint32_t mark;     // the count of the facts' trail when it began
} plan_node_t;

enum { PLAN_NODE_WORDS = sizeof(plan_node_t) / sizeof(uint32_t) };

typedef struct planner_t planner_t;

enum { CHOICE_WORDS = 4 };

// Gives the next alternative of a SUBTASK_CHOICE, or false if there is no more. It is asked on entry and on each
// backtrack into the node, with the facts as they were on entry, and may change them. The node's variables are
// CHOICE_WORDS of its own, zero at first. It may name a task to decompose beneath the node, with arguments that are not
// in the stack; if it leaves `*task` as NONE, the search goes on after the subtask.
typedef bool plan_choose_t(planner_t *planner, uint32_t node, uint32_t *task, const uint32_t **arguments);

// Set up the matcher, and the fields up to `on_rejection`.
struct planner_t {
    matcher_t matcher; // first, so that the host's functions can cast theirs
    const plan_domain_t *domain;
    plan_choose_t *choose; // null if the domain has no choices
    // A task at this depth ends the search with PLAN_TOO_DEEP, as the last node. NONE for no limit.
    uint32_t depth_limit;
    // For explanations; usually null. The branch of the `current` node has no binding left, and is about to be given
    // up. Its MATCH_FURTHEST says why.
    void (*on_rejection)(planner_t *planner);

    uint32_t last;           // the last node
    uint32_t current;        // the node whose precondition or subtasks are being worked on
    uint32_t position;       // private
    uint32_t phase;          // private
    uint32_t decompositions; // since it began: the times that a precondition held
    uint32_t branch_tests;   // since it began: the branches tried
};

void wits_free_planner(planner_t *planner);

// Empties the stack. The facts are left alone: reset them first. False if memory runs out.
bool wits_begin_plan(planner_t *planner, uint32_t task, const uint32_t *arguments);
// Works until the matcher's `work_limit`. After PLAN_FOUND the nodes are the plan, and the facts are as it leaves them.
plan_result_t wits_plan(planner_t *planner);

// ---- Reading the nodes: for (uint32_t at = 0; at != NONE; at = next_plan_node(planner, at))

static inline plan_node_t *plan_node(const planner_t *planner, uint32_t node) {
    return (plan_node_t *)(planner->matcher.stack.items + node);
}

static inline uint32_t next_plan_node(const planner_t *planner, uint32_t node) {
    return node == planner->last ? NONE : plan_node(planner, node)->next;
}

// A task's arguments and then its branch's other variables, or a step's arguments.
static inline uint32_t *plan_variables(const planner_t *planner, uint32_t node) {
    return match_variables(&planner->matcher, node + PLAN_NODE_WORDS);
}

static inline const plan_branch_t *plan_branch(const planner_t *planner, uint32_t node) {
    const plan_node_t *at = plan_node(planner, node);
    return &planner->domain->tasks[at->task].branches[at->branch];
}

// The subtask that a node stands for, unless it is the root or beneath a choice.
static inline const subtask_t *plan_subtask(const planner_t *planner, uint32_t node) {
    const plan_node_t *at = plan_node(planner, node);
    return &plan_branch(planner, at->parent)->subtasks[at->position];
}

// After PLAN_TOO_DEEP: the nearest ancestor of the last node whose task comes again beneath it, and in `*again` the
// node where it does. The parents from there up are the loop. NONE if no task repeats.
uint32_t wits_find_plan_loop(const planner_t *planner, uint32_t *again);

// ---- Saving a paused search (save.c)

// Appends the nodes, the trail, the memory and every opened relation. Others are borrowed when they are first
// used, so open beforehand any whose present rows the rest of the search must see. False if memory runs out.
bool wits_save_plan(const planner_t *planner, plan_words_t *words);
// Resets the facts to the domain's relations and takes up a saved search, giving PLAN_PAUSED. Gives PLAN_NONE if the
// words are not a sound search of this domain. Variables, rows and the memory, and its size, may still be anything.
plan_result_t wits_load_plan(planner_t *planner, const uint32_t *words, uint32_t count);

#endif
