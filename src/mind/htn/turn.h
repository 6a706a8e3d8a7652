// One tick of a planner's node.
#ifndef WITS_MIND_HTN_TURN_H
#define WITS_MIND_HTN_TURN_H

#include "mind/htn/steps.h"

typedef struct planner_turn_t {
    plan_run_t run;
    uint32_t effects;   // the count when no step had yet been begun
    uint32_t work;      // of the rounds that were not sliced
    uint32_t rounds;    // that it has begun
    bool is_trial;      // the plan is new, and has had no effect
    bool interrupts;    // and the old one's step is set aside
    bool is_belated;    // it was made in an earlier step
    bool needs_watches; // the readings have changed
} planner_turn_t;

static inline readings_t *readings_of(const plan_run_t *run) {
    return (readings_t *)(frame_of(run->think, run->node) + PLANNER_READINGS);
}

// For a change that readings cannot show. It plans again when it next may.
static inline void doubt_plan(planner_turn_t *turn) {
    store_wide(readings_of(&turn->run)->expiry, 0);
    turn->needs_watches = true;
}

// ---- Adopting a plan (adopt.c)

// Acts on a round that has its verdict, with what it found on the desk.
planner_move_t wits_take_round(planner_turn_t *turn, const round_t *round);
// The new plan, if there is one, has had an effect or is running, so the old one is over.
void wits_keep_trial(planner_turn_t *turn);
// It has ended with no effect, and all is as before.
void wits_withdraw_trial(planner_turn_t *turn);

#endif
