// The planning benchmark has the size that it claims, and makes the plans that another planner does.
#include "support/command.h"

static const char bench[] = PROGRAMS "/wits-bench";

TEST(the_plans_are_those_of_derplanner) {
    ran_t ran = run_program((const char *const[]){bench, "htn", "2", NULL});
    assert_int_equal(ran.status, 0);
    assert_contains(ran.out, "plans_per_step=1024 decompositions_per_plan=16.0 branch_tests_per_plan=41.6\n");
    assert_contains(ran.out, "checksum=44bcaf3327b9e6b6\n"); // as bench/peer/derplanner.cc prints it
}

RUN_TESTS(CASE(the_plans_are_those_of_derplanner))
