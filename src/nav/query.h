// One thread's working memory for searches and moves. Nothing in it carries over from one answer to the next.
#ifndef WITS_NAV_QUERY_H
#define WITS_NAV_QUERY_H

#include "nav/path/filter.h"
#include "nav/point.h"

// The straight lines that leave a root between two directions, where they are about to enter a polygon.
typedef struct cone_t {
    flat_t right, left;
    uint32_t root;
    uint32_t entrance; // an edge of the polygon ahead
} cone_t;

// The best way yet found to a pivot, or to the start, which is numbered after the pivots.
typedef struct root_t {
    flat_t at;
    double cost;
    uint32_t stamp;
    uint32_t parent;
    uint32_t corner; // its corner in the polygon through which that way arrives
    bool waiting;    // to be turned round
} root_t;

struct wits_nav_query {
    wits_allocator allocator;
    const wits_navmesh *mesh;
    filter_t filter;
    uint32_t stamp;  // whatever bears another is unmarked, so nothing is cleared between calls
    uint32_t *marks; // a stamp for each polygon
    uint32_t *flood; // room for every polygon
    root_t *roots;
    ARRAY(cone_t) cones;
    ARRAY(uint64_t) open; // a heap
    ARRAY(wits_nav_point) waypoints;
};

// Unmarks every polygon and root.
void wits_nav_renew_stamp(wits_nav_query *query);

// Fills in `roots`. `last` becomes the root from which the shortest path runs straight to the goal.
wits_status wits_nav_search(wits_nav_query *query, spot_t start, spot_t goal, uint32_t *last);

#endif
