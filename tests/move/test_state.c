// Moving as state: one hash across threads, sleep, snapshots, saves and reloads; other ground; and memory.
#include "base/format.h"
#include "move/field.h"
#include "support/command.h"
#include "support/reload.h"

enum { STEPS = 160, FEW = 24 };

static const char source[] = "allow unused\nfact goal: vec3\nfact mark: vec3\nmemory spot: vec3\n"
                             "action land(at: vec3)\nsurface mud = 1 cost 4\n"
                             "link gap = 2 by leap(to)\n"
                             "behavior leap(to: vec3) { sequence { wait 200ms; land(to) } }\n"
                             "behavior roam { sequence {\n"
                             "  go(goal, within: 1) when can_reach(goal)\n"
                             "  set spot = random_ground(9)\n  snap spot\n  go(spot, speed: 5)\n  wait 300ms\n} }\n"
                             "behavior chase { follow(mark, within: 2) }\n"
                             "character walker { runs roam; moving.speed = 6 }\n"
                             "character hound { runs chase; moving.priority = 1; mud.closed = true }\n"
                             "character post\n";

static wits_navmesh *yard;

static void lay_yard(wits_world *world) {
    if (!yard) yard = bake_yard(0.4f);
    const wits_navmesh *base = yard;
    assert_ok(wits_set_ground(world, &(wits_ground_desc){sizeof(wits_ground_desc), .tile_budget = 1, 1, &base}));
}

static field_t *open_scene(uint32_t count, uint32_t flags, const wits_jobs *jobs) {
    field_t *field = open_field(source, NULL, flags, jobs);
    lay_yard(field->world);
    uint64_t random = 1;
    for (uint32_t i = 0; i < count; i++) {
        wits_vec3 from = {between(&random, 12, 39), 0, between(&random, 1, 19)};
        wits_vec3 to = {between(&random, 1, 39), 0, between(&random, 1, 19)};
        add_walker(field,
                   i % 8 == 7   ? "post"
                   : i % 4 == 1 ? "hound"
                                : "walker",
                   from, i % 3 ? to : (wits_vec3){48, 0, to.z});
    }
    assert_ok(
        wits_set_link(field->world, &(wits_nav_link){sizeof(wits_nav_link), 2, 1, {39, 0, 10}, .to = {45, 0, 10}}));
    return field;
}

// The game's part depends only on the step's number and the world. Returns how many landed.
static uint32_t play_step(field_t *field, uint32_t step) {
    uint64_t random = step;
    wits_nav_volume volume = box_at(1 + step / 7 % 3, between(&random, 16, 36), between(&random, 2, 18), 1.5f);
    if (step % 2) volume.surface = 1;
    if (step % 7 == 0) assert_ok(wits_set_volume(field->world, &volume));
    if (step % 31 == 30) assert_ok(wits_remove_volume(field->world, 1));
    for (uint32_t i = 1; i < field->count; i += 4) put_vector(field, i, "mark", position_of(field, i - 1));
    step_field(field);
    uint32_t landings = 0;
    for (wits_request request; wits_read_requests(field->world, &request, sizeof request, 1); landings++) {
        put_vector(field, (uint32_t)request.entity - 1, "position", request.arguments[0].vector);
        assert_ok(wits_finish(field->world, request.ticket, WITS_SUCCESS));
    }
    return landings;
}

static void set_budget(field_t *field, uint32_t work) {
    assert_ok(wits_set_budget(field->world, work ? &(wits_budget){sizeof(wits_budget), work, .quota = 3} : NULL));
}

