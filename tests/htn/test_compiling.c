// Compiling tasks: what characters share, and the mistakes that are named.
#include "htn/scene.h"

static size_t bytes_of_program(uint32_t characters) {
    text_t source = {0};
    append(&source, COMMON "task root { only: t0() }\n");
    for (int i = 0; i < 50; i++) append(&source, "task t%d { x: act(1) when a; y: t%d() }\n", i, (i + 1) % 50);
    for (uint32_t i = 0; i < characters; i++) append(&source, "character c%u : someone { n = %u }\n", i, i);
    counted_t counted;
    counted_init(&counted);
    wits_program *program;
    assert_ok(wits_compile(&(wits_program_desc){sizeof(wits_program_desc), 1,
                                                &(wits_source){"test.wits", source.bytes, source.length},
                                                .allocator = &counted.allocator},
                           &program, NULL));
    size_t bytes = counted.live_bytes;
    wits_program_destroy(program);
    clear(&source);
    return bytes;
}

TEST(characters_share_a_domain) {
    assert_true(bytes_of_program(100) < 3 * bytes_of_program(1));
}

TEST(mistakes_are_named) {
    static const char *const cases[][2] = {
        {"task root { act(1); act(2) }", "needs a label; for steps that follow one another"},
        {"task root { }", "a task needs a branch"},
        {"task root { x: when a }", "needs a block"},
        {"task root { x: when a { } }", "nothing to run"},
        {"task root { x: act(1); x: act(2) }", "the label 'x' is already used"},
        {"task root { x: when a { root() timeout 1s } }", "a subtask takes no clauses"},
        {"task root { x: for k = 1 where k > 0 { act(k) } }", "to test what a branch binds, write 'when'"},
        {"task root { x: for k in [1, 2] when k > 0 by k { act(k) } }", "'by' goes before 'when'"},
        {"task root { x: when a cooldown random(1s, 2s) { act(1) } }", "error[not-pure]"},
        {"task root { x: when a cooldown 1s per 0.5 { act(1) } }", "a cooldown can be per"},
        {"task root { x: when a timeout 1s { act(1) } }", "any other clause goes on a step"},
        {"task root { x: root(1) }", "error[arguments]"},
        {"task root { x: later act(1) }", "only a call of a task can be planned later"},
        {"task root { x: later }", "a call of a task"},
        {"task root { x: sub(random(1, 2)) }\ntask sub(i: int) { y: act(i) }", "cannot be random"},
        {"task root { x: assume n = random(1, 2) }", "cannot draw a random number"},
        {"task root { x: assume n = true }", "error[type]"},
        {"task root { x: for k = 1 { assume k = 2 } }", "a whole fact or memory"},
        {"task root { x: assume add nothing(1) }", "nothing"},
        {"task root { x: sequence { assume a = true } }", "directly in a branch"},
        {"task root { x: sequence { root() } }", "error[cycle]"},
        {"task root { x: do { act(1); on exit { note(1) } } }", "no clean-up of its own"},
        {"task root { continue when running(flnk); flank: act(1) }", "did you mean 'flank'"},
        {"task root { continue { act(1) } }", "error[syntax]"},
        {"behavior root { act(1) when running(x) }", "belongs in the 'when' of a task's branch"},
        {"behavior root { plan act(1) }", "expected a call of a task"},
        {"behavior root { act(1) }\ntask unused { x: act(nothing) }", "nothing"},
        {"task root { x: act(nothing); y: nowhere() }\nstyle s { forbid x }", "nowhere"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *source = text_of(COMMON "%s", cases[i][0]), *errors = errors_in(source, strlen(source));
        require(strstr(errors, cases[i][1]), "%s gave:\n%s", cases[i][0], errors);
    }
}

RUN_TESTS(CASE(characters_share_a_domain), CASE(mistakes_are_named))
