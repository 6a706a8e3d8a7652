// Walkers among each other, judged from their positions.
#include "parade.h"

static const wits_walker_settings usual = {0}, rigid = {.flags = WITS_WALKER_RIGID},
                                  fixed = {.flags = WITS_WALKER_FIXED};

static scene_t make_square(void) {
    scene_t scene = {0};
    add_floor(&scene, -25, -25, 25, 25, 0);
    bake_scene(&scene);
    return scene;
}

// Those who arrive early may be nudged by the rest, so each need only have stood on its goal at some time.
static void require_arrivals(parade_t *parade, float seconds, float within) {
    bool has_been[MOST_MARCHERS] = {0};
    for (uint32_t count = 0; count < parade->count;) {
        require(parade->seconds < seconds, "only %u of %u arrived", count, parade->count);
        step_parade(parade, TICK);
        for (uint32_t i = 0; i < parade->count; i++) {
            if (has_been[i] || distance_in_plane(parade->positions[i], parade->goals[i]) > within) continue;
            has_been[i] = true;
            count++;
        }
    }
}

// Seed 0 is exactly symmetric.
static void meet_head_on(const scene_t *scene, uint64_t seed, float angle) {
    parade_t *parade = start_parade(scene->navmesh, NULL);
    wits_vec3 end = {10 * wits_cos(angle), 0, 10 * wits_sin(angle)}, other = vec3_scale(end, -1);
    wits_vec3 aside = {0, 0, seed ? between(&seed, -0.5f, 0.5f) : 0};
    add_marcher(parade, vec3_add(end, aside), vec3_add(other, aside), usual);
    add_marcher(parade, other, end, usual);
    require_arrivals(parade, 7, 0.2f);
    require(parade->closest >= 0.99f, "they came to %f", (double)parade->closest);
    assert_true(parade->walked[0] < 21 && parade->walked[1] < 21);
    end_parade(parade);
}

TEST(agents_pass_each_other_head_on) {
    scene_t square = make_square(), corridor = make_corridor(3.3f);
    for (uint64_t seed = 0; seed < 24; seed++) {
        meet_head_on(&square, seed, 0);
        meet_head_on(&square, 0, 0.2618f * (float)seed);
        meet_head_on(&corridor, seed, 0);
    }
    free_scene(&square);
    free_scene(&corridor);
}

TEST(agents_get_round_one_standing_still) {
    scene_t scenes[] = {make_square(), make_corridor(4.5f)};
    for (uint64_t seed = 0; seed < 60; seed++) {
        parade_t *parade = start_parade(scenes[seed % 2].navmesh, NULL);
        uint64_t random = seed;
        float aside = seed < 4 ? 0 : between(&random, -1, 1);
        add_marcher(parade, (wits_vec3){-10, 0, aside}, (wits_vec3){10, 0, aside}, usual);
        add_stander(parade, (wits_vec3){0, 0, aside * between(&random, 0, 1.3f)}, seed / 2 % 2 ? fixed : usual);
        require_arrivals(parade, 7, 0.2f);
        require(parade->closest >= 0.99f, "seed %d came to %f", (int)seed, (double)parade->closest);
        require(parade->walked[1] <= (seed / 2 % 2 ? 1e-4f : 0.3f), "seed %d shoved it %f m", (int)seed,
                (double)parade->walked[1]);
        end_parade(parade);
    }
    free_scene(&scenes[0]);
    free_scene(&scenes[1]);
}

TEST(agents_get_round_a_row_that_will_not_move) {
    scene_t scene = make_square();
    for (uint64_t seed = 0; seed < 20; seed++) {
        parade_t *parade = start_parade(scene.navmesh, NULL);
        uint64_t random = seed;
        float aside = between(&random, -2, 2);
        add_marcher(parade, (wits_vec3){-10, 0, aside}, (wits_vec3){10, 0, aside}, usual);
        for (int i = -3; i <= 3; i++) add_stander(parade, (wits_vec3){0, 0, 1.3f * (float)i}, fixed);
        require_arrivals(parade, 15, 0.2f);
        assert_true(parade->closest >= 0.99f);
        end_parade(parade);
    }
    free_scene(&scene);
}

