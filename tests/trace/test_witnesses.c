// A system that the recorder and the reader have never heard of can add to a recording.
#include "support/command.h"
#include "support/crowd.h"
#include "trace/recording.h"
#include "world/compiler.h"

// Too large to fit beside an agent's index.
#define NOVEL_KIND ((event_kind_t)40)

static uint64_t scene;

static bool is_needed(const wits_program *program) {
    return program != NULL;
}

static void describe(buffer_t *buffer, const state_t *state) {
    (void)state;
    put_text(buffer, "<part>");
}

static void greet(const state_t *state, uint32_t index, memo_t *memo, buffer_t *news) {
    (void)index;
    if (memo->count) return;
    news->failed = !ARRAY_PUSH(&state->allocator, *memo, 1);
    put_text(news, "<hello>");
}

static uint64_t stamp(wits_world *world) {
    (void)world;
    return scene;
}

static void describe_scene(buffer_t *buffer, wits_world *world) {
    (void)world;
    put_text(buffer, scene == 1 ? "<day>" : "<night>");
}

static const witness_t witness = {NOVEL_KIND, is_needed, describe, greet, NULL, stamp, describe_scene};
static const system_t novel = {.witnesses = (const witness_t *const[]){&witness, NULL}};

static wits_program *compile_with_novel(const system_t **systems) {
    const char *source = "action rest(); behavior b { rest() }; character c { runs b }";
    wits_program *program = compile_text(source);
    uint32_t count = program->system_count;
    memcpy((void *)systems, (const void *)program->systems, count * sizeof *systems);
    systems[count++] = &novel;
    wits_program_destroy(program);
    wits_program_desc desc = {sizeof desc, 1, &(wits_source){"test.wits", source, strlen(source)}};
    assert_ok(wits_compile_with(systems, count, &desc, &program, NULL));
    return program;
}

static uint32_t count_in(const void *bytes, size_t size, const char *text) {
    uint32_t count = 0;
    for (size_t at = 0; at + strlen(text) <= size; at++) count += !memcmp((const char *)bytes + at, text, strlen(text));
    return count;
}

static void check_why(const void *bytes, size_t size, uint64_t step) {
    wits_recording *recording;
    const char *text;
    assert_ok(wits_recording_open(bytes, size, NULL, &recording, NULL));
    assert_ok(wits_why(recording, "c#0", step, NULL, &text, NULL));
    assert_non_null(strstr(text, "rest: running"));
    wits_recording_destroy(recording);
}

TEST(news_is_told_anew_with_each_scene_and_passed_over_by_the_reader) {
    const system_t *systems[MAX_SYSTEMS];
    wits_program *program = compile_with_novel(systems);
    wits_world *world = make_world(program, 0, NULL);
    wits_agent agent;
    text_t file = {0};
    assert_ok(wits_spawn(world, wits_find(program, WITS_KIND_CHARACTER, "c"), NULL, &agent, 1));
    assert_ok(wits_record_start(
        world, &(wits_recorder_desc){sizeof(wits_recorder_desc), 0, &file, write_to_text, 100 * WITS_SECOND}));
    for (uint32_t step = 0; step < 6; step++) {
        scene = 1 + step / 3;
        assert_ok(wits_step(world, WITS_SECOND));
    }
    const char *const texts[] = {"<part>", "<hello>", "<day>", "<night>"};
    // The program is told again, as the ring lets go of all that it has.
    const uint32_t in_stream[] = {2, 2, 1, 1}, in_ring[] = {1, 1, 0, 1};
    uint8_t ring[4096];
    uint64_t size;
    assert_ok(wits_record_copy(world, ring, sizeof ring, &size));
    for (uint32_t i = 0; i < COUNT_OF(texts); i++) {
        assert_int_equal(count_in(file.bytes, file.length, texts[i]), in_stream[i]);
        assert_int_equal(count_in(ring, size, texts[i]), in_ring[i]);
    }
    check_why(file.bytes, file.length, 6);
    check_why(ring, size, 6);
    wits_world_destroy(world);
    wits_program_destroy(program);
    clear(&file);
}

RUN_TESTS(CASE(news_is_told_anew_with_each_scene_and_passed_over_by_the_reader))
