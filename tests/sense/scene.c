// A world with senses, and the bodies in it.
#include "sense/scene.h"

scene_t open_scene(const char *source, uint32_t flags, const wits_jobs *jobs) {
    scene_t scene = {.program = compile_text(source)};
    scene.world = make_world(scene.program, flags, jobs);
    return scene;
}

void close_scene(scene_t *scene) {
    wits_world_destroy(scene->world);
    wits_program_destroy(scene->program);
}

uint32_t add_body(scene_t *scene, const char *character, wits_vec3 position) {
    wits_entity entity = scene->count + 1;
    assert_true(scene->count < MAX_BODIES);
    assert_ok(wits_spawn(scene->world, id_of(scene->program, WITS_KIND_CHARACTER, character), &entity,
                         &scene->agents[scene->count], 1));
    set_vector(scene, scene->count, "position", position);
    return scene->count++;
}

void set_vector(scene_t *scene, uint32_t body, const char *fact, wits_vec3 value) {
    assert_ok(
        wits_set_vectors(scene->world, id_of(scene->program, WITS_KIND_FACT, fact), &scene->agents[body], &value, 1));
}

void step_scene(scene_t *scene, uint32_t steps) {
    while (steps--) step_text(scene->world, scene->program, STEP, NULL);
}

wits_prop belief(scene_t *scene, uint32_t observer, wits_entity other) {
    wits_prop props[WITS_MAX_PROPS];
    uint32_t count;
    assert_ok(wits_get_props(scene->world, scene->agents[observer], props, sizeof *props, WITS_MAX_PROPS, &count));
    while (count--) {
        if (props[count].entity == other) return props[count];
    }
    return (wits_prop){0};
}

uint32_t prop_count(scene_t *scene, uint32_t observer) {
    uint32_t count;
    assert_ok(wits_get_props(scene->world, scene->agents[observer], NULL, 0, 0, &count));
    return count;
}
