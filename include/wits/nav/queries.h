// Asking a navmesh for rays, paths and moves. Include wits/nav.h.
#ifndef WITS_PUBLIC_NAV_QUERIES_H
#define WITS_PUBLIC_NAV_QUERIES_H

#include "wits/nav/mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wits_nav_query wits_nav_query;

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

// ---- Queries and filters
//
// A call that is given a point whose ground a change has taken away returns WITS_ERROR_STALE, unless it says otherwise.

// Working memory for one thread. It follows the navmesh through changes, and allocates again only when the navmesh or a
// search is larger than any before it.
WITS_API wits_status wits_nav_query_create(const wits_navmesh *navmesh, const wits_allocator *allocator,
                                           wits_nav_query **query);
// Accepts null.
WITS_API void wits_nav_query_destroy(wits_nav_query *query);

// How one kind of traveler sees the ground. All zero, like null, goes anywhere at a cost of 1 a meter.
typedef struct wits_nav_filter {
    uint32_t size;
    uint32_t excluded_flags;        // ground and links with any of these are closed
    float costs[WITS_NAV_SURFACES]; // of a meter, from 1e-6 to 1e6; zero is 1, and infinity is closed
} wits_nav_filter;

// Copies the filter for all later calls on this query. A search that has begun keeps the one that it began with.
// Closed ground is as a wall, except that a body which stands on it may walk off it.
WITS_API wits_status wits_nav_set_filter(wits_nav_query *query, const wits_nav_filter *filter, wits_error *error);

// As wits_nav_nearest, but only ground that the filter leaves open.
WITS_API wits_status wits_nav_nearest_open(wits_nav_query *query, const wits_vec3 *position, float reach,
                                           wits_nav_point *point);

// Where a link's ends meet the ground. An end with none in reach, or under a blocking volume, gets a `polygon` of zero,
// and the link is then unused. WITS_ERROR_NOT_FOUND: no link has this id.
WITS_API wits_status wits_nav_get_link_ends(const wits_navmesh *navmesh, uint64_t id, wits_nav_point *from,
                                            wits_nav_point *to);

// WITS_OK if there is a path, and WITS_ERROR_NOT_FOUND if not. It is exact for filters and links, and does not search.
WITS_API wits_status wits_nav_can_reach(wits_nav_query *query, const wits_nav_point *start, const wits_nav_point *end);

// ---- Paths

// Whether a path gets to the end that was asked for, and if not, why.
enum {
    WITS_NAV_WHOLE = 0,
    WITS_NAV_UNREACHABLE = 1,   // it leads to the nearest point that can be reached
    WITS_NAV_UNLOADED = 2,      // likewise, but tiles that are not loaded may hold a way
    WITS_NAV_OUT_OF_BUDGET = 3, // the search was cut short; it leads to the nearest corner found so far
};

// The leg from waypoints[waypoint] to the next one is not walked: it takes a link.
typedef struct wits_nav_crossing {
    uint64_t id;
    uint32_t kind;
    uint32_t waypoint;
} wits_nav_crossing;

// Its arrays last until the query gives another path.
typedef struct wits_nav_path {
    uint32_t size;
    uint32_t count;                  // at least 2
    const wits_nav_point *waypoints; // the start, each turn, both ends of each link, the end
    float length;                    // in the plane
    float cost;
    uint32_t outcome; // WITS_NAV_WHOLE, or why it is partial
    uint32_t crossing_count;
    const wits_nav_crossing *crossings; // in order
} wits_nav_path;

// The cheapest path, at any angle, and always whole. It is exact where all open ground costs the same, and otherwise
// close (see docs/paths.md). WITS_ERROR_NOT_FOUND, at once: there is none.
WITS_API wits_status wits_nav_find_path(wits_nav_query *query, const wits_nav_point *start, const wits_nav_point *end,
                                        wits_nav_path *path);

// A search in slices, which gives a partial path where there is no whole one. An `end` whose polygon is zero, or whose
// ground has gone, is a bare position, such as one on a tile that is not loaded. A query holds one search: moves, rays,
// checks and can_reach may come between its slices, and any other call that takes the query ends it.
WITS_API wits_status wits_nav_begin_path(wits_nav_query *query, const wits_nav_point *start, const wits_nav_point *end);

