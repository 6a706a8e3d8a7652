// Waypoints as a world's ground: walks, what expressions ask, and the state that they leave.
#include "base/bytes.h"
#include "move/field.h"
#include "support/command.h"
#include "support/reload.h"

enum { COLUMNS = 24, ROWS = 12, RIVER = 11, BRIDGE = 1 };
enum { FOOT, WHEELS };
enum { FIELD, ROAD, FOREST };

#define UNITS                                                                                                         \
    "enum mobility { foot, wheels, wings }\n" ERRAND_SOURCE "character truck : walker { moving.mobility = wheels }\n" \
    "character plane : walker { moving.mobility = wings }\n"

static const float speeds[2][3] = {[FOOT] = {2, 2.5f, 1}, [WHEELS] = {4, 20, 0}};

// The links of a row run east from a column.
static uint32_t surface_at(uint32_t column, uint32_t row, bool runs_east) {
    return row == BRIDGE && runs_east ? ROAD : column < 6 && row > 6 ? FOREST : FIELD;
}

// Waypoints 10 m apart. A road along z = 10 has the only bridge over a river at x = 115, a forest fills the corner
// where x < 60 and z > 70, and the last column, at x = 230, is an island.
static wits_waypoints *make_valley(float reach) {
    wits_vec3 positions[COLUMNS * ROWS];
    wits_waypoint_link links[2 * COLUMNS * ROWS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < COLUMNS * ROWS; i++) {
        uint32_t column = i % COLUMNS, row = i / COLUMNS;
        positions[i] = (wits_vec3){10 * (float)column, 0, 10 * (float)row};
        if (column + 2 < COLUMNS && (column != RIVER || row == BRIDGE))
            links[count++] = (wits_waypoint_link){i, i + 1, .surface = surface_at(column, row, true)};
        if (row + 1 < ROWS)
            links[count++] = (wits_waypoint_link){i, i + COLUMNS, .surface = surface_at(column, row, false)};
    }
    wits_waypoints_desc desc = {sizeof desc, 0, COLUMNS * ROWS, count, 2, 3, reach, positions, links, speeds[0]};
    wits_waypoints *graph;
    assert_ok(wits_waypoints_create(&desc, NULL, &graph, NULL));
    return graph;
}

static void lay_valley(wits_world *world, float reach) {
    wits_waypoints *graph = make_valley(reach);
    assert_ok(wits_set_ground(world, &(wits_ground_desc){sizeof(wits_ground_desc), .waypoints = graph}));
    wits_waypoints_destroy(graph);
}

static field_t *open_valley(const char *source, uint32_t flags, const wits_jobs *jobs) {
    field_t *field = open_field(source, NULL, flags, jobs);
    lay_valley(field->world, 0);
    return field;
}

static void step_for(field_t *field, wits_duration elapsed) {
    require(!wits_step(field->world, elapsed), "%s", wits_world_error(field->world));
    assert_ok(wits_get_moves(field->world, field->agents, field->moves, sizeof(wits_move), field->count));
    for (uint32_t i = 0; i < field->count; i++) put_vector(field, i, "position", field->moves[i].position);
}

// Returns the seconds for which it walked.
static double walk_out(field_t *field, uint32_t walker, wits_duration step) {
    wits_duration time = 0;
    for (uint32_t i = 0; i < 20000 && result_of(field, walker) == UNDER_WAY; i++) {
        step_for(field, step);
        time += field->moves[walker].state == WITS_MOVE_WALKING ? step : 0;
    }
    return (double)time / WITS_SECOND;
}

