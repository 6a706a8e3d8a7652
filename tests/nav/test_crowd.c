// A crowd's interface: threads, memory, bad input, and walkers that their owner keeps.
#include "nav/crowd/walker.h"
#include "parade.h"

static const wits_walker_settings usual = {0};

static parade_t *start_rush(const scene_t *scene, const wits_crowd_settings *settings) {
    parade_t *parade = start_parade(scene->navmesh, settings);
    uint64_t random = 1;
    while (parade->count < MOST_MARCHERS) {
        wits_vec3 from = random_point(scene, &random).position;
        add_marcher(parade, from, random_point(scene, &random).position, usual);
    }
    return parade;
}

TEST(any_number_of_threads_gives_the_same_bits_and_a_steady_update_allocates_nothing) {
    scene_t scene = make_building(2, 3);
    bake_scene(&scene);
    wits_pool *pool;
    assert_ok(wits_pool_create(3, NULL, &pool));
    counted_t counted;
    counted_init(&counted);
    wits_crowd_settings alone = {.size = sizeof alone, .flags = WITS_CROWD_MOVES_BODIES}, threaded = alone;
    alone.allocator = &counted.allocator;
    threaded.jobs = wits_pool_jobs(pool);
    parade_t *first = start_rush(&scene, &alone), *second = start_rush(&scene, &threaded);
    size_t allocations = 0;
    for (int step = 0; step < 80; step++) {
        step_parade(first, 2 * TICK);
        step_parade(second, 2 * TICK);
        assert_memory_equal(first->positions, second->positions, sizeof first->positions);
        if (step == 20) allocations = counted.allocations;
    }
    assert_int_equal(counted.allocations, allocations);
    end_parade(first);
    end_parade(second);
    assert_int_equal(counted.live_bytes, 0);
    wits_pool_destroy(pool);
    free_scene(&scene);
}

TEST(running_out_of_memory_is_reported_and_leaks_nothing) {
    scene_t scene = make_doorway(4);
    wits_status status = WITS_ERROR_MEMORY;
    for (size_t fail_at = 1; status; fail_at++) {
        counted_t counted;
        counted_init(&counted);
        counted.fail_at = fail_at;
        wits_crowd *crowd;
        wits_walker walker;
        wits_crowd_settings settings = {.size = sizeof settings, .allocator = &counted.allocator};
        status = wits_crowd_create(scene.navmesh, &settings, &crowd, NULL);
        if (!status) status = wits_crowd_add(crowd, &(wits_vec3){-5, 0, 5}, NULL, &walker);
        if (!status) status = wits_crowd_set_goal(crowd, walker, &(wits_vec3){5, 0, 5}, 0);
        if (!status && (status = wits_crowd_update(crowd, TICK)) != WITS_OK) assert_ok(wits_crowd_update(crowd, TICK));
        assert_int_equal(status, counted.allocations >= fail_at ? WITS_ERROR_MEMORY : WITS_OK);
        wits_crowd_destroy(crowd);
        assert_int_equal(counted.live_bytes, 0);
    }
    free_scene(&scene);
}

static void require_refusal(const wits_crowd *crowd, wits_status status, wits_status wanted, const char *words) {
    assert_int_equal(status, wanted);
    assert_contains(wits_crowd_error(crowd), words);
}

