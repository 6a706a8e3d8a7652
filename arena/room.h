// Where on a map bodies can stand.
#ifndef WITS_ARENA_ROOM_H
#define WITS_ARENA_ROOM_H

#include "games.h"
#include "neighbors.h"

// Refuses a setting that has a place off the ground.
wits_status arena_check_list(const arena_map_t *map, const char *owner, const char *setting, const spots_t *spots,
                             wits_error *error);

// Finds `count` places to stand, on foot as near to `around` as there is room, in a random order. They are a body's
// width apart from each other, and from those in `taken` if that is given. Returns how many there are, if that is
// fewer.
uint32_t arena_find_room(arena_t *arena, wits_nav_point around, float radius, const neighbors_t *taken,
                         uint64_t *random, wits_vec3 *places, uint32_t count);

#endif
