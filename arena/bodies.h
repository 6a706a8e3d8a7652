// What the games on a level do alike with bodies: turning them, making them heard, and finding them places.
#ifndef WITS_ARENA_BODIES_H
#define WITS_ARENA_BODIES_H

#include "games.h"

// Turns toward the offset by at most the angle of the direction `most`, and says whether that was enough.
bool arena_turn(planar_t *facing, planar_t offset, planar_t most);

// These two do nothing if the sense is zero.
void arena_emit_sound(arena_t *arena, wits_id sense, wits_agent source, wits_vec3 position, float reach,
                      float strength);
// The observer senses the source at that position, whatever lies between them.
void arena_reveal(arena_t *arena, wits_id sense, wits_agent observer, wits_agent source, wits_vec3 position);

// Ends a question with the place, or with failure if that is null.
void arena_answer(arena_t *arena, const wits_request *request, const wits_nav_point *place);
void arena_answer_find_ground(arena_t *arena, const wits_request *request);
void arena_answer_find_place(arena_t *arena, const wits_request *request, uint64_t *random);

#endif
