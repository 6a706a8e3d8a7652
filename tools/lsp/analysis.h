// A program as the compiler understood it: every name in its source, and which of them stand for the same thing.
#ifndef WITS_LSP_ANALYSIS_H
#define WITS_LSP_ANALYSIS_H

#include "lang/lexer.h"
#include "session.h"
#include "world/compiler.h"

typedef struct lsp_word_t {
    span_t span;
    const char *noun;         // "a fact", if it declares something
    const char *meaning;      // the compiler's name for what it stands for, such as "aim.burst"; or null
    struct lsp_word_t *group; // the words that stand for one thing share this
    uint32_t number;          // in the order of the source; NONE outside the user's files
    bool is_use;
    bool is_sought; // the engine looks for this declaration by its name
} lsp_word_t;

// All of it lasts as long as the request.
typedef struct lsp_analysis_t {
    listener_t listener; // first, so that its callbacks can get from one to the other
    bump_t *bump;
    const lsp_sources_t *sources;
    uint32_t probe_at; // in the sources' own file, or NONE
    map_t by_name, by_span;
    ARRAY(lsp_word_t *) words;   // the user's come first, in order
    uint32_t own_count;          // of those
    ARRAY(const char *) offers;  // what could stand at the probe
    const wits_program *program; // only a part of one, if there are errors
    map_t built_in[SPACE_COUNT];
    uint32_t built_ins_offered[SPACE_COUNT];
    wits_diagnostics *diagnostics;
    bool has_errors;
} lsp_analysis_t;

// ---- Compiling (analysis.c)

const lsp_analysis_t *lsp_analyze(bump_t *bump, const lsp_sources_t *sources, uint32_t probe_at);
// Analyses the request's program, and gives the word at its position, or null. `lenient` closes what has been left
// open.
const lsp_word_t *lsp_word_asked(lsp_request_t *request, bool lenient, const lsp_analysis_t **analysis);
// The word that this text of the compiler's was read from, or null.
lsp_word_t *lsp_word_named(const lsp_analysis_t *analysis, const char *name);
// Null for a keyword, a built-in or an unknown name.
const lsp_word_t *lsp_declaration_of(const lsp_analysis_t *analysis, const lsp_word_t *word);
// "a function", if the text is the compiler's name of a built-in; or null.
const char *lsp_built_in_noun(const lsp_analysis_t *analysis, const char *name);
// What one of the offers is. Null for a keyword.
const char *lsp_noun_of_offer(const lsp_analysis_t *analysis, const char *name);
// The outermost or the innermost statement that the span is in, or null.
const statement_t *lsp_statement_at(bump_t *bump, span_t span, bool outermost);
// The character whose declaration the span is in, or null.
const character_t *lsp_character_at(const lsp_analysis_t *analysis, span_t span);

static inline json_t *range_of_span(span_t span) {
    return lsp_range(span.file->text, span.at, span.at + span.length);
}

// ---- Half-typed text (repair.c)

typedef ARRAY(token_t) lsp_tokens_t;

// The last is TOKEN_END.
lsp_tokens_t lsp_tokens_of(bump_t *bump, const char *text);
// Closes the brackets and blocks that have been left open, and moves no name to another line or column.
const char *lsp_repair(bump_t *bump, const char *text);
void lsp_repair_all(bump_t *bump, lsp_sources_t *sources);

#endif
