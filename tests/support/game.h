// Compiling source and driving a world from a test. Whatever goes wrong fails the test.
#ifndef WITS_TESTS_GAME_H
#define WITS_TESTS_GAME_H

#include "support/test.h"
#include "wits/record.h"
#include "wits/save.h"

// Text that grows. All zero is empty.
typedef struct text_t {
    char *bytes;
    size_t length, capacity;
} text_t;

void append(text_t *text, const char *format, ...) PRINTF_LIKE(2, 3);
const char *text_in(const text_t *text);
void clear(text_t *text);

wits_program *compile_text(const char *source);
wits_program *compile_after(const wits_program *previous, const char *source);
// The diagnostics of a source, ready to print, and "" if it compiles. They last until the test program ends.
const char *errors_in(const void *source, size_t size);

wits_world *make_world(const wits_program *program, uint32_t flags, const wits_jobs *jobs);
wits_id id_of(const wits_program *program, wits_kind kind, const char *name);
wits_agent spawn_one(wits_world *world, const wits_program *program, const char *character);
uint64_t hash_of(wits_world *world);
// Free it with clear().
text_t save_of(wits_world *world);
// For a recorder. The context is a text_t.
int32_t write_to_text(void *context, const void *bytes, uint64_t count);

void append_value(text_t *text, const wits_value *value);
// "start go(1, 2)", "cancel go", "do say("hi")" or "dropped go".
void append_request(text_t *text, const wits_program *program, const wits_request *request);
// Steps, and gives the requests with "; " between them. `ticket` may be null, and gets that of the last start.
const char *step_text(wits_world *world, const wits_program *program, wits_duration elapsed, wits_ticket *ticket);

const char *requests_text(wits_world *world, const wits_program *program, wits_ticket *ticket);

#define INT_VALUE(n) (&(wits_value){WITS_TYPE_INT, .integer = (n)})
#define FLOAT_VALUE(x) (&(wits_value){WITS_TYPE_FLOAT, .number = (x)})

#endif
