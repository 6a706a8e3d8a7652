// Waypoint graphs: ground for large maps, which each kind of unit crosses at its own speeds. Include wits/nav.h.
// docs/waypoints.md is the manual.
//
// A graph never changes, so any number of threads may read it. Times are whole milliseconds: a link takes its length
// over the kind's speed on its surface, rounded up. An answer depends only on the graph and the arguments.
#ifndef WITS_PUBLIC_NAV_WAYPOINTS_H
#define WITS_PUBLIC_NAV_WAYPOINTS_H

#include "wits/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wits_waypoints wits_waypoints;

enum { WITS_MAX_WAYPOINTS = 1 << 20, WITS_MAX_WAYPOINT_LINKS = 1 << 23 };
enum { WITS_MAX_MOBILITIES = 16, WITS_MAX_SURFACES = 64 };

// A straight way between two waypoints.
typedef struct wits_waypoint_link {
    uint32_t from, to; // indices of two different waypoints
    uint32_t surface;  // such as road or forest; below surface_count
    uint32_t is_one_way;
} wits_waypoint_link;

// A mobility is a kind of unit, such as foot, wheels or tracks.
typedef struct wits_waypoints_desc {
    uint32_t size;
    uint32_t up; // WITS_NAV_UP_Y or WITS_NAV_UP_Z
    uint32_t waypoint_count, link_count;
    uint32_t mobility_count, surface_count;
    // How far a place may be from a waypoint, for a world to go straight between them. Zero is the longest link.
    float reach;
    const wits_vec3 *positions;
    const wits_waypoint_link *links;
    // In meters a second, at [mobility * surface_count + surface]. Zero closes the surface to that mobility.
    const float *speeds;
} wits_waypoints_desc;

// Checks everything and keeps no pointer to the arrays. The error names the first waypoint, link or speed at fault.
WITS_API wits_status wits_waypoints_create(const wits_waypoints_desc *desc, const wits_allocator *allocator,
                                           wits_waypoints **graph, wits_error *error);
// Its queries, and worlds that stand on it, keep what they need of it. Accepts null.
WITS_API void wits_waypoints_destroy(wits_waypoints *graph);

// Fills in what it was made from. The arrays are the graph's own, and last as long as it does.
WITS_API wits_status wits_waypoints_describe(const wits_waypoints *graph, wits_waypoints_desc *desc);

// Sets `size` to the length of the file, and writes it if `bytes` is not null. WITS_ERROR_LIMIT: it does not fit.
WITS_API wits_status wits_waypoints_save(const wits_waypoints *graph, void *bytes, uint64_t capacity, uint64_t *size);
// Checks everything and keeps no pointer to the bytes.
WITS_API wits_status wits_waypoints_load(const void *bytes, uint64_t size, const wits_allocator *allocator,
                                         wits_waypoints **graph, wits_error *error);

// The nearest waypoint within `reach`, which may be infinite, that has a link open to this mobility. Of equals, the
// first. WITS_ERROR_NOT_FOUND: there is none.
WITS_API wits_status wits_waypoints_nearest(const wits_waypoints *graph, uint32_t mobility, const wits_vec3 *position,
                                            float reach, uint32_t *waypoint);

// ---- Routes

// Working memory for one thread at a time. It keeps its last searches and takes them up again, so questions that share
// an end cost little more than one.
typedef struct wits_waypoint_query wits_waypoint_query;

// `allocator` may be null.
WITS_API wits_status wits_waypoint_query_create(const wits_waypoints *graph, const wits_allocator *allocator,
                                                wits_waypoint_query **query);
// Accepts null.
WITS_API void wits_waypoint_query_destroy(wits_waypoint_query *query);

// The time of the quickest route. WITS_ERROR_NOT_FOUND: there is none.
WITS_API wits_status wits_waypoints_time(wits_waypoint_query *query, uint32_t mobility, uint32_t from, uint32_t to,
                                         uint32_t *milliseconds);

// That route's waypoints, with both ends. Sets `count`, and writes the first `capacity` of them; WITS_ERROR_LIMIT:
// there are more.
WITS_API wits_status wits_waypoints_route(wits_waypoint_query *query, uint32_t mobility, uint32_t from, uint32_t to,
                                          uint32_t *waypoints, uint32_t capacity, uint32_t *count);

#define WITS_NO_ROUTE UINT32_MAX

// The time from one waypoint to every other, or WITS_NO_ROUTE, by Dijkstra's search of the whole graph. It uses and
// keeps nothing of other searches. `milliseconds` has room for waypoint_count.
WITS_API wits_status wits_waypoints_flood(wits_waypoint_query *query, uint32_t mobility, uint32_t from,
                                          uint32_t *milliseconds);

#ifdef __cplusplus
}
#endif
#endif