TEST(agents_clear_a_doorway_from_both_sides) {
    const float widths[] = {1.9f, 3}; // for one at a time, and for two
    for (uint32_t i = 0; i < COUNT_OF(widths); i++) {
        scene_t scene = make_doorway(widths[i]);
        for (uint64_t seed = 0; seed < 12; seed++) {
            parade_t *parade = start_parade(scene.navmesh, NULL);
            face_off(parade, 10, seed, usual);
            require_arrivals(parade, 25, 1.5f);
            end_parade(parade);

            parade = start_parade(scene.navmesh, NULL);
            face_off(parade, 10, seed, rigid);
            require_arrivals(parade, i ? 35 : 70, 1.5f);
            require(parade->closest >= 0.9f, "they came to %f", (double)parade->closest);
            end_parade(parade);
        }
        free_scene(&scene);
    }
}

TEST(one_backs_out_of_a_passage_that_is_too_narrow_for_two) {
    scene_t scene = {0};
    add_floor(&scene, -15, -6, -3, 6, 0);
    add_floor(&scene, -3, -1, 3, 1, 0);
    add_floor(&scene, 3, -6, 15, 6, 0);
    bake_scene(&scene);
    for (uint32_t priority = 0; priority < 3; priority++) {
        parade_t *parade = start_parade(scene.navmesh, NULL);
        wits_walker_settings first = rigid, second = rigid;
        first.priority = 1;
        second.priority = priority;
        add_marcher(parade, (wits_vec3){-10, 0, 0}, (wits_vec3){10, 0, 0}, first);
        add_marcher(parade, (wits_vec3){10, 0, 0}, (wits_vec3){-10, 0, 0}, second);
        require_arrivals(parade, 20, 0.2f);
        assert_true(parade->closest >= 0.95f);
        if (priority != 1) assert_true(parade->walked[priority / 2] + 4 < parade->walked[1 - priority / 2]);
        end_parade(parade);
    }
    free_scene(&scene);
}

TEST(a_ring_crosses_through_its_center) {
    scene_t scene = make_square();
    for (uint32_t count = 3; count < 40; count += 7) {
        parade_t *parade = start_parade(scene.navmesh, NULL);
        for (uint32_t i = 0; i < count; i++) {
            float angle = 6.2831853f * (float)i / (float)count;
            wits_vec3 at = {15 * wits_cos(angle), 0, 15 * wits_sin(angle)};
            wits_walker_settings settings = rigid;
            settings.radius = count % 2 ? 0.3f + 0.35f * (float)(i % 3) : 0;
            add_marcher(parade, at, vec3_scale(at, -1), settings);
        }
        require_arrivals(parade, 20, 0.5f);
        require(parade->closest >= 0.9f, "%u came to %f", count, (double)parade->closest);
        end_parade(parade);
    }
    free_scene(&scene);
}

TEST(many_settle_round_one_goal_and_come_to_rest) {
    scene_t scene = make_square();
    parade_t *parade = start_parade(scene.navmesh, NULL);
    const wits_vec3 goal = {10, 0, 0};
    for (uint32_t row = 0; row < 8; row++) {
        for (uint32_t i = 0; i < 8; i++)
            add_marcher(parade, (wits_vec3){-20 + 1.6f * (float)row, 0, 1.6f * (float)i - 6}, goal, usual);
    }
    assert_true(run_parade(parade, 20));
    for (int i = 0; i < 90; i++) step_parade(parade, TICK);
    memset(parade->walked, 0, sizeof parade->walked);
    parade->closest = INFINITY;
    step_parade(parade, TICK);
    uint32_t crowded = 0;
    for (uint32_t i = 0; i < parade->count; i++) {
        assert_int_equal(marcher_info(parade, i).state, WITS_WALKER_ARRIVED);
        crowded += marcher_info(parade, i).reason == WITS_WALKER_REASON_CROWDED;
        // Packed as tightly as can be, they would reach 5 m.
        require(distance_in_plane(parade->positions[i], goal) < 9, "one stopped %f m off",
                (double)distance_in_plane(parade->positions[i], goal));
        assert_true(parade->walked[i] == 0);
    }
    assert_in_range(crowded, 50, 63);
    assert_true(parade->closest >= 0.97f);
    end_parade(parade);
    free_scene(&scene);
}

