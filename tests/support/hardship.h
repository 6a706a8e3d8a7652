// Loading a save that is damaged, and stepping a world that lacks memory.
#ifndef WITS_TESTS_HARDSHIP_H
#define WITS_TESTS_HARDSHIP_H

#include "support/game.h"

// Loads the save with one byte changed and its checksum mended, and says whether it was taken. The byte is put back.
bool load_with_damage(wits_world *world, text_t save, uint64_t *random);

// Loads the save into a new world, and fails the first allocation of a step; then the second, and so on, until a step
// succeeds. That world takes `more_steps` further ones. Each must report the lack, and leak nothing. Returns how many
// steps failed.
size_t starve_step(const wits_program *program, text_t save, wits_duration elapsed, uint32_t more_steps);

// Plays a world of its own with that allocator, and destroys it. Returns the first status that is not WITS_OK, and
// gives the count of allocations at a step from which no more are needed.
typedef wits_status counted_game_fn(const wits_program *program, counted_t *counted, size_t *settled);
// Plays it once, when it must allocate nothing after it has settled, and then fails each of its allocations in turn.
void starve_game(const wits_program *program, counted_game_fn *play);

#endif
