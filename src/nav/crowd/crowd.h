// A crowd: walkers behind handles, and what it needs to find their paths.
#ifndef WITS_NAV_CROWD_CROWD_H
#define WITS_NAV_CROWD_CROWD_H

#include "base/parallel.h"
#include "nav/crowd/walker.h"

// One thread's searches.
typedef struct searcher_t {
    wits_nav_query *query;
    uint32_t filter; // the one that the query has, or NONE
    bool is_out_of_memory;
} searcher_t;

struct wits_crowd {
    wits_allocator allocator;
    wits_jobs jobs;
    const wits_navmesh *navmesh;
    uint32_t flags, paths_per_update;
    wits_nav_filter filters[WITS_CROWD_FILTERS];

    // A handle is a place's generation above its index. The other three arrays always have room for every place.
    ARRAY(walker_t) walkers;
    ARRAY(uint32_t) generations;
    ARRAY(uint32_t) vacant;
    ARRAY(uint32_t) waiting; // for a path, in this update
    uint32_t next_served;    // where the search for those begins, so that under a limit they take turns

    uint64_t version; // the navmesh's, at the last update
    bool filter_has_changed;
    crowd_scratch_t scratch;
    searcher_t searchers[MAX_THREADS];
    wits_error error;
};

#endif
