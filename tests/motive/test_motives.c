// Motives: the worked numbers, a choice that each one decides, users' own, combinations, and errors.
#include "support/game.h"
#include "support/recording.h"
#include "support/reload.h"

#define STEP (WITS_SECOND / 5)

// Two goals, each with an ability of its own. The gaps are for lines of each, and of the personality.
static const char *const TWO_WAYS = "fact position: vec3; fact friend: entity; fact urge: float = 1\n"
                                    "memory did_a: bool; memory did_b: bool\n"
                                    "action left(); action right()\n"
                                    "ability a { gives did_a; do left(); %s }\n"
                                    "ability b { gives did_b; do right(); %s }\n"
                                    "goal first { wants did_a; %s }\n"
                                    "goal second { wants did_b; %s }\n"
                                    "personality own { %s }\n"
                                    "personality changed: own { %s }\n"
                                    "behavior live { %s; pursue }\n"
                                    "character someone { runs live; personality changed }\n"
                                    "%s\n";

typedef struct ways_t {
    const char *a, *b, *first, *second, *personality, *change, *before, *more;
} ways_t;

typedef struct scene_t {
    wits_program *program;
    wits_world *world;
    wits_agent agent;
    text_t recording, answer;
} scene_t;

static const char *or_else(const char *text, const char *otherwise) {
    return text ? text : otherwise;
}

static text_t source_of(ways_t ways) {
    text_t source = {0};
    append(&source, TWO_WAYS, or_else(ways.a, ""), or_else(ways.b, ""), or_else(ways.first, ""),
           or_else(ways.second, ""), or_else(ways.personality, ""), or_else(ways.change, ""),
           or_else(ways.before, "set did_a = false"), or_else(ways.more, ""));
    return source;
}

static void set_fact(scene_t *scene, const char *name, const wits_value *value) {
    assert_ok(wits_set(scene->world, id_of(scene->program, WITS_KIND_FACT, name), scene->agent, value));
}

static void open_scene(scene_t *scene, ways_t ways) {
    text_t source = source_of(ways);
    *scene = (scene_t){.program = compile_text(text_in(&source))};
    clear(&source);
    scene->world = make_world(scene->program, 0, NULL);
    scene->agent = spawn_one(scene->world, scene->program, "someone");
    set_fact(scene, "friend", &(wits_value){WITS_TYPE_ENTITY, .entity = 77});
}

static void close_scene(scene_t *scene) {
    wits_world_destroy(scene->world);
    wits_program_destroy(scene->program);
    clear(&scene->recording);
    clear(&scene->answer);
}

static const char *step_scene(scene_t *scene) {
    return step_text(scene->world, scene->program, STEP, NULL);
}

static void expect_choice(ways_t ways, const char *requests) {
    scene_t scene;
    open_scene(&scene, ways);
    const char *got = step_scene(&scene);
    require(!strcmp(got, requests), "'%s', not '%s', with { %s } and { %s }", got, requests,
            or_else(ways.personality, ""), or_else(ways.change, ""));
    close_scene(&scene);
}

static void record_step(scene_t *scene) {
    record_into(scene->world, &scene->recording);
    step_scene(scene);
    assert_ok(wits_record_stop(scene->world));
}

static void expect_why(ways_t ways, const char *part) {
    scene_t scene;
    open_scene(&scene, ways);
    record_step(&scene);
    const char *text = why_in(&scene.recording, "someone#0", 1, NULL);
    assert_contains(text, part);
    close_scene(&scene);
}

// ---- Numbers

