// Casts a fan of lines of sight. Targets are bundled by their direction from the eye, and triangles come nearest first,
// each striking out the targets in its shadow. A box of triangles is skipped when no line that is left can reach it.
#include "space/visibility/fan.h"

#include "nav/mesh.h"

// Nearer than this in the plane, in meters, a thing has no direction.
#define OVERHEAD 1e-3f
// Widens bounds on slopes and bearings, for their rounding.
#define SLACK 1e-3f

// So many triangles are measured at once.
enum { GROUP = 4 };

// Where something lies, as the eye sees it.
typedef struct seen_extent_t {
    float nearest, lowest, highest, top; // a distance in the plane, two slopes, and a height
    uint32_t first, end;                 // bundles, which may run on past the last into a second round
} seen_extent_t;

static wits_vec3 vertex_of(const wits_navmesh *navmesh, size_t triangle, uint32_t corner) {
    return navmesh->vertices[navmesh->indices[3 * triangle + corner]];
}

// The navmesh's own tree has leaves too small to be worth testing at once.
static void pack_triangles(fan_t *fan, const wits_navmesh *navmesh, bump_t *scratch) {
    box_t *boxes = BUMP_NEW(scratch, box_t, navmesh->triangle_count);
    for (uint32_t i = 0; i < navmesh->triangle_count; i++) {
        box_t second = box_at(vertex_of(navmesh, i, 1)), third = box_at(vertex_of(navmesh, i, 2));
        boxes[i] = box_at(vertex_of(navmesh, i, 0));
        box_include(&boxes[i], &second);
        box_include(&boxes[i], &third);
    }
    box_tree_t tree = wits_nav_build_tree(scratch, scratch, boxes, navmesh->triangle_count, PACKET);
    packet_t *packets = BUMP_NEW(scratch, packet_t, tree.node_count / 2 + 1), *packet = packets;
    for (tree_node_t *node = tree.nodes; node < tree.nodes + tree.node_count; node++) {
        if (!node->count) continue;
        for (uint32_t i = 0; i < 3 * node->count; i++) {
            wits_vec3 vertex = vertex_of(navmesh, tree.items[node->first + i / 3], i % 3);
            packet->x[i % 3][i / 3] = vertex.x;
            packet->y[i % 3][i / 3] = vertex.y;
            packet->z[i % 3][i / 3] = vertex.z;
        }
        node->first = (uint32_t)(packet++ - packets);
    }
    fan->nodes = tree.nodes;
    fan->packets = packets;
}