TEST(each_kind_goes_its_own_way_at_its_own_speeds) {
    // 40 m to the road, 200 m along it and 40 m back.
    const double expected[] = {[FOOT] = 80 / 2.0 + 200 / 2.5, [WHEELS] = 80 / 4.0 + 200 / 20.0};
    for (uint32_t i = 0; i < 4; i++) {
        wits_duration step = i / 2 ? 10 * WITS_SECOND : STEP;
        field_t *field = open_valley(UNITS, 0, NULL);
        add_walker(field, i % 2 ? "truck" : "walker", (wits_vec3){0, 0, 50}, (wits_vec3){200, 0, 50});
        assert_float_equal(walk_out(field, 0, step), expected[i % 2], 0.3);
        assert_int_equal(result_of(field, 0), ARRIVED);
        assert_true(distance_to(field, 0, (wits_vec3){200, 0, 50}) <= 0.5f);
        assert_int_equal(field->moves[0].state, WITS_MOVE_STANDING);
        close_field(field);
    }
}

TEST(a_move_keeps_to_the_links_and_has_their_speed) {
    field_t *field = open_valley(UNITS, 0, NULL);
    add_walker(field, "truck", (wits_vec3){13, 0, 10}, (wits_vec3){197, 0, 10});
    for (step_field(field); distance_to(field, 0, (wits_vec3){197, 0, 10}) > 1; step_field(field)) {
        assert_float_equal(field->moves[0].velocity.x, 20, 0.01);
        assert_true(field->moves[0].position.z == 10 && field->moves[0].position.x < 197);
    }
    close_field(field);
}

TEST(a_walk_says_why_it_fails) {
    static const struct {
        const char *character;
        wits_vec3 from, to;
        uint32_t failure;
    } cases[] = {{"truck", {0, 0, 0}, {10, 0, 110}, WITS_GO_NO_GROUND},
                 {"truck", {10, 0, 110}, {0, 0, 0}, WITS_GO_OFF_GROUND},
                 {"walker", {0, 0, 0}, {230, 0, 50}, WITS_GO_UNREACHABLE},
                 {"walker", {0, 0, 0}, {3e30f, 0, 0}, WITS_GO_NO_GROUND},
                 {"plane", {0, 0, 0}, {10, 0, 0}, WITS_GO_OFF_GROUND}};
    field_t *field = open_valley(UNITS, 0, NULL), *plain = open_valley(ERRAND_SOURCE, 0, NULL);
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        add_walker(field, cases[i].character, cases[i].from, cases[i].to);
        step_field(field);
        assert_int_equal(result_of(field, i), FAILED);
        assert_int_equal(field->moves[i].failure, cases[i].failure);
    }
    add_walker(plain, "walker", (wits_vec3){0}, (wits_vec3){10, 0, 0});
    step_field(plain);
    assert_int_equal(result_of(plain, 0), FAILED);
    close_field(field);
    close_field(plain);
}

TEST(a_body_that_is_held_gives_up_and_one_that_is_carried_off_finds_a_new_route) {
    field_t *field = open_valley(UNITS, 0, NULL);
    add_walker(field, "walker", (wits_vec3){0, 0, 0}, (wits_vec3){200, 0, 0});
    for (uint32_t second = 0; second < 34; second++) {
        assert_true(second > 30 || result_of(field, 0) == UNDER_WAY);
        step_for(field, WITS_SECOND);
        put_vector(field, 0, "position", (wits_vec3){0, 0, 0});
    }
    assert_int_equal(field->moves[0].failure, WITS_GO_STUCK);
    add_walker(field, "truck", (wits_vec3){0, 0, 10}, (wits_vec3){200, 0, 50});
    step_field(field);
    put_vector(field, 1, "position", (wits_vec3){200, 0, 90});
    assert_float_equal(walk_out(field, 1, STEP), 40 / 4.0, 0.3);
    close_field(field);
}

