// The visibility table and its fans, against true rays; its file; and what answers a world's lines of sight.
#include "nav/point.h"
#include "nav/scene.h"
#include "space/visibility/fan.h"
#include "space/visibility/sight.h"
#include "wits/move.h"

#define STANDING 1.6f
#define CROUCHED 0.9f

static jmp_buf escape;
static wits_allocator allocator;
static bump_t memory = {.allocator = &allocator, .escape = &escape};

static int set_up(void **state) {
    (void)state;
    return (int)wits_adopt_allocator(&allocator, NULL, NULL);
}

static int tear_down(void **state) {
    (void)state;
    wits_bump_free(&memory);
    return 0;
}

static visibility_t build(const scene_t *scene, float range) {
    return wits_build_visibility(scene->navmesh, &(visibility_settings_t){.range = range}, &memory, &memory);
}

static wits_vec3 hill_at(int x, int z) {
    return (wits_vec3){(float)x - 300, 50 + 2 * sinf((float)x / 5) * cosf((float)z / 7), (float)z + 700};
}

// Rolling ground with rocks on it, far from the origin.
static scene_t make_hills(uint64_t seed) {
    scene_t scene = {0};
    for (int x = 0; x < 40; x += 2) {
        for (int z = 0; z < 40; z += 2) {
            add_triangle(&scene, hill_at(x, z), hill_at(x, z + 2), hill_at(x + 2, z));
            add_triangle(&scene, hill_at(x + 2, z), hill_at(x, z + 2), hill_at(x + 2, z + 2));
            if (wits_random(&seed) % 60) continue;
            add_block(&scene, vec3_add(hill_at(x, z), (wits_vec3){0, -1, 0}), (wits_vec3){3, 3, 1}, (float)z);
        }
    }
    return scene;
}

// A floor, with a wall along x = 10 from z = 0 to 10 that is as tall as asked.
static scene_t make_yard(float height) {
    scene_t scene = {0};
    add_floor(&scene, 0, -10, 20, 20, 0);
    add_block(&scene, (wits_vec3){10, 0, 5}, (wits_vec3){0.4f, height, 10}, 0);
    bake_scene(&scene);
    return scene;
}

// Evenly by area.
static wits_vec3 random_ground(const scene_t *scene, uint64_t *random) {
    const wits_navmesh *mesh = scene->navmesh;
    for (;;) {
        wits_vec3 at = random_position(random, (wits_vec3){0},
                                       (wits_vec3){(float)mesh->layout.width, 0, (float)mesh->layout.depth});
        spot_t spot = {{at.x, at.z}, wits_nav_polygon_at(mesh, (uint32_t)(wits_random(random) % mesh->shown_count))};
        if (flat_distance_squared(wits_nav_closest_in_polygon(mesh, spot.polygon, spot.at), spot.at) == 0)
            return wits_nav_write_point(mesh, spot).position;
    }
}

static bool is_truly_clear(const scene_t *scene, wits_vec3 from, wits_vec3 to, float height) {
    from = vec3_add(from, from_upright(scene->settings.up, (wits_vec3){0, STANDING, 0}));
    to = vec3_add(to, from_upright(scene->settings.up, (wits_vec3){0, height, 0}));
    return wits_nav_raycast(scene->navmesh, &from, &to, NULL) != WITS_OK;
}

static verdict_t ask(const visibility_t *table, wits_vec3 from, float eye, wits_vec3 to, float height) {
    view_t view = wits_view_from(table, from, eye, height);
    return look_up(&view, wits_patch_at(table, to));
}

static void a_fan_sees_what_rays_see(void **state) {
    (void)state;
    enum { POINTS = 301, EYES = 20 };
    for (uint64_t seed = 1; seed <= 2; seed++) {
        scene_t scene = seed == 1 ? make_building(seed, 3) : make_hills(seed);
        bake_scene(&scene);
        fan_t fan = wits_make_fan(scene.navmesh, (float[]){STANDING, CROUCHED}, POINTS, &memory);
        wits_vec3 points[POINTS];
        uint64_t random = seed;
        for (uint32_t i = 0; i < POINTS; i++) points[i] = random_ground(&scene, &random);
        for (uint32_t eye = 0; eye < EYES; eye++) {
            fan.eye = vec3_add(vec3_subtract(points[eye], scene.navmesh->origin), (wits_vec3){0, STANDING, 0});
            for (uint32_t i = 0; i < POINTS; i++) add_target(&fan, i, vec3_subtract(points[i], scene.navmesh->origin));
            votes_t seen[POINTS];
            wits_cast_fan(&fan, seen);
            for (uint32_t i = 0; i < POINTS; i++)
                assert_int_equal(seen[i], is_truly_clear(&scene, points[eye], points[i], STANDING) |
                                              is_truly_clear(&scene, points[eye], points[i], CROUCHED) << VOTE_BITS);
        }
        free_scene(&scene);
    }
}

