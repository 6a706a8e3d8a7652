// All that passes between the arena and the library's perception: the level for its rays, sounds, hits, and beliefs.
#include "match.h"

void arena_connect_senses(match_t *match) {
    wits_senses_desc desc = {.size = sizeof desc,
                             .up = match->map->up,
                             .ray_budget = (uint32_t)match->scenario->rules->ray_budget,
                             .ground = match->map->navmesh};
    note_status(match, wits_set_senses(match->world, &desc));
}

void arena_make_sound(match_t *match, wits_agent source, wits_vec3 position, float reach, float strength) {
    // To the senses, a reach of zero would be no limit.
    if (!match->scenario->hearing || reach <= 0) return;
    wits_percept sound = {.size = sizeof sound,
                          .sense = match->scenario->hearing,
                          .source = source,
                          .position = position,
                          .reach = reach,
                          .strength = strength};
    note_status(match, wits_emit_percept(match->world, &sound));
}

void arena_feel_hit(match_t *match, const body_t *body, const body_t *shooter) {
    if (!match->scenario->touch) return;
    wits_percept hit = {.size = sizeof hit,
                        .sense = match->scenario->touch,
                        .observer = body->agent,
                        .source = shooter->agent,
                        .position = shooter->facts.position};
    note_status(match, wits_emit_percept(match->world, &hit));
}

bool arena_get_belief(match_t *match, const body_t *body, wits_entity entity, wits_prop *belief) {
    wits_prop props[WITS_MAX_PROPS];
    uint32_t count = 0;
    note_status(match, wits_get_props(match->world, body->agent, props, sizeof *props, WITS_MAX_PROPS, &count));
    for (uint32_t i = 0; i < count; i++) {
        if (props[i].entity != entity) continue;
        *belief = props[i];
        return true;
    }
    return false;
}
