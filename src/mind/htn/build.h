// Compiling tasks into a planner.
#ifndef WITS_MIND_HTN_BUILD_H
#define WITS_MIND_HTN_BUILD_H

#include "mind/htn/round.h"

// The data of a task's symbol.
typedef struct task_source_t {
    signature_t signature;
    const statement_t *body; // null after an error
    bool is_built;
} task_source_t;

// A `running(...)`, whose names are looked for once every task has been read.
typedef struct htn_mention_t {
    const term_t *path;
    const htn_task_t *within;
    plan_sought_t *sought;
} htn_mention_t;

// A task that the planner can reach.
typedef struct htn_reached_t {
    symbol_t *symbol;
    htn_task_t *task;
} htn_reached_t;

// One planner, while it is being built.
typedef struct htn_builder_t {
    builder_t *builder;
    htn_part_t *part;
    htn_planner_t *planner;
    draft_t *plan;
    ARRAY(htn_reached_t) reached; // by number
    map_t tasks;                  // by name
    ARRAY(htn_mention_t) mentions;
    const htn_task_t *task; // whose branches are being built
} htn_builder_t;

extern const declaration_kind_t wits_task_kind;

// ---- build.c

// The task that the term calls; otherwise null, with no error.
symbol_t *wits_peek_task(checker_t *checker, const term_t *term);
// The builder stands at the statement that calls the root. `period` and `retry_after` may be null.
draft_t *wits_build_planner(builder_t *builder, symbol_t *root, const expr_t *const *arguments, const code_t *period,
                            const code_t *retry_after);
// Its branches will be built in their turn.
const htn_task_t *wits_reach_task(htn_builder_t *htn, symbol_t *symbol);
// Side by side, and refused if they are random.
const code_t *wits_compile_task_arguments(builder_t *builder, span_t span, const expr_t *const *arguments,
                                          uint32_t count);

// ---- branch.c, items.c

typedef struct branch_builder_t {
    htn_builder_t *htn;
    htn_branch_t *branch;
    draft_t *draft;
    bindings_t *bindings;
    const local_t *planned, *framed; // its names, as the core's variables and as words of its frame
    htn_item_t *items;               // with room for all, as the subtasks point at them
    bool has_step, has_assumption;
    ARRAY(subtask_t) subtasks;
    bans_t bans;
} branch_builder_t;

// Adds its node to the plan's, and gives what the core needs of it.
plan_branch_t wits_build_branch(htn_builder_t *htn, const statement_t *statement, uint32_t rank);
void wits_build_item(branch_builder_t *own, const statement_t *statement);
void wits_add_branch_bans(branch_builder_t *own, const bans_t *bans);
// A bit for each of the branch's fields that the terms, or any in the block, may mean.
uint64_t wits_fields_mentioned(const htn_branch_t *branch, const term_t *terms, const statement_t *block);

#endif
