// The positions that agents hold, in a hashed grid that finds those which a ball overlaps.
#ifndef WITS_SPACE_CLAIMS_HELD_H
#define WITS_SPACE_CLAIMS_HELD_H

#include "base/memory.h"
#include "base/vec3.h"
#include "wits/claims.h"

typedef struct held_entry_t {
    wits_claim claim;
    uint32_t next; // in its bucket, or NONE
} held_entry_t;

// All zero is empty. No answer depends on the order in which claims came and went.
typedef struct held_t {
    ARRAY(held_entry_t) entries; // by seat
    ARRAY(uint32_t) buckets;     // a power of two of them, each the first of its seats
    uint32_t count;
    float widest; // no claim's radius is more, and the cells are sized by it
} held_t;

// Of the claims that a ball overlaps, the one whose center is nearest.
typedef struct overlap_t {
    const wits_claim *claim; // or null
    float squared_distance;
} overlap_t;

// Puts the claim into `overlap` if it overlaps the ball, and is nearer than what is there.
void wits_consider_claim(overlap_t *overlap, const wits_claim *claim, const wits_claim *ball);

// A radius of zero removes the seat's claim. False if memory runs out.
bool wits_hold(held_t *held, const wits_allocator *allocator, uint32_t seat, wits_claim claim);
// Considers every claim near the ball but the seat's own.
void wits_consider_held(overlap_t *overlap, const held_t *held, const wits_claim *ball, uint32_t seat);
void wits_empty_held(held_t *held);
void wits_free_held(held_t *held, const wits_allocator *allocator);

#endif
