// A small game with a debugger, and a page that is open on it.
#ifndef WITS_TESTS_DEBUG_HOST_H
#define WITS_TESTS_DEBUG_HOST_H

#include "client.h"
#include "support/game.h"
#include "wits/debug.h"

typedef struct host_t {
    wits_program *program;
    wits_world *world;
    wits_debug *debug;
    wits_agent guard; // named "gus"
    float health;     // what the game writes in every frame
    client_t page;
} host_t;

extern const char guard_source[];

host_t start_host(wits_debug_desc desc);
void stop_host(host_t *host);
// Runs frames of a tenth of a second, and returns how many of them stepped.
uint32_t run_frames(host_t *host, uint32_t count);

#endif
