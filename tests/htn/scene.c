// One agent in a world of its own.
#include "htn/scene.h"

scene_t open_scene(const char *source) {
    scene_t scene = {.program = compile_text(text_of(COMMON "%s", source))};
    scene.world = make_world(scene.program, 0, NULL);
    scene.agent = spawn_one(scene.world, scene.program, "someone");
    return scene;
}

void close_scene(scene_t *scene) {
    wits_world_destroy(scene->world);
    wits_program_destroy(scene->program);
}

void set_fact(scene_t *scene, const char *fact, const wits_value *value) {
    assert_ok(wits_set(scene->world, id_of(scene->program, WITS_KIND_FACT, fact), scene->agent, value));
}

void set_flag(scene_t *scene, const char *fact, bool value) {
    set_fact(scene, fact, &(wits_value){WITS_TYPE_BOOL, .integer = value});
}

void set_foe(scene_t *scene, wits_entity foe) {
    set_fact(scene, "foe", &(wits_value){WITS_TYPE_ENTITY, .entity = foe});
}

wits_plan_info info_of(const scene_t *scene) {
    wits_plan_info info = {.size = sizeof info};
    assert_ok(wits_get_plan(scene->world, scene->agent, &info, NULL, 0, 0));
    return info;
}

void finish_all(wits_world *world) {
    for (wits_request request; wits_read_requests(world, &request, sizeof request, 1);)
        wits_finish(world, request.ticket, WITS_SUCCESS);
}
