// The planner as a game sees it: faults known from other planners, sleep, slices, saves, reloads, limits and errors.
#include "base/format.h"
#include "support/command.h"
#include "support/game.h"
#include "support/outcome.h"
#include "support/reload.h"
#include "wits/handlers.h"
#include "wits/plans.h"
#include "wits/slices.h"

#define TICK (WITS_SECOND / 60)
#define PERIOD (WITS_SECOND / 5)

#define COMMON                                                                         \
    "fact a: bool\nfact b: bool\nfact c: bool\nfact n: int\nfact foe: entity\n"        \
    "action act(step: int)\naction hit(who: entity)\naction note(step: int) instant\n" \
    "character someone { runs root }\n"

typedef struct scene_t {
    wits_program *program;
    wits_world *world;
    wits_agent agent;
    wits_ticket ticket;
} scene_t;

static scene_t open_scene(const char *source) {
    scene_t scene = {.program = compile_text(text_of(COMMON "%s", source))};
    scene.world = make_world(scene.program, 0, NULL);
    scene.agent = spawn_one(scene.world, scene.program, "someone");
    return scene;
}

static void close_scene(scene_t *scene) {
    wits_world_destroy(scene->world);
    wits_program_destroy(scene->program);
}

static void set(scene_t *scene, const char *fact, const wits_value *value) {
    assert_ok(wits_set(scene->world, id_of(scene->program, WITS_KIND_FACT, fact), scene->agent, value));
}

static void set_flag(scene_t *scene, const char *fact, bool value) {
    set(scene, fact, &(wits_value){WITS_TYPE_BOOL, .integer = value});
}

static void set_foe(scene_t *scene, wits_entity foe) {
    set(scene, "foe", &(wits_value){WITS_TYPE_ENTITY, .entity = foe});
}

#define expect_step(scene, elapsed, requests) \
    assert_string_equal(step_text((scene)->world, (scene)->program, elapsed, &(scene)->ticket), requests)

static wits_plan_info info_of(const scene_t *scene) {
    wits_plan_info info = {.size = sizeof info};
    assert_ok(wits_get_plan(scene->world, scene->agent, &info, NULL, 0, 0));
    return info;
}

static void reload(scene_t *scene, const char *source) {
    reload_as(scene->world, &scene->program, text_of(COMMON "%s", source));
}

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
        set(&scene, "n", INT_VALUE(i + 1));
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

// ---- Reloads and loads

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

TEST(a_reload_keeps_a_plan_whose_branches_are_still_there) {
    scene_t scene = open_scene("enum gun { pistol, rifle }\naction draw(kind: gun, why: text)\n"
                               "task root { go: do { act(1); arm(rifle, \"war\") } }\n"
                               "task arm(kind: gun, why: text) { take: draw(kind, why) }\n");
    expect_step(&scene, TICK, "start act(1)");
    reload(&scene, "enum gun { rifle, bow, pistol }\naction draw(kind: gun, why: text)\n"
                   "task other { new: act(5) }\n"
                   "task arm(kind: gun, why: text) { new: other() when a; take: do { note(3); draw(kind, why) } }\n"
                   "task root { new: other() when a; go: do { act(1); note(2); arm(rifle, \"war\") } }\n");
    assert_ok(wits_finish(scene.world, scene.ticket, WITS_SUCCESS));
    expect_step(&scene, TICK, "do note(2); do note(3); start draw(rifle, \"war\")");
    assert_int_equal(info_of(&scene).serial, 1);
    close_scene(&scene);
}

TEST(a_reload_that_takes_a_branch_away_makes_a_new_plan) {
    const char *before = "task root { go: do { act(1); next() } }\ntask next { old: act(2) }\n";
    const char *const afters[] = {
        "task root { other: act(3) }",
        "task root { go: do { act(3); next() } }\ntask next { new: act(2) }",
        "task root { go: next() }\ntask next { old: act(3) }",
        "task root { go: for k = 3 { act(k); next() } }\ntask next { old: act(2) }",
        "behavior root { act(3) }",
    };
    for (size_t i = 0; i < COUNT_OF(afters); i++) {
        scene_t scene = open_scene(before);
        expect_step(&scene, TICK, "start act(1)");
        reload(&scene, afters[i]);
        expect_step(&scene, TICK, "cancel act; start act(3)");
        close_scene(&scene);
    }
}

static wits_entity shift_entity(void *context, wits_entity entity) {
    (void)context;
    return entity + 100;
}

