// Checks a path against the navmesh as it is now, and mends it.
#include "base/float_mode.h"
#include "base/status.h"
#include "nav/path/footing.h"
#include "nav/path/line.h"
#include "nav/path/stops.h"

// A way round a broken stretch may be this many times as dear as the stretch was long, and this many meters more. Past
// that, another route altogether is likely to be better.
#define DETOUR_FACTOR 1.25
#define DETOUR_METERS 8

// In cells: how much farther than the nearest a way off closed ground may be, for a body that has been jostled.
#define LEAD_SLACK 1

static wits_status read_path(wits_nav_query *query, const wits_nav_path *theirs, wits_nav_path *path) {
    if (!query || !theirs) return WITS_ERROR_ARGUMENT;
    wits_status status = wits_read_descriptor(path, sizeof *path, theirs, "wits_nav_path", NULL);
    if (status) return status;
    if (!path->count || !path->waypoints || (path->crossing_count && !path->crossings) ||
        path->outcome > WITS_NAV_OUT_OF_BUDGET)
        return WITS_ERROR_ARGUMENT;
    for (uint32_t i = 0; i < path->count; i++) {
        if (!is_in_range(path->waypoints[i].position, 2 * FARTHEST)) return WITS_ERROR_ARGUMENT;
    }
    for (uint32_t i = 0; i < path->crossing_count; i++) {
        uint32_t at = path->crossings[i].waypoint;
        if (at >= path->count - 1 || (i && at <= path->crossings[i - 1].waypoint)) return WITS_ERROR_ARGUMENT;
    }
    return wits_nav_prepare(query) ? WITS_OK : WITS_ERROR_MEMORY;
}

static bool is_same_place(wits_nav_query *query, spot_t a, spot_t b) {
    return flat_distance(a.at, b.at) <= 2 * query->mesh->noise && wits_nav_is_clear(query, a, b);
}

// The passage by which a link still leads from the one spot to the other, or NONE.
static uint32_t find_passage(wits_nav_query *query, uint64_t id, spot_t from, spot_t to) {
    const wits_navmesh *mesh = query->mesh;
    uint32_t link = mesh->network ? wits_nav_link_index(mesh, id) : NONE;
    for (uint32_t way = 0; way < 2 && link != NONE; way++) {
        uint32_t index = 2 * link + way;
        const passage_t *passage = &mesh->network->passages[index];
        if (passage->is_usable && passage_cost(mesh, &query->filter, index) < INFINITY &&
            is_same_place(query, from, passage->from) && is_same_place(query, to, passage_end(mesh, index)))
            return index;
    }
    return NONE;
}

// Goes along a path, leg by leg.
typedef struct cursor_t {
    const wits_nav_path *path;
    uint32_t waypoint, crossing; // the one it is at, and the first that is not behind it
    spot_t spot;
} cursor_t;

// Moves on to the next waypoint, unless the leg is broken. `passage` becomes the one that the leg takes, or NONE.
static bool take_leg(wits_nav_query *query, cursor_t *cursor, uint32_t *passage) {
    const wits_nav_path *path = cursor->path;
    while (cursor->crossing < path->crossing_count && path->crossings[cursor->crossing].waypoint < cursor->waypoint)
        cursor->crossing++;
    spot_t to;
    if (wits_nav_read_spot(query, &path->waypoints[cursor->waypoint + 1], &to)) return false;
    bool is_link =
        cursor->crossing < path->crossing_count && path->crossings[cursor->crossing].waypoint == cursor->waypoint;
    *passage = is_link ? find_passage(query, path->crossings[cursor->crossing].id, cursor->spot, to) : NONE;
    if (is_link ? *passage == NONE : !wits_nav_is_clear(query, cursor->spot, to)) return false;
    cursor->spot = to;
    cursor->waypoint++;
    return true;
}