TEST(opportunism_follows_the_papers_curve) {
    static const char *const cases[][2] = {{"at vec3(0, 0, 0)", "first by a: 2 = opportunism 2\n"},
                                           {"at vec3(1, 0, 0)", "first by a: 2 = opportunism 2\n"},
                                           {"at vec3(0, 0, 2)", "first by a: 1.699 = opportunism 1.699\n"},
                                           {"at vec3(3, 0, 4)", "first by a: 1.301 = opportunism 1.301\n"},
                                           {"at vec3(10, 0, 0)", "first by a: 1\n"},
                                           {"at vec3(50, 0, 0)", "first by a: 1\n"},
                                           {"", "first by a: 1\n"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_why((ways_t){cases[i][0], .personality = "opportunism 10"}, cases[i][1]);
}

TEST(preferences_are_the_harmonic_mean_of_the_whole_alternative) {
    ways_t ways = {"needs stage == 3", .more = "memory stage: int\n"
                                               "ability one { needs stage == 0; gives stage = 1; do left() }\n"
                                               "ability two { needs stage == 1; gives stage = 2; do left() }\n"
                                               "ability three { needs stage == 2; gives stage = 3; do left() }"};
    ways.personality = "likes a 1.5";
    expect_why(ways, "first by one > two > three > a: 1.0909 = preferences 1.0909\n");
    ways.personality = "likes a 0.7";
    expect_why(ways, "first by one > two > three > a: 0.9032 = preferences 0.9032\n");
    ways.personality = "likes three 0; combine sum";
    expect_why(ways, "  one(): 0, forbidden\n");
}

TEST(time_and_space_use_the_same_curve_on_the_whole_alternative) {
    ways_t ways = {"needs did_b; takes 3s; at vec3(1, 0, 1)", "takes 2s; at vec3(1, 0, 0)", "priority 3",
                   .personality = "time 10s; space 10"};
    expect_why(ways, "first by b > a: 6.6312 = priority 3 x time 1.301 x space 1.699\n");
}

TEST(multi_goal_adds_the_best_alternative_of_each_goal) {
    ways_t ways = {"needs did_b",
                   "",
                   "priority 3",
                   "priority 2",
                   .personality = "likes other 0.5",
                   .more = "ability other { needs did_b; gives did_a; do left() }"};
    expect_why(ways, "Runnable actions at step 1, as changed:\n"
                     "  b(): 5 for its goals together, chosen\n"
                     "    first by b > a: 3 = priority 3\n"
                     "    first by b > other: 2 = priority 3 x preferences 0.6667\n"
                     "    second by b: 2 = priority 2\n");
}

// ---- Each motive decides a choice

// With the motive the choice is `b`, and with only that taken away it is `a`.
static void expect_flip(ways_t ways, const char *change) {
    expect_choice(ways, "start right");
    ways.change = change;
    expect_choice(ways, "start left");
}

#define ALL_BUT_ALTRUISM "time 60s; space 100; opportunism 10; inertia 0.1; reputation 1; likes a 1.1; "
#define ALL ALL_BUT_ALTRUISM "altruism 1; "

TEST(priority_decides) {
    expect_flip((ways_t){.second = "priority 1.2", .personality = ALL}, "without priority");
}

TEST(preferences_decide) {
    expect_flip((ways_t){.first = "priority 1.1", .personality = ALL "likes b 1.5"}, "without preferences");
}

TEST(time_decides) {
    expect_flip((ways_t){"takes 40s", "takes 2s", .personality = ALL}, "without time");
}

TEST(space_decides) {
    expect_flip((ways_t){"at vec3(90, 0, 0)", "at vec3(11, 0, 0)", .personality = ALL}, "without space");
}

TEST(opportunism_decides) {
    expect_flip((ways_t){"at vec3(6, 0, 0)", "at vec3(3, 0, 0)", "priority 1.1", .personality = ALL},
                "without opportunism");
}

TEST(multi_goal_decides) {
    expect_flip((ways_t){.personality = ALL, .more = "goal third { wants did_b; priority 0.5 }"}, "without multi_goal");
}

TEST(altruism_decides) {
    expect_flip((ways_t){.second = "serves friend", .personality = ALL_BUT_ALTRUISM "altruism 1.5"},
                "without altruism");
    expect_flip((ways_t){.first = "serves friend", .personality = ALL_BUT_ALTRUISM "altruism 0.5"}, "without altruism");
}

TEST(reputation_decides_by_rank_and_by_past_exchanges) {
    expect_flip((ways_t){.second = "serves friend", .personality = ALL "rank 1"}, "without reputation");
    expect_flip((ways_t){.second = "serves friend", .personality = ALL, .before = "credit friend by 0.5"},
                "without reputation");
    expect_flip((ways_t){.first = "serves friend", .personality = ALL, .before = "credit friend by -0.5"},
                "without reputation");
    expect_why((ways_t){.first = "serves friend",
                        .personality = "reputation 0.5; rank 1",
                        .before = "credit friend by 5; credit friend by -2"},
               "by a: 3 = reputation 3\n");
}

TEST(emotion_and_mood_decide) {
    ways_t ways = {.personality = ALL "emotion b by feeling.distress", .before = "appraise \"a loss\" utility -0.8"};
    expect_flip(ways, "without emotion");
    ways.before = NULL;
    expect_choice(ways, "start left");
    ways.personality = ALL "emotion first by -mood.dominance";
    ways.before = "appraise \"a feat\" utility 1 praise 1 by self";
    scene_t scene;
    open_scene(&scene, ways);
    assert_string_equal(step_scene(&scene), "start left");
    bool turned = false;
    for (uint32_t i = 0; i < 100 && !turned; i++) turned = strstr(step_scene(&scene), "start right");
    assert_true(turned);
    close_scene(&scene);
}

TEST(cost_decides) {
    expect_flip((ways_t){"cost 5", "cost 1", .personality = ALL "cost 1"}, "without cost");
}

// The second goal's priority wavers round the first's.
static uint32_t changes_of_mind(const char *change, float wavering) {
    scene_t scene;
    open_scene(&scene, (ways_t){.second = "priority urge", .personality = "inertia 0.1", .change = change});
    uint64_t random = 5;
    uint32_t changes = 0;
    for (uint32_t step = 0; step < 1000; step++) {
        float noise = between(&random, -1, 1) + between(&random, -1, 1) + between(&random, -1, 1);
        set_fact(&scene, "urge", FLOAT_VALUE(1 + wavering * noise));
        changes += strstr(step_scene(&scene), "cancel") != NULL;
    }
    close_scene(&scene);
    return changes;
}

TEST(inertia_decides) {
    for (uint32_t has_inertia = 0; has_inertia < 2; has_inertia++) {
        scene_t scene;
        open_scene(
            &scene,
            (ways_t){.second = "priority urge", .personality = ALL, .change = has_inertia ? "" : "without inertia"});
        assert_string_equal(step_scene(&scene), "start left");
        set_fact(&scene, "urge", FLOAT_VALUE(1.15F));
        assert_string_equal(step_scene(&scene), has_inertia ? "" : "cancel left; start right");
        close_scene(&scene);
    }
}

TEST(inertia_cuts_changes_of_mind_fivefold) {
    uint32_t without = changes_of_mind("without inertia", 0.05F), with = changes_of_mind("", 0.05F);
    print_message("changes of mind: %u without inertia, %u with\n", without, with);
    assert_true(with > 0 && without >= 5 * with);
}

// ---- Personalities

TEST(the_combination_can_be_replaced) {
    ways_t ways = {.first = "priority 4", .second = "priority 2", .personality = "likes a 0.5; likes b 1.5"};
    expect_flip(ways, "combine sum");
    expect_flip(ways, "combine motive.priority * motive.priority * motive.preferences * motive.time");
    ways.personality = "likes a 1.2; likes b 1.5; combine minimum";
    expect_flip(ways, "combine product");
}

TEST(a_motive_can_be_written_in_wits) {
    ways_t ways = {"cost 3", "cost 2", "priority 1.1", .personality = "motive thrift = 1 / option.cost"};
    expect_flip(ways, "without thrift");
    ways.personality = "motive taboo";
    ways.more = "motive taboo = if involves(first) and option.ability == \"a\" and option.steps == 1 then 0 else 1";
    expect_flip(ways, "motive taboo = 1");
}

static wits_outcome judge_danger(void *context, wits_call *call) {
    if (strcmp(call->arguments[0].text, "a") != 0) return WITS_SUCCESS;
    call->result = *(const wits_value *)context;
    return call->result.type ? WITS_SUCCESS : WITS_FAILURE;
}

TEST(a_motive_can_be_written_in_c) {
    static const struct {
        wits_value value;
        const char *requests;
    } cases[] = {{{WITS_TYPE_FLOAT, .number = 0.9F}, "start left"},
                 {{WITS_TYPE_FLOAT, .number = 0.4F}, "start right"},
                 {{0}, "start right"},
                 {{WITS_TYPE_BOOL, .integer = 1}, NULL}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scene_t scene;
        wits_value value = cases[i].value;
        open_scene(&scene, (ways_t){.first = "priority 2",
                                    .personality = "motive danger(option.ability)",
                                    .more = "motive danger(of: text) native"});
        assert_ok(wits_bind(scene.world, id_of(scene.program, WITS_KIND_CONDITION, "danger"), judge_danger, &value));
        if (cases[i].requests)
            assert_string_equal(step_scene(&scene), cases[i].requests);
        else
            assert_int_equal(wits_step(scene.world, STEP), WITS_ERROR_ARGUMENT);
        close_scene(&scene);
    }
}

TEST(a_personality_takes_to_an_ability_that_is_loaded_later) {
    ways_t ways = {.personality = "likes dance 3; likes a 1.1"};
    scene_t scene;
    open_scene(&scene, ways);
    assert_string_equal(step_scene(&scene), "start left");
    ways.more = "action twirl(); ability dance { gives did_b; do twirl() }";
    text_t source = source_of(ways);
    reload_as(scene.world, &scene.program, text_in(&source));
    assert_contains(step_scene(&scene), "start twirl");
    clear(&source);
    close_scene(&scene);
}

TEST(neither_sleeping_nor_recording_changes_a_choice) {
    scene_t scenes[3];
    for (uint32_t i = 0; i < 3; i++) {
        open_scene(&scenes[i], (ways_t){.second = "priority urge; serves friend",
                                        .personality = ALL "emotion b by 2 * feeling.distress - mood.pleasure",
                                        .before = "appraise \"a loss\" utility -0.8; credit friend by -0.4"});
    }
    wits_world_destroy(scenes[1].world);
    scenes[1].world = make_world(scenes[1].program, WITS_WORLD_NO_SLEEP, NULL);
    scenes[1].agent = spawn_one(scenes[1].world, scenes[1].program, "someone");
    set_fact(&scenes[1], "friend", &(wits_value){WITS_TYPE_ENTITY, .entity = 77});
    record_into(scenes[2].world, &scenes[2].recording);
    uint64_t random = 9;
    uint32_t changes = 0;
    for (uint32_t step = 0; step < 1000; step++) {
        float urge = pick(&random, 10) ? -1 : between(&random, 0, 3);
        for (uint32_t i = 0; i < 3; i++) {
            if (urge >= 0) set_fact(&scenes[i], "urge", FLOAT_VALUE(urge));
            changes += *step_text(scenes[i].world, scenes[i].program, STEP / 7, NULL) && !i;
            assert_int_equal(hash_of(scenes[i].world), hash_of(scenes[0].world));
        }
    }
    assert_true(changes > 10);
    for (uint32_t i = 0; i < 3; i++) close_scene(&scenes[i]);
}

TEST(the_slightest_credit_is_forgotten_first_and_the_rest_is_saved) {
    wits_program *program = compile_text("fact who: entity; fact amount: float\n"
                                         "action tell(balance: float) instant\n"
                                         "behavior trade { credit who by amount; tell(credit_of(who)); wait 1ms }\n"
                                         "behavior live { repeat { trade() } }; character someone { runs live }");
    wits_world *world = make_world(program, 0, NULL);
    wits_agent agent = spawn_one(world, program, "someone");
    wits_id who = id_of(program, WITS_KIND_FACT, "who"), amount = id_of(program, WITS_KIND_FACT, "amount");
    for (uint32_t turn = 0; turn < 66; turn++) {
        uint32_t other = turn % 33 + 1, balance = other == 7 ? 1 : other + 1;
        assert_ok(wits_set(world, who, agent, &(wits_value){WITS_TYPE_ENTITY, .entity = other}));
        assert_ok(wits_set(world, amount, agent, FLOAT_VALUE(turn < 33 ? (float)balance : 0)));
        if (turn == 33) assert_ok(wits_reload(world, program));
        char expected[32];
        snprintf(expected, sizeof expected, "do tell(%u)", turn >= 33 && other == 7 ? 0 : balance);
        assert_string_equal(step_text(world, program, STEP, NULL), expected);
    }
    wits_world_destroy(world);
    wits_program_destroy(program);
}

TEST(mistakes_are_named) {
    static const char *const cases[][2] = {
        {"personality p { likes x (-1) }", "cannot be below 0"},
        {"personality p { opportunism 1 }", "the range of 'opportunism' must be more than 1"},
        {"personality p { time 500ms }", "must be more than 1s"},
        {"personality p { inertia random(0.0, 1.0) }", "cannot be random"},
        {"personality p { inertai 1 }", "did you mean 'inertia'"},
        {"personality p { without altrusim }", "did you mean 'altruism'"},
        {"personality p { motive m = option.cots }", "did you mean 'cost'"},
        {"personality p { time 2s; time 3s }", "has 'time' already"},
        {"personality p { motive 3 }", "a motive needs a name"},
        {"personality p { inertia motive.time }", "only after 'combine'"},
        {"personality p { combine motive.m; motive m = 1 }", "no motive 'm' comes before"},
        {"personality p {}; personality p {}", "already declared"},
        {"personality p: q {}; personality q: p {}", "depends on itself"},
        {"personality calm {}; character c { personality clam }", "did you mean 'calm'"},
        {"personality p {}; character c { personality p; personality p }", "already has a personality"},
        {"derived d = option.cost; personality p { inertia d }", "only in a personality"},
        {"motive m = option.cost; derived d = m", "only in a personality"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(errors_in(cases[i][0], strlen(cases[i][0])), cases[i][1]);
    text_t source = {0};
    append(&source, "personality p {\n");
    for (uint32_t i = 0; i < 17; i++) append(&source, "motive m%u = 1\n", i);
    append(&source, "}");
    assert_contains(errors_in(source.bytes, source.length), "at most 16 motives");
    clear(&source);
}

RUN_TESTS(CASE(opportunism_follows_the_papers_curve), CASE(preferences_are_the_harmonic_mean_of_the_whole_alternative),
          CASE(time_and_space_use_the_same_curve_on_the_whole_alternative),
          CASE(multi_goal_adds_the_best_alternative_of_each_goal), CASE(priority_decides), CASE(preferences_decide),
          CASE(time_decides), CASE(space_decides), CASE(opportunism_decides), CASE(multi_goal_decides),
          CASE(altruism_decides), CASE(reputation_decides_by_rank_and_by_past_exchanges), CASE(emotion_and_mood_decide),
          CASE(cost_decides), CASE(inertia_decides), CASE(inertia_cuts_changes_of_mind_fivefold),
          CASE(the_combination_can_be_replaced), CASE(a_motive_can_be_written_in_wits),
          CASE(a_motive_can_be_written_in_c), CASE(a_personality_takes_to_an_ability_that_is_loaded_later),
          CASE(neither_sleeping_nor_recording_changes_a_choice),
          CASE(the_slightest_credit_is_forgotten_first_and_the_rest_is_saved), CASE(mistakes_are_named))