// Clear lines are counted apart too, so that a table which said "blocked" to all would fail among floors and walls.
static void check_agreement(scene_t scene) {
    enum { POINTS = 500, PAIRS = 8000 };
    bake_scene(&scene);
    visibility_t table = build(&scene, 0);
    wits_vec3 points[POINTS];
    uint64_t random = 7;
    for (uint32_t i = 0; i < POINTS; i++) points[i] = random_ground(&scene, &random);
    uint32_t answered[2] = {0}, agreed[2] = {0};
    for (uint32_t i = 0; i < PAIRS; i++) {
        wits_vec3 from = points[wits_random(&random) % POINTS], to = points[wits_random(&random) % POINTS];
        float height = i % 2 ? STANDING : CROUCHED;
        verdict_t verdict = ask(&table, from, STANDING, to, height);
        bool is_clear = is_truly_clear(&scene, from, to, height);
        answered[is_clear] += verdict != SIGHT_UNSURE;
        agreed[is_clear] += verdict == (is_clear ? SIGHT_CLEAR : SIGHT_BLOCKED);
    }
    uint32_t all = answered[0] + answered[1];
    require(all > PAIRS / 2 && agreed[0] + agreed[1] >= 0.98 * all, "%u of %u answers agree", agreed[0] + agreed[1],
            all);
    for (uint32_t i = 0; i < 2; i++)
        require(answered[i] > PAIRS / 40 && agreed[i] >= 0.95 * answered[i], "%u of %u agree", agreed[i], answered[i]);
    free_scene(&scene);
}

static void it_agrees_with_rays_among_storeys(void **state) {
    (void)state;
    for (uint32_t storeys = 1; storeys <= 3; storeys++) check_agreement(make_building(storeys, storeys));
}

static void it_agrees_with_rays_on_slopes_with_either_axis_up(void **state) {
    (void)state;
    check_agreement(make_hills(1));
    scene_t scene = make_hills(2);
    scene.settings.up = WITS_NAV_UP_Z;
    for (uint32_t i = 0; i < scene.vertex_count; i++)
        scene.vertices[i] = from_upright(WITS_NAV_UP_Z, scene.vertices[i]);
    check_agreement(scene);
}

static void a_low_wall_hides_only_those_who_crouch(void **state) {
    (void)state;
    scene_t scene = make_yard(1.45f);
    visibility_t table = build(&scene, 0);
    wits_vec3 threat = {2, 0, 5}, behind = {11.5f, 0, 5};
    assert_int_equal(ask(&table, threat, STANDING, behind, STANDING), SIGHT_CLEAR);
    assert_int_equal(ask(&table, threat, STANDING, (wits_vec3){13, 0, 5}, CROUCHED), SIGHT_BLOCKED);
    assert_near(wits_exposure_at(&table, behind, POSTURE_STANDING), 1, 0.01);
    assert_near(wits_exposure_at(&table, behind, POSTURE_CROUCHED), 0.65, 0.2);
    free_scene(&scene);
}

static void it_is_unsure_of_what_it_was_not_built_for(void **state) {
    (void)state;
    scene_t scene = make_yard(3);
    visibility_t table = build(&scene, 10);
    wits_vec3 here = {3, 0, -5}, there = {3, 0, 2};
    assert_int_equal(ask(&table, here, STANDING, there, STANDING), SIGHT_CLEAR);
    assert_int_equal(ask(&table, here, 4, there, STANDING), SIGHT_UNSURE);
    assert_int_equal(ask(&table, here, STANDING, there, 1.2f), SIGHT_UNSURE);
    assert_int_equal(ask(NULL, here, STANDING, there, STANDING), SIGHT_UNSURE);
    assert_int_equal(ask(&(visibility_t){0}, here, STANDING, there, STANDING), SIGHT_UNSURE);
    const wits_vec3 strays[] = {{3, 0, 15}, {3, 1, 2}, {3, -1, 2}, {-5, 0, 2}, {1e30f, 0, 2}, {NAN, 0, 2}, {3, NAN, 2}};
    for (uint32_t i = 0; i < COUNT_OF(strays); i++) {
        assert_int_equal(ask(&table, here, STANDING, strays[i], STANDING), SIGHT_UNSURE);
        assert_int_equal(ask(&table, strays[i], STANDING, here, STANDING), SIGHT_UNSURE);
    }
    assert_int_equal(
        wits_build_visibility(scene.navmesh, &(visibility_settings_t){1e-4f}, &memory, &memory).patch_count, 0);
    free_scene(&scene);
}

