// Random domains: against the reference planner, and against the same world asleep, sliced, saved and rolled back.
#include "htn/reference.h"
#include "support/recording.h"
#include "wits/plans.h"
#include "wits/slices.h"

#define BEAT (WITS_SECOND / 20)

typedef struct seen_plan_t {
    wits_plan_info info;
    wits_plan_task tasks[MOST_CHOICES];
} seen_plan_t;

static seen_plan_t plan_in(wits_world *world, wits_agent agent) {
    seen_plan_t plan = {.info.size = sizeof plan.info};
    assert_ok(wits_get_plan(world, agent, &plan.info, plan.tasks, sizeof *plan.tasks, MOST_CHOICES));
    return plan;
}

static void set_budget(wits_world *world, uint32_t work) {
    assert_ok(wits_set_budget(world, &(wits_budget){sizeof(wits_budget), work, .quota = work}));
}

static void pass_through_save(wits_world *world, const wits_program *program) {
    uint64_t before = hash_of(world);
    text_t save = save_of(world);
    assert_ok(wits_load(world, save.bytes, save.length, NULL));
    clear(&save);
    requests_text(world, program, NULL);
    assert_int_equal(hash_of(world), before);
}

static void expect_answer(const answer_t *answer, seen_plan_t plan, const char *requests, uint32_t seed) {
    // A plan with no step has no effect, and leaves no record.
    int count = answer->first_step ? answer->count : 0;
    require((int)plan.info.task_count == count, "seed %u: %u tasks, not %d", seed, plan.info.task_count, count);
    for (int i = 0; i < count; i++) {
        require(plan.tasks[i].task[1] - '0' == answer->choices[i].task &&
                    plan.tasks[i].branch[1] - '0' == answer->choices[i].way &&
                    (int)plan.tasks[i].depth == answer->choices[i].depth,
                "seed %u: task %d is %s.%s", seed, i, plan.tasks[i].task, plan.tasks[i].branch);
    }
    char expected[40] = "";
    if (count) snprintf(expected, sizeof expected, "start act(%d, %d)", answer->first_step, answer->first_value);
    assert_string_equal(requests, expected);
}

TEST(a_plan_is_the_one_that_the_reference_finds) {
    uint32_t found = 0, none = 0;
    for (uint32_t seed = 0; seed < ROUNDS(200); seed++) {
        uint64_t random = seed;
        domain_t domain = random_domain(&random, FLAVOR_ASSUMING);
        wits_program *program = compile_domain(&domain, false);
        wits_world *world = make_world(program, 0, NULL);
        for (int round = 0; round < 8; round++) {
            situation_t situation = random_situation(&random);
            answer_t answer = plan_by_reference(&domain, &situation);
            wits_agent agent = spawn_one(world, program, "someone");
            set_situation(world, program, agent, &situation);
            const char *requests = step_text(world, program, BEAT, NULL);
            expect_answer(&answer, plan_in(world, agent), requests, seed);
            *(answer.count ? &found : &none) += 1;
            assert_ok(wits_despawn(world, agent));
            requests_text(world, program, NULL);
        }
        wits_world_destroy(world);
        wits_program_destroy(program);
    }
    assert_true(found > ROUNDS(200) && none > ROUNDS(200));
}

TEST(slices_saves_and_a_changing_world_do_not_change_the_answer) {
    uint32_t slices = 0;
    for (uint32_t seed = 0; seed < ROUNDS(150); seed++) {
        uint64_t random = seed;
        domain_t domain = random_domain(&random, FLAVOR_ASSUMING);
        situation_t situation = random_situation(&random);
        answer_t answer = plan_by_reference(&domain, &situation);
        if (!answer.count || !answer.first_step) continue;
        wits_program *program = compile_domain(&domain, true);
        wits_world *world = make_world(program, 0, NULL);
        wits_agent agent = spawn_one(world, program, "someone");
        wits_snapshot *snapshot = NULL;
        set_budget(world, 2 + pick(&random, 6));
        const char *requests = "";
        for (int step = 0; !*requests && step < 10000; step++, slices++) {
            set_situation(world, program, agent, &situation);
            situation = random_situation(&random);
            if (step && !pick(&random, 4)) pass_through_save(world, program);
            if (step && !pick(&random, 4)) {
                assert_ok(wits_snapshot_take(world, &snapshot));
                step_text(world, program, BEAT, NULL);
                assert_ok(wits_snapshot_restore(world, snapshot));
            }
            requests = step_text(world, program, BEAT, NULL);
        }
        expect_answer(&answer, plan_in(world, agent), requests, seed);
        wits_snapshot_destroy(snapshot);
        wits_world_destroy(world);
        wits_program_destroy(program);
    }
    assert_true(slices > 2 * ROUNDS(150));
}

// Negative if the reference's plan comes first. Each is a single chain.
static int compare_ranks(const answer_t *answer, const seen_plan_t *plan) {
    for (int i = 0; i < answer->count && i < (int)plan->info.task_count; i++) {
        int order = answer->choices[i].way - (plan->tasks[i].branch[1] - '0');
        if (order) return order;
    }
    return 0;
}

