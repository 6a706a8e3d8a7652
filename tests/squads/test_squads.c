// Squads in a world: the scenes, the C functions, `why`, saves and reloads, sightings against the truth, and one hash.
#include "move/field.h"
#include "support/command.h"
#include "support/recording.h"
#include "support/reload.h"
#include "wits/chain.h"
#include "wits/mail.h"
#include "wits/sense.h"
#include "wits/squads.h"

#define SCENES SOURCE_DIR "/tests/squads/scenes.wits"

static field_t *open_scenes(uint32_t flags, const wits_jobs *jobs) {
    return open_field(text_of("fact goal: vec3\n%s", contents_of(SCENES, NULL)), NULL, flags, jobs);
}

static uint32_t add_under(field_t *field, const char *character, uint32_t dispatcher, wits_vec3 position) {
    uint32_t index = add_walker(field, character, position, position);
    assert_ok(wits_join(field->world, field->agents[index], field->agents[dispatcher]));
    return index;
}

static wits_squad squad_at(field_t *field, uint32_t index) {
    wits_squad squad = {.size = sizeof squad};
    assert_ok(wits_get_squad(field->world, field->agents[index], &squad));
    return squad;
}

static void run_steps(field_t *field, uint32_t count) {
    for (wits_request request; count--;) {
        step_field(field);
        while (wits_read_requests(field->world, &request, sizeof request, 1)) continue;
    }
}

TEST(the_scenes_pass) {
    ran_t ran = RUN_WITS("test", SCENES);
    require(!ran.status, "%s%s", ran.out, ran.err);
    ran = RUN_WITS("test", SOURCE_DIR "/tests/squads/changes.wits");
    require(!ran.status, "%s%s", ran.out, ran.err);
}

TEST(the_game_gives_orders_and_reads_the_squad) {
    field_t *field = open_scenes(0, NULL);
    add_walker(field, "ambushers", (wits_vec3){0}, (wits_vec3){0});
    add_under(field, "soldier", 0, (wits_vec3){2, 0, 0});
    add_under(field, "soldier", 0, (wits_vec3){4, 0, 6});
    run_steps(field, 2);
    wits_squad squad = squad_at(field, 0);
    assert_string_equal(squad.order, "ambush");
    assert_true(squad.members == 2 && squad.center.x == 3 && squad.center.z == 3);
    assert_ok(wits_give_order(field->world, field->agents[0], "hold_gate"));
    run_steps(field, 1);
    assert_string_equal(squad_at(field, 0).order, "hold_gate");
    assert_int_equal(squad_at(field, 0).ordered_at, 3 * STEP);
    assert_ok(wits_give_order(field->world, field->agents[0], NULL));
    run_steps(field, 1);
    assert_string_equal(squad_at(field, 0).order, "ambush");

    assert_int_equal(wits_give_order(field->world, field->agents[0], "dance"), WITS_ERROR_NOT_FOUND);
    assert_int_equal(wits_give_order(field->world, field->agents[1], "ambush"), WITS_ERROR_ARGUMENT);
    assert_contains(wits_world_error(field->world), "'soldier', which is no squad");
    assert_int_equal(wits_give_order(field->world, 0, "ambush"), WITS_ERROR_STALE);
    assert_int_equal(wits_get_squad(field->world, field->agents[0], NULL), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_get_squad(field->world, field->agents[0], &(wits_squad){0}), WITS_ERROR_ARGUMENT);
    close_field(field);
}

TEST(why_gives_the_order_the_triggers_the_rules_and_the_tasks) {
    field_t *field = open_scenes(0, NULL);
    text_t recorded = {0};
    record_into(field->world, &recorded);
    uint32_t team = add_walker(field, "ambushers", (wits_vec3){0}, (wits_vec3){0});
    add_under(field, "soldier", team, (wits_vec3){0, 0, 100});
    add_walker(field, "raider", (wits_vec3){5, 0, 100}, (wits_vec3){0});
    uint32_t castle = add_walker(field, "castle", (wits_vec3){0}, (wits_vec3){0});
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t squad = add_under(field, "mob", castle, (wits_vec3){0});
        for (uint32_t k = 0; k <= i; k++)
            add_under(field, "soldier", squad, (wits_vec3){10 - 9 * (float)i, 0, (float)k});
    }
    run_steps(field, 12);
    assert_ok(wits_record_stop(field->world));
    const char *text = why_in(&recorded, "ambushers#0", 12, NULL);
    assert_contains(text, "ambush: running since step 1");
    assert_contains(text, "squad.losses (0) >= 2 is false");
    assert_contains(text, "that command has not come");
    assert_contains(text, "hold_fire: fired on is false");
    assert_contains(why_in(&recorded, "mob#6", 12, NULL), "to hold_gate: 19.5 s left");
    text = why_in(&recorded, "soldier#1", 12, NULL);
    assert_contains(text, "shoot: forbidden by rule hold_fire (order ambush)");
    assert_contains(text, "charge: forbidden by style defensive (order ambush)");
    text = why_in(&recorded, "castle#3", 12, NULL);
    assert_contains(text, "members: 1 of 2; has mob#4; no room for mob#6, which needs 2 with 1 left");
    assert_contains(text, "has mob#6");
    clear(&recorded);
    close_field(field);
}