TEST(a_load_renames_the_entities_in_a_plan_and_in_one_being_made) {
    for (uint32_t budget = 0; budget < 2; budget++) {
        scene_t scene = open_scene("behavior root { plan go() every 1h }\n"
                                   "task go { only: for who = foe { wait 1s; attack(who) } }\n"
                                   "task attack(who: entity) { only: hit(who) }\n");
        assert_ok(wits_set_budget(scene.world, &(wits_budget){sizeof(wits_budget), 2 * budget, .quota = 1}));
        set_foe(&scene, 7);
        expect_step(&scene, TICK, "");
        expect_step(&scene, TICK, "");
        assert_int_equal(info_of(&scene).serial, !budget);
        text_t save = save_of(scene.world);
        assert_ok(wits_load(scene.world, save.bytes, save.length,
                            &(wits_load_desc){sizeof(wits_load_desc), .remap = shift_entity}));
        clear(&save);
        const char *requests = "";
        for (int i = 0; !*requests && i < 200; i++) requests = step_text(scene.world, scene.program, TICK, NULL);
        assert_string_equal(requests, "start hit(#107)");
        close_scene(&scene);
    }
}

TEST(a_morph_carries_the_plan_into_a_tree_with_other_branches) {
    scene_t scene = open_scene("task root { go: do { act(1); next() } }\ntask next { old: act(2) }\n"
                               "character other : someone { new: insert act(3) before root.go when a }\n");
    expect_step(&scene, TICK, "start act(1)");
    assert_ok(wits_morph(scene.world, id_of(scene.program, WITS_KIND_CHARACTER, "other"), &scene.agent, 1, 0));
    expect_step(&scene, TICK, "");
    assert_ok(wits_finish(scene.world, scene.ticket, WITS_SUCCESS));
    expect_step(&scene, TICK, "start act(2)");
    set_flag(&scene, "a", true);
    expect_step(&scene, PERIOD, "cancel act; start act(3)");
    close_scene(&scene);
}

#define BUSY                                                                                               \
    "task root { high: count(3) when a; low: for k in [1, 2] { act(k); assume n = k; next(foe, [k]) } }\n" \
    "task count(i: int) { more: count(i - 1) when i > 0; end: hit(foe) }\n"                                \
    "task next(who: entity, all: list(int, 2)) { only: do { hit(who); act(all[0]); later count(1) } }\n"

static void finish_all(wits_world *world) {
    for (wits_request request; wits_read_requests(world, &request, sizeof request, 1);)
        wits_finish(world, request.ticket, WITS_SUCCESS);
}