TEST(threads_sleep_and_recording_give_one_hash) {
    wits_pool *pool;
    assert_ok(wits_pool_create(3, NULL, &pool));
    for (uint32_t work = 0; work <= 900; work += 900) {
        uint32_t count = work ? 100 : MAX_WALKERS, steps = work ? STEPS : 30;
        field_t *fields[] = {open_scene(count, 0, NULL), open_scene(count, 0, wits_pool_jobs(pool)),
                             open_scene(count, WITS_WORLD_NO_SLEEP, NULL)};
        text_t recording = {0};
        assert_ok(wits_record_start(
            fields[1]->world,
            &(wits_recorder_desc){.size = sizeof(wits_recorder_desc), .write = write_to_text, .context = &recording}));
        for (uint32_t step = 0; step < steps; step++) {
            for (uint32_t i = 0; i < COUNT_OF(fields); i++) {
                set_budget(fields[i], work);
                play_step(fields[i], step);
                require(hash_of(fields[i]->world) == hash_of(fields[0]->world), "world %u differs in step %u", i, step);
            }
        }
        for (uint32_t i = 0; i < COUNT_OF(fields); i++) close_field(fields[i]);
        clear(&recording);
    }
    wits_pool_destroy(pool);
}

static uint64_t read_clock(void *context) {
    return *(uint64_t *)context += 700;
}

TEST(a_cut_replays_the_searches_that_a_clock_ended) {
    field_t *timed = open_scene(FEW, 0, NULL), *replayed = open_scene(FEW, 0, NULL);
    uint64_t time = 0;
    uint32_t unfinished = 0;
    assert_ok(wits_set_budget(
        timed->world, &(wits_budget){sizeof(wits_budget), .microseconds = 20, 3, read_clock, .context = &time}));
    for (uint32_t step = 0; step < 60; step++) {
        wits_spent spent = {.size = sizeof spent};
        play_step(timed, step);
        assert_ok(wits_get_spent(timed->world, &spent));
        assert_ok(wits_set_budget(replayed->world, &(wits_budget){sizeof(wits_budget), .cut = &spent.cut}));
        play_step(replayed, step);
        assert_int_equal(hash_of(timed->world), hash_of(replayed->world));
        unfinished += !spent.is_done && spent.slices;
    }
    assert_true(unfinished > 3);
    close_field(timed);
    close_field(replayed);
}

// In every step one world is rolled back from the future, one is loaded from a save of the first, and one is reloaded.
static void carry_over_in_every_step(uint32_t work) {
    field_t *plain = open_scene(FEW, 0, NULL), *others[3];
    for (uint32_t i = 0; i < COUNT_OF(others); i++) set_budget(others[i] = open_scene(FEW, 0, NULL), work);
    set_budget(plain, work);
    wits_snapshot *snapshot = NULL;
    uint32_t landings = 0;
    for (uint32_t step = 0; step < STEPS; step++) {
        assert_ok(wits_snapshot_take(others[0]->world, &snapshot));
        for (uint32_t i = 0; i < 2; i++) play_step(others[0], step + i);
        assert_ok(wits_snapshot_restore(others[0]->world, snapshot));

        text_t save = save_of(plain->world);
        if (step % 20 == 3) assert_ok(wits_set_ground(others[1]->world, NULL)); // so that it knows only the base
        lay_yard(others[1]->world);
        require(!wits_load(others[1]->world, save.bytes, save.length, NULL), "%s", wits_world_error(others[1]->world));
        clear(&save);

        wits_program *program =
            compile_after(others[2]->program, step % 2 ? source : text_of("%sbehavior other { wait 1s }", source));
        assert_ok(wits_reload(others[2]->world, program));
        assert_string_equal(wits_load_report(others[2]->world), "");
        wits_program_destroy(others[2]->program);
        others[2]->program = program;

        landings += play_step(plain, step);
        for (uint32_t i = 0; i < COUNT_OF(others); i++) {
            play_step(others[i], step);
            require(hash_of(others[i]->world) == hash_of(plain->world), "world %u differs in step %u", i, step);
        }
    }
    assert_true(landings > 0);
    wits_snapshot_destroy(snapshot);
    for (uint32_t i = 0; i < COUNT_OF(others); i++) close_field(others[i]);
    close_field(plain);
}

TEST(snapshots_saves_and_reloads_give_one_hash) {
    carry_over_in_every_step(0);
}

