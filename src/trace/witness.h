// How a system above the recorder adds what it keeps for each agent, without the recorder knowing it.
#ifndef WITS_TRACE_WITNESS_H
#define WITS_TRACE_WITNESS_H

#include "world/trace.h"

// The witness's own note of what it has said of one agent. It is emptied whenever all must be said anew.
typedef ARRAY(uint64_t) memo_t;

typedef struct witness_t {
    event_kind_t event;
    bool (*is_needed)(const wits_program *program);
    // Its part of the program's frame.
    void (*describe)(buffer_t *buffer, const state_t *state);
    // Writes how the agent differs from the memo, if it does, and brings the memo up to date. `news` starts empty, and
    // is marked as failed if memory runs out.
    void (*compare)(const state_t *state, uint32_t index, memo_t *memo, buffer_t *news);
} witness_t;

#endif
