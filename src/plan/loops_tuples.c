// Numbering tuples of words.
#include "plan/loops_tuples.h"

#include "base/hash.h"

static uint32_t hash_tuple(const uint32_t *words, uint32_t count) {
    uint64_t hash = count;
    for (uint32_t i = 0; i < count; i++) hash = ((hash << 23 | hash >> 41) ^ words[i]) * GOLDEN_GAMMA;
    return (uint32_t)scramble(hash);
}

static bool double_slots(const wits_allocator *allocator, tuples_t *tuples) {
    if (tuples->slot_count > UINT32_MAX / 2) return false;
    uint32_t count = MAX(tuples->slot_count * 2, 64);
    tuple_slot_t *slots = NEW(allocator, tuple_slot_t, count);
    if (!slots) return false;
    for (uint32_t i = 0; i < tuples->slot_count; i++) {
        if (!tuples->slots[i].number) continue;
        uint32_t at = tuples->slots[i].hash & (count - 1);
        while (slots[at].number) at = (at + 1) & (count - 1);
        slots[at] = tuples->slots[i];
    }
    RELEASE(allocator, tuples->slots, tuples->slot_count);
    tuples->slots = slots;
    tuples->slot_count = count;
    return true;
}

uint32_t wits_number_tuple(const wits_allocator *allocator, tuples_t *tuples, const uint32_t *words, uint32_t count) {
    if (tuple_count(tuples) >= tuples->slot_count / 4 * 3 && !double_slots(allocator, tuples)) return NONE;
    uint32_t hash = hash_tuple(words, count), mask = tuples->slot_count - 1, at = hash & mask;
    for (; tuples->slots[at].number; at = (at + 1) & mask) {
        uint32_t number = tuples->slots[at].number - 1;
        if (tuples->slots[at].hash == hash && tuple_length(tuples, number) == count &&
            !memcmp(tuple_words(tuples, number), words, count * sizeof *words))
            return number;
    }
    // One word more, so that an empty tuple has an address too.
    if (!ARRAY_RESERVE(allocator, tuples->words, (size_t)tuples->words.count + count + 1) ||
        !ARRAY_PUSH(allocator, tuples->starts, tuples->words.count))
        return NONE;
    copy_bytes(tuples->words.items + tuples->words.count, words, count * sizeof *words);
    tuples->words.count += count;
    tuples->slots[at] = (tuple_slot_t){hash, tuple_count(tuples)};
    return tuple_count(tuples) - 1;
}

void wits_free_tuples(const wits_allocator *allocator, tuples_t *tuples) {
    ARRAY_FREE(allocator, tuples->words);
    ARRAY_FREE(allocator, tuples->starts);
    RELEASE(allocator, tuples->slots, tuples->slot_count);
    tuples->slots = NULL;
    tuples->slot_count = 0;
}
