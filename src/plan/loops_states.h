// States of the world as numbers: two states have the same number exactly when they hold the same facts.
//
// A state is the set of the facts, by their numbers, in which it differs from the first. It is a tree of bits whose
// equal subtrees are shared, so a change costs a few small nodes, and comparing two states visits only what differs.
#ifndef WITS_PLAN_LOOPS_STATES_H
#define WITS_PLAN_LOOPS_STATES_H

#include "plan/loops_tuples.h"

enum { FIRST_STATE = 0 };

// All zero, but for the allocator, holds the first state.
typedef struct state_set_t {
    const wits_allocator *allocator;
    tuples_t nodes;
    ARRAY(uint32_t) facts; // what the two functions take and give
} state_set_t;

// The state that differs from `state` in `facts`, which it uses up. A fact that stands twice is as it was. NONE when
// memory runs out.
uint32_t wits_flip_facts(state_set_t *states, uint32_t state);
// Sets `facts` to those in which two states differ. False when memory runs out.
bool wits_compare_states(state_set_t *states, uint32_t a, uint32_t b);
void wits_free_states(state_set_t *states);

#endif
