// The planner of alternatives: scenes, changes from outside, limits and errors.
#include "support/command.h"
#include "support/game.h"
#include "support/outcome.h"
#include "support/reload.h"
#include "wits/abilities.h"

#define TICK (WITS_SECOND / 20)

TEST(the_scenes_pass) {
    assert_true(passes_in("motive/abilities.wits") >= 17);
}

TEST(a_crafter_finds_the_cheapest_of_long_chains) {
    assert_int_equal(passes_in("motive/crafter.wits"), 4);
}

// The cast of the scenes, in a game that changes their facts and abilities and ends their actions at random.
static uint64_t play_cast(const wits_program *program, uint64_t random, uint32_t flags, uint32_t *starts) {
    static const char *const cast[] = {"worker", "thief",  "clumsy", "logger", "monk",
                                       "scout",  "runner", "addict", "idler"};
    static const char *const names[] = {"work", "hide", "pray", "search", "flinch", "finish", "safe"};
    wits_world *world = make_world(program, flags, NULL);
    wits_agent agents[COUNT_OF(cast)];
    wits_ticket tickets[COUNT_OF(cast)] = {0};
    for (uint32_t i = 0; i < COUNT_OF(cast); i++) agents[i] = spawn_one(world, program, cast[i]);
    uint64_t hashes = 0;
    for (uint32_t step = 0; step < 400; step++) {
        uint32_t who = pick(&random, COUNT_OF(cast)), what = pick(&random, 8), value = pick(&random, 3);
        wits_id fact = id_of(program, WITS_KIND_FACT, what ? "danger" : "hunger");
        if (what < 2) assert_ok(wits_set(world, fact, agents[who], FLOAT_VALUE((float)value)));
        if (what == 2) assert_ok(wits_set_ability(world, agents[who], names[pick(&random, COUNT_OF(names))], value));
        if (what > 2 && tickets[who]) {
            assert_ok(wits_finish(world, tickets[who], value ? WITS_SUCCESS : WITS_FAILURE));
            tickets[who] = 0;
        }
        assert_ok(wits_step(world, TICK));
        for (wits_request request; wits_read_requests(world, &request, sizeof request, 1);) {
            for (uint32_t i = 0; i < COUNT_OF(cast); i++) {
                if (agents[i] == request.agent) tickets[i] = request.kind == WITS_REQUEST_START ? request.ticket : 0;
            }
            *starts += request.kind == WITS_REQUEST_START;
        }
        hashes = hash_word(hashes, hash_of(world));
    }
    wits_world_destroy(world);
    return hashes;
}

TEST(sleep_changes_nothing_while_actions_fail_and_abilities_come_and_go) {
    wits_program *program = compile_text(contents_of(text_of("%s/tests/motive/abilities.wits", SOURCE_DIR), NULL));
    for (uint64_t seed = 0; seed < ROUNDS(12); seed++) {
        uint32_t starts = 0;
        uint64_t sleeping = play_cast(program, seed, 0, &starts);
        assert_true(starts > 30);
        require(play_cast(program, seed, WITS_WORLD_NO_SLEEP, &starts) == sleeping, "seed %u", (uint32_t)seed);
    }
    wits_program_destroy(program);
}

// ---- Changes from outside

#define VILLAGE                                                        \
    "memory warm: bool\nmemory wood: int\naction act(what: text)\n"    \
    "goal comfort { wants warm }\n"                                    \
    "ability burn { needs wood >= 1; makes warm; do act(\"burn\") }\n" \
    "personality lazy { cost 1 }\n"                                    \
    "character villager { runs pursue_goals; personality lazy }\n"
#define CHOP "ability chop { makes wood += 1; cost 5; do act(\"chop\") }\n"
#define BUY "ability buy { makes wood += 1; do act(\"buy\") }\n"

TEST(a_reload_brings_and_takes_abilities) {
    wits_program *program = compile_text(VILLAGE CHOP);
    wits_world *world = make_world(program, 0, NULL);
    spawn_one(world, program, "villager");
    assert_string_equal(step_text(world, program, TICK, NULL), "start act(\"chop\")");
    reload_as(world, &program, VILLAGE CHOP "ability beg { makes wood += 1; cost 50; do act(\"beg\") }");
    assert_string_equal(step_text(world, program, TICK, NULL), "");
    reload_as(world, &program, VILLAGE CHOP BUY);
    assert_string_equal(step_text(world, program, TICK, NULL), "cancel act; start act(\"buy\")");
    reload_as(world, &program, VILLAGE CHOP);
    assert_string_equal(step_text(world, program, TICK, NULL), "cancel act; start act(\"chop\")");
    reload_as(world, &program, VILLAGE "ability chop for n in [2] { makes wood += n; do act(\"chop\") }");
    assert_string_equal(step_text(world, program, TICK, NULL), "cancel act; start act(\"chop\")");
    wits_world_destroy(world);
    wits_program_destroy(program);
}

static wits_entity add_hundred(void *context, wits_entity saved) {
    (void)context;
    return saved + 100;
}

