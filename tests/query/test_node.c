// A query as a node: its scenes, its noise, the game's part in it, its explanation, and its state halfway.
#include "query/stage.h"
#include "support/command.h"
#include "support/outcome.h"
#include "support/recording.h"
#include "support/reload.h"
#include "world/world.h"

#define ROW "points [vec3(1, 0, 0), vec3(2, 0, 0), vec3(3, 0, 0), vec3(4, 0, 0)]\n"

TEST(the_scenes_pass) {
    assert_true(passes_in("query/scenes.wits") >= 12);
}

TEST(noise_picks_good_positions_and_breaks_no_requirement) {
    stage_t stage = open_stage(
        ASKER_SOURCE "query q unclaimed {\n" ROW "require it.x > 1; prefer near(self); noise 0.9 }", NULL, NULL);
    uint32_t counts[5] = {0};
    for (uint32_t i = 0; i < 400; i++) {
        wits_agent agent = add_asker(&stage, (wits_vec3){0});
        await_result(&stage, agent);
        counts[(uint32_t)memory_of(&stage, agent, "spot").vector.x]++;
    }
    // The second best is 0.5 behind, which two draws of up to 0.9 make up for one time in ten. The third is 1 behind.
    assert_in_range(counts[3], 20, 65);
    assert_int_equal(counts[2] + counts[3], 400);
    close_stage(&stage);
}

// ---- The game's part

static wits_outcome count_and_allow(void *context, wits_call *call) {
    ++*(uint32_t *)context;
    return call->arguments[0].vector.x > 1.5f ? WITS_SUCCESS : WITS_FAILURE;
}

static wits_outcome give_points(void *context, wits_call *call) {
    wits_value *items = context;
    for (uint32_t i = 0; i < 100; i++)
        items[i] = (wits_value){WITS_TYPE_VEC3, .vector = {(float)i, 0, call->arguments[0].number}};
    call->result = (wits_value){WITS_TYPE_LIST, .count = 100, .items = items};
    return WITS_SUCCESS;
}

TEST(the_game_gives_points_and_is_asked_only_about_those_that_can_win) {
    stage_t stage = open_stage(ASKER_SOURCE "action spots(z: float) -> list(vec3, 100) instant native\n"
                                            "condition allows(at: vec3) native\n"
                                            "query q unclaimed { require allows(it); prefer allows(it) weight 0\n"
                                            "prefer near(self); points spots(7) }",
                               NULL, NULL);
    uint32_t calls = 0;
    wits_value items[100];
    assert_ok(wits_bind(stage.world, id_of(stage.program, WITS_KIND_ACTION, "spots"), give_points, items));
    assert_ok(wits_bind(stage.world, id_of(stage.program, WITS_KIND_CONDITION, "allows"), count_and_allow, &calls));
    wits_agent agent = add_asker(&stage, (wits_vec3){0});
    await_result(&stage, agent);
    assert_true(is_same_point(memory_of(&stage, agent, "spot").vector, (wits_vec3){2, 0, 7}));
    assert_int_equal(calls, 3);
    close_stage(&stage);
}

// ---- Slices

#define CHASE_SOURCE                                                                                              \
    ASKER_SOURCE "fact foe: vec3\nfact lure: vec3\nquery q { grid within 9 spacing 1; require in_range(foe, 3); " \
                 "prefer near(lure) }"

static wits_vec3 answer_after_change(const char *fact, wits_vec3 value) {
    stage_t stage = open_stage(CHASE_SOURCE, NULL, NULL);
    wits_agent agent = add_asker(&stage, (wits_vec3){0});
    put_vector(&stage, agent, "lure", (wits_vec3){9, 0, 0});
    set_budget(&stage, 20, 20);
    for (uint32_t i = 0; i < 3; i++) assert_ok(wits_step(stage.world, STEP));
    put_vector(&stage, agent, fact, value);
    assert_true(await_result(&stage, agent) > 3);
    wits_vec3 spot = memory_of(&stage, agent, "spot").vector;
    close_stage(&stage);
    return spot;
}

TEST(scores_go_by_the_start_and_requirements_by_the_end) {
    assert_true(is_same_point(answer_after_change("lure", (wits_vec3){-9, 0, 0}), (wits_vec3){3, 0, 0}));
    assert_true(is_same_point(answer_after_change("foe", (wits_vec3){-5, 0, 0}), (wits_vec3){-2, 0, 0}));
}

