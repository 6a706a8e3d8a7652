// Influence maps as state: the hash, snapshots, saves and reloads, changing ground, and the game's calls.
#include "influence/theater.h"
#include "space/influence/sheets.h"
#include "support/command.h"

#define SECOND WITS_SECOND
#define STEP (SECOND / 10)
#define ORIGIN ((wits_vec3){0})

enum { REDS = 1, BLUES = 2, SOLDIERS = 150 };

// Soldiers wander, and leave marks, by what they read. The first map is large enough for two threads.
static const char battle[] =
    "faction reds { hostile blues }\nfaction blues\nmemory alarms: int\n"
    "influence wide { over grid 1 within 185; from deaths 9; spread 3; speed 4; decay 20s }\n"
    "influence presence per faction { over grid 2 within 30; from agents 1 + alarms % 3; blend 200ms }\n"
    "influence marks per faction { over grid 2 within 30; every 1s; decay 5s }\n"
    "influence control = presence.friendly - presence.hostile\n"
    "behavior watch { priority {\n"
    "  sequence when control(position) < 0 or marks(position, hostile) > wide(position) + 2 {\n"
    "    set alarms += 1; deposit marks random(0.1, 2.0) at position + vec3(random(-9.0, 9.0), 0, 0); wait 700ms\n"
    "  }\n"
    "  wait\n"
    "} }\n"
    "character soldier { runs watch }\n";

static theater_t open_battle(uint32_t flags, const wits_jobs *jobs) {
    theater_t theater = open_theater(battle, NULL, flags, jobs);
    uint64_t random = 5;
    for (uint32_t i = 0; i < SOLDIERS; i++) {
        wits_vec3 position = {between(&random, -30, 30), 0, between(&random, -30, 30)};
        wits_agent agent = post(theater, "soldier", REDS + (int32_t)pick(&random, 2), position);
        if (i % 50 == 7) assert_ok(wits_despawn(theater.world, agent));
    }
    return theater;
}

TEST(the_hash_is_the_same_however_the_world_is_run) {
    wits_pool *pool;
    assert_ok(wits_pool_create(2, NULL, &pool));
    theater_t plain = open_battle(0, NULL);
    theater_t others[] = {open_battle(0, NULL), open_battle(WITS_WORLD_NO_SLEEP, NULL),
                          open_battle(WITS_WORLD_NO_SIMD, NULL), open_battle(0, wits_pool_jobs(pool))};
    assert_ok(wits_record_start(others[0].world, &(wits_recorder_desc){sizeof(wits_recorder_desc), .keep = SECOND}));
    for (uint32_t step = 0; step < 30; step++) {
        run_for(plain, STEP, STEP);
        hash_of(plain.world);
    }
    assert_true(sample(plain, "marks", REDS, ORIGIN) > 0);
    for (uint32_t i = 0; i < COUNT_OF(others); i++) {
        run_for(others[i], 30 * STEP, STEP);
        assert_true(hash_of(others[i].world) == hash_of(plain.world));
        deposit(others[i], "wide", 0, ORIGIN, 1);
        assert_true(hash_of(others[i].world) != hash_of(plain.world));
        close_theater(others[i]);
    }
    close_theater(plain);
    wits_pool_destroy(pool);
}

static uint32_t ticks_in(theater_t theater, uint32_t steps) {
    uint32_t ticks = 0;
    for (wits_stats stats = {.size = sizeof stats}; steps--; ticks += stats.thought) {
        run_for(theater, STEP, STEP);
        assert_ok(wits_world_stats(theater.world, &stats));
    }
    return ticks;
}

TEST(a_reader_sleeps_until_its_map_changes) {
    theater_t theater =
        open_theater("fact position: vec3\naction flee()\ninfluence danger\n"
                     "influence glow { from agents 1 }\ninfluence other\n"
                     "behavior watch { priority { flee() when danger(position) > glow(position); wait } }\n"
                     "character guard { runs watch }",
                     NULL, 0, NULL);
    post(theater, "guard", 0, ORIGIN);
    run_for(theater, 5 * SECOND, STEP);
    deposit(theater, "other", 0, ORIGIN, 5);
    assert_int_equal(ticks_in(theater, 10), 0);
    deposit(theater, "danger", 0, ORIGIN, 5);
    assert_string_equal(step_text(theater.world, theater.program, 0, NULL), "start flee");
    close_theater(theater);
}

