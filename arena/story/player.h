// Simulated players. They see the moves and what the rules say of them, and nothing of the director's model.
#ifndef WITS_ARENA_STORY_PLAYER_H
#define WITS_ARENA_STORY_PLAYER_H

#include "replay.h"

typedef enum play_style_t {
    STYLE_CONSISTENT, // weighs all that he cares about
    STYLE_RANKED,     // goes by the one thing that he cares about most, among those at stake
    STYLE_RANDOM,
    STYLE_IDLE,
    STYLE_MEDDLER,
    STYLE_COUNT
} play_style_t;

extern const char *const play_style_names[STYLE_COUNT];

// Part of the host block.
typedef struct player_t {
    uint64_t tastes; // the seed of them
    uint64_t random;
    uint64_t decided_at; // how many entries the story had when he last made up his mind
    uint32_t weighed;    // dilemmas that he has decided by his tastes
    float forgone;       // the sum, over those, of the weaker side's reasons
} player_t;

// Whether he wants to look at his moves, now that something has happened.
bool player_stirs(player_t *player, play_style_t style, bool is_asked);
// The move that he makes, or `count` for none.
uint32_t player_choose(player_t *player, play_style_t style, const replay_t *replay, bool is_asked,
                       const wits_entry *moves, uint32_t count);

#endif
