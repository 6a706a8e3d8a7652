// The protocol's framing: lines of headers, an empty line, and as many bytes as Content-Length says.
#include <stdlib.h>
#include <strings.h>

#include "session.h"

enum { LONGEST_HEADER = 8192, LONGEST_CONTENT = 128 << 20 };

lsp_server_t *lsp_create(const lsp_desc_t *desc) {
    lsp_server_t *server = must_allocate(1, sizeof *server);
    *server = (lsp_server_t){*desc, .documents = json_object(), .roots = json_object(), .published = json_object()};
    return server;
}

void lsp_destroy(lsp_server_t *server) {
    json_decref(server->documents);
    json_decref(server->roots);
    json_decref(server->published);
    free(server->input);
    free(server);
}

int lsp_exit_status(const lsp_server_t *server) {
    return server->stage != LSP_SHUT_DOWN;
}

void lsp_send(lsp_server_t *server, json_t *message) {
    char *content = json_dumps(message, JSON_COMPACT);
    json_decref(message);
    if (!content) return;
    char *whole = format_text("Content-Length: %zu\r\n\r\n%s", strlen(content), content);
    server->desc.write(server->desc.context, whole, strlen(whole));
    free(whole);
    free(content);
}

// With its empty line. Zero if that is yet to come.
static size_t header_size(const char *bytes, size_t size) {
    for (size_t end = 4; end <= MIN(size, LONGEST_HEADER); end++) {
        if (!memcmp(bytes + end - 4, "\r\n\r\n", 4)) return end;
    }
    return 0;
}

static bool read_length(const char *header, size_t size, size_t *length) {
    static const char name[] = "Content-Length:";
    for (size_t at = 0; at + sizeof name < size; at++) {
        if ((at && header[at - 1] != '\n') || strncasecmp(header + at, name, sizeof name - 1) != 0) continue;
        const char *digits = header + at + sizeof name - 1;
        digits += strspn(digits, " \t");
        size_t count = strspn(digits, "0123456789");
        *length = count && count <= 9 ? strtoul(digits, NULL, 10) : SIZE_MAX;
        return *length <= LONGEST_CONTENT && digits[count + strspn(digits + count, " \t")] == '\r';
    }
    return false;
}

// Without a length there is no telling where the next message begins.
static void give_up(lsp_server_t *server) {
    lsp_send(server, json_pack("{s:s, s:n, s:{s:i, s:s}}", "jsonrpc", "2.0", "id", "error", "code", LSP_PARSE_ERROR,
                               "message", "a message needs a Content-Length header, of at most 128 MiB"));
    server->has_ended = true;
}

bool lsp_receive(lsp_server_t *server, const char *bytes, size_t size) {
    if (server->has_ended || !size) return !server->has_ended;
    server->input = must_resize(server->input, server->input_size + size, 1);
    memcpy(server->input + server->input_size, bytes, size);
    const char *next = server->input;
    size_t left = server->input_size + size;
    while (!server->has_ended) {
        size_t header = header_size(next, left), length = 0;
        if (header ? !read_length(next, header, &length) : left >= LONGEST_HEADER) give_up(server);
        if (server->has_ended || !header || left - header < length) break;
        lsp_handle(server, next + header, length);
        next += header + length;
        left -= header + length;
    }
    if (next != server->input) memmove(server->input, next, left);
    server->input_size = left;
    // Only now, so that keys which came faster than the compiler are compiled once.
    if (!server->has_ended) lsp_publish_if_stale(server);
    return !server->has_ended;
}
