// What happens in a match, in words, for a game whose figures alone would say little.
#ifndef WITS_ARENA_CHRONICLE_H
#define WITS_ARENA_CHRONICLE_H

#include "arena.h"

// The line has no line end, and lasts until the function returns. The function must not touch the match.
typedef void arena_chronicler_t(void *context, const char *line);

// Has each step give the function its lines. That changes nothing in the match. Null ends it.
void arena_set_chronicler(arena_t *arena, arena_chronicler_t *chronicler, void *context);

#endif
