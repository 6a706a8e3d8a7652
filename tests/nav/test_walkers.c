// A crowd's walkers on their paths.
#include "nav/crowd/walker.h"
#include "parade.h"

static const wits_walker_settings usual = {0};

static void require_state(const parade_t *parade, uint32_t number, uint32_t state, uint32_t reason) {
    wits_walker_info info = marcher_info(parade, number);
    require(info.state == state && info.reason == reason, "it is in state %u for reason %u, at %f %f", info.state,
            info.reason, (double)info.point.position.x, (double)info.point.position.z);
}

static void walk_alone(const scene_t *scene, uint64_t seed, float radius) {
    for (int trip = 0; trip < 40; trip++) {
        wits_nav_point from = random_point(scene, &seed), to = random_point(scene, &seed);
        // The crowd is given only positions, which in a heap of rubble may be on several shelves at once.
        assert_ok(wits_nav_nearest(scene->navmesh, &(wits_vec3){from.position.x, from.position.y, from.position.z}, 1,
                                   &from));
        assert_ok(wits_nav_nearest(scene->navmesh, &(wits_vec3){to.position.x, to.position.y, to.position.z}, 1, &to));
        wits_nav_path path = {.size = sizeof path};
        bool has_way = !wits_nav_find_path(scene->query, &from, &to, &path);
        parade_t *parade = start_parade(scene->navmesh, NULL);
        add_marcher(parade, from.position, to.position, (wits_walker_settings){.radius = radius});
        run_parade(parade, has_way ? path.length / 3.5f * 1.6f + 2 : TICK / 2);
        require_state(parade, 0, has_way ? WITS_WALKER_ARRIVED : WITS_WALKER_FAILED, has_way ? 0 : WITS_WALKER_NO_WAY);
        if (has_way) {
            assert_true(vec3_length(vec3_subtract(parade->positions[0], to.position)) < 1);
            require(parade->walked[0] < (radius < 0.5f ? 1.6f : 1.25f) * path.length + 1, "%f m for %f",
                    (double)parade->walked[0], (double)path.length);
        }
        end_parade(parade);
    }
}

TEST(a_lone_walker_arrives_in_good_time_or_says_that_there_is_no_way) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        scene_t scene = make_any(seed);
        bake_scene(&scene);
        walk_alone(&scene, seed, seed % 2 ? 0.2f : 0.6f);
        free_scene(&scene);
    }
}

TEST(and_does_so_far_from_the_origin) {
    scene_t scene = make_building(3, 2);
    for (uint32_t i = 0; i < scene.vertex_count; i++)
        scene.vertices[i] = vec3_add(scene.vertices[i], (wits_vec3){1e5f, 0, -1e5f});
    bake_scene(&scene);
    walk_alone(&scene, 3, 0.6f);
    free_scene(&scene);
}

TEST(a_walker_keeps_to_its_speed_and_acceleration_and_stops_on_its_goal) {
    scene_t scene = make_doorway(4);
    parade_t *parade = start_parade(scene.navmesh, NULL);
    add_marcher(parade, (wits_vec3){-10, 0, 8}, (wits_vec3){10, 0, 8},
                (wits_walker_settings){.speed = 2, .acceleration = 5});
    wits_vec3 before = {0};
    float fastest = 0;
    while (parade->seconds < 18) {
        wits_vec3 was = parade->positions[0];
        step_parade(parade, TICK);
        wits_vec3 velocity = vec3_scale(vec3_subtract(parade->positions[0], was), 1 / TICK);
        assert_true(distance_in_plane(velocity, before) <= 5.1f * TICK);
        fastest = MAX(fastest, distance_in_plane(velocity, (wits_vec3){0}));
        before = velocity;
    }
    assert_near(fastest, 2, 0.01);
    assert_true(vec3_length(before) == 0 && distance_in_plane(parade->positions[0], parade->goals[0]) <= 0.15f);
    end_parade(parade);
    free_scene(&scene);
}

TEST(a_walker_that_is_carried_off_its_way_finds_another) {
    scene_t scene = make_building(5, 2);
    bake_scene(&scene);
    uint64_t random = 5;
    for (int trip = 0; trip < 20;) {
        wits_nav_point places[3];
        for (int i = 0; i < 3; i++) places[i] = random_point(&scene, &random);
        if (places[0].island || places[1].island || places[2].island) continue;
        parade_t *parade = start_parade(scene.navmesh, &(wits_crowd_settings){.size = sizeof(wits_crowd_settings)});
        add_marcher(parade, places[0].position, places[1].position, usual);
        if (!run_parade(parade, 1)) {
            parade->grounds[0] = places[2];
            parade->positions[0] = places[2].position;
            trip++;
        }
        assert_true(run_parade(parade, 50));
        require_state(parade, 0, WITS_WALKER_ARRIVED, 0);
        assert_true(vec3_length(vec3_subtract(parade->positions[0], places[1].position)) < 0.5f);
        end_parade(parade);
    }
    free_scene(&scene);
}

