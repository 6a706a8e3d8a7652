// Jobs: the same answer however they are sliced, saved or shared out.
#include "slices/stage.h"
#include "support/hardship.h"

#define DECLARATIONS                                                               \
    "fact seed: int; fact rounds: int = 100; fact alarm: int; memory found: int\n" \
    "action tell(answer: int); action flee(); character solver { runs solve }\n"   \
    "behavior solve { priority {\n"                                                \
    "  flee() while alarm > 0\n"                                                   \
    "  sequence { set found = digest(seed, rounds); tell(found) }\n"               \
    "  tell(-1)\n"                                                                 \
    "} }\n"

static const char source[] = DIGEST_SOURCE DECLARATIONS;

enum { SOLVERS = 150 };

static int32_t rounds_of(uint64_t index) {
    return (int32_t)(index * 37 % 90);
}

static wits_world *make_solvers(const wits_program *program, uint32_t flags, const wits_jobs *jobs) {
    wits_world *world = make_world(program, flags, jobs);
    bind_digest(world, program);
    wits_agent *agents = spawn_many(world, program, "solver", SOLVERS);
    for (int32_t i = 0; i < SOLVERS; i++) {
        set_int(world, program, "seed", agents[i], i - 3);
        set_int(world, program, "rounds", agents[i], rounds_of((uint64_t)i));
    }
    free(agents);
    return world;
}

// Steps, checks each answer that comes, and returns how many did.
static uint32_t step_solvers(wits_world *world) {
    uint32_t answers = 0;
    assert_ok(wits_step(world, 1));
    for (wits_request request; wits_read_requests(world, &request, sizeof request, 1);) {
        if (request.kind != WITS_REQUEST_START) continue;
        int32_t seed = (int32_t)request.entity - 3;
        assert_int_equal(request.arguments[0].integer, seed < 0 ? -1 : digest_of(seed, rounds_of(request.entity)));
        answers++;
    }
    return answers;
}

TEST(every_budget_gives_the_same_answers_and_one_hash) {
    static const uint32_t budgets[] = {0, 1, 2, 5, 63, 64, 65, 500, 3000, 100000};
    wits_program *program = compile_text(source);
    wits_pool *pool;
    assert_ok(wits_pool_create(3, NULL, &pool));
    for (uint32_t i = 0; i < COUNT_OF(budgets); i++) {
        wits_world *worlds[] = {make_solvers(program, 0, NULL), make_solvers(program, WITS_WORLD_NO_SLEEP, NULL),
                                make_solvers(program, 0, wits_pool_jobs(pool)), make_solvers(program, 0, NULL)};
        uint32_t steps = 0;
        for (uint32_t answers = 0; answers < SOLVERS; steps++) {
            require(steps < 10000, "a job starves under a budget of %u", budgets[i]);
            uint32_t got = 0;
            for (uint32_t k = 0; k < COUNT_OF(worlds); k++) {
                set_work(worlds[k], budgets[i]);
                got = step_solvers(worlds[k]);
                assert_true(spent_by(worlds[k]).work <= MAX(budgets[i], 2));
                if (steps % 97 < 3) assert_int_equal(hash_of(worlds[k]), hash_of(worlds[0]));
            }
            answers += got;
            if (steps % 500 < 2) worlds[3] = through_a_save(worlds[3], program);
        }
        assert_true(budgets[i] ? steps > 1 : steps == 1);
        for (uint32_t k = 0; k < COUNT_OF(worlds); k++) wits_world_destroy(worlds[k]);
    }
    wits_pool_destroy(pool);
    wits_program_destroy(program);
}

