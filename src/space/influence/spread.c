// One pass of spreading: scalar, SSE2, AVX2 and NEON. Each variant names a few operations, and the loop is shared.
// It only multiplies and takes maxima, of numbers that are never negative, so their order cannot change a bit.
#include "space/influence/spread.h"

// The greater of two neighbors, of those that are open.
#define EITHER(name, a, a_offset, b, b_offset)                             \
    name##_max(name##_gate(name##_load(at + (a_offset)), gates, 1 << (a)), \
               name##_gate(name##_load(at + (b_offset)), gates, 1 << (b)))

#define DEFINE_SPREADER(attributes, name)                                                                            \
    attributes static void name##_spread(const pass_t *shared, size_t first, size_t end) {                           \
        const pass_t pass = *shared;                                                                                 \
        const ptrdiff_t width = (ptrdiff_t)pass.width;                                                               \
        for (size_t i = first; i < end; i += name##_lanes) {                                                         \
            const float *at = pass.from + i;                                                                         \
            name##_gates_t gates = name##_gates(pass.masks + i);                                                     \
            name##_t sides = name##_max(EITHER(name, WEST, -1, EAST, 1), EITHER(name, NORTH, -width, SOUTH, width)); \
            name##_t corners = name##_max(EITHER(name, NORTH_WEST, -width - 1, NORTH_EAST, 1 - width),               \
                                          EITHER(name, SOUTH_WEST, width - 1, SOUTH_EAST, width + 1));               \
            name##_t best = name##_max(name##_scale(sides, pass.straight), name##_scale(corners, pass.diagonal));    \
            name##_store(pass.to + i, name##_max(best, name##_scale(name##_load(at), pass.keep)));                   \
        }                                                                                                            \
    }

// `gate` keeps the values whose masks have the bit, and `store` turns those below the least into zero.

typedef float scalar_t;
typedef int scalar_gates_t;
#define scalar_lanes 1
#define scalar_load(at) (*(at))
#define scalar_gates(masks) (*(masks))
#define scalar_gate(value, gates, bit) ((gates) & (bit) ? (value) : 0)
#define scalar_scale(value, factor) ((value) * (factor))

static ALWAYS_INLINE float scalar_max(float a, float b) {
    return MAX(a, b);
}

static ALWAYS_INLINE void scalar_store(float *to, float value) {
    *to = value >= LEAST_INFLUENCE ? value : 0;
}

DEFINE_SPREADER(, scalar)

#if defined(__x86_64__) || defined(_M_X64)
#include <immintrin.h>

typedef __m128 sse2_t;
typedef __m128i sse2_gates_t;
#define sse2_lanes 4
#define sse2_load _mm_loadu_ps
#define sse2_max _mm_max_ps
#define sse2_scale(values, factor) _mm_mul_ps(values, _mm_set1_ps(factor))

static ALWAYS_INLINE __m128i sse2_gates(const uint8_t *masks) {
    int32_t four;
    memcpy(&four, masks, sizeof four);
    return _mm_unpacklo_epi16(_mm_unpacklo_epi8(_mm_cvtsi32_si128(four), _mm_setzero_si128()), _mm_setzero_si128());
}

static ALWAYS_INLINE __m128 sse2_gate(__m128 values, __m128i gates, int bit) {
    __m128i bits = _mm_set1_epi32(bit);
    return _mm_and_ps(values, _mm_castsi128_ps(_mm_cmpeq_epi32(_mm_and_si128(gates, bits), bits)));
}

static ALWAYS_INLINE void sse2_store(float *to, __m128 values) {
    _mm_storeu_ps(to, _mm_and_ps(values, _mm_cmpge_ps(values, _mm_set1_ps(LEAST_INFLUENCE))));
}

DEFINE_SPREADER(, sse2)

#if defined(__GNUC__)
#define AVX2 __attribute__((target("avx2")))
#else
#define AVX2
#endif

typedef __m256 avx2_t;
typedef __m256i avx2_gates_t;
#define avx2_lanes 8
#define avx2_load _mm256_loadu_ps
#define avx2_max _mm256_max_ps
#define avx2_scale(values, factor) _mm256_mul_ps(values, _mm256_set1_ps(factor))
#define avx2_gates(masks) _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)(masks)))

// `sign` keeps a word where the other is positive, and clears it where that is zero.
AVX2 static ALWAYS_INLINE __m256 avx2_gate(__m256 values, __m256i gates, int bit) {
    return _mm256_castsi256_ps(
        _mm256_sign_epi32(_mm256_castps_si256(values), _mm256_and_si256(gates, _mm256_set1_epi32(bit))));
}

AVX2 static ALWAYS_INLINE void avx2_store(float *to, __m256 values) {
    _mm256_storeu_ps(to, _mm256_and_ps(values, _mm256_cmp_ps(values, _mm256_set1_ps(LEAST_INFLUENCE), _CMP_GE_OQ)));
}

DEFINE_SPREADER(AVX2, avx2)

spreader_t *wits_spreader_for(const simd_t *simd) {
    return !strcmp(simd->name, "avx2") ? avx2_spread : !strcmp(simd->name, "sse2") ? sse2_spread : scalar_spread;
}

#elif defined(__aarch64__) || defined(_M_ARM64)
#include <arm_neon.h>

typedef float32x4_t neon_t;
typedef uint32x4_t neon_gates_t;
#define neon_lanes 4
#define neon_load vld1q_f32
#define neon_max vmaxq_f32
#define neon_scale vmulq_n_f32

static ALWAYS_INLINE uint32x4_t neon_gates(const uint8_t *masks) {
    uint32_t four;
    memcpy(&four, masks, sizeof four);
    return vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(four))));
}

static ALWAYS_INLINE float32x4_t neon_keep(float32x4_t values, uint32x4_t which) {
    return vreinterpretq_f32_u32(vandq_u32(vreinterpretq_u32_f32(values), which));
}

static ALWAYS_INLINE float32x4_t neon_gate(float32x4_t values, uint32x4_t gates, uint32_t bit) {
    return neon_keep(values, vtstq_u32(gates, vdupq_n_u32(bit)));
}

static ALWAYS_INLINE void neon_store(float *to, float32x4_t values) {
    vst1q_f32(to, neon_keep(values, vcgeq_f32(values, vdupq_n_f32(LEAST_INFLUENCE))));
}

DEFINE_SPREADER(, neon)

spreader_t *wits_spreader_for(const simd_t *simd) {
    return !strcmp(simd->name, "neon") ? neon_spread : scalar_spread;
}

#else
spreader_t *wits_spreader_for(const simd_t *simd) {
    (void)simd;
    return scalar_spread;
}
#endif
