// Comparing 64 words at once, into bits. Every variant gives the same bits.
#ifndef WITS_BASE_SIMD_H
#define WITS_BASE_SIMD_H

#include "base/common.h"

enum { LANES = 64, SIMD_GROUP = 8 };

// One side of a comparison: LANES words and a step of SIMD_GROUP, or one value SIMD_GROUP times and a step of zero.
typedef struct lanes_t {
    const uint32_t *words;
    size_t step;
} lanes_t;

// Bit i of the result is the comparison of lane i.
typedef uint64_t compare_lanes_t(lanes_t a, lanes_t b);

typedef enum comparison_t { INTS_LESS, INTS_EQUAL, FLOATS_LESS, FLOATS_EQUAL, COMPARISON_COUNT } comparison_t;

typedef struct simd_t {
    const char *name;
    compare_lanes_t *compare[COMPARISON_COUNT];
} simd_t;

// The variants that this CPU can run, best first; null past the last, which is the scalar one.
const simd_t *wits_simd_variant(uint32_t index);

extern const simd_t wits_simd_scalar;

#endif
