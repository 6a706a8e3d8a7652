// Publishing the errors and warnings of every program that has a file open.
#include "analysis.h"
#include "base/unicode.h"

enum { SEVERITY_ERROR = 1, SEVERITY_WARNING = 2, TAG_UNNECESSARY = 1 };

static uint32_t skip_characters(const char *text, uint32_t at, uint32_t count) {
    for (uint32_t character; count && text[at] && text[at] != '\n'; count--)
        at += wits_utf8_decode(text + at, strnlen(text + at, 4), &character);
    return at;
}

static json_t *describe(const wits_diagnostic *diagnostic, json_t *range, const char *message) {
    bool is_faded = !strcmp(diagnostic->code, "unused") || !strcmp(diagnostic->code, "unreachable");
    return json_pack("{s:o, s:i, s:s, s:s, s:o, s:o*}", "range", range, "severity",
                     diagnostic->is_error ? SEVERITY_ERROR : SEVERITY_WARNING, "code", diagnostic->code, "source",
                     "wits", "message", json_text(message), "tags",
                     is_faded ? json_pack("[i]", TAG_UNNECESSARY) : NULL);
}

static void add_diagnostic(bump_t *bump, const lsp_sources_t *sources, const wits_diagnostic *diagnostic,
                           json_t *found) {
    const lsp_source_t *files = sources->files.items, *source = files;
    while (source < files + sources->files.count && strcmp(source->name, diagnostic->file) != 0) source++;
    json_t *described;
    if (source < files + sources->files.count) {
        uint32_t start =
            skip_characters(source->text, lsp_offset(source->text, diagnostic->line - 1, 0), diagnostic->column - 1);
        uint32_t end = skip_characters(source->text, start, diagnostic->length);
        described = describe(diagnostic, lsp_range(source->text, start, end), diagnostic->message);
    } else {
        // It is in the library, which an editor cannot open.
        source = &files[sources->own];
        described =
            describe(diagnostic, lsp_range("", 0, 0),
                     wits_bump_format(bump, "%s:%u: %s", diagnostic->file, diagnostic->line, diagnostic->message));
    }
    json_array_append_new(json_object_get(json_object_get(found, source->uri), "diagnostics"), described);
}

static void check_program(lsp_request_t *request, const char *uri, json_t *found) {
    lsp_sources_t sources = lsp_gather(request, uri);
    for (uint32_t i = 0; i < sources.files.count; i++) {
        const char *own = sources.files.items[i].uri;
        json_t *version = json_object_get(json_object_get(request->server->documents, own), "version");
        json_object_set_new(found, own,
                            json_pack("{s:s, s:O*, s:[]}", "uri", own, "version",
                                      json_is_integer(version) ? version : NULL, "diagnostics"));
    }
    const wits_diagnostics *diagnostics = lsp_analyze(request->bump, &sources, NONE)->diagnostics;
    wits_diagnostic each = {.size = sizeof each};
    for (uint32_t i = 0; wits_diagnostics_get(diagnostics, i, &each) == WITS_OK; i++)
        add_diagnostic(request->bump, &sources, &each, found);
}

static bool is_clean(const json_t *params) {
    return !json_array_size(json_object_get(params, "diagnostics"));
}

void lsp_publish_diagnostics(lsp_request_t *request) {
    static const char method[] = "textDocument/publishDiagnostics";
    lsp_server_t *server = request->server;
    json_t *found = json_object(), *each;
    const char *uri;
    json_object_foreach(server->documents, uri, each) {
        if (!json_object_get(found, uri)) check_program(request, uri, found);
        wits_bump_free(request->bump);
    }
    // Clearing comes first, as a file that has just been opened may now go by another spelling of its URI.
    json_object_foreach(server->published, uri, each) {
        if (!json_object_get(found, uri) && !is_clean(each))
            lsp_notify(server, method, json_pack("{s:s, s:[]}", "uri", uri, "diagnostics"));
    }
    json_object_foreach(found, uri, each) {
        const json_t *before = json_object_get(server->published, uri);
        bool is_of_no_interest = !json_object_get(server->documents, uri) && is_clean(each) && is_clean(before);
        if (!is_of_no_interest && !json_equal(each, before)) lsp_notify(server, method, json_incref(each));
    }
    json_decref(server->published);
    server->published = found;
}
