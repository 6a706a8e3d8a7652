// Writing a plan in the competition's format.
#ifndef WITS_HDDL_PRINT_H
#define WITS_HDDL_PRINT_H

#include <stdio.h>

#include "solve.h"

// From "==>" to "<==". A task's number is that of its node. False if the stream fails.
bool hddl_print_plan(FILE *stream, const hddl_model_t *model, const hddl_plan_t *plan);

#endif
