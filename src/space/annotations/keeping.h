// How a program and a world keep their annotations.
#ifndef WITS_SPACE_ANNOTATIONS_KEEPING_H
#define WITS_SPACE_ANNOTATIONS_KEEPING_H

#include "space/annotations/annotations.h"
#include "world/world.h"

// ---- The program's part (declare.c)

typedef struct written_mark_t {
    wits_mark mark; // its name is its file and line
    span_t span;
    uint32_t area;
} written_mark_t;

typedef struct annotations_t {
    const type_t *area_type;
    const uint64_t *area_keys; // the text_key of each member
    ARRAY(written_mark_t) marks;
    span_t *bare_areas; // by member: where it is declared, if that is without a block
    uint64_t digest;    // of the areas and the marks; zero if there are none
    uint32_t terrain_table, mark_table;
    bool needs_terrain;
    bool asks_areas; // so agents wake when the areas change
} annotations_t;

static inline annotations_t *annotations_of(const wits_program *program) {
    return program->parts[row_of(program, &wits_terrain_system)];
}

extern const declaration_kind_t wits_area_kind;
void wits_survey_areas(compiler_t *compiler);
// ANYWHERE if the program has none with that key.
uint32_t wits_area_by_key(const wits_program *program, uint64_t key);
// Whether each position that the program places is on the terrain, which may be null.
wits_status wits_check_positions(const wits_program *program, const wits_terrain *terrain, wits_error *error);

// ---- The world's part (state.c). Each function words its failure in the world's error.

// A mark of the game's. The area is kept by name, so that it outlasts a reload that takes it away and one that puts
// it back.
typedef struct mark_row_t {
    uint64_t id, area_key;
    wits_vec3 position, facing;
    float radius;
    uint32_t hints;
} mark_row_t;

typedef struct atlas_store_t {
    wits_terrain *terrain; // held, or null
    atlas_t atlas;
    ARRAY(terrain_spot_t) placed; // the level's and the program's, and then the game's
    ARRAY(zone_t) zones;
    uint32_t fixed_count;         // of `placed`, before the game's
    uint64_t fixed_key, game_key; // what those two stretches were made from, as placing a spot takes rays
    uint64_t program_digest;      // that the atlas was made from
    bool is_stale;
} atlas_store_t;

// Null until it is needed.
static inline atlas_store_t *atlas_store_of(const wits_world *world) {
    return world->parts[row_of(world->state.program, &wits_terrain_system)];
}

// In the order of their ids.
rows_t wits_mark_rows(const state_t *state);
wits_status wits_give_terrain(wits_world *world, const wits_terrain *terrain);
// The mark has been read.
wits_status wits_store_mark(wits_world *world, uint64_t id, const wits_mark *mark);
wits_status wits_erase_mark(wits_world *world, uint64_t id);

// False if memory runs out (atlas.c).
bool wits_draw_atlas(atlas_store_t *store, const state_t *state);

#endif
