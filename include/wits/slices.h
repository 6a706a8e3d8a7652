// Time slicing: budgets, think rates, jobs that suspend, and asking one unit for its orders. docs/slicing.md is the
// manual.
#ifndef WITS_SLICES_H
#define WITS_SLICES_H

#include "wits.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- Budgets

// How far a step got before its clock ran out. Keep it with the step's other inputs, and give it back as it is,
// to the same version of Wits.
typedef struct wits_cut {
    uint32_t quota;                     // zero if the step had no clock, and so needs no cut
    uint32_t early_slices, late_slices; // of jobs, before the agents ticked and after
    uint32_t seats;                     // that it went through, empty or not; in wits_ask, ticks
    uint32_t reserved[4];
} wits_cut;

// Set at most one of `work`, `microseconds` and `cut`.
typedef struct wits_budget {
    uint32_t size;
    // In work units, which gives the same hash on any machine. A tick that has an effect is one unit, and a job counts
    // its own.
    uint32_t work;
    uint32_t microseconds; // of the whole call, on `clock`
    uint32_t quota;        // the units in one slice of a job; zero is 64
    // Nanoseconds, on any clock that does not go back. The job system's threads call it too.
    uint64_t (*clock)(void *context);
    void *context;
    const wits_cut *cut; // does exactly what the call that gave this did, on any number of threads; it is copied
} wits_budget;

// Bounds each wits_step and wits_ask from now on. Null is no budget. It is an input, so no snapshot or save holds it.
// However small it is, a step gives one agent its turn and one job a slice, and the next step goes on from there.
WITS_API wits_status wits_set_budget(wits_world *world, const wits_budget *budget);

typedef struct wits_spent {
    uint32_t size;
    uint32_t is_done; // no agent that was due is left waiting, and no job is unfinished
    uint64_t work;
    uint32_t turns;  // that agents had, asleep or not
    uint32_t slices; // that jobs had
    wits_cut cut;
} wits_spent;

// Of the last wits_step or wits_ask. A step with no budget is done, and counts nothing.
WITS_API wits_status wits_get_spent(const wits_world *world, wits_spent *spent);

// ---- Think rates

enum { WITS_INHERIT_PERIOD = -1 }; // the agent's parameter `thinking.every`, or zero if the source has none

// agents[i] thinks once in each periods[i] of game time, which is at most an hour; zero is in every step. Agents with
// one period are spread over it. A bad row is skipped and its status returned, and the others are still written.
WITS_API wits_status wits_set_think_periods(wits_world *world, const wits_agent *agents, const wits_duration *periods,
                                            uint32_t count);

// ---- Jobs

typedef struct wits_slice {
    uint32_t size;
    uint32_t quota; // the units that it may do; UINT32_MAX when there is no budget
    uint32_t work;  // for the job to set; it begins as the quota, and counts as at least 1
    uint32_t progress_count;
    // The values in the job's block, in order: as declared at first, and then as the job left them. A list's `items`
    // have room for its capacity, and may be written.
    wits_value *progress;
} wits_slice;

// Does up to a quota of work, and returns WITS_RUNNING if there is more. The call's arguments and time are those of the
// job's start; read nothing else that can change, and the answer is the same however it is sliced. It is never told of
// a halt. The rules for a wits_native hold here too.
typedef wits_outcome wits_job_function(void *context, wits_call *call, wits_slice *slice);

// Gives a `job` its function. To wits_find and wits_inspect a job is a native action.
WITS_API wits_status wits_bind_job(wits_world *world, wits_id id, wits_job_function *function, void *context);

// ---- Turn-based games

// A step in which no time passes and only this agent thinks, whatever its think rate. Call it until `*is_done` is 1;
// its orders come as requests. It makes the same decisions for every budget, and the world may be saved between calls.
WITS_API wits_status wits_ask(wits_world *world, wits_agent agent, uint32_t *is_done);

#ifdef __cplusplus
}
#endif
#endif
