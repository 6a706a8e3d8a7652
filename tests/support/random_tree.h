// Random trees over every kind of node and clause, as data and as source.
//
// The source declares the facts f0 to f3 (ints in 0..3; f0 is writable), the character `someone`, and the actions
// act(node, value), which lasts, and note, enter and leave(node, value), which are instant.
#ifndef WITS_TESTS_RANDOM_TREE_H
#define WITS_TESTS_RANDOM_TREE_H

#include "support/game.h"

enum { FACT_COUNT = 4, FACT_RANGE = 4, MAX_SHAPES = 256 };

// Every duration is a number of these.
#define BEAT (WITS_SECOND / 4)

typedef enum test_kind_t { NO_TEST, BELOW, EITHER, SUM_ABOVE, ARGUMENT_IS, AGE_ABOVE, TEST_KINDS } test_kind_t;

typedef struct test_t {
    test_kind_t kind;
    int a, b, limit; // a and b are facts
} test_t;

typedef enum shape_kind_t {
    // Leaves; the first four are instant.
    NOTE,
    CONDITION,
    SET_FACT,
    STAMP,
    ACT,
    WAIT,
    WAIT_UNTIL,
    // With children.
    SEQUENCE,
    SELECTOR,
    PRIORITY,
    PARALLEL, // `number` is how many must succeed, or 0 for `first`
    INVERT,
    FORCE,
    REPEAT, // `number` is the count, or 0 for no end
    RETRY,
    CALL,    // of a behavior of its own, whose argument is the fact `number`
    BRACKET, // a sequence that begins with enter() and has `on exit { leave() }`
    SHAPE_KINDS,
} shape_kind_t;

typedef struct shape_t {
    shape_kind_t kind;
    int id, number;
    test_t test, when, hold;
    int timeout, cooldown; // in beats; 0 for none
    bool per_fact;         // the cooldown is per f1
    struct shape_t *parent, *on_halt, *children[4];
    int child_count;
} shape_t;

typedef struct random_tree_t {
    shape_t shapes[MAX_SHAPES]; // the root is first
    int count;
    text_t source;
} random_tree_t;

// Free the source with clear().
void make_random_tree(random_tree_t *tree, uint64_t seed);

#endif
