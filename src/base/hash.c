// Hashes and random numbers that are the same on every platform.
#include "base/hash.h"

#include "base/bytes.h"

uint64_t wits_hash_bytes(uint64_t hash, const void *bytes, size_t count) {
    const uint8_t *at = bytes;
    hash = hash_word(hash, count);
    for (; count >= 8; count -= 8, at += 8) hash = hash_word(hash, load_little(at, 8));
    return count ? hash_word(hash, load_little(at, count)) : hash;
}

uint64_t wits_random(uint64_t *state) {
    return state ? scramble(*state += GOLDEN_GAMMA) : 0;
}
