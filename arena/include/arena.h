// The arena: small reference games, in which Wits agents can run on any level. docs/arena.md is its manual.
//
// A scenario and a map never change, so any number of matches may share them, on any threads. All that changes in a
// match is kept in its world: hash that to hash the game, and restore a snapshot into it to roll the game back.
#ifndef WITS_ARENA_H
#define WITS_ARENA_H

#include <stdbool.h>

#include "wits/nav.h"
#include "wits/profile.h"
#include "wits/terrain.h"
#include "wits/wits.h"

// Unless the scenario sets match.step.
#define ARENA_STEP (WITS_SECOND / 40)

// The most that there can be.
enum { ARENA_TEAMS = 2, ARENA_MAX_METRICS = 32 };

// ---- Scenarios: what a program asks of the arena

typedef struct arena_scenario_t arena_scenario_t;

// Checks the program's facts, actions, senses, teams and settings. WITS_ERROR_DATA: the message says what is wrong.
// The program must outlive the scenario.
wits_status arena_scenario_create(const wits_program *program, arena_scenario_t **scenario, wits_error *error);
void arena_scenario_destroy(arena_scenario_t *scenario);

// The setting match.game, or "shooter".
const char *arena_scenario_game(const arena_scenario_t *scenario);
// Whether its game is played on a map.
bool arena_scenario_needs_level(const arena_scenario_t *scenario);
// The setting match.level, or an empty text. The arena opens no files.
const char *arena_scenario_level(const arena_scenario_t *scenario);
wits_duration arena_scenario_step(const arena_scenario_t *scenario);
// Whether the teams have the same names, in the same order.
bool arena_have_same_teams(const arena_scenario_t *first, const arena_scenario_t *second);
// What is probably a mistake, such as a fact that the arena never writes; null past the last.
const char *arena_scenario_warning(const arena_scenario_t *scenario, uint32_t index);

// The full names of the parameters that the scenario's game reads; null past the last.
const char *arena_setting_name(const arena_scenario_t *scenario, uint32_t index);
// The areas of a level's marks that the game itself reads, as places for its objectives; null past the last.
const char *arena_site_name(const arena_scenario_t *scenario, uint32_t index);

// ---- Maps: where on a level the game is played

typedef struct arena_map_t arena_map_t;

// Chooses an island, and two bases far apart on it. The navmesh must outlive the map.
wits_status arena_map_create(const wits_navmesh *navmesh, arena_map_t **map, wits_error *error);
void arena_map_destroy(arena_map_t *map);

// The level's marks, in which a game looks for its sites. They must outlive the map. Give them before any match.
void arena_map_set_marks(arena_map_t *map, const wits_mark *marks, uint32_t mark_count);

// Whether the scenario needs a terrain, and the map has none yet. Then add one, before any match is made or reloaded.
bool arena_map_lacks_terrain(const arena_map_t *map, const arena_scenario_t *scenario);
// The marks are the level's own, if it has any.
wits_status arena_map_add_terrain(arena_map_t *map, const wits_mark *marks, uint32_t mark_count, wits_error *error);

const wits_navmesh *arena_map_navmesh(const arena_map_t *map);
uint32_t arena_map_island(const arena_map_t *map);
// A position of the level's, turned so that y is up.
wits_vec3 arena_upright(const arena_map_t *map, wits_vec3 position);

// ---- Matches

typedef struct arena_t arena_t;

typedef struct arena_desc_t {
    const arena_scenario_t *scenario; // these two must outlive the match
    const arena_map_t *map;           // null if the game needs no level
    uint64_t seed;                    // these four are as in wits_world_desc
    uint32_t world_flags;
    const wits_jobs *jobs;
    const wits_allocator *allocator;
} arena_desc_t;

// WITS_ERROR_DATA: a place that the scenario names is not on the map, or there is no room for its bodies.
wits_status arena_create(const arena_desc_t *desc, arena_t **arena, wits_error *error);
void arena_destroy(arena_t *arena);

// For hashes and snapshots, between steps. A snapshot may come from any match of the same scenario and map.
wits_world *arena_world(const arena_t *arena);

// The surfaces of a match's waypoint graph, from the easiest going to the hardest.
typedef enum arena_surface_t {
    ARENA_ROAD,
    ARENA_FIELD,
    ARENA_HILL,
    ARENA_WOODS,
    ARENA_WATER,
    ARENA_SURFACES
} arena_surface_t;

// Null unless the game is played on one. It is made from the seed, so saves and snapshots fit only matches of that
// seed.
const wits_waypoints *arena_waypoints(const arena_t *arena);

// Replaces the match with one from wits_save, of the same level. The match is unchanged if that fails.
wits_status arena_load(arena_t *arena, const void *bytes, size_t size, wits_error *error);

// Plays one step; once the match is over, does nothing.
wits_status arena_step(arena_t *arena, wits_error *error);

// Has each step call the function once the facts are written, just before the minds think, so that a debugger can
// overrule them. Null ends that.
void arena_before_thinking(arena_t *arena, wits_task *function, void *context);

typedef enum arena_incident_kind_t {
    ARENA_DEATH,
    ARENA_STUCK, // told in the step in which the referee counts it
} arena_incident_kind_t;

