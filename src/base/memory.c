// Allocation through the host's allocator, and growable arrays.
#include "base/memory.h"

#include <stdlib.h>

#include "base/float_mode.h"
#include "base/status.h"

static void *default_allocate(void *context, size_t bytes) {
    (void)context;
    return malloc(bytes);
}

static void default_release(void *context, void *memory, size_t bytes) {
    (void)context, (void)bytes;
    free(memory);
}

wits_status wits_adopt_allocator(wits_allocator *ours, const wits_allocator *theirs, wits_error *error) {
    wits_status status = wits_read_descriptor(ours, sizeof *ours, theirs, "wits_allocator", error);
    if (status) return status;
    if (!ours->allocate != !ours->release)
        return FAIL(error, WITS_ERROR_ARGUMENT, "an allocator needs both allocate and release");
    ours->size = sizeof *ours;
    if (!ours->allocate) {
        ours->allocate = default_allocate;
        ours->release = default_release;
    }
    return WITS_OK;
}

void *wits_allocate(const wits_allocator *allocator, size_t count, size_t item_size) {
    if (item_size && count > SIZE_MAX / 2 / item_size) return NULL;
    void *memory;
    IN_HOST_MODE(memory = allocator->allocate(allocator->context, MAX(count * item_size, 1)));
    return memory;
}

void *wits_allocate_zeroed(const wits_allocator *allocator, size_t count, size_t item_size) {
    void *memory = wits_allocate(allocator, count, item_size);
    if (memory) memset(memory, 0, count * item_size);
    return memory;
}

void wits_release(const wits_allocator *allocator, void *memory, size_t count, size_t item_size) {
    if (memory) IN_HOST_MODE(allocator->release(allocator->context, memory, MAX(count * item_size, 1)));
}

void *wits_grow(const wits_allocator *allocator, void *items, uint32_t *capacity, size_t wanted, size_t item_size) {
    if (wanted >= UINT32_MAX / 2) return items;
    size_t grown = MAX(MAX(wanted, (size_t)*capacity + *capacity / 2), 8);
    void *moved = wits_allocate(allocator, grown, item_size);
    if (!moved) return items;
    copy_bytes(moved, items, *capacity * item_size);
    wits_release(allocator, items, *capacity, item_size);
    *capacity = (uint32_t)grown;
    return moved;
}
