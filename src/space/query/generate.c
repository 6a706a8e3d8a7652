// Making a query's candidates, and putting them on the ground.
#include "move/walk.h"
#include "nav/mesh.h"
#include "space/query/search.h"
#include "space/regions/regions.h"

enum { BATCH = 512 };

// Spots gather here, so that rows are added many at a time.
typedef struct generator_t {
    inquiry_t *search;
    uint32_t source, facings, count;
    const terrain_spot_t *spots[BATCH]; // the atlas's, or the points below
    terrain_spot_t points[BATCH];
} generator_t;

static wits_vec3 direction_at(const inquiry_t *search, uint32_t index, uint32_t count) {
    float angle = FULL_TURN * (float)index / (float)count;
    return from_upright(search->up, (wits_vec3){wits_cos(angle), 0, wits_sin(angle)});
}

static void flush(generator_t *generator) {
    inquiry_t *search = generator->search;
    uint32_t facings = generator->facings, count = generator->count * facings, source = generator->source;
    const terrain_spot_t *const *next = generator->spots, *const *end = next + generator->count;
    generator->count = 0;
    candidate_t *candidate = wits_add_candidates(search, &count), *first = candidate;
    if (!candidate) return;
    size_t words = search->query->row_words;
    uint64_t owner = search->owner;
    for (uint32_t i = 0, turn = 0; next < end && i < count; i++, candidate = row_after(candidate, words)) {
        const terrain_spot_t *spot = *next;
        uint32_t cover = spot->cover.low | (uint32_t)spot->cover.high << 16;
        *candidate = (candidate_t){owner,
                                   .position = stored_vec3(spot->position),
                                   .facing = stored_vec3(spot->facing),
                                   .cost = UNPRICED,
                                   .cover = spot->cell == NONE ? UNKNOWN_COVER : cover,
                                   .source = source,
                                   .standing = STANDING_OPEN};
        // A row has an even number of words.
        for (float *share = shares_of(candidate); share < (float *)row_after(candidate, words); share += 2)
            share[0] = share[1] = UNTESTED;
        if (++turn == facings) turn = 0, next++;
    }
    for (uint32_t i = 0; search->attempt->facings && i < count; i++, first = row_after(first, words))
        first->facing = stored_vec3(direction_at(search, i % facings, facings));
}

static void add_point(generator_t *generator, wits_vec3 position) {
    if (!is_within_bounds(position)) return;
    generator->points[generator->count] = (terrain_spot_t){position, .cell = NONE};
    generator->spots[generator->count] = &generator->points[generator->count];
    if (++generator->count == BATCH) flush(generator);
}

// ---- The generators

static void add_spots(generator_t *generator, const source_t *source, wits_vec3 center, float radius) {
    inquiry_t *search = generator->search;
    const atlas_t *atlas = wits_atlas_of(search->think->world);
    const uint32_t *areas = source->list ? words_from(search, source->list) : NULL;
    if (areas && !*areas) return;
    spot_walk_t walk = wits_walk_spots(
        atlas, &(spot_filter_t){center, radius, areas ? areas + 1 : NULL, areas ? *areas : 0, source->hints});
    while (!search->progress->was_cut_short && (generator->count = wits_next_spots(&walk, generator->spots, BATCH)))
        flush(generator);
}

static void add_ring(generator_t *generator, wits_vec3 center, float radius, int32_t count) {
    count = MIN(count, MAX_CANDIDATES + 1);
    for (int32_t i = 0; i < count; i++) {
        wits_vec3 direction = direction_at(generator->search, (uint32_t)i, (uint32_t)count);
        add_point(generator, vec3_add(center, vec3_scale(direction, radius)));
    }
}

static void add_grid(generator_t *generator, wits_vec3 center, float radius, float spacing) {
    spacing = MAX(spacing, radius / MAX_GRID_STEPS);
    int32_t steps = spacing > 0 ? (int32_t)(radius / spacing) : 0;
    for (int32_t row = -steps; row <= steps; row++) {
        for (int32_t column = -steps; column <= steps; column++) {
            wits_vec3 offset = {(float)column * spacing, 0, (float)row * spacing};
            if (vec3_length(offset) <= radius)
                add_point(generator, vec3_add(center, from_upright(generator->search->up, offset)));
        }
    }
}

// How far a walk of that cost can lead, on the agent's cheapest ground.
static float range_of_walk(const inquiry_t *search, float cost) {
    const think_t *think = search->think;
    wits_nav_filter filter = wits_filter_of(moving_of(think->state->program), think->machine.parameters);
    float range = cost;
    for (uint32_t i = 0; i < WITS_NAV_SURFACES; i++) {
        if (filter.costs[i] > 0) range = MAX(range, cost / filter.costs[i]);
    }
    return range;
}

