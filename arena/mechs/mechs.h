// The mech game: its settings, its state, and the parts of a turn. docs/arena/mechs.md has the rules.
#ifndef WITS_ARENA_MECHS_H
#define WITS_ARENA_MECHS_H

#include "games.h"

enum { MAX_LANCE = 8, MAX_MECHS = ARENA_TEAMS * MAX_LANCE };

// Mechs stop at least twice this apart.
#define MECH_RADIUS 0.75f
// A mind that works out a length or a cosine in its own way may differ from the game by this much.
#define LEEWAY 1e-3f

typedef enum side_t { FRONT, LEFT, RIGHT, REAR, SIDE_COUNT } side_t;
typedef enum gun_t { CANNON, LASER, MISSILES, GUN_COUNT } gun_t;

typedef enum order_t {
    ORDER_MOVE,
    ORDER_ADVANCE,
    ORDER_FACE,
    ORDER_COOL,
    ORDER_FIRE, // and one more for each further gun
    ORDER_COUNT = ORDER_FIRE + GUN_COUNT
} order_t;

// Each team's, in this order.
enum { METRIC_ALIVE, METRIC_SPREAD, METRIC_FOCUS, METRIC_COVER, METRIC_FLANK, TEAM_METRIC_COUNT };

typedef struct gun_rules_t {
    float damage, heat, range;
} gun_rules_t;

typedef struct lance_rules_t {
    int32_t size, work;
    spots_t starts, route;
    float walk, run, arc;
    float structure, front_armor, side_armor, rear_armor;
    float heat_limit, cooling, running_heat;
    gun_rules_t guns[GUN_COUNT];
} lance_rules_t;

// ---- The host block. It is hashed and copied as bytes, so it has no pointers and no padding.

enum { BATTLE_VERSION = 1 };

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

// All that a mind is told, and none of it is about anyone else.
typedef struct mech_facts_t {
    wits_entity fired_at;
    wits_vec3 position, facing, up, home, destination;
    float eye_height, structure, armor[SIDE_COUNT], heat;
    uint8_t may_move, may_fire, unused[6];
} mech_facts_t;

typedef struct mech_t {
    wits_agent agent; // zero once it is destroyed
    mech_facts_t facts;
    uint32_t team;
    uint32_t is_shut_down;
    float moved; // in its last turn
    uint32_t unused;
} mech_t;

typedef enum stage_t { CHOOSING_MOVE, MOVING, CHOOSING_FIRE, ENDING, STAGE_COUNT } stage_t;

// The turn that is being played, and the orders given in it so far.
typedef struct turn_t {
    wits_entity targets[GUN_COUNT];
    uint32_t mech, stage;
    uint32_t given; // a bit for each order_t
    wits_vec3 from, to, toward;
    float length, walked;
} turn_t;

// The referee's notes on a team.
typedef struct tally_t {
    wits_entity last_shooter, last_target;
    uint32_t shots, hits, flank_hits;
    uint32_t shots_taken_in_cover;
    uint32_t chances_to_focus, focused;
    uint32_t spread_count, unused;
    double spread_sum;
} tally_t;

typedef struct battle_t {
    uint64_t steps, dice;
    wits_duration time;
    uint32_t outcome, winner; // an arena_outcome_t, and with ARENA_WON the team
    uint32_t rounds, moves, asks_for_moves, illegal_orders, overheats;
    uint32_t mech_count;
    turn_t turn;
    tally_t tallies[ARENA_TEAMS];
    mech_t mechs[MAX_MECHS]; // in the order of their turns
} battle_t;

#pragma GCC diagnostic pop

static inline const lance_rules_t *lance_rules(const arena_t *arena, const mech_t *mech) {
    return (const lance_rules_t *)arena->scenario->rules + mech->team;
}

static inline mech_t *active_mech(battle_t *battle) {
    return &battle->mechs[battle->turn.mech];
}

static inline wits_entity mech_entity(const battle_t *battle, const mech_t *mech) {
    return (wits_entity)(mech - battle->mechs) + 1;
}

// Null unless it is standing.
static inline mech_t *mech_of(battle_t *battle, wits_entity entity) {
    return entity && entity <= battle->mech_count && battle->mechs[entity - 1].agent ? &battle->mechs[entity - 1]
                                                                                     : NULL;
}

static inline bool has_run(const arena_t *arena, const mech_t *mech) {
    return mech->moved > lance_rules(arena, mech)->walk + LEEWAY;
}

static inline bool was_given(const turn_t *turn, order_t order) {
    return turn->given >> order & 1;
}

// orders.c
// Reads the requests, keeps the legal ones in the turn, and counts the rest.
void arena_take_orders(arena_t *arena, battle_t *battle);

// walking.c
// Sets the turn's walk along the shortest path, for at most `up_to` meters. False if there is no path, or if it is
// longer than that and `must_arrive`.
bool arena_plan_walk(arena_t *arena, battle_t *battle, wits_vec3 to, float up_to, bool must_arrive);
// Walks for a step. True once it has arrived, and turned as it was told.
bool arena_walk_mech(arena_t *arena, battle_t *battle);
void arena_turn_mech(const arena_map_t *map, mech_t *mech, wits_vec3 toward);

// gunnery.c
// The cosine of the angle from the mech's facing to the point.
float arena_bearing(const arena_map_t *map, const mech_t *mech, wits_vec3 point);
float arena_chance_to_hit(const arena_t *arena, const mech_t *shooter, gun_t gun, const mech_t *target);
void arena_fire_guns(arena_t *arena, battle_t *battle);
void arena_settle_heat(arena_t *arena, battle_t *battle);

// turns.c
void arena_step_mechs(arena_t *arena, void *block);

// referee.c
void arena_note_volley(battle_t *battle, wits_entity target);
void arena_note_spread(battle_t *battle);
void arena_judge_mechs(const arena_t *arena, battle_t *battle);
void arena_report_mechs(const arena_t *arena, const void *block, arena_report_t *report);

#endif
