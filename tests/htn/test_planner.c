// The planner as a game sees it: faults known from other planners, sleep, slices, limits, memory and threads.
#include "htn/scene.h"
#include "support/outcome.h"
#include "wits/slices.h"

TEST(the_scenes_pass) {
    assert_true(passes_in("htn/scenes.wits") >= 26);
}

// ---- Faults that other planners have had

TEST(plan_priority_compares_rightly_at_every_depth) {
    scene_t scene = open_scene("task root { high: top() when a; low: middle() }\n"
                               "task top { first: act(1) when false; second: act(2) when false; third: act(3) }\n"
                               "task middle { high: act(4) when b; low: bottom() }\n"
                               "task bottom { high: act(5) when c; low: act(6) }\n");
    expect_step(&scene, TICK, "start act(6)");
    set_flag(&scene, "c", true);
    expect_step(&scene, PERIOD, "cancel act; start act(5)");
    set_flag(&scene, "b", true);
    expect_step(&scene, PERIOD, "cancel act; start act(4)");
    // A shorter plan with a later branch is no better, and a lower branch further down does not outweigh the root's.
    set_flag(&scene, "b", false);
    expect_step(&scene, PERIOD, "");
    set_flag(&scene, "a", true);
    expect_step(&scene, PERIOD, "cancel act; start act(3)");
    set_flag(&scene, "a", false);
    set_flag(&scene, "b", true);
    expect_step(&scene, PERIOD, "");
    close_scene(&scene);
}

TEST(an_equal_priority_plan_with_a_new_target_is_not_lost) {
    scene_t scene = open_scene("task root { only: do { act(1); attack(foe) } }\n"
                               "task attack(who: entity) { only: hit(who) }\n");
    set_foe(&scene, 7);
    expect_step(&scene, TICK, "start act(1)");
    set_foe(&scene, 8);
    expect_step(&scene, PERIOD, "");
    assert_ok(wits_finish(scene.world, scene.ticket, WITS_SUCCESS));
    expect_step(&scene, TICK, "start hit(#8)");
    set_foe(&scene, 9);
    expect_step(&scene, PERIOD, "cancel hit; start hit(#9)");
    assert_int_equal(info_of(&scene).previous_status, WITS_PLAN_REPLACED);
    close_scene(&scene);
}

TEST(replanning_never_starts_an_action_twice_in_a_step) {
    scene_t scene = open_scene("behavior root { plan go() every 0s retry_after 0s }\n"
                               "task go { high: when a { note(1); fail }; middle: when b { note(1); act(2) }\n"
                               "  low: do { act(3); act(2) } }\n");
    expect_step(&scene, TICK, "start act(3)");
    // A better plan in the very step in which the old one would go on.
    assert_ok(wits_finish(scene.world, scene.ticket, WITS_SUCCESS));
    set_flag(&scene, "b", true);
    expect_step(&scene, TICK, "dropped act; do note(1); start act(2)");
    // One that breaks after its first action, which is also the first of the next best.
    set_flag(&scene, "a", true);
    expect_step(&scene, TICK, "cancel act; do note(1)");
    set_flag(&scene, "a", false);
    expect_step(&scene, TICK, "do note(1); start act(2)");
    close_scene(&scene);
}

static uint32_t thinkers(const scene_t *scene) {
    wits_stats stats = {.size = sizeof stats};
    assert_ok(wits_world_stats(scene->world, &stats));
    return stats.thought;
}

TEST(an_agent_that_found_no_plan_tries_again) {
    scene_t scene = open_scene("task root { told: deep(); bored: act(2) when now > 10s }\n"
                               "task deep { only: act(1) when a }\n");
    expect_step(&scene, TICK, "");
    expect_step(&scene, WITS_SECOND, "");
    assert_int_equal(thinkers(&scene), 0);
    assert_int_equal(info_of(&scene).status, WITS_PLAN_NONE);
    set_flag(&scene, "a", true);
    expect_step(&scene, TICK, "start act(1)");
    set_flag(&scene, "a", false);
    assert_ok(wits_finish(scene.world, scene.ticket, WITS_FAILURE));
    for (int i = 0; i < 8; i++) expect_step(&scene, WITS_SECOND, "");
    expect_step(&scene, WITS_SECOND, "start act(2)");
    close_scene(&scene);
}

