// What the page can ask of the game.
#ifndef WITS_DEBUG_COMMAND_H
#define WITS_DEBUG_COMMAND_H

#include "base/common.h"
#include "wits/debug.h"

// Each counts the zero at the end.
enum { MAX_NAME_BYTES = 512, MAX_TYPED_BYTES = 4096 };

typedef enum command_kind_t { DO_PAUSE, DO_RESUME, DO_STEP, DO_BREAK, DO_SET, DO_PAD } command_kind_t;

typedef struct command_t {
    command_kind_t kind;
    bool on;
    wits_agent agent;
    wits_debug_pad pad;
    char name[MAX_NAME_BYTES]; // the path to break on, or the value to set
    char typed[MAX_TYPED_BYTES];
} command_t;

// From JSON. It checks the form alone, and so needs no world.
wits_status wits_read_command(const char *text, size_t size, command_t *command, wits_error *error);

// Carries out a DO_SET. Either way, `message` says how it went.
bool wits_apply_edit(wits_world *world, const command_t *edit, wits_error *message);

#endif
