// A scenario: the ids of the facts and actions that a program declares, and the values of its settings.
#ifndef WITS_ARENA_SCENARIO_H
#define WITS_ARENA_SCENARIO_H

#include "common.h"

// All that a mind is told. Each field is the fact of that name.
typedef struct facts_t {
    wits_entity enemy;
    wits_duration seen_at, heard_at, hurt_at;
    wits_vec3 position, home, front, seen_position, heard_position;
    float health;
    int32_t ammo, enemies_in_sight;
} facts_t;

typedef struct fact_t {
    const char *name;
    wits_type type;
    size_t offset, size; // in facts_t
} fact_t;

enum { FACT_COUNT = 12 };
extern const fact_t arena_facts[FACT_COUNT];

// A body does one thing at a time with each. A question takes none of them.
typedef enum limb_t { LEGS, HEAD, HANDS, LIMB_COUNT, NO_LIMB = LIMB_COUNT } limb_t;

typedef enum verb_t {
    VERB_GO,
    VERB_FACE,
    VERB_SHOOT,
    VERB_RELOAD,
    VERB_HEAL,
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

// One team's settings. Those of the match are the same in both.
typedef struct rules_t {
    wits_duration time_limit, shot_interval, reload_time;
    int32_t size, magazine;
    float max_health, healing, speed, turn_rate;
    float sight, field_of_view, hearing;
    float damage, range, spread;
    // Worked out from those above.
    float view_cosine;
    planar_t turn; // the direction at the angle that a body turns through in a step
} rules_t;

struct arena_scenario_t {
    const wits_program *program;
    wits_id characters[ARENA_TEAMS], facts[FACT_COUNT], actions[VERB_COUNT]; // zero when not declared
    rules_t rules[ARENA_TEAMS];
    char *level;
};

extern const char *const arena_team_names[ARENA_TEAMS];

// As the language writes it.
const char *arena_type_name(wits_type type);

// Fills in `rules` and `level`, for a scenario that has its program and characters.
wits_status arena_read_settings(arena_scenario_t *scenario, wits_error *error);

#endif
