// Swaps and morphs: against a reload, against arithmetic, and across every way of running and keeping a world.
#include "support/game.h"
#include "support/recording.h"
#include "support/reload.h"
#include "wits/handlers.h"

#define BEAT (WITS_SECOND / 4)

// ---- A family of characters, whose trees are random edits of one

enum { KINDS = 5 };

static const char family_base[] =
    "fact x: int; action work(n: int); action enter(n: int) instant; action leave(n: int) instant\n"
    "params p { pace: int = 1; lasts: duration = 1s; is_bold: bool }\n"
    "behavior held(n: int) { enter(n); work(n); on exit { leave(n) } }\n"
    "behavior one { held(1) }; behavior two { held(2); held(3) }\n"
    "handler trick { one, two; idle: wait p.lasts }\n"
    "behavior chore { first: held(4); trick(); work(p.pace); work(5) }\n"
    "behavior mind { parallel { priority {\n"
    "    top: held(6) while x == 1 cooldown 2s; mid: chore() while x >= 2 or p.is_bold; low: held(7) }\n"
    "  side: repeat { held(8) timeout p.lasts }\n"
    "  whim: repeat { wait until x == 3; RULE; wait until x != 3 } } }\n"
    "character base { runs mind }; character stranger { runs chore }; object statue\n";

static void write_family(text_t *source, uint64_t seed, const char *rule) {
    static const char *const changes[] = {"insert work(9) before first",
                                          "replace low with sequence { held(7); held(10) }",
                                          "remove top",
                                          "trick = two",
                                          "p.pace = 40",
                                          "p.is_bold = true",
                                          "replace first with held(4) timeout 2s",
                                          "p.lasts = 3s",
                                          "remove side"};
    const char *hole = strstr(family_base, "RULE");
    append(source, "%.*s%s%s", (int)(hole - family_base), family_base, rule, hole + 4);
    for (int kind = 0; kind < KINDS; kind++) {
        append(source, "character kind%d : base {\n", kind);
        for (uint32_t i = 0; i < COUNT_OF(changes); i++) {
            if (!pick(&seed, 3)) append(source, "%s\n", changes[i]);
        }
        append(source, "}\n");
    }
}

static const char *pick_kind(uint64_t *random) {
    static const char *const names[] = {"kind0", "kind1", "kind2", "kind3", "kind4", "stranger", "statue"};
    return names[pick(random, COUNT_OF(names))];
}

static void set_x(wits_world *world, const wits_program *program, wits_agent agent, int32_t x) {
    assert_ok(wits_set_ints(world, id_of(program, WITS_KIND_FACT, "x"), &agent, &x, 1));
}

static wits_program *compile_with_hero(const wits_program *previous, const text_t *family, const char *kind) {
    text_t source = {0};
    append(&source, "%scharacter hero : %s", family->bytes, kind);
    wits_program *program = compile_after(previous, source.bytes);
    clear(&source);
    return program;
}

// One agent morphs, while another's character is rewritten under it. A step of no length lets both act at one time.
TEST(a_morph_ends_as_a_reload_would) {
    uint32_t kept = 0, halted = 0;
    for (uint64_t seed = 1; seed <= 30; seed++) {
        uint64_t random = seed;
        text_t family = {0}, told = {0};
        write_family(&family, seed, "succeed");
        wits_program *fixed = compile_text(family.bytes), *edited = compile_with_hero(NULL, &family, "kind0");
        wits_world *worlds[] = {make_world(fixed, 0, NULL), make_world(edited, 0, NULL)};
        wits_agent agent = spawn_one(worlds[0], fixed, "kind0");
        assert_int_equal(spawn_one(worlds[1], edited, "hero"), agent);
        wits_ticket ticket = 0;
        for (int step = 0; step < 80; step++) {
            bool changes = !pick(&random, 6), finishes = !changes && !pick(&random, 3);
            int32_t x = !changes && !pick(&random, 4) ? (int32_t)pick(&random, 4) : -1;
            if (changes) {
                const char *kind = pick_kind(&random);
                wits_program *next = compile_with_hero(edited, &family, kind);
                assert_ok(wits_morph(worlds[0], id_of(fixed, WITS_KIND_CHARACTER, kind), &agent, 1, 0));
                assert_ok(wits_reload(worlds[1], next));
                wits_program_destroy(edited);
                edited = next;
            }
            for (int i = 0; i < 2; i++) {
                if (x >= 0) set_x(worlds[i], i ? edited : fixed, agent, x);
                if (finishes) wits_finish(worlds[i], ticket, WITS_SUCCESS);
            }
            clear(&told);
            append(&told, "%s", step_text(worlds[0], fixed, changes ? 0 : BEAT, &ticket));
            assert_string_equal(text_in(&told), step_text(worlds[1], edited, changes ? 0 : BEAT, NULL));
            kept += changes && !told.length;
            halted += changes && strstr(text_in(&told), "leave");
        }
        for (int i = 0; i < 2; i++) wits_world_destroy(worlds[i]);
        wits_program_destroy(fixed);
        wits_program_destroy(edited);
        clear(&family);
        clear(&told);
    }
    assert_true(kept > 20 && halted > 20);
}

