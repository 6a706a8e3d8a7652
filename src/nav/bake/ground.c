// Finds where an agent can stand: filters the spans, links them, and erodes by the radius.
#include "nav/bake/stages.h"

// A distance in half cells, for which a diagonal step of 3 is close enough.
enum { STRAIGHT_STEP = 2, DIAGONAL_STEP = 3, FAR_FROM_WALLS = UINT16_MAX };

typedef struct span_column_t {
    const voxel_span_t *first, *end;
} span_column_t;

static inline span_column_t column_at(const voxels_t *voxels, uint32_t index) {
    return (span_column_t){&voxels->spans[voxels->starts[index]], &voxels->spans[voxels->starts[index + 1]]};
}

static inline int32_t ceiling_over(const voxel_span_t *span, span_column_t column) {
    return span + 1 < column.end ? span[1].low : OPEN_SKY;
}

// A floor is not spoilt by something low that stands in it.
static inline bool has_walkable_top(const voxel_grid_t *grid, const voxel_span_t *span) {
    return span->footing && span->high - (int32_t)(span->footing >> 32) <= grid->climb;
}

// Nor by something low that hangs just over it, such as a rail or the nose of a stair.
// Returns the kind of that floor, or NONE.
static inline uint32_t find_footing(const voxel_grid_t *grid, const voxel_span_t *span, span_column_t column) {
    if (has_walkable_top(grid, span)) return (uint32_t)span->footing;
    bool is_low = span > column.first && has_walkable_top(grid, span - 1) && span->high - span[-1].high <= grid->climb;
    return is_low ? (uint32_t)span[-1].footing : NONE;
}

// A span may overhang a drop by most of a cell, so one beside a drop is not trusted. Nor is one whose neighbors
// differ from each other by more than a step: it is part of something steep.
static inline bool is_ledge(const voxel_grid_t *grid, const span_column_t around[DIRECTIONS], int32_t floor,
                            int32_t ceiling) {
    int32_t lowest = floor, highest = floor;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        span_column_t column = around[direction];
        int32_t underside = column.first < column.end ? column.first->low : OPEN_SKY;
        if (MIN(ceiling, underside) - floor > grid->height) return true;
        for (const voxel_span_t *span = column.first; span < column.end; span++) {
            int32_t other = span->high, other_ceiling = ceiling_over(span, column);
            if (other > floor + grid->climb) break;
            if (MIN(ceiling, other_ceiling) - MAX(floor, other) <= grid->height) continue;
            lowest = MIN(lowest, other);
            highest = MAX(highest, other);
        }
    }
    return highest - lowest > grid->climb;
}

// The climb is less than the height, so at most one cell of a column can match, and it matches back.
static inline void link_to_column(open_ground_t *ground, const voxel_grid_t *grid, uint32_t index, uint32_t column,
                                  int direction) {
    floor_cell_t *cell = &ground->cells[index];
    for (uint32_t i = ground->starts[column]; i < ground->starts[column + 1]; i++) {
        floor_cell_t *other = &ground->cells[i];
        int32_t low = MIN(cell->floor, other->floor), high = MAX(cell->floor, other->floor);
        if (high - low > grid->climb || MIN(cell->ceiling, other->ceiling) - high < grid->height) continue;
        cell->links[direction] = i;
        other->links[direction ^ 1] = index;
        return;
    }
}

static void add_cells(open_ground_t *ground, const voxel_grid_t *grid, const voxels_t *voxels, uint32_t index) {
    span_column_t column = column_at(voxels, index);
    for (const voxel_span_t *span = column.first; span < column.end; span++) {
        int32_t ceiling = ceiling_over(span, column);
        if (ceiling - span->high <= grid->height) continue;
        uint32_t kind = find_footing(grid, span, column);
        if (kind >> SURFACE_SHIFT >= WITS_NAV_SURFACES) continue;
        const span_column_t around[DIRECTIONS] = {column_at(voxels, index - 1), column_at(voxels, index + 1),
                                                  column_at(voxels, index - grid->width),
                                                  column_at(voxels, index + grid->width)};
        if (is_ledge(grid, around, span->high, ceiling)) continue;
        uint32_t cell = ground->cell_count++;
        ground->cells[cell] = (floor_cell_t){{NONE, NONE, NONE, NONE}, span->top, span->high, (uint16_t)ceiling};
        ground->kinds[cell] = kind;
        link_to_column(ground, grid, cell, index - 1, WEST);
        link_to_column(ground, grid, cell, index - grid->width, SOUTH);
    }
}

open_ground_t wits_nav_find_ground(bump_t *scratch, const voxel_grid_t *grid, const voxels_t *voxels) {
    open_ground_t ground = {.starts = BUMP_NEW(scratch, uint32_t, grid->width * grid->depth + 1)};
    ground.cells = BUMP_NEW(scratch, floor_cell_t, voxels->count);
    ground.kinds = BUMP_NEW(scratch, uint32_t, voxels->count);
    for (uint32_t z = 0, index = 0; z < grid->depth; z++) {
        for (uint32_t x = 0; x < grid->width; x++, index++) {
            // The rim of the grid is a ledge all round.
            if (x && z && x + 1 < grid->width && z + 1 < grid->depth) add_cells(&ground, grid, voxels, index);
            ground.starts[index + 1] = ground.cell_count;
        }
    }
    return ground;
}

// Takes the distances of a neighbor, and of that one's neighbor round the corner.
static inline uint32_t distance_through(const open_ground_t *ground, const uint16_t *distances, uint32_t cell,
                                        int direction, int then) {
    uint32_t straight = ground->cells[cell].links[direction], diagonal = ground->cells[straight].links[then];
    uint32_t distance = distances[straight] + (uint32_t)STRAIGHT_STEP;
    return diagonal == NONE ? distance : MIN(distance, distances[diagonal] + (uint32_t)DIAGONAL_STEP);
}

// A chamfer distance transform: one sweep carries distances forward through the rows, and one carries them back.
void wits_nav_erode(bump_t *scratch, const voxel_grid_t *grid, open_ground_t *ground) {
    uint16_t *distances = BUMP_NEW(scratch, uint16_t, ground->cell_count);
    for (uint32_t i = 0; i < ground->cell_count; i++) {
        const uint32_t *links = ground->cells[i].links;
        if (links[WEST] == NONE || links[EAST] == NONE || links[SOUTH] == NONE || links[NORTH] == NONE) continue;
        uint32_t west = distance_through(ground, distances, i, WEST, SOUTH);
        uint32_t south = distance_through(ground, distances, i, SOUTH, EAST);
        distances[i] = (uint16_t)MIN(MIN(west, south), FAR_FROM_WALLS);
    }
    for (uint32_t i = ground->cell_count; i--;) {
        if (distances[i]) {
            uint32_t east = distance_through(ground, distances, i, EAST, NORTH);
            uint32_t north = distance_through(ground, distances, i, NORTH, WEST);
            distances[i] = (uint16_t)MIN(MIN(east, north), distances[i]);
        }
        if (distances[i] < grid->radius * STRAIGHT_STEP) ground->kinds[i] = NONE;
    }
}
