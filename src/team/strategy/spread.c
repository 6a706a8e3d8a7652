// The ideal spread of bots over objectives.
//
// It is Sainte-Laguë's method of highest quotients, under which one more bot never takes one away from any objective.
#include "team/strategy/allot.h"

static bool outranks(const aim_t *a, const aim_t *b) {
    if (a->weight != b->weight) return a->weight > b->weight;
    return a->remoteness != b->remoteness ? a->remoteness < b->remoteness : a->serial < b->serial;
}

static void rank_aims(allotment_t *allotment) {
    uint32_t *ranking = allotment->ranking;
    for (uint32_t i = 0; i < allotment->aim_count; i++) {
        uint32_t at = i;
        for (; at && outranks(&allotment->aims[i], &allotment->aims[ranking[at - 1]]); at--)
            ranking[at] = ranking[at - 1];
        ranking[at] = i;
    }
    ranking[allotment->aim_count] = allotment->aim_count;
}

// `open` has a bit for each rank. Returns how many bots are left over.
static uint32_t apportion(allotment_t *allotment, uint64_t open) {
    uint32_t left = allotment->bot_count;
    for (uint32_t rank = 0; rank < allotment->aim_count; rank++) {
        aim_t *aim = &allotment->aims[allotment->ranking[rank]];
        aim->ideal = open >> rank & 1 ? MIN(MIN(aim->least, aim->most), left) : 0;
        left -= aim->ideal;
    }
    for (; left; left--) {
        aim_t *best = NULL;
        for (uint64_t rest = open; rest; rest &= rest - 1) {
            aim_t *aim = &allotment->aims[allotment->ranking[lowest_bit(rest)]];
            if (aim->ideal < aim->most &&
                (!best || (double)aim->weight * (2 * best->ideal + 1) > (double)best->weight * (2 * aim->ideal + 1)))
                best = aim;
        }
        if (!best) break;
        best->ideal++;
    }
    return left;
}

// The last rank whose share is too small for a squad, and whose bots the others have room for; or NONE.
static uint32_t find_thin_aim(const allotment_t *allotment, uint64_t open) {
    uint64_t room = 0;
    for (uint64_t rest = open; rest; rest &= rest - 1)
        room += allotment->aims[allotment->ranking[lowest_bit(rest)]].most;
    for (uint32_t rank = allotment->aim_count; rank--;) {
        const aim_t *aim = &allotment->aims[allotment->ranking[rank]];
        if (open >> rank & 1 && !aim->least && aim->ideal < MIN(allotment->smallest, aim->most) &&
            room - aim->most >= allotment->bot_count)
            return rank;
    }
    return NONE;
}

void wits_spread_bots(allotment_t *allotment) {
    uint64_t open = 0;
    rank_aims(allotment);
    for (uint32_t rank = 0; rank < allotment->aim_count; rank++)
        open |= (uint64_t)(allotment->aims[allotment->ranking[rank]].weight > 0) << rank;
    for (;;) {
        allotment->aims[allotment->aim_count].ideal = apportion(allotment, open);
        uint32_t thin = find_thin_aim(allotment, open);
        if (thin == NONE) return;
        open &= ~(UINT64_C(1) << thin);
    }
}
