// Choosing routes and regroup points on the strategic graph.
#ifndef WITS_TEAM_STRATEGY_WAYS_H
#define WITS_TEAM_STRATEGY_WAYS_H

#include "wits/regions.h"
#include "world/builder.h"

// A value of the type `corridor`.
typedef struct duty_route_t {
    uint32_t count;
    wits_vec3 points[WITS_CORRIDOR_POINTS];
} duty_route_t;

// What a meter costs at a place, beyond its length.
typedef struct toll_t {
    float (*at)(void *context, wits_vec3 place);
    void *context;
} toll_t;

// A place that can be walked to.
typedef struct nearby_t {
    wits_vec3 place;
    float walk; // in meters
} nearby_t;

enum { MAX_NEARBY = 12 };

void wits_need_ways(compiler_t *compiler);
// It is the two ends alone if there is no terrain or no way.
void wits_find_duty_route(think_t *think, wits_vec3 from, wits_vec3 to, toll_t toll, duty_route_t *route);
// The centers of the nearest regions. Returns how many, which is zero with no terrain.
uint32_t wits_find_nearby(think_t *think, wits_vec3 from, nearby_t nearby[MAX_NEARBY]);

#endif
