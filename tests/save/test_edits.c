// Carrying a world over to an edited program, by a reload and by a save.
#include "support/command.h"
#include "support/random_tree.h"
#include "support/reload.h"

#define DECLARED                                                                                                 \
    "fact x: bool; fact n: int = 4; action a(); action b(); action c(); action go(to: int); action say(n: int) " \
    "instant\n"

typedef struct edit_t {
    const char *before, *after; // the body of the behavior
    // What is requested by the reload and in the steps at 2, 3 and 4 s, with " | " between. The edit is made at 1 s,
    // after the first action to start has succeeded, if it is `a`.
    const char *requests, *report;
} edit_t;

static const edit_t edits[] = {
    // What has not changed goes on, with its timers.
    {"a(); b() timeout 2s; c()", "say(1); a(); b() timeout 2s; say(2)", " |  | cancel b | do say(1); start a", ""},
    {"priority { c() while x; wait 3s }; say(1)", "priority { b() while n > 9; c() when x; wait 3s }; say(2)",
     " |  | do say(2) | ", ""},
    {"b() while n > 0", "b() while n > 5", " | cancel b |  | ", ""},
    {"a(); go(n)", "a(); go(n) timeout 2s cooldown 5s", " |  | cancel go | start a", ""},
    {"a(); go(n) timeout 1s", "a(); go(n)", " |  |  | ", ""},
    {"job: b()", "repeat 2 { selector { c(); job: b() }; on halt { say(1) } }", " |  |  | ", ""},
    // Like siblings are told apart by what they say, not only by their order.
    {"priority { sequence when n > 0 { say(1); b(); on exit { say(2) } }; c() }",
     "priority { sequence when x { say(3); c(); on exit { say(4) } }; sequence when n > 0 { say(1); b(); on exit { "
     "say(2) } }; c() }",
     " |  |  | ", ""},
    {"priority { say(1) cooldown 3s; b() }", "priority { say(9) when x cooldown 1s; say(1) cooldown 3s; b() }",
     " |  | cancel b; do say(1) | start b", ""},
    // What has changed is restarted, after its clean-up, and nothing else is.
    {"a(); go(1); c()", "a(); go(2); c()", "cancel go | start go(2) |  | ", "m.go was running, and is restarted"},
    {"a(); b(); c()", "a(); go(7); c()", "cancel b | start go(7) |  | ", "m.b was running, and is gone (1 agent)"},
    {"priority { job: go(1); c() when x; b() }", "priority { c() when x; b() }", "cancel go | start b |  | ",
     "m.job was running, and is gone"},
    {"wait 9s; say(1)", "wait 1s; say(1)", " |  | do say(1) | ", "m.wait was running, and is restarted"},
    {"parallel { b(); go(n) }", "parallel { b(); go(n + 1) }", "cancel go | start go(5) |  | ", "m.parallel.go"},
    {"priority { old: sequence { b(); on halt { say(1) } }; c() }", "priority { c() }",
     "cancel b; do say(1) | start c |  | ", "m.old was running, and is gone"},
};

static const char *source_with(const char *body) {
    return text_of(DECLARED "behavior m { %s }\ncharacter someone { runs m }", body);
}

