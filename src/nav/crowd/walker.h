// Walkers: everything that a crowd carries from one step to the next, as plain data, and the step over them.
//
// Whoever owns the array also finds the paths. Between steps it looks for WALKER_WANTS_PATH, and answers, at once or
// many steps later, with wits_give_path or wits_give_up. Meanwhile a walker goes on along whatever path it has.
#ifndef WITS_NAV_CROWD_WALKER_H
#define WITS_NAV_CROWD_WALKER_H

#include "base/memory.h"
#include "wits/nav/crowd.h"

enum { WALKER_TURNS = 8 };

// In seconds: how often a walker checks that it has not been pushed off its way.
#define LOOK_INTERVAL 0.3f

enum {
    WALKER_IS_FIXED = WITS_WALKER_FIXED, // the owner's to set; it then also sets `velocity`
    WALKER_IS_RIGID = WITS_WALKER_RIGID, // likewise
    WALKER_WANTS_PATH = 1 << 8,          // from `point`, or with no navmesh from `position`, to `goal`
    WALKER_SEES_END = 1 << 9,            // the last of `turns` is the end of the path, or the start of `link`
    WALKER_FALLS_SHORT = 1 << 10,        // the path is partial
    WALKER_HAS_ARRIVED = 1 << 11,        // at `goal`, and is still near `rest`; it outlasts being stopped
    WALKER_GOAL_HAS_MOVED = 1 << 12,     // since it was given its path
};

// It has no padding. All zero is an empty place in the array, which a step passes over. Positions and velocities are in
// the level's coordinates.
typedef struct walker_t {
    // The owner may change these between any two steps.
    wits_vec3 position; // of the feet
    float radius, height, speed, acceleration;
    float patience;    // seconds without progress before it gives up; may be infinite
    uint32_t priority; // the higher has the right of way
    uint32_t filter;   // an index into the step's filters
    uint32_t flags;

    uint32_t state, reason; // WITS_WALKER_ states and reasons
    wits_vec3 velocity;     // the step's result: what the body should do next
    wits_nav_point point;   // the ground under `position`; its polygon is zero until a step has found some
    wits_nav_point goal;    // with no navmesh, only a position; when steered, the position is the velocity asked for
    uint64_t link;          // the id of the link that starts at the last turn, or zero
    wits_vec3 link_end;
    float within; // how near to the goal is near enough

    wits_vec3 behind; // the turn before turns[0], or the start
    wits_vec3 turns[WALKER_TURNS];
    uint32_t turn_count;
    float beyond;            // the length of the path after turns[0]
    float least_left;        // the length that was left when it last made progress
    float stalled;           // seconds since then
    float next_look;         // seconds until it checks that it can still see turns[0]
    float right_of_way;      // borrowed from the one that it is making room for
    float frustration;       // grows while others hold it up, and makes it squeeze past them
    wits_vec3 retreat;       // the direction in which it is making room for someone, or zero
    wits_vec3 rest;          // where it arrived
    float since_flow;        // seconds since it, or the queue ahead of it, got anywhere; FARTHEST if neither has yet
    wits_vec3 goal_velocity; // over its last move
    float goal_age;          // seconds since that move
} walker_t;

// Stands it at `position`. A size, speed, acceleration or patience of zero takes the default. `navmesh` may be null.
walker_t wits_make_walker(const wits_navmesh *navmesh, const wits_walker_settings *settings, wits_vec3 position);
void wits_configure_walker(walker_t *walker, const wits_navmesh *navmesh, const wits_walker_settings *settings);

// Makes it want a path. A goal that has moved only a little keeps the old path in use until the new one comes.
void wits_send_walker(walker_t *walker, const wits_nav_point *goal, float within);
void wits_steer_walker(walker_t *walker, wits_vec3 velocity);
void wits_stop_walker(walker_t *walker);
// `reason` is zero or WITS_WALKER_REASON_CROWDED.
void wits_arrive(walker_t *walker, uint32_t reason);
// `reason` is WITS_WALKER_REASON_UNREACHABLE, for example.
void wits_give_up(walker_t *walker, uint32_t reason);
// For one that is WITS_WALKER_AT_LINK: puts it at `link_end`, from where it wants a path.
void wits_cross_link(walker_t *walker);

// A path as far as its first link.
typedef struct route_t {
    const wits_vec3 *positions; // the start, each turn, and the end or the start of the link
    size_t stride;              // in bytes, so that they can be the positions of waypoints
    uint32_t count;             // at least 2
    uint64_t link;              // or zero
    wits_vec3 link_end;
    bool is_partial; // it gives up at the end, with WITS_WALKER_REASON_UNREACHABLE
} route_t;

// Keeps the first WALKER_TURNS turns, and asks again before it runs out of them.
void wits_give_route(walker_t *walker, const route_t *route);
// The same, for the answer of a search.
void wits_give_path(walker_t *walker, const wits_nav_path *path);

// Nothing in it carries over, but its memory. All zero is empty.
typedef struct crowd_scratch_t {
    void *memory;
    uint32_t capacity; // in walkers
} crowd_scratch_t;

typedef struct crowd_step_t {
    walker_t *walkers; // their order breaks ties, but gaps between them change nothing
    uint32_t count;
    float seconds;                  // above zero
    const wits_navmesh *navmesh;    // or null: then there are no walls, and heights are left to the owner
    uint32_t up;                    // read only when there is no navmesh
    const wits_nav_filter *filters; // or null
    // Or null. For several sizes of walker: each filter's own navmesh, with the same up axis as `navmesh`.
    const wits_navmesh *const *navmeshes;
    const wits_jobs *jobs;   // adopted, and not null
    bool moves_bodies;       // otherwise the owner applies `velocity` and writes `position`
    bool ground_has_changed; // or a filter has, since the last step: every path is checked at once
} crowd_step_t;

// Allocates only for more walkers than ever before. WITS_ERROR_MEMORY changes nothing.
wits_status wits_step_walkers(const crowd_step_t *step, crowd_scratch_t *scratch, const wits_allocator *allocator);
// After this, no step of up to `count` walkers allocates.
bool wits_reserve_crowd_scratch(crowd_scratch_t *scratch, const wits_allocator *allocator, uint32_t count);
void wits_free_crowd_scratch(crowd_scratch_t *scratch, const wits_allocator *allocator);

#endif