TEST(it_answers_when_asked_though_its_inputs_never_keep_still) {
    stage_t stage = open_stage(CHASE_SOURCE, NULL, NULL);
    wits_agent agent = add_asker(&stage, (wits_vec3){0});
    set_budget(&stage, 20, 20);
    uint32_t calls = 0;
    for (uint32_t is_done = false; !is_done; calls++) {
        require(calls < 1000, "it never ends");
        put_vector(&stage, agent, "foe", (wits_vec3){calls < 5 ? 0 : 7 * wits_cos((float)calls / 14), 0, 7});
        assert_ok(wits_ask(stage.world, agent, &is_done));
    }
    assert_true(calls > 10);
    assert_int_equal(memory_of(&stage, agent, "result").integer, FOUND);
    close_stage(&stage);
}

// ---- Explaining

static void start_recording(const stage_t *stage, text_t *bytes) {
    record_into(stage->world, bytes);
}

TEST(why_gives_the_winner_by_factor_and_counts_the_losers) {
    stage_t stage = open_stage(ASKER_SOURCE "params p { w: float = 2 }\nquery q unclaimed {\n" ROW
                                            "require it.x > 1; prefer near(self) weight p.w\n"
                                            "prefer path_cost from 8 to 0 }",
                               NULL, NULL);
    text_t bytes = {0};
    start_recording(&stage, &bytes);
    wits_agent agent = add_asker(&stage, (wits_vec3){0});
    assert_ok(wits_set_name(stage.world, agent, "bob"));
    await_result(&stage, agent);
    assert_ok(wits_record_stop(stage.world));
    const char *why = why_in(&bytes, "bob", 1, NULL);
    assert_contains(why, "candidates for q: 4; chose vec3(2, 0, 0) with a score of 2.75; near(self) gave 1 x 2; "
                         "path_cost gave 0.75 x 1; 1 failed it.x > 1; 2 could not win");
    assert_contains(why, "p.w = 2");
    clear(&bytes);
    close_stage(&stage);
}

// ---- State

#define CROWD_SOURCE(weight)                                                                             \
    "allow unused\nfact foe: vec3\nmemory spot: vec3\nmemory other: vec3\nmemory result: int\n"          \
    "query q(limit: float) { positions within 6; ring 3 count 6\n"                                       \
    "  require hidden_from(at) for every at in [foe, foe + vec3(0.5, 0, 0)]\n"                           \
    "  prefer path_cost from limit to 0 weight " weight "; prefer far(foe); noise 0.3\n"                 \
    "  otherwise { grid within 4; prefer path_cost weight -1 } }\n"                                      \
    "query r unclaimed { ring 2 count 5; facings 2; prefer line_of_fire(foe) }\n"                        \
    "behavior ask { parallel { set spot = q(9); set other = r(); set other = r() }; set result += 1 }\n" \
    "character asker { runs ask }\n"

enum { CROWD = 70, CROWD_STEPS = 40 };

static stage_t open_crowd(const level_t *level, const wits_jobs *jobs, wits_agent *agents) {
    stage_t stage = open_stage(CROWD_SOURCE("1"), level, jobs);
    uint64_t random = 5;
    for (uint32_t i = 0; i < CROWD; i++) {
        agents[i] = add_asker(&stage, random_ground(level, &random));
        put_vector(&stage, agents[i], "foe", random_ground(level, &random));
    }
    set_budget(&stage, 2500, 30);
    return stage;
}

// In the nth step the second world is disturbed in one of four ways, none of which may show.
static void disturb(stage_t *stage, uint32_t step) {
    wits_snapshot *snapshot = NULL;
    text_t save = save_of(stage->world);
    assert_ok(wits_snapshot_take(stage->world, &snapshot));
    if (step % 4 < 2) assert_ok(wits_step(stage->world, STEP));
    if (step % 4 == 0) assert_ok(wits_snapshot_restore(stage->world, snapshot));
    if (step % 4 == 1) assert_ok(wits_load(stage->world, save.bytes, save.length, NULL));
    if (step % 4 == 2) {
        reload_as(stage->world, &stage->program, "\n" CROWD_SOURCE("1"));
    }
    wits_snapshot_destroy(snapshot);
    clear(&save);
}

static uint32_t answers_of(const stage_t *stage, const wits_agent *agents) {
    uint32_t answers = 0;
    for (uint32_t i = 0; i < CROWD; i++) answers += (uint32_t)memory_of(stage, agents[i], "result").integer;
    return answers;
}

