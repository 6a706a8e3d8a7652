// Puts the teams on the map: where the scenario says, or else around the bases.
#include "match.h"

#define SPAWN_RADIUS 6.0f
#define LONG_AGO (-3600 * WITS_SECOND)

static wits_status check_list(const arena_map_t *map, const char *team, const char *setting, const spots_t *spots,
                              wits_error *error) {
    wits_nav_point ground;
    for (const wits_vec3 *spot = spots->items; spot < spots->items + spots->count; spot++) {
        if (!arena_snap(map, *spot, &ground))
            return FAILURE(error, WITS_ERROR_DATA,
                           "%.60s.%s has vec3(%g, %g, %g), which is not within 2 m of the ground that is played on",
                           team, setting, spot->x, spot->y, spot->z);
    }
    return WITS_OK;
}

wits_status arena_check_spots(const arena_scenario_t *scenario, const arena_map_t *map, wits_error *error) {
    wits_status status = WITS_OK;
    for (uint32_t team = 0; !status && team < ARENA_TEAMS; team++) {
        const char *name = scenario->teams[team].name;
        status = check_list(map, name, "team.starts", &scenario->rules[team].starts, error);
        if (!status) status = check_list(map, name, "team.goals", &scenario->rules[team].goals, error);
    }
    return status;
}

// When there are more bodies than starts, the rest stand around those starts in turn. Returns its home.
static wits_vec3 place_body(match_t *match, body_t *body, uint32_t rank, wits_nav_point base) {
    const rules_t *rules = rules_of(match, body);
    if (rules->starts.count) arena_snap(match->map, rules->starts.items[rank % rules->starts.count], &base);
    body->ground =
        rank < rules->starts.count ? base : arena_scatter(match->map, match->query, base, SPAWN_RADIUS, &body->random);

    planar_t facing = {0};
    if (rules->facings.count)
        facing = arena_offset(match->map, (wits_vec3){0}, rules->facings.items[rank % rules->facings.count]);
    float length = planar_length(facing);
    body->facing =
        isnormal(length) ? planar_scale(facing, 1 / length) : planar_at_angle(FULL_TURN * roll(&body->random));
    return base.position;
}

static void spawn_body(match_t *match, uint32_t team, uint32_t rank, wits_nav_point base, uint64_t seed) {
    const rules_t *rules = &match->scenario->rules[team];
    body_t *body = &match->state->bodies[match->state->body_count++];
    body->team = team;
    body->random = seed;
    wits_vec3 home = place_body(match, body, rank, base);
    body->record.anchor = body->ground.position;
    body->facts = (facts_t){
        .hurt_at = LONG_AGO,
        .position = body->ground.position,
        .home = home,
        .front = match->map->front.position,
        .eye_height = match->map->eye_height,
        .health = rules->max_health,
        .ammo = rules->magazine,
    };
    wits_entity entity = entity_of(match, body);
    note_status(match, wits_spawn(match->world, match->scenario->teams[team].character, &entity, &body->agent, 1));
    char name[256];
    snprintf(name, sizeof name, "%s%u", match->scenario->teams[team].name, rank + 1);
    if (body->agent) note_status(match, wits_set_name(match->world, body->agent, name));
}

// No level is quite even, so a coin decides who gets which end.
void arena_spawn_teams(match_t *match, uint64_t seed) {
    uint32_t first_base = roll_below(&seed, ARENA_TEAMS);
    for (uint32_t team = 0; team < ARENA_TEAMS; team++) {
        for (uint32_t rank = 0; rank < (uint32_t)match->scenario->rules[team].size; rank++)
            spawn_body(match, team, rank, match->map->bases[(first_base + team) % ARENA_TEAMS], wits_random(&seed));
    }
}
