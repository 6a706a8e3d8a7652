// The rally's track, physics and referee are sound, and its script keeps the player in company without cheating.
#include <math.h>
#include <string.h>

#include "arena/game.h"
#include "support/outcome.h"

#define RALLY SOURCE_DIR "/examples/rally"
#define LAP 1200.0f

enum { RACERS = 16, PLAYER = 10, MOST_STEPS = 3000, POINTS = 240, SEEDS = 20 };

// One rider, whose skills are settings.
static const char time_trial[] =
    "params match { game: text = \"rally\"; step: duration = 100ms; time_limit: duration = 20min }\n"
    "params rally { racers: int = 1; laps: int = 10 }\n"
    "params player { count: int = 0 }\n"
    "params form { p: float = 0.5; c: float = 0.5; j: float = 0.5; b: float = 0.5; works: bool = true }\n"
    "memory pace: float; memory cornering: float; memory jumping: float; memory balance: float\n"
    "fact is_down: bool\n"
    "action ride(); action get_up()\n"
    "behavior compete {\n"
    "  set pace = form.p; set cornering = form.c; set jumping = form.j; set balance = form.b\n"
    "  priority { get_up() when is_down; ride() when form.works; wait }\n"
    "}\n"
    "character rider { runs compete }\n"
    "character human\n"
    "dispatcher script { leads rider, human }\n";

static game_t rally_game(const char *const *settings) {
    return game_of(compile_files(RALLY "/*.wits", settings));
}

// The metrics' means over seeds from 1.
static arena_report_t mean_of(game_t game, uint32_t seeds) {
    arena_report_t mean = {0};
    for (uint32_t seed = 1; seed <= seeds; seed++) {
        arena_t *arena = start_match(&game, seed);
        arena_report_t report = play_out(arena);
        mean.metric_count = report.metric_count;
        for (uint32_t i = 0; i < report.metric_count; i++) {
            mean.metrics[i].name = text_of("%s", report.metrics[i].name);
            mean.metrics[i].value += report.metrics[i].value / seeds;
        }
        arena_destroy(arena);
    }
    free_game(&game);
    return mean;
}

static arena_report_t trial(const char *const *settings) {
    return mean_of(game_of(compile_scenario(time_trial, settings)), 1);
}

