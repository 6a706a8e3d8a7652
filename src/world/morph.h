// A morph: an agent's way from its character to another. Meanwhile its parameters are a blend of the two, which stands
// for the character's own: whatever wins over those wins over the blend.
#ifndef WITS_WORLD_MORPH_H
#define WITS_WORLD_MORPH_H

#include "world/compiler.h"
#include "world/state.h"

// A handler is a parameter, whose type is an enum of its choices, and whose name begins with this.
#define HANDLER_PREFIX "handler."

static inline bool is_handler_name(const char *name) {
    return !strncmp(name, HANDLER_PREFIX, sizeof HANDLER_PREFIX - 1);
}

// An agent's one row. A blend follows for each parameter: a flag, the value that it began with, and the value now.
typedef struct morph_t {
    uint64_t into; // a name_key
    wits_duration began, ends;
} morph_t;

// Null if the agent has none.
static inline morph_t *morph_of(const state_t *state, const block_t *block, uint32_t lane) {
    return block->morphing & lane_bit(lane) ? wits_rows(block, lane, state->program->morph_table).items : NULL;
}

static inline double progress_of(const morph_t *morph, wits_duration now) {
    return now >= morph->ends ? 1 : (double)(now - morph->began) / (double)(morph->ends - morph->began);
}

// Null if the program has no such character.
const character_t *wits_goal_of(const wits_program *program, const morph_t *morph);
// The blended value, or null if the parameter is as the character has it.
const uint32_t *wits_blended(const morph_t *morph, const variable_t *parameter);
// What the agent has, unless something of its own wins.
const uint32_t *wits_base_parameter(const state_t *state, const block_t *block, uint32_t lane,
                                    const variable_t *parameter);

// Sets out from the values of the moment, so no parameter changes yet. It writes only the agent. False if memory runs
// out.
bool wits_begin_morph(const state_t *state, block_t *block, uint32_t lane, const character_t *into,
                      wits_duration length);
// Brings the blend up to the time, and says whether any value has changed.
bool wits_blend(const state_t *state, morph_t *morph, const character_t *into);
// These two are for outside thinking, and are false if memory runs out. The second is for an agent that has just been
// loaded.
bool wits_forget_morph(state_t *state, block_t *block, uint32_t lane);
bool wits_take_up_morph(state_t *state, block_t *block, uint32_t lane);

void wits_describe_morphs(compiler_t *compiler);

#endif
