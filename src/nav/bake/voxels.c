// Turns triangles into columns of solid spans. Any cell that a triangle covers some part of is solid.
#include "nav/bake/stages.h"

#define THINNEST_TRIANGLE 1e-5f // in meters

typedef struct linked_span_t {
    voxel_span_t span;
    uint32_t above; // 0 ends a list
} linked_span_t;

typedef struct float_range_t {
    float low, high;
} float_range_t;

typedef struct raster_t {
    bump_t *scratch;
    const wits_navmesh *mesh;
    range_t x, z;
    float cells_per_meter, layers_per_meter, flatness;
    uint32_t *columns; // the lowest span of each
    ARRAY(linked_span_t) pool;
    uint32_t live;          // spans in the pool that have not been merged into another
    float_range_t *extents; // of one triangle in one row, by column, with one to spare at each end
} raster_t;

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

static inline range_t overlap(range_t a, range_t b) {
    return (range_t){MAX(a.first, b.first), MIN(a.end, b.end)};
}

static inline voxel_span_t make_span(const raster_t *raster, float_range_t extent, uint32_t kind) {
    range_t layers = covered(extent.low * raster->layers_per_meter, extent.high * raster->layers_per_meter, OPEN_SKY);
    uint64_t footing = kind != NONE ? (uint64_t)layers.end << 32 | kind : 0;
    return (voxel_span_t){footing, (uint16_t)layers.first, (uint16_t)layers.end, extent.high};
}

static inline void absorb(voxel_span_t *span, const voxel_span_t *other) {
    span->low = MIN(span->low, other->low);
    span->high = MAX(span->high, other->high);
    span->footing = MAX(span->footing, other->footing);
    span->top = MAX(span->top, other->top);
}

// Spans that touch become one. Only minima and maxima are kept, so the order of the triangles does not matter.
static ALWAYS_INLINE void add_span(raster_t *raster, uint32_t *column, voxel_span_t span) {
    linked_span_t *pool = raster->pool.items;
    uint32_t below = 0, at = *column;
    for (; at && pool[at].span.high < span.low; at = pool[at].above) below = at;
    if (at && pool[at].span.low <= span.high) {
        absorb(&pool[at].span, &span);
        for (uint32_t above = pool[at].above; above && pool[above].span.low <= span.high; above = pool[at].above) {
            absorb(&pool[at].span, &pool[above].span);
            pool[at].above = pool[above].above;
            raster->live--;
        }
        return;
    }
    uint32_t added = BUMP_PUSH(raster->scratch, raster->pool, (linked_span_t){span, at});
    *(below ? &raster->pool.items[below].above : column) = added;
    raster->live++;
}

static inline void widen(float_range_t *extent, float value) {
    extent->low = MIN(extent->low, value);
    extent->high = MAX(extent->high, value);
}

// An edge of a triangle, with x and z in cells and y in meters.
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

// Within a cell, a flat polygon is lowest and highest at its corners or where its edges cross the cell's sides. It
// covers `all` columns. What it gives for those that are `wanted` does not depend on which others are.
static inline void measure_columns(float_range_t *extents, range_t all, range_t wanted, const wits_vec3 *corners,
                                   uint32_t count) {
    uint32_t before_first = wanted.first - 1;
    for (uint32_t x = wanted.first; x <= wanted.end + 1; x++) extents[x - wanted.first] = (float_range_t){FARTHEST, 0};
    uint32_t first_line = MAX(all.first + 1, wanted.first), last_line = MIN(all.end - 1, wanted.end);
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        wits_vec3 west = corners[before], east = corners[i];
        uint32_t column = MIN(round_down(east.x), all.end - 1);
        if (column >= wanted.first && column < wanted.end) widen(&extents[column - before_first], east.y);
        if (east.x < west.x) west = corners[i], east = corners[before];
        uint32_t line = MAX(round_up(west.x), first_line), last = MIN(round_down(east.x), last_line);
        if (line > last || east.x == west.x) continue;
        float y_per_x = (east.y - west.y) / (east.x - west.x);
        for (; line <= last; line++) {
            float y = west.y + ((float)(int32_t)line - west.x) * y_per_x;
            widen(&extents[line - wanted.first], y);
            widen(&extents[line - before_first], y);
        }
    }
}

static inline float_range_t extent_of(float a, float b, float c) {
    return (float_range_t){MIN(MIN(a, b), c), MAX(MAX(a, b), c)};
}

static inline uint32_t *column_of(const raster_t *raster, uint32_t x, uint32_t z) {
    return &raster->columns[(z - raster->z.first) * (raster->x.end - raster->x.first) + x - raster->x.first];
}

