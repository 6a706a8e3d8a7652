// The state of the game "story".
#ifndef WITS_ARENA_STORY_TALE_H
#define WITS_ARENA_STORY_TALE_H

#include "critic.h"
#include "games.h"
#include "player.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

// The host block. A role's entity is its number plus one.
typedef struct tale_t {
    uint64_t steps;
    wits_duration time;
    uint64_t rules; // the digest of those that the ledger has been kept by; zero before the opening
    uint64_t cast_digest;
    wits_agent director, cast[MAX_CAST];
    uint32_t cast_count;
    uint32_t seen;   // entries
    uint32_t strays; // rows in which the ledger and the director differed at the end
    uint32_t is_over;
    player_t player;
    critic_t critic;
    ledger_t ledger;
} tale_t;

#pragma GCC diagnostic pop

typedef struct theater_t {
    arena_t arena;
    bool has_person;
    wits_entry *moves; // spare room
    uint32_t move_capacity;
} theater_t;

extern const arena_game_t arena_story;

// These give lines to the chronicler, if there is one. `previous` is the kind of the entry before, or zero.
void tale_tell_entry(const arena_t *arena, const wits_entry *entry, wits_entry_kind previous);
void tale_tell_title(const arena_t *arena, const wits_story *story);
void tale_tell_aside(const arena_t *arena, const char *before, const char *text, const char *after);

#endif
