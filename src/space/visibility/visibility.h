// The visibility table: which patches of ground see which, worked out once from a level's triangles.
//
// A patch is one storey of one square of a grid. For two patches within range the table says whether the lines between
// their corners are nearly all clear, nearly all blocked, or mixed. It does so from a standing eye to a standing one,
// and from a standing eye to a crouched one. Of anything else it is unsure, and the caller casts a ray (see sight.h).
//
// Positions are in the level's own axes, and on the ground. Heights are above it.
#ifndef WITS_SPACE_VISIBILITY_H
#define WITS_SPACE_VISIBILITY_H

#include "base/bump.h"
#include "base/bytes.h"
#include "wits/nav.h"

typedef enum sight_verdict_t { SIGHT_UNSURE, SIGHT_CLEAR, SIGHT_BLOCKED } sight_verdict_t;

typedef enum posture_t { POSTURE_STANDING, POSTURE_CROUCHED, POSTURE_COUNT } posture_t;

// In meters. Zero is the default.
typedef struct visibility_settings_t {
    float spacing;                // from 2 to 3.5, by the size of the level
    float range;                  // 40
    float heights[POSTURE_COUNT]; // of the eyes: 1.6 and 0.9
} visibility_settings_t;

typedef struct storey_t {
    float low, high; // of a patch's ground, in the upright frame
} storey_t;

// All zero is a table that is unsure of everything.
typedef struct visibility_t {
    uint32_t up;
    float spacing, west, north; // the last two are the low corner, in the upright frame
    float heights[POSTURE_COUNT];
    uint32_t width, depth, reach; // in squares
    uint32_t patch_count, pair_count;
    const uint32_t *first_patches; // by square, and one more
    const storey_t *storeys;       // by patch
    // For each patch, and each of the 2 * reach + 1 rows about it: what to add to a patch in that row to number the
    // pair.
    const uint32_t *offsets;
    const uint8_t *verdicts; // four bits for each pair, of which two for each posture
} visibility_t;

// ---- Making one (build.c, file.c). Its arrays go to `keep`. Either bump jumps out if memory ends.

// The settings are finite and not negative. A navmesh without triangles gives an empty table, as does a huge one.
visibility_t wits_build_visibility(const wits_navmesh *navmesh, const visibility_settings_t *settings, bump_t *keep,
                                   bump_t *scratch);
void wits_write_visibility(writer_t *writer, const visibility_t *table);
// Fails the reader unless the bytes are a sound table.
visibility_t wits_read_visibility(reader_t *reader, bump_t *keep);
size_t wits_visibility_bytes(const visibility_t *table);

// ---- Asking it (table.c). The table may be null.

// Where a position is in the table. Worth keeping for one that is asked about often.
typedef struct patch_t {
    uint32_t number;
    uint16_t column, row; // for a position that is in no patch, out of reach of all that are
} patch_t;

patch_t wits_patch_at(const visibility_t *table, wits_vec3 position);

// What one eye sees of others, which are all at one height. It points into the table.
typedef struct view_t {
    const uint32_t *offsets; // at the eye's own row
    const uint8_t *verdicts;
    int32_t column, row;
    int64_t reach_squared; // negative if the table is of no help
    uint32_t shift;
} view_t;

view_t wits_view_from(const visibility_t *table, wits_vec3 position, float eye_height, float target_height);

static inline sight_verdict_t look_up(const view_t *view, patch_t target) {
    int64_t across = target.column - view->column, down = target.row - view->row;
    if (across * across + down * down > view->reach_squared) return SIGHT_UNSURE;
    uint32_t pair = view->offsets[down] + target.number;
    return (sight_verdict_t)(view->verdicts[pair / 2] >> (pair % 2 * 4 + view->shift) & 3);
}

// The share of the ground within range from which one who stands or crouches here is seen, from 0 to 1. Zero where the
// table does not know. It costs a look-up for each patch in range.
float wits_exposure_at(const visibility_t *table, wits_vec3 position, posture_t posture);

#endif
