// Baking: which ground is walkable, the shape of the polygons, the same bits everywhere, and each refusal.
#include "base/bytes.h"
#include "scene.h"
#include "single_tiles.h"

// Bakes and frees the scene.
static bool connects(scene_t *scene, wits_vec3 a, wits_vec3 b) {
    bake_scene(scene);
    bool same = ground_at(scene, a.x, a.y, a.z).island == ground_at(scene, b.x, b.y, b.z).island;
    free_scene(scene);
    return same;
}

static bool passes_door(float width, float height) {
    scene_t scene = {0};
    add_floor(&scene, 0, 0, 20, 20, 0);
    add_block(&scene, (wits_vec3){10, 0, 5 - width / 4}, (wits_vec3){1, 5, 10 - width / 2}, 0);
    add_block(&scene, (wits_vec3){10, 0, 15 + width / 4}, (wits_vec3){1, 5, 10 - width / 2}, 0);
    add_block(&scene, (wits_vec3){10, height, 10}, (wits_vec3){1, 5 - height, width}, 0);
    return connects(&scene, (wits_vec3){3, 0, 10}, (wits_vec3){17, 0, 10});
}

// From one floor to a higher one, over a ramp of the given run, or a step if that is 0.
static bool passes_rise(float run, float rise, wits_nav_settings settings) {
    scene_t scene = {.settings = settings};
    add_floor(&scene, 0, 0, 10, 10, 0);
    add_ramp(&scene, 10, 0, 10 + run, 10, 0, rise);
    add_floor(&scene, 10 + run, 0, 30, 10, rise);
    return connects(&scene, (wits_vec3){3, 0, 5}, (wits_vec3){27, rise, 5});
}

TEST(the_agent_decides_what_connects) {
    assert_true(passes_door(2.1f, 2.5f));
    assert_false(passes_door(1.1f, 2.5f));
    assert_false(passes_door(2.1f, 1.9f));
    assert_true(passes_rise(0, 0.8f, (wits_nav_settings){0}));
    assert_false(passes_rise(0, 1.2f, (wits_nav_settings){0}));
    assert_true(passes_rise(0, 1.2f, (wits_nav_settings){.climb = 1.3f}));
    assert_false(passes_rise(0, 0.5f, (wits_nav_settings){.climb = WITS_NAV_ZERO}));
    assert_true(passes_rise(5, 4.5f, (wits_nav_settings){0}));
    assert_false(passes_rise(5, 5.5f, (wits_nav_settings){0}));
    assert_true(passes_rise(5, 5.5f, (wits_nav_settings){.slope_degrees = 50}));
}

TEST(a_triangle_of_no_area_is_no_wall) {
    const wits_vec3 from = {12.1f, 1.5f, 0}, to = {18.1f, 1.5f, 30}, thirds[] = {from, to, {14.1f, 1.5f, 10}};
    for (uint32_t i = 0; i < COUNT_OF(thirds); i++) {
        scene_t scene = {0};
        add_floor(&scene, 0, 0, 30, 30, 0);
        add_triangle(&scene, from, to, thirds[i]);
        assert_true(connects(&scene, (wits_vec3){5, 0, 15}, (wits_vec3){25, 0, 15}));
    }
}

TEST(a_plain_floor_is_one_rectangle_and_a_table_is_no_ground) {
    scene_t scene = {0};
    add_floor(&scene, -6, -3, 6, 12, 1.5f);
    add_floor(&scene, 0, 0, 3, 3, 6);
    bake_scene(&scene);
    assert_int_equal(scene.info.polygon_count, 1);
    assert_int_equal(scene.info.island_count, 1);
    assert_int_equal(scene.info.triangle_count, 4);
    // Each side loses the radius, and one cell as a ledge.
    assert_near(scene.info.area, 10.2 * 13.2, 0.001);
    assert_near(vec3_length(vec3_subtract(scene.info.low, (wits_vec3){-5.1f, 1.5f, -2.1f})), 0, 1e-5);
    assert_near(vec3_length(vec3_subtract(scene.info.high, (wits_vec3){5.1f, 1.5f, 11.1f})), 0, 1e-5);
    wits_nav_point corner;
    assert_int_equal(wits_nav_get_corner(scene.navmesh, 0, 4, &corner), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_nav_get_polygon(scene.navmesh, 1, &(wits_nav_polygon){.size = 8}), WITS_ERROR_ARGUMENT);
    free_scene(&scene);
}

