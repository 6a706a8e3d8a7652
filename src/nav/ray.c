// Casts rays against the level's own triangles.
#include "nav/ray.h"

#include "base/float_mode.h"
#include "base/status.h"
#include "nav/point.h"
#include "nav/ray_tree.h"

#if defined(__x86_64__) || defined(_M_X64)
#define HAS_SSE2
#include <emmintrin.h>
#endif

enum { STACK_SIZE = TREE_DEPTH * (RAY_WAYS - 1) + RAY_WAYS };

typedef struct ray_t {
    double start[3], along[3];
    double fraction; // of the nearest hit so far
    uint32_t triangle;
} ray_t;

// The ray in single precision, for boxes. Its start is moved by more than all rounding, one way for the planes by which
// it enters and the other way for those by which it leaves. So it meets every box that the true ray does, and no answer
// depends on how a variant rounds.
typedef struct slabs_t {
    float enter_from[3], leave_from[3], inverse[3];
    bool is_backward[3];
} slabs_t;

static void cross(const double a[3], const double b[3], double product[3]) {
    product[0] = a[1] * b[2] - a[2] * b[1];
    product[1] = a[2] * b[0] - a[0] * b[2];
    product[2] = a[0] * b[1] - a[1] * b[0];
}

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static ALWAYS_INLINE slabs_t slabs_of(const ray_t *ray) {
    slabs_t slabs;
    for (int axis = 0; axis < 3; axis++) {
        double start = ray->start[axis], along = ray->along[axis], size = fabs(start) + fabs(along);
        // Along an axis on which floats would overflow, every box is met.
        bool is_huge = size > 1e18, is_backward = along < 0 && !is_huge;
        double margin = is_huge ? 1e37 : 1e-6 * (size + 1), sign = is_backward ? -1 : 1;
        slabs.is_backward[axis] = is_backward;
        slabs.enter_from[axis] = (float)(is_huge ? margin : start + sign * margin);
        slabs.leave_from[axis] = (float)(is_huge ? -margin : start - sign * margin);
        // Finite, because zero times infinity would put a NaN in the test.
        slabs.inverse[axis] = is_huge ? 1 : (float)(sign / MAX(fabs(along), 1e-18));
    }
    return slabs;
}

// A bit for each box that the ray enters by the fraction `limit`, and the fraction at which it does.
static ALWAYS_INLINE uint32_t enter_boxes(const slabs_t *slabs, const ray_node_t *node, float limit, float *enters) {
#ifdef HAS_SSE2
    __m128 enter = _mm_setzero_ps(), leave = _mm_set1_ps(limit);
#define CROSSING(axis, side, from)                                                                 \
    _mm_mul_ps(_mm_sub_ps(_mm_loadu_ps(node->bounds[side][axis]), _mm_set1_ps(slabs->from[axis])), \
               _mm_set1_ps(slabs->inverse[axis]))
#define CLIP(axis)                                                                   \
    enter = _mm_max_ps(enter, CROSSING(axis, slabs->is_backward[axis], enter_from)); \
    leave = _mm_min_ps(leave, CROSSING(axis, !slabs->is_backward[axis], leave_from))
    CLIP(0);
    CLIP(1);
    CLIP(2);
    _mm_storeu_ps(enters, enter);
    return (uint32_t)_mm_movemask_ps(_mm_cmple_ps(enter, leave));
#else
    uint32_t met = 0;
    for (uint32_t i = 0; i < RAY_WAYS; i++) {
        float enter = 0, leave = limit;
        for (int axis = 0; axis < 3; axis++) {
            bool is_backward = slabs->is_backward[axis];
            float first = (node->bounds[is_backward][axis][i] - slabs->enter_from[axis]) * slabs->inverse[axis];
            float last = (node->bounds[!is_backward][axis][i] - slabs->leave_from[axis]) * slabs->inverse[axis];
            enter = MAX(enter, first);
            leave = MIN(leave, last);
        }
        enters[i] = enter;
        met |= (uint32_t)(enter <= leave) << i;
    }
    return met;
#endif
}

static ALWAYS_INLINE void load_corner(const wits_navmesh *mesh, const ray_t *ray, uint32_t index, double corner[3]) {
    wits_vec3 vertex = mesh->vertices[mesh->indices[index]];
    corner[0] = vertex.x - ray->start[0];
    corner[1] = vertex.y - ray->start[1];
    corner[2] = vertex.z - ray->start[2];
}

