// Random trees under random inputs. The requests must be those of a plain interpreter, and must by themselves show
// each promise that trees make.
#include "mind/reference.h"
#include "support/command.h"

enum { TREES = ROUNDS(1500), STEPS = 120 };

// What the game has seen of one node.
typedef struct seen_t {
    wits_ticket ticket; // of an action that has not been canceled or dropped
    bool finished;
    bool open; // a bracket that has been entered and not left
    wits_duration entered_at, left_at;
} seen_t;

typedef struct trial_t {
    uint64_t seed, random;
    random_tree_t tree;
    reference_t reference;
    wits_program *program;
    wits_world *world;
    wits_agent agent;
    seen_t seen[MAX_SHAPES];
    wits_duration now;
} trial_t;

// How often each promise was put to the test.
static struct { uint32_t cancels, drops, despawn_cancels, replacements, cooldowns, timeouts, sleeps; } met;

#define check(trial, condition, what)                                                                      \
    require(condition, "seed %d, step %d: %s\n%s", (int)(trial)->seed, (int)(trial)->reference.step, what, \
            (trial)->tree.source.bytes)

static bool is_within(const shape_t *shape, const shape_t *ancestor) {
    while (shape && shape != ancestor) shape = shape->parent;
    return shape != NULL;
}

// Whatever is still open must be around this node, or beside it under a parallel.
static void check_cleaned_up(trial_t *trial, const shape_t *starting) {
    for (const shape_t *other = trial->tree.shapes; other < trial->tree.shapes + trial->tree.count; other++) {
        const seen_t *seen = &trial->seen[other->id];
        if (other == starting || !(seen->open || (seen->ticket && !seen->finished))) continue;
        const shape_t *common = other;
        while (!is_within(starting, common)) common = common->parent;
        check(trial, common == other || common->kind == PARALLEL, "an action started before its rival had cleaned up");
    }
}

static void see_end(trial_t *trial, const wits_request *request, text_t *text) {
    int node = 0;
    while (node < MAX_SHAPES && trial->seen[node].ticket != request->ticket) node++;
    check(trial, node < MAX_SHAPES && request->ticket, "an action was canceled twice, or never started");
    bool dropped = request->kind == WITS_REQUEST_DROPPED;
    check(trial, trial->seen[node].finished == dropped, "a finished action was canceled, or a running one dropped");
    check(trial, wits_finish(trial->world, request->ticket, WITS_SUCCESS) == WITS_ERROR_STALE, "a late result counted");
    trial->seen[node].ticket = 0;
    ++*(dropped ? &met.drops : &met.cancels);
    append(text, "%s %d\n", dropped ? "dropped" : "cancel", node);
}

static void see_start(trial_t *trial, const wits_request *request, text_t *text) {
    wits_info action = {.size = sizeof action};
    assert_ok(wits_inspect(trial->program, request->action, &action));
    const shape_t *shape = &trial->tree.shapes[request->arguments[0].integer];
    seen_t *seen = &trial->seen[shape->id];
    if (request->kind == WITS_REQUEST_START) {
        check(trial, !seen->ticket || seen->finished, "an action was started again while it ran");
        check_cleaned_up(trial, shape);
        met.replacements += strstr(text_in(text), "leave") != NULL;
        *seen = (seen_t){request->ticket};
    } else if (!strcmp(action.name, "enter")) {
        check(trial, !seen->open, "a block began again before its clean-up");
        bool has_cooled = shape->cooldown && !shape->per_fact && seen->left_at;
        check(trial, !has_cooled || trial->now - seen->left_at >= shape->cooldown * BEAT, "a cooldown was cut short");
        met.cooldowns += has_cooled;
        *seen = (seen_t){.open = true, .entered_at = trial->now};
    } else if (!strcmp(action.name, "leave")) {
        check(trial, seen->open, "clean-up ran twice");
        met.timeouts += shape->timeout && trial->now - seen->entered_at >= shape->timeout * BEAT;
        *seen = (seen_t){.left_at = trial->now};
    }
    append(text, "%s %d %d\n", request->kind == WITS_REQUEST_START ? "start" : action.name, shape->id,
           (int)request->arguments[1].integer);
}

static void see_requests(trial_t *trial) {
    text_t got = {0}, wanted = {0};
    for (wits_request request; wits_read_requests(trial->world, &request, sizeof request, 1);)
        (request.argument_count ? see_start : see_end)(trial, &request, &got);
    append(&wanted, "%s%s", text_in(&trial->reference.cancels), text_in(&trial->reference.starts));
    check(trial, !strcmp(text_in(&got), text_in(&wanted)),
          text_of("wanted\n%sbut got\n%s", text_in(&wanted), text_in(&got)));
    clear(&got);
    clear(&wanted);
    for (int i = 0; i < trial->tree.count; i++) {
        seen_t *seen = &trial->seen[i];
        int timeout = trial->tree.shapes[i].timeout;
        check(trial, !seen->open || !timeout || trial->now - seen->entered_at < timeout * BEAT, "a timeout was late");
        if (seen->finished) *seen = (seen_t){0};
    }
}

