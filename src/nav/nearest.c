// Finds the nearest ground to a position: through rings of tiles, and in each through its tree.
//
// Of equally near polygons the first one met wins, and the order of meeting them does not depend on history.
#include "base/float_mode.h"
#include "nav/point.h"

#if defined(__x86_64__) || defined(_M_X64)
#define HAS_SSE2
#include <emmintrin.h>
#endif

// Distances are squared, in meters.
typedef struct nearest_t {
    double local[3];
    flat_t at;
    double reach;
    polygon_test_t *accepts;
    const void *context;
    spot_test_t *passes;
    void *spot_context;
    spot_t best;
    double distance;
    bool underfoot; // the best is straight above or below, within the climb
} nearest_t;

static void consider_polygon(const wits_navmesh *mesh, uint32_t polygon, bool is_inside, nearest_t *nearest) {
    if (mesh->polygons[polygon].island == NONE) return;
    if (nearest->accepts && !nearest->accepts(&mesh->polygons[polygon], nearest->context)) return;
    spot_t spot = {is_inside ? nearest->at : wits_nav_closest_in_polygon(mesh, polygon, nearest->at), polygon};
    double cell = mesh->settings.cell, aside = flat_distance_squared(spot.at, nearest->at);
    double rise = wits_nav_local_height(mesh, spot) - nearest->local[1], distance = aside * cell * cell + rise * rise;
    bool underfoot = aside <= mesh->noise * mesh->noise && fabs(rise) <= mesh->settings.climb;
    if (distance > nearest->reach) return;
    if (underfoot == nearest->underfoot ? distance >= nearest->distance : nearest->underfoot) return;
    if (nearest->passes && !nearest->passes(spot, nearest->spot_context)) return;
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

static void search_tile(const wits_navmesh *mesh, const slot_t *slot, nearest_t *nearest) {
    if (!slot->tile) return;
    const box_tree_t *tree = &slot->tile->tree;
    uint32_t stack[TREE_DEPTH];
    stack[0] = 0;
    for (uint32_t depth = 1; depth;) {
        const tree_node_t *node = &tree->nodes[stack[--depth]];
        if (!may_hold_better(mesh, &node->box, nearest)) continue;
        for (uint32_t i = 0; i < node->count; i++)
            consider_polygon(mesh, slot->first_polygon + tree->items[node->first + i], false, nearest);
        if (node->count) continue;
        const tree_node_t *children = &tree->nodes[node->first];
        bool nearer =
            distance_to_box(&children[1].box, nearest->local) < distance_to_box(&children[0].box, nearest->local);
        stack[depth++] = node->first + !nearer;
        stack[depth++] = node->first + nearer;
    }
}

typedef enum inset_t { CLEAR_OF, AT_EDGE, WELL_INSIDE } inset_t;

// A position is at the edge if it is within the noise of it, on either side.
static inset_t inset_in(const wits_navmesh *mesh, uint32_t polygon, flat_t at) {
    const edge_t *edges = &mesh->edges[mesh->polygons[polygon].first_edge];
    uint32_t count = mesh->polygons[polygon].edge_count;
    flat_t from = edge_start(&edges[count - 1]);
    double hopeful = 0, wary = 1;
    for (uint32_t i = 0; i < count; i++) {
        flat_t to = edge_start(&edges[i]), along = flat_subtract(to, from);
        double inside = flat_cross(along, flat_subtract(at, from)),
               noise = mesh->noise * (fabs(along.x) + fabs(along.z));
        hopeful = MIN(hopeful, inside + noise);
        wary = MIN(wary, inside - noise);
        from = to;
    }
    return hopeful < 0 ? CLEAR_OF : wary > 0 ? WELL_INSIDE : AT_EDGE;
}

static ALWAYS_INLINE uint32_t boxes_meet(const box_t *a, const box_t *b) {
#ifdef HAS_SSE2
    // A box's first four floats begin with its lows, and its last four end with its highs.
    __m128 a_low = _mm_loadu_ps((const float *)a), a_high = _mm_loadu_ps((const float *)a + 2);
    __m128 b_low = _mm_loadu_ps((const float *)b), b_high = _mm_loadu_ps((const float *)b + 2);
    __m128 below = _mm_cmple_ps(a_low, _mm_shuffle_ps(b_high, b_high, _MM_SHUFFLE(3, 3, 2, 1)));
    __m128 above = _mm_cmple_ps(b_low, _mm_shuffle_ps(a_high, a_high, _MM_SHUFFLE(3, 3, 2, 1)));
    return (_mm_movemask_ps(_mm_and_ps(below, above)) & 7) == 7;
#else
    uint32_t meets = 1;
    for (int axis = 0; axis < 3; axis++)
        meets &= (uint32_t)(a->low[axis] <= b->high[axis]) & (uint32_t)(b->low[axis] <= a->high[axis]);
    return meets;
#endif
}

// Most positions have ground underfoot. Looking for that alone takes no distances, and few branches that are hard to
// predict.
static void search_underfoot(const wits_navmesh *mesh, const slot_t *slot, nearest_t *nearest) {
    if (!slot->tile) return;
    double aside = 2 * mesh->noise * mesh->settings.cell, rise = mesh->settings.climb + aside;
    const double *at = nearest->local;
    box_t post = {{(float)(at[0] - aside), (float)(at[1] - rise), (float)(at[2] - aside)},
                  {(float)(at[0] + aside), (float)(at[1] + rise), (float)(at[2] + aside)}};
    const box_tree_t *tree = &slot->tile->tree;
    uint32_t stack[TREE_DEPTH];
    stack[0] = 0;
    for (uint32_t depth = 1; depth;) {
        const tree_node_t *node = &tree->nodes[stack[--depth]];
        if (!node->count) {
            stack[depth] = node->first;
            depth += boxes_meet(&tree->nodes[node->first].box, &post);
            stack[depth] = node->first + 1;
            depth += boxes_meet(&tree->nodes[node->first + 1].box, &post);
            continue;
        }
        for (uint32_t i = 0; i < node->count; i++) {
            uint32_t polygon = slot->first_polygon + tree->items[node->first + i];
            inset_t inset = inset_in(mesh, polygon, nearest->at);
            if (inset != CLEAR_OF) consider_polygon(mesh, polygon, inset == WELL_INSIDE, nearest);
        }
    }
}

// Whether ground that is this many cells aside could win.
static bool is_worth_going(const wits_navmesh *mesh, double cells, const nearest_t *nearest) {
    double aside = cells * mesh->settings.cell;
    return cells <= mesh->noise || (!nearest->underfoot && aside * aside <= MIN(nearest->reach, nearest->distance));
}

static void search_rings(const wits_navmesh *mesh, nearest_t *nearest) {
    int32_t across = (int32_t)mesh->tiles_across, deep = (int32_t)(mesh->tile_count / mesh->tiles_across);
    double size = mesh->layout.tile_size;
    flat_t at = nearest->at;
    int32_t west = (int32_t)CLAMP(at.x / size, 0, across - 1), south = (int32_t)CLAMP(at.z / size, 0, deep - 1);
    search_underfoot(mesh, &mesh->slots[south * across + west], nearest);
    if (!nearest->underfoot) search_tile(mesh, &mesh->slots[south * across + west], nearest);
    // The searched rectangle grows by a row or a column on each side where something nearer could lie.
    int32_t east = west + 1, north = south + 1;
    for (bool grew = true; grew;) {
        int32_t before = east - west + north - south;
        if (west > 0 && is_worth_going(mesh, at.x - west * size, nearest)) {
            west--;
            for (int32_t z = south; z < north; z++) search_tile(mesh, &mesh->slots[z * across + west], nearest);
        }
        if (east < across && is_worth_going(mesh, east * size - at.x, nearest)) {
            for (int32_t z = south; z < north; z++) search_tile(mesh, &mesh->slots[z * across + east], nearest);
            east++;
        }
        if (south > 0 && is_worth_going(mesh, at.z - south * size, nearest)) {
            south--;
            for (int32_t x = west; x < east; x++) search_tile(mesh, &mesh->slots[south * across + x], nearest);
        }
        if (north < deep && is_worth_going(mesh, north * size - at.z, nearest)) {
            for (int32_t x = west; x < east; x++) search_tile(mesh, &mesh->slots[north * across + x], nearest);
            north++;
        }
        grew = east - west + north - south > before;
    }
}

// `nearest` comes with its tests, and is otherwise zero.
static wits_status find_nearest(const wits_navmesh *mesh, const wits_vec3 *position, float reach, nearest_t *nearest,
                                spot_t *spot) {
    if (!mesh || !position || !is_in_range(*position, 2 * FARTHEST) || !(reach >= 0)) return WITS_ERROR_ARGUMENT;
    // The margin lets a position that we gave out be found again with a reach of zero, even on a step.
    double widened = reach + 4 * mesh->noise * mesh->settings.cell;
    nearest->at = level_to_flat(mesh, *position);
    nearest->reach = widened * widened;
    nearest->distance = INFINITY;
    level_to_local(mesh, *position, nearest->local);
    search_rings(mesh, nearest);
    if (nearest->distance == INFINITY) return WITS_ERROR_NOT_FOUND;
    *spot = nearest->best;
    return WITS_OK;
}

wits_status wits_nav_nearest_spot(const wits_navmesh *mesh, const wits_vec3 *position, float reach,
                                  polygon_test_t *accepts, const void *context, spot_t *spot) {
    return find_nearest(mesh, position, reach, &(nearest_t){.accepts = accepts, .context = context}, spot);
}

wits_status wits_nav_nearest_passing(const wits_navmesh *mesh, const wits_vec3 *position, float reach,
                                     spot_test_t *passes, void *context, spot_t *spot) {
    return find_nearest(mesh, position, reach, &(nearest_t){.passes = passes, .spot_context = context}, spot);
}

wits_status wits_nav_nearest(const wits_navmesh *navmesh, const wits_vec3 *position, float reach,
                             wits_nav_point *point) {
    STRICT_FLOATS(wits_status, wits_nav_nearest(navmesh, position, reach, point));
    spot_t spot;
    wits_status status =
        point ? wits_nav_nearest_spot(navmesh, position, reach, NULL, NULL, &spot) : WITS_ERROR_ARGUMENT;
    if (!status) *point = wits_nav_write_point(navmesh, spot);
    return status;
}
