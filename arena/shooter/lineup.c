// Puts the teams on the map: where the scenario says, or else around the bases.
#include <stdlib.h>

#include "match.h"

wits_status arena_check_spots(const arena_scenario_t *scenario, const arena_map_t *map, wits_error *error) {
    const rules_t *rules = scenario->rules;
    const forces_t *forces = scenario->extras;
    wits_status status = arena_check_works(&rules->works, map, error);
    for (uint32_t team = 0; !status && team < scenario->team_count; team++) {
        const char *name = scenario->teams[team].name;
        status = arena_check_list(map, name, "team.starts", &rules[team].starts, error);
        if (!status) status = arena_check_list(map, name, "team.goals", &rules[team].goals, error);
    }
    for (const group_t *group = forces->groups; !status && group < forces->groups + forces->group_count; group++) {
        if (group->is_listed)
            status =
                arena_check_list(map, arena_name_of(scenario, group->squad), "muster.starts", &group->starts, error);
    }
    return status ? status : arena_check_list(map, "vehicles", "starts", &rules->vehicle_starts, error);
}

static float widest_in(const match_t *match, const group_t *group) {
    float radius = 0;
    for (uint32_t i = 0; i < group->part_count; i++)
        radius = greater(radius, match->forces->roles[group->cast[i].role].rules.radius);
    return radius;
}

// Each spot has a body on it, in the order given. The rest stand around those spots in turn, or with no spots around
// the base. Returns for how many there is room.
static uint32_t find_starts(match_t *match, const group_t *group, wits_nav_point base, uint64_t *random,
                            body_t *bodies) {
    const spots_t *starts = &group->starts;
    uint32_t size = group->size, knots = starts->count ? starts->count : 1, placed = 0;
    float radius = widest_in(match, group);
    wits_vec3 *places = match->batch_values;
    for (uint32_t knot = 0; knot < knots && knot < size; knot++) {
        if (starts->count) arena_snap(match->arena.map, starts->items[knot], &base);
        uint32_t first = starts->count ? knot + knots : 0;
        uint32_t wanted = first < size ? (size - first + knots - 1) / knots : 0;
        uint32_t found = arena_find_room(&match->arena, base, radius, &match->neighbors, random, places, wanted);
        bodies[knot].facts.position = base.position;
        for (uint32_t i = 0; i < found; i++) {
            bodies[first + i * knots].facts.position = places[i];
            arena_add_neighbor(&match->neighbors, places[i], radius);
        }
        for (uint32_t place = knot; place < size; place += knots) bodies[place].facts.home = base.position;
        placed += found + (starts->count > 0);
    }
    return placed;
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

// Gives every body its role and its first facts, but no place and no agent.
static void enlist(match_t *match) {
    const forces_t *forces = match->forces;
    uint32_t ranks[MAX_ROLES] = {0};
    for (uint32_t index = 0; index < forces->group_count; index++) {
        const group_t *group = &forces->groups[index];
        uint32_t place = 0;
        for (const part_t *part = group->cast; part < group->cast + group->part_count; part++) {
            for (uint32_t i = 0; i < part->count; i++) {
                body_t *body = &match->state->bodies[match->state->body_count++];
                body->team = group->team;
                body->post = (post_t){0, part->role, ranks[part->role]++, index, place++, .is_awaited = true};
                body->facts = arena_first_facts(match, own_rules_of(match, body));
            }
        }
    }
}

static void set_facing(match_t *match, body_t *body, uint32_t rank) {
    const spots_t *facings = &match->rules[body->team].facings;
    planar_t facing = {0};
    if (facings->count) facing = arena_offset(match->arena.map, (wits_vec3){0}, facings->items[rank % facings->count]);
    float length = planar_length(facing);
    body->facing =
        isnormal(length) ? planar_scale(facing, 1 / length) : planar_at_angle(FULL_TURN * roll(&body->random));
}

// Before anyone looks for room, so that nobody stands on another's start.
static void reserve_starts(match_t *match) {
    const forces_t *forces = match->forces;
    wits_nav_point start;
    for (const group_t *group = forces->groups; group < forces->groups + forces->group_count; group++) {
        for (uint32_t i = 0; i < group->starts.count && i < group->size; i++) {
            if (arena_snap(match->arena.map, group->starts.items[i], &start))
                arena_add_neighbor(&match->neighbors, start.position, widest_in(match, group));
        }
    }
}

static wits_status line_up(match_t *match, uint32_t team, uint32_t own_base, uint64_t *random, wits_error *error) {
    const forces_t *forces = match->forces;
    const rules_t *rules = &match->rules[team];
    const wits_nav_point *bases = match->arena.map->bases;
    body_t *bodies = &match->state->bodies[team ? match->rules->size : 0];
    uint32_t first = 0, placed = 0;
    for (const group_t *group = forces->groups; group < forces->groups + forces->group_count; group++) {
        if (group->team != team) continue;
        placed += find_starts(match, group, bases[own_base], random, bodies + first);
        first += group->size;
    }
    if (placed != (uint32_t)rules->size)
        return FAILURE(error, WITS_ERROR_DATA, "%.60s.team.size is %d, but the level has room for only %u of them",
                       match->arena.scenario->teams[team].name, rules->size, placed);
    find_destinations(match, rules, bases[1 - own_base], random, bodies);
    for (uint32_t rank = 0; rank < placed; rank++) {
        bodies[rank].random = wits_random(random);
        bodies[rank].record.progress.anchor = bodies[rank].facts.position;
        set_facing(match, &bodies[rank], rank);
    }
    return WITS_OK;
}

// No level is quite even, so a coin decides who gets which end.
wits_status arena_spawn_teams(match_t *match, uint64_t seed, wits_error *error) {
    uint32_t first_base = roll_below(&seed, ARENA_TEAMS);
    enlist(match);
    arena_clear_neighbors(&match->neighbors, match->forces->widest);
    arena_park_vehicles(match);
    reserve_starts(match);
    for (uint32_t team = 0; team < match->arena.scenario->team_count; team++) {
        wits_status status = line_up(match, team, (first_base + team) % ARENA_TEAMS, &seed, error);
        if (status) return status;
    }
    arena_spawn_commanders(match);
    arena_bring_in(match);
    return WITS_OK;
}
