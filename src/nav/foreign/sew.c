// Joins triangles whose sides meet, and splits those that have another's corner on a side.
#include "base/hash.h"
#include "base/map.h"
#include "base/status.h"
#include "nav/foreign/foreign.h"

// Splitting a sliver can fold part of it away, which opens its neighbors for another round.
enum { MAX_ROUNDS = 8, CORNERS_PER_LEAF = 4 };

// One of the sides that run between the same two places, on whatever storey.
typedef struct side_t {
    uint32_t corner;
    const struct side_t *next;
} side_t;

// The ends of the sides that have no twin.
typedef struct loose_ends_t {
    corner_t *corners;
    tree_t tree; // in cells across, and metres up
} loose_ends_t;

static uint64_t side_key(const corner_t *from, const corner_t *to) {
    return scramble((uint64_t)place_key(from) << 32 | place_key(to));
}

// Of the sides that run the other way, the nearest in height, if that is within the climb.
static uint32_t nearest_opposite(const foreign_t *foreign, const map_t *sides, uint32_t corner) {
    const corner_t *from = corner_at(foreign, corner), *to = corner_at(foreign, next_in_triangle(corner));
    uint32_t best = NONE;
    float least = foreign->settings.climb + foreign->input.tolerance;
    for (const side_t *side = wits_map_get(sides, side_key(to, from)); side; side = side->next) {
        float gap = MAX(fabsf(corner_at(foreign, side->corner)->height - to->height),
                        fabsf(corner_at(foreign, next_in_triangle(side->corner))->height - from->height));
        if (gap <= least) least = gap, best = side->corner;
    }
    return best;
}

// Twins are each other's nearest. Returns how many sides are left without one.
static uint32_t find_twins(foreign_t *foreign, bump_t *scratch) {
    uint32_t count = 3 * foreign->triangles.count, loose = 0;
    side_t *all = BUMP_NEW(scratch, side_t, count);
    map_t sides = {0};
    for (uint32_t corner = 0; corner < count; corner++) {
        uint64_t key = side_key(corner_at(foreign, corner), corner_at(foreign, next_in_triangle(corner)));
        all[corner] = (side_t){corner, wits_map_get(&sides, key)};
        wits_map_put(scratch, &sides, key, &all[corner]);
    }
    for (uint32_t corner = 0; corner < count; corner++)
        corner_at(foreign, corner)->twin = nearest_opposite(foreign, &sides, corner);
    for (uint32_t corner = 0; corner < count; corner++) {
        uint32_t *twin = &corner_at(foreign, corner)->twin;
        if (*twin != NONE && corner_at(foreign, *twin)->twin != corner) *twin = NONE;
        loose += *twin == NONE;
    }
    return loose;
}

static box_t box_of(const corner_t *corner) {
    return box_at((wits_vec3){corner->x, corner->height, corner->z});
}

static loose_ends_t gather_loose_ends(const foreign_t *foreign, uint32_t loose, bump_t *scratch) {
    corner_t *corners = BUMP_NEW(scratch, corner_t, 2 * loose);
    box_t *boxes = BUMP_NEW(scratch, box_t, 2 * loose);
    for (uint32_t corner = 0, count = 0; count < 2 * loose; corner++) {
        if (corner_at(foreign, corner)->twin != NONE) continue;
        corners[count++] = *corner_at(foreign, corner);
        corners[count++] = *corner_at(foreign, next_in_triangle(corner));
    }
    for (uint32_t i = 0; i < 2 * loose; i++) boxes[i] = box_of(&corners[i]);
    return (loose_ends_t){corners, wits_nav_build_tree(scratch, scratch, boxes, 2 * loose, CORNERS_PER_LEAF)};
}

static bool are_near(const box_t *a, const box_t *b, double across, double up) {
    for (int axis = 0; axis < 3; axis++) {
        if (MAX(a->low[axis] - b->high[axis], b->low[axis] - a->high[axis]) > (axis == 1 ? up : across)) return false;
    }
    return true;
}