fan_t wits_make_fan(const wits_navmesh *navmesh, const float heights[POSTURE_COUNT], uint32_t most_targets,
                    bump_t *scratch) {
    fan_t fan = {.heights = {heights[0], heights[1]},
                 .targets = BUMP_NEW(scratch, fan_target_t, most_targets),
                 .bundles = BUMP_NEW(scratch, bundle_t, most_targets / BUNDLE + 1),
                 .sheaves = BUMP_NEW(scratch, sheaf_t, most_targets / BUNDLE + 1)};
    pack_triangles(&fan, navmesh, scratch);
    return fan;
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

// From one bearing up to another. Either may be a round too high or low.
static ALWAYS_INLINE void span(const fan_t *fan, seen_extent_t *extent, float from, float to) {
    extent->end = fan->bundle_count;
    if (to - from > WEDGES / 2.0f - 1) return;
    uint32_t first = (uint32_t)(from + (WEDGES - SLACK)) % WEDGES, last = (uint32_t)(to + (WEDGES + SLACK)) % WEDGES;
    extent->first = fan->firsts[first] / BUNDLE;
    extent->end = (fan->firsts[last + 1] + BUNDLE - 1) / BUNDLE + (last < first) * fan->bundle_count;
}

static ALWAYS_INLINE float least_of(float a, float b, float c) {
    float least = MIN(a, b);
    return MIN(least, c);
}

static ALWAYS_INLINE float most_of(float a, float b, float c) {
    float most = MAX(a, b);
    return MAX(most, c);
}

// Without a branch, which would be taken at random.
static ALWAYS_INLINE float above_zero(float x) {
    return (x + fabsf(x)) / 2;
}

// All but its bundles. The corners are from the eye.
static ALWAYS_INLINE seen_extent_t extent_of(wits_vec3 low, wits_vec3 high) {
    float near_x = above_zero(MAX(low.x, -high.x)), near_z = above_zero(MAX(low.z, -high.z));
    float far_x = MAX(-low.x, high.x), far_z = MAX(-low.z, high.z);
    float nearest = sqrtf(near_x * near_x + near_z * near_z), farthest = sqrtf(far_x * far_x + far_z * far_z);
    float steep = 1 / (nearest + OVERHEAD), shallow = 1 / (farthest + OVERHEAD);
    return (seen_extent_t){.nearest = nearest,
                           .lowest = low.y * shallow - above_zero(-low.y) * (steep - shallow) - SLACK,
                           .highest = high.y * shallow + above_zero(high.y) * (steep - shallow) + SLACK,
                           .top = high.y};
}

static ALWAYS_INLINE uint32_t wrap(const fan_t *fan, uint32_t bundle) {
    return bundle < fan->bundle_count ? bundle : bundle - fan->bundle_count;
}

static ALWAYS_INLINE bool may_shade(const seen_extent_t *extent, const sheaf_t *sheaf) {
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
typedef struct facing_plane_t {
    wits_vec3 normal;
    float limits[POSTURE_COUNT];
} facing_plane_t;

static ALWAYS_INLINE facing_plane_t face_of(const fan_t *fan, wits_vec3 normal, float depth, float sign) {
    return (facing_plane_t){vec3_scale(normal, sign),
                            {(depth - normal.y * fan->heights[0]) * sign, (depth - normal.y * fan->heights[1]) * sign}};
}

// A shadow is bounded by the triangle's plane, and by three through its edges and the eye. Two triangles that share an
// edge compute exactly opposite numbers for it, so no line slips between them. Gives whether any target is now gone.
static ALWAYS_INLINE bool shade(bundle_t *restrict bundle, const facing_plane_t *restrict faces) {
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
static ALWAYS_INLINE uint32_t first_shaded(const fan_t *fan, const seen_extent_t *extent) {
    uint32_t i = extent->first;
    while (i < extent->end && !may_shade(extent, &fan->sheaves[wrap(fan, i)])) i++;
    return i;
}

static ALWAYS_INLINE wits_vec3 corner_of(const packet_t *packet, uint32_t corner, size_t lane, wits_vec3 eye) {
    return vec3_subtract((wits_vec3){packet->x[corner][lane], packet->y[corner][lane], packet->z[corner][lane]}, eye);
}

static void cast_shadow(fan_t *fan, const packet_t *packet, uint32_t lane, seen_extent_t extent) {
    wits_vec3 a = corner_of(packet, 0, lane, fan->eye), b = corner_of(packet, 1, lane, fan->eye);
    wits_vec3 c = corner_of(packet, 2, lane, fan->eye);
    wits_vec3 normal = vec3_cross(vec3_subtract(b, a), vec3_subtract(c, a));
    float depth = vec3_dot(normal, a), sign = copysignf(1, depth);
    if (depth == 0) return;
    facing_plane_t faces[] = {face_of(fan, normal, depth, sign), face_of(fan, vec3_cross(a, b), 0, sign),
                              face_of(fan, vec3_cross(b, c), 0, sign), face_of(fan, vec3_cross(c, a), 0, sign)};
    for (uint32_t i = extent.first; i < extent.end; i++) {
        uint32_t bundle = wrap(fan, i);
        if (may_shade(&extent, &fan->sheaves[bundle]) && shade(&fan->bundles[bundle], faces)) bound_bundle(fan, bundle);
    }
}

// Extents of several triangles, with bearings in place of bundles.
typedef struct extents_t {
    float nearest[GROUP], lowest[GROUP], highest[GROUP], top[GROUP], from[GROUP], to[GROUP];
} extents_t;

static void measure_triangles(extents_t *restrict extents, const packet_t *restrict packet, size_t first,
                              wits_vec3 eye) {
    for (size_t i = 0; i < GROUP; i++) {
        wits_vec3 a = corner_of(packet, 0, first + i, eye), b = corner_of(packet, 1, first + i, eye);
        wits_vec3 c = corner_of(packet, 2, first + i, eye);
        seen_extent_t extent =
            extent_of((wits_vec3){least_of(a.x, b.x, c.x), least_of(a.y, b.y, c.y), least_of(a.z, b.z, c.z)},
                      (wits_vec3){most_of(a.x, b.x, c.x), most_of(a.y, b.y, c.y), most_of(a.z, b.z, c.z)});
        float bearing = bearing_of(a.x, a.z);
        float to_b = turn_between(bearing, bearing_of(b.x, b.z)), to_c = turn_between(bearing, bearing_of(c.x, c.z));
        extents->nearest[i] = extent.nearest;
        extents->lowest[i] = extent.lowest;
        extents->highest[i] = extent.highest;
        extents->top[i] = extent.top;
        extents->from[i] = bearing - above_zero(-MIN(to_b, to_c));
        extents->to[i] = bearing + above_zero(MAX(to_b, to_c));
    }
}

static void cast_packet(fan_t *fan, const packet_t *packet, uint32_t count) {
    extents_t all;
    for (uint32_t lane = 0; lane < count; lane++) {
        uint32_t i = lane % GROUP;
        if (!i) measure_triangles(&all, packet, lane, fan->eye);
        seen_extent_t extent = {
            .nearest = all.nearest[i], .lowest = all.lowest[i], .highest = all.highest[i], .top = all.top[i]};
        span(fan, &extent, all.from[i], all.to[i]);
        extent.first = first_shaded(fan, &extent);
        if (extent.first < extent.end) cast_shadow(fan, packet, lane, extent);
    }
}

// ---- The walk

static bool may_matter(const fan_t *fan, const box_t *box) {
    wits_vec3 low = vec3_subtract((wits_vec3){box->low[0], box->low[1], box->low[2]}, fan->eye);
    wits_vec3 high = vec3_subtract((wits_vec3){box->high[0], box->high[1], box->high[2]}, fan->eye);
    seen_extent_t extent = extent_of(low, high);
    // The corners at the two sides of its outline.
    float first_x = low.z > 0 || (high.z >= 0 && high.x < 0) ? high.x : low.x;
    float first_z = high.x < 0 || (low.x <= 0 && high.z < 0) ? high.z : low.z;
    float last_x = high.z < 0 || (low.z <= 0 && high.x < 0) ? high.x : low.x;
    float last_z = low.x > 0 || (high.x >= 0 && high.z < 0) ? high.z : low.z;
    float bearing = bearing_of(first_x, first_z), turn = bearing_of(last_x, last_z) - bearing;
    span(fan, &extent, bearing, bearing + (extent.nearest <= OVERHEAD ? WEDGES : turn < 0 ? turn + WEDGES : turn));
    return first_shaded(fan, &extent) < extent.end;
}

static ALWAYS_INLINE float squared_gap(const box_t *box, wits_vec3 point) {
    wits_vec3 gap = {CLAMP(point.x, box->low[0], box->high[0]) - point.x,
                     CLAMP(point.y, box->low[1], box->high[1]) - point.y,
                     CLAMP(point.z, box->low[2], box->high[2]) - point.z};
    return vec3_dot(gap, gap);
}

static void cast_shadows(fan_t *fan) {
    uint32_t stack[TREE_DEPTH];
    stack[0] = 0;
    for (uint32_t depth = 1; depth;) {
        const tree_node_t *node = &fan->nodes[stack[--depth]];
        if (!may_matter(fan, &node->box)) continue;
        if (node->count) {
            cast_packet(fan, &fan->packets[node->first], node->count);
            continue;
        }
        const tree_node_t *children = &fan->nodes[node->first];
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
