// Imported trees do what BehaviorTree.CPP did, and their state survives all that a world can go through.
#include "cases.h"
#include "support/game.h"

static void check_trace(const case_t *each) {
    ran_t ran = run_program(each->tick);
    require(!strcmp(ran.out, each->trace), "%s gave\n%s%sand not\n%s", each->name, ran.out, ran.err, each->trace);
    require(!RUN_WITS("fmt", "--check", each->source).status, "%s is not formatted", each->name);
}

TEST(each_tree_gives_the_recorded_trace) {
    assert_true(for_each_case(check_trace) > 70);
}

// ---- State

enum { AWAKE, SLEEPER, RESTORED, LOADED, RELOADED, WORLD_COUNT, STEPS = 80, MAX_RUNNING = 64 };

static uint32_t steps_slept, cancels_seen;

// With requests in place of natives, which would keep the agent awake.
static text_t without_natives(const char *source) {
    text_t text = {0};
    for (const char *at; (at = strstr(source, " native")) != NULL; source = at + strcspn(at, "\n"))
        append(&text, "%.*s", (int)(at - source), source);
    append(&text, "%s", source);
    return text;
}

typedef struct running_t {
    wits_ticket tickets[MAX_RUNNING];
    uint32_t count;
} running_t;

static void read_requests(wits_world *world, running_t *running) {
    for (wits_request request; wits_read_requests(world, &request, sizeof request, 1);) {
        if (!running) continue;
        uint32_t at = 0;
        while (at < running->count && running->tickets[at] != request.ticket) at++;
        if (request.kind == WITS_REQUEST_START) running->tickets[running->count++] = request.ticket;
        if (request.kind != WITS_REQUEST_CANCEL) continue;
        require(at < running->count, "a cancel of what is not running");
        running->tickets[at] = running->tickets[--running->count];
        cancels_seen++;
    }
}

static void disturb(wits_world **worlds, const wits_program *program, const wits_program *twin, uint32_t step) {
    wits_snapshot *snapshot = NULL;
    assert_ok(wits_snapshot_take(worlds[RESTORED], &snapshot));
    wits_world_destroy(worlds[RESTORED]);
    worlds[RESTORED] = make_world(program, 0, NULL);
    assert_ok(wits_snapshot_restore(worlds[RESTORED], snapshot));
    wits_snapshot_destroy(snapshot);

    text_t save = save_of(worlds[LOADED]);
    assert_ok(wits_load(worlds[LOADED], save.bytes, save.length, NULL));
    assert_string_equal(wits_load_report(worlds[LOADED]), "");
    read_requests(worlds[LOADED], NULL);
    clear(&save);

    if (step == STEPS / 2) assert_ok(wits_reload(worlds[RELOADED], twin));
}

static void check_state(const case_t *each) {
    text_t source = without_natives(contents_of(each->source, NULL));
    wits_program *program = compile_text(source.bytes), *twin = compile_after(program, source.bytes);
    wits_world *worlds[WORLD_COUNT];
    wits_agent agent = 0;
    for (uint32_t i = 0; i < WORLD_COUNT; i++) {
        worlds[i] = make_world(program, i == AWAKE ? WITS_WORLD_NO_SLEEP : 0, NULL);
        agent = spawn_one(worlds[i], program, "Main");
    }
    running_t running = {0};
    uint64_t random = source.length;
    for (uint32_t step = 0; step < STEPS; step++) {
        uint32_t ending = running.count && !pick(&random, 4) ? pick(&random, running.count) : NONE;
        wits_outcome outcome = pick(&random, 3) ? WITS_SUCCESS : WITS_FAILURE;
        wits_ticket ticket = ending == NONE ? 0 : running.tickets[ending];
        if (ticket) running.tickets[ending] = running.tickets[--running.count];
        for (uint32_t i = 0; i < WORLD_COUNT; i++) {
            if (ticket) assert_ok(wits_finish(worlds[i], ticket, outcome));
            assert_ok(wits_step(worlds[i], WITS_SECOND / 25));
            require(hash_of(worlds[i]) == hash_of(worlds[AWAKE]), "%s: world %u parts at step %u", each->name, i, step);
        }
        for (uint32_t i = 0; i < WORLD_COUNT; i++) read_requests(worlds[i], i == AWAKE ? &running : NULL);
        wits_stats stats = {.size = sizeof stats};
        assert_ok(wits_world_stats(worlds[SLEEPER], &stats));
        steps_slept += !stats.thought;
        disturb(worlds, program, twin, step);
    }
    assert_ok(wits_despawn(worlds[AWAKE], agent));
    read_requests(worlds[AWAKE], &running);
    require(!running.count, "%s leaves an action running", each->name);
    for (uint32_t i = 0; i < WORLD_COUNT; i++) wits_world_destroy(worlds[i]);
    wits_program_destroy(twin);
    wits_program_destroy(program);
    clear(&source);
}

TEST(sleep_snapshots_saves_and_reloads_change_nothing_and_every_action_ends) {
    for_each_case(check_state);
    assert_true(steps_slept > 300);
    assert_true(cancels_seen > 50);
}

RUN_TESTS(CASE(each_tree_gives_the_recorded_trace),
          CASE(sleep_snapshots_saves_and_reloads_change_nothing_and_every_action_ends))
