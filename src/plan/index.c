// Hash indexes of a relation's rows. Each takes in the rows added since it was last used, so adding a row costs nothing
// for indexes that are not asked again.
#include "plan/index.h"

#include "base/hash.h"

enum { FEWEST_SLOTS = 16 };

// The slot that holds the key, or the empty one where it belongs.
static uint32_t find_slot(const fact_table_t *table, const fact_index_t *index, const uint32_t *key) {
    uint64_t hash = 0;
    for (uint32_t left = index->columns; left; left &= left - 1) {
        hash = (hash ^ key[lowest_bit(left)]) * GOLDEN_GAMMA;
        hash ^= hash >> 32;
    }
    uint32_t wrap = index->slots.count - 1, slot = (uint32_t)(hash * GOLDEN_GAMMA >> 32) & wrap;
    const uint32_t *slots = index->slots.items;
    while (slots[slot] != NONE && !columns_agree(fact_row(table, slots[slot]), key, index->columns))
        slot = (slot + 1) & wrap;
    return slot;
}

static bool double_slots(const wits_allocator *allocator, const fact_table_t *table, fact_index_t *index) {
    size_t count = MAX((size_t)index->slots.count * 2, FEWEST_SLOTS);
    if (!ARRAY_RESERVE(allocator, index->slots, count)) return false;
    index->slots.count = (uint32_t)count;
    memset(index->slots.items, 0xFF, count * sizeof(uint32_t));
    for (uint32_t row = 0; row < index->next.count; row++) {
        if (next_with_key(index, row) == NONE) index->slots.items[find_slot(table, index, fact_row(table, row))] = row;
    }
    return true;
}

static NEVER_INLINE bool catch_up(const wits_allocator *allocator, const fact_table_t *table, fact_index_t *index) {
    if (!ARRAY_RESERVE(allocator, index->next, table->count)) return false;
    for (uint32_t row = index->next.count; row < table->count; row = ++index->next.count) {
        if (index->key_count >= index->slots.count / 2 && !double_slots(allocator, table, index)) return false;
        uint32_t *last = &index->slots.items[find_slot(table, index, fact_row(table, row))], *next = index->next.items;
        if (*last == NONE) {
            next[row] = row;
            index->key_count++;
        } else {
            next[row] = next[*last];
            next[*last] = row;
        }
        *last = row;
    }
    return true;
}

const fact_index_t *wits_fact_index(facts_t *facts, fact_table_t *table, uint32_t columns) {
    uint32_t at = 0;
    while (at < table->indexes.count && table->indexes.items[at].columns != columns) at++;
    if (at < table->indexes.count || ARRAY_PUSH(facts->allocator, table->indexes, (fact_index_t){.columns = columns})) {
        fact_index_t *index = &table->indexes.items[at];
        if (LIKELY(index->next.count == table->count) || catch_up(facts->allocator, table, index)) return index;
    }
    facts->failed = true;
    return NULL;
}

uint32_t wits_first_with_key(const fact_table_t *table, const fact_index_t *index, const uint32_t *key) {
    uint32_t last = index->key_count ? index->slots.items[find_slot(table, index, key)] : NONE;
    return last == NONE ? NONE : index->next.items[last];
}
