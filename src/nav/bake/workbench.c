// One thread's scratch memory, kept from tile to tile.
#include "nav/bake/workbench.h"

enum { ALIGNMENT = 16 };

static void *lend(void *context, size_t bytes) {
    workbench_t *bench = context;
    size_t padded = align_up(bytes, ALIGNMENT);
    bench->wanted += padded;
    if (padded > bench->size - bench->used) return wits_allocate(bench->host, bytes, 1);
    bench->used += padded;
    return bench->block + bench->used - padded;
}

static void take_back(void *context, void *memory, size_t bytes) {
    const workbench_t *bench = context;
    if ((uintptr_t)memory - (uintptr_t)bench->block >= bench->size) wits_release(bench->host, memory, bytes, 1);
}

void wits_nav_open_workbench(workbench_t *bench, const wits_allocator *host, jmp_buf *escape, size_t size) {
    *bench = (workbench_t){.scratch = {.allocator = &bench->lender, .escape = escape},
                           .lender = {sizeof bench->lender, bench, lend, take_back},
                           .host = host,
                           .wanted = size};
}

void wits_nav_clear_workbench(workbench_t *bench) {
    wits_bump_free(&bench->scratch);
    if (bench->wanted > bench->size) {
        wits_release(bench->host, bench->block, bench->size, 1);
        bench->size = 0;
        bench->block = wits_allocate(bench->host, bench->wanted, 2);
        if (!bench->block) longjmp(*bench->scratch.escape, 1);
        bench->size = 2 * bench->wanted;
    }
    bench->used = bench->wanted = 0;
}

void wits_nav_close_workbench(workbench_t *bench) {
    wits_bump_free(&bench->scratch);
    wits_release(bench->host, bench->block, bench->size, 1);
}
