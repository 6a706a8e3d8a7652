// A parallel loop over the host's job system.
#ifndef WITS_BASE_PARALLEL_H
#define WITS_BASE_PARALLEL_H

#include "base/common.h"

enum { MAX_THREADS = 64 };

// Copies the caller's job system. Afterwards `threads` is 1 to MAX_THREADS.
wits_status wits_adopt_jobs(wits_jobs *ours, const wits_jobs *theirs, wits_error *error);

// `worker` is below jobs->threads, and no two calls with the same one overlap, so it can index scratch memory. Which
// worker gets which item varies from run to run: results must be stored by item.
typedef void parallel_body_t(void *context, uint32_t item, uint32_t worker);

// Calls `body` once for each item below `count`, on at most `threads` threads, and returns when all are done.
void wits_parallel_for(const wits_jobs *jobs, uint32_t threads, uint32_t count, parallel_body_t *body, void *context);

#endif
