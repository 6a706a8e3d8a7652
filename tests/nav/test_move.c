// Moving over the ground, and following paths.
#include "scene.h"

TEST(a_body_slides_along_a_wall_and_stops_in_a_corner) {
    scene_t scene = {0};
    add_floor(&scene, 0, 0, 21, 21, 0);
    bake_scene(&scene);
    wits_nav_point body = ground_at(&scene, 5, 0, 5);
    assert_ok(wits_nav_move(scene.query, &body, &(wits_vec3){7, 99, 6}));
    assert_near(distance_in_plane(body.position, (wits_vec3){7, 0, 6}), 0, 1e-5);
    assert_near(body.position.y, 0, 0);
    assert_ok(wits_nav_move(scene.query, &body, &(wits_vec3){12, 0, -10}));
    assert_near(distance_in_plane(body.position, (wits_vec3){12, 0, 0.9f}), 0, 1e-4);
    assert_ok(wits_nav_move(scene.query, &body, &(wits_vec3){3e38f, 0, -3e38f}));
    assert_near(distance_in_plane(body.position, (wits_vec3){20.1f, 0, 0.9f}), 0, 1e-4);
    assert_int_equal(wits_nav_move(scene.query, &body, &(wits_vec3){NAN, 0, 0}), WITS_ERROR_ARGUMENT);
    free_scene(&scene);
}

TEST(a_long_move_does_not_pass_through_a_thin_wall) {
    scene_t scene = {.settings.radius = WITS_NAV_ZERO};
    add_floor(&scene, 0, 0, 20, 20, 0);
    add_block(&scene, (wits_vec3){10, 0, 10}, (wits_vec3){0.01f, 3, 14}, 0);
    bake_scene(&scene);
    wits_nav_point body = ground_at(&scene, 2, 0, 10);
    assert_ok(wits_nav_move(scene.query, &body, &(wits_vec3){18, 0, 10}));
    assert_near(body.position.x, 9.9, 0.31);
    free_scene(&scene);
}

// The ground that a body covers is never longer than the move that was asked for, so it cannot have jumped.
TEST(a_wandering_body_keeps_to_the_ground_and_to_its_storey) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        scene_t scene = make_any(seed);
        bake_scene(&scene);
        uint64_t random = seed;
        wits_nav_point body = random_point(&scene, &random);
        double covered = 0, asked = 0;
        for (int i = 0; i < 3000; i++) {
            if (i % 100 == 0) body = random_point(&scene, &random);
            wits_vec3 way = random_position(&random, (wits_vec3){-1, 0, -1}, (wits_vec3){1, 0, 1});
            wits_vec3 target = vec3_add(body.position, vec3_scale(way, i % 10 ? 0.2f : 4));
            wits_nav_point before = body, found;
            float length = distance_in_plane(before.position, target);
            assert_ok(wits_nav_move(scene.query, &body, &target));
            assert_ok(wits_nav_nearest(scene.navmesh, &body.position, 0, &found));
            require(distance_in_plane(before.position, body.position) <= length + 0.002f, "it went too far");

            wits_nav_path path = {.size = sizeof path};
            assert_ok(wits_nav_find_path(scene.query, &before, &body, &path));
            // A stride may round a corner inside its circle, which is at most the square root of two longer.
            require(path.length <= 1.42f * length + 0.002f, "a move of %g jumped %g", length, path.length);
            covered += path.length, asked += length;
        }
        assert_true(covered > asked / 2);
        free_scene(&scene);
    }
}

static void follow_paths(scene_t *scene, uint64_t random, int count, float shortest_step) {
    bake_scene(scene);
    for (int i = 0; i < count; i++) {
        wits_nav_point body = random_point(scene, &random), end = random_point(scene, &random);
        wits_nav_path path = {.size = sizeof path};
        if (wits_nav_find_path(scene->query, &body, &end, &path)) continue;
        float step = i % 5 ? between(&random, shortest_step, 0.5f) : 1000;
        uint32_t next = 0, steps = 0, allowed = (uint32_t)(path.length * 1.02f / step) + 2;
        for (; next < path.count && steps < allowed; steps++)
            assert_ok(wits_nav_follow(scene->query, &body, path.waypoints, path.count, &next, step));
        require(next == path.count, "stuck before waypoint %u of %u", next, path.count);
        require((float)steps * step >= path.length * 0.98f - 0.05f, "it arrived too soon");
        assert_near(distance_in_plane(body.position, end.position), 0, shortest_step / 5);
        wits_nav_point arrived = body;
        assert_ok(wits_nav_find_path(scene->query, &arrived, &end, &path));
        assert_near(path.length, 0, shortest_step / 5);
    }
    free_scene(scene);
}

TEST(a_body_that_follows_a_path_arrives_on_time) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        scene_t scene = make_any(seed);
        follow_paths(&scene, seed, 100, 0.02f);
    }
}

TEST(and_does_so_where_floats_are_coarse) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        scene_t scene = make_building(seed, 2);
        for (uint32_t i = 0; i < scene.vertex_count; i++)
            scene.vertices[i] = vec3_add(scene.vertices[i], (wits_vec3){100000, 500, -100000});
        follow_paths(&scene, seed, 100, 0.3f);
    }
}

TEST(a_body_that_moves_to_each_waypoint_in_turn_never_sticks) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        scene_t scene = make_building(seed, 3);
        scene.settings.radius = seed % 2 ? 0.3f : 0.6f;
        bake_scene(&scene);
        uint64_t random = seed;
        for (int i = 0; i < 200; i++) {
            wits_nav_point body = random_point(&scene, &random), end = random_point(&scene, &random);
            wits_nav_path path = {.size = sizeof path};
            if (wits_nav_find_path(scene.query, &body, &end, &path)) continue;
            for (uint32_t k = 0; k < path.count; k++) {
                assert_ok(wits_nav_move(scene.query, &body, &path.waypoints[k].position));
                assert_near(distance_in_plane(body.position, path.waypoints[k].position), 0, 0.002);
            }
        }
        free_scene(&scene);
    }
}

TEST(a_waypoint_behind_a_wall_or_overhead_is_not_reached) {
    scene_t scene = {0};
    add_floor(&scene, 0, 0, 20, 20, 0);
    add_floor(&scene, 0, 0, 8, 8, 4);
    add_block(&scene, (wits_vec3){10, 0, 10}, (wits_vec3){0.5f, 3, 14}, 0);
    bake_scene(&scene);
    const wits_nav_point waypoints[] = {ground_at(&scene, 15, 0, 10), ground_at(&scene, 5, 4, 5)};
    for (int i = 0; i < 2; i++) {
        wits_nav_point body = ground_at(&scene, 5, 0, 10);
        uint32_t next = 0;
        assert_ok(wits_nav_follow(scene.query, &body, &waypoints[i], 1, &next, INFINITY));
        assert_int_equal(next, 0);
        assert_true(body.position.x < 10 && body.position.y == 0);
    }
    free_scene(&scene);
}

RUN_TESTS(CASE(a_body_slides_along_a_wall_and_stops_in_a_corner), CASE(a_long_move_does_not_pass_through_a_thin_wall),
          CASE(a_wandering_body_keeps_to_the_ground_and_to_its_storey),
          CASE(a_body_that_follows_a_path_arrives_on_time), CASE(and_does_so_where_floats_are_coarse),
          CASE(a_body_that_moves_to_each_waypoint_in_turn_never_sticks),
          CASE(a_waypoint_behind_a_wall_or_overhead_is_not_reached))