// Finds the loose end on a side that is nearest its middle, and gives it the side's own height there. The triangle's
// third corner does not count: that is a narrow place and no seam, and to split there would close it.
static bool find_junction(const foreign_t *foreign, const loose_ends_t *ends, const corner_t *from, const corner_t *to,
                          const corner_t *third, corner_t *junction) {
    flat_t a = place_of(from), b = place_of(to);
    double length = flat_distance(a, b), reach = foreign->settings.climb + foreign->input.tolerance;
    double whole = flat_distance_squared(a, b), least = whole;
    box_t box = box_of(from), other = box_of(to);
    box_include(&box, &other);
    uint32_t stack[TREE_DEPTH] = {0};
    for (uint32_t depth = 1; depth;) {
        const tree_node_t *node = &ends->tree.nodes[stack[--depth]];
        if (!are_near(&node->box, &box, foreign->slack, reach)) continue;
        if (!node->count) stack[depth++] = node->first, stack[depth++] = node->first + 1;
        for (uint32_t i = 0; i < node->count; i++) {
            const corner_t *end = &ends->corners[ends->tree.items[node->first + i]];
            flat_t at = place_of(end);
            // Both halves are shorter than the whole, so the splitting ends.
            double longer = MAX(flat_distance_squared(a, at), flat_distance_squared(at, b));
            if (longer >= least || fabs(flat_turn(a, b, at)) > foreign->slack * length) continue;
            double along = flat_dot(flat_subtract(at, a), flat_subtract(b, a)) / whole;
            float height = (float)(from->height + ((double)to->height - from->height) * along);
            if (fabsf(height - end->height) > reach || place_key(end) == place_key(third)) continue;
            least = longer;
            *junction = (corner_t){end->x, end->z, height, NONE};
        }
    }
    return least < whole;
}

static bool has_area(const triangle_t *triangle) {
    return corner_turn(&triangle->corners[0], &triangle->corners[1], &triangle->corners[2]) > 0;
}

// One half takes its place, and the other goes at the end. From here until twins are found again, a twin says only
// whether a side is loose.
static bool split_triangle(foreign_t *foreign, const loose_ends_t *ends, uint32_t index) {
    triangle_t whole = foreign->triangles.items[index];
    for (uint32_t i = 0; i < 3 && has_area(&whole); i++) {
        corner_t from = whole.corners[i], to = whole.corners[(i + 1) % 3], third = whole.corners[(i + 2) % 3];
        corner_t junction = from;
        if (from.twin != NONE || !find_junction(foreign, ends, &from, &to, &third, &junction)) continue;
        triangle_t first = {{from, junction, third}, whole.source}, second = {{junction, to, third}, whole.source};
        first.corners[1].twin = second.corners[2].twin = index;
        foreign->triangles.items[index] = first;
        (void)BUMP_PUSH(foreign->scratch, foreign->triangles, second);
        return true;
    }
    return false;
}

// False if nothing was split.
static bool split_at_junctions(foreign_t *foreign, const loose_ends_t *ends) {
    uint32_t before = foreign->triangles.count, kept = 0;
    for (uint32_t i = 0; i < foreign->triangles.count && foreign->triangles.count <= MAX_FOREIGN_TRIANGLES;)
        i += !split_triangle(foreign, ends, i);
    if (foreign->triangles.count == before) return false;
    for (uint32_t i = 0; i < foreign->triangles.count; i++) {
        if (has_area(&foreign->triangles.items[i])) foreign->triangles.items[kept++] = foreign->triangles.items[i];
    }
    foreign->triangles.count = kept;
    return true;
}

wits_status wits_nav_sew_triangles(foreign_t *foreign, wits_error *error) {
    for (uint32_t round = 0; foreign->triangles.count; round++) {
        if (foreign->triangles.count > MAX_FOREIGN_TRIANGLES)
            return FAIL(error, WITS_ERROR_LIMIT, "the polygons make more than %d triangles", MAX_FOREIGN_TRIANGLES);
        wits_bump_free(foreign->brief);
        uint32_t loose = find_twins(foreign, foreign->brief);
        if (round == MAX_ROUNDS) return WITS_OK;
        loose_ends_t ends = gather_loose_ends(foreign, loose, foreign->brief);
        if (!split_at_junctions(foreign, &ends)) return WITS_OK;
    }
    return FAIL(error, WITS_ERROR_DATA, "no polygon has any area, seen from above; is the up axis right?");
}
