// Generates positions: first behind corners, then along walls, and last in the open.
//
// A candidate is kept unless an earlier one is within its gap, and each round has a wider gap than the one before.
#include "nav/point.h"
#include "space/terrain/building.h"

// In spacings of the lattice.
#define CORNER_GAP 0.45f
#define WALL_GAP 0.8f
#define OPEN_GAP 1.9f
// In heights of the agent: how far behind a corner it stands, and how far inside the edge of the navmesh.
#define CORNER_SETBACK 0.25
#define EDGE_MARGIN 0.025
// The cosines of the least turns that make a corner, and a nook.
#define CORNER_COSINE 0.94
#define NOOK_COSINE 0.5

typedef struct sown_t {
    terrain_spot_t spot;
    uint32_t earlier; // in the same square, plus one; or zero
} sown_t;

typedef struct sower_t {
    const wits_terrain *terrain;
    bump_t *scratch;
    ARRAY(sown_t) sown;
    uint32_t *latest; // by square, plus one; or zero
} sower_t;

// A wall or a floor between them makes two positions different, however close.
static bool are_together(const wits_terrain *terrain, wits_vec3 a, wits_vec3 b, float gap) {
    wits_vec3 offset = to_upright(terrain->lattice.up, vec3_subtract(a, b));
    if (vec3_dot(offset, offset) >= gap * gap) return false;
    if (fabsf(offset.y) > MAX(terrain->height, gap / 2)) return false;
    wits_vec3 lift = from_upright(terrain->lattice.up, (wits_vec3){0, terrain->crouch_height, 0});
    wits_vec3 from = vec3_add(a, lift), to = vec3_add(b, lift);
    return wits_nav_raycast(terrain->navmesh, &from, &to, NULL) != WITS_OK;
}

static bool is_crowded(const sower_t *sower, wits_vec3 position, float spacings) {
    const lattice_t *lattice = &sower->terrain->lattice;
    float gap = spacings * lattice->spacing;
    squares_t near = wits_squares_near(lattice, position, gap);
    for (uint32_t row = near.north; row < near.south; row++) {
        for (uint32_t column = near.west; column < near.east; column++) {
            for (uint32_t i = sower->latest[row * lattice->width + column]; i; i = sower->sown.items[i - 1].earlier) {
                if (are_together(sower->terrain, position, sower->sown.items[i - 1].spot.position, gap)) return true;
            }
        }
    }
    return false;
}

// An edge with no cover is a drop or the level's rim, and is sown as thinly as the open ground.
static void sow(sower_t *sower, wits_vec3 position, float gap) {
    const wits_terrain *terrain = sower->terrain;
    if (is_crowded(sower, position, gap)) return;
    cover_t cover = wits_find_cover(terrain, position);
    if (!cover.low && gap < OPEN_GAP && is_crowded(sower, position, OPEN_GAP)) return;
    uint32_t cell = wits_cell_at(&terrain->lattice, terrain->navmesh, position, terrain->lattice.spacing);
    if (cell == NONE) return;
    uint32_t *latest = &sower->latest[terrain->lattice.cells[cell].square];
    terrain_spot_t spot = {position, .cell = cell, cover, wits_patch_at(&terrain->visibility, position)};
    *latest = BUMP_PUSH(sower->scratch, sower->sown, (sown_t){spot, *latest}) + 1;
}

// ---- Along the edges of the navmesh

static flat_t span_of(const wits_navmesh *mesh, uint32_t edge) {
    return flat_subtract(edge_end(mesh, &mesh->edges[edge]), edge_start(&mesh->edges[edge]));
}

// `distance` is in the navmesh's cells.
static void sow_on_edge(sower_t *sower, uint32_t index, double distance, float gap) {
    const wits_navmesh *mesh = sower->terrain->navmesh;
    const edge_t *edge = &mesh->edges[index];
    flat_t span = span_of(mesh, index), along = flat_scale(span, 1 / flat_length(span));
    flat_t inward =
        flat_scale((flat_t){-along.z, along.x}, EDGE_MARGIN * sower->terrain->height * mesh->cells_per_meter);
    flat_t at = flat_add(flat_add(edge_start(edge), flat_scale(along, distance)), inward);
    spot_t spot = {wits_nav_closest_in_polygon(mesh, edge->polygon, at), edge->polygon};
    sow(sower, wits_nav_write_point(mesh, spot).position, gap);
}

