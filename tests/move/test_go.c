// Walking on a navmesh: arriving and failing, parameters, links, changes of the ground, and budgets.
#include "move/field.h"
#include "support/command.h"
#include "support/outcome.h"

static const wits_vec3 west = {10, 0, 4}, east = {23, 0, 4}, island = {48, 0, 10};

static wits_navmesh *yard;

static field_t *open_yard(const char *more) {
    if (!yard) yard = bake_yard(0.4f);
    return open_field(text_of("%s%s", ERRAND_SOURCE, more), yard, 0, NULL);
}

static void step_times(field_t *field, uint32_t steps) {
    while (steps--) step_field(field);
}

static void expect_failure(field_t *field, uint32_t walker, uint32_t failure) {
    finish_errand(field, walker);
    step_field(field);
    assert_int_equal(result_of(field, walker), FAILED);
    assert_int_equal(field->moves[walker].failure, failure);
    assert_int_equal(field->moves[walker].state, WITS_MOVE_STANDING);
}

static void expect_walk(field_t *field, uint32_t walker, float least, float most) {
    float length = finish_errand(field, walker);
    require(result_of(field, walker) == ARRIVED, "it ended with failure %u", field->moves[walker].failure);
    require(length >= least && length <= most, "it walked %.2f m, not %.2f to %.2f", (double)length, (double)least,
            (double)most);
}

TEST(the_scenes_and_the_manual_pass) {
    assert_true(passes_in("move/scenes.wits") >= 8);
    text_t source = {0};
    for (const char *at = contents_of(SOURCE_DIR "/docs/moving.md", NULL); (at = strstr(at, "```wits\n")) != NULL;) {
        at += strlen("```wits\n");
        append(&source, "%.*s", (int)strcspn(at, "`"), at);
    }
    ran_t ran = RUN_WITS("test", scratch_file("manual.wits", text_in(&source)));
    assert_contains(ran.out, "2 passed, 0 failed");
    clear(&source);
}

TEST(it_goes_round_a_wall_asleep_and_on_the_ground) {
    field_t *field = open_yard("");
    add_walker(field, "walker", (wits_vec3){16, 0, 9}, (wits_vec3){24, 0, 9});
    uint32_t ticks = 0, steps = 0;
    for (; steps < 400 && !result_of(field, 0); steps++) {
        step_field(field);
        wits_stats stats = {.size = sizeof stats};
        wits_nav_point point;
        assert_ok(wits_world_stats(field->world, &stats));
        assert_ok(wits_nav_nearest(yard, &field->moves[0].position, 0.01f, &point));
        assert_true(vec3_length(field->moves[0].velocity) <= 3.51f);
        ticks += stats.thought;
    }
    assert_int_equal(result_of(field, 0), ARRIVED);
    assert_true(distance_to(field, 0, (wits_vec3){24, 0, 9}) < 0.6f);
    assert_in_range(steps, 60, 100);
    assert_in_range(ticks, 2, 4);
    close_field(field);
}

TEST(it_fails_and_why_says_why) {
    static const char *const reasons[] = {"there is no ground near vec3(10, 0, 40)",
                                          "there is no ground near the agent", "vec3(48, 0, 10) is unreachable"};
    field_t *field = open_yard("");
    text_t recording = {0};
    assert_ok(wits_record_start(
        field->world,
        &(wits_recorder_desc){.size = sizeof(wits_recorder_desc), .write = write_to_text, .context = &recording}));
    add_walker(field, "walker", west, (wits_vec3){10, 0, 40});
    add_walker(field, "walker", (wits_vec3){10, 30, 10}, west);
    add_walker(field, "walker", east, island);
    for (uint32_t i = 0; i < 3; i++) assert_ok(wits_set_name(field->world, field->agents[i], text_of("w%u", i)));
    for (uint32_t i = 0; i < 3; i++) expect_failure(field, i, WITS_GO_NO_GROUND + i);
    assert_ok(wits_record_stop(field->world));
    const char *path = scratch_bytes("walks.witsrec", recording.bytes, recording.length);
    for (uint32_t i = 0; i < 3; i++)
        assert_contains(RUN_WITS("why", path, "--agent", text_of("w%u", i), "--step", "1").out, reasons[i]);
    clear(&recording);
    close_field(field);
}

