// Derives what queries need from the bare polygons: islands, pivots, pockets and the two trees.
#include <float.h>

#include "base/sort.h"
#include "nav/mesh.h"

enum { POLYGONS_PER_LEAF = 1, TRIANGLES_PER_LEAF = 4 };

typedef struct island_t {
    double area;
    uint32_t first, end; // its polygons, in the order of the flood
} island_t;

static void link_edges(wits_navmesh *mesh) {
    for (uint32_t p = 0; p < mesh->polygon_count; p++) {
        uint32_t first = mesh->polygons[p].first_edge, last = first + mesh->polygons[p].edge_count - 1;
        for (uint32_t e = first; e <= last; e++) {
            edge_t *edge = &mesh->edges[e];
            edge->next = e == last ? first : e + 1;
            edge->previous = e == first ? last : e - 1;
            edge->polygon = p;
            edge->pivot = edge->pocket = NONE;
        }
        mesh->polygons[p].island = mesh->polygons[p].way_out = NONE;
    }
}

static bool is_larger(const void *a, const void *b, void *context) {
    (void)context;
    return ((const island_t *)a)->area > ((const island_t *)b)->area;
}

static void number_islands(wits_navmesh *mesh, bump_t *scratch) {
    island_t *islands = BUMP_NEW(scratch, island_t, mesh->polygon_count);
    uint32_t *flood = BUMP_NEW(scratch, uint32_t, mesh->polygon_count), flooded = 0;
    bool *seen = BUMP_NEW(scratch, bool, mesh->polygon_count);
    for (uint32_t seed = 0; seed < mesh->polygon_count; seed++) {
        if (seen[seed]) continue;
        island_t *island = &islands[mesh->island_count++];
        island->first = flooded;
        seen[flood[flooded++] = seed] = true;
        for (uint32_t at = island->first; at < flooded; at++) {
            const polygon_t *polygon = &mesh->polygons[flood[at]];
            island->area += wits_nav_polygon_area(mesh, flood[at]);
            for (uint32_t i = 0; i < polygon->edge_count; i++) {
                uint32_t twin = mesh->edges[polygon->first_edge + i].twin;
                if (twin != NONE && !seen[mesh->edges[twin].polygon])
                    seen[flood[flooded++] = mesh->edges[twin].polygon] = true;
            }
        }
        island->end = flooded;
        mesh->area += island->area;
    }
    island_t *spare = BUMP_NEW(scratch, island_t, mesh->island_count);
    wits_sort(islands, spare, mesh->island_count, sizeof *islands, is_larger, NULL);
    for (uint32_t i = 0; i < mesh->island_count; i++) {
        for (uint32_t at = islands[i].first; at < islands[i].end; at++) mesh->polygons[flood[at]].island = i;
    }
}

// Sweeps the ground around the start of a wall, from that wall to the other one.
static bool measure_pivot(const wits_navmesh *mesh, uint32_t wall, pivot_t *pivot) {
    flat_t at = edge_start(&mesh->edges[wall]);
    flat_t first = flat_subtract(edge_end(mesh, &mesh->edges[wall]), at), last = first;
    uint32_t half_turns = 0;
    for (uint32_t e = wall; e != NONE; e = corner_to_left(mesh, e)) {
        last = flat_subtract(edge_start(&mesh->edges[mesh->edges[e].previous]), at);
        double side = flat_cross(first, last);
        half_turns += half_turns % 2 ? side >= 0 : side <= 0;
    }
    *pivot = (pivot_t){{0}, {0}};
    if (half_turns == 1) *pivot = (pivot_t){{(int16_t)first.x, (int16_t)last.x}, {(int16_t)first.z, (int16_t)last.z}};
    return half_turns > 0;
}

static void find_pivots(wits_navmesh *mesh, bump_t *scratch) {
    pivot_t *pivots = BUMP_NEW(scratch, pivot_t, mesh->edge_count);
    for (uint32_t wall = 0; wall < mesh->edge_count; wall++) {
        if (mesh->edges[wall].twin != NONE || !measure_pivot(mesh, wall, &pivots[mesh->pivot_count])) continue;
        for (uint32_t e = wall; e != NONE; e = corner_to_left(mesh, e)) mesh->edges[e].pivot = mesh->pivot_count;
        mesh->pivot_count++;
    }
    mesh->pivots = wits_bump_copy(&mesh->memory, pivots, mesh->pivot_count, sizeof *pivots);
}

