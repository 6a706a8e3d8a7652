// Relations and daemons at their edges: the scenes, the C API, limits, sleep, reloads, `why` and lack of memory.
#include "support/command.h"
#include "support/game.h"
#include "support/hardship.h"
#include "support/outcome.h"
#include "support/recording.h"
#include "wits/chain.h"
#include "wits/relations.h"
#include "wits/slices.h"

enum { STEP = 25000, MOST_ROWS = 1024 };

typedef struct scene_t {
    wits_program *program;
    wits_world *world;
    wits_agent agent;
} scene_t;

static scene_t open_scene(const char *source) {
    scene_t scene = {.program = compile_text(source)};
    scene.world = make_world(scene.program, 0, NULL);
    scene.agent = spawn_one(scene.world, scene.program, "hero");
    return scene;
}

static void close_scene(scene_t scene) {
    wits_world_destroy(scene.world);
    wits_program_destroy(scene.program);
}

static const char *step(scene_t scene) {
    return step_text(scene.world, scene.program, STEP, NULL);
}

static wits_id relation(scene_t scene, const char *name) {
    return id_of(scene.program, WITS_KIND_RELATION, name);
}

// The values, each followed by a space.
static const char *rows_text(scene_t scene, const char *name) {
    wits_info info = {.size = sizeof info};
    wits_value values[64];
    uint32_t count;
    assert_ok(wits_inspect(scene.program, relation(scene, name), &info));
    assert_ok(wits_get_rows(scene.world, relation(scene, name), scene.agent, values, 16, &count));
    text_t text = {0};
    for (uint32_t i = 0; i < count * info.argument_count; i++) {
        append_value(&text, &values[i]);
        append(&text, " ");
    }
    const char *kept = text_of("%s", text_in(&text));
    clear(&text);
    return kept;
}

// The rows 0, 1 and so on, of a relation of one int.
static wits_status count_up(scene_t scene, const char *name, uint32_t count) {
    static wits_value values[MOST_ROWS + 1];
    for (uint32_t i = 0; i < count; i++) values[i] = *INT_VALUE(i);
    return wits_set_rows(scene.world, relation(scene, name), &scene.agent, &count, 1, values);
}

static uint32_t thought_in_step(scene_t scene) {
    wits_stats stats = {.size = sizeof stats};
    step(scene);
    assert_ok(wits_world_stats(scene.world, &stats));
    return stats.thought;
}

TEST(the_scenes_pass) {
    assert_true(passes_in("relations/scenes.wits") >= 13);
}

TEST(the_game_writes_all_or_nothing) {
    scene_t scene = open_scene("relation pack(item: text, weight: float); relation total(sum: int); fact hp: int\n"
                               "daemon sums { add total(pack.count) }; character hero");
    wits_id pack = relation(scene, "pack");
    wits_value rope = {WITS_TYPE_TEXT, .text = "rope"}, lamp = {WITS_TYPE_TEXT, .text = "lamp"};
    wits_value values[] = {lamp, *FLOAT_VALUE(1), rope, *FLOAT_VALUE(2), lamp, *FLOAT_VALUE(3), rope, *FLOAT_VALUE(2)};
    wits_agent agents[] = {scene.agent + 1, scene.agent};
    assert_int_equal(wits_set_rows(scene.world, pack, agents, (uint32_t[]){1, 3}, 2, values), WITS_ERROR_STALE);
    assert_string_equal(rows_text(scene, "pack"), "\"rope\" 2 \"lamp\" 3 ");

    uint64_t hash = hash_of(scene.world);
    agents[0] = scene.agent;
    values[7] = rope;
    assert_int_not_equal(wits_set_rows(scene.world, pack, agents, (uint32_t[]){1, 3}, 2, values), WITS_OK);
    assert_contains(wits_world_error(scene.world), "weight");
    assert_int_equal(count_up(scene, "total", 1), WITS_ERROR_ARGUMENT);
    assert_contains(wits_world_error(scene.world), "only the daemon 'sums'");
    assert_int_equal(
        wits_set_rows(scene.world, id_of(scene.program, WITS_KIND_FACT, "hp"), agents, &(uint32_t){0}, 1, NULL),
        WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_set_rows(scene.world, pack, agents, &(uint32_t){1}, 1, NULL), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_set_rows(scene.world, pack, agents, NULL, 1, values), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_set_rows(NULL, pack, agents, &(uint32_t){1}, 1, values), WITS_ERROR_ARGUMENT);
    assert_int_equal(hash_of(scene.world), hash);

    uint32_t count;
    values[2] = *INT_VALUE(7);
    assert_ok(wits_get_rows(scene.world, pack, scene.agent, values, 1, &count));
    assert_true(count == 2 && values[1].number == 2 && values[2].integer == 7);
    assert_int_equal(wits_get_rows(scene.world, pack, 0, NULL, 0, &count), WITS_ERROR_STALE);
    assert_int_equal(wits_get_rows(scene.world, pack, scene.agent, NULL, 1, &count), WITS_ERROR_ARGUMENT);
    assert_ok(wits_set_rows(scene.world, pack, agents, &(uint32_t){0}, 1, NULL));
    assert_string_equal(rows_text(scene, "pack"), "");

    wits_value same[] = {lamp, *FLOAT_VALUE(1), lamp, *FLOAT_VALUE(1), rope, *FLOAT_VALUE(2)};
    wits_agent all[] = {spawn_one(scene.world, scene.program, "hero"), 0, scene.agent};
    assert_int_equal(wits_set_same_rows(scene.world, pack, all, 3, same, 3), WITS_ERROR_STALE);
    assert_int_equal(wits_set_same_rows(scene.world, pack, all, 3, NULL, 1), WITS_ERROR_ARGUMENT);
    assert_string_equal(rows_text(scene, "pack"), "\"lamp\" 1 \"rope\" 2 ");
    assert_ok(wits_get_rows(scene.world, pack, all[0], NULL, 0, &count));
    assert_int_equal(count, 2);
    close_scene(scene);
}

