// Recording: it changes nothing, the ring agrees with the stream, and no damage or failure does harm.
#include <math.h>

#include "base/format.h"
#include "support/command.h"
#include "support/crowd.h"
#include "trace/recording.h"

static void start(wits_world *world, text_t *file, uint32_t flags, wits_duration keep) {
    assert_ok(wits_record_start(
        world, &(wits_recorder_desc){sizeof(wits_recorder_desc), flags, file, file ? write_to_text : NULL, keep}));
}

static text_t ring_of(wits_world *world) {
    uint64_t size;
    assert_ok(wits_record_copy(world, NULL, 0, &size));
    text_t ring = {malloc(size), size, size};
    assert_ok(wits_record_copy(world, ring.bytes, size, &size));
    return ring;
}

// The hash after a scene, which is recorded if there is a file.
static uint64_t play(uint64_t seed, uint32_t agents, uint32_t steps, const wits_jobs *jobs, text_t *file) {
    wits_program *program;
    assert_ok(compile_crowd(seed, NULL, &program));
    wits_world *world = make_world(program, 0, jobs);
    assert_ok(start_crowd(world, program, agents));
    assert_ok(play_crowd(world, program, 5));
    if (file) start(world, file, 0, WITS_SECOND);
    assert_ok(play_crowd(world, program, steps));
    uint64_t hash = hash_of(world);
    assert_ok(wits_record_stop(world));
    wits_world_destroy(world);
    wits_program_destroy(program);
    return hash;
}

TEST(recording_never_changes_a_decision) {
    for (uint64_t seed = 1; seed <= 40; seed++) {
        text_t file = {0};
        assert_int_equal(play(seed, 70, 60, NULL, &file), play(seed, 70, 60, NULL, NULL));
        clear(&file);
    }
}

TEST(the_bytes_are_the_same_on_any_number_of_threads) {
    wits_pool *pool;
    text_t alone = {0}, together = {0};
    assert_ok(wits_pool_create(4, NULL, &pool));
    play(3, 2500, 10, NULL, &alone);
    play(3, 2500, 10, wits_pool_jobs(pool), &together);
    assert_int_equal(alone.length, together.length);
    assert_memory_equal(alone.bytes, together.bytes, alone.length);
    wits_pool_destroy(pool);
    clear(&alone);
    clear(&together);
}

static const char tiny[] = "fact n: int; action a(); action b(n: int)\n"
                           "behavior m { priority { a() while n > 5; b(n) } }; character c { runs m }";

static const char *ask(const text_t *file, const char *agent, uint64_t step, wits_recording_info *info) {
    wits_recording *recording;
    const char *text;
    wits_error error;
    if (wits_recording_open(file->bytes, file->length, NULL, &recording, &error)) return text_of("%s", error.message);
    *info = (wits_recording_info){sizeof *info};
    assert_ok(wits_recording_get_info(recording, info));
    text = text_of("%s", wits_why(recording, agent, step ? step : info->last_step, NULL, &text, &error) ? error.message
                                                                                                        : text);
    wits_recording_destroy(recording);
    return text;
}

TEST(a_ring_keeps_the_last_seconds_in_flat_memory) {
    counted_t counted;
    counted_init(&counted);
    wits_program *program = compile_text(tiny);
    wits_world *world;
    assert_ok(wits_world_create(
        &(wits_world_desc){sizeof(wits_world_desc), .program = program, .allocator = &counted.allocator}, &world,
        NULL));
    wits_agent agent = spawn_one(world, program, "c");
    start(world, NULL, 0, 2 * WITS_SECOND);
    size_t settled = 0;
    for (int32_t step = 1; step <= 2000; step++) {
        if (step < 1900) assert_ok(wits_set(world, id_of(program, WITS_KIND_FACT, "n"), agent, INT_VALUE(step % 10)));
        step_text(world, program, WITS_SECOND / 10, NULL);
        if (step == 1000) settled = counted.allocations;
    }
    assert_int_equal(counted.allocations, settled);
    text_t ring = ring_of(world);
    wits_recording_info info;
    // It has slept since long before the ring begins, and still has its reasons.
    assert_contains(ask(&ring, "c#0", 0, &info), "a: running; n (9) > 5 is true");
    assert_int_equal(info.last_step, 2000);
    assert_in_range(info.last_step - info.first_step, 20, 32);
    clear(&ring);
    wits_world_destroy(world);
    wits_program_destroy(program);
    assert_int_equal(counted.live_bytes, 0);
}

static uint32_t count_in(const text_t *file, const char *word) {
    uint32_t count = 0;
    for (size_t i = 0; i + strlen(word) <= file->length; i++) count += !memcmp(file->bytes + i, word, strlen(word));
    return count;
}

