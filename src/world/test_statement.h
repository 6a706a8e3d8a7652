// What a system needs in order to add a statement to `test` blocks: it lists a test_statement_t in its row.
//
// Reading a test must leave the rest of the program as it was, so a statement adds no variable, table or guard.
#ifndef WITS_WORLD_TEST_STATEMENT_H
#define WITS_WORLD_TEST_STATEMENT_H

#include "base/buffer.h"
#include "world/compiler.h"
#include "world/node.h"

// A statement addresses the agent that its label names, or else the last one that was spawned.
typedef struct test_reader_t {
    compiler_t *compiler;
    checker_t *checker;
    const character_t *character; // of that agent; null if there is none, or after an error
    bool has_values;              // the agent is alive, so expressions may read it
} test_reader_t;

typedef struct test_stage_t {
    wits_world *world;
    wits_agent agent;  // zero unless the statement addresses a living one
    buffer_t *failure; // to fail the test, say why here
} test_stage_t;

typedef struct test_statement_t {
    const char *keyword;
    // Takes the terms after the keyword, and returns what `play` needs, which must live as long as the program.
    const void *(*read)(test_reader_t *reader, phrase_t *phrase);
    // May be null. Any other status than WITS_OK fails the test with the world's error.
    wits_status (*play)(test_stage_t *stage, const void *data);
    bool needs_agent; // a living one
    bool is_input;    // the agents take a step, to notice it, before the next expectation is judged
} test_statement_t;

// The expression, or an error if it draws a random number or reads an agent that is not there.
const expr_t *wits_admit_to_test(test_reader_t *reader, const expr_t *expr);
// The next term, checked, admitted and compiled. To run it, see wits_enter_agent.
const code_t *wits_take_test_code(test_reader_t *reader, phrase_t *phrase, const type_t *type, const char *what);

#endif
