// Building the index of bodies, and searching it.
#include "sense/index.h"

#define SMALLEST_CELL 1.0f

enum { LINE_WORDS = 16 };

// Cells count from the middle of their 32 bits, and those beyond are the outermost.
static uint32_t cell_of(const index_t *index, double meters) {
    double cell = meters * index->cells_per_meter + 0x1p31;
    return (uint32_t)CLAMP(cell, 0, UINT32_MAX);
}

static float across(const index_t *index, wits_vec3 position) {
    return index->z_is_up ? position.y : position.z;
}

// ---- Building

static const uint32_t *column_at(const block_t *block, const variable_t *variable, uint32_t lane) {
    return block->columns + (size_t)variable->place * LANES + lane;
}

static void copy_body(const index_t *index, const perception_t *perception, const block_t *block, uint32_t seat) {
    body_t *body = (body_t *)body_at(index, seat);
    const variable_t *const *facts = perception->facts;
    uint32_t lane = seat % LANES;
    const uint32_t *position = column_at(block, facts[POSITION], lane), *inside = column_at(block, facts[INSIDE], lane),
                   *part_of = column_at(block, facts[PART_OF], lane);
    body->entity = block->seats[lane].entity;
    body->agent = agent_handle(block, seat);
    body->character = block->characters[lane];
    body->inside = inside[0] | (uint64_t)inside[LANES] << 32;
    body->part_of = part_of[0] | (uint64_t)part_of[LANES] << 32;
    body->position = (wits_vec3){float_from_bits(position[0]), float_from_bits(position[LANES]),
                                 float_from_bits(position[(size_t)2 * LANES])};
    float height = float_from_bits(*column_at(block, facts[EYE_HEIGHT], lane));
    body->eye_height = CLAMP(height, -MAX_RANGE, MAX_RANGE);
    body->visibility = float_from_bits(*column_at(block, facts[VISIBILITY], lane));
    body->faction = (uint16_t)apparent_faction(perception, block, lane);
    for (uint32_t i = 0; i < perception->shown.count; i++)
        read_variable(block, lane, perception->shown.items[i].variable,
                      body->shown + perception->shown.items[i].body_offset);
}

// How far the character's senses watch.
static float reach_of(const perception_t *perception, const character_t *character) {
    float reach = 0;
    for (uint32_t i = 0; character->tree && i < perception->senses.count; i++) {
        const sense_t *sense = perception->senses.items[i];
        float range = float_from_bits(character->parameters[sense->acuity + offsetof(acuity_t, range) / 4]);
        if (sense->kind != HEARING) reach = MAX(reach, MIN(range, MAX_RANGE));
    }
    return reach;
}

typedef struct survey_t {
    float low[2], high[2];
    double reaches;
    uint32_t watchers;
} survey_t;

static survey_t copy_bodies(index_t *index, const state_t *state, const perception_t *perception) {
    survey_t survey = {{FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX}, 0, 0};
    uint32_t character = NONE;
    float reach = 0;
    for (uint32_t number = 0; number < state->count.blocks; number++) {
        const block_t *block = state->blocks.items[number];
        for (uint64_t lanes = block->alive; lanes; lanes &= lanes - 1) {
            uint32_t lane = lowest_bit(lanes);
            const body_t *body = body_at(index, number * LANES + lane);
            copy_body(index, perception, block, number * LANES + lane);
            float plane[2] = {body->position.x, across(index, body->position)};
            for (uint32_t i = 0; i < 2; i++) {
                survey.low[i] = MIN(survey.low[i], plane[i]);
                survey.high[i] = MAX(survey.high[i], plane[i]);
            }
            if (character != block->characters[lane])
                reach = reach_of(perception, state->program->characters.items[character = block->characters[lane]]);
            survey.reaches += reach;
            survey.watchers += reach > 0;
        }
    }
    return survey;
}

// A cell is as wide as the mean reach, so that most searches read three runs of spots.
static void choose_grid(index_t *index, const survey_t *survey, uint32_t agents) {
    double cell = survey->watchers ? survey->reaches / survey->watchers : 10;
    index->cells_per_meter = 1 / MAX(cell, SMALLEST_CELL);
    uint32_t sides[2] = {1, 1};
    for (uint32_t i = 0; i < 2 && agents; i++) {
        while (sides[i] <= cell_of(index, survey->high[i]) - cell_of(index, survey->low[i]) && sides[i] < agents)
            sides[i] *= 2;
    }
    while ((uint64_t)sides[0] * sides[1] > 2 * (uint64_t)agents + 1) sides[sides[1] > sides[0]] /= 2;
    index->columns = sides[0];
    index->rows = sides[1];
}

