// What the tests of time slicing share: a job, a clock that counts its readings, and short ways to call the API.
#ifndef WITS_TESTS_SLICES_STAGE_H
#define WITS_TESTS_SLICES_STAGE_H

#include "support/game.h"

// digest(seed, rounds) takes a unit a round, and fails if the seed is negative.
#define DIGEST_SOURCE \
    "job digest(seed: int, rounds: int) -> int native { round: int; sum: int = 7; marks: list(int, 4) }\n"

wits_outcome digest(void *context, wits_call *call, wits_slice *slice);
void bind_digest(wits_world *world, const wits_program *program);
// Its answer, worked out in one go.
int32_t digest_of(int32_t seed, int32_t rounds);

void set_work(wits_world *world, uint32_t work);
// Each reading is a microsecond after the last, so tests of it do not depend on the machine's speed.
void set_clock(wits_world *world, uint32_t microseconds, _Atomic uint64_t *clock);
void set_cut(wits_world *world, wits_cut cut);
wits_spent spent_by(const wits_world *world);

// Their entities are their places. Free the handles.
wits_agent *spawn_many(wits_world *world, const wits_program *program, const char *character, uint32_t count);
void set_int(wits_world *world, const wits_program *program, const char *fact, wits_agent agent, int32_t value);
// Saves the world and destroys it, and gives another that has loaded the save and has the same hash.
wits_world *through_a_save(wits_world *world, const wits_program *program);

#endif
