// The table of games.
#include "games.h"

extern const arena_game_t arena_shooter, arena_mechs, arena_philosophers, arena_brawl, arena_town, arena_assault,
    arena_warzone, arena_forager, arena_tavern, arena_story, arena_rally;

const arena_game_t *arena_game(uint32_t index) {
    static const arena_game_t *const games[] = {&arena_shooter, &arena_mechs,   &arena_philosophers, &arena_brawl,
                                                &arena_town,    &arena_assault, &arena_warzone,      &arena_forager,
                                                &arena_tavern,  &arena_story,   &arena_rally};
    return index < LENGTH_OF(games) ? games[index] : NULL;
}