TEST(those_who_start_on_one_spot_part) {
    scene_t scene = make_square();
    parade_t *parade = start_parade(scene.navmesh, NULL);
    for (int i = 0; i < 30; i++) add_stander(parade, (wits_vec3){0}, usual);
    for (int i = 0; i < 150; i++) step_parade(parade, TICK);
    parade->closest = INFINITY;
    step_parade(parade, TICK);
    assert_true(parade->closest >= 0.97f);
    end_parade(parade);
    free_scene(&scene);
}

TEST(storeys_do_not_avoid_each_other) {
    scene_t scene = {0};
    add_floor(&scene, -15, -5, 15, 5, 0);
    add_floor(&scene, -15, -5, 15, 5, 3);
    bake_scene(&scene);
    parade_t *parade = start_parade(scene.navmesh, NULL);
    add_marcher(parade, (wits_vec3){-10, 0, 0}, (wits_vec3){10, 0, 0}, usual);
    add_marcher(parade, (wits_vec3){10, 3, 0}, (wits_vec3){-10, 3, 0}, usual);
    while (!run_parade(parade, TICK / 2)) {
        assert_true(parade->seconds < 7);
        for (int i = 0; i < 2; i++) assert_near(parade->positions[i].z, 0, 1e-3);
    }
    end_parade(parade);
    free_scene(&scene);
}

TEST(the_lower_priority_steps_aside_and_so_does_anyone_for_a_fixed_walker) {
    scene_t scene = make_square();
    const wits_walker_settings superiors[] = {{.priority = 1}, fixed};
    for (uint32_t i = 0; i < COUNT_OF(superiors); i++) {
        parade_t *parade = start_parade(scene.navmesh, NULL);
        add_marcher(parade, (wits_vec3){-10, 0, 0}, (wits_vec3){10, 0, 0}, superiors[i]);
        add_marcher(parade, (wits_vec3){10, 0, 0}, (wits_vec3){-10, 0, 0}, usual);
        while (!run_parade(parade, TICK / 2)) {
            assert_true(parade->seconds < 8);
            assert_near(parade->positions[0].z, 0, 0.1);
        }
        assert_true(parade->closest >= 0.97f);
        end_parade(parade);
    }
    free_scene(&scene);
}

// The game adds up the velocities by itself, with steps of every length, in a press between ragged walls.
TEST(avoidance_never_pushes_anyone_off_the_mesh) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        scene_t scene = make_any(seed);
        bake_scene(&scene);
        parade_t *parade = start_parade(scene.navmesh, &(wits_crowd_settings){.size = sizeof(wits_crowd_settings)});
        uint64_t random = seed;
        for (uint32_t i = 0; i < 80; i++) {
            wits_walker_settings settings = {.flags = i % 2 * WITS_WALKER_RIGID, .priority = i % 3, .height = 1};
            settings.radius = between(&random, 0.2f, 0.9f);
            settings.speed = between(&random, 1, 9);
            wits_vec3 from = random_point(&scene, &random).position, to = random_point(&scene, &random).position;
            add_marcher(parade, from, i % 4 || !i ? to : parade->goals[0], settings);
            if (i % 8 != 7) continue;
            wits_vec3 velocity = random_position(&random, (wits_vec3){-9, 0, -9}, (wits_vec3){9, 0, 9});
            assert_ok(wits_crowd_set_velocity(parade->crowd, parade->walkers[i], &velocity));
        }
        float walked = 0;
        for (int step = 0; step < 150; step++) {
            step_parade(parade, step % 10 ? between(&random, 0.005f, 0.1f) : 0.4f);
            for (uint32_t i = 0; i < parade->count; i++) {
                float off = distance_in_plane(parade->grounds[i].position, parade->positions[i]);
                require(off < 1e-3f, "seed %d, step %d: walker %u is %f m off", (int)seed, step, i, (double)off);
            }
        }
        for (uint32_t i = 0; i < parade->count; i++) walked += parade->walked[i];
        assert_true(walked > 100);
        end_parade(parade);
        free_scene(&scene);
    }
}

