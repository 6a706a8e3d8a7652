// Reads a scenario's settings from the parameters of its teams.
#include <string.h>

#include "scenario.h"

// Durations are in seconds here. A list is of vec3, and usually empty.
typedef struct setting_t {
    const char *name;
    wits_type type;
    size_t offset; // in rules_t
    double usual, least, most;
} setting_t;

static const setting_t settings[] = {
    {"match.time_limit", WITS_TYPE_DURATION, offsetof(rules_t, time_limit), 1200, 0.025, 86400},
    {"match.step", WITS_TYPE_DURATION, offsetof(rules_t, step), (double)ARENA_STEP / WITS_SECOND, 0.005, 0.25},
    {"match.ray_budget", WITS_TYPE_INT, offsetof(rules_t, ray_budget), 0, 0, 1e6},
    {"team.size", WITS_TYPE_INT, offsetof(rules_t, size), 8, 1, 1e5},
    {"team.starts", WITS_TYPE_LIST, .offset = offsetof(rules_t, starts)},
    {"team.facings", WITS_TYPE_LIST, .offset = offsetof(rules_t, facings)},
    {"team.goals", WITS_TYPE_LIST, .offset = offsetof(rules_t, goals)},
    {"team.goal_radius", WITS_TYPE_FLOAT, offsetof(rules_t, goal_radius), 1, 0.1, 1e4},
    {"team.leaves", WITS_TYPE_BOOL, offsetof(rules_t, leaves), 0, 0, 1},
    {"gates.centers", WITS_TYPE_LIST, .offset = offsetof(rules_t, works.gate_centers)},
    {"gates.sizes", WITS_TYPE_LIST, .offset = offsetof(rules_t, works.gate_sizes)},
    {"gates.close_at", WITS_TYPE_DURATION, offsetof(rules_t, works.close_at), 0, 0, 86400},
    {"gates.open_at", WITS_TYPE_DURATION, offsetof(rules_t, works.open_at), 86400, 0, 86400},
    {"patches.centers", WITS_TYPE_LIST, .offset = offsetof(rules_t, works.patch_centers)},
    {"patches.sizes", WITS_TYPE_LIST, .offset = offsetof(rules_t, works.patch_sizes)},
    {"patches.area", WITS_TYPE_INT, offsetof(rules_t, works.patch_area), 1, 0, WITS_NAV_AREAS - 1},
    {"jumps.takeoffs", WITS_TYPE_LIST, .offset = offsetof(rules_t, works.takeoffs)},
    {"jumps.landings", WITS_TYPE_LIST, .offset = offsetof(rules_t, works.landings)},
    {"jumps.both_ways", WITS_TYPE_BOOL, offsetof(rules_t, works.jumps_both_ways), 0, 0, 1},
    {"body.max_health", WITS_TYPE_FLOAT, offsetof(rules_t, max_health), 100, 1, 1e6},
    {"body.healing", WITS_TYPE_FLOAT, offsetof(rules_t, healing), 10, 0, 1e6},
    {"body.turn_rate", WITS_TYPE_FLOAT, offsetof(rules_t, turn_rate), 360, 1, 7200},
    {"body.footsteps", WITS_TYPE_FLOAT, offsetof(rules_t, footsteps), 8, 0, 1e4},
    {"moving.speed", WITS_TYPE_FLOAT, offsetof(rules_t, speed), 0, 0, 100},
    {"moving.radius", WITS_TYPE_FLOAT, offsetof(rules_t, radius), 0.4, 0, 10},
    {"sight.range", WITS_TYPE_FLOAT, offsetof(rules_t, sight), 0, 0, 1e4},
    {"sight.cone", WITS_TYPE_FLOAT, offsetof(rules_t, field_of_view), 0, 0, 360},
    {"weapon.damage", WITS_TYPE_FLOAT, offsetof(rules_t, damage), 12, 0, 1e6},
    {"weapon.range", WITS_TYPE_FLOAT, offsetof(rules_t, range), 30, 0, 1e4},
    {"weapon.spread", WITS_TYPE_FLOAT, offsetof(rules_t, spread), 3, 0, 45},
    {"weapon.magazine", WITS_TYPE_INT, offsetof(rules_t, magazine), 12, 1, 1e6},
    {"weapon.shot_interval", WITS_TYPE_DURATION, offsetof(rules_t, shot_interval), 0.2, 0.025, 3600},
    {"weapon.reload_time", WITS_TYPE_DURATION, offsetof(rules_t, reload_time), 2, 0, 3600},
    {"weapon.loudness", WITS_TYPE_FLOAT, offsetof(rules_t, shot_loudness), 70, 0, 1e4},
    {"throwing.range", WITS_TYPE_FLOAT, offsetof(rules_t, throw_range), 25, 0, 1e4},
    {"throwing.loudness", WITS_TYPE_FLOAT, offsetof(rules_t, landing_loudness), 20, 0, 1e4},
};

