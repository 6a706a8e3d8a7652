// Regroup points and routes, by what the commander avoids and by what its squads have lately used.
#include "team/strategy/strategy.h"

// In meters. Places this close together count as one.
#define SAME_PLACE 4.0f
// Waiting at a place costs as much as walking this many meters through it.
#define STAY 30.0f
// What a meter that is still to go counts for, beside one that must be walked to regroup.
#define ONWARD 0.5f

typedef struct wayfarer_t {
    review_t *review;
    member_id_t squad;
    bool is_regrouping;
} wayfarer_t;

// A squad is not put off its own route, but it is off a point where it has regrouped before.
static float toll_at(void *context, wits_vec3 place) {
    const wayfarer_t *wayfarer = context;
    const review_t *review = wayfarer->review;
    float reuse = strategy_number(review, STRATEGY_REUSE);
    uint32_t uses = 0;
    for (uint32_t i = 0, count = reuse != 0 ? review->used_count : 0; i < count; i++) {
        const used_place_t *used = &review->used[i];
        if (LIKELY(fabsf(used->place.x - place.x) >= SAME_PLACE)) continue;
        wits_vec3 offset = vec3_subtract(used->place, place);
        uses += vec3_dot(offset, offset) < SAME_PLACE * SAME_PLACE &&
                (wayfarer->is_regrouping ? used->is_regroup_point
                                         : !used->is_regroup_point && used->squad != wayfarer->squad);
    }
    frame_in(review)->place = place;
    float danger = number_or(review, review->commander->avoid, 0);
    return MAX(danger, 0) + reuse * (float)uses;
}

// With no room, it takes the place of the oldest.
static void use_place(review_t *review, used_place_t use) {
    uint32_t oldest = 0, at = 0;
    for (; at < review->used_count; at++) {
        const used_place_t *used = &review->used[at];
        if (used->squad == use.squad && used->is_regroup_point == use.is_regroup_point &&
            gap_between(used->place, use.place) == 0)
            break;
        if (used->until < review->used[oldest].until) oldest = at;
    }
    if (at == MAX_USED_PLACES) at = oldest;
    use.until = strategy_time(review, STRATEGY_RECENT);
    review->used[at] = use;
    review->used_count = MAX(review->used_count, at + 1);
}

// ---- Regrouping

// The frames are left with the last one's variables.
static uint32_t find_given_points(review_t *review, nearby_t *points) {
    const commander_t *commander = review->commander;
    uint32_t first = review->found.count;
    uint32_t found = commander->regroup_points ? wits_find_bindings(review, commander->regroup_points) : 0;
    uint32_t count = MIN(found, MAX_REGROUP_POINTS);
    for (uint32_t i = 0; i < count; i++) {
        wits_use_binding(review, commander->regroup_points, first + i * ((review->found.count - first) / found));
        points[i].place = place_or(review, commander->regroup_place, (wits_vec3){0});
        points[i].walk = gap_between(points[i].place, frame_in(review)->center);
    }
    review->found.count = first;
    return count;
}

wits_vec3 wits_pick_regroup_point(review_t *review, member_id_t squad, wits_vec3 goal) {
    nearby_t points[MAX_REGROUP_POINTS];
    wayfarer_t wayfarer = {review, squad, true};
    wits_vec3 best = frame_in(review)->center;
    uint32_t count = find_given_points(review, points);
    if (!count) count = wits_find_nearby(review->think, best, points);
    float least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        wits_vec3 place = points[i].place;
        float cost = points[i].walk + ONWARD * gap_between(place, goal) + STAY * toll_at(&wayfarer, place);
        if (cost < least) least = cost, best = place;
    }
    best = stored_vec3(best);
    use_place(review, (used_place_t){squad, .place = best, .is_regroup_point = true});
    return best;
}

// ---- Routes

// Whether it ends as the old one does, and goes through no region that the old one does not.
static bool is_rest_of(const duty_route_t *route, const duty_route_t *old) {
    if (old->count < route->count ||
        gap_between(route->points[route->count - 1], old->points[old->count - 1]) > SAME_PLACE)
        return false;
    for (uint32_t i = 1; i + 1 < route->count; i++) {
        if (gap_between(route->points[i], old->points[old->count - route->count + i]) > 0) return false;
    }
    return true;
}

bool wits_pick_route(review_t *review, member_id_t squad, wits_vec3 from, given_duty_t *duty, bool may_keep) {
    duty_route_t route;
    wits_find_duty_route(review->think, from, duty->at, (toll_t){toll_at, &(wayfarer_t){review, squad, false}}, &route);
    for (uint32_t i = 0; i < route.count; i++) {
        route.points[i] = stored_vec3(route.points[i]);
        if (i && i + 1 < route.count) use_place(review, (used_place_t){squad, .place = route.points[i]});
    }
    if (may_keep && is_rest_of(&route, &duty->route)) return false;
    duty->route = route;
    return true;
}