static uint32_t digest_answers(const visibility_t *table) {
    uint32_t digest = 0;
    uint64_t random = 1;
    for (uint32_t i = 0; i < 40; i++) {
        wits_vec3 from = random_position(&random, (wits_vec3){0, 0, -10}, (wits_vec3){20, 0, 20});
        wits_vec3 to = random_position(&random, (wits_vec3){0, 0, -10}, (wits_vec3){20, 0, 20});
        digest = 3 * digest + ask(table, from, STANDING, to, CROUCHED);
        digest += float_bits(wits_exposure_at(table, to, POSTURE_STANDING));
    }
    return digest;
}

static void its_file_is_read_back_and_never_trusted(void **state) {
    (void)state;
    scene_t scene = make_yard(3);
    visibility_t table = build(&scene, 12);
    uint8_t bytes[1 << 14];
    writer_t writer = {bytes, sizeof bytes, 0};
    wits_write_visibility(&writer, &table);
    assert_in_range(writer.size, 1000, sizeof bytes);
    reader_t reader = {bytes, writer.size, 0, false};
    visibility_t copy = wits_read_visibility(&reader, &memory);
    assert_true(!reader.failed && reader.at == writer.size);
    assert_int_equal(digest_answers(&copy), digest_answers(&table));

    uint32_t refused = 0;
    for (size_t at = 0; at < writer.size; at += at < 60 ? 1 : 13) {
        reader = (reader_t){bytes, at, 0, false};
        assert_true(!wits_read_visibility(&reader, &memory).patch_count && reader.failed);
        uint8_t kept = bytes[at];
        bytes[at] = at % 2 ? 0xFF : kept + 1;
        reader = (reader_t){bytes, writer.size, 0, false};
        copy = wits_read_visibility(&reader, &memory);
        refused += reader.failed;
        digest_answers(&copy);
        bytes[at] = kept;
    }
    assert_true(refused > 50);
    free_scene(&scene);
}

static uint32_t is_never_blocked(void *context, const wits_ray *ray) {
    *(wits_entity *)context = ray->entity;
    return 0;
}

static void a_world_asks_its_senses_and_then_its_ground(void **state) {
    (void)state;
    static const char text[] = "behavior idle { wait }\ncharacter idler { runs idle }\n";
    wits_program *program;
    wits_world *world;
    wits_program_desc desc = {sizeof desc, .sources = &(wits_source){"idle.wits", text, sizeof text - 1},
                              .source_count = 1};
    assert_int_equal(wits_compile(&desc, &program, NULL), WITS_OK);
    assert_int_equal(wits_world_create(&(wits_world_desc){sizeof(wits_world_desc), .program = program}, &world, NULL),
                     WITS_OK);
    wits_ray ray = {.entity = 5, .from = {2, 1, 5}, .to = {18, 1, 5}};
    assert_false(wits_is_sight_blocked(world, &ray));

    scene_t scene = make_yard(3);
    const wits_navmesh *navmesh = scene.navmesh;
    wits_ground_desc ground = {sizeof ground, .navmesh_count = 1, .navmeshes = &navmesh};
    assert_int_equal(wits_set_ground(world, &ground), WITS_OK);
    assert_true(wits_is_sight_blocked(world, &ray));

    wits_entity asked = 0;
    wits_senses_desc senses = {sizeof senses, .context = &asked, .is_blocked = is_never_blocked};
    assert_int_equal(wits_set_senses(world, &senses), WITS_OK);
    assert_false(wits_is_sight_blocked(world, &ray));
    assert_int_equal(asked, 5);

    assert_int_equal(wits_set_senses(world, &(wits_senses_desc){sizeof senses, WITS_RAYS_IN_BATCHES}), WITS_OK);
    assert_true(wits_is_sight_blocked(world, &ray));
    wits_world_destroy(world);
    wits_program_destroy(program);
    free_scene(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fan_sees_what_rays_see),
        cmocka_unit_test(it_agrees_with_rays_among_storeys),
        cmocka_unit_test(it_agrees_with_rays_on_slopes_with_either_axis_up),
        cmocka_unit_test(a_low_wall_hides_only_those_who_crouch),
        cmocka_unit_test(it_is_unsure_of_what_it_was_not_built_for),
        cmocka_unit_test(its_file_is_read_back_and_never_trusted),
        cmocka_unit_test(a_world_asks_its_senses_and_then_its_ground),
    };
    if (setjmp(escape)) return 1;
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
