// Loads a scenario and its level.
#include "cli/readers/stage.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/spelling.h"
#include "cli/files.h"
#include "cli/readers/check_positions.h"
#include "cli/readers/level.h"
#include "cli/readers/sources.h"

static char *join_beside(const char *scenario, const char *level) {
    if (*level == '/') return format_text("%s", level);
    struct stat found;
    if (stat(scenario, &found) == 0 && S_ISDIR(found.st_mode))
        return format_text("%s%s%s", scenario, scenario[strlen(scenario) - 1] == '/' ? "" : "/", level);
    const char *slash = strrchr(scenario, '/');
    return format_text("%.*s%s", slash ? (int)(slash + 1 - scenario) : 0, scenario, level);
}

// A scenario names its level from its own folder, so that it runs from anywhere.
char *path_beside(const char *scenario, const char *level) {
    char *path = join_beside(scenario, level);
    find_in_any_case(path);
    return path;
}

int check_stage_options(const char *command, const stage_desc_t *desc) {
    if (!strcasecmp(desc->up, "y") || !strcasecmp(desc->up, "z")) return EXIT_OK;
    return misused(command, "--up takes y or z, not '%s'", desc->up);
}

// A scenario may have parameters of its own, so only one that is nearly a setting, which it lacks, is suspect.
static void warn_of_misspelt_settings(const wits_program *program, const arena_scenario_t *scenario) {
    wits_info info = {.size = sizeof info};
    for (wits_id id = 1; wits_inspect(program, id, &info) == WITS_OK; id++) {
        near_miss_t miss = {.written = info.name};
        for (uint32_t i = 0; info.kind == WITS_KIND_PARAMETER && !info.is_removed && arena_setting_name(scenario, i);
             i++)
            wits_consider_spelling(&miss, arena_setting_name(scenario, i));
        if (miss.best && miss.edits <= 2 && !wits_find(program, WITS_KIND_PARAMETER, miss.best))
            complain("%s:%u: warning: the arena has no setting '%s'; did you mean '%s'?", info.file, info.line,
                     info.name, miss.best);
    }
}

static void warn_of_unused_ground(const stage_t *stage) {
    wits_nav_info info = {.size = sizeof info};
    wits_nav_polygon polygon = {.size = sizeof polygon};
    double played = 0, largest = 0;
    wits_nav_get_info(stage->navmesh, &info);
    for (uint32_t i = 0; i < info.polygon_count && !wits_nav_get_polygon(stage->navmesh, i, &polygon); i++) {
        if (polygon.center.island == arena_map_island(stage->map)) played += polygon.area;
        if (polygon.center.island == 0) largest += polygon.area;
    }
    if (played < largest / 10)
        complain("%s: warning: playing on %.0f square meters that look like the level's rooms; a separate %.0f were "
                 "taken for a roof or a plane under it",
                 stage->level, played, largest);
}

bool open_scenario(const stage_desc_t *desc, stage_t *stage) {
    *stage = (stage_t){0};
    wits_error error;
    stage->program = load_program(desc->path, desc->settings);
    if (!stage->program) return false;
    if (arena_scenario_create(stage->program, &stage->scenario, &error))
        return !complain("%s: %s", desc->path, error.message);
    const char *warning;
    for (uint32_t i = 0; !desc->quiet && (warning = arena_scenario_warning(stage->scenario, i)) != NULL; i++)
        complain("%s: warning: %s", desc->path, warning);
    if (!desc->quiet) warn_of_misspelt_settings(stage->program, stage->scenario);
    if (!arena_scenario_needs_level(stage->scenario)) {
        if (desc->level || desc->hints)
            return !complain("the game '%s' has no level, so leave out --%s", arena_scenario_game(stage->scenario),
                             desc->level ? "level" : "hints");
        stage->level = format_text("%s", "");
        return true;
    }
    if (desc->hints && !desc->quiet && !uses_marks(stage->program, stage->scenario))
        complain("%s: warning: it has no query, area or site, so the hints change nothing", desc->path);
    const char *own = arena_scenario_level(stage->scenario);
    if (!desc->level && !*own)
        return !complain("%s names no level; give --level MESH, or declare 'params match { level: text = \"FILE\" }'",
                         desc->path);
    stage->level = desc->level ? format_text("%s", desc->level) : path_beside(desc->path, own);
    return true;
}

bool uses_marks(const wits_program *program, const arena_scenario_t *scenario) {
    return wits_program_needs_terrain(program) || (scenario && arena_site_name(scenario, 0));
}

// The map keeps them, so they are read only once.
static bool open_nodes(stage_t *stage, const wits_program *program, const arena_scenario_t *scenario) {
    marks_desc_t desc = {stage->level, stage->hints, stage->scale, stage->navmesh, program, scenario};
    findings_t findings = {0};
    stage->has_read_nodes = read_checked_nodes(&desc, &stage->nodes, &findings) && !findings.errors;
    if (!stage->has_read_nodes) free_nodes(&stage->nodes);
    arena_map_set_marks(stage->map, stage->nodes.marks, stage->nodes.count);
    return stage->has_read_nodes;
}

bool open_terrain(stage_t *stage, const wits_program *program, const arena_scenario_t *scenario) {
    bool lacks_terrain = arena_map_lacks_terrain(stage->map, scenario);
    bool wants_nodes = lacks_terrain || (stage->map && (stage->hints || uses_marks(program, scenario)));
    if (wants_nodes && !stage->has_read_nodes && !open_nodes(stage, program, scenario)) return false;
    wits_error error;
    if (lacks_terrain && arena_map_add_terrain(stage->map, stage->nodes.marks, stage->nodes.count, &error))
        return !complain("%s: %s", stage->level, error.message);
    return true;
}

bool open_map(const stage_desc_t *desc, stage_t *stage) {
    if (!arena_scenario_needs_level(stage->scenario)) return true;
    wits_nav_settings settings = {.size = sizeof settings, .jobs = desc->jobs};
    settings.up = strcasecmp(desc->up, "z") == 0 ? WITS_NAV_UP_Z : WITS_NAV_UP_Y;
    stage->scale = desc->scale;
    stage->hints = desc->hints;
    stage->navmesh = open_level(stage->level, desc->scale, &settings);
    if (!stage->navmesh) return false;
    wits_error error;
    if (arena_map_create(stage->navmesh, &stage->map, &error)) return !complain("%s: %s", stage->level, error.message);
    if (!desc->quiet) warn_of_unused_ground(stage);
    return open_terrain(stage, stage->program, stage->scenario);
}

bool open_stage(const stage_desc_t *desc, stage_t *stage) {
    return open_scenario(desc, stage) && open_map(desc, stage);
}

void close_stage(stage_t *stage) {
    arena_map_destroy(stage->map);
    free_nodes(&stage->nodes);
    wits_nav_destroy(stage->navmesh);
    free(stage->level);
    arena_scenario_destroy(stage->scenario);
    wits_program_destroy(stage->program);
}
