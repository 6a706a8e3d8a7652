// Hands and wounds: `shoot`, `strike`, `reload` and `heal`, damage and death.
#include "match.h"

// A round hits if it passes this near.
#define TARGET_RADIUS 0.4f
// How many times wider the spread is on the move.
#define WALKING_SPREAD 2.0f

void arena_start_shoot(match_t *match, body_t *body, const wits_request *request) {
    body->weapon.target = request->arguments[0].entity;
    if (!body->facts.ammo) arena_finish(match, body, HANDS, WITS_FAILURE);
}

void arena_start_strike(match_t *match, body_t *body, const wits_request *request) {
    body->weapon.target = request->arguments[0].entity;
    if (body->facts.inside) arena_finish(match, body, HANDS, WITS_FAILURE);
}

void arena_start_reload(match_t *match, body_t *body, const wits_request *request) {
    (void)request;
    body->weapon.reloaded_at = time_of(match) + rules_of(match, body)->reload_time;
}

void arena_start_heal(match_t *match, body_t *body, const wits_request *request) {
    (void)request;
    if (own_rules_of(match, body)->healing == 0) arena_finish(match, body, HANDS, WITS_FAILURE);
}

static float reach_of(const match_t *match, const body_t *body) {
    const rules_t *rules = rules_of(match, body);
    return body->hands == VERB_STRIKE ? rules->strike_reach : rules->range;
}

// Whether a body shoots, and which way it turns, go by its beliefs alone. Otherwise asking to shoot would tell it where
// someone is, or who is in disguise.
static bool find_target(match_t *match, const body_t *body, wits_vec3 *position) {
    wits_prop target;
    if (!arena_get_belief(&match->arena, body->agent, body->weapon.target, &target)) return false;
    *position = target.position;
    return target.is_visible && target.is_hostile &&
           distance_between(body->facts.position, target.position) <= reach_of(match, body);
}

void arena_take_aim(match_t *match) {
    FOR_EACH_LIVING (body, match->state) {
        if (!body->tickets[HANDS]) continue;
        scratch_t *scratch = scratch_of(match, body);
        if (body->hands == VERB_THROW) {
            scratch->is_aiming = true;
            scratch->aim = body->missile.aim;
        } else if (body->hands == VERB_SHOOT || body->hands == VERB_STRIKE) {
            scratch->is_aiming = find_target(match, body, &scratch->aim);
            if (!scratch->is_aiming) arena_finish(match, body, HANDS, WITS_FAILURE);
        }
    }
}

// The truth decides this. Under a ray budget, a target may be believed visible for a while after it has gone behind a
// wall.
static bool hits(const match_t *match, const body_t *body, const body_t *target, float stray) {
    wits_vec3 from = body->facts.position, to = target->facts.position;
    float miss = wits_sin(stray) * distance_between(from, to) + distance_between(scratch_of(match, body)->aim, to);
    return target->team != body->team && miss <= TARGET_RADIUS && arena_is_clear(match->arena.map, from, to);
}

// To aim at a vehicle is to aim at its driver.
static body_t *target_of(const match_t *match, const body_t *body) {
    const vehicle_t *vehicle = vehicle_of(match, body->weapon.target);
    return body_of(match, vehicle ? vehicle->facts.driver : body->weapon.target);
}

static void strike(match_t *match, body_t *body) {
    const rules_t *rules = rules_of(match, body);
    if (!scratch_of(match, body)->on_target || time_of(match) < body->weapon.ready_at) return;
    body->weapon.ready_at = time_of(match) + rules->strike_interval;
    body_t *target = target_of(match, body);
    if (target && hits(match, body, target, 0)) {
        scratch_of(match, target)->damage += rules->strike_damage;
        scratch_of(match, target)->hit_by = body;
        body->record.strikes++;
        arena_feel_hit(match, target, body);
    }
    arena_finish(match, body, HANDS, WITS_SUCCESS);
}

static void shoot(match_t *match, body_t *body) {
    const rules_t *rules = rules_of(match, body);
    if (!scratch_of(match, body)->on_target || time_of(match) < body->weapon.ready_at) return;
    body->facts.ammo--;
    body->weapon.ready_at = time_of(match) + rules->shot_interval;
    body->record.shots++;
    arena_make_sound(match, body->agent, body->facts.position, rules->shot_loudness, 1);
    float stray =
        rules->spread * DEGREE * (scratch_of(match, body)->move.state ? WALKING_SPREAD : 1) * roll(&body->random);
    body_t *target = target_of(match, body);
    if (target) target->facts.fired_on_at = time_of(match);
    if (target && hits(match, body, target, stray)) {
        scratch_of(match, target)->damage += rules->damage;
        scratch_of(match, target)->hit_by = body;
        body->record.hits++;
        arena_feel_hit(match, target, body);
    }
    arena_finish(match, body, HANDS, WITS_SUCCESS);
}

static void reload(match_t *match, body_t *body) {
    if (time_of(match) < body->weapon.reloaded_at) return;
    body->facts.ammo = rules_of(match, body)->magazine;
    body->record.reloads++;
    arena_finish(match, body, HANDS, WITS_SUCCESS);
}

static void heal(match_t *match, body_t *body) {
    const rules_t *rules = own_rules_of(match, body);
    body->facts.health += rules->healing * rules->step_seconds;
    if (body->facts.health < rules->max_health) return;
    body->facts.health = rules->max_health;
    arena_finish(match, body, HANDS, WITS_SUCCESS);
}

void arena_use_hands(match_t *match) {
    FOR_EACH_LIVING (body, match->state) {
        if (!body->tickets[HANDS]) continue;
        if (body->hands == VERB_SHOOT) shoot(match, body);
        if (body->hands == VERB_STRIKE) strike(match, body);
        if (body->hands == VERB_RELOAD) reload(match, body);
        if (body->hands == VERB_HEAL) heal(match, body);
        if (body->hands == VERB_THROW) arena_throw(match, body);
    }
}

// All of a step's rounds land together, so one who is killed in it has still fired.
void arena_deal_damage(match_t *match) {
    FOR_EACH_LIVING (body, match->state) {
        float damage = scratch_of(match, body)->damage;
        if (damage == 0) continue;
        body->facts.hurt_at = body->facts.fired_on_at = time_of(match);
        if (arena_shield(match, body, damage)) continue;
        body->facts.health -= damage;
        if (body->facts.health > 0) continue;
        note_status(&match->arena, wits_despawn(match->arena.world, body->agent));
        body->facts.health = 0;
        body->agent = 0;
        arena_note_death(&match->arena, entity_of(match, body), body->team, body->facts.position,
                         &scratch_of(match, body)->hit_by->facts.position);
        arena_tell_of_fall(match, body);
    }
}
