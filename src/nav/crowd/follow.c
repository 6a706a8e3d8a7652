// Keeps a walker on its path: passes turns, notices when the path is lost or broken, and ends the journey.
#include "nav/crowd/step.h"

// In radii: how wide of a corner a walker aims, so that it rounds it in a curve.
#define BERTH 0.5f
// Of its speed: how fast it makes room for another.
#define RETREAT_PACE 0.7f
// The frustration that it bears without squeezing: a second and a half at a standstill.
#define FORBEARANCE 1.575f
// In radii: how far a walker can be moved from where it arrived, or from its path, and still be near it.
#define LEEWAY 4.0f
// In seconds: a goal that has not moved for this long has stopped.
#define GOAL_MEMORY 0.3f

typedef struct follower_t {
    walker_t *walker;
    walker_ground_t ground; // its mesh may be null
    spot_t spot;
    uint32_t up;
} follower_t;

static bool can_see(const follower_t *follower, wits_vec3 position) {
    spot_t spot = follower->spot;
    return !follower->ground.mesh || wits_walk_to(follower->ground, &spot, position);
}

// 1 where the path bends left at turns[index], and -1 where it bends right.
static float bend_at(const follower_t *follower, uint32_t index) {
    const walker_t *walker = follower->walker;
    wits_vec3 before = index ? walker->turns[index - 1] : walker->behind, turn = walker->turns[index];
    pair_t in = pair_from_to(follower->up, before, turn),
           out = pair_from_to(follower->up, turn, walker->turns[index + 1]);
    return pair_cross(in, out) > 0 ? 1 : -1;
}

static void drop_turn(walker_t *walker) {
    walker->behind = walker->turns[0];
    memmove(walker->turns, walker->turns + 1, --walker->turn_count * sizeof *walker->turns);
    walker->turns[walker->turn_count] = (wits_vec3){0};
    walker->beyond -= vec3_distance(walker->turns[0], walker->behind);
    if (!(walker->flags & WALKER_SEES_END)) {
        if (walker->turn_count <= 2) walker->flags |= WALKER_WANTS_PATH;
    } else if (walker->turn_count == 1) {
        walker->beyond = 0;
    }
}

// A turn stops hiding the next one once the walker is across the line through both, however far from the turn that is.
// So a stream keeps its width round a corner, and nobody fights for the corner itself.
static void pass_turns(const follower_t *follower) {
    walker_t *walker = follower->walker;
    while (walker->turn_count > 1) {
        pair_t offset = pair_from_to(follower->up, walker->turns[0], walker->position);
        pair_t in = pair_from_to(follower->up, walker->behind, walker->turns[0]);
        pair_t out = pair_from_to(follower->up, walker->turns[0], walker->turns[1]);
        float distance = pair_length(offset);
        bool is_level = pair_dot(offset, in) >= 0;
        if (distance > 0.05f * walker->radius && bend_at(follower, 0) * pair_cross(out, offset) > 0) {
            // On the inside of the bend there is usually a wall, but not at the border of a surface. Where the wall is
            // on the outside, a walker who aims wide cannot get level, and would circle the turn.
            bool is_round = is_level && pair_dot(offset, out) >= 0;
            bool is_near = follower->ground.mesh && distance <= walker->radius;
            if (!(is_round || is_near) || !can_see(follower, walker->turns[1])) return;
        } else if (!follower->ground.mesh) {
            if (!is_level && distance > walker->radius) return;
        } else if (!can_see(follower, walker->turns[1])) {
            // Something else hides the next turn from here, such as a corner that the path only grazed.
            if (is_level) walker->flags |= WALKER_WANTS_PATH;
            if (!is_level || distance > walker->radius) return;
        }
        drop_turn(walker);
    }
}

static float height_over(const follower_t *follower, wits_vec3 position) {
    return to_upright(follower->up, vec3_subtract(follower->walker->position, position)).y;
}

