// Think rates: how often, how evenly, and who sets them.
#include "slices/stage.h"

#define TALK "action say() instant; behavior talk { say() }; character near { runs talk }\n"
#define MILLISECOND (WITS_SECOND / 1000)

static const char source[] = TALK "character far : near { thinking.every = 400ms }\n";

// Adds to each entity's count, and returns how many thought.
static uint32_t step(wits_world *world, wits_duration length, uint32_t *counts) {
    uint32_t thought = 0;
    assert_ok(wits_step(world, length));
    for (wits_request request; wits_read_requests(world, &request, sizeof request, 1); thought++) {
        if (counts) counts[request.entity]++;
    }
    return thought;
}

static uint32_t thoughts_in_four_seconds(wits_world *world) {
    uint32_t thought = 0;
    for (uint32_t i = 0; i < 400; i++) thought += step(world, 10 * MILLISECOND, NULL);
    return thought;
}

TEST(agents_with_one_rate_are_spread_evenly_whatever_their_seats_and_the_step) {
    enum { PACED = 300, PERIOD = 500000 };
    static const uint32_t strides[] = {1, 8, 13};
    static const wits_duration lengths[] = {7000, 16667, 100000, 333333};
    wits_program *program = compile_text(TALK);
    for (uint32_t i = 0; i < COUNT_OF(strides) * COUNT_OF(lengths); i++) {
        uint32_t stride = strides[i / COUNT_OF(lengths)], counts[PACED * 13] = {0};
        wits_duration length = lengths[i % COUNT_OF(lengths)], time = 0;
        wits_world *world = make_world(program, 0, NULL);
        wits_agent *agents = spawn_many(world, program, "near", PACED * stride);
        for (uint32_t k = 0; k < PACED * stride; k++)
            assert_ok(k % stride ? wits_despawn(world, agents[k])
                                 : wits_set_think_periods(world, &agents[k], &(wits_duration){PERIOD}, 1));
        for (; time < 4 * WITS_SECOND; time += length) {
            double off = step(world, length, counts) - (double)PACED * (double)length / PERIOD;
            require(off > -4 && off < 4, "a step of %d us is %g from its share", (int)length, off);
        }
        for (uint32_t k = 0; k < PACED * stride; k += stride)
            assert_in_range(counts[k], time / PERIOD, time / PERIOD + 1);
        free(agents);
        wits_world_destroy(world);
    }
    wits_program_destroy(program);
}

TEST(the_host_wins_over_the_agent_and_the_agent_over_its_character) {
    wits_program *program = compile_text(source);
    wits_world *world = make_world(program, 0, NULL);
    wits_agent agent = spawn_one(world, program, "far");
    wits_id every = id_of(program, WITS_KIND_PARAMETER, "thinking.every");
    assert_int_equal(thoughts_in_four_seconds(world), 10);
    assert_ok(wits_set(world, every, agent, &(wits_value){WITS_TYPE_DURATION, .integer = 100 * MILLISECOND}));
    assert_in_range(thoughts_in_four_seconds(world), 40, 41);
    assert_ok(wits_set_think_periods(world, &agent, &(wits_duration){0}, 1));
    world = through_a_save(world, program);
    assert_int_equal(thoughts_in_four_seconds(world), 400);
    assert_ok(wits_set_think_periods(world, &agent, &(wits_duration){WITS_INHERIT_PERIOD}, 1));
    world = through_a_save(world, program);
    assert_int_equal(thoughts_in_four_seconds(world), 40);
    assert_ok(wits_set(world, every, agent, NULL));
    assert_in_range(thoughts_in_four_seconds(world), 10, 11);
    // The seat's next agent has none of it.
    assert_ok(wits_despawn(world, agent));
    spawn_one(world, program, "near");
    assert_int_equal(thoughts_in_four_seconds(world), 400);
    wits_world_destroy(world);
    wits_program_destroy(program);
}

TEST(a_setting_and_a_reload_change_the_rate) {
    wits_program *first = compile_text(source), *second;
    wits_program_desc desc = {sizeof desc,
                              1,
                              &(wits_source){"talk.wits", source, sizeof source - 1},
                              (const char *[]){"far.thinking.every=50ms"},
                              1,
                              .previous = first};
    assert_ok(wits_compile(&desc, &second, NULL));
    wits_program *third = compile_after(second, TALK "character far : near");
    wits_world *world = make_world(first, 0, NULL);
    spawn_one(world, first, "far");
    assert_ok(wits_reload(world, second));
    assert_int_equal(thoughts_in_four_seconds(world), 80);
    assert_ok(wits_reload(world, third));
    assert_int_equal(thoughts_in_four_seconds(world), 400);
    assert_int_equal(wits_find(third, WITS_KIND_PARAMETER, "thinking.every"), 0);
    wits_world_destroy(world);
    wits_program_destroy(first);
    wits_program_destroy(second);
    wits_program_destroy(third);
}

TEST(neither_a_budget_nor_a_flickering_rate_takes_a_turn_away) {
    enum { AGENTS = 89 };
    wits_program *program = compile_text(source);
    wits_world *world = make_world(program, 0, NULL);
    wits_agent *agents = spawn_many(world, program, "far", AGENTS);
    uint32_t counts[AGENTS] = {0};
    set_work(world, 1);
    for (uint32_t i = 0; i < AGENTS; i++) {
        assert_int_equal(step(world, i ? 0 : 400 * MILLISECOND, counts), 1);
        for (uint32_t k = 0; k < AGENTS; k++)
            assert_ok(wits_set_think_periods(world, &agents[k], &(wits_duration){WITS_SECOND + i % 2}, 1));
    }
    for (uint32_t i = 0; i < AGENTS; i++) assert_int_equal(counts[i], 1);
    assert_int_equal(step(world, 0, NULL), 0);
    free(agents);
    wits_world_destroy(world);
    wits_program_destroy(program);
}

TEST(rates_cost_no_bytes_until_used_and_bad_rows_are_skipped) {
    wits_program *program = compile_text(TALK);
    wits_world *world = make_world(program, 0, NULL);
    wits_agent *agents = spawn_many(world, program, "near", 2);
    wits_stats before = {.size = sizeof before}, after = before;
    uint64_t hash = hash_of(world);
    assert_ok(wits_world_stats(world, &before));
    assert_int_equal(wits_set_think_periods(world, NULL, NULL, 1), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_set_think_periods(world, agents, (wits_duration[]){-2, INT64_MAX}, 2), WITS_ERROR_ARGUMENT);
    assert_ok(wits_set_think_periods(world, agents, &(wits_duration){WITS_INHERIT_PERIOD}, 1));
    assert_ok(wits_world_stats(world, &after));
    assert_int_equal(after.bytes, before.bytes);
    assert_int_equal(hash_of(world), hash);
    assert_int_equal(wits_set_think_periods(world, (wits_agent[]){0, agents[1]}, (wits_duration[]){1, WITS_SECOND}, 2),
                     WITS_ERROR_STALE);
    assert_int_equal(thoughts_in_four_seconds(world), 404);
    free(agents);
    wits_world_destroy(world);
    wits_program_destroy(program);
}

RUN_TESTS(CASE(agents_with_one_rate_are_spread_evenly_whatever_their_seats_and_the_step),
          CASE(the_host_wins_over_the_agent_and_the_agent_over_its_character),
          CASE(a_setting_and_a_reload_change_the_rate), CASE(neither_a_budget_nor_a_flickering_rate_takes_a_turn_away),
          CASE(rates_cost_no_bytes_until_used_and_bad_rows_are_skipped))