static void try_edit(const edit_t *edit, bool by_save) {
    wits_program *before = compile_text(source_with(edit->before)),
                 *after = compile_after(by_save ? NULL : before, source_with(edit->after));
    wits_world *world = make_world(before, 0, NULL);
    wits_ticket ticket;
    spawn_one(world, before, "someone");
    if (!strcmp(step_text(world, before, 0, &ticket), "start a")) assert_ok(wits_finish(world, ticket, WITS_SUCCESS));
    step_text(world, before, WITS_SECOND, NULL);
    text_t save = save_of(world), got = {0};
    if (by_save) {
        wits_world_destroy(world);
        world = make_world(after, 0, NULL);
    }
    assert_ok(by_save ? wits_load(world, save.bytes, save.length, NULL) : wits_reload(world, after));
    wits_program_destroy(before);
    const char *at_once = requests_text(world, after, NULL), *report = wits_load_report(world);
    append(&got, "%s", at_once);
    // A save can be made while a restart is still to come.
    clear(&save);
    save = save_of(world);
    require(*edit->report ? strstr(report, edit->report) != NULL : !*report, "'%s' reported: %s", edit->after, report);
    uint64_t hash = hash_of(world);
    assert_ok(wits_load(world, save.bytes, save.length, NULL));
    assert_int_equal(hash_of(world), hash);
    requests_text(world, after, NULL);
    for (int i = 0; i < 3; i++) append(&got, " | %s", step_text(world, after, WITS_SECOND, NULL));
    // With no old program there is no clean-up, and the game is reminded of what goes on.
    const char *wanted = by_save ? strchr(edit->requests, '|') : edit->requests,
               *seen = by_save ? strchr(got.bytes, '|') : got.bytes;
    require(!strcmp(seen, wanted), "'%s' gave: %s", edit->after, got.bytes);
    assert_int_equal(!strncmp(at_once, "cancel", 6), !strncmp(edit->requests, "cancel", 6));
    clear(&save);
    clear(&got);
    wits_world_destroy(world);
    wits_program_destroy(after);
}

TEST(an_edit_restarts_only_what_it_changed) {
    for (uint32_t i = 0; i < 2 * COUNT_OF(edits); i++) try_edit(&edits[i / 2], i % 2);
}

static wits_outcome count_halts(void *context, wits_call *call) {
    *(int *)context += call->phase == WITS_PHASE_HALT;
    return WITS_RUNNING;
}

TEST(values_ids_and_natives_are_carried_over_by_name) {
    wits_program *before = compile_text(
        "enum e { p, q, r }; fact gone: int; fact count: int = 3; fact mood: e = q; fact lost: e = r\n"
        "memory few: list(int, 3) = [1, 2, 3]; memory word: text = \"old\"; params k { v: int = 1; w: int = 1 }\n"
        "action old(); action spin() native; behavior m { parallel { old(); spin() } }\n"
        "character base { runs m }; character kid : base; character stray { runs m }");
    wits_program *after = compile_after(
        before, "fact fresh: int = 8; enum e { q, p }; memory count: float; fact mood: e = p; fact lost: e = p\n"
                "memory few: list(int, 2); memory word: text; params k { w: int = 5; v: int = 5 }\n"
                "action spin() native; behavior m { spin() }; character base { runs m }");
    wits_world *world = make_world(before, 0, NULL);
    int halts = 0;
    assert_ok(wits_bind(world, id_of(before, WITS_KIND_ACTION, "spin"), count_halts, &halts));
    wits_agent kid = spawn_one(world, before, "kid"), stray = spawn_one(world, before, "stray");
    wits_id gone = id_of(before, WITS_KIND_FACT, "gone"), mood = id_of(before, WITS_KIND_FACT, "mood");
    assert_ok(wits_set(world, id_of(before, WITS_KIND_PARAMETER, "k.v"), kid, INT_VALUE(2)));
    step_text(world, before, 1, NULL);
    wits_program *unrelated = compile_text("character base");
    assert_int_equal(wits_reload(world, unrelated), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_reload(world, NULL), WITS_ERROR_ARGUMENT);
    assert_ok(wits_reload(world, after));
    wits_program_destroy(unrelated);
    wits_program_destroy(before);

    assert_string_equal(step_text(world, after, 1, NULL), "cancel old; cancel old");
    assert_int_equal(halts, 2);
    assert_int_equal(wits_despawn(world, stray), WITS_ERROR_STALE);
    assert_int_equal(id_of(after, WITS_KIND_FACT, "mood"), mood);
    assert_int_equal(wits_set(world, gone, kid, INT_VALUE(1)), WITS_ERROR_ARGUMENT);
    assert_string_equal(wits_world_error(world), "'gone' is no longer in the program");
    text_t values = {0};
    wits_info info = {sizeof info};
    for (wits_id id = 1; !wits_inspect(after, id, &info); id++) {
        wits_value value;
        if (wits_get(world, id, kid, &value)) continue;
        append(&values, "%s=", info.name);
        append_value(&values, &value);
        append(&values, " ");
    }
    assert_string_equal(values.bytes, "mood=q lost=p few=[1, 2] word=\"old\" k.v=2 k.w=5 fresh=8 count=3 ");
    const char *report = wits_load_report(world);
    assert_contains(report, "'gone' is gone, and its value was dropped (2 agents)\n");
    assert_contains(report, "'lost' had a value that does not fit e, and starts afresh");
    assert_contains(report, "'few' has room for fewer items");
    assert_contains(report, "the character 'kid' is gone, and 'base' took its place (1 agent)\n");
    assert_contains(report, "the character 'stray' is gone with all its ancestors");
    clear(&values);
    wits_world_destroy(world);
    wits_program_destroy(after);
}

