// Going to a name's declaration, and finding its uses.
#include "analysis.h"

static json_t *location_of(const lsp_analysis_t *analysis, const lsp_word_t *word) {
    const char *uri = analysis->sources->files.items[word->span.file->index].uri;
    return json_pack("{s:s, s:o}", "uri", uri, "range", range_of_span(word->span));
}

static json_t *find(lsp_request_t *request, bool with_declarations, bool with_uses) {
    const lsp_analysis_t *analysis;
    const lsp_word_t *word = lsp_word_asked(request, true, &analysis);
    if (!word || !lsp_declaration_of(analysis, word)) return NULL;
    json_t *locations = json_array();
    for (uint32_t i = 0; i < analysis->own_count; i++) {
        const lsp_word_t *other = analysis->words.items[i];
        if (other->group == word->group && (other->noun ? with_declarations : with_uses))
            json_array_append_new(locations, location_of(analysis, other));
    }
    return locations;
}

json_t *lsp_definition(lsp_request_t *request) {
    return find(request, true, false);
}

json_t *lsp_references(lsp_request_t *request) {
    const json_t *context = json_object_get(request->params, "context");
    return find(request, json_is_true(json_object_get(context, "includeDeclaration")), true);
}
