// The digest in an import's first line, which shows whether the file has been edited since.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "import.h"

enum { MARK_BYTES = 32, LONGEST_HEADER = 1024 };

// Version control may change the line ends, and that is no edit.
static uint64_t digest_byte(uint64_t digest, int byte) {
    return byte == '\r' ? digest : hash_word(digest, (uint64_t)byte + 1);
}

static void write_mark(char mark[MARK_BYTES], uint64_t digest) {
    snprintf(mark, MARK_BYTES, " (digest %016" PRIx64 ")", digest);
}

char *add_digest(const char *source, size_t size) {
    const char *body = memchr(source, '\n', size), *end = source + size;
    char *text = body ? malloc(size + MARK_BYTES) : NULL, mark[MARK_BYTES];
    if (!text) return NULL;
    uint64_t digest = 0;
    for (const char *at = body + 1; at < end; at++) digest = digest_byte(digest, (unsigned char)*at);
    write_mark(mark, digest);
    snprintf(text, size + MARK_BYTES, "%.*s%s%.*s", (int)(body - source), source, mark, (int)(end - body), body);
    return text;
}

origin_t origin_of(FILE *file) {
    char header[LONGEST_HEADER], mark[MARK_BYTES];
    if (!fgets(header, sizeof header, file) || strncmp(header, IMPORT_HEADER, strlen(IMPORT_HEADER)) != 0)
        return NOT_IMPORTED;
    uint64_t digest = 0;
    for (int byte; (byte = getc(file)) != EOF;) digest = digest_byte(digest, byte);
    write_mark(mark, digest);
    return strstr(header, mark) ? IMPORTED : IMPORTED_AND_EDITED;
}
