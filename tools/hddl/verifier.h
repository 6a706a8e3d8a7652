// What the parts of the plan checker share.
#ifndef WITS_HDDL_VERIFIER_H
#define WITS_HDDL_VERIFIER_H

#include "names.h"

// ---- verify_listing.c

// A line of a plan.
typedef struct entry_t {
    word_t id, name;
    uint32_t task, method; // `method` is NONE for an action
    const uint32_t *objects;
    word_t first_child; // where the numbers of its subtasks begin
    uint32_t child_count;
    struct entry_t **children, *parent;
} entry_t;

typedef struct listing_t {
    ARRAY(entry_t) entries; // the actions in their order, the `root` line, and the decompositions
    uint32_t action_count;
    entry_t *root; // its subtasks are the problem's
} listing_t;

// Every name and number in it is known, and no entry has two parents.
listing_t hddl_read_listing(scanner_t *in, const hddl_model_t *model);

// ---- verify_state.c

// Every fact of a predicate that has ever held: each row is whether it holds now, and then its objects.
typedef struct fact_table_t {
    ARRAY(uint32_t) rows;
    uint32_t *slots, slot_count, count; // a slot has a row's number plus one
} fact_table_t;

typedef struct situation_t {
    bump_t *bump;
    const hddl_model_t *model;
    fact_table_t *tables;
} situation_t;

situation_t hddl_initial_situation(bump_t *bump, const hddl_model_t *model);
void hddl_apply_effects(situation_t *situation, const hddl_task_t *action, const uint32_t *values);

// `values` has an object or NONE for each variable. Tries every way to fill the parameters that are NONE. Returns null
// if one satisfies the literals, and otherwise what stands in the way, in words.
const char *hddl_obstacle(const situation_t *situation, const hddl_scope_t *scope, hddl_literals_t literals,
                          uint32_t *values);

// "(name a ?b)". `values` may be null if no term is a variable.
const char *hddl_spell(const situation_t *situation, const char *name, const hddl_term_t *terms, uint32_t count,
                       const hddl_scope_t *scope, const uint32_t *values);

#endif