static const char *error_of_step(const char *source, uint32_t budget) {
    scene_t scene = open_scene(source);
    assert_ok(wits_set_budget(scene.world, &(wits_budget){sizeof(wits_budget), .work = budget}));
    wits_status status = WITS_OK;
    for (int i = 0; !status && i < 1000; i++) status = wits_step(scene.world, TICK);
    assert_int_equal(status, WITS_ERROR_LIMIT);
    const char *error = text_of("%s", wits_world_error(scene.world));
    close_scene(&scene);
    return error;
}

TEST(a_branch_that_failed_before_any_effect_gives_way_only_while_its_planner_runs) {
    scene_t scene = open_scene("behavior root { plan go() retry_after 1h }\nbehavior wary { condition a; act(1) }\n"
                               "task go { only: wary() }\n");
    expect_step(&scene, TICK, "");
    set_flag(&scene, "a", true);
    expect_step(&scene, PERIOD, "start act(1)");
    close_scene(&scene);
}

TEST(a_continue_deeper_than_the_running_plan_does_not_apply) {
    counted_t counted; // its fresh memory is not zero, so a read past the running plan would show
    counted_init(&counted);
    scene_t scene = {compile_text(COMMON "task root { high: stick() when a; low: act(1) }\n"
                                         "task stick { continue; only: act(2) }\n")};
    wits_world_desc desc = {sizeof desc, .program = scene.program, .allocator = &counted.allocator};
    assert_ok(wits_world_create(&desc, &scene.world, NULL));
    scene.agent = spawn_one(scene.world, scene.program, "someone");
    expect_step(&scene, TICK, "start act(1)");
    set_flag(&scene, "a", true);
    expect_step(&scene, PERIOD, "cancel act; start act(2)");
    close_scene(&scene);
}

TEST(running_is_false_of_a_branch_that_is_not) {
    scene_t scene =
        open_scene("task root { high: act(9) when a and running(other); other: act(2) when b; low: act(1) }");
    expect_step(&scene, TICK, "start act(1)");
    set_flag(&scene, "a", true);
    expect_step(&scene, PERIOD, "");
    close_scene(&scene);
}

TEST(a_later_with_no_plan_makes_its_own_branch_give_way) {
    scene_t scene = open_scene("task root { only: errand() }\ntask unlikely { only: act(9) when c }\n"
                               "task errand { high: do { act(1); later unlikely() }; low: act(2) }\n");
    expect_step(&scene, TICK, "start act(1)");
    assert_ok(wits_finish(scene.world, scene.ticket, WITS_SUCCESS));
    expect_step(&scene, TICK, "start act(2)");
    close_scene(&scene);
}

TEST(endless_recursion_ends_in_an_error_that_shows_the_loop) {
    const char *source = "task root { start: ping(0) }\n"
                         "task ping(i: int) { never: act(1) when a; on: pong(i + 1) }\n"
                         "task pong(i: int) { back: do { ping(i); act(2) } }\n";
    for (uint32_t budget = 0; budget < 1000; budget += 500) {
        const char *error = error_of_step(source, budget);
        require(strstr(error, "loop ping.on -> pong.back -> ping") ||
                    strstr(error, "loop pong.back -> ping.on -> pong"),
                "%s", error);
        assert_contains(error, "more than 500 tasks deep at test.wits:");
    }
    assert_contains(error_of_step("task root { again: do { note(1); later root() } }", 0), "loop root.again -> root");
    assert_contains(error_of_step("task root { again: do { wait 1ms; later root(); act(1) } }", 0),
                    "loop root.again -> root");
}

