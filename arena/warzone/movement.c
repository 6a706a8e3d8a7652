// What the sticks do: turning, and walking along the ground.
#include "match.h"

// It takes a few footsteps, close together, to be sure of having heard someone.
#define FOOTSTEP_STRENGTH 0.5f
#define METERS_A_FOOTSTEP 2.0f

float warzone_top_speed(const match_t *match, const body_t *body) {
    const rules_t *rules = rules_of(match, body);
    if (body->life != STANDING || is_turret(match, body)) return 0;
    return is_in_force(body, ASSAULT) ? rules->speed * rules->boost_speed : rules->speed;
}

// The fallen and turrets are walked over, as they would block a doorway for good.
void warzone_set_gait(match_t *match, const body_t *body) {
    const rules_t *rules = rules_of(match, body);
    wits_value speed = {WITS_TYPE_FLOAT, .number = warzone_top_speed(match, body)}, nothing = {.type = WITS_TYPE_FLOAT};
    bool is_in_the_way = body->life == STANDING && !is_turret(match, body);
    warzone_set(match, rules->speed_parameter, body->agent,
                is_in_the_way && !is_in_force(body, ASSAULT) ? NULL : &speed);
    warzone_set(match, rules->radius_parameter, body->agent, is_in_the_way ? NULL : &nothing);
}

void warzone_turn_bodies(match_t *match) {
    FOR_EACH_BODY (body, match->state) {
        if (body->life == STANDING)
            arena_turn(&body->facing, planar_of(match, body->pad.look), rules_of(match, body)->turn);
    }
}

static void walk(match_t *match, body_t *body) {
    const rules_t *rules = rules_of(match, body);
    planar_t stick = planar_of(match, body->pad.move);
    float push = planar_length(stick), stride = warzone_top_speed(match, body) * rules->step_seconds;
    if (!(push > 0 && stride > 0)) return;
    wits_vec3 target =
        arena_shifted(match->arena.map, body->facts.position, planar_scale(stick, stride / greater(push, 1)), 0);
    note_status(&match->arena, wits_nav_move(match->arena.query, &body->ground, &target));
    float meters = distance_between(body->facts.position, body->ground.position);
    body->facts.position = body->ground.position;
    tally_of(match, body)->walked += meters;
    if (is_in_force(body, ASSAULT)) tally_of(match, body)->effects[ASSAULT] += meters;
    if ((body->stride += meters) < METERS_A_FOOTSTEP) return;
    body->stride = 0;
    arena_emit_sound(&match->arena, rules->hearing, body->agent, body->facts.position,
                     rules->footsteps * lesser(push, 1), FOOTSTEP_STRENGTH);
}

void warzone_move_bodies(match_t *match) {
    FOR_EACH_SOLDIER (body, match->state) walk(match, body);
}
