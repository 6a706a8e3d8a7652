// Memory that several navmeshes use, on any threads, and that the last of them frees.
#include "nav/shared.h"

#include "base/atomic.h"

// It stands before the memory, and carries the allocator because the navmesh that made it may go first.
typedef struct header_t {
    wits_allocator allocator;
    uint64_t size;
    shared_t users;
} header_t;

static header_t *header_of(const void *memory) {
    return (header_t *)memory - 1;
}

void *wits_nav_new_shared(const wits_allocator *allocator, size_t count, size_t item_size) {
    if (count > SIZE_MAX / 4 / item_size) return NULL;
    size_t size = sizeof(header_t) + count * item_size;
    header_t *header = wits_allocate(allocator, size, 1);
    if (!header) return NULL;
    *header = (header_t){*allocator, size, {1}};
    return header + 1;
}

void *wits_nav_share(const void *memory) {
    if (memory) shared_add(&header_of(memory)->users, 1);
    return (void *)memory;
}

void wits_nav_drop(const void *memory) {
    if (!memory || shared_add(&header_of(memory)->users, UINT32_MAX) != 1) return;
    header_t *header = header_of(memory);
    wits_allocator allocator = header->allocator;
    wits_release(&allocator, header, (size_t)header->size, 1);
}
