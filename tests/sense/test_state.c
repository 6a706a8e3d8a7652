// Beliefs are state like any other: one hash on any thread count, asleep or not, and across snapshots, saves and
// reloads.
#include <inttypes.h>

#include "sense/scene.h"

// The same on every compiler and CPU.
#define GOLDEN_HASH UINT64_C(0x597a5c30791fb52a)

// Every member and function, each in a test that is sometimes true.
static const char *const tests[] = {"foe.known",
                                    "foe.visible",
                                    "noise.identified",
                                    "last.gone",
                                    "last.hostile",
                                    "last.friendly",
                                    "last.faction == east",
                                    "last.kind == \"westerner\"",
                                    "last.inside != none",
                                    "last.part_of == none",
                                    "since(foe.noticed_at) < 300ms",
                                    "foe.surprise > 1",
                                    "last.position.x > 10",
                                    "last.last_seen.z > 10",
                                    "last.velocity.x > 0",
                                    "last.distance < 6",
                                    "last.predicted.x > 10",
                                    "last.awareness > 0.5",
                                    "last.confidence > 0.7",
                                    "last.age > 400ms",
                                    "last.hidden_for > 500ms",
                                    "last.hidden_for < noise.age",
                                    "last.wounded",
                                    "last.met > 1",
                                    "since(sensed_at(last, hearing)) < 1s",
                                    "is_a(last, easterner)",
                                    "next_to(foe, last)",
                                    "count(it.visible) > 2",
                                    "count(it.age > 700ms) > 1",
                                    "count(it.known and company(it) > 1) > 0",
                                    "foe == noise"};

static const char declarations[] =
    "fact wounded: bool\nmemory last: prop\nmemory met: int = 1 per prop\nmemory tally: int\n"
    "faction east { hostile west }\nfaction west\n"
    "sense sight { range = 9; cone = 200; shows wounded }\nsense touch { range = 2; ignores friendly }\n"
    "sense hearing { blur = 0.2; require not wounded or it.known }\n"
    "derived company(p: prop) = count(distance(it.position, p.position) < 4)\n"
    "select foe { require it.hostile and it.age < 2s; prefer 0 - it.distance; margin 1; at_least 200ms }\n"
    "select noise { require not it.visible; prefer it.confidence weight 2; prefer it == foe }\n"
    "behavior recall { memory tries: int per prop\n wait random(1s, 3s)\n set last = if tally % 2 == 0 then foe else "
    "noise\n"
    "  set last.met += 1; set last.tries += 1\n forget last when last.tries > 2 }\n"
    "character easterner { runs mind; faction = east; perception { capacity = 5; forget_after = 3s; fade_after = 1s } "
    "}\n"
    "character westerner : easterner { faction = west; sight.range = 12 }\ncharacter cart {}\n";

// A mind that counts how often its test changes, and so shows in the hash whether it woke for that.
static text_t source_for(const char *test) {
    text_t source = {0};
    append(&source,
           "%sbehavior mind { parallel {\n retry { force failure { recall() } }\n"
           " repeat { wait until %s; set tally += 1; wait until not (%s); set tally += 1 }\n} }\n",
           declarations, test, test);
    return source;
}

static uint32_t meets_a_pillar(void *context, const wits_ray *ray) {
    (void)context;
    return (int32_t)((ray->from.x + ray->to.x) / 4) % 3 == 0;
}

static scene_t begin(const char *test, uint32_t bodies, uint32_t flags, const wits_jobs *jobs, uint32_t way) {
    text_t source = source_for(test);
    scene_t scene = open_scene(text_in(&source), flags, jobs);
    clear(&source);
    wits_senses_desc desc = {sizeof desc, way == 2 ? WITS_RAYS_IN_BATCHES : 0, .ray_budget = way ? bodies : 0,
                             .is_blocked = way == 2 ? NULL : meets_a_pillar};
    assert_ok(wits_set_senses(scene.world, &desc));
    uint64_t random = bodies;
    for (uint32_t i = 0; i < bodies; i++) {
        wits_vec3 position = {.x = between(&random, 0, 20)};
        position.z = between(&random, 0, (float)bodies);
        add_body(&scene, i % 7 == 6 ? "cart" : i % 2 ? "easterner" : "westerner", position);
    }
    return scene;
}

