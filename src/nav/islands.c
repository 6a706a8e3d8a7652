// Joins the tiles' pieces into islands, hides those that are small or enclosed, and measures the rest.
//
// Pieces are taken in the order of their slots, and areas are whole numbers, so nothing here depends on history.
#include <float.h>

#include "base/sort.h"
#include "nav/place.h"

static uint32_t find_first(cluster_t *clusters, uint32_t piece) {
    while (clusters[piece].parent != piece) piece = clusters[piece].parent = clusters[clusters[piece].parent].parent;
    return piece;
}

static void unite(cluster_t *clusters, uint32_t a, uint32_t b) {
    a = find_first(clusters, a);
    b = find_first(clusters, b);
    if (a == b) return;
    cluster_t *first = &clusters[MIN(a, b)], *other = &clusters[MAX(a, b)];
    other->parent = first->parent;
    first->doubled_area += other->doubled_area;
    first->cells += other->cells;
    first->is_open |= other->is_open;
}

static void join_pieces(wits_navmesh *mesh, cluster_t *clusters) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < mesh->tile_count; index++) {
        slot_t *slot = &mesh->slots[index];
        const kept_tile_t *kept = slot->tile;
        if (!kept) continue;
        slot->first_piece = count;
        for (uint32_t i = 0; i < kept->tile.piece_count; i++, count++) {
            const piece_extent_t *extent = &kept->extents[i];
            clusters[count] = (cluster_t){
                .doubled_area = extent->doubled_area,
                .cells = kept->tile.pieces[i].cells,
                .parent = count,
                .island = NONE,
                .anchor = extent->member_count ? slot->first_polygon + kept->members[extent->first_member] : NONE,
                .is_open = !kept->tile.pieces[i].is_enclosed || mesh->settings.keeps_enclosed,
            };
        }
        const uint32_t *across = &mesh->marks[slot->first_mark + kept->tile.piece_count];
        for (uint32_t i = 0; i < kept->border_count; i++) {
            const border_t *border = &kept->borders[i];
            if (across[i] == NONE || border->step_x + border->step_z > 0) continue;
            const slot_t *earlier = slot - (border->step_x ? 1 : mesh->tiles_across);
            unite(clusters, slot->first_piece + border->piece, earlier->first_piece + across[i]);
        }
    }
}

static bool is_larger(const void *a, const void *b, void *context) {
    const cluster_t *clusters = context;
    return clusters[*(const uint32_t *)a].doubled_area > clusters[*(const uint32_t *)b].doubled_area;
}

static void rank_islands(wits_navmesh *mesh, cluster_t *clusters, uint32_t *order) {
    uint32_t count = 0;
    uint64_t doubled_area = 0;
    for (uint32_t i = 0; i < mesh->piece_count; i++) {
        cluster_t *cluster = &clusters[i];
        cluster->parent = clusters[cluster->parent].parent;
        if (cluster->parent != i || !cluster->is_open || cluster->cells < SMALLEST_REGION || !cluster->doubled_area)
            continue;
        order[count++] = i;
        doubled_area += cluster->doubled_area;
    }
    wits_sort(order, order + count, count, sizeof *order, is_larger, clusters);
    for (uint32_t i = 0; i < count; i++) clusters[order[i]].island = i;
    mesh->island_count = count;
    mesh->area = (double)doubled_area / 2 * mesh->settings.cell * mesh->settings.cell;
}

// Touches the polygons of a piece only if its number has changed.
static void mark_pieces(wits_navmesh *mesh, slot_t *slot, const cluster_t *clusters) {
    for (uint32_t i = 0; i < slot->tile->tile.piece_count; i++) {
        const piece_extent_t *extent = &slot->tile->extents[i];
        uint32_t island = clusters[clusters[slot->first_piece + i].parent].island;
        if (island != NONE) {
            if (!mesh->shown_count) mesh->bounds = extent->box;
            box_include(&mesh->bounds, &extent->box);
            mesh->shown_count += extent->member_count;
        }
        if (mesh->marks[slot->first_mark + i] == island) continue;
        mesh->marks[slot->first_mark + i] = island;
        const uint32_t *members = &slot->tile->members[extent->first_member];
        for (uint32_t m = 0; m < extent->member_count; m++)
            mesh->polygons[slot->first_polygon + members[m]].island = island;
    }
}

static double measure_noise(const wits_navmesh *mesh) {
    const box_t *box = &mesh->bounds;
    double across = MAX(fabsf(mesh->origin.x) + box->high[0], fabsf(mesh->origin.z) + box->high[2]);
    double up = fabsf(mesh->origin.y) + MAX(box->high[1], -box->low[1]);
    return MAX(across, up) * FLT_EPSILON * mesh->cells_per_meter + 1.0 / STEPS_PER_CELL;
}

void wits_nav_number_islands(wits_navmesh *mesh, cluster_t *clusters, uint32_t *order) {
    join_pieces(mesh, clusters);
    rank_islands(mesh, clusters, order);
    mesh->shown_count = 0;
    mesh->bounds = (box_t){{0}, {0}};
    for (slot_t *slot = mesh->slots; slot < mesh->slots + mesh->tile_count; slot++) {
        slot->first_shown = mesh->shown_count;
        if (slot->tile) mark_pieces(mesh, slot, clusters);
    }
    mesh->noise = measure_noise(mesh);
}
