// The words and parentheses of an HDDL file or a plan, and errors that point at them.
#ifndef WITS_HDDL_SCANNER_H
#define WITS_HDDL_SCANNER_H

#include "read.h"

typedef enum word_kind_t { WORD_END, WORD_OPEN, WORD_CLOSE, WORD_NAME } word_kind_t;

typedef struct word_t {
    const char *text; // in the file, so no zero follows it. Null for a word that is absent.
    uint32_t length, line;
    uint32_t hash; // the same in any letter case
    word_kind_t kind;
} word_t;

// For "%.*s".
#define SPELLED(word) (int)MIN((word).length, 200), (word).text

// Nothing is kept of the words that have gone by, as a problem may have half a million. To come back to a place, keep
// its word and assign it to `next`.
typedef struct scanner_t {
    word_t next;
    const char *path, *text, *end;
    bump_t *bump;
    hddl_error_t *error;
    jmp_buf *failed; // where an error goes
} scanner_t;

// Set `bump`, `error` and `failed` first. `next` is then an empty word at the start.
void hddl_open(scanner_t *scanner, hddl_file_t file);
void hddl_advance(scanner_t *scanner);
word_t hddl_word_of(const char *name);

_Noreturn void hddl_fail(const scanner_t *scanner, word_t word, const char *code, const char *format, ...)
    PRINTF_LIKE(4, 5);
// "expected WHAT, found ..."
_Noreturn void hddl_expected(const scanner_t *scanner, const char *what);

// In any letter case.
bool hddl_is(word_t word, const char *keyword);
// Steps past a word, or past a list with all that is in it.
void hddl_skip(scanner_t *scanner);
// Steps past the ')' of the list that `open` began, and returns true, if that is next.
bool hddl_closes(scanner_t *scanner, word_t open);
// The same, where nothing else may be next.
void hddl_close(scanner_t *scanner, word_t open);

static inline word_t take_word(scanner_t *scanner, word_kind_t kind, const char *what) {
    word_t word = scanner->next;
    if (word.kind != kind) hddl_expected(scanner, what);
    hddl_advance(scanner);
    return word;
}

static inline bool take_keyword(scanner_t *scanner, const char *keyword) {
    if (!hddl_is(scanner->next, keyword)) return false;
    hddl_advance(scanner);
    return true;
}

#endif