TEST(why_tells_of_a_replaced_head_and_of_those_left_out) {
    field_t *field = open_field(
        "allow unused\nfact goal: vec3\nbehavior mind { keep_formation() }\nbehavior idle { wait }\n"
        "character soldier { runs mind }\ncharacter cook : soldier { runs idle }\norder go { move to vec3(0, 0, 90) }\n"
        "squad team { leads soldier; order go; formation.patience = 1s }\n"
        "objectives castle { leads team; task all { order go } }",
        NULL, 0, NULL);
    text_t recorded = {0};
    record_into(field->world, &recorded);
    uint32_t team = add_walker(field, "team", (wits_vec3){0}, (wits_vec3){0});
    uint32_t kitchen = add_walker(field, "team", (wits_vec3){0}, (wits_vec3){0});
    uint32_t castle = add_walker(field, "castle", (wits_vec3){0}, (wits_vec3){0});
    add_under(field, "cook", kitchen, (wits_vec3){50, 0, 0});
    add_under(field, "cook", team, (wits_vec3){0, 0, 5});
    for (uint32_t i = 0; i < 66; i++) {
        add_under(field, "soldier", team, (wits_vec3){0, 0, -(float)i});
        add_under(field, "team", castle, (wits_vec3){0});
    }
    uint32_t steps = 1 + WITS_SECOND / STEP;
    run_steps(field, steps);
    assert_ok(wits_record_stop(field->world));
    assert_contains(why_in(&recorded, "team#0", steps, NULL),
                    "for formation.patience: 1; members left out, as only 64 can march: 3");
    assert_contains(why_in(&recorded, "team#1", steps, NULL), "no member has run keep_formation()");
    assert_contains(why_in(&recorded, "castle#2", steps, NULL), "squads left out, as only 64 can have tasks: 2");
    clear(&recorded);
    close_field(field);
}

#define ORDERS(orders)                                                                                            \
    "allow unused\nfact goal: vec3\narea a { within 2 of vec3(9, 0, 0) }\narea b { within 2 of vec3(0, 0, 9) }\n" \
    "behavior mind { go_to_areas() }\ncharacter soldier { runs mind }\nsquad team { leads soldier; order first "  \
    "}\n" orders

static void reload_field(field_t *field, const char *source) {
    reload_as(field->world, &field->program, source);
}

TEST(a_reload_goes_by_name) {
    field_t *field = open_field(ORDERS("order first {}\norder second { areas a; to first after 30s }"), NULL, 0, NULL);
    add_walker(field, "team", (wits_vec3){0}, (wits_vec3){0});
    add_under(field, "soldier", 0, (wits_vec3){0});
    assert_ok(wits_give_order(field->world, field->agents[0], "second"));
    run_steps(field, 100);
    assert_true(distance_to(field, 1, (wits_vec3){9, 0, 0}) < 2);
    reload_field(field,
                 ORDERS("order third {}\norder second { areas b; to third after 12s }\norder first { areas a }"));
    run_steps(field, 120);
    assert_string_equal(squad_at(field, 0).order, "second");
    assert_true(distance_to(field, 1, (wits_vec3){0, 0, 9}) < 2);
    run_steps(field, 25);
    assert_string_equal(squad_at(field, 0).order, "third");
    reload_field(field, ORDERS("order first { areas a }"));
    run_steps(field, 120);
    assert_string_equal(squad_at(field, 0).order, "first");
    assert_true(distance_to(field, 1, (wits_vec3){9, 0, 0}) < 2);
    assert_int_equal(value_in(field, 1, WITS_KIND_MEMORY, "order.current").integer, 1);
    reload_field(field, "allow unused\ncharacter soldier\ncharacter other\nsquad team { leads other }\norder first {}");
    assert_int_equal(value_in(field, 1, WITS_KIND_MEMORY, "order.current").integer, 0);
    close_field(field);
}

