// Sight and hearing: the only ways in which a body learns of an enemy.
#include "match.h"

// A shot is placed to within this share of its distance.
#define HEARING_ERROR 0.1f

static bool is_in_view(const match_t *match, const body_t *body, wits_vec3 position, float distance) {
    const rules_t *rules = rules_of(match, body);
    if (distance > rules->sight) return false;
    planar_t offset = arena_offset(match->map, body->facts.position, position);
    return planar_dot(body->facing, offset) >= rules->view_cosine * planar_length(offset);
}

bool arena_can_see(const match_t *match, const body_t *body, wits_vec3 position) {
    return is_in_view(match, body, position, distance_between(body->facts.position, position)) &&
           arena_is_clear(match->map, body->facts.position, position);
}

static void notice(const match_t *match, body_t *body, const body_t *enemy, float distance) {
    scratch_t *scratch = scratch_of(match, body);
    if (body->facts.enemies_in_sight++ && distance >= scratch->nearest_enemy) return;
    scratch->nearest_enemy = distance;
    body->facts.enemy = entity_of(match, enemy);
    body->facts.seen_position = enemy->facts.position;
    body->facts.seen_at = time_of(match);
}

// One ray serves both.
static void exchange_looks(const match_t *match, body_t *a, body_t *b) {
    float distance = distance_between(a->facts.position, b->facts.position);
    bool a_looks = is_in_view(match, a, b->facts.position, distance);
    bool b_looks = is_in_view(match, b, a->facts.position, distance);
    if (!(a_looks || b_looks) || !arena_is_clear(match->map, a->facts.position, b->facts.position)) return;
    if (a_looks) notice(match, a, b, distance);
    if (b_looks) notice(match, b, a, distance);
}

void arena_look(match_t *match) {
    FOR_EACH_LIVING (body, match->state) {
        body->facts.enemy = 0;
        body->facts.enemies_in_sight = 0;
    }
    FOR_EACH_LIVING (body, match->state) {
        for (body_t *other = match->state->bodies; other < body; other++) {
            if (other->agent && other->team != body->team) exchange_looks(match, other, body);
        }
    }
}

// Walls do not stop sound. Of several shots in a step, a body hears the nearest.
void arena_listen(match_t *match) {
    FOR_EACH_LIVING (body, match->state) {
        const body_t *loudest = NULL;
        float nearest = rules_of(match, body)->hearing;
        FOR_EACH_LIVING (other, match->state) {
            if (!scratch_of(match, other)->fired || other->team == body->team) continue;
            float distance = distance_between(body->facts.position, other->facts.position);
            if (distance < nearest) nearest = distance, loudest = other;
        }
        if (!loudest) continue;
        body->facts.heard_at = time_of(match);
        body->facts.heard_position =
            arena_scatter(match->map, match->query, loudest->ground, nearest * HEARING_ERROR, &body->random).position;
    }
}
