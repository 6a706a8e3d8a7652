// Text to tokens. Whatever a word processor or another language's habits bring in gets a message that names it.
#include "lang/lexer.h"

#include "base/unicode.h"

// Longest first.
static const char *const marks[] = {"==", "!=", "<=", ">=", "->", "+=", "-=", "*=", "{", "}", "(", ")", "[",
                                    "]",  ",",  ";",  ":",  ".",  "=",  "<",  ">",  "+", "-", "*", "/", "%"};

static const struct {
    const char *written, *advice;
} strangers[] = {
    {"&&", "write 'and' for '&&'"},
    {"||", "write 'or' for '||'"},
    {"!", "write 'not' for '!'"},
    {"#", "a comment begins with '//', not '#'"},
    {"\xE2\x80\x93", "this is an en dash; use the minus sign '-'"},
    {"\xE2\x80\x94", "this is an em dash; use the minus sign '-'"},
    {"\xE2\x88\x92", "this is a typographic minus; use '-'"},
    {"\xE2\x89\xA4", "write '<=' for this sign"},
    {"\xE2\x89\xA5", "write '>=' for this sign"},
    {"\xE2\x89\xA0", "write '!=' for this sign"},
};

static uint32_t peek(const lexer_t *lexer, uint32_t *length) {
    uint32_t character = 0;
    *length = 0;
    if (lexer->at < lexer->file->size)
        *length = wits_utf8_decode(lexer->file->text + lexer->at, lexer->file->size - lexer->at, &character);
    return character;
}

static bool skip(lexer_t *lexer, const char *text) {
    size_t length = strlen(text);
    if (strncmp(lexer->file->text + lexer->at, text, length) != 0) return false;
    lexer->at += (uint32_t)length;
    return true;
}

static span_t since(const lexer_t *lexer, uint32_t start) {
    return (span_t){lexer->file, start, lexer->at - start};
}

// With the no-break and zero-width spaces that come with pasted text.
static bool is_space(uint32_t c) {
    return c == ' ' || c == '\t' || c == '\f' || c == 0xA0 || (c >= 0x2000 && c <= 0x200B) || c == 0x202F ||
           c == 0x3000 || c == 0xFEFF;
}

static bool is_curly_quote(uint32_t c) {
    return (c >= 0x2018 && c <= 0x201F) || c == 0xAB || c == 0xBB;
}

// Beyond ASCII, everything is a letter but the blocks of punctuation and symbols.
static bool is_letter(uint32_t c) {
    if (c < 0x80) return is_ascii_letter((char)c);
    return c >= 0xC0 && c != 0xD7 && c != 0xF7 && !(c >= 0x2000 && c <= 0x2BFF) && !(c >= 0x3000 && c <= 0x3004) &&
           !(c >= 0x3008 && c <= 0x301F) && !(c >= 0xFEFF && c <= 0xFF65) && c != 0xFFFD && c != BAD_CHARACTER;
}

static void skip_space_and_comments(lexer_t *lexer, token_t *token) {
    const file_t *file = lexer->file;
    for (uint32_t length;; token->after_space = true) {
        uint32_t start = lexer->at, character = peek(lexer, &length);
        if (character == '\n' || is_space(character)) {
            token->starts_line |= character == '\n';
            lexer->at += length;
            if (character == '\n') lexer->at += (uint32_t)strspn(file->text + lexer->at, " "); // the indent
        } else if (skip(lexer, "//")) {
            while (lexer->at < file->size && file->text[lexer->at] != '\n') lexer->at++;
        } else if (skip(lexer, "/*")) {
            bool closed = false;
            while (lexer->at < file->size && !(closed = skip(lexer, "*/")))
                token->starts_line |= file->text[lexer->at++] == '\n';
            if (!closed)
                wits_report(lexer->reporter, (span_t){file, start, 2}, E_UNCLOSED, "this comment is never closed");
        } else {
            return;
        }
    }
}

static void report_encoding(lexer_t *lexer, span_t span) {
    wits_report(lexer->reporter, span, E_BAD_CHARACTER, "byte 0x%02X is not UTF-8; save the file as UTF-8",
                (unsigned char)lexer->file->text[span.at]);
}

static void read_name(lexer_t *lexer, token_t *token) {
    uint32_t start = lexer->at, length;
    for (uint32_t c; c = peek(lexer, &length), is_letter(c) || (c >= '0' && c <= '9');) lexer->at += length;
    if (lexer->at - start > MAX_NAME_BYTES) {
        wits_report(lexer->reporter, since(lexer, start), E_LIMIT, "a name may be at most %d bytes", MAX_NAME_BYTES);
        return;
    }
    token->kind = TOKEN_NAME;
    token->text = wits_bump_text(lexer->bump, lexer->file->text + start, lexer->at - start);
    note_place(lexer->reporter, token->text, since(lexer, start));
}

