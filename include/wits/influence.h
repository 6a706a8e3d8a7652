// Influence maps: adding to them and reading them. The source declares each, as in `influence danger`, and wits_find
// gives its id, with WITS_KIND_INFLUENCE. Their values are hashed, saved and rolled back with the world.
//
// A `faction` is a member of the enum of that name: zero for `neutral`, and then as they are declared. It chooses a
// layer or, for a combination, whose view is wanted. A map with one layer for all ignores it.
#ifndef WITS_INFLUENCE_H
#define WITS_INFLUENCE_H

#include "wits.h"

#ifdef __cplusplus
extern "C" {
#endif

// Adds each amount at its position, at once and in order. From there it spreads and fades. A position that is off the
// map is passed over. If an amount is negative, or any number is not finite, nothing is added.
WITS_API wits_status wits_deposit_influence(wits_world *world, wits_id map, uint32_t faction,
                                            const wits_vec3 *positions, const float *amounts, uint32_t count);

// The value at each position, as an agent would read it. Off the map there is no influence.
WITS_API wits_status wits_sample_influence(wits_world *world, wits_id map, uint32_t faction, const wits_vec3 *positions,
                                           float *values, uint32_t count);

// Sets `count` to the number of the map's cells or regions, and writes the middle and the value of each that fits.
// Either array may be null. The order stays the same until the ground or the program changes.
WITS_API wits_status wits_get_influence_cells(wits_world *world, wits_id map, uint32_t faction, wits_vec3 *positions,
                                              float *values, uint32_t capacity, uint32_t *count);

#ifdef __cplusplus
}
#endif
#endif
