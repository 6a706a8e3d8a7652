// Completion. A name that means nothing is put at the cursor, and the compiler says which words it tried there. So
// every system's keywords and names are offered where they fit, and only the words of expressions are listed here.
#include "analysis.h"
#include "lang/parser.h"

#define PROBE "probe_of_the_editor"

// The protocol's numbers.
enum {
    ITEM_FUNCTION = 3,
    ITEM_FIELD = 5,
    ITEM_VARIABLE = 6,
    ITEM_CLASS = 7,
    ITEM_MODULE = 9,
    ITEM_ENUM = 13,
    ITEM_KEYWORD = 14,
    ITEM_ENUM_MEMBER = 20
};

// A space in `after` keeps it from joining what follows the cursor.
typedef struct lsp_guess_t {
    const char *after; // the probe
    const char *adds;  // to each word that is offered
    bool is_last_resort;
} lsp_guess_t;

static const lsp_guess_t guesses[] = {
    {"", "", false}, {"()", "", false}, {": 0 ", ": ", false}, {" then 0 else 0 ", "", true}, {" else 0 ", "", true},
};

typedef struct lsp_completion_t {
    bump_t *bump;
    bump_t probing; // for one probe at a time, as a large program takes tens of megabytes to compile
    lsp_sources_t sources;
    const char *text;
    uint32_t start, end; // of the word at the cursor
    bool wants_member, wants_target, may_be_label;
    bool is_after_value, is_at_value, is_in_if;
    map_t labels;
    json_t *items;
} lsp_completion_t;

static bool is_any_of(const char *noun, const char *const *nouns) {
    for (; noun && *nouns; nouns++) {
        if (!strcmp(noun, *nouns)) return true;
    }
    return false;
}

#define NOUNS(...) ((const char *const[]){__VA_ARGS__, NULL})

static int kind_of(const char *noun) {
    if (is_any_of(noun, NOUNS("a function", "an action", "a behavior", "a condition", "a task", "a query")))
        return ITEM_FUNCTION;
    if (is_any_of(noun, NOUNS("a character", "an object", "a type"))) return ITEM_CLASS;
    if (is_any_of(noun, NOUNS("an enum", "a set of tags"))) return ITEM_ENUM;
    if (!strcmp(noun, "a block of parameters")) return ITEM_MODULE;
    if (!strcmp(noun, "a parameter")) return ITEM_FIELD;
    return strcmp(noun, "a member") == 0 ? ITEM_ENUM_MEMBER : ITEM_VARIABLE;
}

// The compiler looks among all values, and only then sees whether the one that it finds can be changed.
static bool fits(const lsp_completion_t *completion, const char *noun, bool heads_line_of_character) {
    if (is_any_of(noun, NOUNS("a fact", "a memory", "a set of tags")) || !noun) return true;
    if (heads_line_of_character) return !strcmp(noun, "a block of parameters");
    return !completion->wants_target ||
           !is_any_of(noun, NOUNS("a function", "a derived fact", "a block of parameters"));
}

static void add_item(lsp_completion_t *completion, const char *label, const char *adds, const char *noun) {
    bump_t *bump = completion->bump;
    uint64_t key = hash_text(*adds != 0, label);
    if (wits_map_get(&completion->labels, key)) return;
    wits_map_put(bump, &completion->labels, key, completion);
    const token_t *token = lsp_tokens_of(bump, label).items;
    if (token->kind != TOKEN_NAME || strcmp(token->text, label) != 0 || !strcmp(label, PROBE)) return;
    int kind = noun ? kind_of(noun) : completion->wants_member ? ITEM_FIELD : ITEM_KEYWORD;
    // What belongs to this very place comes first.
    int rank = kind == ITEM_ENUM_MEMBER || *adds ? 0 : is_any_of(noun, NOUNS("a function")) ? 2 : 1;
    json_array_append_new(completion->items,
                          json_pack("{s:s+, s:i, s:s*, s:s, s:s+}", "label", label, *adds ? ":" : "", "kind", kind,
                                    "detail", noun, "sortText", wits_bump_format(bump, "%d%s", rank, label),
                                    "insertText", label, adds));
}

static bool heads_line_of_character(const lsp_analysis_t *analysis, span_t span) {
    if (!lsp_character_at(analysis, span)) return false;
    for (const statement_t *line = lsp_statement_at(analysis->bump, span, true)->body; line; line = line->next) {
        if (line->span.at == span.at) return true;
    }
    return false;
}

// Null unless the compiler has tried something in the probe's place.
static const lsp_analysis_t *probe_between(lsp_completion_t *completion, const char *before, const char *after) {
    bump_t *bump = &completion->probing;
    wits_bump_free(bump);
    const char *text =
        lsp_repair(bump, wits_bump_format(bump, "%.*s%s" PROBE "%s%s", (int)completion->start, completion->text, before,
                                          after, completion->text + completion->end));
    // Repairs may have moved it.
    const char *probe = strstr(text + completion->start, PROBE);
    if (!probe) return NULL;
    completion->sources.files.items[completion->sources.own].text = text;
    const lsp_analysis_t *analysis = lsp_analyze(bump, &completion->sources, (uint32_t)(probe - text));
    return analysis->offers.count ? analysis : NULL;
}

