// A map from 64-bit hashes to pointers, by linear probing.
#include "base/map.h"

static map_entry_t *probe(const map_t *map, uint64_t key) {
    uint32_t at = (uint32_t)key & (map->capacity - 1);
    while (map->entries[at].value && map->entries[at].key != key) at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

void *wits_map_get(const map_t *map, uint64_t key) {
    return map->count ? probe(map, key)->value : NULL;
}

void wits_map_put(bump_t *bump, map_t *map, uint64_t key, void *value) {
    if (map->count >= map->capacity / 2) {
        map_t larger = {.count = map->count, .capacity = MAX(map->capacity * 2, 16)};
        larger.entries = BUMP_NEW(bump, map_entry_t, larger.capacity);
        for (uint32_t i = 0; i < map->capacity; i++) {
            if (map->entries[i].value) *probe(&larger, map->entries[i].key) = map->entries[i];
        }
        *map = larger;
    }
    map_entry_t *entry = probe(map, key);
    map->count += !entry->value;
    *entry = (map_entry_t){key, value};
}
