// Journeys between any two places. One goes straight to the nearest open waypoint, by the quickest route to the one
// nearest its goal, and straight on from there.
#ifndef WITS_NAV_WAYPOINTS_JOURNEYS_H
#define WITS_NAV_WAYPOINTS_JOURNEYS_H

#include "nav/waypoints/routes.h"

typedef struct journey_t {
    wits_waypoint_query *query;
    uint32_t mobility; // one that the graph has
    wits_vec3 from, to;
    uint32_t first, last; // the waypoints for those; NONE where none is in reach
} journey_t;

// The places may be anything.
journey_t wits_make_journey(wits_waypoint_query *query, uint32_t mobility, wits_vec3 from, wits_vec3 to);

// These return WITS_OK, WITS_ERROR_NOT_FOUND or WITS_ERROR_MEMORY, and write their results only on success.

wits_status wits_time_journey(const journey_t *journey, int64_t *microseconds);
// The route's first waypoint by which this share of its time has passed.
wits_status wits_waypoint_at_share(const journey_t *journey, float share, uint32_t *waypoint);
// The first that is this far along the route from its start, or if negative the last that is this far from its end.
wits_status wits_waypoint_at_distance(const journey_t *journey, float distance, uint32_t *waypoint);
// The one nearest to `to`, and within `reach` of it, of those that can be reached from `first`.
wits_status wits_nearest_reachable(const journey_t *journey, float reach, uint32_t *waypoint);

#endif
