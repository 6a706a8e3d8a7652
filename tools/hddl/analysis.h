// What can be known of an HDDL problem before searching: what each variable can hold, what each task may change, and
// how early each condition is settled. All of it holds for every plan, so using it loses none.
#ifndef WITS_HDDL_ANALYSIS_H
#define WITS_HDDL_ANALYSIS_H

#include "solve.h"
#include "sorts.h"

// A third kind of term, for all the objects of a sort: a variable of a `forall`, or in a change one that is not known.
#define HDDL_RANGE UINT32_C(0x40000000)

static inline hddl_term_t hddl_range(uint32_t variable, uint32_t sort) {
    return HDDL_RANGE | variable << 24 | sort;
}

static inline bool hddl_is_range(hddl_term_t term) {
    return term & HDDL_RANGE;
}

static inline uint32_t hddl_range_sort(hddl_term_t term) {
    return term & 0xFFFFFF;
}

typedef struct predicate_summary_t {
    bool changes, is_added;
    uint32_t *sorts;  // what each column can ever hold
    uint32_t *spread; // how many objects it holds at first
} predicate_summary_t;

// Its literals' variables are its parameters.
typedef struct task_summary_t {
    uint32_t *sorts;         // of its parameters
    uint32_t cost;           // the fewest nodes of a decomposition; NONE if it has none
    hddl_literals_t changes; // every effect that a decomposition may have
    hddl_literals_t needs;   // what holds before every decomposition that can be carried out
} task_summary_t;

// A literal that must hold before subtask `at`. Nothing from subtask `from` up to there can make it true, so it must
// hold all the way.
typedef struct demand_t {
    hddl_literal_t literal;
    uint32_t from, at;
    bool implied; // by a compound subtask, which will see to it in any case
} demand_t;

// A fact that subtask `at`, an action, needs and removes, and that no action adds. No two actions of a plan can use up
// the same one, so a method claims it as soon as it knows which it is, and the tasks in between choose another.
typedef struct claim_t {
    hddl_literal_t fact;
    uint32_t at;
} claim_t;

typedef struct method_summary_t {
    const hddl_method_t *method;
    uint32_t *sorts; // of its parameters
    bool useless;
    ARRAY(demand_t) demands; // the root's end with the goal
    ARRAY(claim_t) claims;
} method_summary_t;

// The value that the bump's `escape` is jumped to with when the time is up.
enum { HDDL_ESCAPE_LATE = 2 };

typedef struct hddl_analysis_t {
    bump_t *bump;
    const hddl_model_t *model;
    const hddl_limits_t *limits;
    uint32_t effort;
    hddl_sorts_t sorts;
    uint32_t *type_sorts;
    predicate_summary_t *predicates;
    task_summary_t *tasks;
    method_summary_t *methods; // and after them the root
} hddl_analysis_t;

// Set the first three fields.
void hddl_analyze(hddl_analysis_t *analysis);
// Its first stage: all the sorts, the costs, and which methods are useless.
void hddl_infer_sorts(hddl_analysis_t *analysis);

// Counts work, and escapes if the time is up.
void hddl_spend(hddl_analysis_t *analysis, uint32_t effort);

// Whether a subtask may make a literal true, or false if `opposite`. `sorts` are those of their method's variables.
bool hddl_may_achieve(hddl_analysis_t *analysis, const uint32_t *sorts, const hddl_call_t *subtask,
                      const hddl_literal_t *literal, bool opposite);
bool hddl_is_same_literal(const hddl_literal_t *a, const hddl_literal_t *b);

static inline bool hddl_is_rigid(const hddl_analysis_t *analysis, const hddl_literal_t *literal) {
    return literal->test != HDDL_FACT || !analysis->predicates[literal->symbol].changes;
}

// The core's relations are the predicates, then the claimed facts of each, and then the objects of each sort.
static inline uint32_t hddl_claims_relation(const hddl_model_t *model, uint32_t predicate) {
    return model->predicates.count + predicate;
}

static inline uint32_t hddl_sort_relation(const hddl_model_t *model, uint32_t sort) {
    return 2 * model->predicates.count + sort;
}

static inline uint32_t hddl_arity(const hddl_model_t *model, uint32_t task) {
    return model->tasks.items[task].scope.parameter_count;
}

// A term of a task, as its caller sees it.
static inline hddl_term_t hddl_passed(hddl_term_t term, const hddl_call_t *call) {
    return hddl_is_variable(term) ? call->terms[hddl_variable(term)] : term;
}

#endif
