// The frontier of a search over waypoints: a binary heap, least first.
//
// A waypoint that is reached again by a quicker way is entered again, and its older entry is passed over in its turn.
#ifndef WITS_NAV_WAYPOINTS_FRONTIER_H
#define WITS_NAV_WAYPOINTS_FRONTIER_H

#include "nav/waypoints/graph.h"

// An entry is a time in its high half and a waypoint in its low one.
typedef ARRAY(uint64_t) waypoint_frontier_t;

static inline uint64_t frontier_entry(uint32_t time, uint32_t waypoint) {
    return (uint64_t)time << 32 | waypoint;
}

// There must be room.
static inline void enter_frontier(waypoint_frontier_t *frontier, uint64_t entry) {
    uint64_t *items = frontier->items;
    uint32_t at = frontier->count++;
    for (; at && items[(at - 1) / 2] > entry; at = (at - 1) / 2) items[at] = items[(at - 1) / 2];
    items[at] = entry;
}

// Takes out the least. The hole sinks to the bottom without a branch to mispredict, and the last entry rises from
// there.
static inline void leave_frontier(waypoint_frontier_t *frontier) {
    uint64_t *items = frontier->items;
    uint32_t count = --frontier->count, at = 0;
    uint64_t last = items[count];
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += items[child + 1] < items[child];
        items[at] = items[child];
    }
    for (; at && items[(at - 1) / 2] > last; at = (at - 1) / 2) items[at] = items[(at - 1) / 2];
    items[at] = last;
}

// Dijkstra's search (network.c). A waypoint that it does not reach gets ENDLESS. False if memory runs out.
bool wits_flood_hops(const wits_allocator *allocator, const hops_t *hops, uint32_t waypoint_count, uint32_t from,
                     waypoint_frontier_t *frontier, uint32_t *times);

#endif
