// Claims: their grid against brute force, who wins and for how long, and a crowd in which no two ever hold one
// position.
#include "space/claims/held.h"
#include "support/command.h"
#include "support/game.h"
#include "support/hardship.h"
#include "wits/slices.h"

#define STEP (WITS_SECOND / 10)

typedef enum mood_t { IDLE, TAKING, SETTING, BOTH, RELEASING, PICKY, MOOD_COUNT } mood_t;

#define MIND(taken)                                                                   \
    "fact position: vec3\nfact mood: int\nfact wish: vec3\nmemory spot: vec3\n"       \
    "action stand(at: vec3)\n"                                                        \
    "query around_wish { grid within 2 of wish spacing 0.7; prefer near(wish) }\n"    \
    "query own_spot { here }\n"                                                       \
    "behavior mind { priority {\n"                                                    \
    "  taking: " taken "\n"                                                           \
    "  setting: sequence while mood == 2 { set spot = around_wish(); stand(spot) }\n" \
    "  both: parallel while mood == 3 {\n"                                            \
    "    set spot = around_wish()\n"                                                  \
    "    take around_wish() as place { wait 300ms }\n"                                \
    "  }\n"                                                                           \
    "  releasing: sequence while mood == 4 { release position; wait }\n"              \
    "  picky: retry while mood == 5 { take own_spot() as place { stand(place) } }\n"  \
    "  wait\n"                                                                        \
    "} }\n"                                                                           \
    "character small { runs mind }\ncharacter large : small { positioning.radius = 1.2 }\n"

static const char source[] = MIND("take around_wish() as place while mood == 1 { stand(place) }");

enum { CROWD = 200 };

typedef struct scene_t {
    const wits_program *program;
    wits_world *world;
    wits_agent agents[CROWD];
    uint32_t count;
} scene_t;

static void spawn_at(scene_t *scene, uint32_t i, const char *character) {
    wits_id id = id_of(scene->program, WITS_KIND_CHARACTER, character);
    assert_ok(wits_spawn(scene->world, id, &(wits_entity){i + 1}, &scene->agents[i], 1));
}

static scene_t open_scene(const wits_program *program, uint32_t count, uint32_t flags, const wits_jobs *jobs) {
    scene_t scene = {program, make_world(program, flags, jobs), .count = count};
    for (uint32_t i = 0; i < count; i++) spawn_at(&scene, i, i % 8 == 7 ? "large" : "small");
    return scene;
}

static void set_mood(scene_t *scene, uint32_t i, mood_t mood) {
    assert_ok(wits_set(scene->world, id_of(scene->program, WITS_KIND_FACT, "mood"), scene->agents[i], INT_VALUE(mood)));
}

static void set_point(scene_t *scene, uint32_t i, const char *fact, wits_vec3 point) {
    assert_ok(
        wits_set_vectors(scene->world, id_of(scene->program, WITS_KIND_FACT, fact), &scene->agents[i], &point, 1));
}

static wits_claim claim_of(scene_t *scene, uint32_t i) {
    wits_claim claim;
    assert_ok(wits_get_claims(scene->world, &scene->agents[i], &claim, sizeof claim, 1));
    return claim;
}

static bool holds_any(scene_t *scene, uint32_t i) {
    return claim_of(scene, i).radius > 0;
}

static void run(scene_t *scene, uint32_t steps) {
    while (steps--) step_text(scene->world, scene->program, STEP, NULL);
}

static bool overlaps(const wits_claim *a, const wits_claim *b) {
    wits_vec3 offset = vec3_subtract(a->position, b->position);
    return a->radius > 0 && b->radius > 0 &&
           vec3_dot(offset, offset) < (a->radius + b->radius) * (a->radius + b->radius);
}

// ---- The grid

