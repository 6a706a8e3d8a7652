// A crowd's update: the searches that its walkers want, and then their step.
#include "base/float_mode.h"
#include "base/status.h"
#include "nav/crowd/crowd.h"
#include "nav/crowd/ground.h"

enum { SEARCHES_PER_THREAD = 8 };

static void list_waiting(wits_crowd *crowd) {
    uint32_t count = crowd->walkers.count, index = crowd->next_served;
    crowd->waiting.count = 0;
    for (uint32_t i = 0; i < count && crowd->waiting.count < crowd->paths_per_update; i++) {
        if (crowd->walkers.items[index].flags & WALKER_WANTS_PATH) crowd->waiting.items[crowd->waiting.count++] = index;
        index = index + 1 < count ? index + 1 : 0;
    }
    crowd->next_served = index;
}

static void serve_walker(void *context, uint32_t item, uint32_t worker) {
    wits_crowd *crowd = context;
    searcher_t *searcher = &crowd->searchers[worker];
    walker_t *walker = &crowd->walkers.items[crowd->waiting.items[item]];
    const wits_nav_filter *filter = &crowd->filters[walker->filter];
    spot_t spot;
    if (!wits_find_footing((walker_ground_t){crowd->navmesh, filter}, walker, &spot)) {
        wits_give_up(walker, WITS_WALKER_REASON_OFF_GROUND);
        return;
    }
    // The ground may have been taken from under the goal.
    wits_status status = WITS_OK;
    if (!wits_nav_read_point(crowd->navmesh, &walker->goal, &spot)) {
        wits_vec3 position = walker->goal.position;
        status = wits_nav_nearest(crowd->navmesh, &position, walker->height, &walker->goal);
    }
    if (!status && searcher->filter != walker->filter) {
        status = wits_nav_set_filter(searcher->query, filter, NULL);
        searcher->filter = status ? NONE : walker->filter;
    }
    wits_nav_path path = {.size = sizeof path};
    if (!status) status = wits_nav_find_path(searcher->query, &walker->point, &walker->goal, &path);
    if (status == WITS_ERROR_MEMORY)
        searcher->is_out_of_memory = true;
    else if (status)
        wits_give_up(walker, WITS_WALKER_REASON_UNREACHABLE);
    else
        wits_give_path(walker, &path);
}

static bool serve_walkers(wits_crowd *crowd) {
    list_waiting(crowd);
    uint32_t count = crowd->waiting.count;
    wits_parallel_for(&crowd->jobs, count / SEARCHES_PER_THREAD, count, serve_walker, crowd);
    bool is_done = true;
    for (uint32_t i = 0; i < crowd->jobs.threads; i++) {
        is_done &= !crowd->searchers[i].is_out_of_memory;
        crowd->searchers[i].is_out_of_memory = false;
    }
    return is_done;
}

wits_status wits_crowd_update(wits_crowd *crowd, float seconds) {
    STRICT_FLOATS(wits_status, wits_crowd_update(crowd, seconds));
    if (!crowd) return WITS_ERROR_ARGUMENT;
    if (!(seconds >= 0 && seconds <= LARGEST_SETTING))
        return FAIL(&crowd->error, WITS_ERROR_ARGUMENT, "an update must last from 0 to 10000 seconds");
    if (seconds < 1e-6f) return WITS_OK; // a paused game
    crowd_step_t step = {
        .walkers = crowd->walkers.items,
        .count = crowd->walkers.count,
        .seconds = seconds,
        .navmesh = crowd->navmesh,
        .filters = crowd->filters,
        .jobs = &crowd->jobs,
        .moves_bodies = crowd->flags & WITS_CROWD_MOVES_BODIES,
        .ground_has_changed = crowd->filter_has_changed || crowd->version != crowd->navmesh->version,
    };
    if (!serve_walkers(crowd) || wits_step_walkers(&step, &crowd->scratch, &crowd->allocator))
        return FAIL(&crowd->error, WITS_ERROR_MEMORY, "out of memory");
    crowd->version = crowd->navmesh->version;
    crowd->filter_has_changed = false;
    return WITS_OK;
}
