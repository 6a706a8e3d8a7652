// One thread's working memory for searches of the strategic graph, and the chain of regions that one of them gave.
#ifndef WITS_SPACE_REGIONS_FINDER_H
#define WITS_SPACE_REGIONS_FINDER_H

#include "space/regions/heap.h"
#include "space/terrain/terrain.h"

// In meters: how far from the ground a position may be, and still have a region.
#define REGION_REACH 2.0f
// No toll or weight counts for more, so that sums stay finite.
#define GREATEST_TOLL 1e6f

// The best way yet found to a region.
typedef struct region_visit_t {
    uint32_t region, parent, gate; // the last two are NONE at the start
    float cost, toll;
    uint32_t is_settled;
} region_visit_t;

// A meter of a gate costs `distance_weight`, plus the mean of the tolls on its two sides.
typedef struct quest_t {
    uint32_t goal; // or NONE, for any region of the chain
    float distance_weight;
    float (*toll)(void *context, uint32_t region);                        // asked once for each region; may be null
    float (*surcharge)(void *context, uint32_t from, const gate_t *gate); // on the whole of it; may be null
    void *context;
} quest_t;

typedef enum finding_t { FINDING_UNFINISHED, FINDING_FOUND, FINDING_NO_WAY } finding_t;

// Distinct indices in order, where each can be looked up. `places` is by index, and may hold anything.
typedef struct index_set_t {
    uint32_t *items, *places, count;
} index_set_t;

// What was last found of a gate, on some ground and for some filter. It is only a cache.
typedef struct gate_note_t {
    uint64_t ground, tiles; // digests of the filter with the whole navmesh, and with the tiles under the gate
    float surcharge;
    bool is_shut;
} gate_note_t;

// All zero is empty.
typedef struct finder_t {
    const wits_terrain *terrain;
    uint64_t digest; // the terrain's
    void *memory;
    size_t size;
    quest_t quest;
    heap_t heap;
    index_set_t visited, chain;
    uint32_t tip;           // the place in the chain that it would go on from
    gate_note_t *notes;     // by gate
    region_visit_t *visits; // by region, for those visited
    float *estimates;       // likewise
    float *loads;           // by region: the owner's, and zero at first
    uint32_t end;           // the region that the search found
} finder_t;

// Or NONE.
static inline uint32_t place_in(const index_set_t *set, uint32_t item) {
    uint32_t place = set->places[item];
    return place < set->count && set->items[place] == item ? place : NONE;
}

// Gives its place, which it keeps if it is there already.
static inline uint32_t enrol(index_set_t *set, uint32_t item) {
    if (place_in(set, item) == NONE) set->items[set->places[item] = set->count++] = item;
    return set->places[item];
}

static inline uint32_t region_of(const wits_terrain *terrain, wits_vec3 position) {
    return region_at(&terrain->graph, &terrain->lattice, terrain->navmesh, position, REGION_REACH);
}

// Zero for a NaN too.
static inline float bounded_toll(float toll) {
    return toll > 0 ? MIN(toll, GREATEST_TOLL) : 0;
}

// Makes it ready for this terrain. False if memory runs out.
bool wits_fit_finder(finder_t *finder, const wits_allocator *allocator, const wits_terrain *terrain);
void wits_free_finder(finder_t *finder, const wits_allocator *allocator);

// A search begins from a region, or from NONE and then the visits of an earlier one.
void wits_begin_finding(finder_t *finder, quest_t quest, uint32_t start);
// Passes over one that makes no sense.
void wits_restore_visit(finder_t *finder, region_visit_t visit);
// Settles at most `quota` regions, and adds their number to `*work`.
finding_t wits_go_on_finding(finder_t *finder, uint32_t quota, uint32_t *work);
// Adds the way that was found to the chain.
void wits_extend_chain(finder_t *finder);

// ---- Corridors. One is a list of points, and stands for the regions of the shortest way through them in turn.

// From `from`, through the centers of the chain, to `to`. A chain too long for `capacity`, which is at least 2, is
// thinned evenly. Returns the count.
uint32_t wits_chain_to_points(const finder_t *finder, wits_vec3 from, wits_vec3 to, wits_vec3 *points,
                              uint32_t capacity);

typedef enum omission_t { OMITTED_OFF_GROUND, OMITTED_UNREACHABLE, OMITTED_IN_LOOP, OMISSION_COUNT } omission_t;

// The points that were left out for one reason.
typedef struct omitted_t {
    uint32_t count, first; // the second is an index
} omitted_t;

// There are at most MAX_LIST_CAPACITY. Adds to `omitted`, which is by reason.
void wits_points_to_chain(finder_t *finder, const wits_vec3 *points, uint32_t count, omitted_t *omitted);

#endif
