// Builds a lattice: joins the shards within each square into cells, and finds the openings between cells.
#include "base/sets.h"
#include "nav/path/links.h"
#include "space/lattice/cutter.h"

// NONE if the polygon has none in that square.
static uint32_t find_shard(const lattice_cutter_t *cutter, uint32_t polygon, uint32_t square) {
    uint32_t low = cutter->first_shards[polygon], high = low + cutter->shard_counts[polygon];
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (cutter->shards.items[middle].square == square) return middle;
        if (cutter->shards.items[middle].square < square)
            low = middle + 1;
        else
            high = middle;
    }
    return NONE;
}

// ---- Cells

// A cell in the making, kept at its first shard.
typedef struct cell_draft_t {
    flat_t moment;
    double area;
    uint32_t largest, holder; // shards; the holder has the center of area on it, or is NONE
} cell_draft_t;

static cell_draft_t *draft_cells(const lattice_cutter_t *cutter, uint32_t *sets) {
    const shard_t *shards = cutter->shards.items;
    cell_draft_t *drafts = BUMP_NEW(cutter->scratch, cell_draft_t, cutter->shards.count);
    for (uint32_t i = 0; i < cutter->shards.count; i++) {
        cell_draft_t *draft = &drafts[sets[i] = find_set(sets, i)];
        if (sets[i] == i || shards[i].area > shards[draft->largest].area) draft->largest = i;
        draft->holder = NONE;
        draft->area += shards[i].area;
        draft->moment = flat_add(draft->moment, flat_scale(shards[i].center, shards[i].area));
    }
    for (uint32_t i = 0; i < cutter->shards.count; i++) {
        cell_draft_t *draft = &drafts[sets[i]];
        if (draft->holder != NONE || draft->area <= shards[draft->largest].area) continue;
        flat_t center = flat_scale(draft->moment, 1 / draft->area);
        if (flat_distance_squared(wits_nav_closest_in_polygon(cutter->mesh, shards[i].polygon, center), center) == 0)
            draft->holder = i;
    }
    return drafts;
}

static cell_t finish_cell(const lattice_cutter_t *cutter, const cell_draft_t *draft) {
    const shard_t *shard = &cutter->shards.items[draft->holder == NONE ? draft->largest : draft->holder];
    flat_t at = draft->holder == NONE ? shard->center : flat_scale(draft->moment, 1 / draft->area);
    wits_nav_point point = wits_nav_write_point(cutter->mesh, (spot_t){at, shard->polygon});
    return (cell_t){point.position, (float)draft->area, shard->square, point.island, 0};
}

// Until the openings are known, a cell's first_opening is its first shard.
static cell_t *make_cells(lattice_cutter_t *cutter, uint32_t *sets) {
    lattice_t *lattice = &cutter->lattice;
    const cell_draft_t *drafts = draft_cells(cutter, sets);
    uint32_t squares = lattice->width * lattice->depth, *firsts = BUMP_NEW(cutter->keep, uint32_t, squares + 1);
    for (uint32_t i = 0; i < cutter->shards.count; i++) firsts[cutter->shards.items[i].square + 1] += sets[i] == i;
    for (uint32_t i = 0; i < squares; i++) firsts[i + 1] += firsts[i];
    lattice->cell_count = firsts[squares];

    cell_t *cells = BUMP_NEW(cutter->keep, cell_t, lattice->cell_count + 1);
    uint32_t *ends = wits_bump_copy(cutter->scratch, firsts, squares + 1, sizeof *firsts);
    for (uint32_t i = 0; i < cutter->shards.count; i++) {
        if (sets[i] != i) continue;
        cell_t cell = finish_cell(cutter, &drafts[i]);
        cell.first_opening = i;
        float height = to_upright(lattice->up, cell.position).y;
        uint32_t at = ends[cell.square]++;
        for (; at > firsts[cell.square] && to_upright(lattice->up, cells[at - 1].position).y > height; at--)
            cells[at] = cells[at - 1];
        cells[at] = cell;
    }
    cutter->cell_of = BUMP_NEW(cutter->scratch, uint32_t, cutter->shards.count);
    for (uint32_t i = 0; i < lattice->cell_count; i++) cutter->cell_of[cells[i].first_opening] = i;
    for (uint32_t i = 0; i < cutter->shards.count; i++) cutter->cell_of[i] = cutter->cell_of[sets[i]];
    lattice->first_cells = firsts;
    lattice->cells = cells;
    return cells;
}

// ---- Openings

// The shard across a seam, or NONE if the two only touch at a point.
static uint32_t shard_across(const lattice_cutter_t *cutter, const shard_seam_t *seam) {
    return find_shard(cutter, seam->polygon, seam->square);
}

static uint32_t *join_shards(const lattice_cutter_t *cutter) {
    uint32_t *sets = new_sets(cutter->scratch, cutter->shards.count);
    for (uint32_t i = 0; i < cutter->seams.count; i++) {
        const shard_seam_t *seam = &cutter->seams.items[i];
        uint32_t across = seam->square == cutter->shards.items[seam->shard].square ? shard_across(cutter, seam) : NONE;
        if (across != NONE) join_sets(sets, seam->shard, across);
    }
    return sets;
}