TEST(a_search_that_takes_too_long_is_given_up) {
    assert_contains(error_of_step("task root { only: do { pick(40); nothing() } }\n"
                                  "task pick(i: int) { end: act(1) when i == 0\n"
                                  "  left: pick(i - 1) when i > 0; right: pick(i - 1) when i > 0 }\n"
                                  "task nothing { never: act(2) when a }\n",
                                  0),
                    "gave up for agent 0 after 4194304 units of work");
}

// ---- When it plans

TEST(it_plans_only_when_something_that_it_read_has_changed) {
    scene_t scene = open_scene("task root { high: act(1) when n > 100; low: act(2); unread: act(3) when b }");
    expect_step(&scene, TICK, "start act(2)");
    expect_step(&scene, PERIOD, "");
    for (int i = 0; i < 60; i++) {
        set_flag(&scene, "b", i % 2);
        expect_step(&scene, TICK, "");
        assert_int_equal(thinkers(&scene), 0);
    }
    assert_int_equal(info_of(&scene).searches, 1);
    for (int i = 0; i < 100; i++) {
        set_fact(&scene, "n", INT_VALUE(i + 1));
        expect_step(&scene, WITS_SECOND / 50, "");
    }
    assert_int_equal(info_of(&scene).searches, 1 + 2 * 5);
    close_scene(&scene);
}

static wits_outcome count_call(void *context, wits_call *call) {
    (void)call;
    ++*(int *)context;
    return WITS_FAILURE;
}

TEST(a_planner_with_no_plan_keeps_to_its_rate_under_a_priority) {
    scene_t scene = open_scene("condition is_clear() native\nbehavior root { priority { rush(); act(2) } }\n"
                               "task rush { only: act(1) when is_clear() }\n");
    int calls = 0;
    assert_ok(wits_bind(scene.world, id_of(scene.program, WITS_KIND_CONDITION, "is_clear"), count_call, &calls));
    expect_step(&scene, TICK, "start act(2)");
    for (int i = 0; i < 100; i++) expect_step(&scene, WITS_SECOND / 50, "");
    assert_int_equal(calls, 1 + 2 * 5);
    close_scene(&scene);
}

TEST(under_a_budget_too_an_agent_with_no_plan_sleeps) {
    scene_t scene = open_scene("task root { only: act(1) when a }");
    assert_ok(wits_set_budget(scene.world, &(wits_budget){sizeof(wits_budget), .work = 100}));
    for (int i = 0; i < 5; i++) expect_step(&scene, TICK, "");
    for (int i = 0; i < 60; i++) {
        expect_step(&scene, TICK, "");
        assert_int_equal(thinkers(&scene), 0);
    }
    set_flag(&scene, "a", true);
    expect_step(&scene, TICK, "");
    expect_step(&scene, TICK, "start act(1)");
    close_scene(&scene);
}

#define LONG_SEARCH                                       \
    "task root { high: count(30) when a; low: act(2) }\n" \
    "task count(i: int) { more: count(i - 1) when i > 0; end: hit(foe) }\n"

TEST(the_old_plan_runs_on_while_a_better_one_is_sliced) {
    scene_t scene = open_scene(LONG_SEARCH);
    expect_step(&scene, TICK, "start act(2)");
    assert_ok(wits_set_budget(scene.world, &(wits_budget){sizeof(wits_budget), 10, .quota = 5}));
    set_flag(&scene, "a", true);
    expect_step(&scene, PERIOD, "");
    int steps = 0;
    const char *requests = "";
    for (; !*requests && steps < 100; steps++) {
        assert_int_equal(info_of(&scene).status, WITS_PLAN_RUNNING);
        requests = step_text(scene.world, scene.program, TICK, NULL);
    }
    assert_string_equal(requests, "cancel act; start hit(#0)");
    assert_true(steps > 8);
    close_scene(&scene);
}

TEST(a_sliced_answer_that_is_out_of_date_is_not_taken) {
    scene_t scene = open_scene(LONG_SEARCH);
    expect_step(&scene, TICK, "start act(2)");
    assert_ok(wits_set_budget(scene.world, &(wits_budget){sizeof(wits_budget), 10, .quota = 5}));
    set_flag(&scene, "a", true);
    expect_step(&scene, PERIOD, "");
    set_flag(&scene, "a", false);
    for (int i = 0; i < 100; i++) expect_step(&scene, TICK, "");
    assert_int_equal(info_of(&scene).searches, 3);
    close_scene(&scene);
}

