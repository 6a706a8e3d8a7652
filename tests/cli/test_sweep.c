// `wits sweep`: its agreement with `wits run`, its grid, its reports and its complaints.
#define _XOPEN_SOURCE 700
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

#include "support/command.h"
#include "support/outcome.h"

static const char starter[] = SOURCE_DIR "/examples/starter", guard[] = SOURCE_DIR "/examples/guard";

#define SWEEP(...) RUN_WITS("sweep", starter, "--seeds", __VA_ARGS__)

// The path is keys and indexes, with slashes between them.
static json_t *at(ran_t ran, const char *path) {
    require(ran.status == 0 && ran.json, "exit %d: %s", ran.status, ran.err);
    json_t *value = ran.json;
    for (const char *key = strtok((char *)text_of("%s", path), "/"); key; key = strtok(NULL, "/"))
        value = json_is_array(value) ? json_array_get(value, strtoul(key, NULL, 10)) : json_object_get(value, key);
    require(value, "there is no %s in %s", path, ran.out);
    return value;
}

static double number_at(ran_t ran, const char *path) {
    require(json_is_number(at(ran, path)), "%s is not a number", path);
    return json_number_value(at(ran, path));
}

// A scenario in which nothing happens, with parameters of awkward types.
static const char *idle_scenario(void) {
    scratch_file("idle/small.obj", "v 0 0 0\nv 0 0 15\nv 30 0 15\nv 30 0 0\nf 1 2 3 4\n");
    scratch_file("idle/large.obj", "v 0 0 0\nv 0 0 25\nv 40 0 25\nv 40 0 0\nf 1 2 3 4\n");
    return scratch_file(
        "idle/idle.wits",
        "params match { level: text = \"small.obj\"; time_limit: duration = 100ms }\n"
        "params odd { cry: text = \"\"; post: vec3 = vec3(0, 0, 0); ids: list(int, 4) = []; kills: int = 0 }\n"
        "behavior idle { wait }\ncharacter red { runs idle }\ncharacter blue { runs idle }\n");
}

#define IDLE(...) RUN_WITS("sweep", idle_scenario(), "--seeds", "1..1", __VA_ARGS__)

TEST(each_match_is_the_one_that_run_plays) {
    const char *csv = scratch_path("runs.csv");
    ran_t sweep = SWEEP("5..7", "--set", "blue.size=2,4", "--set", "damage=20", "--json", "--csv", csv);
    assert_string_equal(sweep.err, "");
    const char *row = contents_of(csv, NULL);
    assert_contains(row, "blue.size,damage,seed,winner,steps,hash,seconds,kills,");
    int all_red = 0;
    for (int cell = 0; cell < 2; cell++) {
        double sum = 0, squares = 0, most = 0;
        int red = 0, size = 2 + 2 * cell;
        for (int seed = 5; seed <= 7; seed++) {
            ran_t run = RUN_WITS("run", starter, "--seed", text_of("%d", seed), "--set", text_of("blue.size=%d", size),
                                 "--set", "damage=20", "--json");
            const char *winner = json_is_null(at(run, "winner")) ? "" : json_string_value(at(run, "winner"));
            const char *wanted = text_of("%d,20,%d,%s,%.0f,%s,%g,", size, seed, winner, number_at(run, "steps"),
                                         json_string_value(at(run, "hash")), number_at(run, "metrics/seconds"));
            row = strchr(row, '\n') + 1;
            assert_memory_equal(row, wanted, strlen(wanted));
            double shots = number_at(run, "metrics/shots");
            red += !strcmp(winner, "red");
            sum += shots;
            squares += shots * shots;
            most = fmax(most, shots);
        }
        double reach = 4.302653 * sqrt((squares - sum * sum / 3) / 2 / 3);
        assert_true(number_at(sweep, text_of("cells/%d/wins/red", cell)) == red);
        assert_true(number_at(sweep, text_of("cells/%d/metrics/shots/max", cell)) == most);
        assert_float_equal(number_at(sweep, text_of("cells/%d/metrics/shots/mean", cell)), (sum / 3), 1e-4);
        assert_float_equal(number_at(sweep, text_of("cells/%d/metrics/shots/interval/1", cell)), (sum / 3 + reach),
                           1e-3);
        all_red += red;
    }
    assert_string_equal(strchr(row, '\n'), "\n");
    assert_true(number_at(sweep, "runs") == 6 && number_at(sweep, "wins/red") == all_red);
}

