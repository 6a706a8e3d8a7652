// A program's influence maps: what each lies over, where its influence comes from, and how that spreads and fades.
#ifndef WITS_SPACE_INFLUENCE_MAPS_H
#define WITS_SPACE_INFLUENCE_MAPS_H

#include "sense/perception.h"
#include "space/influence/influence.h"

// So that a set of them is one word.
enum { MAX_MAPS = 64 };

// The trait of an expression that reads a map.
enum { READS_MAPS = 1 << 24 };

typedef enum map_source_kind_t { FROM_AGENTS, FROM_SIGHTINGS, FROM_DEATHS } map_source_kind_t;

typedef struct map_source_t {
    map_source_kind_t kind;
    about_t amount;         // zero where its condition fails
    const code_t *position; // null for sightings
} map_source_t;

// What a map lies over.
typedef struct map_domain_t {
    float spacing; // zero for regions
    float reach;   // these two bound it on open ground
    wits_vec3 center;
} map_domain_t;

// Where a combination is worked out, and for whom: the frames of its code.
typedef struct vantage_t {
    wits_vec3 position;
    uint32_t faction;
} vantage_t;

typedef struct influence_map_t {
    declared_t declared;
    uint32_t index;
    uint32_t layer_count; // one, or one for each faction

    const term_t *formula;              // of a combination, while compiling
    const code_t *code;                 // of a combination; null for a map with values of its own
    const struct influence_map_t *base; // itself, or the first that a combination reads; its cells are this one's

    map_domain_t plan;
    ARRAY(map_source_t *) sources;
    float spread, speed; // the meters in which it halves, and meters a second
    wits_duration decay, blend, every;
    const variable_t *signal;
} influence_map_t;

// A program's part.
typedef struct maps_t {
    ARRAY(influence_map_t *) all;
    uint32_t values;   // the world's table
    uint32_t deposits; // the agents' table, or NONE
} maps_t;

// Null if the program has none.
static inline maps_t *maps_of(const wits_program *program) {
    return program->parts[row_of(program, &wits_influence_system)];
}

static inline bool is_per_faction(const influence_map_t *map) {
    return map->layer_count > 1;
}

// That of the agent at hand.
static inline uint32_t own_layer(const influence_map_t *map, const think_t *think) {
    if (!is_per_faction(map)) return 0;
    return think->machine.columns[(size_t)perception_of(think->state->program)->facts[FACTION]->place * LANES];
}

// ---- Declaring (declare.c)

extern const declaration_kind_t wits_influence_kind;

// A program with a map has the fact `position`, unless the author has given that name to something.
void wits_survey_maps(compiler_t *compiler);

// The term after `at`, if that is next, and otherwise the agent's position.
const code_t *wits_take_place(checker_t *checker, phrase_t *phrase);

// ---- Reading (reads.c)

const expr_t *wits_use_map(checker_t *checker, symbol_t *symbol, const term_t *term);
void wits_check_combination(checker_t *checker, influence_map_t *map);
// For the host, once the maps are ready. `cell` is that of the position in the map's base, or NONE if it is not known.
float wits_probe_map(wits_world *world, const influence_map_t *map, vantage_t vantage, uint32_t cell);

// ---- Deposits (deposit.c)

extern const node_kind_t wits_deposit_kind;

// Moves the agent's deposits into the maps, which are ready.
void wits_collect_deposits(wits_world *world, block_t *block, uint32_t lane);

#endif
