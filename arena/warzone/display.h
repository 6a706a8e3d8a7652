// What a person who plays a soldier is shown.
#ifndef WITS_ARENA_WARZONE_DISPLAY_H
#define WITS_ARENA_WARZONE_DISPLAY_H

#include "games.h"

void warzone_describe_player(const arena_t *arena, const void *block, uint32_t index, char *text, size_t capacity);

#endif