TEST(snapshots_and_saves_go_on_as_the_world_did) {
    theater_t theater = open_battle(0, NULL), loaded = open_theater(battle, NULL, 0, NULL);
    run_for(theater, 13 * STEP, STEP);
    wits_snapshot *snapshot = NULL;
    assert_ok(wits_snapshot_take(theater.world, &snapshot));
    text_t save = save_of(theater.world);
    assert_in_range(save.length, 1000, 60000); // of 560,000 bytes of values
    uint64_t before = hash_of(theater.world);
    run_for(theater, SECOND, STEP);
    uint64_t after = hash_of(theater.world);
    run_for(theater, SECOND, STEP);
    assert_ok(wits_snapshot_restore(theater.world, snapshot));
    assert_ok(wits_load(loaded.world, save.bytes, save.length, NULL));
    assert_true(hash_of(loaded.world) == before);
    run_for(theater, SECOND / 2, STEP);
    assert_int_not_equal(wits_load(theater.world, save.bytes, save.length - 1, NULL), WITS_OK);
    assert_ok(wits_reload(theater.world, theater.program));
    run_for(theater, SECOND / 2, STEP);
    run_for(loaded, SECOND, STEP);
    assert_true(hash_of(theater.world) == after && hash_of(loaded.world) == after);
    clear(&save);
    wits_snapshot_destroy(snapshot);
    close_theater(theater);
    close_theater(loaded);
}

TEST(a_reload_keeps_values_by_map_and_faction) {
    const wits_vec3 here = {4, 0, -6};
    theater_t theater =
        open_theater("faction reds\nfaction blues\ninfluence old\ninfluence marks per faction", NULL, 0, NULL);
    wits_id old = map_named(theater, "old");
    deposit(theater, "old", 0, here, 1);
    deposit(theater, "marks", REDS, here, 2);
    deposit(theater, "marks", BLUES, here, 3);
    reload(&theater,
           "faction blues\nfaction greens\ninfluence fresh\ninfluence marks per faction { over grid 0.25 within 9 }");
    assert_true(sample(theater, "marks", 1, here) == 3 && sample(theater, "marks", 2, here) == 0);
    assert_true(sample(theater, "marks", 1, (wits_vec3){4.25f, 0, -6.25f}) == 3);
    assert_true(sample(theater, "marks", 1, (wits_vec3){4.75f, 0, -6}) == 0 && sample(theater, "fresh", 0, here) == 0);
    assert_int_equal(wits_deposit_influence(theater.world, old, 0, NULL, NULL, 0), WITS_ERROR_ARGUMENT);
    reload(&theater, "faction blues\ninfluence marks per faction { over grid 2 }");
    assert_true(sample(theater, "marks", 1, here) == 3 && sample(theater, "marks", 1, ORIGIN) == 0);
    reload(&theater, "faction blues");
    run_for(theater, STEP, STEP);
    reload(&theater, "faction blues\ninfluence marks per faction");
    assert_true(sample(theater, "marks", 1, here) == 0);
    close_theater(theater);
}

TEST(it_follows_changes_of_the_ground_and_their_rollback) {
    const wits_vec3 west = {3, 0, 3}, east = {27, 0, 3}, loft = {3, 4, 3};
    scene_t scene = {0};
    add_floor(&scene, 0, 0, 30, 6, 0);
    add_floor(&scene, 0, 0, 6, 6, 4);
    bake_scene(&scene);
    theater_t theater =
        open_theater("fact position: vec3\ncharacter beacon {}\ninfluence glow { from agents 1; spread 24; decay 1s }\n"
                     "influence stain { spread 0; decay 1000h }",
                     scene.navmesh, 0, NULL);
    post(theater, "beacon", 0, west);
    deposit(theater, "stain", 0, loft, 7);
    run_for(theater, 3 * SECOND, STEP);
    wits_snapshot *snapshot = NULL;
    assert_ok(wits_snapshot_take(theater.world, &snapshot));
    uint64_t hash = hash_of(theater.world);
    wits_nav_volume gate = {sizeof gate, WITS_NAV_BOX, 1, {15, 1, 3}, {1, 2, 5}, .surface = WITS_NAV_BLOCKED};
    assert_ok(wits_set_volume(theater.world, &gate));
    run_for(theater, 2 * SECOND, STEP);
    assert_near(sample(theater, "glow", 0, east), 0.2, 0.1);
    run_for(theater, 12 * SECOND, STEP);
    assert_true(sample(theater, "glow", 0, east) == 0 && sample(theater, "stain", 0, west) == 0);
    assert_near(sample(theater, "stain", 0, loft), 7, 1e-3);
    assert_ok(wits_snapshot_restore(theater.world, snapshot));
    assert_near(sample(theater, "glow", 0, east), 0.5, 0.02);
    assert_true(hash_of(theater.world) == hash);
    wits_snapshot_destroy(snapshot);
    close_theater(theater);
    free_scene(&scene);
}

TEST(any_words_in_the_state_leave_sound_values) {
    wits_navmesh *navmesh = two_rooms(true);
    theater_t theater = open_theater("influence danger", navmesh, 0, NULL);
    static const uint32_t odd[] = {0, 1, UINT32_MAX, 0x7F800000, 0x7FC00000, 0x80000000, 0x7F7FFFFF, 0xBF800000};
    for (uint64_t random = 1, round = 0; round < 400; round++) {
        deposit(theater, "danger", 0, (wits_vec3){10, 0, 8}, 5);
        run_for(theater, SECOND / 4, SECOND);
        hash_of(theater.world);
        words_t *words = &theater.world->state.tables[maps_of(theater.program)->values];
        for (uint32_t i = 0; i < 3; i++)
            words->items[pick(&random, i ? 17 : words->count)] = odd[pick(&random, COUNT_OF(odd))];
        float values[256];
        uint32_t count;
        assert_ok(wits_get_influence_cells(theater.world, map_named(theater, "danger"), 0, NULL, values, 256, &count));
        for (uint32_t i = 0; i < count; i++)
            assert_true(values[i] == 0 || (values[i] >= LEAST_INFLUENCE && values[i] <= MOST_INFLUENCE));
    }
    close_theater(theater);
    wits_nav_destroy(navmesh);
}

