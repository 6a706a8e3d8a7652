// The ground cut up by a square grid: the common base of positions, visibility, regions and influence.
//
// A cell is one connected piece of ground within one square, so a square has a cell for each storey, and for each side
// of a thin wall. Two cells adjoin exactly when one can be walked from the other, however narrow the door.
//
// Positions are in the level's own axes. Squares are counted along x and z of the upright frame (see nav/mesh.h).
#ifndef WITS_SPACE_LATTICE_LATTICE_H
#define WITS_SPACE_LATTICE_LATTICE_H

#include "base/bump.h"
#include "nav/point.h"

typedef struct cell_t {
    wits_vec3 position;     // on its ground, near the middle
    float area;             // in the plane
    uint32_t square;        // row * width + column
    uint32_t island;        // the navmesh's
    uint32_t first_opening; // they run up to the next cell's first
} cell_t;

// Toward lower x, higher x, lower z and higher z; so `side ^ 1` is the opposite one.
typedef enum side_t { SIDE_WEST, SIDE_EAST, SIDE_NORTH, SIDE_SOUTH, SIDE_LINK } side_t;

// A way from one cell to another. All but one-way links are listed from both ends.
typedef struct opening_t {
    uint32_t to;
    side_t side;
    float width; // of the ground that the two share along the square's side; zero for a link
} opening_t;

typedef struct lattice_t {
    uint32_t up;
    float spacing, west, north; // the last two are the low corner
    uint32_t width, depth;      // in squares
    uint32_t cell_count;
    const uint32_t *first_cells; // by square, and one more; a square's cells are in order of height
    const cell_t *cells;         // and one more, for its first_opening
    const opening_t *openings;
} lattice_t;

// Its arrays go to `keep`. Either bump jumps out if memory ends. The result depends on the ground, not on its history.
lattice_t wits_build_lattice(const wits_navmesh *navmesh, float spacing, bump_t *keep, bump_t *scratch);

// The cell that a position stands on or, within `reach` meters, nearest to; or NONE. With the navmesh, which may be
// null, it tells the two sides of a thin wall apart exactly.
uint32_t wits_cell_at(const lattice_t *lattice, const wits_navmesh *navmesh, wits_vec3 position, float reach);
// Likewise, for a spot that is known to be on the ground.
uint32_t wits_cell_of_spot(const lattice_t *lattice, const wits_navmesh *navmesh, spot_t spot);

// ---- Following changes of the ground

// A square's marks. One that is renewed is cut too.
enum { SQUARE_CUT = 1, SQUARE_RENEWED = 2 };

// By tile: what a lattice that is built now is built from.
const uint64_t *wits_digest_tiles(const wits_navmesh *navmesh, bump_t *keep);
// By square, for a lattice of the same navmesh when its tiles had those digests. Whatever is in or beside a square that
// is not renewed has stayed the same, and no link ends there. Null if the grid has moved, so that nothing can be kept.
const uint8_t *wits_mark_changes(const lattice_t *old, const uint64_t *digests, const wits_navmesh *navmesh,
                                 bump_t *scratch);
// Gives what wits_build_lattice would, except that every island is NONE.
lattice_t wits_mend_lattice(const lattice_t *old, const wits_navmesh *navmesh, const uint8_t *marks, bump_t *keep,
                            bump_t *scratch);

// ---- What mending needs of building

// Columns and rows, with both ends.
typedef struct square_box_t {
    uint32_t west, north, east, south;
} square_box_t;

// With no cells.
lattice_t wits_lay_grid(const wits_navmesh *navmesh, float spacing);
// Those within one of the navmesh's cells of a box, or the nearest.
square_box_t wits_box_around(const lattice_t *lattice, const wits_navmesh *navmesh, flat_t low, flat_t high);
square_box_t wits_box_around_tile(const lattice_t *lattice, const wits_navmesh *navmesh, uint32_t slot);
// Leaves the squares with no mark empty. The marks include the ends of all links, and are null for every square.
lattice_t wits_cut_squares(const wits_navmesh *navmesh, float spacing, const uint8_t *marks, bump_t *keep,
                           bump_t *scratch);

#endif
