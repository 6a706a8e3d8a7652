// The navmesh: convex polygons joined edge to edge, the heights over them, and the level's triangles.
//
// Inside, y is always up and the origin is the low corner of the level. "Local" positions are in meters in that frame,
// and flat_t positions are in cells. Storeys may overlap freely in the plane: only twins say what adjoins what.
//
// Each tile's polygons and edges are laid into flat arrays, so that a search crosses borders without noticing them. As
// tiles come and go these arrays move and have gaps. An index therefore depends on history, and no answer may.
#ifndef WITS_NAV_MESH_H
#define WITS_NAV_MESH_H

#include "base/vec3.h"
#include "nav/plane.h"
#include "nav/shared.h"
#include "nav/tile.h"
#include "nav/tree.h"
#include "wits/nav.h"

enum { MAX_TRIANGLES = 1 << 26, MAX_VERTICES = 3 * MAX_TRIANGLES, MAX_EDGES = 1 << 28, TOP_SAMPLE = UINT16_MAX };

// Bounds on coordinates and on settings, in meters. Within them no float overflows.
#define FARTHEST 1e9f
#define SMALLEST_CELL 0.001f
#define LARGEST_SETTING 1e4f

// One side of one polygon, which lies to its left. It also stands for the corner where it starts.
typedef struct edge_t {
    uint16_t x, z;
    uint32_t twin; // the same edge in the polygon across it, or NONE at a wall
    uint32_t next, previous;
    uint32_t polygon; // or NONE in a gap
    uint32_t pivot;   // the pivot at this corner, or NONE
    uint32_t pocket;  // the polygon across the edge, if that leads only to dead ends; or NONE
} edge_t;

// A corner of a wall where the ground spans half a turn or more, or any corner where two kinds of ground meet. Shortest
// paths bend nowhere else.
typedef struct pivot_t {
    // The directions of its two walls. Both are zero where the ground spans a whole turn or more, or is of two kinds.
    int16_t wall_x[2], wall_z[2];
} pivot_t;

typedef struct polygon_t {
    uint32_t first_edge, edge_count; // a gap has no edges
    float low, high;                 // local heights
    uint32_t slot;
    uint32_t next_in_piece; // or NONE
    uint32_t island;        // or NONE, in a gap and for ground that is hidden
    uint32_t way_out;       // for a polygon in a pocket, the next one toward the open ground; or NONE
    uint16_t flags;
    uint8_t surface;
} polygon_t;

// Pieces and joins repeat what the tiles hold, so that islands can be numbered without a cache miss for each tile.
typedef struct piece_t {
    uint64_t doubled_area; // in cells
    uint32_t cells, first_polygon;
    uint32_t island; // or NONE
    bool is_open;
} piece_t;

// One for each border of a tile. Pieces are numbered within their tiles.
typedef struct join_t {
    uint32_t piece;
    uint32_t slot_across, piece_across; // the slot is NONE unless the border is joined
} join_t;

// A square of the grid of tiles.
typedef struct slot_t {
    const kept_tile_t *tile; // what is in the arrays, or null
    const kept_tile_t *base; // null unless it is loaded
    uint64_t base_digest;    // known even when it is not; zero where the base has no ground
    uint64_t link_digest;    // of the links that end in or beside this square
    uint32_t first_polygon, first_edge, first_piece, first_join;
    uint32_t piece_count, join_count, shown_count;
    uint32_t first_cluster, first_shown; // how many pieces, and polygons that are not hidden, the slots before it have
    box_t box;                           // around those polygons
    bool is_listed;                      // only while tiles are being placed
} slot_t;

typedef struct gap_t {
    uint32_t first, count;
} gap_t;

// The free space in one of the flat arrays.
typedef struct room_t {
    ARRAY(gap_t) gaps; // in order, and none touches the next
    uint32_t capacity;
} room_t;

struct wits_navmesh {
    wits_allocator allocator;

    wits_nav_settings settings; // with defaults filled in, and zero meaning zero
    wits_vec3 origin;           // in upright coordinates
    layout_t layout;
    double cells_per_meter;
    uint64_t digest; // of the base

