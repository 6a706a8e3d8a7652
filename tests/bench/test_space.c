// The benchmarks of cover and of the visibility table run, and report on a small level.
#include "support/command.h"

static const char bench[] = PROGRAMS "/wits-bench";

#define RUN_BENCH(...) run_program((const char *const[]){bench, __VA_ARGS__, NULL})

static const char *write_floor(void) {
    scratch_file("floor.obj", "v 0 0 0\nv 0 0 48\nv 48 0 48\nv 48 0 0\nf 1 2 3 4\n");
    return scratch_path("floor.obj");
}

TEST(on_a_bare_floor_neither_side_finds_cover) {
    ran_t ran = RUN_BENCH("cover", write_floor());
    assert_int_equal(ran.status, 0);
    assert_contains(ran.out, "   300      0 ");   // scenes, and those with cover
    assert_contains(ran.out, "   300       0\n"); // the same answers, and those that are exposed
}

TEST(on_a_bare_floor_every_line_is_clear_and_the_table_agrees) {
    ran_t ran = RUN_BENCH("visibility", write_floor());
    assert_int_equal(ran.status, 0);
    assert_contains(ran.out, "100.00 |  100.0 ");
}

RUN_TESTS(CASE(on_a_bare_floor_neither_side_finds_cover),
          CASE(on_a_bare_floor_every_line_is_clear_and_the_table_agrees))
