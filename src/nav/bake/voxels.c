// Turns triangles into columns of solid spans. Any cell that a triangle covers some part of is solid.
//
// The level is done in bands of rows, each from its own list of triangles, so the linked lists stay in the cache and
// bands do not depend on one another.
#include "nav/bake/bake.h"

enum { BAND_ROWS = 16 };

typedef struct linked_span_t {
    span_t span;
    uint32_t above; // 0 ends a list
} linked_span_t;

typedef struct extent_t {
    float low, high;
} extent_t;

typedef struct band_t {
    bump_t *scratch;
    const wits_navmesh *mesh;
    const grid_t *grid;
    float cells_per_meter, layers_per_meter;
    uint32_t first_row, end_row;
    uint32_t *columns; // the lowest span of each
    ARRAY(linked_span_t) pool;
    uint32_t live;     // spans in the pool that have not been merged into another
    extent_t *extents; // of one triangle in one row, by column
} band_t;

// Cells from `first` up to `end`.
typedef struct range_t {
    uint32_t first, end;
} range_t;

// Coordinates are never negative by more than a rounding, so a conversion rounds down.
static inline uint32_t round_down(float value) {
    return (uint32_t)(int32_t)value;
}

static inline uint32_t round_up(float value) {
    int32_t whole = (int32_t)value;
    return (uint32_t)(whole + ((float)whole < value));
}

// A triangle that ends on a line between cells stays out of the next. One that lies in the line takes the later cell.
static inline range_t covered(float low, float high, uint32_t limit) {
    uint32_t first = round_down(low), end = MAX(round_up(high), first + 1);
    return (range_t){first, MIN(end, limit)};
}

static inline span_t make_span(const band_t *band, extent_t extent, bool walkable) {
    range_t layers = covered(extent.low * band->layers_per_meter, extent.high * band->layers_per_meter, OPEN_SKY);
    return (span_t){(uint16_t)layers.first, (uint16_t)layers.end, (uint16_t)(walkable ? layers.end : 0), extent.high};
}

static inline void absorb(span_t *span, const span_t *other) {
    span->low = MIN(span->low, other->low);
    span->high = MAX(span->high, other->high);
    span->walkable_high = MAX(span->walkable_high, other->walkable_high);
    span->top = MAX(span->top, other->top);
}

// Spans that touch become one. Only minima and maxima are kept, so the order of the triangles does not matter.
static ALWAYS_INLINE void add_span(band_t *band, uint32_t *column, span_t span) {
    linked_span_t *pool = band->pool.items;
    uint32_t below = 0, at = *column;
    for (; at && pool[at].span.high < span.low; at = pool[at].above) below = at;
    if (at && pool[at].span.low <= span.high) {
        absorb(&pool[at].span, &span);
        for (uint32_t above = pool[at].above; above && pool[above].span.low <= span.high; above = pool[at].above) {
            absorb(&pool[at].span, &pool[above].span);
            pool[at].above = pool[above].above;
            band->live--;
        }
        return;
    }
    uint32_t added = BUMP_PUSH(band->scratch, band->pool, (linked_span_t){span, at});
    *(below ? &band->pool.items[below].above : column) = added;
    band->live++;
}

static inline void widen(extent_t *extent, float value) {
    extent->low = MIN(extent->low, value);
    extent->high = MAX(extent->high, value);
}

// An edge of a triangle, with x and z in cells and y in metres.
typedef struct slant_t {
    wits_vec3 low, high; // by z
    float x_per_z, y_per_z;
    bool reversed;
} slant_t;

// Always from the lower end, so that triangles which share an edge cut it at the same points.
static inline slant_t make_slant(wits_vec3 from, wits_vec3 to) {
    slant_t slant = to.z < from.z ? (slant_t){to, from, .reversed = true} : (slant_t){from, to, .reversed = false};
    float per_z = 1 / MAX(slant.high.z - slant.low.z, 1e-20f);
    slant.x_per_z = (slant.high.x - slant.low.x) * per_z;
    slant.y_per_z = (slant.high.y - slant.low.y) * per_z;
    return slant;
}

static inline wits_vec3 slant_at(const slant_t *slant, float z) {
    if (z >= slant->high.z) return slant->high;
    float along = z - slant->low.z;
    return (wits_vec3){slant->low.x + along * slant->x_per_z, slant->low.y + along * slant->y_per_z, z};
}

// The part of a triangle in one row, as a polygon whose corners may repeat. Returns their number.
static inline uint32_t clip_to_row(const slant_t slants[3], float z, wits_vec3 corners[6]) {
    uint32_t count = 0;
    for (int i = 0; i < 3; i++) {
        const slant_t *slant = &slants[i];
        if (slant->high.z < z || slant->low.z > z + 1) continue;
        corners[count + slant->reversed] = slant->low.z >= z ? slant->low : slant_at(slant, z);
        corners[count + !slant->reversed] = slant_at(slant, z + 1);
        count += 2;
    }
    return count;
}

// Within a cell, a flat polygon is lowest and highest at its corners or where its edges cross the cell's sides.
static inline void measure_columns(extent_t *extents, range_t columns, const wits_vec3 *corners, uint32_t count) {
    for (uint32_t x = columns.first; x < columns.end; x++) extents[x] = (extent_t){FARTHEST, 0};
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        wits_vec3 west = corners[before], east = corners[i];
        widen(&extents[MIN(round_down(east.x), columns.end - 1)], east.y);
        if (east.x < west.x) west = corners[i], east = corners[before];
        uint32_t line = MAX(round_up(west.x), columns.first + 1), last = MIN(round_down(east.x), columns.end - 1);
        if (line > last || east.x == west.x) continue;
        float y_per_x = (east.y - west.y) / (east.x - west.x);
        for (; line <= last; line++) {
            float y = west.y + ((float)(int32_t)line - west.x) * y_per_x;
            widen(&extents[line - 1], y);
            widen(&extents[line], y);
        }
    }
}

