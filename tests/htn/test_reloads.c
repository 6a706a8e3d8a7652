// What becomes of a plan in a reload, a load or a morph.
#include "base/format.h"
#include "htn/scene.h"
#include "support/reload.h"
#include "wits/handlers.h"
#include "wits/slices.h"

static void reload(scene_t *scene, const char *source) {
    reload_as(scene->world, &scene->program, text_of(COMMON "%s", source));
}

TEST(a_reload_keeps_a_plan_whose_branches_are_still_there) {
    scene_t scene = open_scene("enum gun { pistol, rifle }\naction draw(kind: gun, why: text)\n"
                               "task root { go: do { act(1); arm(rifle, \"war\") } }\n"
                               "task arm(kind: gun, why: text) { take: draw(kind, why) }\n");
    expect_step(&scene, TICK, "start act(1)");
    reload(&scene, "enum gun { rifle, bow, pistol }\naction draw(kind: gun, why: text)\n"
                   "task other { new: act(5) }\n"
                   "task arm(kind: gun, why: text) { new: other() when a; take: do { note(3); draw(kind, why) } }\n"
                   "task root { new: other() when a; go: do { act(1); note(2); arm(rifle, \"war\") } }\n");
    assert_ok(wits_finish(scene.world, scene.ticket, WITS_SUCCESS));
    expect_step(&scene, TICK, "do note(2); do note(3); start draw(rifle, \"war\")");
    assert_int_equal(info_of(&scene).serial, 1);
    close_scene(&scene);
}

TEST(a_reload_that_takes_a_branch_away_makes_a_new_plan) {
    const char *before = "task root { go: do { act(1); next() } }\ntask next { old: act(2) }\n";
    const char *const afters[] = {
        "task root { other: act(3) }",
        "task root { go: do { act(3); next() } }\ntask next { new: act(2) }",
        "task root { go: next() }\ntask next { old: act(3) }",
        "task root { go: for k = 3 { act(k); next() } }\ntask next { old: act(2) }",
        "behavior root { act(3) }",
    };
    for (size_t i = 0; i < COUNT_OF(afters); i++) {
        scene_t scene = open_scene(before);
        expect_step(&scene, TICK, "start act(1)");
        reload(&scene, afters[i]);
        expect_step(&scene, TICK, "cancel act; start act(3)");
        close_scene(&scene);
    }
}

static wits_entity shift_entity(void *context, wits_entity entity) {
    (void)context;
    return entity + 100;
}

TEST(a_load_renames_the_entities_in_a_plan_and_in_one_being_made) {
    for (uint32_t budget = 0; budget < 2; budget++) {
        scene_t scene = open_scene("behavior root { plan go() every 1h }\n"
                                   "task go { only: for who = foe { wait 1s; attack(who) } }\n"
                                   "task attack(who: entity) { only: hit(who) }\n");
        assert_ok(wits_set_budget(scene.world, &(wits_budget){sizeof(wits_budget), 2 * budget, .quota = 1}));
        set_foe(&scene, 7);
        expect_step(&scene, TICK, "");
        expect_step(&scene, TICK, "");
        assert_int_equal(info_of(&scene).serial, !budget);
        text_t save = save_of(scene.world);
        assert_ok(wits_load(scene.world, save.bytes, save.length,
                            &(wits_load_desc){sizeof(wits_load_desc), .remap = shift_entity}));
        clear(&save);
        const char *requests = "";
        for (int i = 0; !*requests && i < 200; i++) requests = step_text(scene.world, scene.program, TICK, NULL);
        assert_string_equal(requests, "start hit(#107)");
        close_scene(&scene);
    }
}

TEST(a_morph_carries_the_plan_into_a_tree_with_other_branches) {
    scene_t scene = open_scene("task root { go: do { act(1); next() } }\ntask next { old: act(2) }\n"
                               "character other : someone { new: insert act(3) before root.go when a }\n");
    expect_step(&scene, TICK, "start act(1)");
    assert_ok(wits_morph(scene.world, id_of(scene.program, WITS_KIND_CHARACTER, "other"), &scene.agent, 1, 0));
    expect_step(&scene, TICK, "");
    assert_ok(wits_finish(scene.world, scene.ticket, WITS_SUCCESS));
    expect_step(&scene, TICK, "start act(2)");
    set_flag(&scene, "a", true);
    expect_step(&scene, PERIOD, "cancel act; start act(3)");
    close_scene(&scene);
}

TEST(a_damaged_save_of_a_plan_and_a_search_does_no_harm) {
    scene_t scene = open_scene(BUSY);
    expect_step(&scene, TICK, "start act(1)");
    assert_ok(wits_set_budget(scene.world, &(wits_budget){sizeof(wits_budget), 4, .quota = 2}));
    set_flag(&scene, "a", true);
    for (int i = 0; i < 3; i++) expect_step(&scene, PERIOD, "");
    text_t save = save_of(scene.world);
    uint8_t *bytes = (uint8_t *)save.bytes;
    uint32_t loaded = 0;
    for (size_t i = 0; i < 2 * (save.length - PREAMBLE_SIZE - CHECKSUM_SIZE); i++) {
        uint8_t *byte = bytes + PREAMBLE_SIZE + i / 2, before = *byte;
        *byte = (uint8_t)(i % 2 ? before ^ 1 : before + 0x42);
        wits_seal(bytes, save.length, FORMAT_SAVE);
        wits_status status = wits_load(scene.world, bytes, save.length, NULL);
        assert_true(status == WITS_OK || status == WITS_ERROR_DATA);
        loaded += !status;
        for (int step = 0; !status && step < 12; step++) {
            wits_get_plan(scene.world, scene.agent, &(wits_plan_info){.size = sizeof(wits_plan_info)}, NULL, 0, 0);
            assert_ok(wits_step(scene.world, PERIOD));
            finish_all(scene.world);
        }
        *byte = before;
    }
    assert_true(loaded > 500);
    clear(&save);
    close_scene(&scene);
}

RUN_TESTS(CASE(a_reload_keeps_a_plan_whose_branches_are_still_there),
          CASE(a_reload_that_takes_a_branch_away_makes_a_new_plan),
          CASE(a_load_renames_the_entities_in_a_plan_and_in_one_being_made),
          CASE(a_morph_carries_the_plan_into_a_tree_with_other_branches),
          CASE(a_damaged_save_of_a_plan_and_a_search_does_no_harm))
