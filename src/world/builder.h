// Building a tree from statements. Systems make drafts of nodes, which are flattened when the tree is whole.
//
// Calls are expanded, so every use of a behaviour has its own nodes, its own path and fixed offsets for its frames.
#ifndef WITS_WORLD_BUILDER_H
#define WITS_WORLD_BUILDER_H

#include "world/compiler.h"
#include "world/node.h"

// How much of an agent's frames and slots is taken.
typedef struct extent_t {
    uint32_t frames, slots;
} extent_t;

struct draft_t {
    node_t node;
    node_info_t info;
    ARRAY(field_t) fields;
    draft_t *first, *last, *next;
    uint32_t child_count;
    extent_t end;   // of it and all below it
    span_t lasting; // something in it that can take more than a step; the file is null if it is instant
};

// Where in the tree the builder is.
typedef struct position_t {
    const place_t *place; // of the statement
    const place_t *scope; // the nearest label or call, which labels below it are named under
    uint32_t depth;
} position_t;

struct builder_t {
    compiler_t *compiler;
    checker_t *checker;
    bump_t *keep;
    extent_t base; // what ancestors, and siblings that run at the same time, have taken
    position_t at;
    map_t paths;
    bool only_checking; // the tree will not be kept
};

// `call` is the term after `runs`.
tree_t *wits_build_tree(compiler_t *compiler, const term_t *call);
builder_t wits_builder(compiler_t *compiler, bool only_checking);
// Never null. After an error the draft is a stand-in, as the tree will not run.
draft_t *wits_build_statement(builder_t *builder, const statement_t *statement);

// Moves the builder to a new place under the current one. The caller puts `at` back afterwards.
void wits_enter_place(builder_t *builder, const term_t *label, const char *name, span_t span);
// The node that the current statement stands for.
draft_t *wits_draft(builder_t *builder, const runner_t *runner, const void *data);
// Another node of the same statement, around `inner` if that is given.
draft_t *wits_draft_part(builder_t *builder, const runner_t *runner, const void *data, draft_t *inner);
void wits_adopt(draft_t *parent, draft_t *child);
// Says that what the node keeps in its fields depends on this, so that a reload restarts the node if it changes.
static inline void wits_depend_on(draft_t *draft, uint64_t meaning) {
    draft->info.fingerprint = hash_word(draft->info.fingerprint, meaning);
}

// Returns its offset. A node's fields are consecutive, so add them all before its children are built, or all after.
uint32_t wits_add_field(builder_t *builder, draft_t *draft, field_role_t role, const char *name, const type_t *type);

// Whether the phrase has ended or a clause is next: for a keyword whose argument may be left out.
bool wits_at_clauses(builder_t *builder, const phrase_t *phrase);
// The next term, checked and compiled.
const code_t *wits_take_code(builder_t *builder, phrase_t *phrase, const type_t *type, const char *what);
// The next term, which is a bool and has no effect.
const expr_t *wits_take_test(builder_t *builder, phrase_t *phrase);
// It becomes a guard if it is simple enough, and if there is room (guards.c).
const condition_t *wits_make_condition(builder_t *builder, const expr_t *expr);

// The condition as tests that can each be put into words (reasons.c).
const struct test_t *wits_split_condition(compiler_t *compiler, const expr_t *expr);

// A call of an action (actions.c). Its result goes to `target`, if that is given.
draft_t *wits_build_action(builder_t *builder, const action_t *action, const term_t *term, const target_t *target);

#define KEEP(builder, ...) wits_bump_copy((builder)->keep, &(__VA_ARGS__), 1, sizeof(__VA_ARGS__))

#endif
