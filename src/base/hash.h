// Hashes and random numbers that are the same on every platform. None of them resists an adversary.
#ifndef WITS_BASE_HASH_H
#define WITS_BASE_HASH_H

#include "base/common.h"

#define GOLDEN_GAMMA UINT64_C(0x9E3779B97F4A7C15)

// SplitMix64's finaliser: a bijection in which every input bit reaches every output bit.
static inline uint64_t scramble(uint64_t x) {
    x = (x ^ (x >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94D049BB133111EB);
    return x ^ (x >> 31);
}

static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
    return scramble((hash + GOLDEN_GAMMA) ^ word);
}

// Reads the bytes as little-endian words, and includes their count.
uint64_t wits_hash_bytes(uint64_t hash, const void *bytes, size_t count);

static inline uint64_t hash_text(uint64_t hash, const char *text) {
    return wits_hash_bytes(hash, text, strlen(text));
}

// Random bits as a float in [0, 1).
static inline float random_fraction(uint64_t bits) {
    return (float)(bits >> 40) * (1.0f / 16777216.0f);
}

// Random bits as a number below `bound`.
static inline uint32_t random_below(uint64_t bits, uint32_t bound) {
    return (uint32_t)(((bits >> 32) * bound) >> 32);
}

#endif
