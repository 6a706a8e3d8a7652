// The skirmish is decided, fairly and with nobody stuck, on its own level and on generated ones.
#include <inttypes.h>

#include "arena/game.h"

static arena_report_t expect_clean_win(const game_t *game, uint64_t seed) {
    arena_t *arena = start_match(game, seed);
    arena_report_t report = play_out(arena);
    require(report.winner, "seed %" PRIu64 " has no winner after %" PRIu64 " steps", seed, report.steps);
    require(metric_of(&report, "stuck_agents") == 0 && metric_of(&report, "off_mesh") == 0,
            "with seed %" PRIu64 " someone is stuck or off the mesh", seed);
    arena_destroy(arena);
    return report;
}

TEST(each_side_wins_about_half_on_the_depot) {
    game_t game = skirmish_on(depot(), NULL);
    uint32_t red_wins = 0;
    for (uint64_t seed = 1; seed <= 16; seed++) {
        arena_report_t report = expect_clean_win(&game, seed);
        red_wins += !strcmp(report.winner, "red");
        assert_true(metric_of(&report, "reloads") > 0);
        assert_true(metric_of(&report, "kills") == 16 - report.teams[0].alive - report.teams[1].alive);
    }
    assert_in_range(red_wins, 3, 13);
    free_game(&game);
}

TEST(teamwork_beats_the_same_soldiers_without_it) {
    game_t game = skirmish_on(depot(), SETTINGS("blue.teamwork=false"));
    uint32_t survivors[2] = {0};
    for (uint64_t seed = 1; seed <= 12; seed++) {
        arena_report_t report = expect_clean_win(&game, seed);
        for (uint32_t team = 0; team < 2; team++) survivors[team] += report.teams[team].alive;
    }
    assert_true(survivors[0] > survivors[1]);
    free_game(&game);
}

TEST(the_wounded_fall_back_and_heal) {
    game_t game = skirmish_on(depot(), NULL);
    uint32_t recoveries = 0;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        arena_t *arena = start_match(&game, seed);
        arena_body_t wounded[16] = {0};
        while (play_for(arena, 0.025).outcome == ARENA_PLAYING) {
            for (uint32_t i = 0; i < COUNT_OF(wounded); i++) {
                arena_body_t body = body_at(arena, i);
                if (!wounded[i].agent && body.health < 40) wounded[i] = body;
                if (!wounded[i].agent || body.health < 40) continue;
                recoveries += distance_in_plane(body.position, wounded[i].position) > 1;
                wounded[i].agent = 0;
            }
        }
        arena_destroy(arena);
    }
    assert_true(recoveries >= 4);
    free_game(&game);
}

// Flickering is going back, within a second, to a target who was in sight all along.
TEST(nobody_flickers_between_targets) {
    enum { SECOND = WITS_SECOND / ARENA_STEP };
    game_t game = skirmish_on(depot(), NULL);
    uint32_t changes = 0;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        arena_t *arena = start_match(&game, seed);
        struct {
            wits_entity target, dropped;
            uint32_t changed_at;
        } soldiers[16] = {0}, *soldier;
        for (uint32_t step = 1; play_for(arena, 0.025).outcome == ARENA_PLAYING; step++) {
            for (uint32_t i = 0; i < COUNT_OF(soldiers); i++) {
                if (!body_at(arena, i).agent) continue;
                soldier = &soldiers[i];
                wits_entity target = known_to(&game, arena, i, "enemy").entity;
                if (!belief_of(arena, i, soldier->dropped).is_visible) soldier->dropped = 0;
                if (target == soldier->target) continue;
                bool had_to = !belief_of(arena, i, soldier->target).is_visible;
                require(had_to || target != soldier->dropped || step - soldier->changed_at >= SECOND,
                        "with seed %" PRIu64 ", soldier %u flickers at step %u", seed, i, step);
                changes += !had_to;
                soldier->dropped = soldier->target;
                soldier->target = target;
                soldier->changed_at = step;
            }
        }
        arena_destroy(arena);
    }
    assert_in_range(changes, 1, 4 * 16); // of their own accord, less than once each in a match
    free_game(&game);
}

