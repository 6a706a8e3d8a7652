// The state of a match of the warzone, and the phases of its step.
#ifndef WITS_ARENA_WARZONE_MATCH_H
#define WITS_ARENA_WARZONE_MATCH_H

#include "bodies.h"
#include "modes.h"
#include "rules.h"
#include "wits/move.h"

// ---- The host block. It is hashed and copied as bytes, so it has no pointers and no padding. Raise the version when
// its layout changes.

enum { STATE_VERSION = 1 };

enum { NEWS_OF_MATCH = 1, NEWS_OF_FALLEN = 2 };

typedef enum life_t { ABSENT, STANDING, FALLEN, LEFT } life_t;

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

// What turns a bot's actions into a pad.
typedef struct hands_t {
    wits_ticket tickets[LIMB_COUNT];
    wits_entity target;
    wits_duration reacts_at, aimed_at; // when it may first fire at the target, and when it last had it in sight
    planar_t turning_to;               // while there is a ticket for the head
    float aim_error;                   // of the next round, in radians
    uint32_t verb;                     // of tickets[HANDS]
} hands_t;

typedef struct weapon_t {
    wits_duration ready_at;
    wits_duration reloaded_at; // zero unless it is being reloaded
} weapon_t;

typedef struct ability_t {
    wits_duration ready_at;
    wits_duration ends_at; // zero unless a boost, a disguise or a beacon is in force
    wits_nav_point beacon;
    wits_entity onlooker; // who had him in full view, in disguise, when that was last asked
    uint32_t next_class;
    uint32_t has_fooled; // anyone, with this disguise
} ability_t;

// The referee's notes on a body.
typedef struct record_t {
    progress_t progress;
    uint64_t plan_keys[2];   // of its last plan, and of the one before
    uint64_t branch_keys[2]; // of the same two, whatever their values
    wits_duration plan_adopted_at;
    uint32_t plan_serial, was_off_mesh;
    uint32_t kills, unused;
} record_t;

// A soldier, or a turret. Its entity is its index plus one, through all of its lives.
typedef struct body_t {
    wits_agent agent; // zero unless it is standing or fallen
    uint64_t random;  // its own stream, so that no body's luck depends on another's turn
    wits_duration respawns_at;
    wits_nav_point ground;
    facts_t facts;
    facts_t told; // as they were last written, with no position or facing
    hands_t hands;
    weapon_t weapon;
    ability_t ability;
    record_t record;
    arena_pad_t pad;
    planar_t facing;
    float stride; // meters since its last footstep
    uint32_t team, life;
} body_t;

// What the referee has counted of a team.
typedef struct tally_t {
    double effects[CLASS_COUNT]; // of each class's ability
    double walked;
    uint32_t kills, shots, hits, callouts;
    uint32_t plans, dithers, branch_dithers, squads;
} tally_t;

typedef struct state_t {
    uint64_t steps;
    wits_duration time;
    uint32_t outcome;        // an arena_outcome_t
    uint32_t winner;         // a team, or NO_TEAM
    uint32_t soldier_count;  // with those who are yet to come. As many turrets follow them, one for each
    uint32_t other_entities; // given out after the bodies', to dispatchers
    uint32_t news;           // what the teams have yet to be shown
    uint32_t first_team;     // whose agents are spawned first
    wits_agent commanders[ARENA_TEAMS], policies[ARENA_TEAMS];
    tally_t tallies[ARENA_TEAMS];
    contest_t contest;
    body_t bodies[];
} state_t;

#pragma GCC diagnostic pop

// ---- A step

// What a phase leaves for a later one in the same step.
typedef struct scratch_t {
    wits_move move;
    float damage;
    wits_entity attacker; // of those who hit it, the nearest
    bool is_revived, has_fired, has_used_ability;
} scratch_t;

typedef struct match_t {
    arena_t arena;
    const rules_t *rules; // of each team
    state_t *state;
    scratch_t *scratch; // these have room for every body
    contender_t *contenders;
    const body_t **batch_bodies;
    wits_agent *batch_agents;
    void *batch_values;
    size_t room;
} match_t;

// Soldiers and turrets that are in the match.
#define FOR_EACH_BODY(body, state)                                                                                   \
    for (body_t * (body) = (state)->bodies; (body) < (state)->bodies + 2 * (size_t)(state)->soldier_count; (body)++) \
        if ((body)->agent)

