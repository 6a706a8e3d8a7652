// The plan checker, on plans spoiled in every way; and `wits plan` as a whole.
#include "courier.h"

static const char *verdict_with(const char *from, const char *to) {
    return verdict_on(courier_domain, courier_problem, changed(courier_plan, from, to));
}

static const char *verdict_where(const char *from, const char *to) {
    return verdict_on(courier_domain, changed(courier_problem, from, to), courier_plan);
}

TEST(a_plan_may_be_written_as_other_planners_do) {
    assert_string_equal(verdict_on(courier_domain, courier_problem, courier_plan), "valid");
    assert_string_equal(verdict_with("==>", "\x1B[1msearching (\xFF\n==>"), "valid");
    assert_string_equal(verdict_with("<==\n", "<==\ntook 3 s \x1B"), "valid");
    assert_string_equal(verdict_with("<==\n", ""), "valid");
    assert_string_equal(verdict_with("walk depot mill\n", "(WALK depot Mill)\r\n\r\n"), "valid");
    assert_string_equal(verdict_with("root 0 14", "root 99\n99 __top -> __top_method 0 14"), "valid");
}

TEST(a_spoiled_listing_is_refused) {
    static const char *const cases[][3] = {
        {"==>", "", "plan:1:1: syntax: there is no plan here: one begins with '==>'"},
        {"root 0 14\n", "", "plan:7:3: type: 'deliver' is not an action"},
        {"root 0 14", "root 0\nroot 14", "plan:8:1: duplicate"},
        {"14 rest\nroot 0 14", "root 0 14\n14 rest", "plan:7:4: type: 'rest' is an action"},
        {"14 rest\n", "14 rest\n<==\n", "plan:7:1: syntax: the plan ends without a 'root' line"},
        {"14 rest", "14 rest -> there", "plan:6:9: syntax: an action has no method"},
        {"14 rest", "14", "plan:6:1: syntax: this line ends without a task"},
        {"14 rest", "-14 rest", "expected a task's number, found '-14'"},
        {"14 rest", "18446744073709551630 rest", "expected a task's number"},
        {"depot -> there", "depot", "plan:10:1: syntax: this line ends without '->' and a method"},
        {"11 take", "11 steal", "plan:3:4: unknown-name: there is no task or action 'steal'"},
        {"take note", "take nose", "there is no object 'nose'; did you mean 'note'?"},
        {"sneak 2", "creep 2", "plan:9:17: unknown-name: there is no method 'creep'"},
        {"take note mill", "take note", "plan:3:4: arguments: 'take' takes 2 arguments, not 1"},
        {"14 rest", "14 rest mill", "'rest' takes 0 arguments, not 1"},
        {"take note", "take ann", "plan:3:9: type: ?x of 'take' is of type parcel, and ann is not"},
        {"14 rest", "13 rest", "plan:6:1: duplicate: line 5 has the number 13 too"},
        {"11 take note mill\n", "", "plan:7:34: unknown-name: no line has the number 11"},
        {"sneak 4 12", "sneak 2 12", "plan:11:23: duplicate: 2 is already a subtask on line 9"},
        {"sneak 4 12", "sneak 0 12", "0 is already a subtask on line 7"},
        {"14 rest", "14 rest\n15 rest", "plan:7:1: unused: nothing leads from the 'root' line to 15"},
        {"<==", "5 reach mill -> sneak 6\n6 reach mill -> sneak 5", "plan:13:1: unused"},
        {"root 0 14", "root 99 14\n99 __top -> __top_method 0", "'__top' must be the only root"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) assert_contains(verdict_with(cases[i][0], cases[i][1]), cases[i][2]);
}

TEST(a_wrong_decomposition_is_refused) {
    static const char *const cases[][3] = {
        {"root 0 14", "root 14 0",
         "plan:7:1: decomposition: subtask 1 of the problem is (deliver note ?end), but 14, on line 6, is (rest)"},
        {"14 rest\nroot 0 14", "root 0", "the problem has 2 subtasks, not 1"},
        {"0 deliver note quay", "0 deliver note mill", "?end of the problem is of type port, and mill is not"},
        {"0 deliver note quay", "0 deliver note Quay",
         "subtask 3 of 'by-hand' is (reach Quay), but 3, on line 11, is (reach quay)"},
        {"1 11 3 13", "3 11 1 13", "plan:8:3: decomposition: subtask 2 of 'by-hand' is (take note quay)"},
        {"mill -> there", "mill -> by-hand",
         "plan:12:3: decomposition: 'by-hand' is a method for (deliver ?x ?to), not for (reach mill)"},
        {"mill -> there", "mill -> go-home", "'go-home' is a method for (reach depot), not for (reach mill)"},
        {"mill -> there", "mill -> sneak", "'sneak' has 2 subtasks, not 0"},
        {"13 drop note quay\n14 rest", "14 rest\n13 drop note quay",
         "plan:5:1: order: the decomposition puts 13, of line 6, before this action"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) assert_contains(verdict_with(cases[i][0], cases[i][1]), cases[i][2]);
    assert_contains(verdict_where("note - letter", "note - crate"),
                    "?x of 'by-hand' is of type letter, and note is not");
}

TEST(every_kind_of_condition_is_checked) {
    static const char *const cases[][3] = {
        {"(road mill quay)", "(road mill Quay)",
         "plan:4:4: precondition: 'walk' cannot be done here: (road mill quay) is false"},
        {"(at depot)", "(at depot) (held box)", "'take' cannot be done here: (held box) is true, and must not be"},
        {"(at depot)", "",
         "plan:10:3: precondition: the condition of 'there' does not hold at the start: (at depot) is false"},
        {"(asleep bob)", "(asleep ann)",
         "plan:11:3: precondition: the condition of 'sneak' does not hold after the action on line 3: no choice of ?g "
         "makes it true"},
        {"bob - guard", "- guard bob", "no choice of ?g"},
        {"ann bob - guard", "ann bob", "there is no guard for ?g to be"},
        {"(lies note quay)", "(lies note mill)",
         "plan:7:1: goal: the actions end without reaching the goal: (lies note mill) is false"},
        {"(rested)", "(forall (?g - guard) (asleep ?g))", "(asleep ann) is false"},
        {"(rested)", "(forall (?g - guard) (forall (?p - port) (not (watches ?g ?p))))", "(watches bob quay) is true"},
        {"(rest))", "(rest)) :constraints (not (= ?end quay))",
         "the condition of the problem does not hold at the start: (= quay quay) is true"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(verdict_where(cases[i][0], cases[i][1]), cases[i][2]);
    assert_contains(verdict_on(changed(courier_domain, "?to - port", "?to - town"), courier_problem, courier_plan),
                    "quay is not of type town");
    const char *awake = changed(courier_domain, "(watches ?g ?p) (asleep ?g)", "(not (watches ?g ?p))");
    assert_contains(verdict_on(awake, courier_problem, courier_plan), "plan:9:3: precondition");
    assert_string_equal(verdict_on(awake, changed(courier_problem, "(watches bob mill)", ""), courier_plan), "valid");
}

// The problem has one plan, so no word of it can be dropped, or exchanged for any other of its words.
TEST(no_word_of_the_plan_can_be_changed) {
    const char *end = strstr(courier_plan, "<==");
    for (const char *word = courier_plan; word < end; word += strcspn(word, " \n") + 1) {
        size_t length = strcspn(word, " \n");
        for (const char *other = courier_plan; other <= end; other += strcspn(other, " \n") + 1) {
            size_t other_length = other < end ? strcspn(other, " \n") : 0;
            if (other_length == length && !memcmp(word, other, length)) continue;
            char plan[512];
            snprintf(plan, sizeof plan, "%.*s%.*s%s", (int)(word - courier_plan), courier_plan, (int)other_length,
                     other, word + length);
            require(!strncmp(verdict_on(courier_domain, courier_problem, plan), "plan:", 5), "accepted:\n%s", plan);
        }
    }
}

static const char counter_domain[] =
    "(define (domain counter) (:predicates (on ?b) (next ?a ?b))\n"
    " (:task count) (:task carry :parameters (?b))\n"
    " (:method again :task (count) :ordered-subtasks (and (carry b0) (count)))\n"
    " (:method done :task (count) :precondition (on top))\n"
    " (:method set :parameters (?b) :task (carry ?b) :precondition (not (on ?b)) :subtasks (up ?b))\n"
    " (:method over :parameters (?b ?c) :task (carry ?b) :precondition (and (on ?b) (next ?b ?c))\n"
    "  :ordered-subtasks (and (down ?b) (carry ?c)))\n"
    " (:action up :parameters (?b) :effect (on ?b)) (:action down :parameters (?b) :effect (not (on ?b))))";

// Every plan counts to 2^bits at least.
static const char *counter_problem(uint32_t bits) {
    const char *objects = "", *facts = text_of("(next b%u top)", bits - 1);
    for (uint32_t i = 0; i < bits; i++) {
        objects = text_of("%s b%u", objects, i);
        if (i) facts = text_of("%s (next b%u b%u)", facts, i - 1, i);
    }
    return text_of("(define (problem p) (:domain counter) (:objects top%s) (:htn :tasks (count)) (:init %s))", objects,
                   facts);
}

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    require(text, "there is no text at '%s'", key);
    return text;
}

TEST(the_command_prints_a_plan_that_it_accepts) {
    const char *domain = scratch_file("a b/domain.hddl", courier_domain),
               *problem = scratch_file("p.hddl", courier_problem);
    ran_t ran = RUN_WITS("plan", domain, problem);
    assert_int_equal(ran.status, 0);
    assert_contains(ran.out,
                    "==>\n3 walk depot mill\n4 take note mill\n7 walk mill quay\n8 drop note quay\n9 rest\nroot 0 9\n"
                    "0 deliver note quay -> by-hand 1 4 5 8\n");
    const char *plan = scratch_file("plan", ran.out);
    assert_string_equal(RUN_WITS("plan", domain, problem, "--verify", plan).out,
                        "The plan is valid: 5 actions, 5 decompositions.\n");
    assert_string_equal(text_at(RUN_WITS("plan", domain, problem, "--verify", plan, "--json").json, "result"), "valid");

    ran = RUN_WITS("plan", domain, problem, "--json");
    assert_string_equal(text_at(ran.json, "result"), "solved");
    json_t *expected = json_pack("{s:i, s:s, s:[ss], s:s, s:[iiii]}", "id", 0, "name", "deliver", "arguments", "note",
                                 "quay", "method", "by-hand", "subtasks", 1, 4, 5, 8);
    assert_true(json_equal(json_array_get(json_object_get(ran.json, "decompositions"), 0), expected));
    json_decref(expected);
    assert_int_equal(json_array_size(json_object_get(ran.json, "actions")), 5);
}

TEST(a_deep_plan_is_checked_without_recursion) {
    const char *domain = scratch_file("counter.hddl", counter_domain),
               *problem = scratch_file("p.hddl", counter_problem(14));
    ran_t ran = RUN_WITS("plan", domain, problem);
    assert_int_equal(ran.status, 0);
    const char *plan = scratch_file("plan", ran.out);
    assert_contains(RUN_WITS("plan", domain, problem, "--verify", plan).out, "The plan is valid");
    assert_contains(RUN_WITS("plan", domain, problem, "--verify", plan, "--memory-limit", "1").err,
                    "the plan may be valid");
}

TEST(the_command_tells_its_failures_apart) {
    const char *domain = scratch_file("domain.hddl", courier_domain);
    const char *cut_off = scratch_file("cut.hddl", changed(courier_problem, "(road mill quay)", "(road mill depot)"));
    ran_t ran = RUN_WITS("plan", domain, cut_off, "--json");
    assert_int_equal(ran.status, 1);
    assert_contains(ran.err, "no plan exists");
    assert_string_equal(text_at(ran.json, "result"), "no_plan");

    const char *counter = scratch_file("counter.hddl", counter_domain),
               *long_count = scratch_file("p.hddl", counter_problem(50));
    ran = RUN_WITS("plan", counter, long_count, "--time-limit", "0.02", "--memory-limit", "2000");
    assert_int_equal(ran.status, 1);
    assert_string_equal(ran.out, "");
    assert_string_equal(ran.err, "wits: gave up at the --time-limit of 0.02 s; a plan may exist\n");
    ran = RUN_WITS("plan", counter, long_count, "--memory-limit", "2", "--json");
    assert_string_equal(text_at(ran.json, "result"), "gave_up");
    assert_string_equal(text_at(ran.json, "limit"), "memory");
    assert_in_range(json_integer_value(json_object_get(ran.json, "bytes")), 1 << 19, 2 << 20);

    ran = RUN_WITS("plan", domain, cut_off, "--verify", scratch_file("plan", courier_plan), "--json");
    assert_int_equal(ran.status, 1);
    assert_contains(ran.err, "plan:4:4: error[precondition]: 'walk' cannot be done here: (road mill quay) is false\n"
                             "    4 | 12 walk mill quay\n"
                             "      |    ^~~~\n");
    assert_string_equal(text_at(ran.json, "result"), "invalid");
    assert_string_equal(text_at(RUN_WITS("plan", cut_off, domain, "--json").json, "result"), "error");
    assert_int_equal(RUN_WITS("plan", domain, scratch_path("none")).status, 1);
    assert_contains(RUN_WITS("plan", domain).err, "PROBLEM.hddl is missing");
    assert_int_equal(RUN_WITS("plan", domain, cut_off, cut_off).status, 2);
    assert_int_equal(RUN_WITS("plan", domain, cut_off, "--time-limit", "0").status, 2);
}

// Trying every value of all twelve variables for each literal would take 10^12 tests.
TEST(a_literal_is_checked_only_over_the_variables_that_it_mentions) {
    const char *domain = "(define (domain d) (:types void) (:predicates (bad ?x)) (:action go :precondition\n"
                         "(forall (?a ?b ?c ?d ?e ?f ?g ?h ?i ?j ?k ?l) (and (not (bad ?a)) (not (bad ?l))))))";
    const char *problem = "(define (problem p) (:objects a b c d e f g h i j) (:htn :subtasks (go)) (:init))";
    const char *spoiled = changed(problem, "(:init)", "(:init (bad j))"), *plan = "==>\n0 go\nroot 0\n";
    assert_string_equal(verdict_on(domain, problem, plan), "valid");
    assert_contains(verdict_on(domain, spoiled, plan), "(bad j) is true");
    assert_string_equal(verdict_on(changed(domain, "?b", "?b - void"), spoiled, plan), "valid");
}

TEST(no_plan_comes_with_the_slips_that_may_explain_it) {
    const char *domain =
        scratch_file("d.hddl", "(define (domain d) (:types foe)\n(:task flee) (:action hit :parameters (?f - foe)))");
    const char *problem = scratch_file("p.hddl", "(define (problem p) (:objects tree)\n\n(:htn :subtasks (hit tree)))");
    ran_t ran = RUN_WITS("plan", domain, problem);
    assert_contains(ran.err, "no plan exists");
    assert_contains(ran.err, "p.hddl:3: note: ?f of 'hit' is of type foe, and tree is not\n");
    assert_contains(ran.err, "d.hddl:2: note: the task 'flee' has no method\n");
}

RUN_TESTS(CASE(a_plan_may_be_written_as_other_planners_do), CASE(a_spoiled_listing_is_refused),
          CASE(a_wrong_decomposition_is_refused), CASE(every_kind_of_condition_is_checked),
          CASE(no_word_of_the_plan_can_be_changed), CASE(the_command_prints_a_plan_that_it_accepts),
          CASE(a_deep_plan_is_checked_without_recursion), CASE(the_command_tells_its_failures_apart),
          CASE(a_literal_is_checked_only_over_the_variables_that_it_mentions),
          CASE(no_plan_comes_with_the_slips_that_may_explain_it))