TEST(a_cut_through_jobs_replays_and_a_step_with_no_budget_finishes_them) {
    wits_program *program = compile_text(source);
    wits_pool *pool;
    assert_ok(wits_pool_create(3, NULL, &pool));
    wits_world *live = make_solvers(program, 0, NULL), *again = make_solvers(program, 0, wits_pool_jobs(pool));
    _Atomic uint64_t clock = 0;
    uint32_t answers = 0, early = 0, late = 0;
    for (uint32_t step = 0; step < 12; step++) {
        set_clock(live, step ? step : 20, &clock);
        answers += step_solvers(live);
        wits_cut cut = spent_by(live).cut;
        early += cut.early_slices;
        late += cut.late_slices;
        set_cut(again, cut);
        step_solvers(again);
        assert_int_equal(hash_of(again), hash_of(live));
    }
    assert_true(early && late && answers < SOLVERS);
    set_work(live, 0);
    assert_int_equal(answers + step_solvers(live), SOLVERS);
    wits_world_destroy(live);
    wits_world_destroy(again);
    wits_pool_destroy(pool);
    wits_program_destroy(program);
}

// Steps until there is a request, for at most a hundred steps.
static const char *next_requests(wits_world *world, const wits_program *program) {
    const char *text = "";
    for (uint32_t i = 0; i < 100 && !*text; i++) text = step_text(world, program, 1, NULL);
    return text;
}

static void expect_answer(wits_world *world, const wits_program *program, const char *before, int32_t answer) {
    text_t wanted = {0};
    append(&wanted, "%sstart tell(%d)", before, answer);
    assert_string_equal(next_requests(world, program), text_in(&wanted));
    clear(&wanted);
}

TEST(a_job_keeps_its_inputs_and_can_be_interrupted_and_reloaded) {
    wits_program *program = compile_text(source), *same = compile_after(program, source);
    wits_program *changed = compile_after(same, "job digest(seed: int, rounds: int) -> int native { at: int; sum: int "
                                                "= 7; marks: list(int, 4) }\n" DECLARATIONS);
    wits_world *world = make_world(program, 0, NULL);
    bind_digest(world, program);
    wits_agent agent = spawn_one(world, program, "solver");
    set_work(world, 10);
    assert_string_equal(step_text(world, program, 1, NULL), "");
    set_int(world, program, "seed", agent, 5);
    assert_ok(wits_reload(world, same));
    expect_answer(world, same, "", digest_of(0, 100));

    for (int32_t i = 0; i < 4; i++) {
        set_int(world, same, "alarm", agent, 1 - i % 2);
        assert_string_equal(step_text(world, same, 1, NULL), i % 2 ? "cancel flee"
                                                             : i   ? "start flee"
                                                                   : "cancel tell; start flee");
    }
    set_int(world, same, "seed", agent, 6);
    assert_ok(wits_reload(world, changed));
    assert_contains(wits_load_report(world), "is restarted");
    expect_answer(world, changed, "", digest_of(6, 100));
    wits_world_destroy(world);
    wits_program_destroy(program);
    wits_program_destroy(same);
    wits_program_destroy(changed);
}

static wits_outcome count_halts(void *context, wits_call *call) {
    *(uint32_t *)context += call->phase == WITS_PHASE_HALT;
    return WITS_RUNNING;
}

TEST(a_plain_native_in_a_jobs_place_is_told_of_a_halt) {
    wits_program *program = compile_text(source);
    wits_world *world = make_world(program, 0, NULL);
    uint32_t halts = 0;
    assert_ok(wits_bind(world, id_of(program, WITS_KIND_ACTION, "digest"), count_halts, &halts));
    wits_agent agent = spawn_one(world, program, "solver");
    set_work(world, 10);
    assert_string_equal(step_text(world, program, 1, NULL), "");
    assert_int_equal(halts, 0);
    set_int(world, program, "alarm", agent, 1);
    assert_string_equal(step_text(world, program, 1, NULL), "start flee");
    assert_int_equal(halts, 1);
    wits_world_destroy(world);
    wits_program_destroy(program);
}