TEST(threads_change_nothing) {
    const char *one = scratch_path("one.csv"), *many = scratch_path("many.csv");
    ran_t ran = SWEEP("1..12", "--set", "size=1,3", "--json", "--csv", one, "--threads", "1");
    assert_true(number_at(ran, "runs") == 24);
    assert_string_equal(ran.out, SWEEP("1..12", "--set", "size=1,3", "--json", "--csv", many, "--threads", "7").out);
    assert_string_equal(contents_of(one, NULL), contents_of(many, NULL));
}

TEST(a_team_that_never_wins_is_still_reported) {
    ran_t ran = SWEEP("1..20", "--set", "blue.damage=0", "--json");
    assert_true(number_at(ran, "wins/blue") == 0 && number_at(ran, "wins/red") == 20);
    assert_float_equal(number_at(ran, "win_rates/blue/interval/1"), 0.1611, 1e-4);
    assert_contains(SWEEP("1..20", "--set", "blue.damage=0").out,
                    "20   100.0% (83.9 to 100.0)      0   0.0% (0.0 to 16.1)");

    ran = SWEEP("18446744073709551615..18446744073709551615", "--steps", "40", "--json");
    assert_true(number_at(ran, "no_winner") == 1 && number_at(ran, "metrics/seconds/mean") == 1);
    assert_true(json_is_null(at(ran, "metrics/seconds/interval")));
}

TEST(commas_in_brackets_and_quotes_do_not_split) {
    ran_t ran = IDLE("--set", "post=vec3(1,2,3), vec3(4,5,6)", "--set", "ids=[1,2],[]", "--set", "cry=\"a\\\",(b\",c",
                     "--json");
    assert_true(number_at(ran, "runs") == 8);
    assert_string_equal(json_string_value(at(ran, "cells/4/set/post")), "vec3(4,5,6)");
    assert_string_equal(json_string_value(at(ran, "cells/4/set/ids")), "[1,2]");
    assert_string_equal(json_string_value(at(ran, "cells/4/set/cry")), "\"a\\\",(b\"");
    assert_string_equal(json_string_value(at(ran, "cells/5/set/cry")), "c");
}

TEST(levels_can_be_swept) {
    const char *csv = scratch_path("levels.csv");
    assert_int_equal(IDLE("--set", "level=small.obj,large.obj", "--set", "kills=1,2", "--csv", csv).status, 0);
    ran_t run = RUN_WITS("run", idle_scenario(), "--set", "level=large.obj", "--set", "kills=2", "--json");
    assert_contains(contents_of(csv, NULL), text_of("large.obj,2,1,,4,%s,", json_string_value(at(run, "hash"))));
    expect_refused_run(IDLE("--set", "level=small.obj,none.obj"), 1, "none.obj");
    expect_refused_run(IDLE("--set", "level=small.obj,large.obj", "--level", "a.obj"), 1, "--level would replace");
    expect_refused_run(
        RUN_WITS("sweep", guard, "--seeds", "1..1", "--set", "teams=[\"guard\",\"thief\"],[\"thief\",\"guard\"]"), 1,
        "the same match.teams");
}

TEST(a_decimal_comma_is_pointed_out) {
    assert_contains(SWEEP("1..1", "--steps", "1", "--set", "damage=0,5").err,
                    "two values, 0 and 5; for one, write damage=0.5");
    assert_contains(SWEEP("1..1", "--set", "reaction=1,5s").err, "write reaction=1.5s");
    assert_string_equal(SWEEP("1..1", "--steps", "1", "--set", "size=4,8", "--set", "damage=0, 5").err, "");
    expect_refused_run(SWEEP("1..1", "--set", "damage=0,5,1,5"), 2, "the value 5 twice");
}

