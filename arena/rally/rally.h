// The rally: bikes on a closed track. The game turns each rider's skills into speed and mistakes, and knows nothing of
// how the manager chooses them.
#ifndef WITS_ARENA_RALLY_H
#define WITS_ARENA_RALLY_H

#include "games.h"

enum { MAX_RACERS = 32, MAX_PLAYERS = 4, TRACK_POINTS = 240, JUMPS = 3, LANES = 5 };
enum { SPLITS = 2 }; // which part the race into thirds
enum { SKILL_PACE, SKILL_CORNERING, SKILL_JUMPING, SKILL_BALANCE, SKILLS };
enum { ACTION_RIDE, ACTION_SWERVE, ACTION_TRICK, ACTION_BOOST, ACTION_GET_UP, RALLY_ACTIONS };

#define POINT_SPACING 5.0f
#define LAP_LENGTH (TRACK_POINTS * POINT_SPACING)
#define LANE_WIDTH 2.0f
// At full skill, in meters and seconds.
#define BIKE_SPEED 30.0f
#define BIKE_GRIP 9.0f
#define BIKE_BRAKING 9.0f

// Two racers are in company if one is where the other was within the last three seconds.
enum { WAKE_SAMPLES = 30 };
#define WAKE_INTERVAL (WITS_SECOND / 10)

typedef struct track_point_t {
    planar_t position, heading;
    float limit;    // the fastest that full skill can go here and still take the corners, however strong the engine
    float straight; // meters from here to the next corner or jump
    bool is_corner, is_jump;
    bool is_turn_in; // the first point of a corner
} track_point_t;

typedef struct rally_rules_t {
    int32_t racers, laps, players, player_grid;
    float player_skill, player_skill_step;
    wits_duration stops_at, stops_for, crashes_every, retires_at; // the first player's
    wits_id rider, human, manager, skills[SKILLS], push;
} rally_rules_t;

// The track is made from the seed and never changes, so it is no part of the state.
typedef struct rally_match_t {
    arena_t arena;
    track_point_t track[TRACK_POINTS];
    uint32_t jumps[JUMPS];
} rally_match_t;

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

typedef struct rally_racer_t {
    wits_agent agent;
    wits_ticket ticket; // of `action`; zero while he does nothing, and then he brakes
    uint64_t random;
    uint32_t action, player; // `player` counts from 1, and is zero for a rider
    int32_t place, lane_wanted, free_lane, charges;
    uint32_t is_down, is_blocked, is_out, has_tricked;
    float progress, speed, lane;       // lanes count from 0, and he is between two while he swerves
    float flight, boost, down, wobble; // seconds left of each
    wits_vec3 position;
    float flair;
    float finish_time;        // zero until then
    float wake[WAKE_SAMPLES]; // a ring of his past progress
} rally_racer_t;

// The host block.
typedef struct rally_t {
    uint64_t steps;
    wits_duration time;
    wits_agent manager;
    uint64_t player_steps, lonely_steps, company, rider_steps, cheat_steps;
    uint32_t size, laps, outcome, crashes, mistakes, tricks, swerves, place_changes;
    // Of the first player. `beaten` has a bit for each racer whom he was last clear ahead of.
    uint32_t beaten, passes, times_passed, unused;
    int32_t split_places[SPLITS];
    rally_racer_t racers[MAX_RACERS];
} rally_t;

#pragma GCC diagnostic pop

// What a racer rides with in one step.
typedef struct rally_form_t {
    float skills[SKILLS], push;
} rally_form_t;

static inline float round_the_lap(float progress) {
    float rest = progress - floorf(progress / LAP_LENGTH) * LAP_LENGTH;
    return rest > 0 ? rest : 0; // the quotient may have rounded up
}

static inline const track_point_t *track_point_at(const arena_t *arena, float progress) {
    return &((const rally_match_t *)arena)->track[(uint32_t)(round_the_lap(progress) / POINT_SPACING) % TRACK_POINTS];
}

static inline bool is_racing(const rally_racer_t *racer) {
    return !racer->is_out && racer->finish_time == 0;
}

// track.c
// Also gives the world the track as its ground, which the viewer draws and by which a save of another seed is refused.
wits_status arena_lay_out_track(rally_match_t *match, uint64_t *random, wits_error *error);
wits_vec3 arena_place_on_track(const arena_t *arena, float progress, float lane);

// riding.c
// The fastest that a rider of full skill goes there, with so many seconds of boost left.
float arena_full_speed(const track_point_t *point, float boost);
void arena_take_rider_request(arena_t *arena, rally_t *rally, const wits_request *request);
// `forms` has one for each racer.
void arena_ride(arena_t *arena, rally_t *rally, const rally_form_t *forms);

// referee.c
// Where a racer was as a step began.
typedef struct rally_mark_t {
    float progress, boost;
} rally_mark_t;

void arena_judge_race(const arena_t *arena, rally_t *rally, const rally_mark_t *before);
void arena_report_race(const arena_t *arena, const void *block, arena_report_t *report);
bool arena_get_race_sign(const arena_t *arena, const void *block, uint32_t index, arena_sign_t *sign);

#endif
