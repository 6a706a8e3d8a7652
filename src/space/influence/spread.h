// One pass of spreading over a grid. Every variant gives the same bits.
#ifndef WITS_SPACE_INFLUENCE_SPREAD_H
#define WITS_SPACE_INFLUENCE_SPREAD_H

#include "base/simd.h"

// A value is zero or lies between these, and a factor is zero or at least LEAST_FACTOR. So no product is denormal,
// which would be slow, and would depend on how the game has set the processor.
#define LEAST_INFLUENCE (1.0f / 1024)
#define MOST_INFLUENCE 1e9f
#define LEAST_FACTOR 1e-15f

// A square's neighbors, which are the bits of its mask. The first four are the lattice's sides.
typedef enum neighbor_t { WEST, EAST, NORTH, SOUTH, NORTH_WEST, NORTH_EAST, SOUTH_WEST, SOUTH_EAST } neighbor_t;

// Each value becomes the greatest of its own times `keep`, and those of its open neighbors times their factor.
typedef struct pass_t {
    const float *from; // readable for `width` + 1 values beyond either end
    float *to;
    const uint8_t *masks;
    size_t width;
    float keep, straight, diagonal;
} pass_t;

// Both ends are multiples of SIMD_GROUP.
typedef void spreader_t(const pass_t *pass, size_t first, size_t end);

spreader_t *wits_spreader_for(const simd_t *simd);

// Zero for a NaN too.
static inline float bounded_influence(float value) {
    return value >= LEAST_INFLUENCE ? MIN(value, MOST_INFLUENCE) : 0;
}

#endif