TEST(a_load_with_other_ids_keeps_the_action_and_plans_for_the_new_ones) {
    wits_program *program =
        compile_text("fact tree: entity\nmemory felled: bool\nmemory wood: int\naction act(on: entity)\n"
                     "ability fell for it = tree { makes felled; do act(it) }\n"
                     "ability saw for it = tree { needs felled; makes wood += 1; do act(it) }\n"
                     "goal stock { wants wood > 0 }\ncharacter c { runs pursue_goals }");
    wits_world *world = make_world(program, 0, NULL);
    wits_agent agent = spawn_one(world, program, "c");
    assert_ok(wits_set_entities(world, id_of(program, WITS_KIND_FACT, "tree"), &agent, &(wits_entity){7}, 1));
    wits_ticket ticket;
    assert_contains(step_text(world, program, TICK, &ticket), "7)");
    text_t save = save_of(world);
    assert_ok(
        wits_load(world, save.bytes, save.length, &(wits_load_desc){sizeof(wits_load_desc), .remap = add_hundred}));
    requests_text(world, program, NULL);
    assert_string_equal(step_text(world, program, WITS_SECOND, NULL), "");
    assert_ok(wits_finish(world, ticket, WITS_SUCCESS));
    assert_ok(wits_step(world, TICK));
    assert_contains(step_text(world, program, TICK, NULL), "107)");
    clear(&save);
    wits_world_destroy(world);
    wits_program_destroy(program);
}

TEST(the_game_gives_and_takes_abilities) {
    wits_program *program = compile_text(VILLAGE CHOP BUY);
    wits_world *world = make_world(program, 0, NULL);
    wits_agent agent = spawn_one(world, program, "villager");
    uint32_t has = false;
    assert_ok(wits_get_ability(world, agent, "buy", &has));
    assert_true(has);
    assert_ok(wits_set_ability(world, agent, "buy", false));
    assert_ok(wits_set_ability(world, agent, "chop", false));
    assert_string_equal(step_text(world, program, TICK, NULL), "");
    assert_string_equal(step_text(world, program, WITS_SECOND, NULL), "");
    assert_ok(wits_set_ability(world, agent, "chop", true));
    assert_string_equal(step_text(world, program, TICK, NULL), "start act(\"chop\")");
    reload_as(world, &program, BUY CHOP VILLAGE);
    assert_ok(wits_get_ability(world, agent, "buy", &has));
    assert_false(has);
    assert_int_equal(wits_set_ability(world, agent, "chopp", true), WITS_ERROR_NOT_FOUND);
    assert_contains(wits_world_error(world), "did you mean 'chop'?");
    assert_int_equal(wits_set_ability(world, agent, NULL, true), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_get_ability(world, agent, "buy", NULL), WITS_ERROR_ARGUMENT);
    assert_int_not_equal(wits_set_ability(world, 0, "buy", true), WITS_OK);
    wits_world_destroy(world);
    wits_program_destroy(program);
}

TEST(running_out_of_memory_is_reported_and_leaks_nothing) {
    wits_program *program =
        compile_text(VILLAGE "relation log(it: entity)\nability seek { finds log; do act(\"seek\") }\n"
                             "ability fetch for log(it) { needs not log(none); makes wood += 1; do act(\"fetch\") }");
    for (size_t fail_at = 1, has_failed = true; has_failed; fail_at++) {
        counted_t counted;
        counted_init(&counted);
        wits_world *world;
        wits_world_desc desc = {sizeof desc, .program = program, .allocator = &counted.allocator};
        assert_ok(wits_world_create(&desc, &world, NULL));
        spawn_one(world, program, "villager");
        counted.fail_at = counted.allocations + fail_at;
        wits_status status = wits_step(world, TICK);
        has_failed = counted.allocations >= counted.fail_at;
        assert_int_equal(status, has_failed ? WITS_ERROR_MEMORY : WITS_OK);
        if (!has_failed) assert_string_equal(requests_text(world, program, NULL), "start act(\"seek\")");
        wits_world_destroy(world);
        assert_int_equal(counted.live_bytes, 0);
    }
    wits_program_destroy(program);
}

// ---- Limits and errors

TEST(a_chain_has_at_most_32_steps) {
    for (int logs = 31; logs <= 32; logs++) {
        wits_program *program =
            compile_text(text_of("memory wood: int\naction act(what: text)\ngoal stock { wants wood > %d }\n" CHOP
                                 "character c { runs pursue_goals }",
                                 logs));
        wits_world *world = make_world(program, 0, NULL);
        spawn_one(world, program, "c");
        assert_string_equal(step_text(world, program, TICK, NULL), logs < 32 ? "start act(\"chop\")" : "");
        wits_world_destroy(world);
        wits_program_destroy(program);
    }
}

TEST(an_ability_has_at_most_64_bindings) {
    for (int wanted = 63; wanted <= 64; wanted++) {
        wits_program *program = compile_text(
            text_of("memory last: int = -1\naction act(n: int)\nderived digits = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]\n"
                    "ability count for tens in digits, ones in digits { makes last = 10 * tens + ones; do act(10 * "
                    "tens + ones) }\n"
                    "goal reach { wants last == %d }\ncharacter c { runs pursue_goals }",
                    wanted));
        wits_world *world = make_world(program, 0, NULL);
        spawn_one(world, program, "c");
        assert_string_equal(step_text(world, program, TICK, NULL), wanted < 64 ? "start act(63)" : "");
        wits_world_destroy(world);
        wits_program_destroy(program);
    }
}

