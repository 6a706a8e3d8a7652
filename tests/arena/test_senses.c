// What a body can and cannot learn of another in the arena: by sight, sound and hits, and by asking to shoot.
#include "arena/duel.h"

#define APART(red, blue) "red.starts=[vec3(" #red ",0,3)]", "blue.starts=[vec3(" #blue ",0,3)]"

static wits_prop red_believes(void) {
    return belief_of(arena, RED, BLUE_ENTITY);
}

static wits_prop blue_believes(void) {
    return belief_of(arena, BLUE, RED_ENTITY);
}

static void set_for(uint32_t index, wits_kind kind, const char *name, wits_value value) {
    assert_ok(wits_set(arena_world(arena), wits_find(game.program, kind, name), body_at(arena, index).agent, &value));
}

TEST(a_mind_learns_nothing_of_an_enemy_it_cannot_see) {
    duel(walled_lane(), IDLE, IDLE, NULL, 2);
    assert_true(!red_believes().entity && !blue_believes().entity);
    duel(lane(), IDLE, IDLE, SETTINGS("red.sight.range=10"), 1);
    assert_true(!red_believes().entity && blue_believes().is_visible);
    duel(lane(), IDLE, IDLE, SETTINGS(APART(5, 30), "sight.cone=120", "facings=[vec3(-1,0,0)]"), 1);
    assert_true(!red_believes().entity && blue_believes().is_hostile);
}

static uint32_t shots_at(wits_navmesh *navmesh, wits_entity target) {
    duel(navmesh, "shoot(foe)", IDLE, SETTINGS("red.size=2"), 0);
    set_for(RED, WITS_KIND_MEMORY, "foe", (wits_value){WITS_TYPE_ENTITY, .entity = target});
    return play_for(arena, 2).teams[RED].shots;
}

TEST(nobody_shoots_a_friend_or_through_a_wall) {
    enum { FRIEND = 2, ENEMY = 3, NOBODY = 4 };
    assert_true(shots_at(lane(), ENEMY) > 0);
    assert_int_equal(shots_at(walled_lane(), ENEMY), 0);
    assert_int_equal(shots_at(lane(), FRIEND), 0);
    assert_int_equal(shots_at(lane(), NOBODY), 0);
}

static uint32_t shots_at_unrecognized(const char *blue, const char *const *settings) {
    duel(lane(), "shoot(foe)", blue, settings, 0.1);
    set_for(RED, WITS_KIND_MEMORY, "foe", (wits_value){WITS_TYPE_ENTITY, .entity = BLUE_ENTITY});
    return play_for(arena, 2).teams[RED].shots;
}

TEST(asking_to_shoot_unmasks_nobody) {
    assert_true(shots_at_unrecognized(IDLE, NULL) > 0);
    assert_int_equal(shots_at_unrecognized("set disguise = reds; wait", NULL), 0);
    assert_int_equal(shots_at_unrecognized("set visibility = 0; wait", NULL), 0);
    assert_int_equal(shots_at_unrecognized(IDLE, SETTINGS("sight.notice_after=1min")), 0);
}

TEST(a_shot_is_heard_roughly_and_only_within_earshot) {
    duel(lane(), FIRE, IDLE, SETTINGS("blue.sight.range=0", "touch.range=0"), 2);
    assert_true(blue_believes().is_known && !blue_believes().is_identified);
    float error = distance_in_plane(blue_believes().position, body_at(arena, RED).position);
    assert_true(error > 0 && error < 4);
    duel(lane(), FIRE, IDLE, SETTINGS("blue.sight.range=0", "touch.range=0", "hearing.range=10"), 2);
    assert_true(!blue_believes().entity && known(BLUE, "hurt_at").integer > 0);
}

TEST(a_hit_is_felt_to_come_from_the_shooter) {
    duel(lane(), FIRE, IDLE, SETTINGS("blue.sight.range=0", "hearing.range=0"), 2);
    assert_true(blue_believes().is_hostile && !blue_believes().is_visible);
    assert_near(distance_in_plane(blue_believes().position, body_at(arena, RED).position), 0, 0.01);
}

