// Straight lines along the ground.
//
// No line is traced from edge to edge, since rounding could catch it on a corner. Instead a flood takes the polygons
// that are connected within a narrow band round the line. All of these respect the query's filter.
#ifndef WITS_NAV_PATH_LINE_H
#define WITS_NAV_PATH_LINE_H

#include "nav/query.h"

// Everything within `radius` of a segment.
typedef struct capsule_t {
    flat_t from, to;
    double radius;
} capsule_t;

static inline bool is_near_segment(flat_t from, flat_t to, flat_t point, double radius) {
    return flat_distance_squared(closest_on_segment(from, to, point), point) <= radius * radius;
}

// Marks and lists the polygons that connect to `start` within the area, nearest first, and returns their number. Stops
// early once it has the one that is `wanted`.
uint32_t wits_nav_flood(wits_nav_query *query, uint32_t start, const capsule_t *area, uint32_t wanted);

bool wits_nav_is_clear(wits_nav_query *query, spot_t from, spot_t to);

// The cost of walking straight, or infinity if that is blocked. It needs room in `spans` for every polygon.
double wits_nav_line_cost(wits_nav_query *query, spot_t from, spot_t to);

#endif
