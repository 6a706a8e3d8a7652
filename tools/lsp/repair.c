// Closing what half-typed text has left open. The compiler stops at braces that do not match, and drops a call that has
// no end, which would leave an editor without help just when it is wanted.
#include "analysis.h"

lsp_tokens_t lsp_tokens_of(bump_t *bump, const char *text) {
    reporter_t quiet = {.bump = bump};
    file_t file = {"", text, .size = (uint32_t)strlen(text)};
    lexer_t lexer = {wits_bump_copy(bump, &file, 1, sizeof file), bump, &quiet, 0};
    lsp_tokens_t tokens = {0};
    do BUMP_PUSH(bump, tokens, wits_next_token(&lexer));
    while (tokens.items[tokens.count - 1].kind != TOKEN_END);
    return tokens;
}

static bool is_among(const token_t *token, const char *marks) {
    return token->kind == TOKEN_MARK && !token->text[1] && strchr(marks, *token->text);
}

// For each token, whether it opens a bracket that the next brace finds open.
static const bool *find_unclosed(bump_t *bump, const lsp_tokens_t *tokens) {
    bool *unclosed = BUMP_NEW(bump, bool, tokens->count);
    ARRAY(uint32_t) open = {0};
    for (uint32_t i = 0; i < tokens->count; i++) {
        const token_t *token = &tokens->items[i];
        if (is_among(token, "([")) {
            BUMP_PUSH(bump, open, i);
            unclosed[i] = true;
        }
        if (is_among(token, ")]") && open.count) unclosed[open.items[--open.count]] = false;
        if (is_among(token, "{}")) open.count = 0;
    }
    return unclosed;
}

static bool lacks_closing_braces(const lsp_tokens_t *tokens) {
    uint32_t depth = 0;
    for (uint32_t i = 0; i < tokens->count; i++) {
        depth += is_among(&tokens->items[i], "{");
        depth -= depth && is_among(&tokens->items[i], "}");
    }
    return depth != 0;
}

const char *lsp_repair(bump_t *bump, const char *text) {
    lsp_tokens_t tokens = lsp_tokens_of(bump, text);
    const bool *unclosed = find_unclosed(bump, &tokens);
    bool lacks_braces = lacks_closing_braces(&tokens);
    ARRAY(char) repaired = {0}, owed = {0};
    uint32_t copied = 0, depth = 0;
    for (uint32_t i = 0; i + 1 < tokens.count; i++) {
        const token_t *token = &tokens.items[i], *next = token + 1;
        while (copied < token->span.at + token->span.length) BUMP_PUSH(bump, repaired, text[copied++]);
        if (unclosed[i]) BUMP_PUSH(bump, owed, *token->text == '(' ? ')' : ']');
        if (is_among(token, "}") && !depth) repaired.items[repaired.count - 1] = ' ';
        depth += is_among(token, "{");
        depth -= depth && is_among(token, "}");

        bool is_last = next->kind == TOKEN_END;
        if (is_last || is_among(next, "{}") || (next->starts_line && !is_among(token, ",(["))) {
            while (owed.count) {
                char closer = owed.items[--owed.count];
                // In place of the space before a brace, so that the rest of the line stays where it is.
                copied += text[copied] == ' ';
                BUMP_PUSH(bump, repaired, closer);
            }
        }
        // A name at the margin most likely begins the next declaration.
        bool is_at_margin = next->kind == TOKEN_NAME && text[next->span.at - 1] == '\n' && !is_among(token, "{");
        for (; lacks_braces && depth && (is_last || is_at_margin); depth--) BUMP_PUSH(bump, repaired, '}');
    }
    do BUMP_PUSH(bump, repaired, text[copied]);
    while (text[copied++]);
    return repaired.items;
}

void lsp_repair_all(bump_t *bump, lsp_sources_t *sources) {
    for (uint32_t i = 0; i < sources->files.count; i++)
        sources->files.items[i].text = lsp_repair(bump, sources->files.items[i].text);
}
