// Where the assault's units begin.
#include "assault.h"

#define PLATOON_SPREAD 200.0f
#define SQUAD_SPREAD 40.0f
#define VEHICLE_SPREAD 400.0f
#define DEFENSE_RADIUS 60.0f
// No attacker starts nearer than this to the objective or to a picket.
#define SAFE_DISTANCE 500.0f
#define NEAREST_PICKET 700.0f
#define FARTHEST_PICKET 1900.0f

enum { TRIES = 32 };

const char *arena_arm_name(arm_t arm) {
    static const char *const names[ARMS] = {"squad", "truck", "tank", "gun", "bunker", "cannon", "picket"};
    return names[arm];
}

static unit_t *add_unit(arena_t *arena, assault_t *state, arm_t arm, int32_t rank, wits_vec3 position) {
    const assault_rules_t *rules = arena->scenario->rules;
    unit_t *unit = &state->units[state->size++];
    char name[32];
    snprintf(name, sizeof name, "%s%d", arena_arm_name(arm), rank + 1);
    *unit = (unit_t){.agent = arena_spawn_as(arena, rules->characters[arm], name, state->size),
                     .position = position,
                     .health = FULL_HEALTH,
                     .arm = arm,
                     .platoon = arm == INFANTRY ? rank / rules->platoon_size + 1 : 0,
                     .seats = arm == TRUCK ? rules->seats : 0,
                     .shells = arm == GUN ? rules->shells : 0,
                     .is_armored = arm == TANK};
    return unit;
}

static void enlist(arena_t *arena, assault_t *state, arm_t arm, int32_t rank, wits_vec3 position) {
    const unit_t *unit = add_unit(arena, state, arm, rank, position);
    if (!arena->status) note_status(arena, wits_join(arena->world, unit->agent, state->commander));
}

// Vehicles are parked on roads, and infantry is camped anywhere.
static wits_vec3 find_camp(const country_t *country, uint64_t *random, wits_vec3 base, bool is_vehicle) {
    for (uint32_t i = 0; i < TRIES; i++) {
        wits_vec3 place = roll_near(random, base, is_vehicle ? VEHICLE_SPREAD : PLATOON_SPREAD);
        place = is_vehicle ? arena_nearest_road(country, place) : arena_nearest_land(country, place);
        if (distance_between(place, country->objective) >= SAFE_DISTANCE) return place;
    }
    return arena_nearest_road(country, (wits_vec3){base.x - SAFE_DISTANCE, 0, base.z});
}

static void deploy_attackers(arena_t *arena, assault_t *state) {
    const assault_rules_t *rules = arena->scenario->rules;
    const country_t *country = country_of(arena);
    planar_t way = planar_at_angle(FULL_TURN / 2 + (2 * roll(&state->random) - 1) * 10 * DEGREE);
    wits_vec3 base = {state->objective.x + way.x * rules->distance, 0, state->objective.z + way.z * rules->distance};
    wits_vec3 camp = base;
    for (int32_t rank = 0; rank < rules->counts[INFANTRY]; rank++) {
        if (rank % rules->platoon_size == 0) camp = find_camp(country, &state->random, base, false);
        enlist(arena, state, INFANTRY, rank,
               arena_nearest_land(country, roll_near(&state->random, camp, SQUAD_SPREAD)));
    }
    for (arm_t arm = TRUCK; arm <= GUN; arm++) {
        for (int32_t rank = 0; rank < rules->counts[arm]; rank++)
            enlist(arena, state, arm, rank, find_camp(country, &state->random, base, true));
    }
}

static bool suits_picket(assault_t *state, wits_vec3 place) {
    FOR_EACH_UNIT (unit, state) {
        if (distance_between(unit->position, place) < SAFE_DISTANCE) return false;
    }
    return true;
}

// Beside a road in front of the objective. One that finds no room is left out.
static void post_picket(arena_t *arena, assault_t *state, int32_t rank) {
    for (uint32_t i = 0; i < TRIES; i++) {
        wits_vec3 place = state->objective;
        place.x -= NEAREST_PICKET + (FARTHEST_PICKET - NEAREST_PICKET) * roll(&state->random);
        place = arena_nearest_road(country_of(arena), roll_near(&state->random, place, FARTHEST_PICKET / 2));
        if (distance_between(place, state->objective) < NEAREST_PICKET || !suits_picket(state, place)) continue;
        add_unit(arena, state, PICKET, rank,
                 arena_nearest_land(country_of(arena), roll_near(&state->random, place, SQUAD_SPREAD)));
        return;
    }
}

void arena_deploy(arena_t *arena, assault_t *state) {
    const assault_rules_t *rules = arena->scenario->rules;
    state->commander = arena_spawn_as(arena, rules->commander, "commander", 0);
    deploy_attackers(arena, state);
    for (arm_t arm = BUNKER; arm <= CANNON; arm++) {
        for (int32_t rank = 0; rank < rules->counts[arm]; rank++)
            add_unit(arena, state, arm, rank, roll_near(&state->random, state->objective, DEFENSE_RADIUS));
    }
    for (int32_t rank = 0; rank < rules->counts[PICKET]; rank++) post_picket(arena, state, rank);
}
