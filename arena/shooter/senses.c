// The percepts that the shooter emits: sounds and hits.
#include "match.h"

void arena_make_sound(match_t *match, wits_agent source, wits_vec3 position, float reach, float strength) {
    arena_emit_sound(&match->arena, match->rules->hearing, source, position, reach, strength);
}

void arena_feel_hit(match_t *match, const body_t *body, const body_t *shooter) {
    arena_reveal(&match->arena, match->rules->touch, body->agent, shooter->agent, shooter->facts.position);
}