TEST(a_damaged_save_of_a_plan_and_a_search_does_no_harm) {
    scene_t scene = open_scene(BUSY);
    expect_step(&scene, TICK, "start act(1)");
    assert_ok(wits_set_budget(scene.world, &(wits_budget){sizeof(wits_budget), 4, .quota = 2}));
    set_flag(&scene, "a", true);
    for (int i = 0; i < 3; i++) expect_step(&scene, PERIOD, "");
    text_t save = save_of(scene.world);
    uint8_t *bytes = (uint8_t *)save.bytes;
    uint32_t loaded = 0;
    for (size_t i = 0; i < 2 * (save.length - PREAMBLE_SIZE - CHECKSUM_SIZE); i++) {
        uint8_t *byte = bytes + PREAMBLE_SIZE + i / 2, before = *byte;
        *byte = (uint8_t)(i % 2 ? before ^ 1 : before + 0x42);
        wits_seal(bytes, save.length, FORMAT_SAVE);
        wits_status status = wits_load(scene.world, bytes, save.length, NULL);
        assert_true(status == WITS_OK || status == WITS_ERROR_DATA);
        loaded += !status;
        for (int step = 0; !status && step < 12; step++) {
            wits_get_plan(scene.world, scene.agent, &(wits_plan_info){.size = sizeof(wits_plan_info)}, NULL, 0, 0);
            assert_ok(wits_step(scene.world, PERIOD));
            finish_all(scene.world);
        }
        *byte = before;
    }
    assert_true(loaded > 500);
    clear(&save);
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

// ---- Compiling

static size_t bytes_of_program(uint32_t characters) {
    text_t source = {0};
    append(&source, COMMON "task root { only: t0() }\n");
    for (int i = 0; i < 50; i++) append(&source, "task t%d { x: act(1) when a; y: t%d() }\n", i, (i + 1) % 50);
    for (uint32_t i = 0; i < characters; i++) append(&source, "character c%u : someone { n = %u }\n", i, i);
    counted_t counted;
    counted_init(&counted);
    wits_program *program;
    assert_ok(wits_compile(&(wits_program_desc){sizeof(wits_program_desc), 1,
                                                &(wits_source){"test.wits", source.bytes, source.length},
                                                .allocator = &counted.allocator},
                           &program, NULL));
    size_t bytes = counted.live_bytes;
    wits_program_destroy(program);
    clear(&source);
    return bytes;
}

TEST(characters_share_a_domain) {
    assert_true(bytes_of_program(100) < 3 * bytes_of_program(1));
}

TEST(mistakes_are_named) {
    static const char *const cases[][2] = {
        {"task root { act(1); act(2) }", "needs a label; for steps that follow one another"},
        {"task root { }", "a task needs a branch"},
        {"task root { x: when a }", "needs a block"},
        {"task root { x: when a { } }", "nothing to run"},
        {"task root { x: act(1); x: act(2) }", "the label 'x' is already used"},
        {"task root { x: when a { root() timeout 1s } }", "a subtask takes no clauses"},
        {"task root { x: for k = 1 where k > 0 { act(k) } }", "to test what a branch binds, write 'when'"},
        {"task root { x: for k in [1, 2] when k > 0 by k { act(k) } }", "'by' goes before 'when'"},
        {"task root { x: when a cooldown random(1s, 2s) { act(1) } }", "error[not-pure]"},
        {"task root { x: when a cooldown 1s per 0.5 { act(1) } }", "a cooldown can be per"},
        {"task root { x: when a timeout 1s { act(1) } }", "any other clause goes on a step"},
        {"task root { x: root(1) }", "error[arguments]"},
        {"task root { x: later act(1) }", "only a call of a task can be planned later"},
        {"task root { x: later }", "a call of a task"},
        {"task root { x: sub(random(1, 2)) }\ntask sub(i: int) { y: act(i) }", "cannot be random"},
        {"task root { x: assume n = random(1, 2) }", "cannot draw a random number"},
        {"task root { x: assume n = true }", "error[type]"},
        {"task root { x: for k = 1 { assume k = 2 } }", "a whole fact or memory"},
        {"task root { x: assume add nothing(1) }", "nothing"},
        {"task root { x: sequence { assume a = true } }", "directly in a branch"},
        {"task root { x: sequence { root() } }", "error[cycle]"},
        {"task root { x: do { act(1); on exit { note(1) } } }", "no clean-up of its own"},
        {"task root { continue when running(flnk); flank: act(1) }", "did you mean 'flank'"},
        {"task root { continue { act(1) } }", "error[syntax]"},
        {"behavior root { act(1) when running(x) }", "belongs in the 'when' of a task's branch"},
        {"behavior root { plan act(1) }", "expected a call of a task"},
        {"behavior root { act(1) }\ntask unused { x: act(nothing) }", "nothing"},
        {"task root { x: act(nothing); y: nowhere() }\nstyle s { forbid x }", "nowhere"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *source = text_of(COMMON "%s", cases[i][0]), *errors = errors_in(source, strlen(source));
        require(strstr(errors, cases[i][1]), "%s gave:\n%s", cases[i][0], errors);
    }
}

RUN_TESTS(CASE(the_scenes_pass), CASE(plan_priority_compares_rightly_at_every_depth),
          CASE(an_equal_priority_plan_with_a_new_target_is_not_lost),
          CASE(replanning_never_starts_an_action_twice_in_a_step), CASE(an_agent_that_found_no_plan_tries_again),
          CASE(a_branch_that_failed_before_any_effect_gives_way_only_while_its_planner_runs),
          CASE(a_continue_deeper_than_the_running_plan_does_not_apply), CASE(running_is_false_of_a_branch_that_is_not),
          CASE(a_later_with_no_plan_makes_its_own_branch_give_way),
          CASE(endless_recursion_ends_in_an_error_that_shows_the_loop), CASE(a_search_that_takes_too_long_is_given_up),
          CASE(a_planner_with_no_plan_keeps_to_its_rate_under_a_priority),
          CASE(under_a_budget_too_an_agent_with_no_plan_sleeps),
          CASE(it_plans_only_when_something_that_it_read_has_changed),
          CASE(the_old_plan_runs_on_while_a_better_one_is_sliced),
          CASE(a_sliced_answer_that_is_out_of_date_is_not_taken), CASE(the_game_reads_the_plan_and_how_it_ended),
          CASE(of_several_plans_the_game_reads_the_outermost_that_runs_or_else_the_last_to_end),
          CASE(a_reload_keeps_a_plan_whose_branches_are_still_there),
          CASE(a_reload_that_takes_a_branch_away_makes_a_new_plan),
          CASE(a_load_renames_the_entities_in_a_plan_and_in_one_being_made),
          CASE(a_morph_carries_the_plan_into_a_tree_with_other_branches),
          CASE(a_damaged_save_of_a_plan_and_a_search_does_no_harm),
          CASE(a_steady_planner_allocates_nothing_and_any_allocation_may_fail), CASE(threads_do_not_change_the_hash),
          CASE(characters_share_a_domain), CASE(mistakes_are_named))
