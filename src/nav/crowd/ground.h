// The ground as one walker meets it: where it stands, what it can see, and the walls round it.
#ifndef WITS_NAV_CROWD_GROUND_H
#define WITS_NAV_CROWD_GROUND_H

#include "nav/crowd/pair.h"
#include "nav/crowd/walker.h"
#include "nav/point.h"

// The edge of whatever the filter closes is a wall too, but not to a walker that is already on closed ground.
typedef struct walker_ground_t {
    const wits_navmesh *mesh;
    const wits_nav_filter *filter; // or null
} walker_ground_t;

static inline walker_ground_t ground_of(const crowd_step_t *step, const walker_t *walker) {
    return (walker_ground_t){step->navmeshes ? step->navmeshes[walker->filter] : step->navmesh,
                             step->filters ? &step->filters[walker->filter] : NULL};
}

// Brings the walker's point to its position, over the ground if it can. `spot` is that point, on no edge. False when
// there is no ground near.
bool wits_find_footing(walker_ground_t ground, walker_t *walker, spot_t *spot);

// Goes straight toward `aim`, and returns whether it got there. If not, `spot` ends in the polygon where a wall
// stopped it.
bool wits_walk_straight(walker_ground_t ground, spot_t *spot, flat_t aim);
// The same, to a position, which must also be on the storey where the walk ends.
bool wits_walk_to(walker_ground_t ground, spot_t *spot, wits_vec3 position);

enum { MAX_WALLS = 16 };

// Measured from the walker, who is to its left.
typedef struct wall_t {
    pair_t from, to, nearest;
    float distance;
} wall_t;

typedef struct walls_t {
    wall_t items[MAX_WALLS];
    uint32_t count;
    float reach; // no wall nearer than this is missing; less than was asked for, if they did not all fit
    bool is_found;
} walls_t;

void wits_find_walls(walker_ground_t ground, spot_t spot, float reach, walls_t *walls);

enum { MAX_FENCES = 4 };

// A convex patch of ground round a walker: the moves of at most `reach` that go no more than `gap` toward any fence.
// Standing still is always one of them.
typedef struct pen_t {
    struct fence_t {
        pair_t toward;
        float gap;
    } fences[MAX_FENCES];
    uint32_t count;
    float reach;
} pen_t;

// In meters: how far a move stops short of a wall, so that rounding cannot carry a body over it.
static inline float wall_margin(const wits_navmesh *mesh) {
    return 0.01f + (float)mesh->noise * mesh->settings.cell;
}

// Of the many patches that keep clear of the walls, makes one that suits the `wanted` move.
void wits_fence_in(const walls_t *walls, float margin, float reach, pair_t wanted, pen_t *pen);
// The move in the pen that is nearest to `wanted`.
pair_t wits_keep_in_pen(const pen_t *pen, pair_t wanted);

#endif
