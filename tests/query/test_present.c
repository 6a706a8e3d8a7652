// A query in a world that changes under it: stale answers, rivals, limits, other axes, and failures halfway.
#include "base/format.h"
#include "query/stage.h"

static void run(const stage_t *stage, uint32_t steps) {
    while (steps--) assert_ok(wits_step(stage->world, STEP));
}

static uint64_t step_work(const stage_t *stage) {
    wits_spent spent = {.size = sizeof spent};
    run(stage, 1);
    wits_get_spent(stage->world, &spent);
    return spent.work;
}

static wits_vec3 spot_of(const stage_t *stage, wits_agent agent) {
    await_result(stage, agent);
    assert_int_equal(memory_of(stage, agent, "result").integer, FOUND);
    return memory_of(stage, agent, "spot").vector;
}

TEST(a_budget_changes_no_later_draw) {
    wits_vec3 spots[2][6];
    for (uint32_t sliced = 0; sliced < 2; sliced++) {
        stage_t stage = open_stage(ASKER_SOURCE "query q { ring 5 count 100; noise 1 }", NULL, NULL);
        wits_agent agent = add_asker(&stage, (wits_vec3){0});
        set_budget(&stage, 20 * sliced, 20);
        for (uint32_t i = 0; i < COUNT_OF(*spots); i++) {
            assert_ok(wits_set(stage.world, id_of(stage.program, WITS_KIND_MEMORY, "result"), agent, INT_VALUE(0)));
            spots[sliced][i] = spot_of(&stage, agent);
        }
        close_stage(&stage);
    }
    assert_memory_equal(spots[0], spots[1], sizeof *spots);
    assert_false(is_same_point(spots[0][0], spots[0][1]));
}

// ---- The check against the present

static stage_t begin_slowly(const char *source, wits_agent *agent) {
    stage_t stage = open_stage(source, NULL, NULL);
    *agent = add_asker(&stage, (wits_vec3){0});
    set_budget(&stage, 20, 20);
    return stage;
}

TEST(reachable_goes_by_where_the_agent_is_in_the_end) {
    static const float moves[][2] = {{-4, 6}, {-50, -40}};
    for (uint32_t i = 0; i < COUNT_OF(moves); i++) {
        wits_agent agent;
        stage_t stage = begin_slowly(ASKER_SOURCE "query q { reachable within 10 spacing 1; prefer it.x }", &agent);
        run(&stage, 2);
        put_vector(&stage, agent, "position", (wits_vec3){moves[i][0], 0, 0});
        assert_true(is_same_point(spot_of(&stage, agent), (wits_vec3){moves[i][1], 0, 0}));
        close_stage(&stage);
    }
}

TEST(the_answer_is_in_the_areas_as_they_are_in_the_end) {
    wits_agent agent;
    stage_t stage = begin_slowly(ASKER_SOURCE "area west { within 5.5 of vec3(-8, 0, 0) }\n"
                                              "query q { grid within 10 spacing 1; prefer it.x }",
                                 &agent);
    run(&stage, 2);
    wits_value west = {WITS_TYPE_ENUM, .integer = WITS_BY_NAME, .text = "west"};
    assert_ok(wits_set(stage.world, id_of(stage.program, WITS_KIND_PARAMETER, "positioning.areas"), agent,
                       &(wits_value){WITS_TYPE_LIST, .count = 1, .items = &west}));
    assert_true(spot_of(&stage, agent).x == -3);
    close_stage(&stage);
}

static wits_outcome count_call(void *context, wits_call *call) {
    (void)call;
    ++*(uint64_t *)context;
    return WITS_SUCCESS;
}

// The slow target is caught within the budget. The other outruns every search, until one is done whole.
TEST(a_receding_target_is_caught_and_all_work_is_counted) {
    for (uint32_t is_fast = 0; is_fast < 2; is_fast++) {
        wits_agent agent;
        stage_t stage =
            begin_slowly(ASKER_SOURCE "fact t: vec3\ncondition ok(p: vec3) native\n"
                                      "query q unclaimed { grid within 8 of t spacing 1; require in_range(t, 8)\n"
                                      "require ok(it); prefer (if ok(it) then it.x else 0.0) }",
                         &agent);
        uint64_t calls = 0, most = 0;
        assert_ok(wits_bind(stage.world, id_of(stage.program, WITS_KIND_CONDITION, "ok"), count_call, &calls));
        wits_vec3 target = {0};
        for (uint32_t step = 0; memory_of(&stage, agent, "result").integer == UNDER_WAY; step++) {
            require(step < 2000, "it never ends");
            target.x -= is_fast ? 1 : 0.01f;
            put_vector(&stage, agent, "t", target);
            calls = 0;
            uint64_t work = step_work(&stage);
            assert_true(work >= 2 * calls);
            most = MAX(most, work);
        }
        float distance = vec3_length(vec3_subtract(spot_of(&stage, agent), target));
        assert_true(distance <= 8 && (is_fast || distance > 7));
        assert_int_equal(most > 100, is_fast);
        close_stage(&stage);
    }
}

