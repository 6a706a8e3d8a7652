// Vehicles: `board` and `dismount`. A driver walks and shoots as ever, but by the vehicle's settings, and it takes his
// hits.
#include "match.h"

// Beyond the two radii.
#define BOARDING_REACH 1.5f

// What a driver's mind and its `go` read of the vehicle's settings.
static const char *const borrowed[] = {"moving.speed", "moving.acceleration", "moving.radius",  "moving.priority",
                                       "weapon.range", "weapon.damage",       "weapon.magazine"};

static wits_entity entity_of_vehicle(const match_t *match, const vehicle_t *vehicle) {
    return match->state->body_count + (wits_entity)(vehicle - match->state->vehicles) + 1;
}

void arena_park_vehicles(match_t *match) {
    state_t *state = match->state;
    for (; state->vehicle_count < match->forces->vehicle_count; state->vehicle_count++) {
        uint32_t index = state->vehicle_count, rank = 1;
        vehicle_t *vehicle = &state->vehicles[index];
        vehicle->role = match->forces->vehicles[index];
        const role_t *role = &match->forces->roles[vehicle->role];
        wits_nav_point ground;
        arena_snap(match->arena.map, match->rules->vehicle_starts.items[index], &ground);
        vehicle->facts = arena_first_facts(match, &role->rules);
        vehicle->facts.position = vehicle->facts.home = ground.position;
        arena_add_neighbor(&match->neighbors, ground.position, role->rules.radius);
        for (uint32_t i = 0; i < index; i++) rank += state->vehicles[i].role == vehicle->role;
        char name[256];
        snprintf(name, sizeof name, "%s%u", role->name, rank);
        vehicle->agent = arena_spawn_as(&match->arena, role->character, name, next_entity(match));
    }
}

// Null gives the agent its own again.
static void set_parameter(match_t *match, const char *name, wits_agent agent, const wits_value *value) {
    wits_id id = wits_find(match->arena.scenario->program, WITS_KIND_PARAMETER, name);
    if (id) note_status(&match->arena, wits_set(match->arena.world, id, agent, value));
}

// The two are one body to walkers, and that is the driver's.
static void get_in(match_t *match, body_t *body, vehicle_t *vehicle) {
    for (uint32_t i = 0; i < LENGTH_OF(borrowed); i++) {
        wits_id id = wits_find(match->arena.scenario->program, WITS_KIND_PARAMETER, borrowed[i]);
        wits_value value;
        if (id && !wits_get_default(match->arena.world, id, match->forces->roles[vehicle->role].character, &value))
            set_parameter(match, borrowed[i], body->agent, &value);
    }
    set_parameter(match, "moving.radius", vehicle->agent, &(wits_value){.type = WITS_TYPE_FLOAT});
    vehicle->facts.driver = entity_of(match, body);
    vehicle->drivers_ammo = body->facts.ammo;
    vehicle->boardings++;
    body->facts.inside = entity_of_vehicle(match, vehicle);
    body->facts.position = vehicle->facts.position;
    body->facts.ammo = vehicle->facts.ammo;
}

// What his hands were doing was with the other weapon.
static void get_out(match_t *match, body_t *body, vehicle_t *vehicle) {
    for (uint32_t i = 0; i < LENGTH_OF(borrowed); i++) set_parameter(match, borrowed[i], body->agent, NULL);
    set_parameter(match, "moving.radius", vehicle->agent, NULL);
    arena_finish(match, body, HANDS, WITS_FAILURE);
    vehicle->facts.driver = body->facts.inside = 0;
    vehicle->facts.ammo = body->facts.ammo;
    body->facts.ammo = vehicle->drivers_ammo;
    body->facts.vehicle_health = 0;
}

void arena_start_board(match_t *match, body_t *body, const wits_request *request) {
    scratch_of(match, body)->boards = request->arguments[0].entity;
    if (!request->arguments[0].entity) arena_finish(match, body, LEGS, WITS_FAILURE);
}

void arena_start_dismount(match_t *match, body_t *body, const wits_request *request) {
    (void)request;
    vehicle_t *vehicle = vehicle_of(match, body->facts.inside);
    if (vehicle) get_out(match, body, vehicle);
    arena_finish(match, body, LEGS, vehicle ? WITS_SUCCESS : WITS_FAILURE);
}

static bool can_board(const match_t *match, const body_t *body, const vehicle_t *vehicle) {
    if (!vehicle || vehicle->facts.driver || body->facts.inside || body->leap.seconds_left > 0) return false;
    float reach = BOARDING_REACH + rules_of(match, body)->radius + match->forces->roles[vehicle->role].rules.radius;
    return distance_between(body->facts.position, vehicle->facts.position) <= reach &&
           arena_is_clear(match->arena.map, body->facts.position, vehicle->facts.position);
}

static void board(match_t *match, body_t *body, vehicle_t *vehicle) {
    bool can = can_board(match, body, vehicle);
    if (can) {
        arena_finish(match, body, HANDS, WITS_FAILURE);
        get_in(match, body, vehicle);
    }
    arena_finish(match, body, LEGS, can ? WITS_SUCCESS : WITS_FAILURE);
}

// Of two who board in one step, the earlier gets the seat.
void arena_drive_vehicles(match_t *match) {
    FOR_EACH_LIVING (body, match->state) {
        wits_entity wanted = scratch_of(match, body)->boards;
        if (wanted) board(match, body, vehicle_of(match, wanted));
        vehicle_t *vehicle = vehicle_of(match, body->facts.inside);
        if (!vehicle) continue;
        vehicle->facts.position = body->facts.position;
        vehicle->facts.facing = arena_shifted(match->arena.map, (wits_vec3){0}, body->facing, 0);
        body->facts.vehicle_health = vehicle->facts.health;
    }
}

bool arena_shield(match_t *match, body_t *body, float damage) {
    vehicle_t *vehicle = vehicle_of(match, body->facts.inside);
    if (!vehicle) return false;
    vehicle->facts.hurt_at = time_of(match);
    vehicle->facts.health = greater(vehicle->facts.health - damage, 0);
    if (vehicle->facts.health > 0) return true;
    get_out(match, body, vehicle);
    note_status(&match->arena, wits_despawn(match->arena.world, vehicle->agent));
    vehicle->agent = 0;
    return true;
}

void arena_leave_vehicle(match_t *match, body_t *body) {
    vehicle_t *vehicle = vehicle_of(match, body->facts.inside);
    if (vehicle) get_out(match, body, vehicle);
}
