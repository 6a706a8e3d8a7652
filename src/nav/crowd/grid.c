// Sorts a step's bodies into a grid, and finds each one's neighbors there.
#include "base/bytes.h"
#include "nav/crowd/step.h"

// In mean radii. In a packed crowd, the cells next to a body's own then hold all the neighbors that it has room for.
#define CELL_WIDTH 3.5f

enum { SMALLEST_SIDE = 16, MOST_RINGS = SMALLEST_SIDE / 2 - 1 };

static uint32_t side_for(uint32_t bodies) {
    uint32_t side = SMALLEST_SIDE;
    while ((uint64_t)side * side < 2 * (uint64_t)bodies) side *= 2;
    return side;
}

size_t wits_bucket_count(uint32_t bodies) {
    return (size_t)side_for(bodies) * side_for(bodies);
}

// The offset makes truncation round down, and is a whole number of turns round the torus.
static uint32_t cell_at(const crowd_grid_t *grid, float coordinate) {
    return (uint32_t)(int64_t)(coordinate * (double)grid->per_cell + 0x1p44) & (grid->side - 1);
}

static void size_grid(throng_t *throng) {
    const crowd_step_t *step = throng->step;
    double sum = 0;
    float largest = 0;
    throng->body_count = 0;
    for (uint32_t i = 0; i < step->count; i++) {
        if (!throng->unsorted[i].state) continue;
        throng->body_count++;
        sum += throng->unsorted[i].radius;
        largest = MAX(largest, throng->unsorted[i].radius);
    }
    float mean = (float)(sum / MAX(throng->body_count, 1u));
    throng->grid.side = side_for(throng->body_count);
    throng->grid.per_cell = 1 / MAX(MAX(CELL_WIDTH * mean, 3 * largest / MOST_RINGS), 0.01f);
    throng->grid.largest_radius = largest;
}

void wits_sort_bodies(throng_t *throng) {
    size_grid(throng);
    const crowd_grid_t *grid = &throng->grid;
    uint32_t buckets = grid->side * grid->side, count = throng->step->count;
    memset(grid->starts, 0, (buckets + 1) * sizeof *grid->starts);
    for (uint32_t i = 0; i < count; i++) {
        const crowd_body_t *body = &throng->unsorted[i];
        if (!body->state) continue;
        throng->intents[i].bucket = cell_at(grid, body->at.z) * grid->side + cell_at(grid, body->at.x);
        grid->starts[throng->intents[i].bucket]++;
    }
    for (uint32_t i = 0; i < buckets; i++) grid->starts[i + 1] += grid->starts[i];
    for (uint32_t i = count; i--;) {
        const crowd_body_t *body = &throng->unsorted[i];
        if (!body->state) continue;
        uint32_t at = --grid->starts[throng->intents[i].bucket];
        throng->bodies[at] = *body;
        grid->dots[at] = (dot_t){body->at, body->feet, body->head};
    }
}

enum { BATCH = 64 };

// A key is a squared distance's bits, which sort as integers, above the body's index.
typedef struct finds_t {
    dot_t center;
    uint32_t self, count;
    float limit; // squared
    uint64_t keys[BATCH + 1];
} finds_t;

static void keep_nearest(finds_t *finds) {
    uint64_t *keys = finds->keys;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < finds->count; i++) {
        uint64_t key = keys[i];
        // Every slot is visited, as exchanges that need no branch cost less than a guess at where to stop.
        for (uint32_t j = 0; j < kept; j++) {
            uint64_t other = keys[j];
            keys[j] = MIN(other, key);
            key = MAX(other, key);
        }
        if (kept < MAX_NEIGHBORS) keys[kept++] = key;
    }
    finds->count = kept;
}

static ALWAYS_INLINE void scan(const crowd_grid_t *grid, uint32_t first_bucket, uint32_t end_bucket, finds_t *finds) {
    dot_t center = finds->center;
    uint32_t count = finds->count;
    for (uint32_t i = grid->starts[first_bucket], end = grid->starts[end_bucket]; i < end; i++) {
        const dot_t *dot = &grid->dots[i];
        pair_t offset = pair_subtract(dot->at, center.at);
        float squared = pair_dot(offset, offset);
        finds->keys[count] = (uint64_t)float_bits(squared) << 32 | i;
        count += (uint32_t)(squared < finds->limit) & (uint32_t)(dot->feet < center.head) &
                 (uint32_t)(dot->head > center.feet) & (uint32_t)(i != finds->self);
        if (LIKELY(count < BATCH)) continue;
        finds->count = count;
        keep_nearest(finds);
        count = finds->count;
    }
    finds->count = count;
}

static void scan_within(const crowd_grid_t *grid, float distance, finds_t *finds) {
    pair_t at = finds->center.at;
    uint32_t first_x = cell_at(grid, at.x - distance), last_x = cell_at(grid, at.x + distance);
    uint32_t last_z = cell_at(grid, at.z + distance);
    finds->count = 0;
    finds->limit = distance * distance;
    for (uint32_t z = cell_at(grid, at.z - distance);; z = (z + 1) & (grid->side - 1)) {
        uint32_t row = z * grid->side;
        scan(grid, row + first_x, row + (first_x <= last_x ? last_x + 1 : grid->side), finds);
        if (first_x > last_x) scan(grid, row, row + last_x + 1, finds);
        if (z == last_z) break;
    }
}

void wits_find_neighbors(const throng_t *throng, uint32_t index, float reach, neighbors_t *neighbors) {
    const crowd_grid_t *grid = &throng->grid;
    finds_t finds;
    finds.center = grid->dots[index];
    finds.self = index;
    float cell = 1 / grid->per_cell, radius = throng->bodies[index].radius, touching = radius + grid->largest_radius;
    float far = MIN(touching + reach, MOST_RINGS * cell), near = MIN(touching + 1.5f * radius, far);
    // In the thick of a crowd, those who are farther off are hidden anyway.
    scan_within(grid, near, &finds);
    if (finds.count < MAX_NEIGHBORS / 2 && near < far) scan_within(grid, far, &finds);
    keep_nearest(&finds);
    neighbors->count = finds.count;
    for (uint32_t i = 0; i < finds.count; i++) neighbors->bodies[i] = (uint32_t)finds.keys[i];
}
