// A generated level with its terrain, and worlds on it.
#include "query/stage.h"

#include "wits/move.h"

level_t make_level(uint64_t seed) {
    level_t level = {.scene = make_building(seed, 1 + seed % 2)};
    for (uint32_t i = 0; i < 8; i++) {
        wits_vec3 base = random_position(&seed, (wits_vec3){4, 0, 4}, (wits_vec3){36, 0, 36});
        add_block(&level.scene, base, (wits_vec3){4, 1.2f, 0.4f}, between(&seed, 0, 3));
    }
    add_floor(&level.scene, 0, -8, 40, -3, 0);
    bake_scene(&level.scene);
    wits_terrain_desc desc = {sizeof desc, .crouch_height = 0.9f, .eye_height = 1.6f, .sight_range = 20};
    wits_error error;
    require(!wits_terrain_build(level.scene.navmesh, &desc, &level.terrain, &error), "%s", error.message);
    return level;
}

void free_level(level_t *level) {
    wits_terrain_destroy(level->terrain);
    free_scene(&level->scene);
}

wits_vec3 random_ground(const level_t *level, uint64_t *random) {
    wits_vec3 position = random_position(random, level->scene.info.low, level->scene.info.high);
    wits_nav_point point;
    assert_ok(wits_nav_nearest(level->scene.navmesh, &position, INFINITY, &point));
    return point.position;
}

stage_t open_stage(const char *source, const level_t *level, const wits_jobs *jobs) {
    stage_t stage = {.program = compile_text(source)};
    stage.world = make_world(stage.program, 0, jobs);
    if (!level) return stage;
    const wits_navmesh *navmesh = level->scene.navmesh;
    wits_ground_desc desc = {sizeof desc, .up = level->scene.settings.up, .navmesh_count = 1, .navmeshes = &navmesh};
    assert_ok(wits_set_ground(stage.world, &desc));
    assert_ok(wits_set_terrain(stage.world, level->terrain));
    return stage;
}

void close_stage(stage_t *stage) {
    wits_world_destroy(stage->world);
    wits_program_destroy(stage->program);
}

void set_budget(const stage_t *stage, uint32_t work, uint32_t quota) {
    assert_ok(wits_set_budget(stage->world, work ? &(wits_budget){sizeof(wits_budget), work, .quota = quota} : NULL));
}

wits_agent add_asker(const stage_t *stage, wits_vec3 position) {
    wits_agent agent = spawn_one(stage->world, stage->program, "asker");
    put_vector(stage, agent, "position", position);
    return agent;
}

void put_vector(const stage_t *stage, wits_agent agent, const char *fact, wits_vec3 value) {
    assert_ok(wits_set(stage->world, id_of(stage->program, WITS_KIND_FACT, fact), agent,
                       &(wits_value){WITS_TYPE_VEC3, .vector = value}));
}

wits_value memory_of(const stage_t *stage, wits_agent agent, const char *name) {
    wits_value value;
    assert_ok(wits_get(stage->world, id_of(stage->program, WITS_KIND_MEMORY, name), agent, &value));
    return value;
}

uint32_t await_result(const stage_t *stage, wits_agent agent) {
    uint32_t steps = 0;
    for (; memory_of(stage, agent, "result").integer == UNDER_WAY; steps++) {
        require(steps < 100000, "the query never ends");
        assert_ok(wits_step(stage->world, STEP));
    }
    return steps;
}
