// A navmesh's tiles, baked again one at a time, for tests that look inside them.
#ifndef WITS_TESTS_SINGLE_TILES_H
#define WITS_TESTS_SINGLE_TILES_H

#include "nav/bake/level.h"

typedef struct tiles_t {
    tile_t *items; // row by row
    uint32_t count;
    bump_t memory;
} tiles_t;

tiles_t bake_tiles_singly(const wits_navmesh *mesh, const wits_nav_volume *volumes, uint32_t volume_count);
void free_tiles(tiles_t *tiles);

#endif
