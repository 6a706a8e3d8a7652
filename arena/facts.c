// The facts that the arena has, and writing them to the minds in batches.
#include <string.h>

#include "match.h"

#define FACT(name, type) \
    { #name, WITS_TYPE_##type, offsetof(facts_t, name), sizeof((facts_t *)0)->name }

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

static wits_status write_batch(const match_t *match, wits_id id, wits_type type, uint32_t count) {
    wits_world *world = match->world;
    switch (type) {
    case WITS_TYPE_INT: return wits_set_ints(world, id, match->batch_agents, match->batch_values, count);
    case WITS_TYPE_FLOAT: return wits_set_floats(world, id, match->batch_agents, match->batch_values, count);
    case WITS_TYPE_DURATION: return wits_set_durations(world, id, match->batch_agents, match->batch_values, count);
    case WITS_TYPE_VEC3: return wits_set_vectors(world, id, match->batch_agents, match->batch_values, count);
    default: return WITS_ERROR_TYPE;
    }
}

// Writing a value that has not changed wakes nobody, so there is no need to track changes here.
void arena_write_facts(match_t *match) {
    FOR_EACH_LIVING (body, match->state)
        body->facts.facing = arena_shifted(match->map, (wits_vec3){0}, body->facing, 0);
    for (uint32_t i = 0; i < FACT_COUNT; i++) {
        const fact_t *fact = &arena_facts[i];
        if (!match->scenario->facts[i]) continue;
        uint32_t count = 0;
        FOR_EACH_LIVING (body, match->state) {
            memcpy((char *)match->batch_values + count * fact->size, (char *)&body->facts + fact->offset, fact->size);
            match->batch_agents[count++] = body->agent;
        }
        note_status(match, write_batch(match, match->scenario->facts[i], fact->type, count));
    }
}

// This does nothing unless the world is being recorded.
void arena_record_bodies(match_t *match) {
    if (match->scenario->facts[FACT_POSITION]) return; // the recording has that already
    wits_vec3 *positions = match->batch_values;
    uint32_t count = 0;
    FOR_EACH_LIVING (body, match->state) {
        positions[count] = body->facts.position;
        match->batch_agents[count++] = body->agent;
    }
    note_status(match, wits_record_positions(match->world, match->batch_agents, positions, count));
}
