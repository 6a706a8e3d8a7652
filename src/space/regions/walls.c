// Finds the walls that shape a level, and measures the room between them.
#include "space/regions/survey.h"

// In meters: what can be walked right round, and is less than this across, is a thing in a room and not its wall.
#define LARGEST_CLUTTER 5.0

// In square cells of the navmesh: less than this is no product of two lengths, but rounding.
#define ROUNDING 1e-4
// The sine of the angle at which the walls of a passage may close in, and still count as side by side.
#define TAPER 0.35

// ---- Walls

static uint32_t next_boundary(const wits_navmesh *mesh, uint32_t edge) {
    edge = mesh->edges[edge].next;
    while (mesh->edges[edge].twin != NONE) edge = corner_to_right(mesh, edge);
    return edge;
}

static bool is_clutter(const wits_navmesh *mesh, uint32_t first) {
    flat_t low = edge_start(&mesh->edges[first]), high = low;
    double doubled_area = 0, farthest = 0;
    uint32_t edge = first;
    do {
        flat_t at = edge_start(&mesh->edges[edge]);
        doubled_area += flat_cross(at, edge_end(mesh, &mesh->edges[edge]));
        low = (flat_t){MIN(low.x, at.x), MIN(low.z, at.z)};
        high = (flat_t){MAX(high.x, at.x), MAX(high.z, at.z)};
    } while ((edge = next_boundary(mesh, edge)) != first);
    do {
        farthest = MAX(farthest, flat_distance(edge_start(&mesh->edges[edge]), flat_between(low, high, 0.5)));
    } while ((edge = next_boundary(mesh, edge)) != first);
    return doubled_area <= 0 && 2 * (farthest * mesh->settings.cell - mesh->settings.radius) < LARGEST_CLUTTER;
}

static void find_walls(ground_survey_t *survey) {
    const wits_navmesh *mesh = survey->mesh;
    bool *is_seen = BUMP_NEW(survey->scratch, bool, mesh->edge_count);
    survey->is_wall = BUMP_NEW(survey->scratch, bool, mesh->edge_count);
    for (uint32_t first = 0; first < mesh->edge_count; first++) {
        const edge_t *edge = &mesh->edges[first];
        if (is_seen[first] || edge->polygon == NONE || edge->twin != NONE ||
            mesh->polygons[edge->polygon].island == NONE)
            continue;
        bool is_wall = !is_clutter(mesh, first);
        for (uint32_t e = first; !is_seen[e]; e = next_boundary(mesh, e))
            is_seen[e] = true, survey->is_wall[e] = is_wall;
    }
}

static flat_t closest_on_wall(const wits_navmesh *mesh, uint32_t wall, flat_t at) {
    return closest_on_segment(edge_start(&mesh->edges[wall]), edge_end(mesh, &mesh->edges[wall]), at);
}

// ---- Clearance: each cell offers its nearest wall to its neighbors

static void offer_wall(ground_survey_t *survey, uint32_t *nearest, uint32_t cell, uint32_t wall) {
    if (cell == NONE || nearest[cell] == wall) return;
    const wits_navmesh *mesh = survey->mesh;
    flat_t at = level_to_flat(mesh, survey->lattice->cells[cell].position);
    float distance = (float)(flat_distance(at, closest_on_wall(mesh, wall, at)) * mesh->settings.cell);
    if (distance >= survey->clearances[cell]) return;
    survey->clearances[cell] = distance;
    nearest[cell] = wall;
    grow_and_push_cost(survey->scratch, &survey->heap, distance, cell);
}

static void offer_along(ground_survey_t *survey, uint32_t *nearest, uint32_t wall) {
    const wits_navmesh *mesh = survey->mesh;
    const edge_t *edge = &mesh->edges[wall];
    flat_t from = edge_start(edge), to = edge_end(mesh, edge);
    uint32_t steps = (uint32_t)(flat_distance(from, to) * mesh->settings.cell / survey->lattice->spacing) + 1;
    for (uint32_t i = 0; i < steps; i++) {
        spot_t spot = {flat_between(from, to, (i + 0.5) / steps), edge->polygon};
        offer_wall(survey, nearest, wits_cell_of_spot(survey->lattice, mesh, spot), wall);
    }
}

