// Saved matches on disk. Each function complains for itself, and returns the exit status.
#ifndef WITS_CLI_SAVES_H
#define WITS_CLI_SAVES_H

#include "arena.h"

// Prints what had to be dropped or restarted.
int load_match(const char *path, arena_t *arena);
int save_match(const char *path, const arena_t *arena);

#endif