// ---- The game's view

TEST(the_game_reads_the_plan_and_how_it_ended) {
    scene_t scene = open_scene("task root { alert: act(9) when a; usual: do { first(); second() } }\n"
                               "task first { one: act(1) }\ntask second { two: act(2) }\n");
    expect_step(&scene, WITS_SECOND, "start act(1)");
    assert_ok(wits_finish(scene.world, scene.ticket, WITS_SUCCESS));
    expect_step(&scene, WITS_SECOND, "start act(2)");
    wits_plan_info usual = {.size = sizeof usual};
    wits_plan_task tasks[4] = {{0}};
    assert_ok(wits_get_plan(scene.world, scene.agent, &usual, tasks, sizeof *tasks, 4));
    text_t text = {0};
    for (uint32_t i = 0; i < usual.task_count; i++)
        append(&text, "%u %s.%s%s ", tasks[i].depth, tasks[i].task, tasks[i].branch, tasks[i].is_running ? "*" : "");
    assert_string_equal(text_in(&text), "0 root.usual* 1 first.one 1 second.two* ");
    clear(&text);
    assert_true(usual.serial == 1 && usual.adopted_at == WITS_SECOND && usual.status == WITS_PLAN_RUNNING);

    set_flag(&scene, "a", true);
    expect_step(&scene, WITS_SECOND, "cancel act; start act(9)");
    assert_true(info_of(&scene).key != usual.key && info_of(&scene).previous_status == WITS_PLAN_REPLACED);
    set_flag(&scene, "a", false);
    assert_ok(wits_finish(scene.world, scene.ticket, WITS_SUCCESS));
    expect_step(&scene, WITS_SECOND, "");
    assert_true(info_of(&scene).status == WITS_PLAN_SUCCEEDED && info_of(&scene).ended_at == 4 * WITS_SECOND);
    expect_step(&scene, WITS_SECOND, "start act(1)");
    assert_true(info_of(&scene).key == usual.key && info_of(&scene).serial == 3);

    assert_int_equal(wits_get_plan(scene.world, scene.agent, NULL, NULL, 0, 0), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_get_plan(scene.world, scene.agent, &usual, NULL, sizeof *tasks, 1), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_get_plan(scene.world, 0, &usual, NULL, 0, 0), WITS_ERROR_STALE);
    close_scene(&scene);
}

static const char *root_task_of(const scene_t *scene) {
    wits_plan_task task = {0};
    assert_ok(wits_get_plan(scene->world, scene->agent, &(wits_plan_info){.size = sizeof(wits_plan_info)}, &task,
                            sizeof task, 1));
    return task.task;
}

TEST(of_several_plans_the_game_reads_the_outermost_that_runs_or_else_the_last_to_end) {
    scene_t scene = open_scene("behavior root { first(); outer(); wait }\nbehavior nest { inner() }\n"
                               "task first { only: act(1) }\ntask outer { only: do { nest(); act(3) } }\n"
                               "task inner { only: act(2) }\n");
    static const char *const turns[][2] = {
        {"start act(1)", "first"}, {"start act(2)", "outer"}, {"start act(3)", "outer"}, {"", "outer"}};
    for (uint32_t i = 0; i < COUNT_OF(turns); i++) {
        if (i) assert_ok(wits_finish(scene.world, scene.ticket, WITS_SUCCESS));
        expect_step(&scene, WITS_SECOND, turns[i][0]);
        assert_string_equal(root_task_of(&scene), turns[i][1]);
    }
    assert_int_equal(info_of(&scene).status, WITS_PLAN_SUCCEEDED);
    close_scene(&scene);
}

// ---- Memory and threads

