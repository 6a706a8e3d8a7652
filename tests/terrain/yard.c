// The yard that the terrain's tests share.
#include "yard.h"

static void add_box(scene_t *scene, float x0, float z0, float x1, float z1, float height) {
    add_block(scene, (wits_vec3){(x0 + x1) / 2, 0, (z0 + z1) / 2}, (wits_vec3){x1 - x0, height, z1 - z0}, 0);
}

scene_t make_yard(uint32_t up) {
    scene_t scene = {.settings = {.size = sizeof scene.settings, .up = up}};
    add_floor(&scene, 0, 0, 40, 20, 0);
    add_box(&scene, 0, -0.3f, 40, 0, 3);
    add_box(&scene, 0, 20, 40, 20.3f, 3);
    add_box(&scene, -0.3f, 0, 0, 20, 3);
    add_box(&scene, 40, 0, 40.3f, 20, 3);
    add_box(&scene, 19.85f, 0, 20.15f, 8.5f, 3);
    add_box(&scene, 19.85f, 11.5f, 20.15f, 20, 3);
    add_box(&scene, 7.85f, 6, 8.15f, 14, 1.2f);
    add_box(&scene, 28, 3, 34, 7, 3);
    for (uint32_t i = 0; i < scene.vertex_count; i++) scene.vertices[i] = from_upright(up, scene.vertices[i]);
    bake_scene(&scene);
    return scene;
}

wits_terrain *build_terrain(const scene_t *scene, const wits_mark *marks, uint32_t mark_count) {
    wits_terrain_desc desc = {.size = sizeof desc, .mark_count = mark_count, marks};
    wits_terrain *terrain;
    wits_error error;
    require(!wits_terrain_build(scene->navmesh, &desc, &terrain, &error), "%s", error.message);
    return terrain;
}

wits_position position_at(const wits_terrain *terrain, uint32_t index) {
    wits_position position = {.size = sizeof position};
    assert_ok(wits_terrain_get_position(terrain, index, &position));
    return position;
}

uint64_t digest_of(const wits_terrain *terrain) {
    wits_terrain_info info = {.size = sizeof info};
    assert_ok(wits_terrain_get_info(terrain, &info));
    return info.digest;
}