TEST(footsteps_add_up_and_carry_farther_at_a_run) {
    const char *const *settings = SETTINGS("sight.range=0", "red.starts=[vec3(10,0,1)]", "blue.starts=[vec3(12,0,5)]");
    duel(lane(), "go(vec3(16, 0, 1)); wait", IDLE, settings, 0.5);
    assert_true(blue_believes().awareness > 0 && !blue_believes().is_known);
    play_for(arena, 1);
    assert_true(blue_believes().is_known);
    duel(lane(), "go(vec3(16, 0, 1), speed: 1.6); wait", IDLE, settings, 3);
    assert_int_equal(blue_believes().entity, 0);
}

static uint32_t steps_until_all_are_seen(const char *budget) {
    duel(lane(), IDLE, IDLE, SETTINGS("size=4", budget), 0);
    for (uint32_t steps = 0;; steps++) {
        uint32_t seen = 0;
        for (uint32_t i = 0; i < 8; i++) {
            for (wits_entity entity = 1; entity <= 8; entity++) seen += belief_of(arena, i, entity).is_visible;
        }
        if (seen == 8 * 7) return steps;
        require(play_for(arena, 0.025).outcome == ARENA_PLAYING, "only %u lines were ever clear", seen);
    }
}

TEST(a_ray_budget_delays_sight) {
    assert_int_equal(steps_until_all_are_seen("ray_budget=0"), 1);
    assert_in_range(steps_until_all_are_seen("ray_budget=4"), 8 * 7 / 4, 8 * 7 / 4 + 4);
}

TEST(a_thrown_object_is_heard_over_a_wall_and_then_recognized) {
    const char *look = "wait 3s; go(vec3(30.5, 0, 18)); wait";
    duel(walled_lane(), "throw(vec3(20, 0, 18)); wait", look, SETTINGS(APART(10, 30.5)), 1);
    assert_int_equal(body_at(arena, RED).object, 0);
    arena_report_t report = play_for(arena, 1.5);
    arena_body_t red = body_at(arena, RED);
    assert_true(red.object > BLUE_ENTITY && metric_of(&report, "throws") == 1);
    assert_near(distance_in_plane(red.object_position, (wits_vec3){20, 0, 18}), 0, 0.01);
    assert_true(belief_of(arena, BLUE, red.object).is_known && !belief_of(arena, BLUE, red.object).is_identified);
    assert_int_equal(blue_believes().entity, 0);
    play_for(arena, 5);
    assert_true(belief_of(arena, BLUE, red.object).is_identified && !belief_of(arena, BLUE, red.object).is_hostile);
}

TEST(a_body_throws_one_object_at_a_time_and_only_so_far) {
    arena_report_t report = duel(lane(), "throw(vec3(35, 0, 3))", IDLE, SETTINGS(APART(2, 38)), 5);
    assert_true(metric_of(&report, "throws") == 0);
    report = duel(lane(), "throw(vec3(17, 0, 3))", IDLE, SETTINGS(APART(2, 38), "facings=[vec3(1,0,0)]"), 4.9);
    assert_true(metric_of(&report, "throws") == 5);
    wits_stats stats = {.size = sizeof stats};
    assert_ok(wits_world_stats(arena_world(arena), &stats));
    assert_int_equal(stats.agents, 3);
}

RUN_TESTS(DUEL(a_mind_learns_nothing_of_an_enemy_it_cannot_see), DUEL(nobody_shoots_a_friend_or_through_a_wall),
          DUEL(asking_to_shoot_unmasks_nobody), DUEL(a_shot_is_heard_roughly_and_only_within_earshot),
          DUEL(a_hit_is_felt_to_come_from_the_shooter), DUEL(footsteps_add_up_and_carry_farther_at_a_run),
          DUEL(a_ray_budget_delays_sight), DUEL(a_thrown_object_is_heard_over_a_wall_and_then_recognized),
          DUEL(a_body_throws_one_object_at_a_time_and_only_so_far))
