// Moves a body over the ground, sliding along walls.
//
// No line is traced from edge to edge, since rounding could catch it on a corner. Instead a move floods the polygons
// that are connected to the body within some area, and takes their nearest point to its aim. The first area is the
// line itself, widened by the noise. If the aim is not on that ground, the move is cut into strides of at most one
// cell, and the area is the circle whose diameter is the stride. A slide along any wall stays inside that circle, and
// no other storey is connected inside it.
#include "base/float_mode.h"
#include "nav/path/line.h"

// In cells: an aim that was computed to lie on an edge misses it by less than this.
#define ON_THE_EDGE (0.5 / STEPS_PER_CELL)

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
    return stays ? (spot_t){aim, start} : nearest_flooded(query, wits_nav_flood(query, start, area, NONE), area, aim);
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
    STRICT_FLOATS(wits_status, wits_nav_move(query, point, target));
    spot_t spot;
    wits_status status =
        target && vec3_is_finite(*target) ? wits_nav_read_spot(query, point, &spot) : WITS_ERROR_ARGUMENT;
    if (status) return status;
    *point = wits_nav_write_point(query->mesh, slide(query, spot, level_to_flat(query->mesh, *target)));
    return WITS_OK;
}

wits_status wits_nav_follow(wits_nav_query *query, wits_nav_point *point, const wits_nav_point *waypoints,
                            uint32_t count, uint32_t *next, float distance) {
    STRICT_FLOATS(wits_status, wits_nav_follow(query, point, waypoints, count, next, distance));
    spot_t spot, waypoint;
    if (!next || *next > count || (count && !waypoints) || !(distance >= 0)) return WITS_ERROR_ARGUMENT;
    wits_status status = wits_nav_read_spot(query, point, &spot);
    if (status) return status;
    const wits_navmesh *mesh = query->mesh;
    double left = distance * mesh->cells_per_meter;
    uint32_t ahead = *next;
    for (; ahead < count; ahead++) {
        status = wits_nav_read_spot(query, &waypoints[ahead], &waypoint);
        if (status) return status;
        double length = flat_distance(spot.at, waypoint.at);
        flat_t aim = length > left ? flat_between(spot.at, waypoint.at, left / length) : waypoint.at;
        // Flooding back from the waypoint shows whether the leg is clear, and on the right storey. Where the leg runs
        // along a wall of no thickness, it also picks the waypoint's side.
        capsule_t leg = {spot.at, waypoint.at, mesh->noise};
        // Closed ground can only be left, so where there is any at either end the flood must run forward.
        bool is_open = is_open_ground(mesh, &query->filter, spot.polygon) &&
                       is_open_ground(mesh, &query->filter, waypoint.polygon);
        uint32_t source = is_open ? waypoint.polygon : spot.polygon, wanted = is_open ? spot.polygon : waypoint.polygon;
        uint32_t flooded = wits_nav_flood(query, source, &leg, wanted);
        bool clear = query->marks[wanted] == query->stamp;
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
