// Gathers a world's positions and zones from their three sources, and finds them again.
#include "base/vec3.h"
#include "space/annotations/keeping.h"

// In meters: a point this close to a placed position is at it.
#define AT_POSITION 0.5f

// ---- Gathering

// One of the game's that a new terrain has left off the ground is passed over.
static void add_spot(atlas_store_t *store, const wits_mark *mark, uint32_t area) {
    terrain_spot_t *spot = &store->placed.items[store->placed.count];
    if (mark->radius > 0 || !wits_place_spot(store->terrain, mark, spot)) return;
    spot->area = (uint16_t)area;
    store->placed.count++;
}

static void add_zone(atlas_store_t *store, zone_t zone) {
    if (zone.radius > 0 && zone.area != ANYWHERE) store->zones.items[store->zones.count++] = zone;
}

static void gather_fixed_spots(atlas_store_t *store, const wits_program *program) {
    const annotations_t *annotations = annotations_of(program);
    const wits_terrain *terrain = store->terrain;
    store->placed.count = terrain ? terrain->placed_count : 0;
    for (uint32_t i = 0; terrain && i < terrain->placed_count; i++) {
        store->placed.items[i] = terrain->marks[i].spot;
        store->placed.items[i].area = (uint16_t)wits_area_by_key(program, terrain->marks[i].area_key);
    }
    for (uint32_t i = 0; i < annotations->marks.count; i++)
        add_spot(store, &annotations->marks.items[i].mark, annotations->marks.items[i].area);
    store->fixed_count = store->placed.count;
}

static void gather_game_spots(atlas_store_t *store, const wits_program *program, const mark_row_t *rows,
                              uint32_t count) {
    store->placed.count = store->fixed_count;
    for (uint32_t i = 0; i < count; i++) {
        const mark_row_t *row = &rows[i];
        wits_mark mark = {.hints = row->hints, .position = row->position, row->facing, row->radius};
        add_spot(store, &mark, wits_area_by_key(program, row->area_key));
    }
}

static void gather_zones(atlas_store_t *store, const wits_program *program, const mark_row_t *rows, uint32_t count) {
    const annotations_t *annotations = annotations_of(program);
    const wits_terrain *terrain = store->terrain;
    store->zones.count = 0;
    for (uint32_t i = terrain ? terrain->placed_count : 0; terrain && i < terrain->mark_count; i++) {
        const terrain_mark_t *mark = &terrain->marks[i];
        add_zone(store, (zone_t){mark->spot.position, mark->radius, wits_area_by_key(program, mark->area_key)});
    }
    for (uint32_t i = 0; i < annotations->marks.count; i++) {
        const written_mark_t *written = &annotations->marks.items[i];
        add_zone(store, (zone_t){written->mark.position, written->mark.radius, written->area});
    }
    for (uint32_t i = 0; i < count; i++)
        add_zone(store, (zone_t){rows[i].position, rows[i].radius, wits_area_by_key(program, rows[i].area_key)});
}

static uint64_t hash_rows(uint64_t hash, const mark_row_t *rows, uint32_t count, bool zones) {
    for (uint32_t i = 0; i < count; i++) {
        if ((rows[i].radius > 0) == zones) hash = wits_hash_bytes(hash, &rows[i], sizeof *rows) | 1;
    }
    return hash;
}

bool wits_draw_atlas(atlas_store_t *store, const state_t *state) {
    const annotations_t *annotations = annotations_of(state->program);
    const wits_terrain *terrain = store->terrain;
    rows_t rows = wits_mark_rows(state);
    size_t most = (size_t)(terrain ? terrain->mark_count : 0) + annotations->marks.count + rows.count;
    store->atlas = (atlas_t){0};
    if (!ARRAY_RESERVE(&state->allocator, store->placed, most) || !ARRAY_RESERVE(&state->allocator, store->zones, most))
        return false;
    uint64_t fixed_key = terrain ? hash_word(annotations->digest, terrain->digest) | 1 : annotations->digest;
    uint64_t game_key = hash_rows(fixed_key, rows.items, rows.count, false);
    if (fixed_key != store->fixed_key) gather_fixed_spots(store, state->program);
    if (game_key != store->game_key) gather_game_spots(store, state->program, rows.items, rows.count);
    gather_zones(store, state->program, rows.items, rows.count);
    store->fixed_key = fixed_key;
    store->game_key = game_key;
    store->atlas = (atlas_t){.terrain = terrain,
                             .placed = store->placed.items,
                             .zones = store->zones.items,
                             .placed_count = store->placed.count,
                             .zone_count = store->zones.count,
                             .spot_count = store->placed.count + (terrain ? terrain->spot_count : 0),
                             .generated_hints = ALL_HINTS,
                             .digest = hash_rows(game_key, rows.items, rows.count, true)};
    for (uint32_t i = 0; i < store->placed.count; i++)
        store->atlas.generated_hints &= ~(uint32_t)store->placed.items[i].hints;
    return true;
}

