// The host's allocator: a steady step does not call it, and any call of it may fail.
#include "support/crowd.h"

static wits_status make_counted_world(const wits_program *program, const counted_t *counted, wits_world **world) {
    return wits_world_create(
        &(wits_world_desc){sizeof(wits_world_desc), .program = program, .allocator = &counted->allocator}, world, NULL);
}

TEST(steps_and_rollbacks_below_the_high_water_mark_allocate_nothing) {
    counted_t counted;
    counted_init(&counted);
    wits_program *program;
    wits_world *world;
    wits_snapshot *snapshot = NULL;
    assert_ok(compile_crowd(3, NULL, &program));
    assert_ok(make_counted_world(program, &counted, &world));
    assert_ok(start_crowd(world, program, 200));
    assert_ok(play_crowd(world, program, 300));
    assert_ok(wits_snapshot_take(world, &snapshot));
    assert_ok(play_crowd(world, program, 300));
    size_t allocations = counted.allocations;
    assert_ok(wits_snapshot_restore(world, snapshot));
    assert_ok(wits_snapshot_take(world, &snapshot));
    assert_ok(play_crowd(world, program, 300));
    assert_int_equal(counted.allocations, allocations);
    // New records are set ever more rarely, so memory stays flat although agents come and go.
    assert_ok(play_crowd(world, program, 3000));
    assert_in_range(counted.allocations - allocations, 0, 12);
    wits_snapshot_destroy(snapshot);
    wits_world_destroy(world);
    wits_program_destroy(program);
    assert_int_equal(counted.live_bytes, 0);
}

TEST(each_allocation_of_the_compiler_may_fail) {
    for (size_t fail_at = 1;; fail_at++) {
        counted_t counted;
        counted_init(&counted);
        counted.fail_at = fail_at;
        wits_program *program;
        wits_status status = compile_crowd(3, &counted.allocator, &program);
        assert_int_equal(status, counted.allocations < fail_at ? WITS_OK : WITS_ERROR_MEMORY);
        wits_program_destroy(program);
        assert_int_equal(counted.live_bytes, 0);
        if (!status) break;
    }
}

// After any failure, restoring the snapshot of the start gives a world that plays on to the right hash.
TEST(each_allocation_of_a_world_may_fail) {
    wits_program *program;
    assert_ok(compile_crowd(3, NULL, &program));
    wits_world *original = make_world(program, 0, NULL);
    wits_snapshot *start = NULL;
    assert_ok(start_crowd(original, program, 100));
    assert_ok(wits_snapshot_take(original, &start));
    assert_ok(play_crowd(original, program, 20));
    for (size_t fail_at = 1;; fail_at++) {
        counted_t counted;
        counted_init(&counted);
        counted.fail_at = fail_at;
        wits_world *world;
        wits_snapshot *snapshot = NULL;
        wits_status status = make_counted_world(program, &counted, &world);
        if (!status) status = start_crowd(world, program, 30);
        if (!status) status = wits_snapshot_restore(world, start);
        if (!status) status = play_crowd(world, program, 20);
        if (!status) status = wits_snapshot_take(world, &snapshot);
        assert_int_equal(status, counted.allocations < fail_at ? WITS_OK : WITS_ERROR_MEMORY);
        counted.fail_at = 0;
        if (world) {
            assert_ok(wits_snapshot_restore(world, start));
            assert_ok(play_crowd(world, program, 20));
            assert_int_equal(hash_of(world), hash_of(original));
        }
        wits_snapshot_destroy(snapshot);
        wits_world_destroy(world);
        assert_int_equal(counted.live_bytes, 0);
        if (!status) break;
    }
    wits_snapshot_destroy(start);
    wits_world_destroy(original);
    wits_program_destroy(program);
}

RUN_TESTS(CASE(steps_and_rollbacks_below_the_high_water_mark_allocate_nothing),
          CASE(each_allocation_of_the_compiler_may_fail), CASE(each_allocation_of_a_world_may_fail))