// ---- A crowd of them

enum { CROWD = 150 };

typedef enum way_t { PLAINLY, NEVER_SLEEPING, ON_THREADS, RECORDED, THROUGH_SAVES, WITH_ROLLBACKS, WAYS } way_t;

typedef struct throng_t {
    const wits_program *program;
    wits_world *world;
    wits_agent agents[CROWD];
    int open; // entries that have not been left
} throng_t;

static void meddle(throng_t *throng, uint64_t *random) {
    wits_agent *agent = &throng->agents[pick(random, CROWD)];
    uint32_t choice = pick(random, 4), what = pick(random, 4);
    wits_id into = id_of(throng->program, WITS_KIND_CHARACTER, pick_kind(random));
    if (what == 0)
        assert_ok(wits_morph(throng->world, into, agent, 1, BEAT * 3 * choice));
    else if (what == 1)
        assert_ok(wits_swap_handler(throng->world, id_of(throng->program, WITS_KIND_PARAMETER, "handler.trick"), agent,
                                    choice < 3 ? &choice : NULL, 1));
    else
        set_x(throng->world, throng->program, *agent, (int32_t)choice);
}

static void answer_requests(throng_t *throng, uint64_t *random) {
    wits_request request;
    while (wits_read_requests(throng->world, &request, sizeof request, 1)) {
        if (request.kind == WITS_REQUEST_START && pick(random, 2))
            wits_finish(throng->world, request.ticket, WITS_SUCCESS);
        throng->open += request.action == id_of(throng->program, WITS_KIND_ACTION, "enter");
        throng->open -= request.action == id_of(throng->program, WITS_KIND_ACTION, "leave");
    }
}

static void keep_and_bring_back(throng_t *throng, way_t way, uint64_t random) {
    if (way == THROUGH_SAVES) {
        text_t save = save_of(throng->world);
        assert_ok(wits_load(throng->world, save.bytes, save.length, NULL));
        clear(&save);
    }
    if (way != WITH_ROLLBACKS) return;
    wits_snapshot *snapshot = NULL;
    assert_ok(wits_snapshot_take(throng->world, &snapshot));
    for (int i = 0; i < 20; i++) meddle(throng, &random);
    assert_ok(wits_step(throng->world, WITS_SECOND));
    assert_ok(wits_snapshot_restore(throng->world, snapshot));
    wits_snapshot_destroy(snapshot);
}

static uint64_t play_crowd(const wits_program *program, way_t way, uint64_t random, const wits_jobs *jobs) {
    throng_t throng = {program, .world = make_world(program, way == NEVER_SLEEPING ? WITS_WORLD_NO_SLEEP : 0,
                                                    way == ON_THREADS ? jobs : NULL)};
    text_t file = {0};
    if (way == RECORDED) record_into(throng.world, &file);
    for (int i = 0; i < CROWD; i++) throng.agents[i] = spawn_one(throng.world, program, pick_kind(&random));
    uint64_t hash = 0;
    for (int step = 0; step < 60; step++) {
        for (int i = 0; i < 40; i++) meddle(&throng, &random);
        if (step % 5 == 0) keep_and_bring_back(&throng, way, ~random);
        assert_ok(wits_step(throng.world, BEAT));
        answer_requests(&throng, &random);
        hash = hash_word(hash, hash_of(throng.world));
    }
    assert_true(throng.open > 0);
    for (int i = 0; i < CROWD; i++) assert_ok(wits_despawn(throng.world, throng.agents[i]));
    answer_requests(&throng, &random);
    assert_int_equal(throng.open, 0);
    wits_world_destroy(throng.world);
    clear(&file);
    return hash;
}

