// Cuts a navmesh's polygons along a grid, and stacks the shards of each square into storeys.
#include "space/visibility/patches.h"

#include "nav/point.h"

// In meters: ground this near in height is one storey, and corners this near are one sample.
#define STOREY_GAP 0.6f
#define SAMPLE_RADIUS 0.4f

// Some ground within one square.
typedef struct patch_shard_t {
    storey_t storey; // local
    wits_vec3 corners[PATCH_CORNERS];
    float gaps[PATCH_CORNERS]; // squared, to the square's own corners
    struct patch_shard_t *above;
} patch_shard_t;

typedef struct patch_outline_t {
    flat_t *points;
    uint32_t count;
} patch_outline_t;

typedef struct patch_cutter_t {
    const wits_navmesh *mesh;
    visibility_t *table;
    bump_t *scratch;
    double side;            // of a square, in cells
    patch_shard_t **stacks; // by square, lowest first
} patch_cutter_t;

// Keeps the part where the product with `normal` is at least `least`.
static patch_outline_t clip(patch_outline_t outline, flat_t normal, double least, flat_t *room) {
    patch_outline_t kept = {room, 0};
    for (uint32_t i = 0; i < outline.count; i++) {
        flat_t from = outline.points[i], to = outline.points[(i + 1) % outline.count];
        double before = flat_dot(from, normal) - least, after = flat_dot(to, normal) - least;
        if (before >= 0) room[kept.count++] = from;
        if (before * after < 0) room[kept.count++] = flat_between(from, to, before / (before - after));
    }
    return kept;
}

static bool has_area(patch_outline_t outline) {
    double doubled = 0;
    for (uint32_t i = 2; i < outline.count; i++)
        doubled += flat_turn(outline.points[0], outline.points[i - 1], outline.points[i]);
    return doubled > 1e-6;
}

static flat_t closest_on_outline(patch_outline_t outline, flat_t point) {
    flat_t best = outline.points[0];
    for (uint32_t i = 0; i < outline.count; i++) {
        flat_t closest = closest_on_segment(outline.points[i], outline.points[(i + 1) % outline.count], point);
        if (flat_distance_squared(closest, point) < flat_distance_squared(best, point)) best = closest;
    }
    return best;
}

static void add_shard(const patch_cutter_t *cutter, uint32_t polygon, patch_outline_t outline, uint32_t column,
                      uint32_t row) {
    patch_shard_t *shard = BUMP_NEW(cutter->scratch, patch_shard_t, 1);
    shard->storey = (storey_t){INFINITY, -INFINITY};
    for (uint32_t i = 0; i < PATCH_CORNERS; i++) {
        flat_t corner = flat_scale((flat_t){column + (i & 1), row + (i >> 1)}, cutter->side);
        flat_t at = closest_on_outline(outline, corner), local = flat_scale(at, cutter->mesh->settings.cell);
        float height = (float)wits_nav_local_height(cutter->mesh, (spot_t){at, polygon});
        shard->corners[i] = (wits_vec3){(float)local.x, height, (float)local.z};
        shard->gaps[i] = (float)flat_distance_squared(at, corner);
        shard->storey = (storey_t){MIN(shard->storey.low, height), MAX(shard->storey.high, height)};
    }
    patch_shard_t **place = &cutter->stacks[row * cutter->table->width + column];
    while (*place && (*place)->storey.low <= shard->storey.low) place = &(*place)->above;
    shard->above = *place;
    *place = shard;
}

static void cut_polygon(const patch_cutter_t *cutter, uint32_t polygon) {
    const edge_t *edges = &cutter->mesh->edges[cutter->mesh->polygons[polygon].first_edge];
    // A cut adds one point to a convex outline; the rest of the room is for rounding.
    size_t count = cutter->mesh->polygons[polygon].edge_count, room = 2 * count + 8;
    flat_t *points = BUMP_NEW(cutter->scratch, flat_t, 4 * room), low = edge_start(edges), high = low;
    for (size_t i = 0; i < count; i++) {
        points[i] = edge_start(&edges[i]);
        low = (flat_t){MIN(low.x, points[i].x), MIN(low.z, points[i].z)};
        high = (flat_t){MAX(high.x, points[i].x), MAX(high.z, points[i].z)};
    }
    double side = cutter->side;
    for (uint32_t row = (uint32_t)(low.z / side); row * side < high.z; row++) {
        patch_outline_t strip =
            clip((patch_outline_t){points, (uint32_t)count}, (flat_t){0, 1}, row * side, points + room);
        strip = clip(strip, (flat_t){0, -1}, (row + 1) * -side, points + 2 * room);
        for (uint32_t column = (uint32_t)(low.x / side); column * side < high.x; column++) {
            patch_outline_t shard = clip(strip, (flat_t){1, 0}, column * side, points + room);
            shard = clip(shard, (flat_t){-1, 0}, (column + 1) * -side, points + 3 * room);
            if (has_area(shard)) add_shard(cutter, polygon, shard, column, row);
        }
    }
}

