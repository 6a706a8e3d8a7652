// The arena's rules and metrics, each in a duel between two scripted minds.
#include "arena/game.h"
#include "match.h"

#define IDLE "wait"
#define FIRE "face(seen_position); wait until now >= 1s; repeat { shoot(enemy) }"

enum { RED, BLUE };

static game_t game;
static arena_t *arena;

static int end_duel(void **unused __attribute__((unused))) {
    arena_destroy(arena);
    free_game(&game);
    arena = NULL;
    game = (game_t){0};
    return 0;
}

static arena_report_t duel(wits_navmesh *navmesh, const char *red, const char *blue, const char *const *settings,
                           double seconds) {
    end_duel(NULL);
    game = duel_on(navmesh, red, blue, settings);
    arena = start_match(&game, 1);
    return play_for(arena, seconds);
}

static wits_navmesh *lane(void) {
    return field(40, 6);
}

// Two ends that cannot see each other, with a way round at one side.
static wits_navmesh *walled_lane(void) {
    scene_t scene = {0};
    add_floor(&scene, 0, 0, 60, 20, 0);
    add_block(&scene, (wits_vec3){28, 0, 6}, (wits_vec3){1, 3, 16}, 0);
    add_block(&scene, (wits_vec3){33, 0, 14}, (wits_vec3){1, 3, 16}, 0);
    return navmesh_of(scene);
}

static wits_value known(uint32_t team, const char *name) {
    return known_to(&game, arena, team, name);
}

TEST(neither_team_shoots_first) {
    arena_report_t report = duel(lane(), FIRE, FIRE, NULL, 60);
    assert_int_equal(report.outcome, ARENA_ALL_DEAD);
    assert_null(report.winner);
    assert_true(metric_of(&report, "kills") == 2 && metric_of(&report, "hits") == 20);
}

TEST(a_team_wins_by_wiping_out_the_other_and_the_match_then_stands_still) {
    arena_report_t report = duel(lane(), FIRE, FIRE, SETTINGS("blue.max_health=101"), 60);
    assert_string_equal(report.winner, "blue");
    wits_stats stats = {.size = sizeof stats};
    assert_ok(wits_world_stats(arena_world(arena), &stats));
    assert_int_equal(stats.agents, 1);
    uint64_t hash = hash_of(arena);
    assert_ok(arena_step(arena, NULL));
    assert_int_equal(hash_of(arena), hash);
}

TEST(a_time_out_has_no_winner) {
    arena_report_t report = duel(lane(), FIRE, IDLE, SETTINGS("time_limit=2s"), 60);
    assert_int_equal(report.outcome, ARENA_TIMED_OUT);
    assert_int_equal(report.steps, 80);
    assert_null(report.winner);
}

TEST(a_weapon_has_a_rate_a_magazine_a_range_and_a_spread) {
    assert_int_equal(duel(lane(), FIRE, IDLE, NULL, 1.9).teams[RED].shots, 5);
    assert_int_equal(duel(lane(), FIRE, IDLE, SETTINGS("magazine=3"), 10).teams[RED].shots, 3);
    const char *reloading = "repeat { selector { shoot(enemy); reload() } }";
    arena_report_t report = duel(lane(), reloading, IDLE, SETTINGS("magazine=3"), 5);
    assert_true(report.teams[RED].shots == 6 && metric_of(&report, "reloads") == 1);
    assert_int_equal(duel(lane(), FIRE, IDLE, SETTINGS("range=10"), 10).teams[RED].shots, 0);
    report = duel(lane(), FIRE, IDLE, SETTINGS("spread=2", "damage=0"), 60);
    assert_int_equal(report.teams[RED].shots, 100);
    assert_in_range(report.teams[RED].hits, 20, 60);
}

TEST(healing_takes_time_and_stops_at_full_health) {
    duel(lane(), FIRE, "wait 3s; heal(); set count = 1; wait", SETTINGS("magazine=5"), 5);
    assert_near(body_at(arena, BLUE).health, 70, 1);
    play_for(arena, 5);
    assert_true(body_at(arena, BLUE).health == 100 && known(BLUE, "count").integer == 1);
}

TEST(a_mind_learns_nothing_of_an_enemy_it_cannot_see) {
    duel(walled_lane(), IDLE, IDLE, NULL, 2);
    assert_true(known(RED, "enemy").entity == 0 && known(RED, "seen_at").integer < 0);
    assert_true(distance_in_plane(known(RED, "seen_position").vector, known(RED, "home").vector) == 0);
    duel(lane(), IDLE, IDLE, SETTINGS("red.sight=10"), 1);
    assert_true(known(RED, "enemy").entity == 0 && known(BLUE, "enemy").entity == 1);
    const char *away = "face(position * 2 - front); wait", *toward = "face(front); wait";
    duel(lane(), away, toward, SETTINGS("field_of_view=120"), 1);
    assert_true(known(RED, "enemy").entity == 0 && known(BLUE, "enemies_in_sight").integer == 1);
}

static uint32_t shots_at(wits_navmesh *navmesh, wits_entity target) {
    duel(navmesh, "shoot(foe)", IDLE, SETTINGS("red.size=2"), 0);
    assert_ok(wits_set(arena_world(arena), wits_find(game.program, WITS_KIND_MEMORY, "foe"), body_at(arena, 0).agent,
                       &(wits_value){WITS_TYPE_ENTITY, .entity = target}));
    return play_for(arena, 2).teams[RED].shots;
}

TEST(nobody_shoots_a_friend_or_through_a_wall) {
    enum { FRIEND = 2, ENEMY = 3, NOBODY = 4 };
    assert_true(shots_at(lane(), ENEMY) > 0);
    assert_int_equal(shots_at(walled_lane(), ENEMY), 0);
    assert_int_equal(shots_at(lane(), FRIEND), 0);
    assert_int_equal(shots_at(lane(), NOBODY), 0);
}

