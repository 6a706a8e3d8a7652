// The HDDL solver against brute force, with every plan verified, and at its limits.
#include "hddl/order.h"
#include "hddl/print.h"
#include "hddl/verify.h"
#include "random_domain.h"
#include "support/test.h"

typedef struct problem_t {
    counted_t counted;
    jmp_buf escape;
    bump_t bump;
    buffer_t domain, text;
    const hddl_model_t *model;
} problem_t;

static void begin_problem(problem_t *problem) {
    *problem = (problem_t){.model = NULL};
    counted_init(&problem->counted);
    const wits_allocator *allocator = &problem->counted.allocator;
    problem->bump = (bump_t){.allocator = allocator, .escape = &problem->escape}; // which never fails
    problem->domain = problem->text = (buffer_t){.allocator = allocator};
}

static hddl_file_t file_of(const char *path, const char *text) {
    return (hddl_file_t){path, text, strlen(text)};
}

static void read_problem(problem_t *problem) {
    hddl_error_t error;
    problem->model = hddl_read(&problem->bump, file_of("domain", wits_buffer_text(&problem->domain)),
                               file_of("problem", wits_buffer_text(&problem->text)), &error);
    require(problem->model, "%s", error.report);
}

static void end_problem(problem_t *problem) {
    free_buffer(&problem->domain);
    free_buffer(&problem->text);
    wits_bump_free(&problem->bump);
    assert_int_equal(problem->counted.live_bytes, 0);
}

// Gives its number of actions.
static uint32_t verify(problem_t *problem, const hddl_plan_t *plan) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    assert_true(stream && hddl_print_plan(stream, problem->model, plan));
    assert_int_equal(fclose(stream), 0);
    hddl_tally_t tally;
    hddl_error_t error;
    require(hddl_verify(&problem->bump, problem->model, file_of("plan", text), &tally, &error), "%s\n%s%s%.2000s",
            error.report, wits_buffer_text(&problem->domain), wits_buffer_text(&problem->text), text);
    free(text);
    return tally.actions;
}

static hddl_outcome_t solve_within(problem_t *problem, const hddl_limits_t *limits, uint32_t *actions) {
    hddl_plan_t plan;
    hddl_outcome_t outcome = hddl_solve(problem->model, limits, &plan);
    *actions = outcome == HDDL_SOLVED ? verify(problem, &plan) : 0;
    hddl_free_plan(limits->allocator, &plan);
    return outcome;
}

static hddl_outcome_t solve(problem_t *problem, uint32_t *actions) {
    return solve_within(problem, &(hddl_limits_t){.allocator = &problem->counted.allocator}, actions);
}

// Small problems are over before the ranked searches get a turn, so this runs one alone, with many pauses.
static bool solve_in_order(problem_t *problem, const hddl_order_t *order, uint64_t seed) {
    hddl_limits_t limits = {.allocator = &problem->counted.allocator};
    hddl_analysis_t analysis = {.bump = &problem->bump, .model = problem->model, .limits = &limits};
    hddl_analyze(&analysis);
    hddl_lowered_t lowered = hddl_lower(&analysis);
    hddl_search_t search;
    assert_true(hddl_begin_search(&search, &analysis, &lowered, order, seed));
    plan_result_t result = PLAN_PAUSED;
    for (planner_t *planner = &search.loops.planner; result == PLAN_PAUSED; result = wits_plan(planner))
        planner->matcher.work_limit = planner->matcher.work + 5;
    assert_true(result == PLAN_FOUND || result == PLAN_NONE);
    if (result == PLAN_FOUND && loops_plan_length(&search.loops) < 100000) {
        hddl_plan_t plan = {0};
        assert_int_equal(hddl_rebuild(&analysis, &search.loops, &plan), HDDL_SOLVED);
        verify(problem, &plan);
        hddl_free_plan(limits.allocator, &plan);
    }
    hddl_end_search(&search);
    return result == PLAN_FOUND;
}

