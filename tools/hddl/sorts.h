// Sorts: sets of objects, each kept once. They stand for types, and for what a variable or a column can ever hold.
#ifndef WITS_HDDL_SORTS_H
#define WITS_HDDL_SORTS_H

#include "base/map.h"

typedef struct hddl_sort_t {
    const uint64_t *members;
    uint32_t size;
    uint32_t first; // its lowest object, or NONE
} hddl_sort_t;

enum { EMPTY_SORT = 0 };

typedef struct hddl_sorts_t {
    bump_t *bump;
    uint32_t words; // of each set
    ARRAY(hddl_sort_t) all;
    map_t by_members, by_pair;
    uint64_t *draft; // for the caller to fill
} hddl_sorts_t;

void hddl_begin_sorts(hddl_sorts_t *sorts, bump_t *bump, uint32_t object_count);
// The sort with the members of `draft`, which it clears.
uint32_t hddl_keep_draft(hddl_sorts_t *sorts);
void hddl_draft_sort(hddl_sorts_t *sorts, uint32_t sort);
// The objects of both.
uint32_t hddl_meet(hddl_sorts_t *sorts, uint32_t a, uint32_t b);

static inline void hddl_draft_object(hddl_sorts_t *sorts, uint32_t object) {
    sorts->draft[object / 64] |= UINT64_C(1) << object % 64;
}

static inline bool hddl_is_member(const uint64_t *members, uint32_t object) {
    return members[object / 64] >> object % 64 & 1;
}

static inline bool hddl_is_of_sort(const hddl_sorts_t *sorts, uint32_t sort, uint32_t object) {
    return hddl_is_member(sorts->all.items[sort].members, object);
}

#endif
