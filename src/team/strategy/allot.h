// Allotting bots to squads, and squads to objectives. It knows nothing of worlds.
#ifndef WITS_TEAM_STRATEGY_ALLOT_H
#define WITS_TEAM_STRATEGY_ALLOT_H

#include "base/vec3.h"

// No squad is left empty, so there is always room for as many as are needed.
enum { MAX_AIMS = 64, MAX_COMMANDED_BOTS = 256, MAX_COMMANDED_SQUADS = MAX_COMMANDED_BOTS };

// An objective, as the allotment sees it.
typedef struct aim_t {
    wits_vec3 place;
    float weight;         // with none it gets nobody
    uint32_t least, most; // bots
    float remoteness;     // among equal weights, the lower comes first
    uint32_t serial;      // and then the lower of these
    // Results. A squad of this aim has at least `smallest` bots.
    uint32_t ideal, squads, smallest, actual;
} aim_t;

typedef enum squad_change_t { SQUAD_KEPT, SQUAD_MOVED, SQUAD_CREATED, SQUAD_REMOVED } squad_change_t;

typedef struct allotted_squad_t {
    uint32_t aim; // or NONE, if it has ended
    // Results. The center is that of the ready members; failing those of all, and failing those the aim's place.
    squad_change_t change;
    wits_vec3 center;
    uint32_t size, ready;
    uint32_t first, human; // bots, or NONE
} allotted_squad_t;

typedef enum plea_t { PLEA_NONE, PLEA_IF_NEARER, PLEA_ANYWHERE } plea_t;
typedef enum placing_t {
    PLACED_FREE,
    PLACED_RELEASED,
    PLACED_AS_ASKED,
    PLACED_IN_EXCHANGE,
    PLACED_BY_OTHERS,
    PLACING_COUNT
} placing_t;

typedef struct allotted_bot_t {
    wits_vec3 position;
    uint64_t kind;  // his class
    uint32_t squad; // or NONE
    bool is_ready, is_human;
    plea_t plea; // for another squad
    // Results. The last three hold only if his squad has changed.
    uint32_t next; // in his squad, or NONE
    placing_t placing;
    float gap;      // to its center
    uint32_t alike; // of its members
} allotted_bot_t;

typedef struct allotment_t {
    uint32_t smallest, largest; // of a squad; at least 1
    float mix_cost;             // in meters, for each mate of the same class
    uint32_t aim_count, squad_count, bot_count;
    aim_t aims[MAX_AIMS + 1]; // the one after the last is the reserve, for those that no aim has room for
    allotted_squad_t squads[MAX_COMMANDED_SQUADS];
    allotted_bot_t bots[MAX_COMMANDED_BOTS];
    uint32_t ranking[MAX_AIMS + 1]; // the aims, the most important first
} allotment_t;

// Step 1: ranks the aims, and gives each and the reserve its ideal number of bots (spread.c).
void wits_spread_bots(allotment_t *allotment);
// All the steps. It changes the squads' aims and the bots' squads, and may add squads. Done again, it changes nothing.
void wits_allot(allotment_t *allotment);

static inline float gap_between(wits_vec3 a, wits_vec3 b) {
    float gap = vec3_distance(a, b);
    return gap < 1e9f ? gap : 1e9f;
}

#endif
