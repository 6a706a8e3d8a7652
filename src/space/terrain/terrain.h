// A terrain: all that is worked out once from a navmesh. It never changes, and worlds and threads share it.
//
// Positions are in the level's own axes. A position to stand at is a "spot" in the code, as position_t is the
// builder's.
#ifndef WITS_SPACE_TERRAIN_H
#define WITS_SPACE_TERRAIN_H

#include "base/atomic.h"
#include "space/lattice.h"
#include "wits/terrain.h"

// The members of the enum `hint`. Bit i of a set of hints is member i.
typedef enum hint_t { HINT_REGROUP, HINT_DEFEND, HINT_SNIPE, HINT_HIDE, HINT_FLANK, HINT_SUPPRESS, HINT_COUNT } hint_t;
enum { ALL_HINTS = (1 << HINT_COUNT) - 1 };

// How far from the ground a position may be placed, in metres.
#define MARK_REACH 1.0f

// A bit for each direction in which something close by stops a shot at one who crouches, or stands. `low` without
// `high` can be fired over.
typedef struct cover_t {
    uint16_t low, high;
} cover_t;

typedef struct terrain_spot_t {
    wits_vec3 position; // on the ground
    wits_vec3 facing;   // level and of unit length; or zero
    uint32_t cell;      // of the lattice; NONE without a terrain
    cover_t cover;
    uint8_t hints;
    uint16_t area; // the member of the enum `area` that it was placed in, or zero
} terrain_spot_t;

// A wits_mark that has been checked.
typedef struct mark_t {
    const char *area; // "" for none
    wits_vec3 position, facing;
    float radius; // above zero for a zone
    uint32_t hints;
} mark_t;

struct wits_terrain {
    wits_allocator allocator;
    bump_t bump;           // holds the rest, but for the navmesh
    shared_t holders;      // the host, and each world
    wits_navmesh *navmesh; // its own copy, which no volume changes afterwards
    uint64_t digest;       // of its file; never zero
    float radius, height;  // of the navmesh's agent
    float crouch_height, eye_height;

    // In the order in which they are built. Each may use those before it.
    lattice_t lattice;
    const mark_t *marks;
    uint32_t mark_count;
    const struct visibility_t *visibility;
    const struct regions_t *regions;
    terrain_spot_t *spots;       // the generated ones, by square
    const uint32_t *first_spots; // by square, and one more
    uint32_t spot_count;
};

// Null if the world has none.
const wits_terrain *wits_terrain_of(const wits_world *world);

// ---- Cover (cover.c)

// By rays against the level's triangles, so for any point on the ground. At most 32 short ones.
cover_t wits_find_cover(const wits_terrain *terrain, wits_vec3 position);
// The bit of a cover_t for the direction from one point to another.
uint32_t wits_cover_bit(uint32_t up, wits_vec3 from, wits_vec3 toward);
// Level and of unit length.
wits_vec3 wits_cover_direction(uint32_t up, uint32_t direction);

#endif
