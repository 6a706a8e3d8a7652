// Detour's crowd, following a match: an agent for each soldier, at his place and with his goal.
//
// Only the crowd's update is timed, and not placing its agents or giving them goals.
#include <stdlib.h>

#include "nav_crowd.h"
#include "nav_levels.h"
#include "warzone.h"
#include "wits/move.h"

// In meters. An agent that is farther than this from its soldier, who may have respawned, is put back beside him.
#define ASTRAY 5.0f
// A goal must move this far to be a new one.
#define NEW_GOAL 1.0f

typedef struct follower_t {
    wits_vec3 goal;
    bool has_goal;
} follower_t;

// A soldier, after a step.
typedef struct track_t {
    wits_vec3 position;
    follower_t wish;
} track_t;

struct shadow_t {
    track_t *tracks; // `count` for each step that the crowd has yet to follow
    uint32_t steps;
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
    free(shadow->tracks);
    free(shadow->positions);
    free(shadow->followers);
    free(shadow);
}

static bool are_apart(wits_vec3 a, wits_vec3 b, float distance) {
    return distance_between(a, b) > distance;
}

static void follow(shadow_t *shadow, uint32_t index, const track_t *track) {
    follower_t *follower = &shadow->followers[index], wanted = track->wish;
    if (are_apart(shadow->positions[index], track->position, ASTRAY)) {
        detour_crowd_place(shadow->crowd, index, &track->position);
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

void track_match(shadow_t *shadow, const arena_t *arena) {
    shadow->tracks = must_resize(shadow->tracks, (size_t)(shadow->steps + 1) * shadow->count, sizeof(track_t));
    track_t *tracks = shadow->tracks + (size_t)shadow->steps++ * shadow->count;
    for (uint32_t i = 0; i < shadow->count; i++) {
        arena_body_t body = {0};
        arena_get_body(arena, i, &body);
        wits_move move = {0};
        if (body.agent) must(wits_get_moves(arena_world(arena), &body.agent, &move, sizeof move, 1), NULL);
        tracks[i] = (track_t){body.position, {move.goal, move.state == WITS_MOVE_WALKING}};
    }
}

void catch_up(shadow_t *shadow, float seconds, costs_t *steps) {
    if (shadow->steps && !shadow->crowd) {
        for (uint32_t i = 0; i < shadow->count; i++) shadow->positions[i] = shadow->tracks[i].position;
        shadow->crowd = detour_crowd_create(shadow->navmesh, shadow->positions, shadow->count);
    }
    for (size_t step = 0; step < shadow->steps; step++) {
        for (uint32_t i = 0; i < shadow->count; i++) follow(shadow, i, &shadow->tracks[step * shadow->count + i]);
        double began = thread_clock();
        detour_crowd_update(shadow->crowd, seconds, shadow->positions, shadow->count);
        steps[step].of[COST_DETOUR] = thread_clock() - began;
    }
    shadow->steps = 0;
}