// These are written without loops, so that the corners stay in registers.
static ALWAYS_INLINE void load_triangle(const wits_navmesh *mesh, const ray_t *ray, uint32_t triangle,
                                        double corners[3][3]) {
    load_corner(mesh, ray, 3 * triangle, corners[0]);
    load_corner(mesh, ray, 3 * triangle + 1, corners[1]);
    load_corner(mesh, ray, 3 * triangle + 2, corners[2]);
}

static ALWAYS_INLINE void find_normal(double corners[3][3], double normal[3]) {
    const double *a = corners[0], *b = corners[1], *c = corners[2];
    cross((double[]){b[0] - a[0], b[1] - a[1], b[2] - a[2]}, (double[]){c[0] - a[0], c[1] - a[1], c[2] - a[2]}, normal);
}

static ALWAYS_INLINE double side_of(const ray_t *ray, const double from[3], const double to[3]) {
    double normal[3];
    cross(from, to, normal);
    return dot(normal, ray->along);
}

// The ray must pass all three edges on the same side. Two triangles that share an edge compute exactly opposite
// numbers for it, so no ray slips between them.
static void test_triangle(const wits_navmesh *mesh, ray_t *ray, uint32_t triangle) {
    double corners[3][3], normal[3];
    load_triangle(mesh, ray, triangle, corners);
    double a = side_of(ray, corners[0], corners[1]), b = side_of(ray, corners[1], corners[2]),
           c = side_of(ray, corners[2], corners[0]);
    if (((a < 0) | (b < 0) | (c < 0)) == ((a > 0) | (b > 0) | (c > 0))) return;
    find_normal(corners, normal);
    double approach = dot(normal, ray->along);
    if (approach == 0) return;
    double fraction = dot(normal, corners[0]) / approach;
    if (fraction < 0 || fraction > ray->fraction || (fraction == ray->fraction && triangle > ray->triangle)) return;
    ray->fraction = fraction;
    ray->triangle = triangle;
}

static void find_nearest_hit(const wits_navmesh *mesh, ray_t *ray) {
    const box_tree_t *tree = &mesh->triangle_tree;
    const slabs_t slabs = slabs_of(ray);
    uint32_t stack[STACK_SIZE];
    stack[0] = 0;
    for (uint32_t depth = 1; depth;) {
        uint32_t next = stack[--depth];
        if (next & RAY_LEAF) {
            const tree_node_t *leaf = &tree->nodes[next & ~RAY_LEAF];
            for (uint32_t i = 0; i < leaf->count; i++) test_triangle(mesh, ray, tree->items[leaf->first + i]);
            continue;
        }
        const ray_node_t *node = &mesh->ray_tree[next];
        float enters[RAY_WAYS], nearest = INFINITY;
        for (uint32_t met = enter_boxes(&slabs, node, (float)ray->fraction, enters); met; met &= met - 1) {
            uint32_t way = lowest_bit(met), child = node->children[way];
            if (!child) break;
            // The nearest stays on top.
            uint32_t at = depth++ - (enters[way] > nearest);
            stack[depth - 1] = at == depth - 1 ? child : stack[at];
            stack[at] = child;
            nearest = MIN(nearest, enters[way]);
        }
    }
}

static ALWAYS_INLINE uint32_t push_if_met(uint32_t *stack, uint32_t depth, uint32_t child, uint32_t met) {
    stack[depth] = child;
    return depth + (met & (child != 0));
}

// The order does not matter here, so the children are stacked without a branch.
static void find_any_hit(const wits_navmesh *mesh, ray_t *ray) {
    const box_tree_t *tree = &mesh->triangle_tree;
    const slabs_t slabs = slabs_of(ray);
    uint32_t stack[STACK_SIZE];
    stack[0] = 0;
    for (uint32_t depth = 1; depth;) {
        uint32_t next = stack[--depth];
        if (next & RAY_LEAF) {
            const tree_node_t *leaf = &tree->nodes[next & ~RAY_LEAF];
            for (uint32_t i = 0; i < leaf->count; i++) {
                test_triangle(mesh, ray, tree->items[leaf->first + i]);
                if (ray->triangle != NONE) return;
            }
            continue;
        }
        const ray_node_t *node = &mesh->ray_tree[next];
        float enters[RAY_WAYS];
        uint32_t met = enter_boxes(&slabs, node, 1, enters);
        depth = push_if_met(stack, depth, node->children[0], met);
        depth = push_if_met(stack, depth, node->children[1], met >> 1);
        depth = push_if_met(stack, depth, node->children[2], met >> 2);
        depth = push_if_met(stack, depth, node->children[3], met >> 3);
    }
}