// Whether or not he has read it yet.
TEST(a_squad_that_is_reloaded_as_a_dispatcher_takes_its_order_back) {
    for (uint32_t steps = 0; steps < 2; steps++) {
        field_t *field = open_field(ORDERS("order first { areas a }"), NULL, 0, NULL);
        add_walker(field, "team", (wits_vec3){0}, (wits_vec3){0});
        add_under(field, "soldier", 0, (wits_vec3){0});
        run_steps(field, steps);
        assert_int_equal(value_in(field, 1, WITS_KIND_MEMORY, "order.current").integer, steps);
        reload_field(field,
                     "allow unused\nbehavior mind { go_to_areas() }\ncharacter soldier { runs mind }\norder first {}\n"
                     "dispatcher team { leads soldier }\nsquad other { leads soldier }");
        run_steps(field, 1);
        for (uint32_t i = 0; i < 2; i++)
            assert_int_equal(value_in(field, i, WITS_KIND_MEMORY, "order.current").integer, 0);
        close_field(field);
    }
}

static const char *warnings_of(const char *source) {
    ran_t ran = RUN_WITS("check", scratch_file("moves/squad.wits", source));
    return text_of("%s%s", ran.out, ran.err);
}

#define MOVERS                                                                                              \
    "behavior idle { wait }\ncharacter cook { runs idle }\norder go { move to vec3(0, 0, 9); to rest when " \
    "squad.arrived }\n"                                                                                     \
    "order rest { to go after 1s }\n"
#define MARCHERS \
    "behavior mind { keep_formation() }\ncharacter soldier { runs mind }\nsquad team { leads soldier; order go }\n"

TEST(a_move_that_cannot_happen_is_warned_of) {
    assert_contains(warnings_of("order stay { to stay when squad.arrived }\n"),
                    "warning[suspect]: squad.arrived is never true");
    assert_contains(warnings_of(MOVERS "squad kitchen { leads cook }"), "warning[suspect]: 'kitchen' cannot move");
    assert_contains(warnings_of(MOVERS MARCHERS "squad kitchen { leads cook; order rest }"), "'kitchen' cannot move");
    assert_null(
        strstr(warnings_of(MOVERS MARCHERS "squad kitchen { leads cook }\nsquad top { leads team; order go }"), "["));
}

TEST(a_move_is_checked_safely_when_a_members_tree_has_an_error) {
    assert_contains(warnings_of(MOVERS "behavior odd { nonsense() }\ncharacter fool { runs odd }\n"
                                       "squad court { leads fool; order go }"),
                    "'nonsense'");
}

TEST(a_rule_that_binds_nobody_is_warned_of) {
    ran_t ran = RUN_WITS("check", scratch_file("idle/squad.wits", "order sneak { stealth }\n"));
    assert_contains(text_of("%s%s", ran.out, ran.err), "warning[suspect]: this order's rule binds nobody");
}

// The raider wanders in and out of the sight of two scouts. The third member is far off, and only hears of him.
TEST(hearsay_is_always_something_that_a_mate_saw_at_that_time) {
    enum { STEPS = 1200, RAIDER = 0, LISTENER = 4 };
    static wits_vec3 truth[STEPS + 1];
    static bool was_seen[STEPS + 1];
    const wits_vec3 scouts[] = {{0, 0, 0}, {12, 0, 0}};
    field_t *field = open_scenes(0, NULL);
    add_walker(field, "raider", (wits_vec3){0}, (wits_vec3){0});
    uint32_t team = add_walker(field, "mob", (wits_vec3){0}, (wits_vec3){0}), updates = 0, last_seen = 0;
    for (uint32_t i = 0; i < 2; i++) add_under(field, "soldier", team, scouts[i]);
    add_under(field, "soldier", team, (wits_vec3){0, 0, 500});
    wits_duration believed_at = 0, told_at = -WITS_SECOND;
    uint64_t random = 5;
    wits_vec3 position = {0};
    for (uint32_t step = 1; step <= STEPS; step++) {
        if (step % 17 == 1) position = (wits_vec3){between(&random, -25, 35), 0, between(&random, -20, 20)};
        position.x += 0.1f;
        put_vector(field, RAIDER, "position", truth[step] = position);
        was_seen[step] = distance_to(field, RAIDER, scouts[0]) <= 15 || distance_to(field, RAIDER, scouts[1]) <= 15;
        run_steps(field, 1);
        if (step > 25 && was_seen[step - 25]) last_seen = step - 25;
        wits_prop prop;
        uint32_t count;
        assert_ok(wits_get_props(field->world, field->agents[LISTENER], &prop, sizeof prop, 1, &count));
        require(count || !last_seen, "he knows nothing at step %u", step);
        if (!count) continue;
        wits_duration sensed_at = step * STEP - prop.age;
        uint32_t then = (uint32_t)(sensed_at / STEP);
        require(then < step && then >= last_seen && was_seen[then], "at step %u he believes step %u", step, then);
        assert_memory_equal(&prop.position, &truth[then], sizeof(wits_vec3));
        assert_false(prop.is_visible);
        if (sensed_at == believed_at) continue;
        assert_true(sensed_at > believed_at && step * STEP - told_at >= WITS_SECOND / 2);
        believed_at = sensed_at;
        told_at = step * STEP;
        updates++;
    }
    assert_true(updates > 30);
    close_field(field);
}

