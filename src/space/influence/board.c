// Laying out a board on a navmesh, on open ground or on the region graph, and finding positions on it.
#include "space/influence/board.h"

#include "move/ground.h"
#include "nav/change/digest.h"
#include "sense/sense.h"
#include "space/influence/spread.h"
#include "space/regions/crossing.h"

// Beyond about this many squares, the spacing widens.
enum { MOST_SQUARES = 1 << 20 };

// How far from the ground a position may be, in meters.
#define GROUND_REACH 2.0f
#define EXACT_REACH 0.05f

// Boards that may be copied from.
typedef struct others_t {
    board_t *const *items;
    uint32_t count;
} others_t;

// The terrain's navmesh as the world has changed it, or null.
static const wits_navmesh *navmesh_under(const wits_world *world, const wits_terrain *terrain) {
    const ground_t *ground = ground_of(world);
    for (uint32_t i = 0; terrain && ground && i < ground->layer_count; i++) {
        if (ground->layers[i].navmesh->digest == terrain->navmesh->digest) return ground->layers[i].navmesh;
    }
    return NULL;
}

static uint64_t key_of_regions(const wits_world *world) {
    const wits_terrain *terrain = wits_terrain_of(world);
    const wits_navmesh *navmesh = navmesh_under(world, terrain);
    return hash_word(terrain ? terrain->digest : 0, navmesh ? wits_nav_digest_ground(navmesh) : 0);
}

static uint32_t up_on_open_ground(const wits_world *world) {
    const ground_t *ground = ground_of(world);
    const senses_t *senses = world->parts[row_of(world->state.program, &wits_sense_system)];
    bool is_z = (ground && ground->up == WITS_NAV_UP_Z) || (senses && senses->desc.up == WITS_NAV_UP_Z);
    return is_z ? WITS_NAV_UP_Z : WITS_NAV_UP_Y;
}

uint64_t wits_board_key(const wits_world *world, const map_domain_t *plan) {
    if (plan->spacing == 0) return key_of_regions(world);
    const wits_navmesh *navmesh = first_navmesh(world);
    if (!navmesh) return wits_hash_bytes(up_on_open_ground(world), plan, sizeof *plan);
    return hash_word(wits_nav_digest_ground(navmesh), float_bits(plan->spacing));
}

// ---- Slots

static void make_slots(board_t *board, uint32_t count, uint32_t square_count, uint32_t further) {
    board->count = count;
    board->square_count = square_count;
    board->slot_count = (uint32_t)align_up((size_t)square_count + further, SIMD_GROUP);
    board->slots = BUMP_NEW(&board->bump, uint32_t, count);
    board->addresses = BUMP_NEW(&board->bump, uint32_t, board->slot_count);
    board->masks = BUMP_NEW(&board->bump, uint8_t, board->slot_count);
    for (uint32_t i = 0; i < board->slot_count; i++) board->addresses[i] = i;
}

// Rank by rank, so that the addresses of a storey run on.
static void seat_cells(board_t *board) {
    const lattice_t *lattice = &board->lattice;
    const uint32_t *first = lattice->first_cells;
    uint32_t squares = lattice->width * lattice->depth, further = 0, ranks = 0, next = squares;
    for (uint32_t square = 0; square < squares; square++) {
        uint32_t count = first[square + 1] - first[square];
        further += count ? count - 1 : 0;
        ranks = MAX(ranks, count);
    }
    make_slots(board, lattice->cell_count, squares, further);
    for (uint32_t rank = 0; rank < ranks; rank++) {
        for (uint32_t square = 0; square < squares; square++) {
            if (first[square] + rank >= first[square + 1]) continue;
            uint32_t slot = board->slots[first[square] + rank] = rank ? next++ : square;
            board->addresses[slot] = rank * squares + square;
        }
    }
}

static void add_passage(board_t *board, uint32_t from, uint32_t to, float length) {
    BUMP_PUSH(&board->bump, board->passages, (board_passage_t){from, to, MAX(length, board->lattice.spacing)});
}

// ---- On a navmesh

