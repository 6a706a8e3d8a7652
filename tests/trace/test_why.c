// What `why` says.
#include "support/command.h"
#include "support/game.h"
#include "support/reload.h"

static const char source[] =
    "enum stance { standing, prone }\n"
    "fact health: float = 80; fact enemy: entity; fact at: vec3; fact pose: stance; fact seen: bool\n"
    "params caution { flee_below: float = 25; reach: float = 9; patience: duration = 3s }\n"
    "derived close = length(at) < caution.reach\n"
    "action flee(); action throw(); action shoot(at: entity); action patrol(); action crouch()\n"
    "behavior soldier { priority {\n"
    "  survive: flee() while health < caution.flee_below\n"
    "  engage: priority while enemy != none {\n"
    "    grenade: throw() when close or pose == prone cooldown 8s\n"
    "    fight: sequence { crouch() timeout caution.patience; shoot(enemy); wait 1s }\n"
    "  }\n"
    "  patrol()\n"
    "} }\n"
    "character generic { runs soldier }\n"
    "character grunt : generic { caution.reach = 10 }\n"
    "character runt : grunt\n";

static wits_program *program;
static wits_world *world;
static wits_agent bob;
static wits_ticket ticket;
static text_t file;

static int set_up(void **unused) {
    (void)unused;
    program = compile_text(source);
    world = make_world(program, 0, NULL);
    bob = spawn_one(world, program, "runt");
    assert_ok(wits_set_name(world, bob, "bob"));
    assert_ok(wits_record_start(
        world, &(wits_recorder_desc){sizeof(wits_recorder_desc), .context = &file, .write = write_to_text}));
    return 0;
}

static int tear_down(void **unused) {
    (void)unused;
    wits_world_destroy(world);
    wits_program_destroy(program);
    clear(&file);
    return 0;
}

static void set(wits_kind kind, const char *name, const wits_value *value) {
    assert_ok(wits_set(world, id_of(program, kind, name), bob, value));
}

static void step(double seconds) {
    step_text(world, program, (wits_duration)(seconds * 1e6 + 0.5), &ticket);
}

// The answer, or the error.
static const char *why(const char *agent, uint64_t number, const char *node) {
    wits_recording *recording;
    wits_error error;
    const char *text;
    assert_ok(wits_recording_open(file.bytes, file.length, NULL, &recording, NULL));
    text = text_of("%s", wits_why(recording, agent, number, node, &text, &error) ? error.message : text);
    wits_recording_destroy(recording);
    return text;
}

static void meet_enemy(void) {
    step(1);
    set(WITS_KIND_FACT, "enemy", &(wits_value){WITS_TYPE_ENTITY, .entity = 7});
    step(1);
    assert_ok(wits_finish(world, ticket, WITS_SUCCESS));
    step(1);
    step(0.1);
}

TEST(each_alternative_has_its_reason_with_its_values) {
    meet_enemy();
    assert_ok(wits_finish(world, ticket, WITS_SUCCESS));
    step(0.5);
    step(3);
    step(1.3);
    assert_string_equal(why("bob", 1, NULL), "bob (runt) after step 1, at 1 s\n"
                                             "soldier: running since step 1\n"
                                             "  priority: running since step 1\n"
                                             "    survive: health (80) < caution.flee_below (25) is false\n"
                                             "    engage: enemy (none) != none is false\n"
                                             "    patrol: running since step 1\n"
                                             "Parameters:\n"
                                             "  caution.flee_below = 25, as declared\n");
    assert_string_equal(why("bob", 7, NULL), "bob (runt) after step 7, at 7.9 s, asleep since its decision at step 6\n"
                                             "soldier: running since step 4\n"
                                             "  priority: running since step 4\n"
                                             "    survive: health (80) < caution.flee_below (25) is false\n"
                                             "    engage: running since step 4; enemy (#7) != none is true\n"
                                             "      grenade: cooling down, 3.1 s left\n"
                                             "      fight: running since step 4\n"
                                             "        crouch: succeeded at step 5\n"
                                             "        shoot: running since step 5\n"
                                             "        wait: comes after shoot\n"
                                             "    patrol: has a lower priority than engage\n"
                                             "Parameters:\n"
                                             "  caution.flee_below = 25, as declared\n");
    assert_contains(why("bob", 2, "patrol"), "patrol: halted; interrupted by a higher priority\n");
}