TEST(one_who_is_held_is_stuck_when_its_patience_ends) {
    field_t *field = open_yard("character hasty : walker { moving.patience = 2s }");
    add_walker(field, "hasty", west, east);
    uint32_t steps = 0;
    for (; steps < 100 && !result_of(field, 0); steps++) assert_ok(wits_step(field->world, STEP));
    assert_in_range(steps, 40, 45);
    expect_failure(field, 0, WITS_GO_STUCK);
    close_field(field);
}

TEST(a_door_that_shuts_is_gone_round_and_two_block_the_way) {
    field_t *field = open_yard("");
    wits_nav_volume wide = box_at(1, 20, 4, 1.6f), narrow = box_at(2, 20, 16, 1);
    add_walker(field, "walker", west, east);
    step_times(field, 10);
    assert_ok(wits_set_volume(field->world, &wide));
    expect_walk(field, 0, 25, 31);
    add_walker(field, "walker", west, (wits_vec3){23, 0, 10});
    step_times(field, 10);
    assert_ok(wits_set_volume(field->world, &narrow));
    expect_failure(field, 1, WITS_GO_BLOCKED);
    assert_ok(wits_remove_volume(field->world, 1));
    expect_walk(field, add_walker(field, "walker", (wits_vec3){16, 0, 4}, (wits_vec3){21.5f, 0, 4}), 4.9f, 5.6f);
    close_field(field);
}

TEST(a_change_takes_as_many_steps_as_its_tiles_need) {
    field_t *field = open_yard("");
    const wits_navmesh *base = yard, *present;
    assert_ok(wits_set_ground(field->world, &(wits_ground_desc){sizeof(wits_ground_desc), .tile_budget = 1, 1, &base}));
    wits_nav_volume crate = box_at(1, 8, 8, 2); // on four tiles
    assert_ok(wits_set_volume(field->world, &crate));
    assert_ok(wits_get_ground(field->world, 0.4f, &present));
    uint32_t steps = 0;
    wits_nav_point point;
    for (; steps < 20 && !wits_nav_nearest(present, &(wits_vec3){8, 0, 8}, 1, &point); steps++) step_field(field);
    assert_int_equal(steps, 4);
    assert_ok(wits_nav_nearest(yard, &(wits_vec3){8, 0, 8}, 1, &point));
    close_field(field);
}

TEST(costs_closed_surfaces_and_flags_choose_the_door) {
    field_t *field = open_yard("surface mud = 3\n"
                               "character dainty : walker { mud.cost = 50 }\n"
                               "character wheeled : walker { mud.closed = true }\n"
                               "character keyless : walker { moving.excluded_flags = 4 }\n");
    wits_nav_volume puddle = box_at(1, 20, 4, 2);
    puddle.surface = 3;
    puddle.flags = 4;
    assert_ok(wits_set_volume(field->world, &puddle));
    const char *const characters[] = {"walker", "dainty", "wheeled", "keyless", "walker"};
    for (uint32_t i = 0; i < COUNT_OF(characters); i++) {
        add_walker(field, characters[i], west, (wits_vec3){24, 0, 4});
        step_field(field);
        if (i == 4)
            assert_ok(wits_set(field->world, id_of(field->program, WITS_KIND_PARAMETER, "mud.cost"), field->agents[i],
                               FLOAT_VALUE(50)));
        expect_walk(field, i, i ? 26 : 13, i ? 33 : 14);
        put_vector(field, i, "position", (wits_vec3){46 + (float)i, 0, 10});
    }
    close_field(field);
}

TEST(each_size_has_its_own_navmesh) {
    field_t *field = open_yard("character ogre : walker { moving.radius = 0.9 }");
    wits_navmesh *wide = bake_yard(1);
    const wits_navmesh *both[] = {wide, yard};
    assert_ok(wits_set_ground(field->world, &(wits_ground_desc){sizeof(wits_ground_desc), .navmesh_count = 2, both}));
    wits_nav_destroy(wide);
    expect_walk(field, add_walker(field, "walker", (wits_vec3){16, 0, 16}, (wits_vec3){24, 0, 16}), 7, 8);
    expect_walk(field, add_walker(field, "ogre", (wits_vec3){16, 0, 16}, (wits_vec3){23, 0, 13}), 20, 26);
    close_field(field);
}

