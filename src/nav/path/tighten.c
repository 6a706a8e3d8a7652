// Makes a path cheaper by small changes, each of which is kept only if the ground bears it out.
//
// A search crosses a border between costs at one of a few points. The best crossing bends as light does between air and
// water, and depends on its neighbors, so each is moved in turn until none gains.
#include "nav/path/line.h"
#include "nav/path/stops.h"

enum { MOST_PASSES = 12, HALVINGS = 16 };

// Fractions of the cost of two legs.
#define WORTH_A_PASS 1e-4
#define ROUNDING 1e-7

// A stop, between its neighbors.
typedef struct bend_t {
    spot_t before, after;
    double cost;
    double rates[2]; // the mean cost of a cell on each leg
} bend_t;

// Rounding the ends of a leg to the level's floats takes up to 0.71 of the noise, so a new leg may use only the rest.
static bool is_well_clear(wits_nav_query *query, spot_t from, spot_t to) {
    wits_nav_flood(query, from.polygon, &(capsule_t){from.at, to.at, query->mesh->noise / 4}, to.polygon);
    return query->marks[to.polygon] == query->stamp;
}

static bend_t measure_bend(wits_nav_query *query, spot_t before, spot_t at, spot_t after) {
    double first = wits_nav_line_cost(query, before, at), second = wits_nav_line_cost(query, at, after);
    double least = 1.0 / STEPS_PER_CELL;
    return (bend_t){
        before,
        after,
        first + second,
        {first / MAX(flat_distance(before.at, at.at), least), second / MAX(flat_distance(at.at, after.at), least)}};
}

// How fast the distance from `from` grows as `at` moves along.
static double growth(flat_t from, flat_t at, flat_t along) {
    double distance = flat_distance(from, at);
    return distance > 0 ? flat_dot(flat_subtract(at, from), along) / distance : 0;
}

// The cost is convex along the edge, so its slope changes sign once at most.
static flat_t best_on_edge(const bend_t *bend, flat_t first, flat_t last) {
    flat_t along = flat_subtract(last, first);
    double low = 0, high = 1;
    for (int i = 0; i < HALVINGS; i++) {
        flat_t at = flat_between(first, last, (low + high) / 2);
        double slope =
            bend->rates[0] * growth(bend->before.at, at, along) + bend->rates[1] * growth(bend->after.at, at, along);
        *(slope > 0 ? &high : &low) = (low + high) / 2;
    }
    return flat_between(first, last, low == 0 ? 0 : high);
}

static void try_edge(wits_nav_query *query, stop_t *stop, bend_t *bend, uint32_t index) {
    const wits_navmesh *mesh = query->mesh;
    const edge_t *edge = &mesh->edges[index];
    if (!is_open_ground(mesh, &query->filter, edge->polygon) || !is_cost_border(mesh, &query->filter, edge)) return;
    flat_t first = edge_start(edge), last = edge_end(mesh, edge), best = best_on_edge(bend, first, last);
    flat_t nearest = closest_on_segment(first, last, stop->spot.at);
    // A wall or dearer ground may be in the way of the best place, and not of one part of the way there.
    for (int i = 0; i < 3 && flat_distance(best, nearest) > mesh->noise; i++, best = flat_between(nearest, best, 0.5)) {
        spot_t spot = {best, edge->polygon};
        bend_t moved = measure_bend(query, bend->before, spot, bend->after);
        if (moved.cost >= bend->cost || !is_well_clear(query, bend->before, spot) ||
            !is_well_clear(query, spot, bend->after))
            continue;
        *bend = moved;
        // At the edge's end it takes the next one, so that it can go on round that corner.
        *stop = (stop_t){spot, NONE, flat_distance_squared(best, last) == 0 ? edge->next : index};
        return;
    }
}

// A stop at a corner may slide along any border that meets there.
static void slide_stop(wits_nav_query *query, stop_t *stop, bend_t *bend) {
    const wits_navmesh *mesh = query->mesh;
    uint32_t first = stop->edge;
    if (flat_distance_squared(stop->spot.at, edge_start(&mesh->edges[first])) > 0) {
        try_edge(query, stop, bend, first);
        return;
    }
    uint32_t corner = first;
    do {
        try_edge(query, stop, bend, corner);
        corner = corner_to_left(mesh, corner);
    } while (corner != NONE && corner != first);
    if (corner == first) return;
    for (corner = corner_to_right(mesh, first); corner != NONE; corner = corner_to_right(mesh, corner))
        try_edge(query, stop, bend, corner);
}

// Returns whether another pass may gain. Until the last, a stop where the cost changes is kept, since it may yet move.
static bool tighten_once(wits_nav_query *query, bool is_last) {
    stop_t *stops = query->stops.items;
    uint32_t count = query->stops.count, kept = 1;
    bool has_gained = false;
    for (uint32_t i = 1; i < count; i++) {
        stop_t stop = stops[i];
        // The way off closed ground stays as it is, or it would come to cut across that ground.
        if (i + 1 < count && stop.passage == NONE && stops[kept - 1].passage == NONE &&
            is_open_ground(query->mesh, &query->filter, stops[kept - 1].spot.polygon)) {
            bend_t bend = measure_bend(query, stops[kept - 1].spot, stop.spot, stops[i + 1].spot);
            bool refracts = stop.edge != NONE && fabs(bend.rates[0] - bend.rates[1]) > 0.01 * bend.rates[0];
            double before = bend.cost;
            if ((is_last || !refracts) &&
                wits_nav_line_cost(query, bend.before, bend.after) <= before * (1 + ROUNDING) && before < INFINITY &&
                is_well_clear(query, bend.before, bend.after)) {
                has_gained = true;
                continue;
            }
            if (!is_last && stop.edge != NONE) slide_stop(query, &stop, &bend);
            has_gained |= bend.cost < before * (1 - WORTH_A_PASS);
        }
        stops[kept++] = stop;
    }
    query->stops.count = kept;
    return has_gained;
}

void wits_nav_tighten(wits_nav_query *query) {
    for (int pass = 0; pass < MOST_PASSES && tighten_once(query, false);) pass++;
    tighten_once(query, true);
}