// Each of these has a reader of its own.
static const char *const names[] = {"match.level", "match.teams", "throwing.object"};

const char *arena_setting_name(uint32_t index) {
    if (index < LENGTH_OF(settings)) return settings[index].name;
    index -= LENGTH_OF(settings);
    return index < LENGTH_OF(names) ? names[index] : NULL;
}

typedef struct reader_t {
    arena_scenario_t *scenario;
    wits_world *world;
    wits_error *error;
} reader_t;

// Each team's value, which has no type if the parameter is not declared.
static wits_status read_values(const reader_t *reader, const char *name, wits_type type, wits_value *values) {
    wits_id id = wits_find(reader->scenario->program, WITS_KIND_PARAMETER, name);
    for (uint32_t team = 0; team < ARENA_TEAMS; team++) {
        values[team] = (wits_value){0};
        if (id) wits_get_default(reader->world, id, reader->scenario->teams[team].character, &values[team]);
    }
    if (!id || values->type == type) return WITS_OK;
    return FAILURE(reader->error, WITS_ERROR_DATA, "the setting %s is declared as %s, but the arena's is %s", name,
                   arena_type_name(values->type), arena_type_name(type));
}

static wits_status refuse_difference(const reader_t *reader, const char *name) {
    return FAILURE(reader->error, WITS_ERROR_DATA, "%s is a setting of the whole match, so the teams may not differ",
                   name);
}

static bool is_of_the_match(const setting_t *setting) {
    bool is_of_the_level = setting->offset - offsetof(rules_t, works) < sizeof(works_t);
    return is_of_the_level || !strncmp(setting->name, "match.", strlen("match."));
}

static double number_of(const wits_value *value, double usual) {
    switch (value->type) {
    case WITS_TYPE_BOOL:
    case WITS_TYPE_INT: return (double)value->integer;
    case WITS_TYPE_FLOAT: return value->number;
    case WITS_TYPE_DURATION: return (double)value->integer / WITS_SECOND;
    default: return usual;
    }
}

static void store(const setting_t *setting, double number, rules_t *rules) {
    void *field = (char *)rules + setting->offset;
    if (setting->type == WITS_TYPE_BOOL) *(bool *)field = number != 0;
    if (setting->type == WITS_TYPE_INT) *(int32_t *)field = (int32_t)number;
    if (setting->type == WITS_TYPE_FLOAT) *(float *)field = (float)number;
    if (setting->type == WITS_TYPE_DURATION) *(wits_duration *)field = llround(number * WITS_SECOND);
}

static wits_status read_number(const reader_t *reader, const setting_t *setting) {
    wits_value values[ARENA_TEAMS];
    wits_status status = read_values(reader, setting->name, setting->type, values);
    if (status) return status;
    double numbers[ARENA_TEAMS] = {number_of(&values[0], setting->usual), number_of(&values[1], setting->usual)};
    bool shared = numbers[0] == numbers[1];
    if (!shared && is_of_the_match(setting)) return refuse_difference(reader, setting->name);
    const char *unit = setting->type == WITS_TYPE_DURATION ? "s" : "";
    for (uint32_t team = 0; team < ARENA_TEAMS; team++) {
        if (numbers[team] < setting->least || numbers[team] > setting->most)
            return FAILURE(reader->error, WITS_ERROR_DATA, "%s%s%s is %.7g%s, but must be from %.7g%s to %.7g%s",
                           shared ? "" : reader->scenario->teams[team].name, shared ? "" : ".", setting->name,
                           numbers[team], unit, setting->least, unit, setting->most, unit);
        store(setting, numbers[team], &reader->scenario->rules[team]);
    }
    return WITS_OK;
}

bool arena_are_same_spots(const spots_t *first, const spots_t *second) {
    bool same = first->count == second->count;
    for (uint32_t i = 0; same && i < first->count; i++) same = distance_between(first->items[i], second->items[i]) == 0;
    return same;
}

static spots_t *spots_in(rules_t *rules, const setting_t *setting) {
    return (spots_t *)((char *)rules + setting->offset);
}

// A list's items last only until the next is read, so this goes a team at a time.
static wits_status read_spots(const reader_t *reader, const setting_t *setting) {
    arena_scenario_t *scenario = reader->scenario;
    wits_id id = wits_find(scenario->program, WITS_KIND_PARAMETER, setting->name);
    for (uint32_t team = 0; id && team < ARENA_TEAMS; team++) {
        wits_value list = {0};
        wits_get_default(reader->world, id, scenario->teams[team].character, &list);
        if (list.type != WITS_TYPE_LIST || list.count > MAX_SPOTS || (list.count && list.items->type != WITS_TYPE_VEC3))
            return FAILURE(reader->error, WITS_ERROR_DATA, "the setting %s must be a list of at most %d vec3",
                           setting->name, MAX_SPOTS);
        spots_t *spots = spots_in(&scenario->rules[team], setting);
        for (; spots->count < list.count; spots->count++) spots->items[spots->count] = list.items[spots->count].vector;
    }
    if (is_of_the_match(setting) &&
        !arena_are_same_spots(spots_in(&scenario->rules[0], setting), spots_in(&scenario->rules[1], setting)))
        return refuse_difference(reader, setting->name);
    return WITS_OK;
}

