// A planner as it is compiled: the tasks that its root can reach, as nodes and as a domain of the planners' core.
//
//   planner        holds what it has read, and when it may plan again
//     planning     the job, while a search is being sliced
//     plan         runs one branch at a time
//       BRANCH     one for each of every task. Its frame holds its variables, for its steps to read.
//         ITEM     a step, which is any statement; or a mark that stands for a subtask or an assumption
//
// The core sees only subtasks and assumptions, so a plan is a tree of branches with their variables.
#ifndef WITS_MIND_HTN_NETWORK_H
#define WITS_MIND_HTN_NETWORK_H

#include "mind/binding/binding.h"
#include "mind/binding/readings.h"
#include "world/styles.h"

enum {
    MAX_PLAN_DEPTH = 500,    // of tasks within tasks; also how many `later`s one tick may reach
    MAX_PLAN_WORK = 1 << 22, // units, for one round of searches
};

typedef enum htn_item_kind_t { HTN_STEP, HTN_SUBTASK, HTN_LATER, HTN_ASSUMPTION } htn_item_kind_t;

// A statement of a branch.
typedef struct htn_item_t {
    htn_item_kind_t kind;
    uint32_t offset; // of its node, from the branch's
    uint64_t uses;   // bit (index % 64) for each of the branch's fields that it mentions
    // A search that begins the branch anew comes here in the state that the plan is in here. It does not if it would
    // apply, a second time, what the plan has already brought about.
    bool is_replayable;
    bool is_imagined; // only assumptions come before it, so nothing has made them true

    // Of a subtask, early or late.
    uint32_t task, call;     // `call` counts those of the branch
    const code_t *arguments; // over the branch's variables
} htn_item_t;

typedef struct htn_task_t {
    const char *name;
    signature_t signature;
    uint32_t number, argument_words;
} htn_task_t;

typedef struct htn_branch_t {
    callout_t gate; // first, so that the call can get from one to the other
    const char *name;
    const place_t *place;
    const htn_task_t *task;
    uint32_t rank, number; // in its task, and in the planner
    uint32_t offset;       // of its node, from the planner's
    uint64_t key;          // a hash of its names, its variables and its subtasks: what a kept plan depends on
    bool is_continue;

    ARRAY(field_t) fields; // its task's parameters and then what it binds, at their offsets among the core's variables
    const uint32_t *anchors; // for each of those: its table of anchors, or NONE
    uint32_t value_words;    // up to the end of the last of those
    uint64_t uses;           // those that matter once it has been chosen
    struct {
        const htn_item_t *items;
        uint32_t count;
    } items;
    ARRAY(uint32_t) calls; // which items are subtasks

    const code_t *entry;     // its `when`, over its variables; or null
    const condition_t *hold; // its `while`, likewise
    const code_t *cooldown;  // its length, likewise
    const code_t *per;       // what it has a separate cooldown for, likewise
    const bans_t *bans;      // its own, and those that one of its statements cannot get past; or null
} htn_branch_t;

// An `assume` of a fact or a memory. While a search runs, the value is in the memory of its facts.
typedef struct htn_assumed_t {
    const variable_t *variable;
    uint32_t at;
} htn_assumed_t;

// The data of the planner's node. Its root is task 0.
typedef struct htn_planner_t {
    plan_domain_t domain; // the `data` of its tasks and branches are those here, and that of a SUBTASK_TASK its item
    ARRAY(htn_branch_t *) branches;
    map_t branches_by_key;
    ARRAY(htn_assumed_t) assumed;
    uint32_t assumed_words;
    const code_t *arguments, *period, *retry_after;
    uint32_t shared_offset, shared_words; // the frames of its `plan` node
    bool has_guards;                      // some branch has a `while`, or can be forbidden
    bool has_cooldowns;
    const struct htn_part_t *part;
} htn_planner_t;

// Its children, and its frame.
enum { JOB_OFFSET = 1, PLAN_OFFSET = 2 };
enum { PLANNER_JOB, PLANNER_PLAN, PLANNER_LATER, PLANNER_READINGS };

// The system's part of a program. The tables exist only if there is a planner.
typedef struct htn_part_t {
    uint32_t record_table, word_table, rest_table;
    bool has_planners;
    ARRAY(uint32_t) anchor_tables; // see mend.c
    map_t anchors_by_type;
    uint64_t source;                // a hash of the program's declarations
    struct htn_builder_t *building; // while a branch's condition is being read, for `running`
} htn_part_t;

htn_part_t *wits_htn_part(const wits_program *program);

static inline const htn_planner_t *planner_of(const node_t *node) {
    return node->data;
}

static inline wits_duration period_of(think_t *think, const node_t *node) {
    return (wits_duration)load_wide(evaluate(think, planner_of(node)->period));
}

static inline const htn_item_t *call_of(const htn_branch_t *branch, uint32_t call) {
    return &branch->items.items[branch->calls.items[call]];
}

// The item at which it has ended, for its cooldown: a last `later` may take the place of its branch.
static inline uint32_t end_of_branch(const htn_branch_t *branch) {
    uint32_t count = branch->items.count;
    return count - (count && branch->items.items[count - 1].kind == HTN_LATER);
}

// Whether the fields that `uses` picks out are the same in both.
static inline bool have_same_values(const htn_branch_t *branch, uint64_t uses, const uint32_t *a, const uint32_t *b) {
    uint32_t difference = 0;
    for (uint32_t i = 0; i < branch->value_words; i++) difference |= a[i] ^ b[i];
    for (uint32_t i = 0; difference && i < branch->fields.count; i++) {
        const field_t *field = &branch->fields.items[i];
        for (uint32_t k = field->offset; uses >> i % 64 & 1 && k < field->offset + field->type->words; k++) {
            if (a[k] != b[k]) return false;
        }
    }
    return true;
}

// ---- The nodes (planner.c, steps.c)

// The frame of a branch: its running child, and then its fields side by side.
enum { BRANCH_CHILD, BRANCH_VALUES };

extern const runner_t wits_planner_runner, wits_plan_runner, wits_branch_runner, wits_mark_runner;

#endif
