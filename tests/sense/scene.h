// A world with senses, and the bodies in it. A body's entity is its index plus one.
#ifndef WITS_TESTS_SENSE_SCENE_H
#define WITS_TESTS_SENSE_SCENE_H

#include "support/game.h"
#include "wits/sense.h"

#define STEP (WITS_SECOND / 10)

enum { MAX_BODIES = 1500 };

typedef struct scene_t {
    wits_program *program;
    wits_world *world;
    uint32_t count;
    wits_agent agents[MAX_BODIES];
} scene_t;

scene_t open_scene(const char *source, uint32_t flags, const wits_jobs *jobs);
void close_scene(scene_t *scene);
// Returns its index.
uint32_t add_body(scene_t *scene, const char *character, wits_vec3 position);
void set_vector(scene_t *scene, uint32_t body, const char *fact, wits_vec3 value);
void step_scene(scene_t *scene, uint32_t steps);
// Its entity is zero if the observer has no prop of the other.
wits_prop belief(scene_t *scene, uint32_t observer, wits_entity other);
uint32_t prop_count(scene_t *scene, uint32_t observer);

#endif