TEST(random_problems_have_a_plan_exactly_when_brute_force_finds_one) {
    uint32_t verdicts[3] = {0}, long_plans = 0, rounds = ROUNDS(2000);
    for (uint64_t seed = 1; seed <= rounds; seed++) {
        problem_t problem;
        begin_problem(&problem);
        write_random_problem(seed, &problem.domain, &problem.text);
        read_problem(&problem);
        reference_verdict_t verdict = judge_by_brute_force(problem.model);
        verdicts[verdict]++;
        if (verdict != TOO_LARGE_TO_TELL) {
            uint32_t actions;
            hddl_order_t order = {
                .goal = seed % 2 * 8, .root = seed % 3, .cost = seed % 5, .stale = seed % 7, .noise = 9};
            require(solve(&problem, &actions) == (verdict == HAS_PLAN ? HDDL_SOLVED : HDDL_NO_PLAN) &&
                        solve_in_order(&problem, &order, seed) == (verdict == HAS_PLAN),
                    "brute force finds %s plan for\n%s%s", verdict == HAS_PLAN ? "a" : "no",
                    wits_buffer_text(&problem.domain), wits_buffer_text(&problem.text));
            long_plans += actions >= 3;
        }
        end_problem(&problem);
    }
    assert_true(verdicts[HAS_PLAN] > rounds / 8 && verdicts[HAS_NO_PLAN] > rounds / 8 && long_plans > rounds / 100);
    assert_true(verdicts[TOO_LARGE_TO_TELL] < rounds / 20);
}

// `walk` calls itself before it does anything, so cutting a repeated call short would allow one step at most.
static void write_road(problem_t *problem, uint32_t length, uint32_t gap) {
    begin_problem(problem);
    wits_print(&problem->domain,
               "(define (domain road) (:predicates (at ?x) (road ?x ?y)) (:task walk)\n"
               "(:method further :parameters (?x ?y) :task (walk) :ordered-subtasks (and (walk) (step ?x ?y)))\n"
               "(:method stay :task (walk) :ordered-subtasks (and))\n"
               "(:action step :parameters (?x ?y) :precondition (and (at ?x) (road ?x ?y))\n"
               "  :effect (and (not (at ?x)) (at ?y))))");
    wits_print(&problem->text, "(define (problem p) (:domain road) (:htn :subtasks (walk)) (:objects");
    for (uint32_t i = 0; i <= length; i++) wits_print(&problem->text, " p%u", i);
    wits_print(&problem->text, ") (:goal (at p%u)) (:init (at p0)", length);
    for (uint32_t i = 0; i < length; i++)
        if (i != gap) wits_print(&problem->text, " (road p%u p%u) (road p%u p%u)", i, i + 1, i + 1, i);
    wits_print(&problem->text, "))");
    read_problem(problem);
}

TEST(left_recursion_is_complete_and_ends) {
    problem_t problem;
    uint32_t actions;
    write_road(&problem, 700, NONE);
    assert_int_equal(solve(&problem, &actions), HDDL_SOLVED);
    assert_int_equal(actions, 700);
    end_problem(&problem);
    write_road(&problem, 700, 650);
    assert_int_equal(solve(&problem, &actions), HDDL_NO_PLAN);
    end_problem(&problem);
}

