// A game that plays the soldier workload through the public API.
#ifndef WITS_BENCH_SOLDIER_HOST_H
#define WITS_BENCH_SOLDIER_HOST_H

#include "workload.h"

typedef struct host_t host_t;

wits_program *compile_soldier(void);
// `jobs` may be null. The world's memory comes from counting_allocator.
host_t *make_host(const wits_program *program, uint32_t agents, const wits_jobs *jobs);
void free_host(host_t *host);

// Spawns the agents and gives them their first values.
void spawn_soldiers(host_t *host);
// A tick is these three, in order.
void before_step(host_t *host, const change_t *changes, uint32_t count);
void step_soldiers(host_t *host);
void after_step(host_t *host);

wits_world *world_of(const host_t *host);
const tally_t *tally_of(const host_t *host);

#endif