TEST(every_way_of_running_gives_one_hash_and_all_clean_up_is_done) {
    static const char *const rules[] = {"succeed", "swap trick to two", "morph into kind1 over 2s"};
    wits_pool *pool;
    assert_ok(wits_pool_create(3, NULL, &pool));
    for (uint64_t seed = 0; seed < COUNT_OF(rules); seed++) {
        text_t family = {0};
        write_family(&family, seed + 1, rules[seed]);
        wits_program *program = compile_text(family.bytes);
        uint64_t expected = play_crowd(program, PLAINLY, seed, NULL);
        for (way_t way = PLAINLY + 1; way < WAYS; way++)
            require(play_crowd(program, way, seed, wits_pool_jobs(pool)) == expected, "way %d differs", (int)way);
        wits_program_destroy(program);
        clear(&family);
    }
    wits_pool_destroy(pool);
}

// ---- One agent

static const char cast[] =
    "action a(); action b(); memory kept: int = 1\n"
    "params p { size: float = 10; count: int = -4; rest: duration = 1s; home: vec3; is_bold: bool; own: float }\n"
    "handler deed { a, b }; behavior mind { deed() when p.size > 0 }\n"
    "character lamb { runs mind }\n"
    "character lion : lamb { deed = b; kept = 2\n"
    "  p { size = 30; count = 4; rest = 5s; home = vec3(8, 0, -4); is_bold = true; own = 9 } }\n";

typedef struct scene_t {
    wits_program *program;
    wits_world *world;
    wits_agent agent;
} scene_t;

static scene_t open_scene(void) {
    scene_t scene = {.program = compile_text(cast)};
    scene.world = make_world(scene.program, 0, NULL);
    scene.agent = spawn_one(scene.world, scene.program, "lamb");
    return scene;
}

static void close_scene(const scene_t *scene) {
    wits_world_destroy(scene->world);
    wits_program_destroy(scene->program);
}

static void morph_into(const scene_t *scene, const char *name, int seconds) {
    assert_ok(wits_morph(scene->world, id_of(scene->program, WITS_KIND_CHARACTER, name), &scene->agent, 1,
                         seconds * WITS_SECOND));
}

static wits_value value_of(const scene_t *scene, const char *name) {
    wits_value value;
    wits_kind kind = strchr(name, '.') ? WITS_KIND_PARAMETER : WITS_KIND_MEMORY;
    assert_ok(wits_get(scene->world, id_of(scene->program, kind, name), scene->agent, &value));
    return value;
}

static wits_morph_info morph_now(const scene_t *scene) {
    wits_morph_info info = {.size = sizeof info};
    assert_ok(wits_get_morph(scene->world, scene->agent, &info));
    return info;
}

TEST(numbers_slide_and_the_rest_change_one_at_a_time) {
    scene_t scene = open_scene();
    wits_id lion = id_of(scene.program, WITS_KIND_CHARACTER, "lion");
    assert_ok(wits_set(scene.world, id_of(scene.program, WITS_KIND_PARAMETER, "p.own"), scene.agent, FLOAT_VALUE(2)));
    for (int second = 1; second <= 8; second++) {
        morph_into(&scene, "lion", 8);
        const char *told = step_text(scene.world, scene.program, WITS_SECOND, NULL);
        assert_string_equal(told, second == 1 ? "start a" : second == 6 ? "cancel a; start b" : "");
        assert_true(value_of(&scene, "p.size").number == 10 + 2.5 * second);
        assert_int_equal(value_of(&scene, "p.count").integer, second - 4);
        assert_int_equal(value_of(&scene, "p.rest").integer, WITS_SECOND + WITS_SECOND / 2 * second);
        assert_true(value_of(&scene, "p.home").vector.z == -0.5f * (float)second);
        assert_int_equal(value_of(&scene, "p.is_bold").integer, second >= 3);
        assert_true(value_of(&scene, "p.own").number == 2 && value_of(&scene, "kept").integer == 1);
        assert_int_equal(second < 8 ? morph_now(&scene).into : morph_now(&scene).character, lion);
        assert_true(morph_now(&scene).progress == (float)(second % 8) / 8);
    }
    close_scene(&scene);
}

TEST(a_morph_turns_from_where_it_is_and_ends_if_its_goal_goes) {
    scene_t scene = open_scene();
    morph_into(&scene, "lion", 4);
    assert_ok(wits_step(scene.world, 2 * WITS_SECOND));
    morph_into(&scene, "lamb", 10);
    assert_true(value_of(&scene, "p.size").number == 20);
    assert_ok(wits_step(scene.world, 5 * WITS_SECOND));
    assert_true(value_of(&scene, "p.size").number == 15);
    morph_into(&scene, "lion", 10);
    text_t source = {0};
    append(&source, "%.*scharacter goat", (int)(strstr(cast, "character lion") - cast), cast);
    reload_as(scene.world, &scene.program, source.bytes);
    assert_true(value_of(&scene, "p.size").number == 10 && !morph_now(&scene).into);
    clear(&source);
    close_scene(&scene);
}

