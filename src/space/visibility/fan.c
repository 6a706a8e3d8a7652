// Casts a fan of lines of sight. Targets are bundled by their direction from the eye, and triangles come nearest first, each
// striking out the targets in its shadow. A box of triangles is skipped when no line that is left can reach it.
#include "space/visibility/fan.h"

#include "nav/mesh.h"

// Nearer than this in the plane, in metres, a thing has no direction.
#define OVERHEAD 1e-3f
// Widens bounds on slopes and bearings, for their rounding.
#define SLACK 1e-3f

// Where something lies, as the eye sees it.
typedef struct extent_t {
    float nearest, lowest, highest, top; // a distance in the plane, two slopes, and a height
    uint32_t first, end;                 // bundles, which may run on past the last into a second round
} extent_t;

fan_t wits_make_fan(const wits_navmesh *navmesh, const float heights[POSTURE_COUNT], uint32_t most_targets,
                    bump_t *scratch) {
    return (fan_t){.navmesh = navmesh,
                   .heights = {heights[0], heights[1]},
                   .targets = BUMP_NEW(scratch, fan_target_t, most_targets),
                   .bundles = BUMP_NEW(scratch, bundle_t, most_targets / BUNDLE + 1),
                   .sheaves = BUMP_NEW(scratch, sheaf_t, most_targets / BUNDLE + 1)};
}

// ---- Directions and bounds

// Not an angle, but it rises with one, from 0 to WEDGES, and opposite directions are half of that apart.
static ALWAYS_INLINE float bearing_of(float x, float z) {
    float part = z / (fabsf(x) + fabsf(z) + 1e-20f);
    return (2 - copysignf(1 - part, x)) * (WEDGES / 4.0f);
}

static ALWAYS_INLINE float turn_between(float from, float to) {
    float turn = to - from;
    return turn - WEDGES * (float)(int32_t)(turn * (2.0f / WEDGES));
}

static ALWAYS_INLINE void span(const fan_t *fan, extent_t *extent, float bearing, float least_turn, float most_turn) {
    extent->end = fan->bundle_count;
    if (most_turn - least_turn > WEDGES / 2.0f - 1) return;
    uint32_t first = (uint32_t)(bearing + least_turn + (WEDGES - SLACK)) % WEDGES;
    uint32_t last = (uint32_t)(bearing + most_turn + (WEDGES + SLACK)) % WEDGES;
    extent->first = fan->firsts[first] / BUNDLE;
    extent->end = (fan->firsts[last + 1] + BUNDLE - 1) / BUNDLE + (last < first) * fan->bundle_count;
}

// Without a branch, which would be taken at random.
static ALWAYS_INLINE float above_zero(float x) {
    return (x + fabsf(x)) / 2;
}

// All but its bundles. The corners are from the eye.
static ALWAYS_INLINE extent_t extent_of(wits_vec3 low, wits_vec3 high) {
    float near_x = above_zero(MAX(low.x, -high.x)), near_z = above_zero(MAX(low.z, -high.z));
    float far_x = MAX(-low.x, high.x), far_z = MAX(-low.z, high.z);
    float nearest = sqrtf(near_x * near_x + near_z * near_z), farthest = sqrtf(far_x * far_x + far_z * far_z);
    float steep = 1 / (nearest + OVERHEAD), shallow = 1 / (farthest + OVERHEAD);
    return (extent_t){.nearest = nearest,
                      .lowest = MIN(low.y * steep, low.y * shallow) - SLACK,
                      .highest = MAX(high.y * steep, high.y * shallow) + SLACK,
                      .top = high.y};
}

static ALWAYS_INLINE uint32_t wrap(const fan_t *fan, uint32_t bundle) {
    return bundle < fan->bundle_count ? bundle : bundle - fan->bundle_count;
}

static ALWAYS_INLINE bool may_shade(const extent_t *extent, const sheaf_t *sheaf) {
    float far_enough = sheaf->farthest - extent->nearest, low_enough = extent->top - sheaf->bottom;
    float under = extent->highest - sheaf->lowest, over = sheaf->highest - extent->lowest;
    float least = MIN(far_enough, low_enough), least_slope = MIN(under, over);
    return MIN(least, least_slope) >= 0;
}

static void bound_bundle(fan_t *fan, uint32_t number) {
    const bundle_t *bundle = &fan->bundles[number];
    uint64_t lanes = 0;
    for (uint32_t i = 0; i < BUNDLE; i++) lanes |= (uint64_t)(bundle->seen[i] != 0) << i;
    float crouch = MIN(fan->heights[0], fan->heights[1]);
    sheaf_t sheaf = {-1, INFINITY, -INFINITY, 0};
    for (; lanes; lanes &= lanes - 1) {
        uint32_t i = lowest_bit(lanes);
        sheaf = (sheaf_t){MAX(sheaf.farthest, bundle->distances[i]), MIN(sheaf.lowest, bundle->lowest[i]),
                          MAX(sheaf.highest, bundle->highest[i]), MIN(sheaf.bottom, bundle->y[i] + crouch)};
    }
    fan->sheaves[number] = sheaf;
}

