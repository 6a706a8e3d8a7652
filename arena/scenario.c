// Checks a program's facts and actions against those that its game has.
#include <stdlib.h>
#include <string.h>

#include "games.h"

const char *arena_type_name(wits_type type) {
    static const char *const names[] = {"nothing", "bool", "int",  "float",  "duration",
                                        "vec3",    "enum", "text", "entity", "list"};
    return type < LENGTH_OF(names) ? names[type] : "unknown";
}

const char *arena_name_of(const arena_scenario_t *scenario, wits_id id) {
    wits_info info = {.size = sizeof info};
    return wits_inspect(scenario->program, id, &info) ? "" : info.name;
}

char *arena_join(const char *first, const char *second, const char *third) {
    size_t size = strlen(first) + strlen(second) + strlen(third) + 1;
    char *text = malloc(size);
    if (text) snprintf(text, size, "%s%s%s", first, second, third);
    return text;
}

wits_status arena_warn(arena_scenario_t *scenario, const char *before, const char *name, const char *after,
                       wits_error *error) {
    char **warnings = realloc(scenario->warnings, (scenario->warning_count + 1) * sizeof *warnings);
    if (!warnings) return OUT_OF_MEMORY(error);
    scenario->warnings = warnings;
    if (!(warnings[scenario->warning_count] = arena_join(before, name, after))) return OUT_OF_MEMORY(error);
    scenario->warning_count++;
    return WITS_OK;
}

wits_status arena_name_metrics(arena_scenario_t *scenario, const char *const *endings, uint32_t count,
                               wits_error *error) {
    for (team_t *team = scenario->teams; team < scenario->teams + scenario->team_count; team++) {
        for (uint32_t i = 0; i < count && i < MAX_TEAM_METRICS; i++) {
            if (!(team->metrics[i] = arena_join(team->name, endings[i], ""))) return OUT_OF_MEMORY(error);
        }
    }
    return WITS_OK;
}

static uint32_t fact_named(const arena_game_t *game, const char *name) {
    uint32_t fact = 0;
    while (fact < game->fact_count && strcmp(game->facts[fact].name, name) != 0) fact++;
    return fact;
}

static wits_status bind_fact(arena_scenario_t *scenario, wits_id id, const wits_info *info, wits_error *error) {
    const arena_game_t *game = scenario->game;
    uint32_t fact = fact_named(game, info->name);
    if (fact == game->fact_count) {
        // The senses give these two to every program, asked for or not.
        if (info->is_writable || !strcmp(info->name, "inside") || !strcmp(info->name, "part_of")) return WITS_OK;
        return arena_warn(scenario, "the arena has no fact '", info->name, "', and will never write it", error);
    }
    if (info->type != game->facts[fact].type)
        return FAILURE(error, WITS_ERROR_DATA, "the fact '%s' is declared as %s, but the arena's is 'fact %s: %s'",
                       info->name, arena_type_name(info->type), info->name, arena_type_name(game->facts[fact].type));
    scenario->facts[fact] = id;
    return WITS_OK;
}

static bool has_signature(const wits_info *info, const action_t *action) {
    if (!!info->is_instant != action->is_instant || info->is_native || info->type != action->result) return false;
    uint32_t most = 0;
    while (action->arguments[most] != WITS_TYPE_NONE) most++;
    if (info->argument_count != most) return false;
    for (uint32_t i = 0; i < info->argument_count; i++) {
        if (info->argument_types[i] != action->arguments[i]) return false;
    }
    return true;
}

static wits_status refuse_action(const arena_game_t *game, const char *name, wits_error *error) {
    if (game == arena_game(0) && !strcmp(name, "go"))
        return FAILURE(error, WITS_ERROR_DATA,
                       "bodies walk by the 'go' that Wits has built in, which 'action go' hides; remove it");
    char known[256] = "";
    for (uint32_t verb = 0; verb < game->action_count; verb++) {
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", verb ? ", " : "", game->actions[verb].name);
    }
    return FAILURE(error, WITS_ERROR_DATA, "the arena has no action '%.100s'; it has %s", name,
                   *known ? known : "none");
}

