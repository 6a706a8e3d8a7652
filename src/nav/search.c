// Finds the exact shortest path over the polygons.
//
// In the manner of Polyanya, this is A* over whole cones of straight lines. A cone spreads from
// its root through the polygons, and splits at their corners. Each pivot that it sees becomes a root in turn, with
// cones for the ground that the pivot hides.
//
// A cone is bounded by directions toward corners, never by computed crossings, so every test of sides is exact (see
// plane.h) and rounding affects only the order of the search. Cones include their bounds and always have some width:
// a line that threads between two pivots goes on as a bound of the second one's cones. Cones follow edges, so storeys
// that overlap in the plane never meet.
#include "base/bytes.h"
#include "nav/path/links.h"
#include "nav/query.h"

// An entry in the heap is an estimate's float bits, which sort as integers, above the number of a cone or a root.
#define IS_ROOT 0x80000000u

typedef struct search_t {
    wits_nav_query *query;
    const wits_navmesh *mesh;
    spot_t goal;
    double shortest; // of the whole paths found so far
    uint32_t last;   // that path's last root
    bool out_of_memory;
} search_t;

static void push_open(search_t *search, double estimate, uint32_t item) {
    wits_nav_query *query = search->query;
    if (estimate >= search->shortest) return;
    if (!ARRAY_RESERVE(&query->allocator, query->open, query->open.count + 1)) {
        search->out_of_memory = true;
        return;
    }
    uint64_t entry = (uint64_t)float_bits((float)estimate) << 32 | item, *heap = query->open.items;
    uint32_t at = query->open.count++;
    for (; at && entry < heap[(at - 1) / 2]; at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = entry;
}

static uint64_t pop_open(wits_nav_query *query) {
    uint32_t count = --query->open.count, at = 0;
    uint64_t *heap = query->open.items, top = heap[0], moved = heap[count];
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += heap[child + 1] < heap[child]; // heap[count] is `moved` itself, which ends the loop if chosen
        if (moved <= heap[child]) break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
    return top;
}

// The least length of a path that goes from the cone's root through its entrance to the goal.
static double estimate_cone(const search_t *search, const cone_t *cone) {
    const root_t *root = &search->query->roots[cone->root];
    const edge_t *edge = &search->mesh->edges[cone->entrance];
    flat_t start = flat_subtract(edge_start(edge), root->at), goal = flat_subtract(search->goal.at, root->at);
    flat_t along = flat_subtract(edge_end(search->mesh, edge), edge_start(edge));
    double beyond = flat_cross(along, flat_subtract(goal, start));
    // A goal on this side of the entrance is as far away as its mirror image.
    if (beyond < 0) goal = flat_add(goal, flat_scale((flat_t){along.z, -along.x}, 2 * beyond / flat_dot(along, along)));

    bool past_right = flat_cross(cone->right, goal)<0, past_left = flat_cross(cone->left, goal)> 0;
    if (!past_right && !past_left) return root->cost + flat_length(goal);
    flat_t bound = past_right ? cone->right : cone->left;
    flat_t bend = flat_scale(bound, flat_cross(start, along) / flat_cross(bound, along));
    return root->cost + flat_length(bend) + flat_distance(bend, goal);
}

static void keep_cone(search_t *search, const cone_t *cone) {
    wits_nav_query *query = search->query;
    if (ARRAY_PUSH(&query->allocator, query->cones, *cone))
        push_open(search, estimate_cone(search, cone), query->cones.count - 1);
    else
        search->out_of_memory = true;
}

// `sight` runs from a root to a corner that it can see.
static ALWAYS_INLINE void see_corner(search_t *search, uint32_t from, uint32_t corner, flat_t sight) {
    wits_nav_query *query = search->query;
    const edge_t *edge = &search->mesh->edges[corner];
    if (edge->pivot == NONE) return;
    root_t *root = &query->roots[edge->pivot];
    double cost = query->roots[from].cost + flat_length(sight);
    if (root->stamp == query->stamp && root->cost <= cost) return;

    // With a wall on each side of the line of sight, the pivot hides nothing. Its cost still rules out longer ways.
    const pivot_t *pivot = &search->mesh->pivots[edge->pivot];
    double first = flat_cross(sight, (flat_t){pivot->wall_x[0], pivot->wall_z[0]});
    double second = flat_cross(sight, (flat_t){pivot->wall_x[1], pivot->wall_z[1]});
    *root = (root_t){edge_start(edge), cost, query->stamp, from, corner, .waiting = first * second >= 0};
    if (root->waiting) push_open(search, cost + flat_distance(root->at, search->goal.at), edge->pivot | IS_ROOT);
}

static ALWAYS_INLINE bool is_within(const cone_t *cone, flat_t direction) {
    return flat_cross(cone->right, direction) >= 0 && flat_cross(cone->left, direction) <= 0;
}

static ALWAYS_INLINE void look_for_goal(search_t *search, const cone_t *cone, uint32_t polygon) {
    if (polygon != search->goal.polygon) return;
    const root_t *root = &search->query->roots[cone->root];
    flat_t sight = flat_subtract(search->goal.at, root->at);
    double length = root->cost + flat_length(sight);
    if (!is_within(cone, sight) || length >= search->shortest) return;
    search->shortest = length;
    search->last = cone->root;
}

static ALWAYS_INLINE bool is_worth_crossing(const search_t *search, const edge_t *edge) {
    return edge->twin != NONE && (edge->pocket == NONE || search->query->marks[edge->pocket] == search->query->stamp);
}

// Carries a cone across a polygon to its far edges, which run right to left from `first` up to `end`. Returns true,
// with the cone changed, when it goes on through just one of them; otherwise its parts are left in the heap.
static ALWAYS_INLINE bool cross_polygon(search_t *search, cone_t *cone, uint32_t first, uint32_t end) {
    const edge_t *edges = search->mesh->edges;
    flat_t root = search->query->roots[cone->root].at, from = flat_subtract(edge_start(&edges[first]), root);
    bool from_is_within = flat_cross(cone->right, from) >= 0;
    cone_t part = *cone;
    uint32_t parts = 0;
    for (uint32_t e = first; e != end; e = edges[e].next) {
        flat_t to = flat_subtract(edge_start(&edges[edges[e].next]), root);
        double past_right = flat_cross(cone->right, to), past_left = flat_cross(cone->left, to);
        if (past_right > 0 && is_worth_crossing(search, &edges[e])) {
            if (parts++) keep_cone(search, &part);
            part = (cone_t){from_is_within ? from : cone->right, past_left <= 0 ? to : cone->left, cone->root,
                            edges[e].twin};
        }
        from = to;
        from_is_within = past_right >= 0;
        if (from_is_within && past_left <= 0 && edges[e].next != end) see_corner(search, cone->root, edges[e].next, to);
        if (past_left >= 0) break;
    }
    if (parts > 1) keep_cone(search, &part);
    *cone = part;
    return parts == 1;
}

// A cone that does not split needs no place in the heap. The ends of its entrance were seen from the polygon before.
static void spread_cone(search_t *search, cone_t cone) {
    for (bool whole = true; whole;) {
        const edge_t *entrance = &search->mesh->edges[cone.entrance];
        look_for_goal(search, &cone, entrance->polygon);
        whole = cross_polygon(search, &cone, entrance->next, cone.entrance);
    }
}

// The directions of the two edges at a root's corner.
static cone_t corner_cone(const search_t *search, uint32_t root, uint32_t corner) {
    const edge_t *edge = &search->mesh->edges[corner];
    return (cone_t){flat_subtract(edge_end(search->mesh, edge), edge_start(edge)),
                    flat_subtract(edge_start(&search->mesh->edges[edge->previous]), edge_start(edge)), root, NONE};
}

// Looks from a root's corner into that polygon, through all or part of the corner's angle.
static void look_from_corner(search_t *search, uint32_t corner, cone_t cone) {
    const edge_t *edge = &search->mesh->edges[corner];
    cone_t whole = corner_cone(search, cone.root, corner);
    look_for_goal(search, &cone, edge->polygon);
    if (is_within(&cone, whole.right)) see_corner(search, cone.root, edge->next, whole.right);
    if (is_within(&cone, whole.left)) see_corner(search, cone.root, edge->previous, whole.left);
    if (flat_cross(cone.right, cone.left) > 0 && cross_polygon(search, &cone, edge->next, edge->previous))
        keep_cone(search, &cone);
}

// Sweeps round a pivot one way, from the line of arrival. The first half turn was in plain sight of its parent, and
// whatever ground is left after that was hidden.
static void sweep_pivot(search_t *search, uint32_t pivot, bool leftward) {
    const root_t *root = &search->query->roots[pivot];
    flat_t onward = flat_subtract(root->at, search->query->roots[root->parent].at);
    bool hidden = false;
    for (uint32_t corner = root->corner; corner != NONE;
         corner = leftward ? corner_to_left(search->mesh, corner) : corner_to_right(search->mesh, corner)) {
        cone_t cone = corner_cone(search, pivot, corner);
        if (!hidden) {
            if (!is_within(&cone, onward)) continue;
            *(leftward ? &cone.right : &cone.left) = onward;
            hidden = true;
        }
        look_from_corner(search, corner, cone);
    }
}

static void turn_round_pivot(search_t *search, uint32_t pivot) {
    root_t *root = &search->query->roots[pivot];
    if (!root->waiting) return;
    root->waiting = false;
    sweep_pivot(search, pivot, true);
    sweep_pivot(search, pivot, false);
}

static void look_from_start(search_t *search, uint32_t root, spot_t start) {
    const polygon_t *polygon = &search->mesh->polygons[start.polygon];
    for (uint32_t e = polygon->first_edge; e < polygon->first_edge + polygon->edge_count; e++) {
        const edge_t *edge = &search->mesh->edges[e];
        cone_t cone = {flat_subtract(edge_start(edge), start.at), flat_subtract(edge_end(search->mesh, edge), start.at),
                       root, edge->twin};
        see_corner(search, root, e, cone.right);
        if (is_worth_crossing(search, edge)) keep_cone(search, &cone);
    }
}

wits_status wits_nav_search(wits_nav_query *query, spot_t start, spot_t goal, uint32_t *last) {
    const wits_navmesh *mesh = query->mesh;
    wits_nav_renew_stamp(query);
    start.at = wits_nav_step_inside(mesh, start);
    goal.at = wits_nav_step_inside(mesh, goal);
    *last = mesh->pivot_count;
    query->roots[*last] = (root_t){.at = start.at, .parent = NONE};
    if (start.polygon == goal.polygon) return WITS_OK;

    for (uint32_t p = goal.polygon; p != NONE; p = mesh->polygons[p].way_out) query->marks[p] = query->stamp;
    query->cones.count = query->open.count = 0;
    search_t search = {.query = query, .mesh = mesh, .goal = goal, .shortest = INFINITY};
    look_from_start(&search, *last, start);
    while (query->open.count && !search.out_of_memory) {
        uint64_t entry = pop_open(query);
        uint32_t item = (uint32_t)entry;
        if (float_from_bits((uint32_t)(entry >> 32)) >= search.shortest) break;
        if (item & IS_ROOT)
            turn_round_pivot(&search, item & ~IS_ROOT);
        else
            spread_cone(&search, query->cones.items[item]);
    }
    *last = search.last;
    return search.out_of_memory ? WITS_ERROR_MEMORY : search.shortest == INFINITY ? WITS_ERROR_NOT_FOUND : WITS_OK;
}
