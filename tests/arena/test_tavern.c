// An evening in the tavern, as the arena observes it; and what is lost when one cause is taken away.
#include "arena/game.h"
#include "support/outcome.h"

static const char tavern[] = SOURCE_DIR "/examples/tavern";

static arena_report_t spend_evening(const char *const *settings, uint64_t seed) {
    return play_example(tavern, settings, seed);
}

TEST(they_differ_meet_their_needs_and_talk_in_turns) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        arena_report_t report = spend_evening(NULL, seed);
        assert_true(metric_of(&report, "events") == 10 && metric_of(&report, "reactions_per_event") >= 3);
        assert_true(metric_of(&report, "feelings_seen") >= 10 && metric_of(&report, "moods_seen") >= 4);
        assert_true(metric_of(&report, "drinks") >= 6 && metric_of(&report, "meals") >= 2);
        assert_true(metric_of(&report, "naps") >= 1);
        assert_true(metric_of(&report, "likings_risen") >= 3 && metric_of(&report, "likings_fallen") >= 3);
        assert_true(metric_of(&report, "lines") >= 30 && metric_of(&report, "interruptions") == 0);
        assert_true(metric_of(&report, "gaze_listening") > metric_of(&report, "gaze_speaking"));
        assert_true(metric_of(&report, "pleas") == 3 && metric_of(&report, "friends_helped") == 1);
        assert_true(metric_of(&report, "others_refused") == 2 && metric_of(&report, "others_helped") == 0);
    }
}

TEST(helping_a_friend_takes_both_altruism_and_reputation) {
    static const char *const removals[] = {"bram.altruism=1", "bram.reputation=0"};
    for (uint32_t i = 0; i < COUNT_OF(removals); i++) {
        arena_report_t report = spend_evening(SETTINGS(removals[i]), 1);
        assert_true(metric_of(&report, "friends_helped") == 0 && metric_of(&report, "friends_refused") == 1);
    }
    arena_report_t saintly = spend_evening(SETTINGS("bram.altruism=3"), 1);
    assert_true(metric_of(&saintly, "friends_helped") == 1 && metric_of(&saintly, "others_helped") == 1);
}

TEST(false_news_frightens_only_if_it_is_believed) {
    arena_report_t believed = spend_evening(SETTINGS("time_limit=80s"), 1);
    arena_report_t doubted = spend_evening(SETTINGS("time_limit=80s", "credulity=0"), 1);
    assert_true(metric_of(&believed, "most_fear") > 0.6 && metric_of(&doubted, "most_fear") == 0);
}

TEST(an_evening_goes_on_the_same_from_a_save_and_without_sleep) {
    const char *save = scratch_path("tavern.witssave"), *hash = hash_from(RUN_WITS("run", tavern, "--json"));
    hash_from(RUN_WITS("run", tavern, "--steps", "1333", "--save", save, "--json"));
    assert_string_equal(hash_from(RUN_WITS("run", tavern, "--load", save, "--threads", "2", "--json")), hash);
    assert_string_equal(hash_from(RUN_WITS("run", tavern, "--no-sleep", "--json")), hash);
    const char *chronicle = RUN_WITS("run", tavern).out;
    assert_contains(chronicle, hash);
    assert_contains(chronicle, "== A rumor of raiders ==");
    assert_contains(chronicle, "bram gives a coin to pip.");
}

TEST(a_bad_cast_is_refused_by_name) {
    assert_contains(RUN_WITS("run", tavern, "--set", "cast=[\"bram\", \"zed\"]").err,
                    "'zed', which is not a character");
    assert_contains(RUN_WITS("run", tavern, "--set", "cast=[\"bram\"]").err, "2 to 8");
    assert_contains(RUN_WITS("run", tavern, "--set", "cast=[\"bram\", \"onlooker\"]").err, "onlooker");
}

RUN_TESTS(CASE(they_differ_meet_their_needs_and_talk_in_turns),
          CASE(helping_a_friend_takes_both_altruism_and_reputation), CASE(false_news_frightens_only_if_it_is_believed),
          CASE(an_evening_goes_on_the_same_from_a_save_and_without_sleep), CASE(a_bad_cast_is_refused_by_name))