TEST(the_ground_keeps_its_distance_from_a_pillar) {
    for (int turn = 0; turn < 8; turn++) {
        scene_t scene = {.settings = {.radius = 1, .cell = 0.1f}};
        float angle = 0.2f * (float)turn;
        add_floor(&scene, -8, -8, 8, 8, 0);
        add_block(&scene, (wits_vec3){0, 0, 0}, (wits_vec3){2, 1.5f, 2}, angle);
        bake_scene(&scene);
        wits_nav_point point;
        assert_ok(wits_nav_nearest(scene.navmesh, &(wits_vec3){0, 0, 0}, 5, &point));
        assert_near(vec3_length(point.position), 1 + 1, 0.15);
        free_scene(&scene);
    }
}

static double check_polygon(const scene_t *scene, uint32_t index, wits_nav_polygon *polygon) {
    assert_ok(wits_nav_get_polygon(scene->navmesh, index, polygon));
    assert_true(polygon->corner_count >= 3);
    double area = 0;
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        wits_nav_point a, b, other;
        assert_ok(wits_nav_get_corner(scene->navmesh, index, i, &a));
        assert_ok(wits_nav_get_corner(scene->navmesh, index, (i + 1) % polygon->corner_count, &b));
        wits_vec3 side = vec3_subtract(b.position, a.position);
        for (uint32_t k = 2; k < polygon->corner_count; k++) {
            assert_ok(wits_nav_get_corner(scene->navmesh, index, (i + k) % polygon->corner_count, &other));
            assert_true(vec3_cross(side, vec3_subtract(other.position, a.position)).y > 0.01f);
        }
        area += vec3_cross(side, vec3_subtract(polygon->center.position, a.position)).y / 2;
    }
    assert_near(polygon->area, area, 0.001);
    return area;
}

TEST(every_polygon_is_convex_with_positive_area) {
    for (uint64_t seed = 0; seed < ROUNDS(60); seed++) {
        scene_t scene = make_any(seed);
        wits_nav_volume volumes[12];
        if (seed % 3) scene.settings.tile = 16 + (uint32_t)seed % 19;
        if (seed % 5 > 1) scatter_volumes(&scene, seed, volumes, COUNT_OF(volumes));
        bake_scene(&scene);
        double total = 0, islands[64] = {0};
        assert_in_range(scene.info.island_count, 1, 63);
        for (uint32_t p = 0; p < scene.info.polygon_count; p++) {
            wits_nav_polygon polygon = {.size = sizeof polygon};
            double area = check_polygon(&scene, p, &polygon);
            total += area;
            islands[polygon.center.island] += area;
        }
        assert_near(scene.info.area, total, 0.05);
        for (uint32_t i = 0; i < scene.info.island_count; i++) assert_true(islands[i] > islands[i + 1] - 0.01);
        free_scene(&scene);
    }
}

static uint64_t hash_tile(uint64_t hash, const tile_t *tile) {
    for (const tile_polygon_t *p = tile->polygons; p < tile->polygons + tile->polygon_count; p++)
        hash = hash_word(hash_word(hash_word(hash, p->edge_count), float_bits(p->low)), float_bits(p->high));
    for (const tile_edge_t *e = tile->edges; e < tile->edges + tile->edge_count; e++)
        hash = hash_word(hash_word(hash_word(hash, e->x), e->z), e->twin);
    for (uint32_t i = 0; i < tile->sample_count; i++) hash = hash_word(hash, tile->samples[i]);
    return hash;
}

// Bakes the scene, and hashes its tiles, which are in the local frame.
static uint64_t hash_ground(scene_t *scene) {
    bake_scene(scene);
    uint64_t hash = hash_word(scene->info.polygon_count, float_bits(scene->info.area));
    tiles_t tiles = bake_tiles_singly(scene->navmesh, NULL, 0);
    for (uint32_t i = 0; i < tiles.count; i++) hash = hash_tile(hash, &tiles.items[i]);
    free_tiles(&tiles);
    return hash;
}