// ---- Rivals

static uint64_t work_for_each(uint32_t count) {
    stage_t stage = open_stage(ASKER_SOURCE "query q { grid within 10 spacing 1; prefer it.x }", NULL, NULL);
    wits_agent agents[120];
    for (uint32_t i = 0; i < count; i++) agents[i] = add_asker(&stage, (wits_vec3){0});
    set_budget(&stage, 1000000000, 100000);
    uint64_t work = 0;
    for (uint32_t step = 0; step < 20; step++) work += step_work(&stage);
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(memory_of(&stage, agents[i], "result").integer, FOUND);
        assert_true(spot_of(&stage, agents[i]).x >= 2); // there are 129 such points
    }
    close_stage(&stage);
    return work / count;
}

TEST(a_crowd_that_wants_the_same_costs_each_little_more) {
    assert_true(work_for_each(120) < 2 * work_for_each(1));
}

// ---- Corridors, and z up

static level_t make_strip(uint32_t up) {
    level_t level = {.scene.settings.up = up};
    add_floor(&level.scene, 0, 0, 90, 16, 0);
    add_block(&level.scene, (wits_vec3){20, 0, 8}, (wits_vec3){0.6f, 3, 6}, 0);
    for (uint32_t i = 0; up == WITS_NAV_UP_Z && i < level.scene.vertex_count; i++) {
        wits_vec3 *vertex = &level.scene.vertices[i];
        *vertex = (wits_vec3){vertex->x, -vertex->z, vertex->y};
    }
    bake_scene(&level.scene);
    wits_terrain_desc desc = {sizeof desc, .sight_range = 12};
    assert_ok(wits_terrain_build(level.scene.navmesh, &desc, &level.terrain, NULL));
    return level;
}

TEST(inside_along_it_keeps_to_the_corridor_as_it_is_in_the_end) {
    level_t level = make_strip(WITS_NAV_UP_Y);
    for (uint32_t is_late = 0; is_late < 2; is_late++) {
        stage_t stage =
            open_stage("allow unused\nfact end: vec3\nmemory spot: vec3\nmemory result: int\n"
                       "query q { grid within 80 spacing 4; prefer it.x }\n"
                       "behavior ask { along [vec3(3, 0, 8), end] { set spot = q(); set result = 1; wait } }\n"
                       "character asker { runs ask }\n",
                       &level, NULL);
        wits_agent roaming = add_asker(&stage, (wits_vec3){3, 0, 8});
        put_vector(&stage, roaming, "end", (wits_vec3){85, 0, 8});
        set_budget(&stage, 100, 100);
        uint32_t steps = await_result(&stage, roaming);
        assert_true(spot_of(&stage, roaming).x > 70);

        wits_agent bound = add_asker(&stage, (wits_vec3){3, 0, 8});
        put_vector(&stage, bound, "end", (wits_vec3){85, 0, 8});
        run(&stage, is_late ? steps - 3 : 0);
        put_vector(&stage, bound, "end", (wits_vec3){10, 0, 8});
        assert_true(spot_of(&stage, bound).x < 40);
        close_stage(&stage);
    }
    free_level(&level);
}

TEST(with_z_up_it_hides_in_the_same_place) {
    wits_vec3 spots[2];
    for (uint32_t is_z = 0; is_z < 2; is_z++) {
        level_t level = make_strip(is_z ? WITS_NAV_UP_Z : WITS_NAV_UP_Y);
        stage_t stage =
            open_stage(ASKER_SOURCE "fact foe: vec3\nquery q { grid within 12; facings 4\n"
                                    "require high_cover(foe) and hidden_from(foe); require angle_to(foe) < 45\n"
                                    "require height < 0.5; prefer path_cost from 30 to 0 }",
                       &level, NULL);
        wits_agent agent = add_asker(&stage, is_z ? (wits_vec3){15, -2, 0} : (wits_vec3){15, 0, 2});
        put_vector(&stage, agent, "foe", is_z ? (wits_vec3){29, -8, 0} : (wits_vec3){29, 0, 8});
        spots[is_z] = spot_of(&stage, agent);
        close_stage(&stage);
        free_level(&level);
    }
    assert_near(spots[0].x, 19, 0.5);
    assert_near(vec3_length(vec3_subtract(spots[0], (wits_vec3){spots[1].x, spots[1].z, -spots[1].y})), 0, 0.01);
}