static void set_value(scene_t *scene, uint32_t body, const char *fact, wits_value value) {
    assert_ok(wits_set(scene->world, id_of(scene->program, WITS_KIND_FACT, fact), scene->agents[body], &value));
}

// Most bodies stand still, so that most agents can sleep.
static void stir(scene_t *scene, uint32_t body, uint64_t *random) {
    wits_value at;
    assert_ok(wits_get(scene->world, id_of(scene->program, WITS_KIND_FACT, "position"), scene->agents[body], &at));
    wits_vec3 offset = {.x = between(random, -2, 2)};
    offset.z = between(random, -2, 2);
    wits_vec3 near = {at.vector.x + offset.x, 0, at.vector.z + offset.z};
    wits_percept sound = {sizeof sound,
                          id_of(scene->program, WITS_KIND_SENSE, "hearing"),
                          .source = scene->agents[body],
                          .position = near,
                          .reach = 8,
                          .strength = 0.6f};
    uint32_t choice = pick(random, 100);
    if (choice < 6) set_vector(scene, body, "position", near);
    if (choice == 6) set_vector(scene, body, "facing", offset);
    if (choice == 7 || choice == 8) assert_ok(wits_emit_percept(scene->world, &sound));
    if (choice == 9) set_value(scene, body, "wounded", (wits_value){WITS_TYPE_BOOL, .integer = pick(random, 2)});
    if (choice == 10) set_value(scene, body, "inside", (wits_value){WITS_TYPE_ENTITY, .entity = pick(random, 12)});
    if (choice == 11) set_value(scene, body, "part_of", (wits_value){WITS_TYPE_ENTITY, .entity = pick(random, 3)});
    if (choice == 12) set_value(scene, body, "visibility", *FLOAT_VALUE((float)pick(random, 3)));
    if (choice == 13 && !pick(random, 3))
        set_value(scene, body, "faction", (wits_value){WITS_TYPE_ENUM, .integer = pick(random, 3)});
    if (choice != 14 || pick(random, 3)) return;
    assert_ok(wits_despawn(scene->world, scene->agents[body]));
    wits_entity entity = body + 1;
    assert_ok(wits_spawn(scene->world, id_of(scene->program, WITS_KIND_CHARACTER, body % 3 ? "westerner" : "cart"),
                         &entity, &scene->agents[body], 1));
    set_vector(scene, body, "position", (wits_vec3){20 - near.x, 0, near.z});
}

// It ends with percepts pending and rays unread.
static void play(scene_t *scene, uint32_t step) {
    uint64_t random = step;
    wits_ray ray;
    while (wits_read_rays(scene->world, &ray, sizeof ray, 1)) {
        ray.is_blocked = meets_a_pillar(NULL, &ray);
        assert_ok(wits_answer_rays(scene->world, &ray, sizeof ray, 1));
    }
    step_scene(scene, 1);
    for (uint32_t i = 0; i < scene->count; i++) stir(scene, i, &random);
}

static int64_t total_tally(scene_t *scene) {
    int64_t total = 0;
    for (uint32_t i = 0; i < scene->count; i++) {
        wits_value tally;
        assert_ok(wits_get(scene->world, id_of(scene->program, WITS_KIND_MEMORY, "tally"), scene->agents[i], &tally));
        total += tally.integer > 1;
    }
    return total;
}

