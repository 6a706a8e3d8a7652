// UTF-8, and the encodings that editors save text in.
#ifndef WITS_BASE_UNICODE_H
#define WITS_BASE_UNICODE_H

#include "base/common.h"

#define BAD_CHARACTER UINT32_MAX

// Decodes the character at `text` and returns its length in bytes, at least 1. Malformed bytes give BAD_CHARACTER.
uint32_t wits_utf8_decode(const char *text, size_t size, uint32_t *character);
// Writes at most four bytes and returns how many.
uint32_t wits_utf8_encode(char *text, uint32_t character);

// Where the high byte of each of a file's UTF-16 units is, 0 or 1, or -1 for UTF-8.
int wits_utf16_high_byte(const uint8_t *bytes, size_t size);

// Rewrites a file as UTF-8 with \n for each line end and no byte order mark. Reads UTF-8 and UTF-16 of either byte
// order, with or without a mark. Bytes that are not valid UTF-8 stay as they are, for the reader to point at.
// `text` needs room for plain_text_bound(size) bytes. Returns the length; a zero follows it.
size_t wits_plain_text(char *text, const void *bytes, size_t size);

static inline size_t plain_text_bound(size_t size) {
    return size + size / 2 + 4;
}

#endif
