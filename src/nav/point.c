// Points on the ground: their heights, and the nearest one to a position.
#include "nav/point.h"

flat_t wits_nav_closest_in_polygon(const wits_navmesh *mesh, uint32_t polygon, flat_t at) {
    const edge_t *edges = &mesh->edges[mesh->polygons[polygon].first_edge];
    uint32_t count = mesh->polygons[polygon].edge_count;
    flat_t closest = at, from = edge_start(&edges[count - 1]);
    double least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        flat_t to = edge_start(&edges[i]);
        if (flat_turn(from, to, at) < 0) {
            flat_t on_edge = closest_on_segment(from, to, at);
            double distance = flat_distance_squared(on_edge, at);
            if (distance < least) least = distance, closest = on_edge;
        }
        from = to;
    }
    return closest;
}

flat_t wits_nav_polygon_center(const wits_navmesh *mesh, uint32_t polygon) {
    const edge_t *edges = &mesh->edges[mesh->polygons[polygon].first_edge];
    uint32_t count = mesh->polygons[polygon].edge_count;
    flat_t sum = {0, 0};
    for (uint32_t i = 0; i < count; i++) sum = flat_add(sum, edge_start(&edges[i]));
    return flat_scale(sum, 1.0 / count);
}

// Where `position` falls among `count` samples that stand at 0.5, 1.5 and so on. Past either end, the last one holds.
typedef struct blend_t {
    uint32_t below, above;
    double fraction;
} blend_t;

static blend_t blend_at(double position, uint32_t count) {
    double clamped = CLAMP(position - 0.5, 0.0, count - 1.0);
    uint32_t below = (uint32_t)clamped;
    return (blend_t){below, MIN(below + 1, count - 1), clamped - below};
}

static double sample_row(const wits_navmesh *mesh, const height_row_t *row, double x) {
    const uint16_t *samples = &mesh->samples[row->first_sample];
    blend_t blend = blend_at(x - row->x, row->count);
    return samples[blend.below] + (samples[blend.above] - samples[blend.below]) * blend.fraction;
}

double wits_nav_local_height(const wits_navmesh *mesh, spot_t spot) {
    const polygon_t *polygon = &mesh->polygons[spot.polygon];
    if (!polygon->row_count) return polygon->low;
    const height_row_t *rows = &mesh->rows[polygon->first_row];
    blend_t blend = blend_at(spot.at.z - polygon->z, polygon->row_count);
    double below = sample_row(mesh, &rows[blend.below], spot.at.x);
    double sample = below + (sample_row(mesh, &rows[blend.above], spot.at.x) - below) * blend.fraction;
    return polygon->low + ((double)polygon->high - polygon->low) * (sample * (1.0 / TOP_SAMPLE));
}

bool wits_nav_read_point(const wits_navmesh *mesh, const wits_nav_point *point, spot_t *spot) {
    if (!point || !point->polygon || point->polygon > mesh->polygon_count || !vec3_is_finite(point->position))
        return false;
    flat_t given = level_to_flat(mesh, point->position);
    spot->polygon = (uint32_t)point->polygon - 1;
    spot->at = wits_nav_closest_in_polygon(mesh, spot->polygon, given);
    return flat_distance_squared(given, spot->at) <= mesh->noise * mesh->noise;
}

wits_nav_point wits_nav_write_point(const wits_navmesh *mesh, spot_t spot) {
    flat_t local = flat_scale(spot.at, mesh->settings.cell);
    return (wits_nav_point){local_to_level(mesh, local.x, wits_nav_local_height(mesh, spot), local.z),
                            mesh->polygons[spot.polygon].island, (uint64_t)spot.polygon + 1};
}

// Distances are squared, in metres.
typedef struct nearest_t {
    double local[3];
    flat_t at;
    double reach;
    spot_t best;
    double distance;
    bool underfoot; // the best is straight above or below, within the climb
} nearest_t;

static void consider_polygon(const wits_navmesh *mesh, uint32_t polygon, nearest_t *nearest) {
    spot_t spot = {wits_nav_closest_in_polygon(mesh, polygon, nearest->at), polygon};
    double cell = mesh->settings.cell, aside = flat_distance_squared(spot.at, nearest->at);
    double rise = wits_nav_local_height(mesh, spot) - nearest->local[1], distance = aside * cell * cell + rise * rise;
    bool underfoot = aside <= mesh->noise * mesh->noise && fabs(rise) <= mesh->settings.climb;
    if (distance > nearest->reach) return;
    if (underfoot == nearest->underfoot ? distance >= nearest->distance : nearest->underfoot) return;
    nearest->best = spot;
    nearest->distance = distance;
    nearest->underfoot = underfoot;
}

static double gap_to_box(const box_t *box, const double local[3], int axis) {
    double before = box->low[axis] - local[axis], after = local[axis] - box->high[axis];
    double gap = MAX(MAX(before, after), 0.0);
    return gap * gap;
}

static double distance_to_box(const box_t *box, const double local[3]) {
    return gap_to_box(box, local, 0) + gap_to_box(box, local, 1) + gap_to_box(box, local, 2);
}

static bool may_hold_better(const wits_navmesh *mesh, const box_t *box, const nearest_t *nearest) {
    double aside = gap_to_box(box, nearest->local, 0) + gap_to_box(box, nearest->local, 2);
    double rise = gap_to_box(box, nearest->local, 1);
    double noise = mesh->noise * mesh->settings.cell, climb = mesh->settings.climb;
    if (aside + rise > nearest->reach) return false;
    if (aside <= noise * noise && rise <= climb * climb) return true;
    return !nearest->underfoot && aside + rise < nearest->distance;
}

wits_status wits_nav_nearest(const wits_navmesh *navmesh, const wits_vec3 *position, float reach,
                             wits_nav_point *point) {
    if (!navmesh || !position || !point || !is_in_range(*position, 2 * FARTHEST) || !(reach >= 0))
        return WITS_ERROR_ARGUMENT;
    // The margin lets a position that we gave out be found again with a reach of zero, even on a step.
    double widened = reach + 4 * navmesh->noise * navmesh->settings.cell;
    nearest_t nearest = {.at = level_to_flat(navmesh, *position), .reach = widened * widened, .distance = INFINITY};
    level_to_local(navmesh, *position, nearest.local);

    const tree_t *tree = &navmesh->polygon_tree;
    uint32_t stack[TREE_DEPTH] = {0};
    for (uint32_t depth = 1; depth;) {
        const tree_node_t *node = &tree->nodes[stack[--depth]];
        if (!may_hold_better(navmesh, &node->box, &nearest)) continue;
        for (uint32_t i = 0; i < node->count; i++) consider_polygon(navmesh, tree->items[node->first + i], &nearest);
        if (node->count) continue;
        const tree_node_t *children = &tree->nodes[node->first];
        bool nearer =
            distance_to_box(&children[1].box, nearest.local) < distance_to_box(&children[0].box, nearest.local);
        stack[depth++] = node->first + !nearer;
        stack[depth++] = node->first + nearer;
    }
    if (nearest.distance == INFINITY) return WITS_ERROR_NOT_FOUND;
    *point = wits_nav_write_point(navmesh, nearest.best);
    return WITS_OK;
}