// Takes in the shards above it that are of its storey.
static void absorb(patch_shard_t *shard) {
    for (; shard->above && shard->above->storey.low <= shard->storey.high + STOREY_GAP;
         shard->above = shard->above->above) {
        const patch_shard_t *other = shard->above;
        shard->storey.high = MAX(shard->storey.high, other->storey.high);
        for (uint32_t i = 0; i < PATCH_CORNERS; i++) {
            if (other->gaps[i] >= shard->gaps[i]) continue;
            shard->gaps[i] = other->gaps[i];
            shard->corners[i] = other->corners[i];
        }
    }
}

static void list_patches(const patch_cutter_t *cutter, bump_t *keep) {
    visibility_t *table = cutter->table;
    uint32_t squares = table->width * table->depth, *firsts = BUMP_NEW(keep, uint32_t, squares + 1);
    for (uint32_t square = 0; square < squares; square++) {
        for (patch_shard_t *shard = cutter->stacks[square]; shard; shard = shard->above, table->patch_count++)
            absorb(shard);
        firsts[square + 1] = table->patch_count;
    }
    storey_t *storeys = BUMP_NEW(keep, storey_t, table->patch_count);
    table->first_patches = firsts;
    table->storeys = storeys;
    float base = cutter->mesh->origin.y;
    for (uint32_t square = 0; square < squares; square++)
        for (const patch_shard_t *shard = cutter->stacks[square]; shard; shard = shard->above)
            *storeys++ = (storey_t){base + shard->storey.low, base + shard->storey.high};
}

static uint32_t find_sample(samples_t *samples, uint32_t crossing, uint32_t corner, wits_vec3 position,
                            bump_t *scratch) {
    for (uint32_t i = samples->firsts[crossing]; i < samples->all.count; i++) {
        const sample_t *sample = &samples->all.items[i];
        if (sample->patches[corner] == NONE && vec3_distance(sample->position, position) <= SAMPLE_RADIUS) return i;
    }
    return BUMP_PUSH(scratch, samples->all, (sample_t){position, crossing, {NONE, NONE, NONE, NONE}});
}

static void sample_crossing(const patch_cutter_t *cutter, samples_t *samples, uint32_t crossing) {
    const visibility_t *table = cutter->table;
    for (uint32_t corner = 0; corner < PATCH_CORNERS; corner++) {
        uint32_t column = crossing % (table->width + 1) - corner % 2, row = crossing / (table->width + 1) - corner / 2;
        if (column >= table->width || row >= table->depth) continue;
        uint32_t square = row * table->width + column, patch = table->first_patches[square];
        for (const patch_shard_t *shard = cutter->stacks[square]; shard; shard = shard->above, patch++) {
            uint32_t sample = find_sample(samples, crossing, corner, shard->corners[corner], cutter->scratch);
            samples->all.items[sample].patches[corner] = patch;
            samples->corners[patch][corner] = sample;
        }
    }
    samples->firsts[crossing + 1] = samples->all.count;
}

samples_t wits_cut_patches(visibility_t *table, const wits_navmesh *navmesh, bump_t *keep, bump_t *scratch) {
    patch_cutter_t cutter = {navmesh, table, scratch, table->spacing * navmesh->cells_per_meter,
                             BUMP_NEW(scratch, patch_shard_t *, (size_t)table->width * table->depth)};
    for (uint32_t rank = 0; rank < navmesh->shown_count; rank++)
        cut_polygon(&cutter, wits_nav_polygon_at(navmesh, rank));
    list_patches(&cutter, keep);

    uint32_t crossings = (table->width + 1) * (table->depth + 1);
    samples_t samples = {.firsts = BUMP_NEW(scratch, uint32_t, crossings + 1),
                         .corners = wits_bump_allocate(scratch, table->patch_count, sizeof *samples.corners)};
    for (uint32_t crossing = 0; crossing < crossings; crossing++) sample_crossing(&cutter, &samples, crossing);
    return samples;
}
