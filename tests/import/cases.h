// Our own trees, each beside a record of its run in BehaviorTree.CPP 4.10 (see peer.cpp).
//
// cases/NAME.xml goes with cases/NAME.trace, and cases/generated.jsonl holds random trees in the same two parts. A
// trace's first line is the options that it was recorded with.
#ifndef WITS_TESTS_IMPORT_CASES_H
#define WITS_TESTS_IMPORT_CASES_H

#include "support/command.h"

enum { MAX_CASE_WORDS = 48 };

typedef struct case_t {
    const char *name;
    const char *source;               // the path of the import
    const char *tick[MAX_CASE_WORDS]; // the command that should give the trace
    const char *trace;
} case_t;

// Imports each, and returns how many there were.
uint32_t for_each_case(void (*check)(const case_t *each));

#endif
