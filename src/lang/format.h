// The formatter. It goes by the syntax tree's one shape and knows no keyword, so a new system needs nothing of it.
#ifndef WITS_LANG_FORMAT_H
#define WITS_LANG_FORMAT_H

#include "lang/syntax.h"

// A whole file, in the encoding and with the line ends of its source. Free it with RELEASE(allocator, bytes, size).
typedef struct formatted_t {
    char *bytes;
    size_t size;
} formatted_t;

// WITS_ERROR_SOURCE: the source has syntax errors, or the result would not say the same. Only then is `*diagnostics`
// set, for the caller to destroy. The allocator may not be null.
wits_status wits_format(const wits_source *source, const wits_allocator *allocator, formatted_t *formatted,
                        wits_diagnostics **diagnostics);

// Whether two trees are alike in everything but their places in the text.
bool wits_same_statements(const statement_t *a, const statement_t *b);

#endif
