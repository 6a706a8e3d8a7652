// A level as the bake of a tile reads it, and that bake. This is all that the rest of the folder above needs.
#ifndef WITS_NAV_BAKE_LEVEL_H
#define WITS_NAV_BAKE_LEVEL_H

#include "nav/tile.h"
#include "nav/tree.h"
#include "wits/nav.h"

enum { SMALLEST_TILE = 16, LARGEST_TILE = 1024, USUAL_TILE = 128 };

// A kind of ground is an area and its flags in one number, below KIND_LIMIT. A triangle that cannot be stood on has
// TOO_STEEP instead.
enum { AREA_SHIFT = 16, KIND_LIMIT = 1 << 24, TOO_STEEP = KIND_LIMIT };

static inline uint32_t kind_of(uint32_t area, uint32_t flags) {
    return area << AREA_SHIFT | flags;
}

// It owns nothing. Any `kinds` are safe to bake from if their areas are below WITS_NAV_AREAS or WITS_NAV_BLOCKED, and
// any vertices that are within FARTHEST.
typedef struct level_t {
    wits_nav_settings settings; // with defaults filled in, and zero meaning zero
    wits_vec3 origin;           // in upright coordinates
    uint32_t width, depth;      // in cells, along x and z; from 1 to MAX_SIDE
    const wits_vec3 *vertices;  // local
    const uint32_t *indices;
    const uint32_t *kinds; // of each triangle
    uint32_t triangle_count;
    const tree_t *triangle_tree;
} level_t;

// Tiles from (x, z) up to, but not including, (end_x, end_z). It may be empty.
typedef struct tile_range_t {
    uint32_t x, z, end_x, end_z;
} tile_range_t;

// The tiles whose bake a volume can change. They include those that it reaches only through their aprons.
tile_range_t wits_nav_tiles_under(const level_t *level, const wits_nav_volume *volume);

// The volumes are valid, in the level's own coordinates and in any order; those that are far away cost little. The
// tile's arrays go in `memory`, and it has no polygons if it has no ground. Either bump may jump to its escape.
tile_t wits_nav_bake_tile(bump_t *memory, bump_t *scratch, const level_t *level, uint32_t x, uint32_t z,
                          const wits_nav_volume *volumes, uint32_t volume_count);

#endif