// The one edge by which a polygon can be left, not counting pockets; or NONE if there are more, or none.
static uint32_t only_exit(const wits_navmesh *mesh, uint32_t index) {
    const polygon_t *polygon = &mesh->polygons[index];
    uint32_t found = NONE;
    for (uint32_t e = polygon->first_edge; e < polygon->first_edge + polygon->edge_count; e++) {
        if (mesh->edges[e].twin == NONE || mesh->edges[e].pocket != NONE) continue;
        if (found != NONE) return NONE;
        found = e;
    }
    return found;
}

// Peels off polygons with one exit until none is left. A search enters such a pocket only if its goal is inside.
static void find_pockets(wits_navmesh *mesh, bump_t *scratch) {
    uint32_t *exits = BUMP_NEW(scratch, uint32_t, mesh->polygon_count);
    for (uint32_t e = 0; e < mesh->edge_count; e++) exits[mesh->edges[e].polygon] += mesh->edges[e].twin != NONE;
    for (uint32_t seed = 0; seed < mesh->polygon_count; seed++) {
        for (uint32_t p = seed; exits[p] == 1; p = mesh->polygons[p].way_out) {
            edge_t *entrance = &mesh->edges[mesh->edges[only_exit(mesh, p)].twin];
            entrance->pocket = p;
            mesh->polygons[p].way_out = entrance->polygon;
            exits[p]--;
            exits[entrance->polygon]--;
        }
    }
}

static tree_t build_polygon_tree(wits_navmesh *mesh, bump_t *scratch) {
    box_t *boxes = BUMP_NEW(scratch, box_t, mesh->polygon_count);
    for (uint32_t e = 0; e < mesh->edge_count; e++) {
        const edge_t *edge = &mesh->edges[e];
        const polygon_t *polygon = &mesh->polygons[edge->polygon];
        float x = (float)edge->x * mesh->settings.cell, z = (float)edge->z * mesh->settings.cell;
        box_t post = {{x, polygon->low, z}, {x, polygon->high, z}};
        if (e == polygon->first_edge) boxes[edge->polygon] = post;
        box_include(&boxes[edge->polygon], &post);
    }
    return wits_nav_build_tree(&mesh->memory, scratch, boxes, mesh->polygon_count, POLYGONS_PER_LEAF);
}

static tree_t build_triangle_tree(wits_navmesh *mesh, bump_t *scratch) {
    box_t *boxes = BUMP_NEW(scratch, box_t, mesh->triangle_count);
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = &mesh->indices[3 * t];
        box_t box = box_at(mesh->vertices[corners[0]]);
        for (int i = 1; i < 3; i++) {
            box_t corner = box_at(mesh->vertices[corners[i]]);
            box_include(&box, &corner);
        }
        boxes[t] = box;
    }
    return wits_nav_build_tree(&mesh->memory, scratch, boxes, mesh->triangle_count, TRIANGLES_PER_LEAF);
}

static double measure_noise(const wits_navmesh *mesh) {
    const box_t *box = &mesh->polygon_tree.nodes[0].box;
    double across = MAX(fabsf(mesh->origin.x) + box->high[0], fabsf(mesh->origin.z) + box->high[2]);
    double up = fabsf(mesh->origin.y) + box->high[1];
    return MAX(across, up) * FLT_EPSILON * mesh->cells_per_meter + 1.0 / STEPS_PER_CELL;
}

void wits_nav_derive(wits_navmesh *mesh, bump_t *scratch) {
    link_edges(mesh);
    number_islands(mesh, scratch);
    find_pivots(mesh, scratch);
    find_pockets(mesh, scratch);
    mesh->polygon_tree = build_polygon_tree(mesh, scratch);
    mesh->triangle_tree = build_triangle_tree(mesh, scratch);
    mesh->cells_per_meter = 1.0 / mesh->settings.cell;
    mesh->noise = measure_noise(mesh);
}
