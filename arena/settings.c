// Reads a scenario's settings from the parameters of its teams.
#include <stdlib.h>
#include <string.h>

#include "scenario.h"

// Durations are in seconds here.
typedef struct setting_t {
    const char *name;
    wits_type type;
    size_t offset; // in rules_t
    double usual, least, most;
} setting_t;

static const setting_t settings[] = {
    {"match.time_limit", WITS_TYPE_DURATION, offsetof(rules_t, time_limit), 1200, 0.025, 86400},
    {"team.size", WITS_TYPE_INT, offsetof(rules_t, size), 8, 1, 500},
    {"body.max_health", WITS_TYPE_FLOAT, offsetof(rules_t, max_health), 100, 1, 1e6},
    {"body.healing", WITS_TYPE_FLOAT, offsetof(rules_t, healing), 10, 0, 1e6},
    {"body.speed", WITS_TYPE_FLOAT, offsetof(rules_t, speed), 4.5, 0, 100},
    {"body.turn_rate", WITS_TYPE_FLOAT, offsetof(rules_t, turn_rate), 360, 1, 7200},
    {"senses.sight", WITS_TYPE_FLOAT, offsetof(rules_t, sight), 50, 0, 1e4},
    {"senses.field_of_view", WITS_TYPE_FLOAT, offsetof(rules_t, field_of_view), 160, 1, 360},
    {"senses.hearing", WITS_TYPE_FLOAT, offsetof(rules_t, hearing), 70, 0, 1e4},
    {"weapon.damage", WITS_TYPE_FLOAT, offsetof(rules_t, damage), 12, 0, 1e6},
    {"weapon.range", WITS_TYPE_FLOAT, offsetof(rules_t, range), 30, 0, 1e4},
    {"weapon.spread", WITS_TYPE_FLOAT, offsetof(rules_t, spread), 3, 0, 45},
    {"weapon.magazine", WITS_TYPE_INT, offsetof(rules_t, magazine), 12, 1, 1e6},
    {"weapon.shot_interval", WITS_TYPE_DURATION, offsetof(rules_t, shot_interval), 0.2, 0.025, 3600},
    {"weapon.reload_time", WITS_TYPE_DURATION, offsetof(rules_t, reload_time), 2, 0, 3600},
};

const char *arena_setting_name(uint32_t index) {
    return index < LENGTH_OF(settings) ? settings[index].name : index == LENGTH_OF(settings) ? "match.level" : NULL;
}

typedef struct reader_t {
    arena_scenario_t *scenario;
    wits_world *world; // an empty one, since parameters are read through a world
    wits_error *error;
} reader_t;

// Each team's value, which has no type if the parameter is not declared.
static wits_status read_values(const reader_t *reader, const char *name, wits_type type, wits_value *values) {
    wits_id id = wits_find(reader->scenario->program, WITS_KIND_PARAMETER, name);
    for (uint32_t team = 0; team < ARENA_TEAMS; team++) {
        values[team] = (wits_value){0};
        if (id) wits_get_default(reader->world, id, reader->scenario->characters[team], &values[team]);
    }
    if (!id || values->type == type) return WITS_OK;
    return FAILURE(reader->error, WITS_ERROR_DATA, "the setting %s is declared as %s, but the arena's is %s", name,
                   arena_type_name(values->type), arena_type_name(type));
}

static wits_status refuse_difference(const reader_t *reader, const char *name) {
    return FAILURE(reader->error, WITS_ERROR_DATA, "%s is a setting of the whole match, so the teams may not differ",
                   name);
}

static double number_of(const wits_value *value, double usual) {
    switch (value->type) {
    case WITS_TYPE_INT: return (double)value->integer;
    case WITS_TYPE_FLOAT: return value->number;
    case WITS_TYPE_DURATION: return (double)value->integer / WITS_SECOND;
    default: return usual;
    }
}

static void store(const setting_t *setting, double number, rules_t *rules) {
    void *field = (char *)rules + setting->offset;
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
    if (!shared && !strncmp(setting->name, "match.", strlen("match."))) return refuse_difference(reader, setting->name);
    const char *unit = setting->type == WITS_TYPE_DURATION ? "s" : "";
    for (uint32_t team = 0; team < ARENA_TEAMS; team++) {
        if (numbers[team] < setting->least || numbers[team] > setting->most)
            return FAILURE(reader->error, WITS_ERROR_DATA, "%s%s%s is %.7g%s, but must be from %.7g%s to %.7g%s",
                           shared ? "" : arena_team_names[team], shared ? "" : ".", setting->name, numbers[team], unit,
                           setting->least, unit, setting->most, unit);
        store(setting, numbers[team], &reader->scenario->rules[team]);
    }
    return WITS_OK;
}

static wits_status read_level(const reader_t *reader) {
    wits_value values[ARENA_TEAMS];
    wits_status status = read_values(reader, "match.level", WITS_TYPE_TEXT, values);
    if (status || !values[0].text || !values[1].text) return status;
    if (strcmp(values[0].text, values[1].text) != 0) return refuse_difference(reader, "match.level");
    size_t size = strlen(values->text) + 1;
    reader->scenario->level = malloc(size);
    if (!reader->scenario->level) return OUT_OF_MEMORY(reader->error);
    memcpy(reader->scenario->level, values->text, size);
    return WITS_OK;
}

wits_status arena_read_settings(arena_scenario_t *scenario, wits_error *error) {
    reader_t reader = {.scenario = scenario, .error = error};
    wits_world_desc desc = {.size = sizeof desc, .program = scenario->program};
    wits_status status = wits_world_create(&desc, &reader.world, error);
    if (!status) status = read_level(&reader);
    for (uint32_t i = 0; !status && i < LENGTH_OF(settings); i++) status = read_number(&reader, &settings[i]);
    wits_world_destroy(reader.world);
    for (uint32_t team = 0; team < ARENA_TEAMS; team++) {
        rules_t *rules = &scenario->rules[team];
        // All round is less than any cosine, so that rounding leaves no blind spot behind.
        rules->view_cosine = rules->field_of_view < 360 ? wits_cos(rules->field_of_view * DEGREE / 2) : -2;
        rules->turn = planar_at_angle(rules->turn_rate * DEGREE * STEP_SECONDS);
    }
    return status;
}
