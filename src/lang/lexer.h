// Text to tokens.
#ifndef WITS_LANG_LEXER_H
#define WITS_LANG_LEXER_H

#include "lang/listener.h"

enum { MAX_NAME_BYTES = 255 };

typedef enum token_kind_t {
    TOKEN_END,
    TOKEN_ERROR, // already reported
    TOKEN_NAME,  // keywords too: what a word means depends on where it stands
    TOKEN_INT,
    TOKEN_FLOAT,
    TOKEN_DURATION,
    TOKEN_TEXT,
    TOKEN_MARK, // punctuation and operators
} token_kind_t;

typedef struct token_t {
    token_kind_t kind;
    bool starts_line, after_space;
    span_t span;
    const char *text; // of a name, a mark or a text; never null
    int64_t integer;  // of an int or a duration
    float number;
} token_t;

typedef struct lexer_t {
    const file_t *file;
    bump_t *bump; // for the tokens' texts
    reporter_t *reporter;
    uint32_t at;
} lexer_t;

token_t wits_next_token(lexer_t *lexer);

// The lexer's part for a token that begins with a digit, or with a point and a digit.
void wits_lex_number(lexer_t *lexer, token_t *token);

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_ascii_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

#endif
