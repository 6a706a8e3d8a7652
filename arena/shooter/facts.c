// The facts that the shooter has, and writing them to the minds in batches.
#include <string.h>

#include "match.h"

#define FACT(name, type) FACT_IN(facts_t, name, type)

const fact_t arena_facts[FACT_COUNT] = {
    [FACT_POSITION] = FACT(position, VEC3),
    [FACT_EYE_HEIGHT] = FACT(eye_height, FLOAT),
    [FACT_DESTINATION] = FACT(destination, VEC3),
    FACT(facing, VEC3),
    FACT(health, FLOAT),
    FACT(ammo, INT),
    FACT(hurt_at, DURATION),
    FACT(home, VEC3),
    FACT(front, VEC3),
};

// Writing a value that has not changed wakes nobody, so there is no need to track changes here.
void arena_write_facts(match_t *match) {
    FOR_EACH_LIVING (body, match->state)
        body->facts.facing = arena_shifted(match->arena.map, (wits_vec3){0}, body->facing, 0);
    for (uint32_t i = 0; i < FACT_COUNT; i++) {
        const fact_t *fact = &arena_facts[i];
        if (!match->arena.scenario->facts[i]) continue;
        uint32_t count = 0;
        FOR_EACH_LIVING (body, match->state) {
            memcpy((char *)match->batch_values + count * fact->size, (char *)&body->facts + fact->offset, fact->size);
            match->batch_agents[count++] = body->agent;
        }
        arena_write_fact(&match->arena, i, match->batch_agents, match->batch_values, count);
    }
}

// This does nothing unless the world is being recorded.
void arena_record_bodies(match_t *match) {
    if (match->arena.scenario->facts[FACT_POSITION]) return; // the recording has that already
    wits_vec3 *positions = match->batch_values;
    uint32_t count = 0;
    FOR_EACH_LIVING (body, match->state) {
        positions[count] = body->facts.position;
        match->batch_agents[count++] = body->agent;
    }
    note_status(&match->arena, wits_record_positions(match->arena.world, match->batch_agents, positions, count));
}
