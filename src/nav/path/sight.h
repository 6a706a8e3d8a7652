// What a search does with the things that a root can see: corners, borders, links and targets.
#ifndef WITS_NAV_PATH_SIGHT_H
#define WITS_NAV_PATH_SIGHT_H

#include "nav/path/frontier.h"

// The first of `count` new roots that no way has reached yet, or NONE when memory runs out.
static ALWAYS_INLINE uint32_t add_roots(search_t *search, tag_t *tag, uint32_t count) {
    uint32_t first = search->roots.count;
    if (!ARRAY_RESERVE(search->allocator, search->roots, (size_t)first + count)) {
        search->is_out_of_memory = true;
        return NONE;
    }
    for (uint32_t i = 0; i < count; i++) search->roots.items[first + i].cost = INFINITY;
    search->roots.count += count;
    *tag = (tag_t){search->stamp, first};
    return first;
}

static ALWAYS_INLINE uint32_t roots_at(search_t *search, uint32_t tag_index, uint32_t count) {
    tag_t *tag = &search->root_tags.items[tag_index];
    return tag->stamp == search->stamp ? tag->index : add_roots(search, tag, count);
}

// Keeps a way to a root, if it is the best so far.
static ALWAYS_INLINE void offer_root(search_t *search, uint32_t index, root_t way, bool is_plain) {
    if (index == NONE || search->roots.items[index].cost <= way.cost) return;
    search->roots.items[index] = way;
    if (way.is_waiting) queue_root(search, index, is_plain);
}

static ALWAYS_INLINE bool is_within(const cone_t *cone, flat_t direction) {
    return flat_cross(cone->right, direction) >= 0 && flat_cross(cone->left, direction) <= 0;
}

// The same corner in the next polygon round it, or NONE at a wall or at closed ground.
static ALWAYS_INLINE uint32_t open_corner_beside(const search_t *search, uint32_t corner, bool leftward) {
    const wits_navmesh *mesh = search->mesh;
    uint32_t beside = leftward ? corner_to_left(mesh, corner) : corner_to_right(mesh, corner);
    bool is_closed =
        search->closes_ground && beside != NONE && !is_open_ground(mesh, &search->filter, mesh->edges[beside].polygon);
    return is_closed ? NONE : beside;
}

// For a pivot whose walls do not say what it hides. `way` is the way to it, as for any other pivot.
void wits_nav_see_meeting(search_t *search, root_t way);
// Sees the points on a border, from the side of `edge`, that are within the cone.
void wits_nav_see_border(search_t *search, const cone_t *cone, uint32_t edge);
// Sees the targets and links in a polygon that are within the cone. A cone with no bounds sees them all.
void wits_nav_see_contents(search_t *search, const cone_t *cone, uint32_t polygon);

#endif