#define FOR_EACH_SOLDIER(body, state)                                                                    \
    for (body_t * (body) = (state)->bodies; (body) < (state)->bodies + (state)->soldier_count; (body)++) \
        if ((body)->agent)

static inline wits_duration time_of(const match_t *match) {
    return match->state->time;
}

static inline uint32_t index_of(const match_t *match, const body_t *body) {
    return (uint32_t)(body - match->state->bodies);
}

static inline wits_entity entity_of(const match_t *match, const body_t *body) {
    return (wits_entity)index_of(match, body) + 1;
}

// Null unless it is in the match, standing or fallen.
static inline body_t *body_of(const match_t *match, wits_entity entity) {
    state_t *state = match->state;
    body_t *body = entity && entity <= 2 * (wits_entity)state->soldier_count ? &state->bodies[entity - 1] : NULL;
    return body && body->agent ? body : NULL;
}

static inline bool is_turret(const match_t *match, const body_t *body) {
    return index_of(match, body) >= match->state->soldier_count;
}

static inline body_t *turret_of(const match_t *match, body_t *soldier) {
    return soldier + match->state->soldier_count;
}

static inline const rules_t *rules_of(const match_t *match, const body_t *body) {
    return &match->rules[body->team];
}

static inline scratch_t *scratch_of(const match_t *match, const body_t *body) {
    return &match->scratch[index_of(match, body)];
}

static inline tally_t *tally_of(const match_t *match, const body_t *body) {
    return &match->state->tallies[body->team];
}

static inline bool is_in_force(const body_t *body, class_t class) {
    return body->facts.class == (int32_t) class && body->ability.ends_at;
}

static inline wits_vec3 direction_of(const match_t *match, planar_t direction) {
    return arena_shifted(match->arena.map, (wits_vec3){0}, direction, 0);
}

static inline planar_t planar_of(const match_t *match, wits_vec3 direction) {
    return arena_offset(match->arena.map, (wits_vec3){0}, direction);
}

// match.c
void warzone_connect(arena_t *arena);
wits_status warzone_set_up(arena_t *arena, uint64_t seed, wits_error *error);
void warzone_clean_up(arena_t *arena);
wits_status warzone_accept(arena_t *arena, const void *block, uint64_t size);
void warzone_step(arena_t *arena, void *block);
bool warzone_get_body(const void *block, uint32_t index, arena_body_t *out);

// lineup.c
void warzone_line_up(match_t *match, uint64_t *random);
// Brings in, takes out and respawns those whose time has come.
void warzone_change_lineup(match_t *match);
void warzone_follow_turnover(match_t *match);
void warzone_raise_turret(match_t *match, body_t *engineer);
void warzone_remove(match_t *match, body_t *body);

// facts.c
void warzone_write_facts(match_t *match);
// Writes the id of one agent, if the scenario has it. Null gives it its character's value again.
void warzone_set(match_t *match, wits_id id, wits_agent agent, const wits_value *value);

// hands.c
void warzone_take_requests(match_t *match);
void warzone_work_pads(match_t *match);
void warzone_finish_actions(match_t *match);
bool warzone_set_pad(arena_t *arena, void *block, uint32_t index, const arena_pad_t *pad);

// movement.c
// Tells `go` how fast and how wide the body now is.
void warzone_set_gait(match_t *match, const body_t *body);
float warzone_top_speed(const match_t *match, const body_t *body);
void warzone_turn_bodies(match_t *match);
void warzone_move_bodies(match_t *match);

// combat.c
void warzone_use_weapons(match_t *match);
void warzone_deal_damage(match_t *match);
void warzone_stand_up(match_t *match, body_t *body, float health);

// abilities.c
void warzone_use_abilities(match_t *match);
void warzone_end_ability(match_t *match, body_t *body);
// Gives him the class that he has asked for.
void warzone_take_class(match_t *match, body_t *body);

// referee.c
void warzone_watch_plans(match_t *match);
void warzone_judge(match_t *match);
contender_t warzone_contender(const match_t *match, const body_t *body);
void warzone_list_contenders(match_t *match);
arena_outcome_t warzone_outcome(const void *block);
void warzone_report(const arena_t *arena, const void *block, arena_report_t *report);

#endif
