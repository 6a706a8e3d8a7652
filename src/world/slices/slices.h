// Time slicing: what its parts share, and its row in the table of systems. docs/slicing.md is the manual.
#ifndef WITS_WORLD_SLICES_SLICES_H
#define WITS_WORLD_SLICES_SLICES_H

#include "world/system.h"
#include "world/world.h"

extern const system_t wits_slices_system;

// Its part of a program.
typedef struct slices_part_t {
    const variable_t *period;                      // thinking.every, or null if the source does not use it
    uint32_t pace_table, rate_table, cursor_table; // among the world's
    bool has_jobs;
    map_t native_jobs; // by a hash of the action's id
} slices_part_t;

static inline slices_part_t *slices_of(const wits_program *program) {
    return program->parts[row_of(program, &wits_slices_system)];
}

// ---- Think rates (pace.c)

#define MAX_PERIOD (3600 * WITS_SECOND)

extern const table_t wits_pace_table, wits_rate_table;

// Makes room for the first `seats` seats to have think rates. False if memory runs out.
bool wits_reserve_paces(state_t *state, uint32_t seats);
// Zero for every step.
wits_duration wits_period_of(const state_t *state, const character_t *character);
// The host's own period for a living agent, or WITS_INHERIT_PERIOD. False if memory runs out.
bool wits_set_period(state_t *state, uint32_t index, wits_duration period);
// After its parameter may have changed. False if memory runs out.
bool wits_update_pace(state_t *state, uint32_t index);
void wits_forget_pace(state_t *state, uint32_t index);
// After a load, whose rows may be of another program, or damaged. False if memory runs out.
bool wits_renew_paces(state_t *state);
// The living agents that no think rate holds back.
uint64_t wits_due_lanes(const state_t *state, uint32_t number);
// Those of them that are at the level at hand.
uint64_t wits_lanes_in_turn(const wits_world *world, uint32_t number);
// They have had their turns. Different blocks may be on different threads.
void wits_end_turns(const state_t *state, uint32_t number, uint64_t lanes);

// ---- Measuring a budget (meter.c)

// Sizes the batches of one stage of a step, in units of work or on the clock, so that the last ends near `end`.
typedef struct meter_t {
    const slicing_t *slicing;
    uint64_t end, reading;
    uint64_t cost;  // of one item of the last batch
    uint32_t batch; // how many items to do next; zero when the stage is over
} meter_t;

// The time, or else the work that this step has done.
uint64_t wits_measure(const slicing_t *slicing);
// Where thinking must end, for the whole step to end within its budget.
uint64_t wits_end_of_budget(const slicing_t *slicing);
// The first batch is one item, however little is left.
meter_t wits_start_meter(const slicing_t *slicing, uint64_t end);
// After a batch of this many.
void wits_read_meter(meter_t *meter, uint32_t items);

static inline uint64_t left_on(const meter_t *meter) {
    return meter->end - MIN(meter->reading, meter->end);
}

// ---- Dealing it out. Each goes round the seats from `*cursor`, and leaves that where it stopped.

// Gives agents their turns, each at most one, level by level, and returns how many seats it went through. A replay goes
// through `seats` of them, and otherwise the meter decides (turns.c).
uint32_t wits_deal_turns(wits_world *world, uint32_t *cursor, meter_t meter, uint32_t seats);
// Gives jobs their slices, and returns how many. A replay gives `slices` of them (quotas.c).
uint32_t wits_deal_slices(wits_world *world, uint32_t *cursor, meter_t meter, uint32_t slices);
bool wits_has_unfinished_job(const state_t *state);

// ---- The thinking phase of a step that is not plain (budget.c)

extern const table_t wits_cursor_table;

void wits_think_within_budget(wits_world *world);
void wits_think_alone(wits_world *world);

#endif