TEST(why_shows_the_morph_and_then_the_new_character) {
    scene_t scene = open_scene();
    text_t file = {0};
    record_into(scene.world, &file);
    assert_ok(wits_set_name(scene.world, scene.agent, "leo"));
    morph_into(&scene, "lion", 4);
    for (int step = 0; step < 5; step++) assert_ok(wits_step(scene.world, WITS_SECOND));
    assert_ok(wits_record_stop(scene.world));
    const char *text = why_in(&file, "leo", 1, NULL);
    assert_contains(text, "leo (lamb) after step 1, at 1 s, 25% of the way to lion");
    assert_contains(text, "b: deed is filled by a");
    assert_contains(text, "p.size = 15, from its morph into lion");
    text = why_in(&file, "leo", 5, NULL);
    assert_contains(text, "leo (lion) after step 5, at 5 s, asleep");
    assert_contains(text, "handler.deed = b, from character lion");
    close_scene(&scene);
    clear(&file);
}

TEST(bad_rows_are_skipped_and_named) {
    scene_t scene = open_scene();
    wits_handler handler = {.size = sizeof handler};
    assert_int_equal(wits_get_handler(scene.program, 1, &handler), WITS_ERROR_NOT_FOUND);
    assert_ok(wits_get_handler(scene.program, 0, &handler));
    assert_true(!strcmp(handler.name, "deed") && handler.choice_count == 2 && !strcmp(handler.choices[1], "b"));
    wits_agent agents[] = {scene.agent, 12345, scene.agent};
    assert_int_equal(wits_swap_handler(scene.world, handler.id, agents, (uint32_t[]){2, 0, 1}, 3), WITS_ERROR_ARGUMENT);
    assert_string_equal(wits_world_error(scene.world), "row 0 was skipped: the handler has no such choice");
    assert_string_equal(step_text(scene.world, scene.program, BEAT, NULL), "start b");
    wits_id size = id_of(scene.program, WITS_KIND_PARAMETER, "p.size");
    wits_id lion = id_of(scene.program, WITS_KIND_CHARACTER, "lion");
    assert_int_equal(wits_swap_handler(scene.world, size, agents, NULL, 1), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_morph(scene.world, size, agents, 1, 0), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_morph(scene.world, lion, agents, 1, -1), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_morph(scene.world, lion, agents + 1, 2, INT64_MAX), WITS_ERROR_STALE);
    assert_ok(wits_step(scene.world, BEAT));
    assert_int_equal(morph_now(&scene).into, lion);
    close_scene(&scene);
}

TEST(any_allocation_of_a_morph_may_fail) {
    text_t family = {0};
    write_family(&family, 1, "swap trick to two");
    wits_program *program = compile_text(family.bytes);
    for (size_t failing = 1, needed = 1; failing <= needed; failing++) {
        counted_t counted;
        counted_init(&counted);
        wits_world *world;
        wits_world_desc desc = {sizeof desc, .program = program, .allocator = &counted.allocator};
        assert_ok(wits_world_create(&desc, &world, NULL));
        wits_agent agent = spawn_one(world, program, "stranger");
        assert_ok(wits_step(world, BEAT));
        size_t before = counted.allocations;
        counted.fail_at = before + failing;
        wits_status status = wits_morph(world, id_of(program, WITS_KIND_CHARACTER, "kind1"), &agent, 1, BEAT);
        if (!status) status = wits_step(world, BEAT);
        assert_int_equal(status, counted.allocations >= counted.fail_at ? WITS_ERROR_MEMORY : WITS_OK);
        needed += status != WITS_OK;
        wits_world_destroy(world);
        assert_int_equal(counted.live_bytes, 0);
    }
    wits_program_destroy(program);
    clear(&family);
}

RUN_TESTS(CASE(a_morph_ends_as_a_reload_would), CASE(every_way_of_running_gives_one_hash_and_all_clean_up_is_done),
          CASE(numbers_slide_and_the_rest_change_one_at_a_time),
          CASE(a_morph_turns_from_where_it_is_and_ends_if_its_goal_goes),
          CASE(why_shows_the_morph_and_then_the_new_character), CASE(bad_rows_are_skipped_and_named),
          CASE(any_allocation_of_a_morph_may_fail))
