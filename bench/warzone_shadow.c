// Detour's crowd, following a match: an agent for each soldier, at his place and with his goal.
//
// Only the crowd's update is timed, and not placing its agents or giving them goals.
#include <stdlib.h>

#include "goals.h"
#include "nav_crowd.h"
#include "nav_levels.h"
#include "warzone.h"

// In metres. An agent that is farther than this from its soldier, who may have respawned, is put back beside him.
#define ASTRAY 5.0f
// A goal must move this far to be a new one.
#define NEW_GOAL 1.0f

typedef struct follower_t {
    wits_vec3 goal;
    bool has_goal;
} follower_t;

struct shadow_t {
    void *navmesh, *crowd; // the crowd is made after the first step, in which the soldiers are placed
    uint32_t count;
    wits_vec3 *positions;
    follower_t *followers;
};

shadow_t *make_shadow(void *navmesh, uint32_t count) {
    shadow_t *shadow = must_allocate(1, sizeof *shadow);
    *shadow = (shadow_t){.navmesh = navmesh,
                         .count = count,
                         .positions = must_allocate(count, sizeof(wits_vec3)),
                         .followers = must_allocate(count, sizeof(follower_t))};
    return shadow;
}

void free_shadow(shadow_t *shadow) {
    if (!shadow) return;
    detour_crowd_destroy(shadow->crowd);
    free(shadow->positions);
    free(shadow->followers);
    free(shadow);
}

static bool are_apart(wits_vec3 a, wits_vec3 b, float distance) {
    return distance_between(a, b) > distance;
}

static void follow(shadow_t *shadow, const arena_t *arena, uint32_t index) {
    arena_body_t body;
    if (!arena_get_body(arena, index, &body)) return;
    follower_t *follower = &shadow->followers[index], wanted = {0};
    wanted.has_goal = get_goal(arena_world(arena), body.agent, &wanted.goal);
    if (are_apart(shadow->positions[index], body.position, ASTRAY)) {
        detour_crowd_place(shadow->crowd, index, &body.position);
        follower->has_goal = false;
    }
    if (wanted.has_goal == follower->has_goal && !(wanted.has_goal && are_apart(wanted.goal, follower->goal, NEW_GOAL)))
        return;
    *follower = wanted;
    if (wanted.has_goal)
        detour_crowd_send(shadow->crowd, index, &wanted.goal);
    else
        detour_crowd_stop(shadow->crowd, index);
}

double update_shadow(shadow_t *shadow, const arena_t *arena, float seconds) {
    if (!shadow->crowd) {
        arena_body_t body;
        for (uint32_t i = 0; i < shadow->count && arena_get_body(arena, i, &body); i++)
            shadow->positions[i] = body.position;
        shadow->crowd = detour_crowd_create(shadow->navmesh, shadow->positions, shadow->count);
    }
    for (uint32_t i = 0; i < shadow->count; i++) follow(shadow, arena, i);
    double began = thread_clock();
    detour_crowd_update(shadow->crowd, seconds, shadow->positions, shadow->count);
    return thread_clock() - began;
}
