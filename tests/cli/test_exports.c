// `wits view --dot` and `--perfetto`.
#include "support/command.h"
#include "support/game.h"
#include "wits/record.h"

static uint64_t tick(void *nanoseconds) {
    return *(uint64_t *)nanoseconds += 1250;
}

// Three steps of two agents, who sleep after the first.
static const char *record(uint64_t (*clock)(void *)) {
    wits_program *program = compile_text("action say(words: text)\n"
                                         "behavior greet {\n"
                                         "  first: say(\"<b>&lt;\\\\N\\\"]; caf\xc3\xa9\")\n"
                                         "  wait 1s\n"
                                         "}\n"
                                         "character host { runs greet }\n");
    wits_world *world = make_world(program, 0, NULL);
    uint64_t now = 5000000000, size;
    wits_recorder_desc desc = {sizeof desc, .context = &now, .keep = 60 * WITS_SECOND, .clock = clock};
    assert_ok(wits_record_start(world, &desc));
    for (uint32_t i = 0; i < 2; i++) spawn_one(world, program, "host");
    for (uint32_t i = 0; i < 3; i++) assert_ok(wits_step(world, WITS_SECOND / 10));
    static char bytes[1 << 16];
    assert_ok(wits_record_copy(world, bytes, sizeof bytes, &size));
    wits_world_destroy(world);
    wits_program_destroy(program);
    return scratch_bytes("greeting.witsrec", bytes, size);
}

TEST(the_trees_are_drawn_with_their_source_as_text) {
    ran_t ran = RUN_WITS("view", record(NULL), "--dot", scratch_path("trees.dot"));
    assert_int_equal(ran.status, 0);
    assert_string_equal(ran.out, "");
    const char *dot = contents_of(scratch_path("trees.dot"), NULL);
    assert_contains(dot, "label=\"host\"");
    assert_contains(dot, " -> statement0 [style=dashed];");
    assert_contains(dot, "statement0 -> statement1;");
    assert_contains(dot, "statement0 -> statement2;");
    assert_contains(dot, "say(\\\"<b>&amp;lt;\\\\\\\\N\\\\\\\"]; caf\xc3\xa9\\\")\"];\n");
    assert_int_equal(RUN_WITS("view", record(NULL), "--dot", "/dev/null/trees.dot").status, 1);
}

static double number_at(const json_t *object, const char *key) {
    require(json_is_number(json_object_get(object, key)), "no number '%s'", key);
    return json_number_value(json_object_get(object, key));
}

TEST(phases_fill_their_steps_and_ticks_are_counted) {
    assert_int_equal(RUN_WITS("view", record(tick), "--perfetto", scratch_path("trace.json")).status, 0);
    json_t *trace = json_load_file(scratch_path("trace.json"), 0, NULL), *event;
    text_t seen = {0};
    double at = 0, end = 0; // quarters, and so exact
    size_t i;
    json_array_foreach(json_object_get(trace, "traceEvents"), i, event) {
        const char *name = json_string_value(json_object_get(event, "name"));
        char kind = *json_string_value(json_object_get(event, "ph"));
        if (kind == 'C') append(&seen, "%g ticked in ", number_at(json_object_get(event, "args"), "count"));
        if (kind != 'X') continue;
        if (!strcmp(name, "step")) {
            assert_true(at == end && number_at(event, "ts") >= end && number_at(event, "ts") < 100);
            at = number_at(event, "ts");
            end = at + number_at(event, "dur");
            append(&seen, "%g: ", number_at(json_object_get(event, "args"), "step"));
            continue;
        }
        assert_true(number_at(event, "ts") == at);
        at += number_at(event, "dur");
        if (!strcmp(name, "think")) append(&seen, "%g us; ", number_at(event, "dur"));
    }
    assert_string_equal(text_in(&seen), "2 ticked in 1: 1.25 us; 0 ticked in 2: 1.25 us; 0 ticked in 3: 1.25 us; ");
    clear(&seen);
    json_decref(trace);
}

TEST(a_recording_without_a_clock_has_no_trace) {
    ran_t ran = RUN_WITS("view", record(NULL), "--perfetto", scratch_path("none.json"));
    assert_int_equal(ran.status, 1);
    assert_contains(ran.err, "no timings");
}

RUN_TESTS(CASE(the_trees_are_drawn_with_their_source_as_text), CASE(phases_fill_their_steps_and_ticks_are_counted),
          CASE(a_recording_without_a_clock_has_no_trace))
