// Puts the teams on the map: where the scenario says, or else around the bases.
#include <stdlib.h>

#include "match.h"

#define LONG_AGO (-3600 * WITS_SECOND)

wits_status arena_check_spots(const arena_scenario_t *scenario, const arena_map_t *map, wits_error *error) {
    const rules_t *rules = scenario->rules;
    wits_status status = arena_check_works(&rules->works, map, error);
    for (uint32_t team = 0; !status && team < scenario->team_count; team++) {
        const char *name = scenario->teams[team].name;
        status = arena_check_list(map, name, "team.starts", &rules[team].starts, error);
        if (!status) status = arena_check_list(map, name, "team.goals", &rules[team].goals, error);
    }
    return status;
}

// Each spot has a body on it, in the order given. The rest stand around those spots in turn, or with no spots around
// the base. False if there is no room for them all.
static bool find_starts(match_t *match, const rules_t *rules, wits_nav_point base, uint64_t *random, body_t *bodies,
                        uint32_t *placed) {
    uint32_t size = (uint32_t)rules->size, groups = rules->starts.count ? rules->starts.count : 1;
    wits_vec3 *places = match->batch_values;
    for (uint32_t group = 0; group < groups && group < size; group++) {
        if (rules->starts.count) arena_snap(match->arena.map, rules->starts.items[group], &base);
        uint32_t first = rules->starts.count ? group + groups : 0;
        uint32_t wanted = first < size ? (size - first + groups - 1) / groups : 0;
        uint32_t found = arena_find_room(&match->arena, base, rules->radius, &match->neighbors, random, places, wanted);
        bodies[group].facts.position = base.position;
        for (uint32_t i = 0; i < found; i++) {
            bodies[first + i * groups].facts.position = places[i];
            arena_add_neighbor(&match->neighbors, places[i], rules->radius);
        }
        for (uint32_t rank = group; rank < size; rank += groups) bodies[rank].facts.home = base.position;
        *placed += found + (rules->starts.count > 0);
    }
    return *placed == size;
}

typedef struct lane_t {
    float side;
    uint32_t index;
} lane_t;

static int compare_lanes(const void *first, const void *second) {
    const lane_t *a = first, *b = second;
    if (a->side != b->side) return a->side < b->side ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static float side_of(const arena_map_t *map, wits_vec3 position) {
    wits_vec3 base = map->bases[0].position;
    return planar_cross(arena_offset(map, base, map->bases[1].position), arena_offset(map, base, position));
}

// From left to right, so that a team keeps its front and does not cross through itself.
static void deal_places(match_t *match, const wits_vec3 *places, body_t *bodies, uint32_t count) {
    lane_t *starts = count ? malloc(2 * (size_t)count * sizeof *starts) : NULL;
    if (count && !starts) note_status(&match->arena, WITS_ERROR_MEMORY);
    if (!starts) return;
    lane_t *ends = starts + count;
    for (uint32_t i = 0; i < count; i++) {
        starts[i] = (lane_t){side_of(match->arena.map, bodies[i].facts.position), i};
        ends[i] = (lane_t){side_of(match->arena.map, places[i]), i};
    }
    qsort(starts, count, sizeof *starts, compare_lanes);
    qsort(ends, count, sizeof *ends, compare_lanes);
    for (uint32_t i = 0; i < count; i++) bodies[starts[i].index].facts.destination = places[ends[i].index];
    free(starts);
}

// With no goals, each has a place of its own at the far end, so that thousands need not all make for one point.
static void find_destinations(match_t *match, const rules_t *rules, wits_nav_point base, uint64_t *random,
                              body_t *bodies) {
    wits_vec3 *places = match->batch_values;
    uint32_t size = (uint32_t)rules->size;
    for (uint32_t rank = 0; rank < size; rank++) {
        if (rules->goals.count) arena_snap(match->arena.map, rules->goals.items[rank % rules->goals.count], &base);
        bodies[rank].facts.destination = base.position;
    }
    if (!rules->goals.count && (rules->leaves || match->arena.scenario->facts[FACT_DESTINATION]))
        deal_places(match, places, bodies,
                    arena_find_room(&match->arena, base, rules->radius, NULL, random, places, size));
}

static void spawn_body(match_t *match, uint32_t team, uint32_t rank, uint64_t seed) {
    const rules_t *rules = &match->rules[team];
    body_t *body = &match->state->bodies[match->state->body_count++];
    body->team = team;
    body->random = seed;
    planar_t facing = {0};
    if (rules->facings.count)
        facing = arena_offset(match->arena.map, (wits_vec3){0}, rules->facings.items[rank % rules->facings.count]);
    float length = planar_length(facing);
    body->facing =
        isnormal(length) ? planar_scale(facing, 1 / length) : planar_at_angle(FULL_TURN * roll(&body->random));
    body->record.anchor = body->facts.position;
    body->facts.hurt_at = LONG_AGO;
    body->facts.front = match->arena.map->front.position;
    body->facts.eye_height = match->arena.map->eye_height;
    body->facts.health = rules->max_health;
    body->facts.ammo = rules->magazine;
    body->agent = arena_spawn(&match->arena, team, rank, entity_of(match, body));
}

// Before anyone looks for room, so that nobody stands on another's start.
static void reserve_starts(match_t *match) {
    const rules_t *all = match->rules;
    wits_nav_point start;
    arena_clear_neighbors(&match->neighbors, fmaxf(all[0].radius, all[1].radius));
    for (const rules_t *rules = all; rules < all + ARENA_TEAMS; rules++) {
        for (uint32_t i = 0; i < rules->starts.count && i < (uint32_t)rules->size; i++) {
            if (arena_snap(match->arena.map, rules->starts.items[i], &start))
                arena_add_neighbor(&match->neighbors, start.position, rules->radius);
        }
    }
}

// No level is quite even, so a coin decides who gets which end.
wits_status arena_spawn_teams(match_t *match, uint64_t seed, wits_error *error) {
    uint32_t first_base = roll_below(&seed, ARENA_TEAMS);
    reserve_starts(match);
    for (uint32_t team = 0; team < match->arena.scenario->team_count; team++) {
        const rules_t *rules = &match->rules[team];
        const wits_nav_point *bases = match->arena.map->bases;
        body_t *bodies = &match->state->bodies[match->state->body_count];
        uint32_t own = (first_base + team) % ARENA_TEAMS, placed = 0;
        if (!find_starts(match, rules, bases[own], &seed, bodies, &placed))
            return FAILURE(error, WITS_ERROR_DATA, "%.60s.team.size is %d, but the level has room for only %u of them",
                           match->arena.scenario->teams[team].name, rules->size, placed);
        find_destinations(match, rules, bases[1 - own], &seed, bodies);
        for (uint32_t rank = 0; rank < (uint32_t)rules->size; rank++) spawn_body(match, team, rank, wits_random(&seed));
    }
    return WITS_OK;
}
