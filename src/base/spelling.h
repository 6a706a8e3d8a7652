// Finding the name that a misspelt one was meant to be.
#ifndef WITS_BASE_SPELLING_H
#define WITS_BASE_SPELLING_H

#include "base/common.h"

// Hears of every candidate, close or not.
typedef struct offers_t {
    void (*offer)(struct offers_t *offers, const char *candidate);
} offers_t;

// Set `written`, offer each candidate, and read `best`, which stays null when none is close.
typedef struct near_miss_t {
    const char *written, *best;
    uint32_t edits;
    offers_t *offers; // may be null
} near_miss_t;

void wits_consider_spelling(near_miss_t *miss, const char *candidate);

#endif
