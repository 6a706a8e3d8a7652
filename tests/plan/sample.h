// Random domains with facts and a host, and a plain recursive planner to compare the real one with.
#ifndef WITS_TESTS_PLAN_SAMPLE_H
#define WITS_TESTS_PLAN_SAMPLE_H

#include "plan/search.h"
#include "support/test.h"

enum {
    RELATIONS = 5,
    WIDEST = 3,
    VALUES = 4,     // facts are made of the words below this
    MOST_ROWS = 64, // every row that the widest relation can have
    MOST_VARIABLES = 32,
    MEMORY_WORDS = 2,
    MOST_PLANS = 24, // no more are asked for
};

// The facts, as a value: the reference copies it where the real planner keeps a trail.
typedef struct picture_t {
    uint32_t rows[RELATIONS][MOST_ROWS * WIDEST], counts[RELATIONS];
    bool absent[RELATIONS][MOST_ROWS];
    uint32_t memory[MEMORY_WORDS];
} picture_t;

typedef struct sample_t {
    counted_t counted;
    bump_t bump;
    uint64_t random;
    bool joins; // its preconditions are mostly chains of small relations
    fact_shape_t shapes[RELATIONS];
    plan_domain_t domain; // task zero is the root. A task calls only those after it.
    picture_t picture;
    struct findings_t *findings; // of the search in hand
} sample_t;

// A row of an indexed relation keeps its place when its adding is undone, which the reference does not copy. So such
// relations have every row from the start, some of them absent.
void make_sample(sample_t *sample, uint64_t seed);
void free_sample(sample_t *sample);

// The host's functions, apart from any planner. Their `data` is two terms: an input and an output. The call after these
// kinds makes a key to sort by.
enum { CALL_TEST, CALL_COMPUTE, CALL_ASSIGN, CALL_KINDS };
bool sample_call(uint32_t id, const plan_term_t *terms, uint32_t *variables, uint32_t *memory);
// Rows of two words. Returns their count, which is below four.
uint32_t sample_rows(uint32_t seed, uint32_t *rows);
// The task that a choice decomposes as its alternative `index` of two, with zeros as arguments; or NONE.
uint32_t sample_choice(const subtask_t *subtask, uint32_t index);

// Sets a planner up with the sample's domain and host. It borrows the sample's facts.
void attach_planner(planner_t *planner, sample_t *sample, const wits_allocator *allocator);
bool begin_sample(planner_t *planner, sample_t *sample);

// What a search gives: a hash of each plan with the facts that it leaves, and of each rejection before the last plan.
typedef struct findings_t {
    uint64_t plans[MOST_PLANS], rejections;
    uint32_t plan_count, rejection_count;
} findings_t;

static inline void note_rejection(findings_t *findings, uint32_t depth, uint32_t task, uint32_t branch,
                                  uint32_t conjunct) {
    findings->rejections = hash_word(findings->rejections, depth | task << 8 | branch << 16 | conjunct << 24);
    findings->rejection_count++;
}

// False if the search is too long to be worth comparing.
bool plan_by_reference(const sample_t *sample, findings_t *findings);

#endif
