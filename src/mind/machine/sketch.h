// A machine while it is being compiled. Its states are read first, and then its transitions, which may lead anywhere.
#ifndef WITS_MIND_MACHINE_SKETCH_H
#define WITS_MIND_MACHINE_SKETCH_H

#include "mind/machine/chart.h"

typedef struct sketched_state_t sketched_state_t;

typedef struct sketched_transition_t {
    const statement_t *statement;
    draft_t *draft;
    position_t at;
    const local_t *locals;
    sketched_state_t *target; // null until it is read, or after an error
} sketched_transition_t;

struct sketched_state_t {
    chart_state_t *state;
    draft_t *draft;
    signature_t signature;
    sketched_state_t *parent;
    ARRAY(sketched_state_t *) states;
    ARRAY(sketched_transition_t) transitions;
    letter_readers_t readers;   // in its body
    uint32_t offset;            // how far after the machine it stands
    bool can_succeed, can_fail; // its body or its states
    bool is_reached;
};

typedef struct sketch_t {
    builder_t *builder;
    chart_t *chart;
    ARRAY(sketched_state_t *) all; // in pre-order, with the machine first
    map_t by_name;
} sketch_t;

// Reads the transitions, and gives the machine the frames that they need (link.c).
void wits_link_states(sketch_t *sketch);
// Marks the states and transitions that can never run (reach.c).
void wits_find_unreachable(sketch_t *sketch);

#endif
