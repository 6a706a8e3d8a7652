// Generated levels whose choke points are known.
#ifndef WITS_TESTS_ROOMS_H
#define WITS_TESTS_ROOMS_H

#include "nav/scene.h"
#include "wits/regions.h"

enum { MOST_ROOMS = 4, MOST_DOORS = 2 * MOST_ROOMS * MOST_ROOMS };

// A door, or a corridor if it is long.
typedef struct door_t {
    wits_vec3 center, through; // the second is of unit length
    float width, length;
} door_t;

typedef struct rooms_t {
    scene_t scene;
    door_t doors[MOST_DOORS];
    uint32_t door_count;
} rooms_t;

// A grid of rooms, turned by any angle, with pillars and crates in them. One by one, it is a field of 60 m. It is
// baked.
rooms_t make_rooms(uint64_t seed, uint32_t columns, uint32_t rows);
// A block whose top is no ground.
void add_solid(scene_t *scene, float x0, float z0, float x1, float z1);
wits_terrain *terrain_on(const wits_navmesh *navmesh);
wits_terrain_info info_of(const wits_terrain *terrain);

#endif
