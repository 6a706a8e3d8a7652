// The forager's game: rooms on a grid of meter squares, the things that lie in them, and one body that looks for a
// prize.
#ifndef WITS_ARENA_FORAGER_H
#define WITS_ARENA_FORAGER_H

#include "games.h"

enum { COLUMNS = ARENA_TILE_COLUMNS, ROWS = ARENA_TILE_ROWS, CELLS = COLUMNS * ROWS };
enum { MAX_THINGS = 32, MAX_KINDS = 16, KIND_NAME_SIZE = 32 };
enum { FORAGER_ENTITY = 1, FIRST_THING_ENTITY = 2 };

// A cell's flags. One that is not floor is wall. The outermost cells always are, so floor has eight neighbors.
enum { CELL_FLOOR = 1, CELL_SHUT = 2, CELL_SEEN = 4, CELL_TRODDEN = 8, CELL_VAULT = 16 };

#define FULL_ENERGY 100.0f

// Those that begin with `thing` are read for each kind of object.
typedef struct forager_settings_t {
    float sight, speed, energy, drain;
    float nourishment;
    bool is_door, is_locked, is_prize, breaks_doors, unlocks_doors;
} forager_settings_t;

typedef struct thing_kind_t {
    wits_id character;
    char letter;
    forager_settings_t settings;
} thing_kind_t;

enum { ROWS_SEEN, ROWS_HOLDING, ROWS_CLOSED, ROWS_BEHIND, ROW_TABLES };

typedef struct forager_rules_t {
    forager_settings_t settings;
    bool is_random;
    wits_id forager, relations[ROW_TABLES];
    char plan[CELLS]; // zero outside the drawing
    thing_kind_t kinds[MAX_KINDS];
    uint32_t kind_count;
} forager_rules_t;

enum { THING_SEEN = 1, THING_HELD = 2, THING_GONE = 4, THING_OPEN = 8, THING_BROKEN = 16 };
enum { THING_DOOR = 32, THING_LOCKED = 64, THING_PRIZE = 128, THING_BREAKS = 256, THING_UNLOCKS = 512 };

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

typedef struct thing_t {
    wits_agent agent; // zero unless it lies or stands in its cell
    char kind[KIND_NAME_SIZE];
    uint32_t cell, flags;
    float nourishment;
    uint32_t letter;
} thing_t;

// The host block.
typedef struct forage_t {
    uint64_t steps, random;
    wits_duration time, busy_until;
    wits_agent agent;
    wits_ticket errand;    // zero unless he is doing something
    uint32_t verb, target; // of the errand; the target is a cell for a walk, and otherwise a thing
    uint32_t cell, next;   // he is on his way from the one to the other
    float progress, energy, walked;
    uint32_t outcome, thing_count, things_seen;
    uint32_t meals, found_locked, doors_broken, doors_unlocked, prizes;
    uint32_t is_random;
    thing_t things[MAX_THINGS];
    uint8_t cells[CELLS];
} forage_t;

#pragma GCC diagnostic pop

enum { VERB_WALK, VERB_SEARCH, VERB_PICK_UP, VERB_CHEW, VERB_PUSH, VERB_TURN_KEY, VERB_SMASH, VERBS };

static inline wits_vec3 center_of_cell(uint32_t cell) {
    uint32_t row = cell / COLUMNS;
    return (wits_vec3){(float)(cell % COLUMNS) + 0.5f, 0, (float)row + 0.5f};
}

static inline bool is_inner_cell(uint32_t cell) {
    return cell % COLUMNS - 1 < COLUMNS - 2 && cell / COLUMNS - 1 < ROWS - 2;
}

// ---- layout.c

// Reads the plan and the kinds of object.
wits_status arena_read_layout(arena_scenario_t *scenario, wits_world *world, wits_error *error);
// Makes the rooms, and gives them to the world as its ground, so that recordings show them.
wits_status arena_lay_out_rooms(arena_t *arena, forage_t *forage, wits_error *error);
// Puts down the things of each kind that the match does not have yet. True if there were any.
bool arena_place_things(arena_t *arena, forage_t *forage);

// ---- knowing.c

// Marks the cells and things that he can see from his cell.
void arena_look_around(forage_t *forage, float radius);
// The next cell on the shortest way that he knows to `goal`, or to its side if it is a shut door. His own cell if he
// is there, and zero if he knows no way.
uint32_t arena_step_toward(const forage_t *forage, uint32_t goal);
// The nearest cell that he can reach and from which there is more to see, or zero.
uint32_t arena_nearest_unknown(const forage_t *forage);
// Writes the rows of what he has seen and what he holds.
void arena_tell_rows(arena_t *arena, const forage_t *forage);

// ---- doing.c

wits_vec3 arena_forager_position(const forage_t *forage);
void arena_begin_errand(arena_t *arena, forage_t *forage, const wits_request *request);
// Plays a step of it. True if he may now know more.
bool arena_do_errand(arena_t *arena, forage_t *forage);

#endif
