// Random trees of choices, impulses, tags, stimuli and locals, played in several worlds that must never differ: one
// that sleeps, one that does not, one that is recorded, and one that is saved, reloaded or rolled back at every step.
// Nothing that the compiler has called unreachable may run.
#include "support/command.h"
#include "support/game.h"
#include "wits/stimulus.h"

enum { TREES = ROUNDS(400), STEPS = 80, MAX_LINES = 1024, MAX_TICKETS = 64 };
enum { SLEEPING, WAKEFUL, RECORDED, RESTORED, WORLDS };

// ---- Writing a tree. Each statement has its own line, whose number is its label and the argument of its action.

typedef struct writer_t {
    text_t text;
    uint64_t random;
    int line;
    int targets[MAX_LINES], target_count; // whole statements, for redirects
    int anchors[MAX_LINES], anchor_count; // the children of priorities, for stimuli
} writer_t;

#define ANY_OF(writer, ...) \
    ((const char *const[]){__VA_ARGS__})[pick(&(writer)->random, COUNT_OF(((const char *const[]){__VA_ARGS__})))]

static const char *any_test(writer_t *writer) {
    return ANY_OF(writer, "x > 1", "x > 1", "y < 2", "x + y > 3", "own % 2 == 0", "kept % 3 == 0", "since(at) > 1s",
                  "1 > 2");
}

static void write_clauses(writer_t *writer, const char *parent) {
    text_t *text = &writer->text;
    if (!pick(&writer->random, 4)) append(text, " when %s", any_test(writer));
    if (!pick(&writer->random, 5)) append(text, " while %s", any_test(writer));
    append(text, "%s", ANY_OF(writer, "", "", "", "", "", " cooldown 1s", " timeout 1500ms"));
    append(text, "%s", ANY_OF(writer, "", "", "", "", "", "", " only on_foot", " except driver", " only driver"));
    if (strstr(parent, "random")) append(text, " weight %s", ANY_OF(writer, "1", "x", "y + 1"));
    if (strstr(parent, "best"))
        append(text, " score %s", ANY_OF(writer, "1.5", "x", "y", "own % 3", "3 * ramp(since(at), 0s, 2s)"));
}

static const char *any_instant(writer_t *writer, int line) {
    return ANY_OF(writer, text_of("note(%d)", line), "set own += 1", "set kept += 1", "set at = now",
                  "set seat = driver", "set y = random(0, 3)");
}

static void write_statement(writer_t *writer, const char *parent, int depth) {
    text_t *text = &writer->text;
    int line = writer->line++;
    if (!strcmp(parent, "priority")) writer->anchors[writer->anchor_count++] = line;
    append(text, "n%d: ", line);
    uint32_t kind = depth > 3 ? pick(&writer->random, 6) : depth ? pick(&writer->random, 12) : 11;
    if (kind == 0 && strcmp(parent, "sequence") != 0) {
        append(text, "impulse");
        write_clauses(writer, parent);
        append(text, " { %s }\n", any_instant(writer, line));
    } else if (kind == 1 && writer->target_count) {
        append(text, "redirect to n%d", writer->targets[pick(&writer->random, (uint32_t)writer->target_count)]);
        write_clauses(writer, parent);
        append(text, "\n");
    } else if (kind < 6) {
        const char *act = text_of("act(%d)", line);
        append(text, "%s", ANY_OF(writer, act, act, act, any_instant(writer, line), "wait 1s", "fail"));
        write_clauses(writer, parent);
        append(text, "\n");
        writer->targets[writer->target_count++] = line;
    } else {
        const char *head = !depth ? "priority"
                                  : ANY_OF(writer, "priority", "sequence", "selector", "parallel", "each",
                                           "each looping", "choose random", "choose random once", "choose shuffled",
                                           "choose once", "choose best", "choose best margin 0.5 at_least 1s");
        append(text, "%s", head);
        if (depth) write_clauses(writer, parent);
        append(text, " {\n");
        for (uint32_t count = 2 + pick(&writer->random, 3); count--;) write_statement(writer, head, depth + 1);
        append(text, "%s}\n", ANY_OF(writer, "", "", "", "on halt { set own += 1 } ", "on exit { set y = 2 } "));
        writer->line++;
        writer->targets[writer->target_count++] = line;
    }
}

static void write_tree(writer_t *writer) {
    append(&writer->text,
           "fact x: int; fact y: int writable; memory at: duration; tags seat { on_foot, driver, passenger }\n"
           "action act(line: int); action note(line: int) instant; stimulus hit(n: int); allow unused\n"
           "behavior mind { memory kept: int; local own: int = x\n");
    writer->line = 4;
    write_statement(writer, "sequence", 0);
    append(&writer->text, "}\ncharacter someone { runs mind\n");
    for (int i = 0; i < 2; i++)
        append(&writer->text, "on hit insert %s before n%d for 1s %s\n", i ? "impulse" : "act(-n)",
               writer->anchors[pick(&writer->random, (uint32_t)writer->anchor_count)],
               i ? "{ note(-n) }" : "when n > 1");
    append(&writer->text, "}\n");
}

// ---- Playing

typedef struct trial_t {
    writer_t writer;
    bool unreachable[MAX_LINES];
    wits_program *program, *reloaded;
    wits_world *worlds[WORLDS];
    wits_agent agent;
    wits_ticket tickets[MAX_TICKETS];
    uint32_t started;
} trial_t;

static struct { uint32_t starts, reactions, sleeps, warnings; } met;

