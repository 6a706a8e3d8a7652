// One agent in a recorded world, whose leaves follow scripts.
#ifndef WITS_TESTS_HOST_STAGE_H
#define WITS_TESTS_HOST_STAGE_H

#include "support/command.h"
#include "support/game.h"

// The native actions a, b and c, the facts x and y, and the character bob, who runs `main`.
#define PRELUDE                                                                                                       \
    "action a() native; action b() native; action c() native; fact x: bool; fact y: bool; character bob { runs main " \
    "}\n"

typedef struct stage_t {
    wits_program *program;
    wits_world *world;
    wits_agent bob;
    const char *scripts[3]; // each stays at its last letter
    text_t log, recording;
    wits_status status; // of the last step
} stage_t;

extern stage_t stage;

void open_stage(const char *source, const char *a, const char *b, const char *c);
void close_stage(void);
void bind_native(wits_kind kind, const char *name, wits_native *function);
void set_fact(const char *name, bool truth);
// Steps of a second, as "a:S !b | a:R".
const char *play(uint32_t steps);
void reload_stage(const char *source);
// Of the last step. It ends the recording.
const char *ask_why(const char *node);

#endif