TEST(the_grid_finds_what_brute_force_finds) {
    enum { SEATS = 300 };
    counted_t counted;
    counted_init(&counted);
    uint32_t found = 0, missed = 0;
    for (uint64_t seed = 1; seed <= 6; seed++) {
        uint64_t random = seed;
        held_t held = {0};
        wits_claim claims[SEATS] = {{0}};
        float origin = seed % 2 ? 0 : -1e6f;
        for (uint32_t round = 0; round < 2000; round++) {
            uint32_t seat = pick(&random, SEATS);
            wits_claim ball = {seat + 1,
                               {origin + between(&random, -20, 20), between(&random, -3, 3), between(&random, -20, 20)},
                               between(&random, 0.01f, pick(&random, 100) ? 1 : 20)};
            overlap_t fast = {0}, slow = {0};
            wits_consider_held(&fast, &held, &ball, seat);
            for (uint32_t i = 0; i < SEATS; i++) {
                if (i != seat && overlaps(&claims[i], &ball)) wits_consider_claim(&slow, &claims[i], &ball);
            }
            assert_int_equal(fast.claim ? fast.claim->entity : 0, slow.claim ? slow.claim->entity : 0);
            *(slow.claim ? &found : &missed) += 1;
            claims[seat] = pick(&random, 4) && (ball.radius < 1 || seed > 4) ? ball : (wits_claim){0};
            assert_true(wits_hold(&held, &counted.allocator, seat, claims[seat]));
        }
        wits_free_held(&held, &counted.allocator);
    }
    assert_true(found > 1000 && missed > 1000);
    assert_int_equal(counted.live_bytes, 0);
}

// ---- A few agents

static void close_scene(scene_t *scene) {
    wits_world_destroy(scene->world);
    wits_program_destroy((wits_program *)scene->program);
}

TEST(rivals_take_turns) {
    enum { RIVALS = 5 };
    scene_t scene = open_scene(compile_text(source), RIVALS, 0, NULL);
    uint32_t wins[RIVALS] = {0};
    for (uint32_t round = 1; round <= 4 * RIVALS; round++) {
        for (uint32_t i = 0; i < RIVALS; i++) set_mood(&scene, i, PICKY);
        run(&scene, 1);
        for (uint32_t i = 0; i < RIVALS; i++) {
            wins[i] += holds_any(&scene, i);
            if (round % RIVALS == 0) assert_int_equal(wins[i], round / RIVALS);
            set_mood(&scene, i, IDLE);
        }
        run(&scene, 1);
    }
    close_scene(&scene);
}

TEST(a_taken_position_ends_with_its_block_its_agent_or_its_source) {
    wits_program *program = compile_text(source), *changed = compile_after(program, MIND("wait while mood == 1"));
    for (uint32_t way = 0; way < 5; way++) {
        scene_t scene = open_scene(program, 2, 0, NULL);
        wits_ticket ticket;
        set_mood(&scene, 0, TAKING);
        run(&scene, 1);
        assert_contains(step_text(scene.world, program, STEP, &ticket), "start stand");
        set_mood(&scene, 1, PICKY);
        run(&scene, 200); // far from it or not, for longer than its patience
        assert_true(holds_any(&scene, 0) && !holds_any(&scene, 1));
        text_t save = save_of(scene.world);
        if (way == 0) {
            set_point(&scene, 0, "wish", (wits_vec3){50, 0, 0});
            assert_ok(wits_finish(scene.world, ticket, WITS_SUCCESS));
        } else if (way == 1) {
            set_mood(&scene, 0, IDLE);
        } else if (way == 2) {
            assert_ok(wits_despawn(scene.world, scene.agents[0]));
        } else {
            assert_ok(wits_reload(scene.world, scene.program = changed));
            if (way == 4) assert_ok(wits_load(scene.world, save.bytes, save.length, NULL));
        }
        run(&scene, 3);
        require(holds_any(&scene, 1), "way %u", way);
        clear(&save);
        wits_world_destroy(scene.world);
    }
    wits_program_destroy(changed);
    wits_program_destroy(program);
}

