// `wits tick` on files that were written by hand.
#include "support/command.h"

static const char *guard(void) {
    return scratch_file("guard.wits", "fact health: float = 100\n"
                                      "action patrol(); action flee(speed: float); action say(line: text) instant\n"
                                      "condition sees() native\n"
                                      "behavior calm { patrol(); wait 1s }\n"
                                      "behavior guard { priority {\n"
                                      "  sequence while health < 20 { say(\"Help\"); flee(2.5) }\n"
                                      "  calm() when not sees()\n"
                                      "} }\n");
}

TEST(it_runs_the_behavior_that_no_other_calls) {
    ran_t ran = RUN_WITS("tick", guard(), "--ticks", "3", "--leaf", "patrol=R", "--leaf", "sees=F", "--set",
                         "3:health=5", "--arguments");
    assert_string_equal(ran.out, "sees:F patrol:R =R\npatrol:R =R\n!patrol say(line=Help):S flee(speed=2.5):S =S\n");
    assert_int_equal(ran.status, 0);
}

TEST(time_passes_between_ticks) {
    assert_string_equal(RUN_WITS("tick", guard(), "--run", "calm", "--ticks", "4", "--tick-ms", "500").out,
                        "patrol:S =R\n=R\n=S\npatrol:S =R\n");
}

TEST(the_first_character_runs_and_a_composite_is_a_sequence) {
    const char *path = scratch_file("hosted.wits", "action a(); action b(); composite both() native\n"
                                                   "behavior one { a() }; behavior two { both() { a(); b() } }\n"
                                                   "character first { runs two }; character second { runs one }\n");
    ran_t ran = RUN_WITS("tick", path, "--ticks", "2", "--leaf", "b=RF");
    assert_string_equal(ran.out, "a:S b:R =R\nb:F =F\n");
    assert_contains(ran.err, "the composite 'both' is the game's, and runs here as a sequence");
    assert_string_equal(RUN_WITS("tick", path, "--run", "second").out, "a:S =S\n");
}

TEST(mistakes_are_named) {
    assert_contains(RUN_WITS("tick", guard(), "--leaf", "patrl=S").err, "did you mean 'patrol'?");
    assert_int_equal(RUN_WITS("tick", guard(), "--leaf", "patrol=SX").status, 2);
    assert_int_equal(RUN_WITS("tick", guard(), "--leaf", "patrol=").status, 2);
    assert_contains(RUN_WITS("tick", guard(), "--leaf", "say=R").err, "cannot give R");
    assert_contains(RUN_WITS("tick", guard(), "--set", "health=low").err, "cannot be read as float");
    assert_int_equal(RUN_WITS("tick", guard(), "--run", "nobody").status, 1);
    assert_contains(RUN_WITS("tick", scratch_file("none.wits", "fact x: int")).err, "has no behavior");
    assert_contains(RUN_WITS("tick", scratch_file("bad.wits", "behavior b { x() }")).err, "error[unknown-name]");
}

RUN_TESTS(CASE(it_runs_the_behavior_that_no_other_calls), CASE(time_passes_between_ticks),
          CASE(the_first_character_runs_and_a_composite_is_a_sequence), CASE(mistakes_are_named))
