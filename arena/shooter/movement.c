// Legs and heads: the moves that `go` asks for, `jump` and `face`.
#include "match.h"

// A footstep to each meter. It takes a few, close together, to be sure of having heard someone.
#define FOOTSTEP_STRENGTH 0.4f
#define LONGEST_JUMP 10.0f
#define JUMP_SECONDS 0.8f
#define JUMP_HEIGHT 1.0f

void arena_read_moves(match_t *match) {
    wits_move *moves = match->batch_values;
    uint32_t count = 0;
    FOR_EACH_LIVING (body, match->state) match->batch_agents[count++] = body->agent;
    note_status(&match->arena, wits_get_moves(match->arena.world, match->batch_agents, moves, sizeof *moves, count));
    FOR_EACH_LIVING (body, match->state) scratch_of(match, body)->move = *moves++;
}

static planar_t velocity_of(const match_t *match, const body_t *body) {
    return arena_offset(match->arena.map, (wits_vec3){0}, scratch_of(match, body)->move.velocity);
}

static bool is_on_the_move(const wits_move *move) {
    return move->state == WITS_MOVE_WALKING || move->state == WITS_MOVE_YIELDING;
}

// The arena has no physics, so a body goes just where it wants to. The referee sees whether that is on the ground.
static void walk(match_t *match, body_t *body) {
    const rules_t *rules = rules_of(match, body);
    wits_vec3 next = scratch_of(match, body)->move.position;
    float meters_before = floorf(body->record.walked);
    body->record.walked += distance_between(body->facts.position, next);
    body->facts.position = next;
    if (floorf(body->record.walked) == meters_before) return;
    float speed = planar_length(velocity_of(match, body)), pace = speed < rules->speed ? speed / rules->speed : 1;
    arena_make_sound(match, body->agent, next, rules->footsteps * pace, FOOTSTEP_STRENGTH);
}

void arena_start_jump(match_t *match, body_t *body, const wits_request *request) {
    wits_nav_point landing;
    if (body->leap.seconds_left <= 0 && !body->facts.inside &&
        !wits_nav_nearest(arena_ground(match), &request->arguments[0].vector, SNAP_REACH, &landing) &&
        distance_between(body->facts.position, landing.position) <= LONGEST_JUMP)
        body->leap = (leap_t){body->facts.position, landing.position, JUMP_SECONDS, body->leap.count + 1};
    else
        arena_finish(match, body, LEGS, WITS_FAILURE);
}

// One who is in the air comes down, even if the jump is canceled.
static void fly(match_t *match, body_t *body) {
    leap_t *leap = &body->leap;
    leap->seconds_left = greater(leap->seconds_left - rules_of(match, body)->step_seconds, 0);
    float left = leap->seconds_left / JUMP_SECONDS;
    float drop = arena_upright(match->arena.map, leap->from).y - arena_upright(match->arena.map, leap->to).y;
    planar_t back = planar_scale(arena_offset(match->arena.map, leap->to, leap->from), left);
    body->facts.position =
        arena_shifted(match->arena.map, leap->to, back, left * (drop + 4 * JUMP_HEIGHT * (1 - left)));
    if (left == 0) arena_finish(match, body, LEGS, WITS_SUCCESS);
}

void arena_move_bodies(match_t *match) {
    FOR_EACH_LIVING (body, match->state) {
        if (body->leap.seconds_left > 0)
            fly(match, body);
        else if (is_on_the_move(&scratch_of(match, body)->move))
            walk(match, body);
    }
}

void arena_start_face(match_t *match, body_t *body, const wits_request *request) {
    planar_t offset = arena_offset(match->arena.map, body->facts.position, request->arguments[0].vector);
    body->turning_to = isfinite(planar_length(offset)) ? offset : body->facing;
}

static bool turn(body_t *body, const rules_t *rules, planar_t offset) {
    return arena_turn(&body->facing, offset, rules->turn);
}

// Aiming comes before a `face`, and that before looking where one is going.
void arena_turn_bodies(match_t *match) {
    FOR_EACH_LIVING (body, match->state) {
        const rules_t *rules = rules_of(match, body);
        wits_vec3 here = body->facts.position;
        scratch_t *scratch = scratch_of(match, body);
        if (scratch->is_aiming) {
            scratch->on_target = turn(body, rules, arena_offset(match->arena.map, here, scratch->aim));
        } else if (body->tickets[HEAD]) {
            if (turn(body, rules, body->turning_to)) arena_finish(match, body, HEAD, WITS_SUCCESS);
        } else if (scratch->move.state == WITS_MOVE_WALKING) {
            turn(body, rules, velocity_of(match, body));
        }
    }
}
