// One search of a lowered problem, and the order in which it takes up what is left to try.
#ifndef WITS_HDDL_ORDER_H
#define WITS_HDDL_ORDER_H

#include "lower.h"

// The weights of a visit's rank. The lowest rank is taken up first, and of equals the latest.
typedef struct hddl_order_t {
    uint32_t goal;   // for each fact of the goal that is not yet so
    uint32_t root;   // for each node that the problem's later tasks need at least
    uint32_t cost;   // the same, for all that is left to decompose
    uint32_t stale;  // for each step since one added a fact that the search had never added with this much left to do
    uint32_t length; // for each step of its call so far
    uint32_t noise;  // up to this much at random
    bool only_actions_age;
} hddl_order_t;

typedef struct goal_row_t {
    uint32_t relation, row;
    bool wanted;
} goal_row_t;

typedef struct hddl_search_t {
    loops_t loops; // first, so that its `rank` can cast it
    const hddl_lowered_t *lowered;
    hddl_order_t order;
    uint64_t random;
    ARRAY(goal_row_t) goal;
    tuples_t added;
    plan_words_t staleness; // of each visit
} hddl_search_t;

// With no order it is depth first, and takes methods as they were written. False if memory runs out.
bool hddl_begin_search(hddl_search_t *search, const hddl_analysis_t *analysis, hddl_lowered_t *lowered,
                       const hddl_order_t *order, uint64_t seed);
// Leaves it all zero, and accepts that.
void hddl_end_search(hddl_search_t *search);

#endif
