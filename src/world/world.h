// A world: its state, and the threads and scratch memory that work on it.
#ifndef WITS_WORLD_WORLD_H
#define WITS_WORLD_WORLD_H

#include "world/trace.h"

typedef struct workspace_t {
    bump_t bump; // holds the rest
    binding_t *bindings;
    think_t **thinkers; // one for each thread
    wits_value *request_values, *list_values;
    uint32_t request_value_count;
} workspace_t;

struct wits_world {
    state_t state;
    wits_jobs jobs;
    const simd_t *simd;
    bool sleeping;
    bool busy;    // inside a call that may run natives
    bool damaged; // memory ran out halfway through a change
    uint32_t thought;
    uint32_t unbound; // natives that have no function yet
    workspace_t work;
    void *parts[MAX_SYSTEMS]; // each system's settings and scratch, by its row; they outlast a load or a reload
    wits_error error;
    buffer_t report;             // of the last load
    struct recorder_t *recorder; // or null
    ARRAY(timeline_t) timelines; // the recorder's, one for each block
};

static inline timeline_t *timeline_of(const wits_world *world, uint32_t block) {
    return block < world->timelines.count ? &world->timelines.items[block] : NULL;
}

// For the state, as it will be with this program. False if memory runs out; free it either way.
bool wits_make_workspace(workspace_t *work, const state_t *state, const wits_program *program, uint32_t threads);
// Gives the program's natives the functions that the world has for their ids. Returns how many are left without.
uint32_t wits_copy_bindings(workspace_t *work, const wits_program *program, const wits_world *world);
void wits_free_workspace(workspace_t *work, uint32_t threads);

// Points a thinker at a living agent, outside a step.
think_t *wits_enter_agent(think_t *think, uint32_t index);
// At a seat, which may be empty: enough to post requests from it.
think_t *wits_enter_seat(think_t *think, uint32_t index);
// The thinking phase of a step.
void wits_think(wits_world *world);
// Halts whatever a living agent is running, on the calling thread.
void wits_halt_agent(wits_world *world, uint32_t index);

#endif
