// The assault's country: 4 by 3 km of fields, woods and hills, with roads and a river, as a waypoint graph.
#ifndef WITS_ARENA_COUNTRY_H
#define WITS_ARENA_COUNTRY_H

#include "common.h"

enum { COLUMNS = 160, ROWS = 100, CELLS = COLUMNS * ROWS };
enum { FOOT, WHEELS, TRACKS, MOBILITIES };

// Each cell of a grid has one waypoint, of the same index.
typedef struct country_t {
    wits_waypoints *graph;
    wits_vec3 objective;
    wits_vec3 positions[CELLS];
    uint8_t land[CELLS];  // an arena_surface_t, never ARENA_ROAD
    uint8_t roads[CELLS]; // a bit for each of the eight neighbors to which a road leads
} country_t;

// `country` must be zeroed. The caller destroys its graph.
wits_status arena_make_country(country_t *country, uint64_t seed, const wits_allocator *allocator, wits_error *error);

// Off the map, this is the land at its edge.
arena_surface_t arena_land_at(const country_t *country, wits_vec3 position);
// The nearest waypoint on a road, and not on a bridge.
wits_vec3 arena_nearest_road(const country_t *country, wits_vec3 position);
// The nearest waypoint that is not in the river.
wits_vec3 arena_nearest_land(const country_t *country, wits_vec3 position);

#endif