static wits_nav_hit describe_hit(const wits_navmesh *mesh, const ray_t *ray) {
    double corners[3][3], normal[3], at[3];
    load_triangle(mesh, ray, ray->triangle, corners);
    find_normal(corners, normal);
    double scale = (dot(normal, ray->along) > 0 ? -1 : 1) / sqrt(dot(normal, normal));
    for (int axis = 0; axis < 3; axis++) at[axis] = ray->start[axis] + ray->along[axis] * ray->fraction;
    wits_vec3 unit = {(float)(normal[0] * scale), (float)(normal[1] * scale), (float)(normal[2] * scale)};
    return (wits_nav_hit){
        .triangle = ray->triangle,
        .fraction = (float)ray->fraction,
        .position = local_to_level(mesh, at[0], at[1], at[2]),
        .normal = from_upright(mesh->settings.up, unit),
    };
}

static ALWAYS_INLINE ray_t ray_between(const wits_navmesh *mesh, wits_vec3 from, wits_vec3 to) {
    double start[3], end[3];
    level_to_local(mesh, from, start);
    level_to_local(mesh, to, end);
    return (ray_t){{start[0], start[1], start[2]}, {end[0] - start[0], end[1] - start[1], end[2] - start[2]}, 1, NONE};
}

static ALWAYS_INLINE bool is_among(double at, double a, double b, double c) {
    return (at >= MIN(MIN(a, b), c) - 1e-9) & (at <= MAX(MAX(a, b), c) + 1e-9);
}

// For a ray in a triangle's plane, rounding can make a hit anywhere. One in its box is one that the tree leads to.
static bool is_hit_in_box(const wits_navmesh *mesh, const ray_t *ray) {
    double corners[3][3];
    load_triangle(mesh, ray, ray->triangle, corners);
    const double *a = corners[0], *b = corners[1], *c = corners[2];
    return is_among(ray->along[0] * ray->fraction, a[0], b[0], c[0]) &&
           is_among(ray->along[1] * ray->fraction, a[1], b[1], c[1]) &&
           is_among(ray->along[2] * ray->fraction, a[2], b[2], c[2]);
}

bool wits_nav_is_blocked(const wits_navmesh *mesh, wits_vec3 from, wits_vec3 to, uint32_t *suspect) {
    if (!mesh->triangle_count || !vec3_is_finite(from) || !vec3_is_finite(to)) return false;
    ray_t ray = ray_between(mesh, from, to);
    if (*suspect - 1 < mesh->triangle_count) test_triangle(mesh, &ray, *suspect - 1);
    if (ray.triangle != NONE && is_hit_in_box(mesh, &ray)) return true;
    ray.fraction = 1;
    ray.triangle = NONE;
    find_any_hit(mesh, &ray);
    *suspect = ray.triangle + 1;
    return ray.triangle != NONE;
}

wits_status wits_nav_raycast(const wits_navmesh *navmesh, const wits_vec3 *from, const wits_vec3 *to,
                             wits_nav_hit *hit) {
    STRICT_FLOATS(wits_status, wits_nav_raycast(navmesh, from, to, hit));
    if (!navmesh || !from || !to || !vec3_is_finite(*from) || !vec3_is_finite(*to)) return WITS_ERROR_ARGUMENT;
    if (!hit) return wits_nav_is_blocked(navmesh, *from, *to, &(uint32_t){0}) ? WITS_OK : WITS_ERROR_NOT_FOUND;
    ray_t ray = ray_between(navmesh, *from, *to);
    if (navmesh->triangle_count) find_nearest_hit(navmesh, &ray);
    if (ray.triangle == NONE) return WITS_ERROR_NOT_FOUND;
    wits_nav_hit ours = describe_hit(navmesh, &ray);
    return wits_write_descriptor(hit, &ours, sizeof ours);
}
