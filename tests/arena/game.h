// Scenarios, levels and matches for the arena's tests.
#ifndef WITS_TESTS_ARENA_GAME_H
#define WITS_TESTS_ARENA_GAME_H

#include "arena.h"
#include "nav/scene.h"
#include "support/command.h"
#include "wits/sense.h"

#define SETTINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct game_t {
    wits_program *program;
    arena_scenario_t *scenario;
    wits_navmesh *navmesh;
    arena_map_t *map;
} game_t;

// It must compile.
wits_program *compile_desc(const wits_program_desc *desc);
// The source must compile. `settings` ends with null, or is null.
wits_program *compile_scenario(const char *source, const char *const *settings);
// The same, for the files that match a pattern.
wits_program *compile_files(const char *files, const char *const *settings);

// These give a navmesh for a game to own. The first frees the scene.
wits_navmesh *navmesh_of(scene_t scene);
wits_navmesh *depot(void);
// A bare floor, from the origin to (`length`, 0, `width`).
wits_navmesh *field(float length, float width);

// A game with no level. It owns the program.
game_t game_of(wits_program *program);
// It owns both.
game_t make_game(wits_program *program, wits_navmesh *navmesh);
game_t lance_game(const char *const *settings);
game_t outpost_game(const char *const *settings);
game_t guard_game(const char *const *settings);
game_t skirmish_on(wits_navmesh *navmesh, const char *const *settings);
// One against one, with all of the arena's facts, actions and settings declared, and these bodies for their behaviors.
// Each sees all round and at once, selects an `enemy`, and has the memories `spot: vec3`, `count: int` and `foe:
// entity`.
game_t duel_on(wits_navmesh *navmesh, const char *red, const char *blue, const char *const *settings);
void free_game(game_t *game);

arena_t *start_match(const game_t *game, uint64_t seed);
// Plays on for that long, or to the end.
arena_report_t play_for(arena_t *arena, double seconds);
arena_report_t play_out(arena_t *arena);
// Plays a match of the example in that folder, which has no level, to its end.
arena_report_t play_example(const char *folder, const char *const *settings, uint64_t seed);

double metric_of(const arena_report_t *report, const char *name);
uint64_t hash_of_match(arena_t *arena);
void copy_by_save(arena_t *from, arena_t *to);
arena_body_t body_at(const arena_t *arena, uint32_t index);
// A fact or a memory of a living body.
wits_value known_to(const game_t *game, arena_t *arena, uint32_t index, const char *name);
// What a living body believes about the entity; all zero if it believes nothing.
wits_prop belief_of(arena_t *arena, uint32_t index, wits_entity entity);

#endif
