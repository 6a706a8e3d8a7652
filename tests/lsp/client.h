// An editor in miniature, which talks to the language server in the test's own process.
#ifndef WITS_TESTS_LSP_CLIENT_H
#define WITS_TESTS_LSP_CLIENT_H

#include "lsp/server.h"
#include "support/command.h"

// The JSON that it hands out lasts until it is closed.
typedef struct client_t {
    lsp_server_t *server;
    json_t *received;
    json_t *texts; // of the open documents, by URI
    int last_id;
} client_t;

// A server that has yet to be initialized.
client_t *new_client(bool buffers_only);
// An initialized one. Without a root it never reads the disk.
client_t *start_client(const char *root_uri);
void close_client(client_t *client);

// Each is false once the server has ended.
bool send_content(client_t *client, const char *content);
bool tell(client_t *client, const char *method, json_t *params);
// The whole response.
json_t *ask(client_t *client, const char *method, json_t *params);
json_t *last_received(const client_t *client);
int error_code_of(const json_t *response);

// Opens the document, or changes it.
void put_document(client_t *client, const char *uri, const char *text);
// The same, without the text's `@`. Gives parameters that name that place.
json_t *put_marked(client_t *client, const char *uri, const char *text);
json_t *place_in(const char *uri, const char *text, size_t offset);
// The last that were published, or null.
json_t *diagnostics_of(const client_t *client, const char *uri);

// The edits must be in order. Positions are counted here, apart from how the server does it.
const char *apply_edits(const char *text, const json_t *edits);
const char *text_in_range(const char *text, const json_t *range);

#endif