// From closed ground a path must make for the nearest open ground, as a search does. WITS_ERROR_NOT_FOUND: it does not.
static wits_status check_lead(wits_nav_query *query, const wits_nav_path *path, spot_t start) {
    const wits_navmesh *mesh = query->mesh;
    if (is_open_ground(mesh, &query->filter, start.polygon)) return WITS_OK;
    spot_t nearest = start, taken;
    if (!wits_nav_leave_closed(query, &nearest)) return WITS_ERROR_NOT_FOUND;
    double farthest = flat_distance(start.at, nearest.at) + LEAD_SLACK + 2 * mesh->noise;
    for (uint32_t i = 1; i < path->count && !wits_nav_read_spot(query, &path->waypoints[i], &taken); i++) {
        if (!is_open_ground(mesh, &query->filter, taken.polygon)) continue;
        if (flat_distance(start.at, taken.at) > farthest) break;
        return wits_nav_joins(query, nearest.polygon, taken.polygon);
    }
    return WITS_ERROR_NOT_FOUND;
}

wits_status wits_nav_check_path(wits_nav_query *query, const wits_nav_path *path, uint32_t *leg) {
    STRICT_FLOATS(wits_status, wits_nav_check_path(query, path, leg));
    wits_nav_path given;
    wits_status status = read_path(query, path, &given);
    if (status) return status;
    cursor_t cursor = {.path = &given};
    status = wits_nav_read_spot(query, &given.waypoints[0], &cursor.spot);
    if (!status) status = check_lead(query, &given, cursor.spot);
    if (status == WITS_ERROR_MEMORY) return status;
    bool holds = !status;
    for (uint32_t passage; holds && cursor.waypoint + 1 < given.count;) holds = take_leg(query, &cursor, &passage);
    if (!holds && leg) *leg = cursor.waypoint;
    return holds ? WITS_OK : WITS_ERROR_NOT_FOUND;
}

// Searches from the start of a broken leg to the next waypoint that can be reached. WITS_ERROR_NOT_FOUND: there is no
// short way.
static wits_status go_round(wits_nav_query *query, cursor_t *cursor) {
    const wits_navmesh *mesh = query->mesh;
    const wits_nav_path *path = cursor->path;
    if (!is_open_ground(mesh, &query->filter, cursor->spot.polygon)) return WITS_ERROR_NOT_FOUND;
    spot_t from = cursor->spot;
    double length = 0;
    wits_status status = WITS_ERROR_NOT_FOUND;
    while (status == WITS_ERROR_NOT_FOUND && cursor->waypoint + 1 < path->count) {
        const wits_nav_point *next = &path->waypoints[++cursor->waypoint];
        length += flat_distance(level_to_flat(mesh, next[-1].position), level_to_flat(mesh, next->position));
        if (!wits_nav_read_spot(query, next, &cursor->spot))
            status = wits_nav_joins(query, from.polygon, cursor->spot.polygon);
    }
    if (status) return status;
    wits_nav_new_question(query, BY_COST);
    query->search.bound = (length * DETOUR_FACTOR + DETOUR_METERS * mesh->cells_per_meter) *
                          ground_cost(mesh, &query->filter, from.polygon);
    status = wits_nav_add_target(query, cursor->spot, 0);
    if (!status) status = wits_nav_finish_search(query, from);
    if (status) return status;
    uint32_t root = query->search.targets.items[0].root;
    return root == NONE ? WITS_ERROR_NOT_FOUND : wits_nav_add_stops(query, root, &cursor->spot);
}

// Fills in the query's stops. WITS_ERROR_NOT_FOUND: it takes a new search.
static wits_status mend_locally(wits_nav_query *query, const wits_nav_path *path, spot_t start) {
    cursor_t cursor = {.path = path, .spot = start};
    query->stops.count = 0;
    wits_status status = check_lead(query, path, start);
    if (!status) status = add_stop(query, start, NONE);
    bool is_changed = false;
    while (!status && cursor.waypoint + 1 < path->count) {
        uint32_t passage;
        if (take_leg(query, &cursor, &passage)) {
            query->stops.items[query->stops.count - 1].passage = passage;
            status = add_stop(query, cursor.spot, NONE);
        } else {
            status = go_round(query, &cursor);
            is_changed = true;
        }
    }
    if (status || !is_changed) return status;
    if (!ARRAY_RESERVE(&query->allocator, query->spans, query->mesh->polygon_count)) return WITS_ERROR_MEMORY;
    wits_nav_tighten(query);
    return WITS_OK;
}

