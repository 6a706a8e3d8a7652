// The six classes, and what the ability button does for each.
#include "match.h"
#include "wits/relations.h"

// Whether a disguise has fooled anyone is asked so often.
#define FOOLING_PERIOD (WITS_SECOND / 2)
// The cosine of 45 degrees.
#define FULL_VIEW 0.7071f

// Each says whether it could be done.
typedef bool ability_function_t(match_t *match, body_t *body);

static bool is_standing_within(const body_t *other, const body_t *body, float range) {
    return other->life == STANDING && distance_between(other->facts.position, body->facts.position) <= range;
}

// It passes over turrets and saboteurs. The teammates within its range are shown what it finds.
static bool scan(match_t *match, body_t *scout) {
    const rules_t *rules = rules_of(match, scout);
    FOR_EACH_SOLDIER (enemy, match->state) {
        if (enemy->team == scout->team || enemy->facts.class == SABOTEUR ||
            !is_standing_within(enemy, scout, rules->scan_range))
            continue;
        tally_of(match, scout)->effects[SCOUT]++;
        FOR_EACH_SOLDIER (mate, match->state) {
            if (mate->team == scout->team && is_standing_within(mate, scout, rules->scan_range))
                arena_reveal(&match->arena, rules->radar, mate->agent, enemy->agent, enemy->facts.position);
        }
    }
    return true;
}

static bool begin(match_t *match, body_t *body) {
    body->ability.ends_at = time_of(match) + rules_of(match, body)->lasts[body->facts.class];
    return true;
}

static bool place_beacon(match_t *match, body_t *body) {
    body->ability.beacon = body->ground;
    return begin(match, body);
}

static bool boost(match_t *match, body_t *body) {
    begin(match, body);
    warzone_set_gait(match, body);
    return true;
}

static bool build_turret(match_t *match, body_t *body) {
    if (rules_of(match, body)->turret) warzone_raise_turret(match, body);
    return turret_of(match, body)->agent != 0;
}

static bool revive(match_t *match, body_t *medic) {
    const body_t *patient = NULL;
    float nearest = rules_of(match, medic)->revive_reach;
    FOR_EACH_SOLDIER (body, match->state) {
        if (body->team != medic->team || body->life != FALLEN || scratch_of(match, body)->is_revived) continue;
        float distance = distance_between(body->facts.position, medic->facts.position);
        if (distance <= nearest && arena_is_clear(match->arena.map, medic->facts.position, body->facts.position))
            nearest = distance, patient = body;
    }
    if (!patient) return false;
    scratch_of(match, patient)->is_revived = true;
    tally_of(match, medic)->effects[MEDIC]++;
    return true;
}

// Nobody is fooled by one who fires, works at a site, or has a marker over his head.
static bool gives_himself_away(const match_t *match, const body_t *body) {
    return scratch_of(match, body)->has_fired || body->pad.buttons & ARENA_USE || body->facts.is_carrier ||
           body->facts.is_target;
}

static bool put_on_disguise(match_t *match, body_t *body) {
    if (match->rules->impostors <= 0 || gives_himself_away(match, body)) return false;
    wits_value guise = {WITS_TYPE_ENUM, .integer = match->rules->impostors};
    warzone_set(match, match->rules->disguise_fact, body->agent, &guise);
    body->ability.has_fooled = false;
    body->ability.onlooker = 0;
    return begin(match, body);
}

static ability_function_t *const abilities[CLASS_COUNT] = {
    [SCOUT] = scan,   [TACTICIAN] = place_beacon,   [ASSAULT] = boost, [ENGINEER] = build_turret,
    [MEDIC] = revive, [SABOTEUR] = put_on_disguise,
};

void warzone_end_ability(match_t *match, body_t *body) {
    if (!body->ability.ends_at) return;
    body->ability.ends_at = 0;
    if (body->facts.class == ASSAULT) warzone_set_gait(match, body);
    if (body->facts.class == SABOTEUR) warzone_set(match, match->rules->disguise_fact, body->agent, NULL);
}

void warzone_take_class(match_t *match, body_t *body) {
    if (body->facts.class == (int32_t)body->ability.next_class) return;
    warzone_end_ability(match, body);
    warzone_remove(match, turret_of(match, body));
    if (body->facts.class == MEDIC && match->rules->fallen)
        note_status(&match->arena,
                    wits_set_rows(match->arena.world, match->rules->fallen, &body->agent, &(uint32_t){0}, 1, NULL));
    body->facts.class = (int32_t)body->ability.next_class;
    body->ability.ready_at = 0;
}

static bool is_fooled(match_t *match, const body_t *enemy, const body_t *body) {
    if (enemy->team == body->team || !is_standing_within(enemy, body, rules_of(match, enemy)->range)) return false;
    planar_t offset = arena_offset(match->arena.map, enemy->facts.position, body->facts.position);
    wits_prop belief;
    return planar_dot(enemy->facing, offset) >= FULL_VIEW * planar_length(offset) &&
           arena_is_clear(match->arena.map, enemy->facts.position, body->facts.position) &&
           !(arena_get_belief(&match->arena, enemy->agent, entity_of(match, body), &belief) && belief.is_visible &&
             belief.is_hostile);
}

// A disguise has worked once an enemy who could shoot him has had him in full view at two looks running, and sees no
// enemy there.
static void watch_disguise(match_t *match, body_t *body) {
    ability_t *ability = &body->ability;
    if (ability->has_fooled || time_of(match) % FOOLING_PERIOD >= match->arena.scenario->step) return;
    const body_t *onlooker = body_of(match, ability->onlooker);
    ability->has_fooled = onlooker && is_fooled(match, onlooker, body);
    tally_of(match, body)->effects[SABOTEUR] += ability->has_fooled;
    ability->onlooker = 0;
    FOR_EACH_SOLDIER (enemy, match->state) {
        if (!ability->onlooker && is_fooled(match, enemy, body)) ability->onlooker = entity_of(match, enemy);
    }
}

void warzone_use_abilities(match_t *match) {
    FOR_EACH_SOLDIER (body, match->state) {
        if (is_in_force(body, SABOTEUR)) watch_disguise(match, body);
        if (time_of(match) >= body->ability.ends_at || (is_in_force(body, SABOTEUR) && gives_himself_away(match, body)))
            warzone_end_ability(match, body);
        ability_function_t *ability = abilities[body->facts.class];
        if (!(body->pad.buttons & ARENA_ABILITY) || !body->facts.ability_ready || !ability || !ability(match, body))
            continue;
        body->ability.ready_at = time_of(match) + rules_of(match, body)->cooldowns[body->facts.class];
        scratch_of(match, body)->has_used_ability = true;
    }
}
