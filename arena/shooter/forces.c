// Reads the settings that name characters: squads and their casts, commanders, vehicles; and the signals.
#include "forces.h"

#include <stdlib.h>
#include <string.h>

typedef struct census_t {
    arena_scenario_t *scenario;
    forces_t *forces;
    wits_world *world;
    wits_error *error;
} census_t;

// A copy, as the items of a list that is read last only until the next.
typedef struct items_t {
    wits_value values[MAX_CAST];
    uint32_t count;
} items_t;

static wits_status read_items(const census_t *census, const char *setting, wits_id character, wits_type type,
                              uint32_t most, items_t *items) {
    wits_value list = {.type = WITS_TYPE_LIST};
    wits_id id = wits_find(census->scenario->program, WITS_KIND_PARAMETER, setting);
    items->count = 0;
    if (id) wits_get_default(census->world, id, character, &list);
    if (list.type != WITS_TYPE_LIST || list.count > most || (list.count && list.items->type != type))
        return FAILURE(census->error, WITS_ERROR_DATA, "the setting %s must be a list of at most %u %s", setting, most,
                       arena_type_name(type));
    for (; items->count < list.count; items->count++) items->values[items->count] = list.items[items->count];
    return WITS_OK;
}

static wits_status find_character(const census_t *census, const char *setting, const char *name, wits_id *character) {
    *character = wits_find(census->scenario->program, WITS_KIND_CHARACTER, name);
    if (*character) return WITS_OK;
    return FAILURE(census->error, WITS_ERROR_DATA, "%s names '%.60s', which is not declared", setting, name);
}

// An empty text names nobody.
static wits_status read_character(const census_t *census, const char *setting, uint32_t team, wits_id *character) {
    wits_value values[ARENA_TEAMS];
    wits_status status =
        arena_read_values(census->scenario, census->world, setting, WITS_TYPE_TEXT, values, census->error);
    if (status || !values[team].text || !*values[team].text) return status;
    return find_character(census, setting, values[team].text, character);
}

static wits_status find_role(const census_t *census, const char *setting, const char *name, uint32_t *index) {
    forces_t *forces = census->forces;
    wits_id character;
    wits_status status = find_character(census, setting, name, &character);
    for (*index = 0; !status && *index < forces->role_count; ++*index) {
        if (forces->roles[*index].character == character) return WITS_OK;
    }
    if (status) return status;
    if (forces->role_count == MAX_ROLES)
        return FAILURE(census->error, WITS_ERROR_DATA, "the casts and vehicles may name at most %d characters",
                       MAX_ROLES - ARENA_TEAMS);
    role_t *role = &forces->roles[forces->role_count++];
    role->character = character;
    role->name = arena_name_of(census->scenario, character);
    return arena_read_rules(census->scenario, census->world, character, &role->rules, census->error);
}

// As in "captain", or "4 grunt".
static wits_status add_part(const census_t *census, group_t *group, const char *text) {
    char *name = NULL;
    long count = strtol(text, &name, 10);
    if (name == text) count = 1;
    if (count < 1 || count > MAX_TEAM_SIZE)
        return FAILURE(census->error, WITS_ERROR_DATA, "muster.cast has \"%.60s\", but a count must be from 1 to %d",
                       text, MAX_TEAM_SIZE);
    part_t *part = &group->cast[group->part_count++];
    part->count = (uint32_t)count;
    group->squad_size = group->size += part->count;
    return find_role(census, "muster.cast", name + strspn(name, " "), &part->role);
}

static wits_status add_squad(const census_t *census, uint32_t team, const char *name) {
    group_t *group = &census->forces->groups[census->forces->group_count++];
    rules_t rules = {0};
    items_t cast = {0};
    wits_status status = find_character(census, "team.squads", name, &group->squad);
    if (!status) status = arena_read_rules(census->scenario, census->world, group->squad, &rules, census->error);
    if (!status) status = read_items(census, "muster.cast", group->squad, WITS_TYPE_TEXT, MAX_CAST, &cast);
    if (!status && !cast.count)
        return FAILURE(census->error, WITS_ERROR_DATA,
                       "the squad '%.60s' has nobody in it; give it a cast, as in 'muster.cast = [\"4 soldier\"]'",
                       name);
    group->team = team;
    group->is_listed = true;
    group->starts = rules.muster_starts;
    group->arrives_at = rules.arrives_at;
    for (uint32_t i = 0; !status && i < cast.count; i++) status = add_part(census, group, cast.values[i].text);
    return status;
}

static wits_status add_squads(const census_t *census, uint32_t team, const items_t *squads) {
    const team_t *owner = &census->scenario->teams[team];
    rules_t *rules = (rules_t *)census->scenario->rules + team;
    rules->size = 0;
    for (uint32_t i = 0; i < squads->count; i++) {
        wits_status status = add_squad(census, team, squads->values[i].text);
        if (status) return status;
        rules->size += (int32_t)census->forces->groups[census->forces->group_count - 1].size;
    }
    if (rules->size <= MAX_TEAM_SIZE) return WITS_OK;
    return FAILURE(census->error, WITS_ERROR_DATA, "the squads of '%.60s' have %d bodies, but a team has at most %d",
                   owner->name, rules->size, MAX_TEAM_SIZE);
}

