// What the parts of the language server share: the open documents, and the request that is being answered.
#ifndef WITS_LSP_SESSION_H
#define WITS_LSP_SESSION_H

#include "cli/cli.h"
#include "lang/diagnostic.h"
#include "server.h"

typedef enum lsp_error_t {
    LSP_PARSE_ERROR = -32700,
    LSP_INVALID_REQUEST = -32600,
    LSP_METHOD_NOT_FOUND = -32601,
    LSP_INVALID_PARAMS = -32602,
    LSP_NOT_INITIALIZED = -32002,
    LSP_REQUEST_FAILED = -32803,
} lsp_error_t;

typedef enum lsp_stage_t { LSP_NEW, LSP_RUNNING, LSP_SHUT_DOWN } lsp_stage_t;

struct lsp_server_t {
    lsp_desc_t desc;
    lsp_stage_t stage;
    bool has_ended, is_stale, likes_markdown;
    char *input; // what has come of the next message
    size_t input_size;
    json_t *documents; // by URI: the protocol's TextDocumentItem
    json_t *roots;     // the workspace's folders: their URIs are the keys
    json_t *published; // by URI: the parameters of the last publishDiagnostics
};

// Nothing is kept from one request to the next, as a program compiles in milliseconds.
typedef struct lsp_request_t {
    lsp_server_t *server;
    const json_t *params;
    bump_t *bump;
    lsp_error_t error;
    const char *message; // null unless it has failed
} lsp_request_t;

typedef struct lsp_source_t {
    const char *uri, *name;
    const char *text; // as the compiler sees it: UTF-8, with \n for each line end
} lsp_source_t;

// The files of one program, in the order that `wits check` gives them.
typedef struct lsp_sources_t {
    ARRAY(lsp_source_t) files;
    uint32_t own; // the one that was asked about
} lsp_sources_t;

// ---- Messages (protocol.c)

// Returns null, for the handler to return.
json_t *lsp_refuse(lsp_request_t *request, lsp_error_t error, const char *format, ...) PRINTF_LIKE(3, 4);
void lsp_notify(lsp_server_t *server, const char *method, json_t *params);
// Answers the content of one message.
void lsp_handle(lsp_server_t *server, const char *content, size_t size);
void lsp_publish_if_stale(lsp_server_t *server);
// Frames the message and writes it, and frees it (transport.c).
void lsp_send(lsp_server_t *server, json_t *message);

// ---- Documents (documents.c)

// The open document that the request names; or null, and the request has failed.
const json_t *lsp_document_of(lsp_request_t *request);
lsp_sources_t lsp_gather(lsp_request_t *request, const char *uri);
// The program of the request's document, and the offset of its position there. False if the request has failed.
bool lsp_locate(lsp_request_t *request, lsp_sources_t *sources, uint32_t *offset);
lsp_sources_t lsp_copy_sources(bump_t *bump, const lsp_sources_t *sources);

// ---- Positions and URIs (positions.c)

// The protocol counts lines from 0, and columns in UTF-16 units.
json_t *lsp_range(const char *text, size_t start, size_t end);
// A position past the end of its line, or of the text, is taken to be that end.
uint32_t lsp_offset(const char *text, json_int_t line, json_int_t units);
// Null unless it is a file of this machine.
const char *lsp_path_of(bump_t *bump, const char *uri);
const char *lsp_uri_of(bump_t *bump, const char *path);

// ---- What it offers. Each gives its result, or null for none.

void lsp_publish_diagnostics(lsp_request_t *request);
json_t *lsp_complete(lsp_request_t *request);
json_t *lsp_hover(lsp_request_t *request);
json_t *lsp_definition(lsp_request_t *request);
json_t *lsp_references(lsp_request_t *request);
json_t *lsp_prepare_rename(lsp_request_t *request);
json_t *lsp_rename(lsp_request_t *request);
json_t *lsp_format(lsp_request_t *request);

#endif