TEST(a_walker_gives_up_when_stuck_or_without_ground) {
    scene_t scene = make_corridor(2);
    parade_t *parade = start_parade(scene.navmesh, NULL);
    add_marcher(parade, (wits_vec3){-5, 0, 0}, (wits_vec3){5, 0, 0}, (wits_walker_settings){.patience = 3});
    add_stander(parade, (wits_vec3){0}, (wits_walker_settings){.flags = WITS_WALKER_FIXED});
    assert_false(run_parade(parade, 3.5f));
    assert_true(run_parade(parade, 4));
    require_state(parade, 0, WITS_WALKER_FAILED, WITS_WALKER_STUCK);
    assert_true(parade->closest >= 0.99f);

    assert_ok(wits_crowd_set_goal(parade->crowd, parade->walkers[0], &(wits_vec3){-9, 0, 0}, 0));
    assert_ok(wits_crowd_set_positions(parade->crowd, parade->walkers, &(wits_vec3){0, 0, 50}, 1));
    step_parade(parade, TICK);
    require_state(parade, 0, WITS_WALKER_FAILED, WITS_WALKER_NO_GROUND);
    end_parade(parade);
    free_scene(&scene);
}

TEST(a_chaser_catches_a_goal_that_moves_in_every_update) {
    scene_t scene = make_doorway(3);
    parade_t *parade = start_parade(scene.navmesh, NULL);
    add_stander(parade, (wits_vec3){-10, 0, 8}, (wits_walker_settings){.patience = 2});
    wits_vec3 prey = {2, 0, 8};
    do {
        prey.x += TICK;
        assert_true(parade->seconds < 12);
        assert_ok(wits_crowd_set_goal(parade->crowd, parade->walkers[0], &prey, 1));
    } while (!run_parade(parade, TICK / 2));
    require_state(parade, 0, WITS_WALKER_ARRIVED, 0);
    assert_true(distance_in_plane(parade->positions[0], prey) <= 1);
    end_parade(parade);
    free_scene(&scene);
}

TEST(walkers_wait_at_a_link_until_the_game_has_taken_them_across) {
    const wits_nav_link jump = {.size = sizeof jump, .id = 7, .from = {-3, 0, 0}, .to = {3, 0, 0}};
    scene_t scene = {.links = &jump, .link_count = 1};
    add_floor(&scene, -20, -8, -2, 8, 0);
    add_floor(&scene, 2, -8, 20, 8, 0);
    bake_scene(&scene);
    parade_t *parade = start_parade(scene.navmesh, NULL);
    for (int i = -2; i <= 2; i++)
        add_marcher(parade, (wits_vec3){-10, 0, 2 * (float)i}, (wits_vec3){10, 0, 2 * (float)i}, usual);
    assert_int_equal(wits_crowd_finish_link(parade->crowd, parade->walkers[0]), WITS_ERROR_ARGUMENT);
    uint32_t waited[5] = {0};
    while (parade->seconds < 20) {
        step_parade(parade, TICK);
        for (uint32_t i = 0; i < 5; i++) {
            wits_walker_info info = marcher_info(parade, i);
            if (info.state != WITS_WALKER_AT_LINK) continue;
            assert_true(info.link == 7 && distance_in_plane(info.link_end, jump.to) < 0.01f);
            assert_true(distance_in_plane(parade->positions[i], jump.from) <= 0.61f && vec3_length(info.velocity) == 0);
            if (++waited[i] == 20) assert_ok(wits_crowd_finish_link(parade->crowd, parade->walkers[i]));
        }
    }
    for (uint32_t i = 0; i < 5; i++) {
        assert_int_equal(waited[i], 20);
        assert_true(distance_in_plane(parade->positions[i], parade->goals[i]) < 0.5f);
    }
    end_parade(parade);
    free_scene(&scene);
}

static void set_volume(wits_navmesh *navmesh, uint64_t id, wits_vec3 center, wits_vec3 half_size, uint32_t surface) {
    wits_nav_volume volume = {
        .size = sizeof volume, .id = id, .center = center, .half_size = half_size, .surface = surface};
    assert_ok(wits_nav_set_volume(navmesh, &volume, NULL));
    assert_ok(wits_nav_update(navmesh, UINT32_MAX, NULL, NULL));
}

