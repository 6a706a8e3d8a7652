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

// The first in the lowest byte. Spelled out, so that compilers make it one load.
static inline uint64_t eight_letters(const uint8_t *at) {
    return (uint64_t)at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 |
           (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 | (uint64_t)at[7] << 56;
}

static inline uint32_t hash_letters(uint32_t hash, uint64_t letters) {
    return (uint32_t)(((letters | UINT64_C(0x2020202020202020)) + hash) * UINT64_C(0x9E3779B97F4A7C15) >> 32);
}

// Reads a name of the usual ASCII letters, eight at a time, into `word` but for its line. False if it does not end in a
// space, a line end or a parenthesis, or is at the very end of the file.
static ALWAYS_INLINE bool read_usual_name(const char *text, const char *end, word_t *word) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    uint32_t hash = 0;
    for (const char *at = text; end - at >= 8; at += 8) {
        uint64_t bytes = eight_letters((const uint8_t *)at);
        // Bytes up to ')', ';', and those from DEL on. A borrow or a carry can only mark bytes after the first such.
        uint64_t stops = ((bytes - '*' * ones) | ((bytes ^ ';' * ones) - ones) | (bytes + ones) | bytes) & 0x80 * ones;
        if (!stops) {
            hash = hash_letters(hash, bytes);
            continue;
        }
        uint32_t count = lowest_bit(stops) / 8;
        word->text = text;
        word->length = (uint32_t)(at - text) + count;
        word->hash = hash_letters(hash, bytes & ((UINT64_C(1) << 8 * count) - 1));
        word->kind = WORD_NAME;
        return word->length && (at[count] == ' ' || at[count] == ')' || at[count] == '\n' || at[count] == '(');
    }
    return false;
}

#endif