TEST(a_walk_follows_a_new_goal_and_a_new_mobility_under_any_budget) {
    for (uint32_t work = 0; work < 2; work++) {
        field_t *field =
            open_valley(UNITS "behavior chase { sequence when result == 0 { follow(goal); set result = 1 } }\n"
                              "character hound { runs chase }\n",
                        0, NULL);
        if (work) assert_ok(wits_set_budget(field->world, &(wits_budget){sizeof(wits_budget), work, .quota = 1}));
        add_walker(field, "hound", (wits_vec3){0, 0, 10}, (wits_vec3){60, 0, 10});
        while (position_of(field, 0).x < 13) step_field(field);
        assert_float_equal(field->moves[0].velocity.x, speeds[FOOT][ROAD], 0.01);
        put_vector(field, 0, "goal", (wits_vec3){213, 0, 10});
        assert_ok(wits_set(field->world, id_of(field->program, WITS_KIND_PARAMETER, "moving.mobility"),
                           field->agents[0], &(wits_value){WITS_TYPE_ENUM, .integer = WHEELS}));
        assert_float_equal(walk_out(field, 0, STEP), 200 / 20.0, 0.3);
        assert_true(distance_to(field, 0, (wits_vec3){213, 0, 10}) <= 0.5f);
        close_field(field);
    }
}

// The tests of a source, which has the straight lines of open ground until it lays a road.
static void assert_tests_pass(const char *source) {
    ran_t ran = RUN_WITS("test", scratch_file("roads.wits", source));
    require(!ran.status, "%s%s", ran.out, ran.err);
}

TEST(a_test_can_lay_roads) {
    assert_tests_pass("allow unused\nenum mobility { foot, wheels }\naction halt()\n"
                      "derived a = vec3(0, 0, 0)\nderived b = vec3(100, 0, 0)\n"
                      "behavior near { sequence { go(vec3(100, 0, 30), within: 35, speed: 10); halt() } }\n"
                      "character truck { runs near; moving.mobility = wheels; moving.speed = 4 }\n"
                      "test \"open\" { spawn truck\n"
                      "  expect travel_time(foot, a, b) == 25s and along_route(foot, a, b, 0.25) == vec3(25, 0, 0)\n"
                      "  expect down_route(foot, a, b, -50) == vec3(50, 0, 0)\n"
                      "  hole vec3(100, 0, 0) within 1\n  expect not can_travel(foot, a, b) }\n"
                      "test \"roads\" {\n"
                      "  road [vec3(0, 0, 0), vec3(100, 0, 0)] at [2, 20]\n"
                      "  road [vec3(100, 0, 0), vec3(100, 0, 30)] at [1, 0]\n  spawn truck\n"
                      "  expect travel_time(foot, a, vec3(100, 0, 30)) == 80s and not can_reach(vec3(100, 0, 30))\n"
                      "  expect halt within 9s\n  expect position.x > 81 and position.x < 84 }\n");
}

static wits_value answer_to(const char *type, const char *expression, field_t **field) {
    if (*field) close_field(*field);
    *field = open_valley(text_of(UNITS "memory answer: %s\nbehavior ask { set answer = %s }\n"
                                       "character asker { runs ask; moving.mobility = wheels }\n",
                                 type, expression),
                         0, NULL);
    add_walker(*field, "asker", (wits_vec3){0}, (wits_vec3){0});
    step_field(*field);
    return value_in(*field, 0, WITS_KIND_MEMORY, "answer");
}