typedef struct arena_incident_t {
    arena_incident_kind_t kind;
    wits_entity body;
    uint32_t team;
    wits_vec3 position;
    bool has_killer; // an enemy, who stood at `killer_position` and struck the last blow
    wits_vec3 killer_position;
} arena_incident_t;

typedef void arena_observer_t(void *context, const arena_incident_t *incident);

// Has each step of a game on a level tell the function what befalls the bodies. It must not touch the match. Null ends
// that.
void arena_observe(arena_t *arena, arena_observer_t *observer, void *context);

// Has each step mark the game's own work, such as bodies, rounds and the referee, as the zone "game". What lies outside
// it, or in a zone "minds" within it, is done for the AI. Only the warzone marks "game". Null ends that. The world
// takes a profiler of its own.
void arena_set_profiler(arena_t *arena, const wits_profiler *profiler);

// Where the match has put a site, as the mark that would put it there again. False past the last.
bool arena_get_site(const arena_t *arena, uint32_t index, wits_mark *site);

// An objective as it now stands; or, with no radius, a line of the score. These are as in wits_sign.
typedef struct arena_sign_t {
    char text[64];
    uint32_t team; // ARENA_TEAMS for neither
    wits_vec3 position;
    float radius, share;
} arena_sign_t;

// False past the last. A recording of the match has them too.
bool arena_get_sign(const arena_t *arena, uint32_t index, arena_sign_t *sign);

enum { ARENA_TILE_COLUMNS = 40, ARENA_TILE_ROWS = 24 };

// A meter square of a game on a grid. Columns go along x, and rows along z. The texts last until the next step.
typedef struct arena_tile_t {
    bool is_floor, is_seen;
    const char *thing; // the kind that was put there, or null
    const char *fate;  // a word such as "eaten", or null if it is there still
} arena_tile_t;

// False outside the grid, and in a game that has none.
bool arena_get_tile(const arena_t *arena, uint32_t column, uint32_t row, arena_tile_t *tile);

// The middle line of a closed track, from the start line on.
typedef struct arena_track_point_t {
    wits_vec3 position;
    float width;
    bool is_corner;
} arena_track_point_t;

// False past the last, and in a game that has no track.
bool arena_get_track_point(const arena_t *arena, uint32_t index, arena_track_point_t *point);

// Goes on with another scenario, whose program was compiled with the present one's as `previous`. The present one may
// then be destroyed. WITS_ERROR_DATA: it has another game, level, team, team size, squads or changes to the ground, and
// the match is as it was.
wits_status arena_reload(arena_t *arena, const arena_scenario_t *scenario, wits_error *error);

typedef enum arena_outcome_t {
    ARENA_PLAYING,
    ARENA_WON, // one team is wiped out
    ARENA_TIMED_OUT,
    ARENA_ALL_DEAD,
    ARENA_ARRIVED, // a team has reached a goal, or all of it has left; or both have, in one step
} arena_outcome_t;

arena_outcome_t arena_outcome(const arena_t *arena);

typedef struct arena_team_t {
    const char *name;
    uint32_t size, alive, arrived, shots, hits, kills; // one that has left is still alive
} arena_team_t;

typedef struct arena_metric_t {
    const char *name;
    double value;
} arena_metric_t;

// What the arena has observed so far. Its texts last as long as the scenario.
typedef struct arena_report_t {
    uint64_t steps;
    arena_outcome_t outcome;
    const char *winner; // the name of one of `teams`, or null
    arena_team_t teams[ARENA_TEAMS];
    uint32_t team_count; // zero in a game with no teams
    arena_metric_t metrics[ARENA_MAX_METRICS];
    uint32_t metric_count;
} arena_report_t;

void arena_report(const arena_t *arena, arena_report_t *report);

// A body's entity is its index plus one. The dead and those that have left keep their index and their last position.
typedef struct arena_body_t {
    uint32_t team;
    wits_agent agent; // zero when it is dead, has left, or is yet to come
    bool has_left;
    wits_vec3 position;
    float health;
    // The last thing that it threw, which lies there until its next one lands.
    wits_entity object; // zero until one has landed
    wits_vec3 object_position;
    bool is_awaited;
    const char *role; // a word such as "tank", or null in a game whose bodies are all alike
} arena_body_t;

// False past the last.
bool arena_get_body(const arena_t *arena, uint32_t index, arena_body_t *body);

// ---- A person in the match

enum { ARENA_FIRE = 1, ARENA_RELOAD = 2, ARENA_USE = 4, ARENA_ABILITY = 8 };

// Directions in the level's axes.
typedef struct arena_pad_t {
    wits_vec3 move;   // a length of 1 is full speed
    wits_vec3 look;   // the way to turn to; zero keeps the body's facing
    uint32_t buttons; // that are down
} arena_pad_t;

// Whether its game has bodies that a person can play.
bool arena_scenario_takes_pads(const arena_scenario_t *scenario);
// Puts a person in the place of the body's mind, through deaths too. The pad holds until the next call, and a null one
// gives the body back. False if the body cannot be played.
bool arena_set_pad(arena_t *arena, uint32_t index, const arena_pad_t *pad);
// What the body's player is shown, as lines of `label: value`. It is empty for a body that cannot be played.
void arena_describe_player(const arena_t *arena, uint32_t index, char *text, size_t capacity);

#endif
