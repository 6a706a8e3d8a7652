// The benchmark of the warzone runs, and its systems add up to the whole.
#include <math.h>

#include "support/command.h"

static const char bench[] = PROGRAMS "/wits-bench";

#define RUN_BENCH(...) run_program((const char *const[]){bench, "warzone", __VA_ARGS__, NULL})

static double mean_of(const char *out, const char *row) {
    const char *found = strstr(out, row);
    require(found, "\"%s\" is not in:\n%s", row, out);
    return strtod(found + strlen(row), NULL);
}

TEST(every_system_is_timed_and_they_add_up) {
    static const char *const rows[] = {"senses, with rays",
                                       "daemons",
                                       "\n  plans",
                                       "running plans",
                                       "queries and claims",
                                       "paths and routes",
                                       "steering",
                                       "influence",
                                       "strategy and squads",
                                       "mail",
                                       "rest of the step",
                                       "facts, requests, hands"};
    scratch_file("floor.obj", "v 0 0 0\nv 0 0 40\nv 40 0 40\nv 40 0 0\nf 1 2 3 4\n");
    ran_t ran = RUN_BENCH("--only", "cost", "--seeds", "1", "--repeats", "1", "--steps", "80", "--level",
                          scratch_path("floor.obj"));
    require(ran.status == 0, "%s", ran.err);
    assert_contains(ran.out, "32 bots on floor.obj: 80 steps");
    double sum = 0;
    for (uint32_t i = 0; i < COUNT_OF(rows); i++) {
        require(mean_of(ran.out, rows[i]) > 0, "no time went to \"%s\":\n%s", rows[i], ran.out);
        sum += mean_of(ran.out, rows[i]);
    }
    assert_true(fabs(sum - mean_of(ran.out, "whole AI, profiler on")) < 1); // each is rounded
    assert_true(mean_of(ran.out, "DetourCrowd") > 0 && mean_of(ran.out, "the game itself") > 0);
}

TEST(wrong_options_and_settings_are_refused) {
    assert_int_equal(RUN_BENCH("--only", "all").status, 2);
    assert_int_equal(RUN_BENCH("--seeds", "0").status, 2);
    ran_t ran = RUN_BENCH("--set", "no_such_thing=1");
    assert_int_equal(ran.status, 1);
    assert_contains(ran.err, "no_such_thing");
}

RUN_TESTS(CASE(every_system_is_timed_and_they_add_up), CASE(wrong_options_and_settings_are_refused))
