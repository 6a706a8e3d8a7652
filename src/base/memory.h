// Allocation through the host's allocator, and growable arrays.
#ifndef WITS_BASE_MEMORY_H
#define WITS_BASE_MEMORY_H

#include "base/common.h"

// Copies the caller's allocator, or the default one for null.
wits_status wits_adopt_allocator(wits_allocator *ours, const wits_allocator *theirs, wits_error *error);

// Null when there is no memory or the size overflows. Zero items still give a pointer.
void *wits_allocate(const wits_allocator *allocator, size_t count, size_t item_size);
void *wits_allocate_zeroed(const wits_allocator *allocator, size_t count, size_t item_size);
// Takes the numbers that the memory was allocated with. Accepts null.
void wits_release(const wits_allocator *allocator, void *memory, size_t count, size_t item_size);

#define NEW(allocator, type, count) ((type *)wits_allocate_zeroed(allocator, count, sizeof(type)))
#define RELEASE(allocator, pointer, count) wits_release(allocator, pointer, count, sizeof *(pointer))

// A growable array. All zero is empty. The macros evaluate `array` more than once.
#define ARRAY(type)                                                   \
    struct {                                                          \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */ \
        uint32_t count, capacity;                                     \
    }

// Returns the items, moved to memory for at least `wanted` of them. When there is none, returns them as they were and
// leaves `capacity` alone.
void *wits_grow(const wits_allocator *allocator, void *items, uint32_t *capacity, size_t wanted, size_t item_size);

// These two give false, and change nothing, when memory runs out.
#define ARRAY_RESERVE(allocator, array, wanted)                                                              \
    (LIKELY((size_t)(wanted) <= (array).capacity) ||                                                         \
     ((array).items = wits_grow(allocator, (array).items, &(array).capacity, wanted, sizeof *(array).items), \
      (size_t)(wanted) <= (array).capacity))
#define ARRAY_PUSH(allocator, array, ...)                          \
    (ARRAY_RESERVE(allocator, array, (size_t)(array).count + 1) && \
     ((array).items[(array).count] = (__VA_ARGS__), (array).count++, true))
#define ARRAY_FREE(allocator, array) \
    (RELEASE(allocator, (array).items, (array).capacity), (array).items = NULL, (array).count = (array).capacity = 0)

#endif