// What the game reads after a reload that comes with the first step's requests still unread, and after a despawn.
static const char *requests_after(const char *before, const char *after, const char *reported) {
    wits_program *old = compile_text(text_of("%s\ncharacter c { runs m }", before));
    wits_program *program = compile_after(old, text_of("%s\ncharacter c { runs m }", after));
    wits_world *world = make_world(old, 0, NULL);
    wits_agent agent = spawn_one(world, old, "c");
    assert_ok(wits_step(world, 1));
    assert_ok(wits_reload(world, program));
    wits_program_destroy(old);
    assert_contains(wits_load_report(world), reported);
    const char *first = step_text(world, program, 1, NULL);
    assert_ok(wits_despawn(world, agent));
    const char *all = text_of("%s | %s", first, requests_text(world, program, NULL));
    wits_world_destroy(world);
    wits_program_destroy(program);
    return all;
}

TEST(requests_outlive_changes_to_their_actions) {
    const char *locking =
        "enum e { p, q }; action unlock(n: e) instant; behavior m { s: sequence { wait; on exit { unlock(q) } } }";
    assert_string_equal(requests_after(locking, "behavior m { wait }", ""), "do unlock(q) | ");
    assert_string_equal(
        requests_after(locking, "enum e { q }; action unlock(slot: e) instant; behavior m { wait }", ""),
        "do unlock(q) | ");
    assert_string_equal(
        requests_after(locking, "action unlock(n: int) instant; behavior m { wait }", "'unlock' was dropped"), " | ");
    // A start that cannot be delivered has no cancel either.
    assert_string_equal(requests_after("action q(n: int); behavior m { q(1) }",
                                       "action q(n: bool); behavior m { q(true) }", "'q' was dropped"),
                        "start q(true) | cancel q");
}

// ---- Random edits

typedef struct open_t {
    wits_ticket tickets[MAX_SHAPES];
    uint32_t count, cancels;
} open_t;

static void follow_requests(wits_world *world, open_t *open) {
    for (wits_request request; wits_read_requests(world, &request, sizeof request, 1);) {
        if (request.kind == WITS_REQUEST_START) open->tickets[open->count++] = request.ticket;
        if (request.kind != WITS_REQUEST_CANCEL) continue;
        uint32_t at = 0;
        while (at < open->count && open->tickets[at] != request.ticket) at++;
        require(at < open->count, "an action was canceled twice, or after it had ended");
        open->tickets[at] = open->tickets[--open->count];
        open->cancels++;
    }
}

// Changes a digit of the tree, and with it a guard, a count, a duration or an argument; or makes another tree.
static void edit_tree(random_tree_t *tree, uint64_t *random) {
    char *body = strstr(tree->source.bytes, "behavior main");
    for (int tries = pick(random, 6) ? 0 : 100; tries < 100; tries++) {
        char *digit = body + pick(random, (uint32_t)strlen(body)), before = *digit;
        if (before < '1' || before > '9') continue;
        *digit = before == '1' ? '2' : '1';
        if (!*errors_in(tree->source.bytes, tree->source.length)) return;
        *digit = before;
    }
    clear(&tree->source);
    make_random_tree(tree, wits_random(random));
}

