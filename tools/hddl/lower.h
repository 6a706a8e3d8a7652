// Lowering an HDDL problem to a domain of the planners' core, cut into pieces as its loop detection wants.
#ifndef WITS_HDDL_LOWER_H
#define WITS_HDDL_LOWER_H

#include "analysis.h"
#include "plan/loops.h"

// The part of a method that deals with one subtask, or with what is left after the last. It is its link's `data`.
typedef struct hddl_piece_t {
    const hddl_method_t *method;
    const uint32_t *sorts; // of the method's variables
    uint32_t position;
    const uint32_t *owners; // the method's variable in each of the piece's words, or NONE
    uint32_t word_count;
    bool last; // the method ends with it, or with the task that it hands over to
} hddl_piece_t;

typedef struct hddl_lowered_t {
    plan_domain_t domain;
    uint32_t driver, root;   // tasks
    const fact_rows_t *rows; // of each relation, at first
    const uint32_t *costs;   // for each task, the fewest nodes that it and the rest of its method take
} hddl_lowered_t;

hddl_lowered_t hddl_lower(hddl_analysis_t *analysis);
// Its last stage, as no sort may be made afterwards: the domain's relations, and their rows.
void hddl_lower_facts(hddl_analysis_t *analysis, hddl_lowered_t *lowered);

// Turns the pieces that a search took back into a decomposition. Gives HDDL_SOLVED, or the limit that it met.
hddl_outcome_t hddl_rebuild(const hddl_analysis_t *analysis, const loops_t *loops, hddl_plan_t *plan);

#endif
