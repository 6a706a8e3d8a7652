// What the planner hands to the motives: abilities, goals, and the chains that lead from the ones to the others.
#ifndef WITS_MIND_MOTIVE_ALTERNATIVES_H
#define WITS_MIND_MOTIVE_ALTERNATIVES_H

#include "world/builder.h"

enum { MAX_ABILITIES = 256, MAX_GOALS = 256, MAX_CHAIN = 32, MAX_ALTERNATIVES = 128 };

// An ability or a goal. They are numbered in the order of their names, so nothing depends on that of the source.
typedef struct aim_t {
    const char *name;
    uint64_t key;          // a hash of its name
    uint32_t number;       // among the abilities, or among the goals
    const field_t *fields; // what its `for` binds, by offset among its values
    uint32_t field_count, value_words;
    const struct rule_t *rule; // the planner's own
} aim_t;

typedef ARRAY(aim_t *) aims_t;

// The system's part of a program. The lists are whole once the system has surveyed, but only names, keys and numbers
// are set before an aim is resolved.
typedef struct motive_part_t {
    aims_t abilities, goals;
    struct pursuing_t *pursuing; // the planner's
    struct scoring_t *scoring;   // the motives'
} motive_part_t;

extern const system_t wits_motive_system;
extern const declaration_kind_t wits_ability_kind, wits_goal_kind; // in SPACE_STYLES

static inline motive_part_t *motives_of(const wits_program *program) {
    return program->parts[row_of(program, &wits_motive_system)];
}

// An ability with its values, as one step of a chain. It is plain words.
typedef struct deed_t {
    uint32_t ability;
    uint32_t action[2]; // a hash that is the same for deeds that would do the same thing
    uint32_t values;    // where they begin, in the alternative's `words`
    float cost, seconds;
    uint32_t has_place; // not without an `at`, nor if its target is yet to be found
    wits_vec3 place;
} deed_t;

typedef struct alternative_t {
    const aim_t *goal;
    const uint32_t *goal_values;
    uint64_t goal_key;   // a hash of the goal and its values
    uint64_t whom;       // the entity that the goal serves; zero for the agent's own
    float priority;      // as it is now; above zero
    const deed_t *deeds; // the first can run now
    uint32_t deed_count; // at least one
    const uint32_t *words;
    float cost, seconds; // of the whole chain
    bool is_running;     // its first deed is what the agent is doing
    bool continues;      // it is the rest of the chain that was chosen last, for the same goal
    float score;         // for the motives to set
} alternative_t;

// Scores them, and returns the best; or NONE, if all are forbidden. Those of one goal stand together, cheapest first,
// and the first wins a tie. It is called at a fixed rate, so it need not wake the agent. It may evaluate and explain,
// but may have no effect and add no row.
uint32_t wits_choose_alternative(think_t *think, const node_t *node, alternative_t *alternatives, uint32_t count);

#endif
