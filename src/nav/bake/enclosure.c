// Finds the ground that is inside a sealed solid, such as the floor under a boulder or inside a block of houses.
//
// A ray that starts inside a solid comes out of it: at some point it has passed through more triangles from behind than
// from in front. Ground is enclosed if that is so upward and on all sides. A bridge of single triangles is open at the
// sides, a yard is open above, and the walls of a room face into it.
#include "base/sort.h"
#include "nav/bake/stages.h"

// In metres. A wall with two faces in one plane is entered first and then left, however the distances are rounded.
#define THINNEST_SOLID 0.01

// Askew, so that they do not run along the edges and diagonals of a level that is built on a grid.
static const double directions[][3] = {
    {0.0137, 1, 0.0291}, {1, 0.0113, 0.2371}, {-1, 0.0171, -0.1933}, {-0.2153, 0.0127, 1}, {0.1789, 0.0149, -1},
};

typedef struct crossing_t {
    double distance;
    int32_t outward; // 1 from behind, or -1
} crossing_t;

typedef struct probe_t {
    bump_t *scratch;
    const wits_navmesh *mesh;
    double start[3];
    const double *along;
    ARRAY(crossing_t) crossings;
} probe_t;

static double triple_product(const double a[3], const double b[3], const double c[3]) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
}

static void cross_triangle(probe_t *probe, uint32_t triangle) {
    double corners[3][3], sides[3];
    for (uint32_t i = 0; i < 3; i++) {
        wits_vec3 vertex = probe->mesh->vertices[probe->mesh->indices[3 * triangle + i]];
        corners[i][0] = vertex.x - probe->start[0];
        corners[i][1] = vertex.y - probe->start[1];
        corners[i][2] = vertex.z - probe->start[2];
    }
    for (int i = 0; i < 3; i++) sides[i] = triple_product(probe->along, corners[i], corners[(i + 1) % 3]);
    bool from_behind = MIN(MIN(sides[0], sides[1]), sides[2]) > 0;
    if (!from_behind && MAX(MAX(sides[0], sides[1]), sides[2]) >= 0) return;
    double distance = triple_product(corners[0], corners[1], corners[2]) / (sides[0] + sides[1] + sides[2]);
    if (distance > 0)
        BUMP_PUSH(probe->scratch, probe->crossings,
                  from_behind ? (crossing_t){distance + THINNEST_SOLID, 1} : (crossing_t){distance, -1});
}

static bool meets_box(const probe_t *probe, const double inverse[3], const box_t *box) {
    double enter = 0, leave = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double low = (box->low[axis] - probe->start[axis]) * inverse[axis];
        double high = (box->high[axis] - probe->start[axis]) * inverse[axis];
        enter = MAX(enter, MIN(low, high));
        leave = MIN(leave, MAX(low, high));
    }
    return enter <= leave;
}

static bool is_nearer(const void *a, const void *b, void *context) {
    (void)context;
    const crossing_t *first = a, *second = b;
    return first->distance != second->distance ? first->distance < second->distance : first->outward < second->outward;
}

static bool leaves_a_solid(probe_t *probe) {
    const tree_t *tree = &probe->mesh->triangle_tree;
    const double inverse[3] = {1 / probe->along[0], 1 / probe->along[1], 1 / probe->along[2]};
    uint32_t stack[TREE_DEPTH];
    stack[0] = probe->crossings.count = 0;
    for (uint32_t depth = 1; depth;) {
        const tree_node_t *node = &tree->nodes[stack[--depth]];
        if (!meets_box(probe, inverse, &node->box)) continue;
        for (uint32_t i = 0; i < node->count; i++) cross_triangle(probe, tree->items[node->first + i]);
        if (!node->count) stack[depth++] = node->first, stack[depth++] = node->first + 1;
    }
    uint32_t count = probe->crossings.count;
    wits_sort(probe->crossings.items, BUMP_NEW(probe->scratch, crossing_t, count), count, sizeof(crossing_t), is_nearer,
              NULL);
    int32_t winding = 0;
    for (uint32_t i = 0; i < count && winding <= 0; i++) winding += probe->crossings.items[i].outward;
    return winding > 0;
}

// The floor's height at the cell that a point of the polygon is in.
static double floor_at(const tile_t *tile, const tile_polygon_t *polygon, flat_t at) {
    if (!polygon->row_count) return polygon->low;
    const height_row_t *row = &tile->rows[polygon->first_row + (uint32_t)at.z - polygon->z];
    double sample = tile->samples[row->first_sample + (uint32_t)at.x - row->x];
    return polygon->low + (polygon->high - polygon->low) * sample / TOP_SAMPLE;
}

// Judged at the waist of an agent that stands in the middle.
static bool is_enclosed(probe_t *probe, const tile_t *tile, const tile_polygon_t *polygon) {
    const wits_nav_settings *settings = &probe->mesh->settings;
    flat_t middle = {0, 0};
    for (uint32_t e = polygon->first_edge; e < polygon->first_edge + polygon->edge_count; e++)
        middle = flat_add(middle, (flat_t){tile->edges[e].x, tile->edges[e].z});
    middle = flat_scale(middle, 1.0 / polygon->edge_count);
    probe->start[0] = middle.x * settings->cell;
    probe->start[1] = floor_at(tile, polygon, middle) + settings->height / 2;
    probe->start[2] = middle.z * settings->cell;
    for (uint32_t i = 0; i < COUNT_OF(directions); i++) {
        probe->along = directions[i];
        if (!leaves_a_solid(probe)) return false;
    }
    return true;
}

void wits_nav_mark_enclosed(bump_t *scratch, const wits_navmesh *mesh, tile_t *tile) {
    if (mesh->settings.keeps_enclosed) return;
    probe_t probe = {.scratch = scratch, .mesh = mesh};
    for (uint32_t i = 0; i < tile->piece_count; i++) tile->pieces[i].is_enclosed = true;
    for (uint32_t p = 0; p < tile->polygon_count; p++) {
        tile_piece_t *piece = &tile->pieces[tile->polygons[p].piece];
        if (piece->is_enclosed) piece->is_enclosed = is_enclosed(&probe, tile, &tile->polygons[p]);
    }
}
