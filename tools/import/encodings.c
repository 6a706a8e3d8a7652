// The encodings of Western Europe to UTF-8, which is all that Expat is given.
#include <ctype.h>

#include "base/unicode.h"
#include "importer.h"

// ISO 8859-1 differs only in having control codes here, which no tree has a use for.
static uint32_t from_windows(unsigned char byte) {
    static const uint16_t from_0x80[32] = {0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021,
                                           0x02C6, 0x2030, 0x0160, 0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD,
                                           0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
                                           0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178};
    return byte >= 0x80 && byte < 0xA0 ? from_0x80[byte - 0x80] : byte;
}

static uint32_t from_latin9(unsigned char byte) {
    static const uint16_t changes[][2] = {{0xA4, 0x20AC}, {0xA6, 0x0160}, {0xA8, 0x0161}, {0xB4, 0x017D},
                                          {0xB8, 0x017E}, {0xBC, 0x0152}, {0xBD, 0x0153}, {0xBE, 0x0178}};
    for (uint32_t i = 0; i < COUNT_OF(changes); i++) {
        if (changes[i][0] == byte) return changes[i][1];
    }
    return from_windows(byte);
}

// Its letters and digits, in lower case and between bars; or null.
static const char *declared_encoding(importer_t *importer, const char *text) {
    const char *start = strstr(text, "<?xml"), *end = start ? strstr(start, "?>") : NULL;
    const char *at = end ? strstr(start, "encoding") : NULL;
    at = at ? strpbrk(at, "'\"") : NULL;
    if (!at || at > end) return NULL;
    char name[24] = {0};
    size_t length = 0;
    for (char quote = *at++; at < end && *at != quote && length + 1 < sizeof name; at++) {
        if (isalnum((unsigned char)*at)) name[length++] = (char)tolower((unsigned char)*at);
    }
    return FORMAT(importer, "|%s|", name);
}

const char *to_utf8(importer_t *importer, const char *text) {
    const char *name = declared_encoding(importer, text);
    bool is_latin9 = name && strstr("|iso885915|latin9|", name);
    if (!is_latin9 && !(name && strstr("|iso88591|latin1|windows1252|cp1252|", name))) return text;
    char *converted = BUMP_NEW(&importer->bump, char, 3 * strlen(text) + 4), *to = converted;
    for (; *text; text++) to += wits_utf8_encode(to, (is_latin9 ? from_latin9 : from_windows)((unsigned char)*text));
    return converted;
}

uint32_t read_leniently(const char *text, char character[5]) {
    uint32_t code, size = wits_utf8_decode(text, strnlen(text, 4), &code);
    if (size <= 1) code = from_windows((unsigned char)*text);
    character[wits_utf8_encode(character, code)] = 0;
    return MAX(size, 1);
}