static void sow_wall(sower_t *sower, uint32_t edge) {
    const wits_navmesh *mesh = sower->terrain->navmesh;
    double length = flat_length(span_of(mesh, edge));
    uint32_t count = MAX((uint32_t)(length / (sower->terrain->lattice.spacing * mesh->cells_per_meter)), 1);
    for (uint32_t i = 0; i < count; i++) sow_on_edge(sower, edge, length * (i + 0.5) / count, WALL_GAP);
}

// Where the wall turns away from the ground at the edge's end, one can step out and back: a position on either side.
// Where it turns inward there is a nook.
static void sow_corner(sower_t *sower, uint32_t edge) {
    const wits_navmesh *mesh = sower->terrain->navmesh;
    uint32_t next = mesh->edges[edge].next;
    while (mesh->edges[next].twin != NONE) next = corner_to_right(mesh, next);
    flat_t before = span_of(mesh, edge), after = span_of(mesh, next);
    double first = flat_length(before), second = flat_length(after);
    // The navmesh's corner is a radius beyond the wall's.
    double setback = (sower->terrain->radius + CORNER_SETBACK * sower->terrain->height) * mesh->cells_per_meter;
    double cosine = flat_dot(before, after) / (first * second);
    bool is_inward = flat_cross(before, after) > 0;
    if (is_inward && cosine < NOOK_COSINE) sow_on_edge(sower, edge, first - MIN(first / 2, setback / 20), WALL_GAP);
    if (is_inward || cosine > CORNER_COSINE) return;
    if (first >= setback) sow_on_edge(sower, edge, first - MIN(first / 2, setback), CORNER_GAP);
    if (second >= setback) sow_on_edge(sower, next, MIN(second / 2, setback), CORNER_GAP);
}

static void sow_edges(sower_t *sower, void (*sow_edge)(sower_t *sower, uint32_t edge)) {
    const wits_navmesh *mesh = sower->terrain->navmesh;
    for (uint32_t rank = 0; rank < mesh->shown_count; rank++) {
        const polygon_t *polygon = &mesh->polygons[wits_nav_polygon_at(mesh, rank)];
        for (uint32_t edge = polygon->first_edge; edge < polygon->first_edge + polygon->edge_count; edge++) {
            if (mesh->edges[edge].twin == NONE) sow_edge(sower, edge);
        }
    }
}

void wits_generate_spots(wits_terrain *terrain, bump_t *scratch) {
    const lattice_t *lattice = &terrain->lattice;
    uint32_t square_count = lattice->width * lattice->depth;
    sower_t sower = {terrain, scratch, .latest = BUMP_NEW(scratch, uint32_t, square_count)};
    sow_edges(&sower, sow_corner);
    sow_edges(&sower, sow_wall);
    for (uint32_t i = 0; i < lattice->cell_count; i++) sow(&sower, lattice->cells[i].position, OPEN_GAP);
    terrain->spots = BUMP_NEW(&terrain->bump, terrain_spot_t, sower.sown.count);
    for (uint32_t square = 0; square < square_count; square++) {
        for (uint32_t i = sower.latest[square]; i; i = sower.sown.items[i - 1].earlier)
            terrain->spots[terrain->spot_count++] = sower.sown.items[i - 1].spot;
    }
}

// ---- Finding them again

void wits_index_spots(wits_terrain *terrain) {
    const lattice_t *lattice = &terrain->lattice;
    uint32_t square_count = lattice->width * lattice->depth;
    uint32_t *first = BUMP_NEW(&terrain->bump, uint32_t, (size_t)square_count + 1);
    for (uint32_t i = 0; i < terrain->spot_count; i++) first[lattice->cells[terrain->spots[i].cell].square + 1]++;
    for (uint32_t i = 0; i < square_count; i++) first[i + 1] += first[i];
    terrain->first_spots = first;
}

// Zero for a NaN.
static uint32_t clamp_line(float line, uint32_t count) {
    return line > 0 ? (uint32_t)MIN(line, (float)count) : 0;
}

squares_t wits_squares_near(const lattice_t *lattice, wits_vec3 center, float radius) {
    wits_vec3 at = to_upright(lattice->up, center);
    float x = (at.x - lattice->west) / lattice->spacing, z = (at.z - lattice->north) / lattice->spacing;
    float reach = radius / lattice->spacing + 0.1f; // a spot on a square's side may belong to either
    return (squares_t){clamp_line(x - reach, lattice->width), clamp_line(x + reach + 1, lattice->width),
                       clamp_line(z - reach, lattice->depth), clamp_line(z + reach + 1, lattice->depth)};
}
