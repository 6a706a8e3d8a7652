// Tries the gates of the strategic graph on the ground as it is now, by flooding the polygons of their two regions.
#include "space/regions/crossing.h"

#include "base/hash.h"
#include "nav/path/links.h"

// In meters: how far apart the ground is sampled, and how far from a sample it may be.
#define STRIDE 0.5f
// In meters: how far ground is looked for, from a position that has been built over.
#define ANCHOR_REACH 8.0f

// A flood that needs more polygons gives the gate the benefit of the doubt.
enum { MOST_FLOODED = 1024, MOST_SAMPLES = 256 };

static const region_t *side_of(const gate_trip_t *trip, bool is_far) {
    return &trip->terrain->graph.regions[is_far ? trip->gate->to : trip->region];
}

static uint32_t samples_along(double length) {
    return 1 + (uint32_t)MIN(length / STRIDE, MOST_SAMPLES);
}

// ---- The tiles

uint64_t wits_digest_trip(const gate_trip_t *trip) {
    const wits_navmesh *mesh = trip->navmesh;
    flat_t low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (uint32_t i = 0; i < 2; i++) {
        flat_t center = level_to_flat(mesh, side_of(trip, i)->center);
        double reach = (side_of(trip, i)->radius + 2 * STRIDE) * mesh->cells_per_meter;
        low = (flat_t){MIN(low.x, center.x - reach), MIN(low.z, center.z - reach)};
        high = (flat_t){MAX(high.x, center.x + reach), MAX(high.z, center.z + reach)};
    }
    uint64_t hash = mesh->digest;
    if (!mesh->tile_count) return hash;
    uint32_t across = mesh->tiles_across, first = slot_under(mesh, low), last = slot_under(mesh, high);
    for (uint32_t row = first / across; row <= last / across; row++) {
        for (uint32_t column = first % across; column <= last % across; column++) {
            const slot_t *slot = &mesh->slots[row * across + column];
            hash = hash_word(hash, (slot->tile ? slot->tile->digest : 0) + slot->link_digest + slot->shown_count);
        }
    }
    return hash;
}

// ---- Flooding

typedef struct gate_flood_t {
    const gate_trip_t *trip;
    uint32_t wanted; // the region of the anchor that is being sought
    uint32_t polygons[MOST_FLOODED], count;
} gate_flood_t;

static uint32_t region_under(const gate_trip_t *trip, spot_t spot) {
    const wits_terrain *terrain = trip->terrain;
    wits_vec3 position = wits_nav_write_point(trip->navmesh, spot).position;
    return region_at(&terrain->graph, &terrain->lattice, terrain->navmesh, position, STRIDE);
}

static bool is_within(const gate_trip_t *trip, spot_t spot) {
    uint32_t region = region_under(trip, spot);
    return region == trip->region || region == trip->gate->to;
}

static bool is_open(const gate_trip_t *trip, uint32_t polygon) {
    return !trip->filter || is_open_ground(trip->navmesh, trip->filter, polygon);
}

static bool is_anchor(spot_t spot, void *context) {
    const gate_flood_t *flood = context;
    return is_open(flood->trip, spot.polygon) && region_under(flood->trip, spot) == flood->wanted;
}

// The polygon of the nearest open ground in the region, or NONE.
static uint32_t find_anchor(gate_flood_t *flood, uint32_t region, const wits_vec3 *position) {
    spot_t spot;
    flood->wanted = region;
    if (!position) position = &flood->trip->terrain->graph.regions[region].center;
    return wits_nav_nearest_passing(flood->trip->navmesh, position, ANCHOR_REACH, is_anchor, flood, &spot)
               ? NONE
               : spot.polygon;
}

static bool may_enter(const gate_flood_t *flood, uint32_t polygon) {
    for (uint32_t i = 0; i < flood->count; i++) {
        if (flood->polygons[i] == polygon) return false;
    }
    return flood->count < MOST_FLOODED && is_open(flood->trip, polygon);
}

static bool touches_regions(const gate_trip_t *trip, const edge_t *edge) {
    flat_t from = edge_start(edge), to = edge_end(trip->navmesh, edge);
    uint32_t count = samples_along(flat_distance(from, to) * trip->navmesh->settings.cell);
    for (uint32_t i = 0; i < count; i++) {
        if (is_within(trip, (spot_t){flat_between(from, to, (i + 0.5) / count), edge->polygon})) return true;
    }
    return false;
}