// Lets the cell take influence from its neighbor. A diagonal one may be reached both ways round.
static void join(board_t *board, uint32_t cell, uint32_t other, neighbor_t neighbor) {
    uint32_t to = board->slots[cell], from = board->slots[other];
    if (to < board->square_count && from < board->square_count) {
        board->masks[to] |= (uint8_t)(1 << neighbor);
        return;
    }
    for (uint32_t i = board->passages.count; i-- && board->passages.items[i].to == to;) {
        if (board->passages.items[i].from == from) return;
    }
    add_passage(board, from, to, board->lattice.spacing * (neighbor > SOUTH ? sqrtf(2) : 1));
}

// A diagonal is open if it can be walked by way of a side, so it never passes through a wall.
static void join_side(board_t *board, uint32_t cell, const opening_t *way) {
    const lattice_t *lattice = &board->lattice;
    join(board, cell, way->to, (neighbor_t)way->side);
    for (uint32_t i = lattice->cells[way->to].first_opening; i < lattice->cells[way->to + 1].first_opening; i++) {
        const opening_t *turn = &lattice->openings[i];
        side_t along_x = MIN(way->side, turn->side), along_z = MAX(way->side, turn->side);
        if (along_x > SIDE_EAST || (along_z != SIDE_NORTH && along_z != SIDE_SOUTH)) continue;
        join(board, cell, turn->to, (neighbor_t)((along_z == SIDE_NORTH ? NORTH_WEST : SOUTH_WEST) + along_x));
    }
}

// Keeps the ways into the squares that are not renewed.
static void copy_ways(board_t *board, const board_t *old, const uint8_t *marks) {
    for (uint32_t i = 0; i < old->passages.count; i++) {
        board_passage_t passage = old->passages.items[i];
        uint32_t from = old->addresses[passage.from], to = old->addresses[passage.to];
        if (marks[old->lattice.cells[cell_with_address(old, to)].square] & SQUARE_RENEWED) continue;
        add_passage(board, board->slots[cell_with_address(board, from)], board->slots[cell_with_address(board, to)],
                    passage.length);
    }
    for (uint32_t i = 0; i < board->square_count; i++) board->masks[i] = marks[i] & SQUARE_RENEWED ? 0 : old->masks[i];
}

static float spacing_on(const wits_navmesh *navmesh, float spacing) {
    wits_nav_info info = {.size = sizeof info};
    wits_nav_get_info(navmesh, &info);
    wits_vec3 size = vec3_subtract(info.high, info.low);
    float area = size.x * (info.up == WITS_NAV_UP_Z ? size.y : size.z);
    while (area > spacing * spacing * MOST_SQUARES) spacing *= 2;
    return spacing;
}

static void lay_on_navmesh(board_t *board, const wits_navmesh *navmesh, float spacing, others_t others,
                           bump_t *scratch) {
    const board_t *old = NULL;
    for (uint32_t i = 0; i < others.count; i++) {
        const board_t *other = others.items[i];
        if (other->tiles && other->base == navmesh->digest && other->tile_count == navmesh->tile_count &&
            other->lattice.spacing == spacing)
            old = other;
    }
    const uint8_t *marks = old ? wits_mark_changes(&old->lattice, old->tiles, navmesh, scratch) : NULL;
    board->base = navmesh->digest;
    board->tiles = wits_digest_tiles(navmesh, &board->bump);
    board->tile_count = navmesh->tile_count;
    board->lattice = marks ? wits_mend_lattice(&old->lattice, navmesh, marks, &board->bump, scratch)
                           : wits_build_lattice(navmesh, spacing, &board->bump, scratch);
    seat_cells(board);
    if (marks) copy_ways(board, old, marks);
    const cell_t *cells = board->lattice.cells;
    for (uint32_t cell = 0; cell < board->count; cell++) {
        if (marks && !(marks[cells[cell].square] & SQUARE_RENEWED)) continue;
        for (uint32_t i = cells[cell].first_opening; i < cells[cell + 1].first_opening; i++) {
            const opening_t *way = &board->lattice.openings[i];
            if (way->side != SIDE_LINK)
                join_side(board, cell, way);
            else
                add_passage(board, board->slots[cell], board->slots[way->to],
                            vec3_distance(cells[cell].position, cells[way->to].position));
        }
    }
}

// ---- On open ground

