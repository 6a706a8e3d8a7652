// The tree of triangles with four children to a node, whose boxes a ray meets all at once.
#ifndef WITS_NAV_RAY_TREE_H
#define WITS_NAV_RAY_TREE_H

#include "nav/tree.h"

enum { RAY_WAYS = 4 };

// Set in a child that is a leaf of the binary tree, and not another of these nodes.
#define RAY_LEAF 0x80000000u

// A child that is missing is zero, as the root is nobody's child.
typedef struct ray_node_t {
    float bounds[2][3][RAY_WAYS]; // low and high, by axis
    uint32_t children[RAY_WAYS];
} ray_node_t;

// Returns the number of nodes, of which the root is first. With null `nodes` it only counts.
uint32_t wits_nav_widen_tree(const box_tree_t *tree, ray_node_t *nodes);

#endif
