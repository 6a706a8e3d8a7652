// Finds the ground that is inside a sealed solid, such as the floor under a boulder or inside a block of houses.
//
// A ray that starts inside a solid comes out of it: at some point it has passed through more triangles from behind than
// from in front. Ground is enclosed if that is so upward and on all sides. A bridge of single triangles is open at the
// sides, a yard is open above, and the walls of a room face into it.
//
// On its way out a ray may go into a slope, or into a room's wall that is flush with the solid. Those shells are
// open, so it never comes out of them. They are discounted if they are not joined to the face that it leaves by.
#include "base/sort.h"
#include "nav/bake/stages.h"

// In meters. A wall with two faces in one plane is entered first and then left, however the distances are rounded.
#define THINNEST_SOLID 0.01

// A shell of more triangles is not followed, which bounds the time spent on terrain.
enum { LARGEST_SHELL = 256 };

// Askew, so that they do not run along the edges and diagonals of a level that is built on a grid.
static const double directions[][3] = {
    {0.0137, 1, 0.0291}, {1, 0.0113, 0.2371}, {-1, 0.0171, -0.1933}, {-0.2153, 0.0127, 1}, {0.1789, 0.0149, -1},
};

typedef struct crossing_t {
    double distance;
    int32_t outward; // 1 from behind, or -1
    uint32_t triangle;
} crossing_t;

// Triangles that are joined by their edges.
typedef struct shell_t {
    uint32_t triangles[LARGEST_SHELL], count;
} shell_t;

typedef struct enclosure_probe_t {
    bump_t *scratch;
    const wits_navmesh *mesh;
    double start[3];
    const double *along;
    ARRAY(crossing_t) crossings;
} enclosure_probe_t;

static double triple_product(const double a[3], const double b[3], const double c[3]) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
}

static void cross_triangle(enclosure_probe_t *probe, uint32_t triangle) {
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
                  from_behind ? (crossing_t){distance + THINNEST_SOLID, 1, triangle}
                              : (crossing_t){distance, -1, triangle});
}

