// The levels of `wits-bench nav`, before they are baked, and the parts that time them.
#ifndef WITS_BENCH_NAV_LEVELS_H
#define WITS_BENCH_NAV_LEVELS_H

#include <math.h>

#include "nav.h"

typedef struct nav_source_t {
    char *path; // null for a generated level
    char *name;
    wits_nav_geometry geometry;
} nav_source_t;

enum { MAX_LEVELS = 256 };

typedef struct sources_t {
    nav_source_t items[MAX_LEVELS];
    uint32_t count;
} sources_t;

// Each word is a mesh or a folder of them; with none, two towns are generated. False after a complaint.
bool read_sources(sources_t *sources, int count, char **words);
void free_sources(sources_t *sources);

// Each house stands in the middle of a square of this side, in meters.
enum { TOWN_PLOT = 20 };

// Hills with blocks of houses on them, `side` meters square. Free it with free_geometry.
wits_nav_geometry generate_town(uint32_t side);
// With the default settings. `jobs` and `allocator` may be null. Ends the program with a message when it fails.
wits_navmesh *must_bake(const wits_nav_geometry *geometry, const wits_jobs *jobs, const wits_allocator *allocator);

static inline float distance_between(wits_vec3 a, wits_vec3 b) {
    float x = a.x - b.x, y = a.y - b.y, z = a.z - b.z;
    return sqrtf(x * x + y * y + z * z);
}

// Each prints a row for each level, and their geometric means.
void nav_bake_bench(const nav_source_t *sources, uint32_t count, uint32_t repeats);
void nav_path_bench(const nav_source_t *sources, const nav_level_t *levels, uint32_t count, uint32_t repeats);

#endif
