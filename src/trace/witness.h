// How a system above the recorder adds to a recording, without the recorder knowing it. A system lists its witnesses
// in its row (world/system.h). All of their functions run on the stepping thread, and change nothing that is hashed.
#ifndef WITS_TRACE_WITNESS_H
#define WITS_TRACE_WITNESS_H

#include "world/trace.h"

// The witness's own note of what it has said. It is emptied whenever all must be said anew: at a key step, and so
// after a rollback, a load or a reload, and for an agent at its spawn.
typedef ARRAY(uint64_t) memo_t;

// Any function but the first may be null. Each buffer is to be marked as failed if memory runs out.
typedef struct witness_t {
    event_kind_t event; // EVENT_FIRST_SIZED or above. It also labels the witness's part and its scene.
    bool (*is_needed)(const wits_program *program);
    // Its part of the program's frame.
    void (*describe)(buffer_t *buffer, const state_t *state);
    // After each step, these write how an agent or the world differs from the memo, if it does, and bring the memo up
    // to date. `news` starts empty, and whatever it then holds is one event. A witness has at most one of the two.
    void (*compare)(const state_t *state, uint32_t index, memo_t *memo, buffer_t *news);
    void (*compare_world)(wits_world *world, memo_t *memo, buffer_t *news);
    // A scene is large, and outlasts key steps and reloads, so it has a frame of its own. That is written whenever the
    // stamp changes, which is zero at first.
    uint64_t (*scene_stamp)(wits_world *world);
    void (*describe_scene)(buffer_t *buffer, wits_world *world);
} witness_t;

#endif
