// Making and freeing a query, and turning a search into waypoints.
#include "nav/query.h"

#include "base/status.h"

wits_status wits_nav_query_create(const wits_navmesh *navmesh, const wits_allocator *allocator,
                                  wits_nav_query **query) {
    if (query) *query = NULL;
    if (!query || !navmesh) return WITS_ERROR_ARGUMENT;
    wits_allocator adopted;
    wits_status status = wits_adopt_allocator(&adopted, allocator, NULL);
    if (status) return status;

    wits_nav_query *made = NEW(&adopted, wits_nav_query, 1);
    if (!made) return WITS_ERROR_MEMORY;
    made->allocator = adopted;
    made->mesh = navmesh;
    wits_nav_read_filter(&made->filter, NULL, NULL);
    made->marks = NEW(&adopted, uint32_t, navmesh->polygon_count);
    made->flood = NEW(&adopted, uint32_t, navmesh->polygon_count);
    made->roots = NEW(&adopted, root_t, navmesh->pivot_count + 1);
    if (!made->marks || !made->flood || !made->roots) {
        wits_nav_query_destroy(made);
        return WITS_ERROR_MEMORY;
    }
    *query = made;
    return WITS_OK;
}

void wits_nav_query_destroy(wits_nav_query *query) {
    if (!query) return;
    wits_allocator allocator = query->allocator;
    RELEASE(&allocator, query->marks, query->mesh->polygon_count);
    RELEASE(&allocator, query->flood, query->mesh->polygon_count);
    RELEASE(&allocator, query->roots, query->mesh->pivot_count + 1);
    ARRAY_FREE(&allocator, query->cones);
    ARRAY_FREE(&allocator, query->open);
    ARRAY_FREE(&allocator, query->waypoints);
    RELEASE(&allocator, query, 1);
}

wits_status wits_nav_set_filter(wits_nav_query *query, const wits_nav_filter *filter, wits_error *error) {
    if (!query) return FAIL(error, WITS_ERROR_ARGUMENT, "the query is null");
    return wits_nav_read_filter(&query->filter, filter, error);
}

void wits_nav_renew_stamp(wits_nav_query *query) {
    if (++query->stamp) return;
    memset(query->marks, 0, query->mesh->polygon_count * sizeof *query->marks);
    memset(query->roots, 0, (query->mesh->pivot_count + 1) * sizeof *query->roots);
    query->stamp = 1;
}

// Walks back from the goal and counts the turns. With `out`, also writes them, each before the last one written.
static uint32_t list_turns(const wits_nav_query *query, uint32_t last, flat_t start, flat_t goal, wits_nav_point *out,
                           double *length) {
    const wits_navmesh *mesh = query->mesh;
    uint32_t count = 0;
    flat_t ahead = goal;
    *length = 0;
    for (const root_t *root = &query->roots[last]; root->parent != NONE; root = &query->roots[root->parent]) {
        // The search also names corners that the path only grazes, or that it starts or ends on.
        const root_t *parent = &query->roots[root->parent];
        flat_t behind = parent->parent == NONE ? start : parent->at;
        double aside = flat_distance_squared(root->at, closest_on_segment(behind, ahead, root->at));
        if (aside <= 1.0 / STEPS_PER_CELL / STEPS_PER_CELL) continue;
        if (out) *--out = wits_nav_write_point(mesh, (spot_t){root->at, mesh->edges[root->corner].polygon});
        *length += flat_distance(root->at, ahead);
        ahead = root->at;
        count++;
    }
    *length += flat_distance(start, ahead);
    return count;
}

wits_status wits_nav_find_path(wits_nav_query *query, const wits_nav_point *start, const wits_nav_point *end,
                               wits_nav_path *path) {
    spot_t from, to;
    if (!query || !path || !wits_nav_read_point(query->mesh, start, &from) ||
        !wits_nav_read_point(query->mesh, end, &to))
        return WITS_ERROR_ARGUMENT;
    if (query->mesh->polygons[from.polygon].island != query->mesh->polygons[to.polygon].island)
        return WITS_ERROR_NOT_FOUND;
    wits_nav_point ends[2] = {*start, *end}; // they may be waypoints of the last path, which are about to move

    uint32_t last;
    wits_status status = wits_nav_search(query, from, to, &last);
    if (status) return status;
    double length;
    uint32_t count = list_turns(query, last, from.at, to.at, NULL, &length) + 2;
    if (!ARRAY_RESERVE(&query->allocator, query->waypoints, count)) return WITS_ERROR_MEMORY;
    wits_nav_point *waypoints = query->waypoints.items;
    waypoints[0] = ends[0];
    waypoints[count - 1] = ends[1];
    list_turns(query, last, from.at, to.at, &waypoints[count - 1], &length);

    wits_nav_path ours = {
        .count = count, .waypoints = waypoints, .length = (float)(length * query->mesh->settings.cell)};
    return wits_write_descriptor(path, &ours, sizeof ours);
}
