// Prints the plans of a match's dispatchers as they are made.
#ifndef WITS_CLI_BRIEFINGS_H
#define WITS_CLI_BRIEFINGS_H

#include "arena.h"
#include "wits/missions.h"

typedef struct leader_t {
    wits_agent agent;
    wits_mission told; // as it was when last looked at
} leader_t;

// All zero follows nobody.
typedef struct briefings_t {
    leader_t *leaders;
    uint32_t count;
} briefings_t;

// Follows every dispatcher that stands above one of the match's bodies now.
briefings_t follow_leaders(const arena_t *arena);
// Call it after each step. It prints each new plan, and why a mission has none.
void print_briefings(briefings_t *briefings, const arena_t *arena);
void free_briefings(briefings_t *briefings);

#endif