TEST(it_goes_round_one_who_stands_and_never_pushes_him) {
    field_t *field = open_yard("character player\ncharacter ghost { moving.radius = 0 }");
    const wits_vec3 middle = {10, 0, 10};
    add_walker(field, "walker", (wits_vec3){5, 0, 10}, (wits_vec3){15, 0, 10});
    add_walker(field, "player", middle, middle);
    add_walker(field, "ghost", (wits_vec3){15, 0, 10}, middle);
    for (uint32_t step = 0; step < 200 && !result_of(field, 0); step++) {
        step_field(field);
        assert_true(distance_to(field, 0, middle) > 0.75f && distance_to(field, 1, middle) == 0);
    }
    assert_true(result_of(field, 0) == ARRIVED && distance_to(field, 0, (wits_vec3){15, 0, 10}) < 0.6f);
    close_field(field);
}

TEST(one_who_has_arrived_in_a_doorway_makes_room) {
    field_t *field = open_yard("");
    const wits_vec3 door = {20, 0, 16};
    expect_walk(field, add_walker(field, "walker", (wits_vec3){18, 0, 16}, door), 1.4f, 2);
    wits_vec3 before = position_of(field, 0);
    expect_walk(field, add_walker(field, "walker", (wits_vec3){16, 0, 16}, (wits_vec3){24, 0, 16}), 7, 20);
    assert_true(distance_to(field, 0, before) > 0.05f);
    close_field(field);
}

TEST(a_step_of_no_length_leaves_no_stale_move) {
    field_t *field = open_yard("fact is_scared: bool\nbehavior timid { errand() while not is_scared }\n"
                               "character mouse { runs timid }\n");
    for (uint32_t i = 0; i < 2; i++) add_walker(field, "mouse", (wits_vec3){5, 0, 4 + 4 * (float)i}, east);
    step_times(field, 10);
    assert_ok(wits_set(field->world, id_of(field->program, WITS_KIND_FACT, "is_scared"), field->agents[0],
                       &(wits_value){WITS_TYPE_BOOL, .integer = 1}));
    for (uint32_t i = 0; i < 2; i++) put_vector(field, i, "position", (wits_vec3){2, 0, 14 + 4 * (float)i});
    assert_ok(wits_step(field->world, 0));
    assert_ok(wits_get_moves(field->world, field->agents, field->moves, sizeof(wits_move), 2));
    for (uint32_t i = 0; i < 2; i++) {
        assert_int_equal(field->moves[i].state, i ? WITS_MOVE_WALKING : WITS_MOVE_STANDING);
        assert_int_equal(vec3_length(field->moves[i].velocity) > 0, i);
        assert_true(vec3_length(vec3_subtract(field->moves[i].goal, i ? east : (wits_vec3){0})) < 0.3f);
        assert_true(distance_to(field, i, field->moves[i].position) == 0);
    }
    close_field(field);
}

TEST(the_gap_to_a_goal_off_the_ground_counts_toward_within) {
    field_t *field = open_yard("behavior approach { sequence { go(goal, within: 6); set result = 1 } }\n"
                               "character caller { runs approach }\n");
    const wits_vec3 goals[] = {{10, 0, -3}, {45, 0, 1.5f}}; // off the ground, and on the island
    for (uint32_t i = 0; i < COUNT_OF(goals); i++) {
        expect_walk(field, add_walker(field, "caller", i ? (wits_vec3){30, 0, 1.5f} : (wits_vec3){10, 0, 10}, goals[i]),
                    6, 10);
        assert_true(distance_to(field, i, goals[i]) > 5.5f && distance_to(field, i, goals[i]) <= 6);
    }
    close_field(field);
}

TEST(rigid_bodies_do_not_squeeze_through_each_other) {
    float nearest[2] = {INFINITY, INFINITY};
    for (uint32_t is_rigid = 0; is_rigid < 2; is_rigid++) {
        field_t *field = open_yard("character knight : walker { moving.rigid = true }");
        for (uint32_t i = 0; i < 24; i++) {
            uint32_t rank = i / 6;
            float side = i % 2 ? 1 : -1, x = 2 + (float)rank, z = 15 + (float)(i % 3);
            add_walker(field, is_rigid ? "knight" : "walker", (wits_vec3){20 + side * x, 0, z},
                       (wits_vec3){20 - side * (x + 6), 0, z});
        }
        for (uint32_t step = 0; step < 200; step++) {
            step_field(field);
            for (uint32_t i = 0; i < field->count; i++) {
                for (uint32_t j = 0; j < i; j++)
                    nearest[is_rigid] = fminf(nearest[is_rigid], distance_to(field, i, field->moves[j].position));
            }
        }
        close_field(field);
    }
    require(nearest[0] < 0.5f && nearest[1] > 0.65f, "they came within %.2f m, and %.2f m if rigid", (double)nearest[0],
            (double)nearest[1]);
}

