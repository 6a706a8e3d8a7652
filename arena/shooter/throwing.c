// `throw`: an object is lobbed over whatever is in the way, and is an agent with no mind from when it lands.
#include "match.h"

#define FLIGHT_SPEED 15.0f
// Rays go from eye to eye, so this is how much of it sticks up.
#define OBJECT_HEIGHT 0.2f

void arena_start_throw(match_t *match, body_t *body, const wits_request *request) {
    wits_nav_point ground;
    if (!body->missile.lands_at && arena_snap(match->arena.map, request->arguments[0].vector, &ground) &&
        distance_between(body->facts.position, ground.position) <= own_rules_of(match, body)->throw_range)
        body->missile.aim = ground.position;
    else
        arena_finish(match, body, HANDS, WITS_FAILURE);
}

void arena_throw(match_t *match, body_t *body) {
    if (!scratch_of(match, body)->on_target) return;
    missile_t *missile = &body->missile;
    float seconds = distance_between(body->facts.position, missile->aim) / FLIGHT_SPEED;
    missile->bound_for = missile->aim;
    missile->lands_at = time_of(match) + (wits_duration)(seconds * (float)WITS_SECOND);
    missile->throws++;
    arena_finish(match, body, HANDS, WITS_SUCCESS);
}

static void write_fact(match_t *match, const missile_t *missile, uint32_t fact, wits_value value) {
    wits_id id = match->arena.scenario->facts[fact];
    if (id) note_status(&match->arena, wits_set(match->arena.world, id, missile->agent, &value));
}

// Each has an entity of its own, or one who had seen the last would know this one by its sound.
static void land(match_t *match, missile_t *missile, const rules_t *rules) {
    // An edit may have removed the character, and with it the last one's agent.
    if (missile->agent) wits_despawn(match->arena.world, missile->agent);
    missile->agent = 0;
    missile->lands_at = 0;
    missile->position = missile->bound_for;
    missile->entity = next_entity(match);
    if (rules->object)
        note_status(&match->arena, wits_spawn(match->arena.world, rules->object, &missile->entity, &missile->agent, 1));
    if (!missile->agent) return;
    write_fact(match, missile, FACT_POSITION, (wits_value){WITS_TYPE_VEC3, .vector = missile->position});
    write_fact(match, missile, FACT_EYE_HEIGHT, (wits_value){WITS_TYPE_FLOAT, .number = OBJECT_HEIGHT});
    arena_make_sound(match, missile->agent, missile->position, rules->landing_loudness, 1);
}

void arena_land_objects(match_t *match) {
    for (body_t *body = match->state->bodies; body < match->state->bodies + match->state->body_count; body++) {
        if (body->missile.lands_at && time_of(match) >= body->missile.lands_at)
            land(match, &body->missile, own_rules_of(match, body));
    }
}

void arena_record_objects(match_t *match) {
    for (const body_t *body = match->state->bodies; body < match->state->bodies + match->state->body_count; body++) {
        if (body->missile.agent)
            wits_record_positions(match->arena.world, &body->missile.agent, &body->missile.position, 1);
    }
}
