// A map: the island that is played on, its bases, and places spread over it.
#ifndef WITS_ARENA_MAP_H
#define WITS_ARENA_MAP_H

#include "common.h"

enum { PLACE_COUNT = 1024 };

#define SNAP_REACH 2.0f

struct arena_map_t {
    const wits_navmesh *navmesh;
    wits_terrain *terrain;  // null until a scenario needs it
    const wits_mark *marks; // from the level's nodes and its hints
    uint32_t mark_count;
    uint32_t up, island;
    float eye_height;
    wits_nav_point bases[ARENA_TEAMS];
    wits_nav_point front; // halfway along the path between the bases
    // Each is as far as can be from those before it, so the first few cover the island too, more coarsely.
    wits_nav_point places[PLACE_COUNT];
};

wits_vec3 arena_shifted(const arena_map_t *map, wits_vec3 position, planar_t offset, float rise);
planar_t arena_offset(const arena_map_t *map, wits_vec3 from, wits_vec3 to);
// Whether bodies that stand at the two positions could see each other's eyes.
bool arena_is_clear(const arena_map_t *map, wits_vec3 a, wits_vec3 b);
// The ground within 2 m of the position, if that is on the map's island.
bool arena_snap(const arena_map_t *map, wits_vec3 position, wits_nav_point *ground);

#endif
