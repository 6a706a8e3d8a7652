// Compiling a program for a dry run, in which every action is native and so can answer within the tick.
#ifndef WITS_CLI_PLAY_REHEARSAL_H
#define WITS_CLI_PLAY_REHEARSAL_H

#include "world/system.h"

typedef struct rehearsal_t {
    wits_program *program;
    const system_t *systems[MAX_SYSTEMS]; // the program points here
    const character_t *character;
} rehearsal_t;

// `name` is a character or a behavior. Null is the first character that runs one, or else the first behavior that
// no other calls. Complains for itself when it fails.
bool prepare_rehearsal(rehearsal_t *rehearsal, const char *path, const char *name);

#endif
