// Discs on a map, filed by where they stand, so that finding those that touch takes the same time among any number.
#ifndef WITS_ARENA_NEIGHBORS_H
#define WITS_ARENA_NEIGHBORS_H

#include "map.h"

typedef struct neighbor_t {
    wits_vec3 position; // upright
    float radius;
    uint32_t next; // in its bucket, plus one
} neighbor_t;

typedef struct neighbors_t {
    const arena_map_t *map;
    neighbor_t *items;
    uint32_t *buckets; // the first of each, plus one
    uint32_t count, bucket_count;
    float widest; // of the radii
} neighbors_t;

// Makes room for that many, which then need a clear. False if memory runs out.
bool arena_reserve_neighbors(neighbors_t *neighbors, uint32_t count);
void arena_free_neighbors(neighbors_t *neighbors);

// No radius may then be above `widest`.
void arena_clear_neighbors(neighbors_t *neighbors, float widest);
void arena_add_neighbor(neighbors_t *neighbors, wits_vec3 position, float radius);
// Discs on different storeys do not touch.
bool arena_would_touch(const neighbors_t *neighbors, wits_vec3 position, float radius);
// How many touch another.
uint32_t arena_count_touching(const neighbors_t *neighbors);

#endif
