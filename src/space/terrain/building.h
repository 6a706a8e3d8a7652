// The stages of making a terrain, whether from a navmesh or from a file.
#ifndef WITS_SPACE_TERRAIN_BUILDING_H
#define WITS_SPACE_TERRAIN_BUILDING_H

#include "base/buffer.h"
#include "space/terrain/terrain.h"

// Fills in a terrain that has its navmesh. Either bump jumps out if memory ends.
typedef wits_status terrain_work_t(wits_terrain *terrain, const void *context, bump_t *scratch, wits_error *error);
wits_status wits_make_terrain(const wits_navmesh *navmesh, const wits_allocator *allocator, terrain_work_t *work,
                              const void *context, wits_terrain **out, wits_error *error);

// Whether the settings are in range for this navmesh.
wits_status wits_check_terrain_sizes(const wits_terrain *terrain, float spacing, wits_status refusal,
                                     wits_error *error);

wits_status wits_keep_marks(wits_terrain *terrain, const wits_terrain_desc *desc, wits_error *error);
void wits_generate_spots(wits_terrain *terrain, bump_t *scratch);
// Sets first_spots, for spots that are in the order of their squares.
void wits_index_spots(wits_terrain *terrain);
void wits_generate_hints(wits_terrain *terrain, bump_t *scratch);

// The whole file. Returns its checksum.
uint64_t wits_put_terrain(buffer_t *file, const wits_terrain *terrain);

#endif
