// What the trigger and the reload button do; wounds, falling and getting up.
#include "match.h"

// So many seconds of overtime add one to the wait to respawn, or two even teams could trade lives for ever.
#define OVERTIME_RATIO 5
// A round hits if it passes this near.
#define TARGET_RADIUS 0.4f
// Of full health.
#define REVIVED_HEALTH 0.5f

// The first enemy along the way that the body faces. A pad has no pitch, so a round finds its own height.
static body_t *trace(const match_t *match, const body_t *shooter) {
    const arena_map_t *map = match->arena.map;
    body_t *hit = NULL;
    float nearest = rules_of(match, shooter)->range;
    FOR_EACH_BODY (body, match->state) {
        if (body->team == shooter->team || body->life != STANDING) continue;
        float distance = distance_between(shooter->facts.position, body->facts.position);
        if (distance > nearest) continue;
        planar_t offset = arena_offset(map, shooter->facts.position, body->facts.position);
        if (planar_dot(shooter->facing, offset) >= 0 && fabsf(planar_cross(shooter->facing, offset)) <= TARGET_RADIUS &&
            arena_is_clear(map, shooter->facts.position, body->facts.position))
            nearest = distance, hit = body;
    }
    return hit;
}

static void wound(match_t *match, body_t *body, const body_t *shooter) {
    const rules_t *rules = rules_of(match, shooter);
    scratch_t *scratch = scratch_of(match, body);
    const body_t *other = body_of(match, scratch->attacker);
    wits_vec3 here = body->facts.position;
    scratch->damage += is_turret(match, shooter) ? rules->turret_damage : rules->damage;
    if (!other || distance_between(here, shooter->facts.position) < distance_between(here, other->facts.position))
        scratch->attacker = entity_of(match, shooter);
    tally_of(match, shooter)->hits++;
    tally_of(match, shooter)->effects[ENGINEER] += is_turret(match, shooter);
    arena_reveal(&match->arena, rules->touch, body->agent, shooter->agent, shooter->facts.position);
}

// A turret never runs out.
static void fire(match_t *match, body_t *body) {
    const rules_t *rules = rules_of(match, body);
    body->facts.ammo -= !is_turret(match, body);
    body->weapon.ready_at = time_of(match) + rules->shot_interval;
    scratch_of(match, body)->has_fired = true;
    tally_of(match, body)->shots++;
    arena_emit_sound(&match->arena, rules->hearing, body->agent, body->facts.position, rules->loudness, 1);
    body_t *hit = trace(match, body);
    if (hit) wound(match, hit, body);
}

// A reload, once begun, goes on by itself.
static void use_weapon(match_t *match, body_t *body) {
    const rules_t *rules = rules_of(match, body);
    weapon_t *weapon = &body->weapon;
    if (weapon->reloaded_at) {
        if (time_of(match) < weapon->reloaded_at) return;
        weapon->reloaded_at = 0;
        body->facts.ammo = rules->magazine;
    } else if (body->pad.buttons & ARENA_RELOAD && body->facts.ammo < rules->magazine) {
        weapon->reloaded_at = time_of(match) + rules->reload_time;
    } else if (body->pad.buttons & ARENA_FIRE && body->facts.ammo && time_of(match) >= weapon->ready_at) {
        fire(match, body);
    }
}

void warzone_use_weapons(match_t *match) {
    FOR_EACH_BODY (body, match->state) {
        if (body->life == STANDING) use_weapon(match, body);
    }
}

void warzone_stand_up(match_t *match, body_t *body, float health) {
    body->life = STANDING;
    body->facts.alive = true;
    body->facts.health = health;
    body->record.progress.anchor = body->facts.position;
    body->record.progress.stalled = 0;
    match->state->news |= NEWS_OF_FALLEN;
    warzone_set_gait(match, body);
}

// The killer may have fallen, or been wrecked, earlier in this phase.
static void fall(match_t *match, body_t *body) {
    state_t *state = match->state;
    body_t *killer = &state->bodies[scratch_of(match, body)->attacker - 1];
    contender_t contender = warzone_contender(match, body);
    body->life = FALLEN;
    body->facts.alive = false;
    wits_duration overtime =
        time_of(match) > match->rules->overtime_at ? time_of(match) - match->rules->overtime_at : 0;
    body->respawns_at = time_of(match) + rules_of(match, body)->respawn_after + overtime / OVERTIME_RATIO;
    body->weapon = (weapon_t){0};
    killer->record.kills++;
    tally_of(match, killer)->kills++;
    state->news |= NEWS_OF_FALLEN;
    if (body->facts.class != TACTICIAN) warzone_end_ability(match, body);
    warzone_set_gait(match, body);
    contest_note_kill(&state->contest, index_of(match, body), &contender);
    arena_note_death(&match->arena, entity_of(match, body), body->team, body->facts.position, &killer->facts.position);
}

static void take_damage(match_t *match, body_t *body, float damage) {
    if (is_in_force(body, ASSAULT)) damage *= 1 - rules_of(match, body)->boost_armor;
    body->facts.hurt_at = time_of(match);
    body->facts.health = greater(body->facts.health - damage, 0);
    if (body->facts.health > 0) return;
    if (is_turret(match, body))
        warzone_remove(match, body);
    else
        fall(match, body);
}

// All of a step's rounds land together, so one who falls in it has still fired.
void warzone_deal_damage(match_t *match) {
    FOR_EACH_BODY (body, match->state) {
        const rules_t *rules = rules_of(match, body);
        const scratch_t *scratch = scratch_of(match, body);
        if (scratch->attacker)
            take_damage(match, body, scratch->damage);
        else if (scratch->is_revived)
            warzone_stand_up(match, body, REVIVED_HEALTH * rules->max_health);
        else if (body->life == STANDING && !is_turret(match, body) &&
                 body->facts.hurt_at <= time_of(match) - rules->recover_after)
            body->facts.health = lesser(body->facts.health + rules->recovery * rules->step_seconds, rules->max_health);
    }
}
