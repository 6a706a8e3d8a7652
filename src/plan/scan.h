// Finding a word among a few: the inner loop of a join over small relations.
//
// Rows are compared as they lie, whatever their width, and the bits of the other columns are masked off afterwards.
// Only instructions that every CPU of its family has are used, since a call through a pointer would cost more than
// this.
#ifndef WITS_PLAN_SCAN_H
#define WITS_PLAN_SCAN_H

#include "base/common.h"

#if defined(__x86_64__) || defined(_M_X64)
#include <emmintrin.h>

static ALWAYS_INLINE __m128i four_equal(const uint32_t *words, uint32_t value) {
    return _mm_cmpeq_epi32(_mm_loadu_si128((const __m128i *)words), _mm_set1_epi32((int32_t)value));
}

static ALWAYS_INLINE uint32_t eight_equal(const uint32_t *words, uint32_t value) {
    __m128i halves = _mm_packs_epi32(four_equal(words, value), four_equal(words + 4, value));
    return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(halves, _mm_setzero_si128()));
}
#elif defined(__aarch64__) || defined(_M_ARM64)
#include <arm_neon.h>

static ALWAYS_INLINE uint32_t eight_equal(const uint32_t *words, uint32_t value) {
    static const uint32_t weights[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    uint32x4_t low = vandq_u32(vceqq_u32(vld1q_u32(words), vdupq_n_u32(value)), vld1q_u32(weights));
    uint32x4_t high = vandq_u32(vceqq_u32(vld1q_u32(words + 4), vdupq_n_u32(value)), vld1q_u32(weights + 4));
    return vaddvq_u32(vorrq_u32(low, high));
}
#else
static ALWAYS_INLINE uint32_t eight_equal(const uint32_t *words, uint32_t value) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < 8; i++) bits |= (uint32_t)(words[i] == value) << i;
    return bits;
}
#endif

// Bit i says whether word i is the value. `count` is at most 32, and nothing past it is read.
static ALWAYS_INLINE uint32_t equal_words(const uint32_t *words, uint32_t count, uint32_t value) {
    uint32_t bits = 0;
    if (count < 8) {
        for (uint32_t i = 0; i < count; i++) bits |= (uint32_t)(words[i] == value) << i;
        return bits;
    }
    // The last eight may overlap those before them.
    bits = eight_equal(words, value) | eight_equal(words + count - 8, value) << (count - 8);
    if (count > 16) bits |= eight_equal(words + 8, value) << 8;
    if (count > 24) bits |= eight_equal(words + 16, value) << 16;
    return bits;
}

#endif