static void measure_bundle(bundle_t *bundle, float short_one, float tall_one) {
    for (uint32_t i = 0; i < BUNDLE; i++) {
        bundle->distances[i] = sqrtf(bundle->x[i] * bundle->x[i] + bundle->z[i] * bundle->z[i]) + OVERHEAD;
        bundle->lowest[i] = (bundle->y[i] + short_one) / bundle->distances[i];
        bundle->highest[i] = (bundle->y[i] + tall_one) / bundle->distances[i];
    }
}

static void bundle_targets(fan_t *fan) {
    memset(fan->firsts, 0, sizeof fan->firsts);
    for (fan_target_t *target = fan->targets; target < fan->targets + fan->count; target++) {
        target->wedge = (uint32_t)bearing_of(target->offset.x, target->offset.z) % WEDGES;
        fan->firsts[target->wedge]++;
    }
    for (uint32_t i = 0; i < WEDGES; i++) fan->firsts[i + 1] += fan->firsts[i];
    fan->bundle_count = (fan->count + BUNDLE - 1) / BUNDLE;
    fan->bundles[fan->count / BUNDLE] = (bundle_t){0};
    for (const fan_target_t *target = fan->targets; target < fan->targets + fan->count; target++) {
        uint32_t rank = --fan->firsts[target->wedge], lane = rank % BUNDLE;
        bundle_t *bundle = &fan->bundles[rank / BUNDLE];
        bundle->x[lane] = target->offset.x;
        bundle->y[lane] = target->offset.y;
        bundle->z[lane] = target->offset.z;
        bundle->names[lane] = target->name;
        bundle->seen[lane] = 1 | 1 << VOTE_BITS;
    }
    for (uint32_t i = 0; i < fan->bundle_count; i++) {
        measure_bundle(&fan->bundles[i], MIN(fan->heights[0], fan->heights[1]), MAX(fan->heights[0], fan->heights[1]));
        bound_bundle(fan, i);
    }
}

// ---- Shadows

// One is behind it if the product of its normal with one's feet is at least the limit for one's posture.
typedef struct face_t {
    wits_vec3 normal;
    float limits[POSTURE_COUNT];
} face_t;

static ALWAYS_INLINE face_t face_of(const fan_t *fan, wits_vec3 normal, float depth, float sign) {
    return (face_t){vec3_scale(normal, sign),
                    {(depth - normal.y * fan->heights[0]) * sign, (depth - normal.y * fan->heights[1]) * sign}};
}

// A shadow is bounded by the triangle's plane, and by three through its edges and the eye. Two triangles that share an
// edge compute exactly opposite numbers for it, so no line slips between them. Gives whether any target is now gone.
static ALWAYS_INLINE bool shade(bundle_t *restrict bundle, const face_t *restrict faces) {
    uint32_t any_gone = 0;
    for (uint32_t i = 0; i < BUNDLE; i++) {
        wits_vec3 feet = {bundle->x[i], bundle->y[i], bundle->z[i]};
        float a = vec3_dot(faces[0].normal, feet), b = vec3_dot(faces[1].normal, feet);
        float c = vec3_dot(faces[2].normal, feet), d = vec3_dot(faces[3].normal, feet);
        int standing = (a >= faces[0].limits[0]) & (b >= faces[1].limits[0]) & (c >= faces[2].limits[0]) &
                       (d >= faces[3].limits[0]);
        int crouched = (a >= faces[0].limits[1]) & (b >= faces[1].limits[1]) & (c >= faces[2].limits[1]) &
                       (d >= faces[3].limits[1]);
        uint32_t before = bundle->seen[i], after = before & ~(uint32_t)(standing | crouched << VOTE_BITS);
        bundle->seen[i] = after;
        any_gone |= after ? 0 : before;
    }
    return any_gone;
}

// The first of its bundles that it may shade, or its end.
static ALWAYS_INLINE uint32_t first_shaded(const fan_t *fan, const extent_t *extent) {
    uint32_t i = extent->first;
    while (i < extent->end && !may_shade(extent, &fan->sheaves[wrap(fan, i)])) i++;
    return i;
}

