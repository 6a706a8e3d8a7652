// Casts a fan of lines of sight. Targets are sorted into wedges about the eye, and triangles come nearest first, each
// striking out the targets in its shadow. A box of triangles is skipped when no line that is left can reach it.
#include "space/visibility/fan.h"

#include "nav/mesh.h"

// Nearer than this in the plane, in metres, a thing has no direction.
#define OVERHEAD 1e-3f
// Widens bounds on slopes and bearings, for their rounding.
#define SLACK 1e-3f

// Where something lies, as the eye sees it.
typedef struct extent_t {
    float nearest, lowest, highest; // a distance in the plane, and two slopes
    uint32_t first, end;            // wedges, to be taken modulo WEDGES
} extent_t;

// Not an angle, but it rises with one, from 0 to WEDGES, and opposite directions are half of that apart.
static ALWAYS_INLINE float bearing_of(float x, float z) {
    float part = z / (fabsf(x) + fabsf(z) + 1e-20f);
    return (2 - copysignf(1 - part, x)) * (WEDGES / 4.0f);
}

static ALWAYS_INLINE float turn_between(float from, float to) {
    float turn = to - from;
    return turn > WEDGES / 2.0f ? turn - WEDGES : turn < WEDGES / -2.0f ? turn + WEDGES : turn;
}

static ALWAYS_INLINE void span(extent_t *extent, float bearing, float least_turn, float most_turn) {
    bool surrounds = extent->nearest <= OVERHEAD || most_turn - least_turn > WEDGES / 2.0f - 1;
    extent->first = surrounds ? 0 : (uint32_t)(bearing + least_turn + (WEDGES - SLACK));
    extent->end = surrounds ? WEDGES : (uint32_t)(bearing + most_turn + (WEDGES + SLACK)) + 1;
}

// All but its wedges. The corners are from the eye.
static ALWAYS_INLINE extent_t extent_of(wits_vec3 low, wits_vec3 high) {
    float near_x = MAX(MAX(low.x, -high.x), 0), near_z = MAX(MAX(low.z, -high.z), 0);
    float far_x = MAX(-low.x, high.x), far_z = MAX(-low.z, high.z);
    float nearest = sqrtf(near_x * near_x + near_z * near_z), farthest = sqrtf(far_x * far_x + far_z * far_z);
    float steep = 1 / MAX(nearest, OVERHEAD), shallow = 1 / MAX(farthest, OVERHEAD);
    if (nearest <= OVERHEAD) return (extent_t){.lowest = -INFINITY, .highest = INFINITY};
    return (extent_t){.nearest = nearest,
                      .lowest = MIN(low.y * steep, low.y * shallow) - SLACK,
                      .highest = MAX(high.y * steep, high.y * shallow) + SLACK};
}

static ALWAYS_INLINE bool may_shade(const extent_t *extent, const wedge_t *wedge) {
    return (wedge->farthest >= extent->nearest) & (wedge->lowest <= extent->highest) &
           (wedge->highest >= extent->lowest);
}

static void bound_wedge(const fan_t *fan, wedge_t *wedge) {
    float farthest = -1, lowest = INFINITY, highest = -INFINITY;
    float short_one = MIN(fan->heights[0], fan->heights[1]), tall_one = MAX(fan->heights[0], fan->heights[1]);
    for (const fan_target_t *target = wedge->targets; target < wedge->targets + wedge->count; target++) {
        float scale = 1 / target->distance;
        farthest = MAX(farthest, target->distance);
        lowest = MIN(lowest, (target->offset.y + short_one) * scale);
        highest = MAX(highest, (target->offset.y + tall_one) * scale);
    }
    *wedge = (wedge_t){wedge->targets, wedge->count, farthest, lowest, highest};
}

static void sort_targets(fan_t *fan) {
    uint32_t counts[WEDGES] = {0}, first = 0;
    for (fan_target_t *target = fan->added; target < fan->added + fan->count; target++) {
        float x = target->offset.x, z = target->offset.z;
        target->distance = sqrtf(x * x + z * z) + OVERHEAD;
        target->wedge = (uint16_t)((uint32_t)bearing_of(x, z) % WEDGES);
        target->seen = (1 << POSTURE_COUNT) - 1;
        counts[target->wedge]++;
    }
    for (uint32_t i = 0; i < WEDGES; first += counts[i++]) fan->wedges[i] = (wedge_t){.targets = fan->sorted + first};
    for (const fan_target_t *target = fan->added; target < fan->added + fan->count; target++) {
        wedge_t *wedge = &fan->wedges[target->wedge];
        wedge->targets[wedge->count++] = *target;
    }
    for (uint32_t i = 0; i < WEDGES; i++) bound_wedge(fan, &fan->wedges[i]);
    fan->count = 0;
}

