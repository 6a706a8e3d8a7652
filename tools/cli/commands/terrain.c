// `wits terrain`: builds a level's terrain, and says what it holds.
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "cli/files.h"
#include "cli/options.h"
#include "cli/pictures/terrain.h"
#include "cli/readers/check_positions.h"
#include "cli/readers/level.h"
#include "space/annotations/annotations.h"

typedef struct terrain_job_t {
    const char *level, *nodes, *hints, *output, *svg;
    float scale;
    bool json;
    wits_nav_settings settings;
    wits_terrain_desc desc;
} terrain_job_t;

typedef struct census_t {
    uint32_t covered, low_only; // positions with any cover, and with some that can be fired over
    uint32_t hints[HINT_COUNT];
} census_t;

static census_t take_census(const wits_terrain *terrain) {
    census_t census = {0};
    wits_position position = {.size = sizeof position};
    for (uint32_t i = 0; !wits_terrain_get_position(terrain, i, &position); i++) {
        census.covered += position.low_cover != 0;
        census.low_only += position.low_cover != position.high_cover;
        for (uint32_t hint = 0; hint < HINT_COUNT; hint++) census.hints[hint] += position.hints >> hint & 1;
    }
    return census;
}

static int report(const wits_terrain *terrain, const terrain_job_t *job, size_t bytes, double ms) {
    wits_terrain_info info = {.size = sizeof info};
    wits_terrain_get_info(terrain, &info);
    census_t census = take_census(terrain);
    if (job->json) {
        json_t *hints = json_object();
        for (uint32_t i = 0; i < HINT_COUNT; i++)
            json_object_set_new(hints, wits_hint_type.members[i], json_integer(census.hints[i]));
        return print_json(json_pack("{si si si si so si si si sf sI sf}", "positions", info.position_count, "placed",
                                    info.placed_count, "with_cover", census.covered, "with_low_cover", census.low_only,
                                    "hints", hints, "regions", info.region_count, "chokes", info.choke_count, "cells",
                                    info.cell_count, "spacing", info.spacing, "bytes", (json_int_t)bytes, "build_ms",
                                    ms));
    }
    printf("Positions: %u, of which %u placed, %u with cover and %u with low cover\nHints:", info.position_count,
           info.placed_count, census.covered, census.low_only);
    for (uint32_t i = 0; i < HINT_COUNT; i++)
        printf("%s %u %s", i ? "," : "", census.hints[i], wits_hint_type.members[i]);
    printf("\nRegions: %u. Choke points: %u. Cells: %u, %.1f m apart\n%zu bytes, built in %.1f ms\n", info.region_count,
           info.choke_count, info.cell_count, info.spacing, bytes, ms);
    return EXIT_OK;
}

static bool save_terrain(const wits_terrain *terrain, const char *path, uint64_t *size) {
    if (wits_terrain_save(terrain, NULL, 0, size)) return !complain("out of memory");
    if (!path) return true;
    void *bytes = must_allocate((size_t)*size, 1);
    bool written = wits_terrain_save(terrain, bytes, *size, size) ? !complain("out of memory")
                                                                  : write_file(path, bytes, (size_t)*size);
    free(bytes);
    return written;
}

static int build_terrain(const terrain_job_t *job, const wits_navmesh *navmesh, const nodes_t *nodes) {
    wits_terrain_desc desc = job->desc;
    desc.marks = nodes->marks;
    desc.mark_count = nodes->count;
    wits_terrain *terrain;
    wits_error error;
    double began = now_ms();
    if (wits_terrain_build(navmesh, &desc, &terrain, &error)) return complain("%s: %s", job->level, error.message);
    double ms = now_ms() - began;
    uint64_t size;
    bool is_written =
        save_terrain(terrain, job->output, &size) && (!job->svg || write_terrain_svg(job->svg, terrain, job->level));
    int status = is_written ? report(terrain, job, (size_t)size, ms) : EXIT_BAD_INPUT;
    wits_terrain_destroy(terrain);
    return status;
}

