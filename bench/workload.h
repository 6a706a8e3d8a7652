// The soldier workload, apart from any engine: its agents' first values, the writes of each tick, and its checksum.
// docs/performance.md describes it.
#ifndef WITS_BENCH_WORKLOAD_H
#define WITS_BENCH_WORKLOAD_H

#include "bench.h"

enum { VARIABLE_COUNT = 8, UNTIMED_TICKS = 10 };
typedef enum event_t { EVENT_START = 1, EVENT_FINISH, EVENT_HALT } event_t;

typedef struct workload_t {
    bool calm;
    uint32_t agents, ticks, repeats;
} workload_t;

// Two writes to one agent, in this order.
typedef struct change_t {
    uint32_t agent;
    uint8_t variables[2], values[2];
} change_t;

typedef struct tally_t {
    uint64_t sum, events[EVENT_HALT + 1];
} tally_t;

// SplitMix64's step.
static inline uint64_t mix(uint64_t x) {
    x += UINT64_C(0x9E3779B97F4A7C15);
    x = (x ^ (x >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94D049BB133111EB);
    return x ^ (x >> 31);
}

static inline int32_t first_value(uint32_t agent, uint32_t variable) {
    return (int32_t)(mix(UINT64_C(1) << 63 | (uint64_t)agent << 8 | variable) % 100);
}

static inline uint64_t event_hash(uint32_t agent, uint32_t tick, uint32_t code, event_t event) {
    return mix((uint64_t)agent << 32 | (uint64_t)tick << 8 | code << 2 | (uint32_t)event);
}

// Returns how many agents are written to in this tick.
static inline uint32_t draw_changes(const workload_t *workload, uint32_t tick, change_t *changes) {
    uint32_t count = 0;
    for (uint32_t agent = 0; agent < workload->agents; agent++) {
        uint64_t x = mix(UINT64_C(1) << 62 | (uint64_t)agent << 32 | tick);
        if (workload->calm && (x & 0xFFFF) % 20) continue;
        changes[count++] = (change_t){
            agent, {x >> 16 & 7, x >> 19 & 7}, {(uint8_t)((x >> 32 & 0xFFFF) % 100), (uint8_t)((x >> 48) % 100)}};
    }
    return count;
}

#endif
