// Travel over a world's waypoints: what expressions can ask of them, and the walks that follow them.
#ifndef WITS_MOVE_TRAVEL_H
#define WITS_MOVE_TRAVEL_H

#include "move/walk.h"
#include "nav/waypoints/journeys.h"

// Null unless they are the world's ground.
static inline const wits_waypoints *waypoints_of(const wits_world *world) {
    const ground_t *ground = ground_of(world);
    return ground ? ground->waypoints : NULL;
}

// NONE if the program declares none.
static inline uint32_t mobility_of(const moving_t *moving, const uint32_t *parameters) {
    return moving->mobility ? parameters[moving->mobility->place] : NONE;
}

// ---- Functions (travel.c)

extern const function_t *const wits_travel_functions[];

// The world has waypoints. False if they have no such mobility, or if memory runs out, which the step will report.
bool wits_plan_journey(think_t *think, uint32_t mobility, wits_vec3 from, wits_vec3 to, journey_t *journey);
bool wits_can_make_journey(think_t *think, const journey_t *journey);

// ---- Walks (trek.c)

// Adds `moving.mobility` and the table that walks need, if the source declares the enum.
void wits_add_mobility(compiler_t *compiler, moving_t *moving, const symbol_t *block);
// Gives the agent's walk its route, or fails it. Returns the work done, which is the number of the route's waypoints.
uint32_t wits_begin_trek(const moving_t *moving, think_t *think);
// For a walk that has a route: moves the walker on from its position. False if it needs another route.
bool wits_advance_trek(const moving_t *moving, think_t *think, float seconds);

extern const struct test_statement_t wits_road_statement;       // roads.c
extern const struct witness_t *const wits_waypoint_witnesses[]; // witness.c

#endif