// On a grid that floats still hold 100 km away.
static scene_t make_coarse_building(void) {
    scene_t scene = make_building(2, 2);
    for (uint32_t i = 0; i < scene.vertex_count; i++) {
        wits_vec3 *v = &scene.vertices[i];
        *v = (wits_vec3){floorf(v->x * 64) / 64, floorf(v->y * 64) / 64, floorf(v->z * 64) / 64};
    }
    return scene;
}

TEST(place_axis_and_triangle_order_change_nothing) {
    scene_t plain = make_coarse_building(), far = make_coarse_building(), turned = make_coarse_building();
    scene_t reordered = make_coarse_building();
    for (uint32_t i = 0; i < plain.vertex_count; i++) {
        wits_vec3 v = plain.vertices[i];
        far.vertices[i] = vec3_add(v, (wits_vec3){100000, -3000, -100000});
        turned.vertices[i] = (wits_vec3){v.x, -v.z, v.y};
        reordered.indices[i] = plain.vertex_count - 3 - i / 3 * 3 + i % 3;
    }
    turned.settings.up = WITS_NAV_UP_Z;
    uint64_t hash = hash_ground(&plain);
    assert_int_equal(hash_ground(&far), hash);
    assert_int_equal(hash_ground(&turned), hash);
    assert_int_equal(hash_ground(&reordered), hash);

    assert_near(turned.info.low.y, -plain.info.high.z, 0);
    assert_near(turned.info.high.z, plain.info.high.y, 0);
    wits_nav_point point = ground_at(&turned, 5, -35, 4.2f);
    assert_ok(wits_nav_move(turned.query, &point, &(wits_vec3){6, -36, 0}));
    assert_near(vec3_length(vec3_subtract(point.position, (wits_vec3){6, -36, 4})), 0, 1e-4);
    wits_nav_hit hit = {.size = sizeof hit};
    assert_ok(wits_nav_raycast(turned.navmesh, &(wits_vec3){5, -35, 6}, &(wits_vec3){5, -35, 2}, &hit));
    assert_true(hit.normal.z == 1 && hit.position.z == 4);
    scene_t *scenes[] = {&plain, &far, &turned, &reordered};
    for (uint32_t i = 0; i < COUNT_OF(scenes); i++) free_scene(scenes[i]);
}

TEST(a_level_100_km_away_paths_as_at_the_origin) {
    const wits_vec3 away = {100000, 100000, -100000};
    scene_t plain = make_coarse_building(), far = make_coarse_building();
    for (uint32_t i = 0; i < far.vertex_count; i++) far.vertices[i] = vec3_add(far.vertices[i], away);
    plain.settings.tile = far.settings.tile = 32;
    assert_int_equal(hash_ground(&far), hash_ground(&plain));
    uint64_t random = 1;
    for (int i = 0; i < 200; i++) {
        wits_nav_polygon ends[2][2];
        for (int end = 0; end < 2; end++) {
            uint32_t index = pick(&random, plain.info.polygon_count);
            ends[0][end] = ends[1][end] = (wits_nav_polygon){.size = sizeof(wits_nav_polygon)};
            assert_ok(wits_nav_get_polygon(plain.navmesh, index, &ends[0][end]));
            assert_ok(wits_nav_get_polygon(far.navmesh, index, &ends[1][end]));
        }
        wits_nav_path here = {.size = sizeof here}, there = here;
        assert_int_equal(wits_nav_find_path(far.query, &ends[1][0].center, &ends[1][1].center, &there),
                         wits_nav_find_path(plain.query, &ends[0][0].center, &ends[0][1].center, &here));
        assert_near(there.length, here.length, 0.03); // floats are 8 mm apart there
    }
    free_scene(&plain);
    free_scene(&far);
}