TEST(a_set_position_lapses_only_if_its_holder_stays_away) {
    enum { THERE, COMING, AWAY, RELEASES, COUNT };
    scene_t scene = open_scene(compile_text(source), COUNT, 0, NULL);
    for (uint32_t i = 0; i < COUNT; i++) {
        set_point(&scene, i, "wish", (wits_vec3){0, 0, 10.0f * (float)i});
        set_point(&scene, i, "position", (wits_vec3){i == THERE ? 0 : 50, 0, 10.0f * (float)i});
        set_mood(&scene, i, SETTING);
    }
    run(&scene, 2);
    for (uint32_t i = 0; i < COUNT; i++) set_mood(&scene, i, IDLE);
    for (uint32_t step = 0; step < 300; step++) {
        set_point(&scene, COMING, "position", (wits_vec3){50 - 0.1f * (float)step, 0, 10});
        if (step == 50) set_mood(&scene, RELEASES, RELEASING);
        run(&scene, 1);
        assert_true(holds_any(&scene, THERE) && holds_any(&scene, COMING));
        assert_int_equal(holds_any(&scene, RELEASES), step < 50);
        if (step < 97 || step > 105) assert_int_equal(holds_any(&scene, AWAY), step < 97);
    }
    close_scene(&scene);
}

TEST(the_game_blocks_places) {
    scene_t scene = open_scene(compile_text(source), 1, 0, NULL);
    wits_claim player = {99, {0, 0, 0}, 1}, bad = {0, {NAN, 0, 0}, 1};
    assert_ok(wits_block_places(scene.world, &player, sizeof player, 1));
    assert_int_equal(wits_block_places(scene.world, &bad, sizeof bad, 1), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_block_places(scene.world, &(wits_claim){0}, sizeof bad, 1), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_block_places(scene.world, &player, sizeof player, WITS_MAX_BLOCKED_PLACES + 1),
                     WITS_ERROR_LIMIT);
    set_mood(&scene, 0, TAKING);
    run(&scene, 2);
    wits_claim claim = claim_of(&scene, 0);
    assert_true(claim.radius > 0 && !overlaps(&claim, &player));
    set_mood(&scene, 0, PICKY);
    run(&scene, 3);
    assert_false(holds_any(&scene, 0));
    assert_ok(wits_block_places(scene.world, NULL, 0, 0));
    run(&scene, 3);
    assert_true(holds_any(&scene, 0));
    assert_int_equal(wits_get_claims(scene.world, &(wits_agent){0}, &claim, sizeof claim, 1), WITS_ERROR_STALE);
    close_scene(&scene);
}

TEST(an_agent_that_is_asked_is_not_done_until_it_has_its_answer) {
    scene_t scene = open_scene(compile_text(source), 1, 0, NULL);
    set_mood(&scene, 0, SETTING);
    uint32_t is_done;
    assert_ok(wits_ask(scene.world, scene.agents[0], &is_done));
    assert_false(is_done);
    assert_ok(wits_ask(scene.world, scene.agents[0], &is_done));
    assert_true(is_done);
    assert_contains(requests_text(scene.world, scene.program, NULL), "start stand");
    close_scene(&scene);
}

TEST(why_says_to_whom_a_choice_was_lost) {
    static const char *const names[] = {"ann", "bob"};
    scene_t scene = open_scene(compile_text(source), 2, 0, NULL);
    text_t recording = {0};
    assert_ok(wits_record_start(
        scene.world,
        &(wits_recorder_desc){.size = sizeof(wits_recorder_desc), .write = write_to_text, .context = &recording}));
    for (uint32_t i = 0; i < 2; i++) {
        assert_ok(wits_set_name(scene.world, scene.agents[i], names[i]));
        set_mood(&scene, i, TAKING);
    }
    run(&scene, 2);
    assert_ok(wits_record_stop(scene.world));
    uint32_t loser = vec3_length(claim_of(&scene, 1).position) > 0;
    const char *path = scratch_bytes("claims.witsrec", recording.bytes, recording.length);
    assert_contains(RUN_WITS("why", path, "--agent", names[loser], "--step", "1").out, "waiting for the answer");
    assert_contains(RUN_WITS("why", path, "--agent", names[loser], "--step", "2", "--node", "mind.taking").out,
                    text_of("lost vec3(0, 0, 0) to %s", names[!loser]));
    clear(&recording);
    close_scene(&scene);
}

