// What the ground as it is now, which may not be the terrain's, makes of the gates of the strategic graph.
//
// Every answer depends on the two navmeshes and the filter alone, whatever their history, and allocates nothing.
#ifndef WITS_SPACE_REGIONS_CROSSING_H
#define WITS_SPACE_REGIONS_CROSSING_H

#include "nav/path/filter.h"
#include "space/terrain/terrain.h"

// One who would go from a region through one of its gates.
typedef struct gate_trip_t {
    const wits_terrain *terrain;
    const wits_navmesh *navmesh;
    const filter_t *filter; // null if all ground is open, and costs 1
    uint32_t region;
    const gate_t *gate;
} gate_trip_t;

// Of the tiles under the two regions. The other answers stay the same for as long as this and the filter do.
uint64_t wits_digest_trip(const gate_trip_t *trip);
// Whether there is no longer a walk within the two regions, from a position in the first to one in the second. Null
// stands for the center. It answers at once where the tiles are the terrain's own and the filter closes nothing.
bool wits_is_trip_shut(const gate_trip_t *trip, const wits_vec3 *from, const wits_vec3 *to);
// In meters: what dear surfaces between the centers, and a link's extra cost, add to the gate's length.
float wits_trip_surcharge(const gate_trip_t *trip);

#endif
