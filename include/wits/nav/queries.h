// Asking a navmesh for rays, paths and moves. Include wits/nav.h.
#ifndef WITS_PUBLIC_NAV_QUERIES_H
#define WITS_PUBLIC_NAV_QUERIES_H

#include "wits/nav/mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wits_nav_query wits_nav_query;

// How one kind of traveller sees the ground. All zero, like null, goes anywhere at a cost of 1 a metre.
typedef struct wits_nav_filter {
    uint32_t size;
    uint32_t excluded_flags;     // ground and links with any of these are closed
    float costs[WITS_NAV_AREAS]; // of a metre; zero is 1, and infinity is closed
} wits_nav_filter;

// ---- Rays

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
