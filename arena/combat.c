// Hands and wounds: `shoot`, `reload` and `heal`, damage and death.
#include "match.h"

// A round hits if it passes this near.
#define TARGET_RADIUS 0.4f
// How many times wider the spread is on the move.
#define WALKING_SPREAD 2.0f

void arena_start_shoot(match_t *match, body_t *body, const wits_request *request) {
    body->weapon.target = request->arguments[0].entity;
    if (!body->facts.ammo) arena_finish(match, body, HANDS, WITS_FAILURE);
}

void arena_start_reload(match_t *match, body_t *body, const wits_request *request) {
    (void)request;
    body->weapon.reloaded_at = time_of(match) + rules_of(match, body)->reload_time;
}

void arena_start_heal(match_t *match, body_t *body, const wits_request *request) {
    (void)request;
    if (rules_of(match, body)->healing == 0) arena_finish(match, body, HANDS, WITS_FAILURE);
}

// A body aims only at what it sees. Otherwise asking to shoot would reveal where anyone is.
void arena_check_targets(match_t *match) {
    FOR_EACH_LIVING (body, match->state) {
        if (!body->tickets[HANDS] || body->hands != VERB_SHOOT) continue;
        body_t *target = body_of(match, body->weapon.target);
        if (target && target->team != body->team &&
            distance_between(body->facts.position, target->facts.position) <= rules_of(match, body)->range &&
            arena_can_see(match, body, target->facts.position))
            scratch_of(match, body)->target = target;
        else
            arena_finish(match, body, HANDS, WITS_FAILURE);
    }
}

static void shoot(match_t *match, body_t *body) {
    const rules_t *rules = rules_of(match, body);
    scratch_t *scratch = scratch_of(match, body);
    if (!scratch->on_target || time_of(match) < body->weapon.ready_at) return;
    scratch->fired = true;
    body->facts.ammo--;
    body->weapon.ready_at = time_of(match) + rules->shot_interval;
    body->record.shots++;
    float stray = rules->spread * DEGREE * (body->tickets[LEGS] ? WALKING_SPREAD : 1) * roll(&body->random);
    if (wits_sin(stray) * distance_between(body->facts.position, scratch->target->facts.position) <= TARGET_RADIUS) {
        scratch_of(match, scratch->target)->damage += rules->damage;
        body->record.hits++;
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
    const rules_t *rules = rules_of(match, body);
    body->facts.health += rules->healing * STEP_SECONDS;
    if (body->facts.health < rules->max_health) return;
    body->facts.health = rules->max_health;
    arena_finish(match, body, HANDS, WITS_SUCCESS);
}

void arena_use_hands(match_t *match) {
    FOR_EACH_LIVING (body, match->state) {
        if (!body->tickets[HANDS]) continue;
        if (body->hands == VERB_SHOOT) shoot(match, body);
        if (body->hands == VERB_RELOAD) reload(match, body);
        if (body->hands == VERB_HEAL) heal(match, body);
    }
}

// All of a step's rounds land together, so one who is killed in it has still fired.
void arena_deal_damage(match_t *match) {
    FOR_EACH_LIVING (body, match->state) {
        float damage = scratch_of(match, body)->damage;
        if (damage == 0) continue;
        body->facts.hurt_at = time_of(match);
        body->facts.health -= damage;
        if (body->facts.health > 0) continue;
        note_status(match, wits_despawn(match->world, body->agent));
        body->facts.health = 0;
        body->agent = 0;
    }
}
