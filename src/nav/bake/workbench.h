// One thread's scratch memory, kept from tile to tile. Handing it back each time would cost a page fault for each page.
#ifndef WITS_NAV_BAKE_WORKBENCH_H
#define WITS_NAV_BAKE_WORKBENCH_H

#include "base/bump.h"

typedef struct workbench_t {
    bump_t scratch;
    wits_allocator lender; // of `block`, and of the host's memory when that is used up
    const wits_allocator *host;
    char *block;
    size_t size, used, wanted;
} workbench_t;

// The workbench must not move afterwards. `size` is a guess at what it will hold. Clear it before its first use.
void wits_nav_open_workbench(workbench_t *bench, const wits_allocator *host, jmp_buf *escape, size_t size);
// Empties the scratch, and makes room for as much as it has held. It may jump to the escape.
void wits_nav_clear_workbench(workbench_t *bench);
void wits_nav_close_workbench(workbench_t *bench);

#endif
