// Picks the heading in which a walker gets farthest before it meets a neighbour or a wall.
//
// People steer this way (Moussaid, Helbing and Theraulaz, 2011). Unlike a velocity that must be safe from everyone, it
// does not freeze in a press, and opposite streams sort themselves into lanes. It need not be exact, since contacts and
// fences come after it. The loops over the fan have no branches, so that compilers vectorise them.
#include "nav/crowd/step.h"

enum { FAN = 16 };

#include <stdlib.h>

// From the wish: 0, then 7, 15, 25, 38, 55, 78 and 105 degrees to each side, and 140 to one.
static const float cosines[FAN] = {1,       0.9925f, 0.9925f, 0.9659f, 0.9659f, 0.9063f,  0.9063f,  0.7880f,
                                   0.7880f, 0.5736f, 0.5736f, 0.2079f, 0.2079f, -0.2588f, -0.2588f, -0.7660f};
static const float sines[FAN] = {0,        0.1219f, -0.1219f, 0.2588f, -0.2588f, 0.4226f, -0.4226f, 0.6157f,
                                 -0.6157f, 0.8192f, -0.8192f, 0.9781f, -0.9781f, 0.9659f, -0.9659f, 0.6428f};

// A neighbour in the walker's frame: x is along the wish, and the walker's speed is 1, so that times are distances.
typedef struct threat_t {
    pair_t at, velocity;
    float clearance; // the squared distance, less the square of the least that is allowed
} threat_t;

static pair_t in_frame(pair_t forward, pair_t a) {
    return (pair_t){pair_dot(forward, a), pair_cross(forward, a)};
}

// The walk until the two touch, or a very long one.
static ALWAYS_INLINE float walk_until(const threat_t *threat, float cosine, float sine) {
    float x = cosine - threat->velocity.x, z = sine - threat->velocity.z;
    float closing = x * threat->at.x + z * threat->at.z;
    float discriminant = closing * closing - (x * x + z * z) * threat->clearance;
    float divisor = closing + sqrtf(fabsf(discriminant));
    float miss = MIN(closing, discriminant) > 0 ? 0.0f : FARTHEST;
    return threat->clearance / (fabsf(divisor) + 1e-9f) + miss;
}

static void meet_wall(pair_t from, pair_t to, float limit, float *free) {
    float facing = pair_cross(from, to);
    for (uint32_t i = 0; i < FAN; i++) {
        float past_from = from.x * sines[i] - from.z * cosines[i], before_to = cosines[i] * to.z - sines[i] * to.x;
        float walk = facing / (fabsf(past_from + before_to) + 1e-9f);
        float least = MIN(past_from, before_to), spare = limit - walk;
        walk += MIN(least, spare) >= 0 ? 0.0f : FARTHEST;
        free[i] = MIN(free[i], walk);
    }
}

static threat_t make_threat(const body_t *body, const body_t *other, pair_t forward, float speed) {
    pair_t offset = pair_subtract(other->at, body->at);
    float apart = distance_to_keep(body, other) * T[0], squared = pair_dot(offset, offset);
    return (threat_t){
        in_frame(forward, offset),
        pair_scale(in_frame(forward, pair_add(pair_scale(other->velocity, 1 - T[21]), pair_scale(other->wish, T[21]))),
                   1 / speed),
        MAX(squared - apart * apart, T[26] * squared)};
}

pair_t wits_pick_velocity(const throng_t *throng, const body_t *body, const neighbors_t *neighbors, walls_t *walls) {
    const intent_t *intent = &throng->intents[body->walker];
    float speed = pair_length(body->wish);
    if (speed < 1e-4f) return body->wish;
    pair_t forward = pair_scale(body->wish, 1 / speed);
    if (T[25] > 0) {
        float against = 0;
        for (uint32_t i = 0; i < neighbors->count; i++) {
            const body_t *other = &throng->bodies[neighbors->bodies[i]];
            if (pair_dot(forward, pair_subtract(other->at, body->at)) > 0)
                against += MAX(-pair_dot(forward, other->heading), 0.0f);
        }
        float sine = T[25] * MIN(against, 2.0f) / 2;
        forward = pair_rotate(forward, sqrtf(1 - sine * sine), sine);
    }
    float horizon = MIN(MAX(speed * HORIZON, 2 * body->radius), intent->to_end), straight = horizon;
    threat_t threats[MAX_NEIGHBORS];
    uint32_t count = 0;
    float oncoming = 0; bool is_walled = false;
    for (uint32_t i = 0; i < neighbors->count; i++) {
        const body_t *other = &throng->bodies[neighbors->bodies[i]];
        // Those behind look out for themselves, and so do those under way who must give way.
        if (!other->is_fixed && other->priority < body->priority && !pair_is_zero(other->wish)) continue;
        // Nor is one who stands, and could step aside, worth a long way round.
if (!other->is_fixed && pair_is_zero(other->wish) && other->priority <= body->priority && body->stalled > T[29]) continue;
is_walled |= other->is_fixed;
threats[count] = make_threat(body, other, forward, speed);
        if (threats[count].at.x < -body->radius && !other->is_fixed && other->priority <= body->priority) continue;
        if (threats[count].at.x > 0) oncoming += MAX(-pair_dot(forward, other->heading), 0.0f);
        float walk = walk_until(&threats[count++], 1, 0);
        straight = MIN(straight, walk);
    }
    if (straight >= horizon) return body->wish;

    float free[FAN];
    for (uint32_t i = 0; i < FAN; i++) free[i] = horizon;
    for (uint32_t t = 0; t < count; t++) {
        for (uint32_t i = 0; i < FAN; i++) {
            float walk = walk_until(&threats[t], cosines[i], sines[i]);
            free[i] = MIN(free[i], walk);
        }
    }
    float room[FAN];
    memcpy(room, free, sizeof room);
    ground_t ground = ground_of(throng->step, &throng->step->walkers[body->walker]);
    if (ground.mesh) {
        float reach = MAX(T[1] * body->radius, walls->reach);
        wits_find_walls(ground, intent->spot, reach, walls);
        for (uint32_t i = 0; i < walls->count; i++)
            meet_wall(in_frame(forward, walls->items[i].from), in_frame(forward, walls->items[i].to), reach, room);
    }

    pair_t habit = pair_scale(in_frame(forward, body->velocity), (T[2] + (is_walled ? MIN(body->stalled * T[30] * 4, 1.0f) : 0)) / speed);
    float scores[FAN], restless = MIN(body->stalled * T[3], 0.5f);
    for (uint32_t i = 0; i < FAN; i++) {
        float ahead = 0.5f + 0.5f * cosines[i];
        float worth = ahead * ahead * (1 - restless) + restless * ahead +
                      (T[4] + T[22] * MIN(oncoming, 2.0f)) * sines[i] * ahead + habit.z * sines[i];
        scores[i] = (room[i] + T[5] * body->radius) * worth;
    }
    uint32_t best = 0;
    for (uint32_t i = 1; i < FAN; i++) best = scores[i] > scores[best] ? i : best;
    float pace = CLAMP(free[best] / T[6], T[7] * speed, speed);
    return pair_scale(pair_rotate(forward, cosines[best], sines[best]), pace);
}
