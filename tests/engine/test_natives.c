// Conditions and actions that are the host's own functions.
#include "support/game.h"

static const char source[] = "fact range: float = 5; memory rolled: int\n"
                             "condition clear(within: float) native\n"
                             "action charge(steps: int, cry: text) native\n"
                             "action roll() -> int instant native\n"
                             "action report(n: int) instant\n"
                             "behavior mind { sequence while clear(range) { charge(floor(range) - 3, \"Go!\"); set "
                             "rolled = roll(); report(rolled) } }\n"
                             "character knight { runs mind }\n";

typedef struct game_t {
    wits_program *program;
    wits_world *world;
    wits_agent agent;
    float obstacle;
    wits_value roll;
    text_t log;
} game_t;

static wits_outcome is_clear(void *context, wits_call *call) {
    game_t *game = context;
    assert_true(call->agent == game->agent && call->entity == 42);
    assert_int_equal(wits_despawn(game->world, call->agent), WITS_ERROR_BUSY);
    return game->obstacle > call->arguments[0].number ? WITS_SUCCESS : WITS_FAILURE;
}

static wits_outcome charge(void *context, wits_call *call) {
    static const char *const phases[] = {"", "start", "tick", "halt"};
    append(&((game_t *)context)->log, "%s %d %s at %d; ", phases[call->phase], (int)call->state,
           call->arguments[1].text, (int)call->time);
    return (int64_t)call->state++ < call->arguments[0].integer ? WITS_RUNNING : WITS_SUCCESS;
}

static wits_outcome roll(void *context, wits_call *call) {
    call->result = ((game_t *)context)->roll;
    return WITS_SUCCESS;
}

static void begin(game_t *game) {
    *game = (game_t){compile_text(source), .obstacle = 100, .roll = *INT_VALUE(6)};
    game->world = make_world(game->program, 0, NULL);
    game->agent = spawn_one(game->world, game->program, "knight");
    assert_ok(wits_bind(game->world, id_of(game->program, WITS_KIND_CONDITION, "clear"), is_clear, game));
    assert_ok(wits_bind(game->world, id_of(game->program, WITS_KIND_ACTION, "charge"), charge, game));
    assert_int_equal(wits_step(game->world, 1), WITS_ERROR_NOT_FOUND);
    assert_contains(wits_world_error(game->world), "'roll' is declared native");
    assert_int_equal(wits_bind(game->world, id_of(game->program, WITS_KIND_ACTION, "report"), roll, game),
                     WITS_ERROR_ARGUMENT);
    assert_ok(wits_bind(game->world, id_of(game->program, WITS_KIND_ACTION, "roll"), roll, game));
}

static void end(game_t *game) {
    clear(&game->log);
    wits_world_destroy(game->world);
    wits_program_destroy(game->program);
}

static const char *step(game_t *game) {
    return step_text(game->world, game->program, 1, NULL);
}

TEST(an_action_keeps_its_state_and_arguments_until_it_ends) {
    game_t game;
    begin(&game);
    assert_string_equal(step(&game), "");
    assert_ok(wits_set(game.world, id_of(game.program, WITS_KIND_FACT, "range"), game.agent, FLOAT_VALUE(50)));
    assert_string_equal(step(&game), "");
    assert_string_equal(step(&game), "do report(6)");
    assert_string_equal(text_in(&game.log), "start 0 Go! at 1; tick 1 Go! at 2; tick 2 Go! at 3; ");
    end(&game);
}

TEST(a_condition_is_polled_and_an_action_is_halted_once) {
    game_t game;
    begin(&game);
    step(&game);
    game.obstacle = 1;
    for (int i = 0; i < 3; i++) step(&game);
    game.obstacle = 100;
    step(&game);
    assert_ok(wits_despawn(game.world, game.agent));
    assert_string_equal(text_in(&game.log), "start 0 Go! at 1; halt 1 Go! at 2; start 0 Go! at 5; halt 1 Go! at 5; ");
    end(&game);
}

TEST(a_result_of_the_wrong_type_is_a_failure_and_is_reported) {
    game_t game;
    begin(&game);
    game.roll = *FLOAT_VALUE(6);
    step(&game);
    step(&game);
    assert_int_equal(wits_step(game.world, 1), WITS_ERROR_ARGUMENT);
    assert_contains(wits_world_error(game.world), "the native 'roll'");
    assert_string_equal(step(&game), "");
    end(&game);
}

RUN_TESTS(CASE(an_action_keeps_its_state_and_arguments_until_it_ends),
          CASE(a_condition_is_polled_and_an_action_is_halted_once),
          CASE(a_result_of_the_wrong_type_is_a_failure_and_is_reported))
