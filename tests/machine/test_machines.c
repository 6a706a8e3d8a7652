// State machines: against a reference on random ones, across reloads, and in `why`.
#include "machine/reference.h"
#include "support/command.h"
#include "support/outcome.h"
#include "support/recording.h"
#include "wits/mail.h"
#include "wits/stimulus.h"

TEST(the_scenes_pass) {
    assert_true(passes_in("machine/scenes.wits") >= 16);
}

// ---- Random machines

enum { MACHINES = 120, STEPS = 60 };

// The same agent in three worlds: a plain one; one that is recorded and never sleeps; and one that is reloaded before
// each step, into a program whose states are in another order.
enum { PLAIN, WATCHED, RELOADED, WORLDS };

typedef struct run_t {
    wits_world *world;
    const wits_program *program;
    wits_agent agent;
    wits_ticket ticket;
} run_t;

static void set_fact(const run_t *run, const char *name, bool value) {
    assert_ok(wits_set(run->world, id_of(run->program, WITS_KIND_FACT, name), run->agent,
                       &(wits_value){WITS_TYPE_BOOL, .integer = value}));
}

static void give_inputs(const run_t *run, const model_t *model, int first_letter) {
    static const char *const flags[FLAGS] = {"f0", "f1", "f2"}, *const commands[COMMANDS] = {"c0", "c1"};
    for (int i = 0; i < FLAGS; i++) set_fact(run, flags[i], model->flags[i]);
    set_fact(run, "paused", model->is_paused);
    if (model->has_bell)
        assert_ok(wits_stimulate(run->world, id_of(run->program, WITS_KIND_STIMULUS, "bell"), &run->agent, 1, NULL, 0));
    for (int i = first_letter; i < model->letter_count; i++) {
        wits_message message = {sizeof message,
                                .id = id_of(run->program, WITS_KIND_COMMAND, commands[model->letters[i]])};
        assert_ok(wits_post(run->world, &message, &run->agent, 1));
    }
    if (model->answer != WITS_RUNNING) assert_ok(wits_finish(run->world, run->ticket, model->answer));
}

static void draw_inputs(model_t *model, uint64_t *random) {
    for (int i = 0; i < FLAGS; i++) model->flags[i] ^= !pick(random, model->flags[i] ? 2 : 6);
    model->is_paused ^= !pick(random, model->is_paused ? 2 : 12);
    model->has_bell = !pick(random, 4);
    for (uint32_t left = pick(random, 3) ? 0 : 1 + pick(random, 3); left && model->letter_count < 24; left--)
        model->letters[model->letter_count++] = (int)pick(random, COMMANDS);
    model->answer = !model->is_acting || model->result != WITS_RUNNING || pick(random, 2) ? WITS_RUNNING
                    : pick(random, 2)                                                     ? WITS_SUCCESS
                                                                                          : WITS_FAILURE;
}

static void check_step(run_t *run, const model_t *model, const char *source) {
    wits_status status = wits_step(run->world, WITS_SECOND);
    text_t log = {0};
    for (wits_request request; wits_read_requests(run->world, &request, sizeof request, 1);) {
        if (request.kind == WITS_REQUEST_START) run->ticket = request.ticket;
        if (request.kind == WITS_REQUEST_START || request.kind == WITS_REQUEST_INSTANT)
            append(&log, request.kind == WITS_REQUEST_START ? "a%d " : "%+d ", (int)request.arguments[0].integer);
    }
    require(!strcmp(text_in(&log), text_in(&model->log)) && status == (model->has_looped ? WITS_ERROR_LIMIT : WITS_OK),
            "%s\nstep %d, status %d\nengine:    %.300s\nreference: %.300s", source, model->step, status, text_in(&log),
            text_in(&model->log));
    clear(&log);
}

// Returns how many of its steps moved, and came to rest.
static int play_machine(uint64_t seed) {
    diagram_t diagram = random_diagram(&seed);
    text_t sources[2] = {{0}, {0}}, recording = {0};
    for (int i = 0; i < 2; i++) write_diagram(&sources[i], &diagram, i);
    wits_program *programs[2] = {compile_text(sources[0].bytes), NULL};
    programs[1] = compile_after(programs[0], sources[1].bytes);
    run_t runs[WORLDS];
    for (int i = 0; i < WORLDS; i++) {
        runs[i] =
            (run_t){make_world(programs[0], i == WATCHED ? WITS_WORLD_NO_SLEEP : 0, NULL), .program = programs[0]};
        runs[i].agent = spawn_one(runs[i].world, programs[0], "it");
    }
    record_into(runs[WATCHED].world, &recording);
    model_t model = {.diagram = &diagram};
    int moves = 0;
    for (int step = 0; step < STEPS; step++) {
        int first_letter = model.letter_count;
        draw_inputs(&model, &seed);
        for (int i = 0; i < WORLDS; i++) give_inputs(&runs[i], &model, first_letter);
        if (step % 3 == 2) assert_ok(wits_reload(runs[RELOADED].world, runs[RELOADED].program = programs[step % 2]));
        step_model(&model);
        for (int i = 0; i < WORLDS; i++) check_step(&runs[i], &model, sources[0].bytes);
        assert_int_equal(hash_of(runs[PLAIN].world), hash_of(runs[WATCHED].world));
        if (runs[RELOADED].program == programs[0])
            assert_int_equal(hash_of(runs[PLAIN].world), hash_of(runs[RELOADED].world));
        moves += model.log.length && !model.has_looped;
    }
    for (int i = 0; i < WORLDS; i++) wits_world_destroy(runs[i].world);
    for (int i = 0; i < 2; i++) {
        wits_program_destroy(programs[i]);
        clear(&sources[i]);
    }
    clear(&recording);
    clear(&model.log);
    return moves;
}

