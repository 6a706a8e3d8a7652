// The stages of a bake, and what each hands to the next.
//
//     triangles -> voxels -> ground and its regions -> surface -> straightened contours -> polygons -> heights
//
// The first stages follow Recast's method, so that the same settings leave the same ground. The rest work on one
// triangulated surface that covers every storey, and each step keeps it valid, so there is nothing to repair or stitch.
#ifndef WITS_NAV_BAKE_H
#define WITS_NAV_BAKE_H

#include "nav/mesh.h"

// Heights in voxels stay below MAX_LAYERS, which leaves OPEN_SKY room for any agent.
enum { MAX_COLUMNS = 1 << 26, MAX_LAYERS = 32000, OPEN_SKY = UINT16_MAX };

// The settings in whole voxels.
typedef struct grid_t {
    uint32_t width, depth; // along x and z
    int32_t radius, height, climb;
    float flatness; // the cosine of the steepest slope
} grid_t;

// Solid voxels from `low` up to, but not including, `high`.
typedef struct span_t {
    uint16_t low, high;
    uint16_t walkable_high; // that of the highest walkable triangle in the span, or 0
    float top;              // the exact local height, which `high` rounds up
} span_t;

// Column x of a row has spans[starts[x] .. starts[x + 1]), from the bottom up.
typedef struct voxel_row_t {
    const uint32_t *starts;
    const span_t *spans;
} voxel_row_t;

enum { WEST, EAST, SOUTH, NORTH, DIRECTIONS }; // -x, +x, -z, +z; so the opposite of d is d ^ 1

// The top of a span, on which there is room to stand.
typedef struct cell_t {
    uint32_t links[DIRECTIONS]; // the cell one step away, or NONE; always mutual
    float top;
    uint16_t floor, ceiling;
} cell_t;

// Column c = z * width + x has cells[starts[c] .. starts[c + 1]), from the bottom up.
typedef struct ground_t {
    uint32_t *starts;
    cell_t *cells;
    bool *kept; // clear of walls by the radius, and in a region that is large enough
    uint32_t cell_count, kept_count;
} ground_t;

static inline uint32_t kept_neighbor(const ground_t *ground, uint32_t cell, int direction) {
    uint32_t link = ground->cells[cell].links[direction];
    return link != NONE && ground->kept[link] ? link : NONE;
}

// Every vertex is on the outline, and just one wall starts at it. Where ground touches itself, there are two vertices.
typedef struct vertex_t {
    uint16_t x, z;
    uint32_t cell; // one that has this corner
    uint32_t wall; // or NONE, once the vertex is removed
} vertex_t;

// One side of one face, which lies to its left.
typedef struct side_t {
    uint32_t vertex; // where it starts; or NONE, once the side is removed
    uint32_t next, previous;
    uint32_t twin; // or NONE at a wall
} side_t;

typedef struct surface_t {
    vertex_t *vertices;
    side_t *sides;
    uint32_t vertex_count, side_count;
} surface_t;

static inline flat_t vertex_at(const surface_t *surface, uint32_t vertex) {
    return (flat_t){surface->vertices[vertex].x, surface->vertices[vertex].z};
}

static inline flat_t side_start(const surface_t *surface, uint32_t side) {
    return vertex_at(surface, surface->sides[side].vertex);
}

static inline flat_t side_end(const surface_t *surface, uint32_t side) {
    return side_start(surface, surface->sides[side].next);
}

// The corner before the side's start: in a triangle, the one opposite.
static inline flat_t side_apex(const surface_t *surface, uint32_t side) {
    return side_start(surface, surface->sides[side].previous);
}

// The next side that starts at the same vertex, turning left; or NONE at a wall.
static inline uint32_t side_to_left(const surface_t *surface, uint32_t side) {
    return surface->sides[surface->sides[side].previous].twin;
}

static inline void chain_sides(surface_t *surface, uint32_t side, uint32_t next) {
    surface->sides[side].next = next;
    surface->sides[next].previous = side;
}

// voxels.c: takes a flag for each triangle, and returns a row for each z.
const voxel_row_t *wits_nav_voxelize(bump_t *scratch, const wits_navmesh *mesh, const grid_t *grid,
                                     const bool *walkable);
// ground.c
ground_t wits_nav_find_ground(bump_t *scratch, const grid_t *grid, const voxel_row_t *rows);
// surface.c: triangles that cover exactly the kept cells.
surface_t wits_nav_triangulate(bump_t *scratch, const grid_t *grid, const ground_t *ground);
// Turns the diagonal between two triangles, if they form a strictly convex quadrilateral.
bool wits_nav_flip(surface_t *surface, uint32_t side);
// outline.c
void wits_nav_simplify_outline(bump_t *scratch, surface_t *surface);
// polygons.c: fills in the navmesh's polygons and edges. Returns, for each edge, a cell at its start.
const uint32_t *wits_nav_make_polygons(bump_t *scratch, surface_t *surface, wits_navmesh *mesh);
// heights.c
void wits_nav_sample_heights(bump_t *scratch, const grid_t *grid, const ground_t *ground, const uint32_t *corner_cells,
                             wits_navmesh *mesh);

#endif