TEST(why_names_a_goal_that_no_chain_meets) {
    ran_t ran = RUN_WITS("test", scratch_file("cold.wits", VILLAGE "test \"cold\" { spawn villager; expect act }"));
    assert_contains(ran.out, "no chain of its abilities meets the goal 'comfort'");
    assert_null(strstr(ran.out, "limits"));
}

static const char *why_idle(const char *wanted) {
    const char *source = text_of("memory wood: int\naction act(what: text)\ngoal stock { wants %s }\n" CHOP
                                 "character c { runs pursue_goals }\ntest \"t\" { spawn c; expect act }",
                                 wanted);
    return RUN_WITS("test", scratch_file("idle.wits", source)).out;
}

TEST(why_tells_a_goal_out_of_reach_from_one_that_is_met) {
    assert_contains(why_idle("wood >= 40"), "the search came to its limits");
    assert_contains(why_idle("wood >= 0 and wood * wood > 4"), "no chain of its abilities meets the goal 'stock'");
    assert_contains(why_idle("wood >= 0 and wood * wood < 4"), "it has no goal that is not met");
}

TEST(a_personality_is_warned_of_a_slip_but_not_of_an_ability_from_elsewhere) {
    const char *source = VILLAGE "personality p { likes burn 2; likes brun 2; likes swim 2; emotion comfor by 1 }";
    ran_t ran = RUN_WITS("check", scratch_file("slip.wits", source));
    const char *said = text_of("%s%s", ran.out, ran.err);
    assert_int_equal(ran.status, 0);
    assert_contains(said, "no ability or goal 'brun'; did you mean 'burn'?");
    assert_contains(said, "no ability or goal 'comfor'");
    assert_true(!strstr(said, "goal 'swim'") && !strstr(said, "goal 'burn'"));
}

TEST(mistakes_are_named) {
    static const char *const cases[][2] = {
        {"ability a { gives warm }", "needs a 'do'"},
        {"ability a { do wait }", "needs a 'gives'"},
        {"goal g { priority 2 }", "needs a 'wants'"},
        {"ability a { gives warm; cost 1; cost 2; do wait }", "'cost' is given twice"},
        {"ability a { gives warm; cost -1; do wait }", "below zero"},
        {"ability a { gives wood > 1; do wait }", "an effect is a row"},
        {"ability a { gives warm += true; do wait }", "only to an int or a float"},
        {"ability a { gives wram; do wait }", "did you mean 'warm'?"},
        {"ability a { gives warm; cost random(1, 2); do wait }", "cannot be random"},
        {"ability a { gives warm; do pursue }", "error[cycle]"},
        {"ability a { gives warm; do nothing() }", "error[unknown-name]"},
        {"ability a { gievs warm; do wait }", "'gives'"},
        {"fact wet: bool\nability a { makes wet; do wait }", "error[not-writable]"},
        {"goal g { wants warm or wood > 2 }", "no ability can bring about"},
        {"goal g { wants more warm }", "an int or a float"},
        {"goal burn { wants warm }", "error[duplicate]"},
        {"character c { abilities brun }", "did you mean 'burn'?"},
        {"character c { abilities comfort }", "belongs after 'goals'"},
        {"behavior b { gain flight }", "unknown ability or goal 'flight'"},
        {"character c { style burn }", "not a style"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        const char *source = text_of(VILLAGE "%s", cases[i][0]);
        assert_contains(errors_in(source, strlen(source)), cases[i][1]);
    }
    const char *aimless = "character c { runs pursue_goals }";
    assert_contains(errors_in(aimless, strlen(aimless)), "nothing to pursue");
    text_t text = {0};
    for (int i = 0; i <= 256; i++) append(&text, "goal g%d { wants true }\n", i);
    assert_contains(errors_in(text.bytes, text.length), "at most 256 abilities and 256 goals");
    clear(&text);
}

RUN_TESTS(CASE(the_scenes_pass), CASE(a_crafter_finds_the_cheapest_of_long_chains),
          CASE(sleep_changes_nothing_while_actions_fail_and_abilities_come_and_go),
          CASE(a_reload_brings_and_takes_abilities),
          CASE(a_load_with_other_ids_keeps_the_action_and_plans_for_the_new_ones),
          CASE(the_game_gives_and_takes_abilities), CASE(running_out_of_memory_is_reported_and_leaks_nothing),
          CASE(a_chain_has_at_most_32_steps), CASE(an_ability_has_at_most_64_bindings),
          CASE(why_names_a_goal_that_no_chain_meets), CASE(why_tells_a_goal_out_of_reach_from_one_that_is_met),
          CASE(a_personality_is_warned_of_a_slip_but_not_of_an_ability_from_elsewhere), CASE(mistakes_are_named))
