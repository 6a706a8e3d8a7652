// Hashes and random numbers that are the same on every platform.
#include "base/hash.h"

#include "base/bytes.h"

// Written out, so that compilers make one load of it.
static uint64_t load_eight(const uint8_t *at) {
    return (uint64_t)at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 |
           (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 | (uint64_t)at[7] << 56;
}

uint64_t wits_hash_bytes(uint64_t hash, const void *bytes, size_t count) {
    const uint8_t *at = bytes;
    hash = hash_word(hash, count);
    for (; count >= 8; count -= 8, at += 8) hash = hash_word(hash, load_eight(at));
    return count ? hash_word(hash, load_little(at, count)) : hash;
}

uint64_t wits_random(uint64_t *state) {
    return state ? scramble(*state += GOLDEN_GAMMA) : 0;
}