TEST(so_they_do_in_the_middle_of_searches) {
    carry_over_in_every_step(40);
}

TEST(an_edit_elsewhere_leaves_a_walk_alone_and_one_of_its_goal_restarts_it) {
    const char *format =
        "fact goal: vec3\nbehavior b { sequence { %s; go(%s) } }\ncharacter walker { runs b }\nallow unused";
    field_t *fields[2];
    for (uint32_t i = 0; i < 2; i++) {
        add_walker(fields[i] = open_field(text_of(format, "succeed", "goal"), NULL, 0, NULL), "walker", (wits_vec3){0},
                   (wits_vec3){9, 0, 0});
        for (uint32_t step = 0; step < 3; step++) step_field(fields[i]);
    }
    field_t *field = fields[0];
    for (uint32_t edit = 0; edit < 2; edit++) {
        reload_as(field->world, &field->program, text_of(format, "wait 1ms", edit ? "vec3(0, 0, 9)" : "goal"));
        for (uint32_t step = 0; step < 40; step++) step_field(fields[step % 2]);
        assert_true(edit ? position_of(field, 0).z > 1 : distance_to(field, 0, position_of(fields[1], 0)) == 0);
    }
    for (uint32_t i = 0; i < 2; i++) close_field(fields[i]);
}

TEST(a_save_of_other_ground_is_refused_and_one_of_open_ground_is_not) {
    field_t *field = open_scene(FEW, 0, NULL);
    for (uint32_t step = 0; step < 10; step++) play_step(field, step);
    text_t save = save_of(field->world);
    wits_snapshot *snapshot = NULL;
    assert_ok(wits_snapshot_take(field->world, &snapshot));
    wits_navmesh *other = bake_yard(0.6f);
    const wits_navmesh *base = other;
    const wits_ground_desc descs[] = {{sizeof descs[0], .navmesh_count = 1, &base},
                                      {sizeof descs[0], .flags = WITS_PATHS_FROM_HOST},
                                      {.size = sizeof descs[0]}};
    for (uint32_t i = 0; i < COUNT_OF(descs); i++) {
        assert_ok(wits_set_ground(field->world, &descs[i]));
        step_field(field);
        uint64_t hash = hash_of(field->world);
        assert_int_equal(wits_load(field->world, save.bytes, save.length, NULL), WITS_ERROR_DATA);
        assert_contains(wits_world_error(field->world), i ? "made on a navmesh" : "made on another navmesh");
        assert_int_equal(wits_snapshot_restore(field->world, snapshot), WITS_ERROR_DATA);
        assert_int_equal(hash_of(field->world), hash);
    }
    clear(&save);
    save = save_of(field->world);
    lay_yard(field->world);
    assert_ok(wits_load(field->world, save.bytes, save.length, NULL));
    for (uint32_t step = 0; step < 10; step++) play_step(field, step);
    wits_snapshot_destroy(snapshot);
    wits_nav_destroy(other);
    clear(&save);
    close_field(field);
}

TEST(a_damaged_save_is_refused_or_can_be_played) {
    field_t *field = open_scene(4, 0, NULL);
    for (uint32_t step = 0; step < 9; step++) play_step(field, step);
    text_t save = save_of(field->world);
    uint64_t random = 5;
    uint32_t refusals = 0;
    for (uint32_t round = 0; round < 1500; round++) {
        uint8_t *bytes = (uint8_t *)save.bytes;
        uint32_t at = (uint32_t)save.length / 2 + pick(&random, (uint32_t)save.length / 2);
        uint8_t flip = (uint8_t)(1 + pick(&random, 255));
        bytes[at] ^= flip;
        wits_seal(bytes, save.length, FORMAT_SAVE);
        uint64_t hash = hash_of(field->world);
        bool is_refused = wits_load(field->world, bytes, save.length, NULL) != WITS_OK;
        assert_true(!is_refused || hash_of(field->world) == hash);
        for (uint32_t step = 0; !is_refused && step < 2; step++) assert_ok(wits_step(field->world, STEP));
        refusals += is_refused;
        bytes[at] ^= flip;
    }
    assert_in_range(refusals, 100, 1400);
    clear(&save);
    close_field(field);
}