TEST(one_stray_far_triangle_does_no_harm) {
    scene_t plain = make_building(3, 2);
    uint64_t hash = hash_ground(&plain);
    for (uint32_t i = 0; i < 2 * 27; i++) {
        wits_vec3 at = {1e6f * (float)(i % 3) - 1e6f, 1e6f * (float)(i / 3 % 3) - 1e6f, 0};
        at.z = 1e6f * (float)(i / 9 % 3) - 1e6f;
        if (vec3_length(at) == 0) continue;
        scene_t scene = make_building(3, 2);
        wits_nav_omissions omissions = {.size = sizeof omissions};
        scene.settings.omissions = &omissions;
        // The whole triangle is far away, or one corner of it.
        wits_vec3 base = i < 27 ? at : (wits_vec3){5, 1, 5};
        add_triangle(&scene, at, vec3_add(base, (wits_vec3){0, 0, 9}), vec3_add(base, (wits_vec3){9, 0, 0}));
        assert_int_equal(hash_ground(&scene), hash);
        assert_int_equal(scene.info.tile_count, plain.info.tile_count);
        assert_memory_equal(&scene.info.low, &plain.info.low, sizeof plain.info.low);
        assert_int_equal(omissions.stray_count, 1);
        assert_int_equal(omissions.first_stray, plain.info.triangle_count);
        free_scene(&scene);
    }
    free_scene(&plain);
}

TEST(a_stray_at_any_distance_changes_no_polygon) {
    const float distances[] = {200.15f, 3000.15f, 6399, 9800, 50000, 1e10f, 3e38f};
    const wits_vec3 ways[] = {{-1, 0, 0}, {0, -1, 0}, {-1, 0, -1}, {1, 0, 1}};
    scene_t plain = {.settings.tile = 16};
    add_floor(&plain, 0, 0, 12, 12, 0);
    uint64_t hash = hash_ground(&plain);
    for (uint32_t i = 0; i < 4 * COUNT_OF(ways) * COUNT_OF(distances); i++) {
        wits_nav_omissions omissions = {.size = sizeof omissions};
        scene_t scene = {.settings = {.tile = 16, .omissions = &omissions}};
        add_floor(&scene, 0, 0, 12, 12, 0);
        wits_vec3 at = vec3_scale(ways[i / 4 % COUNT_OF(ways)], distances[i / 4 / COUNT_OF(ways)]);
        wits_vec3 beside = {at.x + 1, at.y, at.z}, inside = {5, 1, 5};
        // A triangle, a spike from either end, and a prop that has more triangles than the level.
        if (i % 4 == 0) add_triangle(&scene, at, (wits_vec3){at.x, at.y, at.z + 1}, beside);
        if (i % 4 == 1) add_triangle(&scene, at, inside, (wits_vec3){6, 1, 5});
        if (i % 4 == 2) add_triangle(&scene, inside, at, beside);
        if (i % 4 == 3) add_block(&scene, at, (wits_vec3){1, 1, 1}, 0);
        assert_int_equal(hash_ground(&scene), hash);
        assert_int_equal(scene.info.tile_count, plain.info.tile_count);
        assert_int_equal(omissions.stray_count, scene.info.triangle_count - 2);
        free_scene(&scene);
    }
    free_scene(&plain);
}

TEST(far_ground_is_baked_and_does_not_move_the_grid) {
    for (uint32_t i = 0; i < 8; i++) {
        // The doorway and the step are passable only as the voxels fall without the island.
        scene_t scene = {0};
        add_floor(&scene, 0, 0, 30, 30, 0);
        add_block(&scene, (wits_vec3){15.15f, 0, 7.025f}, (wits_vec3){0.3f, 3, 14.05f}, 0);
        add_block(&scene, (wits_vec3){15.15f, 0, 22.825f}, (wits_vec3){0.3f, 3, 14.35f}, 0);
        add_floor(&scene, 22, 0, 30, 30, 0.9f);
        float far = -1000 - 100.05f * (float)i;
        add_floor(&scene, 0, far, 10, far + 10, far);
        bake_scene(&scene);
        assert_int_equal(ground_at(&scene, 5, 0, 15).island, ground_at(&scene, 26, 0.9f, 15).island);
        ground_at(&scene, 5, far, far + 5);
        free_scene(&scene);
    }
    scene_t road = {0};
    add_floor(&road, 0, 0, 30, 30, 0);
    add_floor(&road, -1000, 10, 0, 14, 0);
    assert_true(connects(&road, (wits_vec3){15, 0, 15}, (wits_vec3){-995, 0, 12}));
}

static uint64_t hash_position(uint64_t hash, wits_vec3 v) {
    return hash_word(hash_word(hash_word(hash, float_bits(v.x)), float_bits(v.y)), float_bits(v.z));
}

