// Measuring and looking across a map, whichever axis is up.
#include "map.h"

const wits_navmesh *arena_map_navmesh(const arena_map_t *map) {
    return map->navmesh;
}

uint32_t arena_map_island(const arena_map_t *map) {
    return map->island;
}

void arena_map_set_marks(arena_map_t *map, const wits_mark *marks, uint32_t mark_count) {
    map->marks = marks;
    map->mark_count = mark_count;
}

wits_status arena_map_add_terrain(arena_map_t *map, const wits_mark *marks, uint32_t mark_count, wits_error *error) {
    wits_terrain_desc desc = {.size = sizeof desc, .eye_height = map->eye_height, .mark_count = mark_count, marks};
    return map->terrain ? WITS_OK : wits_terrain_build(map->navmesh, &desc, &map->terrain, error);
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