TEST(expressions_ask_about_any_mobility) {
    static const char *const cases[][3] = {
        {"bool", "travel_time(wheels, vec3(0, 0, 50), vec3(200, 0, 50)) == 30s", "true"},
        {"bool", "travel_time(foot, vec3(0, 0, -4), vec3(0, 0, -8)) == 2s", "true"},
        {"bool", "travel_time(foot, vec3(0, 0, -4), vec3(10, 0, -2)) == 8s", "true"},
        {"bool", "travel_time(wheels, position, vec3(10, 0, 110)) == 31536000s", "true"},
        {"bool", "can_travel(foot, position, vec3(10, 0, 110))", "true"},
        {"bool", "can_travel(foot, position, vec3(230, 0, 0)) or can_travel(wings, position, position)", "false"},
        {"bool", "can_reach(vec3(10, 0, 110))", "false"},
        {"vec3", "nearest_ground(vec3(21, 0, 38))", "<20, 0, 40>"},
        {"vec3", "along_route(wheels, vec3(0, 0, 50), vec3(200, 0, 50), 0.5)", "<100, 0, 10>"},
        {"vec3", "along_route(wheels, vec3(0, 0, 50), vec3(200, 0, 50), 7)", "<200, 0, 50>"},
        {"vec3", "along_route(wheels, vec3(1, 0, 2), vec3(230, 0, 50), 0.5)", "<1, 0, 2>"},
        {"vec3", "down_route(wheels, vec3(0, 0, 50), vec3(200, 0, 50), 55)", "<20, 0, 10>"},
        {"vec3", "down_route(wheels, vec3(0, 0, 50), vec3(200, 0, 50), -60)", "<180, 0, 10>"},
        {"vec3", "nearest_reachable(wheels, position, vec3(10, 0, 100))", "<10, 0, 70>"},
        {"vec3", "nearest_reachable(foot, position, vec3(900, 0, 40))", "<220, 0, 40>"},
        {"list(vec3, 3)", "waypoints_near(wheels, vec3(11, 0, 100), 3)", "[<10, 0, 70>, <20, 0, 70>, <0, 0, 70>]"},
        {"list(vec3, 4)", "waypoints_around(wheels, vec3(30, 0, 60), 30, 4)", "[<60, 0, 60>, <0, 0, 60>, <30, 0, 30>]"},
        {"list(vec3, 4)", "waypoints_around(foot, vec3(30, 0, 60), 1, 4)", "[<30, 0, 60>]"},
    };
    field_t *field = NULL;
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        text_t text = {0};
        wits_value value = answer_to(cases[i][0], cases[i][1], &field);
        append_value(&text, &value);
        require(!strcmp(text_in(&text), cases[i][2]), "%s is %s", cases[i][1], text_in(&text));
        clear(&text);
    }
    close_field(field);
}

