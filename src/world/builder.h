// Building a tree from statements. Systems make drafts of nodes, which are flattened when the tree is whole.
//
// Calls are expanded, so every use of a behavior has its own nodes, its own path and fixed offsets for its frames.
#ifndef WITS_WORLD_BUILDER_H
#define WITS_WORLD_BUILDER_H

#include "world/compiler.h"
#include "world/node.h"

// How much of an agent's frames and slots is taken.
typedef struct extent_t {
    uint32_t frames, slots;
} extent_t;

// The tags under which a statement may run: one link for each set that has a say.
typedef struct mask_t {
    const variable_t *tags;
    uint64_t allowed; // a bit for each tag
    span_t span;
    const struct mask_t *next;
} mask_t;

// When a node goes on from one child to the next.
typedef enum flow_t {
    FLOW_UNKNOWN,
    FLOW_SEQUENCE,
    FLOW_TRY, // a sequence of all but the last child, which runs if that fails
    FLOW_SELECTOR,
    FLOW_SLOW_SELECTOR, // a step may pass between one child and the next
    FLOW_PRIORITY,
    FLOW_EACH,
    FLOW_CLEANUP
} flow_t;

// What is certain about a node, for warnings. All zero claims nothing, so a kind of node need not fill it in.
typedef struct outlook_t {
    flow_t flow;
    bool never_fails, never_succeeds; // once its guards have let it in, and for as long as they hold
    bool gives_way;                   // it fails as a matter of course, so it is useless in a sequence
    bool cleans_up;                   // it, or something below it
    uint64_t writes;                  // likewise: bit (index % 64) of each variable that is set
    const place_t *claims, *takes;    // likewise: a query that claims, and a `take`
    const char *unreachable;          // why it can never run, if its parent knows
} outlook_t;

struct draft_t {
    node_t node;
    node_info_t info;
    ARRAY(field_t) fields;
    draft_t *first, *last, *next;
    uint32_t child_count;
    extent_t end;      // of it and all below it
    span_t lasting;    // something in it that can take more than a step; the file is null if it is instant
    uint64_t original; // its statement's identity; in a redirect's copy, that of the statement that it is a copy of
    const mask_t *mask;
    const code_t *rating;                                    // its weight or its score, in a choice
    draft_t *(*enclose)(builder_t *builder, draft_t *inner); // puts a node around the statement and all its clauses
    outlook_t outlook;
};

// Where in the tree the builder is.
typedef struct position_t {
    const place_t *place; // of the statement
    const place_t *scope; // the nearest label or call, which labels below it are named under
    uint32_t depth;
    const place_t *names;             // the call or the reaction whose parameters are in force; in a copy, its twin
    const struct context_t *contexts; // the names that were in force at each of those above, if there is a survey
    const place_t *twin;              // inside a redirect's copy: the same statement where it stands, in the survey
    uint32_t first_edit;              // an edit cannot see what it, or a later one, has put in
} position_t;

struct builder_t {
    compiler_t *compiler;
    checker_t *checker;
    bump_t *keep;
    extent_t base; // what ancestors, and siblings that run at the same time, have taken
    position_t at;
    map_t paths;
    phrase_t *phrase;          // of the call that is about to be built, for one that takes a block; null after `runs`
    struct mailing_t *mailing; // what the tree has to do with mail, or null
    draft_t *(*around_root)(builder_t *builder, draft_t *root); // puts a node around the whole tree; or null
    bool only_checking;                                         // the tree will not be kept
    const struct edits_t *edits;                                // of the character, or null
    struct edit_search_t *searches;                             // one for each of them
    // Of the block that was edited last: an edit that added or removed a child, and one that so changed which is last.
    const struct edit_t *shift, *shift_of_last;
    struct survey_t *survey;                 // being made if `only_checking`; null if the program has no redirect
    const struct redirection_t *redirection; // the innermost that is being built, or null
    const struct rated_t *rated;             // likewise, of the choices
};

// The current place; or inside a redirect's copy, the one that it is a copy of.
static inline const place_t *original_place(const builder_t *builder) {
    return builder->at.twin ? builder->at.twin : builder->at.place;
}

// `call` is the term after `runs`, or null if the character only has handlers of messages. `edits` may be null.
tree_t *wits_build_tree(compiler_t *compiler, const character_t *character, const term_t *call,
                        const struct edits_t *edits);
builder_t wits_builder(compiler_t *compiler, bool only_checking);
// For building a declaration's body apart from any call, only for its errors. Fills in the arguments to build it with.
builder_t wits_trial_builder(compiler_t *compiler, const symbol_t *symbol, const signature_t *signature,
                             const expr_t **unknowns);
// Never null. After an error the draft is a stand-in, as the tree will not run.
draft_t *wits_build_statement(builder_t *builder, const statement_t *statement);

// Moves the builder to a new place under the current one. The caller puts `at` back afterwards.
void wits_enter_place(builder_t *builder, const term_t *label, const char *name, span_t span);
// The node that the current statement stands for.
draft_t *wits_draft(builder_t *builder, const runner_t *runner, const void *data);
// Another node of the same statement, around `inner` if that is given.
draft_t *wits_draft_part(builder_t *builder, const runner_t *runner, const void *data, draft_t *inner);
void wits_adopt(draft_t *parent, draft_t *child);
// Warns if `beside`, which can run while `draft` does, would end the claim of a `take` in it.
void wits_doubt_claims(compiler_t *compiler, const draft_t *draft, const draft_t *beside);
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
// The same, for a value that is worked out any number of times, and so may not be random. `noun` is "a score".
const code_t *wits_take_pure_code(builder_t *builder, phrase_t *phrase, const type_t *type, const char *noun);
// The next term, which is a bool and has no effect.
const expr_t *wits_take_test(builder_t *builder, phrase_t *phrase);
// It becomes a guard if it is simple enough, and if there is room (guards.c).
const condition_t *wits_make_condition(builder_t *builder, const expr_t *expr);
// The same, but the caller gives it its tests.
condition_t *wits_make_unworded_condition(builder_t *builder, const expr_t *expr);

// The column that is kept equal to the parameter that `expr` reads.
const variable_t *wits_mirror_of(compiler_t *compiler, const expr_t *expr);

// Reads `only TAGS` or `except TAGS` into the mask, if either is next (masks.c).
bool wits_take_mask(checker_t *checker, phrase_t *phrase, const mask_t **mask);
// Puts a node around the statement that lets it run only under the mask, which may be null.
draft_t *wits_apply_mask(builder_t *builder, const mask_t *mask, draft_t *inner);

// These two count the node's guards too (warnings.c).
bool wits_never_fails(const draft_t *draft);
bool wits_never_succeeds(const draft_t *draft);
// For a node that ends as its first child does.
draft_t *wits_end_as_first(draft_t *draft);
// Works out a node's outlook from its children's.
void wits_set_flow(draft_t *draft, flow_t flow);
// Notes which statements of a whole tree can run.
void wits_judge_tree(compiler_t *compiler, const draft_t *root);

// The condition as tests that can each be put into words (reasons.c).
const struct condition_test_t *wits_split_condition(compiler_t *compiler, const expr_t *expr);

// The source on one line and without comments, cut short if it is long. It lasts as long as the compilation.
const char *wits_quote(compiler_t *compiler, span_t span);

// A call of an action (actions.c). Its result goes to `target`, if that is given.
draft_t *wits_build_action(builder_t *builder, const action_t *action, const term_t *term, const target_t *target);

#define KEEP(builder, ...) wits_bump_copy((builder)->keep, &(__VA_ARGS__), 1, sizeof(__VA_ARGS__))

#endif
