// Lays a grid of squares over a navmesh, and clips its polygons to them.
#include "space/lattice/cutter.h"

// The step is a whole number of these and the low corner is not, so no corner of a polygon is ever on a square's side.
#define GRAIN (1.0 / (1 << 20))

// A corner of an outline, and what the edge that starts there is part of: a side_t, or SIDE_LINK plus a navmesh edge.
typedef struct shard_corner_t {
    flat_t at;
    uint32_t edge;
} shard_corner_t;

// ---- The grid

// The grid is set off from the navmesh's own by half a cell, which spares straight walls a row of slivers.
static void lay_grid(lattice_cutter_t *cutter, float spacing) {
    const wits_navmesh *mesh = cutter->mesh;
    double scale = mesh->cells_per_meter;
    cutter->step = MAX(floor(spacing * scale / GRAIN + 0.5), 1) * GRAIN;
    cutter->low = (flat_t){floor(mesh->bounds.low[0] * scale + 0.5) - 0.5 - GRAIN / 2,
                           floor(mesh->bounds.low[2] * scale + 0.5) - 0.5 - 2049 * GRAIN / 2};
    cutter->lattice = (lattice_t){
        .up = mesh->settings.up,
        .spacing = spacing,
        .west = (float)(mesh->origin.x + cutter->low.x / scale),
        .north = (float)(mesh->origin.z + cutter->low.z / scale),
        .width = (uint32_t)((floor(mesh->bounds.high[0] * scale + 0.5) - cutter->low.x) / cutter->step) + 1,
        .depth = (uint32_t)((floor(mesh->bounds.high[2] * scale + 0.5) - cutter->low.z) / cutter->step) + 1};
}

lattice_t wits_lay_grid(const wits_navmesh *navmesh, float spacing) {
    lattice_cutter_t cutter = {.mesh = navmesh};
    lay_grid(&cutter, spacing);
    return cutter.lattice;
}

square_box_t wits_box_around(const lattice_t *lattice, const wits_navmesh *navmesh, flat_t low, flat_t high) {
    lattice_cutter_t grid = {.mesh = navmesh};
    lay_grid(&grid, lattice->spacing);
    double last_column = lattice->width - 1.0, last_row = lattice->depth - 1.0;
    return (square_box_t){(uint32_t)CLAMP((low.x - 1 - grid.low.x) / grid.step, 0.0, last_column),
                          (uint32_t)CLAMP((low.z - 1 - grid.low.z) / grid.step, 0.0, last_row),
                          (uint32_t)CLAMP((high.x + 1 - grid.low.x) / grid.step, 0.0, last_column),
                          (uint32_t)CLAMP((high.z + 1 - grid.low.z) / grid.step, 0.0, last_row)};
}

square_box_t wits_box_around_tile(const lattice_t *lattice, const wits_navmesh *navmesh, uint32_t slot) {
    uint32_t column = slot % navmesh->tiles_across, row = slot / navmesh->tiles_across;
    double size = navmesh->layout.tile_size;
    flat_t low = {column * size, row * size};
    return wits_box_around(lattice, navmesh, low, flat_add(low, (flat_t){size, size}));
}

// ---- Clipping

// Keeps what is within one side of a square. `kept` has room for twice the count, which rounding cannot exceed.
static uint32_t clip(const shard_corner_t *corners, uint32_t count, side_t side, double line, shard_corner_t *kept) {
    uint32_t kept_count = 0;
    double sign = side & 1 ? -1 : 1;
    for (uint32_t i = 0; i < count; i++) {
        shard_corner_t from = corners[i], to = corners[i + 1 < count ? i + 1 : 0];
        double here = sign * ((side < SIDE_NORTH ? from.at.x : from.at.z) - line);
        double there = sign * ((side < SIDE_NORTH ? to.at.x : to.at.z) - line);
        if (here >= 0) kept[kept_count++] = from;
        if ((here >= 0) == (there >= 0)) continue;
        flat_t crossing = flat_between(from.at, to.at, here / (here - there));
        kept[kept_count++] = (shard_corner_t){crossing, here >= 0 ? (uint32_t)side : from.edge};
    }
    return kept_count;
}