TEST(an_agent_wakes_for_whatever_it_has_read) {
    for (uint32_t i = 0; i < COUNT_OF(tests); i++) {
        scene_t asleep = begin(tests[i], 40, 0, NULL, i % 3),
                awake = begin(tests[i], 40, WITS_WORLD_NO_SLEEP, NULL, i % 3);
        uint32_t thought = 0;
        for (uint32_t step = 0; step < 200; step++) {
            play(&asleep, step);
            play(&awake, step);
            require(hash_of(asleep.world) == hash_of(awake.world), "sleeping matters to '%s' in step %u", tests[i],
                    step);
            wits_stats stats = {.size = sizeof stats};
            assert_ok(wits_world_stats(asleep.world, &stats));
            thought += stats.thought;
        }
        require(total_tally(&asleep) > 0, "'%s' never changed", tests[i]);
        require(i > 3 || thought < 40 * 200 / 2, "with '%s' there were %u ticks", tests[i], thought);
        close_scene(&asleep);
        close_scene(&awake);
    }
}

TEST(the_hash_is_the_golden_one_on_any_number_of_threads) {
    for (uint32_t threads = 1; threads <= 4; threads *= 2) {
        wits_pool *pool;
        assert_ok(wits_pool_create(threads, NULL, &pool));
        uint64_t hash = 0;
        for (uint32_t way = 0; way < 3; way++) {
            scene_t scene = begin("foe.predicted.x > 10", MAX_BODIES, 0, wits_pool_jobs(pool), way);
            for (uint32_t step = 0; step < 15; step++) play(&scene, step);
            hash = hash_word(hash, hash_of(scene.world));
            close_scene(&scene);
        }
        require(hash == GOLDEN_HASH, "on %u threads the hash is 0x%016" PRIx64, threads, hash);
        wits_pool_destroy(pool);
    }
}

TEST(a_world_that_is_restored_loaded_or_reloaded_at_every_step_goes_on_alike) {
    for (uint32_t way = 0; way < 3; way++) {
        scene_t steady = begin("last.age < 1s", 30, 0, NULL, way), jumpy = begin("last.age < 1s", 30, 0, NULL, way);
        wits_snapshot *snapshot = NULL;
        for (uint32_t step = 0; step < 90; step++) {
            play(&steady, step);
            play(&jumpy, step);
            text_t save = save_of(jumpy.world);
            assert_ok(wits_snapshot_take(jumpy.world, &snapshot));
            if (step % 3 != 2) step_scene(&jumpy, 2);
            if (step % 3 == 0) assert_ok(wits_snapshot_restore(jumpy.world, snapshot));
            if (step % 3 == 1) assert_ok(wits_load(jumpy.world, save.bytes, save.length, NULL));
            if (step % 3 == 2) assert_ok(wits_reload(jumpy.world, jumpy.program));
            require(hash_of(steady.world) == hash_of(jumpy.world), "way %u, step %u", way, step);
            clear(&save);
        }
        wits_snapshot_destroy(snapshot);
        close_scene(&steady);
        close_scene(&jumpy);
    }
}

TEST(beliefs_outlast_an_edit_of_the_senses_and_the_memory) {
    static const char rest[] = "action say(a: int, b: float, c: bool) instant\nfaction us { hostile them }\n"
                               "select foe { require it.hostile }\ncharacter watcher { runs mind; faction = us }\n";
    text_t before = {0}, after = {0};
    append(&before,
           "%sfaction them\ncharacter thief { faction = them }\nsense sight { notice_after = 0s }\n"
           "memory a: int per prop\nmemory b: bool per prop\n"
           "behavior mind { set foe.a = 7; set foe.b = true; wait }",
           rest);
    append(
        &after,
        "faction others\nfaction them\n%scharacter thief { faction = them }\nsense hearing\nsense sight { range = 0 }\n"
        "memory c: bool = true per prop\nmemory b: float = 0.5 per prop\nmemory a: int per prop\n"
        "behavior mind { tell: say(foe.a, foe.b, foe.c and is_a(foe, thief)); done: wait }",
        rest);
    scene_t scene = open_scene(text_in(&before), 0, NULL);
    add_body(&scene, "watcher", (wits_vec3){0});
    add_body(&scene, "thief", (wits_vec3){3, 0, 4});
    step_scene(&scene, 1);
    wits_program *edited = compile_after(scene.program, text_in(&after));
    assert_ok(wits_reload(scene.world, edited));
    assert_contains(wits_load_report(scene.world), "'b' in 'props' had a value that does not fit float");
    wits_program_destroy(scene.program);
    scene.program = edited;
    assert_string_equal(step_text(scene.world, edited, STEP, NULL), "do say(7, 0.5, true)");
    wits_prop thief = belief(&scene, 0, 2);
    assert_true(thief.is_hostile && !thief.is_visible && thief.position.z == 4);
    clear(&before);
    clear(&after);
    close_scene(&scene);
}

