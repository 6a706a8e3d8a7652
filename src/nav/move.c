// Moves a body over the ground, sliding along walls.
//
// No line is traced from edge to edge, since rounding could catch it on a corner. Instead a move floods the polygons
// that are connected to the body within some area, and takes their nearest point to its aim. The first area is the
// line itself, widened by the noise. If the aim is not on that ground, the move is cut into strides of at most one
// cell, and the area is the circle whose diameter is the stride. A slide along any wall stays inside that circle, and
// no other storey is connected inside it.
#include "nav/query.h"

// In cells: an aim that was computed to lie on an edge misses it by less than this.
#define ON_THE_EDGE (0.5 / STEPS_PER_CELL)

// Everything within `radius` of a segment.
typedef struct capsule_t {
    flat_t from, to;
    double radius;
} capsule_t;

static bool is_near_segment(flat_t from, flat_t to, flat_t point, double radius) {
    return flat_distance_squared(closest_on_segment(from, to, point), point) <= radius * radius;
}

static bool meets_capsule(const capsule_t *capsule, flat_t a, flat_t b) {
    flat_t from = capsule->from, to = capsule->to;
    if (flat_turn(from, to, a) * flat_turn(from, to, b) < 0 && flat_turn(a, b, from) * flat_turn(a, b, to) < 0)
        return true;
    return is_near_segment(a, b, from, capsule->radius) || is_near_segment(a, b, to, capsule->radius) ||
           is_near_segment(from, to, a, capsule->radius) || is_near_segment(from, to, b, capsule->radius);
}

// Marks and lists the polygons that connect to `start` within the area, nearest first, and returns their number. Stops
// early once it has the one that is `wanted`.
static uint32_t flood(wits_nav_query *query, uint32_t start, const capsule_t *area, uint32_t wanted) {
    const wits_navmesh *mesh = query->mesh;
    wits_nav_renew_stamp(query);
    query->marks[query->flood[0] = start] = query->stamp;
    uint32_t count = 1;
    for (uint32_t at = 0; at < count && start != wanted; at++) {
        const polygon_t *polygon = &mesh->polygons[query->flood[at]];
        for (uint32_t i = 0; i < polygon->edge_count; i++) {
            const edge_t *edge = &mesh->edges[polygon->first_edge + i];
            if (edge->twin == NONE) continue;
            uint32_t beyond = mesh->edges[edge->twin].polygon;
            if (query->marks[beyond] == query->stamp || !meets_capsule(area, edge_start(edge), edge_end(mesh, edge)))
                continue;
            query->marks[query->flood[count++] = beyond] = query->stamp;
            if (beyond == wanted) return count;
        }
    }
    return count;
}

// Among the flooded polygons, and inside the area. The first that holds the aim will do.
static spot_t nearest_flooded(const wits_nav_query *query, uint32_t count, const capsule_t *area, flat_t aim) {
    const wits_navmesh *mesh = query->mesh;
    spot_t best = {wits_nav_closest_in_polygon(mesh, query->flood[0], aim), query->flood[0]};
    double least = flat_distance(best.at, aim);
    for (uint32_t i = 1; i < count && least > ON_THE_EDGE; i++) {
        flat_t closest = wits_nav_closest_in_polygon(mesh, query->flood[i], aim);
        double distance = flat_distance(closest, aim);
        if (distance >= least || !is_near_segment(area->from, area->to, closest, area->radius)) continue;
        best = (spot_t){closest, query->flood[i]};
        least = distance;
    }
    return best;
}

static spot_t approach(wits_nav_query *query, uint32_t start, const capsule_t *area, flat_t aim) {
    bool stays = flat_distance_squared(wits_nav_closest_in_polygon(query->mesh, start, aim), aim) == 0;
    return stays ? (spot_t){aim, start} : nearest_flooded(query, flood(query, start, area, NONE), area, aim);
}

static spot_t slide(wits_nav_query *query, spot_t spot, flat_t aim) {
    const wits_navmesh *mesh = query->mesh;
    spot_t straight = approach(query, spot.polygon, &(capsule_t){spot.at, aim, mesh->noise}, aim);
    if (flat_distance(straight.at, aim) <= mesh->noise) return straight;

    // No straight walk is longer than the largest level's diagonal, so a far target costs no more than that.
    double length = flat_distance(spot.at, aim), walked = MIN(length, 2.0 * MAX_SIDE);
    uint32_t strides = (uint32_t)walked + 1;
    flat_t each = flat_scale(flat_subtract(aim, spot.at), walked / length / strides);
    for (uint32_t i = 0; i < strides; i++) {
        flat_t before = spot.at, center = flat_add(before, flat_scale(each, 0.5));
        capsule_t circle = {center, center, walked / strides / 2 + mesh->noise};
        spot = approach(query, spot.polygon, &circle, flat_add(before, each));
        if (flat_distance_squared(before, spot.at) == 0) break;
    }
    return spot;
}

wits_status wits_nav_move(wits_nav_query *query, wits_nav_point *point, const wits_vec3 *target) {
    spot_t spot;
    if (!query || !target || !vec3_is_finite(*target) || !wits_nav_read_point(query->mesh, point, &spot))
        return WITS_ERROR_ARGUMENT;
    *point = wits_nav_write_point(query->mesh, slide(query, spot, level_to_flat(query->mesh, *target)));
    return WITS_OK;
}

wits_status wits_nav_follow(wits_nav_query *query, wits_nav_point *point, const wits_nav_point *waypoints,
                            uint32_t count, uint32_t *next, float distance) {
    spot_t spot, waypoint;
    if (!query || !next || *next > count || (count && !waypoints) || !(distance >= 0) ||
        !wits_nav_read_point(query->mesh, point, &spot))
        return WITS_ERROR_ARGUMENT;
    const wits_navmesh *mesh = query->mesh;
    double left = distance * mesh->cells_per_meter;
    uint32_t ahead = *next;
    for (; ahead < count; ahead++) {
        if (!wits_nav_read_point(mesh, &waypoints[ahead], &waypoint)) return WITS_ERROR_ARGUMENT;
        double length = flat_distance(spot.at, waypoint.at);
        flat_t aim = length > left ? flat_between(spot.at, waypoint.at, left / length) : waypoint.at;
        // Flooding back from the waypoint shows whether the leg is clear, and on the right storey. Where the leg runs
        // along a wall of no thickness, it also picks the waypoint's side.
        capsule_t leg = {spot.at, waypoint.at, mesh->noise};
        uint32_t flooded = flood(query, waypoint.polygon, &leg, spot.polygon);
        bool clear = query->marks[spot.polygon] == query->stamp;
        if (!clear || length > left) {
            spot = clear ? nearest_flooded(query, flooded, &leg, aim) : slide(query, spot, aim);
            break;
        }
        spot = waypoint;
        left -= length;
    }
    *point = wits_nav_write_point(mesh, spot);
    *next = ahead;
    return WITS_OK;
}
