// Memory that several navmeshes use, on any threads, and that the last of them frees.
#ifndef WITS_NAV_SHARED_H
#define WITS_NAV_SHARED_H

#include "base/memory.h"

// Not zeroed, and with one user. Null when there is no memory.
void *wits_nav_new_shared(const wits_allocator *allocator, size_t count, size_t item_size);
// These add a user and take one away. Both accept null.
void *wits_nav_share(const void *memory);
void wits_nav_drop(const void *memory);

#endif
