// A world with influence maps, and short ways to add to them and read them.
#ifndef WITS_TESTS_THEATER_H
#define WITS_TESTS_THEATER_H

#include "nav/scene.h"
#include "support/game.h"
#include "wits/influence.h"
#include "wits/move.h"

typedef struct theater_t {
    wits_program *program;
    wits_world *world;
} theater_t;

// The navmesh and the jobs may be null.
theater_t open_theater(const char *source, const wits_navmesh *navmesh, uint32_t flags, const wits_jobs *jobs);
void close_theater(theater_t theater);
void reload(theater_t *theater, const char *source);

wits_id map_named(theater_t theater, const char *name);
// Faction 0 leaves the fact alone.
wits_agent post(theater_t theater, const char *character, int32_t faction, wits_vec3 position);
void deposit(theater_t theater, const char *map, uint32_t faction, wits_vec3 position, float amount);
float sample(theater_t theater, const char *map, uint32_t faction, wits_vec3 position);
void run_for(theater_t theater, wits_duration time, wits_duration step);

// Level ground from (0, 0) to (20, 10), parted along x = 10.5 by a wall 0.2 m thick. If there is a door, it is 0.3 m
// wide, at z = 8.5.
wits_navmesh *two_rooms(bool has_door);

#endif