TEST(paths_are_repaired_when_the_ground_changes) {
    scene_t scene = make_corridor(16);
    wits_navmesh *navmesh;
    assert_ok(wits_nav_copy(scene.navmesh, NULL, &navmesh, NULL));
    parade_t *parade = start_parade(navmesh, NULL);
    add_marcher(parade, (wits_vec3){-12, 0, 0}, (wits_vec3){12, 0, 0}, usual);
    add_stander(parade, (wits_vec3){0.5f, 0, 0}, usual);
    run_parade(parade, 1);
    set_volume(navmesh, 1, (wits_vec3){0, 1, 0}, (wits_vec3){1, 2, 4}, WITS_NAV_BLOCKED);
    run_parade(parade, 1.5f * TICK);
    assert_true(fabsf(marcher_info(parade, 0).next_turn.z) > 4);
    assert_true(run_parade(parade, 8));
    require_state(parade, 0, WITS_WALKER_ARRIVED, 0);
    assert_true(parade->positions[1].x > 1.3f); // it has walked out from under the obstacle

    assert_ok(wits_crowd_set_goal(parade->crowd, parade->walkers[0], &(wits_vec3){-12, 0, 0}, 0));
    run_parade(parade, 1);
    set_volume(navmesh, 2, (wits_vec3){-6, 1, 0}, (wits_vec3){1, 2, 9}, WITS_NAV_BLOCKED);
    assert_true(run_parade(parade, 1.5f * TICK));
    require_state(parade, 0, WITS_WALKER_FAILED, WITS_WALKER_NO_WAY);
    end_parade(parade);
    wits_nav_destroy(navmesh);
    free_scene(&scene);
}

TEST(each_walker_goes_by_its_own_filter) {
    const wits_nav_volume pond = {.size = sizeof pond, .id = 1, .half_size = {3, 2, 4}, .surface = 5};
    scene_t scene = {.volumes = &pond, .volume_count = 1};
    add_floor(&scene, -15, -8, 15, 8, 0);
    bake_scene(&scene);
    const float costs[] = {1, 20, INFINITY};
    for (uint32_t i = 0; i < COUNT_OF(costs); i++) {
        parade_t *parade = start_parade(scene.navmesh, NULL);
        assert_ok(
            wits_crowd_set_filter(parade->crowd, 3, &(wits_nav_filter){sizeof(wits_nav_filter), .costs[5] = costs[i]}));
        add_marcher(parade, (wits_vec3){-12, 0, 1}, (wits_vec3){12, 0, 1}, (wits_walker_settings){.filter = 3});
        bool is_wet = false;
        while (!run_parade(parade, TICK / 2))
            is_wet |= fabsf(parade->positions[0].x) < 2.7f && fabsf(parade->positions[0].z) < 3.7f;
        require_state(parade, 0, WITS_WALKER_ARRIVED, 0);
        assert_int_equal(is_wet, i == 0);
        end_parade(parade);
    }
    free_scene(&scene);
}

TEST(under_a_limit_walkers_take_turns_for_paths) {
    scene_t scene = make_doorway(4);
    wits_crowd_settings settings = {.size = sizeof settings, .flags = WITS_CROWD_MOVES_BODIES, .paths_per_update = 2};
    parade_t *parade = start_parade(scene.navmesh, &settings);
    face_off(parade, 5, 0, usual);
    for (uint32_t step = 1; step <= 5; step++) {
        // The first keeps asking, and must not starve the rest.
        assert_ok(wits_crowd_set_goal(parade->crowd, parade->walkers[0], &(wits_vec3){9, 0, (float)step}, 0));
        step_parade(parade, TICK);
        for (uint32_t i = 0; i < parade->count; i++)
            assert_int_equal(marcher_info(parade, i).distance_left > 0, i < 2 * step);
    }
    end_parade(parade);
    free_scene(&scene);
}

// A field with a block in it, whose ground ends at x = 0 and z = 0 and from there lies toward both.
static scene_t make_block_in_field(void) {
    scene_t scene = {.settings = {.radius = WITS_NAV_ZERO, .cell = 0.25f}};
    add_floor(&scene, -20, -20, 20, 20, 0);
    add_block(&scene, (wits_vec3){1, 0, 2}, (wits_vec3){1.9f, 3, 3.9f}, 0);
    bake_scene(&scene);
    return scene;
}