// Takes the part of a triangle that is in row `z`, and the box around that.
static ALWAYS_INLINE void add_row(raster_t *raster, uint32_t z, const wits_vec3 *corners, uint32_t count,
                                  float_range_t across, float_range_t up, uint32_t kind) {
    range_t all = covered(across.low, across.high, raster->mesh->layout.width), wanted = overlap(all, raster->x);
    if (wanted.first >= wanted.end) return;
    uint32_t *columns = column_of(raster, wanted.first, z), width = wanted.end - wanted.first;
    if (up.low == up.high || all.first + 1 == all.end) {
        voxel_span_t span = make_span(raster, up, kind);
        for (uint32_t i = 0; i < width; i++) add_span(raster, &columns[i], span);
    } else {
        measure_columns(raster->extents, all, wanted, corners, count);
        for (uint32_t i = 0; i < width; i++)
            add_span(raster, &columns[i], make_span(raster, raster->extents[i + 1], kind));
    }
}

static void add_triangle(raster_t *raster, uint32_t triangle) {
    const wits_navmesh *mesh = raster->mesh;
    const uint32_t *indices = &mesh->indices[3 * triangle];
    wits_vec3 corners[6];
    for (uint32_t i = 0; i < 3; i++) {
        wits_vec3 v = mesh->vertices[indices[i]];
        corners[i] = (wits_vec3){v.x * raster->cells_per_meter, v.y, v.z * raster->cells_per_meter};
    }
    float_range_t across = extent_of(corners[0].x, corners[1].x, corners[2].x);
    float_range_t up = extent_of(corners[0].y, corners[1].y, corners[2].y);
    float_range_t along = extent_of(corners[0].z, corners[1].z, corners[2].z);
    // Only a damaged file has a triangle outside the level's box.
    if (MIN(MIN(across.low, along.low), up.low) < 0 || MAX(across.high, along.high) > MAX_SIDE + 1 ||
        up.high * raster->layers_per_meter > MAX_LAYERS + 1)
        return;
    if (across.high < (float)raster->x.first || across.low >= (float)raster->x.end) return;

    wits_vec3 normal = triangle_normal(mesh, triangle);
    // A line, which nobody sees, must not be a wall. A stray has shrunk to a point.
    float length = MAX(MAX(across.high - across.low, along.high - along.low) * mesh->settings.cell, up.high - up.low);
    if (vec3_dot(normal, normal) <= THINNEST_TRIANGLE * THINNEST_TRIANGLE * length * length) return;
    uint32_t kind = is_flat_enough(raster->flatness, normal.y, normal) ? mesh->kinds[triangle] : NONE;
    const slant_t slants[3] = {make_slant(corners[0], corners[1]), make_slant(corners[1], corners[2]),
                               make_slant(corners[2], corners[0])};
    range_t rows = overlap(covered(along.low, along.high, mesh->layout.depth), raster->z);
    for (uint32_t z = rows.first; z < rows.end; z++) {
        uint32_t count = clip_to_row(slants, (float)z, corners);
        across = up = (float_range_t){FARTHEST, 0};
        for (uint32_t i = 0; i < count; i++) widen(&across, corners[i].x), widen(&up, corners[i].y);
        add_row(raster, z, corners, count, across, up, kind);
    }
}

voxels_t wits_nav_voxelize(bump_t *scratch, const wits_navmesh *mesh, const voxel_grid_t *grid,
                           const uint32_t *triangles, uint32_t count) {
    uint32_t columns = grid->width * grid->depth;
    raster_t raster = {scratch,
                       mesh,
                       {grid->x, grid->x + grid->width},
                       {grid->z, grid->z + grid->depth},
                       .cells_per_meter = 1 / mesh->settings.cell,
                       .layers_per_meter = 1 / mesh->settings.cell_height,
                       .flatness = flatness_of(&mesh->settings)};
    raster.columns = BUMP_NEW(scratch, uint32_t, columns + 1);
    raster.extents = BUMP_NEW(scratch, float_range_t, grid->width + 2);
    raster.pool.capacity = columns + 1;
    raster.pool.items = BUMP_NEW(scratch, linked_span_t, raster.pool.capacity);
    raster.pool.count = 1; // so that no span has the index 0
    for (uint32_t i = 0; i < count; i++) add_triangle(&raster, triangles[i]);

    // The lists become arrays, and the head of each becomes its start.
    voxel_span_t *spans = BUMP_NEW(scratch, voxel_span_t, raster.live);
    for (uint32_t c = 0, filled = 0; c <= columns; c++) {
        uint32_t at = raster.columns[c];
        raster.columns[c] = filled;
        for (; at; at = raster.pool.items[at].above) spans[filled++] = raster.pool.items[at].span;
    }
    return (voxels_t){raster.columns, spans, raster.live};
}