TEST(a_plan_gives_way_to_every_better_one_and_to_no_worse_one) {
    uint32_t switches = 0, keeps = 0;
    for (uint32_t seed = 0; seed < ROUNDS(100); seed++) {
        uint64_t random = seed;
        domain_t domain = random_domain(&random, FLAVOR_LEADING);
        wits_program *program = compile_domain(&domain, false);
        wits_world *world = make_world(program, 0, NULL);
        wits_agent agent = spawn_one(world, program, "someone");
        for (int round = 0; round < 12; round++) {
            situation_t situation = random_situation(&random);
            answer_t answer = plan_by_reference(&domain, &situation);
            seen_plan_t before = plan_in(world, agent);
            set_situation(world, program, agent, &situation);
            const char *requests = step_text(world, program, WITS_SECOND, NULL);
            seen_plan_t after = plan_in(world, agent);
            if (answer.count && (!before.info.serial || compare_ranks(&answer, &before) < 0)) {
                require(!compare_ranks(&answer, &after), "seed %u: the better plan was not taken", seed);
                switches += before.info.serial > 0;
            } else if (after.info.serial == before.info.serial) {
                assert_string_equal(requests, "");
                keeps += answer.count && compare_ranks(&answer, &before);
            } else {
                // The running branch no longer holds, so the root's search cannot see what is better beneath it.
                uint32_t depth = 0;
                while (depth < after.info.task_count && after.tasks[depth].branch[1] == before.tasks[depth].branch[1])
                    depth++;
                require(depth && depth < after.info.task_count &&
                            after.tasks[depth].branch[1] < before.tasks[depth].branch[1],
                        "seed %u: a plan that is no better was taken", seed);
            }
        }
        wits_world_destroy(world);
        wits_program_destroy(program);
    }
    require(switches > ROUNDS(100) / 8 && keeps > ROUNDS(100) / 8, "only %u switches and %u keeps", switches, keeps);
}

// ---- Three worlds side by side

enum { ASLEEP, AWAKE, RELOADED, TWINS, CROWD = 3 };

// Notes the tickets, and checks that an agent starts at most one action in a step, and only when it runs none.
static void follow_requests(wits_world *world, const wits_agent *agents, wits_ticket *tickets, uint32_t seed) {
    bool has_started[CROWD] = {false};
    for (wits_request request; wits_read_requests(world, &request, sizeof request, 1);) {
        int who = 0;
        while (who + 1 < CROWD && agents[who] != request.agent) who++;
        if (request.kind == WITS_REQUEST_START) {
            require(!tickets[who] && !has_started[who], "seed %u: a second action was started", seed);
            tickets[who] = request.ticket;
            has_started[who] = true;
        } else if (request.kind == WITS_REQUEST_CANCEL) {
            require(tickets[who] == request.ticket, "seed %u: what was not running was canceled", seed);
            tickets[who] = 0;
        }
    }
}

static void play_twins(uint32_t seed) {
    uint64_t random = seed;
    domain_t domain = random_domain(&random, FLAVOR_ANY);
    wits_program *program = compile_domain(&domain, false);
    wits_world *worlds[TWINS];
    wits_agent agents[CROWD];
    wits_ticket tickets[TWINS][CROWD] = {{0}};
    for (int twin = 0; twin < TWINS; twin++) {
        worlds[twin] = make_world(program, twin == AWAKE ? WITS_WORLD_NO_SLEEP : 0, NULL);
        for (int i = 0; i < CROWD; i++) agents[i] = spawn_one(worlds[twin], program, "someone");
        if (seed % 2) set_budget(worlds[twin], 8 + seed % 24);
    }
    text_t recording = {0};
    if (seed % 3 == 0) record_into(worlds[AWAKE], &recording);
    for (int step = 0; step < 120; step++) {
        uint32_t who = pick(&random, CROWD), event = pick(&random, 8), saving = pick(&random, 24);
        situation_t situation = random_situation(&random);
        for (int twin = 0; twin < TWINS; twin++) {
            wits_world *world = worlds[twin];
            if (event < 2) set_situation(world, program, agents[who], &situation);
            if (event > 4 && tickets[twin][who]) {
                assert_ok(wits_finish(world, tickets[twin][who], event == 5 ? WITS_FAILURE : WITS_SUCCESS));
                tickets[twin][who] = 0;
            }
            if (twin == RELOADED && saving == 0) pass_through_save(world, program);
            if (twin == RELOADED && saving == 1) assert_ok(wits_reload(world, program));
            require(!wits_step(world, BEAT), "seed %u: %s", seed, wits_world_error(world));
            follow_requests(world, agents, tickets[twin], seed);
            require(hash_of(world) == hash_of(worlds[ASLEEP]), "seed %u: world %d differs at step %d", seed, twin,
                    step);
        }
    }
    for (int twin = 0; twin < TWINS; twin++) wits_world_destroy(worlds[twin]);
    clear(&recording);
    wits_program_destroy(program);
}

TEST(sleeping_recording_saving_and_reloading_change_nothing) {
    for (uint32_t seed = 0; seed < ROUNDS(200); seed++) play_twins(seed);
}

RUN_TESTS(CASE(a_plan_is_the_one_that_the_reference_finds),
          CASE(slices_saves_and_a_changing_world_do_not_change_the_answer),
          CASE(a_plan_gives_way_to_every_better_one_and_to_no_worse_one),
          CASE(sleeping_recording_saving_and_reloading_change_nothing))
