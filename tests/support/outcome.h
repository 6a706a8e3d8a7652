// What came of a run of the `wits` program. Any other outcome than the one that is asked for fails the test.
#ifndef WITS_TESTS_OUTCOME_H
#define WITS_TESTS_OUTCOME_H

#include "support/command.h"

// The state hash of a run with --json that went well.
const char *hash_from(ran_t ran);
// It ended with that status, said the words on standard error, and printed nothing else.
void expect_refused_run(ran_t ran, int status, const char *words);
// Runs the `test` blocks of a file, whose path is from tests/. All must pass; returns how many there are.
size_t passes_in(const char *path);

#endif