// ---- Failures halfway

#define BUSY_SOURCE                                                                                        \
    ASKER_SOURCE "fact foe: vec3\nquery q { ring 3 count 5; require it.x > 100; otherwise {\n"             \
                 "ring 2 count 6; require in_range(at, 3) for every at in [foe]; prefer it.x; noise 0.1\n" \
                 "prefer path_cost from 9 to 0 } }"

// Its agents come to lose bids, and to find their choices stale.
static wits_status play_busily(stage_t *stage, const wits_allocator *allocator, uint32_t steps) {
    wits_agent agents[5];
    wits_world_desc desc = {sizeof desc, .program = stage->program, .allocator = allocator};
    wits_status status = wits_world_create(&desc, &stage->world, NULL);
    if (!status)
        status = wits_spawn(stage->world, id_of(stage->program, WITS_KIND_CHARACTER, "asker"), NULL, agents, 5);
    if (!status) status = wits_set_budget(stage->world, &(wits_budget){sizeof(wits_budget), 50, .quota = 10});
    for (uint32_t step = 0; !status && step < steps; step++) {
        if (step == 3) put_vector(stage, agents[0], "foe", (wits_vec3){-4, 0, 0});
        status = wits_step(stage->world, STEP);
    }
    return status;
}

TEST(any_allocation_may_fail) {
    stage_t stage = {.program = compile_text(BUSY_SOURCE)};
    for (size_t number = 0, total = 0; number <= total; number++) {
        counted_t counted;
        counted_init(&counted);
        counted.fail_at = number;
        assert_int_equal(play_busily(&stage, &counted.allocator, 30), number ? WITS_ERROR_MEMORY : WITS_OK);
        if (!number) total = counted.allocations;
        wits_world_destroy(stage.world);
        assert_int_equal(counted.live_bytes, 0);
    }
    wits_program_destroy(stage.program);
}

TEST(a_save_that_is_damaged_halfway_is_refused_or_harmless) {
    uint64_t random = 1;
    uint32_t loaded = 0, refused = 0;
    for (uint32_t steps = 2; steps < 14; steps += 2) {
        stage_t stage = {.program = compile_text(BUSY_SOURCE)};
        assert_ok(play_busily(&stage, NULL, steps));
        text_t save = save_of(stage.world);
        uint8_t *bytes = (uint8_t *)save.bytes;
        for (uint32_t i = 0; i < 300; i++) {
            uint8_t *byte =
                bytes + PREAMBLE_SIZE + pick(&random, (uint32_t)save.length - PREAMBLE_SIZE - CHECKSUM_SIZE);
            uint8_t before = *byte;
            *byte = (uint8_t)pick(&random, i % 2 ? 8 : 256);
            wits_seal(bytes, save.length, FORMAT_SAVE);
            wits_status status = wits_load(stage.world, bytes, save.length, NULL);
            assert_true(status == WITS_OK || status == WITS_ERROR_DATA);
            ++*(status ? &refused : &loaded);
            run(&stage, status ? 0 : 8);
            *byte = before;
        }
        clear(&save);
        close_stage(&stage);
    }
    assert_true(loaded > 100 && refused > 100);
}

TEST(flank_needs_a_sense_that_shows_facing) {
    static const char source[] = "sense sight {}\nquery q(foe: prop) { ring 3; prefer flank(foe) }";
    assert_contains(errors_in(source, sizeof source - 1), "shows facing");
}

RUN_TESTS(CASE(a_budget_changes_no_later_draw), CASE(reachable_goes_by_where_the_agent_is_in_the_end),
          CASE(the_answer_is_in_the_areas_as_they_are_in_the_end),
          CASE(a_receding_target_is_caught_and_all_work_is_counted),
          CASE(a_crowd_that_wants_the_same_costs_each_little_more),
          CASE(inside_along_it_keeps_to_the_corridor_as_it_is_in_the_end), CASE(with_z_up_it_hides_in_the_same_place),
          CASE(any_allocation_may_fail), CASE(a_save_that_is_damaged_halfway_is_refused_or_harmless),
          CASE(flank_needs_a_sense_that_shows_facing))