// With no navmesh to look through, all that is known to be clear is the leg itself.
static bool is_near_leg(const follower_t *follower) {
    const walker_t *walker = follower->walker;
    float over_start = height_over(follower, walker->behind), over_end = height_over(follower, walker->turns[0]);
    if (MIN(over_start, over_end) > walker->height || MAX(over_start, over_end) < -walker->height) return false;
    pair_t leg = pair_from_to(follower->up, walker->behind, walker->turns[0]), along = pair_unit(leg);
    pair_t offset = pair_from_to(follower->up, walker->behind, walker->position);
    pair_t nearest = pair_scale(along, CLAMP(pair_dot(offset, along), 0.0f, pair_length(leg)));
    return pair_length(pair_subtract(offset, nearest)) <= MAX(LEEWAY * walker->radius, walker->height);
}

// Being pushed back round the last corner is by far the commonest way to lose sight of the next, and needs no search.
static void look_ahead(const follower_t *follower) {
    walker_t *walker = follower->walker;
    walker->next_look = LOOK_INTERVAL;
    if (!follower->ground.mesh) {
        if (!is_near_leg(follower)) walker->flags |= WALKER_WANTS_PATH;
        return;
    }
    pair_t ahead = pair_from_to(follower->up, walker->position, walker->turns[0]);
    // A path that doubles back round a wall of no thickness does not tell which way round, but one from here will.
    if (walker->stalled > 1 && pair_length(ahead) < 0.25f * walker->radius) walker->flags |= WALKER_WANTS_PATH;
    if (can_see(follower, walker->turns[0])) return;
    pair_t back = pair_from_to(follower->up, walker->position, walker->behind);
    // One who is past the last corner has drifted behind another, which the path grazes. To turn back would be a loop.
    bool is_past = pair_dot(back, pair_from_to(follower->up, walker->behind, walker->turns[0])) < 0;
    if (is_past || walker->turn_count == WALKER_TURNS || walker->stalled > 1 ||
        pair_length(back) < 0.25f * walker->radius || pair_length(back) > 4 * walker->radius ||
        !can_see(follower, walker->behind)) {
        walker->flags |= WALKER_WANTS_PATH;
        return;
    }
    walker->beyond += vec3_distance(walker->turns[0], walker->behind);
    memmove(walker->turns + 1, walker->turns, walker->turn_count++ * sizeof *walker->turns);
    walker->turns[0] = walker->behind;
    walker->behind = walker->position;
}

// The walk goes just wide of each turn, since the turn itself is on a wall.
static bool is_path_open(const follower_t *follower) {
    const walker_t *walker = follower->walker;
    spot_t spot = follower->spot;
    for (uint32_t i = 0; i < walker->turn_count; i++) {
        wits_vec3 aim = walker->turns[i];
        if (i + 1 < walker->turn_count) {
            pair_t in = pair_unit(pair_from_to(follower->up, i ? walker->turns[i - 1] : walker->behind, aim));
            pair_t out = pair_unit(pair_from_to(follower->up, aim, walker->turns[i + 1]));
            pair_t wide = pair_scale(pair_unit(pair_subtract(in, out)), wall_margin(follower->ground.mesh));
            aim = vec3_add(aim, pair_to_level(follower->up, wide));
        }
        if (!wits_walk_to(follower->ground, &spot, aim)) return false;
    }
    return true;
}

static void note_progress(walker_t *walker, float left, float seconds) {
    walker->stalled += seconds;
    walker->since_flow += seconds;
    // A setback, or a longer way round, moves the mark back too.
    walker->least_left = MAX(walker->least_left, left - 4 * walker->radius);
    if (left > walker->least_left - MIN(0.5f * walker->radius, 0.25f * walker->speed)) return;
    if (walker->least_left < FARTHEST) walker->since_flow = 0; // setting off is not getting anywhere
    walker->least_left = left;
    walker->stalled = 0;
}

static void end_journey(walker_t *walker) {
    if (walker->link) {
        walker->state = WITS_WALKER_AT_LINK;
        walker->flags &= ~(uint32_t)WALKER_WANTS_PATH;
        walker->velocity = (wits_vec3){0};
    } else if (walker->flags & WALKER_FALLS_SHORT) {
        wits_give_up(walker, WITS_WALKER_REASON_UNREACHABLE);
    } else {
        wits_arrive(walker, 0);
    }
}

