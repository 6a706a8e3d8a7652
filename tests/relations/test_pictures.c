// Pictures, through a node of the test's own: `recall SOURCES into MEMORY` counts, in every tick, the bindings that
// there were as it started.
#include "mind/binding/picture.h"
#include "mind/relations/relations.h"
#include "support/game.h"
#include "wits/mail.h"
#include "wits/relations.h"
#include "world/world.h"

typedef struct recall_t {
    const bindings_t *bindings;
    const target_t *target;
} recall_t;

static wits_outcome tick_recall(think_t *think, const node_t *node) {
    const recall_t *recall = node->data;
    plan_words_t *found = wits_pending_bindings(think);
    harvest_t harvest;
    assert_true(wits_enter_picture(think, node));
    assert_true(wits_collect_bindings(think, recall->bindings, UINT32_MAX, found, &harvest));
    wits_leave_picture(think);
    found->count = 0;
    assign(think, recall->target, &harvest.count);
    tick_again(think);
    return WITS_RUNNING;
}

static wits_outcome start_recall(think_t *think, const node_t *node) {
    commit(think);
    wits_take_picture(think, node);
    return tick_recall(think, node);
}

static draft_t *build_recall(builder_t *builder, phrase_t *phrase) {
    static const runner_t runner = {.name = "recall", start_recall, tick_recall, wits_drop_picture};
    const local_t *locals = builder->checker->locals;
    recall_t recall = {wits_read_loop(builder->compiler, phrase, LOOP_EACH, 0), NULL};
    builder->checker->locals = locals;
    wits_expect(phrase, "into");
    recall.target = wits_check_writable(builder->checker, wits_take_term(phrase, "a memory"));
    wits_keep_bound_letters(builder, recall.bindings, phrase->statement->span);
    wits_need_pictures(builder->compiler);
    return wits_draft(builder, &runner, KEEP(builder, recall));
}

static wits_program *compile_with_recall(const char *source) {
    static const node_kind_t kind = {"recall", build_recall}, *const nodes[] = {&kind, NULL};
    static const system_t own = {.nodes = nodes}, *systems[MAX_SYSTEMS];
    wits_program *program = compile_text("");
    uint32_t count = program->system_count;
    memcpy(systems, program->systems, count * sizeof *systems);
    systems[count] = &own;
    wits_program_destroy(program);
    wits_program_desc desc = {sizeof desc, 1, .sources = &(wits_source){"test.wits", source, strlen(source)}};
    assert_ok(wits_compile_with(systems, count + 1, &desc, &program, NULL));
    return program;
}

static const char source[] =
    "sense sight { range = 10; notice_after = 0s }; object rock\n"
    "params taste { most: int = 9 }; fact least: int; fact stage: int; command fetch(count: int)\n"
    "memory first: int; memory second: int; memory present: int; relation n(value: int)\n"
    "behavior b { parallel {\n"
    "  recall n(v), p in props, fetch(c) in mail"
    " where v >= least and v < taste.most and p.distance < 5 and now < 1s into first\n"
    "  sequence { wait_for(1); recall n(v) where v >= least into second }\n"
    "  sequence { wait_for(1); receive fetch; set present = 100 * n.count + 10 * least + count(it.distance < 5) }\n"
    "} }\n"
    "behavior wait_for(wanted: int) { priority { succeed when stage == wanted; wait } }\n"
    "behavior live { priority { b() while stage < 2 and count(it.visible) > 0; wait } }\n"
    "character hero { runs live }\n";

static int64_t int_of(wits_world *world, const wits_program *program, wits_agent agent, const char *name) {
    wits_value value;
    assert_ok(wits_get(world, id_of(program, WITS_KIND_MEMORY, name), agent, &value));
    return value.integer;
}

