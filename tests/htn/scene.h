// One agent in a world of its own, whose behavior or task `root` the test writes.
#ifndef WITS_TESTS_HTN_SCENE_H
#define WITS_TESTS_HTN_SCENE_H

#include "support/command.h"
#include "support/game.h"
#include "wits/plans.h"

#define TICK (WITS_SECOND / 60)
#define PERIOD (WITS_SECOND / 5)

#define COMMON                                                                         \
    "fact a: bool\nfact b: bool\nfact c: bool\nfact n: int\nfact foe: entity\n"        \
    "action act(step: int)\naction hit(who: entity)\naction note(step: int) instant\n" \
    "character someone { runs root }\n"

// A domain with bindings, recursion, lists and a `later`.
#define BUSY                                                                                               \
    "task root { high: count(3) when a; low: for k in [1, 2] { act(k); assume n = k; next(foe, [k]) } }\n" \
    "task count(i: int) { more: count(i - 1) when i > 0; end: hit(foe) }\n"                                \
    "task next(who: entity, all: list(int, 2)) { only: do { hit(who); act(all[0]); later count(1) } }\n"

typedef struct scene_t {
    wits_program *program;
    wits_world *world;
    wits_agent agent;
    wits_ticket ticket;
} scene_t;

// The source comes after COMMON.
scene_t open_scene(const char *source);
void close_scene(scene_t *scene);
void set_fact(scene_t *scene, const char *fact, const wits_value *value);
void set_flag(scene_t *scene, const char *fact, bool value);
void set_foe(scene_t *scene, wits_entity foe);
wits_plan_info info_of(const scene_t *scene);
// Every request that is unread succeeds.
void finish_all(wits_world *world);

#define expect_step(scene, elapsed, requests) \
    assert_string_equal(step_text((scene)->world, (scene)->program, elapsed, &(scene)->ticket), requests)

#endif