// The number changes with any change to the method. It must never differ between compilers or CPUs.
TEST(bakes_and_answers_have_the_same_bits_everywhere) {
    uint64_t hash = 0, random = 1;
    for (uint64_t seed = 1; seed < 5; seed++) {
        scene_t scene = make_any(seed);
        hash = hash_word(hash, hash_ground(&scene));
        for (int i = 0; i < 100; i++) {
            wits_nav_point start = random_point(&scene, &random), end;
            wits_vec3 position = random_position(&random, scene.info.low, scene.info.high);
            wits_nav_path path = {.size = sizeof path};
            wits_nav_hit hit = {.size = sizeof hit};
            assert_ok(wits_nav_nearest(scene.navmesh, &position, INFINITY, &end));
            wits_nav_find_path(scene.query, &start, &end, &path);
            for (uint32_t k = 0; k < path.count; k++) hash = hash_position(hash, path.waypoints[k].position);
            wits_nav_raycast(scene.navmesh, &position, &start.position, &hit);
            assert_ok(wits_nav_move(scene.query, &start, &position));
            hash = hash_position(hash_position(hash_word(hash, float_bits(path.length)), hit.position), start.position);
        }
        free_scene(&scene);
    }
    assert_int_equal(hash, UINT64_C(0x809835EB89C73A45));
}

TEST(each_allocation_may_fail) {
    scene_t scene = make_building(1, 2);
    wits_nav_volume volumes[4];
    scatter_volumes(&scene, 1, volumes, COUNT_OF(volumes));
    size_t fail_at = 0;
    for (wits_status status = WITS_ERROR_MEMORY; status;) {
        counted_t counted;
        counted_init(&counted);
        counted.fail_at = ++fail_at;
        wits_error error;
        status = try_bake(&scene, &counted.allocator, &error);
        assert_int_equal(status, counted.allocations >= fail_at ? WITS_ERROR_MEMORY : WITS_OK);
        assert_int_equal(!scene.navmesh, status != WITS_OK);
        if (status) assert_string_equal(error.message, "out of memory");
        wits_nav_destroy(scene.navmesh);
        scene.navmesh = NULL;
        assert_int_equal(counted.live_bytes, 0);
    }
    assert_true(fail_at > 10);
    free_scene(&scene);
}

// Frees the scene.
static void expect_refusal(scene_t *scene, wits_status status, const char *words) {
    wits_error error;
    assert_int_equal(try_bake(scene, NULL, NULL), status);
    assert_int_equal(try_bake(scene, NULL, &error), status);
    assert_contains(error.message, words);
    assert_null(scene->navmesh);
    free_scene(scene);
}

static scene_t make_square(float side) {
    scene_t scene = {0};
    add_floor(&scene, 0, 0, side, side, 0);
    return scene;
}

TEST(broken_geometry_is_named) {
    scene_t scene = {0};
    expect_refusal(&scene, WITS_ERROR_DATA, "no triangles");
    scene = make_square(10);
    scene.vertices[4].y = NAN;
    expect_refusal(&scene, WITS_ERROR_DATA, "a vertex is at (10, nan, 10), which is not a finite position");
    scene = make_square(1e30f);
    expect_refusal(&scene, WITS_ERROR_DATA, "check the scale");
    scene = make_square(10);
    scene.indices[5] = 6;
    expect_refusal(&scene, WITS_ERROR_DATA, "triangle 1 uses vertex 6, but there are only 6 vertices");
    scene = make_square(10);
    paint_triangles(&scene, 1, 64, 0);
    expect_refusal(&scene, WITS_ERROR_DATA, "triangle 1 has surface 64");

    wits_error error;
    wits_nav_geometry geometry = {.triangle_count = 1};
    assert_int_equal(wits_nav_bake(&geometry, NULL, NULL, &scene.navmesh, &error), WITS_ERROR_ARGUMENT);
    assert_contains(error.message, "wits_nav_geometry.size");
    geometry.size = sizeof geometry;
    assert_int_equal(wits_nav_bake(&geometry, NULL, NULL, &scene.navmesh, &error), WITS_ERROR_ARGUMENT);
    assert_contains(error.message, "are null");
    assert_int_equal(wits_nav_bake(NULL, NULL, NULL, &scene.navmesh, &error), WITS_ERROR_ARGUMENT);
}

