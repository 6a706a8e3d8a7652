// `wits run`: its output, its options, its picture and its complaints.
#include "support/command.h"
#include "support/outcome.h"

#define TEAMS "behavior idle { wait }\ncharacter red { runs idle }\ncharacter blue { runs idle }\n"
#define FLOOR "v 0 0 0\nv 0 0 15\nv 30 0 15\nv 30 0 0\nf 1 2 3 4\n"

static const char skirmish[] = SOURCE_DIR "/examples/skirmish", guard[] = SOURCE_DIR "/examples/guard";

#define SKIRMISH(...) RUN_WITS("run", skirmish, __VA_ARGS__)

static json_t *field_of(ran_t ran, const char *name) {
    require(ran.status == 0 && ran.json && !*ran.err, "exit %d: %s", ran.status, ran.err);
    json_t *value = json_object_get(ran.json, name);
    if (!value) value = json_object_get(json_object_get(ran.json, "metrics"), name);
    require(value, "there is no %s in %s", name, ran.out);
    return value;
}

static double number_in(ran_t ran, const char *name) {
    require(json_is_number(field_of(ran, name)), "%s is not a number in %s", name, ran.out);
    return json_number_value(field_of(ran, name));
}

static const char *text_in(ran_t ran, const char *name) {
    const char *text = json_string_value(field_of(ran, name));
    require(text, "%s is not a text in %s", name, ran.out);
    return text;
}

static uint32_t count_of(const char *text, const char *part) {
    uint32_t count = 0;
    for (; (text = strstr(text, part)) != NULL; text++) count++;
    return count;
}

TEST(it_says_who_won_and_why) {
    ran_t ran = SKIRMISH("--json");
    assert_true(number_in(ran, "kills") >= 8 && number_in(ran, "stuck_agents") == 0 && number_in(ran, "off_mesh") == 0);
    assert_int_equal(strspn(text_in(ran, "hash"), "0123456789abcdef"), 16);
    const char *plain = RUN_WITS("run", skirmish).out;
    assert_contains(plain, text_of("Team %s wins: it wiped out", text_in(ran, "winner")));
    assert_contains(plain, text_in(ran, "hash"));
    assert_contains(SKIRMISH("--set", "red.damage=100").out, "Team red wins: it wiped out blue");
    assert_contains(SKIRMISH("--set", "blue.damage=100").out, "Team blue wins: it wiped out red");
    assert_contains(SKIRMISH("--set", "time_limit=1s").out, "No winner: time ran out at 1.0 s");
    assert_contains(SKIRMISH("--steps", "40").out, "No winner yet");
    assert_contains(RUN_WITS("run", "--help").out, "--picture FILE.svg");
}

TEST(the_seed_changes_the_match_and_the_switches_do_not) {
    ran_t ran = SKIRMISH("--json", "--set", "ambush_for=0s", "--steps", "600");
    assert_true(number_in(ran, "steps") == 600 && json_is_null(field_of(ran, "winner")));
    ran_t switched = SKIRMISH("--json", "--set", "ambush_for=0s", "--steps", "600", "--threads", "8", "--no-sleep",
                              "--no-simd", "--picture", scratch_path("same.svg"));
    assert_string_equal(switched.out, ran.out);
    assert_string_not_equal(
        text_in(SKIRMISH("--json", "--set", "ambush_for=0s", "--steps", "600", "--seed", "2"), "hash"),
        text_in(ran, "hash"));
    ran = SKIRMISH("--json", "--steps", "0", "--set", "size=3", "--set", "blue.size=5");
    assert_true(number_in(ran, "steps") == 0 && number_in(ran, "red_alive") == 3 && number_in(ran, "blue_alive") == 5);
}

TEST(it_plays_on_any_level) {
    // The errors of hearing are drawn in the level's own axes.
    ran_t ran = SKIRMISH("--json", "--set", "hearing.blur=0", "--level", scratch_file("floor.obj", FLOOR));
    const char *other = scratch_file("z.obj", "v 0 0 0\nv 0 -30 0\nv 60 -30 0\nv 60 0 0\nf 1 2 3 4\n");
    ran_t turned = SKIRMISH("--json", "--set", "hearing.blur=0", "--level", other, "--up", "z", "--scale", "0.5");
    assert_true(json_equal(field_of(ran, "metrics"), field_of(turned, "metrics")));
    expect_refused_run(SKIRMISH("--level", other), 1, "the floors seem to face z");
}

TEST(a_scenario_names_its_level_from_its_own_folder) {
    scratch_file("my game/floor.obj", FLOOR);
    const char *file = scratch_file("my game/game.wits", TEAMS "params match { level: text = \"floor.obj\" }");
    assert_true(number_in(RUN_WITS("run", scratch_path("my game"), "--steps", "1", "--json"), "steps") == 1);
    assert_true(number_in(RUN_WITS("run", file, "--steps", "1", "--json"), "steps") == 1);
    expect_refused_run(RUN_WITS("run", file, "--set", "level=gone.obj"), 1, "my game/gone.obj");
}

