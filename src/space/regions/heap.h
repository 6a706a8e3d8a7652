// A heap of indices, each with a cost that is not below zero. The least cost comes first, and then the least index.
#ifndef WITS_SPACE_REGIONS_HEAP_H
#define WITS_SPACE_REGIONS_HEAP_H

#include "base/bump.h"
#include "base/bytes.h"

// Such a float's bits sort as integers do.
typedef ARRAY(uint64_t) heap_t;

static inline uint64_t heap_entry(float cost, uint32_t index) {
    return (uint64_t)float_bits(cost) << 32 | index;
}

// There is room for it.
static inline void push_heap(heap_t *heap, float cost, uint32_t index) {
    uint64_t entry = heap_entry(cost, index), *items = heap->items;
    uint32_t at = heap->count++;
    for (; at && entry < items[(at - 1) / 2]; at = (at - 1) / 2) items[at] = items[(at - 1) / 2];
    items[at] = entry;
}

static inline void grow_heap(bump_t *bump, heap_t *heap, float cost, uint32_t index) {
    if (heap->count == heap->capacity)
        heap->items = wits_bump_grow(bump, heap->items, &heap->capacity, sizeof(uint64_t));
    push_heap(heap, cost, index);
}

// Gives the index, or NONE if there is none left. It passes over entries whose cost is no longer that in `costs`.
static inline uint32_t pop_heap(heap_t *heap, const float *costs) {
    while (heap->count) {
        uint32_t count = --heap->count, at = 0;
        uint64_t *items = heap->items, top = items[0], moved = items[count];
        for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
            child += items[child + 1] < items[child];
            if (moved <= items[child]) break;
            items[at] = items[child];
        }
        items[at] = moved;
        if (top == heap_entry(costs[(uint32_t)top], (uint32_t)top)) return (uint32_t)top;
    }
    return NONE;
}

#endif
