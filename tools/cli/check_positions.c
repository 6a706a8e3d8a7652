// Checks the positions that a program places against its level.
#include "check_positions.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "level.h"
#include "space/annotations/keeping.h"

// Null if there is none. A scenario's own is named from its top folder, which holds the file with the shortest way.
static char *find_level(const project_t *project, const wits_program *program, const stage_desc_t *desc) {
    if (desc->level) return format_text("%s", desc->level);
    const char *top = NULL;
    for (size_t i = 0, least = SIZE_MAX; i < project->files.count; i++) {
        const char *file = project->files.items[i], *slash = strrchr(file, '/');
        size_t length = slash ? (size_t)(slash - file) : 0;
        if (length < least) top = file;
        least = MIN(least, length);
    }
    arena_scenario_t *scenario;
    if (!top || arena_scenario_create(program, &scenario, &(wits_error){0})) return NULL;
    char *level = *arena_scenario_level(scenario) ? path_beside(top, arena_scenario_level(scenario)) : NULL;
    arena_scenario_destroy(scenario);
    return level;
}

static void report(const wits_terrain *terrain, const written_mark_t *written, json_t *diagnostics) {
    span_t span = written->span;
    uint32_t line = wits_line_of(span), column = span.at - span.file->line_starts.items[line - 1] + 1;
    wits_error error = wits_describe_stray(terrain, written->mark.position);
    if (!diagnostics) {
        fprintf(stderr, "%s:%u:%u: error[off-mesh]: %s\n", span.file->name, line, column, error.message);
        return;
    }
    json_array_append_new(diagnostics,
                          json_pack("{s:o, s:i, s:i, s:i, s:s, s:s, s:s}", "file", json_text(span.file->name), "line",
                                    line, "column", column, "length", span.length, "severity", "error", "code",
                                    "off-mesh", "message", error.message));
}

// With as little in it as can be, since only its ground matters.
static wits_terrain *open_bare_terrain(const char *level, const stage_desc_t *desc) {
    wits_nav_settings settings = {.size = sizeof settings,
                                  .up = strcasecmp(desc->up, "z") == 0 ? WITS_NAV_UP_Z : WITS_NAV_UP_Y};
    wits_navmesh *navmesh = open_level(level, desc->scale, &settings);
    wits_terrain_desc bare = {sizeof bare, WITS_TERRAIN_ONLY_PLACED, .sight_range = 1};
    wits_terrain *terrain = NULL;
    wits_error error;
    if (navmesh && wits_terrain_build(navmesh, &bare, &terrain, &error)) complain("%s: %s", level, error.message);
    wits_nav_destroy(navmesh);
    return terrain;
}

bool check_positions(const project_t *project, const wits_program *program, const stage_desc_t *desc, uint32_t *errors,
                     json_t *diagnostics) {
    const annotations_t *annotations = annotations_of(program);
    char *level = annotations->marks.count ? find_level(project, program, desc) : NULL;
    if (!level) return true;
    wits_terrain *terrain = open_bare_terrain(level, desc);
    free(level);
    if (!terrain) return false;
    for (uint32_t i = 0; i < annotations->marks.count; i++) {
        const written_mark_t *written = &annotations->marks.items[i];
        terrain_spot_t spot;
        if (written->mark.radius > 0 || wits_place_spot(terrain, &written->mark, &spot)) continue;
        report(terrain, written, diagnostics);
        ++*errors;
    }
    wits_terrain_destroy(terrain);
    return true;
}