TEST(it_is_decided_on_a_ray_budget) {
    game_t game = skirmish_on(depot(), SETTINGS("ray_budget=8"));
    for (uint64_t seed = 1; seed <= 3; seed++) expect_clean_win(&game, seed);
    free_game(&game);
}

TEST(it_is_decided_in_generated_buildings) {
    for (uint64_t seed = 1; seed <= 6; seed++) {
        game_t game = skirmish_on(navmesh_of(make_building(seed, 1 + seed % 3)), NULL);
        expect_clean_win(&game, seed);
        free_game(&game);
    }
}

TEST(it_is_decided_in_a_closet_and_on_a_plain) {
    const float sides[] = {7, 300};
    for (uint32_t i = 0; i < COUNT_OF(sides); i++) {
        game_t game = skirmish_on(field(sides[i], sides[i]), NULL);
        expect_clean_win(&game, 1);
        free_game(&game);
    }
}

TEST(it_is_decided_with_z_up) {
    scene_t scene = make_building(1, 2);
    for (wits_vec3 *vertex = scene.vertices; vertex < scene.vertices + scene.vertex_count; vertex++)
        *vertex = (wits_vec3){vertex->x, -vertex->z, vertex->y};
    scene.settings.up = WITS_NAV_UP_Z;
    game_t game = skirmish_on(navmesh_of(scene), NULL);
    expect_clean_win(&game, 1);
    free_game(&game);
}

TEST(one_soldier_finds_an_enemy_who_neither_moves_nor_fires) {
    for (uint64_t seed = 1; seed <= 4; seed++) {
        game_t game = skirmish_on(seed % 2 ? depot() : navmesh_of(make_building(seed, 3)),
                                  SETTINGS("size=1", "blue.speed=0", "blue.sight.range=0"));
        arena_t *arena = start_match(&game, seed);
        arena_report_t report = play_out(arena);
        require(report.winner && report.teams[1].shots == 0, "blue was not found with seed %" PRIu64, seed);
        arena_destroy(arena);
        free_game(&game);
    }
}

TEST(a_setting_for_one_team_decides_the_match) {
    game_t game = skirmish_on(depot(), SETTINGS("blue.damage=50"));
    for (uint64_t seed = 1; seed <= 4; seed++) assert_string_equal(expect_clean_win(&game, seed).winner, "blue");
    free_game(&game);
}

static void expect_bases(wits_navmesh *navmesh, float height, float least_apart) {
    game_t game = skirmish_on(navmesh, NULL);
    arena_t *arena = start_match(&game, 1);
    for (uint32_t i = 0; i < 8; i++) {
        wits_vec3 red = body_at(arena, i).position, blue = body_at(arena, 8 + i).position;
        assert_near(red.y, height, 0.01);
        assert_near(blue.y, height, 0.01);
        assert_true(distance_in_plane(red, blue) > least_apart);
    }
    arena_destroy(arena);
    free_game(&game);
}

TEST(the_bases_are_far_apart_and_not_on_a_roof_or_under_the_level) {
    expect_bases(depot(), 0, 70);

    scene_t roofed = {0};
    add_floor(&roofed, 0, 0, 40, 30, 0);
    add_floor(&roofed, -2, -2, 42, 32, 5);
    expect_bases(navmesh_of(roofed), 0, 30);

    scene_t floating = {0};
    add_floor(&floating, -20, -20, 60, 50, -10);
    add_floor(&floating, 0, 0, 40, 30, 0);
    for (int i = 1; i < 7; i++) add_block(&floating, (wits_vec3){6 * (float)i, 0, 15}, (wits_vec3){1, 3, 1}, 0);
    expect_bases(navmesh_of(floating), 0, 30);
}

RUN_TESTS(CASE(each_side_wins_about_half_on_the_depot), CASE(teamwork_beats_the_same_soldiers_without_it),
          CASE(the_wounded_fall_back_and_heal), CASE(nobody_flickers_between_targets),
          CASE(it_is_decided_on_a_ray_budget), CASE(it_is_decided_in_generated_buildings),
          CASE(it_is_decided_in_a_closet_and_on_a_plain), CASE(it_is_decided_with_z_up),
          CASE(one_soldier_finds_an_enemy_who_neither_moves_nor_fires), CASE(a_setting_for_one_team_decides_the_match),
          CASE(the_bases_are_far_apart_and_not_on_a_roof_or_under_the_level))