static void assert_why(scene_t scene, const char *part) {
    text_t file = {0};
    assert_ok(wits_set_name(scene.world, scene.agent, "ann"));
    record_into(scene.world, &file);
    step(scene);
    const char *text = stop_and_ask_why(scene.world, &file, "ann");
    assert_contains(text, part);
}

TEST(why_names_the_furthest_step_and_limits_hold) {
    scene_t scene = open_scene("relation n(value: int)\n"
                               "behavior b { selector {\n"
                               "  for first n(a), n(b), n(c) where a > 1 and a + b + c < 0 { wait }\n"
                               "  add n(-1) when n.count > 5\n"
                               "  wait 1ms\n"
                               "} }\n"
                               "character hero { runs b }");
    const char *const reasons[] = {"nothing fits n(a)", "a (0) > 1 is false", "a (0) > 1 is false",
                                   "a + b + c (2) < 0 is false"};
    for (uint32_t count = 0; count < COUNT_OF(reasons); count++) {
        assert_ok(count_up(scene, "n", count));
        assert_why(scene, reasons[count]);
        step(scene);
    }
    assert_int_equal(count_up(scene, "n", MOST_ROWS + 1), WITS_ERROR_LIMIT);
    assert_ok(count_up(scene, "n", MOST_ROWS));
    assert_why(scene, "too many bindings");
    step(scene);
    assert_why(scene, "n is full");
    assert_why(scene, "Relations:\n  n: (0), (1), (2), (3), (4), (5), (6), (7), and ");
    close_scene(scene);
}

TEST(why_shows_a_member_in_a_row_as_its_entity) {
    scene_t scene = open_scene("relation sent(who: member, post: int)\n"
                               "character man\n"
                               "dispatcher hero { leads man; on joined { add sent(sender, 3); add sent(nobody, 4) } }");
    wits_agent man;
    assert_ok(wits_spawn(scene.world, id_of(scene.program, WITS_KIND_CHARACTER, "man"), &(wits_entity){77}, &man, 1));
    assert_ok(wits_set_name(scene.world, man, "bob"));
    assert_ok(wits_join(scene.world, man, scene.agent));
    assert_why(scene, "  sent: (bob, 3), (none, 4)\n");
    close_scene(scene);
}

// ---- Sleep

static uint64_t work_in_steps(scene_t scene, uint32_t steps) {
    uint64_t work = 0;
    for (uint32_t i = 0; i < steps; i++) {
        wits_spent spent = {.size = sizeof spent};
        step(scene);
        assert_ok(wits_get_spent(scene.world, &spent));
        work += spent.work;
    }
    return work;
}

static void set_int(scene_t scene, wits_kind kind, const char *name, int value) {
    assert_ok(wits_set(scene.world, id_of(scene.program, kind, name), scene.agent, INT_VALUE(value)));
}

