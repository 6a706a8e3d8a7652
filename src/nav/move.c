// Moves a body over the ground, sliding along walls.
//
// A move is cut into strides of at most one cell. Each stride ends at the point nearest to its aim, among the ground
// that is connected to the body inside the circle whose diameter is the stride. A slide along any wall stays inside
// that circle, and no other storey is connected inside it. No line is traced, so none can catch on a corner.
#include "nav/query.h"

static spot_t stride(wits_nav_query *query, spot_t from, flat_t aim) {
    const wits_navmesh *mesh = query->mesh;
    spot_t best = {wits_nav_closest_in_polygon(mesh, from.polygon, aim), from.polygon};
    double least = flat_distance_squared(best.at, aim);
    if (least == 0) return best;

    flat_t center = flat_between(from.at, aim, 0.5);
    double radius = flat_distance(from.at, aim) / 2 + mesh->noise, within = radius * radius;
    wits_nav_renew_stamp(query);
    query->marks[query->flood[0] = from.polygon] = query->stamp;
    for (uint32_t at = 0, flooded = 1; at < flooded && least > 0; at++) {
        const polygon_t *polygon = &mesh->polygons[query->flood[at]];
        for (uint32_t i = 0; i < polygon->edge_count; i++) {
            const edge_t *edge = &mesh->edges[polygon->first_edge + i];
            if (edge->twin == NONE) continue;
            uint32_t beyond = mesh->edges[edge->twin].polygon;
            if (query->marks[beyond] == query->stamp) continue;
            if (flat_distance_squared(closest_on_segment(edge_start(edge), edge_end(mesh, edge), center), center) >
                within)
                continue;
            query->marks[query->flood[flooded++] = beyond] = query->stamp;
            flat_t closest = wits_nav_closest_in_polygon(mesh, beyond, aim);
            double distance = flat_distance_squared(closest, aim);
            if (distance >= least || flat_distance_squared(closest, center) > within) continue;
            best = (spot_t){closest, beyond};
            least = distance;
        }
    }
    return best;
}

static spot_t slide(wits_nav_query *query, spot_t spot, flat_t way) {
    double length = flat_length(way);
    if (length == 0) return spot;
    // No straight walk is longer than the level's diagonal, so a far target costs no more than that.
    double walked = MIN(length, 2.0 * MAX_SIDE);
    uint32_t strides = (uint32_t)walked + 1;
    flat_t each = flat_scale(way, walked / length / strides);
    for (uint32_t i = 0; i < strides; i++) {
        spot_t before = spot;
        spot = stride(query, spot, flat_add(spot.at, each));
        if (flat_distance_squared(before.at, spot.at) == 0) break;
    }
    return spot;
}

wits_status wits_nav_move(wits_nav_query *query, wits_nav_point *point, const wits_vec3 *target) {
    spot_t spot;
    if (!query || !target || !vec3_is_finite(*target) || !wits_nav_read_point(query->mesh, point, &spot))
        return WITS_ERROR_ARGUMENT;
    flat_t way = flat_subtract(level_to_flat(query->mesh, *target), spot.at);
    *point = wits_nav_write_point(query->mesh, slide(query, spot, way));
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
        flat_t way = flat_subtract(waypoint.at, spot.at);
        double length = flat_length(way);
        if (length > left) {
            spot = slide(query, spot, flat_scale(way, left / length));
            break;
        }
        // Brushing a wall bends a slide a little, so the rest of the way is aimed afresh for as long as that helps.
        while (length > mesh->noise && length <= left) {
            spot_t slid = slide(query, spot, way);
            left -= flat_distance(spot.at, slid.at);
            spot = slid;
            way = flat_subtract(waypoint.at, spot.at);
            double rest = flat_length(way);
            if (rest > length / 2) left = 0;
            length = rest;
        }
        if (length > mesh->noise) break;
    }
    *point = wits_nav_write_point(mesh, spot);
    *next = ahead;
    return WITS_OK;
}
