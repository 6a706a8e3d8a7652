// A terrain: all that is worked out once from a navmesh. It never changes, and worlds and threads share it.
//
// Positions are in the level's own axes. A position to stand at is a "spot" in the code, as position_t is the
// builder's.
#ifndef WITS_SPACE_TERRAIN_H
#define WITS_SPACE_TERRAIN_H

#include "base/atomic.h"
#include "space/regions/graph.h"
#include "space/visibility/visibility.h"
#include "wits/terrain.h"

// The members of the enum `hint`. Bit i of a set of hints is member i.
typedef enum hint_t { HINT_REGROUP, HINT_DEFEND, HINT_SNIPE, HINT_HIDE, HINT_FLANK, HINT_SUPPRESS, HINT_COUNT } hint_t;
enum { ALL_HINTS = (1 << HINT_COUNT) - 1 };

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
    patch_t patch; // of the visibility table
    uint8_t hints;
    uint16_t area; // the member of the enum `area` that it was placed in, or zero
} terrain_spot_t;

// One of the level's own marks.
typedef struct terrain_mark_t {
    terrain_spot_t spot; // of a zone, only the position
    float radius;        // above zero for a zone
    uint64_t area_key;   // a text_key
    const char *area;    // "" for none
} terrain_mark_t;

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
    visibility_t visibility;
    graph_t graph;
    const terrain_mark_t *marks; // the positions, and then the zones
    uint32_t mark_count, placed_count;
    terrain_spot_t *spots;       // the generated ones, by square
    const uint32_t *first_spots; // by square, and one more
    uint32_t spot_count;
};

// Null if the world has none.
const wits_terrain *wits_terrain_of(const wits_world *world);

// The caller is then a holder, and lets go with wits_terrain_destroy.
wits_terrain *wits_hold_terrain(const wits_terrain *terrain);

// Columns and rows of the lattice. The ends, `east` and `south`, are left out.
typedef struct squares_t {
    uint32_t west, east, north, south;
} squares_t;

// Those that can hold a spot within the radius, which may be infinite.
squares_t wits_squares_near(const lattice_t *lattice, wits_vec3 center, float radius);

// ---- Marks (marks.c)

// How far from the ground a position may be placed. The navmesh keeps its agent's radius from walls, and a designer
// need not.
static inline float mark_reach(const wits_terrain *terrain) {
    return terrain->radius + terrain->height / 4;
}

// Copies the caller's mark, and checks all but its area and its ground. `number` names it if it has no name.
wits_status wits_read_mark(wits_mark *ours, const wits_mark *theirs, uint64_t number, wits_error *error);
// Puts a position on the ground, and finds its cover. False if it is out of reach. The terrain may be null.
bool wits_place_spot(const wits_terrain *terrain, const wits_mark *mark, terrain_spot_t *spot);
// Says how far off the ground a position is.
wits_error wits_describe_stray(const wits_terrain *terrain, wits_vec3 at);
// The same, after the mark's name or its number.
wits_status wits_refuse_mark(const wits_terrain *terrain, const wits_mark *mark, uint64_t number, wits_error *error);

// ---- Cover (cover.c)

// By rays against the level's triangles, so for any point on the ground. At most 32 short ones.
cover_t wits_find_cover(const wits_terrain *terrain, wits_vec3 position);
// The bit of a cover_t for the direction from one point to another.
uint32_t wits_cover_bit(uint32_t up, wits_vec3 from, wits_vec3 toward);
// Level and of unit length.
wits_vec3 wits_cover_direction(uint32_t up, uint32_t direction);

#endif