TEST(running_out_of_memory_is_reported_and_a_steady_step_needs_none) {
    text_t source = source_for("foe.visible");
    scene_t scene = {.program = compile_text(text_in(&source))};
    for (size_t fail_at = 1, done = 0; !done; fail_at++) {
        counted_t counted;
        counted_init(&counted);
        wits_world_desc desc = {sizeof desc, .program = scene.program, .allocator = &counted.allocator};
        assert_ok(wits_world_create(&desc, &scene.world, NULL));
        for (scene.count = 0; scene.count < 20;) add_body(&scene, "easterner", (wits_vec3){(float)scene.count, 0, 0});
        counted.fail_at = counted.allocations + fail_at;
        wits_status status =
            wits_set_senses(scene.world, &(wits_senses_desc){sizeof(wits_senses_desc), WITS_RAYS_IN_BATCHES});
        size_t settled = 0;
        for (uint32_t step = 0; step < 20 && !status; step++) {
            if (step == 10) settled = counted.allocations;
            status = wits_step(scene.world, STEP / 10);
            for (wits_ray ray; !status && wits_read_rays(scene.world, &ray, sizeof ray, 1);)
                status = wits_answer_rays(scene.world, &ray, sizeof ray, 1);
        }
        done = counted.allocations < counted.fail_at;
        assert_int_equal(status, done ? WITS_OK : WITS_ERROR_MEMORY);
        if (done) assert_int_equal(counted.allocations, settled);
        wits_world_destroy(scene.world);
        assert_int_equal(counted.live_bytes, 0);
    }
    clear(&source);
    wits_program_destroy(scene.program);
}

#define TWO_THIEVES                                                                                         \
    "action say(who: entity) instant\nsense sight { notice_after = 0s }\ncharacter watcher { runs mind }\n" \
    "character thief\n"

static scene_t watch_two_thieves(const char *source) {
    scene_t scene = open_scene(source, 0, NULL);
    add_body(&scene, "watcher", (wits_vec3){0});
    add_body(&scene, "thief", (wits_vec3){0, 0, 3});
    add_body(&scene, "thief", (wits_vec3){3, 0, 4});
    step_scene(&scene, 1);
    return scene;
}

static wits_entity fold_thieves(void *context, wits_entity entity) {
    (void)context;
    return MIN(entity, 2);
}

TEST(a_load_that_makes_two_entities_one_leaves_one_prop) {
    scene_t scene = watch_two_thieves(TWO_THIEVES "behavior mind { wait }");
    text_t save = save_of(scene.world);
    for (uint32_t expected = 2; expected; expected--) {
        wits_load_desc desc = {sizeof desc, .remap = expected == 1 ? fold_thieves : NULL};
        assert_ok(wits_load(scene.world, save.bytes, save.length, &desc));
        wits_prop props[4];
        uint32_t count;
        assert_ok(wits_get_props(scene.world, scene.agents[0], props, sizeof *props, COUNT_OF(props), &count));
        assert_int_equal(count, expected);
    }
    clear(&save);
    close_scene(&scene);
}

