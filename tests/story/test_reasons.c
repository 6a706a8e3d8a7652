// What `why` says of a story's director and of its cast.
#include "support/command.h"
#include "support/game.h"
#include "support/outcome.h"

#define INN SOURCE_DIR "/tests/story/inn"

// Returns the recording's path. The story is to be the one that would have been told with nobody watching.
static const char *record(const char *story, const char *style, uint32_t seed) {
    const char *path = scratch_path("story.witsrec"), *number = text_of("%u", seed);
    const char *setting = text_of("player.style=%s", style);
    assert_string_equal(
        hash_from(RUN_WITS("run", story, "--seed", number, "--set", setting, "--json", "--record", path)),
        hash_from(RUN_WITS("run", story, "--seed", number, "--set", setting, "--json")));
    return path;
}

// Adds what is said of the agent after each step.
static void ask_throughout(const void *bytes, size_t size, const char *agent, text_t *answers) {
    wits_recording *recording;
    wits_recording_info info = {.size = sizeof info};
    assert_ok(wits_recording_open(bytes, size, NULL, &recording, NULL));
    assert_ok(wits_recording_get_info(recording, &info));
    for (uint64_t step = 4; step <= info.last_step; step++) {
        const char *text;
        assert_ok(wits_why(recording, agent, step, NULL, &text, NULL));
        append(answers, "%s", text);
    }
    wits_recording_destroy(recording);
}

static void ask(const char *path, const char *agent, text_t *answers) {
    size_t size;
    const char *bytes = contents_of(path, &size);
    ask_throughout(bytes, size, agent, answers);
}

TEST(the_director_says_why_this_dilemma_and_not_those) {
    text_t answers = {0};
    ask(record(INN, "consistent", 1), "inn", &answers);
    const char *text = text_in(&answers);
    assert_contains(text, "\n  confess(bob, ann): chosen, scoring ");
    assert_contains(text, ", with stakes below 0.90:\n");
    assert_contains(text, "\n  stakes too high: flee\n");
    assert_contains(text, "\n  used up: smuggle, confess\n");
    assert_contains(text, "\n  put too lately: lend\n");
    assert_contains(text, "\n  reign: no cast gets as far as crowned(a) within 4 events\n");
    assert_contains(text, "chose flee(you, bob) for the climax, with stakes above 0.30:\n");
    assert_contains(text, "planned for flee(you, bob):\n  it holds already\n");
    clear(&answers);
}

TEST(and_why_a_plan_was_dropped) {
    text_t answers = {0};
    for (uint32_t seed = 1; seed <= 4; seed++) ask(record(INN, seed > 1 ? "meddler" : "idle", seed), "inn", &answers);
    const char *text = text_in(&answers);
    assert_contains(text, ", ann):\n  drink(max)\n");
    assert_contains(text, "dropped a plan:\n  drink(max): max reported that it failed\n");
    assert_contains(text, "dropped a plan:\n  doze(sid): sid did not report in time\n");
    assert_contains(text, "dropped a plan:\n  doze(sid): it needs unlocked(you)\n");
    clear(&answers);
}

TEST(each_of_the_cast_has_his_own_choices_explained) {
    const char *path = record(INN, "consistent", 1);
    text_t ann = {0}, bob = {0}, player = {0};
    ask(path, "ann", &ann);
    ask(path, "bob", &bob);
    ask(path, "you", &player);
    assert_contains(text_in(&ann),
                    "ann chose to refrain in smuggle(ann, bob):\n  acting would break the principle lawful\n");
    // Half of the 0.2 that he gains, and half of the 0.8 that she loses times his liking of 0.5.
    assert_contains(text_in(&bob), "bob chose to act in confess(bob, ann):\n"
                                   "  for acting: honesty 0.50, own gain 0.10\n"
                                   "  for refraining: friends' gain 0.20\n");
    assert_contains(text_in(&player), "expected you to refrain in lend(you, bob):\n  chance of acting 0.4");
    assert_null(strstr(text_in(&ann), "bob chose"));
    assert_null(strstr(text_in(&bob), "scoring"));
    clear(&ann);
    clear(&bob);
    clear(&player);
}

TEST(giving_reasons_does_not_change_a_long_story) {
    for (uint32_t seed = 1; seed <= ROUNDS(4); seed++) record(SOURCE_DIR "/examples/soap", "meddler", seed);
}

RUN_TESTS(CASE(the_director_says_why_this_dilemma_and_not_those), CASE(and_why_a_plan_was_dropped),
          CASE(each_of_the_cast_has_his_own_choices_explained), CASE(giving_reasons_does_not_change_a_long_story))