static bool admits_link(const gate_trip_t *trip, uint32_t passage) {
    const wits_nav_link *link = &trip->navmesh->links[passage / 2];
    return !trip->filter || filter_admits(trip->filter, link->surface, link->flags);
}

static void spread_from(gate_flood_t *flood, uint32_t index) {
    const gate_trip_t *trip = flood->trip;
    const wits_navmesh *mesh = trip->navmesh;
    const polygon_t *polygon = &mesh->polygons[index];
    for (uint32_t i = 0; i < polygon->edge_count; i++) {
        const edge_t *edge = &mesh->edges[polygon->first_edge + i];
        if (edge->twin != NONE && may_enter(flood, mesh->edges[edge->twin].polygon) && touches_regions(trip, edge))
            flood->polygons[flood->count++] = mesh->edges[edge->twin].polygon;
    }
    for (uint32_t i = first_passage_from(mesh, index); i != NONE; i = mesh->network->passages[i].next) {
        spot_t end = passage_end(mesh, i);
        if (admits_link(trip, i) && may_enter(flood, end.polygon) && is_within(trip, end) &&
            is_within(trip, mesh->network->passages[i].from))
            flood->polygons[flood->count++] = end.polygon;
    }
}

static bool can_cross(const gate_trip_t *trip, const wits_vec3 *from, const wits_vec3 *to) {
    gate_flood_t flood = {trip, .count = 1};
    uint32_t goal = find_anchor(&flood, trip->gate->to, to);
    flood.polygons[0] = find_anchor(&flood, trip->region, from);
    if (goal == NONE || flood.polygons[0] == NONE) return false;
    for (uint32_t i = 0; i < flood.count; i++) {
        if (flood.polygons[i] == goal || flood.count == MOST_FLOODED) return true;
        spread_from(&flood, flood.polygons[i]);
    }
    return false;
}

// A gate too slight for the samples to find on the terrain's own ground is not held against the present one.
bool wits_is_trip_shut(const gate_trip_t *trip, const wits_vec3 *from, const wits_vec3 *to) {
    gate_trip_t baked = {trip->terrain, trip->terrain->navmesh, NULL, trip->region, trip->gate};
    bool closes_any = trip->filter && filter_closes_any(trip->filter);
    if (!closes_any && wits_digest_trip(trip) == wits_digest_trip(&baked)) return false;
    return !can_cross(trip, from, to) && can_cross(&baked, from, to);
}

// ---- Costs

static float surface_surcharge(const gate_trip_t *trip, wits_vec3 from, wits_vec3 to) {
    wits_vec3 line = vec3_subtract(to, from);
    uint32_t count = samples_along(vec3_length(line));
    float sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        wits_vec3 position = vec3_add(from, vec3_scale(line, ((float)i + 0.5f) / (float)count));
        spot_t spot;
        if (!wits_nav_nearest_spot(trip->navmesh, &position, STRIDE, NULL, NULL, &spot) && is_open(trip, spot.polygon))
            sum += MAX(trip->filter->costs[trip->navmesh->polygons[spot.polygon].surface] - 1, 0);
    }
    return sum / (float)count * vec3_length(line);
}

// That of the cheapest link from the one region to the other.
static float link_surcharge(const gate_trip_t *trip) {
    const wits_navmesh *mesh = trip->navmesh;
    float least = INFINITY;
    for (uint32_t i = 0; mesh->network && i < mesh->network->passage_count; i++) {
        const passage_t *passage = &mesh->network->passages[i];
        const wits_nav_link *link = &mesh->links[i / 2];
        if (!passage->is_usable || !admits_link(trip, i)) continue;
        double reach = side_of(trip, false)->radius * mesh->cells_per_meter;
        if (flat_distance(passage->from.at, level_to_flat(mesh, side_of(trip, false)->center)) > reach ||
            region_under(trip, passage->from) != trip->region ||
            region_under(trip, passage_end(mesh, i)) != trip->gate->to)
            continue;
        float rate = trip->filter ? MAX(trip->filter->costs[link->surface] - 1, 0) : 0;
        least = MIN(least, link->extra_cost + rate * (float)(passage->length * mesh->settings.cell));
    }
    return least < INFINITY ? least : 0;
}

float wits_trip_surcharge(const gate_trip_t *trip) {
    float sum = trip->gate->width == 0 ? link_surcharge(trip) : 0;
    for (uint32_t i = 0; trip->filter && trip->filter->has_costs && i < 2; i++)
        sum += surface_surcharge(trip, side_of(trip, i)->center, trip->gate->position);
    return sum;
}
