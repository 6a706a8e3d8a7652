// Splits a triangle where the corner of another lies on one of its loose sides.
#include "nav/foreign/loose.h"

// Finds the loose end on a side that is nearest its middle, and gives it the side's own height there. The triangle's
// third corner does not count: that is a narrow place and no seam, and to split there would close it.
static bool find_junction(const foreign_t *foreign, loose_ends_t *ends, const corner_t *from, const corner_t *to,
                          const corner_t *third, corner_t *junction) {
    flat_t a = place_of(from), b = place_of(to);
    double whole = flat_distance_squared(a, b), least = whole, widest = foreign->slack * sqrt(whole);
    uint32_t count = wits_nav_find_loose_ends(foreign, ends, from, to);
    for (uint32_t i = 0; i < count; i++) {
        const corner_t *end = &ends->corners[ends->found[i]];
        flat_t at = place_of(end);
        // Both halves are shorter than the whole, so the splitting ends.
        double longer = MAX(flat_distance_squared(a, at), flat_distance_squared(at, b));
        if (longer >= least || fabs(flat_turn(a, b, at)) > widest) continue;
        if (can_weld(foreign, end, from) || can_weld(foreign, end, to) || place_key(end) == place_key(third)) continue;
        double along = flat_dot(flat_subtract(at, a), flat_subtract(b, a)) / whole;
        float height = (float)(from->height + ((double)to->height - from->height) * along);
        if (fabsf(height - end->height) > tallest_step(foreign)) continue;
        least = longer;
        *junction = (corner_t){end->x, end->z, height, NONE};
    }
    return least < whole;
}

// One half takes its place, and the other goes at the end. From here until twins are found again, a twin says only
// whether a side is loose.
static bool split_triangle(foreign_t *foreign, loose_ends_t *ends, uint32_t index) {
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

bool wits_nav_split_at_junctions(foreign_t *foreign, loose_ends_t *ends) {
    uint32_t before = foreign->triangles.count;
    for (uint32_t i = 0; i < foreign->triangles.count && foreign->triangles.count <= MAX_FOREIGN_TRIANGLES;)
        i += !split_triangle(foreign, ends, i);
    return foreign->triangles.count != before;
}