// Thirty squads, of which some patrol and some are dealt tasks, meet raiders and take losses.
static uint64_t play_battle(uint32_t flags, uint32_t threads, bool is_reloaded) {
    wits_pool *pool;
    assert_ok(wits_pool_create(threads, NULL, &pool));
    field_t *field = open_scenes(flags, wits_pool_jobs(pool));
    uint64_t random = 9, hash = 0;
    uint32_t castle = add_walker(field, "castle", (wits_vec3){0}, (wits_vec3){0});
    for (uint32_t i = 0; i < 30; i++) {
        wits_vec3 at = {between(&random, -90, 90), 0, between(&random, -90, 90)};
        uint32_t squad = i % 3 ? add_walker(field, i % 3 == 1 ? "patrollers" : "ambushers", at, at)
                               : add_under(field, "mob", castle, at);
        if (i % 2) add_walker(field, "raider", vec3_add(at, (wits_vec3){0, 0, 17}), at);
        for (uint32_t k = 0; k < 2 + i % 7; k++)
            add_under(field, "soldier", squad, vec3_add(at, (wits_vec3){(float)k, 0, (float)k}));
    }
    for (uint32_t step = 0; step < 120; step++) {
        run_steps(field, 1);
        if (step % 10 == 9) assert_ok(wits_despawn(field->world, field->agents[--field->count]));
        if (is_reloaded && step % 25 == 24) {
            text_t save = save_of(field->world);
            assert_ok(wits_load(field->world, save.bytes, save.length, NULL));
            clear(&save);
        }
        if (step % 10 == 0) hash = hash_word(hash, hash_of(field->world));
    }
    close_field(field);
    wits_pool_destroy(pool);
    return hash;
}

TEST(a_battle_has_one_hash_on_any_thread_count_awake_or_asleep_and_across_saves) {
    uint64_t hash = play_battle(0, 1, false);
    assert_int_equal(play_battle(0, 3, false), hash);
    assert_int_equal(play_battle(WITS_WORLD_NO_SLEEP, 2, false), hash);
    assert_int_equal(play_battle(0, 1, true), hash);
}

TEST(the_game_cannot_post_what_a_squad_tells_its_members) {
    field_t *field = open_scenes(0, NULL);
    wits_message message = {sizeof message, .id = id_of(field->program, WITS_KIND_REPORT, "fired on")};
    assert_int_equal(wits_post(field->world, &message, NULL, 0), WITS_ERROR_ARGUMENT);
    assert_contains(wits_world_error(field->world), "only Wits's own systems send");
    close_field(field);
}

RUN_TESTS(CASE(the_scenes_pass), CASE(the_game_cannot_post_what_a_squad_tells_its_members),
          CASE(the_game_gives_orders_and_reads_the_squad),
          CASE(why_gives_the_order_the_triggers_the_rules_and_the_tasks), CASE(a_reload_goes_by_name),
          CASE(why_tells_of_a_replaced_head_and_of_those_left_out),
          CASE(a_squad_that_is_reloaded_as_a_dispatcher_takes_its_order_back),
          CASE(a_move_that_cannot_happen_is_warned_of), CASE(a_move_is_checked_safely_when_a_members_tree_has_an_error),
          CASE(a_rule_that_binds_nobody_is_warned_of), CASE(hearsay_is_always_something_that_a_mate_saw_at_that_time),
          CASE(a_battle_has_one_hash_on_any_thread_count_awake_or_asleep_and_across_saves))
