// Finding the waypoints nearest to a place, through a grid of cells that hold about two each.
#include "base/float_mode.h"
#include "nav/waypoints/graph.h"

static float coordinate_of(const wits_waypoints *graph, wits_vec3 position, uint32_t axis) {
    return !axis ? position.x : graph->made.up == WITS_NAV_UP_Z ? position.y : position.z;
}

// A place outside the grid is in the nearest cell.
static int32_t cell_along(const wits_waypoints *graph, wits_vec3 position, uint32_t axis) {
    const waypoint_grid_t *grid = &graph->grid;
    double cell = ((double)coordinate_of(graph, position, axis) - grid->low[axis]) / grid->side;
    return (int32_t)CLAMP(cell, 0, grid->size[axis] - 1);
}

static int32_t cell_of(const wits_waypoints *graph, uint32_t waypoint) {
    wits_vec3 position = waypoint_at(graph, waypoint);
    return cell_along(graph, position, 1) * graph->grid.size[0] + cell_along(graph, position, 0);
}

static size_t count_cells(const waypoint_grid_t *grid) {
    return (size_t)grid->size[0] * (size_t)grid->size[1];
}

static void fit_grid(wits_waypoints *graph) {
    waypoint_grid_t *grid = &graph->grid;
    float extent[2], count = (float)graph->made.waypoint_count;
    for (uint32_t axis = 0; axis < 2; axis++) {
        float low = INFINITY, high = -INFINITY;
        for (uint32_t i = 0; i < graph->made.waypoint_count; i++) {
            low = MIN(low, coordinate_of(graph, waypoint_at(graph, i), axis));
            high = MAX(high, coordinate_of(graph, waypoint_at(graph, i), axis));
        }
        grid->low[axis] = low;
        extent[axis] = high - low;
    }
    // The second term is for waypoints that lie in a line, and the third for those that lie in a point.
    grid->side = MAX(MAX(sqrtf(2 * extent[0] * extent[1] / count), (extent[0] + extent[1]) / count), 0.001f);
    for (uint32_t axis = 0; axis < 2; axis++) grid->size[axis] = (int32_t)(extent[axis] / grid->side) + 1;
}

bool wits_build_waypoint_grid(wits_waypoints *graph) {
    waypoint_grid_t *grid = &graph->grid;
    uint32_t count = graph->made.waypoint_count;
    fit_grid(graph);
    grid->first = NEW(&graph->allocator, uint32_t, count_cells(grid) + 1);
    grid->waypoints = NEW(&graph->allocator, uint32_t, count);
    if (!grid->first || !grid->waypoints) return false;
    for (uint32_t i = 0; i < count; i++) grid->first[cell_of(graph, i)]++;
    for (size_t cell = 0; cell < count_cells(grid); cell++) grid->first[cell + 1] += grid->first[cell];
    for (uint32_t i = count; i--;) grid->waypoints[--grid->first[cell_of(graph, i)]] = i;
    return true;
}

void wits_free_waypoint_grid(wits_waypoints *graph) {
    RELEASE(&graph->allocator, graph->grid.first, count_cells(&graph->grid) + 1);
    RELEASE(&graph->allocator, graph->grid.waypoints, graph->made.waypoint_count);
}

// ---- Searching

typedef struct nearest_waypoints_t {
    const wits_waypoints *graph;
    const vicinity_t *vicinity;
    float reach; // it shrinks once enough are found
    uint32_t count;
    uint32_t *waypoints;
    float distances[MAX_NEAR_WAYPOINTS];
} nearest_waypoints_t;

static void consider(nearest_waypoints_t *found, uint32_t waypoint) {
    const vicinity_t *vicinity = found->vicinity;
    float distance = vec3_distance(waypoint_at(found->graph, waypoint), vicinity->center);
    if (distance > found->reach || found->graph->networks[vicinity->mobility].speeds[waypoint] == 0) return;
    uint32_t rank = found->count;
    while (rank && (distance < found->distances[rank - 1] ||
                    (distance == found->distances[rank - 1] && waypoint < found->waypoints[rank - 1])))
        rank--;
    if (rank == vicinity->wanted || (vicinity->admits && !vicinity->admits(vicinity->context, waypoint))) return;
    found->count += found->count < vicinity->wanted;
    for (uint32_t i = found->count - 1; i > rank; i--) {
        found->waypoints[i] = found->waypoints[i - 1];
        found->distances[i] = found->distances[i - 1];
    }
    found->waypoints[rank] = waypoint;
    found->distances[rank] = distance;
    if (found->count == vicinity->wanted) found->reach = found->distances[found->count - 1];
}

// The cells of one row, from `left` to `right`, as far as they are in the grid.
static void scan_cells(nearest_waypoints_t *found, int32_t row, int32_t left, int32_t right) {
    const waypoint_grid_t *grid = &found->graph->grid;
    if (row < 0 || row >= grid->size[1] || right < 0 || left >= grid->size[0]) return;
    const uint32_t *first = grid->first + (size_t)row * (size_t)grid->size[0];
    for (uint32_t i = first[MAX(left, 0)]; i < first[MIN(right + 1, grid->size[0])]; i++)
        consider(found, grid->waypoints[i]);
}

uint32_t wits_find_near_waypoints(const wits_waypoints *graph, const vicinity_t *vicinity, uint32_t *waypoints) {
    const waypoint_grid_t *grid = &graph->grid;
    nearest_waypoints_t found = {graph, vicinity, vicinity->reach, .waypoints = waypoints};
    int32_t column = cell_along(graph, vicinity->center, 0), row = cell_along(graph, vicinity->center, 1);
    scan_cells(&found, row, column, column);
    // Whatever is in a ring has the rings inside it between itself and the center. The margin is for rounding.
    for (int32_t ring = 1;
         ring < MAX(grid->size[0], grid->size[1]) && 0.999f * (float)(ring - 1) * grid->side <= found.reach; ring++) {
        scan_cells(&found, row - ring, column - ring, column + ring);
        scan_cells(&found, row + ring, column - ring, column + ring);
        for (int32_t between = MAX(row - ring + 1, 0); between < MIN(row + ring, grid->size[1]); between++) {
            scan_cells(&found, between, column - ring, column - ring);
            scan_cells(&found, between, column + ring, column + ring);
        }
    }
    return found.count;
}

wits_status wits_waypoints_nearest(const wits_waypoints *graph, uint32_t mobility, const wits_vec3 *position,
                                   float reach, uint32_t *waypoint) {
    STRICT_FLOATS(wits_status, wits_waypoints_nearest(graph, mobility, position, reach, waypoint));
    if (!graph || mobility >= graph->made.mobility_count || !position || !vec3_is_finite(*position) || !(reach >= 0) ||
        !waypoint)
        return WITS_ERROR_ARGUMENT;
    vicinity_t vicinity = {*position, reach, mobility, .wanted = 1};
    return wits_find_near_waypoints(graph, &vicinity, waypoint) ? WITS_OK : WITS_ERROR_NOT_FOUND;
}
