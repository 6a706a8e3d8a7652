// Gives each polygon the floor's height at every cell under it, so that a polygon can span stairs and hills.
//
// A column may hold several storeys. The right one is found by walking over the ground from the polygon's own corners,
// without leaving its footprint.
#include "nav/bake/stages.h"

typedef struct cell_visit_t {
    uint16_t x, z;
    uint32_t cell;
} cell_visit_t;

// The cells under one polygon, with the margin that blending between cell centers reads.
typedef struct height_patch_t {
    bump_t *scratch;
    const voxel_grid_t *grid;
    const open_ground_t *ground;
    uint32_t z, row_count, cell_count;
    height_row_t *rows; // first_sample counts from the patch's start
    float *tops;        // negative until known
    cell_visit_t *queue;
    uint32_t queued, capacity;
} height_patch_t;

// How freely a walk spreads. Each kind fills only what the one before could not reach, because a straightened wall
// takes in a few cells that were eroded, and with a small radius even some that have no floor.
typedef enum spread_t { OVER_KEPT_CELLS, OVER_ALL_CELLS, OVER_NOTHING } spread_t;

// The westmost and eastmost points of the polygon between two values of z.
static void measure_across(const tile_edge_t *edges, uint32_t count, double south, double north, double *west,
                           double *east) {
    *west = MAX_SIDE;
    *east = 0;
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        flat_t a = {edges[before].x, edges[before].z}, b = {edges[i].x, edges[i].z};
        if (a.z == b.z || MAX(a.z, b.z) < south || MIN(a.z, b.z) > north) continue;
        double x_per_z = (b.x - a.x) / (b.z - a.z);
        double from = a.x + (CLAMP(a.z, south, north) - a.z) * x_per_z;
        double to = a.x + (CLAMP(b.z, south, north) - a.z) * x_per_z;
        *west = MIN(*west, MIN(from, to));
        *east = MAX(*east, MAX(from, to));
    }
}

// No ground lies on the rim of the grid, so the margin is always inside it.
static void lay_out_patch(height_patch_t *patch, const tile_edge_t *edges, uint32_t count) {
    uint32_t south = MAX_SIDE, north = 0;
    for (uint32_t i = 0; i < count; i++) south = MIN(south, edges[i].z), north = MAX(north, edges[i].z);
    patch->z = south - 1;
    patch->row_count = north - south + 2;
    patch->cell_count = patch->queued = 0;
    for (uint32_t i = 0; i < patch->row_count; i++) {
        double center = patch->z + i + 0.5, west, east;
        measure_across(edges, count, center - 1, center + 1, &west, &east);
        uint32_t first = (uint32_t)(west - 0.5), last = (uint32_t)(east + 0.5);
        patch->rows[i] = (height_row_t){(uint16_t)first, (uint16_t)(last - first + 1), patch->cell_count};
        patch->cell_count += patch->rows[i].count;
    }
    if (patch->cell_count >= patch->capacity) {
        patch->capacity = MAX(patch->cell_count, 2 * patch->capacity);
        patch->tops = BUMP_NEW(patch->scratch, float, patch->capacity);
        patch->queue = BUMP_NEW(patch->scratch, cell_visit_t, patch->capacity);
    }
    for (uint32_t i = 0; i < patch->cell_count; i++) patch->tops[i] = -1;
}

static inline void visit(height_patch_t *patch, uint32_t x, uint32_t z, uint32_t cell) {
    if (z - patch->z >= patch->row_count) return;
    const height_row_t *row = &patch->rows[z - patch->z];
    if (x - row->x >= row->count) return;
    float *top = &patch->tops[row->first_sample + x - row->x];
    if (*top >= 0) return;
    *top = MAX(patch->ground->cells[cell].top, 0);
    patch->queue[patch->queued++] = (cell_visit_t){(uint16_t)x, (uint16_t)z, cell};
}

static ALWAYS_INLINE void step(height_patch_t *patch, spread_t spread, uint32_t cell, int direction, uint32_t x,
                               uint32_t z) {
    uint32_t next = spread == OVER_NOTHING ? cell : patch->ground->cells[cell].links[direction];
    if (next != NONE && (spread != OVER_KEPT_CELLS || patch->ground->kinds[next] != NONE)) visit(patch, x, z, next);
}

static ALWAYS_INLINE void walk(height_patch_t *patch, spread_t spread) {
    for (uint32_t at = 0; at < patch->queued && patch->queued < patch->cell_count; at++) {
        cell_visit_t from = patch->queue[at];
        step(patch, spread, from.cell, WEST, from.x - 1u, from.z);
        step(patch, spread, from.cell, EAST, from.x + 1u, from.z);
        step(patch, spread, from.cell, SOUTH, from.x, from.z - 1u);
        step(patch, spread, from.cell, NORTH, from.x, from.z + 1u);
    }
}

// The cell is in one of the four columns that meet at the corner.
static void visit_corner(height_patch_t *patch, const tile_edge_t *edge, uint32_t cell) {
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t x = edge->x - i % 2, z = edge->z - i / 2;
        const uint32_t *starts = &patch->ground->starts[(z - patch->grid->z) * patch->grid->width + x - patch->grid->x];
        if (cell >= starts[0] && cell < starts[1]) visit(patch, x, z, cell);
    }
}

void wits_nav_sample_heights(bump_t *scratch, const voxel_grid_t *grid, const open_ground_t *ground,
                             const uint32_t *corner_cells, tile_t *tile) {
    height_patch_t patch = {scratch, grid, ground, .rows = BUMP_NEW(scratch, height_row_t, grid->depth)};
    ARRAY(height_row_t) rows = {0};
    ARRAY(uint16_t) samples = {0};
    for (uint32_t p = 0; p < tile->polygon_count; p++) {
        tile_polygon_t *polygon = &tile->polygons[p];
        lay_out_patch(&patch, &tile->edges[polygon->first_edge], polygon->edge_count);
        for (uint32_t e = polygon->first_edge; e < polygon->first_edge + polygon->edge_count; e++)
            visit_corner(&patch, &tile->edges[e], corner_cells[e]);
        walk(&patch, OVER_KEPT_CELLS);
        walk(&patch, OVER_ALL_CELLS);
        walk(&patch, OVER_NOTHING);

        float low = FARTHEST, high = 0;
        for (uint32_t i = 0; i < patch.cell_count; i++) low = MIN(low, patch.tops[i]), high = MAX(high, patch.tops[i]);
        polygon->low = low;
        polygon->high = high;
        polygon->first_row = rows.count;
        if (low == high) continue;

        polygon->z = patch.z;
        polygon->row_count = patch.row_count;
        for (uint32_t i = 0; i < patch.row_count; i++) {
            patch.rows[i].first_sample += samples.count;
            BUMP_PUSH(scratch, rows, patch.rows[i]);
        }
        double scale = TOP_SAMPLE / ((double)high - low);
        for (uint32_t i = 0; i < patch.cell_count; i++)
            BUMP_PUSH(scratch, samples, (uint16_t)(((double)patch.tops[i] - low) * scale + 0.5));
    }
    tile->row_count = rows.count;
    tile->rows = rows.items;
    tile->sample_count = samples.count;
    tile->samples = samples.items;
}
