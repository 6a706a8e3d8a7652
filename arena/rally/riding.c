// The rally's physics, which are the same for riders and players: what skills make of straights, corners and jumps.
#include "rally.h"

// In meters and seconds. A pair is for no skill and for full skill.
#define LEAST_SPEED_SHARE 0.55f // of the bike's speed on a straight, and of the limit in a corner
#define ACCELERATION 4.0f, 8.0f
#define LANDING_SPEED_SHARE 0.5f, 1.0f
#define MISTAKE_CHANCE 0.25f, 0.0f // at each corner
#define FALL_CHANCE 0.12f, 0.0f    // at each landing
#define TIME_DOWN 2.5f, 1.0f
#define FALLS_PER_MISTAKE 0.15f
#define TRICK_RISK 0.02f
#define WOBBLE_TIME 1.0f
#define WOBBLE_SPEED_SHARE 0.6f
#define FLIGHT_TIME 1.2f
#define BOOST_TIME 3.0f
#define BOOST_GAIN 0.2f
#define LANES_A_SECOND 2.0f
#define BIKE_LENGTH 3.0f
#define SIGHT 15.0f // within which a slower bike in his lane is in his way

enum { MOST_CHARGES = 3 };

static float by_skill(float worst, float best, float skill) {
    return worst + (best - worst) * skill;
}

// A boost fades in its last second.
static float engine_speed(float boost) {
    return BIKE_SPEED * (1 + BOOST_GAIN * lesser(boost, 1));
}

float arena_full_speed(const track_point_t *point, float boost) {
    return lesser(engine_speed(boost), point->limit);
}

static bool is_doing(const rally_racer_t *racer, uint32_t action) {
    return racer->ticket && racer->action == action;
}

// False if he cannot do that now.
static bool begin_action(rally_t *rally, rally_racer_t *racer, const wits_request *request) {
    if (racer->is_out || !racer->is_down != (racer->action != ACTION_GET_UP)) return false;
    switch (racer->action) {
    case ACTION_SWERVE:
        if (request->arguments[0].integer < 0 || request->arguments[0].integer >= LANES) return false;
        racer->lane_wanted = (int32_t)request->arguments[0].integer;
        rally->swerves++;
        return true;
    case ACTION_TRICK: return racer->flight > 0 && (racer->has_tricked = true);
    case ACTION_BOOST:
        if (racer->charges <= 0) return false;
        racer->charges--;
        racer->boost = BOOST_TIME;
        return true;
    default: return true;
    }
}

void arena_take_rider_request(arena_t *arena, rally_t *rally, const wits_request *request) {
    if (request->entity - 1 >= rally->size) {
        if (request->kind == WITS_REQUEST_START) wits_finish(arena->world, request->ticket, WITS_FAILURE);
        return;
    }
    rally_racer_t *racer = &rally->racers[request->entity - 1];
    if (request->kind == WITS_REQUEST_CANCEL && request->ticket == racer->ticket) racer->ticket = 0;
    if (request->kind != WITS_REQUEST_START) return;
    arena_end_action(arena, &racer->ticket, WITS_FAILURE);
    racer->ticket = request->ticket;
    for (uint32_t action = 0; action < RALLY_ACTIONS; action++) {
        if (arena->scenario->actions[action] == request->action) racer->action = action;
    }
    if (!begin_action(rally, racer, request)) arena_end_action(arena, &racer->ticket, WITS_FAILURE);
}

static void fall(arena_t *arena, rally_t *rally, rally_racer_t *racer, const rally_form_t *form) {
    arena_end_action(arena, &racer->ticket, WITS_FAILURE);
    racer->is_down = true;
    racer->down = by_skill(TIME_DOWN, form->skills[SKILL_BALANCE]);
    racer->speed = racer->flight = racer->boost = racer->wobble = 0;
    rally->crashes++;
}

static void turn_in(arena_t *arena, rally_t *rally, rally_racer_t *racer, const rally_form_t *form) {
    float chance = by_skill(MISTAKE_CHANCE, form->skills[SKILL_BALANCE]), luck = roll(&racer->random);
    if (luck < chance * FALLS_PER_MISTAKE) {
        fall(arena, rally, racer, form);
    } else if (luck < chance) {
        racer->wobble = WOBBLE_TIME;
        rally->mistakes++;
    }
}

static void land(arena_t *arena, rally_t *rally, rally_racer_t *racer, const rally_form_t *form) {
    float skill = form->skills[SKILL_JUMPING];
    if (roll(&racer->random) < by_skill(FALL_CHANCE, skill) + (racer->has_tricked ? TRICK_RISK : 0)) {
        fall(arena, rally, racer, form);
        return;
    }
    racer->speed *= by_skill(LANDING_SPEED_SHARE, skill);
    if (!is_doing(racer, ACTION_TRICK)) return;
    arena_end_action(arena, &racer->ticket, WITS_SUCCESS);
    racer->charges += racer->charges < MOST_CHARGES;
    rally->tricks++;
}