static ALWAYS_INLINE extent_t extent_of_triangle(const fan_t *fan, wits_vec3 a, wits_vec3 b, wits_vec3 c) {
    box_t box = box_at(a), second = box_at(b), third = box_at(c);
    box_include(&box, &second);
    box_include(&box, &third);
    extent_t extent = extent_of((wits_vec3){box.low[0], box.low[1], box.low[2]},
                                (wits_vec3){box.high[0], box.high[1], box.high[2]});
    float bearing = bearing_of(a.x, a.z);
    float to_b = turn_between(bearing, bearing_of(b.x, b.z)), to_c = turn_between(bearing, bearing_of(c.x, c.z));
    span(fan, &extent, bearing, -above_zero(-MIN(to_b, to_c)), above_zero(MAX(to_b, to_c)));
    return extent;
}

static void cast_shadow(fan_t *fan, uint32_t triangle) {
    const uint32_t *indices = fan->navmesh->indices + 3 * (size_t)triangle;
    wits_vec3 a = vec3_subtract(fan->navmesh->vertices[indices[0]], fan->eye);
    wits_vec3 b = vec3_subtract(fan->navmesh->vertices[indices[1]], fan->eye);
    wits_vec3 c = vec3_subtract(fan->navmesh->vertices[indices[2]], fan->eye);
    extent_t extent = extent_of_triangle(fan, a, b, c);
    uint32_t first = first_shaded(fan, &extent);
    if (first == extent.end) return;

    wits_vec3 normal = vec3_cross(vec3_subtract(b, a), vec3_subtract(c, a));
    float depth = vec3_dot(normal, a), sign = copysignf(1, depth);
    if (depth == 0) return;
    face_t faces[] = {face_of(fan, normal, depth, sign), face_of(fan, vec3_cross(a, b), 0, sign),
                      face_of(fan, vec3_cross(b, c), 0, sign), face_of(fan, vec3_cross(c, a), 0, sign)};
    for (uint32_t i = first; i < extent.end; i++) {
        uint32_t bundle = wrap(fan, i);
        if (may_shade(&extent, &fan->sheaves[bundle]) && shade(&fan->bundles[bundle], faces)) bound_bundle(fan, bundle);
    }
}

// ---- The walk

static bool may_matter(const fan_t *fan, const box_t *box) {
    wits_vec3 low = vec3_subtract((wits_vec3){box->low[0], box->low[1], box->low[2]}, fan->eye);
    wits_vec3 high = vec3_subtract((wits_vec3){box->high[0], box->high[1], box->high[2]}, fan->eye);
    extent_t extent = extent_of(low, high);
    // The corners at the two sides of its outline.
    float first_x = low.z > 0 || (high.z >= 0 && high.x < 0) ? high.x : low.x;
    float first_z = high.x < 0 || (low.x <= 0 && high.z < 0) ? high.z : low.z;
    float last_x = high.z < 0 || (low.z <= 0 && high.x < 0) ? high.x : low.x;
    float last_z = low.x > 0 || (high.x >= 0 && high.z < 0) ? high.z : low.z;
    float bearing = bearing_of(first_x, first_z), turn = bearing_of(last_x, last_z) - bearing;
    span(fan, &extent, bearing, 0, extent.nearest <= OVERHEAD ? WEDGES : turn < 0 ? turn + WEDGES : turn);
    return first_shaded(fan, &extent) < extent.end;
}

static ALWAYS_INLINE float squared_gap(const box_t *box, wits_vec3 point) {
    wits_vec3 gap = {CLAMP(point.x, box->low[0], box->high[0]) - point.x,
                     CLAMP(point.y, box->low[1], box->high[1]) - point.y,
                     CLAMP(point.z, box->low[2], box->high[2]) - point.z};
    return vec3_dot(gap, gap);
}

static void cast_shadows(fan_t *fan) {
    const box_tree_t *tree = &fan->navmesh->triangle_tree;
    uint32_t stack[TREE_DEPTH];
    stack[0] = 0;
    for (uint32_t depth = 1; depth;) {
        const tree_node_t *node = &tree->nodes[stack[--depth]];
        if (!may_matter(fan, &node->box)) continue;
        for (uint32_t i = 0; i < node->count; i++) cast_shadow(fan, tree->items[node->first + i]);
        if (node->count) continue;
        const tree_node_t *children = &tree->nodes[node->first];
        bool nearer = squared_gap(&children[1].box, fan->eye) < squared_gap(&children[0].box, fan->eye);
        stack[depth++] = node->first + !nearer;
        stack[depth++] = node->first + nearer;
    }
}

void wits_cast_fan(fan_t *fan, votes_t *seen) {
    bundle_targets(fan);
    cast_shadows(fan);
    for (uint32_t rank = 0; rank < fan->count; rank++) {
        const bundle_t *bundle = &fan->bundles[rank / BUNDLE];
        seen[bundle->names[rank % BUNDLE]] = (votes_t)bundle->seen[rank % BUNDLE];
    }
    fan->count = 0;
}
