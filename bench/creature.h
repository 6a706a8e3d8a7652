// The creature workload, apart from any engine: what happens to the creatures, what their actions take, and the two
// engines that play it. Places are on a grid of quarter meters, so that squared distances are exact.
#ifndef WITS_BENCH_CREATURE_H
#define WITS_BENCH_CREATURE_H

#include "workload.h"

enum { HUNGER, THIRST, FATIGUE, FEAR, WARMTH, LIGHT, FEELING_COUNT };
enum { STRANGER_COUNT = 4, FIRST_STRANGER = 1 << 30 };

// Ticks are 20 ms, so that the tree's durations are whole numbers of them.
#define CREATURE_TICK (WITS_SECOND / 50)

// A creature does at most one thing at a time with each.
typedef enum limb_t { LEGS, JAWS, HEAD, VOICE, LIMB_COUNT } limb_t;
enum { LIMB_BITS = 2 };

// clang-format off
#define CREATURE_ACTS(X) \
    X(walk, LEGS, 12) X(trot, LEGS, 9) X(stalk, LEGS, 14) X(flee, LEGS, 8) X(charge, LEGS, 5) X(approach, LEGS, 4) \
    X(lie_down, LEGS, 4) X(sleep, LEGS, 20) X(crouch, LEGS, 3) X(circle, LEGS, 6) X(dig, LEGS, 10) \
    X(scratch, LEGS, 7) X(drink, JAWS, 5) X(eat, JAWS, 8) X(graze, JAWS, 16) X(sniff, JAWS, 3) X(snarl, JAWS, 2) \
    X(stare, HEAD, 15) X(prick_ears, HEAD, 3) X(test_air, HEAD, 6) X(squint, HEAD, 12) X(droop, HEAD, 18) \
    X(glance, HEAD, 25) X(howl, VOICE, 10) X(whine, VOICE, 8) X(pant, VOICE, 16) X(keep_quiet, VOICE, 40)

#define X(name, limb, ticks) ACT_##name,
typedef enum act_t { ACT_NONE, CREATURE_ACTS(X) CREATURE_ACT_COUNT } act_t;
#undef X
// clang-format on

typedef struct creature_act_t {
    const char *name;
    uint8_t limb, ticks;
} creature_act_t;

#define X(name, limb, ticks) {#name, limb, ticks},
static const creature_act_t creature_acts[CREATURE_ACT_COUNT] = {{"", 0, 0}, CREATURE_ACTS(X)};
#undef X

// A creature's facts.
typedef struct situation_t {
    wits_vec3 position, home, wind;
    float feelings[FEELING_COUNT];
} situation_t;

// In one tick, to one creature: it moves, one feeling changes, and it may feel a new wind or hear a stranger.
typedef struct happening_t {
    uint32_t agent;
    uint8_t feeling, has_wind, stranger; // from 1, or zero
    float level;
    wits_vec3 position, wind, sound;
} happening_t;

// What an action's start adds to the checksum for its argument.
static inline uint64_t place_mark(wits_vec3 place) {
    return (uint64_t)(int64_t)(place.x * 64 + place.z * 16384);
}

static inline uint64_t start_hash(uint32_t agent, uint32_t tick, act_t act, uint64_t mark) {
    return event_hash(agent, tick, act, EVENT_START) * (2 * mark + 1);
}

typedef struct creature_engine_t {
    const char *name;
    void *(*spawn)(const situation_t *situations, uint32_t count);
    void (*tick)(void *creatures, const happening_t *happenings, uint32_t count, tally_t *tally);
    void (*destroy)(void *creatures);
} creature_engine_t;

extern const creature_engine_t creatures_by_hand, creatures_in_wits;

#endif