void wits_measure_clearance(ground_survey_t *survey) {
    const wits_navmesh *mesh = survey->mesh;
    const lattice_t *lattice = survey->lattice;
    find_walls(survey);
    survey->stamps = BUMP_NEW(survey->scratch, uint32_t, mesh->polygon_count);
    survey->flood = BUMP_NEW(survey->scratch, uint32_t, mesh->polygon_count);
    survey->clearances = BUMP_NEW(survey->scratch, float, lattice->cell_count);
    uint32_t *nearest = BUMP_NEW(survey->scratch, uint32_t, lattice->cell_count);
    for (uint32_t cell = 0; cell < lattice->cell_count; cell++)
        survey->clearances[cell] = FARTHEST, nearest[cell] = NONE;
    for (uint32_t rank = 0; rank < mesh->shown_count; rank++) {
        const polygon_t *polygon = &mesh->polygons[wits_nav_polygon_at(mesh, rank)];
        for (uint32_t e = polygon->first_edge; e < polygon->first_edge + polygon->edge_count; e++) {
            if (survey->is_wall[e]) offer_along(survey, nearest, e);
        }
    }
    for (uint32_t cell; (cell = pop_cheapest(&survey->heap, survey->clearances)) != NONE;) {
        for (const opening_t *opening = openings_of(lattice, cell); opening < openings_of(lattice, cell + 1);
             opening++) {
            if (opening->side != SIDE_LINK) offer_wall(survey, nearest, opening->to, nearest[cell]);
        }
    }
}

// ---- Necks: the lattice finds them roughly, and the walls themselves give the width

// Those of the spot's own storey.
static void gather_walls(ground_survey_t *survey, spot_t spot, double reach) {
    const wits_navmesh *mesh = survey->mesh;
    double height = wits_nav_local_height(mesh, spot),
           rise = MAX(mesh->settings.height, reach * mesh->settings.cell / 4);
    survey->near_walls.count = 0;
    survey->stamps[survey->flood[0] = spot.polygon] = ++survey->stamp;
    for (uint32_t i = 0, count = 1; i < count; i++) {
        const polygon_t *polygon = &mesh->polygons[survey->flood[i]];
        if (polygon->low > height + rise || polygon->high < height - rise) continue;
        for (uint32_t e = polygon->first_edge; e < polygon->first_edge + polygon->edge_count; e++) {
            if (flat_distance(closest_on_wall(mesh, e, spot.at), spot.at) > reach) continue;
            if (survey->is_wall[e]) BUMP_PUSH(survey->scratch, survey->near_walls, e);
            uint32_t twin = mesh->edges[e].twin, beyond = twin == NONE ? NONE : mesh->edges[twin].polygon;
            if (beyond != NONE && survey->stamps[beyond] != survey->stamp)
                survey->stamps[survey->flood[count++] = beyond] = survey->stamp;
        }
    }
}

static bool leads_away(flat_t wall, flat_t offset) {
    return flat_dot(wall, offset) <= TAPER * flat_length(wall) * flat_length(offset);
}

// Whether the corner that ends a wall juts out toward a point, so that neither of its walls heads for that.
static bool juts_toward(const wits_navmesh *mesh, uint32_t wall, flat_t point) {
    flat_t before = edge_start(&mesh->edges[wall]), corner = edge_end(mesh, &mesh->edges[wall]);
    flat_t after = edge_end(mesh, &mesh->edges[next_boundary(mesh, wall)]), offset = flat_subtract(point, corner);
    return leads_away(flat_subtract(before, corner), offset) && leads_away(flat_subtract(after, corner), offset) &&
           MAX(flat_turn(before, corner, point), flat_turn(corner, after, point)) > ROUNDING;
}

// The point of a wall, but for its start, at which the walls come nearest to `from`. False if it has none.
static bool find_opposite(const wits_navmesh *mesh, uint32_t wall, flat_t from, flat_t *at) {
    flat_t start = edge_start(&mesh->edges[wall]), end = edge_end(mesh, &mesh->edges[wall]);
    flat_t along = flat_subtract(end, start);
    *at = closest_on_segment(start, end, from);
    if (flat_dot(along, flat_subtract(from, end)) >= 0) return juts_toward(mesh, wall, from);
    return flat_dot(along, flat_subtract(from, start)) > 0 && flat_turn(start, end, from) > 0;
}