// Counts in binary until the top bit is set. Each `count` has work left after the next, so they nest.
TEST(a_plan_may_be_far_deeper_than_the_c_stack) {
    enum { BITS = 16 };
    problem_t problem;
    begin_problem(&problem);
    wits_print(&problem.domain,
               "(define (domain counter) (:constants b0 b%u) (:predicates (on ?b) (above ?b ?c))\n"
               "(:task count) (:task add :parameters (?b))\n"
               "(:method done :task (count) :precondition (on b%u) :subtasks (and))\n"
               "(:method more :task (count) :ordered-subtasks (and (add b0) (count) (rest)))\n"
               "(:method flip :parameters (?b) :task (add ?b) :subtasks (set ?b))\n"
               "(:method carry :parameters (?b ?c) :task (add ?b) :precondition (above ?b ?c)\n"
               "  :ordered-subtasks (and (clear ?b) (add ?c)))\n"
               "(:action set :parameters (?b) :precondition (not (on ?b)) :effect (on ?b))\n"
               "(:action clear :parameters (?b) :precondition (on ?b) :effect (not (on ?b))) (:action rest))",
               BITS, BITS);
    wits_print(&problem.text, "(define (problem p) (:domain counter) (:htn :subtasks (count)) (:objects");
    for (uint32_t i = 1; i < BITS; i++) wits_print(&problem.text, " b%u", i);
    wits_print(&problem.text, ") (:init");
    for (uint32_t i = 0; i < BITS; i++) wits_print(&problem.text, " (above b%u b%u)", i, i + 1);
    wits_print(&problem.text, "))");
    read_problem(&problem);
    uint32_t actions;
    assert_int_equal(solve(&problem, &actions), HDDL_SOLVED);
    assert_int_equal(actions, 3 * (1 << BITS) - 1);
    end_problem(&problem);
}

// The first method of each level does the level below twice, which a table finds at once and nobody could write out.
TEST(a_short_plan_is_sought_when_the_first_is_vast) {
    enum { LEVELS = 50 };
    problem_t problem;
    begin_problem(&problem);
    wits_print(&problem.domain, "(define (domain echo) (:action t0)");
    for (uint32_t i = 1; i <= LEVELS; i++)
        wits_print(&problem.domain,
                   "(:task t%u) (:method twice%u :task (t%u) :ordered-subtasks (and (t%u) (t%u) (t0)))\n"
                   "(:method once%u :task (t%u) :subtasks (t0))\n",
                   i, i, i, i - 1, i - 1, i, i);
    wits_print(&problem.domain, ")");
    wits_print(&problem.text, "(define (problem p) (:domain echo) (:htn :subtasks (t%u)) (:init))", LEVELS);
    read_problem(&problem);
    uint32_t actions;
    assert_int_equal(solve(&problem, &actions), HDDL_SOLVED);
    assert_int_equal(actions, 1);
    end_problem(&problem);
}

// Switches that `play` may turn on in any order, and never off. Depth first begins with the first, which must stay off.
static void write_switches(problem_t *problem, uint32_t count, const char *goal) {
    begin_problem(problem);
    wits_print(&problem->domain,
               "(define (domain switches) (:predicates (on ?s) (won)) (:task play)\n"
               "(:method more :parameters (?s) :task (play) :ordered-subtasks (and (press ?s) (play)))\n"
               "(:method stop :task (play) :subtasks (and))\n"
               "(:action press :parameters (?s) :precondition (not (on ?s)) :effect (on ?s)))");
    wits_print(&problem->text, "(define (problem p) (:domain switches) (:htn :subtasks (play)) (:init) (:objects");
    for (uint32_t i = 0; i < count; i++) wits_print(&problem->text, " s%u", i);
    wits_print(&problem->text, ") (:goal (and %s)))", goal);
    read_problem(problem);
}

static bool is_late_after(void *context) {
    return !--*(uint32_t *)context;
}

TEST(another_order_succeeds_where_depth_first_is_lost_and_time_runs_out_where_all_are) {
    problem_t problem;
    uint32_t actions, clock = 30;
    hddl_limits_t limits = {&problem.counted.allocator, is_late_after, &clock};
    write_switches(&problem, 40, "(not (on s0)) (on s20) (on s30)");
    assert_int_equal(solve_within(&problem, &limits, &actions), HDDL_SOLVED);
    end_problem(&problem);

    clock = 30;
    write_switches(&problem, 40, "(not (on s0)) (on s0)");
    assert_int_equal(solve_within(&problem, &limits, &actions), HDDL_OUT_OF_TIME);
    end_problem(&problem);
}

