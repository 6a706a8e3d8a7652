// A bounding volume hierarchy, which serves for both polygons and triangles.
#ifndef WITS_NAV_TREE_H
#define WITS_NAV_TREE_H

#include "base/bump.h"

// Each level uses up one of 30 key bits or halves a run of equal keys, so a walk's stack is never deeper than this.
enum { TREE_DEPTH = 64 };

typedef struct box_t {
    float low[3], high[3];
} box_t;

// A leaf holds items[first .. first + count). With a count of zero, its children are nodes `first` and `first + 1`.
typedef struct tree_node_t {
    box_t box;
    uint32_t first, count;
} tree_node_t;

typedef struct box_tree_t {
    tree_node_t *nodes; // the root is first
    uint32_t *items;
    uint32_t node_count;
} box_tree_t;

static inline void box_include(box_t *box, const box_t *other) {
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = MIN(box->low[axis], other->low[axis]);
        box->high[axis] = MAX(box->high[axis], other->high[axis]);
    }
}

static inline box_t box_at(wits_vec3 point) {
    return (box_t){{point.x, point.y, point.z}, {point.x, point.y, point.z}};
}

// There is at least one box, and all are finite. The tree lives in `memory`.
box_tree_t wits_nav_build_tree(bump_t *memory, bump_t *scratch, const box_t *boxes, uint32_t count, uint32_t leaf_size);

#endif