TEST(through_any_edits_every_action_ends_exactly_once) {
    static random_tree_t tree;
    uint32_t canceled = 0, kept = 0;
    for (uint64_t seed = 1, random = 0; seed <= ROUNDS(150); seed++) {
        make_random_tree(&tree, seed);
        wits_program *program = compile_text(tree.source.bytes);
        wits_world *world = make_world(program, 0, NULL);
        wits_agent agent = spawn_one(world, program, "someone");
        open_t open = {0};
        for (int step = 1; step <= 60; step++) {
            assert_ok(wits_set(world, 1 + pick(&random, FACT_COUNT), agent, INT_VALUE(pick(&random, FACT_RANGE))));
            if (open.count && !pick(&random, 3))
                assert_ok(wits_finish(world, open.tickets[--open.count], WITS_SUCCESS));
            if (step % 6 < 2) {
                edit_tree(&tree, &random);
                reload_as(world, &program, tree.source.bytes);
                open.cancels = 0;
                follow_requests(world, &open);
                canceled += open.cancels;
                kept += open.count;
            }
            if (step % 12) assert_ok(wits_step(world, BEAT));
            follow_requests(world, &open);
        }
        assert_ok(wits_despawn(world, agent));
        follow_requests(world, &open);
        assert_int_equal(open.count, 0);
        wits_world_destroy(world);
        wits_program_destroy(program);
        clear(&tree.source);
    }
    assert_true(canceled > ROUNDS(100) && kept > 2 * canceled);
}

TEST(another_characters_edit_does_not_confuse_a_load) {
    wits_program *program =
        compile_text("action go(n: int)\nbehavior b { sequence { first: succeed; go(1); go(2); go(3) } }\n"
                     "character plain { runs b }\ncharacter edited : plain { insert go(9) before first }");
    wits_world *world = make_world(program, 0, NULL);
    wits_ticket ticket;
    spawn_one(world, program, "plain");
    step_text(world, program, 1000, &ticket);
    assert_ok(wits_finish(world, ticket, WITS_SUCCESS));
    spawn_one(world, program, "edited");
    assert_string_equal(step_text(world, program, 1000, NULL), "start go(2); start go(9)");
    uint64_t hash = hash_of(world);
    assert_ok(wits_reload(world, program));
    assert_string_equal(wits_load_report(world), "");
    assert_int_equal(hash_of(world), hash);
    wits_world_destroy(world);
    wits_program_destroy(program);
}

TEST(an_empty_program_is_an_edit_like_any_other) {
    wits_program *program = compile_text(source_with("b()")), *empty = compile_after(program, "");
    wits_world *world = make_world(program, 0, NULL);
    spawn_one(world, program, "someone");
    assert_string_equal(step_text(world, program, 1000, NULL), "start b");
    wits_info info = {.size = sizeof info};
    assert_ok(wits_inspect(empty, id_of(program, WITS_KIND_CHARACTER, "someone"), &info));
    assert_true(info.is_removed);
    assert_ok(wits_reload(world, empty));
    wits_program_destroy(program);
    assert_contains(wits_load_report(world), "someone");
    assert_string_equal(requests_text(world, empty, NULL), "cancel b");
    assert_int_equal(wits_next_agent(world, 0, &(wits_agent_info){sizeof(wits_agent_info)}), WITS_ERROR_NOT_FOUND);
    wits_world_destroy(world);
    wits_program_destroy(empty);
}

RUN_TESTS(CASE(an_empty_program_is_an_edit_like_any_other), CASE(another_characters_edit_does_not_confuse_a_load),
          CASE(requests_outlive_changes_to_their_actions), CASE(an_edit_restarts_only_what_it_changed),
          CASE(values_ids_and_natives_are_carried_over_by_name), CASE(through_any_edits_every_action_ends_exactly_once))
