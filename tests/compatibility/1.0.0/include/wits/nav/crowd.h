// The declarations of Wits 1.0.0.
#ifndef WITS_PUBLIC_NAV_CROWD_H
#define WITS_PUBLIC_NAV_CROWD_H
#include "wits/nav/queries.h"
#ifdef __cplusplus
extern "C" {
#endif
typedef struct wits_crowd wits_crowd;
typedef uint64_t wits_walker;
enum { WITS_CROWD_FILTERS = 16 };
enum { WITS_CROWD_MOVES_BODIES = 1 };
typedef struct wits_crowd_settings {
    uint32_t size;
    uint32_t flags;
    uint32_t paths_per_update;
    const wits_allocator *allocator;
    const wits_jobs *jobs;
} wits_crowd_settings;
WITS_API wits_status wits_crowd_create(const wits_navmesh *navmesh, const wits_crowd_settings *settings,
                                       wits_crowd **crowd, wits_error *error);
WITS_API void wits_crowd_destroy(wits_crowd *crowd);
WITS_API const char *wits_crowd_error(const wits_crowd *crowd);
WITS_API wits_status wits_crowd_set_filter(wits_crowd *crowd, uint32_t index, const wits_nav_filter *filter);
enum {
    WITS_WALKER_FIXED = 1,
    WITS_WALKER_RIGID = 2,
};
typedef struct wits_walker_settings {
    uint32_t size;
    uint32_t flags;
    float radius, height;
    float speed;
    float acceleration;
    float patience;
    uint32_t priority;
    uint32_t filter;
} wits_walker_settings;
WITS_API wits_status wits_crowd_add(wits_crowd *crowd, const wits_vec3 *position, const wits_walker_settings *settings,
                                    wits_walker *walker);
WITS_API wits_status wits_crowd_configure(wits_crowd *crowd, wits_walker walker, const wits_walker_settings *settings);
WITS_API wits_status wits_crowd_remove(wits_crowd *crowd, wits_walker walker);
WITS_API wits_status wits_crowd_set_goal(wits_crowd *crowd, wits_walker walker, const wits_vec3 *goal, float within);
WITS_API wits_status wits_crowd_set_velocity(wits_crowd *crowd, wits_walker walker, const wits_vec3 *velocity);
WITS_API wits_status wits_crowd_finish_link(wits_crowd *crowd, wits_walker walker);
WITS_API wits_status wits_crowd_set_positions(wits_crowd *crowd, const wits_walker *walkers, const wits_vec3 *positions,
                                              uint32_t count);
WITS_API wits_status wits_crowd_update(wits_crowd *crowd, float seconds);
WITS_API wits_status wits_crowd_get_positions(const wits_crowd *crowd, const wits_walker *walkers, wits_vec3 *positions,
                                              wits_vec3 *velocities, uint32_t count);
enum {
    WITS_WALKER_STANDING = 1,
    WITS_WALKER_GOING = 2,
    WITS_WALKER_STEERED = 3,
    WITS_WALKER_AT_LINK = 4,
    WITS_WALKER_ARRIVED = 5,
    WITS_WALKER_FAILED = 6,
};
enum {
    WITS_WALKER_REASON_CROWDED = 1,
    WITS_WALKER_REASON_UNREACHABLE = 2,
    WITS_WALKER_REASON_STUCK = 3,
    WITS_WALKER_REASON_OFF_GROUND = 4,
};
typedef struct wits_walker_info {
    uint32_t size;
    uint32_t state, reason;
    float distance_left;
    wits_nav_point point;
    wits_vec3 velocity;
    wits_vec3 next_turn;
    wits_vec3 link_end;
    uint64_t link;
} wits_walker_info;
WITS_API wits_status wits_crowd_get_walker(const wits_crowd *crowd, wits_walker walker, wits_walker_info *info);
#ifdef __cplusplus
}
#endif
#endif