// The only plan has 2^20 actions. Finding it takes a few turns, and writing it out many more.
TEST(time_runs_out_while_a_vast_plan_is_written_out) {
    enum { LEVELS = 20 };
    problem_t problem;
    begin_problem(&problem);
    wits_print(&problem.domain, "(define (domain echo) (:action t0)");
    for (uint32_t i = 1; i <= LEVELS; i++)
        wits_print(&problem.domain, "(:task t%u) (:method twice%u :task (t%u) :ordered-subtasks (and (t%u) (t%u)))\n",
                   i, i, i, i - 1, i - 1);
    wits_print(&problem.domain, ")");
    wits_print(&problem.text, "(define (problem p) (:domain echo) (:htn :subtasks (t%u)) (:init))", LEVELS);
    read_problem(&problem);
    uint32_t actions, clock = 6;
    assert_int_equal(
        solve_within(&problem, &(hddl_limits_t){&problem.counted.allocator, is_late_after, &clock}, &actions),
        HDDL_OUT_OF_TIME);
    end_problem(&problem);
}

// Each tower picks its site, and is raised only after all those below it. Without claims, every order would be tried.
TEST(a_fact_that_a_later_action_uses_up_is_left_alone_by_the_tasks_before_it) {
    enum { TOWERS = 30 };
    problem_t problem;
    begin_problem(&problem);
    wits_print(&problem.domain,
               "(define (domain towers) (:predicates (free ?s) (on ?t ?u) (ground ?t)) (:task build :parameters (?t))\n"
               "(:method done :parameters (?t) :task (build ?t) :precondition (ground ?t))\n"
               "(:method more :parameters (?t ?u ?s) :task (build ?t) :precondition (and (on ?t ?u) (free ?s))\n"
               "  :ordered-subtasks (and (build ?u) (raise ?s ?s)))\n"
               "(:action raise :parameters (?s ?yard) :precondition (and (free ?s) (free ?yard))\n"
               "  :effect (and (not (free ?s)) (not (free ?yard)))))");
    wits_print(&problem.text, "(define (problem p) (:domain towers) (:htn :subtasks (build t0)) (:objects");
    for (uint32_t i = 0; i <= TOWERS; i++) wits_print(&problem.text, " t%u s%u", i, i);
    wits_print(&problem.text, ") (:init (ground t%u)", TOWERS);
    for (uint32_t i = 0; i < TOWERS; i++) wits_print(&problem.text, " (free s%u) (on t%u t%u)", i, i, i + 1);
    wits_print(&problem.text, "))");
    read_problem(&problem);
    uint32_t actions, clock = 4;
    assert_int_equal(
        solve_within(&problem, &(hddl_limits_t){&problem.counted.allocator, is_late_after, &clock}, &actions),
        HDDL_SOLVED);
    assert_int_equal(actions, TOWERS);
    end_problem(&problem);
}

// Two nested tasks each end by using the one key.
TEST(only_a_fact_that_is_gone_for_good_is_claimed) {
    static const struct {
        const char *using, *resting;
        hddl_outcome_t outcome;
    } cases[] = {{"()", "()", HDDL_SOLVED}, {"(not (key))", "(key)", HDDL_SOLVED}, {"(not (key))", "()", HDDL_NO_PLAN}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        problem_t problem;
        begin_problem(&problem);
        wits_print(&problem.domain,
                   "(define (domain d) (:predicates (key)) (:task inner) (:task pause)\n"
                   "(:method within :task (inner) :ordered-subtasks (and (pause) (use) (pause)))\n"
                   "(:method idly :task (pause) :subtasks (rest))\n"
                   "(:action use :precondition (key) :effect %s) (:action rest :effect %s))",
                   cases[i].using, cases[i].resting);
        wits_print(&problem.text, "(define (problem p) (:htn :ordered-subtasks (and (inner) (use))) (:init (key)))");
        read_problem(&problem);
        uint32_t actions;
        assert_int_equal(solve(&problem, &actions), cases[i].outcome);
        end_problem(&problem);
    }
}