TEST(why_says_when_a_block_has_lost_its_claim) {
    scene_t scene = open_scene(
        compile_text(
            MIND("take own_spot() as place while mood == 1 { wait 300ms; set spot = around_wish(); stand(place) }")),
        1, 0, NULL);
    text_t recording = {0};
    assert_ok(wits_record_start(
        scene.world,
        &(wits_recorder_desc){.size = sizeof(wits_recorder_desc), .write = write_to_text, .context = &recording}));
    assert_ok(wits_set_name(scene.world, scene.agents[0], "ann"));
    set_mood(&scene, 0, TAKING);
    set_point(&scene, 0, "wish", (wits_vec3){9, 0, 0});
    run(&scene, 10);
    assert_ok(wits_record_stop(scene.world));
    const char *path = scratch_bytes("loan.witsrec", recording.bytes, recording.length);
    assert_null(strstr(RUN_WITS("why", path, "--agent", "ann", "--step", "3").out, "no longer holds"));
    assert_contains(RUN_WITS("why", path, "--agent", "ann", "--step", "10").out, "no longer holds vec3(0, 0, 0)");
    clear(&recording);
    close_scene(&scene);
}

// ---- A crowd

static wits_vec3 somewhere(uint64_t *random) {
    return (wits_vec3){(float)pick(random, 16), 0, (float)pick(random, 8)};
}

static void stir(scene_t *scene, uint64_t *random) {
    for (uint32_t i = 0; i < scene->count; i++) {
        uint32_t event = pick(random, 100);
        if (event < 12) set_mood(scene, i, (mood_t)pick(random, MOOD_COUNT));
        if (event < 20) set_point(scene, i, event % 3 ? "wish" : "position", somewhere(random));
        if (event == 20)
            assert_ok(
                wits_set_think_periods(scene->world, &scene->agents[i], &(wits_duration){STEP * pick(random, 5)}, 1));
        if (event != 21) continue;
        assert_ok(wits_despawn(scene->world, scene->agents[i]));
        spawn_at(scene, i, pick(random, 8) ? "small" : "large");
    }
    wits_claim player = {999, somewhere(random), 1};
    if (!pick(random, 10)) assert_ok(wits_block_places(scene->world, &player, sizeof player, pick(random, 2)));
    wits_budget budget = {sizeof budget, .work = 200 + pick(random, 3000)};
    assert_ok(wits_set_budget(scene->world, pick(random, 3) ? NULL : &budget));
}

// Returns how many agents were sent to a position.
static uint32_t check_claims(scene_t *scene, uint64_t *random) {
    wits_claim claims[CROWD];
    assert_ok(wits_get_claims(scene->world, scene->agents, claims, sizeof *claims, scene->count));
    for (uint32_t i = 0; i < scene->count; i++) {
        for (uint32_t j = 0; j < i; j++) require(!overlaps(&claims[i], &claims[j]), "%u and %u overlap", i, j);
    }
    uint32_t sent = 0;
    for (wits_request request; wits_read_requests(scene->world, &request, sizeof request, 1);) {
        if (request.kind != WITS_REQUEST_START) continue;
        const wits_claim *claim = &claims[request.entity - 1];
        assert_true(claim->radius > 0);
        assert_true(vec3_length(vec3_subtract(claim->position, request.arguments[0].vector)) == 0);
        if (!pick(random, 3)) assert_ok(wits_finish(scene->world, request.ticket, WITS_SUCCESS));
        sent++;
    }
    return sent;
}