TEST(a_daemon_works_only_for_a_change_and_wakes_only_for_one) {
    scene_t scene = open_scene("relation n(value: int); relation big(value: int); fact least: int; fact other: int\n"
                               "params taste { most: int = 100 }; action go_to(n: int)\n"
                               "daemon sift { for each n(v) where v > least and v < taste.most { add big(v) }\n"
                               "  add big(-1) when now > 2s }\n"
                               "behavior b { for first big(v) { go_to(v) while big(v) } }; character hero { runs b }");
    assert_ok(wits_set_budget(scene.world, &(wits_budget){sizeof(wits_budget), .work = 1000000}));
    assert_ok(count_up(scene, "n", 4));
    assert_string_equal(step(scene), "start go_to(1)");
    uint64_t idle = work_in_steps(scene, 1);
    set_int(scene, WITS_KIND_FACT, "other", 1);
    assert_ok(count_up(scene, "n", 4));
    assert_int_equal(work_in_steps(scene, 3), 3 * idle);

    set_int(scene, WITS_KIND_FACT, "least", 1);
    assert_true(work_in_steps(scene, 1) > idle);
    assert_string_equal(step(scene), "start go_to(2)");
    set_int(scene, WITS_KIND_PARAMETER, "taste.most", 3);
    step(scene);
    assert_string_equal(rows_text(scene, "big"), "2 ");
    assert_ok(count_up(scene, "n", 9));
    assert_int_equal(thought_in_step(scene), 0);
    work_in_steps(scene, 80);
    assert_string_equal(rows_text(scene, "big"), "2 -1 ");
    close_scene(scene);
}

// ---- Reloading and loading

TEST(a_reload_matches_columns_by_name) {
    scene_t scene =
        open_scene("enum gun { pistol, rifle, sling }; relation weapon(kind: gun, range: int, age: int)\n"
                   "relation far(range: int); daemon d every 1h { for each weapon(_, r, _) { add far(r) } }\n"
                   "behavior b { add weapon(rifle, 30, 1); add weapon(sling, 5, 1); add weapon(rifle, 30, 2)\n"
                   "  add weapon(pistol, 10, 1); wait while not far(0) }; character hero { runs b }");
    step(scene);
    wits_program *old = scene.program;
    scene.program = compile_after(
        old, "enum gun { rifle, pistol }; relation weapon(range: float, ammo: int, kind: gun)\n"
             "relation far(range: int); daemon d every 1h { for each weapon(r, _, _) { add far(round(r) + 1) } }\n"
             "behavior b { wait while not far(0) }; character hero { runs b }");
    assert_ok(wits_reload(scene.world, scene.program));
    wits_program_destroy(old);
    assert_contains(wits_load_report(scene.world), "relation weapon");
    assert_string_equal(rows_text(scene, "weapon"), "30 0 rifle 10 0 pistol ");
    step(scene);
    assert_string_equal(rows_text(scene, "far"), "31 11 ");
    close_scene(scene);
}

// ---- Memory

static wits_status play_within(const wits_program *program, counted_t *counted, size_t *settled) {
    wits_world *world;
    wits_agent agent;
    wits_world_desc desc = {sizeof desc, .program = program, .allocator = &counted->allocator};
    wits_status status = wits_world_create(&desc, &world, NULL);
    if (status) return status;
    status = wits_spawn(world, id_of(program, WITS_KIND_CHARACTER, "hero"), NULL, &agent, 1);
    for (int i = 0; i < 12 && !status; i++) {
        if (i == 6) *settled = counted->allocations;
        wits_value values[] = {*INT_VALUE(i), *INT_VALUE(i + 1), *INT_VALUE(i + 2)};
        status = wits_set_rows(world, id_of(program, WITS_KIND_RELATION, "n"), &agent, &(uint32_t){3}, 1, values);
        if (!status) status = wits_step(world, STEP);
    }
    wits_world_destroy(world);
    return status;
}

TEST(a_steady_step_allocates_nothing_and_any_failure_is_reported) {
    wits_program *program =
        compile_text("relation n(value: int); relation pair(a: int, b: int); relation spot(at: vec3)\n"
                     "query near_by(r: float) { ring r count 8; prefer it.x }\n"
                     "daemon d { for each n(a), n(b) by a + b { add pair(a, b) } }\n"
                     "behavior b { clear spot; for each pair(a, a), p in near_by(a + 1) { add spot(p) } }\n"
                     "character hero { runs b }");
    starve_game(program, play_within);
    wits_program_destroy(program);
}

RUN_TESTS(CASE(the_scenes_pass), CASE(the_game_writes_all_or_nothing),
          CASE(why_names_the_furthest_step_and_limits_hold), CASE(why_shows_a_member_in_a_row_as_its_entity),
          CASE(a_daemon_works_only_for_a_change_and_wakes_only_for_one), CASE(a_reload_matches_columns_by_name),
          CASE(a_steady_step_allocates_nothing_and_any_failure_is_reported))
