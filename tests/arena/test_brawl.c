// Thugs attack in turns, and go on after a death, with the scheduler or the resource; and the game notices if they do
// not.
#include "arena/game.h"
#include "support/outcome.h"

#define BRAWL SOURCE_DIR "/examples/brawl"

static arena_report_t fight(const char *const *settings, uint64_t seed) {
    return play_example(BRAWL, settings, seed);
}

TEST(attacks_never_overlap_and_go_on_after_every_death_but_the_last) {
    static const int sizes[] = {1, 2, 6, 48};
    for (uint32_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
        int size = sizes[i / 2];
        arena_report_t report = fight(SETTINGS(i % 2 ? "turns=shared" : "turns=scheduled", text_of("size=%d", size),
                                               "counters_every=2", "time_limit=5min"),
                                      i);
        assert_true(metric_of(&report, "overlapping_attacks") == 0);
        assert_true(metric_of(&report, "deaths_mid_swing") == size);
        assert_true(metric_of(&report, "attacks_resumed") == size - 1);
    }
}

TEST(everyone_gets_as_many_turns) {
    for (uint32_t i = 0; i < 2; i++) {
        arena_report_t report = fight(SETTINGS(i ? "turns=shared" : "turns=scheduled", "counters_every=0"), i);
        assert_true(metric_of(&report, "attacks_min") >= 10);
        assert_true(metric_of(&report, "attacks_max") - metric_of(&report, "attacks_min") <= 1);
    }
}

TEST(thugs_who_do_not_wait_for_the_command_overlap) {
    arena_report_t report = fight(SETTINGS("turns=unruly"), 1);
    assert_true(metric_of(&report, "overlapping_attacks") > 5);
}

TEST(a_brawl_goes_on_the_same_from_a_save) {
    const char *folder = BRAWL, *save = scratch_path("brawl.witssave");
    for (uint32_t i = 0; i < 2; i++) {
        const char *turns = i ? "turns=shared" : "turns=scheduled";
        hash_from(RUN_WITS("run", folder, "--set", turns, "--steps", "333", "--save", save, "--json"));
        assert_string_equal(
            hash_from(RUN_WITS("run", folder, "--set", turns, "--load", save, "--threads", "2", "--json")),
            hash_from(RUN_WITS("run", folder, "--set", turns, "--json")));
    }
}

RUN_TESTS(CASE(attacks_never_overlap_and_go_on_after_every_death_but_the_last), CASE(everyone_gets_as_many_turns),
          CASE(thugs_who_do_not_wait_for_the_command_overlap), CASE(a_brawl_goes_on_the_same_from_a_save))
