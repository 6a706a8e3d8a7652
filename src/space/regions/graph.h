// The strategic graph: the ground in regions of about one size, the gates between them, and its choke points.
//
// A region is a connected set of the lattice's cells, and never spans a choke point. Positions are in the level's axes.
#ifndef WITS_SPACE_REGIONS_GRAPH_H
#define WITS_SPACE_REGIONS_GRAPH_H

#include "base/bytes.h"
#include "space/lattice/lattice.h"

typedef struct region_t {
    wits_vec3 center;    // the position of one of its cells
    float area;          // in the plane
    uint32_t first_gate; // they run up to the next region's first
    float radius;        // in the plane, about the center: all its ground is within it. It is not in the file
} region_t;

// A way out of a region. All but one-way links are listed from both ends.
typedef struct gate_t {
    uint32_t to;
    uint32_t choke;     // or NONE
    wits_vec3 position; // on the border, or where the link starts
    float width;        // of the ground there; zero for an off-mesh link
    float length;       // from center to center, through the gate; above zero
} gate_t;

// A narrow place between two wider ones, with no short way round.
typedef struct choke_t {
    wits_vec3 position; // midway between the ends
    wits_vec3 ends[2];  // where the ground stops, on either hand
    float width;        // from wall to wall: between the ends, plus the navmesh's radius at each
    float importance;   // the share of the shortest walks between any two places that pass it, 0 to 1
} choke_t;

typedef struct graph_t {
    uint32_t region_count, gate_count, choke_count;
    const uint32_t *cell_regions; // by cell of the lattice; every cell has one
    const region_t *regions;      // and one more, for its first_gate
    const gate_t *gates;
    const choke_t *chokes; // the most important first
} graph_t;

// `size` is about how far across a region is, in meters; zero chooses. The bumps are as for the lattice.
graph_t wits_build_graph(const wits_navmesh *navmesh, const lattice_t *lattice, float size, bump_t *keep,
                         bump_t *scratch);

// Gives each region its radius.
void wits_measure_regions(region_t *regions, const uint32_t *cell_regions, const lattice_t *lattice);

void wits_write_graph(writer_t *writer, const graph_t *graph, const lattice_t *lattice);
// Checks every index and number, and sets `reader->failed` if one is wrong.
graph_t wits_read_graph(reader_t *reader, const lattice_t *lattice, bump_t *keep);

// As wits_cell_at.
static inline uint32_t region_at(const graph_t *graph, const lattice_t *lattice, const wits_navmesh *navmesh,
                                 wits_vec3 position, float reach) {
    uint32_t cell = graph->region_count ? wits_cell_at(lattice, navmesh, position, reach) : NONE;
    return cell == NONE ? NONE : graph->cell_regions[cell];
}

#endif