typedef struct wits_nav_search_state {
    uint32_t size;
    uint32_t is_done;
    uint32_t iterations; // since it began
} wits_nav_search_state;

// Searches for at most `iterations` more, each a fraction of a microsecond. The search depends only on their total.
// `state` may be null. WITS_ERROR_STALE: no search is under way, or the navmesh has changed; begin again.
WITS_API wits_status wits_nav_continue_path(wits_nav_query *query, uint32_t iterations, wits_nav_search_state *state);
// The best path so far. The search may go on afterwards. WITS_ERROR_STALE as above.
WITS_API wits_status wits_nav_get_path(wits_nav_query *query, wits_nav_path *path);

// ---- Many targets in one search

// The path to the cheapest of the targets, and its index. WITS_ERROR_NOT_FOUND: none can be reached.
WITS_API wits_status wits_nav_find_path_to_any(wits_nav_query *query, const wits_nav_point *start,
                                               const wits_nav_point *targets, uint32_t count, uint32_t *index,
                                               wits_nav_path *path);
// The cost of the path to each target: infinity if there is none within `limit`, which may itself be infinite.
WITS_API wits_status wits_nav_find_costs(wits_nav_query *query, const wits_nav_point *start,
                                         const wits_nav_point *targets, uint32_t count, float limit, float *costs);

// ---- Paths after a change
//
// These read only `count`, `waypoints`, `outcome` and the crossings, so a path may be the caller's own copy, or the
// part of one that is left, with the body's position as its first waypoint.

// WITS_OK if every leg can still be taken. Otherwise WITS_ERROR_NOT_FOUND, and `leg`, unless null, is the waypoint at
// which the first broken one starts.
WITS_API wits_status wits_nav_check_path(wits_nav_query *query, const wits_nav_path *path, uint32_t *leg);
// Searches only round the broken stretch, unless that makes a long detour. A start that has lost its ground moves to
// ground close by, never through a wall. If the end is lost or cut off the result is partial. `path` and `repaired` may
// be the same. WITS_ERROR_NOT_FOUND: the start cannot get to any open ground.
WITS_API wits_status wits_nav_repair_path(wits_nav_query *query, const wits_nav_path *path, wits_nav_path *repaired);

// ---- Along the ground

typedef struct wits_nav_walk {
    uint32_t size;
    uint32_t is_blocked;
    wits_nav_point end; // the ground at the target, or at the wall
    float distance;     // to there, in the plane
    wits_vec3 normal;   // of the wall: level, of unit length and facing the ground; or zero
} wits_nav_walk;

// How far one can walk straight toward `target`, whose height is ignored.
WITS_API wits_status wits_nav_walk_ray(wits_nav_query *query, const wits_nav_point *start, const wits_vec3 *target,
                                       wits_nav_walk *walk);

// A point drawn evenly, by area, from the ground within a walk of `radius` meters, without links. An infinite radius
// draws from all that can be reached, by links too. `random` is a state for wits_random, and is advanced.
WITS_API wits_status wits_nav_random_point(wits_nav_query *query, const wits_nav_point *start, float radius,
                                           uint64_t *random, wits_nav_point *point);

// Moves `point` over the ground toward `target`, whose height is ignored, sliding along any wall that it meets. It
// never leaves the ground or its storey, and never goes farther than asked.
WITS_API wits_status wits_nav_move(wits_nav_query *query, wits_nav_point *point, const wits_vec3 *target);

// Moves `point` by `distance` along a path: toward waypoints[*next] and, on reaching it, on to the following one. Begin
// with *next at 0; it equals `count` on arrival. It only walks, so give a `count` that stops at the start of a link.
//
// Waypoints touch the corners that they go round, so a body that turns early by wits_nav_move can catch on one, and
// this call never does. A body that has been pushed behind a wall needs a new path.
WITS_API wits_status wits_nav_follow(wits_nav_query *query, wits_nav_point *point, const wits_nav_point *waypoints,
                                     uint32_t count, uint32_t *next, float distance);

#ifdef __cplusplus
}
#endif
#endif
