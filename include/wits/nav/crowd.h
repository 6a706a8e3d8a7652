// Crowds: walkers that follow paths and keep out of each other's way. Include wits/nav.h.
#ifndef WITS_PUBLIC_NAV_CROWD_H
#define WITS_PUBLIC_NAV_CROWD_H

#include "wits/nav/queries.h"

#ifdef __cplusplus
extern "C" {
#endif

// Use it from one thread at a time, and not while its navmesh changes.
typedef struct wits_crowd wits_crowd;
// Zero is none. The handle of a removed walker gives WITS_ERROR_STALE.
typedef uint64_t wits_walker;

enum { WITS_CROWD_FILTERS = 16 };

// The crowd moves the bodies over the ground. Without it the game does, and says where they are.
enum { WITS_CROWD_MOVES_BODIES = 1 };

typedef struct wits_crowd_settings {
    uint32_t size;
    uint32_t flags;
    uint32_t paths_per_update; // walkers past this many wait their turn; no limit
    const wits_allocator *allocator;
    const wits_jobs *jobs; // results are the same on any number of threads
} wits_crowd_settings;

// `settings` may be null. The navmesh must outlive the crowd, and may change between updates.
WITS_API wits_status wits_crowd_create(const wits_navmesh *navmesh, const wits_crowd_settings *settings,
                                       wits_crowd **crowd, wits_error *error);
// Accepts null.
WITS_API void wits_crowd_destroy(wits_crowd *crowd);
// Why the last call on it that takes no `const` crowd failed. Never null.
WITS_API const char *wits_crowd_error(const wits_crowd *crowd);

// Copies the filter. `index` is below WITS_CROWD_FILTERS. At first each goes anywhere, as null does.
WITS_API wits_status wits_crowd_set_filter(wits_crowd *crowd, uint32_t index, const wits_nav_filter *filter);

// ---- Walkers

enum {
    // It avoids nobody and is never pushed, like a player. It stands, or goes where it is sent.
    WITS_WALKER_FIXED = 1,
    // It never squeezes past others in a jam, nor they past it. For bodies that a physics engine keeps apart.
    WITS_WALKER_RIGID = 2,
};

typedef struct wits_walker_settings {
    uint32_t size;
    uint32_t flags;
    float radius, height; // those that the navmesh was baked for
    float speed;          // at most, in meters a second; 3.5
    float acceleration;   // of its own accord, since being pushed or stopped takes no time; 4 times the speed
    float patience;       // seconds that neither it nor its queue moves before it gives up, or infinity; 30
    uint32_t priority;    // 0 to 255; the lower gives way
    uint32_t filter;      // an index
} wits_walker_settings;

// Adds a standing walker. `settings` may be null.
// WITS_ERROR_NOT_FOUND: there is no ground within the walker's height of `position`.
WITS_API wits_status wits_crowd_add(wits_crowd *crowd, const wits_vec3 *position, const wits_walker_settings *settings,
                                    wits_walker *walker);
// Replaces all of its settings; null gives the defaults.
WITS_API wits_status wits_crowd_configure(wits_crowd *crowd, wits_walker walker, const wits_walker_settings *settings);
// Its handle is then stale.
WITS_API wits_status wits_crowd_remove(wits_crowd *crowd, wits_walker walker);

// Sends it to the ground nearest `goal`, until it is `within` that many meters; zero is a quarter of its radius. It may
// be called in every update, to chase. WITS_ERROR_NOT_FOUND: there is no ground within the walker's height of `goal`.
WITS_API wits_status wits_crowd_set_goal(wits_crowd *crowd, wits_walker walker, const wits_vec3 *goal, float within);
// It keeps as near to this velocity as walls and others allow. Zero stops it.
WITS_API wits_status wits_crowd_set_velocity(wits_crowd *crowd, wits_walker walker, const wits_vec3 *velocity);
// Tells a walker that is WITS_WALKER_AT_LINK that it has crossed. It goes on from the link's far end.
WITS_API wits_status wits_crowd_finish_link(wits_crowd *crowd, wits_walker walker);

// ---- Updates

// Says where bodies are, by a step or by a jump across the level.
WITS_API wits_status wits_crowd_set_positions(wits_crowd *crowd, const wits_walker *walkers, const wits_vec3 *positions,
                                              uint32_t count);

// Finds the paths that are wanted, and each walker's velocity for the next `seconds`. A body on the ground that goes at
// that velocity for that long, or less, stays on the ground. Allocates only for a search larger than any before it.
WITS_API wits_status wits_crowd_update(wits_crowd *crowd, float seconds);

// Where each walker is, and how it is to move. Either array may be null. Velocities lie in the plane, in meters a
// second. Positions change only if the crowd moves the bodies.
WITS_API wits_status wits_crowd_get_positions(const wits_crowd *crowd, const wits_walker *walkers, wits_vec3 *positions,
                                              wits_vec3 *velocities, uint32_t count);

// States. One that stands, has arrived or has failed steps aside when it is pushed.
enum {
    WITS_WALKER_STANDING = 1,
    WITS_WALKER_GOING = 2,
    WITS_WALKER_STEERED = 3,
    WITS_WALKER_AT_LINK = 4, // the game takes it across; meanwhile it is fixed, and need not be on the ground
    WITS_WALKER_ARRIVED = 5,
    WITS_WALKER_FAILED = 6,
};

// Reasons.
enum {
    WITS_WALKER_REASON_CROWDED = 1,     // it arrived as near as it could, since others stand on the goal
    WITS_WALKER_REASON_UNREACHABLE = 2, // it failed, since no path leads to the goal
    WITS_WALKER_REASON_STUCK = 3,       // since its patience ran out
    WITS_WALKER_REASON_OFF_GROUND = 4,  // since there is no ground near its body
};

typedef struct wits_walker_info {
    uint32_t size;
    uint32_t state, reason;
    float distance_left; // along its path, as far as the next link; zero without a path
    wits_nav_point point;
    wits_vec3 velocity;
    wits_vec3 next_turn; // or its position, without a path
    wits_vec3 link_end;  // the far end of `link`
    uint64_t link;       // the id of the link that it is at or about to reach, or zero
} wits_walker_info;

// How it stands after the last update.
WITS_API wits_status wits_crowd_get_walker(const wits_crowd *crowd, wits_walker walker, wits_walker_info *info);

#ifdef __cplusplus
}
#endif
#endif