static wits_status play_busy(const wits_program *program, wits_world *world, uint32_t count, uint32_t steps) {
    wits_agent agents[600];
    uint8_t flags[COUNT_OF(agents)];
    wits_status status = wits_spawn(world, id_of(program, WITS_KIND_CHARACTER, "someone"), NULL, agents, count);
    for (uint32_t step = 0; !status && step < steps; step++) {
        for (uint32_t i = 0; i < count; i++) flags[i] = (step + i) % 8 > 5;
        assert_ok(wits_set_bools(world, id_of(program, WITS_KIND_FACT, "a"), agents, flags, count));
        assert_ok(wits_set_budget(world, &(wits_budget){sizeof(wits_budget), step / 8 % 2 * 12 * count, .quota = 4}));
        status = wits_step(world, PERIOD);
        if (step % 2) finish_all(world);
    }
    return status;
}

// Returns how many allocations it took.
static size_t play_counted(const wits_program *program, size_t fail_at, uint32_t steps) {
    counted_t counted;
    counted_init(&counted);
    counted.fail_at = fail_at;
    wits_world *world = NULL;
    wits_status status = wits_world_create(
        &(wits_world_desc){sizeof(wits_world_desc), .program = program, .allocator = &counted.allocator}, &world, NULL);
    if (!status) status = play_busy(program, world, 2, steps);
    assert_int_equal(status, fail_at ? WITS_ERROR_MEMORY : WITS_OK);
    wits_world_destroy(world);
    assert_int_equal(counted.live_bytes, 0);
    return counted.allocations;
}

TEST(a_steady_planner_allocates_nothing_and_any_allocation_may_fail) {
    wits_program *program = compile_text(COMMON BUSY);
    size_t count = play_counted(program, 0, 100);
    assert_int_equal(play_counted(program, 0, 400), count);
    for (size_t i = 1; i <= count; i++) play_counted(program, i, 100);
    wits_program_destroy(program);
}

TEST(threads_do_not_change_the_hash) {
    wits_program *program = compile_text(COMMON BUSY);
    wits_pool *pool;
    assert_ok(wits_pool_create(3, NULL, &pool));
    wits_world *alone = make_world(program, 0, NULL), *shared = make_world(program, 0, wits_pool_jobs(pool));
    assert_ok(play_busy(program, alone, 600, 24));
    assert_ok(play_busy(program, shared, 600, 24));
    assert_int_equal(hash_of(alone), hash_of(shared));
    wits_world_destroy(alone);
    wits_world_destroy(shared);
    wits_pool_destroy(pool);
    wits_program_destroy(program);
}

RUN_TESTS(CASE(the_scenes_pass), CASE(plan_priority_compares_rightly_at_every_depth),
          CASE(an_equal_priority_plan_with_a_new_target_is_not_lost),
          CASE(replanning_never_starts_an_action_twice_in_a_step), CASE(an_agent_that_found_no_plan_tries_again),
          CASE(a_branch_that_failed_before_any_effect_gives_way_only_while_its_planner_runs),
          CASE(a_continue_deeper_than_the_running_plan_does_not_apply), CASE(running_is_false_of_a_branch_that_is_not),
          CASE(a_later_with_no_plan_makes_its_own_branch_give_way),
          CASE(endless_recursion_ends_in_an_error_that_shows_the_loop), CASE(a_search_that_takes_too_long_is_given_up),
          CASE(it_plans_only_when_something_that_it_read_has_changed),
          CASE(a_planner_with_no_plan_keeps_to_its_rate_under_a_priority),
          CASE(under_a_budget_too_an_agent_with_no_plan_sleeps),
          CASE(the_old_plan_runs_on_while_a_better_one_is_sliced),
          CASE(a_sliced_answer_that_is_out_of_date_is_not_taken), CASE(the_game_reads_the_plan_and_how_it_ended),
          CASE(of_several_plans_the_game_reads_the_outermost_that_runs_or_else_the_last_to_end),
          CASE(a_steady_planner_allocates_nothing_and_any_allocation_may_fail), CASE(threads_do_not_change_the_hash))
