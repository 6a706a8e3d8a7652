// A scenario: the ids of the facts, actions and senses that a program declares, and the values of its settings.
#ifndef WITS_ARENA_SCENARIO_H
#define WITS_ARENA_SCENARIO_H

#include "common.h"

// All that a mind is told, and none of it is about anyone else. Each field is the fact of that name.
typedef struct facts_t {
    wits_duration hurt_at;
    wits_vec3 position, facing, home, front, destination;
    float eye_height, health;
    int32_t ammo;
} facts_t;

typedef struct fact_t {
    const char *name;
    wits_type type;
    size_t offset, size; // in facts_t
} fact_t;

// The rows that are used by name. Objects have the first two.
enum { FACT_POSITION, FACT_EYE_HEIGHT, FACT_DESTINATION, FACT_COUNT = 9 };
extern const fact_t arena_facts[FACT_COUNT];

// A body does one thing at a time with each. A question takes none of them.
typedef enum limb_t { LEGS, HEAD, HANDS, LIMB_COUNT, NO_LIMB = LIMB_COUNT } limb_t;

typedef enum verb_t {
    VERB_JUMP,
    VERB_FACE,
    VERB_SHOOT,
    VERB_RELOAD,
    VERB_HEAL,
    VERB_THROW,
    VERB_FIND_GROUND,
    VERB_FIND_PLACE,
    VERB_FIND_COVER,
    VERB_FIND_UNSEEN,
    VERB_COUNT
} verb_t;

typedef struct match_t match_t;
typedef struct body_t body_t;

typedef struct action_t {
    const char *name, *declaration;
    limb_t limb;
    void (*start)(match_t *match, body_t *body, const wits_request *request);
    wits_type arguments[3]; // ends at WITS_TYPE_NONE
    wits_type result;
} action_t;

extern const action_t arena_actions[VERB_COUNT];

enum { MAX_SPOTS = 32 };

typedef struct spots_t {
    wits_vec3 items[MAX_SPOTS];
    uint32_t count;
} spots_t;

bool arena_are_same_spots(const spots_t *first, const spots_t *second);

// What is done to the level. A size goes with the center in the same place, and a landing with the takeoff.
typedef struct works_t {
    wits_duration close_at, open_at;
    spots_t gate_centers, gate_sizes, patch_centers, patch_sizes, takeoffs, landings;
    int32_t patch_area;
    bool jumps_both_ways;
} works_t;

// One team's settings. Those of the match and the level are the same in both.
typedef struct rules_t {
    wits_duration step, time_limit, shot_interval, reload_time;
    int32_t ray_budget, size, magazine;
    spots_t starts, facings, goals;
    float goal_radius;
    bool leaves;
    works_t works;
    float max_health, healing, turn_rate, footsteps;
    float speed, radius;
    float sight, field_of_view;
    float damage, range, spread, shot_loudness;
    float throw_range, landing_loudness;
    wits_id object; // the character of what it throws
    // Worked out from those above.
    float step_seconds, view_cosine;
    planar_t turn; // the direction at the angle that a body turns through in a step
} rules_t;

typedef struct team_t {
    wits_id character;
    const char *name;   // the character's
    char *alive_metric; // its name
} team_t;

struct arena_scenario_t {
    const wits_program *program;
    uint32_t team_count;
    team_t teams[ARENA_TEAMS];
    rules_t rules[ARENA_TEAMS];
    wits_id facts[FACT_COUNT], actions[VERB_COUNT], sight, hearing, touch; // zero when not declared
    char *level;
    char **warnings;
    uint32_t warning_count;
};

// As the language writes it.
const char *arena_type_name(wits_type type);

// The three texts as one, to be freed; or null if memory runs out.
char *arena_join(const char *first, const char *second, const char *third);

// Fills in `teams`, `rules` and `level`. `world` is an empty one of the program, as parameters are read through one.
wits_status arena_read_settings(arena_scenario_t *scenario, wits_world *world, wits_error *error);

#endif
