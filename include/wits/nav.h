// The ground: baking a navmesh from a level's triangles, and asking it for points, paths, moves and lines of sight.
//
// This header can be used without the rest of Wits. A navmesh never changes, so any number of threads may read it at
// once. Calls that need working memory take a query, which belongs to one thread at a time. An answer depends only on
// the navmesh and the arguments, and has the same bits with every compiler and CPU.
//
// Positions are in the level's own coordinates. "In the plane" means with the up axis left out.
#ifndef WITS_NAV_H
#define WITS_NAV_H

#include "wits/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wits_navmesh wits_navmesh;
typedef struct wits_nav_query wits_nav_query;

// ---- Baking

// A triangle soup. It need not be closed or welded. Ground is the side from which a triangle's corners run
// counter-clockwise, in right-handed coordinates; both sides block movement and sight.
typedef struct wits_nav_geometry {
    uint32_t size;
    uint32_t vertex_count, triangle_count;
    const wits_vec3 *vertices;
    const uint32_t *indices; // three for each triangle
} wits_nav_geometry;

enum { WITS_NAV_UP_Y = 0, WITS_NAV_UP_Z = 1 };

// Zero asks for the default, so this asks for a radius or a climb of nothing.
#define WITS_NAV_ZERO (-1.0f)

typedef struct wits_nav_settings {
    uint32_t size;
    uint32_t up;         // WITS_NAV_UP_Y or WITS_NAV_UP_Z
    float radius;        // how far the ground keeps from walls and drops; 0.6
    float height;        // the headroom that an agent needs; 2
    float climb;         // the tallest step, which must be less than the height; 0.9
    float slope_degrees; // the steepest ground, below 90; 45
    float cell;          // a voxel's width; 0.3
    float cell_height;   // a voxel's height; 0.2
} wits_nav_settings;

// `settings` and `allocator` may be null. The navmesh keeps its own copy of the triangles, for ray casts.
// WITS_ERROR_DATA: no triangles, a vertex that is not finite, an index out of range, or no walkable ground.
// WITS_ERROR_LIMIT: the level is too large for the cell size. The message names the likely cause.
WITS_API wits_status wits_nav_bake(const wits_nav_geometry *geometry, const wits_nav_settings *settings,
                                   const wits_allocator *allocator, wits_navmesh **navmesh, wits_error *error);

// Its queries must be destroyed first. Accepts null.
WITS_API void wits_nav_destroy(wits_navmesh *navmesh);

// ---- Files

// Sets `size` to the length of the file, and writes it if `bytes` is not null. WITS_ERROR_LIMIT: it does not fit.
WITS_API wits_status wits_nav_save(const wits_navmesh *navmesh, void *bytes, size_t capacity, size_t *size);

// Checks everything and keeps no pointer to the bytes. The result answers exactly as the saved navmesh did.
WITS_API wits_status wits_nav_load(const void *bytes, size_t size, const wits_allocator *allocator,
                                   wits_navmesh **navmesh, wits_error *error);

// ---- What a navmesh holds

// A place on the ground. Get one from a call below, and hand it back unchanged to the same navmesh, or to one loaded
// from the same bytes. One that does not lie on its polygon is refused with WITS_ERROR_ARGUMENT.
typedef struct wits_nav_point {
    wits_vec3 position;
    uint32_t island;  // a path joins two points exactly when this is equal; islands count from 0, largest first
    uint64_t polygon; // opaque; zero is nowhere
} wits_nav_point;

typedef struct wits_nav_info {
    uint32_t size;
    uint32_t up;
    uint32_t polygon_count, island_count, triangle_count;
    float area;                  // in the plane
    wits_vec3 low, high;         // the box around the walkable ground
    float radius, height, climb; // of the agent that it was baked for
} wits_nav_info;

WITS_API wits_status wits_nav_get_info(const wits_navmesh *navmesh, wits_nav_info *info);

typedef struct wits_nav_polygon {
    uint32_t size;
    uint32_t corner_count;
    wits_nav_point center;
    float area; // in the plane
} wits_nav_polygon;

// `index` is below polygon_count. Every polygon is strictly convex in the plane. Between its corners the ground follows
// the floor, so it need not be flat.
WITS_API wits_status wits_nav_get_polygon(const wits_navmesh *navmesh, uint32_t index, wits_nav_polygon *polygon);
// Corners run counter-clockwise, seen from above.
WITS_API wits_status wits_nav_get_corner(const wits_navmesh *navmesh, uint32_t index, uint32_t corner,
                                         wits_nav_point *point);

// ---- Points and rays

// The nearest ground within `reach` of `position`; the reach may be infinite. Ground straight above or below, within
// the agent's climb, wins over ground to the side. WITS_ERROR_NOT_FOUND: there is none.
WITS_API wits_status wits_nav_nearest(const wits_navmesh *navmesh, const wits_vec3 *position, float reach,
                                      wits_nav_point *point);

typedef struct wits_nav_hit {
    uint32_t size;
    uint32_t triangle; // its index in the baked geometry
    float fraction;    // of the way along the ray, 0 to 1
    wits_vec3 position;
    wits_vec3 normal; // of unit length, and facing the ray's start
} wits_nav_hit;

// Casts a ray against the level's own triangles. WITS_OK: something is in the way, and `hit` is the first such thing.
// WITS_ERROR_NOT_FOUND: the line is clear. For line of sight pass a null `hit`, which is faster.
WITS_API wits_status wits_nav_raycast(const wits_navmesh *navmesh, const wits_vec3 *from, const wits_vec3 *to,
                                      wits_nav_hit *hit);

// ---- Paths and moves

// Working memory for one thread. It allocates again only when a search is larger than any before it.
WITS_API wits_status wits_nav_query_create(const wits_navmesh *navmesh, const wits_allocator *allocator,
                                           wits_nav_query **query);
// Accepts null.
WITS_API void wits_nav_query_destroy(wits_nav_query *query);

typedef struct wits_nav_path {
    uint32_t size;
    uint32_t count;                  // at least 2
    const wits_nav_point *waypoints; // the start, each turn, the end; they last until the query's next search
    float length;                    // in the plane
} wits_nav_path;

// The shortest path in the plane, at any angle, and always whole. WITS_ERROR_NOT_FOUND, at once: different islands.
WITS_API wits_status wits_nav_find_path(wits_nav_query *query, const wits_nav_point *start, const wits_nav_point *end,
                                        wits_nav_path *path);

// Moves `point` over the ground toward `target`, whose height is ignored, sliding along any wall that it meets. It
// never leaves the ground or its storey, and never goes farther than asked. Never allocates.
WITS_API wits_status wits_nav_move(wits_nav_query *query, wits_nav_point *point, const wits_vec3 *target);

// Moves `point` by `distance` along a path: toward waypoints[*next] and, on reaching it, on to the following one. Begin
// with *next at 0; it equals `count` on arrival. Never allocates.
//
// Waypoints touch the corners that they go round, so a body that turns early by wits_nav_move can catch on one, and
// this call never does. A body that has been pushed behind a wall needs a new path.
WITS_API wits_status wits_nav_follow(wits_nav_query *query, wits_nav_point *point, const wits_nav_point *waypoints,
                                     uint32_t count, uint32_t *next, float distance);

#ifdef __cplusplus
}
#endif
#endif