// While a new path is wanted, the old one may end where the goal no longer is.
static bool is_at_end(const walker_t *walker, float left, float within) {
    if (!(walker->flags & WALKER_SEES_END) || left > within) return false;
    return !(walker->flags & WALKER_WANTS_PATH) ||
           vec3_distance(walker->goal.position, walker->turns[walker->turn_count - 1]) <= within - left;
}

// On a navmesh, a clear walk to the end shows as much.
static bool is_on_last_storey(const follower_t *follower, float within) {
    const walker_t *walker = follower->walker;
    return follower->ground.mesh ||
           fabsf(height_over(follower, walker->turns[walker->turn_count - 1])) <= MAX(walker->height, within);
}

// How fast the goal moves away, once the way to it is straight.
static float flight_of(const follower_t *follower, pair_t to_turn) {
    const walker_t *walker = follower->walker;
    if (walker->turn_count > 1 || walker->link || walker->goal_age >= GOAL_MEMORY) return 0;
    return MAX(pair_dot(pair_of(follower->up, walker->goal_velocity), pair_unit(to_turn)), 0.0f);
}

static pair_t wish_along_path(const follower_t *follower, const crowd_step_t *step, intent_t *intent) {
    walker_t *walker = follower->walker;
    pass_turns(follower);
    if (follower->ground.mesh && step->ground_has_changed && (walker->link || !is_path_open(follower)))
        walker->flags |= WALKER_WANTS_PATH;
    if ((walker->next_look -= step->seconds) <= 0) look_ahead(follower);

    pair_t to_turn = pair_from_to(follower->up, walker->position, walker->turns[0]);
    float distance = pair_length(to_turn), left = distance + MAX(walker->beyond, 0.0f);
    float within = walker->link ? walker->radius : walker->within;
    // Nobody comes nearer to a goal on a wall than the margin.
    if (follower->ground.mesh) within = MAX(within, 3 * wall_margin(follower->ground.mesh));
    float stalled = walker->stalled;
    note_progress(walker, left, step->seconds);
    // With no navmesh, a stall is the only sign that the way is shut. It asks once a second.
    if (!follower->ground.mesh && walker->since_flow > 1 && floorf(walker->stalled) > floorf(stalled))
        walker->flags |= WALKER_WANTS_PATH;
    // A goal that runs away is already past the end of the path.
    float flight = flight_of(follower, to_turn), lead = MIN(flight * (walker->goal_age + step->seconds), 0.5f * within);
    intent->is_chasing = flight > 0;
    if (is_at_end(walker, left + lead, within) && is_on_last_storey(follower, within)) {
        if (can_see(follower, walker->turns[0]))
            end_journey(walker);
        else
            walker->flags |= WALKER_WANTS_PATH;
    }
    if (MIN(walker->stalled, walker->since_flow) > walker->patience) wits_give_up(walker, WITS_WALKER_REASON_STUCK);
    if (walker->state != WITS_WALKER_GOING) return (pair_t){0, 0};

    intent->to_end = left;
    pair_t heading = pair_unit(to_turn);
    if (walker->turn_count > 1) {
        float sine = MIN(BERTH * walker->radius / MAX(distance, 1e-6f), 0.6f);
        heading = pair_rotate(heading, sqrtf(1 - sine * sine), -bend_at(follower, 0) * sine);
    }
    // It brakes at half of what it could, which leaves enough to steer with, so that it cannot circle the goal.
    float room = walker->turn_count > 1 ? left : distance;
    float speed = MIN(sqrtf(walker->acceleration * MAX(room - 0.5f * within, 0.0f)), room / step->seconds);
    // Braking is relative to a goal that runs away, or it would settle at the distance where the two speeds match.
    speed += flight;
    walker->goal_age += step->seconds;
    return pair_scale(heading, MIN(speed, walker->speed));
}

// Toward a point some way along the path. Those who converge on a doorway from either hand face each other, but by this
// measure go the same way.
static pair_t course_of(const walker_t *walker, uint32_t up) {
    pair_t sum = {0, 0};
    float left = 10 * walker->radius;
    for (uint32_t i = 0; i < walker->turn_count && left > 0; i++) {
        pair_t leg = pair_from_to(up, i ? walker->turns[i - 1] : walker->position, walker->turns[i]);
        sum = pair_add(sum, pair_limit(leg, left));
        left -= pair_length(leg);
    }
    return pair_unit(sum);
}

