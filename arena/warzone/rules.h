// The warzone's facts, actions and settings.
#ifndef WITS_ARENA_WARZONE_RULES_H
#define WITS_ARENA_WARZONE_RULES_H

#include "games.h"
#include "progress.h"

// As the enum soldier_class.
typedef enum class_t { RECRUIT, SCOUT, TACTICIAN, ASSAULT, ENGINEER, MEDIC, SABOTEUR, CLASS_COUNT } class_t;
extern const char *const warzone_classes[CLASS_COUNT];

// What a body's mind is told of the body. Each field is the fact of that name.
typedef struct facts_t {
    wits_duration hurt_at, spawned_at;
    wits_vec3 position, facing;
    float eye_height, health;
    int32_t ammo, class, rank;
    uint8_t alive, ability_ready, ability_active, is_human, is_carrier, is_target, unused[6];
} facts_t;

// What all of a team are shown, dispatchers too. Likewise.
typedef struct display_t {
    wits_vec3 home, enemy_home, front;
    int32_t score, enemy_score, score_limit, team_size;
} display_t;

// The rows of the table: `position` and `facing`, the rest of a body's own, and the display.
enum { POSE_FACT_COUNT = 2, OWN_FACT_COUNT = 15, FACT_COUNT = OWN_FACT_COUNT + 7 };
extern const fact_t warzone_facts[FACT_COUNT];

// A body does one thing at a time with each. A question takes neither.
typedef enum limb_t { HEAD, HANDS, LIMB_COUNT } limb_t;

typedef enum verb_t {
    VERB_FACE,
    VERB_SCAN, // each ability has the number of its class
    VERB_PLACE_BEACON,
    VERB_BOOST,
    VERB_BUILD_TURRET,
    VERB_REVIVE,
    VERB_PUT_ON_DISGUISE,
    VERB_SHOOT,
    VERB_RELOAD,
    VERB_USE,
    VERB_CHOOSE_CLASS,
    VERB_SAY,
    VERB_FIND_GROUND,
    VERB_FIND_PLACE,
    VERB_COUNT
} verb_t;

extern const action_t warzone_actions[VERB_COUNT];

// A team's settings.
typedef struct rules_t {
    wits_duration join_at, leave_at, turnover_interval;
    wits_duration respawn_after, overtime_at, recover_after, shot_interval, reload_time;
    wits_duration cooldowns[CLASS_COUNT], lasts[CLASS_COUNT];
    int32_t ray_budget, score_limit, size, joiners, leavers, magazine;
    bool strategy;
    float difficulty, max_health, recovery, turn_rate, footsteps, speed;
    float damage, range, loudness;
    float scan_range, revive_reach, boost_speed, boost_armor, turret_health, turret_damage;
    uint32_t mode;
    int32_t faction, impostors; // the second is what one in disguise is taken for
    // Each of these is zero if the scenario has none.
    wits_id commander, policy, turret;
    wits_id hearing, touch, radar;
    wits_id site, fallen, roster;
    wits_id faction_fact, disguise_fact, speed_parameter, radius_parameter;
    // Worked out from those above.
    wits_duration reaction_time;
    float aim_error, step_seconds;
    planar_t turn; // the direction at the angle that a body turns through in a step
} rules_t;

#endif