static uint8_t open_mask(uint32_t column, uint32_t row, uint32_t side) {
    uint32_t closed = 0;
    if (column == 0) closed |= 1 << WEST | 1 << NORTH_WEST | 1 << SOUTH_WEST;
    if (column == side - 1) closed |= 1 << EAST | 1 << NORTH_EAST | 1 << SOUTH_EAST;
    if (row == 0) closed |= 1 << NORTH | 1 << NORTH_WEST | 1 << NORTH_EAST;
    if (row == side - 1) closed |= 1 << SOUTH | 1 << SOUTH_WEST | 1 << SOUTH_EAST;
    return (uint8_t)~closed;
}

// The plan's center is the middle of a cell, so that round positions do not lie on borders.
static void lay_on_open_ground(board_t *board, const map_domain_t *plan, uint32_t up) {
    float spacing = plan->spacing;
    while (4 * plan->reach * plan->reach > spacing * spacing * MOST_SQUARES) spacing *= 2;
    uint32_t side = 2 * (uint32_t)ceilf(plan->reach / spacing) + 1, count = side * side;
    wits_vec3 center = to_upright(up, plan->center);
    float west = center.x - spacing * (float)side / 2, north = center.z - spacing * (float)side / 2;
    cell_t *cells = BUMP_NEW(&board->bump, cell_t, count + 1);
    uint32_t *first_cells = BUMP_NEW(&board->bump, uint32_t, count + 1);
    make_slots(board, count, count, 0);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t column = i % side, row = i / side;
        float x = west + ((float)column + 0.5f) * spacing, z = north + ((float)row + 0.5f) * spacing;
        cells[i] = (cell_t){from_upright(up, (wits_vec3){x, center.y, z}), spacing * spacing, .square = i};
        first_cells[i + 1] = i + 1;
        board->slots[i] = i;
        board->masks[i] = open_mask(column, row, side);
    }
    board->lattice = (lattice_t){up, spacing, west, north, side, side, count, first_cells, cells, NULL};
    board->is_open = true;
}

static uint32_t find_on_open_ground(const lattice_t *lattice, wits_vec3 position) {
    wits_vec3 point = to_upright(lattice->up, position);
    float x = (point.x - lattice->west) / lattice->spacing, z = (point.z - lattice->north) / lattice->spacing;
    bool is_inside = x >= 0 && z >= 0 && x < (float)lattice->width && z < (float)lattice->depth;
    return is_inside ? (uint32_t)z * lattice->width + (uint32_t)x : NONE;
}

// ---- On regions

static void check_gates(board_t *board, const wits_terrain *terrain, const wits_navmesh *navmesh, others_t others) {
    const graph_t *graph = &terrain->graph;
    const gate_check_t *old = NULL;
    for (uint32_t i = 0; i < others.count; i++) {
        if (others.items[i]->gate_checks && others.items[i]->layout == board->layout)
            old = others.items[i]->gate_checks;
    }
    gate_check_t *checks = BUMP_NEW(&board->bump, gate_check_t, graph->gate_count);
    for (uint32_t region = 0; region < graph->region_count; region++) {
        for (uint32_t i = graph->regions[region].first_gate; i < graph->regions[region + 1].first_gate; i++) {
            gate_trip_t trip = {terrain, navmesh, NULL, region, &graph->gates[i]};
            uint64_t tiles = wits_digest_trip(&trip);
            checks[i] =
                old && old[i].tiles == tiles ? old[i] : (gate_check_t){tiles, wits_is_trip_shut(&trip, NULL, NULL)};
        }
    }
    board->gate_checks = checks;
}

static known_cell_t *place_of_center(const board_t *board, wits_vec3 position) {
    uint64_t key = ((uint64_t)float_bits(position.x) << 32 | float_bits(position.z)) ^ float_bits(position.y);
    return &board->centers[scramble(key) & board->center_mask];
}

