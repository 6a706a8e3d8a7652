// Small random HDDL problems, and a reference that says by brute force whether one has a plan.
#ifndef WITS_TESTS_RANDOM_DOMAIN_H
#define WITS_TESTS_RANDOM_DOMAIN_H

#include "base/buffer.h"
#include "hddl/model.h"

void write_random_problem(uint64_t seed, buffer_t *domain, buffer_t *problem);

typedef enum reference_verdict_t { HAS_NO_PLAN, HAS_PLAN, TOO_LARGE_TO_TELL } reference_verdict_t;

// For problems of the above.
reference_verdict_t judge_by_brute_force(const hddl_model_t *model);

#endif
