// A person as the player of the game "story". He reads and moves through wits/story.h, as in any other game.
#ifndef WITS_ARENA_AUDIENCE_H
#define WITS_ARENA_AUDIENCE_H

#include "arena.h"
#include "wits/story.h"

// Zero if the match is of another game.
wits_agent arena_story_director(const arena_t *arena);

// Whether the match is a story with a player.
bool arena_has_seat(const arena_t *arena);
// While a person has the seat, the simulated player makes no move. That is not part of the match's state.
void arena_seat_person(arena_t *arena, bool is_seated);

// Gives the chronicler the story so far.
wits_status arena_retell_story(arena_t *arena);

// What a menu calls the move.
static inline const char *arena_label_of(const wits_entry *move) {
    return *move->text ? move->text : move->kind == WITS_ENTRY_LAPSE ? "Walk away" : move->name;
}

typedef struct arena_role_t {
    const char *title;
    wits_agent agent;
    wits_entity entity;
    bool is_player;
} arena_role_t;

// False past the last of the cast.
bool arena_get_role(const arena_t *arena, uint32_t index, arena_role_t *role);

#endif