// One that loses its place to another is only looked up the slow way.
static void find_centers(board_t *board, const wits_terrain *terrain) {
    while (board->center_mask / 8 < board->count) board->center_mask = 2 * board->center_mask + 1;
    board->centers = BUMP_NEW(&board->bump, known_cell_t, (size_t)board->center_mask + 1);
    for (uint32_t i = 0; i <= board->center_mask; i++) board->centers[i].position.x = INFINITY;
    for (uint32_t i = 0; i < board->count; i++) {
        wits_vec3 center = terrain->graph.regions[i].center;
        *place_of_center(board, center) = (known_cell_t){
            center, region_at(&terrain->graph, &terrain->lattice, terrain->navmesh, center, GROUND_REACH)};
    }
}

static void lay_on_regions(board_t *board, const wits_world *world, others_t others) {
    const wits_terrain *terrain = wits_terrain_of(world);
    const wits_navmesh *navmesh = navmesh_under(world, terrain);
    const graph_t *graph = terrain ? &terrain->graph : NULL;
    uint32_t count = graph ? graph->region_count : 0;
    board->is_of_regions = true;
    board->layout = terrain ? terrain->digest : 0;
    board->lattice.spacing = 1;
    make_slots(board, count, 0, count);
    if (terrain && count) find_centers(board, terrain);
    if (terrain && navmesh) check_gates(board, terrain, navmesh, others);
    for (uint32_t i = 0; i < count; i++) {
        board->slots[i] = i;
        for (uint32_t gate = graph->regions[i].first_gate; gate < graph->regions[i + 1].first_gate; gate++) {
            if (!board->gate_checks || !board->gate_checks[gate].is_shut)
                add_passage(board, i, graph->gates[gate].to, graph->gates[gate].length);
        }
    }
}

// ---- Any board

static bool try_laying(board_t *board, const wits_world *world, const map_domain_t *plan, others_t others,
                       bump_t *scratch) {
    jmp_buf escape;
    board->bump = *scratch = (bump_t){.allocator = &world->state.allocator, .escape = &escape};
    if (setjmp(escape)) return false;
    if (plan->spacing == 0)
        lay_on_regions(board, world, others);
    else if (first_navmesh(world))
        lay_on_navmesh(board, first_navmesh(world), spacing_on(first_navmesh(world), plan->spacing), others, scratch);
    else
        lay_on_open_ground(board, plan, up_on_open_ground(world));
    return true;
}

board_t *wits_make_board(const wits_world *world, const map_domain_t *plan, board_t *const *others,
                         uint32_t other_count) {
    board_t *board = NEW(&world->state.allocator, board_t, 1);
    if (!board) return NULL;
    bump_t scratch;
    board->key = board->layout = wits_board_key(world, plan);
    bool is_laid = try_laying(board, world, plan, (others_t){others, other_count}, &scratch);
    board->bump.escape = NULL;
    wits_bump_free(&scratch);
    if (is_laid) return board;
    wits_free_board(board);
    return NULL;
}

void wits_free_board(board_t *board) {
    const wits_allocator *allocator = board->bump.allocator;
    wits_bump_free(&board->bump);
    RELEASE(allocator, board, 1);
}

uint32_t wits_find_on_board(const wits_world *world, const board_t *board, wits_vec3 position) {
    if (!board->count || !is_within_bounds(position)) return NONE;
    if (board->is_open) return find_on_open_ground(&board->lattice, position);
    if (!board->is_of_regions) return wits_cell_at(&board->lattice, first_navmesh(world), position, GROUND_REACH);
    const known_cell_t *known = place_of_center(board, position);
    if (known->position.x == position.x && known->position.y == position.y && known->position.z == position.z)
        return known->cell;
    const wits_terrain *terrain = wits_terrain_of(world);
    return region_at(&terrain->graph, &terrain->lattice, terrain->navmesh, position, GROUND_REACH);
}

uint32_t wits_find_exactly(const wits_world *world, const board_t *board, wits_vec3 position) {
    if (!board->count || !is_within_bounds(position)) return NONE;
    return board->is_open ? find_on_open_ground(&board->lattice, position)
                          : wits_cell_at(&board->lattice, first_navmesh(world), position, EXACT_REACH);
}

wits_vec3 wits_middle_on_board(const wits_world *world, const board_t *board, uint32_t cell) {
    return board->is_of_regions ? wits_terrain_of(world)->graph.regions[cell].center
                                : board->lattice.cells[cell].position;
}
