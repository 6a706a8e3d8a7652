// A set of tuples of words, each numbered in the order that it came. Tuples are compared whole, never by hash alone.
#ifndef WITS_PLAN_LOOPS_TUPLES_H
#define WITS_PLAN_LOOPS_TUPLES_H

#include "base/memory.h"

typedef struct tuple_slot_t {
    uint32_t hash, number; // the number plus one, and zero in a free slot
} tuple_slot_t;

// All zero is empty.
typedef struct tuples_t {
    ARRAY(uint32_t) words;
    ARRAY(uint32_t) starts; // one for each tuple
    tuple_slot_t *slots;
    uint32_t slot_count;
} tuples_t;

// The tuple's number, which is the count before the call if it is new. NONE when memory runs out. `words` must not
// lie in the set.
uint32_t wits_number_tuple(const wits_allocator *allocator, tuples_t *tuples, const uint32_t *words, uint32_t count);
void wits_free_tuples(const wits_allocator *allocator, tuples_t *tuples);

static inline uint32_t tuple_count(const tuples_t *tuples) {
    return tuples->starts.count;
}

// Valid until the next tuple is added.
static inline const uint32_t *tuple_words(const tuples_t *tuples, uint32_t number) {
    return tuples->words.items + tuples->starts.items[number];
}

static inline uint32_t tuple_length(const tuples_t *tuples, uint32_t number) {
    uint32_t end = number + 1 < tuples->starts.count ? tuples->starts.items[number + 1] : tuples->words.count;
    return end - tuples->starts.items[number];
}

#endif
