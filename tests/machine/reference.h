// Random machines, and a plain interpreter of them that shares nothing with the engine's.
#ifndef WITS_TESTS_MACHINE_REFERENCE_H
#define WITS_TESTS_MACHINE_REFERENCE_H

#include "support/game.h"

enum { MOST_STATES = 10, MOST_ARROWS = 3, FLAGS = 3, COMMANDS = 2, MOST_LETTERS = 256, LOOP_LIMIT = 100, NOWHERE = -1 };

typedef enum trigger_t { ON_NOTHING, ON_END, ON_SUCCESS, ON_FAILURE, ON_BELL, ON_COMMAND } trigger_t;
typedef enum chore_t { CHORE_NONE, CHORE_ACTION, CHORE_SUCCEED, CHORE_FAIL } chore_t;
typedef enum memory_depth_t { FORGETS, REMEMBERS, REMEMBERS_ALL } memory_depth_t;

typedef struct arrow_t {
    int to;
    trigger_t trigger;
    int command, after, flag; // `after` is in steps, or zero; `flag` may be NOWHERE
} arrow_t;

typedef struct box_t {
    int parent, first; // its first state, or NOWHERE
    chore_t chore;
    wits_outcome ending; // WITS_RUNNING unless it is final
    memory_depth_t memory;
    int defers; // a command, or NOWHERE
    arrow_t arrows[MOST_ARROWS];
    int arrow_count;
} box_t;

// Box 0 is the machine. A box's parent comes before it.
typedef struct diagram_t {
    box_t boxes[MOST_STATES];
    int count;
} diagram_t;

diagram_t random_diagram(uint64_t *random);
// With `shuffled`, the states after each first one are written in the opposite order.
void write_diagram(text_t *source, const diagram_t *diagram, bool shuffled);

typedef struct model_t {
    const diagram_t *diagram;
    // The game writes these.
    bool flags[FLAGS], is_paused, has_bell;
    int letters[MOST_LETTERS], letter_count;
    wits_outcome answer; // to the action that is running, or WITS_RUNNING

    int path[MOST_STATES], depth; // the active boxes, from the machine inward
    int entered[MOST_STATES], last[MOST_STATES];
    wits_outcome result; // of the innermost
    bool is_acting, has_looped;
    int step, started; // the latter is that of the action
    text_t log;        // of the step: "+3" for an entry, "-3" for an exit, "a3" for the start of an action
} model_t;

void step_model(model_t *model);

#endif