static void compile(trial_t *trial) {
    const text_t *text = &trial->writer.text;
    wits_program_desc desc = {sizeof desc, 1, &(wits_source){"random.wits", text->bytes, text->length}};
    wits_diagnostics *diagnostics;
    wits_status status = wits_compile(&desc, &trial->program, &diagnostics);
    require(!status, "%s", wits_diagnostics_text(diagnostics));
    wits_diagnostic each = {.size = sizeof each};
    for (uint32_t i = 0; !wits_diagnostics_get(diagnostics, i, &each); i++, met.warnings++)
        trial->unreachable[each.line] = true;
    wits_diagnostics_destroy(diagnostics);
}

static void give_input(const trial_t *trial, wits_world *world, uint32_t choice, int32_t value) {
    static const char *const facts[] = {"x", "y", "seat"};
    if (choice < 3)
        assert_ok(wits_set_ints(world, id_of(trial->program, WITS_KIND_FACT, facts[choice]), &trial->agent,
                                &(int32_t){choice == 2 ? value % 3 : value}, 1));
    else if (choice == 3)
        assert_ok(wits_stimulate(world, id_of(trial->program, WITS_KIND_STIMULUS, "hit"), &trial->agent, 1,
                                 INT_VALUE(value + 1), 1));
    else if (choice < 7 && trial->started > choice / 6)
        wits_finish(world, trial->tickets[(trial->started - 1 - choice / 6) % MAX_TICKETS],
                    value ? WITS_SUCCESS : WITS_FAILURE);
}

static void restore(trial_t *trial, int step) {
    wits_world *world = trial->worlds[RESTORED];
    if (step % 20 == 7) {
        wits_program *next =
            compile_after(trial->reloaded ? trial->reloaded : trial->program, trial->writer.text.bytes);
        assert_ok(wits_reload(world, next));
        wits_program_destroy(trial->reloaded);
        trial->reloaded = next;
    } else if (step % 20 == 13) {
        wits_snapshot *snapshot = NULL;
        assert_ok(wits_snapshot_take(world, &snapshot));
        give_input(trial, world, 3, 2);
        assert_ok(wits_step(world, WITS_SECOND));
        assert_ok(wits_snapshot_restore(world, snapshot));
        wits_snapshot_destroy(snapshot);
    } else {
        text_t save = save_of(world);
        assert_ok(wits_load(world, save.bytes, save.length, NULL));
        clear(&save);
    }
    assert_string_equal(wits_load_report(world), "");
}

static void read_requests(trial_t *trial, int world) {
    for (wits_request request; wits_read_requests(trial->worlds[world], &request, sizeof request, 1);) {
        if (world != SLEEPING || !request.argument_count) continue;
        int line = (int)request.arguments[0].integer;
        ++*(line < 0 ? &met.reactions : &met.starts);
        require(line < 0 || !trial->unreachable[line], "line %d ran:\n%s", line, trial->writer.text.bytes);
        if (request.ticket) trial->tickets[trial->started++ % MAX_TICKETS] = request.ticket;
    }
}

static void play(trial_t *trial) {
    uint64_t *random = &trial->writer.random;
    for (int i = 0; i < WORLDS; i++) {
        trial->worlds[i] = make_world(trial->program, i == WAKEFUL ? WITS_WORLD_NO_SLEEP : 0, NULL);
        trial->agent = spawn_one(trial->worlds[i], trial->program, "someone");
    }
    assert_ok(wits_record_start(trial->worlds[RECORDED],
                                &(wits_recorder_desc){sizeof(wits_recorder_desc), .keep = WITS_SECOND}));
    for (int step = 0; step < STEPS; step++) {
        uint32_t choice = pick(random, 14), value = pick(random, 4);
        wits_duration elapsed = pick(random, 3) * WITS_SECOND / 4;
        for (int i = 0; i < WORLDS; i++) {
            give_input(trial, trial->worlds[i], choice, (int32_t)value);
            if (i == RESTORED) restore(trial, step);
            assert_ok(wits_step(trial->worlds[i], elapsed));
        }
        // The hash covers the requests while they are unread.
        for (int i = 1; i < WORLDS; i++)
            require(hash_of(trial->worlds[i]) == hash_of(trial->worlds[SLEEPING]), "world %d differs at step %d:\n%s",
                    i, step, trial->writer.text.bytes);
        for (int i = 0; i < WORLDS; i++) read_requests(trial, i);
        wits_stats stats = {.size = sizeof stats};
        assert_ok(wits_world_stats(trial->worlds[SLEEPING], &stats));
        met.sleeps += !stats.thought;
    }
    for (int i = 0; i < WORLDS; i++) wits_world_destroy(trial->worlds[i]);
}

TEST(sleeping_recording_and_restoring_change_nothing) {
    static trial_t trial;
    for (uint64_t seed = 1; seed <= TREES; seed++) {
        trial = (trial_t){.writer.random = seed};
        write_tree(&trial.writer);
        compile(&trial);
        play(&trial);
        wits_program_destroy(trial.program);
        wits_program_destroy(trial.reloaded);
        clear(&trial.writer.text);
    }
    print_message("%u starts, %u reactions, %u steps asleep, %u warnings\n", met.starts, met.reactions, met.sleeps,
                  met.warnings);
    assert_true(MIN(met.starts, met.sleeps) > TREES * STEPS / 10 && MIN(met.reactions, met.warnings) > TREES / 2);
}

RUN_TESTS(CASE(sleeping_recording_and_restoring_change_nothing))
