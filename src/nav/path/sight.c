// What a search does with the things that only some searches meet: kinds of ground, links and many targets.
#include "nav/path/sight.h"

#include "nav/path/question.h"

// A border is cut into equal parts of about this many meters at most. Their number is a power of two, which keeps the
// points between them exact. A path is tightened afterwards and a bare cost is not, so that needs closer points.
#define SPACING_FOR_PATHS 3.0
#define SPACING_FOR_COSTS 1.0
enum { MOST_BORDER_PARTS = 32 };

void wits_nav_see_meeting(search_t *search, root_t way) {
    const wits_navmesh *mesh = search->mesh;
    uint32_t rightmost = way.place, beside = open_corner_beside(search, rightmost, false);
    for (; beside != NONE && beside != way.place; beside = open_corner_beside(search, beside, false))
        rightmost = beside;
    bool is_ring = beside != NONE;
    if (is_ring) rightmost = way.place;

    bool is_junction = false;
    for (uint32_t corner = rightmost; search->has_borders && corner != NONE && !is_junction;) {
        is_junction = is_cost_border(mesh, &search->filter, &mesh->edges[corner]);
        corner = open_corner_beside(search, corner, true);
        if (corner == rightmost) break;
    }
    if (is_ring && !is_junction) return;
    if (is_junction) way.kind = ROOT_JUNCTION, way.place = rightmost;
    // Closed ground can part the ground round a pivot into sectors, and a way to one is no way to another.
    uint32_t tag = search->closes_ground && !is_ring ? edge_tag(mesh, rightmost) : mesh->edges[rightmost].pivot;
    way.is_waiting = true;
    offer_root(search, roots_at(search, tag, 1), way, false);
}

static void reach_target(search_t *search, path_target_t *target, uint32_t root, double cost) {
    if (cost >= target->cost || cost >= search->bound) return;
    bool is_new = target->root == NONE;
    target->cost = cost;
    target->root = root;
    search->found += is_new;
    if (!search->wants_all || search->targets.count == 1) {
        search->bound = cost;
    } else if (is_new && search->found == search->targets.count) {
        search->bound = 0;
        for (uint32_t i = 0; i < search->targets.count; i++)
            search->bound = MAX(search->bound, search->targets.items[i].cost);
    }
}

static uint32_t first_target_in(const search_t *search, uint32_t polygon) {
    tag_t tag = search->polygon_tags.items[polygon];
    return tag.stamp == search->stamp ? tag.index : NONE;
}

// The way from a cone's root to the exact point on a border that is nearest to `place`; infinite if it is not in sight.
static root_t way_to_foot(const search_t *search, const cone_t *cone, uint32_t index, flat_t place) {
    const edge_t *edge = &search->mesh->edges[index];
    const root_t *from = &search->roots.items[cone->root];
    flat_t first = edge_start(edge), along = flat_subtract(edge_end(search->mesh, edge), first);
    double steps = flat_dot(flat_subtract(place, first), along) / flat_dot(along, along) * STEPS_PER_CELL + 0.5;
    uint32_t step = (uint32_t)CLAMP(steps, 1.0, STEPS_PER_CELL - 1.0);
    flat_t at = flat_add(first, flat_scale(along, (double)step / STEPS_PER_CELL)), sight = flat_subtract(at, from->at);
    double cost = from->cost + ground_cost(search->mesh, &search->filter, edge->polygon) * flat_length(sight);
    return (root_t){at, is_within(cone, sight) ? cost : INFINITY, cone->root, index, ROOT_BORDER, false};
}

// An end that is just inside dear ground is best left or reached square on, and the spaced points may all be far off.
static void see_feet(search_t *search, const cone_t *cone, uint32_t edge, bool is_dearer_beyond) {
    const wits_navmesh *mesh = search->mesh;
    tag_t unshared;
    if (!is_dearer_beyond) {
        const root_t *from = &search->roots.items[cone->root];
        if (from->kind != ROOT_START && from->kind != ROOT_LANDING) return;
        root_t way = way_to_foot(search, cone, edge, from->at);
        way.is_waiting = true;
        if (way.cost < INFINITY) offer_root(search, add_roots(search, &unshared, 1), way, false);
        return;
    }
    uint32_t beyond = mesh->edges[mesh->edges[edge].twin].polygon;
    for (uint32_t i = first_target_in(search, beyond); i != NONE; i = search->targets.items[i].next) {
        path_target_t *target = &search->targets.items[i];
        root_t way = way_to_foot(search, cone, edge, target->inside);
        double cost = way.cost + ground_cost(mesh, &search->filter, beyond) * flat_distance(way.at, target->inside);
        uint32_t root = cost < MIN(target->cost, search->bound) ? add_roots(search, &unshared, 1) : NONE;
        offer_root(search, root, way, false);
        if (root != NONE) reach_target(search, target, root, cost);
    }
}

void wits_nav_see_border(search_t *search, const cone_t *cone, uint32_t edge) {
    const wits_navmesh *mesh = search->mesh;
    uint32_t twin = mesh->edges[edge].twin;
    double cost = ground_cost(mesh, &search->filter, mesh->edges[edge].polygon);
    // Both sides name the points by the cheaper one.
    uint32_t cheaper = cost < ground_cost(mesh, &search->filter, mesh->edges[twin].polygon) ? edge : twin;
    flat_t first = edge_start(&mesh->edges[cheaper]), last = edge_end(mesh, &mesh->edges[cheaper]);
    double wanted =
        flat_distance(first, last) * mesh->settings.cell / (search->wants_all ? SPACING_FOR_COSTS : SPACING_FOR_PATHS);
    uint32_t parts = 2;
    while (parts < wanted && parts < MOST_BORDER_PARTS) parts *= 2;

    see_feet(search, cone, edge, cheaper == edge);
    uint32_t roots = roots_at(search, edge_tag(mesh, cheaper) + 1, parts - 1);
    if (roots == NONE) return;
    root_t from = search->roots.items[cone->root];
    for (uint32_t i = 1; i < parts; i++) {
        flat_t at = flat_between(first, last, (double)i / parts), sight = flat_subtract(at, from.at);
        if (!is_within(cone, sight)) continue;
        root_t way = {at, from.cost + cost * flat_length(sight), cone->root, edge, ROOT_BORDER, true};
        offer_root(search, roots + i - 1, way, false);
    }
}

void wits_nav_see_contents(search_t *search, const cone_t *cone, uint32_t polygon) {
    const wits_navmesh *mesh = search->mesh;
    root_t from = search->roots.items[cone->root];
    double cost = ground_cost(mesh, &search->filter, polygon);
    for (uint32_t i = first_target_in(search, polygon); i != NONE; i = search->targets.items[i].next) {
        path_target_t *target = &search->targets.items[i];
        flat_t sight = flat_subtract(target->inside, from.at);
        if (is_within(cone, sight)) reach_target(search, target, cone->root, from.cost + cost * flat_length(sight));
    }
    if (!search->takes_links) return;
    const passage_t *passages = mesh->network->passages;
    for (uint32_t i = first_passage_from(mesh, polygon); i != NONE; i = passages[i].next) {
        flat_t sight = flat_subtract(passages[i].inside, from.at);
        if (!is_within(cone, sight)) continue;
        double total = from.cost + cost * flat_length(sight) + passage_cost(mesh, &search->filter, i);
        root_t way = {passages[i ^ 1].inside, total, cone->root, i, ROOT_LANDING, true};
        if (total < INFINITY) offer_root(search, roots_at(search, passage_tag(mesh, i), 1), way, false);
    }
}
