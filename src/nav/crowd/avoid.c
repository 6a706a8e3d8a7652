// Chooses a walker's move among its neighbors, and works out who gives way to whom.
#include "nav/crowd/step.h"

// In parts of the distance to keep: the gap that is left for safety, and the gap within which two bodies touch.
#define CUSHION 0.02f
#define TOUCHING 0.15f
// In radii: how far beyond its next move a walker looks for others.
#define SIGHT 4.5f

static bool outranks(const crowd_body_t *a, const crowd_body_t *b) {
    if (a->priority != b->priority) return a->priority > b->priority;
    if (a->right_of_way != b->right_of_way) return a->right_of_way > b->right_of_way;
    return a->walker < b->walker;
}

// The two shares of a pair add up to one. They are equal in an overlap, and take no account of the right of way: uneven
// shares along a chain of bodies act as a pump, which crushes whoever is at its end.
static float share_of(const crowd_body_t *body, const crowd_body_t *other, float gap) {
    if (other->is_fixed) return 1;
    if (gap < 0 || body->priority == other->priority) return 0.5f;
    return body->priority > other->priority ? 0.1f : 0.9f;
}

// Bodies on the very same spot part in a direction that both agree on, and that differs from pair to pair.
static pair_t direction_to(const crowd_body_t *body, const crowd_body_t *other, uint32_t pair, float distance) {
    if (distance > 1e-6f) return pair_scale(pair_subtract(other->at, body->at), 1 / distance);
    float angle = 2.4f * (float)(pair % 1024), sign = body->walker < other->walker ? 1 : -1;
    return (pair_t){sign * wits_cos(angle), sign * wits_sin(angle)};
}

static void find_contacts(const throng_t *throng, uint32_t index, const neighbors_t *neighbors, float stride) {
    const crowd_body_t *body = &throng->bodies[index];
    bounds_t *bounds = &throng->bounds[index];
    for (uint32_t i = 0; i < neighbors->count; i++) {
        uint32_t neighbor = neighbors->bodies[i];
        const crowd_body_t *other = &throng->bodies[neighbor];
        float distance = pair_length(pair_subtract(other->at, body->at));
        float gap = distance - (1 + CUSHION) * distance_to_keep(body, other);
        if (gap > 2 * stride + TOUCHING * (body->radius + other->radius)) continue;
        // An overlap is undone over a few steps, since all at once would make bodies bounce.
        bounds->contacts[bounds->contact_count++] =
            (contact_t){direction_to(body, other, index + neighbor, distance), gap < 0 ? 0.5f * gap : gap,
                        share_of(body, other, gap), neighbor};
    }
}

// Whether `other` stands on the walker's goal, or has arrived nearer to the same goal because someone else does.
static bool holds_goal(const throng_t *throng, const crowd_body_t *body, const crowd_body_t *other) {
    const intent_t *intent = &throng->intents[body->walker];
    if (is_under_way(other->state) || other->state == WITS_WALKER_AT_LINK) return false;
    pair_t to_goal = pair_subtract(intent->goal, pair_subtract(other->at, body->at));
    float apart = body->radius + other->radius, distance = pair_length(intent->goal);
    if (intent->to_end > 1.5f * distance + apart) return false; // there is a wall between
    // One that was content to stop farther off is no sign that the goal is taken.
    const intent_t *theirs = &throng->intents[other->walker];
    bool shares_goal = theirs->has_arrived && theirs->within < intent->within + apart &&
                       pair_length(pair_subtract(to_goal, theirs->goal)) < apart;
    if (shares_goal) return pair_length(to_goal) < MAX(distance, apart);
    // One that arrived somewhere else was only pushed here, and can be pushed on.
    return pair_length(to_goal) < apart && (other->is_fixed || other->state != WITS_WALKER_ARRIVED);
}

static bool must_make_room(const throng_t *throng, const crowd_body_t *body, const crowd_body_t *other, pair_t toward) {
    return MAX(other->stalled, body->stalled) > 0.2f && outranks(other, body) && pair_dot(other->wish, toward) < 0 &&
           pair_dot(other->wish, throng->intents[body->walker].heading) <= 0;
}

// A walker that blocks someone with the right of way backs off and aside in the next step. It borrows most of that
// right, so that those behind it back off in turn. The loss at each hand keeps a borrowed right from going round in a
// circle.
static void heed_contacts(const throng_t *throng, uint32_t index, walker_t *walker) {
    const crowd_body_t *body = &throng->bodies[index];
    const bounds_t *bounds = &throng->bounds[index];
    bool is_held_up =
        body->state == WITS_WALKER_GOING && !walker->link && (body->stalled > 0.5f || walker->frustration > 0.25f);
    bool is_crowded_out = false;
    pair_t retreat = {0, 0};
    walker->right_of_way = 0;
    for (uint32_t i = 0; i < bounds->contact_count; i++) {
        const contact_t *contact = &bounds->contacts[i];
        const crowd_body_t *other = &throng->bodies[contact->body];
        if (contact->gap > TOUCHING * (body->radius + other->radius)) continue;
        if ((is_held_up && holds_goal(throng, body, other)) || is_quarry(&throng->intents[body->walker], body, other))
            is_crowded_out = true;
        if (!must_make_room(throng, body, other, contact->toward)) continue;
        pair_t aside = pair_unit((pair_t){-other->wish.z, other->wish.x});
        retreat = pair_subtract(
            retreat, pair_add(contact->toward, pair_scale(aside, pair_dot(aside, contact->toward) > 0 ? 1.2f : -1.2f)));
        walker->right_of_way = MAX(walker->right_of_way, 0.93f * other->right_of_way);
    }
    walker->retreat = pair_to_level(throng->up, pair_unit(retreat));
    if (is_crowded_out) wits_arrive(walker, WITS_WALKER_REASON_CROWDED);
}