// It stands at `position`, on a route of the test's own, until it arrives or wants another or the time is up.
static walker_t follow_route(const scene_t *scene, const wits_vec3 route[3], wits_vec3 position, wits_vec3 velocity) {
    wits_allocator allocator;
    assert_ok(wits_adopt_allocator(&allocator, NULL, NULL));
    const wits_walker_settings quick = {.radius = 0.4f, .speed = 4.5f, .acceleration = 12};
    walker_t walker = wits_make_walker(scene->navmesh, &quick, position);
    wits_send_walker(&walker, &(wits_nav_point){.position = route[2]}, 0);
    wits_give_route(&walker, &(route_t){.positions = route, .stride = sizeof(wits_vec3), .count = 3});
    walker.velocity = velocity;
    crowd_scratch_t scratch = {0};
    const wits_jobs jobs = {.threads = 1};
    const crowd_step_t step = {&walker, 1, 0.05f, scene->navmesh, .jobs = &jobs, .moves_bodies = true};
    for (int i = 0; i < 100 && walker.state == WITS_WALKER_GOING && !(walker.flags & WALKER_WANTS_PATH); i++)
        assert_ok(wits_step_walkers(&step, &scratch, &allocator));
    wits_free_crowd_scratch(&scratch, &allocator);
    return walker;
}

TEST(a_walker_does_not_circle_a_turn_whose_wall_is_on_the_outside) {
    scene_t scene = make_block_in_field();
    const wits_vec3 route[3] = {{-1.2f, 0, 0}, {0, 0, 0}, {5, 0, -5}};
    uint64_t random = 1;
    for (int i = 0; i < 100; i++) {
        wits_vec3 start = random_position(&random, (wits_vec3){-2, 0, -1}, (wits_vec3){-1, 0, 0});
        walker_t walker = follow_route(&scene, route, start, (wits_vec3){0});
        require(walker.state == WITS_WALKER_ARRIVED || (walker.flags & WALKER_WANTS_PATH), "from %f %f",
                (double)start.x, (double)start.z);
    }
    free_scene(&scene);
}

TEST(a_walker_that_drifts_behind_a_grazed_corner_does_not_turn_back) {
    scene_t scene = make_block_in_field();
    const wits_vec3 route[3] = {{-3, 0, -0.05f}, {10, 0, -0.05f}, {12, 0, 8}};
    walker_t walker = follow_route(&scene, route, (wits_vec3){-2.9f, 0, -0.05f}, (wits_vec3){2, 0, 4});
    assert_true(walker.flags & WALKER_WANTS_PATH);
    assert_int_equal(walker.turn_count, 2);
    free_scene(&scene);
}

TEST(a_chaser_is_stuck_only_if_it_is_held_up_itself) {
    scene_t scene = make_corridor(2);
    for (int is_blocked = 0; is_blocked < 2; is_blocked++) {
        parade_t *parade = start_parade(scene.navmesh, NULL);
        add_stander(parade, (wits_vec3){-13, 0, 0}, (wits_walker_settings){.speed = 2, .patience = 2});
        if (is_blocked) add_stander(parade, (wits_vec3){-11, 0, 0}, (wits_walker_settings){.flags = WITS_WALKER_FIXED});
        do {
            wits_vec3 prey = {is_blocked ? 12 - 2 * parade->seconds : 2 * parade->seconds - 8, 0, 0};
            assert_ok(wits_crowd_set_goal(parade->crowd, parade->walkers[0], &prey, 0));
        } while (!run_parade(parade, TICK / 2) && parade->seconds < 8);
        require_state(parade, 0, is_blocked ? WITS_WALKER_FAILED : WITS_WALKER_GOING,
                      is_blocked ? WITS_WALKER_STUCK : 0);
        end_parade(parade);
    }
    free_scene(&scene);
}

TEST(a_fast_chaser_does_not_hang_back_from_a_goal_that_runs) {
    scene_t scene = make_corridor(6);
    for (int pace = 1; pace <= 5; pace++) {
        parade_t *parade = start_parade(scene.navmesh, NULL);
        add_stander(parade, (wits_vec3){-13, 0, 0}, (wits_walker_settings){.speed = 8, .acceleration = 14});
        do {
            wits_vec3 prey = {(float)pace * parade->seconds - 10, 0, 0};
            assert_true(parade->seconds < 3.5f);
            assert_ok(wits_crowd_set_goal(parade->crowd, parade->walkers[0], &prey, 0.5f));
        } while (!run_parade(parade, TICK / 2));
        require_state(parade, 0, WITS_WALKER_ARRIVED, 0);
        end_parade(parade);
    }
    free_scene(&scene);
}