static void run_source(generator_t *generator, const source_t *source) {
    inquiry_t *search = generator->search;
    wits_vec3 center = load_vec3(words_from(search, source->center));
    float radius = float_from(search, source->radius);
    radius = CLAMP(source->is_walk ? range_of_walk(search, radius) : radius, 0, 1e9f);
    if (source->kind == SOURCE_GRID || (source->is_walk && !search->terrain)) {
        add_grid(generator, center, radius, float_from(search, source->density));
    } else if (source->kind == SOURCE_SPOTS) {
        add_spots(generator, source, center, radius);
    } else if (source->kind == SOURCE_RING) {
        add_ring(generator, center, radius, (int32_t)*words_from(search, source->density));
    } else if (source->list) {
        const uint32_t *list = words_from(search, source->list);
        for (size_t i = 0; i < *list; i++) add_point(generator, load_vec3(list + 1 + 3 * i));
    } else {
        add_point(generator, center);
    }
    flush(generator);
}

void wits_generate(inquiry_t *search) {
    const attempt_t *attempt = search->attempt;
    int32_t facings = attempt->facings ? (int32_t)*words_from(search, attempt->facings) : 1;
    generator_t generator;
    generator.search = search;
    generator.facings = (uint32_t)CLAMP(facings, 1, MAX_FACINGS);
    generator.count = 0;
    for (generator.source = 0; generator.source < attempt->sources.count; generator.source++)
        run_source(&generator, &attempt->sources.items[generator.source]);
    search->work += search->count / ROWS_PER_UNIT;
}

// ---- Placing

// A ring or a grid is level, and the ground may rise or fall by half a meter in each that it is from the middle.
static bool put_on_ground(inquiry_t *search, candidate_t *candidate, const source_t *source) {
    wits_vec3 asked = candidate->position, center = load_vec3(words_from(search, source->center));
    float rise = source->kind == SOURCE_POINTS ? 0 : vec3_distance(asked, center) / 2;
    wits_nav_point point;
    search->work += GROUND_WORK;
    if (!wits_find_ground(search->think->world, search->layer, asked, MAX(search->reach, rise), &point)) return false;
    wits_vec3 shift = to_upright(search->up, vec3_subtract(point.position, asked));
    if (vec3_length((wits_vec3){shift.x, 0, shift.z}) > MAX(search->reach, fabsf(shift.y))) return false;
    candidate->position = stored_vec3(point.position);
    return true;
}

bool wits_is_within_limits(inquiry_t *search, wits_vec3 position) {
    const uint32_t *areas = search->query->areas ? words_from(search, search->query->areas) : NULL;
    if (areas && *areas && !wits_is_in_areas(wits_atlas_of(search->think->world), position, areas + 1, *areas))
        return false;
    return wits_in_corridor(search->think, position);
}

static bool gives_ground(const inquiry_t *search, const source_t *source) {
    return source->kind == SOURCE_SPOTS && search->terrain;
}

static void place(inquiry_t *search, candidate_t *candidate) {
    const attempt_t *attempt = search->attempt;
    const source_t *source = &attempt->sources.items[MIN(candidate->source, attempt->sources.count - 1)];
    if (!gives_ground(search, source) && !put_on_ground(search, candidate, source))
        candidate->standing = STANDING_OFF_GROUND;
    else if (search->is_confined && !wits_is_within_limits(search, candidate->position))
        candidate->standing = STANDING_OUT_OF_BOUNDS;
    if (attempt->toward) {
        wits_vec3 offset = vec3_subtract(load_vec3(words_from(search, attempt->toward)), candidate->position);
        candidate->facing = stored_vec3(wits_level_direction(search->up, offset));
    }
}

uint32_t wits_place_candidates(inquiry_t *search, uint32_t first, uint32_t quota) {
    const attempt_t *attempt = search->attempt;
    bool are_in_place = !search->is_confined && !attempt->toward;
    for (uint32_t i = 0; i < attempt->sources.count; i++)
        are_in_place &= gives_ground(search, &attempt->sources.items[i]);
    if (are_in_place) {
        uint32_t count = MIN(search->count - first, quota - search->work);
        search->work += count;
        return first + count;
    }
    uint32_t end = first;
    for (; end < search->count && search->work < quota; search->work++) place(search, candidate_at(search, end++));
    return end;
}
