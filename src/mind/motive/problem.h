// A planning problem with nothing left to look up, and the search for its alternatives.
//
// Grounding binds each ability and goal over what the agent knows, into offers. Linking turns the rows and variables
// that they speak of into numbered slots, each holding a number; a row is 1 or 0. The search then reads only these
// words, so it needs no picture of the agent, and can be put aside between any two expansions.
#ifndef WITS_MIND_MOTIVE_PROBLEM_H
#define WITS_MIND_MOTIVE_PROBLEM_H

#include <float.h>

#include "mind/motive/rules.h"

enum { MAX_BINDINGS = 64, MAX_OFFERS = 1024, MAX_OPEN_GOALS = 32 };

#define UNBOUNDED FLT_MAX

// An ability or a goal with its values.
typedef struct ground_offer_t {
    chain_step_t deed; // for a goal, `ability` is its number, and `values` counts from the problem's
    uint32_t is_goal;
    uint32_t needs, need_count, effects, effect_count;
} ground_offer_t;

typedef struct bound_t {
    uint32_t slot;
    float low, high;
} bound_t;

typedef struct slot_change_t {
    uint32_t slot, is_relative;
    float value;
} slot_change_t;

typedef struct problem_slot_t {
    float value;
    float rise, fall; // no chain that takes it above, or below, that value costs less; UNBOUNDED if none can
} problem_slot_t;

// Each is an array of words. Those before PART_PROGRESS are the problem.
typedef enum problem_part_t {
    PART_OFFERS,
    PART_VALUES,
    PART_NEEDS,
    PART_EFFECTS,
    PART_SLOTS,
    PART_PROGRESS,
    PART_SUBGOALS,
    PART_BOUNDS,
    PART_HEAP,
    PART_RECIPES,
    PART_INGREDIENTS,
    PART_FOUND,
    SAVED_PARTS,
    PART_WISHES = SAVED_PARTS, // the rest are scratch
    PART_ROWS,
    PART_SUPPOSED,
    PART_SUBJECTS,
    PART_WORLD,
    PART_COUNT
} problem_part_t;

// One thread's. The parts do not outlast the start of an action, which may plan in turn.
typedef struct chain_bench_t {
    plan_words_t parts[PART_COUNT];
    ARRAY(option_t) options;                   // of the choice at hand
    ARRAY(const struct chain_head_t *) chains; // by option
    ARRAY(const motive_name_t *) labels;       // of their steps
    const wits_allocator *allocator;
    bool failed;            // memory ran out
    const node_t *starting; // the ability's node that is about to be started, with these values; or null
    const uint32_t *values;
    bool was_lost; // a reload restarted one, which cannot know its values
} chain_bench_t;

#define ITEMS(bench, part, type) ((type *)(bench)->parts[part].items)
#define COUNT(bench, part, type) ((bench)->parts[part].count / (uint32_t)(sizeof(type) / 4))
#define APPEND(bench, part, ...) wits_append_to_part(bench, part, &(__VA_ARGS__), sizeof(__VA_ARGS__) / 4)

// Null if memory runs out (kept.c).
chain_bench_t *wits_chain_bench(think_t *think);
// Returns where they begin. If memory runs out, the bench has failed and the part is as it was.
uint32_t wits_append_to_part(chain_bench_t *bench, problem_part_t part, const void *words, uint32_t count);

// ---- Grounding (grounding.c) and linking (linking.c)

// A literal with its values, before it has a slot. Until they are linked, offers count these.
typedef struct wish_t {
    uint32_t kind;
    uint32_t subject; // a relation's number, or OF_VARIABLE and a variable's index
    uint32_t known;   // a bit for each word of the row that counts
    uint32_t row;     // in PART_ROWS: the row or the value; for a variable, its present value follows
    uint32_t width;
} wish_t;

enum { OF_VARIABLE = 1 << 30 };

// Tells apart the actions of an ability, or the instances of a goal.
uint64_t wits_key_of(const faculty_t *faculty, const uint32_t *values);
// These two fill the problem's parts, and return the work that they took.
uint32_t wits_ground_problem(think_t *think, chain_bench_t *bench);
uint32_t wits_link_problem(think_t *think, chain_bench_t *bench);

static inline bool is_within(float value, bound_t bound) {
    return value >= bound.low && value <= bound.high;
}

// No chain that meets the bound costs less.
static inline float least_cost_of(const problem_slot_t *slots, bound_t bound) {
    const problem_slot_t *slot = &slots[bound.slot];
    return bound.low > bound.high     ? UNBOUNDED
           : slot->value < bound.low  ? slot->rise
           : slot->value > bound.high ? slot->fall
                                      : 0;
}

// ---- Recipes (recipes.c)

void wits_write_recipes(chain_bench_t *bench);
// No chain that meets these of PART_BOUNDS costs less.
float wits_cost_by_recipes(chain_bench_t *bench, uint32_t bounds, uint32_t bound_count);

// ---- Searching (search.c)

// PART_FOUND is one of these, and then its chains.
typedef struct findings_t {
    uint32_t problem[2]; // a hash of it
    uint32_t open_goals, chain_count;
    uint32_t unserved[MAX_GOALS / 32]; // a bit for each goal that is open, for some binding, and has no chain
    uint32_t was_cut_short;            // the search for one of those came to a limit
} findings_t;

// The deeds follow, then the goal's values, and then the deeds' values, whose offsets count from here.
typedef struct chain_head_t {
    uint32_t words, goal, goal_key[2], deed_count;
    float cost, seconds;
    uint32_t is_first;     // of its goal
    uint32_t signature[2]; // of its first offer and its set of abilities
} chain_head_t;

static inline const chain_step_t *deeds_of(const chain_head_t *chain) {
    return (const chain_step_t *)(chain + 1);
}

uint64_t wits_hash_problem(const chain_bench_t *bench);
void wits_begin_chaining(chain_bench_t *bench, uint64_t problem);
// Does about `quota` units, and adds them to `*work`. True once PART_FOUND is whole.
bool wits_chain_abilities(chain_bench_t *bench, uint32_t quota, uint32_t *work);

#endif
