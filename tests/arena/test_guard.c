// The guard's story, as it looks from outside: from what he asks the game to do, where he is, and what he believes.
#include <inttypes.h>

#include "arena/game.h"
#include "wits/move.h"

enum { GUARD, THIEF, THIEF_ENTITY = 2 };

typedef enum event_t {
    PATROLS,
    HEARS,
    SEES,
    CHASES,
    LOSES,
    SEARCHES,
    HEARS_STONE,
    RECOGNIZES_STONE,
    REACHES_STONE,
    IS_BACK_ON_HIS_ROUND,
    EVENT_COUNT
} event_t;

static const char *const event_names[EVENT_COUNT] = {"patrols",
                                                     "hears",
                                                     "sees",
                                                     "chases",
                                                     "loses",
                                                     "searches",
                                                     "hears the stone",
                                                     "recognizes the stone",
                                                     "reaches the stone",
                                                     "is back on his round"};

static float speed_of(const wits_move *move) {
    return distance_in_plane(move->velocity, (wits_vec3){0});
}

// Whether he will be nearer to the place in a moment, by at least that many meters a second.
static bool is_closing(const wits_move *move, wits_vec3 place, float rate) {
    wits_vec3 soon = {move->position.x + move->velocity.x / 100, 0, move->position.z + move->velocity.z / 100};
    return 100 * (distance_in_plane(move->position, place) - distance_in_plane(soon, place)) > rate;
}

// On his round he walks at 1.6 m a second.
static bool is_walking_to_a_post(const wits_move *move) {
    static const wits_vec3 posts[] = {{-8, 0, 10}, {-8, 0, 3}, {8, 0, 3}, {8, 0, 10}};
    bool to_a_post = false;
    for (uint32_t i = 0; i < COUNT_OF(posts); i++)
        to_a_post |= distance_in_plane(move->position, posts[i]) < 1 && is_closing(move, posts[i], 1.5f);
    return to_a_post && speed_of(move) < 1.7f;
}

static bool is_so(event_t event, arena_t *arena) {
    arena_body_t guard = body_at(arena, GUARD);
    wits_move move;
    assert_ok(wits_get_moves(arena_world(arena), &guard.agent, &move, sizeof move, 1));
    arena_body_t truth = body_at(arena, THIEF);
    wits_prop thief = belief_of(arena, GUARD, THIEF_ENTITY), stone = belief_of(arena, GUARD, truth.object);
    wits_vec3 here = guard.position;
    switch (event) {
    case PATROLS: return is_walking_to_a_post(&move) && !thief.is_known;
    case HEARS: return thief.is_known && !thief.is_identified;
    case SEES: return thief.is_visible && thief.is_hostile;
    case CHASES: return thief.is_visible && thief.velocity.x > 5 && is_closing(&move, truth.position, 3.5f);
    case LOSES: return thief.is_hostile && !thief.is_visible && distance_in_plane(thief.position, truth.position) > 5;
    case SEARCHES:
        return thief.is_hostile && distance_in_plane(here, thief.predicted) < 1 &&
               distance_in_plane(here, thief.position) > 5 && distance_in_plane(here, truth.position) > 10;
    case HEARS_STONE: return stone.is_known && !stone.is_identified;
    case RECOGNIZES_STONE: return stone.is_visible && stone.is_identified;
    case REACHES_STONE: return truth.object && distance_in_plane(here, truth.object_position) < 2;
    default: return is_walking_to_a_post(&move) && truth.object;
    }
}

// Notes the second at which each event is first so, or zero. Returns the first that is missing or out of its turn, or
// else EVENT_COUNT.
static event_t play_story(const game_t *game, uint64_t seed, double *seconds, arena_report_t *report) {
    arena_t *arena = start_match(game, seed);
    memset(seconds, 0, EVENT_COUNT * sizeof *seconds);
    while ((*report = play_for(arena, 0.025)).outcome == ARENA_PLAYING) {
        for (event_t event = 0; event < EVENT_COUNT; event++) {
            if (seconds[event] == 0 && is_so(event, arena)) seconds[event] = metric_of(report, "seconds");
        }
    }
    arena_destroy(arena);
    event_t event = 0;
    while (event < EVENT_COUNT && seconds[event] > (event ? seconds[event - 1] : 0)) event++;
    return event;
}

TEST(the_story_unfolds_in_order_and_slowly_enough_to_watch) {
    game_t game = guard_game(NULL);
    double seconds[EVENT_COUNT];
    arena_report_t report;
    event_t missed = play_story(&game, 1, seconds, &report);
    for (event_t event = 0; event < EVENT_COUNT; event++)
        print_message("%5.1f s: %s\n", seconds[event], event_names[event]);
    assert_int_equal(missed, EVENT_COUNT);
    assert_true(seconds[SEES] - seconds[HEARS] > 3 && seconds[LOSES] - seconds[SEES] > 3);
    assert_true(seconds[HEARS_STONE] - seconds[SEARCHES] > 3 && seconds[REACHES_STONE] - seconds[HEARS_STONE] > 3);
    assert_string_equal(report.winner, "thief");
    free_game(&game);
}

TEST(it_does_so_with_nearly_any_seed) {
    game_t game = guard_game(NULL);
    uint32_t told = 0;
    for (uint64_t seed = 1; seed <= 100; seed++) {
        double seconds[EVENT_COUNT];
        arena_report_t report;
        event_t missed = play_story(&game, seed, seconds, &report);
        if (missed < EVENT_COUNT) print_message("seed %" PRIu64 " lacks: %s\n", seed, event_names[missed]);
        told += missed == EVENT_COUNT;
        assert_true(metric_of(&report, "stuck_agents") == 0 && metric_of(&report, "off_mesh") == 0);
    }
    assert_in_range(told, 90, 100);
    free_game(&game);
}

// The story comes from the senses, and not from the clock.
TEST(a_change_to_the_senses_changes_the_story) {
    const struct {
        const char *setting;
        event_t missed;
    } cases[] = {{"guard.hearing.range=0", HEARS},
                 {"thief.footsteps=3", HEARS},
                 {"guard.sight.range=0", SEES},
                 {"predict_for=0s", SEARCHES},
                 {"throwing.loudness=5", HEARS_STONE}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        game_t game = guard_game(SETTINGS(cases[i].setting));
        double seconds[EVENT_COUNT];
        arena_report_t report;
        require(play_story(&game, 1, seconds, &report) == cases[i].missed, "with %s", cases[i].setting);
        free_game(&game);
    }
}

TEST(a_slow_thief_is_shot) {
    game_t game = guard_game(SETTINGS("thief.speed=3"));
    arena_t *arena = start_match(&game, 1);
    assert_string_equal(play_out(arena).winner, "guard");
    arena_destroy(arena);
    free_game(&game);
}

RUN_TESTS(CASE(the_story_unfolds_in_order_and_slowly_enough_to_watch), CASE(it_does_so_with_nearly_any_seed),
          CASE(a_change_to_the_senses_changes_the_story), CASE(a_slow_thief_is_shot))
