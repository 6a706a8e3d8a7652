// The assault: its country and rules under orders given by hand, and the example's planned attacks.
#include "arena/game.h"
#include "assault/assault.h"
#include "support/outcome.h"
#include "wits/save.h"

#define ASSAULT SOURCE_DIR "/examples/assault/"

// The example's units and no enemy, under a commander who does as told. Members 0 to 5 are squads, 6 and 7 trucks.
static game_t by_hand(const char *orders, const char *seats) {
    const char *source =
        text_of("%s%s behavior orders { %s; wait }\ndispatcher commander { leads unit; runs orders }",
                contents_of(ASSAULT "arena.wits", NULL), contents_of(ASSAULT "units.wits", NULL), orders);
    return game_of(compile_scenario(source, SETTINGS("pickets=0", "time_limit=15min", seats)));
}

static arena_report_t play_seed(const game_t *game, uint64_t seed) {
    arena_t *arena = start_match(game, seed);
    arena_report_t report = play_out(arena);
    arena_destroy(arena);
    return report;
}

static double double_bookings_of(const char *orders, const char *seats) {
    game_t game = by_hand(orders, seats);
    arena_report_t report = play_seed(&game, 1);
    free_game(&game);
    return metric_of(&report, "double_bookings");
}

static float apart(wits_vec3 a, wits_vec3 b) {
    return hypotf(a.x - b.x, a.z - b.z);
}

// ---- The game

TEST(the_river_is_crossed_only_by_bridges) {
    game_t game = by_hand("wait 1s", NULL);
    arena_t *arena = start_match(&game, 3);
    wits_waypoints_desc desc = {.size = sizeof desc};
    assert_ok(wits_waypoints_describe(arena_waypoints(arena), &desc));
    assert_int_equal(desc.waypoint_count, 16000);
    uint32_t counts[ARENA_SURFACES] = {0}, time;
    for (uint32_t i = 0; i < desc.link_count; i++) counts[desc.links[i].surface]++;
    for (uint32_t surface = 0; surface < ARENA_SURFACES; surface++) assert_true(counts[surface] > 300);

    // The first and last waypoints are opposite corners.
    for (uint32_t has_roads = 0; has_roads < 2; has_roads++) {
        const float speeds[ARENA_SURFACES] = {(float)has_roads, 1, 1, 1, 0};
        wits_waypoints *graph;
        wits_waypoint_query *query;
        desc.speeds = speeds;
        desc.mobility_count = 1;
        assert_ok(wits_waypoints_create(&desc, NULL, &graph, NULL));
        assert_ok(wits_waypoint_query_create(graph, NULL, &query));
        assert_int_equal(wits_waypoints_time(query, FOOT, 0, 15999, &time), has_roads ? WITS_OK : WITS_ERROR_NOT_FOUND);
        wits_waypoint_query_destroy(query);
        wits_waypoints_destroy(graph);
    }
    arena_destroy(arena);
    free_game(&game);
}

#define FETCH                                                                                     \
    "tell members[6] go_to(members[0].position); await done\n"                                    \
    "for each s in members where s.platoon == 1 { tell s go_to(members[6].position) }\n"          \
    "wait 2min; for each s in members where s.platoon == 1 { tell s mount(members[6].entity) }\n" \
    "wait 1min"

TEST(passengers_board_ride_and_dismount) {
    game_t game =
        by_hand(FETCH "; tell members[6] go_to(nearest_reachable(wheels, members[6].position, "
                      "members[6].position + vec3(900, 0, 0)))\n"
                      "wait 5min; tell members[0] get_off(); wait 20s; tell members[6] go_to(members[7].position)",
                NULL);
    arena_t *arena = start_match(&game, 1);
    wits_vec3 camp = body_at(arena, 0).position;
    arena_report_t report = play_out(arena);
    assert_true(metric_of(&report, "riders") == 3 && metric_of(&report, "double_bookings") == 0);
    assert_true(apart(body_at(arena, 0).position, camp) > 600);
    assert_true(apart(body_at(arena, 0).position, body_at(arena, 6).position) > 100);
    assert_true(apart(body_at(arena, 1).position, body_at(arena, 6).position) == 0);
    assert_int_equal(known_to(&game, arena, 0, "carrier").entity, 0);
    assert_int_equal(known_to(&game, arena, 1, "carrier").entity, 7);
    arena_destroy(arena);
    free_game(&game);
}

#define SEND "tell members[0] go_to(members[0].position + vec3(300, 0, 0));"

TEST(double_bookings_are_seen) {
    assert_true(double_bookings_of(SEND SEND "wait 1s", NULL) == 1);
    assert_true(double_bookings_of(SEND "wait 10s; tell members[0] get_off()", NULL) == 1);
    assert_true(double_bookings_of(SEND "wait 10s; tell members[0] stand_down();" SEND "wait 1s", NULL) == 0);
    assert_true(double_bookings_of(SEND "await done;" SEND "wait 1s", NULL) == 0);
    assert_true(double_bookings_of(FETCH, "truck_seats=2") == 1);
    assert_true(double_bookings_of(FETCH ";" SEND "wait 1s", NULL) == 1);
}