static wits_status bind_action(arena_scenario_t *scenario, wits_id id, const wits_info *info, wits_error *error) {
    const arena_game_t *game = scenario->game;
    for (uint32_t verb = 0; verb < game->action_count; verb++) {
        const action_t *action = &game->actions[verb];
        if (strcmp(action->name, info->name) != 0) continue;
        if (!has_signature(info, action))
            return FAILURE(error, WITS_ERROR_DATA, "the action '%s' is not declared as the arena's is: 'action %s'",
                           action->name, action->declaration);
        scenario->actions[verb] = id;
        return WITS_OK;
    }
    return refuse_action(game, info->name, error);
}

static wits_status bind_names(arena_scenario_t *scenario, wits_error *error) {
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

static wits_status find_game(const wits_program *program, wits_world *world, const arena_game_t **game,
                             wits_error *error) {
    wits_value name = {WITS_TYPE_TEXT, .text = arena_game(0)->name};
    wits_id id = wits_find(program, WITS_KIND_PARAMETER, "match.game");
    if (id) wits_get_default(world, id, 0, &name);
    char known[256] = "";
    for (uint32_t i = 0; (*game = arena_game(i)) != NULL; i++) {
        if (name.type == WITS_TYPE_TEXT && !strcmp(name.text, (*game)->name)) return WITS_OK;
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s\"%s\"", i ? ", " : "", (*game)->name);
    }
    return FAILURE(error, WITS_ERROR_DATA, "match.game must be a text that names one of the arena's games: %s", known);
}

static wits_status read_scenario(arena_scenario_t *scenario, wits_error *error) {
    wits_world *world = NULL;
    wits_world_desc desc = {.size = sizeof desc, .program = scenario->program};
    wits_status status = wits_world_create(&desc, &world, error);
    if (!status && !scenario->game) status = find_game(scenario->program, world, &scenario->game, error);
    if (!status && !(scenario->rules = calloc(ARENA_TEAMS, scenario->game->rules_size))) status = OUT_OF_MEMORY(error);
    if (!status) status = bind_names(scenario, error);
    if (!status) status = arena_read_settings(scenario, world, error);
    if (!status && scenario->game->prepare) status = scenario->game->prepare(scenario, world, error);
    wits_world_destroy(world);
    return status;
}

wits_status arena_scenario_of_game(const arena_game_t *game, const wits_program *program, arena_scenario_t **scenario,
                                   wits_error *error) {
    *scenario = calloc(1, sizeof **scenario);
    if (!*scenario) return OUT_OF_MEMORY(error);
    (*scenario)->program = program;
    (*scenario)->game = game;
    wits_status status = read_scenario(*scenario, error);
    if (status) {
        arena_scenario_destroy(*scenario);
        *scenario = NULL;
    }
    return status;
}

wits_status arena_scenario_create(const wits_program *program, arena_scenario_t **scenario, wits_error *error) {
    return arena_scenario_of_game(NULL, program, scenario, error);
}

void arena_scenario_destroy(arena_scenario_t *scenario) {
    if (!scenario) return;
    for (uint32_t team = 0; team < ARENA_TEAMS; team++) {
        for (uint32_t i = 0; i < MAX_TEAM_METRICS; i++) free(scenario->teams[team].metrics[i]);
    }
    for (uint32_t i = 0; i < scenario->warning_count; i++) free(scenario->warnings[i]);
    free(scenario->warnings);
    free(scenario->level);
    free(scenario->rules);
    free(scenario->extras);
    free(scenario);
}

const char *arena_scenario_game(const arena_scenario_t *scenario) {
    return scenario->game->name;
}

bool arena_scenario_needs_level(const arena_scenario_t *scenario) {
    return scenario->game->has_level;
}

const char *arena_scenario_level(const arena_scenario_t *scenario) {
    return scenario->level ? scenario->level : "";
}

wits_duration arena_scenario_step(const arena_scenario_t *scenario) {
    return scenario->step;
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