TEST(bad_input_is_refused_by_name_and_changes_nothing) {
    scene_t scene = make_corridor(6);
    wits_crowd *crowd;
    assert_int_equal(wits_crowd_create(NULL, NULL, &crowd, NULL), WITS_ERROR_ARGUMENT);
    assert_ok(wits_crowd_create(scene.navmesh, NULL, &crowd, NULL));
    const wits_vec3 here = {1, 0, 0}, nowhere = {0, 0, 50}, positions[] = {{2, 0, 0}, {NAN, 0, 0}};
    const uint32_t size = sizeof(wits_walker_settings);
    const struct {
        wits_walker_settings settings;
        const char *name;
    } bad[] = {{{size, .radius = -1}, "radius"},
               {{size, .speed = NAN}, "speed"},
               {{size, .height = INFINITY}, "height"},
               {{size, .filter = 16}, "filter"},
               {{size, .priority = 256}, "priority"},
               {{size, .flags = 256}, "flags"},
               {{0}, "size"}};
    wits_walker walkers[2], stale;
    for (uint32_t i = 0; i < COUNT_OF(bad); i++)
        require_refusal(crowd, wits_crowd_add(crowd, &here, &bad[i].settings, &stale), WITS_ERROR_ARGUMENT,
                        bad[i].name);
    require_refusal(crowd, wits_crowd_add(crowd, &nowhere, NULL, &stale), WITS_ERROR_NOT_FOUND, "no ground");
    assert_ok(wits_crowd_add(crowd, &here, NULL, &stale));
    assert_ok(wits_crowd_remove(crowd, stale));
    for (int i = 0; i < 2; i++) assert_ok(wits_crowd_add(crowd, &here, NULL, &walkers[i]));
    require_refusal(crowd, wits_crowd_remove(crowd, stale), WITS_ERROR_STALE, "handle");
    require_refusal(crowd, wits_crowd_set_goal(crowd, 0, &here, 0), WITS_ERROR_STALE, "handle");
    require_refusal(crowd, wits_crowd_set_goal(crowd, walkers[0], &nowhere, 0), WITS_ERROR_NOT_FOUND, "goal");
    require_refusal(crowd, wits_crowd_set_velocity(crowd, walkers[0], &positions[1]), WITS_ERROR_ARGUMENT, "velocity");
    require_refusal(crowd, wits_crowd_set_positions(crowd, walkers, positions, 2), WITS_ERROR_ARGUMENT, "position 1");
    require_refusal(crowd, wits_crowd_update(crowd, NAN), WITS_ERROR_ARGUMENT, "seconds");
    wits_vec3 read;
    assert_int_equal(wits_crowd_get_positions(crowd, &stale, &read, NULL, 1), WITS_ERROR_STALE);
    assert_ok(wits_crowd_get_positions(crowd, walkers, &read, NULL, 1));
    assert_true(read.x == here.x);
    wits_crowd_destroy(crowd);
    free_scene(&scene);
}

// With z up, and a corner that the owner has made up. A copy of the array is all that it takes to go back in time.
TEST(walkers_need_no_navmesh_and_hold_all_their_state) {
    wits_allocator allocator;
    assert_ok(wits_adopt_allocator(&allocator, NULL, NULL));
    const wits_vec3 routes[2][3] = {{{-9, 0, 5}, {0, 6, 5}, {9, 0, 5}}, {{9, 0, 5}, {0, 6, 5}, {-9, 0, 5}}};
    walker_t walkers[2], spaced[5] = {0};
    for (int i = 0; i < 2; i++) {
        walkers[i] = wits_make_walker(NULL, &usual, routes[i][0]);
        wits_send_walker(&walkers[i], &(wits_nav_point){.position = routes[i][2]}, 0);
        wits_give_route(&walkers[i], &(route_t){.positions = routes[i], .stride = sizeof(wits_vec3), .count = 3});
    }
    crowd_scratch_t scratch = {0};
    const wits_jobs jobs = {.threads = 1};
    crowd_step_t step = {walkers, 2, TICK, .up = WITS_NAV_UP_Z, .jobs = &jobs, .moves_bodies = true}, again = step;
    again.walkers = spaced;
    again.count = COUNT_OF(spaced);
    float farthest = 0;
    for (int i = 0; i < 240; i++) {
        spaced[1] = walkers[0];
        spaced[4] = walkers[1];
        assert_ok(wits_step_walkers(&step, &scratch, &allocator));
        assert_ok(wits_step_walkers(&again, &scratch, &allocator));
        assert_memory_equal(&spaced[1], &walkers[0], sizeof(walker_t));
        assert_memory_equal(&spaced[4], &walkers[1], sizeof(walker_t));
        assert_true(vec3_length(vec3_subtract(walkers[0].position, walkers[1].position)) >= 1.18f);
        farthest = MAX(farthest, walkers[0].position.y);
    }
    assert_true(farthest > 5);
    for (int i = 0; i < 2; i++) assert_true(vec3_length(vec3_subtract(walkers[i].position, routes[i][2])) < 0.2f);
    wits_free_crowd_scratch(&scratch, &allocator);
}

RUN_TESTS(CASE(any_number_of_threads_gives_the_same_bits_and_a_steady_update_allocates_nothing),
          CASE(running_out_of_memory_is_reported_and_leaks_nothing),
          CASE(bad_input_is_refused_by_name_and_changes_nothing),
          CASE(walkers_need_no_navmesh_and_hold_all_their_state))
