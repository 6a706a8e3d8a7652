// A match of the arena under the live debugger's breakpoints and edits, with a page in the place of its server.
// match.js is the only caller, so everything that crosses is a number or a pointer.
#ifndef WITS_PLAYGROUND_MATCH_H
#define WITS_PLAYGROUND_MATCH_H

#include "arena.h"

// Emscripten exports whatever is marked so.
#define EXPORTED __attribute__((used, visibility("default")))

typedef struct playground_t playground_t;

// Null if memory runs out.
EXPORTED playground_t *playground_create(void);
EXPORTED void playground_destroy(playground_t *match);
// What the last call had to say: why it gave false, or what it changed.
EXPORTED const char *playground_message(const playground_t *match);

// These three come in this order. The program must last until a reload replaces it, and the navmesh to the end.
EXPORTED bool playground_open(playground_t *match, const wits_program *program);
// Null if the game needs none.
EXPORTED const char *playground_level(const playground_t *match);
EXPORTED bool playground_begin(playground_t *match, const wits_navmesh *navmesh, uint32_t seed);

// The program was compiled with the present one as `previous`. If it gives false, the match is as it was.
EXPORTED bool playground_reload(playground_t *match, const wits_program *program);
// Of the last program that was opened or reloaded; null past the last.
EXPORTED const char *playground_warning(const playground_t *match, uint32_t index);

EXPORTED bool playground_step(playground_t *match);
EXPORTED double playground_step_seconds(const playground_t *match);
// As `wits run` prints it; null if it cannot be worked out.
EXPORTED const char *playground_hash(playground_t *match);
// How it ended, in a sentence; null until it has.
EXPORTED const char *playground_result(playground_t *match);

EXPORTED bool playground_set_breakpoint(playground_t *match, const char *path, bool on);
// Who reached which breakpoint in the last step; null if nobody did.
EXPORTED const char *playground_stopped_agent(const playground_t *match);
EXPORTED const char *playground_stopped_node(const playground_t *match);
EXPORTED bool playground_edit(playground_t *match, uint32_t index, uint32_t generation, const char *name,
                              const char *typed);

// Opens the part of the recording that follows the last one, or else a whole recording of the latest steps. Returns its
// size. playground_copy_excerpt must come next, and says whether it was a whole one.
EXPORTED uint32_t playground_open_excerpt(playground_t *match, bool wants_whole);
EXPORTED bool playground_copy_excerpt(playground_t *match, void *bytes);

#endif