static inline range_t rows_of(const band_t *band, uint32_t triangle) {
    extent_t z = {FARTHEST, 0};
    for (uint32_t i = 0; i < 3; i++) widen(&z, band->mesh->vertices[band->mesh->indices[3 * triangle + i]].z);
    return covered(z.low * band->cells_per_meter, z.high * band->cells_per_meter, band->grid->depth);
}

static void add_triangle(band_t *band, uint32_t triangle, bool walkable) {
    wits_vec3 corners[6];
    for (uint32_t i = 0; i < 3; i++) {
        wits_vec3 v = band->mesh->vertices[band->mesh->indices[3 * triangle + i]];
        corners[i] = (wits_vec3){v.x * band->cells_per_meter, v.y, v.z * band->cells_per_meter};
    }
    const slant_t slants[3] = {make_slant(corners[0], corners[1]), make_slant(corners[1], corners[2]),
                               make_slant(corners[2], corners[0])};
    range_t rows = rows_of(band, triangle);
    for (uint32_t z = MAX(rows.first, band->first_row); z < MIN(rows.end, band->end_row); z++) {
        uint32_t count = clip_to_row(slants, (float)z, corners);
        extent_t across = {FARTHEST, 0}, up = {FARTHEST, 0};
        for (uint32_t i = 0; i < count; i++) widen(&across, corners[i].x), widen(&up, corners[i].y);
        range_t columns = covered(across.low, across.high, band->grid->width);
        uint32_t *row = &band->columns[(z - band->first_row) * band->grid->width];
        if (columns.first >= columns.end) continue;
        if (up.low == up.high || columns.first + 1 == columns.end) {
            span_t span = make_span(band, up, walkable);
            for (uint32_t x = columns.first; x < columns.end; x++) add_span(band, &row[x], span);
        } else {
            measure_columns(band->extents, columns, corners, count);
            for (uint32_t x = columns.first; x < columns.end; x++)
                add_span(band, &row[x], make_span(band, band->extents[x], walkable));
        }
    }
}

// Copies the band's lists into arrays, and empties them.
static void finish_band(band_t *band, voxel_row_t *rows) {
    uint32_t width = band->grid->width, columns = (band->end_row - band->first_row) * width, count = 0;
    uint32_t *starts = BUMP_NEW(band->scratch, uint32_t, columns + 1);
    span_t *spans = BUMP_NEW(band->scratch, span_t, band->live);
    for (uint32_t c = 0; c < columns; c++) {
        for (uint32_t at = band->columns[c]; at; at = band->pool.items[at].above)
            spans[count++] = band->pool.items[at].span;
        starts[c + 1] = count;
        band->columns[c] = 0;
    }
    for (uint32_t z = band->first_row; z < band->end_row; z++)
        rows[z] = (voxel_row_t){&starts[(z - band->first_row) * width], spans};
    band->pool.count = 1;
    band->live = 0;
}

// Lists the triangles band by band. ends[b] becomes the end of band b's list.
static const uint32_t *sort_into_bands(const band_t *band, size_t *ends, uint32_t band_count) {
    uint32_t triangles = band->mesh->triangle_count;
    for (uint32_t t = 0; t < triangles; t++) {
        range_t rows = rows_of(band, t);
        for (uint32_t b = rows.first / BAND_ROWS; b * BAND_ROWS < rows.end; b++) ends[b + 1]++;
    }
    for (uint32_t b = 0; b < band_count; b++) ends[b + 1] += ends[b];
    uint32_t *listed = BUMP_NEW(band->scratch, uint32_t, ends[band_count]);
    for (uint32_t t = 0; t < triangles; t++) {
        range_t rows = rows_of(band, t);
        for (uint32_t b = rows.first / BAND_ROWS; b * BAND_ROWS < rows.end; b++) listed[ends[b]++] = t;
    }
    return listed;
}

const voxel_row_t *wits_nav_voxelize(bump_t *scratch, const wits_navmesh *mesh, const grid_t *grid,
                                     const bool *walkable) {
    band_t band = {.scratch = scratch, .mesh = mesh, .grid = grid};
    band.cells_per_meter = 1 / mesh->settings.cell;
    band.layers_per_meter = 1 / mesh->settings.cell_height;
    band.columns = BUMP_NEW(scratch, uint32_t, BAND_ROWS * grid->width);
    band.extents = BUMP_NEW(scratch, extent_t, grid->width);
    BUMP_PUSH(scratch, band.pool, (linked_span_t){.above = 0}); // so that no span has the index 0

    uint32_t band_count = (grid->depth + BAND_ROWS - 1) / BAND_ROWS;
    size_t *ends = BUMP_NEW(scratch, size_t, band_count + 1), at = 0;
    const uint32_t *listed = sort_into_bands(&band, ends, band_count);
    voxel_row_t *rows = BUMP_NEW(scratch, voxel_row_t, grid->depth);
    for (uint32_t b = 0; b < band_count; b++) {
        band.first_row = b * BAND_ROWS;
        band.end_row = MIN(band.first_row + BAND_ROWS, grid->depth);
        for (; at < ends[b]; at++) add_triangle(&band, listed[at], walkable[listed[at]]);
        finish_band(&band, rows);
    }
    return rows;
}
