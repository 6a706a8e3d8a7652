// Chooses a walker's move among its neighbours, and works out who gives way to whom.
#include "nav/crowd/step.h"

float T[32] = {1.08f, 2.5f, 0.15f, 0.2f, 0.08f, 0.3f, 0.3f, 0.5f, 0.3f, 0.5f, 0.5f,  6, 0.15f, 0.9f,
               0.5f,  4,    0.9f,  0.5f, 0.5f,  1.5f, 0.5f, 0.5f, 0.3f, 1,    0.15f, 0, 0.25f, 0.1f};
#include <stdio.h>
#include <stdlib.h>
__attribute__((constructor)) static void tune(void) {
    for (int i = 0; i < 32; i++) {
        char name[8];
        sprintf(name, "T%d", i);
        if (getenv(name)) T[i] = (float)atof(getenv(name));
    }
}

static bool outranks(const body_t *a, const body_t *b) {
    if (a->priority != b->priority) return a->priority > b->priority;
    if (a->right_of_way != b->right_of_way) return a->right_of_way > b->right_of_way;
    return a->walker < b->walker;
}

// The two shares of a pair add up to one.
static float share_of(const body_t *body, const body_t *other) {
    if (other->is_fixed) return 1;
    if (body->priority != other->priority) return body->priority > other->priority ? 0.1f : 0.9f;
    if (body->right_of_way == other->right_of_way) return 0.5f;
    return outranks(body, other) ? T[8] : 1 - T[8];
}

// Bodies on the very same spot part in a direction that both agree on, and that differs from pair to pair.
static pair_t direction_to(const body_t *body, const body_t *other, uint32_t pair, float distance) {
    if (distance > 1e-6f) return pair_scale(pair_subtract(other->at, body->at), 1 / distance);
    float angle = 2.4f * (float)(pair % 1024), sign = body->walker < other->walker ? 1 : -1;
    return (pair_t){sign * wits_cos(angle), sign * wits_sin(angle)};
}

// Whether `other` stands on the walker's goal, or has stopped nearer to the same goal because someone else does.
static bool holds_goal(const throng_t *throng, const body_t *body, const body_t *other) {
    const intent_t *intent = &throng->intents[body->walker];
    if (is_under_way(other->state) || other->state == WITS_WALKER_AT_LINK) return false;
    pair_t to_goal = pair_subtract(intent->goal, pair_subtract(other->at, body->at));
    float apart = body->radius + other->radius, distance = pair_length(intent->goal);
    if (intent->to_end > 1.5f * distance + apart) return false;
    bool shares_goal = pair_length(pair_subtract(to_goal, throng->intents[other->walker].goal)) < apart;
if (shares_goal) return pair_length(to_goal) < MAX(distance, apart);
// One that arrived somewhere else was only pushed here, and can be pushed on.
return pair_length(to_goal) < apart && (other->is_fixed || other->state != WITS_WALKER_ARRIVED);
}

void wits_avoid(const throng_t *throng, uint32_t index) {
    const crowd_step_t *step = throng->step;
    const body_t *body = &throng->bodies[index];
    const intent_t *intent = &throng->intents[body->walker];
    walker_t *walker = &step->walkers[body->walker];
    bounds_t *bounds = &throng->bounds[index];
    float seconds = step->seconds, stride = walker->speed * seconds;
    bounds->contact_count = bounds->pen.count = 0;
    bounds->pen.reach = stride;
    if (body->is_fixed && !is_under_way(body->state)) {
        throng->moves[index] = pair_scale(body->velocity, seconds);
        return;
    }
    bool is_idle = pair_is_zero(body->wish);
    neighbors_t neighbors = {0};
    if (!body->is_fixed)
        wits_find_neighbors(throng, index, is_idle ? 2 * stride : 2 * stride + T[15] * body->radius, &neighbors);

    pair_t retreat = {0, 0};
    float inherited = 0, crush = 0;
    bool is_crowded_out = false;
    for (uint32_t i = 0; i < neighbors.count; i++) {
        const body_t *other = &throng->bodies[neighbors.bodies[i]];
        float distance = pair_length(pair_subtract(other->at, body->at)), apart = distance_to_keep(body, other);
        float gap = distance - 1.02f * apart;
        if (gap > 2 * stride + 0.1f * apart) continue;
        pair_t toward = direction_to(body, other, index + neighbors.bodies[i], distance);
        if (gap < 0) crush = MAX(crush, -gap / apart * pair_dot(toward, body->heading));
if (gap < 0) gap *= T[9];
        bounds->contacts[bounds->contact_count++] =
            (contact_t){toward, gap, share_of(body, other), neighbors.bodies[i]};
        if (gap > 0.15f * apart) continue;
        if ((body->stalled > T[10] || walker->frustration > T[24]) && !walker->link && holds_goal(throng, body, other))
            is_crowded_out = true;
        if (outranks(other, body) && pair_dot(other->wish, toward) < 0 && pair_dot(other->wish, body->wish) <= 0 &&
            MAX(other->stalled, body->stalled) > T[12]) {
            pair_t aside = {-other->heading.z, other->heading.x};
            retreat = pair_subtract(retreat,
                                    pair_add(toward, pair_scale(aside, pair_dot(aside, toward) > 0 ? T[23] : -T[23])));
            inherited = MAX(inherited, T[13] * other->right_of_way);
        }
    }
    walker->right_of_way = inherited;

    ground_t ground = ground_of(step, walker);
    float margin = ground.mesh ? wall_margin(ground.mesh) : 0;
    walls_t walls;
    walls.count = NONE;
    walls.reach = stride + margin;
    pair_t wanted = body->wish;
    if (!pair_is_zero(retreat))
        wanted = pair_scale(pair_unit(retreat), T[14] * walker->speed);
    else if (!is_idle)
        wanted = pair_scale(wits_pick_velocity(throng, body, &neighbors, &walls), MAX(1 - crush / T[27], 0.0f));
    if (is_crowded_out) wits_halt_walker(walker, WITS_WALKER_ARRIVED, WITS_WALKER_CROWDED);
    pair_t velocity = body->is_fixed ? wanted
                                     : pair_add(body->velocity, pair_limit(pair_subtract(wanted, body->velocity),
                                                                           walker->acceleration * seconds));
    pair_t move = pair_scale(velocity, seconds);
    if (ground.mesh && (bounds->contact_count || !pair_is_zero(move))) {
        if (walls.count == NONE) wits_find_walls(ground, intent->spot, walls.reach, &walls);
        wits_fence_in(&walls, margin, stride, move, &bounds->pen);
    }
    throng->moves[index] = wits_keep_in_pen(&bounds->pen, move);
}
