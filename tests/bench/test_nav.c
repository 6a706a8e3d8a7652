// The navigation benchmark runs both sides, and reads levels and their tables.
#include "support/command.h"

static const char bench[] = PROGRAMS "/wits-bench";

#define RUN_BENCH(...) run_program((const char *const[]){bench, __VA_ARGS__, NULL})

TEST(a_folder_of_levels_is_baked_and_searched_by_both_sides) {
    scratch_file("levels/floor.obj", "v 0 0 0\nv 0 0 15\nv 12 0 15\nv 12 0 0\nf 1 2 3 4\n");
    scratch_file("levels/floor.paths.tsv", "2 0 2 5 0 6 4\n2 0 2 50 0 6 -1\n"); // the first is really 5 m
    ran_t ran = RUN_BENCH("nav", "--repeats", "1", "--only", "path", scratch_path("levels"));
    assert_int_equal(ran.status, 0);
    assert_contains(ran.out, "over_shortest=1.2500/1.2500 reachable=1:2 wrong=0/0");
    assert_contains(RUN_BENCH("nav", "--repeats", "1", "--only", "bake", scratch_path("levels")).out, "polygons=");
}

TEST(it_has_levels_of_its_own) {
    assert_contains(RUN_BENCH("nav", "--repeats", "1", "--only", "path").out, "path  town120");
    assert_contains(RUN_BENCH("nav-scale", "80", "2").out, "side_m=80 ");
}

TEST(bad_input_and_wrong_usage_are_told_apart) {
    assert_int_equal(RUN_BENCH("nav", scratch_path("missing.obj")).status, 1);
    assert_int_equal(RUN_BENCH("nav", "--only", "nothing").status, 2);
    assert_int_equal(RUN_BENCH("nav-scale", "0").status, 2);
}

RUN_TESTS(CASE(a_folder_of_levels_is_baked_and_searched_by_both_sides), CASE(it_has_levels_of_its_own),
          CASE(bad_input_and_wrong_usage_are_told_apart))