static span_t span_of_probe(const lsp_analysis_t *analysis) {
    return lsp_word_named(analysis, analysis->listener.probe)->span;
}

static bool wants_value(const lsp_analysis_t *analysis) {
    return analysis->built_ins_offered[SPACE_VALUES] >= analysis->built_in[SPACE_VALUES].count;
}

static void try_guess(lsp_completion_t *completion, const lsp_guess_t *guess) {
    const lsp_analysis_t *analysis = probe_between(completion, "", guess->after);
    if (!analysis) return;
    bool heads_line = heads_line_of_character(analysis, span_of_probe(analysis));
    completion->is_at_value |= wants_value(analysis) && !heads_line && !completion->wants_target;
    for (uint32_t i = 0; i < analysis->offers.count; i++) {
        const char *name = analysis->offers.items[i], *noun = lsp_noun_of_offer(analysis, name);
        // Brackets make the compiler declare all that moving brings, of which only the calls can be used at once.
        if (*guess->after == '(' && (!noun || is_any_of(noun, NOUNS("a fact")))) continue;
        if (*guess->adds && !is_any_of(noun, NOUNS("a parameter", "a role"))) continue;
        if (fits(completion, noun, heads_line)) add_item(completion, name, guess->adds, noun);
    }
}

static bool is_wrong_before_probe(const lsp_analysis_t *analysis) {
    span_t probe = span_of_probe(analysis);
    wits_diagnostic each = {.size = sizeof each};
    for (uint32_t i = 0; wits_diagnostics_get(analysis->diagnostics, i, &each) == WITS_OK; i++) {
        if (each.is_error && !strcmp(each.file, probe.file->name) && each.line == wits_line_of(probe))
            return !strstr(each.message, PROBE);
    }
    return false;
}

// Whether the word would join the value before the cursor to another.
static bool joins(lsp_completion_t *completion, const char *word, const char *after) {
    const lsp_analysis_t *analysis = probe_between(completion, wits_bump_format(completion->bump, "%s ", word), after);
    return analysis && wants_value(analysis) && !is_wrong_before_probe(analysis);
}

// The parser takes these words by itself, and so the compiler never offers them.
static void offer_operators(lsp_completion_t *completion) {
    if (completion->is_at_value) {
        add_item(completion, "not", "", NULL);
        add_item(completion, "if", "", NULL);
    }
    if (completion->is_at_value || !completion->is_after_value) return;
    bool ends_condition = completion->is_in_if && joins(completion, "then", " else 0 ");
    if (ends_condition) add_item(completion, "then", "", NULL);
    if (completion->is_in_if && joins(completion, "else", "")) add_item(completion, "else", "", NULL);
    if (!ends_condition && !joins(completion, "and", "")) return;
    add_item(completion, "and", "", NULL);
    add_item(completion, "or", "", NULL);
}

// Finds the word that is being typed, which may be empty. False inside a number or a text.
static bool find_word(lsp_completion_t *completion) {
    uint32_t cursor = completion->start;
    lsp_tokens_t tokens = lsp_tokens_of(completion->bump, completion->text);
    for (const token_t *token = tokens.items; token->kind != TOKEN_END && token->span.at <= cursor; token++) {
        uint32_t end = token->span.at + token->span.length;
        if (token->kind == TOKEN_NAME && cursor <= end) {
            completion->start = token->span.at;
            completion->end = end;
            break;
        }
        if (token->span.at == cursor) continue;
        if (token->kind != TOKEN_MARK && cursor <= end) return false;
        completion->wants_member = token->kind == TOKEN_MARK && !strcmp(token->text, ".");
        completion->may_be_label = (token->kind == TOKEN_MARK && strchr("(,{;", *token->text)) ||
                                   memchr(completion->text + end, '\n', cursor - end);
        completion->is_after_value = token->kind != TOKEN_MARK || strchr(")]", *token->text);
        if (token_is(token, "if") || token_is(token, "{") || token_is(token, "}"))
            completion->is_in_if = token_is(token, "if");
        completion->wants_target = token->kind == TOKEN_NAME && !strcmp(token->text, "set");
    }
    return true;
}

json_t *lsp_complete(lsp_request_t *request) {
    lsp_completion_t completion = {.bump = request->bump};
    if (!lsp_locate(request, &completion.sources, &completion.start)) return NULL;
    completion.probing = (bump_t){.allocator = request->bump->allocator, .escape = request->bump->escape};
    completion.end = completion.start;
    completion.text = completion.sources.files.items[completion.sources.own].text;
    completion.items = json_array();
    if (!find_word(&completion)) return completion.items;
    lsp_repair_all(request->bump, &completion.sources);
    for (uint32_t i = 0; i < COUNT_OF(guesses); i++) {
        if (*guesses[i].adds && !completion.may_be_label) continue;
        if (!guesses[i].is_last_resort || !json_array_size(completion.items)) try_guess(&completion, &guesses[i]);
    }
    offer_operators(&completion);
    wits_bump_free(&completion.probing);
    return completion.items;
}
