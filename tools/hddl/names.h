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

static inline uint32_t hddl_first_slot(const hddl_names_t *names, word_t word) {
    return word.hash * UINT32_C(0x9E3779B1) >> (32 - names->bits);
}

static inline uint32_t hddl_next_slot(const hddl_names_t *names, uint32_t slot) {
    return (slot + 1) & ((UINT32_C(1) << names->bits) - 1);
}

// NONE if there is none.
static inline uint32_t hddl_find_exactly(const hddl_names_t *names, word_t word) {
    if (!names->slots) return NONE;
    for (uint32_t slot = hddl_first_slot(names, word); names->slots[slot]; slot = hddl_next_slot(names, slot)) {
        const word_t *known = &names->words.items[names->slots[slot] - 1];
        if (known->hash == word.hash && known->length == word.length && !memcmp(known->text, word.text, word.length))
            return names->slots[slot] - 1;
    }
    return NONE;
}

// In another letter case too. It is an error if that leaves a choice.
uint32_t hddl_find(const scanner_t *scanner, const hddl_names_t *names, word_t word);
// The same, and an error if there is none.
uint32_t hddl_resolve(const scanner_t *scanner, const hddl_names_t *names, word_t word);

#endif
