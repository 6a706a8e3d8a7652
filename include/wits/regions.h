// A terrain's strategic graph: its regions, the gates between them, its choke points, and routes over it.
//
// wits_terrain_get_info gives the counts. See docs/regions.md.
#ifndef WITS_REGIONS_H
#define WITS_REGIONS_H

#include "wits/terrain.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- The graph. An index past the end gives WITS_ERROR_ARGUMENT.

typedef struct wits_region {
    uint32_t size;
    uint32_t gate_count;
    wits_vec3 center; // on its ground
    float area;       // in the plane
} wits_region;

// A way out of a region.
typedef struct wits_gate {
    uint32_t size;
    uint32_t region; // that it leads to
    wits_vec3 position;
    float width;  // of the ground; zero for an off-mesh link
    float length; // from center to center
} wits_gate;

typedef struct wits_choke {
    uint32_t size;
    wits_vec3 position;
    wits_vec3 ends[2]; // where the ground stops, on either hand
    float width;       // from wall to wall
    float importance;  // the share of all shortest walks that pass it, 0 to 1
} wits_choke;

// The index of the region that a position is in. WITS_ERROR_NOT_FOUND: there is no ground within 2 m.
WITS_API wits_status wits_terrain_find_region(const wits_terrain *terrain, const wits_vec3 *position, uint32_t *region);
// `index` is below region_count.
WITS_API wits_status wits_terrain_get_region(const wits_terrain *terrain, uint32_t index, wits_region *region);
// `index` is below the region's gate_count.
WITS_API wits_status wits_terrain_get_gate(const wits_terrain *terrain, uint32_t region, uint32_t index,
                                           wits_gate *gate);
// The most important come first.
WITS_API wits_status wits_terrain_get_choke(const wits_terrain *terrain, uint32_t index, wits_choke *choke);

// ---- Routes

// Finds one route at a time, and remembers those that have been taken, so give each faction its own. It belongs to one
// thread at a time, and allocates only as it is made.
typedef struct wits_router wits_router;

// The terrain must outlive it. `allocator` may be null.
WITS_API wits_status wits_router_create(const wits_terrain *terrain, const wits_allocator *allocator,
                                        wits_router **router);
// Accepts null.
WITS_API void wits_router_destroy(wits_router *router);

// What a meter in a region costs on top of the 1 for its distance, from 0 to 1e6. It is asked once for each region that
// a search comes to.
typedef float wits_toll(void *context, uint32_t region, const wits_vec3 *center);

typedef struct wits_route_desc {
    uint32_t size;
    wits_vec3 from, to;
    float overlap_weight; // what a meter costs for each route that has been taken there
    wits_toll *toll;      // may be null
    void *context;
} wits_route_desc;

// The room in the language's type `corridor`.
enum { WITS_CORRIDOR_POINTS = 32 };

// Its arrays last until the router begins another.
typedef struct wits_route {
    uint32_t size;
    uint32_t is_done; // until it is, the rest is zero
    float length, toll_cost, overlap_cost;
    uint32_t region_count, point_count;
    const uint32_t *regions;
    const wits_vec3 *points; // the value of a `corridor`
} wits_route;

// Begins a search, in place of any under way. WITS_ERROR_NOT_FOUND: an end has no ground within 2 m.
WITS_API wits_status wits_router_begin(wits_router *router, const wits_route_desc *desc);
// Searches at most `regions` more; zero is no limit. The answer does not depend on the slices. WITS_ERROR_NOT_FOUND:
// there is no route. WITS_ERROR_STALE: none has been begun.
WITS_API wits_status wits_router_continue(wits_router *router, uint32_t regions, wits_route *route);
// Counts the route that it has just found as taken, once. WITS_ERROR_STALE: there is none.
WITS_API wits_status wits_router_take(wits_router *router);
// Lets the routes taken so far lapse: each counts for `share` of what it did, from 0 to 1.
WITS_API wits_status wits_router_fade(wits_router *router, float share);

#ifdef __cplusplus
}
#endif
#endif
