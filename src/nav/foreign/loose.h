// The ends of the sides that have no twin yet, and the two ways of bringing such sides together.
#ifndef WITS_NAV_FOREIGN_LOOSE_H
#define WITS_NAV_FOREIGN_LOOSE_H

#include "nav/foreign/foreign.h"

// A copy, which does not follow changes to the triangles.
typedef struct loose_ends_t {
    corner_t *corners; // the start and then the end of each side
    uint32_t count;
    box_tree_t tree; // in cells across, and meters up
    uint32_t *found;
    uint64_t allowance; // how many more may be found; once it is spent, none are
} loose_ends_t;

loose_ends_t wits_nav_gather_loose_ends(const foreign_t *foreign, uint64_t allowance);
// Lists in `found` the ends that are within welding reach and a step of the box round two corners. Returns how many.
uint32_t wits_nav_find_loose_ends(const foreign_t *foreign, loose_ends_t *ends, const corner_t *a, const corner_t *b);

// Each returns false if it changed nothing. Both can fold a sliver over, and both leave the twins out of date.
bool wits_nav_split_at_junctions(foreign_t *foreign, loose_ends_t *ends);
bool wits_nav_weld_ends(foreign_t *foreign, loose_ends_t *ends);

// More than the slack, or a corner just too far from another to weld would count as lying on the side that leaves that
// one at a right angle.
static inline double weld_reach(const foreign_t *foreign) {
    return 1.5 * foreign->slack;
}

static inline bool can_weld(const foreign_t *foreign, const corner_t *a, const corner_t *b) {
    return flat_distance(place_of(a), place_of(b)) <= weld_reach(foreign);
}

// In height, between sides that join.
static inline float tallest_step(const foreign_t *foreign) {
    return foreign->settings.climb + foreign->input.tolerance;
}

static inline bool has_area(const triangle_t *triangle) {
    return doubled_area(triangle) > 0;
}

#endif
