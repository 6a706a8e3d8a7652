// A bump allocator: many small allocations that are freed together.
//
// Its callers do not check for null. When memory runs out it jumps to `escape`, which the entry point sets once and
// where it frees the bump. Work that allocates only from bumps therefore cannot leak, and needs no error paths.
#ifndef WITS_BASE_BUMP_H
#define WITS_BASE_BUMP_H

#include <setjmp.h>
#include <stdarg.h>

#include "base/memory.h"

typedef struct bump_t {
    const wits_allocator *allocator;
    jmp_buf *escape;
    struct bump_chunk_t *chunk;
    size_t used;
} bump_t;

// Zeroed, and aligned for any scalar.
void *wits_bump_allocate(bump_t *bump, size_t count, size_t item_size);
void *wits_bump_copy(bump_t *bump, const void *items, size_t count, size_t item_size);
// Copies `length` bytes and ends them with a zero.
char *wits_bump_text(bump_t *bump, const char *text, size_t length);
char *wits_bump_format(bump_t *bump, const char *format, ...) PRINTF_LIKE(2, 3);
char *wits_bump_format_list(bump_t *bump, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
// Frees everything. The bump can be used again.
void wits_bump_free(bump_t *bump);

void *wits_bump_grow(bump_t *bump, void *items, uint32_t *capacity, size_t item_size);

#define BUMP_NEW(bump, type, count) ((type *)wits_bump_allocate(bump, count, sizeof(type)))
// Appends to an ARRAY whose items live in the bump, and gives the new item's index.
#define BUMP_PUSH(bump, array, ...)                                                                       \
    ((array).items = (array).count < (array).capacity                                                     \
                         ? (array).items                                                                  \
                         : wits_bump_grow(bump, (array).items, &(array).capacity, sizeof *(array).items), \
     (array).items[(array).count] = (__VA_ARGS__), (array).count++)

#endif