const atlas_t *wits_atlas_of(const wits_world *world) {
    static const atlas_t empty = {0};
    const atlas_store_t *store = atlas_store_of(world);
    return store ? &store->atlas : &empty;
}

// ---- Finding

static bool is_listed(uint32_t area, const uint32_t *areas, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (areas[i] == area) return true;
    }
    return false;
}

static bool is_within(wits_vec3 point, wits_vec3 center, float radius) {
    wits_vec3 offset = vec3_subtract(point, center);
    return radius >= 0 && vec3_dot(offset, offset) <= radius * radius;
}

static bool is_in_zones(const atlas_t *atlas, wits_vec3 point, const uint32_t *areas, uint32_t count) {
    for (uint32_t i = 0; i < atlas->zone_count; i++) {
        const zone_t *zone = &atlas->zones[i];
        if (is_within(point, zone->center, zone->radius) && is_listed(zone->area, areas, count)) return true;
    }
    return false;
}

bool wits_is_in_areas(const atlas_t *atlas, wits_vec3 point, const uint32_t *areas, uint32_t count) {
    if (!count || is_listed(ANYWHERE, areas, count) || is_in_zones(atlas, point, areas, count)) return true;
    for (uint32_t i = 0; i < atlas->placed_count; i++) {
        const terrain_spot_t *spot = &atlas->placed[i];
        if (is_within(point, spot->position, AT_POSITION) && is_listed(spot->area, areas, count)) return true;
    }
    return false;
}

static squares_t squares_of_areas(const atlas_t *atlas, const uint32_t *areas, uint32_t count) {
    squares_t all = {NONE, 0, NONE, 0};
    for (uint32_t i = 0; i < atlas->zone_count; i++) {
        const zone_t *zone = &atlas->zones[i];
        if (!is_listed(zone->area, areas, count)) continue;
        squares_t its = wits_squares_near(&atlas->terrain->lattice, zone->center, zone->radius);
        all = (squares_t){MIN(all.west, its.west), MAX(all.east, its.east), MIN(all.north, its.north),
                          MAX(all.south, its.south)};
    }
    return all;
}

spot_walk_t wits_walk_spots(const atlas_t *atlas, const spot_filter_t *filter) {
    spot_walk_t walk = {atlas, *filter, .run = atlas->placed, .run_count = atlas->placed_count, .run_hints = ALL_HINTS};
    if (is_listed(ANYWHERE, filter->areas, filter->area_count)) walk.filter.area_count = 0;
    if (!atlas->terrain) return walk;
    squares_t near = wits_squares_near(&atlas->terrain->lattice, filter->center, filter->radius);
    squares_t zoned = walk.filter.area_count ? squares_of_areas(atlas, filter->areas, filter->area_count) : near;
    near = (squares_t){MAX(near.west, zoned.west), MIN(near.east, zoned.east), MAX(near.north, zoned.north),
                       MIN(near.south, zoned.south)};
    if (near.west < near.east && near.north < near.south) walk.squares = near;
    return walk;
}

// The spots of a row of squares are consecutive.
static bool begin_row(spot_walk_t *walk) {
    const wits_terrain *terrain = walk->atlas->terrain;
    squares_t *squares = &walk->squares;
    for (; !walk->run_count && squares->north < squares->south; squares->north++) {
        const uint32_t *firsts = terrain->first_spots + (size_t)squares->north * terrain->lattice.width;
        walk->run_count = firsts[squares->east] - firsts[squares->west];
        if (walk->run_count) walk->run = terrain->spots + firsts[squares->west];
        walk->run_hints = walk->atlas->generated_hints;
    }
    return walk->run_count;
}

static bool is_wanted(const spot_walk_t *walk, const terrain_spot_t *spot) {
    const spot_filter_t *filter = &walk->filter;
    if (filter->hints && !(filter->hints & walk->run_hints & spot->hints)) return false;
    return !filter->area_count || is_listed(spot->area, filter->areas, filter->area_count) ||
           is_in_zones(walk->atlas, spot->position, filter->areas, filter->area_count);
}

// Looks at so many of the run. Neither loop branches on the answer, which is hard to foresee.
static uint32_t take_from_run(spot_walk_t *walk, uint32_t count, const terrain_spot_t **found) {
    const spot_filter_t filter = walk->filter;
    uint32_t near = 0, wanted = 0;
    for (const terrain_spot_t *spot = walk->run, *end = spot + count; spot < end; spot++) {
        found[near] = spot;
        near += is_within(spot->position, filter.center, filter.radius);
    }
    walk->run += count;
    walk->run_count -= count;
    if (!filter.hints && !filter.area_count) return near;
    for (uint32_t i = 0; i < near; i++) {
        found[wanted] = found[i];
        wanted += is_wanted(walk, found[i]);
    }
    return wanted;
}

uint32_t wits_next_spots(spot_walk_t *walk, const terrain_spot_t **found, uint32_t capacity) {
    uint32_t count = 0;
    while (count < capacity && begin_row(walk))
        count += take_from_run(walk, MIN(walk->run_count, capacity - count), found + count);
    return count;
}
