// What the parts of the HDDL reader share.
#ifndef WITS_HDDL_READER_H
#define WITS_HDDL_READER_H

#include "names.h"

enum { HDDL_MAX_NESTING = 64, HDDL_MAX_TYPES = 4096 };

// What a type has directly, before subtypes are counted in.
typedef struct type_links_t {
    ARRAY(uint32_t) parents;
    ARRAY(uint32_t) objects;
} type_links_t;

typedef struct hddl_reader_t {
    bump_t *bump;
    scanner_t *in; // the domain or the problem
    hddl_model_t *model;
    hddl_names_t types, objects, predicates, tasks, methods;
    ARRAY(type_links_t) links;

    // Of the action, method or goal that is being read.
    hddl_scope_t *scope;
    uint32_t most_variables;
    uint64_t for_all; // the quantified variables that are in sight
} hddl_reader_t;

// ---- read_types.c. Each list is read from after its '(' and keyword, to after its ')'.

uint32_t hddl_add_type(hddl_reader_t *reader, word_t name);
void hddl_read_types(hddl_reader_t *reader, word_t open);
void hddl_read_objects(hddl_reader_t *reader, word_t open);
// Adds them to the reader's scope.
void hddl_read_variables(hddl_reader_t *reader, word_t open);
// Once all types and objects are known.
void hddl_fill_types(hddl_reader_t *reader);

// ---- read_formula.c

// An error if the word begins something that Wits does not plan with.
void hddl_refuse_feature(const hddl_reader_t *reader, word_t word);
// Reads up to the ')' and past it. `name` is what takes them.
const hddl_term_t *hddl_read_terms(hddl_reader_t *reader, word_t open, word_t name, uint32_t count);
void hddl_read_condition(hddl_reader_t *reader, hddl_literals_t *literals);
void hddl_read_effects(hddl_reader_t *reader, hddl_literals_t *literals);
void hddl_read_facts(hddl_reader_t *reader, word_t open);

// ---- read_network.c

hddl_call_t hddl_read_call(hddl_reader_t *reader);
// `subtasks` and `ordering` are where those lists begin, and either may be absent.
void hddl_read_network(hddl_reader_t *reader, hddl_method_t *method, word_t subtasks, bool ordered, word_t ordering);

#endif