// Rounding may have left the polygon no shard in the spot's own square, and then it has one beside that.
static uint32_t cell_under(const lattice_cutter_t *cutter, spot_t spot) {
    flat_t at = flat_scale(flat_subtract(spot.at, cutter->low), 1 / cutter->step);
    uint32_t width = cutter->lattice.width;
    uint32_t shard = find_shard(cutter, spot.polygon, (uint32_t)at.z * width + (uint32_t)at.x);
    square_box_t around = wits_box_around(&cutter->lattice, cutter->mesh, spot.at, spot.at);
    for (uint32_t row = around.north; row <= around.south; row++) {
        for (uint32_t column = around.west; column <= around.east && shard == NONE; column++)
            shard = find_shard(cutter, spot.polygon, row * width + column);
    }
    return shard == NONE ? NONE : cutter->cell_of[shard];
}

static void list_ways(lattice_cutter_t *cutter) {
    const link_network_t *network = cutter->mesh->network;
    for (uint32_t i = 0; i < cutter->seams.count; i++) {
        const shard_seam_t *seam = &cutter->seams.items[i];
        uint32_t steps = seam->square - cutter->shards.items[seam->shard].square;
        uint32_t across = steps ? shard_across(cutter, seam) : NONE;
        if (across == NONE) continue;
        uint32_t from = cutter->cell_of[seam->shard], to = cutter->cell_of[across];
        side_t side = steps == cutter->lattice.width ? SIDE_SOUTH : SIDE_EAST;
        BUMP_PUSH(cutter->scratch, cutter->ways, (way_t){from, {to, side, seam->width}});
        BUMP_PUSH(cutter->scratch, cutter->ways, (way_t){to, {from, (side_t)(side ^ 1), seam->width}});
    }
    for (uint32_t i = 0; network && i < network->passage_count; i++) {
        if (!network->passages[i].is_usable) continue;
        uint32_t from = cell_under(cutter, network->passages[i].from);
        uint32_t to = cell_under(cutter, passage_end(cutter->mesh, i));
        if (from != to && from != NONE && to != NONE)
            BUMP_PUSH(cutter->scratch, cutter->ways, (way_t){from, {to, SIDE_LINK, 0}});
    }
}

// Adds to the openings of one cell, which are kept in order of side and then of the cell beyond. Gives their count.
static uint32_t add_opening(opening_t *openings, uint32_t count, opening_t added) {
    uint32_t at = 0;
    while (at < count &&
           (openings[at].side == added.side ? openings[at].to < added.to : openings[at].side < added.side))
        at++;
    if (at < count && openings[at].side == added.side && openings[at].to == added.to) {
        openings[at].width += added.width;
        return count;
    }
    memmove(&openings[at + 1], &openings[at], (count - at) * sizeof *openings);
    openings[at] = added;
    return count + 1;
}

static void make_openings(lattice_cutter_t *cutter, cell_t *cells) {
    lattice_t *lattice = &cutter->lattice;
    const way_t *ways = cutter->ways.items;
    uint32_t *heads = BUMP_NEW(cutter->scratch, uint32_t, lattice->cell_count); // of lists that count from one
    uint32_t *nexts = BUMP_NEW(cutter->scratch, uint32_t, cutter->ways.count), count = 0;
    for (uint32_t i = 0; i < cutter->ways.count; i++) nexts[i] = heads[ways[i].from], heads[ways[i].from] = i + 1;
    opening_t *openings = BUMP_NEW(cutter->scratch, opening_t, cutter->ways.count);
    for (uint32_t cell = 0; cell < lattice->cell_count; cell++) {
        uint32_t own = 0;
        for (uint32_t way = heads[cell]; way; way = nexts[way - 1])
            own = add_opening(&openings[count], own, ways[way - 1].opening);
        cells[cell].first_opening = count;
        count += own;
    }
    cells[lattice->cell_count].first_opening = count;
    lattice->openings = wits_bump_copy(cutter->keep, openings, count, sizeof *openings);
}

// ---- The whole

lattice_t wits_cut_squares(const wits_navmesh *navmesh, float spacing, const uint8_t *marks, bump_t *keep,
                           bump_t *scratch) {
    lattice_cutter_t cutter = {.mesh = navmesh, .keep = keep, .scratch = scratch, .marks = marks};
    wits_cut_shards(&cutter, spacing);
    cell_t *cells = make_cells(&cutter, join_shards(&cutter));
    list_ways(&cutter);
    make_openings(&cutter, cells);
    return cutter.lattice;
}

lattice_t wits_build_lattice(const wits_navmesh *navmesh, float spacing, bump_t *keep, bump_t *scratch) {
    return wits_cut_squares(navmesh, spacing, NULL, keep, scratch);
}
