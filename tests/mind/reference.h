// A plain interpreter of random trees, written from docs/language.md. It keeps state in every node, ticks in every
// step, and shares no code with the engine.
#ifndef WITS_TESTS_MIND_REFERENCE_H
#define WITS_TESTS_MIND_REFERENCE_H

#include "support/random_tree.h"

typedef struct shape_state_t {
    bool running, block_running, resting;
    int child, count, failures, argument, key;
    wits_outcome answer;
    int64_t started_in; // the step
    wits_duration until, deadline, rest_until, cool_until[FACT_RANGE];
} shape_state_t;

typedef struct reference_t {
    const random_tree_t *tree;
    shape_state_t states[MAX_SHAPES];
    int facts[FACT_COUNT];
    wits_duration now, stamp;
    int64_t step;
    int effects;
    const shape_t *interrupted;
    text_t cancels, starts; // of the last step: a line for each request, such as "start 7 21" or "cancel 7"
} reference_t;

void step_reference(reference_t *reference, wits_duration elapsed);
void despawn_reference(reference_t *reference);

#endif