TEST(an_idle_body_stays_where_the_game_puts_it_but_leaves_an_obstacle) {
    field_t *field = open_yard("");
    const wits_vec3 places[] = {{19.7f, 0, 10}, {10, 0, -3}}, middle = {10, 0, 10};
    expect_walk(field, add_walker(field, "walker", west, middle), 5, 6);
    for (uint32_t i = 0; i < COUNT_OF(places); i++) {
        put_vector(field, 0, "position", places[i]);
        wits_nav_volume elsewhere = box_at(1 + i, 3, 17, 1 + (float)i);
        assert_ok(wits_set_volume(field->world, &elsewhere));
        step_times(field, 10);
        assert_true(distance_to(field, 0, places[i]) == 0 && field->moves[0].state == WITS_MOVE_STANDING);
    }
    put_vector(field, 0, "position", middle);
    step_field(field);
    wits_nav_volume crate = box_at(3, 10, 10, 1);
    assert_ok(wits_set_volume(field->world, &crate));
    step_times(field, 20);
    assert_true(distance_to(field, 0, middle) > 1.3f);
    close_field(field);
}

TEST(at_a_speed_of_zero_it_stands_and_its_walk_waits) {
    field_t *field = open_yard("character hasty : walker { moving.patience = 1s }");
    wits_id speed = id_of(field->program, WITS_KIND_PARAMETER, "moving.speed");
    add_walker(field, "hasty", west, east);
    step_times(field, 10);
    wits_vec3 before = position_of(field, 0);
    assert_ok(wits_set(field->world, speed, field->agents[0], FLOAT_VALUE(0)));
    expect_walk(field, add_walker(field, "walker", (wits_vec3){16, 0, 4}, (wits_vec3){4, 0, 4}), 11, 13);
    assert_true(distance_to(field, 0, before) < 1e-4f && result_of(field, 0) == UNDER_WAY);
    assert_ok(wits_set(field->world, speed, field->agents[0], NULL));
    expect_walk(field, 0, 10, 13);
    close_field(field);
}

// ---- Links

#define LINK_SOURCE                                             \
    "fact is_scared: bool\naction jump(from: vec3, to: vec3)\n" \
    "link gap = 7 by jump(from, to)\n"                          \
    "behavior timid { errand() while not is_scared }\ncharacter jumper { runs timid }\n"

static wits_ticket walk_to_link(field_t *field, uint32_t kind) {
    wits_nav_link link = {sizeof link, kind, 1, {39, 0, 10}, .to = {45, 0, 10}};
    assert_ok(wits_set_link(field->world, &link));
    add_walker(field, "jumper", (wits_vec3){36, 0, 10}, island);
    wits_request request;
    for (uint32_t step = 0; step < 100; step++) {
        step_field(field);
        if (!wits_read_requests(field->world, &request, sizeof request, 1)) continue;
        assert_int_equal(request.kind, WITS_REQUEST_START);
        assert_true(vec3_length(vec3_subtract(request.arguments[0].vector, link.from)) < 0.3f);
        assert_true(vec3_length(vec3_subtract(request.arguments[1].vector, link.to)) < 0.3f);
        assert_true(distance_to(field, 0, link.from) < 0.6f);
        wits_ticket ticket = request.ticket;
        step_times(field, 5);
        assert_int_equal(field->moves[0].state, WITS_MOVE_CROSSING);
        assert_string_equal(requests_text(field->world, field->program, NULL), "");
        return ticket;
    }
    return 0;
}

TEST(a_link_is_an_action_after_which_the_walk_goes_on) {
    field_t *field = open_yard(LINK_SOURCE);
    wits_ticket ticket = walk_to_link(field, 7);
    put_vector(field, 0, "position", (wits_vec3){45, 0, 10});
    assert_ok(wits_finish(field->world, ticket, WITS_SUCCESS));
    expect_walk(field, 0, 2.4f, 3);
    assert_string_equal(requests_text(field->world, field->program, NULL), "");
    close_field(field);
}

