// Generated levels whose choke points are known.
#include "regions/rooms.h"

void add_solid(scene_t *scene, float x0, float z0, float x1, float z1) {
    add_block(scene, (wits_vec3){(x0 + x1) / 2, 0, (z0 + z1) / 2}, (wits_vec3){x1 - x0, 3, z1 - z0}, 0);
    paint_triangles(scene, 12, WITS_NAV_BLOCKED, 0);
}

// Room i runs from lines[2i] to lines[2i + 1].
static void draw_lines(uint64_t *random, float *lines, uint32_t rooms, bool is_field) {
    lines[0] = 0;
    for (size_t i = 0; i < rooms; i++) {
        lines[2 * i + 1] = lines[2 * i] + (is_field ? 60 : between(random, 11, 18));
        lines[2 * i + 2] = lines[2 * i + 1] + (pick(random, 2) ? 0.4f : between(random, 1, 8));
    }
}

// `across` and `along` each point to the wall's two bounds.
static void add_wall(rooms_t *rooms, uint64_t *random, const float *across, const float *along, bool faces_x) {
    float width = pick(random, 5) ? between(random, 1.8f, 4.5f) : 0;
    float middle = between(random, along[0] + 3 + width / 2, along[1] - 3 - width / 2),
          at = (across[0] + across[1]) / 2;
    const float parts[2][2] = {{along[0], middle - width / 2}, {middle + width / 2, along[1]}};
    for (uint32_t i = 0; i < 2; i++) {
        if (faces_x) add_solid(&rooms->scene, across[0], parts[i][0], across[1], parts[i][1]);
        if (!faces_x) add_solid(&rooms->scene, parts[i][0], across[0], parts[i][1], across[1]);
    }
    if (width == 0) return;
    rooms->doors[rooms->door_count++] = (door_t){faces_x ? (wits_vec3){at, 0, middle} : (wits_vec3){middle, 0, at},
                                                 {faces_x ? 1.0f : 0.0f, 0, faces_x ? 0.0f : 1.0f},
                                                 width,
                                                 across[1] - across[0]};
}

// They may stand against a wall, but keep clear of the doors and of each other.
static void add_clutter(rooms_t *rooms, uint64_t *random, const float *xs, const float *zs) {
    wits_vec3 placed[64];
    uint32_t count = 0;
    for (uint32_t tries = MIN((uint32_t)((xs[1] - xs[0]) * (zs[1] - zs[0]) / 25), COUNT_OF(placed)); tries--;) {
        wits_vec3 at = random_position(random, (wits_vec3){xs[0], 0, zs[0]}, (wits_vec3){xs[1], 0, zs[1]});
        bool is_clear = true;
        for (const door_t *door = rooms->doors; door < rooms->doors + rooms->door_count; door++)
            is_clear &= distance_in_plane(at, door->center) > door->length / 2 + door->width / 2 + 3.5f;
        for (uint32_t i = 0; i < count; i++) is_clear &= distance_in_plane(at, placed[i]) > 4.5f;
        if (!is_clear) continue;
        float side = between(random, 0.4f, 1.8f);
        add_block(&rooms->scene, placed[count++] = at, (wits_vec3){side, side < 1 ? 3 : 1.2f, side},
                  between(random, 0, 3));
        paint_triangles(&rooms->scene, 12, WITS_NAV_BLOCKED, 0);
    }
}

static void turn(wits_vec3 *point, float angle) {
    float sine = wits_sin(angle), cosine = wits_cos(angle);
    *point = (wits_vec3){point->x * cosine - point->z * sine, point->y, point->x * sine + point->z * cosine};
}

rooms_t make_rooms(uint64_t seed, uint32_t columns, uint32_t rows) {
    rooms_t rooms = {.scene.settings = {sizeof(wits_nav_settings), .radius = 0.4f, .cell = 0.25f}};
    require(columns && rows && MAX(columns, rows) <= MOST_ROOMS, "there cannot be %u by %u rooms", columns, rows);
    uint64_t random = scramble(seed);
    float xs[2 * MOST_ROOMS + 1] = {0}, zs[2 * MOST_ROOMS + 1] = {0};
    draw_lines(&random, xs, columns, columns * rows == 1);
    draw_lines(&random, zs, rows, columns * rows == 1);
    add_floor(&rooms.scene, 0, 0, xs[2 * columns - 1], zs[2 * rows - 1], 0);
    for (size_t i = 0; i < (size_t)columns * rows; i++) {
        const float *x = xs + 2 * (i % columns), *z = zs + 2 * (i / columns);
        bool has_east = i % columns + 1 < columns, has_south = i / columns + 1 < rows;
        if (has_east) add_wall(&rooms, &random, x + 1, z, true);
        if (has_south) add_wall(&rooms, &random, z + 1, x, false);
        if (has_east && has_south) add_solid(&rooms.scene, x[1], z[1], x[2], z[2]);
        add_clutter(&rooms, &random, x, z);
    }
    float angle = seed % 4 ? between(&random, 0, 6.28f) : 0;
    for (uint32_t i = 0; i < rooms.scene.vertex_count; i++) turn(&rooms.scene.vertices[i], angle);
    for (uint32_t i = 0; i < rooms.door_count; i++)
        turn(&rooms.doors[i].center, angle), turn(&rooms.doors[i].through, angle);
    bake_scene(&rooms.scene);
    return rooms;
}

wits_terrain *terrain_on(const wits_navmesh *navmesh) {
    wits_terrain_desc desc = {sizeof desc, WITS_TERRAIN_ONLY_PLACED, .sight_range = 4};
    wits_terrain *terrain;
    wits_error error;
    require(!wits_terrain_build(navmesh, &desc, &terrain, &error), "%s", error.message);
    return terrain;
}

wits_terrain_info info_of(const wits_terrain *terrain) {
    wits_terrain_info info = {.size = sizeof info};
    assert_ok(wits_terrain_get_info(terrain, &info));
    return info;
}
