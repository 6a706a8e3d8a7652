// Plays scenes.wits; and what tests leave alone, their seeds, their seam for other systems, and lack of memory.
#include "support/command.h"
#include "support/game.h"
#include "testing/runner.h"
#include "testing/testing.h"

static const char *scenes(void) {
    return contents_of(SOURCE_DIR "/tests/testing/scenes.wits", NULL);
}

// The scenes' program, with these tests instead of its own.
static const char *with_tests(const char *tests) {
    const char *source = scenes();
    return text_of("%.*s\n%s", (int)(strstr(source, "\ntest ") - source), source, tests);
}

// "LINE: MESSAGE" for each test that fails.
static const char *failures_of(wits_program *program) {
    text_t text = {0};
    test_info_t info;
    for (uint32_t i = 0; wits_describe_test(program, i, &info); i++) {
        verdict_t verdict;
        assert_ok(wits_run_test(program, i, &verdict));
        if (!verdict.passed) append(&text, "%u: %s\n", verdict.line, verdict.message);
        wits_free_verdict(&verdict);
    }
    const char *failures = text_of("%s", text_in(&text));
    clear(&text);
    wits_program_destroy(program);
    return failures;
}

TEST(scenes_fail_where_their_comments_say_and_nowhere_else) {
    text_t wanted = {0};
    uint32_t number = 0;
    for (const char *line = scenes(), *end; (end = strchr(line, '\n')) != NULL; line = end + 1, number++) {
        if (!strncmp(line, "//! ", 4)) append(&wanted, "%u: %.*s\n", number, (int)(end - line - 4), line + 4);
    }
    const char *found = failures_of(compile_text(scenes()));
    require(!strcmp(found, text_in(&wanted)), "the failures were:\n%s", found);
    clear(&wanted);
}

TEST(a_failure_explains_the_agent_that_it_addresses) {
    wits_program *program = compile_text(with_tests(
        "test \"t\" { spawn grunt as bob; set ammo = 7; step; despawn; spawn grunt; run 1s; bob: expect refill }"));
    verdict_t verdict;
    assert_ok(wits_run_test(program, 0, &verdict));
    assert_contains(verdict.why, "bob (grunt) after step 1");
    assert_contains(verdict.why, "refill: ammo (7) == 0 is false");
    wits_free_verdict(&verdict);
    assert_int_equal(wits_run_test(program, 1, &verdict), WITS_ERROR_NOT_FOUND);
    wits_program_destroy(program);
}

static const char *roll_with(const char *seed) {
    return failures_of(compile_text(with_tests(
        text_of("test \"t\" { %s; spawn grunt; answer plan_route with []; set job = 2; expect roll == 0 }", seed))));
}

TEST(the_seed_decides_random_numbers) {
    assert_string_equal(roll_with("entity nobody"), roll_with("seed 1"));
    assert_string_not_equal(roll_with("seed 1"), roll_with("seed 2"));
}

static wits_outcome say_no(void *context, wits_call *call) {
    (void)context;
    (void)call;
    return WITS_FAILURE;
}

// Its names by id, its requests and its hash.
static const char *fingerprint_of(const char *source) {
    wits_program *program = compile_text(source);
    wits_world *world = make_world(program, 0, NULL);
    const char *text = "";
    wits_info info = {.size = sizeof info};
    for (wits_id id = 1; !wits_inspect(program, id, &info); id++) {
        text = text_of("%s%s ", text, info.name);
        if (info.is_native) assert_ok(wits_bind(world, id, say_no, NULL));
    }
    assert_ok(
        wits_set(world, id_of(program, WITS_KIND_FACT, "health"), spawn_one(world, program, "grunt"), FLOAT_VALUE(1)));
    text = text_of("%s%s", text, step_text(world, program, WITS_SECOND, NULL));
    text = text_of("%s %llx, %u guards", text, (unsigned long long)hash_of(world), program->guards.count);
    wits_world_destroy(world);
    wits_program_destroy(program);
    return text;
}

TEST(tests_change_no_id_request_or_hash) {
    const char *tests = strstr(scenes(), "\ntest "), *plain = fingerprint_of(with_tests(""));
    assert_string_equal(fingerprint_of(scenes()), plain);
    assert_string_equal(fingerprint_of(text_of("%s%s", tests, with_tests(""))), plain);
}