// ---- Shadows

// What is hidden is beyond a triangle's plane, and inside the three planes through its edges and the eye.
typedef struct shadow_t {
    wits_vec3 normal, sides[3];
    float depth;
} shadow_t;

// Two triangles that share an edge compute exactly opposite numbers for it, so no line slips between them.
static ALWAYS_INLINE uint32_t hides(const shadow_t *shadow, wits_vec3 point) {
    float a = vec3_dot(shadow->sides[0], point), b = vec3_dot(shadow->sides[1], point);
    float c = vec3_dot(shadow->sides[2], point), beyond = vec3_dot(shadow->normal, point) - shadow->depth;
    return MIN(MIN(a, b), MIN(c, beyond)) >= 0;
}

static void shade_wedge(const fan_t *fan, wedge_t *wedge, const shadow_t *shadow) {
    float lift = MAX(shadow->normal.y * fan->heights[0], shadow->normal.y * fan->heights[1]);
    float depth = shadow->depth - lift;
    uint32_t count = wedge->count;
    for (uint32_t i = count; i--;) {
        fan_target_t *target = &wedge->targets[i];
        if (vec3_dot(shadow->normal, target->offset) < depth) continue;
        wits_vec3 feet = target->offset;
        uint32_t hidden = hides(shadow, (wits_vec3){feet.x, feet.y + fan->heights[0], feet.z}) |
                          hides(shadow, (wits_vec3){feet.x, feet.y + fan->heights[1], feet.z}) << 1;
        target->seen &= (uint16_t)~hidden;
        if (!target->seen) *target = wedge->targets[--count];
    }
    if (count == wedge->count) return;
    wedge->count = count;
    bound_wedge(fan, wedge);
}

static void cast_shadow(fan_t *fan, uint32_t triangle) {
    const uint32_t *indices = fan->navmesh->indices + 3 * (size_t)triangle;
    wits_vec3 a = vec3_subtract(fan->navmesh->vertices[indices[0]], fan->eye);
    wits_vec3 b = vec3_subtract(fan->navmesh->vertices[indices[1]], fan->eye);
    wits_vec3 c = vec3_subtract(fan->navmesh->vertices[indices[2]], fan->eye);
    wits_vec3 normal = vec3_cross(vec3_subtract(b, a), vec3_subtract(c, a));
    float depth = vec3_dot(normal, a), sign = copysignf(1, depth);
    if (depth == 0) return;
    shadow_t shadow = {
        vec3_scale(normal, sign),
        {vec3_scale(vec3_cross(a, b), sign), vec3_scale(vec3_cross(b, c), sign), vec3_scale(vec3_cross(c, a), sign)},
        depth * sign};

    extent_t extent = extent_of((wits_vec3){MIN(MIN(a.x, b.x), c.x), MIN(MIN(a.y, b.y), c.y), MIN(MIN(a.z, b.z), c.z)},
                                (wits_vec3){MAX(MAX(a.x, b.x), c.x), MAX(MAX(a.y, b.y), c.y), MAX(MAX(a.z, b.z), c.z)});
    float bearing = bearing_of(a.x, a.z);
    float to_b = turn_between(bearing, bearing_of(b.x, b.z)), to_c = turn_between(bearing, bearing_of(c.x, c.z));
    span(&extent, bearing, MIN(MIN(to_b, to_c), 0), MAX(MAX(to_b, to_c), 0));
    for (uint32_t i = extent.first; i < extent.end; i++)
        if (may_shade(&extent, &fan->wedges[i % WEDGES])) shade_wedge(fan, &fan->wedges[i % WEDGES], &shadow);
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
    span(&extent, bearing, 0, turn < 0 ? turn + WEDGES : turn);
    for (uint32_t i = extent.first; i < extent.end; i++)
        if (may_shade(&extent, &fan->wedges[i % WEDGES])) return true;
    return false;
}

static float squared_gap(const box_t *box, wits_vec3 point) {
    wits_vec3 gap = {CLAMP(point.x, box->low[0], box->high[0]) - point.x,
                     CLAMP(point.y, box->low[1], box->high[1]) - point.y,
                     CLAMP(point.z, box->low[2], box->high[2]) - point.z};
    return vec3_dot(gap, gap);
}

void wits_cast_fan(fan_t *fan) {
    sort_targets(fan);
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
