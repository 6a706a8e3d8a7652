// Checks and tidies the lines of an OBJ file.
//
// Assimp skips a vertex that it cannot read, which moves the corners of every later face. And it refuses a whole file
// for a comment after a face, or for a bad normal, which a level has no use for.
#include "cli/readers/obj_text.h"

#include <stdlib.h>
#include <strings.h>

#include "base/common.h"
#include "cli/readers/apart.h"

#define BLANKS " \t\f\v"
#define DIGITS "0123456789"

typedef struct tidier_t {
    char *end; // of what has been written
    size_t line, vertex_count;
    size_t highest_index, line_of_highest;
    bool has_faces;
} tidier_t;

static void put(tidier_t *tidier, const char *text, size_t length) {
    memcpy(tidier->end, text, length);
    tidier->end += length;
}

// Moves to the next word, and returns its length; zero at the end of the line, or at a comment.
static size_t find_word(const char **at) {
    *at += strspn(*at, BLANKS);
    return strcspn(*at, BLANKS "#");
}

// ---- Vertices and faces

// A decimal comma is read as a point. The bake says what is wrong with NaN and infinity, if a face has them.
static bool is_number(const char *at, const char *end) {
    if (end - at == 3 && (!strncasecmp(at, "nan", 3) || !strncasecmp(at, "inf", 3))) return true;
    size_t whole = strspn(at, DIGITS), point = at[whole] == '.' || at[whole] == ',';
    size_t fraction = strspn(at + whole + point, DIGITS);
    at += whole + point + fraction;
    if (*at == 'e' || *at == 'E') {
        const char *exponent = at + 1 + (at[1] == '-' || at[1] == '+');
        if (strspn(exponent, DIGITS)) at = exponent + strspn(exponent, DIGITS);
    }
    return whole + fraction && at == end &&
           (*end != '#' || fraction || !point); // "1.#INF" is what old Microsoft libraries print
}

// A weight or a color may follow the position, and is left out.
static void put_vertex(tidier_t *tidier, const char *at) {
    put(tidier, "v", 1);
    for (uint32_t i = 0; i < 3; i++) {
        size_t length = find_word(&at), sign = *at == '-' || *at == '+';
        if (!length) fail_apart("line %zu: a vertex needs three numbers, with spaces between them", tidier->line);
        if (!is_number(at + sign, at + length))
            fail_apart("line %zu: '%.*s' is not a number", tidier->line, (int)MIN(strcspn(at, BLANKS), 40), at);
        put(tidier, " -", *at == '-' ? 2 : 1);
        put(tidier, "0", at[sign] == '.' || at[sign] == ',');
        put(tidier, at + sign, length - sign);
        at += length;
    }
    tidier->vertex_count++;
}

static _Noreturn void refuse_index(size_t line, long long index, size_t count) {
    fail_apart("line %zu: index out of range: a face has vertex %lld, and there are %zu", line, index, count);
}

// Of "1/2/3", only the first number is kept. A face of fewer than three corners has no area, and is left out.
static void put_face(tidier_t *tidier, const char *at, bool ends_file) {
    char *start = tidier->end;
    size_t count = 0;
    put(tidier, "f", 1);
    for (size_t length; (length = find_word(&at)) != 0; at += length, count++) {
        char *end;
        long long index = strtoll(at, &end, 10);
        if (!index || (end != at + length && *end != '/'))
            fail_apart("line %zu: '%.*s' is not a vertex's number; those count from 1", tidier->line,
                       (int)MIN(length, 40), at);
        if (index < -(long long)tidier->vertex_count) refuse_index(tidier->line, index, tidier->vertex_count);
        if (index > (long long)tidier->highest_index)
            tidier->highest_index = (size_t)index, tidier->line_of_highest = tidier->line;
        put(tidier, " ", 1);
        put(tidier, at, (size_t)(end - at));
    }
    if (count < 3 && ends_file) fail_apart("it is cut short, in the face on line %zu", tidier->line);
    if (count < 3) tidier->end = start;
    tidier->has_faces |= count >= 3;
}

// ---- Lines

// These come with text that was pasted from a page, or with files that were joined. The length stays the same.
static void replace_typography(char *line) {
    for (char *at = line; *at; at++) {
        if ((unsigned char)*at < 0x80) continue;
        if (!strncmp(at, "\xC2\xA0", 2)) memset(at, ' ', 2);
        if (!strncmp(at, "\xEF\xBB\xBF", 3)) memset(at, ' ', 3);
        if (!strncmp(at, "\xE2\x88\x92", 3)) at[0] = at[1] = ' ', at[2] = '-';
    }
}

static bool is_word(const char *at, size_t length, const char *word) {
    return length == strlen(word) && !strncmp(at, word, length);
}

static void put_line(tidier_t *tidier, char *line, bool ends_file) {
    const char *at = line, *start = tidier->end;
    size_t length = find_word(&at);
    if (is_word(at, length, "o") || is_word(at, length, "g") || is_word(at, length, "usemtl")) {
        put(tidier, at, strlen(at));
    } else {
        replace_typography(line);
        length = find_word(&at);
        if (is_word(at, length, "v")) put_vertex(tidier, at + length);
        if (is_word(at, length, "f")) put_face(tidier, at + length, ends_file);
    }
    put(tidier, "\n", tidier->end != start);
}

// A backslash at the end of a line joins the next to it. Not in a comment, where it ends the name of a Windows folder.
static char *end_of_line(char *line, size_t *count) {
    for (char *at = line;; ++*count) {
        size_t length = strcspn(at, "\n");
        if (!at[length] || !length || at[length - 1] != '\\' || memchr(at, '#', length)) return at + length;
        at[length - 1] = at[length] = ' ';
        at += length + 1;
    }
}

char *tidy_obj(char *text, size_t *size) {
    // Or Assimp would give the first material to the faces before it, too.
    static const char start[] = "usemtl DefaultMaterial_\n";
    char *tidy = must_allocate(sizeof start + 2 * *size + 1, 1);
    tidier_t tidier = {.end = tidy};
    put(&tidier, start, sizeof start - 1);
    size_t count = 0;
    for (char *line = text, *end; line < text + *size; line = end + 1) {
        tidier.line = ++count;
        end = end_of_line(line, &count);
        *end = 0;
        put_line(&tidier, line, end == text + *size);
    }
    if (tidier.highest_index > tidier.vertex_count)
        refuse_index(tidier.line_of_highest, (long long)tidier.highest_index, tidier.vertex_count);
    *size = (size_t)(tidier.end - tidy);
    if (tidier.has_faces) return tidy;
    free(tidy);
    return NULL;
}
