// A world with influence maps, and short ways to add to them and read them.
#include "influence/theater.h"

theater_t open_theater(const char *source, const wits_navmesh *navmesh, uint32_t flags, const wits_jobs *jobs) {
    theater_t theater = {.program = compile_text(source)};
    theater.world = make_world(theater.program, flags, jobs);
    wits_ground_desc desc = {sizeof desc, .navmesh_count = 1, .navmeshes = &navmesh};
    if (navmesh) assert_ok(wits_set_ground(theater.world, &desc));
    return theater;
}

void close_theater(theater_t theater) {
    wits_world_destroy(theater.world);
    wits_program_destroy(theater.program);
}

void reload(theater_t *theater, const char *source) {
    wits_program *program = compile_after(theater->program, source);
    assert_ok(wits_reload(theater->world, program));
    wits_program_destroy(theater->program);
    theater->program = program;
}

wits_id map_named(theater_t theater, const char *name) {
    return id_of(theater.program, WITS_KIND_INFLUENCE, name);
}

wits_agent post(theater_t theater, const char *character, int32_t faction, wits_vec3 position) {
    wits_agent agent = spawn_one(theater.world, theater.program, character);
    assert_ok(
        wits_set_vectors(theater.world, id_of(theater.program, WITS_KIND_FACT, "position"), &agent, &position, 1));
    if (faction)
        assert_ok(wits_set_ints(theater.world, id_of(theater.program, WITS_KIND_FACT, "faction"), &agent, &faction, 1));
    return agent;
}

void deposit(theater_t theater, const char *map, uint32_t faction, wits_vec3 position, float amount) {
    assert_ok(wits_deposit_influence(theater.world, map_named(theater, map), faction, &position, &amount, 1));
}

float sample(theater_t theater, const char *map, uint32_t faction, wits_vec3 position) {
    float value;
    assert_ok(wits_sample_influence(theater.world, map_named(theater, map), faction, &position, &value, 1));
    return value;
}

void run_for(theater_t theater, wits_duration time, wits_duration step) {
    for (; time > 0; time -= step) assert_ok(wits_step(theater.world, MIN(step, time)));
}

wits_navmesh *two_rooms(bool has_door) {
    static const float boxes[][4] = {{0, 0, 10.4f, 10}, {10.6f, 0, 20, 10}, {10.4f, 8.35f, 10.6f, 8.65f}};
    static const uint32_t corner_counts[] = {4, 4, 4};
    wits_vec3 vertices[12];
    for (uint32_t i = 0; i < COUNT_OF(vertices); i++)
        vertices[i] = (wits_vec3){boxes[i / 4][i % 4 < 2 ? 0 : 2], 0, boxes[i / 4][(i + 1) % 4 < 2 ? 1 : 3]};
    uint32_t count = has_door ? 3 : 2;
    wits_nav_polygons polygons = {sizeof polygons, .vertex_count = 4 * count, .polygon_count = count,
                                  .vertices = vertices, .corner_counts = corner_counts};
    wits_navmesh *navmesh;
    wits_error error;
    require(!wits_nav_from_polygons(&polygons, NULL, &navmesh, &error), "%s", error.message);
    return navmesh;
}
