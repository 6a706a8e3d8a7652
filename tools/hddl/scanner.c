// The words and parentheses of an HDDL file or a plan, and errors that point at them.
#include "scanner.h"

#include <stdio.h>
#include <strings.h>

#include "base/bytes.h"
#include "base/unicode.h"
#include "lang/diagnostic.h"

void hddl_open(scanner_t *scanner, hddl_file_t file) {
    const char *text = file.bytes;
    // Nearly every file can be read where it lies.
    if (wits_utf16_high_byte(file.bytes, file.size) >= 0 || memchr(text, '\r', file.size) || text[0] == '\xEF') {
        char *plain = BUMP_NEW(scanner->bump, char, plain_text_bound(file.size));
        file.size = wits_plain_text(plain, file.bytes, file.size);
        text = plain;
    }
    scanner->path = file.path;
    scanner->text = text;
    scanner->end = text + file.size;
    scanner->next = (word_t){.text = text, .line = 1};
}

// ---- Words

static bool is_plain_letter(uint8_t byte) {
    return byte > ';' ? byte < 0x7F : byte > ')' ? byte != ';' : byte > ' ' && byte < '(';
}

static uint32_t hash_name(const char *text, uint32_t length) {
    uint32_t hash = 0;
    for (; length >= 8; length -= 8, text += 8) hash = hash_letters(hash, load_little((const uint8_t *)text, 8));
    return hash_letters(hash, load_little((const uint8_t *)text, length));
}

static bool is_wide_space(uint32_t character) {
    return character == 0xA0 || (character >= 0x2000 && character <= 0x200B) || character == 0x202F ||
           character == 0x3000 || character == 0xFEFF;
}

// What stands at a byte that is not printable ASCII: a space, a letter, or an error. Returns its length.
static uint32_t read_rare(const scanner_t *scanner, const char *at, uint32_t line, bool *is_space) {
    uint32_t character, length = wits_utf8_decode(at, (size_t)(scanner->end - at), &character);
    word_t word = {.text = at, .length = length, .line = line};
    *is_space = is_wide_space(character) || character == '\f' || character == '\v';
    if (character == BAD_CHARACTER)
        hddl_fail(scanner, word, "bad-character", "this is not UTF-8; save the file as UTF-8");
    if (!*is_space && character < 0xA0)
        hddl_fail(scanner, word, "bad-character", "a control character (U+%04X) cannot stand here", character);
    if (character >= 0x2010 && character <= 0x2015)
        hddl_fail(scanner, word, "bad-character", "this is a typographic dash (U+%04X); write '-'", character);
    return length;
}

static NEVER_INLINE void read_any_name(const scanner_t *scanner, const char *text, word_t *word) {
    const char *at = text;
    for (bool is_space = false; !is_space && ((uint8_t)*at >= 0x80 || is_plain_letter((uint8_t)*at));) {
        uint32_t length = (uint8_t)*at >= 0x80 ? read_rare(scanner, at, word->line, &is_space) : 1;
        if (!is_space) at += length;
    }
    uint32_t length = (uint32_t)(at - text);
    *word = (word_t){text, length, word->line, hash_name(text, length), length ? WORD_NAME : WORD_END};
}

// Returns `at` if it is neither a comment nor a space.
static NEVER_INLINE const char *skip_rare_space(const scanner_t *scanner, const char *at, uint32_t line) {
    if (*at == ';') {
        const char *line_end = memchr(at, '\n', (size_t)(scanner->end - at));
        return line_end ? line_end : scanner->end;
    }
    if (at == scanner->end) return at;
    bool is_space;
    uint32_t length = read_rare(scanner, at, line, &is_space);
    return is_space ? at + length : at;
}

