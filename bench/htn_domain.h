// A generated planning domain the size of Killzone 2's, and its agents' facts.
#ifndef WITS_BENCH_HTN_DOMAIN_H
#define WITS_BENCH_HTN_DOMAIN_H

#include <stdint.h>
#include <stdio.h>

enum { HTN_TASKS = 360, HTN_BRANCHES = 1048, HTN_RELATIONS = 32, HTN_ROWS = 8, HTN_AGENTS = 1024 };

typedef enum htn_language_t { HTN_WITS, HTN_DERPLANNER } htn_language_t;

// Every branch has the action `act(branch, a, b)` with its own number and two of its bindings, so that the actions
// of a plan tell its whole decomposition. Relations are r0, r1 and so on; the root is t0.
void write_htn_domain(FILE *file, htn_language_t language, uint32_t seed);
// Distinct rows of two columns.
void make_htn_rows(uint32_t seed, uint32_t agent, uint32_t relation, int32_t rows[HTN_ROWS][2]);

// An agent's checksum takes in the arguments of its actions, and the whole one takes in the agents', all in order.
static inline uint64_t add_to_checksum(uint64_t checksum, uint64_t value) {
    return ((checksum ^ checksum >> 29) + value + 1) * UINT64_C(0x9E3779B97F4A7C15);
}

#endif
