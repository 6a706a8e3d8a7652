// Builds a terrain from a navmesh, stage by stage.
#include "base/float_mode.h"
#include "base/number_text.h"
#include "base/status.h"
#include "nav/mesh.h"
#include "space/terrain/building.h"

// The spacing widens to keep a level near the first number of cells, and its box within the second of squares.
#define USUAL_CELLS 40000.0f
#define USUAL_SQUARES 1000000.0f
// A spacing that the host chooses may go this many times as far.
#define FINEST 4.0f

static float least_spacing(const wits_navmesh *navmesh) {
    const box_t *box = &navmesh->bounds;
    if (!navmesh->shown_count) return 0;
    float width = box->high[0] - box->low[0], depth = box->high[2] - box->low[2];
    return sqrtf(MAX((float)navmesh->area / USUAL_CELLS, MAX(width, depth) * MAX(width, depth) / USUAL_SQUARES));
}

wits_status wits_check_terrain_sizes(const wits_terrain *terrain, float spacing, wits_status refusal,
                                     wits_error *error) {
    float least = MAX(least_spacing(terrain->navmesh) / FINEST, SMALLEST_CELL);
    if (!(spacing >= least && spacing <= FARTHEST))
        return FAIL(error, refusal, "the terrain's spacing is %s; on this level it must be at least %s, and finite",
                    NUMBER_TEXT(spacing), NUMBER_TEXT(least));
    if (!(terrain->crouch_height > 0 && terrain->crouch_height <= terrain->eye_height &&
          terrain->eye_height <= LARGEST_SETTING))
        return FAIL(error, refusal, "the terrain's crouch_height is %s and its eye_height %s; they must rise from 0",
                    NUMBER_TEXT(terrain->crouch_height), NUMBER_TEXT(terrain->eye_height));
    return WITS_OK;
}

static wits_status find_digest(wits_terrain *terrain, wits_error *error) {
    buffer_t file = {.allocator = &terrain->allocator};
    terrain->digest = wits_put_terrain(&file, terrain) | 1;
    free_buffer(&file);
    return file.failed ? FAIL(error, WITS_ERROR_MEMORY, "out of memory") : WITS_OK;
}

static wits_status build(wits_terrain *terrain, const void *context, bump_t *scratch, wits_error *error) {
    const wits_terrain_desc *desc = context;
    float spacing = desc->spacing != 0 ? desc->spacing : MAX(terrain->height, least_spacing(terrain->navmesh));
    terrain->crouch_height = desc->crouch_height != 0 ? desc->crouch_height : 0.45f * terrain->height;
    terrain->eye_height = desc->eye_height != 0 ? desc->eye_height : 0.8f * terrain->height;
    wits_status status = wits_check_terrain_sizes(terrain, spacing, WITS_ERROR_ARGUMENT, error);
    if (status) return status;
    terrain->lattice = wits_build_lattice(terrain->navmesh, spacing, &terrain->bump, scratch);
    visibility_settings_t sight = {
        desc->sight_spacing, desc->sight_range, {terrain->eye_height, terrain->crouch_height}};
    terrain->visibility = wits_build_visibility(terrain->navmesh, &sight, &terrain->bump, scratch);
    terrain->graph = wits_build_graph(terrain->navmesh, &terrain->lattice, 0, &terrain->bump, scratch);
    if ((status = wits_keep_marks(terrain, desc, error)) != WITS_OK) return status;
    if (!(desc->flags & WITS_TERRAIN_ONLY_PLACED)) wits_generate_spots(terrain, scratch);
    wits_index_spots(terrain);
    wits_generate_hints(terrain, scratch);
    return find_digest(terrain, error);
}

wits_status wits_terrain_build(const wits_navmesh *navmesh, const wits_terrain_desc *theirs, wits_terrain **terrain,
                               wits_error *error) {
    STRICT_FLOATS(wits_status, wits_terrain_build(navmesh, theirs, terrain, error));
    if (!terrain) return FAIL(error, WITS_ERROR_ARGUMENT, "there is nowhere to put the terrain");
    *terrain = NULL;
    wits_terrain_desc desc;
    wits_status status = wits_read_descriptor(&desc, sizeof desc, theirs, "wits_terrain_desc", error);
    if (status) return status;
    if (desc.flags & ~(uint32_t)WITS_TERRAIN_ONLY_PLACED)
        return FAIL(error, WITS_ERROR_ARGUMENT,
                    "wits_terrain_desc.flags has a bit that Wits " WITS_VERSION " does not know");
    if (desc.mark_count && !desc.marks) return FAIL(error, WITS_ERROR_ARGUMENT, "wits_terrain_desc.marks is null");
    if (!(desc.sight_range >= 0 && desc.sight_range <= LARGEST_SETTING && desc.sight_spacing >= 0 &&
          desc.sight_spacing <= LARGEST_SETTING))
        return FAIL(error, WITS_ERROR_ARGUMENT,
                    "wits_terrain_desc.sight_range and sight_spacing must be from 0 to 10,000");
    return wits_make_terrain(navmesh, desc.allocator, build, &desc, terrain, error);
}
