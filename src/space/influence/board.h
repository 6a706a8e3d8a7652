// A board: the cells of a map laid out for spreading.
//
// A layer has a slot for each square, row by row, which holds its lowest cell, and a mask of the neighbors that it can
// be walked from. SIMD spreads over those. Any other cell, such as an upper storey or the far side of a thin wall, has
// a slot after them and is joined by passages. A board of regions has only that second kind.
#ifndef WITS_SPACE_INFLUENCE_BOARD_H
#define WITS_SPACE_INFLUENCE_BOARD_H

#include "space/influence/maps.h"

typedef struct board_passage_t {
    uint32_t from, to; // slots
    float length;      // at least the spacing
} board_passage_t;

// What was found of a gate between regions.
typedef struct gate_check_t {
    uint64_t tiles; // the digest of those under it
    bool is_shut;
} gate_check_t;

// Where a position was found when the board was laid.
typedef struct known_cell_t {
    wits_vec3 position;
    uint32_t cell;
} known_cell_t;

typedef struct board_t {
    bump_t bump; // holds the rest
    uint64_t key;
    uint64_t layout;   // names its cells. It is the key, but for regions, which stay as doors open and shut
    lattice_t lattice; // on open ground it has no openings; for regions, only a spacing
    // On a navmesh: the digest of its base, and those of its tiles as they were. Otherwise zero and null.
    uint64_t base;
    const uint64_t *tiles;
    uint32_t tile_count;
    const gate_check_t *gate_checks; // by gate; null unless its regions are on the world's ground
    bool is_open, is_of_regions;
    uint32_t count;        // of cells, or of regions
    uint32_t square_count; // the slots of the first kind
    uint32_t slot_count;   // a multiple of SIMD_GROUP
    uint32_t *slots;       // by cell
    // By slot: rank * square_count + square, for the cell of that rank in its square; or a region's number.
    uint32_t *addresses;
    uint8_t *masks; // by slot
    ARRAY(board_passage_t) passages;
    // The regions' centers, at which each route reads the map, by a hash. Null on a grid, and with no regions.
    known_cell_t *centers;
    uint32_t center_mask;
} board_t;

// The cell of a grid that has the address, or NONE.
static inline uint32_t cell_with_address(const board_t *board, uint32_t address) {
    const uint32_t *first = board->lattice.first_cells;
    uint32_t rank = address < board->square_count ? 0 : address / board->square_count;
    uint32_t square = address - rank * board->square_count;
    return rank < first[square + 1] - first[square] ? first[square] + rank : NONE;
}

// Names the board that the plan has on the world's ground as it is now, whatever that ground's history.
uint64_t wits_board_key(const wits_world *world, const map_domain_t *plan);
// Null if memory runs out. It copies what it can from one of the others, which alters only the order of its passages.
board_t *wits_make_board(const wits_world *world, const map_domain_t *plan, board_t *const *others,
                         uint32_t other_count);
void wits_free_board(board_t *board);

// The cell or region at the position, or NONE. The board is that of the world's ground.
uint32_t wits_find_on_board(const wits_world *world, const board_t *board, wits_vec3 position);
// Likewise, but only if the position is still on the ground of a grid.
uint32_t wits_find_exactly(const wits_world *world, const board_t *board, wits_vec3 position);
wits_vec3 wits_middle_on_board(const wits_world *world, const board_t *board, uint32_t cell);

#endif