// Notes whether somebody slower is in his way, and which lane has the most room. Returns the speed that he is held to.
static float mind_traffic(const rally_t *rally, const float *places, uint32_t index, rally_racer_t *racer,
                          float wanted) {
    float room[LANES], held_to = wanted;
    for (uint32_t lane = 0; lane < LANES; lane++) room[lane] = SIGHT;
    racer->is_blocked = false;
    for (uint32_t i = 0; i < rally->size; i++) {
        const rally_racer_t *other = &rally->racers[i];
        float ahead = places[i] - places[index];
        if (ahead < 0) ahead += LAP_LENGTH;
        if (ahead == 0 || ahead >= SIGHT || other->is_out) continue;
        uint32_t lane = (uint32_t)(other->lane + 0.5f);
        if (ahead < room[lane]) room[lane] = ahead;
        if (fabsf(other->lane - racer->lane) >= 0.5f || other->speed >= wanted) continue;
        racer->is_blocked = true;
        if (ahead < BIKE_LENGTH && other->speed < held_to) held_to = other->speed;
    }
    float best = -INFINITY;
    for (int32_t lane = 0; racer->is_blocked && lane < LANES; lane++) {
        float worth = room[lane] - fabsf((float)lane - racer->lane);
        if (lane == racer->lane_wanted || worth <= best) continue;
        best = worth;
        racer->free_lane = lane;
    }
    return held_to;
}

static float wanted_speed(const rally_racer_t *racer, const rally_form_t *form, const track_point_t *point) {
    float straight = engine_speed(racer->boost) * by_skill(LEAST_SPEED_SHARE, 1, form->skills[SKILL_PACE]);
    float corner = point->limit * by_skill(LEAST_SPEED_SHARE, 1, form->skills[SKILL_CORNERING]);
    return lesser(straight, corner) * form->push * (racer->wobble > 0 ? WOBBLE_SPEED_SHARE : 1);
}

// Returns whether this step used up the last of it.
static bool count_down(float *left, float seconds) {
    if (*left <= 0) return false;
    *left = greater(*left - seconds, 0);
    return *left == 0;
}

static void steer(arena_t *arena, rally_racer_t *racer, float seconds) {
    float left = (float)racer->lane_wanted - racer->lane, most = LANES_A_SECOND * seconds;
    racer->lane = fabsf(left) <= most ? (float)racer->lane_wanted : racer->lane + (left < 0 ? -most : most);
    if (fabsf(left) <= most && is_doing(racer, ACTION_SWERVE)) arena_end_action(arena, &racer->ticket, WITS_SUCCESS);
}

static void advance(arena_t *arena, rally_t *rally, rally_racer_t *racer, const rally_form_t *form, float seconds) {
    const track_point_t *track = ((const rally_match_t *)arena)->track, *point = track_point_at(arena, racer->progress);
    racer->progress += racer->speed * seconds;
    racer->position = arena_place_on_track(arena, racer->progress, racer->lane);
    count_down(&racer->wobble, seconds);
    if (count_down(&racer->boost, seconds) && is_doing(racer, ACTION_BOOST))
        arena_end_action(arena, &racer->ticket, WITS_SUCCESS);
    if (count_down(&racer->flight, seconds)) land(arena, rally, racer, form);
    for (const track_point_t *last = track_point_at(arena, racer->progress); point != last && !racer->is_down;) {
        point = &track[(point - track + 1) % TRACK_POINTS];
        if (point->is_turn_in) turn_in(arena, rally, racer, form);
        if (!point->is_jump) continue;
        racer->flight = FLIGHT_TIME;
        racer->has_tricked = false;
    }
}

// Has the settings befall the first player. Returns whether he has let go of the throttle.
static bool suffer_mishaps(arena_t *arena, rally_t *rally, rally_racer_t *racer, const rally_form_t *form) {
    const rally_rules_t *rules = arena->scenario->rules;
    if (racer->player != 1 || !is_racing(racer)) return false;
    if (rules->crashes_every && rally->time % rules->crashes_every < arena->scenario->step && !racer->is_down)
        fall(arena, rally, racer, form);
    racer->is_out = rules->retires_at && rally->time >= rules->retires_at;
    return rules->stops_at && rally->time >= rules->stops_at && rally->time < rules->stops_at + rules->stops_for;
}

void arena_ride(arena_t *arena, rally_t *rally, const rally_form_t *forms) {
    float seconds = (float)arena->scenario->step / WITS_SECOND, places[MAX_RACERS];
    for (uint32_t i = 0; i < rally->size; i++) places[i] = round_the_lap(rally->racers[i].progress);
    for (uint32_t i = 0; i < rally->size; i++) {
        rally_racer_t *racer = &rally->racers[i];
        const rally_form_t *form = &forms[i];
        bool has_let_go = suffer_mishaps(arena, rally, racer, form) || racer->is_out || !racer->ticket;
        if (racer->is_down) {
            if (!is_doing(racer, ACTION_GET_UP) || !count_down(&racer->down, seconds)) continue;
            racer->is_down = false;
            arena_end_action(arena, &racer->ticket, WITS_SUCCESS);
            continue;
        }
        float wanted = wanted_speed(racer, form, track_point_at(arena, racer->progress));
        float gain = racer->flight > 0 ? 0
                     : has_let_go      ? -BIKE_BRAKING
                                       : by_skill(ACCELERATION, form->skills[SKILL_PACE]) * form->push;
        racer->speed = lesser(greater(racer->speed + gain * seconds, 0), mind_traffic(rally, places, i, racer, wanted));
        steer(arena, racer, seconds);
        advance(arena, rally, racer, form, seconds);
    }
}