TEST(no_cell_is_a_formula) {
    const char *csv = scratch_path("texts.csv");
    assert_int_equal(
        IDLE("--set", "cry==1+1,@a,+b,-2+3,-2.5,\"x, y\",=f(1,2),a\nb", "--set", "kills=-1", "--csv", csv).status, 0);
    static const char *const rows[] = {
        "cry,set:kills,seed,", "\n'=1+1,-1,1,",   "\n'@a,",     "\n'+b,", "\n'-2+3,", "\n-2.5,",
        "\n\"\"\"x, y\"\"\",", "\n\"'=f(1,2)\",", "\n\"a\nb\","};
    for (uint32_t i = 0; i < COUNT_OF(rows); i++) assert_contains(contents_of(csv, NULL), rows[i]);
}

TEST(mistakes_are_found_before_any_match) {
    static const char *const ranges[] = {"5",   "1..",   "..5",   "-1..5",
                                         "1-5", "1...5", "1..5x", "1..99999999999999999999"};
    for (uint32_t i = 0; i < COUNT_OF(ranges); i++) expect_refused_run(SWEEP(ranges[i]), 2, "such as 1..100");
    expect_refused_run(RUN_WITS("sweep", starter), 2, "--seeds A..B is missing");
    expect_refused_run(SWEEP("5..4"), 2, "runs backward");
    expect_refused_run(SWEEP("0..18446744073709551615"), 2, "too many");
    expect_refused_run(SWEEP("1..500001", "--set", "size=1,2"), 2, "so here 500000 seeds");
    expect_refused_run(SWEEP("1..2", "--set", "a=1,2,3,4,5,6,7,8,9,10,11", "--set", "b=0,1,2,3,4,5,6,7,8,9", "--set",
                             "c=0,1,2,3,4,5,6,7,8,9"),
                       2, "more than 1000 combinations");
    expect_refused_run(SWEEP("1..2", "--set", "size"), 2, "NAME=VALUE");
    expect_refused_run(SWEEP("1..2", "--set", "size=1,"), 2, "empty value");
    expect_refused_run(SWEEP("1..2", "--set", "size=1,2", "--set", "size=3"), 2, "set twice");
    // Playing the first cell of these would take many minutes.
    expect_refused_run(SWEEP("1..500000", "--set", "size=30,0"), 1, "the combination size=0 fails");
    expect_refused_run(SWEEP("1..500000", "--set", "sise=30,40"), 1, "did you mean");
    expect_refused_run(SWEEP("1..1000000", "--csv", text_of("%s/runs.csv", scratch_path("nowhere"))), 1,
                       "No such file");
    expect_refused_run(SWEEP("1..1000000", "--csv", scratch_path(".")), 1, "Is a directory");
}

// The other tests find standard error empty.
TEST(a_terminal_gets_a_progress_bar) {
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    require(terminal >= 0 && !grantpt(terminal) && !unlockpt(terminal), "cannot open a terminal");
    const char *name = ptsname(terminal);
    int held = name ? open(name, O_RDWR | O_NOCTTY) : -1; // so that what was written outlasts the program
    require(held >= 0, "cannot open the terminal's other end");
    ran_t ran = run_program((const char *[]){"sh", "-c", "\"$0\" sweep \"$1\" --seeds 1..3 --json 2>\"$2\"",
                                             WITS_PROGRAM, starter, name, NULL});
    assert_true(number_at(ran, "runs") == 3);
    assert_int_equal(write(held, ".", 1), 1); // so that the read cannot wait for ever
    char shown[256] = "";
    assert_true(read(terminal, shown, sizeof shown - 1) > 0);
    assert_contains(shown, "-] 0 of 3");
    close(held);
    close(terminal);
}

RUN_TESTS(CASE(each_match_is_the_one_that_run_plays), CASE(threads_change_nothing),
          CASE(a_team_that_never_wins_is_still_reported), CASE(commas_in_brackets_and_quotes_do_not_split),
          CASE(levels_can_be_swept), CASE(a_decimal_comma_is_pointed_out), CASE(no_cell_is_a_formula),
          CASE(mistakes_are_found_before_any_match), CASE(a_terminal_gets_a_progress_bar))
