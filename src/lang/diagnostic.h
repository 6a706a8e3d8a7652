// Source files, places in them, and the errors and warnings that point there.
#ifndef WITS_LANG_DIAGNOSTIC_H
#define WITS_LANG_DIAGNOSTIC_H

#include "base/bump.h"
#include "base/spelling.h"
#include "wits/wits.h"

typedef struct file_t {
    const char *name;
    const char *text; // UTF-8 with \n line ends, and a zero after it
    uint32_t size, index;
    ARRAY(uint32_t) line_starts;
    bool is_library; // one of std/, which the host did not give
} file_t;

// Bytes of a file.
typedef struct span_t {
    const file_t *file;
    uint32_t at, length;
} span_t;

static inline span_t span_between(span_t first, span_t last) {
    return (span_t){first.file, first.at, last.at + last.length - first.at};
}

const file_t *wits_open_file(bump_t *bump, const char *name, uint32_t index, const void *bytes, size_t size);
// Counted from 1.
uint32_t wits_line_of(span_t span);

// A code is public: scripts may match on it. docs/language.md explains each.
#define ERROR_CODES(X)                    \
    X(BAD_CHARACTER, "bad-character")     \
    X(BAD_LITERAL, "bad-literal")         \
    X(DECIMAL_COMMA, "decimal-comma")     \
    X(UNCLOSED, "unclosed")               \
    X(SYNTAX, "syntax")                   \
    X(UNKNOWN_KEYWORD, "unknown-keyword") \
    X(UNKNOWN_NAME, "unknown-name")       \
    X(DUPLICATE, "duplicate")             \
    X(CYCLE, "cycle")                     \
    X(TYPE, "type")                       \
    X(ARGUMENTS, "arguments")             \
    X(NOT_CONSTANT, "not-constant")       \
    X(NOT_WRITABLE, "not-writable")       \
    X(NOT_PURE, "not-pure")               \
    X(NOT_INSTANT, "not-instant")         \
    X(RANGE, "range")                     \
    X(LIMIT, "limit")                     \
    X(AMBIGUOUS, "ambiguous")             \
    X(UNREACHABLE, "unreachable")         \
    X(SUSPECT, "suspect")                 \
    X(UNUSED, "unused")

typedef enum error_code_t {
#define X(name, text) E_##name,
    ERROR_CODES(X)
#undef X
} error_code_t;

enum { MAX_ERRORS = 100, MAX_WARNINGS = 100 };

typedef struct diagnostic_t {
    span_t span;
    error_code_t code;
    const char *message;
} diagnostic_t;

typedef struct reporter_t {
    bump_t *bump;
    diagnostic_t errors[MAX_ERRORS];
    uint32_t count; // of errors
    bool overflowed;
    ARRAY(diagnostic_t) warnings;
    struct listener_t *listener; // null unless an editor asks; see listener.h
} reporter_t;

// A second error at the same place is left out: behaviors are checked at each call, and one mistake is one error.
void wits_report(reporter_t *reporter, span_t span, error_code_t code, const char *format, ...) PRINTF_LIKE(4, 5);
// Warnings are published only if there is no error, as a program with errors is only partly understood.
void wits_warn(reporter_t *reporter, span_t span, error_code_t code, const char *message);

// "; did you mean 'x'?", or nothing.
const char *wits_suggestion(reporter_t *reporter, const near_miss_t *miss);
// "guard.wits:12"
const char *wits_place_text(reporter_t *reporter, span_t span);

// The public form, with its own memory. Null when there is none.
wits_diagnostics *wits_publish_diagnostics(const reporter_t *reporter, const wits_allocator *allocator);

#endif