static void give_inputs(trial_t *trial, uint32_t calm) {
    for (int i = 0; i < FACT_COUNT; i++) {
        if (pick(&trial->random, calm)) continue;
        int32_t value = trial->reference.facts[i] = (int32_t)pick(&trial->random, FACT_RANGE);
        assert_ok(wits_set_ints(trial->world, id_of(trial->program, WITS_KIND_FACT, (char[]){'f', (char)('0' + i), 0}),
                                &trial->agent, &value, 1));
    }
    for (int i = 0; i < trial->tree.count; i++) {
        if (!trial->seen[i].ticket || pick(&trial->random, calm)) continue;
        wits_outcome outcome = trial->reference.states[i].answer =
            pick(&trial->random, 3) ? WITS_SUCCESS : WITS_FAILURE;
        assert_ok(wits_finish(trial->world, trial->seen[i].ticket, outcome));
        trial->seen[i].finished = true;
    }
}

static void despawn(trial_t *trial) {
    uint32_t cancels = met.cancels;
    assert_ok(wits_despawn(trial->world, trial->agent));
    despawn_reference(&trial->reference);
    see_requests(trial);
    for (int i = 0; i < trial->tree.count; i++)
        check(trial, !trial->seen[i].ticket && !trial->seen[i].open, "something outlived its agent");
    met.despawn_cancels += met.cancels - cancels;
}

static void run_trial(trial_t *trial) {
    make_random_tree(&trial->tree, trial->seed);
    trial->reference.tree = &trial->tree;
    trial->program = compile_text(trial->tree.source.bytes);
    trial->world = make_world(trial->program, 0, NULL);
    trial->agent = spawn_one(trial->world, trial->program, "someone");
    uint32_t calm = 2 + pick(&trial->random, 20);
    for (int step = 0; step < STEPS; step++) {
        wits_duration elapsed = pick(&trial->random, 4) ? pick(&trial->random, 3) * BEAT : pick(&trial->random, BEAT);
        give_inputs(trial, calm);
        trial->now += elapsed;
        assert_ok(wits_step(trial->world, elapsed));
        step_reference(&trial->reference, elapsed);
        see_requests(trial);
        wits_stats stats = {.size = sizeof stats};
        assert_ok(wits_world_stats(trial->world, &stats));
        met.sleeps += !stats.thought;
    }
    give_inputs(trial, calm);
    despawn(trial);
    wits_world_destroy(trial->world);
    wits_program_destroy(trial->program);
    clear(&trial->tree.source);
    clear(&trial->reference.cancels);
    clear(&trial->reference.starts);
}

TEST(random_trees_keep_their_promises_and_match_the_reference) {
    static trial_t trial;
    for (uint64_t seed = 1; seed <= TREES; seed++) {
        trial = (trial_t){.seed = seed, .random = ~seed};
        run_trial(&trial);
    }
    print_message("%u cancels, %u drops, %u at despawn, %u replacements, %u cooldowns, %u timeouts, %u steps asleep\n",
                  met.cancels, met.drops, met.despawn_cancels, met.replacements, met.cooldowns, met.timeouts,
                  met.sleeps);
    assert_true(MIN(MIN(met.cancels, met.drops), MIN(met.despawn_cancels, met.replacements)) > ROUNDS(100));
    assert_true(MIN(met.cooldowns, met.timeouts) > ROUNDS(20) && met.sleeps > TREES * STEPS / 10);
}

// So many are found through an index. Some take no time, and two agents' keys differ.
TEST(hundreds_of_cooldowns_each_last_their_own_time) {
    enum { LINES = 100, KEYS = 3, AGENTS = 2 };
    text_t source = {0};
    append(&source, "fact key: int\naction say(line: int) instant\ncharacter c { runs b }\nbehavior b { each {\n");
    for (uint32_t line = 0; line < LINES; line++) append(&source, "say(%u) cooldown %us per key\n", line, line % 13);
    append(&source, "} }");
    wits_program *program = compile_text(text_in(&source));
    wits_world *world = make_world(program, 0, NULL);
    wits_agent agents[AGENTS] = {spawn_one(world, program, "c"), spawn_one(world, program, "c")};
    uint32_t due[AGENTS][KEYS][LINES] = {0};
    for (uint32_t now = 1; now < 60; now++) {
        text_t wanted = {0};
        for (uint32_t i = 0; i < AGENTS; i++) {
            uint32_t key = now * now / (5 + i) % KEYS;
            assert_ok(wits_set(world, id_of(program, WITS_KIND_FACT, "key"), agents[i], INT_VALUE(key)));
            for (uint32_t line = 0; line < LINES; line++) {
                if (due[i][key][line] > now) continue;
                due[i][key][line] = now + line % 13;
                append(&wanted, "%sdo say(%u)", wanted.length ? "; " : "", line);
            }
        }
        assert_string_equal(step_text(world, program, WITS_SECOND, NULL), text_in(&wanted));
        clear(&wanted);
    }
    wits_world_destroy(world);
    wits_program_destroy(program);
    clear(&source);
}

RUN_TESTS(CASE(random_trees_keep_their_promises_and_match_the_reference),
          CASE(hundreds_of_cooldowns_each_last_their_own_time))
