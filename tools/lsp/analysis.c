// Compiling with a listener, and joining the names that the compiler takes for one another.
#include "analysis.h"

#include <stdlib.h>

#include "base/sort.h"
#include "engine/engine.h"

// ---- Listening

lsp_word_t *lsp_word_named(const lsp_analysis_t *analysis, const char *name) {
    return wits_map_get(&analysis->by_name, address_key(name));
}

// The others are the library's, or texts that a system has written for itself.
static bool is_users(const lsp_analysis_t *analysis, const file_t *file) {
    const lsp_sources_t *sources = analysis->sources;
    return !file->is_library && file->index < sources->files.count &&
           !strcmp(file->name, sources->files.items[file->index].name);
}

static void hear_place(listener_t *listener, const char *name, span_t span) {
    lsp_analysis_t *analysis = (lsp_analysis_t *)listener;
    const char *dot = strrchr(name, '.'), *last = dot ? dot + 1 : name;
    if (!span.file || strlen(last) != span.length || memcmp(last, span.file->text + span.at, span.length) != 0) return;
    uint64_t key = hash_word(address_key(span.file), span.at);
    lsp_word_t *word = wits_map_get(&analysis->by_span, key);
    if (!word) {
        word = BUMP_NEW(analysis->bump, lsp_word_t, 1);
        *word = (lsp_word_t){span, .group = word, .number = is_users(analysis, span.file) ? 0 : NONE};
        wits_map_put(analysis->bump, &analysis->by_span, key, word);
        BUMP_PUSH(analysis->bump, analysis->words, word);
        if (!word->number && span.file->index == analysis->sources->own && span.at == analysis->probe_at)
            listener->probe = name;
    }
    if (dot && !word->is_use) word->meaning = name;
    wits_map_put(analysis->bump, &analysis->by_name, address_key(name), word);
}

static void hear_declaration(listener_t *listener, const char *name, const char *noun) {
    lsp_word_t *word = lsp_word_named((lsp_analysis_t *)listener, name);
    if (!word || word->noun || word->is_use) return;
    word->noun = noun;
    if (!word->meaning) word->meaning = name;
}

static lsp_word_t *group_of(lsp_word_t *word) {
    for (; word->group != word; word = word->group) word->group = word->group->group;
    return word;
}

// One word may stand for several declarations, as when an edit lands in two trees. They are then renamed together.
static void hear_use(listener_t *listener, const char *use, const char *name) {
    const lsp_analysis_t *analysis = (lsp_analysis_t *)listener;
    lsp_word_t *user = lsp_word_named(analysis, use), *used = lsp_word_named(analysis, name);
    if (!user || user == used) return;
    // `spawn guard` names an agent, and `runs soldier` a place, but they are uses first.
    user->is_use = true;
    user->noun = NULL;
    user->meaning = name;
    if (used) group_of(user)->group = group_of(used);
}

static void hear_search(listener_t *listener, const char *by, const char *name) {
    const lsp_analysis_t *analysis = (lsp_analysis_t *)listener;
    lsp_word_t *word = lsp_word_named(analysis, name);
    if (word && !lsp_word_named(analysis, by) && !strchr(by, '.')) word->is_sought = true;
}

static void hear_offer(offers_t *offers, const char *candidate) {
    lsp_analysis_t *analysis = (lsp_analysis_t *)offers;
    BUMP_PUSH(analysis->bump, analysis->offers, candidate);
}

static const symbol_t *find_built_in(const map_t *space, const char *name) {
    const symbol_t *symbol = wits_map_get(space, hash_text(0, name));
    return symbol && symbol->name == name ? symbol : NULL;
}

static void hear_end(listener_t *listener, compiler_t *compiler) {
    lsp_analysis_t *analysis = (lsp_analysis_t *)listener;
    analysis->program = wits_bump_copy(analysis->bump, compiler->program, 1, sizeof *compiler->program);
    memcpy(analysis->built_in, compiler->checker.built_in, sizeof analysis->built_in);
    for (uint32_t i = 0; i < analysis->offers.count; i++) {
        for (space_t space = 0; space < SPACE_COUNT; space++)
            analysis->built_ins_offered[space] +=
                !!find_built_in(&analysis->built_in[space], analysis->offers.items[i]);
    }
}

// ---- Compiling

// The compiler's memory comes from the request's, and is not given back before that ends. So its symbols and syntax
// trees can be read afterwards, even if it failed, and no two names ever have one address.
static void *lend(void *bump, size_t size) {
    return BUMP_NEW(bump, char, size);
}

static void keep(void *bump, void *memory, size_t size) {
    (void)bump, (void)memory, (void)size;
}

static bool stands_before(const void *first, const void *second, void *context) {
    (void)context;
    const lsp_word_t *a = *(lsp_word_t *const *)first, *b = *(lsp_word_t *const *)second;
    if (a->number != b->number) return a->number < b->number;
    return a->span.file != b->span.file ? a->span.file->index < b->span.file->index : a->span.at < b->span.at;
}