// A body that has lost its ground.
typedef struct stray_t {
    wits_nav_query *query;
    wits_vec3 position;
    uint32_t goal; // the polygon of the last waypoint that still has one
    bool is_out_of_memory;
} stray_t;

static bool is_at_hand(spot_t spot, void *context) {
    const stray_t *stray = context;
    return wits_nav_can_step_to(stray->query->mesh, NULL, stray->position, spot);
}

// This may be farther than the nearest ground, so it must not be across a gap or a locked door.
static bool leads_on(spot_t spot, void *context) {
    stray_t *stray = context;
    wits_nav_query *query = stray->query;
    if (!is_open_ground(query->mesh, &query->filter, spot.polygon)) return false;
    wits_status status = wits_nav_joins(query, spot.polygon, stray->goal);
    stray->is_out_of_memory |= status == WITS_ERROR_MEMORY;
    return !status && wits_nav_can_step_to(query->mesh, &query->filter, stray->position, spot) &&
           wits_nav_has_floor_to(query->mesh, stray->position, spot);
}

static wits_status find_new_start(wits_nav_query *query, const wits_nav_path *path, wits_nav_point *start) {
    const wits_navmesh *mesh = query->mesh;
    stray_t stray = {.query = query, .position = path->waypoints[0].position, .goal = NONE};
    spot_t spot;
    for (uint32_t i = path->count - 1; i && stray.goal == NONE; i--) {
        if (!wits_nav_read_spot(query, &path->waypoints[i], &spot) &&
            is_open_ground(mesh, &query->filter, spot.polygon))
            stray.goal = spot.polygon;
    }
    float reach = 2 * footing_reach(mesh);
    wits_status status = WITS_ERROR_NOT_FOUND;
    if (stray.goal != NONE) status = wits_nav_nearest_passing(mesh, &stray.position, reach, leads_on, &stray, &spot);
    if (stray.is_out_of_memory) return WITS_ERROR_MEMORY;
    if (status) status = wits_nav_nearest_passing(mesh, &stray.position, reach, is_at_hand, &stray, &spot);
    if (!status) *start = wits_nav_write_point(mesh, spot);
    return status;
}

wits_status wits_nav_repair_path(wits_nav_query *query, const wits_nav_path *path, wits_nav_path *repaired) {
    STRICT_FLOATS(wits_status, wits_nav_repair_path(query, path, repaired));
    wits_nav_path given;
    wits_status status = repaired ? read_path(query, path, &given) : WITS_ERROR_ARGUMENT;
    if (status) return status;
    query->search.is_sliced = false;
    wits_nav_point ends[2] = {given.waypoints[0], given.waypoints[given.count - 1]};
    spot_t start;
    if (wits_nav_read_spot(query, &ends[0], &start)) {
        status = find_new_start(query, &given, &ends[0]);
        if (!status) status = wits_nav_read_spot(query, &ends[0], &start);
        if (status) return status;
    }
    status = mend_locally(query, &given, start);
    if (status != WITS_ERROR_NOT_FOUND)
        return status ? status : wits_nav_give_path(query, ends, given.outcome, repaired);

    status = wits_nav_begin_path(query, &ends[0], &ends[1]);
    if (status) return status;
    if (!query->search.outcome) query->search.outcome = given.outcome;
    status = wits_nav_continue_path(query, UINT32_MAX, NULL);
    return status ? status : wits_nav_get_path(query, repaired);
}