// ---- `wound AMOUNT`, as another system would add it

static const void *read_wound(test_reader_t *reader, phrase_t *phrase) {
    return wits_take_test_code(reader, phrase, FLOAT_TYPE, "an amount");
}

static wits_status play_wound(test_stage_t *stage, const void *data) {
    float amount = float_from_bits(*((const code_t *)data)->constant);
    if (amount > 100) wits_print(stage->failure, "that is too much");
    return wits_set(stage->world, 1, stage->agent, FLOAT_VALUE(100 - amount));
}

TEST(another_system_can_add_a_statement) {
    static const test_statement_t wound = {"wound", read_wound, play_wound, true, true};
    static const test_statement_t *const statements[] = {&wound, NULL};
    static const system_t wounds = {.test_statements = statements};
    const system_t *systems[MAX_SYSTEMS];
    wits_program *usual = compile_text("");
    uint32_t count = usual->system_count;
    memcpy((void *)systems, (const void *)usual->systems, count * sizeof *systems);
    systems[count++] = &wounds;
    wits_program_destroy(usual);
    const char *source = "fact health: float = 100; action flee(); behavior b { flee() when health < 50 }\n"
                         "character c { runs b }\n"
                         "test \"a\" { spawn c; expect no flee; wound 60; expect flee }\n"
                         "test \"b\" { spawn c; wound 200 }";
    wits_program_desc desc = {
        .size = sizeof desc, .source_count = 1, .sources = &(wits_source){"test.wits", source, strlen(source)}};
    wits_program *program;
    assert_ok(wits_compile_with(systems, count, &desc, &program, NULL));
    assert_string_equal(failures_of(program), "4: that is too much\n");
}

TEST(lack_of_memory_is_reported_and_leaks_nothing) {
    const char *source = with_tests("test \"t\" { spawn grunt; set enemy = self; answer can_see with true\n"
                                    "answer aim with success { set ammo = 0 }; run 1s; expect flee }");
    counted_t counted;
    counted_init(&counted);
    wits_program_desc desc = {.size = sizeof desc,
                              .source_count = 1,
                              .sources = &(wits_source){"test.wits", source, strlen(source)},
                              .allocator = &counted.allocator};
    wits_program *program;
    assert_ok(wits_compile(&desc, &program, NULL));
    size_t live = counted.live_bytes, failures = 0;
    for (bool starved = true; starved; failures++) {
        verdict_t verdict;
        counted.fail_at = counted.allocations + failures + 1;
        wits_status status = wits_run_test(program, 0, &verdict);
        starved = counted.allocations >= counted.fail_at;
        require(status == (starved ? WITS_ERROR_MEMORY : WITS_OK), "allocation %zu gave %d", failures, status);
        assert_false(verdict.passed);
        wits_free_verdict(&verdict);
        assert_int_equal(counted.live_bytes, live);
    }
    assert_true(failures > 10);
    wits_program_destroy(program);
}

TEST(damaged_tests_are_refused_or_played) {
    const char *tests = strstr(scenes(), "\n// ---- Answers"), *world = with_tests("");
    uint32_t size = (uint32_t)strlen(tests), played = 0;
    uint64_t random = 1;
    for (uint32_t i = 0; i < 600; i++) {
        const char *cut = strchr(tests + pick(&random, size - 40), ' '), *rest = cut + 1 + strcspn(cut + 1, " \n");
        const char *word = strchr(tests + pick(&random, size - 40), ' ');
        int length = i % 2 ? 1 + (int)strcspn(word + 1, " \n") : 0;
        const char *source = text_of("%s%.*s%.*s%s", world, (int)(cut - tests), tests, length, word, rest);
        if (*errors_in(source, strlen(source)) || played++ % 8) continue;
        failures_of(compile_text(source));
    }
    assert_true(played > 50 && played < 550);
}

RUN_TESTS(CASE(scenes_fail_where_their_comments_say_and_nowhere_else),
          CASE(a_failure_explains_the_agent_that_it_addresses), CASE(the_seed_decides_random_numbers),
          CASE(tests_change_no_id_request_or_hash), CASE(another_system_can_add_a_statement),
          CASE(lack_of_memory_is_reported_and_leaks_nothing), CASE(damaged_tests_are_refused_or_played))
