// The percepts that the shooter emits: sounds and hits.
#include "match.h"

void arena_make_sound(match_t *match, wits_agent source, wits_vec3 position, float reach, float strength) {
    // To the senses, a reach of zero would be no limit.
    if (!match->rules->hearing || reach <= 0) return;
    wits_percept sound = {.size = sizeof sound,
                          .sense = match->rules->hearing,
                          .source = source,
                          .position = position,
                          .reach = reach,
                          .strength = strength};
    note_status(&match->arena, wits_emit_percept(match->arena.world, &sound));
}

void arena_feel_hit(match_t *match, const body_t *body, const body_t *shooter) {
    if (!match->rules->touch) return;
    wits_percept hit = {.size = sizeof hit,
                        .sense = match->rules->touch,
                        .observer = body->agent,
                        .source = shooter->agent,
                        .position = shooter->facts.position};
    note_status(&match->arena, wits_emit_percept(match->arena.world, &hit));
}