TEST(a_track_is_closed_and_never_comes_near_itself) {
    game_t game = game_of(compile_scenario(time_trial, NULL));
    for (uint32_t seed = 0; seed < ROUNDS(100); seed++) {
        arena_t *arena = start_match(&game, seed);
        arena_track_point_t points[POINTS + 1];
        uint32_t count = 0, corners = 0;
        while (count <= POINTS && arena_get_track_point(arena, count, &points[count])) count++;
        assert_int_equal(count, POINTS);
        for (uint32_t i = 0; i < POINTS; i++) {
            corners += points[(i + 1) % POINTS].is_corner && !points[i].is_corner;
            for (uint32_t apart = 1; apart <= POINTS / 2; apart++) {
                wits_vec3 a = points[i].position, b = points[(i + apart) % POINTS].position;
                float distance = sqrtf((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
                require(apart > 1 || fabsf(distance - LAP / POINTS) < 0.1f, "seed %u has a gap", seed);
                require(apart < 4 || distance > points[i].width, "seed %u touches itself", seed);
            }
        }
        assert_true(corners >= 4);
        arena_destroy(arena);
    }
    free_game(&game);
}

TEST(each_skill_saves_time_and_full_skill_makes_no_mistakes) {
    arena_report_t usual = trial(NULL), best = trial(SETTINGS("p=1", "c=1", "j=1", "b=1"));
    for (const char *skill = "pcjb"; *skill; skill++) {
        arena_report_t better = trial(SETTINGS(text_of("%c=1", *skill)));
        assert_true(metric_of(&better, "seconds") < metric_of(&usual, "seconds"));
        assert_true(metric_of(&better, "seconds") > metric_of(&best, "seconds"));
    }
    assert_true(metric_of(&usual, "mistakes") > 0 && metric_of(&usual, "crashes") > 0);
    assert_true(metric_of(&best, "mistakes") == 0 && metric_of(&best, "crashes") == 0);
    assert_true(metric_of(&best, "cheat_share") == 0);
}

TEST(a_bike_goes_nowhere_unless_its_mind_rides_it) {
    arena_report_t report = trial(SETTINGS("works=false"));
    assert_true(metric_of(&report, "finishers") == 0 && metric_of(&report, "seconds") == 1200);
}

TEST(the_referee_sees_a_push_and_more_than_full_skill) {
    arena_report_t fast = trial(SETTINGS("p=1.03", "c=1")), sharp = trial(SETTINGS("p=1", "c=1.03"));
    arena_report_t pushed = mean_of(rally_game(SETTINGS("manager=rubber_band", "player.skill=0.8")), 1);
    assert_true(metric_of(&fast, "cheat_share") > 0 && metric_of(&sharp, "cheat_share") > 0);
    assert_true(metric_of(&pushed, "cheat_share") > 0.01);
}

// The step in which the racer came that far.
static int passing_step(float (*progress)[RACERS], int steps, uint32_t racer, float meters) {
    int low = 0, high = steps;
    while (low < high) {
        int middle = (low + high) / 2;
        if (progress[middle][racer] < meters)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// As a timekeeper would: by when each of the two passed the spot where the hindmost now is.
static bool is_lonely_by_stopwatch(float (*progress)[RACERS], int steps, int step) {
    for (uint32_t rider = 0; rider < RACERS; rider++) {
        uint32_t first = progress[step][rider] > progress[step][PLAYER] ? rider : PLAYER;
        float spot = fminf(progress[step][rider], progress[step][PLAYER]);
        if (rider != PLAYER && step - passing_step(progress, steps, first, spot) < 30) return false;
    }
    return true;
}

TEST(loneliness_and_place_agree_with_a_stopwatch) {
    static float progress[MOST_STEPS][RACERS];
    game_t game = rally_game(SETTINGS("manager=static", "spread=0.4", "player.skill=0.45", "laps=2"));
    double loneliest = 0;
    for (uint32_t seed = 1; seed <= 4; seed++) {
        arena_t *arena = start_match(&game, seed);
        assert_string_equal(body_at(arena, PLAYER).role, "player");
        int steps = 0, lonely = 0, place = 1, ties = 0;
        for (; arena_outcome(arena) == ARENA_PLAYING && steps < MOST_STEPS; steps++) {
            assert_int_equal(arena_step(arena, NULL), WITS_OK);
            for (uint32_t i = 0; i < RACERS; i++) progress[steps][i] = known_to(&game, arena, i, "progress").number;
        }
        int finish = passing_step(progress, steps, PLAYER, 2 * LAP);
        for (int step = 0; step <= finish; step++) lonely += is_lonely_by_stopwatch(progress, steps, step);
        for (uint32_t i = 0; i < RACERS; i++) {
            place += passing_step(progress, steps, i, 2 * LAP) < finish;
            ties += i != PLAYER && passing_step(progress, steps, i, 2 * LAP) == finish;
        }
        arena_report_t report = play_out(arena);
        assert_true(fabs(metric_of(&report, "lonely_share") - lonely / (finish + 1.0)) < 0.002);
        assert_in_range((int)metric_of(&report, "player_place"), place, place + ties);
        loneliest = fmax(loneliest, metric_of(&report, "lonely_share"));
        arena_destroy(arena);
    }
    assert_true(loneliest > 0.05);
    free_game(&game);
}

TEST(passes_and_splits_agree_with_the_riders_progress) {
    game_t game = rally_game(NULL);
    arena_t *arena = start_match(&game, 1);
    int sides[RACERS], passes[2] = {0}, splits[2] = {0}, finishes[RACERS] = {0};
    for (int i = 0; i < RACERS; i++) sides[i] = i < PLAYER ? 1 : -1;
    for (int step = 1; arena_outcome(arena) == ARENA_PLAYING; step++) {
        assert_int_equal(arena_step(arena, NULL), WITS_OK);
        float own = known_to(&game, arena, PLAYER, "progress").number;
        int place = 1;
        for (uint32_t i = 0; i < RACERS; i++) {
            float progress = known_to(&game, arena, i, "progress").number;
            if (!finishes[i] && progress >= 3 * LAP) finishes[i] = step;
            place += progress > own;
            if (fmaxf(progress, own) >= 3 * LAP || (progress - own) * (float)sides[i] > -5) continue;
            sides[i] = -sides[i];
            passes[sides[i] > 0]++;
        }
        for (int lap = 0; lap < 2; lap++)
            splits[lap] = !splits[lap] && own >= LAP * (float)(lap + 1) ? place : splits[lap];
    }
    int best = MOST_STEPS;
    for (int i = 0; i < RACERS; i++) best = i != PLAYER && finishes[i] < best ? finishes[i] : best;
    arena_report_t report = play_out(arena);
    assert_true(passes[0] > 0 && metric_of(&report, "passes") == passes[0]);
    assert_true(passes[1] > 0 && metric_of(&report, "times_passed") == passes[1]);
    assert_true(metric_of(&report, "place_at_third") == splits[0]);
    assert_true(metric_of(&report, "place_at_two_thirds") == splits[1]);
    assert_true(metric_of(&report, "close_finish") == (abs(finishes[PLAYER] - best) <= 30));
    arena_destroy(arena);
    free_game(&game);
}

TEST(the_script_keeps_company_without_cheating_and_rewards_skill) {
    uint32_t seeds = ROUNDS(SEEDS);
    double lonely = 0, static_lonely = 0, place = RACERS + 1;
    for (int skill = 4; skill <= 8; skill += 2) {
        const char *setting = text_of("player.skill=0.%d", skill);
        arena_report_t script = mean_of(rally_game(SETTINGS(setting)), seeds);
        arena_report_t fixed = mean_of(rally_game(SETTINGS(setting, "manager=static")), seeds);
        assert_true(metric_of(&script, "lonely_share") < 0.1 && metric_of(&script, "cheat_share") == 0);
        assert_true(metric_of(&script, "player_place") < place);
        assert_true(metric_of(&script, "tricks") > 0 && metric_of(&script, "swerves") > 0);
        assert_true(metric_of(&script, "company") > 1.4 * metric_of(&fixed, "company"));
        place = metric_of(&script, "player_place");
        assert_true(metric_of(&script, "place_at_third") > metric_of(&script, "place_at_two_thirds"));
        assert_true(metric_of(&script, "place_at_two_thirds") > place);
        if (skill == 6) assert_true(metric_of(&script, "close_finish") > metric_of(&fixed, "close_finish"));
        lonely += metric_of(&script, "lonely_share");
        static_lonely += metric_of(&fixed, "lonely_share");
    }
    // A static field leaves the player alone in few races, and then for long, so fewer seeds cannot show this.
    if (seeds == SEEDS) assert_true(lonely < static_lonely / 2);
}

TEST(the_script_waits_for_a_player_in_trouble) {
    static const char *const troubles[] = {"stops_at=40s", "crashes_every=30s"};
    for (uint32_t i = 0; i < COUNT_OF(troubles); i++) {
        arena_report_t script = mean_of(rally_game(SETTINGS(troubles[i])), 1);
        arena_report_t fixed = mean_of(rally_game(SETTINGS(troubles[i], "manager=static")), 1);
        assert_true(metric_of(&script, "player_place") <= 6 && metric_of(&fixed, "player_place") >= 11);
        assert_true(metric_of(&script, "cheat_share") == 0);
    }
}

TEST(a_race_ends_with_several_players_with_none_and_after_a_retirement) {
    arena_report_t two = mean_of(rally_game(SETTINGS("player.count=2", "player.skill=0.45", "skill_step=0.3")), 1);
    arena_report_t none = mean_of(rally_game(SETTINGS("player.count=0")), 1);
    arena_report_t retired = mean_of(rally_game(SETTINGS("retires_at=30s")), 1);
    assert_true(metric_of(&two, "player2_place") < metric_of(&two, "player_place"));
    assert_true(metric_of(&two, "lonely_share") < 0.1 && metric_of(&two, "finishers") == RACERS);
    assert_true(metric_of(&none, "finishers") == RACERS);
    assert_true(metric_of(&retired, "finishers") == RACERS - 1 && metric_of(&retired, "player_place") == RACERS);
}

TEST(every_manager_goes_on_the_same_from_a_save) {
    static const char *const managers[] = {"script", "static", "rank", "groups", "rubber_band"};
    const char *folder = RALLY, *save = scratch_path("rally.witssave");
    for (uint32_t i = 0; i < COUNT_OF(managers); i++) {
        const char *manager = text_of("--set=manager=%s", managers[i]);
        hash_from(RUN_WITS("run", folder, manager, "--steps", "333", "--save", save, "--json"));
        assert_string_equal(
            hash_from(RUN_WITS("run", folder, manager, "--load", save, "--steps", "267", "--threads", "2", "--json")),
            hash_from(RUN_WITS("run", folder, manager, "--steps", "600", "--no-sleep", "--json")));
    }
    assert_non_null(strstr(RUN_WITS("run", folder, "--load", save, "--set=laps=1").err, "rally.laps=3"));
}

TEST(bad_settings_are_named_and_the_picture_has_everybody) {
    const char *folder = RALLY, *picture = scratch_path("rally.svg");
    assert_non_null(strstr(RUN_WITS("run", folder, "--set=manager=rubber").err, "rubber_band"));
    assert_non_null(strstr(RUN_WITS("run", folder, "--set=player.skill=1.5").err, "player.skill is 1.5"));
    assert_non_null(strstr(RUN_WITS("run", folder, "--set=racers=2", "--set=count=3").err, "player.count is 3"));
    hash_from(RUN_WITS("run", folder, "--steps", "100", "--picture", picture, "--json"));
    uint32_t riders = 0;
    const char *drawn = contents_of(picture, NULL);
    for (const char *at = drawn; (at = strstr(at + 1, "class='rider'")) != NULL;) riders++;
    assert_int_equal(riders, RACERS - 1);
    assert_true(strstr(drawn, "class='player'") && strstr(drawn, ">jump<"));
}

RUN_TESTS(CASE(a_track_is_closed_and_never_comes_near_itself),
          CASE(each_skill_saves_time_and_full_skill_makes_no_mistakes),
          CASE(a_bike_goes_nowhere_unless_its_mind_rides_it), CASE(the_referee_sees_a_push_and_more_than_full_skill),
          CASE(loneliness_and_place_agree_with_a_stopwatch), CASE(passes_and_splits_agree_with_the_riders_progress),
          CASE(the_script_keeps_company_without_cheating_and_rewards_skill),
          CASE(the_script_waits_for_a_player_in_trouble),
          CASE(a_race_ends_with_several_players_with_none_and_after_a_retirement),
          CASE(every_manager_goes_on_the_same_from_a_save), CASE(bad_settings_are_named_and_the_picture_has_everybody))
