// A busy scene: many agents with random trees, and a game that writes facts, answers actions, spawns and despawns at
// random. All of the game's state is in a host block, so a snapshot holds the whole scene.
#ifndef WITS_TESTS_CROWD_H
#define WITS_TESTS_CROWD_H

#include "support/game.h"

// A random tree, beside one that uses floats, lists, texts, results and random numbers.
wits_status compile_crowd(uint64_t seed, const wits_allocator *allocator, wits_program **program);
// These return the first status that is not WITS_OK.
wits_status start_crowd(wits_world *world, const wits_program *program, uint32_t agents);
wits_status play_crowd(wits_world *world, const wits_program *program, uint32_t steps);

#endif