TEST(with_no_navmesh_a_walker_asks_again_when_displaced_or_held) {
    enum { LEFT_ALONE, FALLS, FALLS_AT_THE_END, CARRIED_OFF, HELD, WAYS };
    wits_allocator allocator;
    assert_ok(wits_adopt_allocator(&allocator, NULL, NULL));
    const wits_vec3 ends[] = {{0, 6, 0}, {20, 6, 0}};
    const wits_jobs jobs = {.threads = 1};
    crowd_scratch_t scratch = {0};
    for (int way = 0; way < WAYS; way++) {
        walker_t walker = wits_make_walker(NULL, &usual, ends[0]);
        wits_send_walker(&walker, &(wits_nav_point){.position = ends[1]}, 0);
        wits_give_route(&walker, &(route_t){.positions = ends, .stride = sizeof *ends, .count = 2});
        crowd_step_t step = {&walker, 1, TICK, .up = WITS_NAV_UP_Y, .jobs = &jobs, .moves_bodies = true};
        for (int i = 0; i < 240; i++) {
            if (way == FALLS && i == 30) walker.position.y = 0;
            if (way == FALLS_AT_THE_END && walker.position.x > 19.8f) walker.position.y = 0;
            if (way == CARRIED_OFF && i == 30) walker.position.z = 30;
            if (way == HELD) walker.position.x = MIN(walker.position.x, 10.0f);
            assert_ok(wits_step_walkers(&step, &scratch, &allocator));
        }
        assert_int_equal(walker.state, way == LEFT_ALONE ? WITS_WALKER_ARRIVED : WITS_WALKER_GOING);
        assert_int_equal(walker.flags & WALKER_WANTS_PATH, way == LEFT_ALONE ? 0 : WALKER_WANTS_PATH);
    }
    wits_free_crowd_scratch(&scratch, &allocator);
}

TEST(a_chaser_arrives_when_it_touches_the_body_that_it_is_after) {
    scene_t scene = make_corridor(6);
    parade_t *parade = start_parade(scene.navmesh, NULL);
    add_stander(parade, (wits_vec3){-13, 0, 0}, (wits_walker_settings){.speed = 8, .acceleration = 14});
    add_stander(parade, (wits_vec3){-10, 0, 0}, (wits_walker_settings){.flags = WITS_WALKER_FIXED, .speed = 5});
    do {
        wits_vec3 prey = {5 * parade->seconds - 10, 0, 0};
        assert_true(parade->seconds < 3);
        assert_ok(wits_crowd_set_positions(parade->crowd, &parade->walkers[1], &prey, 1));
        assert_ok(wits_crowd_set_velocity(parade->crowd, parade->walkers[1], &(wits_vec3){5, 0, 0}));
        assert_ok(wits_crowd_set_goal(parade->crowd, parade->walkers[0], &prey, 0));
    } while (!run_parade(parade, TICK / 2));
    require_state(parade, 0, WITS_WALKER_ARRIVED, WITS_WALKER_CROWDED);
    end_parade(parade);
    free_scene(&scene);
}

RUN_TESTS(CASE(a_lone_walker_arrives_in_good_time_or_says_that_there_is_no_way), CASE(and_does_so_far_from_the_origin),
          CASE(a_walker_keeps_to_its_speed_and_acceleration_and_stops_on_its_goal),
          CASE(a_walker_that_is_carried_off_its_way_finds_another),
          CASE(a_walker_gives_up_when_stuck_or_without_ground),
          CASE(a_chaser_catches_a_goal_that_moves_in_every_update),
          CASE(walkers_wait_at_a_link_until_the_game_has_taken_them_across),
          CASE(paths_are_repaired_when_the_ground_changes), CASE(each_walker_goes_by_its_own_filter),
          CASE(under_a_limit_walkers_take_turns_for_paths),
          CASE(a_walker_does_not_circle_a_turn_whose_wall_is_on_the_outside),
          CASE(a_walker_that_drifts_behind_a_grazed_corner_does_not_turn_back),
          CASE(a_chaser_is_stuck_only_if_it_is_held_up_itself),
          CASE(a_fast_chaser_does_not_hang_back_from_a_goal_that_runs),
          CASE(with_no_navmesh_a_walker_asks_again_when_displaced_or_held),
          CASE(a_chaser_arrives_when_it_touches_the_body_that_it_is_after))
