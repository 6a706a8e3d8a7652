// Rays along the ground, and random points.
#include "oracle.h"
#include "yard.h"

TEST(a_ray_along_the_ground_stops_where_the_ground_does) {
    uint32_t blocked = 0, held = 0;
    for (uint64_t seed = 0; seed < 4; seed++) {
        yard_t yard = make_yard(seed);
        bake_yard(&yard);
        scene_t *scene = &yard.scene;
        wits_nav_filter filter = {.size = sizeof filter, .excluded_flags = seed % 2 ? YARD_LOCKED : 0};
        assert_ok(wits_nav_set_filter(scene->query, &filter, NULL));
        oracle_t *oracle = make_filtered_oracle(scene->navmesh, &filter);
        uint64_t random = seed;
        for (int i = 0; i < 300; i++) {
            wits_nav_point start = open_point(scene, &random), end = open_point(scene, &random);
            wits_nav_walk walk = {.size = sizeof walk};
            assert_ok(wits_nav_walk_ray(scene->query, &start, &end.position, &walk));
            assert_true(is_walkable(oracle, start, walk.end, 0.002));
            assert_near(walk.distance, distance_in_plane(start.position, walk.end.position), 0.001);
            if (!walk.is_blocked) {
                assert_near(distance_in_plane(walk.end.position, end.position), 0, 0.001);
                continue;
            }
            blocked++;
            assert_false(is_walkable(oracle, start, end, 1e-5));
            assert_near(vec3_length(walk.normal), 1, 1e-5);
            assert_true(vec3_dot(walk.normal, vec3_subtract(end.position, start.position)) < 1e-4);
            wits_nav_point pushed = walk.end;
            wits_vec3 behind = vec3_add(walk.end.position, vec3_scale(walk.normal, -0.01f));
            assert_ok(wits_nav_move(scene->query, &pushed, &behind));
            held += distance_in_plane(pushed.position, walk.end.position) < 0.001f;
        }
        free_oracle(oracle);
        free_scene(scene);
    }
    assert_in_range(blocked, 300, 1100);
    assert_true(held > blocked * 3 / 4); // pushing into a wall gets nowhere, except at a corner
}

TEST(a_ray_gives_the_normal_of_the_wall) {
    scene_t scene = {0};
    add_floor(&scene, 0, 0, 20, 20, 0);
    bake_scene(&scene);
    wits_nav_point start = ground_at(&scene, 10, 0, 10);
    wits_nav_walk walk = {.size = sizeof walk};
    assert_ok(wits_nav_walk_ray(scene.query, &start, &(wits_vec3){12, 0, -1000}, &walk));
    assert_true(walk.is_blocked);
    assert_near(walk.distance, 9.2, 0.3);
    assert_near(walk.normal.z, 1, 0.01);
    assert_int_equal(wits_nav_walk_ray(scene.query, &start, &(wits_vec3){NAN, 0, 0}, &walk), WITS_ERROR_ARGUMENT);
    free_scene(&scene);
}

// Compares how many draws fall in each square of 5 m with how many points of a lattice do that are near enough.
static void check_evenness(const scene_t *scene, wits_nav_point start, float radius) {
    enum { DRAWS = 8000, LATTICE = 200, SQUARES = 8 };
    static wits_nav_point lattice[LATTICE * LATTICE];
    static float costs[LATTICE * LATTICE];
    uint32_t count = 0;
    for (int x = 0; x < LATTICE; x++) {
        for (int z = 0; z < LATTICE; z++) {
            wits_vec3 at = {((float)x + 0.5f) / 5, 0, ((float)z + 0.5f) / 5};
            count += !wits_nav_nearest(scene->navmesh, &at, 0, &lattice[count]);
        }
    }
    assert_ok(wits_nav_find_costs(scene->query, &start, lattice, count, radius, costs));
    double expected[SQUARES][SQUARES] = {{0}}, drawn[SQUARES][SQUARES] = {{0}}, total = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (costs[i] < INFINITY) expected[(int)lattice[i].position.x / 5][(int)lattice[i].position.z / 5]++, total++;
    }
    uint64_t random = 5;
    for (int i = 0; i < DRAWS; i++) {
        wits_nav_point point;
        wits_nav_path path = {.size = sizeof path};
        assert_ok(wits_nav_random_point(scene->query, &start, radius, &random, &point));
        drawn[(int)point.position.x / 5][(int)point.position.z / 5]++;
        if (i % 8) continue;
        assert_ok(wits_nav_find_path(scene->query, &start, &point, &path));
        assert_true(path.length <= radius + 0.01f);
    }
    for (int i = 0; i < SQUARES * SQUARES; i++) {
        double share = expected[i / SQUARES][i % SQUARES] / total * DRAWS;
        assert_near(drawn[i / SQUARES][i % SQUARES], share, 4 * sqrt(share) + 0.03 * share + 6);
    }
}

TEST(random_points_are_even_over_what_can_be_reached) {
    yard_t yard = make_yard(3);
    bake_yard(&yard);
    scene_t *scene = &yard.scene;
    wits_nav_point start, point;
    for (uint32_t flags = 0; flags <= YARD_LOCKED; flags += YARD_LOCKED) {
        wits_nav_filter filter = {.size = sizeof filter, .excluded_flags = flags};
        assert_ok(wits_nav_set_filter(scene->query, &filter, NULL));
        assert_ok(wits_nav_nearest_open(scene->query, &(wits_vec3){20, 0, 20}, 20, &start));
        check_evenness(scene, start, INFINITY);
        check_evenness(scene, start, 12);
    }
    assert_ok(wits_nav_random_point(scene->query, &start, 0, &(uint64_t){1}, &point));
    assert_near(distance_in_plane(point.position, start.position), 0, 0.001);
    assert_int_equal(wits_nav_random_point(scene->query, &start, NAN, &(uint64_t){1}, &point), WITS_ERROR_ARGUMENT);
    free_scene(scene);
}

RUN_TESTS(CASE(a_ray_along_the_ground_stops_where_the_ground_does), CASE(a_ray_gives_the_normal_of_the_wall),
          CASE(random_points_are_even_over_what_can_be_reached))