static void settle_words(lsp_analysis_t *analysis) {
    lsp_word_t **words = analysis->words.items;
    uint32_t count = analysis->words.count;
    wits_sort((void *)words, (void *)BUMP_NEW(analysis->bump, lsp_word_t *, count), count, sizeof(lsp_word_t *),
              stands_before, NULL);
    for (uint32_t i = 0; i < count; i++) {
        words[i]->group = group_of(words[i]);
        if (words[i]->number != NONE) words[i]->number = analysis->own_count++;
    }
}

const lsp_analysis_t *lsp_analyze(bump_t *bump, const lsp_sources_t *sources, uint32_t probe_at) {
    lsp_analysis_t *analysis = BUMP_NEW(bump, lsp_analysis_t, 1);
    *analysis = (lsp_analysis_t){{{hear_offer}, NULL, hear_place, hear_declaration, hear_use, hear_search, hear_end},
                                 bump,
                                 wits_bump_copy(bump, sources, 1, sizeof *sources),
                                 .probe_at = probe_at};
    wits_source *files = BUMP_NEW(bump, wits_source, sources->files.count);
    for (uint32_t i = 0; i < sources->files.count; i++) {
        const lsp_source_t *source = &sources->files.items[i];
        files[i] = (wits_source){source->name, source->text, strlen(source->text)};
    }
    wits_allocator allocator = {sizeof allocator, .allocate = lend, .release = keep, .context = bump};
    wits_program_desc desc = {sizeof desc, sources->files.count, files, .allocator = &allocator};
    wits_program *program;
    wits_status status = wits_compile_for(&analysis->listener, &desc, &program, &analysis->diagnostics);
    if (status && status != WITS_ERROR_SOURCE) exit(complain("cannot compile: %s", wits_status_text(status)));
    analysis->has_errors = status != WITS_OK;
    settle_words(analysis);
    return analysis;
}

// ---- Asking

const lsp_word_t *lsp_word_asked(lsp_request_t *request, bool lenient, const lsp_analysis_t **analysis) {
    lsp_sources_t sources;
    uint32_t offset;
    if (!lsp_locate(request, &sources, &offset)) return NULL;
    if (lenient) {
        const json_t *position = json_object_get(request->params, "position");
        lsp_repair_all(request->bump, &sources);
        offset =
            lsp_offset(sources.files.items[sources.own].text, json_integer_value(json_object_get(position, "line")),
                       json_integer_value(json_object_get(position, "character")));
    }
    *analysis = lsp_analyze(request->bump, &sources, NONE);
    for (uint32_t i = 0; i < (*analysis)->own_count; i++) {
        const lsp_word_t *word = (*analysis)->words.items[i];
        if (word->span.file->index == sources.own && offset - word->span.at <= word->span.length) return word;
    }
    return NULL;
}

const lsp_word_t *lsp_declaration_of(const lsp_analysis_t *analysis, const lsp_word_t *word) {
    // The thing that it was taken for last is the nearest, if it stands for several.
    const lsp_word_t *meant = word->meaning ? lsp_word_named(analysis, word->meaning) : NULL;
    if (meant && meant->noun) return meant;
    for (uint32_t i = 0; i < analysis->words.count; i++) {
        const lsp_word_t *other = analysis->words.items[i];
        if (other->group == word->group && other->noun) return other;
    }
    return NULL;
}

const char *lsp_built_in_noun(const lsp_analysis_t *analysis, const char *name) {
    for (space_t space = 0; space < SPACE_COUNT; space++) {
        const symbol_t *symbol = find_built_in(&analysis->built_in[space], name);
        if (symbol) return symbol->kind->noun;
    }
    return NULL;
}

// The linker may give one address to a keyword and a built-in that are spelt alike, as the two `entity`s are. But the
// compiler offers the built-ins of a space all together.
const char *lsp_noun_of_offer(const lsp_analysis_t *analysis, const char *name) {
    const lsp_word_t *word = lsp_word_named(analysis, name);
    if (word) return word->noun;
    for (space_t space = 0; space < SPACE_COUNT; space++) {
        const symbol_t *symbol = find_built_in(&analysis->built_in[space], name);
        if (symbol && analysis->built_ins_offered[space] >= analysis->built_in[space].count) return symbol->kind->noun;
    }
    return NULL;
}

static const statement_t *last_from(const statement_t *statement, uint32_t at) {
    if (!statement || statement->span.at > at) return NULL;
    while (statement->next && statement->next->span.at <= at) statement = statement->next;
    return statement;
}

const statement_t *lsp_statement_at(bump_t *bump, span_t span, bool outermost) {
    reporter_t quiet = {.bump = bump};
    bool whole = true;
    const statement_t *found = last_from(wits_parse(span.file, bump, bump, &quiet, &whole), span.at);
    for (const statement_t *inner; found && !outermost && (inner = last_from(found->body, span.at));) found = inner;
    return found;
}

const character_t *lsp_character_at(const lsp_analysis_t *analysis, span_t span) {
    const statement_t *statement = lsp_statement_at(analysis->bump, span, true);
    for (uint32_t i = 0; statement && i < analysis->program->characters.count; i++) {
        const character_t *character = analysis->program->characters.items[i];
        span_t name = character->declared.span;
        if (name.file == span.file && name.at - statement->span.at < statement->span.length) return character;
    }
    return NULL;
}