static wits_entity choice_of(const scene_t *scene, const char *name) {
    wits_value value;
    assert_ok(wits_get(scene->world, id_of(scene->program, WITS_KIND_MEMORY, name), scene->agents[0], &value));
    return value.entity;
}

static wits_entity lose_first_thief(void *context, wits_entity entity) {
    (void)context;
    return entity == 2 ? 0 : entity;
}

TEST(an_entity_that_a_load_remaps_to_none_is_forgotten) {
    scene_t scene =
        watch_two_thieves(TWO_THIEVES "select foe { prefer -it.distance }\nbehavior mind { say(foe); wait }");
    assert_int_equal(choice_of(&scene, "foe"), 2);
    text_t save = save_of(scene.world);
    assert_ok(wits_load(scene.world, save.bytes, save.length,
                        &(wits_load_desc){sizeof(wits_load_desc), .remap = lose_first_thief}));
    assert_ok(wits_step(scene.world, 1));
    assert_int_equal(choice_of(&scene, "foe"), 3);
    clear(&save);
    close_scene(&scene);
}

TEST(a_new_selection_chooses_at_once_and_only_the_authors_names_are_reported) {
    scene_t scene = watch_two_thieves(TWO_THIEVES "select foe { prefer -it.distance }\nmemory met: int per prop\n"
                                                  "behavior mind { set foe.met = 1; wait }");
    wits_program *edited = compile_after(scene.program, TWO_THIEVES "select far { prefer it.distance }\n"
                                                                    "behavior mind { say(far); wait }");
    assert_ok(wits_reload(scene.world, edited));
    const char *report = wits_load_report(scene.world);
    assert_contains(report, "'met' in 'props' is gone, and its values were dropped");
    assert_contains(report, "'foe' is gone");
    assert_null(strstr(report, " at"));
    wits_program_destroy(scene.program);
    scene.program = edited;
    assert_ok(wits_step(scene.world, 1));
    assert_int_equal(choice_of(&scene, "far"), 3);
    close_scene(&scene);
}

TEST(a_snapshot_of_a_world_that_never_sleeps_holds_what_guards_read_of_props) {
    scene_t scene = open_scene(TWO_THIEVES "fact go: bool\nselect foe { prefer -it.distance }\n"
                                           "behavior mind { wait until go and foe.known; say(foe); wait }",
                               WITS_WORLD_NO_SLEEP, NULL);
    add_body(&scene, "watcher", (wits_vec3){0});
    add_body(&scene, "thief", (wits_vec3){0, 0, 3});
    step_scene(&scene, 3);
    wits_snapshot *snapshot = NULL;
    wits_world *sleepy = make_world(scene.program, 0, NULL);
    assert_ok(wits_snapshot_take(scene.world, &snapshot));
    assert_ok(wits_snapshot_restore(sleepy, snapshot));
    assert_ok(wits_set_bools(sleepy, id_of(scene.program, WITS_KIND_FACT, "go"), scene.agents, &(uint8_t){1}, 1));
    assert_contains(step_text(sleepy, scene.program, STEP, NULL), "do say(");
    wits_snapshot_destroy(snapshot);
    wits_world_destroy(sleepy);
    close_scene(&scene);
}

RUN_TESTS(CASE(an_agent_wakes_for_whatever_it_has_read), CASE(the_hash_is_the_golden_one_on_any_number_of_threads),
          CASE(a_world_that_is_restored_loaded_or_reloaded_at_every_step_goes_on_alike),
          CASE(beliefs_outlast_an_edit_of_the_senses_and_the_memory),
          CASE(a_load_that_makes_two_entities_one_leaves_one_prop),
          CASE(a_snapshot_of_a_world_that_never_sleeps_holds_what_guards_read_of_props),
          CASE(an_entity_that_a_load_remaps_to_none_is_forgotten),
          CASE(a_new_selection_chooses_at_once_and_only_the_authors_names_are_reported),
          CASE(running_out_of_memory_is_reported_and_a_steady_step_needs_none))
