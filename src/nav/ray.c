// Casts rays against the level's own triangles.
#include "base/status.h"
#include "nav/point.h"

// Rounding in the box test must not hide a triangle that lies in a face of its box.
#define BOX_MARGIN 1e-9

typedef struct ray_t {
    double start[3], along[3], inverse[3];
    double fraction; // of the nearest hit so far
    uint32_t triangle;
} ray_t;

static void cross(const double a[3], const double b[3], double product[3]) {
    product[0] = a[1] * b[2] - a[2] * b[1];
    product[1] = a[2] * b[0] - a[0] * b[2];
    product[2] = a[0] * b[1] - a[1] * b[0];
}

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// The fraction at which the ray enters the box, or infinity.
static ALWAYS_INLINE double enter_box(const ray_t *ray, const box_t *box) {
    double enter = 0, leave = ray->fraction;
    for (int axis = 0; axis < 3; axis++) {
        double low = (box->low[axis] - BOX_MARGIN - ray->start[axis]) * ray->inverse[axis];
        double high = (box->high[axis] + BOX_MARGIN - ray->start[axis]) * ray->inverse[axis];
        double first = MIN(low, high), last = MAX(high, low);
        enter = MAX(enter, first);
        leave = MIN(leave, last);
    }
    return enter <= leave + BOX_MARGIN ? enter : INFINITY;
}

static void load_triangle(const wits_navmesh *mesh, const ray_t *ray, uint32_t triangle, double corners[3][3]) {
    for (uint32_t i = 0; i < 3; i++) {
        wits_vec3 vertex = mesh->vertices[mesh->indices[3 * triangle + i]];
        corners[i][0] = vertex.x - ray->start[0];
        corners[i][1] = vertex.y - ray->start[1];
        corners[i][2] = vertex.z - ray->start[2];
    }
}

static void find_normal(double corners[3][3], double normal[3]) {
    double sides[2][3];
    for (int axis = 0; axis < 3; axis++) {
        sides[0][axis] = corners[1][axis] - corners[0][axis];
        sides[1][axis] = corners[2][axis] - corners[0][axis];
    }
    cross(sides[0], sides[1], normal);
}

// The ray must pass all three edges on the same side. Two triangles that share an edge compute exactly opposite
// numbers for it, so no ray slips between them.
static void test_triangle(const wits_navmesh *mesh, ray_t *ray, uint32_t triangle) {
    double corners[3][3], normal[3], least = 0, most = 0;
    load_triangle(mesh, ray, triangle, corners);
    for (int i = 0; i < 3; i++) {
        cross(corners[i], corners[(i + 1) % 3], normal);
        double side = dot(normal, ray->along);
        least = MIN(least, side);
        most = MAX(most, side);
    }
    if ((least < 0) == (most > 0)) return;
    find_normal(corners, normal);
    double approach = dot(normal, ray->along);
    if (approach == 0) return;
    double fraction = dot(normal, corners[0]) / approach;
    if (fraction < 0 || fraction > ray->fraction || (fraction == ray->fraction && triangle > ray->triangle)) return;
    ray->fraction = fraction;
    ray->triangle = triangle;
}

static void trace(const wits_navmesh *mesh, ray_t *ray, bool any_hit_will_do) {
    const box_tree_t *tree = &mesh->triangle_tree;
    uint32_t stack[TREE_DEPTH];
    stack[0] = 0;
    for (uint32_t depth = 1; depth && !(any_hit_will_do && ray->triangle != NONE);) {
        const tree_node_t *node = &tree->nodes[stack[--depth]];
        for (uint32_t i = 0; i < node->count; i++) test_triangle(mesh, ray, tree->items[node->first + i]);
        if (node->count) continue;
        const tree_node_t *children = &tree->nodes[node->first];
        double enter[2] = {enter_box(ray, &children[0].box), enter_box(ray, &children[1].box)};
        bool nearer = enter[1] < enter[0];
        if (enter[!nearer] != INFINITY) stack[depth++] = node->first + !nearer;
        if (enter[nearer] != INFINITY) stack[depth++] = node->first + nearer;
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

wits_status wits_nav_raycast(const wits_navmesh *navmesh, const wits_vec3 *from, const wits_vec3 *to,
                             wits_nav_hit *hit) {
    if (!navmesh || !from || !to || !vec3_is_finite(*from) || !vec3_is_finite(*to)) return WITS_ERROR_ARGUMENT;
    if (!navmesh->triangle_count) return WITS_ERROR_NOT_FOUND;
    ray_t ray = {.fraction = 1, .triangle = NONE};
    level_to_local(navmesh, *from, ray.start);
    level_to_local(navmesh, *to, ray.along);
    for (int axis = 0; axis < 3; axis++) {
        ray.along[axis] -= ray.start[axis];
        // Finite, because zero times infinity would put a NaN in the box test.
        ray.inverse[axis] = ray.along[axis] == 0 ? 1e200 : 1 / ray.along[axis];
    }
    trace(navmesh, &ray, !hit);
    if (ray.triangle == NONE) return WITS_ERROR_NOT_FOUND;
    if (!hit) return WITS_OK;
    wits_nav_hit ours = describe_hit(navmesh, &ray);
    return wits_write_descriptor(hit, &ours, sizeof ours);
}
