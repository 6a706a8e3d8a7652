// Generates the assault's country from a seed.
#include "country.h"

#include <stdlib.h>

#define CELL_WIDTH 25.0f
#define CELL_DEPTH 30.0f
#define JITTER 7.0f
// The defenders have chosen a place with a field of fire.
#define CLEARING 220.0f

enum { BRIDGES = 3, TOWNS = 5, LATTICE = 16 };

// In meters a second.
static const float speeds[MOBILITIES][ARENA_SURFACES] = {
    [FOOT] = {[ARENA_ROAD] = 1.6f, [ARENA_FIELD] = 1.4f, [ARENA_HILL] = 1.0f, [ARENA_WOODS] = 1.0f},
    [WHEELS] = {[ARENA_ROAD] = 12, [ARENA_FIELD] = 3, [ARENA_HILL] = 1.5f},
    [TRACKS] = {[ARENA_ROAD] = 9, [ARENA_FIELD] = 6, [ARENA_HILL] = 3, [ARENA_WOODS] = 1.5f},
};

typedef struct cell_t {
    int32_t column, row;
} cell_t;

// Each is opposite the one four places on.
static const cell_t neighbors[8] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};

static uint32_t index_of(cell_t cell) {
    return (uint32_t)(cell.row * COLUMNS + cell.column);
}

static int32_t roll_between(uint64_t *random, int32_t least, int32_t most) {
    return least + (int32_t)roll_below(random, (uint32_t)(most - least + 1));
}

// ---- The land

typedef struct noise_t {
    float values[LATTICE][LATTICE];
} noise_t;

static void roll_noise(noise_t *noise, uint64_t *random) {
    for (uint32_t i = 0; i < LATTICE * LATTICE; i++) noise->values[i / LATTICE][i % LATTICE] = roll(random);
}

static float blend(float from, float to, float share) {
    return from + (to - from) * share * share * (3 - 2 * share);
}

// From 0 to 1, in patches of about `size` meters.
static float noise_at(const noise_t *noise, wits_vec3 position, float size) {
    float x = position.x / size, z = position.z / size;
    uint32_t column = (uint32_t)x, row = (uint32_t)z, left = column % LATTICE, right = (column + 1) % LATTICE;
    const float *north = noise->values[row % LATTICE], *south = noise->values[(row + 1) % LATTICE];
    x -= (float)column;
    return blend(blend(north[left], north[right], x), blend(south[left], south[right], x), z - (float)row);
}

static bool is_patch(const noise_t *noise, wits_vec3 position, float size, float above) {
    return 0.75f * noise_at(noise, position, size) + 0.25f * noise_at(noise, position, size / 2.7f) > above;
}

static void scatter_waypoints(country_t *country, uint64_t *random) {
    for (uint32_t row = 0; row < ROWS; row++) {
        for (uint32_t column = 0; column < COLUMNS; column++) {
            wits_vec3 *position = &country->positions[row * COLUMNS + column];
            position->x = ((float)column + 0.5f) * CELL_WIDTH + (2 * roll(random) - 1) * JITTER;
            position->z = ((float)row + 0.5f) * CELL_DEPTH + (2 * roll(random) - 1) * JITTER;
        }
    }
}

static void cover_land(country_t *country, uint64_t *random) {
    noise_t woods, hills;
    roll_noise(&woods, random);
    roll_noise(&hills, random);
    for (uint32_t i = 0; i < CELLS; i++) {
        wits_vec3 position = country->positions[i];
        bool is_wooded =
            is_patch(&woods, position, 330, 0.63f) && distance_between(position, country->objective) > CLEARING;
        country->land[i] = is_wooded ? ARENA_WOODS : is_patch(&hills, position, 520, 0.66f) ? ARENA_HILL : ARENA_FIELD;
    }
}

// It runs from north to south, two cells wide, and shifts by at most one in a row, so that no link leaps it. `banks`
// gets the column of its west side in each row.
static void run_river(country_t *country, uint64_t *random, int32_t *banks) {
    float middle = (float)roll_between(random, 72, 84), bend = FULL_TURN * roll(random);
    float ripple = FULL_TURN * roll(random);
    for (int32_t row = 0; row < ROWS; row++) {
        banks[row] =
            (int32_t)(middle + 7 * wits_sin(bend + 0.06f * (float)row) + 2 * wits_sin(ripple + 0.21f * (float)row));
        uint32_t west = index_of((cell_t){banks[row], row});
        country->land[west] = country->land[west + 1] = ARENA_WATER;
    }
}

// ---- The roads