    // Shared memory; or null, with no triangles.
    wits_vec3 *vertices; // local
    uint32_t *indices;
    uint32_t *kinds; // of ground, on each triangle
    box_tree_t triangle_tree;
    struct ray_node_t *ray_tree;
    uint32_t vertex_count, triangle_count;
    uint64_t triangle_digest; // known even if they were left out

    // Shared memory too: those that are in effect, in the order of their ids.
    const wits_nav_volume *volumes;
    const wits_nav_link *links;
    uint32_t volume_count, link_count;

    slot_t *slots; // row by row
    uint32_t tiles_across, tile_count;

    polygon_t *polygons;
    edge_t *edges;
    pivot_t *pivots;
    piece_t *pieces;
    join_t *joins;
    uint32_t polygon_count, edge_count, pivot_count, piece_count, join_count; // with the gaps; they never go down
    room_t polygon_room, edge_room, piece_room, join_room;
    uint32_t pivot_capacity;
    ARRAY(uint32_t) spare_pivots;

    // Of the ground that is not hidden.
    uint32_t shown_count, island_count;
    box_t bounds; // local
    double area;  // in square meters
    double noise; // in cells: how far rounding to the level's floats can move a point, with room to spare

    uint64_t version;               // goes up with every change
    struct link_network_t *network; // the links, joined to the ground; or null
    struct changes_t *changes;      // null unless it can change
};

// Runs `work` with a scratch bump, which it then frees. If the bump runs out of memory, so does this.
typedef wits_status scratch_work_t(void *context, bump_t *scratch, wits_error *error);
wits_status wits_nav_with_scratch(const wits_allocator *allocator, scratch_work_t *work, void *context,
                                  wits_error *error);

// For settings whose defaults have been filled in.
wits_status wits_nav_check_settings(const wits_nav_settings *settings, wits_error *error);

// A rotation, so that a triangle keeps its front.
static inline wits_vec3 to_upright(uint32_t up, wits_vec3 v) {
    return up == WITS_NAV_UP_Z ? (wits_vec3){v.x, v.z, -v.y} : v;
}

static inline wits_vec3 from_upright(uint32_t up, wits_vec3 v) {
    return up == WITS_NAV_UP_Z ? (wits_vec3){v.x, -v.z, v.y} : v;
}

static inline flat_t edge_start(const edge_t *edge) {
    return (flat_t){edge->x, edge->z};
}

static inline flat_t edge_end(const wits_navmesh *mesh, const edge_t *edge) {
    return edge_start(&mesh->edges[edge->next]);
}

// Turning about the corner where `edge` starts: the same corner in the next polygon, or NONE at a wall.
static inline uint32_t corner_to_left(const wits_navmesh *mesh, uint32_t edge) {
    return mesh->edges[mesh->edges[edge].previous].twin;
}

static inline uint32_t corner_to_right(const wits_navmesh *mesh, uint32_t edge) {
    uint32_t twin = mesh->edges[edge].twin;
    return twin == NONE ? NONE : mesh->edges[twin].next;
}

static inline bool is_unloaded(const slot_t *slot) {
    return slot->base_digest && !slot->base;
}

// Or the nearest, for a place outside the grid.
static inline uint32_t slot_under(const wits_navmesh *mesh, flat_t at) {
    uint32_t x = (uint32_t)CLAMP(at.x, 0.0, mesh->layout.width - 1.0),
             z = (uint32_t)CLAMP(at.z, 0.0, mesh->layout.depth - 1.0);
    return z / mesh->layout.tile_size * mesh->tiles_across + x / mesh->layout.tile_size;
}

// The slot this many steps away, or NONE outside the grid.
static inline uint32_t slot_beside(const wits_navmesh *mesh, uint32_t slot, int32_t step_x, int32_t step_z) {
    uint32_t x = slot % mesh->tiles_across + (uint32_t)step_x;
    uint32_t beside = slot + (uint32_t)(step_z * (int32_t)mesh->tiles_across + step_x);
    return x < mesh->tiles_across && beside < mesh->tile_count ? beside : NONE;
}

// The polygon that is not hidden with this rank, below shown_count, in an order that does not depend on history.
uint32_t wits_nav_polygon_at(const wits_navmesh *mesh, uint32_t rank);
// In square meters.
double wits_nav_polygon_area(const wits_navmesh *mesh, uint32_t polygon);

#endif
