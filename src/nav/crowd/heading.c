// Picks the heading in which a walker gets farthest before it meets a neighbor or a wall.
//
// Unlike a velocity that must be safe from everyone, such a heading does not freeze in a press, and opposite streams
// sort themselves into lanes. It need not be exact, since contacts and fences come after it. The loops over the fan
// have no branches, so that compilers vectorise them.
#include "nav/crowd/step.h"

#define HORIZON 1.0f    // seconds that a walker looks ahead
#define HEADWAY 0.25f   // seconds that it keeps behind the next body
#define LEAST_PACE 0.7f // of its speed: it presses on even when blocked, and contacts hold it back
#define WALL_SIGHT 2.5f // in radii

enum { FAN = 16 };

// From the wish: 0, then 7, 15, 25, 38, 55, 78 and 105 degrees to each side, and 140 to one.
static const float cosines[FAN] = {1,       0.9925f, 0.9925f, 0.9659f, 0.9659f, 0.9063f,  0.9063f,  0.7880f,
                                   0.7880f, 0.5736f, 0.5736f, 0.2079f, 0.2079f, -0.2588f, -0.2588f, -0.7660f};
static const float sines[FAN] = {0,        0.1219f, -0.1219f, 0.2588f, -0.2588f, 0.4226f, -0.4226f, 0.6157f,
                                 -0.6157f, 0.8192f, -0.8192f, 0.9781f, -0.9781f, 0.9659f, -0.9659f, 0.6428f};

// A neighbor in the walker's frame: x is along the wish, and the walker's speed is 1, so that times are distances.
typedef struct threat_t {
    pair_t at, velocity;
    float clearance; // the squared distance, less the square of the least that is wanted
} threat_t;

typedef struct way_ahead_t {
    pair_t forward;
    float speed;
    threat_t threats[MAX_NEIGHBORS];
    uint32_t count;
    float oncoming; // how many of them come the other way
    bool has_fixed;
} way_ahead_t;

static pair_t in_frame(const way_ahead_t *view, pair_t a) {
    return (pair_t){pair_dot(view->forward, a), pair_cross(view->forward, a)};
}

// Those behind look out for themselves, and so do those under way who must give way. One who stands, and could step
// aside, is not worth a long way round.
static bool is_worth_avoiding(const crowd_body_t *body, const crowd_body_t *other, pair_t at) {
    if (other->is_fixed || other->priority > body->priority) return true;
    if (at.x < -body->radius) return false;
    return pair_is_zero(other->wish) ? body->stalled < 0.5f : other->priority == body->priority;
}

static void see_neighbor(way_ahead_t *view, const crowd_body_t *body, const crowd_body_t *other) {
    pair_t at = in_frame(view, pair_subtract(other->at, body->at));
    if (!is_worth_avoiding(body, other, at)) return;
    // Half of its wish counts, so that a walker queues behind one who is held up, and clears the way of one who is not.
    pair_t velocity =
        pair_is_zero(other->wish) ? other->velocity : pair_scale(pair_add(other->velocity, other->wish), 0.5f);
    // One that it already touches would otherwise hide half of the fan.
    float apart = 1.06f * distance_to_keep(body, other), squared = pair_dot(at, at);
    view->threats[view->count++] = (threat_t){at, pair_scale(in_frame(view, velocity), 1 / view->speed),
                                              MAX(squared - apart * apart, 0.28f * squared)};
    if (at.x > 0) view->oncoming += MAX(-pair_dot(body->course, other->course), 0.0f);
    view->has_fixed |= other->is_fixed;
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

static void meet_threat(threat_t threat, float *room) {
    for (uint32_t i = 0; i < FAN; i++) {
        float walk = walk_until(&threat, cosines[i], sines[i]);
        room[i] = MIN(room[i], walk);
    }
}

static void meet_wall(pair_t from, pair_t to, float sight, float *room) {
    float facing = pair_cross(from, to);
    for (uint32_t i = 0; i < FAN; i++) {
        float past_from = from.x * sines[i] - from.z * cosines[i], before_to = cosines[i] * to.z - sines[i] * to.x;
        float walk = facing / (fabsf(past_from + before_to) + 1e-9f);
        float least = MIN(past_from, before_to), spare = sight - walk;
        walk += MIN(least, spare) >= 0 ? 0.0f : FARTHEST;
        room[i] = MIN(room[i], walk);
    }
}

// Everyone leans to the same hand, which settles a symmetric meeting. A walker also keeps to the side that it has
// taken, and the more so the longer it is held up by those who will not move, so that it follows a row of them to its
// end.
static uint32_t best_heading(const way_ahead_t *view, const crowd_body_t *body, const float *room) {
    float resolve = 0.12f + (view->has_fixed ? MIN(body->stalled, 1.0f) : 0);
    float habit = resolve * in_frame(view, body->velocity).z / view->speed;
    float lean = 0.07f + 0.35f * MIN(view->oncoming, 2.0f), restless = MIN(0.2f * body->stalled, 0.5f), scores[FAN];
    for (uint32_t i = 0; i < FAN; i++) {
        float ahead = 0.5f + 0.5f * cosines[i];
        float worth = ahead * (ahead + restless * (1 - ahead) + lean * sines[i]) + habit * sines[i];
        scores[i] = (room[i] + 0.5f * body->radius) * worth;
    }
    uint32_t best = 0;
    for (uint32_t i = 1; i < FAN; i++) best = scores[i] > scores[best] ? i : best;
    return best;
}

pair_t wits_pick_velocity(const throng_t *throng, const crowd_body_t *body, const neighbors_t *neighbors,
                          walls_t *walls) {
    const intent_t *intent = &throng->intents[body->walker];
    way_ahead_t view;
    view.speed = pair_length(body->wish);
    if (view.speed < 1e-4f) return body->wish;
    view.forward = pair_scale(body->wish, 1 / view.speed);
    view.count = 0;
    view.oncoming = 0;
    view.has_fixed = false;
    for (uint32_t i = 0; i < neighbors->count; i++) {
        const crowd_body_t *other = &throng->bodies[neighbors->bodies[i]];
        if (!is_quarry(intent, body, other)) see_neighbor(&view, body, other);
    }

    float horizon = MIN(MAX(view.speed * HORIZON, 2 * body->radius), intent->to_end), open[FAN], room[FAN];
    for (uint32_t i = 0; i < FAN; i++) open[i] = horizon;
    for (uint32_t i = 0; i < view.count; i++) meet_threat(view.threats[i], open);
    if (open[0] >= horizon) return body->wish;

    // Walls only make a heading less good. They do not slow a walker, which slides along them.
    memcpy(room, open, sizeof room);
    walker_ground_t ground = ground_of(throng->step, &throng->step->walkers[body->walker]);
    if (ground.mesh) {
        float sight = MAX(WALL_SIGHT * body->radius, walls->reach);
        wits_find_walls(ground, intent->spot, sight, walls);
        for (uint32_t i = 0; i < walls->count; i++)
            meet_wall(in_frame(&view, walls->items[i].from), in_frame(&view, walls->items[i].to), sight, room);
    }
    uint32_t best = best_heading(&view, body, room);
    float speed = CLAMP(open[best] / HEADWAY, LEAST_PACE * view.speed, view.speed);
    return pair_scale(pair_rotate(view.forward, cosines[best], sines[best]), speed);
}
