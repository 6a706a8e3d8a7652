// Formatting a document as `wits fmt` would, in one edit that spares the lines at either end which stay as they are.
#include "lang/format.h"
#include "session.h"

static json_t *edit_between(const char *old, size_t old_size, const char *new, size_t new_size) {
    size_t shorter = MIN(old_size, new_size), head = 0, tail = 0;
    for (size_t i = 0; i < shorter && old[i] == new[i]; i++) {
        if (old[i] == '\n') head = i + 1;
    }
    for (size_t i = 1; i <= shorter - head && old[old_size - i] == new[new_size - i]; i++) {
        if (old[old_size - i] == '\n') tail = i - 1;
    }
    return json_pack("[{s:o, s:s%}]", "range", lsp_range(old, head, old_size - tail), "newText", new + head,
                     new_size - tail - head);
}

json_t *lsp_format(lsp_request_t *request) {
    const json_t *string = json_object_get(lsp_document_of(request), "text");
    if (!string) return NULL;
    const char *text = json_string_value(string);
    size_t size = json_string_length(string);
    formatted_t formatted;
    wits_diagnostics *diagnostics;
    // Text with syntax errors is left as it is, and no more is said: an editor may format at every save.
    wits_status status =
        wits_format(&(wits_source){"", text, size}, request->bump->allocator, &formatted, &diagnostics);
    json_t *edits = NULL;
    if (!status && formatted.size == size && (!size || !memcmp(formatted.bytes, text, size)))
        edits = json_array();
    else if (!status)
        edits = edit_between(text, size, formatted.size ? formatted.bytes : "", formatted.size);
    wits_diagnostics_destroy(diagnostics);
    RELEASE(request->bump->allocator, formatted.bytes, formatted.size);
    return edits;
}