static wits_status add_whole_team(const census_t *census, uint32_t team) {
    const rules_t *rules = &census->forces->roles[team].rules;
    group_t *group = &census->forces->groups[census->forces->group_count++];
    *group = (group_t){.team = team,
                       .size = (uint32_t)rules->size,
                       .squad_size = (uint32_t)rules->squad_size,
                       .cast = {{team, (uint32_t)rules->size}},
                       .part_count = 1,
                       .starts = rules->starts};
    return read_character(census, "team.squad", team, &group->squad);
}

static wits_status read_signals(const census_t *census, wits_id character, command_post_t *post) {
    items_t names, times;
    wits_status status = read_items(census, "signals.names", character, WITS_TYPE_TEXT, MAX_SIGNALS, &names);
    if (!status) status = read_items(census, "signals.times", character, WITS_TYPE_DURATION, MAX_SIGNALS, &times);
    if (status) return status;
    if (names.count != times.count)
        return FAILURE(census->error, WITS_ERROR_DATA, "signals.times needs one time for each of signals.names");
    for (; post->signal_count < names.count; post->signal_count++) {
        const char *name = names.values[post->signal_count].text;
        wits_id command = wits_find(census->scenario->program, WITS_KIND_COMMAND, name);
        wits_info info = {.size = sizeof info};
        if (!command || wits_inspect(census->scenario->program, command, &info) || info.argument_count)
            return FAILURE(census->error, WITS_ERROR_DATA, "signals.names needs 'command %.60s()', with no arguments",
                           name);
        post->signals[post->signal_count] = (signal_t){command, times.values[post->signal_count].integer};
    }
    return WITS_OK;
}

// The same bodies come, with nobody over them.
static void disband(forces_t *forces, uint32_t team, uint32_t first_group) {
    forces->posts[team].commander = 0;
    for (uint32_t i = first_group; i < forces->group_count; i++) forces->groups[i].is_disbanded = true;
}

static wits_status read_team(const census_t *census, uint32_t team) {
    wits_id character = census->scenario->teams[team].character;
    command_post_t *post = &census->forces->posts[team];
    items_t squads;
    uint32_t first_group = census->forces->group_count;
    wits_status status = read_items(census, "team.squads", character, WITS_TYPE_TEXT, MAX_SQUADS, &squads);
    if (!status) status = squads.count ? add_squads(census, team, &squads) : add_whole_team(census, team);
    if (!status) status = read_character(census, "team.commander", team, &post->commander);
    if (!census->forces->roles[team].rules.teamwork) disband(census->forces, team, first_group);
    return status ? status : read_signals(census, character, post);
}

static wits_status read_vehicles(const census_t *census) {
    forces_t *forces = census->forces;
    items_t kinds;
    wits_status status = read_items(census, "vehicles.kinds", 0, WITS_TYPE_TEXT, MAX_VEHICLES, &kinds);
    if (!status && kinds.count != forces->roles->rules.vehicle_starts.count)
        return FAILURE(census->error, WITS_ERROR_DATA, "vehicles.starts needs one place for each of vehicles.kinds");
    for (; !status && forces->vehicle_count < kinds.count; forces->vehicle_count++)
        status = find_role(census, "vehicles.kinds", kinds.values[forces->vehicle_count].text,
                           &forces->vehicles[forces->vehicle_count]);
    return status;
}

static wits_status find_stimulus(const census_t *census) {
    const wits_program *program = census->scenario->program;
    wits_info info = {.size = sizeof info};
    census->forces->leader_fell = wits_find(program, WITS_KIND_STIMULUS, "leader_fell");
    if (wits_inspect(program, census->forces->leader_fell, &info) || !info.argument_count) return WITS_OK;
    return FAILURE(census->error, WITS_ERROR_DATA, "the arena's 'stimulus leader_fell' has no arguments");
}

wits_status arena_read_forces(arena_scenario_t *scenario, wits_world *world, wits_error *error) {
    forces_t *forces = scenario->extras = calloc(1, sizeof *forces);
    if (!forces) return OUT_OF_MEMORY(error);
    const census_t census = {scenario, forces, world, error};
    const rules_t *rules = scenario->rules;
    for (uint32_t team = 0; team < ARENA_TEAMS; team++)
        forces->roles[forces->role_count++] =
            (role_t){scenario->teams[team].character, scenario->teams[team].name, rules[team]};
    wits_status status = find_stimulus(&census);
    for (uint32_t team = 0; !status && team < scenario->team_count; team++) status = read_team(&census, team);
    if (!status) status = read_vehicles(&census);
    for (uint32_t i = 0; i < forces->role_count; i++)
        forces->widest = greater(forces->widest, forces->roles[i].rules.radius);
    return status;
}

static bool are_same_groups(const group_t *first, const group_t *second) {
    return first->team == second->team && first->squad == second->squad &&
           first->is_disbanded == second->is_disbanded && first->squad_size == second->squad_size &&
           !memcmp(first->cast, second->cast, sizeof first->cast);
}

// A program that is compiled with another as `previous` keeps its ids.
bool arena_have_same_forces(const forces_t *first, const forces_t *second) {
    bool same = first->role_count == second->role_count && first->group_count == second->group_count &&
                first->vehicle_count == second->vehicle_count &&
                !memcmp(first->vehicles, second->vehicles, sizeof first->vehicles);
    for (uint32_t i = 0; same && i < first->role_count; i++)
        same = first->roles[i].character == second->roles[i].character;
    for (uint32_t i = 0; same && i < first->group_count; i++)
        same = are_same_groups(&first->groups[i], &second->groups[i]);
    for (uint32_t i = 0; same && i < ARENA_TEAMS; i++) same = first->posts[i].commander == second->posts[i].commander;
    return same;
}