TEST(a_crossing_is_cancelled_with_its_walk_and_fails_it) {
    field_t *field = open_yard(LINK_SOURCE);
    walk_to_link(field, 7);
    assert_ok(wits_set(field->world, id_of(field->program, WITS_KIND_FACT, "is_scared"), field->agents[0],
                       &(wits_value){WITS_TYPE_BOOL, .integer = 1}));
    step_times(field, 3);
    assert_string_equal(requests_text(field->world, field->program, NULL), "cancel jump");
    assert_int_equal(field->moves[0].state, WITS_MOVE_STANDING);
    close_field(field);

    field = open_yard(LINK_SOURCE);
    assert_ok(wits_finish(field->world, walk_to_link(field, 7), WITS_FAILURE));
    expect_failure(field, 0, WITS_GO_NOT_CROSSED);
    close_field(field);

    field = open_yard(LINK_SOURCE);
    assert_int_equal(walk_to_link(field, 8), 0);
    expect_failure(field, 0, WITS_GO_NOT_CROSSED);
    close_field(field);
}

// ---- Asking the ground

TEST(functions_ask_the_ground_and_wake_when_it_changes) {
    field_t *field =
        open_yard("memory spot: vec3\nmemory sees: bool\nmemory is_cut_off: bool\n"
                  "behavior ask { priority {\n"
                  "  set is_cut_off = true when not can_reach(goal)\n"
                  "  sequence { set spot = random_ground(3); set sees = is_walkable(position, goal); wait 1h }\n"
                  "} }\n"
                  "behavior land { sequence { set spot = nearest_ground(goal); snap spot; set result = 1 } }\n"
                  "character asker { runs ask }\ncharacter lander { runs land }\n");
    add_walker(field, "asker", west, east);
    add_walker(field, "asker", (wits_vec3){10, 0, 10}, (wits_vec3){23, 0, 10});
    add_walker(field, "lander", east, (wits_vec3){5, 1, -0.5f});
    add_walker(field, "lander", east, (wits_vec3){5, 0, -9});
    step_times(field, 3);
    assert_true(value_in(field, 0, WITS_KIND_MEMORY, "sees").integer &&
                !value_in(field, 1, WITS_KIND_MEMORY, "sees").integer);
    float drawn = distance_to(field, 0, value_in(field, 0, WITS_KIND_MEMORY, "spot").vector);
    assert_true(drawn > 0 && drawn <= 3.1f);
    assert_true(result_of(field, 2) && value_in(field, 2, WITS_KIND_MEMORY, "spot").vector.z > 0.3f &&
                !result_of(field, 3));
    for (uint32_t i = 0; i < 2; i++) {
        assert_false(value_in(field, 0, WITS_KIND_MEMORY, "is_cut_off").integer);
        wits_nav_volume door = box_at(1 + i, 20, i ? 16 : 4, 1.6f);
        assert_ok(wits_set_volume(field->world, &door));
        step_field(field);
    }
    assert_true(value_in(field, 0, WITS_KIND_MEMORY, "is_cut_off").integer);
    close_field(field);
}

TEST(it_walks_toward_tiles_that_are_yet_to_load) {
    field_t *field = open_yard("");
    wits_nav_tile tile = {.size = sizeof tile};
    for (uint32_t i = 0; !wits_nav_get_tile(yard, i, &tile); i++) {
        if (tile.low.x > 30 && tile.has_ground) assert_ok(wits_unload_tile(field->world, 0, i));
    }
    add_walker(field, "walker", east, (wits_vec3){38, 0, 2});
    step_times(field, 20);
    assert_int_equal(field->moves[0].state, WITS_MOVE_WALKING);
    for (uint32_t i = 0; !wits_nav_get_tile(yard, i, &tile); i++) {
        static uint8_t bytes[1 << 16];
        uint64_t size;
        if (!wits_nav_save_tile(yard, i, bytes, sizeof bytes, &size))
            assert_ok(wits_load_tile(field->world, 0, bytes, size));
    }
    expect_walk(field, 0, 10, 14);
    assert_true(distance_to(field, 0, (wits_vec3){38, 0, 2}) < 0.6f);
    close_field(field);
}

// ---- Budgets

TEST(a_sliced_search_keeps_to_the_budget_and_gives_the_same_walk) {
    field_t *fields[2];
    for (uint32_t i = 0; i < 2; i++) {
        field_t *field = fields[i] = open_yard("");
        add_walker(field, "walker", (wits_vec3){2, 0, 10}, (wits_vec3){38, 0, 11});
        if (i) assert_ok(wits_set_budget(field->world, &(wits_budget){sizeof(wits_budget), .work = 4, .quota = 2}));
        uint32_t steps = 0;
        for (; field->moves[0].state != WITS_MOVE_WALKING; steps++) {
            step_field(field);
            wits_spent spent = {.size = sizeof spent};
            assert_ok(wits_get_spent(field->world, &spent));
            assert_true(spent.work <= 4 && steps < 1000);
        }
        assert_true(i ? steps > 3 : steps == 1);
        step_times(field, 150);
    }
    assert_true(distance_to(fields[0], 0, position_of(fields[1], 0)) == 0 && position_of(fields[0], 0).x > 22);
    for (uint32_t i = 0; i < 2; i++) close_field(fields[i]);
}