TEST(a_damaged_save_and_another_force_are_refused) {
    game_t game = by_hand("wait 1s", NULL), other = by_hand("wait 1s", "tanks=1");
    arena_t *arena = start_match(&game, 1);
    wits_error error;
    assert_int_equal(arena_reload(arena, other.scenario, &error), WITS_ERROR_DATA);
    assert_contains(error.message, "force.tanks");
    ((assault_t *)arena_block(arena))->units[2].arm = ARMS;
    uint64_t size;
    assert_ok(wits_save(arena_world(arena), NULL, 0, &size));
    void *bytes = malloc(size);
    assert_ok(wits_save(arena_world(arena), bytes, size, &size));
    assert_int_equal(arena_load(arena, bytes, size, &error), WITS_ERROR_DATA);
    arena_t *elsewhere = start_match(&game, 2);
    assert_int_equal(arena_load(elsewhere, bytes, size, &error), WITS_ERROR_DATA);
    assert_contains(error.message, "seed");
    free(bytes);
    arena_destroy(elsewhere);
    arena_destroy(arena);
    free_game(&game);
    free_game(&other);
}

// ---- The example

typedef struct tally_t {
    double taken, riders, spread, losses, seconds, double_bookings;
} tally_t;

// Means, over the seeds from 1.
static tally_t sweep(uint32_t seeds, const char *const *settings) {
    game_t game = game_of(compile_files(ASSAULT "*.wits", settings));
    tally_t tally = {0};
    for (uint32_t seed = 1; seed <= seeds; seed++) {
        arena_report_t report = play_seed(&game, seed);
        tally.taken += metric_of(&report, "objective_taken") / seeds;
        tally.riders += metric_of(&report, "riders") / seeds;
        tally.spread += metric_of(&report, "arrival_spread") / seeds;
        tally.losses += metric_of(&report, "losses") / seeds;
        tally.seconds += metric_of(&report, "seconds") / seeds;
        tally.double_bookings += metric_of(&report, "double_bookings");
    }
    free_game(&game);
    assert_true(tally.double_bookings == 0);
    return tally;
}

TEST(the_objective_falls_and_a_long_way_is_ridden) {
    tally_t tally = sweep(ROUNDS(15), NULL);
    require(tally.taken > 0.799 && tally.riders > 5, "%.2f taken, %.1f riders", tally.taken, tally.riders);
}

TEST(a_short_way_is_walked) {
    tally_t tally = sweep(4, SETTINGS("distance=600"));
    require(tally.taken > 0.7 && tally.riders == 0, "%.2f taken, %.1f riders", tally.taken, tally.riders);
}

TEST(guns_tanks_and_timing_all_count) {
    tally_t all = sweep(3, NULL);
    tally_t untimed = sweep(3, SETTINGS("keep_time=false"));
    assert_true(all.spread < 90 && untimed.spread > 2 * all.spread && untimed.losses > all.losses + 1);
    assert_true(sweep(3, SETTINGS("guns=0")).losses > all.losses + 1);
    assert_true(sweep(3, SETTINGS("tanks=0")).losses > all.losses);
}

TEST(a_lost_truck_is_made_up_for_by_the_other) {
    game_t game = game_of(compile_files(ASSAULT "*.wits", SETTINGS("pickets=0")));
    arena_t *arena = start_match(&game, 1);
    for (uint32_t step = 0; step < 10; step++) assert_ok(arena_step(arena, NULL));
    ((assault_t *)arena_block(arena))->units[6].health = 0;
    arena_report_t report = play_out(arena);
    assert_true(metric_of(&report, "objective_taken") == 1 && metric_of(&report, "riders") == 6);
    assert_true(metric_of(&report, "double_bookings") == 0);
    arena_destroy(arena);
    free_game(&game);
}

static const char folder[] = ASSAULT;
#define RUN_ASSAULT(...) RUN_WITS("run", folder, "--seed", "2", __VA_ARGS__)

TEST(a_match_is_the_same_however_it_is_played) {
    const char *whole = hash_from(RUN_ASSAULT("--json")), *save = scratch_path("half.save");
    assert_string_equal(
        hash_from(RUN_ASSAULT("--json", "--threads", "3", "--no-sleep", "--record", scratch_path("a.rec"))), whole);
    assert_int_equal(RUN_ASSAULT("--steps", "200", "--save", save).status, 0);
    assert_string_equal(hash_from(RUN_ASSAULT("--json", "--load", save)), whole);
    assert_string_equal(hash_from(RUN_WITS("run", folder, "--json", "--load", save)), whole);
}

TEST(a_run_gives_the_briefing_and_a_picture) {
    ran_t ran = RUN_ASSAULT("--steps", "100", "--picture", scratch_path("a.svg"));
    assert_contains(ran.out, "Mission 'take', planned at");
    assert_contains(ran.out, "squad1 boards truck");
    assert_contains(contents_of(scratch_path("a.svg"), NULL), "16000 waypoints");
    ran = RUN_ASSAULT("--steps", "1", "--json");
    assert_contains(ran.out, "\"briefings\"");
    assert_contains(ran.out, "squad1 boards truck");
    ran = RUN_WITS("sweep", folder, "--seeds", "1..2", "--steps", "1");
    assert_contains(ran.out, "objective_taken");
    assert_null(strstr(ran.out, "no winner"));
}

RUN_TESTS(CASE(the_river_is_crossed_only_by_bridges), CASE(passengers_board_ride_and_dismount),
          CASE(double_bookings_are_seen), CASE(a_damaged_save_and_another_force_are_refused),
          CASE(the_objective_falls_and_a_long_way_is_ridden), CASE(a_short_way_is_walked),
          CASE(guns_tanks_and_timing_all_count), CASE(a_lost_truck_is_made_up_for_by_the_other),
          CASE(a_match_is_the_same_however_it_is_played), CASE(a_run_gives_the_briefing_and_a_picture))
