// The navmesh: convex polygons joined edge to edge, the heights over them, and the level's triangles.
//
// Inside, y is always up and the origin is the low corner of the level. "Local" positions are in metres in that frame,
// and flat_t positions are in cells. Storeys may overlap freely in the plane: only twins say what adjoins what.
#ifndef WITS_NAV_MESH_H
#define WITS_NAV_MESH_H

#include "base/vec3.h"
#include "nav/plane.h"
#include "nav/tile.h"
#include "nav/tree.h"
#include "wits/nav.h"

enum { MAX_TRIANGLES = 1 << 26, MAX_VERTICES = 3 * MAX_TRIANGLES, MAX_EDGES = 1 << 28, TOP_SAMPLE = UINT16_MAX };

// Bounds on coordinates and on settings, in metres. Within them no float overflows.
#define FARTHEST 1e9f
#define SMALLEST_CELL 0.001f
#define LARGEST_SETTING 1e4f

// One side of one polygon, which lies to its left. It also stands for the corner where it starts.
typedef struct edge_t {
    uint16_t x, z;
    uint32_t twin; // the same edge in the polygon across it, or NONE at a wall
    // Derived.
    uint32_t next, previous;
    uint32_t polygon;
    uint32_t pivot;  // the pivot at this corner, or NONE
    uint32_t pocket; // the polygon across the edge, if that leads only to dead ends; or NONE
} edge_t;

// A corner where the ground spans half a turn or more. Shortest paths bend nowhere else.
typedef struct pivot_t {
    // The directions of its two walls. Both are zero where the ground spans a whole turn or more.
    int16_t wall_x[2], wall_z[2];
} pivot_t;

typedef struct polygon_t {
    uint32_t first_edge, edge_count;
    uint32_t first_row, row_count; // a level polygon has no rows
    uint32_t z;                    // of the first row
    float low, high;               // the local heights for which samples of 0 and TOP_SAMPLE stand
    uint16_t flags;
    uint8_t area;
    // Derived.
    uint32_t island;
    uint32_t way_out; // for a polygon in a pocket, the next one toward the open ground; or NONE
} polygon_t;

struct wits_navmesh {
    wits_allocator allocator;
    bump_t memory; // holds every array below

    wits_nav_settings settings; // with defaults filled in, and zero meaning zero
    wits_vec3 origin;           // in upright coordinates
    polygon_t *polygons;
    edge_t *edges;
    height_row_t *rows;
    uint16_t *samples;
    wits_vec3 *vertices; // local
    uint32_t *indices;
    uint32_t polygon_count, edge_count, row_count, sample_count, vertex_count, triangle_count;

    const wits_nav_link *links; // in the order of their ids
    uint32_t link_count;
    uint64_t version; // goes up with every change

    // Derived: never saved, and made in the same way after a bake and after a load.
    struct network_t *network; // the links, joined to the ground; or null
    pivot_t *pivots;
    uint32_t pivot_count, island_count;
    tree_t polygon_tree, triangle_tree; // local
    double area;                        // in square metres
    double cells_per_meter;
    double noise; // in cells: how far rounding to the level's floats can move a point, with room to spare
};

// Fills in a navmesh, apart from what is derived. Memory running out in either bump jumps back to the caller.
typedef wits_status fill_navmesh_t(wits_navmesh *mesh, bump_t *scratch, void *context, wits_error *error);

wits_status wits_nav_create(const wits_allocator *allocator, fill_navmesh_t *fill, void *context,
                            wits_navmesh **navmesh, wits_error *error);
void wits_nav_derive(wits_navmesh *mesh, bump_t *scratch);
// For settings whose defaults have been filled in.
wits_status wits_nav_check_settings(const wits_nav_settings *settings, wits_error *error);

// A rotation, so that a triangle keeps its front.
static inline wits_vec3 to_upright(uint32_t up, wits_vec3 v) {
    return up == WITS_NAV_UP_Z ? (wits_vec3){v.x, v.z, -v.y} : v;
}

static inline wits_vec3 from_upright(uint32_t up, wits_vec3 v) {
    return up == WITS_NAV_UP_Z ? (wits_vec3){v.x, -v.z, v.y} : v;
}

// False for a NaN too.
static inline bool is_in_range(wits_vec3 v, float farthest) {
    return fabsf(v.x) <= farthest && fabsf(v.y) <= farthest && fabsf(v.z) <= farthest;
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

// In square metres.
double wits_nav_polygon_area(const wits_navmesh *mesh, uint32_t polygon);

#endif
