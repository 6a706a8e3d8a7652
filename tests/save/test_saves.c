// Saving and loading with the same program: nothing is lost, and no damage or failure does harm.
#include "base/format.h"
#include "support/crowd.h"

TEST(a_loaded_world_goes_on_as_the_saved_one_did) {
    for (uint64_t seed = 1; seed <= ROUNDS(60); seed++) {
        wits_program *program, *again;
        assert_ok(compile_crowd(seed, NULL, &program));
        assert_ok(compile_crowd(seed, NULL, &again));
        wits_world *world = make_world(program, 0, NULL), *other = make_world(again, 0, NULL);
        assert_ok(start_crowd(world, program, 91));
        for (int round = 0; round < 3; round++) {
            assert_ok(play_crowd(world, program, 9));
            text_t save = save_of(world);
            assert_ok(wits_load(other, save.bytes, save.length, NULL));
            assert_string_equal(wits_load_report(other), "");
            assert_int_equal(hash_of(other), hash_of(world));
            // The reminders are read, and the world's own requests stay.
            assert_ok(wits_reload(world, program));
            assert_int_equal(hash_of(other), hash_of(world));
            requests_text(world, program, NULL);
            requests_text(other, again, NULL);
            assert_ok(play_crowd(world, program, 12));
            assert_ok(play_crowd(other, again, 12));
            assert_int_equal(hash_of(other), hash_of(world));
            clear(&save);
        }
        wits_world_destroy(world);
        wits_world_destroy(other);
        wits_program_destroy(program);
        wits_program_destroy(again);
    }
}

static wits_entity add_hundred(void *context, wits_entity entity) {
    (void)context;
    return entity + 100;
}

TEST(entities_are_remapped_and_the_game_learns_what_to_resume) {
    wits_program *program = compile_text("fact foe: entity; fact friends: list(entity, 2); action chase(who: entity); "
                                         "action idle(); action sing(song: text)\n"
                                         "behavior m { parallel { priority { chase(foe) cooldown 9s per foe; idle() }; "
                                         "sing(\"la\") } }; character c { runs m }");
    wits_world *world = make_world(program, 0, NULL), *other = make_world(program, 0, NULL);
    wits_agent agent = spawn_one(world, program, "c");
    wits_id foe = id_of(program, WITS_KIND_FACT, "foe"), friends = id_of(program, WITS_KIND_FACT, "friends");
    wits_value entities[] = {{WITS_TYPE_ENTITY, .entity = 5}, {WITS_TYPE_ENTITY}}, value;
    wits_request first, request;
    assert_ok(wits_set_name(world, agent, "Ann"));
    assert_ok(wits_set(world, foe, agent, entities));
    assert_ok(wits_set(world, friends, agent, &(wits_value){WITS_TYPE_LIST, 2, .items = entities}));
    assert_ok(wits_step(world, 1));
    assert_int_equal(wits_read_requests(world, &first, sizeof first, 1), 1);
    text_t save = save_of(world);
    assert_ok(wits_load(other, save.bytes, save.length, &(wits_load_desc){sizeof(wits_load_desc), NULL, add_hundred}));
    // The start that was never read is still a start.
    assert_int_equal(wits_read_requests(other, &request, sizeof request, 1), 1);
    assert_true(request.kind == WITS_REQUEST_START && !strcmp(request.arguments->text, "la"));
    assert_int_equal(wits_read_requests(other, &request, sizeof request, 1), 1);
    assert_true(request.kind == WITS_REQUEST_RESUME && request.ticket == first.ticket && request.entity == 142 &&
                request.arguments->entity == 105);
    assert_ok(wits_get(other, friends, agent, &value));
    assert_true(value.items[0].entity == 105 && value.items[1].entity == 0);
    wits_agent_info info = {sizeof info};
    assert_ok(wits_next_agent(other, 0, &info));
    assert_true(info.agent == agent && info.entity == 142 && !strcmp(info.name, "Ann"));
    assert_int_equal(wits_next_agent(other, agent, &info), WITS_ERROR_NOT_FOUND);

    // The cooldown follows its entity through another load.
    assert_ok(wits_finish(other, first.ticket, WITS_FAILURE));
    assert_string_equal(step_text(other, program, 1, NULL), "start idle");
    clear(&save);
    save = save_of(other);
    assert_ok(wits_load(world, save.bytes, save.length, &(wits_load_desc){sizeof(wits_load_desc), NULL, add_hundred}));
    assert_string_equal(step_text(world, program, 8 * WITS_SECOND, NULL), "resume idle; resume sing(\"la\")");
    assert_string_equal(step_text(world, program, WITS_SECOND, NULL), "cancel idle; start chase(#205)");
    clear(&save);
    wits_world_destroy(world);
    wits_world_destroy(other);
    wits_program_destroy(program);
}

typedef struct scene_t {
    wits_program *program;
    wits_world *world;
    text_t save;
    uint64_t hash;
} scene_t;