static cell_t pave(country_t *country, cell_t from, cell_t to) {
    int32_t across = to.column - from.column, down = to.row - from.row;
    int32_t steps = abs(across) > abs(down) ? abs(across) : abs(down);
    cell_t last = from;
    for (int32_t step = 1; step <= steps; step++) {
        cell_t next = {from.column + across * step / steps, from.row + down * step / steps};
        for (uint32_t way = 0; way < 8; way++) {
            if (last.column + neighbors[way].column != next.column || last.row + neighbors[way].row != next.row)
                continue;
            country->roads[index_of(last)] |= (uint8_t)(1 << way);
            country->roads[index_of(next)] |= (uint8_t)(1 << (way + 4) % 8);
        }
        last = next;
    }
    return to;
}

// Three roads run from west to east, each over a bridge and through towns, and lanes join those from north to south.
static void lay_roads(country_t *country, uint64_t *random, const int32_t *banks) {
    static const int32_t columns[TOWNS] = {14, 48, 108, 130, 154};
    cell_t towns[BRIDGES][TOWNS];
    for (int32_t road = 0; road < BRIDGES; road++) {
        int32_t row = 18 + 32 * road + roll_between(random, -7, 7);
        cell_t last = {0, row};
        for (uint32_t i = 0; i < TOWNS; i++) {
            cell_t *town = &towns[road][i];
            town->column = columns[i] + roll_between(random, -5, 5);
            town->row = row + roll_between(random, -8, 8);
            if (last.column < banks[row] && town->column > banks[row]) {
                last = pave(country, last, (cell_t){banks[row] - 6, row});
                last = pave(country, last, (cell_t){banks[row] + 7, row});
            }
            last = pave(country, last, *town);
            if (road && (i == 0 || i == 2 || roll(random) < 0.4f)) pave(country, towns[road - 1][i], *town);
        }
        pave(country, last, (cell_t){COLUMNS - 1, last.row});
    }
}

// ---- The graph

static uint32_t link_cell(const country_t *country, cell_t cell, wits_waypoint_link *links) {
    uint32_t count = 0, from = index_of(cell);
    for (uint32_t way = 0; way < 4; way++) {
        cell_t other = {cell.column + neighbors[way].column, cell.row + neighbors[way].row};
        if (other.column < 0 || other.column >= COLUMNS || other.row >= ROWS) continue;
        uint32_t to = index_of(other);
        uint32_t worse = country->land[from] > country->land[to] ? country->land[from] : country->land[to];
        links[count++] =
            (wits_waypoint_link){from, to, .surface = country->roads[from] >> way & 1 ? ARENA_ROAD : worse};
    }
    return count;
}

static wits_status make_graph(country_t *country, const wits_allocator *allocator, wits_error *error) {
    wits_waypoint_link *links = malloc(sizeof *links * 4 * CELLS);
    if (!links) return OUT_OF_MEMORY(error);
    wits_waypoints_desc desc = {.size = sizeof desc,
                                .waypoint_count = CELLS,
                                .mobility_count = MOBILITIES,
                                .surface_count = ARENA_SURFACES,
                                .positions = country->positions,
                                .links = links,
                                .speeds = (const float *)speeds};
    for (int32_t i = 0; i < CELLS; i++)
        desc.link_count += link_cell(country, (cell_t){i % COLUMNS, i / COLUMNS}, links + desc.link_count);
    wits_status status = wits_waypoints_create(&desc, allocator, &country->graph, error);
    free(links);
    return status;
}

wits_status arena_make_country(country_t *country, uint64_t seed, const wits_allocator *allocator, wits_error *error) {
    uint64_t random = seed;
    int32_t banks[ROWS];
    scatter_waypoints(country, &random);
    int32_t column = roll_between(&random, 136, 143), row = roll_between(&random, 28, 72);
    country->objective = country->positions[index_of((cell_t){column, row})];
    cover_land(country, &random);
    run_river(country, &random, banks);
    lay_roads(country, &random, banks);
    return make_graph(country, allocator, error);
}

// ---- Asking

arena_surface_t arena_land_at(const country_t *country, wits_vec3 position) {
    cell_t cell = {(int32_t)lesser(greater(position.x / CELL_WIDTH, 0), COLUMNS - 1),
                   (int32_t)lesser(greater(position.z / CELL_DEPTH, 0), ROWS - 1)};
    return (arena_surface_t)country->land[index_of(cell)];
}

static wits_vec3 find_nearest(const country_t *country, wits_vec3 position, bool needs_road) {
    wits_vec3 nearest = position;
    float least = INFINITY;
    for (uint32_t i = 0; i < CELLS; i++) {
        if ((needs_road && !country->roads[i]) || country->land[i] == ARENA_WATER) continue;
        float distance = distance_between(position, country->positions[i]);
        if (distance >= least) continue;
        least = distance;
        nearest = country->positions[i];
    }
    return nearest;
}

wits_vec3 arena_nearest_road(const country_t *country, wits_vec3 position) {
    return find_nearest(country, position, true);
}

wits_vec3 arena_nearest_land(const country_t *country, wits_vec3 position) {
    return find_nearest(country, position, false);
}
