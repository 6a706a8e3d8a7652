// Influence maps, as other systems see them: naming one in an expression, and reading one whole.
//
// A read such as `control(p)` is an ordinary hook. Maps change only before and after agents think, so it gives one
// answer on any thread for the whole of a think phase, and it wakes the agent at hand when the map has changed.
#ifndef WITS_SPACE_INFLUENCE_INFLUENCE_H
#define WITS_SPACE_INFLUENCE_INFLUENCE_H

#include "space/lattice/lattice.h"
#include "world/compiler.h"
#include "world/world.h"

extern const system_t wits_influence_system;

// ---- Compiling

// Until the checker's locals are put back, a map that is named with no position, as in `presence.hostile`, is read at
// this one.
void wits_read_maps_at(checker_t *checker, const expr_t *position);
// Whether it reads a map, and so may have another value in the next step though no variable has changed.
bool wits_reads_influence(const expr_t *expr);

// ---- Looking at a world's maps, from one thread and while nobody thinks. None of this changes the hash.

typedef struct influence_view_t {
    const char *name;
    bool is_combination;            // its values may be below zero, and layer n is the map as faction n sees it
    uint32_t layer_count;           // one, or one for each faction
    const char *const *layer_names; // the factions'; null if there is one layer for all
    const lattice_t *lattice;       // also on open ground; null for a map over regions
    uint32_t count;                 // of values in a layer: one for each cell of the lattice, or for each region
    uint64_t layout;                // changes when the cells do
    uint64_t revision;              // changes when the values may have
} influence_view_t;

// Combinations count too.
uint32_t wits_count_maps(const wits_program *program);
// False if memory runs out. The view lasts until the world is next changed.
bool wits_view_map(wits_world *world, uint32_t index, influence_view_t *view);
// After a view of it: fills view.count values.
void wits_read_map_layer(wits_world *world, uint32_t index, uint32_t layer, float *values, uint32_t capacity);

#endif
