// The zones that a host's profiler is told of.
#include <stdlib.h>

#include "stage.h"
#include "wits/profile.h"

static const char source[] = DIGEST_SOURCE "sense sight\n"
                                           "memory sum: int\n"
                                           "action rest()\n"
                                           "task live { idle: rest() }\n"
                                           "behavior mind { sequence { set sum = digest(1, 9); live() } }\n"
                                           "character knight { runs mind }\n";

static void enter(void *log, const char *name) {
    append(log, "<%s>", name);
}

static void leave(void *log, const char *name) {
    append(log, "</%s>", name);
}

static wits_world *begin(const wits_program *program) {
    wits_world *world = make_world(program, 0, NULL);
    bind_digest(world, program);
    spawn_one(world, program, "knight");
    return world;
}

TEST(zones_nest_as_the_work_does_and_change_nothing) {
    wits_program *program = compile_text(source);
    wits_world *watched = begin(program), *plain = begin(program);
    text_t log = {0};
    assert_ok(wits_set_profiler(watched, &(wits_profiler){sizeof(wits_profiler), enter, leave, &log}));
    assert_ok(wits_step(watched, WITS_SECOND));
    assert_ok(wits_step(plain, WITS_SECOND));
    assert_true(hash_of(watched) == hash_of(plain));
    assert_contains(log.bytes, "<behaviors><senses></senses><jobs></jobs><plans></plans></behaviors>");
    assert_true(!strncmp(log.bytes, "<step>", 6) && !strcmp(strrchr(log.bytes, '<'), "</step>"));

    size_t length = strlen(log.bytes);
    assert_ok(wits_set_profiler(watched, NULL));
    assert_ok(wits_step(watched, WITS_SECOND));
    assert_int_equal(strlen(log.bytes), length);
    free(log.bytes);
    wits_world_destroy(watched);
    wits_world_destroy(plain);
    wits_program_destroy(program);
}

TEST(half_a_profiler_is_refused) {
    wits_program *program = compile_text(source);
    wits_world *world = begin(program);
    assert_int_equal(wits_set_profiler(world, &(wits_profiler){sizeof(wits_profiler), .enter = enter}),
                     WITS_ERROR_ARGUMENT);
    assert_contains(wits_world_error(world), "both `enter` and `leave`");
    wits_world_destroy(world);
    wits_program_destroy(program);
}

RUN_TESTS(CASE(zones_nest_as_the_work_does_and_change_nothing), CASE(half_a_profiler_is_refused))
