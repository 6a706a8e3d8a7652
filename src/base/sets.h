// Disjoint sets of indices. Each item starts as its own parent, and a set is known by its lowest member.
#ifndef WITS_BASE_SETS_H
#define WITS_BASE_SETS_H

#include "base/bump.h"

static inline uint32_t *new_sets(bump_t *bump, uint32_t count) {
    uint32_t *parents = BUMP_NEW(bump, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) parents[i] = i;
    return parents;
}

static inline uint32_t find_set(uint32_t *parents, uint32_t item) {
    while (parents[item] != item) item = parents[item] = parents[parents[item]];
    return item;
}

// Gives the joined set.
static inline uint32_t join_sets(uint32_t *parents, uint32_t a, uint32_t b) {
    a = find_set(parents, a);
    b = find_set(parents, b);
    return parents[MAX(a, b)] = MIN(a, b);
}

#endif
