// Renaming. The words that the compiler took for one thing are changed, and the result is compiled to see that it is
// still the same program.
#include "analysis.h"
#include "world/node.h"

static const char *spelling_of(bump_t *bump, const lsp_word_t *word) {
    return wits_bump_text(bump, word->span.file->text + word->span.at, word->span.length);
}

// The word at the request's position; or null, and the request has failed.
static const lsp_word_t *renamable_word(lsp_request_t *request, const lsp_analysis_t **analysis) {
    const lsp_word_t *word = lsp_word_asked(request, false, analysis);
    if (!word && !request->message) lsp_refuse(request, LSP_REQUEST_FAILED, "there is no name here");
    if (!word) return NULL;
    const char *obstacle = lsp_declaration_of(*analysis, word) ? NULL : "it is not a name that this program declares";
    for (uint32_t i = 0; i < (*analysis)->words.count; i++) {
        const lsp_word_t *other = (*analysis)->words.items[i];
        if (other->group != word->group) continue;
        if (other->is_sought) obstacle = "the engine knows it by this name";
        if (other->number == NONE) obstacle = other->noun ? "the library declares it" : "the library uses it";
    }
    if ((*analysis)->has_errors) obstacle = "the program has errors, so some of its uses may be unknown";
    if (!obstacle) return word;
    lsp_refuse(request, LSP_REQUEST_FAILED, "cannot rename '%s': %s", spelling_of(request->bump, word), obstacle);
    return NULL;
}

json_t *lsp_prepare_rename(lsp_request_t *request) {
    const lsp_analysis_t *analysis;
    const lsp_word_t *word = renamable_word(request, &analysis);
    return word ? range_of_span(word->span) : NULL;
}

// ---- Trying it

static bool is_name(bump_t *bump, const char *text) {
    static const char *const reserved[] = {"and", "or", "not", "in", "if"};
    for (uint32_t i = 0; i < COUNT_OF(reserved); i++) {
        if (!strcmp(text, reserved[i])) return false;
    }
    const token_t *first = lsp_tokens_of(bump, text).items;
    return first->kind == TOKEN_NAME && !strcmp(first->text, text);
}

static const lsp_analysis_t *try_name(const lsp_analysis_t *analysis, const lsp_word_t *word, const char *name) {
    lsp_sources_t sources = lsp_copy_sources(analysis->bump, analysis->sources);
    uint32_t next = 0;
    for (uint32_t file = 0; file < sources.files.count; file++) {
        const char *text = sources.files.items[file].text;
        ARRAY(char) changed = {0};
        uint32_t copied = 0;
        for (; next < analysis->own_count && analysis->words.items[next]->span.file->index == file; next++) {
            const lsp_word_t *each = analysis->words.items[next];
            if (each->group != word->group) continue;
            while (copied < each->span.at) BUMP_PUSH(analysis->bump, changed, text[copied++]);
            for (const char *letter = name; *letter; letter++) BUMP_PUSH(analysis->bump, changed, *letter);
            copied += each->span.length;
        }
        do BUMP_PUSH(analysis->bump, changed, text[copied]);
        while (text[copied++]);
        sources.files.items[file].text = changed.items;
    }
    return lsp_analyze(analysis->bump, &sources, NONE);
}

// For each of the user's words: the first that stands for the same thing, and what the engine makes of it.
static const uint64_t *bindings_of(const lsp_analysis_t *analysis) {
    uint64_t *bindings = BUMP_NEW(analysis->bump, uint64_t, analysis->own_count);
    map_t firsts = {0};
    for (uint32_t i = 0; i < analysis->own_count; i++) {
        lsp_word_t *word = analysis->words.items[i];
        uint64_t key = scramble((uintptr_t)word->group);
        if (!wits_map_get(&firsts, key)) wits_map_put(analysis->bump, &firsts, key, word);
        uint64_t first = ((const lsp_word_t *)wits_map_get(&firsts, key))->number;
        bindings[i] = first << 3 | (word->noun ? 4u : 0u) | (word->meaning ? 2u : 0u) | word->is_sought;
    }
    return bindings;
}

// A hash of what was built, without its names.
static uint64_t shape_of(const wits_program *program) {
    const uint32_t counts[] = {program->declared.count, program->variables.count,    program->parameters.count,
                               program->tables.count,   program->world_tables.count, program->places.count,
                               program->column_count,   program->frame_words};
    uint64_t hash = wits_hash_bytes(0, counts, sizeof counts);
    for (uint32_t i = 0; i < program->characters.count; i++) {
        const character_t *character = program->characters.items[i];
        const node_t *nodes = character->tree ? character->tree->nodes : NULL;
        for (uint32_t k = 0; nodes && k < nodes->size; k++)
            hash = hash_word(hash_word(hash, (uintptr_t)nodes[k].runner), nodes[k].size);
    }
    return hash;
}

static uint32_t count_diagnostics(const lsp_analysis_t *analysis) {
    uint32_t count = 0;
    while (wits_diagnostics_get(analysis->diagnostics, count, &(wits_diagnostic){.size = sizeof(wits_diagnostic)}) ==
           WITS_OK)
        count++;
    return count;
}

// Null if they are the same program.
static const char *difference_between(const lsp_analysis_t *before, const lsp_analysis_t *after) {
    wits_diagnostic first = {.size = sizeof first};
    if (after->has_errors && wits_diagnostics_get(after->diagnostics, 0, &first) == WITS_OK)
        return wits_bump_format(after->bump, "%s:%u would have an error: %s", first.file, first.line, first.message);
    const uint64_t *old = bindings_of(before), *new = bindings_of(after);
    for (uint32_t i = 0; i < MIN(before->own_count, after->own_count); i++) {
        const lsp_word_t *word = after->words.items[i];
        if (old[i] != new[i])
            return wits_bump_format(after->bump, "'%s' at %s:%u would mean something else",
                                    spelling_of(after->bump, word), word->span.file->name, wits_line_of(word->span));
    }
    if (before->own_count != after->own_count || shape_of(before->program) != shape_of(after->program))
        return "the program would compile to something else";
    return count_diagnostics(after) > count_diagnostics(before) ? "the program would get a new warning" : NULL;
}

json_t *lsp_rename(lsp_request_t *request) {
    const char *name = json_string_value(json_object_get(request->params, "newName"));
    if (!name) return lsp_refuse(request, LSP_INVALID_PARAMS, "a rename needs a newName");
    const lsp_analysis_t *analysis;
    const lsp_word_t *word = renamable_word(request, &analysis);
    if (!word) return NULL;
    const char *obstacle = is_name(request->bump, name) ? difference_between(analysis, try_name(analysis, word, name))
                                                        : "that is not a name";
    if (obstacle)
        return lsp_refuse(request, LSP_REQUEST_FAILED, "cannot rename '%s' to '%s': %s",
                          spelling_of(request->bump, word), name, obstacle);
    json_t *changes = json_object();
    for (uint32_t i = 0; i < analysis->own_count; i++) {
        const lsp_word_t *each = analysis->words.items[i];
        if (each->group != word->group) continue;
        const char *uri = analysis->sources->files.items[each->span.file->index].uri;
        if (!json_object_get(changes, uri)) json_object_set_new(changes, uri, json_array());
        json_array_append_new(json_object_get(changes, uri),
                              json_pack("{s:o, s:s}", "range", range_of_span(each->span), "newText", name));
    }
    return json_pack("{s:o}", "changes", changes);
}
