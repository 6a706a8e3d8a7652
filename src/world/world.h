// A world: its state, and the threads and scratch memory that work on it.
#ifndef WITS_WORLD_WORLD_H
#define WITS_WORLD_WORLD_H

#include "world/node.h"

struct wits_world {
    state_t state;
    wits_jobs jobs;
    const simd_t *simd;
    bool sleeping;
    bool busy;    // inside a call that may run natives
    bool damaged; // memory ran out halfway through a change
    uint32_t thought;
    uint32_t unbound; // natives that have no function yet
    binding_t *bindings;
    think_t **thinkers; // one for each thread
    wits_value *request_values, *list_values;
    uint32_t request_value_count;
    wits_error error;
    bump_t bump; // holds the arrays above
};

// The thinking phase of a step.
void wits_think(wits_world *world);
// Halts whatever a living agent is running, on the calling thread.
void wits_halt_agent(wits_world *world, uint32_t index);

#endif
