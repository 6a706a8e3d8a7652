// A strategic graph in the making. The ground is measured for clearance, parted into basins at its choke points, and
// each basin is divided into regions.
#ifndef WITS_SPACE_REGIONS_SURVEY_H
#define WITS_SPACE_REGIONS_SURVEY_H

#include "space/regions/graph.h"
#include "space/regions/heap.h"

typedef struct ground_survey_t {
    const wits_navmesh *mesh;
    const lattice_t *lattice;
    bump_t *scratch;
    heap_t heap;

    // walls.c
    bool *is_wall;                   // by edge: the ground stops there, and not just for a pillar or a crate
    float *clearances;               // by cell: how far the nearest wall is, in meters
    uint32_t *stamps, *flood, stamp; // by polygon
    ARRAY(uint32_t) near_walls;

    // basins.c
    uint32_t *basins;      // by cell: the cell of its basin that has the most clearance
    uint32_t *cell_chokes; // by cell: the choke point whose border it is on, or NONE
    ARRAY(choke_t) chokes;

    // divide.c
    uint32_t *cell_regions;
    float *distances;      // by cell: about how far a walk it is from its region's seed
    ARRAY(uint32_t) seeds; // by region: its central cell
} ground_survey_t;

// They run up to those of the next cell.
static inline const opening_t *openings_of(const lattice_t *lattice, uint32_t cell) {
    return &lattice->openings[lattice->cells[cell].first_opening];
}

static inline float cell_distance(const lattice_t *lattice, uint32_t a, uint32_t b) {
    return vec3_distance(lattice->cells[a].position, lattice->cells[b].position);
}

void wits_measure_clearance(ground_survey_t *survey);
// The narrowest crossing from wall to wall near a cell, with no importance. False if it does not lie between two walls.
bool wits_measure_neck(ground_survey_t *survey, uint32_t cell, choke_t *neck);
void wits_find_basins(ground_survey_t *survey);
void wits_divide_basins(ground_survey_t *survey, float size);

#endif