TEST(a_goal_that_no_task_can_reach_is_refuted_without_a_search) {
    problem_t problem;
    uint32_t actions, clock = 2;
    write_switches(&problem, 40, "(won)");
    assert_int_equal(
        solve_within(&problem, &(hddl_limits_t){&problem.counted.allocator, is_late_after, &clock}, &actions),
        HDDL_NO_PLAN);
    end_problem(&problem);
}

// Another search may take over from the one that was refused.
TEST(a_refused_allocation_never_gives_a_wrong_answer_or_leaks) {
    problem_t problem;
    write_road(&problem, 40, NONE);
    uint32_t actions, given_up = 0;
    for (size_t fail_at = 1;; fail_at++) {
        counted_t counted;
        counted_init(&counted);
        counted.fail_at = fail_at;
        hddl_outcome_t outcome = solve_within(&problem, &(hddl_limits_t){.allocator = &counted.allocator}, &actions);
        assert_true(outcome == HDDL_SOLVED || (outcome == HDDL_OUT_OF_MEMORY && counted.allocations >= fail_at));
        assert_int_equal(counted.live_bytes, 0);
        given_up += outcome == HDDL_OUT_OF_MEMORY;
        if (counted.allocations < fail_at) break;
    }
    assert_true(given_up > 0);
    end_problem(&problem);
}

TEST(states_have_the_same_number_exactly_when_they_hold_the_same_facts) {
    enum { FACTS = 8, STRIDE = 1234567 }; // which spreads them over every level of the tree
    counted_t counted;
    counted_init(&counted);
    state_set_t states = {.allocator = &counted.allocator};
    uint32_t numbers[1 << FACTS] = {FIRST_STATE}, set = 0, state = FIRST_STATE;
    uint64_t random = 1;
    for (uint32_t round = 0; round < 3000; round++) {
        uint32_t flipped = 0, before = state;
        for (uint32_t left = pick(&random, 5); left; left--) {
            uint32_t fact = pick(&random, FACTS);
            flipped ^= 1u << fact;
            assert_true(ARRAY_PUSH(states.allocator, states.facts, fact * fact * fact * STRIDE));
        }
        state = wits_flip_facts(&states, state);
        set ^= flipped;
        if (set && !numbers[set]) numbers[set] = state;
        for (uint32_t other = 0; other < COUNT_OF(numbers); other++)
            if (!other || numbers[other]) assert_true((numbers[other] == state) == (other == set));
        assert_true(wits_compare_states(&states, before, state));
        for (; states.facts.count; states.facts.count--)
            for (uint32_t fact = 0; fact < FACTS; fact++)
                flipped ^= (uint32_t)(states.facts.items[states.facts.count - 1] == fact * fact * fact * STRIDE)
                           << fact;
        assert_int_equal(flipped, 0);
    }
    wits_free_states(&states);
    assert_int_equal(counted.live_bytes, 0);
}

RUN_TESTS(CASE(random_problems_have_a_plan_exactly_when_brute_force_finds_one),
          CASE(left_recursion_is_complete_and_ends), CASE(a_plan_may_be_far_deeper_than_the_c_stack),
          CASE(a_short_plan_is_sought_when_the_first_is_vast),
          CASE(another_order_succeeds_where_depth_first_is_lost_and_time_runs_out_where_all_are),
          CASE(time_runs_out_while_a_vast_plan_is_written_out),
          CASE(a_fact_that_a_later_action_uses_up_is_left_alone_by_the_tasks_before_it),
          CASE(only_a_fact_that_is_gone_for_good_is_claimed),
          CASE(a_goal_that_no_task_can_reach_is_refuted_without_a_search),
          CASE(a_refused_allocation_never_gives_a_wrong_answer_or_leaks),
          CASE(states_have_the_same_number_exactly_when_they_hold_the_same_facts))
