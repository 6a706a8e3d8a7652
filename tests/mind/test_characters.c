// What characters make of a tree; sending stimuli; and what edits, stimuli and memory keep across saves and reloads.
#include "support/command.h"
#include "support/game.h"
#include "support/reload.h"
#include "wits/stimulus.h"
#include "world/program.h"

#define WORDS "fact x: int; action work(n: int); action note(n: int) instant; stimulus hit(by: entity, n: int = 4)\n"
#define BASE                                                                                                    \
    WORDS "behavior chore { first: work(1); work(2) }\n"                                                        \
          "behavior mind { priority { top: work(3) while x == 1; mid: chore() while x == 2; low: work(4) } }\n" \
          "character base { runs mind }\n"

static void set_x(wits_world *world, const wits_program *program, wits_agent agent, int32_t x) {
    assert_ok(wits_set_ints(world, id_of(program, WITS_KIND_FACT, "x"), &agent, &x, 1));
}

// The hash has the identity of each running node, so this shows that they are named alike too.
TEST(an_edited_tree_is_the_tree_that_one_would_have_written) {
    wits_program *programs[] = {
        compile_text(BASE
                     "character parent : base { extra: insert sequence after top while x == 3 { work(5); work(6) }\n"
                     "  replace first with work(7) cooldown 1s; insert note(8) before chore.first }\n"
                     "character child : parent { runs mind; remove top; insert note(9) after note\n"
                     "  insert work(0) when x == 1 before extra; replace low with wait 1s }"),
        compile_text(WORDS "behavior chore { note(8); note(9); first: work(7) cooldown 1s; work(2) }\n"
                           "behavior mind { priority { work(0) when x == 1\n"
                           "  extra: sequence while x == 3 { work(5); work(6) }\n"
                           "  mid: chore() while x == 2; low: wait 1s } }\n"
                           "character child { runs mind }")};
    uint64_t hashes[2] = {0};
    text_t requests[2] = {0};
    for (int i = 0; i < 2; i++) {
        wits_world *world = make_world(programs[i], 0, NULL);
        wits_agent agent = spawn_one(world, programs[i], "child");
        wits_ticket ticket = 0;
        for (uint64_t step = 0, random = 1; step < 300; step++) {
            if (!pick(&random, 4)) set_x(world, programs[i], agent, (int32_t)pick(&random, 4));
            if (pick(&random, 2)) wits_finish(world, ticket, WITS_SUCCESS);
            append(&requests[i], "%s\n", step_text(world, programs[i], WITS_SECOND / 4, &ticket));
            hashes[i] = hash_word(hashes[i], hash_of(world));
        }
        wits_world_destroy(world);
        wits_program_destroy(programs[i]);
    }
    assert_contains(requests[0].bytes, "do note(8); do note(9); start work(7)");
    assert_string_equal(requests[0].bytes, requests[1].bytes);
    assert_int_equal(hashes[0], hashes[1]);
    clear(&requests[0]);
    clear(&requests[1]);
}

static const void *tree_of(const wits_program *program, const char *name) {
    return ((const character_t *)declared_by_id(program, id_of(program, WITS_KIND_CHARACTER, name)))->tree;
}

TEST(characters_with_the_same_edits_share_a_tree) {
    wits_program *program = compile_text(BASE "character a : base { insert note(1) before low }\n"
                                              "character b : base { insert note( 1 )  before low; x = 2 }\n"
                                              "character c : base { insert note(2) before low }\n"
                                              "character d : a; character e : a { runs chore }\n"
                                              "character f { runs chore }; object stone; object door : stone");
    assert_ptr_equal(tree_of(program, "a"), tree_of(program, "b"));
    assert_ptr_equal(tree_of(program, "a"), tree_of(program, "d"));
    assert_ptr_equal(tree_of(program, "e"), tree_of(program, "f"));
    assert_ptr_not_equal(tree_of(program, "a"), tree_of(program, "c"));
    assert_ptr_not_equal(tree_of(program, "a"), tree_of(program, "base"));
    assert_null(tree_of(program, "door"));
    wits_program_destroy(program);
}

#define REACTING BASE "character grunt : base { on hit insert work(n) before low for 2s when by != none }\n"

static const wits_value someone = {WITS_TYPE_ENTITY, .entity = 9};

TEST(a_stimulus_goes_to_many_and_misuse_is_refused) {
    wits_program *program = compile_text(REACTING);
    wits_world *world = make_world(program, 0, NULL);
    wits_id hit = id_of(program, WITS_KIND_STIMULUS, "hit");
    wits_agent agents[] = {spawn_one(world, program, "grunt"), 77, spawn_one(world, program, "grunt")};
    step_text(world, program, 1, NULL);
    uint64_t before = hash_of(world);
    const wits_value three[] = {someone, *INT_VALUE(1), *INT_VALUE(1)};
    assert_int_equal(wits_stimulate(world, hit, agents, 1, NULL, 0), WITS_ERROR_ARGUMENT);
    assert_string_equal(wits_world_error(world), "'hit' needs its argument 'by'");
    assert_int_equal(wits_stimulate(world, hit, agents, 1, three, 3), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_stimulate(world, hit, agents, 1, three + 1, 2), WITS_ERROR_TYPE);
    assert_int_equal(wits_stimulate(world, hit, NULL, 1, three, 2), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_stimulate(world, hit, agents, 1, NULL, 2), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_stimulate(world, id_of(program, WITS_KIND_FACT, "x"), agents, 1, NULL, 0),
                     WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_stimulate(NULL, hit, agents, 1, three, 2), WITS_ERROR_ARGUMENT);
    assert_int_equal(hash_of(world), before);
    assert_int_equal(wits_stimulate(world, hit, agents, 3, &someone, 1), WITS_ERROR_STALE);
    assert_int_not_equal(hash_of(world), before);
    assert_string_equal(step_text(world, program, 1, NULL), "cancel work; start work(4); cancel work; start work(4)");
    wits_world_destroy(world);
    wits_program_destroy(program);
}