// ---- Memory

static wits_status play_short_game(wits_world *world, const wits_program *program, wits_snapshot **snapshot) {
    const wits_navmesh *base = yard;
    const wits_vec3 from[] = {{10, 0, 10}, {30, 0, 3}}, to[] = {{30, 0, 10}, {3, 0, 3}};
    wits_nav_volume puddle = box_at(1, 4, 12, 1);
    wits_agent agents[2];
    wits_status status =
        wits_set_ground(world, &(wits_ground_desc){sizeof(wits_ground_desc), .navmesh_count = 1, &base});
    if (!status) status = wits_spawn(world, id_of(program, WITS_KIND_CHARACTER, "walker"), NULL, agents, 2);
    if (!status) status = wits_set_vectors(world, id_of(program, WITS_KIND_FACT, "position"), agents, from, 2);
    if (!status) status = wits_set_vectors(world, id_of(program, WITS_KIND_FACT, "goal"), agents, to, 2);
    if (!status) status = wits_step(world, STEP);
    if (!status) status = wits_snapshot_take(world, snapshot);
    if (!status) status = wits_set_volume(world, &puddle);
    if (!status) status = wits_step(world, STEP);
    if (!status) status = wits_snapshot_restore(world, *snapshot);
    return status ? status : wits_step(world, STEP);
}

TEST(any_allocation_may_fail_and_a_steady_step_makes_none) {
    wits_program *program = compile_text(source);
    uint64_t hash = 0;
    for (size_t fail_at = 0, needed = 0; fail_at <= needed; fail_at++) {
        counted_t counted;
        counted_init(&counted);
        counted.fail_at = fail_at;
        wits_world *world;
        wits_snapshot *snapshot = NULL;
        wits_status status = wits_world_create(
            &(wits_world_desc){sizeof(wits_world_desc), .program = program, .allocator = &counted.allocator}, &world,
            NULL);
        if (!status) status = play_short_game(world, program, &snapshot);
        require(!status || (fail_at && status == WITS_ERROR_MEMORY), "allocation %zu gives status %d", fail_at, status);
        if (!fail_at) needed = counted.allocations;
        if (!fail_at) hash = hash_of(world);
        require(status || hash_of(world) == hash, "allocation %zu fails unnoticed", fail_at);
        size_t before = counted.allocations;
        for (uint32_t step = 0; !fail_at && step < 20; step++) assert_ok(wits_step(world, STEP));
        assert_int_equal(counted.allocations, before);
        wits_snapshot_destroy(snapshot);
        wits_world_destroy(world);
        assert_int_equal(counted.live_bytes, 0);
    }
    wits_program_destroy(program);
    wits_nav_destroy(yard);
}

TEST(a_program_that_has_its_own_go_gains_nothing) {
    wits_program *program = compile_text("action go(n: int)\nbehavior b { go(1) }\ncharacter c { runs b }");
    assert_false(wits_find(program, WITS_KIND_FACT, "position") ||
                 wits_find(program, WITS_KIND_PARAMETER, "moving.speed"));
    wits_program_destroy(program);
}

RUN_TESTS(CASE(threads_sleep_and_recording_give_one_hash), CASE(a_cut_replays_the_searches_that_a_clock_ended),
          CASE(snapshots_saves_and_reloads_give_one_hash), CASE(so_they_do_in_the_middle_of_searches),
          CASE(an_edit_elsewhere_leaves_a_walk_alone_and_one_of_its_goal_restarts_it),
          CASE(a_save_of_other_ground_is_refused_and_one_of_open_ground_is_not),
          CASE(a_damaged_save_is_refused_or_can_be_played), CASE(any_allocation_may_fail_and_a_steady_step_makes_none),
          CASE(a_program_that_has_its_own_go_gains_nothing))
