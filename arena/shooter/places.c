// Answers a mind's questions about the ground. An answer depends on the level and on what the asker has seen of it,
// and never on where anyone else is.
#include <string.h>

#include "match.h"

enum { GLANCES_PER_STEP = 8 };

void arena_find_ground(match_t *match, body_t *body, const wits_request *request) {
    (void)body;
    arena_answer_find_ground(&match->arena, request);
}

void arena_find_place(match_t *match, body_t *body, const wits_request *request) {
    arena_answer_find_place(&match->arena, request, &body->random);
}

// The tests run from cheap to dear, and each only on a place that could still be the nearest on foot.
void arena_find_cover(match_t *match, body_t *body, const wits_request *request) {
    const wits_nav_point *places = match->arena.map->places, *chosen = NULL;
    float shortest = request->arguments[1].number;
    wits_nav_point here;
    if (!arena_snap(match->arena.map, body->facts.position, &here)) shortest = -1;
    for (const wits_nav_point *place = places; place < places + PLACE_COUNT; place++) {
        if (planar_length(arena_offset(match->arena.map, body->facts.position, place->position)) > shortest) continue;
        if (arena_is_clear(match->arena.map, request->arguments[0].vector, place->position)) continue;
        wits_nav_path path = {.size = sizeof path};
        note_status(&match->arena, wits_nav_find_path(match->arena.query, &here, place, &path));
        if (path.count && path.length <= shortest) shortest = path.length, chosen = place;
    }
    arena_answer(&match->arena, request, chosen);
}

static bool has_seen(const body_t *body, uint32_t place) {
    return body->places_seen[place / 64] >> place % 64 & 1;
}

static void mark_seen(body_t *body, uint32_t place) {
    body->places_seen[place / 64] |= UINT64_C(1) << place % 64;
}

// Places are too many to be props, so the arena does this looking itself, with the range and cone of `sight`.
static bool can_see(const match_t *match, const body_t *body, wits_vec3 position) {
    const rules_t *rules = own_rules_of(match, body);
    planar_t offset = arena_offset(match->arena.map, body->facts.position, position);
    return distance_between(body->facts.position, position) <= rules->sight &&
           planar_dot(body->facing, offset) >= rules->view_cosine * planar_length(offset) &&
           arena_is_clear(match->arena.map, body->facts.position, position);
}

// Each body takes a few places in turn, so that the rays are spread over the steps.
void arena_notice_places(match_t *match) {
    if (!match->arena.scenario->actions[VERB_FIND_UNSEEN]) return;
    uint32_t first = (uint32_t)(match->state->steps * GLANCES_PER_STEP % PLACE_COUNT);
    FOR_EACH_LIVING (body, match->state) {
        for (uint32_t place = first; place < first + GLANCES_PER_STEP; place++) {
            if (!has_seen(body, place) && can_see(match, body, match->arena.map->places[place].position))
                mark_seen(body, place);
        }
    }
}

// The answer counts as seen, so that a search always moves on. One who has seen everything forgets it, and begins anew.
void arena_find_unseen(match_t *match, body_t *body, const wits_request *request) {
    uint64_t all = UINT64_MAX;
    for (uint32_t i = 0; i < LENGTH_OF(body->places_seen); i++) all &= body->places_seen[i];
    if (all == UINT64_MAX) memset(body->places_seen, 0, sizeof body->places_seen);
    uint32_t chosen = 0;
    float nearest = INFINITY;
    for (uint32_t place = 0; place < PLACE_COUNT; place++) {
        if (has_seen(body, place)) continue;
        float distance = distance_between(match->arena.map->places[place].position, request->arguments[0].vector);
        if (distance <= nearest) nearest = distance, chosen = place;
    }
    mark_seen(body, chosen);
    arena_answer(&match->arena, request, &match->arena.map->places[chosen]);
}