// A counting sort. Each start is counted two places on, and is moved back by the summing and by the placing.
static void sort_spots(index_t *index, const state_t *state) {
    uint32_t *starts = index->starts.items, cells = index->columns * index->rows;
    memset(starts, 0, (cells + 2) * sizeof *starts);
    for (uint32_t number = 0; number < state->count.blocks; number++) {
        for (uint64_t lanes = lanes_with_bodies(state, state->blocks.items[number]); lanes; lanes &= lanes - 1) {
            uint32_t seat = number * LANES + lowest_bit(lanes);
            wits_vec3 position = body_at(index, seat)->position;
            uint32_t row = cell_of(index, across(index, position)) & (index->rows - 1);
            index->cells.items[seat] = row * index->columns + (cell_of(index, position.x) & (index->columns - 1));
            starts[index->cells.items[seat] + 2]++;
        }
    }
    for (uint32_t i = 2; i < cells + 2; i++) starts[i] += starts[i - 1];
    for (uint32_t number = 0; number < state->count.blocks; number++) {
        for (uint64_t lanes = lanes_with_bodies(state, state->blocks.items[number]); lanes; lanes &= lanes - 1) {
            uint32_t seat = number * LANES + lowest_bit(lanes);
            index->spots.items[starts[index->cells.items[seat] + 1]++] =
                (located_t){body_at(index, seat)->position, seat};
        }
    }
}

bool wits_build_index(index_t *index, const state_t *state, const perception_t *perception, bool z_is_up) {
    const wits_allocator *allocator = &state->allocator;
    size_t seats = (size_t)state->count.blocks * LANES;
    index->z_is_up = z_is_up;
    index->stride = (uint32_t)align_up(sizeof(body_t) / 4 + perception->shown_words, LINE_WORDS);
    index->up = z_is_up ? (wits_vec3){0, 0, 1} : (wits_vec3){0, 1, 0};
    if (!ARRAY_RESERVE(allocator, index->memory, seats * index->stride + LINE_WORDS) ||
        !ARRAY_RESERVE(allocator, index->cells, seats) ||
        !ARRAY_RESERVE(allocator, index->spots, seats + SEARCH_BATCH) ||
        !ARRAY_RESERVE(allocator, index->starts, 2 * seats + 3))
        return false;
    index->bodies = index->memory.items + (0 - (uintptr_t)index->memory.items / 4) % LINE_WORDS;
    survey_t survey = copy_bodies(index, state, perception);
    choose_grid(index, &survey, state->count.agents);
    sort_spots(index, state);
    return true;
}

void wits_free_index(index_t *index, const wits_allocator *allocator) {
    ARRAY_FREE(allocator, index->memory);
    ARRAY_FREE(allocator, index->spots);
    ARRAY_FREE(allocator, index->starts);
    ARRAY_FREE(allocator, index->cells);
}

// ---- Searching

// How many cells a search spans, of the `side` that there are, and which is its first.
static uint32_t span_of(const index_t *index, float center, float radius, uint32_t side, uint32_t *first) {
    double reach = radius * 1.001; // so that no rounding in the test of distance admits one beyond these cells
    uint32_t low = cell_of(index, center - reach), more = cell_of(index, center + reach) - low;
    *first = low & (side - 1);
    return MIN(more, side - 1) + 1;
}

void wits_begin_search(search_t *search, const index_t *index, wits_vec3 center, float radius) {
    search->index = index;
    search->center = center;
    search->radius_squared = radius * radius;
    search->width = span_of(index, center.x, radius, index->columns, &search->column);
    search->rows_left = span_of(index, across(index, center), radius, index->rows, &search->row);
    search->at = search->end = search->wrapped_end = 0;
}

// Only the start of its first three runs, which is most of a usual search.
void wits_prefetch_search(const index_t *index, wits_vec3 center, float radius) {
    uint32_t column = cell_of(index, center.x - radius) & (index->columns - 1);
    uint32_t row = cell_of(index, across(index, center) - radius);
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t start = index->starts.items[((row + i) & (index->rows - 1)) * index->columns + column];
        for (uint32_t spot = 0; spot <= 8; spot += 4) PREFETCH(index->spots.items + start + spot);
    }
}

// False when there are no more spots to look at.
static bool next_run(search_t *search) {
    const index_t *index = search->index;
    if (search->wrapped_end) {
        search->at = index->starts.items[(size_t)((search->row - 1) & (index->rows - 1)) * index->columns];
        search->end = search->wrapped_end;
        search->wrapped_end = 0;
        return true;
    }
    if (!search->rows_left) return false;
    search->rows_left--;
    const uint32_t *starts = index->starts.items + (size_t)(search->row++ & (index->rows - 1)) * index->columns;
    uint32_t end = search->column + search->width;
    search->at = starts[search->column];
    search->end = starts[MIN(end, index->columns)];
    if (end > index->columns) search->wrapped_end = starts[end - index->columns];
    return true;
}

bool wits_search_on(search_t *search) {
    const located_t *spots = search->index->spots.items;
    wits_vec3 center = search->center;
    float limit = search->radius_squared;
    uint32_t count = 0;
    while (count < SEARCH_BATCH && (search->at < search->end || next_run(search))) {
        uint32_t at = search->at, end = MIN(search->end, at + SEARCH_BATCH - count);
        // No branch, as whether the next one is in range is anybody's guess.
        for (search->at = end; at < end; at++) {
            wits_vec3 offset = vec3_subtract(spots[at].position, center);
            search->seats[count] = spots[at].seat;
            count += vec3_dot(offset, offset) <= limit;
        }
    }
    search->count = count;
    return count != 0;
}
