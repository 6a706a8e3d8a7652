// A tile: the ground of one square of a level, as a bake or a file gives it. It never changes, so navmeshes share it.
//
// Corners are in the cells of the whole level. Tile (x, z) covers the cells from (x, z) * size up to the next tile's.
#ifndef WITS_NAV_TILE_H
#define WITS_NAV_TILE_H

#include "nav/tree.h"

enum { MAX_TILES = 1 << 20, MAX_TILE_POLYGONS = (1 << 22) - 1 };

// In cells. Neither side is above MAX_SIDE, and the last tiles of each row and column may be cut short.
typedef struct layout_t {
    uint32_t width, depth, tile_size;
} layout_t;

// In place of a twin: the ground goes on in the next tile. That one has an edge with the same two ends, the other way
// round, and the same `level`; unless it is not loaded, and then this is a wall.
#define AT_BORDER (NONE - 1)

typedef struct tile_edge_t {
    uint16_t x, z;
    uint32_t twin;  // an edge of the same tile, AT_BORDER, or NONE at a wall
    uint32_t level; // at a border: tells storeys apart, and is worked out alike on both sides
    float height;   // local, of the corner; only in a polygon with BY_CORNERS
} tile_edge_t;

// The floor's height at the centers of a row of cells, from `x` on.
typedef struct height_row_t {
    uint16_t x, count;
    uint32_t first_sample;
} height_row_t;

// In place of a count of rows, in a polygon that was not baked: it is a fan of flat triangles from its first corner.
#define BY_CORNERS NONE

// It is strictly convex, and all of one surface and one set of flags.
typedef struct tile_polygon_t {
    uint32_t first_edge, edge_count;
    uint32_t first_row, row_count; // a level polygon has no rows
    uint32_t z;                    // of the first row
    float low, high;               // the local heights for which samples of 0 and TOP_SAMPLE stand
    uint32_t piece;
    uint64_t volume; // the id of the one that gave it its surface and flags, or zero. No polygon spans two
    uint16_t flags;
    uint8_t surface;
} tile_polygon_t;

// Ground that is connected within the tile. A bake drops one that is too small or inside a solid, unless it reaches a
// border. Then only the whole navmesh can tell, and it hides an island that has fewer than SMALLEST_REGION cells in
// all, or whose pieces are all enclosed.
typedef struct tile_piece_t {
    uint32_t cells;
    bool is_enclosed;
} tile_piece_t;

// Ground of fewer cells than this is dropped: the tops of tables and crates.
enum { SMALLEST_REGION = 8 * 8 };

typedef struct tile_t {
    uint32_t x, z;
    tile_polygon_t *polygons;
    tile_edge_t *edges;
    tile_piece_t *pieces;
    height_row_t *rows;
    uint16_t *samples;
    uint32_t polygon_count, edge_count, piece_count, row_count, sample_count;
} tile_t;

// An edge that is AT_BORDER.
typedef struct border_t {
    uint64_t ends;
    uint32_t level, edge, piece;
    int8_t step_x, step_z; // to the tile across it
} border_t;

static inline uint64_t pack_ends(const tile_edge_t *from, const tile_edge_t *to) {
    return (uint64_t)from->x << 48 | (uint64_t)from->z << 32 | (uint64_t)to->x << 16 | to->z;
}

static inline bool border_precedes(const border_t *a, const border_t *b) {
    return a->ends != b->ends ? a->ends < b->ends : a->level < b->level;
}

typedef struct piece_extent_t {
    box_t box;
    uint64_t doubled_area; // in cells
    uint32_t first_member, member_count;
} piece_extent_t;

// A tile with ground, and what can be derived from it alone, in one block of shared memory.
typedef struct kept_tile_t {
    tile_t tile;
    uint64_t digest; // never zero
    box_tree_t tree; // of its polygons; local
    piece_extent_t *extents;
    uint32_t *members; // the polygons, piece by piece
    border_t *borders; // in order
    uint32_t border_count;
} kept_tile_t;

#endif