// It grows while a walker makes less than 70% of the way that it wants to, and fades while it makes more. Squeezing
// begins only above a threshold, so an ordinary meeting never comes to that.
static float update_squeeze(walker_t *walker, pair_t velocity, pair_t wish, float seconds) {
    float wanted = pair_dot(wish, wish), pace = wanted > 0 ? CLAMP(pair_dot(velocity, wish) / wanted, 0.0f, 1.0f) : 1;
    walker->frustration = CLAMP(walker->frustration + 1.5f * (0.7f - pace) * seconds, 0.0f, FORBEARANCE + 1);
    return MAX(walker->frustration - FORBEARANCE, 0.0f);
}

// Also finds its footing.
static pair_t find_wish(const throng_t *throng, follower_t *follower, intent_t *intent) {
    walker_t *walker = follower->walker;
    *intent = (intent_t){.spot.polygon = NONE,
                         .to_end = INFINITY,
                         .goal = pair_from_to(throng->up, walker->position, walker->goal.position)};
    if (walker->state == WITS_WALKER_AT_LINK) return (pair_t){0, 0};
    if (follower->ground.mesh) {
        if (wits_find_footing(follower->ground, walker, &follower->spot))
            intent->spot = follower->spot;
        else if (is_under_way(walker->state))
            wits_give_up(walker, WITS_WALKER_REASON_OFF_GROUND);
    }
    if (walker->state == WITS_WALKER_STEERED)
        return pair_limit(pair_of(throng->up, walker->goal.position), walker->speed);
    if (walker->state == WITS_WALKER_GOING && walker->turn_count)
        return wish_along_path(follower, throng->step, intent);
    return (pair_t){0, 0};
}

void wits_follow_path(const throng_t *throng, uint32_t index) {
    walker_t *walker = &throng->step->walkers[index];
    intent_t *intent = &throng->intents[index];
    follower_t follower = {.walker = walker, .ground = ground_of(throng->step, walker), .up = throng->up};
    pair_t wish = find_wish(throng, &follower, intent), velocity = pair_of(throng->up, walker->velocity);
    intent->heading = pair_unit(wish);
    if ((walker->flags & WALKER_HAS_ARRIVED) && vec3_distance(walker->position, walker->rest) > LEEWAY * walker->radius)
        walker->flags &= ~(uint32_t)WALKER_HAS_ARRIVED;
    intent->within = walker->within;
    intent->since_flow = walker->state == WITS_WALKER_AT_LINK ? 0 : walker->since_flow;
    intent->has_arrived = walker->flags & WALKER_HAS_ARRIVED;
    bool is_idle = pair_is_zero(wish);
    bool is_fixed = (walker->flags & WALKER_IS_FIXED) || walker->state == WITS_WALKER_AT_LINK ||
                    (follower.ground.mesh && intent->spot.polygon == NONE);
    if (is_fixed) walker->retreat = (wits_vec3){0};
    pair_t retreat = pair_scale(pair_of(throng->up, walker->retreat), RETREAT_PACE * walker->speed);
    float squeeze = update_squeeze(walker, velocity, wish, throng->step->seconds);
    // Whoever is nearer to its goal goes first. It then gets nearer still, so the two never change their minds.
    float right_of_way = is_idle ? 0 : 1 / (1 + MIN(intent->to_end, 1e6f));
    wits_vec3 feet = to_upright(throng->up, walker->position);
    throng->unsorted[index] = (crowd_body_t){
        .at = {feet.x, feet.z},
        .velocity = velocity,
        .wish = pair_is_zero(retreat) ? wish : retreat,
        .course = is_idle || !walker->turn_count ? intent->heading : course_of(walker, throng->up),
        .feet = feet.y,
        .head = feet.y + walker->height,
        .radius = walker->radius,
        .right_of_way = is_fixed ? 2 : MAX(walker->right_of_way, right_of_way),
        .stalled = walker->stalled,
        .squeeze = squeeze,
        .walker = index,
        .priority = (uint8_t)MIN(walker->priority, 255u),
        .state = (uint8_t)walker->state,
        .is_fixed = is_fixed,
        .is_rigid = is_fixed || (walker->flags & WALKER_IS_RIGID),
    };
}
