// Loads a scenario and its level.
#include "stage.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "level.h"
#include "sources.h"

// A scenario names its level from its own folder, so that it runs from anywhere.
static char *path_beside(const char *scenario, const char *level) {
    if (*level == '/') return format_text("%s", level);
    struct stat found;
    if (stat(scenario, &found) == 0 && S_ISDIR(found.st_mode))
        return format_text("%s%s%s", scenario, scenario[strlen(scenario) - 1] == '/' ? "" : "/", level);
    const char *slash = strrchr(scenario, '/');
    return format_text("%.*s%s", slash ? (int)(slash + 1 - scenario) : 0, scenario, level);
}

int check_stage_options(const char *command, const stage_desc_t *desc) {
    if (!strcasecmp(desc->up, "y") || !strcasecmp(desc->up, "z")) return EXIT_OK;
    return misused(command, "--up takes y or z, not '%s'", desc->up);
}

bool open_scenario(const stage_desc_t *desc, stage_t *stage) {
    *stage = (stage_t){0};
    wits_error error;
    stage->program = load_program(desc->path, desc->settings);
    if (!stage->program) return false;
    if (arena_scenario_create(stage->program, &stage->scenario, &error))
        return !complain("%s: %s", desc->path, error.message);
    const char *fact;
    for (uint32_t i = 0; !desc->quiet && (fact = arena_scenario_unknown_fact(stage->scenario, i)) != NULL; i++)
        complain("%s: warning: the arena has no fact '%s', and will never write it", desc->path, fact);
    const char *own = arena_scenario_level(stage->scenario);
    if (!desc->level && !*own)
        return !complain("%s names no level; give --level MESH, or declare 'params match { level: text = \"FILE\" }'",
                         desc->path);
    stage->level = desc->level ? format_text("%s", desc->level) : path_beside(desc->path, own);
    return true;
}

bool open_map(const stage_desc_t *desc, stage_t *stage) {
    wits_nav_settings settings = {.size = sizeof settings};
    settings.up = strcasecmp(desc->up, "z") == 0 ? WITS_NAV_UP_Z : WITS_NAV_UP_Y;
    stage->navmesh = open_level(stage->level, desc->scale, &settings);
    if (!stage->navmesh) return false;
    wits_error error;
    if (arena_map_create(stage->navmesh, &stage->map, &error)) return !complain("%s: %s", stage->level, error.message);
    return true;
}

bool open_stage(const stage_desc_t *desc, stage_t *stage) {
    return open_scenario(desc, stage) && open_map(desc, stage);
}

void close_stage(stage_t *stage) {
    arena_map_destroy(stage->map);
    wits_nav_destroy(stage->navmesh);
    free(stage->level);
    arena_scenario_destroy(stage->scenario);
    wits_program_destroy(stage->program);
}
