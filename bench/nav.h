// What the parts of `wits-bench nav` share: a level, as Wits and as Recast have baked it.
#ifndef WITS_BENCH_NAV_H
#define WITS_BENCH_NAV_H

#include "wits/nav.h"

#ifdef __cplusplus
extern "C" {
#endif

#include "bench.h"

// With y up, for an agent of radius 0.6, height 2 and climb 0.9.
typedef struct nav_level_t {
    const char *name;
    wits_navmesh *navmesh;
    void *detour; // a dtNavMesh, every polygon of which has flags of 1
} nav_level_t;

// Prints a row for each level, and their geometric means.
void nav_crowd_bench(const nav_level_t *levels, uint32_t count);

#ifdef __cplusplus
}
#endif
#endif
