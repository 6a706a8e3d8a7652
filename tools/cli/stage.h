// All that the matches of one scenario share, loaded from disk.
#ifndef WITS_CLI_STAGE_H
#define WITS_CLI_STAGE_H

#include "arena.h"
#include "options.h"

typedef struct stage_desc_t {
    const char *path; // the scenario's folder, or its one file
    const word_list_t *settings;
    const char *level; // null for the scenario's own
    float scale;
    uint32_t up;
} stage_desc_t;

typedef struct stage_t {
    wits_program *program;
    arena_scenario_t *scenario;
    char *level; // its path
    wits_navmesh *navmesh;
    arena_map_t *map;
} stage_t;

// Complains for itself when it fails. Close the stage either way.
bool open_stage(const stage_desc_t *desc, stage_t *stage);
void close_stage(stage_t *stage);

#endif
