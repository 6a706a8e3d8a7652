// The facts that the shooter has, and writing them to the minds in batches.
#include <string.h>

#include "match.h"

#define LONG_AGO (-3600 * WITS_SECOND)
#define FACT(name, type) FACT_IN(facts_t, name, type)

const fact_t arena_facts[FACT_COUNT] = {
    [FACT_POSITION] = FACT(position, VEC3),
    [FACT_EYE_HEIGHT] = FACT(eye_height, FLOAT),
    [FACT_DESTINATION] = FACT(destination, VEC3),
    FACT(facing, VEC3),
    FACT(health, FLOAT),
    FACT(ammo, INT),
    FACT(hurt_at, DURATION),
    FACT(fired_on_at, DURATION),
    FACT(home, VEC3),
    FACT(front, VEC3),
    FACT(inside, ENTITY),
    FACT(driver, ENTITY),
    FACT(vehicle_health, FLOAT),
};

facts_t arena_first_facts(const match_t *match, const rules_t *rules) {
    return (facts_t){.hurt_at = LONG_AGO,
                     .fired_on_at = LONG_AGO,
                     .front = match->arena.map->front.position,
                     .eye_height = match->arena.map->eye_height,
                     .health = rules->max_health,
                     .ammo = rules->magazine};
}

static void add_to_batch(match_t *match, uint32_t index, const fact_t *fact, wits_agent agent, const facts_t *facts) {
    memcpy((char *)match->batch_values + index * fact->size, (const char *)facts + fact->offset, fact->size);
    match->batch_agents[index] = agent;
}

// Gives the count.
static uint32_t make_batch(match_t *match, const fact_t *fact) {
    const state_t *state = match->state;
    uint32_t count = 0;
    FOR_EACH_LIVING (body, match->state) add_to_batch(match, count++, fact, body->agent, &body->facts);
    for (const vehicle_t *vehicle = state->vehicles; vehicle < state->vehicles + state->vehicle_count; vehicle++) {
        if (vehicle->agent) add_to_batch(match, count++, fact, vehicle->agent, &vehicle->facts);
    }
    return count;
}

// Writing a value that has not changed wakes nobody, so there is no need to track changes here.
void arena_write_facts(match_t *match) {
    FOR_EACH_LIVING (body, match->state)
        body->facts.facing = arena_shifted(match->arena.map, (wits_vec3){0}, body->facing, 0);
    for (uint32_t i = 0; i < FACT_COUNT; i++) {
        if (!match->arena.scenario->facts[i]) continue;
        uint32_t count = make_batch(match, &arena_facts[i]);
        arena_write_fact(&match->arena, i, match->batch_agents, match->batch_values, count);
    }
}

// This does nothing unless the world is being recorded.
void arena_record_bodies(match_t *match) {
    if (match->arena.scenario->facts[FACT_POSITION]) return; // the recording has that already
    uint32_t count = make_batch(match, &arena_facts[FACT_POSITION]);
    note_status(&match->arena,
                wits_record_positions(match->arena.world, match->batch_agents, match->batch_values, count));
}