TEST(one_node_is_shown_under_its_ancestors_with_where_its_parameters_came_from) {
    set(WITS_KIND_FACT, "at", &(wits_value){WITS_TYPE_VEC3, .vector = {0, 0, 12.25f}});
    set(WITS_KIND_PARAMETER, "caution.flee_below", FLOAT_VALUE(0.001f));
    meet_enemy();
    assert_string_equal(why("bob", 2, "engage.grenade"),
                        "bob (runt) after step 2, at 2 s\n\n"
                        "soldier.engage.grenade, at test.wits:9\n"
                        "soldier: running since step 1\n"
                        "  priority: running since step 1\n"
                        "    engage: running since step 2; enemy (#7) != none is true\n"
                        "      grenade: length(at) (12.25) < caution.reach (10) is false (in close); pose (standing) "
                        "== prone is false\n"
                        "Parameters:\n"
                        "  caution.reach = 10, from character grunt\n");
    assert_contains(why("bob", 2, "survive"), "caution.flee_below = 0.001, set by the game for this agent\n");
    assert_contains(why("bob", 1, "shoot()"),
                    "    engage: enemy (none) != none is false\n      fight: not tried\n        shoot: not tried\n");
}

TEST(failures_say_what_failed) {
    set(WITS_KIND_FACT, "health", FLOAT_VALUE(24.99999f));
    step(1);
    assert_contains(why("bob", 1, NULL), "health (~25) < caution.flee_below (25) is true");
    assert_ok(wits_finish(world, ticket, WITS_FAILURE));
    step(1);
    set(WITS_KIND_FACT, "at", &(wits_value){WITS_TYPE_VEC3, .vector = {99, 0, 0}});
    set(WITS_KIND_FACT, "enemy", &(wits_value){WITS_TYPE_ENTITY, .entity = 7});
    step(0.25);
    set(WITS_KIND_FACT, "health", FLOAT_VALUE(90));
    step(3);
    assert_contains(why("bob", 2, NULL), "survive: failed; the game reported a failure\n");
    assert_contains(why("bob", 3, "survive"),
                    "survive: giving way after a failure, 0.75 s left\nIt last failed at step 2.\n");
    assert_contains(why("bob", 4, NULL), "crouch: failed; timed out\n");
}

TEST(what_happened_in_an_earlier_decision_is_told_as_it_was) {
    wits_program *old = program;
    program = compile_after(old, "fact x: int; action a(); action b(); action c()\n"
                                 "behavior soldier { priority {\n"
                                 "  top: sequence { condition x == 1; c() }\n"
                                 "  middle: repeat { selector { a() cooldown 1s; b() }; wait 0s }\n"
                                 "  wait } }\ncharacter runt { runs soldier }");
    assert_ok(wits_reload(world, program));
    wits_program_destroy(old);
    step(0);
    for (int i = 0; i < 2; i++) {
        assert_ok(wits_finish(world, ticket, i ? WITS_SUCCESS : WITS_FAILURE));
        step(0.25);
    }
    set(WITS_KIND_FACT, "x", INT_VALUE(1));
    step(5);
    assert_contains(why("bob", 1, "c"), "      condition: x (0) == 1 is false\n      c: comes after condition\n");
    assert_contains(why("bob", 4, NULL), "a: failed at step 3; cooling down, 0.75 s left\n");
    assert_contains(why("bob", 4, NULL), "    wait: has a lower priority than top\n");
}

