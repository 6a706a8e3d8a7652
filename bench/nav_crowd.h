// Detour's crowd, behind a C interface, for the benchmark.
#ifndef WITS_BENCH_NAV_CROWD_H
#define WITS_BENCH_NAV_CROWD_H

#include "nav.h"

#ifdef __cplusplus
extern "C" {
#endif

// Both crowds' agents are those of Recast's demo.
#define CROWD_RADIUS 0.6f
#define CROWD_HEIGHT 2.0f
#define CROWD_SPEED 3.5f
#define CROWD_ACCELERATION 8.0f

// Whether Detour has ground at both positions, and a whole path between them.
bool detour_joins(void *navmesh, const wits_vec3 *start, const wits_vec3 *goal);

void *detour_crowd_create(void *navmesh, const wits_vec3 *starts, uint32_t count);
void detour_crowd_destroy(void *crowd);
void detour_crowd_send(void *crowd, uint32_t agent, const wits_vec3 *goal);
void detour_crowd_stop(void *crowd, uint32_t agent);
// It stands there, with no goal.
void detour_crowd_place(void *crowd, uint32_t agent, const wits_vec3 *position);
void detour_crowd_update(void *crowd, float seconds, wits_vec3 *positions, uint32_t count);

#ifdef __cplusplus
}
#endif
#endif