TEST(a_shot_is_heard_roughly_and_only_within_earshot) {
    duel(lane(), FIRE, IDLE, SETTINGS("blue.sight=0"), 2);
    assert_true(known(BLUE, "heard_at").integer > 0 && known(RED, "heard_at").integer < 0);
    float error = distance_in_plane(known(BLUE, "heard_position").vector, body_at(arena, RED).position);
    assert_true(error > 0 && error < 4);
    duel(lane(), FIRE, IDLE, SETTINGS("hearing=10"), 2);
    assert_true(known(BLUE, "heard_at").integer < 0 && known(BLUE, "hurt_at").integer > 0);
}

TEST(cover_is_hidden_and_there_is_none_in_the_open) {
    duel(walled_lane(), "set spot = find_cover(position, 100); set count = 1; wait", IDLE, NULL, 1);
    assert_int_equal(known(RED, "count").integer, 1);
    assert_false(arena_is_clear(game.map, body_at(arena, RED).position, known(RED, "spot").vector));
    duel(lane(), "set spot = find_cover(front, 100); set count = 1", IDLE, NULL, 1);
    assert_int_equal(known(RED, "count").integer, 0);
}

TEST(a_body_walks_a_winding_path_at_its_speed) {
    scene_t scene = {0};
    add_floor(&scene, 0, 0, 100, 12, 0);
    for (int i = 1; i < 20; i++)
        add_block(&scene, (wits_vec3){5 * (float)i, 0, i % 2 ? 3 : 9}, (wits_vec3){1, 3, 10}, 0);
    arena_report_t report = duel(navmesh_of(scene), "go(front); set count = 1; wait", IDLE, NULL, 10);
    assert_near(metric_of(&report, "meters_walked"), 40, 1.5);
    play_for(arena, 30);
    assert_int_equal(known(RED, "count").integer, 1);
    assert_near(distance_in_plane(body_at(arena, RED).position, known(RED, "front").vector), 0, 0.01);
}

TEST(a_second_action_for_the_same_limb_fails_the_first) {
    duel(lane(), "parallel { sequence { invert { go(home) }; set count = 1; wait }; go(front) }", IDLE, NULL, 10);
    assert_int_equal(known(RED, "count").integer, 1);
    assert_near(distance_in_plane(body_at(arena, RED).position, known(RED, "front").vector), 0, 0.01);
}

static double stuck_after(const char *red, const char *const *settings, double seconds) {
    arena_report_t report = duel(lane(), red, IDLE, settings, seconds);
    return metric_of(&report, "stuck_agents");
}

TEST(stuck_counts_those_who_want_to_move_and_get_nowhere) {
    assert_true(stuck_after("go(front)", SETTINGS("speed=0"), 4.9) == 0);
    assert_true(stuck_after("go(front)", SETTINGS("speed=0"), 5.1) == 1);
    assert_true(stuck_after("force success { go(vec3(0, 50, 0)) }; wait 1s", NULL, 6) == 1);
    const char *dither = "go(front); repeat { parallel any { go(front + vec3(9, 0, 0)); wait 100ms }\n"
                         "parallel any { go(front - vec3(9, 0, 0)); wait 100ms } }";
    assert_true(stuck_after(dither, NULL, 20) == 1);
    assert_true(stuck_after("go(front); wait 6s; go(home)", NULL, 50) == 0);
    assert_true(stuck_after("go(front)", NULL, 50) == 0);
}

TEST(off_mesh_counts_a_body_that_is_not_on_the_ground) {
    arena_report_t report = duel(lane(), IDLE, IDLE, NULL, 1);
    assert_true(metric_of(&report, "off_mesh") == 0);
    arena_state(arena)->bodies[RED].facts.position.y += 0.5f;
    report = play_for(arena, 1);
    assert_true(metric_of(&report, "off_mesh") == 1);
    arena_state(arena)->bodies[BLUE].facts.position.z = 0;
    report = play_for(arena, 1);
    assert_true(metric_of(&report, "off_mesh") == 2);
}

TEST(absurd_arguments_harm_nothing) {
    const char *wild = "set spot = vec3(3e38, -3e38, 3e38)\n"
                       "force success { go(spot) }; face(spot); face(position)\n"
                       "force success { set spot = find_place(spot, -1) }\n"
                       "force success { set spot = find_cover(spot, 3e38) }\n"
                       "set spot = find_unseen(vec3(3e38, 3e38, 3e38)); go(spot); set count += 1";
    duel(lane(), wild, IDLE, NULL, 30);
    assert_true(known(RED, "count").integer > 0);
}

#define DUEL(name) cmocka_unit_test_teardown(name, end_duel)

RUN_TESTS(DUEL(neither_team_shoots_first), DUEL(a_team_wins_by_wiping_out_the_other_and_the_match_then_stands_still),
          DUEL(a_time_out_has_no_winner), DUEL(a_weapon_has_a_rate_a_magazine_a_range_and_a_spread),
          DUEL(healing_takes_time_and_stops_at_full_health), DUEL(a_mind_learns_nothing_of_an_enemy_it_cannot_see),
          DUEL(nobody_shoots_a_friend_or_through_a_wall), DUEL(a_shot_is_heard_roughly_and_only_within_earshot),
          DUEL(cover_is_hidden_and_there_is_none_in_the_open), DUEL(a_body_walks_a_winding_path_at_its_speed),
          DUEL(a_second_action_for_the_same_limb_fails_the_first),
          DUEL(stuck_counts_those_who_want_to_move_and_get_nowhere),
          DUEL(off_mesh_counts_a_body_that_is_not_on_the_ground), DUEL(absurd_arguments_harm_nothing))
