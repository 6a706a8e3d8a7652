// Morphs in the chain of command: what becomes of links and of mail.
#include "support/game.h"
#include "wits/chain.h"
#include "wits/handlers.h"
#include "wits/mail.h"

static const char ranks[] =
    "action say(n: int) instant; action toil(); command work(); report quit(); report ready()\n"
    "handler reply { yes: say(1); no: say(2) }\n"
    "behavior labor { report ready(); await work; sequence { toil(); on halt { report quit() } } }\n"
    "character hand { runs labor; on work { reply(); swap reply to no } }\n"
    "character foreman : hand; character hermit { runs idle }; behavior idle { wait }\n"
    "dispatcher boss { leads hand; on ready { tell sender work() }; on quit { say(3) }; on left { say(4) } }\n"
    "dispatcher chief { leads foreman, boss; on joined { tell sender work() after 1s } }\n"
    "collective firm { leads hand, boss, chief; on quit { say(5) } }\n";

static const char *const names[] = {"hand", "foreman", "hermit", "boss", "chief", "firm"};

static void morph_at_once(wits_world *world, const wits_program *program, wits_agent agent, const char *name) {
    assert_ok(wits_morph(world, id_of(program, WITS_KIND_CHARACTER, name), &agent, 1, 0));
}

static uint32_t count_members(wits_world *world, wits_agent dispatcher) {
    uint32_t count = 0;
    assert_ok(wits_get_members(world, dispatcher, NULL, 0, &count));
    return count;
}

TEST(a_member_stays_while_it_is_led_and_its_last_report_comes_before_it_leaves) {
    wits_program *program = compile_text(ranks);
    wits_world *world = make_world(program, 0, NULL);
    wits_agent boss = spawn_one(world, program, "boss"), hand = spawn_one(world, program, "hand");
    assert_ok(wits_join(world, hand, boss));
    assert_string_equal(step_text(world, program, WITS_SECOND, NULL), "");
    assert_string_equal(step_text(world, program, WITS_SECOND, NULL), "do say(1); start toil");
    morph_at_once(world, program, hand, "foreman");
    assert_ok(wits_post(world, &(wits_message){sizeof(wits_message), .id = id_of(program, WITS_KIND_COMMAND, "work")},
                        &hand, 1));
    assert_string_equal(step_text(world, program, WITS_SECOND, NULL), "do say(2)");
    assert_int_equal(count_members(world, boss), 1);
    morph_at_once(world, program, hand, "hermit");
    assert_string_equal(step_text(world, program, WITS_SECOND, NULL), "do say(3); do say(4); cancel toil");
    assert_int_equal(count_members(world, boss), 0);
    wits_world_destroy(world);
    wits_program_destroy(program);
}

enum { STAFF = 80 };

static wits_id character_of(wits_world *world, wits_agent agent) {
    wits_morph_info info = {.size = sizeof info};
    assert_ok(wits_get_morph(world, agent, &info));
    return info.character;
}

// Returns how many there are.
static uint32_t check_links(wits_world *world, const wits_program *program, wits_agent agent) {
    wits_agent above[WITS_MAX_DISPATCHERS];
    uint32_t count;
    assert_ok(wits_get_dispatchers(world, agent, above, COUNT_OF(above), &count));
    for (uint32_t i = 0; i < count; i++)
        assert_true(wits_may_lead(program, character_of(world, above[i]), character_of(world, agent)));
    return count;
}

static uint64_t reshuffle(const wits_program *program, uint64_t random, bool is_disturbed) {
    wits_world *world = make_world(program, is_disturbed ? WITS_WORLD_NO_SLEEP : 0, NULL);
    wits_agent staff[STAFF];
    for (int i = 0; i < STAFF; i++) staff[i] = spawn_one(world, program, names[pick(&random, COUNT_OF(names))]);
    uint64_t hash = 0, links = 0;
    for (int step = 0; step < 60; step++) {
        for (int i = 0; i < 30; i++) {
            wits_agent agent = staff[pick(&random, STAFF)];
            wits_join(world, agent, staff[pick(&random, STAFF)]); // most are refused
            if (i % 5 == 0) morph_at_once(world, program, agent, names[pick(&random, COUNT_OF(names))]);
        }
        step_text(world, program, WITS_SECOND / 4, NULL);
        for (int i = 0; i < STAFF; i++) links += check_links(world, program, staff[i]);
        hash = hash_word(hash, hash_of(world));
        if (!is_disturbed) continue;
        text_t save = save_of(world);
        assert_ok(wits_load(world, save.bytes, save.length, NULL));
        clear(&save);
    }
    assert_true(links > 500);
    wits_world_destroy(world);
    return hash;
}

TEST(promotions_leave_only_links_that_are_allowed_and_nothing_that_a_load_would_mend) {
    wits_program *program = compile_text(ranks);
    for (uint64_t seed = 1; seed <= 3; seed++)
        assert_int_equal(reshuffle(program, seed, false), reshuffle(program, seed, true));
    wits_program_destroy(program);
}

RUN_TESTS(CASE(a_member_stays_while_it_is_led_and_its_last_report_comes_before_it_leaves),
          CASE(promotions_leave_only_links_that_are_allowed_and_nothing_that_a_load_would_mend))