TEST(a_job_in_a_loop_does_not_starve_one_beside_it) {
    wits_program *program = compile_text(DIGEST_SOURCE "memory found: int; action tell(answer: int)\n"
                                                       "behavior both { parallel {\n"
                                                       "  repeat { digest(1, 3) }\n"
                                                       "  sequence { set found = digest(2, 20); tell(found) }\n"
                                                       "} }\n"
                                                       "character solver { runs both }\n");
    wits_world *world = make_world(program, 0, NULL);
    bind_digest(world, program);
    spawn_one(world, program, "solver");
    set_work(world, 1);
    expect_answer(world, program, "", digest_of(2, 20));
    wits_world_destroy(world);
    wits_program_destroy(program);
}

static wits_status play_with(const wits_program *program, counted_t *counted, size_t *settled) {
    wits_world *world;
    wits_agent agents[70];
    wits_status status = wits_world_create(
        &(wits_world_desc){sizeof(wits_world_desc), .program = program, .allocator = &counted->allocator}, &world,
        NULL);
    if (!status) status = wits_bind_job(world, id_of(program, WITS_KIND_ACTION, "digest"), digest, NULL);
    if (!status) status = wits_spawn(world, id_of(program, WITS_KIND_CHARACTER, "solver"), NULL, agents, 70);
    if (!status) set_work(world, 90);
    for (uint32_t step = 0; step < 200 && !status; step++) {
        if (step == 100) *settled = counted->allocations;
        status = wits_step(world, WITS_SECOND / 60);
    }
    wits_world_destroy(world);
    return status;
}

TEST(a_steady_step_allocates_nothing_and_any_allocation_may_fail) {
    wits_program *program = compile_text(DIGEST_SOURCE "behavior solve { digest(1, 9) }\n"
                                                       "character solver { runs solve; thinking { every = 50ms } }");
    starve_game(program, play_with);
    wits_program_destroy(program);
}

static wits_outcome spoil(void *context, wits_call *call, wits_slice *slice) {
    (void)call;
    assert_int_equal(wits_set_budget(context, NULL), WITS_ERROR_BUSY);
    slice->progress[2].count = 5;
    return WITS_RUNNING;
}

TEST(misuse_is_reported) {
    wits_program *program = compile_text(source);
    wits_world *world = make_world(program, 0, NULL);
    wits_id job = id_of(program, WITS_KIND_ACTION, "digest");
    spawn_one(world, program, "solver");
    assert_int_equal(wits_step(world, 1), WITS_ERROR_NOT_FOUND);
    assert_int_equal(wits_bind_job(world, job, NULL, NULL), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_bind_job(world, 0, spoil, NULL), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_bind_job(world, id_of(program, WITS_KIND_ACTION, "tell"), spoil, NULL), WITS_ERROR_ARGUMENT);
    assert_ok(wits_bind_job(world, job, spoil, world));
    assert_int_equal(wits_step(world, 1), WITS_ERROR_ARGUMENT);
    assert_string_equal(requests_text(world, program, NULL), "start tell(-1)");
    wits_world_destroy(world);
    wits_program_destroy(program);

    static const char *const cases[][2] = {{"job plan()", "a job is declared 'native'"},
                                           {"job plan() native instant", "cannot be 'instant'"},
                                           {"job plan() native live", "cannot be 'live'"},
                                           {"job plan() native { int }", "a job's progress is written"},
                                           {"job plan() native { a: int; a: bool }", "'a' is already declared"},
                                           {"job plan() native { a: whole }", "unknown type"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(errors_in(cases[i][0], strlen(cases[i][0])), cases[i][1]);
}

RUN_TESTS(CASE(every_budget_gives_the_same_answers_and_one_hash),
          CASE(a_cut_through_jobs_replays_and_a_step_with_no_budget_finishes_them),
          CASE(a_job_keeps_its_inputs_and_can_be_interrupted_and_reloaded),
          CASE(a_plain_native_in_a_jobs_place_is_told_of_a_halt), CASE(a_job_in_a_loop_does_not_starve_one_beside_it),
          CASE(a_steady_step_allocates_nothing_and_any_allocation_may_fail), CASE(misuse_is_reported))
