// The assault's combat: units fire by themselves at what is in range, and shells pin down those near where they fall.
#include "assault.h"

#define ROUND (2 * WITS_SECOND)
#define HIT_CHANCE 0.25f
#define PINNED_CHANCE 0.05f
#define WOODS_RANGE 0.5f // of the usual, against a target among trees
#define WRECK_DAMAGE 30.0f

#define SHELL_SCATTER 70.0f
#define PINNING_RADIUS 80.0f
#define PINNING_TIME (20 * WITS_SECOND)
#define BLAST_RADIUS 35.0f

static const struct {
    float range;
    float damage[ARMS]; // of a hit, to each arm
} weapons[ARMS] = {
    [INFANTRY] = {220, {[BUNKER] = 4, [CANNON] = 6, [PICKET] = 12}},
    [TANK] = {330, {[BUNKER] = 7, [CANNON] = 5, [PICKET] = 30}},
    [BUNKER] = {280, {[INFANTRY] = 14, [TRUCK] = 40, [TANK] = 2, [GUN] = 30}},
    [CANNON] = {350, {[INFANTRY] = 4, [TRUCK] = 60, [TANK] = 22, [GUN] = 60}},
    [PICKET] = {180, {[INFANTRY] = 5, [TRUCK] = 50, [TANK] = 2, [GUN] = 25}},
};

// Those who are dug in suffer little, and attackers who walk into their own barrage a lot.
static const float shell_damage[ARMS] = {
    [INFANTRY] = 15, [TRUCK] = 30, [TANK] = 3, [GUN] = 15, [BUNKER] = 2, [CANNON] = 3, [PICKET] = 10};

void arena_fire_shell(assault_t *state, unit_t *gun) {
    wits_vec3 burst = roll_near(&state->random, gun->aim, SHELL_SCATTER);
    gun->shells--;
    state->shells_fired++;
    FOR_EACH_UNIT (unit, state) {
        float distance = distance_between(unit->position, burst);
        if (distance < PINNING_RADIUS && !unit->is_armored) unit->pinned_until = state->time + PINNING_TIME;
        if (distance < BLAST_RADIUS) unit->health -= shell_damage[unit->arm];
    }
}

// The one that it can hurt most, and of those the nearest. Passengers are hidden.
static unit_t *choose_target(const country_t *country, assault_t *state, const unit_t *unit) {
    unit_t *chosen = NULL;
    float most = 0, nearest = 0, range = weapons[unit->arm].range;
    FOR_EACH_UNIT (other, state) {
        float damage = weapons[unit->arm].damage[other->arm];
        if (damage == 0 || damage < most || other->carrier) continue;
        float distance = distance_between(unit->position, other->position);
        if (distance > range || (damage == most && distance >= nearest)) continue;
        if (distance > range * WOODS_RANGE && arena_land_at(country, other->position) == ARENA_WOODS) continue;
        chosen = other;
        most = damage;
        nearest = distance;
    }
    return chosen;
}

// Nobody is removed until all have fired, so their order gives no side an edge.
static void exchange_fire(const country_t *country, assault_t *state) {
    FOR_EACH_UNIT (unit, state) {
        unit_t *target = weapons[unit->arm].range > 0 && !unit->carrier ? choose_target(country, state, unit) : NULL;
        if (target && roll(&state->random) < (state->time < unit->pinned_until ? PINNED_CHANCE : HIT_CHANCE))
            target->health -= weapons[unit->arm].damage[target->arm];
    }
}

static void remove_unit(arena_t *arena, assault_t *state, unit_t *lost) {
    note_status(arena, wits_despawn(arena->world, lost->agent));
    lost->agent = 0;
    lost->health = 0;
    FOR_EACH_UNIT (passenger, state) {
        if (passenger->carrier != entity_of_unit(state, lost)) continue;
        passenger->carrier = 0;
        passenger->health -= WRECK_DAMAGE;
    }
}

void arena_fight(arena_t *arena, assault_t *state) {
    if (state->time - state->fought_until >= ROUND) {
        state->fought_until += ROUND;
        exchange_fire(country_of(arena), state);
    }
    // Backward, as passengers come before the trucks whose loss may be theirs too.
    for (uint32_t i = state->size; i-- > 0;) {
        if (state->units[i].agent && state->units[i].health <= 0) remove_unit(arena, state, &state->units[i]);
    }
}