TEST(a_sign_is_told_when_it_changes_and_again_where_a_ring_begins) {
    wits_program *program = compile_text(tiny);
    wits_world *world = make_world(program, 0, NULL);
    wits_sign sign = {sizeof sign, id_of(program, WITS_KIND_CHARACTER, "c"), .radius = 2, .text = "flagpole"};
    text_t file = {0};
    start(world, &file, 0, WITS_SECOND);
    for (int32_t step = 1; step <= 100; step++) {
        sign.share = step < 3 ? 0 : 1;
        assert_ok(wits_record_sign(world, &sign));
        step_text(world, program, WITS_SECOND / 10, NULL);
        if (step == 4) assert_int_equal(count_in(&file, sign.text), 2);
    }
    text_t ring = ring_of(world);
    assert_in_range(count_in(&ring, sign.text), 1, 4);
    const wits_sign bad[] = {{sizeof sign, .text = NULL},
                             {sizeof sign, .text = "", .position = {.x = NAN}},
                             {sizeof sign, .text = "", .radius = -1},
                             {sizeof sign, .text = "", .share = NAN},
                             {sizeof sign, id_of(program, WITS_KIND_FACT, "n"), .text = ""}};
    for (uint32_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(wits_record_sign(world, &bad[i]), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_record_sign(world, NULL), WITS_ERROR_ARGUMENT);
    wits_world_destroy(world);
    wits_program_destroy(program);
    clear(&ring);
    clear(&file);
}

TEST(a_path_is_written_as_the_format_says) {
    wits_program *program = compile_text(tiny);
    wits_world *world = make_world(program, 0, NULL);
    wits_agent agent = spawn_one(world, program, "c");
    const wits_vec3 points[] = {{0.01f, 0.02f, 0.03f}, {-0.01f, 0.5f, 0.04f}, {NAN, 0, 0}};
    text_t file = {0};
    assert_ok(wits_record_path(world, agent, points, 2));
    start(world, &file, 0, 0);
    assert_int_equal(wits_record_path(world, agent, points, 3), WITS_ERROR_ARGUMENT);
    assert_contains(wits_world_error(world), "point 2");
    assert_int_equal(wits_record_path(world, agent, NULL, 1), WITS_ERROR_ARGUMENT);
    assert_ok(wits_record_path(world, agent, points, 2));
    step_text(world, program, 1, NULL);
    // The kind of event, the count, and the centimeters with their signs in the lowest bit.
    assert_int_equal(count_in(&file, (const char[]){10, 2, 2, 4, 6, 1, 100, 8, 0}), 1);
    wits_world_destroy(world);
    wits_program_destroy(program);
    clear(&file);
}

TEST(some_agents_can_be_chosen_or_left_out) {
    wits_program *program = compile_text(tiny);
    for (uint32_t flags = 0; flags <= WITS_RECORD_CHOSEN; flags++) {
        wits_world *world = make_world(program, 0, NULL);
        wits_agent agents[3];
        text_t file = {0};
        wits_recording_info info;
        assert_ok(wits_spawn(world, id_of(program, WITS_KIND_CHARACTER, "c"), NULL, agents, 3));
        start(world, &file, flags, 0);
        assert_ok(wits_record_agent(world, agents[1], flags));
        assert_int_equal(wits_record_positions(world, agents, &(wits_vec3){NAN, 0, 0}, 1), WITS_ERROR_ARGUMENT);
        step_text(world, program, 1, NULL);
        assert_contains(ask(&file, "x", 1, &info), flags ? "there is 'c#1'" : "there are 'c#0', 'c#2'");
        wits_world_destroy(world);
        clear(&file);
    }
    wits_program_destroy(program);
}

static void mend_checksum(text_t *file, size_t at) {
    uint8_t *bytes = (uint8_t *)file->bytes;
    for (size_t start = HEADER_SIZE, end; start + FRAME_HEAD <= file->length; start = end + FRAME_TAIL) {
        end = start + FRAME_HEAD + load_little(bytes + start, 4);
        if (at < start + FRAME_HEAD || at >= end || end + FRAME_TAIL > file->length) continue;
        write_u32(&(writer_t){bytes, file->length, end}, (uint32_t)wits_hash_bytes(0, bytes + start, end - start));
    }
}

TEST(a_recording_that_is_cut_or_damaged_opens_up_to_there) {
    text_t file = {0};
    wits_recording_info whole = {0}, info = {0};
    play(2, 3, 12, NULL, &file);
    const char *first = ask(&file, "roamer#0", 6, &whole),
               *agent = strstr(first, "there is no") ? "someone#0" : "roamer#0";
    if (strstr(ask(&file, agent, 6, &whole), "there is no")) agent = "bold#0";
    first = ask(&file, agent, 6, &whole);
    assert_contains(first, "after step 6");
    uint64_t reached = 0;
    for (size_t at = 0; at < file.length; at++) {
        text_t cut = {memcpy(malloc(at + 1), file.bytes, at), at};
        info.has_steps = 0;
        const char *answer = ask(&cut, agent, 6, &info);
        if (info.has_steps) assert_string_equal(answer, first);
        assert_true(!info.has_steps || info.last_step >= reached);
        reached = info.has_steps ? info.last_step : 0;
        clear(&cut);

        file.bytes[at] ^= 0x15;
        ask(&file, agent, 0, &info);
        assert_true(at < HEADER_SIZE || info.sound_bytes <= at);
        // With a checksum that agrees, it is read as whatever it now says.
        mend_checksum(&file, at);
        ask(&file, agent, 0, &info);
        file.bytes[at] ^= 0x15;
        mend_checksum(&file, at);
    }
    assert_int_equal(reached, whole.last_step);
    file.bytes[MAGIC_SIZE] = 2;
    assert_contains(ask(&file, agent, 0, &info), "from a newer Wits");
    memcpy(file.bytes, "WITSSAV\n", MAGIC_SIZE);
    assert_string_equal(ask(&file, agent, 0, &info), "this is a Wits save, not a recording");
    clear(&file);
}

static int32_t give_up_soon(void *context, const void *bytes, uint64_t count) {
    return ((text_t *)context)->length > 20000 || write_to_text(context, bytes, count);
}

TEST(a_recorder_that_fails_leaves_the_game_and_its_file_whole) {
    wits_program *program;
    assert_ok(compile_crowd(3, NULL, &program));
    wits_world *original = make_world(program, 0, NULL);
    wits_snapshot *snapshot = NULL;
    assert_ok(start_crowd(original, program, 70));
    assert_ok(wits_snapshot_take(original, &snapshot));
    assert_ok(play_crowd(original, program, 20));
    for (size_t fail_at = 1, more = 1; more; fail_at++) {
        counted_t counted;
        counted_init(&counted);
        wits_world *world;
        text_t file = {0};
        assert_ok(wits_world_create(
            &(wits_world_desc){sizeof(wits_world_desc), .program = program, .allocator = &counted.allocator}, &world,
            NULL));
        // Once through first, so that from here on only the recorder allocates.
        assert_ok(wits_snapshot_restore(world, snapshot));
        assert_ok(play_crowd(world, program, 20));
        assert_ok(wits_snapshot_restore(world, snapshot));
        counted.fail_at = counted.allocations + fail_at;
        wits_status status = wits_record_start(
            world, &(wits_recorder_desc){sizeof(wits_recorder_desc), 0, &file, give_up_soon, WITS_SECOND});
        assert_ok(play_crowd(world, program, 20));
        if (!status) status = wits_record_stop(world);
        more = counted.allocations >= counted.fail_at;
        assert_true(status == WITS_ERROR_SYSTEM || (more && status == WITS_ERROR_MEMORY));
        assert_int_equal(hash_of(world), hash_of(original));
        wits_recording_info info = {0};
        ask(&file, "", 0, &info);
        assert_int_equal(info.sound_bytes, file.length);
        wits_world_destroy(world);
        assert_int_equal(counted.live_bytes, 0);
        clear(&file);
    }
    wits_snapshot_destroy(snapshot);
    wits_world_destroy(original);
    wits_program_destroy(program);
}

TEST(numbers_are_printed_as_printf_would_without_its_locale) {
    static const struct {
        double number;
        const char *text;
    } cases[] = {{0, "0"},           {-0.5, "-0.5"},       {0.1f, "0.1"},         {100, "100"},
                 {3.2, "3.2"},       {1234567, "1234570"}, {999999.7, "1000000"}, {1e-4, "0.0001"},
                 {2.5e-7, "2.5e-7"}, {3e38, "3e38"},       {12.345678, "12.3457"}};
    counted_t counted;
    counted_init(&counted);
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        buffer_t buffer = {&counted.allocator};
        wits_print_number(&buffer, cases[i].number);
        assert_string_equal(wits_buffer_text(&buffer), cases[i].text);
        free_buffer(&buffer);
    }
}

RUN_TESTS(CASE(recording_never_changes_a_decision), CASE(the_bytes_are_the_same_on_any_number_of_threads),
          CASE(a_ring_keeps_the_last_seconds_in_flat_memory),
          CASE(a_sign_is_told_when_it_changes_and_again_where_a_ring_begins),
          CASE(a_path_is_written_as_the_format_says), CASE(some_agents_can_be_chosen_or_left_out),
          CASE(a_recording_that_is_cut_or_damaged_opens_up_to_there),
          CASE(a_recorder_that_fails_leaves_the_game_and_its_file_whole),
          CASE(numbers_are_printed_as_printf_would_without_its_locale))
