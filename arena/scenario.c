// Checks a program's facts, actions and senses against those that the arena has.
#include "scenario.h"

#include <stdlib.h>
#include <string.h>

const char *arena_type_name(wits_type type) {
    static const char *const names[] = {"nothing", "bool", "int",  "float",  "duration",
                                        "vec3",    "enum", "text", "entity", "list"};
    return type < LENGTH_OF(names) ? names[type] : "unknown";
}

char *arena_join(const char *first, const char *second, const char *third) {
    size_t size = strlen(first) + strlen(second) + strlen(third) + 1;
    char *text = malloc(size);
    if (text) snprintf(text, size, "%s%s%s", first, second, third);
    return text;
}

static wits_status warn(arena_scenario_t *scenario, const char *before, const char *name, const char *after,
                        wits_error *error) {
    char **warnings = realloc(scenario->warnings, (scenario->warning_count + 1) * sizeof *warnings);
    if (!warnings) return OUT_OF_MEMORY(error);
    scenario->warnings = warnings;
    if (!(warnings[scenario->warning_count] = arena_join(before, name, after))) return OUT_OF_MEMORY(error);
    scenario->warning_count++;
    return WITS_OK;
}

static uint32_t fact_named(const char *name) {
    uint32_t fact = 0;
    while (fact < FACT_COUNT && strcmp(arena_facts[fact].name, name) != 0) fact++;
    return fact;
}

static wits_status bind_fact(arena_scenario_t *scenario, wits_id id, const wits_info *info, wits_error *error) {
    uint32_t fact = fact_named(info->name);
    if (fact == FACT_COUNT) {
        // The senses give these two to every program, asked for or not.
        if (info->is_writable || !strcmp(info->name, "inside") || !strcmp(info->name, "part_of")) return WITS_OK;
        return warn(scenario, "the arena has no fact '", info->name, "', and will never write it", error);
    }
    if (info->type != arena_facts[fact].type)
        return FAILURE(error, WITS_ERROR_DATA, "the fact '%s' is declared as %s, but the arena's is 'fact %s: %s'",
                       info->name, arena_type_name(info->type), info->name, arena_type_name(arena_facts[fact].type));
    scenario->facts[fact] = id;
    return WITS_OK;
}

static bool has_signature(const wits_info *info, const action_t *action) {
    if (info->is_instant || info->is_native || info->type != action->result) return false;
    uint32_t most = 0;
    while (action->arguments[most] != WITS_TYPE_NONE) most++;
    if (info->argument_count != most) return false;
    for (uint32_t i = 0; i < info->argument_count; i++) {
        if (info->argument_types[i] != action->arguments[i]) return false;
    }
    return true;
}

static wits_status refuse_action(const char *name, wits_error *error) {
    if (!strcmp(name, "go"))
        return FAILURE(error, WITS_ERROR_DATA,
                       "bodies walk by the 'go' that Wits has built in, which 'action go' hides; remove it");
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
    scenario->sight = wits_find(scenario->program, WITS_KIND_SENSE, "sight");
    scenario->hearing = wits_find(scenario->program, WITS_KIND_SENSE, "hearing");
    scenario->touch = wits_find(scenario->program, WITS_KIND_SENSE, "touch");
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

// A body shoots only at what it sees, and takes for an enemy.
static wits_status check_shooting(arena_scenario_t *scenario, wits_world *world, wits_error *error) {
    if (!scenario->actions[VERB_SHOOT]) return WITS_OK;
    if (!scenario->sight)
        return FAILURE(error, WITS_ERROR_DATA, "a body shoots only at what it sees, so 'shoot' needs 'sense sight'");
    wits_id faction = wits_find(scenario->program, WITS_KIND_FACT, "faction");
    wits_status status = WITS_OK;
    for (const team_t *team = scenario->teams; !status && team < scenario->teams + scenario->team_count; team++) {
        wits_value value = {0};
        wits_get_default(world, faction, team->character, &value);
        if (value.integer == 0)
            status =
                warn(scenario, "the team '", team->name,
                     "' has no faction, and only the hostile can be shot; give its character 'faction = NAME'", error);
    }
    return status;
}

static wits_status check_hearing(arena_scenario_t *scenario, wits_error *error) {
    static const char *const noises[] = {"body.footsteps", "weapon.loudness", "throwing.loudness"};
    for (uint32_t i = 0; !scenario->hearing && i < LENGTH_OF(noises); i++) {
        if (wits_find(scenario->program, WITS_KIND_PARAMETER, noises[i]))
            return warn(scenario, "", noises[i], " has no effect, as sounds go only to 'sense hearing'", error);
    }
    return WITS_OK;
}

wits_status arena_scenario_create(const wits_program *program, arena_scenario_t **scenario, wits_error *error) {
    *scenario = calloc(1, sizeof **scenario);
    if (!*scenario) return OUT_OF_MEMORY(error);
    (*scenario)->program = program;
    wits_world *world = NULL;
    wits_world_desc desc = {.size = sizeof desc, .program = program};
    wits_status status = bind_names(*scenario, error);
    if (!status) status = wits_world_create(&desc, &world, error);
    if (!status) status = arena_read_settings(*scenario, world, error);
    if (!status) status = check_shooting(*scenario, world, error);
    if (!status) status = check_hearing(*scenario, error);
    wits_world_destroy(world);
    if (status) {
        arena_scenario_destroy(*scenario);
        *scenario = NULL;
    }
    return status;
}

void arena_scenario_destroy(arena_scenario_t *scenario) {
    if (!scenario) return;
    for (uint32_t team = 0; team < ARENA_TEAMS; team++) free(scenario->teams[team].alive_metric);
    for (uint32_t i = 0; i < scenario->warning_count; i++) free(scenario->warnings[i]);
    free(scenario->warnings);
    free(scenario->level);
    free(scenario);
}

const char *arena_scenario_level(const arena_scenario_t *scenario) {
    return scenario->level ? scenario->level : "";
}

wits_duration arena_scenario_step(const arena_scenario_t *scenario) {
    return scenario->rules->step;
}

bool arena_have_same_teams(const arena_scenario_t *first, const arena_scenario_t *second) {
    bool same = first->team_count == second->team_count;
    for (uint32_t team = 0; same && team < first->team_count; team++)
        same &= !strcmp(first->teams[team].name, second->teams[team].name);
    return same;
}

const char *arena_scenario_warning(const arena_scenario_t *scenario, uint32_t index) {
    return index < scenario->warning_count ? scenario->warnings[index] : NULL;
}
