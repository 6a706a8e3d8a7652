// Who takes part in a match of the shooter: the characters, the groups in which they come, and the vehicles.
#ifndef WITS_ARENA_SHOOTER_FORCES_H
#define WITS_ARENA_SHOOTER_FORCES_H

#include "rules.h"

enum { MAX_ROLES = 32, MAX_SQUADS = 16, MAX_CAST = 16, MAX_VEHICLES = 8, MAX_SIGNALS = 16, MAX_TEAM_SIZE = 100000 };

// A character that has a body, with its own settings.
typedef struct role_t {
    wits_id character;
    const char *name;
    rules_t rules;
} role_t;

typedef struct part_t {
    uint32_t role, count;
} part_t;

// Bodies that come together. They are one of `team.squads`, or else a whole team.
typedef struct group_t {
    uint32_t team, size;
    wits_id squad; // the dispatcher, or zero
    uint32_t squad_size;
    bool is_listed;    // in `team.squads`
    bool is_disbanded; // its team has no teamwork, so the dispatcher is not spawned
    part_t cast[MAX_CAST];
    uint32_t part_count;
    spots_t starts;
    wits_duration arrives_at;
} group_t;

typedef struct signal_t {
    wits_id command;
    wits_duration time;
} signal_t;

typedef struct command_post_t {
    wits_id commander; // or zero
    signal_t signals[MAX_SIGNALS];
    uint32_t signal_count;
} command_post_t;

typedef struct forces_t {
    role_t roles[MAX_ROLES]; // the first are the teams' own characters
    group_t groups[ARENA_TEAMS * MAX_SQUADS];
    command_post_t posts[ARENA_TEAMS];
    uint32_t vehicles[MAX_VEHICLES]; // their roles
    uint32_t role_count, group_count, vehicle_count;
    wits_id leader_fell; // the stimulus, or zero
    float widest;        // of the roles' radii
} forces_t;

// Makes the scenario's `extras`, and gives each team of squads its size.
wits_status arena_read_forces(arena_scenario_t *scenario, wits_world *world, wits_error *error);
// Whether the same bodies would be spawned, under the same dispatchers.
bool arena_have_same_forces(const forces_t *first, const forces_t *second);

#endif