static bool meets_box(const enclosure_probe_t *probe, const double inverse[3], const box_t *box) {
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

static void cast(enclosure_probe_t *probe, const double along[3]) {
    probe->along = along;
    const box_tree_t *tree = &probe->mesh->triangle_tree;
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
}

static bool leaves_a_solid(const enclosure_probe_t *probe) {
    int32_t winding = 0;
    for (uint32_t i = 0; i < probe->crossings.count && winding <= 0; i++) winding += probe->crossings.items[i].outward;
    return winding > 0;
}

static wits_vec3 corner_of(const wits_navmesh *mesh, uint32_t triangle, uint32_t corner) {
    return mesh->vertices[mesh->indices[3 * triangle + corner]];
}

// By position, as a level need not be welded.
static bool share_an_edge(const wits_navmesh *mesh, uint32_t triangle, uint32_t other) {
    uint32_t shared = 0;
    for (uint32_t i = 0; i < 3; i++) {
        bool is_shared = false;
        for (uint32_t k = 0; k < 3; k++) {
            wits_vec3 a = corner_of(mesh, triangle, i), b = corner_of(mesh, other, k);
            is_shared = is_shared || (a.x == b.x && a.y == b.y && a.z == b.z);
        }
        shared += is_shared;
    }
    return shared >= 2;
}

static bool shell_has(const shell_t *shell, uint32_t triangle) {
    for (uint32_t i = 0; i < shell->count; i++) {
        if (shell->triangles[i] == triangle) return true;
    }
    return false;
}

static bool box_has(const box_t *box, wits_vec3 at) {
    return at.x >= box->low[0] && at.x <= box->high[0] && at.y >= box->low[1] && at.y <= box->high[1] &&
           at.z >= box->low[2] && at.z <= box->high[2];
}

// Returns false if the shell is too large.
static bool find_shell(const wits_navmesh *mesh, uint32_t seed, shell_t *shell) {
    const box_tree_t *tree = &mesh->triangle_tree;
    shell->triangles[0] = seed;
    shell->count = 1;
    for (uint32_t done = 0; done < shell->count; done++) {
        uint32_t triangle = shell->triangles[done], stack[TREE_DEPTH];
        // Each edge ends at one of these.
        wits_vec3 a = corner_of(mesh, triangle, 0), b = corner_of(mesh, triangle, 1);
        stack[0] = 0;
        for (uint32_t depth = 1; depth;) {
            const tree_node_t *node = &tree->nodes[stack[--depth]];
            if (!box_has(&node->box, a) && !box_has(&node->box, b)) continue;
            for (uint32_t i = 0; i < node->count; i++) {
                uint32_t other = tree->items[node->first + i];
                if (!share_an_edge(mesh, other, triangle) || shell_has(shell, other)) continue;
                if (shell->count == LARGEST_SHELL) return false;
                shell->triangles[shell->count++] = other;
            }
            if (!node->count) stack[depth++] = node->first, stack[depth++] = node->first + 1;
        }
    }
    return true;
}

// Whether a crossing goes into a slope, or into a face that is flush with the exit. Any other wall bounds a room.
static bool may_be_open(const enclosure_probe_t *probe, const crossing_t *crossing, const crossing_t *way_out) {
    if (crossing->outward > 0) return false;
    wits_vec3 normal = triangle_normal(probe->mesh, crossing->triangle);
    return way_out->distance - crossing->distance <= 2 * THINNEST_SOLID || 10 * normal.y > vec3_length(normal);
}

// Whether the ray has come out of `shell` at `way_out`, and is in nothing else but open shells. With no shell,
// whether that could be so of any, which is far cheaper to tell.
static bool leaves_at(const enclosure_probe_t *probe, const crossing_t *way_out, const shell_t *shell) {
    int32_t own = 0, others = 0;
    for (uint32_t i = 0; i < probe->crossings.count && probe->crossings.items[i].distance <= way_out->distance; i++) {
        const crossing_t *crossing = &probe->crossings.items[i];
        if (shell && shell_has(shell, crossing->triangle))
            own += crossing->outward;
        else if (!may_be_open(probe, crossing, way_out))
            others += crossing->outward;
    }
    return shell ? own > 0 && others >= 0 : others > 0;
}

// `shell` is room to work in. Without it, a yes is only a maybe.
static bool leaves_past_open_shells(const enclosure_probe_t *probe, shell_t *shell) {
    for (uint32_t i = 0; i < probe->crossings.count; i++) {
        const crossing_t *way_out = &probe->crossings.items[i];
        if (way_out->outward < 0 || !leaves_at(probe, way_out, NULL)) continue;
        if (!shell || (find_shell(probe->mesh, way_out->triangle, shell) && leaves_at(probe, way_out, shell)))
            return true;
    }
    return false;
}

// The floor's height at the cell that a point of the polygon is in.
static double floor_at(const tile_t *tile, const tile_polygon_t *polygon, flat_t at) {
    if (!polygon->row_count) return polygon->low;
    const height_row_t *row = &tile->rows[polygon->first_row + (uint32_t)at.z - polygon->z];
    double sample = tile->samples[row->first_sample + (uint32_t)at.x - row->x];
    return polygon->low + (polygon->high - polygon->low) * sample / TOP_SAMPLE;
}

// Judged at the waist of an agent that stands in the middle.
static bool is_enclosed(enclosure_probe_t *probe, const tile_t *tile, const tile_polygon_t *polygon) {
    const wits_nav_settings *settings = &probe->mesh->settings;
    flat_t middle = {0, 0};
    for (uint32_t e = polygon->first_edge; e < polygon->first_edge + polygon->edge_count; e++)
        middle = flat_add(middle, (flat_t){tile->edges[e].x, tile->edges[e].z});
    middle = flat_scale(middle, 1.0 / polygon->edge_count);
    probe->start[0] = middle.x * settings->cell;
    probe->start[1] = floor_at(tile, polygon, middle) + settings->height / 2;
    probe->start[2] = middle.z * settings->cell;
    uint32_t doubtful[COUNT_OF(directions)], doubts = 0;
    for (uint32_t i = 0; i < COUNT_OF(directions); i++) {
        cast(probe, directions[i]);
        if (leaves_a_solid(probe)) continue;
        if (!leaves_past_open_shells(probe, NULL)) return false;
        doubtful[doubts++] = i;
    }
    // A room with a skin flush round it is doubtful every way.
    if (doubts == COUNT_OF(directions)) return false;
    for (uint32_t i = 0; i < doubts; i++) {
        shell_t shell;
        cast(probe, directions[doubtful[i]]);
        if (!leaves_past_open_shells(probe, &shell)) return false;
    }
    return true;
}

void wits_nav_mark_enclosed(bump_t *scratch, const wits_navmesh *mesh, tile_t *tile) {
    if (mesh->settings.keeps_enclosed) return;
    enclosure_probe_t probe = {.scratch = scratch, .mesh = mesh};
    for (uint32_t i = 0; i < tile->piece_count; i++) tile->pieces[i].is_enclosed = true;
    for (uint32_t p = 0; p < tile->polygon_count; p++) {
        tile_piece_t *piece = &tile->pieces[tile->polygons[p].piece];
        if (piece->is_enclosed) piece->is_enclosed = is_enclosed(&probe, tile, &tile->polygons[p]);
    }
}
