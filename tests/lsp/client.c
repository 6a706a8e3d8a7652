// An editor in miniature.
#include "client.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void receive(void *context, const char *bytes, size_t size) {
    const char *content = strstr(bytes, "\r\n\r\n") + 4;
    assert_memory_equal(bytes, "Content-Length: ", 16);
    assert_int_equal(strtoul(bytes + 16, NULL, 10), bytes + size - content);
    json_t *message = json_loads(content, JSON_ALLOW_NUL, NULL);
    require(message, "this is no JSON: %s", content);
    assert_string_equal(json_string_value(json_object_get(message, "jsonrpc")), "2.0");
    json_array_append_new(((client_t *)context)->received, message);
}

client_t *new_client(bool buffers_only) {
    client_t *client = calloc(1, sizeof *client);
    assert_non_null(client);
    *client = (client_t){lsp_create(&(lsp_desc_t){receive, client, buffers_only}), json_array(), json_object(), 0};
    return client;
}

client_t *start_client(const char *root_uri) {
    client_t *client = new_client(!root_uri);
    assert_int_equal(
        error_code_of(ask(client, "initialize", json_pack("{s:s?, s:{}}", "rootUri", root_uri, "capabilities"))), 0);
    tell(client, "initialized", json_object());
    return client;
}

void close_client(client_t *client) {
    lsp_destroy(client->server);
    json_decref(client->received);
    json_decref(client->texts);
    free(client);
}

bool send_content(client_t *client, const char *content) {
    char header[64];
    int size = snprintf(header, sizeof header, "Content-Length: %zu\r\n\r\n", strlen(content));
    return lsp_receive(client->server, header, (size_t)size) && lsp_receive(client->server, content, strlen(content));
}

static bool send_message(client_t *client, const char *method, json_t *params, json_t *id) {
    json_t *message =
        json_pack("{s:s, s:s, s:o*, s:o*}", "jsonrpc", "2.0", "method", method, "params", params, "id", id);
    char *content = json_dumps(message, JSON_ENSURE_ASCII);
    bool goes_on = send_content(client, content);
    free(content);
    json_decref(message);
    return goes_on;
}

bool tell(client_t *client, const char *method, json_t *params) {
    return send_message(client, method, params, NULL);
}

json_t *last_received(const client_t *client) {
    return json_array_get(client->received, json_array_size(client->received) - 1);
}

json_t *ask(client_t *client, const char *method, json_t *params) {
    send_message(client, method, params, json_integer(++client->last_id));
    json_t *response = last_received(client);
    assert_int_equal(json_integer_value(json_object_get(response, "id")), client->last_id);
    assert_true(!json_object_get(response, "result") != !json_object_get(response, "error"));
    return response;
}

int error_code_of(const json_t *response) {
    return (int)json_integer_value(json_object_get(json_object_get(response, "error"), "code"));
}

// ---- Documents

void put_document(client_t *client, const char *uri, const char *text) {
    int version = ++client->last_id;
    if (json_object_get(client->texts, uri))
        tell(client, "textDocument/didChange",
             json_pack("{s:{s:s, s:i}, s:[{s:s}]}", "textDocument", "uri", uri, "version", version, "contentChanges",
                       "text", text));
    else
        tell(client, "textDocument/didOpen",
             json_pack("{s:{s:s, s:i, s:s, s:s}}", "textDocument", "uri", uri, "version", version, "languageId", "wits",
                       "text", text));
    json_object_set_new(client->texts, uri, json_string(text));
}

// Moves a position past one byte. A character's units are counted at its first.
static void pass_byte(const char *at, int *line, int *units) {
    unsigned char byte = (unsigned char)*at;
    *units += byte >= 0xF0 ? 2 : (byte & 0xC0) != 0x80;
    if (byte != '\n' && (byte != '\r' || at[1] == '\n')) return;
    ++*line;
    *units = 0;
}

json_t *place_in(const char *uri, const char *text, size_t offset) {
    int line = 0, units = 0;
    for (size_t i = 0; i < offset; i++) pass_byte(text + i, &line, &units);
    return json_pack("{s:{s:s}, s:{s:i, s:i}}", "textDocument", "uri", uri, "position", "line", line, "character",
                     units);
}

json_t *put_marked(client_t *client, const char *uri, const char *text) {
    const char *mark = strchr(text, '@');
    assert_non_null(mark);
    put_document(client, uri, text_of("%.*s%s", (int)(mark - text), text, mark + 1));
    return place_in(uri, text, (size_t)(mark - text));
}

json_t *diagnostics_of(const client_t *client, const char *uri) {
    for (size_t i = json_array_size(client->received); i--;) {
        const json_t *params = json_object_get(json_array_get(client->received, i), "params");
        const char *own = json_string_value(json_object_get(params, "uri"));
        if (own && !strcmp(own, uri)) return json_object_get(params, "diagnostics");
    }
    return NULL;
}

static int offset_of(const char *text, const json_t *range, const char *end) {
    int wanted_line, wanted_units, line = 0, units = 0, at = 0;
    assert_int_equal(
        json_unpack(json_object_get(range, end), "{s:i, s:i}", "line", &wanted_line, "character", &wanted_units), 0);
    for (; line != wanted_line || units != wanted_units || (text[at] & 0xC0) == 0x80; at++) {
        require(text[at], "the text has no position %d:%d", wanted_line, wanted_units);
        pass_byte(text + at, &line, &units);
    }
    return at;
}

const char *text_in_range(const char *text, const json_t *range) {
    int start = offset_of(text, range, "start");
    return text_of("%.*s", offset_of(text, range, "end") - start, text + start);
}

const char *apply_edits(const char *text, const json_t *edits) {
    if (!json_array_size(edits)) return text;
    char *edited;
    size_t size;
    FILE *out = open_memstream(&edited, &size);
    int copied = 0;
    for (size_t i = 0; i < json_array_size(edits); i++) {
        const json_t *edit = json_array_get(edits, i), *range = json_object_get(edit, "range");
        int start = offset_of(text, range, "start");
        assert_true(start >= copied);
        fprintf(out, "%.*s%s", start - copied, text + copied, json_string_value(json_object_get(edit, "newText")));
        copied = offset_of(text, range, "end");
    }
    fclose(out);
    text = text_of("%s%s", edited, text + copied);
    free(edited);
    return text;
}
