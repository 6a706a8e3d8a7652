// Many bodies: finding room, arriving and leaving, overlaps, and the horde.
#include "arena/duel.h"

static const char horde[] = SOURCE_DIR "/examples/horde", depot_level[] = SOURCE_DIR "/examples/skirmish/depot.obj";

static float least_gap(uint32_t count) {
    float least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < i; k++)
            least = fminf(least, distance_in_plane(body_at(arena, i).position, body_at(arena, k).position));
    }
    return least;
}

TEST(bodies_start_clear_of_each_other_even_around_starts_that_are_close) {
    arena_report_t report = duel(
        walled_lane(), IDLE, IDLE,
        SETTINGS("size=150", "sight.range=0", "red.starts=[vec3(20,0,9), vec3(22,0,9)]", "blue.starts=[vec3(21,0,11)]"),
        0.025);
    assert_true(least_gap(300) >= 0.8f);
    assert_true(metric_of(&report, "overlap_share") == 0 && metric_of(&report, "off_mesh") == 0);
}

TEST(a_team_that_does_not_fit_is_refused) {
    game = duel_on(lane(), IDLE, IDLE, SETTINGS("red.size=1000"));
    wits_error error;
    assert_int_equal(arena_create(&(arena_desc_t){game.scenario, game.map, .seed = 1}, &arena, &error),
                     WITS_ERROR_DATA);
    assert_contains(error.message, "red.team.size is 1000, but the level has room for only 1");
}

TEST(overlaps_are_counted_from_positions) {
    arena_report_t report = duel(
        lane(), IDLE, IDLE,
        SETTINGS("size=2", "red.starts=[vec3(5,0,3), vec3(9,0,3)]", "blue.starts=[vec3(5.6,0,3), vec3(9.7,0,3)]"), 1);
    assert_true(metric_of(&report, "overlap_share") == 0.5);
}

TEST(bodies_do_not_pass_through_each_other) {
    const char *walk = "go(destination); wait";
    duel(lane(), walk, walk,
         SETTINGS("red.starts=[vec3(5,0,3)]", "red.goals=[vec3(35,0,3)]", "blue.starts=[vec3(30,0,3)]",
                  "blue.goals=[vec3(1,0,3)]"),
         0);
    while (play_for(arena, 0.025).outcome == ARENA_PLAYING) assert_true(least_gap(2) > 0.7f);
    assert_int_equal(arena_outcome(arena), ARENA_ARRIVED);
}

TEST(a_team_that_leaves_wins_with_its_last_body) {
    arena_report_t report = duel(lane(), "go(destination)", IDLE,
                                 SETTINGS("red.size=9", "red.leaves=true", "red.starts=[vec3(4,0,3)]",
                                          "red.goals=[vec3(30,0,3)]", "goal_radius=3", "blue.starts=[vec3(39,0,3)]"),
                                 5.5);
    assert_int_equal(report.outcome, ARENA_PLAYING);
    assert_in_range(report.teams[RED].arrived, 1, 8);
    report = play_out(arena);
    assert_string_equal(report.winner, "red");
    assert_true(metric_of(&report, "arrived_share") == 0.9 && metric_of(&report, "kills") == 0);
    for (uint32_t i = 0; i < 9; i++) {
        assert_true(body_at(arena, i).has_left && !body_at(arena, i).agent);
        assert_near(distance_in_plane(body_at(arena, i).position, (wits_vec3){30, 0, 3}), 2.95, 0.06);
    }
}

TEST(a_longer_step_covers_the_same_ground) {
    arena_report_t report = duel(field(100, 6), "go(front)", IDLE, SETTINGS("step=100ms"), 2);
    assert_true(report.steps == 80 && metric_of(&report, "seconds") == 8);
    assert_near(metric_of(&report, "meters_walked"), 32, 1.5);
}

static double metric_in(ran_t ran, const char *name) {
    require(ran.status == 0, "%s", ran.err);
    const json_t *metric = json_object_get(json_object_get(ran.json, "metrics"), name);
    require(metric, "there is no metric %s", name);
    return json_number_value(metric);
}

TEST(a_small_horde_crosses_the_town_and_another_level) {
    const ran_t runs[] = {RUN_WITS("run", horde, "--set", "size=200", "--json"),
                          RUN_WITS("run", horde, "--set", "size=200", "--json", "--level", depot_level)};
    for (uint32_t i = 0; i < COUNT_OF(runs); i++)
        assert_true(metric_in(runs[i], "arrived_share") == 1 && metric_in(runs[i], "off_mesh") == 0);
    assert_true(metric_in(runs[0], "meters_walked") > 200 * 350);
}

RUN_TESTS(DUEL(bodies_start_clear_of_each_other_even_around_starts_that_are_close),
          DUEL(a_team_that_does_not_fit_is_refused), DUEL(overlaps_are_counted_from_positions),
          DUEL(bodies_do_not_pass_through_each_other), DUEL(a_team_that_leaves_wins_with_its_last_body),
          DUEL(a_longer_step_covers_the_same_ground), CASE(a_small_horde_crosses_the_town_and_another_level))