TEST(mistakes_in_a_source_are_named) {
    static const char *const cases[][2] = {
        {"derived t = travel_time(0, position, position)", "enum mobility {"},
        {"enum mobility { foot }\nderived t = travel_time(1.5, position, position)", "mobility"},
        {"enum mobility { foot }\nderived t = waypoints_near(foot, position, 33)", "gives 1 to 32 waypoints"},
        {UNITS "test \"t\" { road [vec3(0, 0, 0), vec3(1, 0, 0)] at [1] }", "a speed for each member"},
        {UNITS "test \"t\" { road [vec3(0, 0, 0)] at [1, 1, 1] }", "two positions or more"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(errors_in(cases[i][0], strlen(cases[i][0])), cases[i][1]);
}

// ---- State

static const char busy_source[] =
    UNITS "behavior roam { sequence {\n"
          "  go(along_route(moving.mobility, position, goal, 0.6)); go(goal, within: 3) when can_reach(goal)\n"
          "  go(nearest_reachable(moving.mobility, position, vec3(random(0.0, 230.0), 0, random(0.0, 110.0))))\n} }\n"
          "character hiker { runs roam }\ncharacter jeep { runs roam; moving.mobility = wheels }\n";

static field_t *open_busy(uint32_t count, uint32_t flags, const wits_jobs *jobs) {
    field_t *field = open_valley(busy_source, flags, jobs);
    uint64_t random = 1;
    for (uint32_t i = 0; i < count; i++) {
        wits_vec3 from = {between(&random, 0, 220), 0, between(&random, 0, 60)};
        wits_vec3 to = {between(&random, 0, 230), 0, between(&random, 0, 110)};
        add_walker(field, i % 2 ? "jeep" : "hiker", from, to);
    }
    return field;
}

static uint64_t play(field_t *field, uint32_t steps) {
    for (uint32_t i = 0; i < steps; i++) step_for(field, WITS_SECOND);
    return hash_of(field->world);
}

TEST(threads_sleep_and_cold_caches_give_one_hash) {
    wits_pool *pool;
    assert_ok(wits_pool_create(3, NULL, &pool));
    field_t *fields[] = {open_busy(600, 0, NULL), open_busy(600, 0, wits_pool_jobs(pool)),
                         open_busy(600, WITS_WORLD_NO_SLEEP, NULL), open_busy(600, 0, NULL)};
    uint64_t hash = play(fields[0], 20);
    for (uint32_t i = 1; i < 3; i++) assert_int_equal(play(fields[i], 20), hash);
    text_t save = save_of(fields[0]->world);
    assert_ok(wits_load(fields[3]->world, save.bytes, save.length, NULL));
    assert_int_not_equal(play(fields[0], 40), hash);
    hash = hash_of(fields[0]->world);
    for (uint32_t i = 1; i < COUNT_OF(fields); i++) assert_int_equal(play(fields[i], 40), hash);
    for (uint32_t i = 0; i < COUNT_OF(fields); i++) close_field(fields[i]);
    clear(&save);
    wits_pool_destroy(pool);
}

TEST(a_save_names_its_graph_and_a_reload_leaves_a_walk_alone) {
    field_t *field = open_valley(UNITS, 0, NULL), *other = open_field(UNITS, NULL, 0, NULL);
    add_walker(field, "truck", (wits_vec3){0, 0, 50}, (wits_vec3){200, 0, 50});
    play(field, 12);
    text_t save = save_of(field->world);
    assert_int_equal(wits_load(other->world, save.bytes, save.length, NULL), WITS_ERROR_DATA);
    lay_valley(other->world, 7);
    assert_int_equal(wits_load(other->world, save.bytes, save.length, NULL), WITS_ERROR_DATA);
    assert_contains(wits_world_error(other->world), "another waypoint graph");
    reload_as(field->world, &field->program, "fact extra: int\n" UNITS);
    assert_float_equal(walk_out(field, 0, STEP), 18, 0.3);
    wits_waypoints *graph = make_valley(0);
    wits_ground_desc hosted = {sizeof hosted, WITS_PATHS_FROM_HOST, .waypoints = graph};
    wits_ground_desc tipped = {sizeof tipped, .up = WITS_NAV_UP_Z, .waypoints = graph};
    assert_int_equal(wits_set_ground(other->world, &hosted), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_set_ground(other->world, &tipped), WITS_ERROR_ARGUMENT);
    wits_waypoints_destroy(graph);
    clear(&save);
    close_field(field);
    close_field(other);
}

TEST(a_damaged_save_does_not_derail_a_walk) {
    field_t *field = open_busy(4, 0, NULL);
    play(field, 3);
    text_t save = save_of(field->world);
    uint8_t *bytes = malloc(save.length);
    require(bytes, "out of memory");
    uint64_t random = 1;
    uint32_t loaded = 0;
    for (uint32_t i = 0; i < ROUNDS(1500); i++) {
        memcpy(bytes, save.bytes, save.length);
        bytes[save.length / 3 + pick(&random, (uint32_t)(save.length - save.length / 3 - 8))] =
            (uint8_t)pick(&random, 256);
        write_u64(&(writer_t){bytes + save.length - 8, .capacity = 8}, wits_hash_bytes(0, bytes, save.length - 8));
        if (wits_load(field->world, bytes, save.length, NULL)) continue;
        for (uint32_t step = 0; step < 3; step++) assert_ok(wits_step(field->world, 20 * WITS_SECOND));
        loaded++;
    }
    assert_true(loaded > 20);
    free(bytes);
    clear(&save);
    close_field(field);
}

RUN_TESTS(CASE(each_kind_goes_its_own_way_at_its_own_speeds), CASE(a_move_keeps_to_the_links_and_has_their_speed),
          CASE(a_walk_says_why_it_fails),
          CASE(a_body_that_is_held_gives_up_and_one_that_is_carried_off_finds_a_new_route),
          CASE(a_walk_follows_a_new_goal_and_a_new_mobility_under_any_budget), CASE(a_test_can_lay_roads),
          CASE(expressions_ask_about_any_mobility), CASE(mistakes_in_a_source_are_named),
          CASE(threads_sleep_and_cold_caches_give_one_hash),
          CASE(a_save_names_its_graph_and_a_reload_leaves_a_walk_alone), CASE(a_damaged_save_does_not_derail_a_walk))