TEST(one_who_only_had_the_same_goal_does_not_crowd_others_out) {
    enum { HALTED, CARRIED_OFF, CONTENT_FAR_OFF, WAYS };
    scene_t scene = make_corridor(2);
    const wits_vec3 goal = {12, 0, 0}, midway = {0};
    for (int way = 0; way < WAYS; way++) {
        parade_t *parade = start_parade(scene.navmesh, NULL);
        add_marcher(parade, way == CARRIED_OFF ? goal : midway, goal, fixed);
        if (way == HALTED) assert_ok(wits_crowd_set_velocity(parade->crowd, parade->walkers[0], &(wits_vec3){0}));
        if (way == CONTENT_FAR_OFF) assert_ok(wits_crowd_set_goal(parade->crowd, parade->walkers[0], &goal, 13));
        assert_true(run_parade(parade, 1));
        assert_ok(wits_crowd_set_positions(parade->crowd, parade->walkers, &midway, 1));
        add_marcher(parade, (wits_vec3){-5, 0, 0}, goal, (wits_walker_settings){.patience = 3});
        assert_true(run_parade(parade, 10));
        assert_int_equal(marcher_info(parade, 1).reason, WITS_WALKER_REASON_STUCK);
        end_parade(parade);
    }
    free_scene(&scene);
}

TEST(a_queue_that_moves_costs_no_patience) {
    scene_t scene = make_doorway(1.9f);
    parade_t *parade = start_parade(scene.navmesh, NULL);
    face_off(parade, 30, 1, (wits_walker_settings){.patience = 5});
    assert_true(run_parade(parade, 90));
    for (uint32_t i = 0; i < parade->count; i++) assert_int_equal(marcher_info(parade, i).state, WITS_WALKER_ARRIVED);
    end_parade(parade);
    free_scene(&scene);
}

TEST(a_queue_that_does_not_move_gives_up_even_if_its_head_keeps_trying) {
    scene_t scene = make_corridor(2);
    parade_t *parade = start_parade(scene.navmesh, NULL);
    for (int i = 0; i < 6; i++)
        add_marcher(parade, (wits_vec3){-2 - 2 * (float)i, 0, 0}, (wits_vec3){12, 0, 0},
                    (wits_walker_settings){.patience = 3});
    add_stander(parade, (wits_vec3){0}, fixed);
    while (parade->seconds < 12) {
        step_parade(parade, TICK);
        assert_ok(wits_crowd_set_goal(parade->crowd, parade->walkers[0], &parade->goals[0], 0));
    }
    for (uint32_t i = 1; i < 6; i++) assert_int_equal(marcher_info(parade, i).reason, WITS_WALKER_REASON_STUCK);
    end_parade(parade);
    free_scene(&scene);
}

RUN_TESTS(CASE(agents_pass_each_other_head_on), CASE(agents_get_round_one_standing_still),
          CASE(agents_get_round_a_row_that_will_not_move), CASE(agents_clear_a_doorway_from_both_sides),
          CASE(one_backs_out_of_a_passage_that_is_too_narrow_for_two), CASE(a_ring_crosses_through_its_center),
          CASE(many_settle_round_one_goal_and_come_to_rest), CASE(those_who_start_on_one_spot_part),
          CASE(storeys_do_not_avoid_each_other),
          CASE(the_lower_priority_steps_aside_and_so_does_anyone_for_a_fixed_walker),
          CASE(avoidance_never_pushes_anyone_off_the_mesh),
          CASE(one_who_only_had_the_same_goal_does_not_crowd_others_out), CASE(a_queue_that_moves_costs_no_patience),
          CASE(a_queue_that_does_not_move_gives_up_even_if_its_head_keeps_trying))
