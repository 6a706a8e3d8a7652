// From a question to a search, from a search to the query's stops, and from stops to the caller's path.
#ifndef WITS_NAV_PATH_STOPS_H
#define WITS_NAV_PATH_STOPS_H

#include "nav/query.h"

typedef enum measure_t {
    BY_COST,   // with the filter's costs, and links
    BY_LENGTH, // on foot, over the ground that the filter leaves open
} measure_t;

// Ends any search under way, and asks for the nearest of the targets that are yet to be added, with no bound.
void wits_nav_new_question(wits_nav_query *query, measure_t measure);
wits_status wits_nav_add_target(wits_nav_query *query, spot_t spot, uint32_t number);
wits_status wits_nav_finish_search(wits_nav_query *query, spot_t start);

// Adds the stops after the start, along the search's way to `root` and then on to `end`, unless that is null.
wits_status wits_nav_add_stops(wits_nav_query *query, uint32_t root, const spot_t *end);

// Drops the stops that save nothing, and slides those on borders to where they cost least. It needs room in `spans`.
void wits_nav_tighten(wits_nav_query *query);

// Gives the stops to the caller. `ends` are the caller's own points for the first and last, or have no polygon.
wits_status wits_nav_give_path(wits_nav_query *query, const wits_nav_point ends[2], uint32_t outcome,
                               wits_nav_path *path);

static inline wits_status add_stop(wits_nav_query *query, spot_t spot, uint32_t passage) {
    return ARRAY_PUSH(&query->allocator, query->stops, (stop_t){spot, passage, NONE}) ? WITS_OK : WITS_ERROR_MEMORY;
}

#endif
