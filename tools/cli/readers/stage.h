// All that the matches of one scenario share, loaded from disk.
#ifndef WITS_CLI_READERS_STAGE_H
#define WITS_CLI_READERS_STAGE_H

#include "arena.h"
#include "cli/options.h"
#include "cli/readers/nodes.h"

typedef struct stage_desc_t {
    const char *path; // the scenario's folder, or its one file
    const word_list_t *settings;
    const char *level; // null for the scenario's own
    const char *hints; // a file of them; null for the one beside the level, if there is one
    float scale;
    const char *up;        // "y" or "z"
    bool quiet;            // leaves out warnings
    const wits_jobs *jobs; // for the bake; may be null
} stage_desc_t;

// How each match is played.
typedef struct play_desc_t {
    uint64_t steps;
    bool no_sleep, no_simd;
} play_desc_t;

// Rows for the option table of each command that plays matches.
// clang-format off
#define STAGE_OPTIONS(desc)                                                                                        \
    {"level", 0, "MESH", "play on this mesh or baked navmesh, not the scenario's own", .text = &(desc).level},     \
    {"hints", 0, "FILE", "take hints and sites from this file, not from LEVEL.hints", .text = &(desc).hints},        \
    {"scale", 0, "X", "meters per unit of the mesh: 0.01 for centimeters (default 1)", .number = &(desc).scale,    \
     .least = 1e-9},                                                                                               \
    {"up", 0, "y|z", "the mesh's axis that points up (default y)", .text = &(desc).up}
#define PLAY_OPTIONS(desc)                                                                                         \
    {"steps", 0, "N", "stop after at most N steps; usually 40 in a second",   .whole = &(desc).steps},             \
    {"no-sleep", 0, NULL, "tick every agent in every step", .flag = &(desc).no_sleep},                             \
    {"no-simd", 0, NULL, "test conditions one agent at a time", .flag = &(desc).no_simd}
// clang-format on

// Returns the exit status, having complained unless it is EXIT_OK.
int check_stage_options(const char *command, const stage_desc_t *desc);

static inline uint32_t world_flags_of(const play_desc_t *desc) {
    return (desc->no_sleep ? WITS_WORLD_NO_SLEEP : 0u) | (desc->no_simd ? WITS_WORLD_NO_SIMD : 0u);
}

typedef struct stage_t {
    wits_program *program;
    arena_scenario_t *scenario;
    char *level; // its path
    const char *hints;
    float scale;
    wits_navmesh *navmesh;
    nodes_t nodes; // read once a scenario has a use for them
    bool has_read_nodes;
    arena_map_t *map;
} stage_t;

// The path of a level that a scenario names, for the caller to free.
char *path_beside(const char *scenario, const char *level);

// Complains for itself when it fails. Close the stage either way.
bool open_stage(const stage_desc_t *desc, stage_t *stage);
void close_stage(stage_t *stage);

// The two halves of open_stage, for stages that share a map. The first goes as far as the level's path.
bool open_scenario(const stage_desc_t *desc, stage_t *stage);
bool open_map(const stage_desc_t *desc, stage_t *stage);
// Whether the program or its game has a use for a level's marks. The scenario may be null.
bool uses_marks(const wits_program *program, const arena_scenario_t *scenario);
// Gives the stage's map its marks and a terrain, if this scenario needs them and it has none.
bool open_terrain(stage_t *stage, const wits_program *program, const arena_scenario_t *scenario);

#endif