// Each of these leaves the state as it was, and has what is derived from it made afresh.
static void jump(scene_t *scene, uint32_t way) {
    wits_snapshot *snapshot = NULL;
    text_t save = save_of(scene->world);
    assert_ok(wits_snapshot_take(scene->world, &snapshot));
    if (way < 2) run(scene, 2);
    assert_ok(way == 0   ? wits_snapshot_restore(scene->world, snapshot)
              : way == 1 ? wits_load(scene->world, save.bytes, save.length, NULL)
                         : wits_reload(scene->world, scene->program));
    requests_text(scene->world, scene->program, NULL); // a load announces what is running
    wits_snapshot_destroy(snapshot);
    clear(&save);
}

static uint64_t play(const wits_program *program, uint64_t seed, uint32_t flags, uint32_t threads, bool jumps) {
    wits_pool *pool = NULL;
    if (threads > 1) assert_ok(wits_pool_create(threads, NULL, &pool));
    scene_t scene = open_scene(program, CROWD, flags, wits_pool_jobs(pool));
    uint64_t random = seed, hash = 0;
    uint32_t sent = 0, is_done;
    for (uint32_t step = 0; step < 80; step++) {
        stir(&scene, &random);
        if (pick(&random, 6))
            assert_ok(wits_step(scene.world, 3 * STEP));
        else
            assert_ok(wits_ask(scene.world, scene.agents[pick(&random, CROWD)], &is_done));
        sent += check_claims(&scene, &random);
        if (jumps && step % 4 == 0) jump(&scene, step / 4 % 3);
        hash = hash_word(hash, hash_of(scene.world));
    }
    require(sent > 100, "only %u were sent anywhere", sent);
    wits_world_destroy(scene.world);
    wits_pool_destroy(pool);
    return hash;
}

TEST(no_two_hold_one_position_and_every_way_gives_one_hash) {
    wits_program *program = compile_text(source);
    for (uint64_t seed = 1; seed <= 2; seed++) {
        uint64_t hash = play(program, seed, 0, 1, false);
        assert_int_equal(play(program, seed, 0, 2, true), hash);
        assert_int_equal(play(program, seed, 0, 8, false), hash);
        assert_int_equal(play(program, seed, WITS_WORLD_NO_SLEEP, seed == 1 ? 1 : 8, false), hash);
    }
    wits_program_destroy(program);
}

// ---- Memory

static wits_status contend(const wits_program *program, counted_t *counted, size_t *steady) {
    scene_t scene = {program, .count = 40};
    wits_world_desc desc = {sizeof desc, .program = program, .allocator = &counted->allocator};
    wits_status status = wits_world_create(&desc, &scene.world, NULL);
    if (!status)
        status = wits_spawn(scene.world, id_of(program, WITS_KIND_CHARACTER, "small"), NULL, scene.agents, scene.count);
    for (uint32_t step = 0; step < 24 && !status; step++) {
        if (step == 18) *steady = counted->allocations;
        for (uint32_t i = 0; i < scene.count; i++) set_mood(&scene, i, step % 3 < 2 ? PICKY : IDLE);
        status = wits_step(scene.world, STEP);
        if (!status) requests_text(scene.world, program, NULL);
    }
    wits_world_destroy(scene.world);
    return status;
}

TEST(a_steady_step_allocates_nothing_and_any_allocation_may_fail) {
    wits_program *program = compile_text(source);
    starve_game(program, contend);
    wits_program_destroy(program);
}

RUN_TESTS(CASE(the_grid_finds_what_brute_force_finds), CASE(rivals_take_turns),
          CASE(a_taken_position_ends_with_its_block_its_agent_or_its_source),
          CASE(a_set_position_lapses_only_if_its_holder_stays_away), CASE(the_game_blocks_places),
          CASE(an_agent_that_is_asked_is_not_done_until_it_has_its_answer), CASE(why_says_to_whom_a_choice_was_lost),
          CASE(why_says_when_a_block_has_lost_its_claim), CASE(no_two_hold_one_position_and_every_way_gives_one_hash),
          CASE(a_steady_step_allocates_nothing_and_any_allocation_may_fail))
