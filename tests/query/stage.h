// A generated level with its terrain, and worlds on it.
#ifndef WITS_TESTS_QUERY_STAGE_H
#define WITS_TESTS_QUERY_STAGE_H

#include "nav/scene.h"
#include "support/game.h"
#include "wits/slices.h"
#include "wits/terrain.h"

#define STEP (WITS_SECOND / 20)

// Each asks the query `q` once, and leaves in `result` how that ended.
#define ASKER_SOURCE                                                                                               \
    "allow unused\nmemory spot: vec3\nmemory result: int\n"                                                        \
    "behavior ask { selector when result == 0 { sequence { set spot = q(); set result = 1 }; set result = 2 } }\n" \
    "character asker { runs ask }\n"
enum { UNDER_WAY, FOUND, NOT_FOUND };

typedef struct level_t {
    scene_t scene;
    wits_terrain *terrain;
} level_t;

typedef struct stage_t {
    wits_program *program;
    wits_world *world;
} stage_t;

// A building, with a few low walls and an island beside it.
level_t make_level(uint64_t seed);
void free_level(level_t *level);
wits_vec3 random_ground(const level_t *level, uint64_t *random);

// The level may be null, for open ground.
stage_t open_stage(const char *source, const level_t *level, const wits_jobs *jobs);
void close_stage(stage_t *stage);
// Zero is none.
void set_budget(const stage_t *stage, uint32_t work, uint32_t quota);
wits_agent add_asker(const stage_t *stage, wits_vec3 position);
void put_vector(const stage_t *stage, wits_agent agent, const char *fact, wits_vec3 value);
wits_value memory_of(const stage_t *stage, wits_agent agent, const char *name);
// Steps until the agent's result is in, and returns how often.
uint32_t await_result(const stage_t *stage, wits_agent agent);

static inline bool is_same_point(wits_vec3 a, wits_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

#endif
