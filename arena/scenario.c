// Checks a program's teams, facts and actions against those that the arena has.
#include "scenario.h"

#include <stdlib.h>
#include <string.h>

const char *const arena_team_names[ARENA_TEAMS] = {"red", "blue"};

const char *arena_type_name(wits_type type) {
    static const char *const names[] = {"nothing", "bool", "int",  "float",  "duration",
                                        "vec3",    "enum", "text", "entity", "list"};
    return type < LENGTH_OF(names) ? names[type] : "unknown";
}

static uint32_t fact_named(const char *name) {
    uint32_t fact = 0;
    while (fact < FACT_COUNT && strcmp(arena_facts[fact].name, name) != 0) fact++;
    return fact;
}

static wits_status bind_fact(arena_scenario_t *scenario, wits_id id, const wits_info *info, wits_error *error) {
    uint32_t fact = fact_named(info->name);
    if (fact == FACT_COUNT) return WITS_OK;
    if (info->type != arena_facts[fact].type)
        return FAILURE(error, WITS_ERROR_DATA, "the fact '%s' is declared as %s, but the arena's is 'fact %s: %s'",
                       info->name, arena_type_name(info->type), info->name, arena_type_name(arena_facts[fact].type));
    scenario->facts[fact] = id;
    return WITS_OK;
}

static bool has_signature(const wits_info *info, const action_t *action) {
    if (info->is_instant || info->is_native || info->type != action->result) return false;
    for (uint32_t i = 0; i < info->argument_count; i++) {
        if (info->argument_types[i] != action->arguments[i]) return false;
    }
    return action->arguments[info->argument_count] == WITS_TYPE_NONE;
}

static wits_status refuse_action(const char *name, wits_error *error) {
    char known[256] = "";
    for (uint32_t verb = 0; verb < VERB_COUNT; verb++) {
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", verb ? ", " : "", arena_actions[verb].name);
    }
    return FAILURE(error, WITS_ERROR_DATA, "the arena has no action '%.100s'; it has %s", name, known);
}

static wits_status bind_action(arena_scenario_t *scenario, wits_id id, const wits_info *info, wits_error *error) {
    for (uint32_t verb = 0; verb < VERB_COUNT; verb++) {
        const action_t *action = &arena_actions[verb];
        if (strcmp(action->name, info->name) != 0) continue;
        if (!has_signature(info, action))
            return FAILURE(error, WITS_ERROR_DATA, "the action '%s' is not declared as the arena's is: 'action %s'",
                           action->name, action->declaration);
        scenario->actions[verb] = id;
        return WITS_OK;
    }
    return refuse_action(info->name, error);
}

static wits_status bind_names(arena_scenario_t *scenario, wits_error *error) {
    for (uint32_t team = 0; team < ARENA_TEAMS; team++) {
        const char *name = arena_team_names[team];
        scenario->characters[team] = wits_find(scenario->program, WITS_KIND_CHARACTER, name);
        if (!scenario->characters[team])
            return FAILURE(error, WITS_ERROR_DATA,
                           "the team '%s' is missing; declare it as 'character %s { runs BEHAVIOR }'", name, name);
    }
    wits_status status = WITS_OK;
    wits_info info = {.size = sizeof info};
    for (wits_id id = 1; !status && wits_inspect(scenario->program, id, &info) == WITS_OK; id++) {
        if (info.is_removed) continue;
        if (info.kind == WITS_KIND_FACT) status = bind_fact(scenario, id, &info, error);
        if (info.kind == WITS_KIND_ACTION) status = bind_action(scenario, id, &info, error);
        if (info.kind == WITS_KIND_CONDITION)
            status = FAILURE(error, WITS_ERROR_DATA, "the arena has no native conditions, so it cannot answer '%s'",
                             info.name);
    }
    return status;
}

wits_status arena_scenario_create(const wits_program *program, arena_scenario_t **scenario, wits_error *error) {
    *scenario = calloc(1, sizeof **scenario);
    if (!*scenario) return OUT_OF_MEMORY(error);
    (*scenario)->program = program;
    wits_status status = bind_names(*scenario, error);
    if (!status) status = arena_read_settings(*scenario, error);
    if (status) {
        arena_scenario_destroy(*scenario);
        *scenario = NULL;
    }
    return status;
}

void arena_scenario_destroy(arena_scenario_t *scenario) {
    if (scenario) free(scenario->level);
    free(scenario);
}

const char *arena_scenario_level(const arena_scenario_t *scenario) {
    return scenario->level ? scenario->level : "";
}

const char *arena_scenario_unknown_fact(const arena_scenario_t *scenario, uint32_t index) {
    wits_info info = {.size = sizeof info};
    for (wits_id id = 1; wits_inspect(scenario->program, id, &info) == WITS_OK; id++) {
        bool only_the_games = info.kind == WITS_KIND_FACT && !info.is_writable && !info.is_removed;
        if (only_the_games && fact_named(info.name) == FACT_COUNT && index-- == 0) return info.name;
    }
    return NULL;
}