// Of the crossings that widen on both sides, a short one that passes near. Each has a corner at one end at least.
static bool find_pinch(const ground_survey_t *survey, flat_t place, double shortest, spot_t ends[2]) {
    const wits_navmesh *mesh = survey->mesh;
    const uint32_t *walls = survey->near_walls.items;
    double least = INFINITY, reach = 2 * survey->lattice->spacing * mesh->cells_per_meter;
    for (uint32_t i = 0; i < survey->near_walls.count; i++) {
        flat_t corner = edge_end(mesh, &mesh->edges[walls[i]]), at;
        for (uint32_t j = 0; j < survey->near_walls.count; j++) {
            if (!find_opposite(mesh, walls[j], corner, &at) || !juts_toward(mesh, walls[i], at)) continue;
            double miss = flat_distance(closest_on_segment(corner, at, place), place);
            double length = flat_distance(corner, at), score = miss + length;
            if (miss > reach || length < shortest || score >= least) continue;
            least = score;
            ends[0] = (spot_t){corner, mesh->edges[walls[i]].polygon};
            ends[1] = (spot_t){at, mesh->edges[walls[j]].polygon};
        }
    }
    return least < INFINITY;
}

// The nearest point of a wall that is within 45 degrees of `toward`, unless that is zero.
static bool look_for_wall(const ground_survey_t *survey, flat_t from, flat_t toward, spot_t *end) {
    const wits_navmesh *mesh = survey->mesh;
    double least = INFINITY;
    for (uint32_t i = 0; i < survey->near_walls.count; i++) {
        uint32_t wall = survey->near_walls.items[i];
        flat_t at = closest_on_wall(mesh, wall, from), offset = flat_subtract(at, from);
        double distance = flat_dot(offset, offset);
        if (distance >= least || flat_dot(offset, toward) < fabs(flat_cross(offset, toward))) continue;
        least = distance;
        *end = (spot_t){at, mesh->edges[wall].polygon};
    }
    return least < INFINITY;
}

// For the middle of a long passage, where the walls run side by side.
static bool find_crossing(const ground_survey_t *survey, flat_t at, spot_t ends[2]) {
    return look_for_wall(survey, at, (flat_t){0, 0}, &ends[0]) && flat_distance_squared(at, ends[0].at) > ROUNDING &&
           look_for_wall(survey, at, flat_subtract(at, ends[0].at), &ends[1]);
}

bool wits_measure_neck(ground_survey_t *survey, uint32_t cell, choke_t *neck) {
    const wits_navmesh *mesh = survey->mesh;
    const lattice_t *lattice = survey->lattice;
    spot_t spot, ends[2] = {0};
    if (wits_nav_nearest_spot(mesh, &lattice->cells[cell].position, lattice->spacing, NULL, NULL, &spot)) return false;
    double reach = survey->clearances[cell] + 2.0 * lattice->spacing + LARGEST_CLUTTER;
    gather_walls(survey, spot, reach * mesh->cells_per_meter);
    // Anything narrower is a gap beside the way that the lattice found.
    double shortest = 2 * (survey->clearances[cell] - lattice->spacing) * mesh->cells_per_meter;
    if (!find_pinch(survey, spot.at, shortest, ends) && !find_crossing(survey, spot.at, ends)) return false;
    for (uint32_t i = 0; i < 2; i++) neck->ends[i] = wits_nav_write_point(mesh, ends[i]).position;
    neck->width = (float)(flat_distance(ends[0].at, ends[1].at) * mesh->settings.cell) + 2 * mesh->settings.radius;
    neck->importance = 0;
    // The very middle may have a pillar on it.
    wits_vec3 middle = vec3_scale(vec3_add(neck->ends[0], neck->ends[1]), 0.5f);
    if (wits_nav_nearest_spot(mesh, &middle, neck->width, NULL, NULL, &spot)) return false;
    neck->position = wits_nav_write_point(mesh, spot).position;
    return true;
}
