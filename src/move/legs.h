// Walks that another system guides. It names stops on the way, and the path is found in legs, from each to the next.
//
// If a leg has no path, or only one that is long or strays far, the way is cut. The rest of that walk is then found as
// any other is.
#ifndef WITS_MOVE_LEGS_H
#define WITS_MOVE_LEGS_H

#include "move/walk.h"

// Each leg has a turn at least, so these give a walker more turns than it can hold, and it asks for the rest in time.
enum { MAX_STOPS = WALKER_TURNS + 1 };

typedef struct leg_stop_t {
    wits_vec3 position;
    float longest; // that the leg to it may be
} leg_stop_t;

typedef struct guidance_t {
    leg_stop_t stops[MAX_STOPS]; // the first ones, without the goal
    uint32_t count;
    float last_longest; // that the leg to the goal may be; zero if the walk is not guided
    uint32_t is_lost;   // it should be guided, but cannot be
    uint32_t left;      // any measure of what remains, which falls as the walk gets on
} guidance_t;

// Both calls are about the agent at hand.
typedef struct guide_t {
    // The guidance is zero at first.
    void (*plan)(think_t *think, wits_vec3 from, wits_vec3 to, guidance_t *guidance);
    // In meters: the longest stretch for which a leg's path is where it should not be.
    float (*measure_straying)(think_t *think, const wits_nav_path *path);
} guide_t;

// Does nothing in a program that has no walks.
void wits_set_guide(compiler_t *compiler, const guide_t *guide);
// What the guide says of the agent at hand has changed, so its walk, if it has one, needs a new path.
void wits_change_guidance(think_t *think);

// ---- For the walk's own nodes

// The one row of an agent whose walk has been guided.
typedef struct legs_t {
    uint64_t node;
    guidance_t guidance;
    wits_vec3 points[MAX_STOPS + 1]; // of the path so far, from its start
    uint32_t point_count, leg;
    wits_vec3 aim;
    uint32_t least_left, idle_plans; // how often it has been planned since `left` last fell
    uint32_t is_cut;
    float strayed; // the most that one of the legs so far does
} legs_t;

// Null if there is none.
legs_t *wits_legs_of(const moving_t *moving, think_t *think);
void wits_drop_legs(const moving_t *moving, think_t *think);
// Says how the walk departs from its guidance, if it does.
void wits_explain_legs(const moving_t *moving, think_t *think, const node_t *node);
// As a search for the walk's path begins. It may add a row.
void wits_plan_legs(const moving_t *moving, think_t *think, wits_vec3 from);
// Takes in the path of the leg at hand. True if the path is now long enough, and is in `route`.
bool wits_add_leg(legs_t *legs, const wits_nav_path *path, float strayed, route_t *route);

static inline bool is_guided(const legs_t *legs) {
    return legs && !legs->is_cut && legs->guidance.last_longest > 0 && legs->guidance.count <= MAX_STOPS &&
           legs->leg <= legs->guidance.count && legs->leg < MAX_STOPS && legs->point_count - 1 < MAX_STOPS;
}

#endif
