// Tells a tool what befalls the bodies, and where the sites are. None of it is state, so it changes no match.
#include "games.h"

void arena_observe(arena_t *arena, arena_observer_t *observer, void *context) {
    arena->observer = observer;
    arena->observer_context = context;
}

void arena_note_death(const arena_t *arena, wits_entity body, uint32_t team, wits_vec3 position,
                      const wits_vec3 *killer) {
    arena_incident_t incident = {ARENA_DEATH, body, team, position, killer != NULL, killer ? *killer : position};
    if (arena->observer) arena->observer(arena->observer_context, &incident);
}

void arena_note_stuck(const arena_t *arena, wits_entity body, uint32_t team, wits_vec3 position) {
    arena_incident_t incident = {ARENA_STUCK, body, team, .position = position};
    if (arena->observer) arena->observer(arena->observer_context, &incident);
}

const char *arena_site_name(const arena_scenario_t *scenario, uint32_t index) {
    const char *const *name = scenario->game->site_names;
    for (; name && *name && index; index--) name++;
    return name ? *name : NULL;
}

bool arena_get_site(const arena_t *arena, uint32_t index, wits_mark *site) {
    const arena_game_t *game = arena->scenario->game;
    const void *block = arena_block(arena);
    *site = (wits_mark){.size = sizeof *site};
    return block && game->get_site && game->get_site(arena, block, index, site);
}
