// Reading an HDDL domain and problem into a model.
#ifndef WITS_HDDL_READ_H
#define WITS_HDDL_READ_H

#include "model.h"

// A file as it was saved, in UTF-8 or UTF-16 and with any line ends. A zero must follow its bytes.
typedef struct hddl_file_t {
    const char *path;
    const void *bytes;
    size_t size;
} hddl_file_t;

// The first thing that is wrong with a file.
typedef struct hddl_error_t {
    const char *path, *code, *message;
    uint32_t line, column; // from 1
    const char *report;    // "path:line:column: error[code]: message", and the line with a mark under the place
} hddl_error_t;

// Null, and the error, if either file is wrong. All that it returns lives in the bump, and the files may be freed.
const hddl_model_t *hddl_read(bump_t *bump, hddl_file_t domain, hddl_file_t problem, hddl_error_t *error);

#endif