// `lexer` stands after the backslash. Returns zero for an unknown escape.
static char read_escape(lexer_t *lexer) {
    if (skip(lexer, "n")) return '\n';
    if (skip(lexer, "t")) return '\t';
    if (skip(lexer, "\"")) return '"';
    if (skip(lexer, "\\")) return '\\';
    wits_report(lexer->reporter, since(lexer, lexer->at - 1), E_BAD_LITERAL,
                "the escapes are \\n, \\t, \\\" and \\\\; write \\\\ for a backslash");
    return 0;
}

static void read_text(lexer_t *lexer, token_t *token) {
    uint32_t start = lexer->at++, curly = 0, length;
    ARRAY(char) text = {0};
    for (uint32_t c; (c = peek(lexer, &length)) != '"';) {
        if (!length || c == '\n') {
            if (curly)
                wits_report(lexer->reporter, (span_t){lexer->file, curly, 1}, E_BAD_CHARACTER,
                            "this is a curly quote; end the text with a straight one (\")");
            else
                wits_report(lexer->reporter, since(lexer, start), E_UNCLOSED, "this text has no closing quote");
            return;
        }
        uint32_t at = lexer->at;
        lexer->at += length;
        if (is_curly_quote(c)) curly = at;
        if (c == BAD_CHARACTER || c == 0) report_encoding(lexer, since(lexer, at));
        if (c == '\\') BUMP_PUSH(lexer->bump, text, read_escape(lexer));
        for (uint32_t i = 0; c != '\\' && i < length; i++) BUMP_PUSH(lexer->bump, text, lexer->file->text[at + i]);
    }
    lexer->at++;
    BUMP_PUSH(lexer->bump, text, '\0');
    token->kind = TOKEN_TEXT;
    token->text = text.items;
}

// Skips the whole quotation, so that its words and its closing quote are not errors too.
static void refuse_quote(lexer_t *lexer) {
    uint32_t start = lexer->at, length, opening = peek(lexer, &length);
    lexer->at += length;
    wits_report(lexer->reporter, since(lexer, start), E_BAD_CHARACTER, "%s",
                opening == '\'' ? "text goes in double quotes (\")" : "this is a curly quote; use a straight one (\")");
    for (uint32_t c; (c = peek(lexer, &length)) != '\n' && length;) {
        lexer->at += length;
        if (c == opening || c == '"' || is_curly_quote(c)) return;
    }
}

static void read_mark(lexer_t *lexer, token_t *token) {
    uint32_t start = lexer->at, length, character = peek(lexer, &length);
    for (uint32_t i = 0; i < COUNT_OF(marks); i++) {
        if (character != (uint32_t)marks[i][0] || !skip(lexer, marks[i])) continue;
        token->kind = TOKEN_MARK;
        token->text = marks[i];
        return;
    }
    for (uint32_t i = 0; i < COUNT_OF(strangers); i++) {
        if (!skip(lexer, strangers[i].written)) continue;
        wits_report(lexer->reporter, since(lexer, start), E_BAD_CHARACTER, "%s", strangers[i].advice);
        return;
    }
    lexer->at += length;
    if (character == BAD_CHARACTER)
        report_encoding(lexer, since(lexer, start));
    else if (!character)
        wits_report(lexer->reporter, since(lexer, start), E_BAD_CHARACTER,
                    "a zero byte has no meaning here; if this file is UTF-32, save it as UTF-8");
    else if (character > ' ' && character < 0x7F)
        wits_report(lexer->reporter, since(lexer, start), E_BAD_CHARACTER, "'%c' has no meaning here", (char)character);
    else
        wits_report(lexer->reporter, since(lexer, start), E_BAD_CHARACTER, "the character U+%04X has no meaning here%s",
                    character, character > 0xFF00 && character < 0xFF5F ? "; it is a full-width form" : "");
}

token_t wits_next_token(lexer_t *lexer) {
    token_t token = {.kind = TOKEN_ERROR, .text = "", .starts_line = lexer->at == 0};
    skip_space_and_comments(lexer, &token);
    uint32_t start = lexer->at, length, character = peek(lexer, &length);
    const char *text = lexer->file->text + start;
    if (!length || lexer->reporter->overflowed)
        token.kind = TOKEN_END;
    else if (is_digit(text[0]) || (text[0] == '.' && is_digit(text[1])))
        wits_lex_number(lexer, &token);
    else if (is_letter(character))
        read_name(lexer, &token);
    else if (character == '"')
        read_text(lexer, &token);
    else if (character == '\'' || is_curly_quote(character))
        refuse_quote(lexer);
    else
        read_mark(lexer, &token);
    token.span = since(lexer, start);
    return token;
}
