// The guards' minds, as the rest of the game sees them. All of Wits is behind this header.
#ifndef MINDS_H
#define MINDS_H

#include "game.h"

#include <stddef.h>
#include <stdio.h>

typedef struct minds minds_t;

// Null if the source has errors, which are printed. It keeps `game`, and writes to `recording` if that is not null.
minds_t *minds_create(game_t *game, const char *file, const char *source, size_t length, FILE *recording);
void minds_destroy(minds_t *minds);

// New minds, for a game that has just been started.
void minds_restart(minds_t *minds);
// Call it after each game_step.
void minds_step(minds_t *minds);

// Each of these says why if it fails, and then changes nothing.
bool minds_reload(minds_t *minds, const char *file, const char *source, size_t length);
void *minds_save(minds_t *minds, size_t *size); // the game and the minds, for the caller to free
bool minds_load(minds_t *minds, const void *bytes, size_t size);

// What there is to draw of one mind.
typedef struct {
    float range, cone; // of his sight, in meters and degrees
    float awareness;   // of the thief, from 0 to 1
    bool knows_thief, sees_thief;
    point_t belief; // where he takes the thief to be, if he knows of him
} outlook_t;

outlook_t minds_outlook(minds_t *minds, int guard);
// The number by which `wits why` knows the last step.
unsigned long minds_last_step(const minds_t *minds);

#endif
