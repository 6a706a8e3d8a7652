// Random domains, and a plain recursive planner for them that shares nothing with the engine's.
//
// The source has the facts f0 to f2, the relation r(a, b), the action act(step, value) and the character `someone`.
// Every value is in 0..3. Task tN has the parameter x and the branches bN, and calls only later tasks but for `later`.
#ifndef WITS_TESTS_HTN_REFERENCE_H
#define WITS_TESTS_HTN_REFERENCE_H

#include "support/game.h"

enum {
    FACTS = 3,
    VALUES = 4,
    TASKS = 5,
    MOST_WAYS = 3,
    MOST_PARTS = 3,
    MOST_ROWS = VALUES * VALUES,
    MOST_CHOICES = 128
};

typedef enum part_kind_t { PART_ACT, PART_CALL, PART_SET, PART_ADD, PART_REMOVE, PART_LATER, PART_FALTER } part_kind_t;

typedef struct part_t {
    part_kind_t kind;
    int number; // of the step, the task or the fact; or a row's first value
} part_t;

typedef enum source_t { NO_SOURCE, ANY_ROW, OWN_ROW, BEST_ROW } source_t;

// Its value is y if it has a source, and otherwise x.
typedef struct way_t {
    source_t source;
    int fact, limit; // when (fact + value) % VALUES < limit; no condition if the limit is VALUES
    bool holds, continues, cools;
    part_t parts[MOST_PARTS];
    int part_count;
} way_t;

typedef enum flavor_t {
    FLAVOR_LEADING,  // a branch is one subtask or one action, with no source
    FLAVOR_ASSUMING, // all that decides which plan is found
    FLAVOR_ANY,      // and `while`, `continue`, `cooldown`, `later`, steps that fail at once, and a tree above
} flavor_t;

typedef struct domain_t {
    way_t ways[TASKS][MOST_WAYS];
    int way_counts[TASKS];
    flavor_t flavor;
} domain_t;

typedef struct situation_t {
    int32_t facts[FACTS];
    int rows[MOST_ROWS][2], row_count;
    bool is_absent[MOST_ROWS]; // a row that is removed and added again keeps its place
} situation_t;

typedef struct answer_t {
    struct {
        int task, way, depth;
    } choices[MOST_CHOICES];
    int count;
    int first_step, first_value;
} answer_t;

domain_t random_domain(uint64_t *random, flavor_t flavor);
// With `binds_facts`, a condition reads its fact through a variable, so it says the same when it is tested again.
wits_program *compile_domain(const domain_t *domain, bool binds_facts);
situation_t random_situation(uint64_t *random);
void set_situation(wits_world *world, const wits_program *program, wits_agent agent, const situation_t *situation);
// Its count is zero if there is no plan.
answer_t plan_by_reference(const domain_t *domain, const situation_t *situation);

#endif