static int run_job(const terrain_job_t *job) {
    bool scales_only_nodes = job->nodes && !is_mesh_file(job->level);
    wits_navmesh *navmesh = open_level(job->level, scales_only_nodes ? 1 : job->scale, &job->settings);
    nodes_t nodes = {0};
    findings_t findings = {0};
    marks_desc_t marks = {job->nodes ? job->nodes : job->level, job->hints, job->scale, .navmesh = navmesh};
    bool is_read = navmesh && read_checked_nodes(&marks, &nodes, &findings);
    int status = is_read && !findings.errors ? build_terrain(job, navmesh, &nodes) : EXIT_BAD_INPUT;
    free_nodes(&nodes);
    wits_nav_destroy(navmesh);
    return status;
}

int terrain_command(int count, char **words) {
    terrain_job_t job = {.scale = 1, .settings.size = sizeof job.settings, .desc.size = sizeof job.desc};
    const char *up = "y";
    bool only_placed = false;
    const option_t options[] = {
        {"output", 'o', "FILE", "write the terrain, for wits_terrain_load", .text = &job.output},
        {"svg", 0, "FILE", "draw it from above", .text = &job.svg},
        {"nodes", 0, "MESH", "take the marks from this mesh's nodes, as a baked navmesh has none", .text = &job.nodes},
        {"hints", 0, "FILE", "take hints from this file, not from LEVEL.hints", .text = &job.hints},
        {"scale", 0, "X", "meters per unit of the mesh: 0.01 for centimeters (default 1)", .number = &job.scale,
         .least = 1e-9},
        {"up", 0, "y|z", "the mesh's axis that points up (default y)", .text = &up},
        {"spacing", 0, "S", "the distance between positions along a wall (default: the agent's height)",
         .number = &job.desc.spacing, .least = 0.001},
        {"crouch", 0, "H", "the height of low cover (default: 0.45 of the agent's)", .number = &job.desc.crouch_height,
         .least = 0.001},
        {"eye", 0, "H", "the height of high cover (default: 0.8 of the agent's)", .number = &job.desc.eye_height,
         .least = 0.001},
        {"range", 0, "R", "how far the visibility table reaches (default 40)", .number = &job.desc.sight_range,
         .least = 0.001},
        {"only-placed", 0, NULL, "generate no positions and no hints", .flag = &only_placed},
        {"json", 0, NULL, "print the figures as JSON", .flag = &job.json},
        {0},
    };
    const usage_t usage = {"terrain", "LEVEL",
                           "Works out where agents can stand and fight: positions, cover, hints, lines of sight,\n"
                           "regions and choke points. LEVEL is a navmesh, or a mesh to bake with the usual settings.\n",
                           "  wits terrain castle.glb --svg castle.svg\n"
                           "  wits terrain castle.nav --nodes castle.glb -o castle.terrain\n",
                           options};
    word_list_t operands;
    int status;
    if (!parse_options(&usage, count, words, &operands, &status)) return status;
    if (strcasecmp(up, "y") != 0 && strcasecmp(up, "z") != 0)
        return misused("terrain", "--up takes y or z, not '%s'", up);
    job.level = operands.items[0];
    if (job.nodes && !may_have_nodes(job.nodes))
        return misused("terrain", "--nodes takes a glTF, GLB or FBX file, not %s", job.nodes);
    const char *outputs[] = {job.output, job.svg};
    for (uint32_t i = 0; i < COUNT_OF(outputs); i++) {
        if (outputs[i] && (is_mesh_file(outputs[i]) || is_same_file(outputs[i], job.level)))
            return misused("terrain", "%s would replace a level; give it another name", outputs[i]);
    }
    job.settings.up = strcasecmp(up, "z") == 0 ? WITS_NAV_UP_Z : WITS_NAV_UP_Y;
    job.desc.flags = only_placed ? WITS_TERRAIN_ONLY_PLACED : 0;
    return run_job(&job);
}
