// A crowd on a generated level, with what can be told about it from positions alone.
#ifndef WITS_TESTS_PARADE_H
#define WITS_TESTS_PARADE_H

#include "scene.h"

enum { MOST_MARCHERS = 400 };

#define TICK (1.0f / 30)

typedef struct parade_t {
    const wits_navmesh *navmesh;
    wits_crowd *crowd;
    wits_nav_query *query;
    bool game_moves; // the test integrates the velocities by itself
    uint32_t count;
    wits_walker walkers[MOST_MARCHERS];
    wits_vec3 positions[MOST_MARCHERS], goals[MOST_MARCHERS];
    float radii[MOST_MARCHERS], walked[MOST_MARCHERS];
    wits_nav_point grounds[MOST_MARCHERS]; // when the game moves: as near to each body as can be walked
    float seconds;
    float closest; // the least distance between any two so far, where 1 is touching
} parade_t;

// The settings may be null, and then the crowd moves the bodies.
parade_t *start_parade(const wits_navmesh *navmesh, const wits_crowd_settings *settings);
void end_parade(parade_t *parade);
// Each returns the new walker's number. The settings' size is filled in.
uint32_t add_stander(parade_t *parade, wits_vec3 at, wits_walker_settings settings);
uint32_t add_marcher(parade_t *parade, wits_vec3 from, wits_vec3 to, wits_walker_settings settings);
wits_walker_info marcher_info(const parade_t *parade, uint32_t number);

void step_parade(parade_t *parade, float seconds);
// Until nobody is going any more, or for at most this long. Returns whether nobody is.
bool run_parade(parade_t *parade, float seconds);

// A corridor 30 m long along x, whose walls are `width` apart, about z = 0.
scene_t make_corridor(float width);
// Two rooms, 20 m square, either side of a wall at x = 0 with a doorway about z = 0.
scene_t make_doorway(float width);
// Ranks of `each` walkers on both sides of that wall, who go to the mirror images of their places.
void face_off(parade_t *parade, uint32_t each, uint64_t seed, wits_walker_settings settings);

#endif
