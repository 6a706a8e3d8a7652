// Checking a plan in the competition's format. It shares the reader with the planner, and nothing else.
#ifndef WITS_HDDL_VERIFY_H
#define WITS_HDDL_VERIFY_H

#include "read.h"

typedef struct hddl_tally_t {
    uint32_t actions, decompositions;
} hddl_tally_t;

// Whether the plan solves the problem. If not, the error says what is wrong first, and where in the plan.
bool hddl_verify(bump_t *bump, const hddl_model_t *model, hddl_file_t plan, hddl_tally_t *tally, hddl_error_t *error);

#endif
