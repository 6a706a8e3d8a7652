// Abilities, goals, and the steps of the chains that lead from the ones to the others. docs/abilities.md is the manual.
#ifndef WITS_MIND_MOTIVE_ALTERNATIVES_H
#define WITS_MIND_MOTIVE_ALTERNATIVES_H

#include "mind/motive/scores.h"
#include "world/builder.h"

enum { MAX_ABILITIES = 256, MAX_GOALS = 256, MAX_CHAIN = 32, MAX_ALTERNATIVES = 128 };

// An ability or a goal. They are numbered in the order of their names, so nothing depends on that of the source.
typedef struct faculty_t {
    const char *name;
    uint64_t key;          // a hash of its name
    uint32_t number;       // among the abilities, or among the goals
    const field_t *fields; // what its `for` binds, by offset among its values
    uint32_t field_count, value_words;
    const struct faculty_rule_t *rule;
    const motive_name_t *label; // by which personalities know it
} faculty_t;

typedef ARRAY(faculty_t *) faculties_t;

// The system's part of a program. The lists are whole once the system has surveyed, but only names, keys and numbers
// are set before a faculty is resolved.
typedef struct motive_part_t {
    faculties_t abilities, goals;
    struct pursuing_t *pursuing; // null if there are neither
} motive_part_t;

extern const system_t wits_motive_system;
extern const declaration_kind_t wits_ability_kind, wits_goal_kind; // in SPACE_STYLES

static inline motive_part_t *motives_of(const wits_program *program) {
    return program->parts[row_of(program, &wits_motive_system)];
}

// An ability with its values, as one step of a chain. It is plain words.
typedef struct chain_step_t {
    uint32_t ability;
    uint32_t action[2]; // a hash that is the same for deeds that would do the same thing
    uint32_t values;    // where they begin, among those of its problem or its chain
    uint32_t target[2]; // the first entity that it acts on; zero if that is yet to be found
    float cost, seconds;
    uint32_t has_place; // not without an `at`, nor if its target is yet to be found
    wits_vec3 place;
} chain_step_t;

#endif
