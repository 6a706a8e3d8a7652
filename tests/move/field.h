// A world on generated ground, and a game that moves its bodies where they ask.
#ifndef WITS_TESTS_FIELD_H
#define WITS_TESTS_FIELD_H

#include "base/vec3.h"
#include "support/game.h"
#include "wits/move.h"
#include "wits/slices.h"

#define STEP (WITS_SECOND / 20)
enum { MAX_WALKERS = 640 };

// Each goes to `goal` once, and leaves in `result` how that ended.
#define ERRAND_SOURCE                                                                                           \
    "allow unused\nfact goal: vec3\nmemory result: int\n"                                                       \
    "behavior errand { selector when result == 0 { sequence { go(goal); set result = 1 }; set result = 2 } }\n" \
    "character walker { runs errand }\n"
enum { UNDER_WAY, ARRIVED, FAILED };

typedef struct field_t {
    wits_program *program;
    wits_world *world;
    wits_agent agents[MAX_WALKERS];
    wits_move moves[MAX_WALKERS];
    uint32_t count;
} field_t;

// A yard from (0, 0) to (40, 20), in tiles of 8 m. A wall along x = 20 has two doors, 3 m wide at z = 4 and 1.6 m wide
// at z = 16. There are pillars between x = 26 and 34, and an island from (44, 0) to (52, 20).
wits_navmesh *bake_yard(float radius);
wits_nav_volume box_at(uint64_t id, float x, float z, float half_width);

// The navmesh may be null.
field_t *open_field(const char *source, const wits_navmesh *navmesh, uint32_t flags, const wits_jobs *jobs);
void close_field(field_t *field);
// Returns its index.
uint32_t add_walker(field_t *field, const char *character, wits_vec3 position, wits_vec3 goal);
void put_vector(field_t *field, uint32_t walker, const char *fact, wits_vec3 value);
wits_value value_in(field_t *field, uint32_t walker, wits_kind kind, const char *name);
wits_vec3 position_of(field_t *field, uint32_t walker);
int64_t result_of(field_t *field, uint32_t walker);
float distance_to(field_t *field, uint32_t walker, wits_vec3 position);

// Steps, and moves the bodies. It leaves the requests unread.
void step_field(field_t *field);
// Steps until the walker's result is in, for at most a minute, and returns how far it went.
float finish_errand(field_t *field, uint32_t walker);

#endif