static wits_status play_short_battle(const wits_program *program, counted_t *counted) {
    wits_world *world = NULL;
    wits_agent agent;
    uint64_t hash;
    wits_world_desc desc = {sizeof desc, .program = program, .allocator = &counted->allocator};
    wits_status status = wits_world_create(&desc, &world, NULL);
    if (!status) status = wits_spawn(world, id_of(program, WITS_KIND_CHARACTER, "soldier"), NULL, &agent, 1);
    for (uint32_t i = 0; i < 4 && !status; i++) {
        size_t before = counted->allocations;
        status = wits_step(world, SECOND);
        if (!status) status = wits_world_hash(world, &hash);
        assert_true(i < 3 || status || counted->allocations == before);
    }
    if (!status) status = wits_reload(world, program);
    if (!status) status = wits_despawn(world, agent);
    wits_world_destroy(world);
    return status;
}

TEST(a_steady_step_allocates_nothing_and_any_allocation_may_fail) {
    wits_program *program =
        compile_text("fact position: vec3\ninfluence glow { over grid 1 within 8; from agents 1; from deaths 1 }\n"
                     "behavior mark { deposit glow 1 + glow(position) }\ncharacter soldier { runs mark }");
    counted_t counted;
    counted_init(&counted);
    assert_ok(play_short_battle(program, &counted));
    for (size_t i = 1, count = counted.allocations; i <= count; i++) {
        counted_init(&counted);
        counted.fail_at = i;
        assert_int_equal(play_short_battle(program, &counted), WITS_ERROR_MEMORY);
        assert_int_equal(counted.live_bytes, 0);
    }
    wits_program_destroy(program);
}

TEST(the_game_reads_whole_layers_and_is_told_of_its_mistakes) {
    theater_t theater = open_theater("faction reds { hostile blues }\nfaction blues\n"
                                     "influence marks per faction { over grid 1 within 1 of vec3(10, 0, 0) }\n"
                                     "influence lead = marks.friendly - marks.hostile",
                                     NULL, 0, NULL);
    wits_world *world = theater.world;
    wits_id marks = map_named(theater, "marks"), lead = map_named(theater, "lead");
    wits_vec3 positions[9] = {{10, 0, 0}, {10, 0, 0}, {99, 0, 0}};
    float values[9] = {1, 2, 4};
    uint32_t count;
    assert_ok(wits_deposit_influence(world, marks, BLUES, positions, values, 3));
    values[1] = -1;
    assert_int_equal(wits_deposit_influence(world, marks, BLUES, positions, values, 3), WITS_ERROR_ARGUMENT);
    assert_contains(wits_world_error(world), "amount 1 is negative");
    assert_int_equal(wits_deposit_influence(world, lead, BLUES, positions, values, 1), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_sample_influence(world, marks, 3, positions, values, 1), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_sample_influence(world, marks, 0, &(wits_vec3){NAN, 0, 0}, values, 1), WITS_ERROR_ARGUMENT);
    values[8] = 77;
    assert_ok(wits_get_influence_cells(world, lead, REDS, NULL, values, 8, &count));
    assert_true(count == 9 && values[8] == 77);
    assert_ok(wits_get_influence_cells(world, lead, REDS, positions, values, 9, &count));
    assert_int_equal(count, 9);
    for (uint32_t i = 0; i < count; i++)
        assert_true(values[i] == (positions[i].x == 10 && positions[i].z == 0 ? -3 : 0));
    assert_true(sample(theater, "lead", BLUES, (wits_vec3){10, 0, 0}) == 3);
    close_theater(theater);
}

TEST(the_example_passes_its_tests) {
    assert_contains(RUN_WITS("test", SOURCE_DIR "/examples/frontline").out, "7 passed, 0 failed.");
}

RUN_TESTS(CASE(the_example_passes_its_tests), CASE(the_hash_is_the_same_however_the_world_is_run),
          CASE(a_reader_sleeps_until_its_map_changes), CASE(snapshots_and_saves_go_on_as_the_world_did),
          CASE(a_reload_keeps_values_by_map_and_faction), CASE(it_follows_changes_of_the_ground_and_their_rollback),
          CASE(any_words_in_the_state_leave_sound_values),
          CASE(a_steady_step_allocates_nothing_and_any_allocation_may_fail),
          CASE(the_game_reads_whole_layers_and_is_told_of_its_mistakes))
