// Keeping and intersecting sorts.
#include "sorts.h"

#include "base/hash.h"

static uint32_t *boxed(bump_t *bump, uint32_t number) {
    return wits_bump_copy(bump, &number, 1, sizeof number);
}

void hddl_begin_sorts(hddl_sorts_t *sorts, bump_t *bump, uint32_t object_count) {
    *sorts = (hddl_sorts_t){.bump = bump, .words = (object_count + 63) / 64};
    sorts->draft = BUMP_NEW(bump, uint64_t, sorts->words + 1);
    hddl_keep_draft(sorts);
}

static uint32_t add_sort(hddl_sorts_t *sorts) {
    hddl_sort_t sort = {wits_bump_copy(sorts->bump, sorts->draft, sorts->words + 1, sizeof(uint64_t)), 0, NONE};
    for (uint32_t i = 0; i < sorts->words; i++)
        for (uint64_t bits = sort.members[i]; bits; bits &= bits - 1)
            if (!sort.size++) sort.first = i * 64 + lowest_bit(bits);
    return BUMP_PUSH(sorts->bump, sorts->all, sort);
}

uint32_t hddl_keep_draft(hddl_sorts_t *sorts) {
    size_t bytes = sorts->words * sizeof(uint64_t);
    uint64_t key = wits_hash_bytes(0, sorts->draft, bytes);
    uint32_t *sort = wits_map_get(&sorts->by_members, key);
    if (!sort) wits_map_put(sorts->bump, &sorts->by_members, key, sort = boxed(sorts->bump, add_sort(sorts)));
    memset(sorts->draft, 0, bytes);
    return *sort;
}

void hddl_draft_sort(hddl_sorts_t *sorts, uint32_t sort) {
    for (uint32_t i = 0; i < sorts->words; i++) sorts->draft[i] |= sorts->all.items[sort].members[i];
}

uint32_t hddl_meet(hddl_sorts_t *sorts, uint32_t a, uint32_t b) {
    if (a == b) return a;
    uint64_t key = scramble((uint64_t)MIN(a, b) << 32 | MAX(a, b));
    uint32_t *sort = wits_map_get(&sorts->by_pair, key);
    if (sort) return *sort;
    for (uint32_t i = 0; i < sorts->words; i++)
        sorts->draft[i] = sorts->all.items[a].members[i] & sorts->all.items[b].members[i];
    wits_map_put(sorts->bump, &sorts->by_pair, key, sort = boxed(sorts->bump, hddl_keep_draft(sorts)));
    return *sort;
}
