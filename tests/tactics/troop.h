// A game for the tactics' tests: two managers and some soldiers, and what each has asked the game to do.
#ifndef WITS_TESTS_TROOP_H
#define WITS_TESTS_TROOP_H

#include "support/game.h"
#include "wits/chain.h"

enum { MAX_TROOP = 24, BOSSES = 2 };
#define STEP (WITS_SECOND / 20)

typedef struct soldier_t {
    wits_agent agent; // zero while he is dead
    uint32_t boss;    // or NONE
    wits_ticket ticket;
    char action[32];  // that is running, or ""
    int64_t argument; // its first, if it has one
    uint32_t starts;  // of any action
} soldier_t;

typedef struct troop_t {
    const wits_program *program;
    wits_world *world;
    wits_agent bosses[BOSSES];
    soldier_t soldiers[MAX_TROOP];
    uint32_t count;
} troop_t;

// The characters are `boss` and `soldier`. The soldiers are named a, b, c and so on, and all join the first boss.
troop_t muster(const wits_program *program, uint32_t count, uint32_t flags, const wits_jobs *jobs);
void enlist(troop_t *troop, uint32_t soldier, uint32_t boss);
void kill_soldier(troop_t *troop, uint32_t soldier);
void move_soldier(troop_t *troop, uint32_t soldier, uint32_t boss);
void set_fact(troop_t *troop, uint32_t soldier, const char *fact, int32_t value);
void finish_action(troop_t *troop, uint32_t soldier, wits_outcome outcome);
// Fails the test if anyone has two actions at once. Returns everyone's action, with spaces between and "-" for none.
const char *advance(troop_t *troop, uint32_t steps);

#endif
