// Choosing among the alternatives that the planner has made, by the motives of the character's personality.
#ifndef WITS_MIND_MOTIVE_SCORES_H
#define WITS_MIND_MOTIVE_SCORES_H

#include "world/node.h"
#include "world/system.h"

// The name of an ability or a goal. A personality knows them by name alone, so it may name one that a program lacks.
typedef struct motive_name_t {
    const char *text;
    uint32_t index;
} motive_name_t;

// The same each time for the same text.
const motive_name_t *wits_motive_name(compiler_t *compiler, const char *text);

// The scores of one runnable action: the sum over earlier goals, and the best so far for the goal at hand.
typedef struct goal_tally_t {
    uint64_t goal_key;
    float earlier, best;
} goal_tally_t;

// An alternative, as motives see it. Those with the same first ability and `action` begin with one runnable action.
typedef struct option_t {
    const motive_name_t *goal;
    uint64_t goal_key;                 // tells goals apart, as one name may stand for several
    const motive_name_t *const *steps; // its abilities in order; there is at least one
    uint32_t step_count;
    uint64_t action;             // a hash of the first step's arguments
    wits_entity target;          // of the first step, or none
    wits_entity whom;            // whose goal it is; none for the agent's own
    float priority;              // of the goal
    float distance;              // to the first step's target; negative if it has no known place
    float cost, seconds, travel; // of the whole
    bool is_guess;               // it explores, so nobody knows how long or how far it is
    bool is_running;             // the agent is carrying out this alternative

    float own_score, score;         // results: of the alternative, and of its action for all goals together
    goal_tally_t own_tally, *tally; // scratch
} option_t;

// Those of one goal stand together. The index of the best, or NONE if all are forbidden. Of equals the cheapest wins,
// and then the first. It has no effect. Choices are made at a fixed rate, so it does not watch what it reads.
uint32_t wits_choose_option(think_t *think, const node_t *node, option_t *options, uint32_t count);

extern const system_t wits_personality_system;

#endif