TEST(the_picture_shows_the_match_and_keeps_text_as_text) {
    const char *mesh = contents_of(text_of("%s/depot.obj", skirmish), NULL);
    const char *level = scratch_file("<b>&\x01\xff\xc3\xa9.obj", mesh), *path = scratch_path("battle.svg");
    ran_t ran = SKIRMISH("--json", "--level", level, "--picture", path);
    const char *picture = contents_of(path, NULL);
    assert_contains(picture, text_of("Team %s wins", text_in(ran, "winner")));
    assert_contains(picture, "&#60;b&#62;&#38;&#65533;&#65533;&#233;.obj");
    assert_int_equal(count_of(picture, "'#fell'"), (uint32_t)number_in(ran, "kills") + 1); // and one in the key
    assert_true(count_of(picture, "class='trail'") >= 16);
    assert_true(count_of(picture, "class='ground'") >= 2);
    assert_null(strstr(picture, "nan"));
}

TEST(teams_have_the_scenarios_names_and_a_goal_ends_the_match) {
    const char *path = scratch_path("guard.svg");
    ran_t ran = RUN_WITS("run", guard, "--picture", path);
    assert_string_equal(ran.err, "");
    assert_contains(ran.out, "Team thief wins: it reached its goal");
    assert_contains(ran.out, "  guard  1 of 1 alive");
    assert_contains(contents_of(path, NULL), ">guard</text>");
    assert_int_equal(count_of(contents_of(path, NULL), "'#thrown'"), 2); // the stone, and one in the key
}

TEST(mistakes_are_named) {
    expect_refused_run(RUN_WITS("run"), 2, "DIR is missing");
    expect_refused_run(SKIRMISH("--threads", "0"), 2, "--threads must be at least 1");
    expect_refused_run(SKIRMISH("--up", "x"), 2, "--up takes y or z");
    expect_refused_run(SKIRMISH("--picture", "battle.png"), 2, "NAME.svg");
    expect_refused_run(SKIRMISH("--steps", "1", "--picture", text_of("%s/a.svg", scratch_path("gone"))), 1,
                       "cannot write");
    expect_refused_run(SKIRMISH("--set", "damge=1"), 1, "did you mean 'damage'?");
    expect_refused_run(SKIRMISH("--set", "size=0"), 1, "team.size is 0");
    expect_refused_run(SKIRMISH("--level", scratch_path("gone.obj")), 1, "gone.obj");
    expect_refused_run(RUN_WITS("run", scratch_path("gone")), 1, "cannot read");
    expect_refused_run(RUN_WITS("run", scratch_file("a.wits", TEAMS)), 1, "names no level");
    expect_refused_run(RUN_WITS("run", scratch_file("a.wits", TEAMS "action dance()")), 1, "no action 'dance'");
    expect_refused_run(RUN_WITS("run", scratch_file("a.wits", TEAMS "fact")), 1, "a.wits:4:");
    const char *misspelt =
        scratch_file("a.wits", TEAMS "fact helth: float\nparams weapon { damge: float; color: int }");
    ran_t ran = RUN_WITS("run", misspelt, "--level", scratch_file("floor.obj", FLOOR), "--steps", "1");
    assert_contains(ran.err, "warning: the arena has no fact 'helth'");
    assert_contains(ran.err,
                    "a.wits:5: warning: the arena has no setting 'weapon.damge'; did you mean 'weapon.damage'?");
    assert_null(strstr(ran.err, "color"));
    assert_int_equal(ran.status, 0);
}

// Planners seal their work with a hash of the source, and that seal is part of the state.
TEST(comments_and_tests_change_no_hash) {
    const char *original = SOURCE_DIR "/examples/forager", *copy = scratch_path("forager");
    assert_int_equal(RUN_WITS("new", copy, "--example", "forager").status, 0);
    scratch_file("forager/more.wits", "// A remark.\ntest \"another\" { run 1s }\n");
    assert_string_equal(json_string_value(field_of(RUN_WITS("run", copy, "--steps", "40", "--json"), "hash")),
                        json_string_value(field_of(RUN_WITS("run", original, "--steps", "40", "--json"), "hash")));
}

RUN_TESTS(CASE(comments_and_tests_change_no_hash), CASE(it_says_who_won_and_why),
          CASE(the_seed_changes_the_match_and_the_switches_do_not), CASE(it_plays_on_any_level),
          CASE(a_scenario_names_its_level_from_its_own_folder),
          CASE(the_picture_shows_the_match_and_keeps_text_as_text),
          CASE(teams_have_the_scenarios_names_and_a_goal_ends_the_match), CASE(mistakes_are_named))