// A lone team stands in for the second too, so that settings are read alike. That one is given no bodies.
static wits_status read_teams(const reader_t *reader) {
    static const wits_value usual[ARENA_TEAMS] = {{WITS_TYPE_TEXT, .text = "red"}, {WITS_TYPE_TEXT, .text = "blue"}};
    const wits_program *program = reader->scenario->program;
    wits_value list = {WITS_TYPE_LIST, ARENA_TEAMS, .items = usual};
    wits_id id = wits_find(program, WITS_KIND_PARAMETER, "match.teams");
    if (id) wits_get_default(reader->world, id, 0, &list);
    if (list.type != WITS_TYPE_LIST || !list.count || list.count > ARENA_TEAMS || list.items->type != WITS_TYPE_TEXT ||
        (list.count > 1 && !strcmp(list.items[0].text, list.items[1].text)))
        return FAILURE(
            reader->error, WITS_ERROR_DATA,
            "match.teams must name one or two characters, as in 'teams: list(text, 2) = [\"red\", \"blue\"]'");
    reader->scenario->team_count = list.count;
    for (uint32_t i = 0; i < ARENA_TEAMS; i++) {
        team_t *team = &reader->scenario->teams[i];
        const char *name = list.items[i % list.count].text;
        wits_info info = {.size = sizeof info};
        team->character = wits_find(program, WITS_KIND_CHARACTER, name);
        if (!team->character || wits_inspect(program, team->character, &info))
            return FAILURE(reader->error, WITS_ERROR_DATA,
                           "the team '%.60s' is missing; declare it as 'character %.60s { runs BEHAVIOR }', or name "
                           "the teams in match.teams",
                           name, name);
        team->name = info.name;
        if (!(team->alive_metric = arena_join(team->name, "_alive", ""))) return OUT_OF_MEMORY(reader->error);
    }
    return WITS_OK;
}

static wits_status read_objects(const reader_t *reader) {
    wits_value values[ARENA_TEAMS];
    wits_status status = read_values(reader, "throwing.object", WITS_TYPE_TEXT, values);
    for (uint32_t team = 0; !status && reader->scenario->actions[VERB_THROW] && team < ARENA_TEAMS; team++) {
        const char *name = values[team].text ? values[team].text : "stone";
        if (!(reader->scenario->rules[team].object = wits_find(reader->scenario->program, WITS_KIND_CHARACTER, name)))
            return FAILURE(reader->error, WITS_ERROR_DATA,
                           "'throw' has nothing to throw; declare 'object %.60s', or name another in "
                           "throwing.object",
                           name);
    }
    return status;
}

static wits_status read_level(const reader_t *reader) {
    wits_value values[ARENA_TEAMS];
    wits_status status = read_values(reader, "match.level", WITS_TYPE_TEXT, values);
    if (status || !values[0].text || !values[1].text) return status;
    if (strcmp(values[0].text, values[1].text) != 0) return refuse_difference(reader, "match.level");
    reader->scenario->level = arena_join(values->text, "", "");
    return reader->scenario->level ? WITS_OK : OUT_OF_MEMORY(reader->error);
}

wits_status arena_read_settings(arena_scenario_t *scenario, wits_world *world, wits_error *error) {
    reader_t reader = {scenario, world, error};
    wits_status status = read_teams(&reader);
    if (!status) status = read_level(&reader);
    if (!status) status = read_objects(&reader);
    for (const setting_t *setting = settings; !status && setting < settings + LENGTH_OF(settings); setting++)
        status = setting->type == WITS_TYPE_LIST ? read_spots(&reader, setting) : read_number(&reader, setting);
    for (uint32_t team = 0; team < ARENA_TEAMS; team++) {
        rules_t *rules = &scenario->rules[team];
        if (team >= scenario->team_count) rules->size = 0;
        rules->step_seconds = (float)rules->step / (float)WITS_SECOND;
        // All round is less than any cosine, so that rounding leaves no blind spot behind.
        rules->view_cosine = rules->field_of_view < 360 ? wits_cos(rules->field_of_view * DEGREE / 2) : -2;
        rules->turn = planar_at_angle(fminf(rules->turn_rate * rules->step_seconds, 180) * DEGREE);
    }
    return status;
}
