// Running the built `wits` program from a test, on files in a scratch folder.
#ifndef WITS_TESTS_COMMAND_H
#define WITS_TESTS_COMMAND_H

#include <jansson.h>

#include "support/test.h"

// Everything here lives until the test program ends, when the scratch folder is removed too.
typedef struct ran_t {
    int status; // the exit status, or 128 plus the signal
    const char *out, *err;
    json_t *json; // standard output parsed, or null
} ran_t;

// Runs a program with no shell between. The words end with null.
ran_t run_program(const char *const *words);
#define RUN_WITS(...) run_program((const char *const[]){WITS_PROGRAM, __VA_ARGS__, NULL})

const char *text_of(const char *format, ...) PRINTF_LIKE(1, 2);
// A file's bytes, with a zero after them. `size` may be null.
const char *contents_of(const char *path, size_t *size);
// A path in the scratch folder. Folders on the way to it are made.
const char *scratch_path(const char *name);
const char *scratch_bytes(const char *name, const void *bytes, size_t size);
const char *scratch_file(const char *name, const char *text);

#endif