TEST(a_reaction_goes_on_through_other_edits_and_ends_with_its_own) {
    wits_program *program = compile_text(REACTING);
    wits_world *world = make_world(program, 0, NULL);
    wits_agent agent = spawn_one(world, program, "grunt");
    assert_ok(wits_stimulate(world, id_of(program, WITS_KIND_STIMULUS, "hit"), &agent, 1, &someone, 1));
    reload_as(world, &program, "stimulus earlier\n" REACTING);
    assert_string_equal(step_text(world, program, WITS_SECOND, NULL), "start work(4)");
    reload_as(world, &program,
              BASE "character grunt : base { insert work(8) before top when x == 5; remove mid\n"
                   "  on hit insert work(n) before low for 2s when by != none }");
    assert_string_equal(wits_load_report(world), "");
    assert_string_equal(step_text(world, program, WITS_SECOND / 2, NULL), "");
    reload_as(world, &program, BASE "character grunt : base");
    assert_string_equal(step_text(world, program, 0, NULL), "cancel work; start work(4)");
    wits_world_destroy(world);
    wits_program_destroy(program);
}

TEST(what_is_used_up_stays_so_when_children_are_added_and_moved) {
    wits_program *program =
        compile_text(WORDS "behavior mind { choose once { note(1); note(2); note(3) } }; character one { runs mind }");
    wits_world *world = make_world(program, 0, NULL);
    spawn_one(world, program, "one");
    assert_string_equal(step_text(world, program, 1, NULL), "do note(1)");
    reload_as(world, &program,
              WORDS "behavior mind { choose once { note(0); note(2); note(1) } }; character one { runs mind }");
    assert_string_equal(step_text(world, program, 1, NULL), "do note(0)");
    assert_string_equal(step_text(world, program, 1, NULL), "do note(2)");
    assert_string_equal(step_text(world, program, 1, NULL), "");
    wits_world_destroy(world);
    wits_program_destroy(program);
}

#define REMEMBERING(locals)                                                                          \
    WORDS "behavior mind { memory runs: int; " locals "\n"                                           \
          "  set runs += 1; set own += 1; job: repeat { work(0); note(runs); note(round(own)) } }\n" \
          "character one { runs mind }"

static const char *finish_job(wits_world *world, const wits_program *program, wits_ticket *ticket) {
    assert_ok(wits_finish(world, *ticket, WITS_SUCCESS));
    return step_text(world, program, 1, ticket);
}

TEST(memory_and_locals_outlast_a_save_and_a_reload) {
    wits_program *program = compile_text(REMEMBERING("local own: int = x + 10"));
    wits_world *world = make_world(program, 0, NULL);
    wits_agent agent = spawn_one(world, program, "one");
    wits_ticket ticket;
    step_text(world, program, 1, &ticket);
    set_x(world, program, agent, 50);
    text_t save = save_of(world);
    assert_ok(wits_set(world, id_of(program, WITS_KIND_MEMORY, "mind.runs"), agent, INT_VALUE(7)));
    assert_string_equal(finish_job(world, program, &(wits_ticket){ticket}), "do note(7); do note(11); start work(0)");
    assert_ok(wits_load(world, save.bytes, save.length, NULL));
    assert_string_equal(finish_job(world, program, &ticket), "resume work(0); do note(1); do note(11); start work(0)");
    reload_as(world, &program, REMEMBERING("local own: float = x + 20"));
    assert_string_equal(finish_job(world, program, &ticket), "do note(1); do note(11); start work(0)");
    // With another set of locals they all begin anew, and what runs under them goes on.
    reload_as(world, &program, REMEMBERING("local more: int = x; local own: int = more + 1"));
    assert_string_equal(finish_job(world, program, &ticket), "do note(1); do note(51); start work(0)");
    clear(&save);
    wits_world_destroy(world);
    wits_program_destroy(program);
}

TEST(a_test_reads_and_writes_the_memory_of_a_behaviour) {
    ran_t ran =
        RUN_WITS("test", scratch_file("memory.wits", "action work()\n"
                                                     "behavior mind { memory done: bool; work() when not done }\n"
                                                     "character one { runs mind }\n"
                                                     "test \"it\" { spawn one; set mind.done = true\n"
                                                     "  expect mind.done; expect no work }\n"));
    assert_contains(ran.out, "1 passed, 0 failed.");
}

RUN_TESTS(CASE(an_edited_tree_is_the_tree_that_one_would_have_written),
          CASE(characters_with_the_same_edits_share_a_tree), CASE(a_stimulus_goes_to_many_and_misuse_is_refused),
          CASE(a_reaction_goes_on_through_other_edits_and_ends_with_its_own),
          CASE(what_is_used_up_stays_so_when_children_are_added_and_moved),
          CASE(memory_and_locals_outlast_a_save_and_a_reload), CASE(a_test_reads_and_writes_the_memory_of_a_behaviour))