TEST(bad_arguments_are_refused_and_change_nothing) {
    field_t *field = open_yard("");
    wits_world *world = field->world;
    const wits_navmesh *base = yard, *none = NULL;
    add_walker(field, "walker", west, east);
    step_field(field);
    uint64_t hash = hash_of(world);
    const wits_ground_desc descs[] = {{0},
                                      {sizeof descs[0], .flags = 2},
                                      {sizeof descs[0], .up = 2},
                                      {sizeof descs[0], .navmesh_count = 1},
                                      {sizeof descs[0], .navmesh_count = 1, &none},
                                      {sizeof descs[0], .up = WITS_NAV_UP_Z, .navmesh_count = 1, &base},
                                      {sizeof descs[0], WITS_PATHS_FROM_HOST, .navmesh_count = 1, &base}};
    for (uint32_t i = 0; i < COUNT_OF(descs); i++)
        assert_int_equal(wits_set_ground(world, &descs[i]), WITS_ERROR_ARGUMENT);
    wits_nav_volume volume = box_at(1, NAN, 0, 1);
    assert_int_not_equal(wits_set_volume(world, &volume), WITS_OK);
    assert_int_not_equal(wits_set_link(world, NULL), WITS_OK);
    assert_int_equal(wits_remove_link(world, 5), WITS_ERROR_NOT_FOUND);
    assert_int_equal(wits_unload_tile(world, 1, 0), WITS_ERROR_ARGUMENT);
    assert_int_not_equal(wits_load_tile(world, 0, "junk", 4), WITS_OK);
    assert_int_equal(wits_get_ground(world, NAN, &none), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_get_moves(world, field->agents, field->moves, 4, 1), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_get_moves(world, (wits_agent[]){99, field->agents[0]}, field->moves, sizeof(wits_move), 2),
                     WITS_ERROR_STALE);
    assert_int_equal(field->moves[1].state, WITS_MOVE_WALKING);
    assert_int_equal(hash_of(world), hash);

    put_vector(field, 0, "position", (wits_vec3){3e38f, 0, 0});
    expect_failure(field, 0, WITS_GO_OFF_GROUND);
    assert_ok(wits_set_ground(world, NULL));
    assert_int_equal(wits_remove_volume(world, 1), WITS_ERROR_NOT_FOUND);
    assert_contains(wits_world_error(world), "no navmesh");
    close_field(field);
    wits_nav_destroy(yard);
}

RUN_TESTS(CASE(the_scenes_and_the_manual_pass), CASE(it_goes_round_a_wall_asleep_and_on_the_ground),
          CASE(it_fails_and_why_says_why), CASE(one_who_is_held_is_stuck_when_its_patience_ends),
          CASE(a_door_that_shuts_is_gone_round_and_two_block_the_way),
          CASE(a_change_takes_as_many_steps_as_its_tiles_need), CASE(costs_closed_surfaces_and_flags_choose_the_door),
          CASE(each_size_has_its_own_navmesh), CASE(it_goes_round_one_who_stands_and_never_pushes_him),
          CASE(one_who_has_arrived_in_a_doorway_makes_room), CASE(a_step_of_no_length_leaves_no_stale_move),
          CASE(the_gap_to_a_goal_off_the_ground_counts_toward_within),
          CASE(rigid_bodies_do_not_squeeze_through_each_other),
          CASE(an_idle_body_stays_where_the_game_puts_it_but_leaves_an_obstacle),
          CASE(at_a_speed_of_zero_it_stands_and_its_walk_waits), CASE(a_link_is_an_action_after_which_the_walk_goes_on),
          CASE(a_crossing_is_cancelled_with_its_walk_and_fails_it),
          CASE(functions_ask_the_ground_and_wake_when_it_changes), CASE(it_walks_toward_tiles_that_are_yet_to_load),
          CASE(a_sliced_search_keeps_to_the_budget_and_gives_the_same_walk),
          CASE(bad_arguments_are_refused_and_change_nothing))
