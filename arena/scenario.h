// A scenario: its game, the ids of the facts and actions that its program declares, and the values of its settings.
#ifndef WITS_ARENA_SCENARIO_H
#define WITS_ARENA_SCENARIO_H

#include "common.h"

typedef struct arena_game_t arena_game_t;

enum { MAX_FACTS = 32, MAX_ACTIONS = 32, MAX_TEAM_METRICS = 8 };

enum { MAX_SPOTS = 32 };

typedef struct spots_t {
    wits_vec3 items[MAX_SPOTS];
    uint32_t count;
} spots_t;

bool arena_are_same_spots(const spots_t *first, const spots_t *second);

typedef struct team_t {
    wits_id character;
    const char *name;                // the character's
    char *metrics[MAX_TEAM_METRICS]; // the names that arena_name_metrics gave
} team_t;

struct arena_scenario_t {
    const wits_program *program;
    const arena_game_t *game;
    uint32_t team_count;
    team_t teams[ARENA_TEAMS];
    wits_duration step, time_limit;
    void *rules;  // the game's, ARENA_TEAMS times. With fewer teams, the rest are as the first
    void *extras; // whatever else the game's `prepare` allocates, in one piece
    wits_id facts[MAX_FACTS], actions[MAX_ACTIONS]; // by the game's rows; zero when not declared
    char *level;
    char **warnings;
    uint32_t warning_count;
};

// As arena_scenario_create, whatever match.game says.
wits_status arena_scenario_of_game(const arena_game_t *game, const wits_program *program, arena_scenario_t **scenario,
                                   wits_error *error);

// As the language writes it.
const char *arena_type_name(wits_type type);

const char *arena_name_of(const arena_scenario_t *scenario, wits_id id);

// The three texts as one, to be freed; or null if memory runs out.
char *arena_join(const char *first, const char *second, const char *third);

// Adds a warning, made of the three texts.
wits_status arena_warn(arena_scenario_t *scenario, const char *before, const char *name, const char *after,
                       wits_error *error);

// Names each team's own metrics, as its name and each of the endings, such as "_alive".
wits_status arena_name_metrics(arena_scenario_t *scenario, const char *const *endings, uint32_t count,
                               wits_error *error);

// Fills in the teams, the times, `rules` and `level`. `world` is an empty one of the program, as parameters are read
// through one.
wits_status arena_read_settings(arena_scenario_t *scenario, wits_world *world, wits_error *error);
// Fills in the game's rules, which must be zeroed, for a character that is not a team's.
wits_status arena_read_rules(const arena_scenario_t *scenario, wits_world *world, wits_id character, void *rules,
                             wits_error *error);
// Gives each team's value of a parameter, which has no type if it is not declared.
wits_status arena_read_values(const arena_scenario_t *scenario, wits_world *world, const char *name, wits_type type,
                              wits_value *values, wits_error *error);

#endif
