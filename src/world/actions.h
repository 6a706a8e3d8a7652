// What the nodes that call actions share: those that ask the game (actions.c), and native ones (natives.c).
#ifndef WITS_WORLD_ACTIONS_H
#define WITS_WORLD_ACTIONS_H

#include "world/node.h"

typedef struct action_call_t {
    const action_t *action;
    const code_t *arguments;
    const target_t *target; // for the result, or null
    uint32_t kept;          // where in the frames the arguments are, unless they are constant
    uint32_t result;        // where in the frames the result waits, if there is a target
} action_call_t;

// A lasting one's frame is its state, and then its arguments.
extern const runner_t wits_native_runner;

// A hook. Its data is the condition's action_t.
void wits_ask_native(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result);

#endif
