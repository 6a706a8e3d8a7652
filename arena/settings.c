// Reads a scenario's settings from the parameters of its teams.
#include <string.h>

#include "games.h"

// Of every game.
enum { TIME_LIMIT, STEP };
static const setting_t settings[] = {
    [TIME_LIMIT] = {"match.time_limit", WITS_TYPE_DURATION, offsetof(arena_scenario_t, time_limit), 1200, 0.025, 86400,
                    true},
    [STEP] = {"match.step", WITS_TYPE_DURATION, offsetof(arena_scenario_t, step), (double)ARENA_STEP / WITS_SECOND,
              0.005, 0.25, true},
    {"match.game", .type = WITS_TYPE_TEXT},
    {"match.level", .type = WITS_TYPE_TEXT},
    {"match.teams", .type = WITS_TYPE_TEXT},
};

const char *arena_setting_name(const arena_scenario_t *scenario, uint32_t index) {
    if (index < LENGTH_OF(settings)) return settings[index].name;
    index -= LENGTH_OF(settings);
    return index < scenario->game->setting_count ? scenario->game->settings[index].name : NULL;
}

typedef struct reader_t {
    arena_scenario_t *scenario;
    wits_world *world;
    wits_error *error;
    char *owners[ARENA_TEAMS]; // the structs that each team's values go to
    bool is_one_character;     // which stands in for both teams
} reader_t;

wits_status arena_read_values(const arena_scenario_t *scenario, wits_world *world, const char *name, wits_type type,
                              wits_value *values, wits_error *error) {
    wits_id id = wits_find(scenario->program, WITS_KIND_PARAMETER, name);
    for (uint32_t team = 0; team < ARENA_TEAMS; team++) {
        values[team] = (wits_value){0};
        if (id) wits_get_default(world, id, scenario->teams[team].character, &values[team]);
    }
    if (!id || values->type == type) return WITS_OK;
    return FAILURE(error, WITS_ERROR_DATA, "the setting %s is declared as %s, but the arena's is %s", name,
                   arena_type_name(values->type), arena_type_name(type));
}

static wits_status refuse_difference(const reader_t *reader, const char *name) {
    return FAILURE(reader->error, WITS_ERROR_DATA, "%s is a setting of the whole match, so the teams may not differ",
                   name);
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

static void store(const setting_t *setting, double number, void *field) {
    if (setting->type == WITS_TYPE_BOOL) *(bool *)field = number != 0;
    if (setting->type == WITS_TYPE_INT) *(int32_t *)field = (int32_t)number;
    if (setting->type == WITS_TYPE_FLOAT) *(float *)field = (float)number;
    if (setting->type == WITS_TYPE_DURATION) *(wits_duration *)field = llround(number * WITS_SECOND);
}

static wits_status read_number(const reader_t *reader, const setting_t *setting) {
    wits_value values[ARENA_TEAMS];
    wits_status status =
        arena_read_values(reader->scenario, reader->world, setting->name, setting->type, values, reader->error);
    if (status) return status;
    double numbers[ARENA_TEAMS] = {number_of(&values[0], setting->usual), number_of(&values[1], setting->usual)};
    bool shared = numbers[0] == numbers[1];
    if (!shared && setting->is_shared) return refuse_difference(reader, setting->name);
    bool is_named = !shared || reader->is_one_character;
    const char *unit = setting->type == WITS_TYPE_DURATION ? "s" : "";
    for (uint32_t team = 0; team < ARENA_TEAMS; team++) {
        if (numbers[team] < setting->least || numbers[team] > setting->most)
            return FAILURE(reader->error, WITS_ERROR_DATA, "%s%s%s is %.7g%s, but must be from %.7g%s to %.7g%s",
                           is_named ? reader->scenario->teams[team].name : "", is_named ? "." : "", setting->name,
                           numbers[team], unit, setting->least, unit, setting->most, unit);
        store(setting, numbers[team], reader->owners[team] + setting->offset);
    }
    return WITS_OK;
}

bool arena_are_same_spots(const spots_t *first, const spots_t *second) {
    bool same = first->count == second->count;
    for (uint32_t i = 0; same && i < first->count; i++) same = distance_between(first->items[i], second->items[i]) == 0;
    return same;
}

static spots_t *spots_in(char *owner, const setting_t *setting) {
    return (spots_t *)(owner + setting->offset);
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
        spots_t *spots = spots_in(reader->owners[team], setting);
        for (; spots->count < list.count; spots->count++) spots->items[spots->count] = list.items[spots->count].vector;
    }
    if (setting->is_shared &&
        !arena_are_same_spots(spots_in(reader->owners[0], setting), spots_in(reader->owners[1], setting)))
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
    }
    return WITS_OK;
}

static wits_status read_level(const reader_t *reader) {
    wits_value values[ARENA_TEAMS];
    wits_status status =
        arena_read_values(reader->scenario, reader->world, "match.level", WITS_TYPE_TEXT, values, reader->error);
    if (status || !values[0].text || !values[1].text) return status;
    if (strcmp(values[0].text, values[1].text) != 0) return refuse_difference(reader, "match.level");
    reader->scenario->level = arena_join(values->text, "", "");
    return reader->scenario->level ? WITS_OK : OUT_OF_MEMORY(reader->error);
}

static wits_status read_table(const reader_t *reader, const setting_t *table, uint32_t count) {
    wits_status status = WITS_OK;
    for (uint32_t i = 0; !status && i < count; i++) {
        if (table[i].type == WITS_TYPE_TEXT) continue;
        status = table[i].type == WITS_TYPE_LIST ? read_spots(reader, &table[i]) : read_number(reader, &table[i]);
    }
    return status;
}

wits_status arena_read_rules(const arena_scenario_t *scenario, wits_world *world, wits_id character, void *rules,
                             wits_error *error) {
    arena_scenario_t alone = *scenario;
    alone.teams[0] = alone.teams[1] = (team_t){.character = character, .name = arena_name_of(scenario, character)};
    reader_t reader = {&alone, world, error, {rules, rules}, true};
    return read_table(&reader, scenario->game->settings, scenario->game->setting_count);
}

wits_status arena_read_settings(arena_scenario_t *scenario, wits_world *world, wits_error *error) {
    const arena_game_t *game = scenario->game;
    char *rules = scenario->rules;
    reader_t common = {scenario, world, error, {(char *)scenario, (char *)scenario}, false};
    reader_t own = {scenario, world, error, {rules, rules + game->rules_size}, false};
    wits_status status = game->has_teams ? read_teams(&common) : WITS_OK;
    if (!status && game->has_level) status = read_level(&common);
    setting_t step = settings[STEP];
    if (game->longest_step > 0) step.most = game->longest_step;
    if (!status) status = read_number(&common, &settings[TIME_LIMIT]);
    if (!status) status = read_number(&common, &step);
    return status ? status : read_table(&own, game->settings, game->setting_count);
}
