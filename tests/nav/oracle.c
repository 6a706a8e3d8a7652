// Shortest paths by brute force. It shares the polygons with the library, and none of its search.
#include "oracle.h"

#include "nav/point.h"

// The nodes are the corners of every polygon, and then the two ends.
struct oracle_t {
    const wits_navmesh *mesh;
    uint32_t count;
    spot_t *nodes;
    bool *sees, *done;
    double *costs;
    uint32_t *seen, visit;
};

static bool segments_meet(flat_t a, flat_t b, flat_t c, flat_t d, double slack) {
    double ac = flat_turn(a, b, c), ad = flat_turn(a, b, d), ca = flat_turn(c, d, a), cb = flat_turn(c, d, b);
    if (ac * ad < 0 && ca * cb < 0) return true;
    const flat_t cases[4][3] = {{a, b, c}, {a, b, d}, {c, d, a}, {c, d, b}};
    for (int i = 0; i < 4; i++) {
        if (flat_distance_squared(closest_on_segment(cases[i][0], cases[i][1], cases[i][2]), cases[i][2]) <=
            slack * slack)
            return true;
    }
    return false;
}

// Polygons are convex, so a chain of them whose shared edges all meet the line covers it.
static bool reaches(oracle_t *oracle, uint32_t polygon, flat_t from, spot_t to, double slack) {
    const wits_navmesh *mesh = oracle->mesh;
    if (polygon == to.polygon) return true;
    oracle->seen[polygon] = oracle->visit;
    for (uint32_t i = 0; i < mesh->polygons[polygon].edge_count; i++) {
        const edge_t *edge = &mesh->edges[mesh->polygons[polygon].first_edge + i];
        if (edge->twin == NONE || oracle->seen[mesh->edges[edge->twin].polygon] == oracle->visit) continue;
        if (segments_meet(from, to.at, edge_start(edge), edge_end(mesh, edge), slack) &&
            reaches(oracle, mesh->edges[edge->twin].polygon, from, to, slack))
            return true;
    }
    return false;
}

static bool can_see(oracle_t *oracle, spot_t from, spot_t to, double slack) {
    oracle->visit++;
    return reaches(oracle, from.polygon, from.at, to, slack);
}

static void join_node(oracle_t *oracle, uint32_t node) {
    for (uint32_t other = 0; other < node; other++)
        oracle->sees[node * oracle->count + other] = oracle->sees[other * oracle->count + node] =
            can_see(oracle, oracle->nodes[node], oracle->nodes[other], 1e-9);
}

static void *zeroed(size_t count, size_t item_size) {
    void *memory = calloc(count, item_size);
    require(memory, "out of memory");
    return memory;
}

oracle_t *make_oracle(const wits_navmesh *navmesh) {
    oracle_t *oracle = zeroed(1, sizeof *oracle);
    uint32_t count = navmesh->edge_count + 2;
    *oracle = (oracle_t){navmesh,
                         count,
                         zeroed(count, sizeof(spot_t)),
                         zeroed(count, count),
                         zeroed(count, 1),
                         zeroed(count, sizeof(double)),
                         zeroed(count, sizeof(uint32_t)),
                         0};
    for (uint32_t e = 0; e < navmesh->edge_count; e++) {
        oracle->nodes[e] = (spot_t){edge_start(&navmesh->edges[e]), navmesh->edges[e].polygon};
        join_node(oracle, e);
    }
    return oracle;
}

void free_oracle(oracle_t *oracle) {
    void *parts[] = {oracle->nodes, oracle->sees, oracle->done, oracle->costs, oracle->seen, oracle};
    for (uint32_t i = 0; i < COUNT_OF(parts); i++) free(parts[i]);
}

static spot_t spot_of(const oracle_t *oracle, wits_nav_point point) {
    spot_t spot;
    require(wits_nav_read_point(oracle->mesh, &point, &spot), "a point is off its polygon");
    return spot;
}

double shortest_length(oracle_t *oracle, wits_nav_point start, wits_nav_point end) {
    uint32_t count = oracle->count, first = count - 2, last = count - 1;
    oracle->nodes[first] = spot_of(oracle, start);
    oracle->nodes[last] = spot_of(oracle, end);
    join_node(oracle, first);
    join_node(oracle, last);
    for (uint32_t i = 0; i < count; i++) oracle->costs[i] = i == first ? 0 : INFINITY, oracle->done[i] = false;
    for (uint32_t at = first; at != last;) {
        uint32_t next = last;
        oracle->done[at] = true;
        for (uint32_t i = count; i--;) {
            if (oracle->done[i]) continue;
            if (oracle->sees[at * count + i])
                oracle->costs[i] = fmin(oracle->costs[i],
                                        oracle->costs[at] + flat_distance(oracle->nodes[at].at, oracle->nodes[i].at));
            if (oracle->costs[i] < oracle->costs[next]) next = i;
        }
        at = next;
    }
    return oracle->costs[last] == INFINITY ? -1 : oracle->costs[last] * oracle->mesh->settings.cell;
}

bool is_walkable(oracle_t *oracle, wits_nav_point from, wits_nav_point to, double slack) {
    return can_see(oracle, spot_of(oracle, from), spot_of(oracle, to), slack / oracle->mesh->settings.cell);
}