TEST(threads_recording_snapshots_saves_and_reloads_change_nothing) {
    level_t level = make_level(2);
    wits_pool *pool;
    wits_agent agents[CROWD];
    text_t recorded = {0};
    assert_ok(wits_pool_create(3, NULL, &pool));
    stage_t plain = open_crowd(&level, NULL, agents), disturbed = open_crowd(&level, NULL, agents),
            threaded = open_crowd(&level, wits_pool_jobs(pool), agents);
    start_recording(&threaded, &recorded);
    for (uint32_t step = 0; step < CROWD_STEPS; step++) {
        stage_t *all[] = {&plain, &disturbed, &threaded};
        disturb(&disturbed, step);
        for (uint32_t i = 0; i < COUNT_OF(all); i++) {
            if (step == CROWD_STEPS - 4) set_budget(all[i], 0, 0);
            assert_ok(wits_step(all[i]->world, STEP));
            require(hash_of(all[i]->world) == hash_of(plain.world), "world %u differs after step %u", i, step);
        }
        if (step == 2) assert_int_equal(answers_of(&plain, agents), 0);
        if (step == CROWD_STEPS - 5) assert_true(answers_of(&plain, agents) >= CROWD / 2);
    }

    // A changed query starts afresh.
    set_budget(&plain, 2500, 30);
    for (uint32_t i = 0; i < 3; i++) assert_ok(wits_step(plain.world, STEP));
    wits_program *next = compile_after(plain.program, CROWD_SOURCE("2; require it.x > -100"));
    uint32_t before = answers_of(&plain, agents);
    assert_ok(wits_reload(plain.world, next));
    wits_program_destroy(plain.program);
    plain.program = next;
    set_budget(&plain, 0, 0);
    for (uint32_t i = 0; i < 4; i++) assert_ok(wits_step(plain.world, STEP));
    assert_true(answers_of(&plain, agents) >= before + CROWD / 2);

    close_stage(&plain);
    close_stage(&disturbed);
    close_stage(&threaded);
    clear(&recorded);
    wits_pool_destroy(pool);
    free_level(&level);
}

typedef struct spoiler_t {
    uint64_t random;
    uint32_t *words, count;
} spoiler_t;

static void spoil(spoiler_t *spoiler, const field_t *fields, uint32_t count) {
    const field_t *field = &fields[pick(&spoiler->random, count)];
    if (field->role != FIELD_VALUE || (field->type != INT_TYPE && field->type != &wits_bits_type)) return;
    spoiler->words[field->offset] = pick(&spoiler->random, pick(&spoiler->random, 2) ? 8 : UINT32_MAX);
    spoiler->count++;
}

static void spoil_node(void *context, const node_t *node) {
    if (!strcmp(node->info->runner->name, "query")) spoil(context, node->info->fields, node->info->field_count);
}

// A save cannot be trusted, so neither can the numbers that it leaves in a search's progress and rows.
TEST(nonsense_in_its_progress_does_no_harm) {
    level_t level = make_level(2);
    wits_agent agents[CROWD];
    text_t recorded = {0};
    stage_t stage = open_crowd(&level, NULL, agents);
    start_recording(&stage, &recorded);
    const state_t *state = &stage.world->state;
    const wits_program *program = stage.program;
    spoiler_t spoiler = {.random = 9};
    for (uint32_t step = 0; step < 30; step++) {
        assert_ok(wits_step(stage.world, STEP));
        for (uint32_t seat = 0; seat < CROWD; seat++) {
            block_t *block = state->blocks.items[seat / LANES];
            spoiler.words = frames_at(block, seat % LANES);
            wits_walk_running(state, block, seat % LANES, (walk_t){spoil_node, &spoiler});
            for (uint32_t i = 0; i < program->tables.count; i++) {
                const table_t *table = program->tables.items[i];
                rows_t rows = strstr(table->name, "candidates of") ? wits_rows(block, seat % LANES, i) : (rows_t){0};
                if (!rows.count) continue;
                spoiler.words = (uint32_t *)rows.items + (size_t)pick(&spoiler.random, rows.count) * table->row_words;
                spoil(&spoiler, table->fields, table->field_count);
            }
        }
    }
    assert_true(spoiler.count > 1000 && answers_of(&stage, agents) > 0);
    close_stage(&stage);
    clear(&recorded);
    free_level(&level);
}

RUN_TESTS(CASE(nonsense_in_its_progress_does_no_harm), CASE(the_scenes_pass),
          CASE(noise_picks_good_positions_and_breaks_no_requirement),
          CASE(the_game_gives_points_and_is_asked_only_about_those_that_can_win),
          CASE(scores_go_by_the_start_and_requirements_by_the_end),
          CASE(it_answers_when_asked_though_its_inputs_never_keep_still),
          CASE(why_gives_the_winner_by_factor_and_counts_the_losers),
          CASE(threads_recording_snapshots_saves_and_reloads_change_nothing))
