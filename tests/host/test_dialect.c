// The dialect of BehaviorTree.CPP within Wits: its switch, where it meets our own nodes, edits, and `why`.
#include "stage.h"

static const char *in_dialect(const char *body) {
    return text_of("dialect btcpp\n" PRELUDE "behavior main { %s }", body);
}

static const char *errors_of(const char *source) {
    return errors_in(source, strlen(source));
}

TEST(each_file_must_switch_it_on) {
    static const char *const bodies[] = {"Sequence { fail }", "fail skip_if true", "Observe { fail }",
                                         "condition bit_or(1, 2) == 3"};
    for (uint32_t i = 0; i < COUNT_OF(bodies); i++) {
        assert_contains(errors_of(text_of("behavior b { %s }", bodies[i])), "put 'dialect btcpp' in this file");
        assert_string_equal(errors_of(in_dialect(bodies[i])), "");
    }
    ran_t ran = RUN_WITS("check", scratch_file("on.wits", "dialect btcpp; behavior a { Inverter { b() } }"),
                         scratch_file("off.wits", "behavior b { Inverter { fail } }"));
    assert_contains(ran.err, "off.wits:1:14");
    assert_null(strstr(ran.err, "on.wits"));
    assert_contains(errors_of("dialect cpp"), "the only one is 'btcpp'");
}

