// Finding the name that a misspelt one was meant to be.
#include "base/spelling.h"

enum { LONGEST_COMPARED = 64 };

static bool same_letter(char a, char b) {
    char lower = (char)(a | 0x20);
    return a == b || (lower >= 'a' && lower <= 'z' && lower == (b | 0x20));
}

// Insertions, deletions, replacements and swaps of neighbors. A change of letter case is free. It gives up as soon as
// there must be more than `most`.
static uint32_t edit_distance(const char *a, uint32_t a_length, const char *b, uint32_t b_length, uint32_t most) {
    uint8_t rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (uint32_t j = 0; j <= b_length; j++) rows[0][j] = (uint8_t)j;
    for (uint32_t i = 1; i <= a_length; i++) {
        uint8_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        uint32_t least = row[0] = (uint8_t)i;
        for (uint32_t j = 1; j <= b_length; j++) {
            uint32_t replace = above[j - 1] + !same_letter(a[i - 1], b[j - 1]);
            uint32_t edits = MIN(MIN(above[j], row[j - 1]) + 1u, replace);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                edits = MIN(edits, two_above[j - 2] + 1u);
            row[j] = (uint8_t)edits;
            least = MIN(least, edits);
        }
        if (least > most) return least;
    }
    return rows[a_length % 3][b_length];
}

void wits_consider_spelling(near_miss_t *miss, const char *candidate) {
    if (miss->offers) miss->offers->offer(miss->offers, candidate);
    size_t written = strlen(miss->written), length = strlen(candidate), longer = MAX(written, length);
    size_t allowed = MIN(longer / 3, 3);
    if (miss->best && !miss->edits) return;
    if (miss->best) allowed = MIN(allowed, miss->edits - 1);
    if (longer > LONGEST_COMPARED || longer - MIN(written, length) > allowed) return;
    uint32_t edits = edit_distance(miss->written, (uint32_t)written, candidate, (uint32_t)length, (uint32_t)allowed);
    if (edits <= allowed) {
        miss->best = candidate;
        miss->edits = edits;
    }
}