TEST(a_wrong_question_is_told_what_there_is) {
    spawn_one(world, program, "grunt");
    step(1);
    assert_ok(wits_despawn(world, bob));
    step(1);
    step(1);
    assert_string_equal(why("bob", 4, NULL), "the recording has steps 1 to 3");
    assert_string_equal(why("bob", 3, NULL), "'bob' was despawned at step 2");
    assert_contains(why("bob", 2, NULL), "patrol: halted\n");
    assert_string_equal(why("bop", 1, NULL), "there is no agent 'bop' at step 1; did you mean 'bob'?");
    assert_string_equal(why("nobody", 1, NULL), "there is no agent 'nobody' at step 1; there are 'bob', 'grunt#1'");
    assert_string_equal(why("bob", 1, "granade"), "the tree of runt has no node 'granade'; did you mean 'grenade'?");
}

TEST(a_recording_follows_a_rollback_and_a_reload) {
    wits_snapshot *snapshot = NULL;
    step(1);
    assert_ok(wits_snapshot_take(world, &snapshot));
    meet_enemy();
    assert_ok(wits_snapshot_restore(world, snapshot));
    wits_snapshot_destroy(snapshot);
    step(5);
    assert_contains(why("bob", 2, NULL), "at 6 s\n");
    assert_contains(why("bob", 2, NULL), "patrol: running since step 1\n");
    assert_string_equal(why("bob", 3, NULL), "the recording has steps 1 to 2");

    reload_as(world, &program,
              "fact new: list(vec3, 9); action patrol(fast: bool)\n"
              "behavior soldier { priority { patrol(true) } }\ncharacter runt { runs soldier }");
    step(1);
    assert_contains(why("bob", 2, NULL), "survive");
    assert_contains(why("bob", 3, NULL), "patrol: running since step 3; restarted, as its source changed\n");
}

TEST(a_whole_path_names_one_node) {
    wits_program *old = program;
    program = compile_after(
        old, "behavior soldier { sequence { rest: wait 1s; later: sequence { rest: wait 2s; wait 3s } } }\n"
             "character runt { runs soldier }");
    assert_ok(wits_reload(world, program));
    wits_program_destroy(old);
    step(1);
    assert_contains(why("bob", 1, "rest"), "soldier.later.rest, at");
    assert_contains(why("bob", 1, "soldier.rest"), "soldier.rest, at");
    assert_null(strstr(why("bob", 1, "soldier.rest"), "soldier.later.rest"));
}

TEST(a_choice_speaks_of_a_margin_only_if_it_has_one) {
    program = compile_text("action a(); action b()\n"
                           "behavior plain { choose best { a() score 2; b() score 1 } }\n"
                           "behavior sticky { choose best margin 0.5 { a() score 2; b() score 1 } }\n"
                           "character p { runs plain }; character s { runs sticky }\n");
    world = make_world(program, WITS_WORLD_NO_SLEEP, NULL);
    spawn_one(world, program, "p");
    spawn_one(world, program, "s");
    assert_ok(wits_record_start(
        world, &(wits_recorder_desc){sizeof(wits_recorder_desc), .context = &file, .write = write_to_text}));
    step(1);
    step(1);
    assert_contains(why("s#1", 2, NULL), "another must score above 2.5");
    assert_contains(why("p#0", 2, NULL), "plain: running");
    assert_null(strstr(why("p#0", 2, NULL), "another must"));
    tear_down(NULL);
}

#define FRESH(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
RUN_TESTS(FRESH(what_happened_in_an_earlier_decision_is_told_as_it_was),
          FRESH(each_alternative_has_its_reason_with_its_values),
          FRESH(one_node_is_shown_under_its_ancestors_with_where_its_parameters_came_from),
          FRESH(failures_say_what_failed), FRESH(a_wrong_question_is_told_what_there_is),
          FRESH(a_recording_follows_a_rollback_and_a_reload), FRESH(a_whole_path_names_one_node),
          CASE(a_choice_speaks_of_a_margin_only_if_it_has_one))