TEST(the_compiler_names_mistakes) {
    static const char *const cases[][2] = {
        {"Inverter { a(); b() }", "Inverter has one child"},
        {"(Inverter) { a() }", "this is a value"},
        {"IfThenElse { a() }", "has 2 or 3 children"},
        {"Switch x, y { a(); b() }", "needs 3 children"},
        {"ParallelAll max_failures 2 { a() }", "cannot wait for 2"},
        {"Loop x { a() }", "expected a memory, 'in' and a list"},
        {"Observe { a(); on end { b() } }", "must end at once"},
        {"Observe { a(); on start { fail } }", "error[syntax]"},
        {"Precondition x else maybe { a() }", "error[syntax]"},
        {"WasEntryUpdated now", "changes all the time"},
        {"sequence { a(); on exit { Sequence { fail } } }", "not-instant"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) assert_contains(errors_of(in_dialect(cases[i][0])), cases[i][1]);
}

TEST(to_our_own_nodes_a_skip_is_a_failure) {
    open_stage(in_dialect("selector { a() skip_if true; b() }"), "S", "S", "S");
    assert_string_equal(play(1), "b:S");
    open_stage(in_dialect("Sequence { a() skip_if true; b(); sequence { a() skip_if true }; c() }"), "S", "S", "S");
    assert_string_equal(play(1), "b:S");
    open_stage(in_dialect("Sequence { Inverter when x { a() }; b() }"), "S", "S", "S");
    assert_string_equal(play(1), "");
}

TEST(each_parent_keeps_its_own_order_of_halting) {
    open_stage(in_dialect("priority { Sequence { a() skip_unless x }; ReactiveFallback { b() skip_unless y; c() } }"),
               "R", "R", "R");
    assert_string_equal(play(2), "c:R | c:R");
    set_fact("y", true);
    assert_string_equal(play(1), "b:R !c");
    set_fact("x", true);
    assert_string_equal(play(1), "!b a:R");
}

TEST(where_the_library_throws_or_forgets_a_child_this_fails_or_halts_it) {
    open_stage(in_dialect("IfThenElse { a() skip_if true; b() }"), "S", "S", "S");
    assert_string_equal(play(1), "");
    assert_contains(ask_why("IfThenElse"), "its condition was skipped");
    open_stage(in_dialect("Repeat (if x then 0 else 5) { a() }"), "R", "S", "S");
    assert_string_equal(play(1), "a:R");
    set_fact("x", true);
    assert_string_equal(play(1), "!a");
}

TEST(endless_loops_do_little_in_a_tick) {
    text_t body = {0};
    for (uint32_t i = 0; i < 150; i++) append(&body, i % 2 ? "Repeat { " : "RetryUntilSuccessful { ");
    append(&body, "a()");
    for (uint32_t i = 0; i < 150; i++) append(&body, " }");
    open_stage(in_dialect(body.bytes), "RSF", "S", "S");
    assert_string_equal(play(3), "a:R | a:S a:F a:F | a:F");
    clear(&body);
}

TEST(memory_follows_its_nodes_through_an_edit) {
    open_stage(in_dialect("m: SequenceWithMemory { RunOnce { a() }; b() }"), "S", "F", "S");
    assert_string_equal(play(3), "a:S | b:F | b:F");
    reload_stage(in_dialect("m: SequenceWithMemory { c(); RunOnce { a() }; b() }"));
    stage.scripts[1] = "S";
    assert_string_equal(play(3), "b:S | c:S | b:S");

    open_stage(in_dialect("ReactiveSequence { a(); Repeat 3 { b() } }"), "S", "SR", "S");
    assert_string_equal(play(2), "a:S b:S | a:S b:R");
    reload_stage(in_dialect("ReactiveSequence { a(); c(); Repeat 3 { b() } }; wait"));
    stage.scripts[1] = "S";
    assert_string_equal(play(2), "a:S c:S b:S b:S |");
}

TEST(why_gives_the_reasons) {
    const char *source =
        in_dialect("Sequence { once: RunOnce { a() }; lazy: b() skip_if not x; slow: Delay 5s { c() }; c() }");
    static const char *const answers[][2] = {
        {"once", "has run once already"}, {"lazy", "skipped"}, {"lazy", "x is false"}, {"slow", "5 s left"}};
    for (uint32_t i = 0; i < COUNT_OF(answers); i++) {
        open_stage(source, "F", "S", "S");
        play(2);
        assert_contains(ask_why(answers[i][0]), answers[i][1]);
    }
}

static wits_outcome pass_on(void *context, wits_call *call) {
    (void)context;
    return call->phase == WITS_PHASE_HALT ? WITS_FAILURE : wits_tick_child(call, 0);
}

TEST(a_composite_of_the_dialect_passes_skips_on) {
    open_stage(text_of("composite own() native; %s", in_dialect("Sequence { own() { a() skip_unless x }; b() }")), "R",
               "S", "S");
    bind_native(WITS_KIND_COMPOSITE, "own", pass_on);
    assert_string_equal(play(1), "b:S");
    set_fact("x", true);
    assert_string_equal(play(1), "a:R");
    assert_ok(wits_despawn(stage.world, stage.bob));
    assert_string_equal(play(0), "!a");
    close_stage();
}

static const char *errors_with_edit(const char *parent, const char *edit) {
    return errors_of(text_of("%s\nstimulus shot; character ann : bob { %s }",
                             in_dialect(text_of("%s { a(); middle: b(); last: c() }", parent)), edit));
}

TEST(what_gives_way_may_not_stand_in_a_sequence) {
    static const char *const sequences[] = {"Sequence", "AsyncSequence", "SequenceWithMemory", "ReactiveSequence",
                                            "TryCatch"};
    const char *edit = "on shot insert a() before last for 1s";
    for (uint32_t i = 0; i < COUNT_OF(sequences); i++) {
        assert_contains(errors_with_edit(sequences[i], edit), "gives way by failing");
        assert_contains(errors_of(in_dialect(text_of("%s { impulse { succeed }; a() }", sequences[i]))),
                        "gives way by failing");
    }
    assert_string_equal(errors_with_edit("ReactiveFallback", edit), "");
}

TEST(edits_may_not_shift_children_that_are_known_by_place) {
    static const char *const parents[] = {"IfThenElse", "WhileDoElse", "Switch x, y", "TryCatch"};
    for (uint32_t i = 0; i < COUNT_OF(parents); i++) {
        assert_contains(errors_with_edit(parents[i], "remove last"), "by their places");
        assert_contains(errors_with_edit(parents[i], "insert a() after last"), "by their places");
        assert_string_equal(errors_with_edit(parents[i], "replace middle with a()"), "");
    }
    assert_contains(errors_with_edit("IfThenElse", "remove middle"), "by their places");
    assert_string_equal(errors_with_edit("TryCatch", "remove middle"), "");
}

static bool has_dead_branch(const char *body) {
    ran_t ran = RUN_WITS("check", scratch_file("dead.wits", in_dialect(body)));
    require(!ran.status, "%s", ran.err);
    return strstr(ran.err, "warning[unreachable]");
}

TEST(branches_that_cannot_run_are_warned_of_and_skips_raise_no_false_alarm) {
    static const char *const dead[] = {"Fallback { succeed; a() }",
                                       "AsyncFallback { ForceSuccess { b() }; a() }",
                                       "ReactiveFallback { Inverter { fail }; a() }",
                                       "Sequence { KeepRunningUntilFailure { b() }; a() }",
                                       "Sequence { Repeat { b() }; a() }",
                                       "TryCatch { fail; b(); a() }"};
    static const char *const alive[] = {"Fallback { succeed skip_if x; a() }",
                                        "Sequence { fail skip_if x; a() }",
                                        "Fallback { ForceSuccess { RunOnce { b() } }; a() }",
                                        "Sequence { ForceFailure { b() skip_if x }; a() }",
                                        "Sequence { Repeat 2 { b() }; a() }",
                                        "Sequence { Repeat { b() skip_if x }; a() }",
                                        "TryCatch { fail; a() }",
                                        "AsyncFallback { succeed when x; a() when x }",
                                        "selector { Sequence { succeed skip_if x }; a() }"};
    for (uint32_t i = 0; i < COUNT_OF(dead); i++) require(has_dead_branch(dead[i]), "no warning for %s", dead[i]);
    for (uint32_t i = 0; i < COUNT_OF(alive); i++) require(!has_dead_branch(alive[i]), "a warning for %s", alive[i]);
}

RUN_TESTS(CASE(each_file_must_switch_it_on), CASE(the_compiler_names_mistakes),
          CASE(to_our_own_nodes_a_skip_is_a_failure), CASE(each_parent_keeps_its_own_order_of_halting),
          CASE(where_the_library_throws_or_forgets_a_child_this_fails_or_halts_it),
          CASE(endless_loops_do_little_in_a_tick), CASE(memory_follows_its_nodes_through_an_edit),
          CASE(why_gives_the_reasons), CASE(a_composite_of_the_dialect_passes_skips_on),
          CASE(what_gives_way_may_not_stand_in_a_sequence), CASE(edits_may_not_shift_children_that_are_known_by_place),
          CASE(branches_that_cannot_run_are_warned_of_and_skips_raise_no_false_alarm))
