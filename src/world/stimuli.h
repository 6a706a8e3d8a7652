// Stimuli: things that have happened to an agent, which its tree can react to for a while.
//
// An agent keeps the latest of each kind, in a table of one row, and holds no bytes for one that it has never had.
#ifndef WITS_WORLD_STIMULI_H
#define WITS_WORLD_STIMULI_H

#include "world/builder.h"
#include "world/test_statement.h"

enum { MAX_STIMULUS_WORDS = 1024 }; // of its arguments

// The row. Its arguments follow, side by side.
typedef struct arrival_t {
    wits_duration time;
    wits_duration noticed; // the time of the agent's first turn after it, in which it counts however late that is
    uint64_t count;        // of all that the agent has had of its kind
} arrival_t;

typedef struct stimulus_t {
    action_t call; // its name and parameters
    uint32_t table;
    const variable_t *signal;
    phrasing_t absent, answered, open, over;
} stimulus_t;

// Gives the stimulus to a living agent, with its arguments side by side in their stored form. It writes only the
// agent's block, so in a parallel phase the thread that has that block may call it, up to the block's thinking. False
// if memory runs out.
bool wits_deliver_stimulus(const state_t *state, block_t *block, uint32_t lane, const stimulus_t *stimulus,
                           const uint32_t *arguments);

// These agents of the block have their turns now.
void wits_notice_stimuli(const state_t *state, block_t *block, uint64_t lanes);

// Null, with an error, if the term names none.
const stimulus_t *wits_find_stimulus(checker_t *checker, const term_t *name);

// The node that lets the current statement run for a while after the stimulus (reactions.c). It names the arguments and
// takes frames for them; the caller builds the statement, adopts it, and puts the builder's base and locals back.
draft_t *wits_begin_reaction(builder_t *builder, const stimulus_t *stimulus, const term_t *length);

extern const declaration_kind_t wits_stimulus_kind;
extern const test_statement_t wits_send_statement;

#endif
