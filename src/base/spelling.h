// Finding the name that a misspelt one was meant to be.
#ifndef WITS_BASE_SPELLING_H
#define WITS_BASE_SPELLING_H

#include "base/common.h"

// Set `written`, offer each candidate, and read `best`, which stays null when none is close.
typedef struct near_miss_t {
    const char *written, *best;
    uint32_t edits;
} near_miss_t;

void wits_consider_spelling(near_miss_t *miss, const char *candidate);

#endif
