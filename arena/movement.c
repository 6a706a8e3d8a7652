// Legs and heads: `go` and `face`.
#include <string.h>

#include "match.h"

// A footstep to each metre. It takes a few, close together, to be sure of having heard someone.
#define FOOTSTEP_STRENGTH 0.4f
// A shorter offset has no direction.
#define NO_DISTANCE 1e-3f

void arena_record_route(match_t *match, const body_t *body) {
    const route_t *route = &body->route;
    wits_vec3 points[ROUTE_LENGTH];
    uint32_t count = 0;
    for (uint32_t i = route->next; body->tickets[LEGS] && i < route->count; i++)
        points[count++] = route->waypoints[i].position;
    note_status(match, wits_record_path(match->world, body->agent, points, count));
}

static bool plan_route(match_t *match, body_t *body) {
    route_t *route = &body->route;
    wits_nav_path path = {.size = sizeof path};
    wits_status status = wits_nav_find_path(match->query, &body->ground, &route->goal, &path);
    if (status == WITS_ERROR_MEMORY) note_status(match, status);
    if (status) return false;
    // The first waypoint is where the body stands.
    route->reaches_goal = path.count - 1 <= ROUTE_LENGTH;
    route->count = route->reaches_goal ? path.count - 1 : ROUTE_LENGTH;
    route->next = 0;
    memcpy(route->waypoints, path.waypoints + 1, route->count * sizeof *route->waypoints);
    arena_record_route(match, body);
    return true;
}

static void refuse_route(match_t *match, body_t *body) {
    body->route.refused = true;
    arena_finish(match, body, LEGS, WITS_FAILURE);
}

void arena_start_go(match_t *match, body_t *body, const wits_request *request) {
    float pace = request->argument_count > 1 ? request->arguments[1].number : 1;
    body->route = (route_t){.pace = pace > 1 ? 1 : pace > 0 ? pace : 0};
    if (!arena_snap(match->map, request->arguments[0].vector, &body->route.goal) || !plan_route(match, body))
        refuse_route(match, body);
}

static void walk(match_t *match, body_t *body) {
    route_t *route = &body->route;
    uint32_t heading_for = route->next;
    const rules_t *rules = rules_of(match, body);
    float stride = rules->speed * route->pace * STEP_SECONDS, meters_before = floorf(body->record.walked);
    note_status(match,
                wits_nav_follow(match->query, &body->ground, route->waypoints, route->count, &route->next, stride));
    body->record.walked += distance_between(body->facts.position, body->ground.position);
    body->facts.position = body->ground.position;
    if (floorf(body->record.walked) > meters_before)
        arena_make_sound(match, body->agent, body->facts.position, rules->footsteps * route->pace, FOOTSTEP_STRENGTH);
    if (route->next != heading_for) arena_record_route(match, body);
    if (route->next < route->count) return;
    if (route->reaches_goal)
        arena_finish(match, body, LEGS, WITS_SUCCESS);
    else if (!plan_route(match, body))
        refuse_route(match, body);
}

void arena_move_bodies(match_t *match) {
    FOR_EACH_LIVING (body, match->state) {
        if (body->tickets[LEGS]) walk(match, body);
    }
}

void arena_start_face(match_t *match, body_t *body, const wits_request *request) {
    planar_t offset = arena_offset(match->map, body->facts.position, request->arguments[0].vector);
    body->turning_to = isfinite(planar_length(offset)) ? offset : body->facing;
}

// Turns by at most a step's worth, and says whether that was enough.
static bool turn(body_t *body, const rules_t *rules, planar_t offset) {
    float length = planar_length(offset);
    if (length < NO_DISTANCE) return true;
    planar_t from = body->facing, wanted = planar_scale(offset, 1 / length);
    if (planar_dot(from, wanted) >= rules->turn.x) {
        body->facing = wanted;
        return true;
    }
    float cosine = rules->turn.x, sine = planar_cross(from, wanted) < 0 ? -rules->turn.z : rules->turn.z;
    planar_t turned = {from.x * cosine - from.z * sine, from.x * sine + from.z * cosine};
    body->facing = planar_scale(turned, 1 / planar_length(turned));
    return false;
}

// Aiming comes before a `face`, and that before looking where one is going.
void arena_turn_bodies(match_t *match) {
    FOR_EACH_LIVING (body, match->state) {
        const rules_t *rules = rules_of(match, body);
        wits_vec3 here = body->facts.position;
        scratch_t *scratch = scratch_of(match, body);
        if (scratch->is_aiming) {
            scratch->on_target = turn(body, rules, arena_offset(match->map, here, scratch->aim));
        } else if (body->tickets[HEAD]) {
            if (turn(body, rules, body->turning_to)) arena_finish(match, body, HEAD, WITS_SUCCESS);
        } else if (body->tickets[LEGS]) {
            turn(body, rules, arena_offset(match->map, here, body->route.waypoints[body->route.next].position));
        }
    }
}