TEST(each_node_sees_the_agent_as_it_was_and_leaves_it_as_it_is) {
    wits_program *program = compile_with_recall(source);
    wits_world *world = make_world(program, 0, NULL);
    wits_agent hero, rock;
    assert_ok(wits_spawn(world, id_of(program, WITS_KIND_CHARACTER, "hero"), &(wits_entity){1}, &hero, 1));
    assert_ok(wits_spawn(world, id_of(program, WITS_KIND_CHARACTER, "rock"), &(wits_entity){2}, &rock, 1));
    wits_id n = id_of(program, WITS_KIND_RELATION, "n"), position = id_of(program, WITS_KIND_FACT, "position");
    wits_value values[7];
    for (int i = 0; i < 7; i++) values[i] = *INT_VALUE(i);
    wits_message fetch = {sizeof fetch, id_of(program, WITS_KIND_COMMAND, "fetch"), values, .argument_count = 1};
    assert_ok(wits_set(world, position, rock, &(wits_value){WITS_TYPE_VEC3, .vector = {1, 0, 0}}));
    assert_ok(wits_set_rows(world, n, &hero, &(uint32_t){3}, 1, values));
    assert_ok(wits_post(world, &fetch, (wits_agent[]){hero, hero}, 2));
    step_text(world, program, 25000, NULL);
    assert_int_equal(int_of(world, program, hero, "first"), 3 * 2);

    assert_ok(wits_set(world, position, rock, &(wits_value){WITS_TYPE_VEC3, .vector = {8, 0, 0}}));
    assert_ok(wits_set_rows(world, n, &hero, &(uint32_t){7}, 1, values));
    assert_ok(wits_set(world, id_of(program, WITS_KIND_FACT, "least"), hero, INT_VALUE(2)));
    assert_ok(wits_set(world, id_of(program, WITS_KIND_PARAMETER, "taste.most"), hero, INT_VALUE(0)));
    assert_ok(wits_set(world, id_of(program, WITS_KIND_FACT, "stage"), hero, INT_VALUE(1)));
    step_text(world, program, 2 * WITS_SECOND, NULL);
    assert_int_equal(int_of(world, program, hero, "present"), 720);

    assert_ok(wits_set_rows(world, n, &hero, &(uint32_t){0}, 1, NULL));
    text_t save = save_of(world);
    uint64_t hash = hash_of(world);
    assert_ok(wits_load(world, save.bytes, save.length, NULL));
    assert_int_equal(hash_of(world), hash);
    step_text(world, program, 25000, NULL);
    assert_int_equal(int_of(world, program, hero, "first"), 3 * 2);
    assert_int_equal(int_of(world, program, hero, "second"), 5);
    uint32_t count;
    assert_ok(wits_get_rows(world, n, hero, NULL, 0, &count));
    assert_int_equal(count, 0);

    assert_ok(wits_set(world, id_of(program, WITS_KIND_FACT, "stage"), hero, INT_VALUE(2)));
    step_text(world, program, 25000, NULL);
    for (uint32_t i = 0; i < program->tables.count; i++) {
        if (strstr(program->tables.items[i]->name, "picture of"))
            assert_int_equal(wits_rows(block_of(&world->state, hero), hero % LANES, i).count, 0);
    }
    clear(&save);
    wits_world_destroy(world);
    wits_program_destroy(program);
}

TEST(feelings_are_seen_as_they_were) {
    wits_program *program = compile_with_recall(
        "relation n(value: int); memory seen: int\n"
        "behavior live { add n(1); feel fear 0.5; parallel {\n"
        "  recall n(v) where feeling.fear * v == 0.5 and mood.arousal == 0 and liking(self) == 0 into seen\n"
        "  sequence { wait 1s; feel fear 1; like self 1; wait }\n"
        "} }\n"
        "character hero { runs live }\n");
    wits_world *world = make_world(program, 0, NULL);
    wits_agent hero;
    assert_ok(wits_spawn(world, id_of(program, WITS_KIND_CHARACTER, "hero"), &(wits_entity){1}, &hero, 1));
    for (int i = 0; i < 4; i++) {
        step_text(world, program, WITS_SECOND, NULL);
        assert_int_equal(int_of(world, program, hero, "seen"), 1);
    }
    wits_world_destroy(world);
    wits_program_destroy(program);
}

RUN_TESTS(CASE(each_node_sees_the_agent_as_it_was_and_leaves_it_as_it_is), CASE(feelings_are_seen_as_they_were))