// The time since the last progress is handed back along a queue. It grows for everyone alike, so those who only wait
// for each other cannot keep it low.
static void heed_queue(const throng_t *throng, const crowd_body_t *body, const neighbors_t *neighbors,
                       walker_t *walker) {
    if (walker->state != WITS_WALKER_GOING || body->stalled <= 0.2f) return;
    for (uint32_t i = 0; i < neighbors->count; i++) {
        const crowd_body_t *other = &throng->bodies[neighbors->bodies[i]];
        if (other->state != WITS_WALKER_GOING && other->state != WITS_WALKER_AT_LINK) continue;
        pair_t offset = pair_subtract(other->at, body->at);
        if (pair_dot(offset, throng->intents[body->walker].heading) > 0 &&
            pair_length(offset) < 1.5f * (body->radius + other->radius))
            walker->since_flow = MIN(walker->since_flow, throng->intents[other->walker].since_flow);
    }
}

// Nobody leans on a body that it already overlaps, so that the pressure in a queue does not add up from rank to rank.
static pair_t ease_off(const crowd_body_t *body, const bounds_t *bounds, pair_t wanted) {
    pair_t heading = pair_unit(wanted);
    float crush = 0;
    for (uint32_t i = 0; i < bounds->contact_count; i++) {
        const contact_t *contact = &bounds->contacts[i];
        if (contact->gap < 0) crush = MAX(crush, -contact->gap * pair_dot(contact->toward, heading));
    }
    return pair_scale(wanted, MAX(1 - crush / (0.09f * body->radius), 0.0f));
}

// A path may graze a corner that a body, which keeps a margin, runs straight into. And on the very corner there is no
// telling which side of it a body is on. Either way, it moves a little clear.
static pair_t clear_corners(const walls_t *walls, const pen_t *pen, const crowd_body_t *body, float margin,
                            pair_t move) {
    if (!walls->count || walls->items[0].distance > 2 * margin) return move;
    pair_t nudge = {0, 0};
    if (walls->items[0].distance < 0.5f * margin)
        nudge = pair_scale(pair_unit(walls->items[0].nearest), -0.5f * margin);
    for (uint32_t i = 0; i < walls->count && walls->items[i].distance <= 2 * margin && body->stalled > 0.2f; i++) {
        const wall_t *wall = &walls->items[i];
        pair_t along = pair_unit(pair_subtract(wall->to, wall->from));
        if (pair_cross(along, pair_unit(body->wish)) > -0.5f) continue; // it is not walking into this one
        if (pair_length(wall->to) < 3 * margin) nudge = pair_add(nudge, pair_scale(along, margin));
        if (pair_length(wall->from) < 3 * margin) nudge = pair_subtract(nudge, pair_scale(along, margin));
    }
    return pair_is_zero(nudge) ? move : pair_add(wits_keep_in_pen(pen, move), nudge);
}

void wits_avoid(const throng_t *throng, uint32_t index) {
    const crowd_body_t *body = &throng->bodies[index];
    walker_t *walker = &throng->step->walkers[body->walker];
    bounds_t *bounds = &throng->bounds[index];
    float seconds = throng->step->seconds, stride = walker->speed * seconds;
    bounds->contact_count = bounds->pen.count = 0;
    bounds->pen.reach = stride;
    if (body->is_fixed && !is_under_way(body->state)) {
        throng->moves[index] = pair_scale(body->velocity, seconds);
        return;
    }
    walker_ground_t ground = ground_of(throng->step, walker);
    float margin = ground.mesh ? wall_margin(ground.mesh) : 0;
    walls_t walls;
    walls.is_found = false;
    walls.reach = stride + 2 * margin;
    pair_t velocity = body->wish;
    if (!body->is_fixed) {
        neighbors_t neighbors;
        wits_find_neighbors(throng, index, 2 * stride + (pair_is_zero(body->wish) ? 0 : SIGHT * body->radius),
                            &neighbors);
        find_contacts(throng, index, &neighbors, stride);
        heed_contacts(throng, index, walker);
        heed_queue(throng, body, &neighbors, walker);
        velocity = ease_off(body, bounds, wits_pick_velocity(throng, body, &neighbors, &walls));
    }
    pair_t change = pair_limit(pair_subtract(velocity, body->velocity), walker->acceleration * seconds);
    pair_t move = pair_scale(pair_add(body->velocity, change), seconds);
    if (ground.mesh && (bounds->contact_count || !pair_is_zero(move))) {
        if (!walls.is_found) wits_find_walls(ground, throng->intents[body->walker].spot, walls.reach, &walls);
        wits_fence_in(&walls, margin, stride, move, &bounds->pen);
        move = clear_corners(&walls, &bounds->pen, body, margin, move);
    }
    throng->moves[index] = wits_keep_in_pen(&bounds->pen, move);
}