TEST(random_machines_agree_with_the_reference) {
    int moves = 0;
    for (uint64_t seed = 1; seed <= MACHINES; seed++) moves += play_machine(seed);
    assert_true(moves > MACHINES * STEPS / 5);
}

// ---- One machine

static run_t open_run(const char *source) {
    const wits_program *program = compile_text(source);
    run_t run = {make_world(program, 0, NULL), .program = program};
    run.agent = spawn_one(run.world, program, "it");
    return run;
}

static void close_run(run_t *run) {
    wits_world_destroy(run->world);
    wits_program_destroy((wits_program *)run->program);
}

static const char *step(run_t *run) {
    return step_text(run->world, run->program, WITS_SECOND, &run->ticket);
}

static const char *machine_of(const char *states) {
    return text_of("fact flag: bool; action act(n: int); action say(n: int) instant; command stop(); command go_on()\n"
                   "character it { runs main }\nbehavior main { machine {\n%s } }",
                   states);
}

static void reload(run_t *run, const char *states) {
    const wits_program *old = run->program;
    run->program = compile_after(old, machine_of(states));
    assert_ok(wits_reload(run->world, run->program));
    wits_program_destroy((wits_program *)old);
}

TEST(a_state_keeps_its_body_and_its_timer_when_others_come_and_go) {
    run_t run = open_run(machine_of("state a { to b }; state b { act(1); to a after 1h }"));
    assert_string_equal(step(&run), "start act(1)");
    assert_string_equal(step(&run), "");
    reload(&run, "state z { act(9) }; state c { act(2) }; state b { on exit { say(1) }; to c after 3s; act(1) }");
    assert_string_equal(step(&run), "");
    assert_string_equal(step(&run), "cancel act; do say(1); start act(2)");
    close_run(&run);
}

TEST(a_state_that_is_removed_is_left_and_its_parent_begins_afresh) {
    run_t run = open_run(machine_of("state p { on enter { say(0) }; state a { to b }\n"
                                    "state b { act(1); on exit { say(1) } }; state c { act(3) } }"));
    assert_string_equal(step(&run), "do say(0); start act(1)");
    reload(&run, "state p { on enter { say(0) }; state a { act(2) }; state c { act(3) } }");
    assert_contains(wits_load_report(run.world), "main.machine.p.b was running, and is gone");
    assert_string_equal(step(&run), "cancel act; do say(1); start act(2)");
    reload(&run, "state p { on enter { say(0) }; state a { state x { act(4) } } }");
    assert_string_equal(step(&run), "cancel act; start act(4)");
    reload(&run, "state p { on enter { say(0) }; state a { to q on success; act(5) } }; state q { act(6) }");
    assert_string_equal(step(&run), "cancel act; start act(5)");
    close_run(&run);
}

TEST(a_loop_is_cut_short_and_reported_even_through_machines_inside) {
    run_t run = open_run(machine_of("state a { to b when not flag; act(1) }\n"
                                    "state b { machine { state c { to d }; state d succeeds }; to a }"));
    assert_int_equal(wits_step(run.world, WITS_SECOND), WITS_ERROR_LIMIT);
    assert_contains(wits_world_error(run.world), ":3 goes round in circles");
    assert_contains(wits_world_error(run.world), "b, d, a, b, d, a");
    set_fact(&run, "flag", true);
    assert_string_equal(step(&run), "start act(1)");
    close_run(&run);
}

static const char *why(const text_t *file, uint64_t number) {
    return why_in(file, "bob", number, NULL);
}

TEST(why_gives_a_reason_for_each_transition) {
    run_t run = open_run(machine_of("state a { act(1); to b on failure; to b after 5s; to b on stop; to b when flag }\n"
                                    "state b { act(2); to a on go_on }"));
    text_t file = {0};
    assert_ok(wits_set_name(run.world, run.agent, "bob"));
    record_into(run.world, &file);
    step(&run);
    wits_message message = {sizeof message, .id = id_of(run.program, WITS_KIND_COMMAND, "go_on")};
    assert_ok(wits_post(run.world, &message, &run.agent, 1));
    step(&run);
    set_fact(&run, "flag", true);
    step(&run);
    assert_contains(why(&file, 2), "go_on was dropped, as no transition took it");
    assert_contains(why(&file, 2), "to b: the state's work has not ended\n");
    assert_contains(why(&file, 2), "to b#2: 4 s left\n");
    assert_contains(why(&file, 2), "to b#3: stop has not come\n");
    assert_contains(why(&file, 2), "to b#4: flag is false\n");
    assert_contains(why(&file, 3), "a: halted\n");
    assert_contains(why(&file, 3), "to b#4: succeeded; flag is true\n");
    assert_contains(why(&file, 3), "b: running since step 3\n");
    close_run(&run);
    clear(&file);
}

RUN_TESTS(CASE(the_scenes_pass), CASE(random_machines_agree_with_the_reference),
          CASE(a_state_keeps_its_body_and_its_timer_when_others_come_and_go),
          CASE(a_state_that_is_removed_is_left_and_its_parent_begins_afresh),
          CASE(a_loop_is_cut_short_and_reported_even_through_machines_inside),
          CASE(why_gives_a_reason_for_each_transition))
