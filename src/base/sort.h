// A stable sort. The C library's may order equal items differently from one platform to the next.
#ifndef WITS_BASE_SORT_H
#define WITS_BASE_SORT_H

#include "base/common.h"

typedef bool sort_less_t(const void *a, const void *b, void *context);

// `spare` has room for `count` items.
void wits_sort(void *items, void *spare, size_t count, size_t item_size, sort_less_t *less, void *context);

#endif