void hddl_advance(scanner_t *scanner) {
    word_t *word = &scanner->next;
    const char *at = word->text + word->length;
    for (;;) {
        if (*at == ' ' || *at == '\t' || *at == '\n') {
            word->line += *at++ == '\n';
        } else if (*at == '(' || *at == ')') {
            *word = (word_t){at, 1, word->line, 0, *at == '(' ? WORD_OPEN : WORD_CLOSE};
            return;
        } else {
            const char *after = is_plain_letter((uint8_t)*at) ? at : skip_rare_space(scanner, at, word->line);
            if (after == at) break;
            at = after;
        }
    }
    if (!read_usual_name(at, scanner->end, word)) read_any_name(scanner, at, word);
}

word_t hddl_word_of(const char *name) {
    uint32_t length = (uint32_t)strlen(name);
    return (word_t){name, length, 0, hash_name(name, length), WORD_NAME};
}

bool hddl_is(word_t word, const char *keyword) {
    return word.kind == WORD_NAME && !strncasecmp(word.text, keyword, word.length) && !keyword[word.length];
}

// ---- Lists

static _Noreturn void fail_unclosed(const scanner_t *scanner, word_t open) {
    hddl_fail(scanner, open, "unclosed", "this '(' is never closed");
}

void hddl_skip(scanner_t *scanner) {
    word_t first = scanner->next;
    uint32_t depth = 0;
    do {
        if (scanner->next.kind == WORD_END) fail_unclosed(scanner, first);
        depth += (uint32_t)((scanner->next.kind == WORD_OPEN) - (scanner->next.kind == WORD_CLOSE));
        hddl_advance(scanner);
    } while (depth);
}

bool hddl_closes(scanner_t *scanner, word_t open) {
    if (scanner->next.kind == WORD_END) fail_unclosed(scanner, open);
    if (scanner->next.kind != WORD_CLOSE) return false;
    hddl_advance(scanner);
    return true;
}

void hddl_close(scanner_t *scanner, word_t open) {
    if (!hddl_closes(scanner, open))
        hddl_expected(scanner, wits_bump_format(scanner->bump, "')' to close the '(' of line %u", open.line));
}

// ---- Errors

// The line and its marks are laid out as those of a .wits file are. Returns them, and the column.
static const char *excerpt_at(const scanner_t *scanner, word_t word, uint32_t *column) {
    bump_t *bump = scanner->bump;
    const file_t *file = wits_open_file(bump, "", 0, scanner->text, (size_t)(scanner->end - scanner->text));
    reporter_t reporter = {.bump = bump};
    uint32_t at = MIN((uint32_t)(word.text - scanner->text), file->size);
    wits_report(&reporter, (span_t){file, at, word.length}, E_SYNTAX, "%s", "");
    wits_diagnostics *diagnostics = wits_publish_diagnostics(&reporter, bump->allocator);
    if (!diagnostics) longjmp(*bump->escape, 1);
    wits_diagnostic first = {.size = sizeof first};
    wits_diagnostics_get(diagnostics, 0, &first);
    *column = first.column;
    char excerpt[2048]; // at most 201 characters of a line are shown
    snprintf(excerpt, sizeof excerpt, "%s", strchr(wits_diagnostics_text(diagnostics), '\n'));
    wits_diagnostics_destroy(diagnostics);
    return wits_bump_format(bump, "%s", excerpt);
}

void hddl_fail(const scanner_t *scanner, word_t word, const char *code, const char *format, ...) {
    hddl_error_t *error = scanner->error;
    *error = (hddl_error_t){.path = scanner->path, .code = code, .line = word.line};
    va_list arguments;
    va_start(arguments, format);
    error->message = wits_bump_format_list(scanner->bump, format, arguments);
    va_end(arguments);
    const char *excerpt = excerpt_at(scanner, word, &error->column);
    error->report = wits_bump_format(scanner->bump, "%s:%u:%u: error[%s]: %s%s", error->path, error->line,
                                     error->column, code, error->message, excerpt);
    longjmp(*scanner->failed, 1);
}

void hddl_expected(const scanner_t *scanner, const char *what) {
    word_t found = scanner->next;
    if (found.kind == WORD_END) hddl_fail(scanner, found, "syntax", "expected %s, but the file ends", what);
    hddl_fail(scanner, found, "syntax", "expected %s, found '%.*s'", what, SPELLED(found));
}
