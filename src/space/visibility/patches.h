// The ground cut into the visibility table's patches, and the points at which their sight is sampled.
#ifndef WITS_SPACE_VISIBILITY_PATCHES_H
#define WITS_SPACE_VISIBILITY_PATCHES_H

#include "space/visibility/layout.h"

enum { PATCH_CORNERS = 4 };

// The point of a patch's ground that is nearest to a corner of its square. Patches that meet there share it.
typedef struct sample_t {
    wits_vec3 position; // local
    uint32_t crossing;  // of the grid's lines: row * (width + 1) + column
    // Whose first, second, third and fourth corner it is; or NONE. Corners go west to east, and then north to south.
    uint32_t patches[PATCH_CORNERS];
} sample_t;

typedef struct samples_t {
    ARRAY(sample_t) all;                // in the order of their crossings
    uint32_t *firsts;                   // by crossing, and one more
    uint32_t (*corners)[PATCH_CORNERS]; // by patch
} samples_t;

// The table has its grid, whose low corner is the navmesh's origin. This gives it its patches.
samples_t wits_cut_patches(visibility_t *table, const wits_navmesh *navmesh, bump_t *keep, bump_t *scratch);

#endif
