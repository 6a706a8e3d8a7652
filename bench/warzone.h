// What the parts of `wits-bench warzone` share: a match that is timed step by step, and Detour's crowd beside it.
#ifndef WITS_BENCH_WARZONE_H
#define WITS_BENCH_WARZONE_H

#include "arena.h"
#include "bench.h"

// ---- Timing (warzone_timing.c)

typedef enum account_t {
    COST_SENSES,
    COST_DAEMONS,
    COST_PLANS,
    COST_BEHAVIORS,
    COST_QUERIES,
    COST_PATHS,
    COST_STEERING,
    COST_INFLUENCE,
    COST_STRATEGY,
    COST_MAIL,
    COST_REST, // of wits_step
    COST_HOST, // all that the game does for the AI outside wits_step
    COST_AI,   // the sum of those above
    COST_GAME,
    COST_DETOUR,
    COST_COUNT
} account_t;

extern const char *const account_names[COST_COUNT];

// In nanoseconds.
typedef struct costs_t {
    double of[COST_COUNT];
} costs_t;

typedef struct timed_match_t {
    arena_t *arena;
    float step_seconds;

    costs_t step;
    account_t open[16]; // the zones that the step is in
    uint32_t depth;
    double reading;  // of the wall clock
    clocks_t agreed; // the last reading of both
} timed_match_t;

// The match must stay where it is. Unless it is profiled, all of the AI's time is in COST_HOST and COST_AI.
void begin_match(timed_match_t *match, const arena_desc_t *desc, bool is_profiled);
// Plays a step, and leaves its costs in `step`. False if the match was over.
bool time_step(timed_match_t *match);
void end_match(timed_match_t *match);

// Of both teams.
uint32_t count_soldiers(const arena_t *arena);

// ---- Detour's crowd, kept at the soldiers' places and sent to their goals (warzone_shadow.c)

typedef struct shadow_t shadow_t;

// For the match's first `count` bodies. The navmesh is Detour's.
shadow_t *make_shadow(void *navmesh, uint32_t count);
// Call it after each step of the match.
void track_match(shadow_t *shadow, const arena_t *arena);
// Updates the crowd once for each step that was tracked since the last call, and sets those steps' COST_DETOUR.
void catch_up(shadow_t *shadow, float seconds, costs_t *steps);
void free_shadow(shadow_t *shadow);

#endif
