// The protocol's positions and URIs, to and from offsets and paths.
#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "base/unicode.h"
#include "session.h"

// Steps past a character of a text that ends in a zero, and gives its length in UTF-16 units.
static int step(const char *text, size_t *at) {
    uint32_t character;
    *at += wits_utf8_decode(text + *at, MAX(strnlen(text + *at, 4), 1), &character);
    return character > 0xFFFF && character != BAD_CHARACTER ? 2 : 1;
}

static json_t *position(const char *text, size_t offset) {
    int line = 0, units = 0;
    size_t at = 0;
    for (size_t i = 0; i < offset; i++) {
        if (text[i] != '\n' && (text[i] != '\r' || text[i + 1] == '\n')) continue;
        line++;
        at = i + 1;
    }
    while (at < offset) units += step(text, &at);
    return json_pack("{s:i, s:i}", "line", line, "character", units);
}

json_t *lsp_range(const char *text, size_t start, size_t end) {
    return json_pack("{s:o, s:o}", "start", position(text, start), "end", position(text, end));
}

uint32_t lsp_offset(const char *text, json_int_t line, json_int_t units) {
    size_t at = 0;
    for (; line > 0 && text[at]; at++) line -= text[at] == '\n';
    while (units > 0 && text[at] && text[at] != '\n') units -= step(text, &at);
    return (uint32_t)at;
}

const char *lsp_path_of(bump_t *bump, const char *uri) {
    if (strncasecmp(uri, "file:", 5) != 0) return NULL;
    uri += 5;
    if (!strncasecmp(uri, "//localhost/", 12))
        uri += 11;
    else if (!strncmp(uri, "//", 2))
        uri += 2;
    if (*uri != '/') return NULL;
    char *path = BUMP_NEW(bump, char, strlen(uri) + 1), *end = path;
    while (*uri) {
        bool is_escape = *uri == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2]);
        *end = (char)(is_escape ? strtol((char[]){uri[1], uri[2], 0}, NULL, 16) : *uri);
        if (!*end++) return NULL;
        uri += is_escape ? 3 : 1;
    }
    return path;
}

const char *lsp_uri_of(bump_t *bump, const char *path) {
    char *escaped = BUMP_NEW(bump, char, 3 * strlen(path) + 1), *end = escaped;
    for (const unsigned char *at = (const unsigned char *)path; *at; at++) {
        if ((*at < 0x80 && isalnum(*at)) || strchr("/-._~", *at))
            *end++ = (char)*at;
        else
            end += snprintf(end, 4, "%%%02X", *at);
    }
    return wits_bump_format(bump, "file://%s", escaped);
}
