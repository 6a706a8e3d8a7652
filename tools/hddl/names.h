// Finding things by name. HDDL ignores letter case, but real domains have names that differ in nothing else, so the
// exact spelling comes first.
#ifndef WITS_HDDL_NAMES_H
#define WITS_HDDL_NAMES_H

#include "scanner.h"

// Names are numbered in the order that they are added. All zero but `what` is empty.
typedef struct hddl_names_t {
    const char *what; // "predicate"
    ARRAY(word_t) words;
    uint32_t *slots; // a name's number plus one
    uint32_t bits;
} hddl_names_t;

// Returns a copy of the name that ends in a zero.
const char *hddl_add_name(bump_t *bump, hddl_names_t *names, word_t word);
// The same, and an error if it is there already.
const char *hddl_declare(const scanner_t *scanner, hddl_names_t *names, word_t word);

// NONE if there is none.
uint32_t hddl_find_exactly(const hddl_names_t *names, word_t word);
// In another letter case too. It is an error if that leaves a choice.
uint32_t hddl_find(const scanner_t *scanner, const hddl_names_t *names, word_t word);
// The same, and an error if there is none.
uint32_t hddl_resolve(const scanner_t *scanner, const hddl_names_t *names, word_t word);

#endif
