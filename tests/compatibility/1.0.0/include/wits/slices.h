// The declarations of Wits 1.0.0.
#ifndef WITS_SLICES_H
#define WITS_SLICES_H
#include "wits.h"
#ifdef __cplusplus
extern "C" {
#endif
typedef struct wits_cut {
    uint32_t quota;
    uint32_t early_slices, late_slices;
    uint32_t seats;
    uint32_t reserved[4];
} wits_cut;
typedef struct wits_budget {
    uint32_t size;
    uint32_t work;
    uint32_t microseconds;
    uint32_t quota;
    uint64_t (*clock)(void *context);
    void *context;
    const wits_cut *cut;
} wits_budget;
WITS_API wits_status wits_set_budget(wits_world *world, const wits_budget *budget);
typedef struct wits_spent {
    uint32_t size;
    uint32_t is_done;
    uint64_t work;
    uint32_t turns;
    uint32_t slices;
    wits_cut cut;
} wits_spent;
WITS_API wits_status wits_get_spent(const wits_world *world, wits_spent *spent);
enum { WITS_INHERIT_PERIOD = -1 };
WITS_API wits_status wits_set_think_periods(wits_world *world, const wits_agent *agents, const wits_duration *periods,
                                            uint32_t count);
typedef struct wits_slice {
    uint32_t size;
    uint32_t quota;
    uint32_t work;
    uint32_t progress_count;
    wits_value *progress;
} wits_slice;
typedef wits_outcome wits_job_function(void *context, wits_call *call, wits_slice *slice);
WITS_API wits_status wits_bind_job(wits_world *world, wits_id id, wits_job_function *function, void *context);
WITS_API wits_status wits_ask(wits_world *world, wits_agent agent, uint32_t *is_done);
#ifdef __cplusplus
}
#endif
#endif