TEST(a_level_that_is_too_large_points_to_its_scale) {
    scene_t scene = make_square(12000);
    expect_refusal(&scene, WITS_ERROR_LIMIT, "0.01 for centimeters");
    scene = make_square(10);
    add_floor(&scene, 20000, 0, 20008, 8, 0);
    expect_refusal(&scene, WITS_ERROR_LIMIT, "stray triangle");
    scene = make_square(10);
    add_floor(&scene, 0, 0, 8, 8, 7000);
    expect_refusal(&scene, WITS_ERROR_LIMIT, "too tall");
}

TEST(a_level_with_no_ground_names_the_likely_cause) {
    scene_t scene = make_square(0.5f);
    expect_refusal(&scene, WITS_ERROR_DATA, "scale it up");
    scene = make_square(10);
    scene.settings.up = WITS_NAV_UP_Z;
    expect_refusal(&scene, WITS_ERROR_DATA, "with z up, but the floors seem to face y");
    add_triangle(&scene, (wits_vec3){0, 0, 0}, (wits_vec3){20, 0, 0}, (wits_vec3){0, 20, 0});
    expect_refusal(&scene, WITS_ERROR_DATA, "with y up, but the floors seem to face z");
    add_floor(&scene, 10, 0, 0, 10, 0);
    expect_refusal(&scene, WITS_ERROR_DATA, "face down");
    add_ramp(&scene, 0, 0, 10, 10, 0, 20);
    expect_refusal(&scene, WITS_ERROR_DATA, "no triangle is flatter than 45 degrees");
    add_floor(&scene, 0, 0, 30, 1, 0);
    expect_refusal(&scene, WITS_ERROR_DATA, "too narrow or too low");
    add_floor(&scene, 0, 0, 10, 10, 0);
    add_block(&scene, (wits_vec3){5, -1, 5}, (wits_vec3){11, 5, 11}, 0);
    scene.surfaces = calloc(14, 1);
    require(scene.surfaces, "out of memory");
    scene.surfaces[2] = scene.surfaces[3] = WITS_NAV_BLOCKED; // the roof
    expect_refusal(&scene, WITS_ERROR_DATA, "except inside sealed solids");
}

TEST(bad_settings_are_named) {
    const struct {
        wits_nav_settings settings;
        wits_status status;
        const char *words;
    } cases[] = {
        {{.radius = -2}, WITS_ERROR_ARGUMENT, "the radius is -2"},
        {{.cell = NAN}, WITS_ERROR_ARGUMENT, "the cell is nan"},
        {{.cell_height = 1e-6f}, WITS_ERROR_ARGUMENT, "the cell height"},
        {{.slope_degrees = 90}, WITS_ERROR_ARGUMENT, "the slope"},
        {{.height = 0.5f}, WITS_ERROR_ARGUMENT, "the climb (0.9 m) must be less than the height (0.5 m)"},
        {{.tile = 8}, WITS_ERROR_ARGUMENT, "the tile is 8 cells wide"},
        {{.radius = 100}, WITS_ERROR_LIMIT, "use larger cells"},
        {{.up = 2}, WITS_ERROR_ARGUMENT, "the up axis"},
        {{.height = 100, .cell_height = 0.001f}, WITS_ERROR_LIMIT, "raise the cell height"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        scene_t scene = make_square(10);
        scene.settings = cases[i].settings;
        expect_refusal(&scene, cases[i].status, cases[i].words);
    }
}

RUN_TESTS(CASE(the_agent_decides_what_connects), CASE(a_plain_floor_is_one_rectangle_and_a_table_is_no_ground),
          CASE(the_ground_keeps_its_distance_from_a_pillar), CASE(every_polygon_is_convex_with_positive_area),
          CASE(place_axis_and_triangle_order_change_nothing), CASE(bakes_and_answers_have_the_same_bits_everywhere),
          CASE(a_level_100_km_away_paths_as_at_the_origin), CASE(one_stray_far_triangle_does_no_harm),
          CASE(a_stray_at_any_distance_changes_no_polygon), CASE(far_ground_is_baked_and_does_not_move_the_grid),
          CASE(a_triangle_of_no_area_is_no_wall), CASE(each_allocation_may_fail), CASE(broken_geometry_is_named),
          CASE(a_level_that_is_too_large_points_to_its_scale), CASE(a_level_with_no_ground_names_the_likely_cause),
          CASE(bad_settings_are_named))
