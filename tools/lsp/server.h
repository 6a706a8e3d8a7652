// The language server, apart from any input or output: bytes go in, and bytes come out.
#ifndef WITS_LSP_SERVER_H
#define WITS_LSP_SERVER_H

#include <stdbool.h>
#include <stddef.h>

typedef struct lsp_server_t lsp_server_t;

typedef struct lsp_desc_t {
    void (*write)(void *context, const char *bytes, size_t size); // one whole message, with its header
    void *context;
    bool buffers_only; // never read the disk
} lsp_desc_t;

lsp_server_t *lsp_create(const lsp_desc_t *desc);
void lsp_destroy(lsp_server_t *server);

// Takes any part of the stream, answers the messages that it completes, and then publishes the diagnostics that they
// have changed. False once the server has ended.
bool lsp_receive(lsp_server_t *server, const char *bytes, size_t size);
// As the protocol has it: 0 if the client has asked for a shutdown, and otherwise 1.
int lsp_exit_status(const lsp_server_t *server);

#endif