// The world has moved on since the save.
static scene_t make_scene(const wits_allocator *allocator) {
    scene_t scene;
    assert_ok(compile_crowd(3, NULL, &scene.program));
    assert_ok(
        wits_world_create(&(wits_world_desc){sizeof(wits_world_desc), .program = scene.program, .allocator = allocator},
                          &scene.world, NULL));
    assert_ok(start_crowd(scene.world, scene.program, 12));
    assert_ok(play_crowd(scene.world, scene.program, 40));
    assert_ok(wits_step(scene.world, WITS_SECOND));
    scene.save = save_of(scene.world);
    assert_ok(play_crowd(scene.world, scene.program, 3));
    scene.hash = hash_of(scene.world);
    return scene;
}

static void free_scene(scene_t *scene) {
    clear(&scene->save);
    wits_world_destroy(scene->world);
    wits_program_destroy(scene->program);
}

static void expect_refusal(scene_t *scene, size_t size, const char *cause) {
    void *exact = memcpy(malloc(size + !size), scene->save.bytes, size); // so that a sanitizer sees any overrun
    wits_status status = wits_load(scene->world, exact, size, NULL);
    assert_true(status == WITS_ERROR_DATA || status == WITS_ERROR_VERSION);
    assert_contains(wits_world_error(scene->world), cause);
    assert_int_equal(hash_of(scene->world), scene->hash);
    free(exact);
}

TEST(a_damaged_save_is_refused_by_its_cause_and_changes_nothing) {
    scene_t scene = make_scene(NULL);
    for (size_t at = 0; at < scene.save.length; at++) {
        expect_refusal(&scene, at, at ? "cut short" : "empty");
        scene.save.bytes[at] ^= 0x40;
        expect_refusal(&scene, scene.save.length, "damaged");
        scene.save.bytes[at] ^= 0x40;
    }
    scene.save.bytes[MAGIC_SIZE]++;
    expect_refusal(&scene, scene.save.length, "version 2, from a newer Wits");
    memcpy(scene.save.bytes, "WITSNAV\n", MAGIC_SIZE);
    expect_refusal(&scene, scene.save.length, "this is a Wits navmesh, not a save");
    free_scene(&scene);
}

TEST(a_right_checksum_does_not_excuse_wrong_contents) {
    scene_t scene = make_scene(NULL);
    uint8_t *bytes = (uint8_t *)scene.save.bytes;
    uint32_t loaded = 0, refused = 0;
    for (size_t i = 0; i < 3 * (scene.save.length - PREAMBLE_SIZE - CHECKSUM_SIZE); i++) {
        uint8_t *byte = bytes + PREAMBLE_SIZE + i / 3, before = *byte;
        *byte = (uint8_t[]){before ^ 1, 0, before + 0x42}[i % 3];
        wits_seal(bytes, scene.save.length, FORMAT_SAVE);
        wits_status status = wits_load(scene.world, bytes, scene.save.length, NULL);
        assert_true(status == WITS_OK || status == WITS_ERROR_DATA);
        ++*(status ? &refused : &loaded);
        for (int step = 0; !status && step < 3; step++) {
            hash_of(scene.world);
            assert_ok(wits_step(scene.world, WITS_SECOND));
            for (wits_request request; wits_read_requests(scene.world, &request, sizeof request, 1);)
                wits_finish(scene.world, request.ticket, WITS_SUCCESS);
        }
        *byte = before;
    }
    assert_true(loaded > 500 && refused > 500);
    free_scene(&scene);
}

TEST(each_allocation_of_a_save_a_load_and_a_reload_may_fail) {
    counted_t counted;
    counted_init(&counted);
    scene_t scene = make_scene(&counted.allocator);
    wits_program *other = compile_after(
        scene.program,
        "action act(node: int, value: int); behavior main { act(1, 1) }; character someone { runs main }");
    for (int call = 0; call < 3; call++) {
        for (size_t fail_at = 1;; fail_at++) {
            uint64_t size;
            counted.fail_at = counted.allocations + fail_at;
            wits_status status = call == 0   ? wits_save(scene.world, NULL, 0, &size)
                                 : call == 1 ? wits_load(scene.world, scene.save.bytes, scene.save.length, NULL)
                                             : wits_reload(scene.world, other);
            assert_int_equal(status, counted.allocations < counted.fail_at ? WITS_OK : WITS_ERROR_MEMORY);
            if (!status) break;
            assert_int_equal(hash_of(scene.world), scene.hash);
        }
        counted.fail_at = 0;
        scene.hash = hash_of(scene.world);
    }
    free_scene(&scene);
    wits_program_destroy(other);
    assert_int_equal(counted.live_bytes, 0);
}

RUN_TESTS(CASE(a_loaded_world_goes_on_as_the_saved_one_did),
          CASE(entities_are_remapped_and_the_game_learns_what_to_resume),
          CASE(a_damaged_save_is_refused_by_its_cause_and_changes_nothing),
          CASE(a_right_checksum_does_not_excuse_wrong_contents),
          CASE(each_allocation_of_a_save_a_load_and_a_reload_may_fail))
