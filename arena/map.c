// Measuring and looking across a map, whichever axis is up.
#include "map.h"

enum { SCATTER_TRIES = 8 };

#define ARRIVED 0.05f
#define SNAP_REACH 2.0f

const wits_navmesh *arena_map_navmesh(const arena_map_t *map) {
    return map->navmesh;
}

uint32_t arena_map_island(const arena_map_t *map) {
    return map->island;
}

wits_vec3 arena_upright(const arena_map_t *map, wits_vec3 position) {
    return map->up == WITS_NAV_UP_Y ? position : (wits_vec3){position.x, position.z, -position.y};
}

wits_vec3 arena_shifted(const arena_map_t *map, wits_vec3 position, planar_t offset, float rise) {
    if (map->up == WITS_NAV_UP_Y) return (wits_vec3){position.x + offset.x, position.y + rise, position.z + offset.z};
    return (wits_vec3){position.x + offset.x, position.y - offset.z, position.z + rise};
}

planar_t arena_offset(const arena_map_t *map, wits_vec3 from, wits_vec3 to) {
    wits_vec3 offset = arena_upright(map, (wits_vec3){to.x - from.x, to.y - from.y, to.z - from.z});
    return (planar_t){offset.x, offset.z};
}

bool arena_is_clear(const arena_map_t *map, wits_vec3 a, wits_vec3 b) {
    wits_vec3 eyes[2] = {arena_shifted(map, a, (planar_t){0}, map->eye_height),
                         arena_shifted(map, b, (planar_t){0}, map->eye_height)};
    return wits_nav_raycast(map->navmesh, &eyes[0], &eyes[1], NULL) == WITS_ERROR_NOT_FOUND;
}

bool arena_snap(const arena_map_t *map, wits_vec3 position, wits_nav_point *ground) {
    return !wits_nav_nearest(map->navmesh, &position, SNAP_REACH, ground) && ground->island == map->island;
}

// A move that meets a wall slides along it, and in a corner all such moves end at one point. So those are tried again.
wits_nav_point arena_scatter(const arena_map_t *map, wits_nav_query *query, wits_nav_point around, float radius,
                             uint64_t *random) {
    wits_nav_point point = around;
    for (uint32_t i = 0; i < SCATTER_TRIES; i++) {
        // One roll to a statement: C leaves the order of arguments to the compiler.
        planar_t direction = planar_at_angle(FULL_TURN * roll(random));
        float distance = radius * sqrtf(roll(random));
        wits_vec3 target = arena_shifted(map, around.position, planar_scale(direction, distance), 0);
        point = around;
        wits_nav_move(query, &point, &target);
        if (planar_length(arena_offset(map, point.position, target)) < ARRIVED) break;
    }
    return point;
}
