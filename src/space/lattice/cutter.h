// A lattice while it is being built: the shards that clipping makes, and that are then joined into cells.
#ifndef WITS_SPACE_LATTICE_CUTTER_H
#define WITS_SPACE_LATTICE_CUTTER_H

#include "space/lattice/lattice.h"

// The part of one polygon that is in one square.
typedef struct shard_t {
    flat_t center;
    float area;
    uint32_t polygon, square;
} shard_t;

// A shard's edge, with what lies across it: a polygon in the same square, or the same polygon in the next square.
typedef struct shard_seam_t {
    uint32_t shard, polygon, square;
    float width;
} shard_seam_t;

typedef struct way_t {
    uint32_t from;
    opening_t opening;
} way_t;

typedef struct lattice_cutter_t {
    const wits_navmesh *mesh;
    bump_t *keep, *scratch;
    lattice_t lattice;
    const uint8_t *marks; // by square, or null
    flat_t low;           // in the navmesh's cells, as is the step
    double step;
    ARRAY(shard_t) shards; // a polygon's are together, in the order of their squares
    uint32_t *first_shards, *shard_counts;
    ARRAY(shard_seam_t) seams;
    ARRAY(way_t) ways;
    uint32_t *cell_of; // by shard
} lattice_cutter_t;

// Lays the grid, and makes the shards and their seams. The cutter comes with its navmesh, its memory and its marks.
void wits_cut_shards(lattice_cutter_t *cutter, float spacing);

#endif
