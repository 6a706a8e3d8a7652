// Joins the tiles' pieces into islands, hides those that are small or enclosed, and measures the rest.
//
// Pieces are taken in the order of their slots, and areas are whole numbers, so nothing here depends on history.
#include <float.h>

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

// For a border that is not joined. Ground that goes on into an unloaded tile may be of any size, so it counts as large.
static void allow_for_unloaded(const wits_navmesh *mesh, cluster_t *clusters, uint32_t slot, uint32_t index) {
    const border_t *border = &mesh->slots[slot].tile->borders[index];
    uint32_t beside = slot_beside(mesh, slot, border->step_x, border->step_z);
    if (beside != NONE && is_unloaded(&mesh->slots[beside]))
        clusters[find_first(clusters, mesh->slots[slot].first_cluster + border->piece)].cells += SMALLEST_REGION;
}

// Returns their number.
static uint32_t join_pieces(wits_navmesh *mesh, cluster_t *clusters) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < mesh->tile_count; index++) {
        slot_t *slot = &mesh->slots[index];
        slot->first_cluster = count;
        for (uint32_t i = 0; i < slot->piece_count; i++, count++) {
            const piece_t *piece = &mesh->pieces[slot->first_piece + i];
            clusters[count] =
                (cluster_t){piece->doubled_area, piece->cells, count, NONE, piece->first_polygon, piece->is_open};
        }
        for (uint32_t i = 0; i < slot->join_count; i++) {
            const join_t *join = &mesh->joins[slot->first_join + i];
            if (join->slot_across == NONE) allow_for_unloaded(mesh, clusters, index, i);
            if (join->slot_across > index) continue;
            unite(clusters, slot->first_cluster + join->piece,
                  mesh->slots[join->slot_across].first_cluster + join->piece_across);
        }
    }
    return count;
}

// Largest first, and stable: a byte at a time, as there can be an island on every roof. Gives `order` or `spare`.
static const uint32_t *sort_by_area(const cluster_t *clusters, uint32_t *order, uint32_t *spare, uint32_t count,
                                    uint64_t total) {
    for (uint32_t shift = 0; shift < 64 && total >> shift; shift += 8) {
        uint32_t starts[UINT8_MAX + 2] = {0}, *sorted = spare;
        for (uint32_t i = 0; i < count; i++) starts[(uint8_t)(~clusters[order[i]].doubled_area >> shift) + 1]++;
        for (uint32_t i = 1; i <= UINT8_MAX; i++) starts[i] += starts[i - 1];
        for (uint32_t i = 0; i < count; i++)
            sorted[starts[(uint8_t)(~clusters[order[i]].doubled_area >> shift)]++] = order[i];
        spare = order;
        order = sorted;
    }
    return order;
}

static void rank_islands(wits_navmesh *mesh, cluster_t *clusters, uint32_t cluster_count, uint32_t *order) {
    uint32_t count = 0;
    uint64_t doubled_area = 0;
    for (uint32_t i = 0; i < cluster_count; i++) {
        cluster_t *cluster = &clusters[i];
        cluster->parent = clusters[cluster->parent].parent;
        if (cluster->parent != i || !cluster->is_open || cluster->cells < SMALLEST_REGION || !cluster->doubled_area)
            continue;
        order[count++] = i;
        doubled_area += cluster->doubled_area;
    }
    const uint32_t *sorted = sort_by_area(clusters, order, order + count, count, doubled_area);
    for (uint32_t i = 0; i < count; i++) clusters[sorted[i]].island = i;
    mesh->island_count = count;
    mesh->area = (double)doubled_area / 2 * mesh->settings.cell * mesh->settings.cell;
}

static void measure_slot(const wits_navmesh *mesh, slot_t *slot) {
    slot->shown_count = 0;
    for (uint32_t i = 0; i < slot->piece_count; i++) {
        const piece_extent_t *extent = &slot->tile->extents[i];
        if (mesh->pieces[slot->first_piece + i].island == NONE || !extent->member_count) continue;
        if (!slot->shown_count) slot->box = extent->box;
        box_include(&slot->box, &extent->box);
        slot->shown_count += extent->member_count;
    }
}

// Touches the polygons of a piece only if its number has changed, and the tile only if a piece is newly shown or
// hidden.
static void mark_pieces(wits_navmesh *mesh, slot_t *slot, const cluster_t *clusters) {
    bool looks_different = false;
    for (uint32_t i = 0; i < slot->piece_count; i++) {
        piece_t *piece = &mesh->pieces[slot->first_piece + i];
        uint32_t island = clusters[clusters[slot->first_cluster + i].parent].island;
        if (piece->island == island) continue;
        looks_different |= piece->island == NONE || island == NONE;
        piece->island = island;
        for (uint32_t p = piece->first_polygon; p != NONE; p = mesh->polygons[p].next_in_piece)
            mesh->polygons[p].island = island;
    }
    if (looks_different) measure_slot(mesh, slot);
}

static double measure_noise(const wits_navmesh *mesh) {
    const box_t *box = &mesh->bounds;
    double across = MAX(fabsf(mesh->origin.x) + box->high[0], fabsf(mesh->origin.z) + box->high[2]);
    double up = fabsf(mesh->origin.y) + MAX(box->high[1], -box->low[1]);
    return MAX(across, up) * FLT_EPSILON * mesh->cells_per_meter + 1.0 / STEPS_PER_CELL;
}

void wits_nav_number_islands(wits_navmesh *mesh, cluster_t *clusters, uint32_t *order) {
    rank_islands(mesh, clusters, join_pieces(mesh, clusters), order);
    mesh->shown_count = 0;
    mesh->bounds = (box_t){{0}, {0}};
    for (slot_t *slot = mesh->slots; slot < mesh->slots + mesh->tile_count; slot++) {
        slot->first_shown = mesh->shown_count;
        mark_pieces(mesh, slot, clusters);
        if (!slot->shown_count) continue;
        if (!mesh->shown_count) mesh->bounds = slot->box;
        box_include(&mesh->bounds, &slot->box);
        mesh->shown_count += slot->shown_count;
    }
    mesh->noise = measure_noise(mesh);
}