static void add_shard(lattice_cutter_t *cutter, uint32_t polygon, uint32_t square, const shard_corner_t *corners,
                      uint32_t count) {
    const wits_navmesh *mesh = cutter->mesh;
    double doubled = 0, cell = mesh->settings.cell;
    flat_t first = corners[0].at, moment = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        flat_t from = corners[i].at, to = corners[i + 1 < count ? i + 1 : 0].at;
        double turn = MAX(flat_turn(first, from, to), 0);
        doubled += turn;
        moment = flat_add(moment, flat_scale(flat_add(first, flat_add(from, to)), turn / 3));

        uint32_t edge = corners[i].edge, twin = edge < SIDE_LINK ? NONE : mesh->edges[edge - SIDE_LINK].twin;
        shard_seam_t seam = {cutter->shards.count, polygon, square, (float)(flat_distance(from, to) * cell)};
        if (twin != NONE) seam.polygon = mesh->edges[twin].polygon;
        if (edge == SIDE_EAST) seam.square += 1;
        if (edge == SIDE_SOUTH) seam.square += cutter->lattice.width;
        if (seam.polygon != polygon || seam.square != square) BUMP_PUSH(cutter->scratch, cutter->seams, seam);
    }
    flat_t center = doubled > 0 ? flat_scale(moment, 1 / doubled) : first;
    BUMP_PUSH(cutter->scratch, cutter->shards, (shard_t){center, (float)(doubled / 2 * cell * cell), polygon, square});
}

static void span_of(const lattice_cutter_t *cutter, const shard_corner_t *corners, uint32_t count, bool is_x,
                    uint32_t span[2]) {
    span[0] = NONE, span[1] = 0;
    for (uint32_t i = 0; i < count; i++) {
        flat_t offset = flat_subtract(corners[i].at, cutter->low);
        uint32_t index = (uint32_t)((is_x ? offset.x : offset.z) / cutter->step);
        span[0] = MIN(span[0], index), span[1] = MAX(span[1], index);
    }
}

// `outlines` are four buffers.
static void cut_polygon(lattice_cutter_t *cutter, uint32_t index, shard_corner_t *const *outlines) {
    const polygon_t *polygon = &cutter->mesh->polygons[index];
    shard_corner_t *whole = outlines[0], *half = outlines[1], *strip = outlines[2], *shard = outlines[3];
    for (uint32_t i = 0, edge = polygon->first_edge; i < polygon->edge_count; i++, edge++)
        whole[i] = (shard_corner_t){edge_start(&cutter->mesh->edges[edge]), SIDE_LINK + edge};
    cutter->first_shards[index] = cutter->shards.count;
    uint32_t rows[2], columns[2];
    span_of(cutter, whole, polygon->edge_count, false, rows);
    for (uint32_t row = rows[0]; row <= rows[1]; row++) {
        double north = cutter->low.z + row * cutter->step;
        uint32_t count = clip(whole, polygon->edge_count, SIDE_NORTH, north, half);
        uint32_t strip_count = clip(half, count, SIDE_SOUTH, north + cutter->step, strip);
        span_of(cutter, strip, strip_count, true, columns);
        for (uint32_t column = columns[0]; column <= columns[1]; column++) {
            if (cutter->marks && !cutter->marks[row * cutter->lattice.width + column]) continue;
            double west = cutter->low.x + column * cutter->step;
            count = clip(strip, strip_count, SIDE_WEST, west, half);
            count = clip(half, count, SIDE_EAST, west + cutter->step, shard);
            if (count) add_shard(cutter, index, row * cutter->lattice.width + column, shard, count);
        }
    }
    cutter->shard_counts[index] = cutter->shards.count - cutter->first_shards[index];
}

static bool is_tile_marked(const lattice_cutter_t *cutter, uint32_t slot) {
    if (!cutter->marks) return true;
    square_box_t near_tile = wits_box_around_tile(&cutter->lattice, cutter->mesh, slot);
    for (uint32_t row = near_tile.north; row <= near_tile.south; row++) {
        for (uint32_t column = near_tile.west; column <= near_tile.east; column++) {
            if (cutter->marks[row * cutter->lattice.width + column]) return true;
        }
    }
    return false;
}

void wits_cut_shards(lattice_cutter_t *cutter, float spacing) {
    const wits_navmesh *mesh = cutter->mesh;
    lay_grid(cutter, spacing);
    uint32_t most = 0;
    for (uint32_t i = 0; i < mesh->polygon_count; i++) most = MAX(most, mesh->polygons[i].edge_count);
    shard_corner_t *outlines[4];
    for (uint32_t i = 0; i < COUNT_OF(outlines); i++)
        outlines[i] = BUMP_NEW(cutter->scratch, shard_corner_t, 16 * (size_t)most);
    cutter->first_shards = BUMP_NEW(cutter->scratch, uint32_t, mesh->polygon_count);
    cutter->shard_counts = BUMP_NEW(cutter->scratch, uint32_t, mesh->polygon_count);
    for (uint32_t i = 0; i < mesh->tile_count; i++) {
        const slot_t *slot = &mesh->slots[i];
        if (!slot->shown_count || !is_tile_marked(cutter, i)) continue;
        for (uint32_t rank = slot->first_shown; rank < slot->first_shown + slot->shown_count; rank++)
            cut_polygon(cutter, wits_nav_polygon_at(mesh, rank), outlines);
    }
}
