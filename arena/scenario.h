// A scenario: the ids of the facts, actions and senses that a program declares, and the values of its settings.
#ifndef WITS_ARENA_SCENARIO_H
#define WITS_ARENA_SCENARIO_H

#include "common.h"

// All that a mind is told, and none of it is about anyone else. Each field is the fact of that name.
typedef struct facts_t {
    wits_duration hurt_at;
    wits_vec3 position, facing, home, front;
    float eye_height, health;
    int32_t ammo;
    uint32_t unused;
} facts_t;

typedef struct fact_t {
    const char *name;
    wits_type type;
    size_t offset, size; // in facts_t
} fact_t;

// The first two rows, which objects have too.
enum { FACT_POSITION, FACT_EYE_HEIGHT, FACT_COUNT = 8 };
extern const fact_t arena_facts[FACT_COUNT];

// A body does one thing at a time with each. A question takes none of them.
typedef enum limb_t { LEGS, HEAD, HANDS, LIMB_COUNT, NO_LIMB = LIMB_COUNT } limb_t;

typedef enum verb_t {
    VERB_GO,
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
    uint32_t optional; // how many of the last arguments a scenario may leave out
} action_t;

extern const action_t arena_actions[VERB_COUNT];

enum { MAX_SPOTS = 32 };

typedef struct spots_t {
    wits_vec3 items[MAX_SPOTS];
    uint32_t count;
} spots_t;

// One team's settings. Those of the match are the same in both.
typedef struct rules_t {
    wits_duration time_limit, shot_interval, reload_time;
    int32_t ray_budget, size, magazine;
    spots_t starts, facings, goals;
    float max_health, healing, speed, turn_rate, footsteps;
    float sight, field_of_view;
    float damage, range, spread, shot_loudness;
    float throw_range, landing_loudness;
    wits_id object; // the character of what it throws
    // Worked out from those above.
    float view_cosine;
    planar_t turn; // the direction at the angle that a body turns through in a step
} rules_t;

typedef struct team_t {
    wits_id character;
    const char *name;   // the character's
    char *alive_metric; // its name
} team_t;

struct arena_scenario_t {
    const wits_program *program;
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
