// Merges sewn triangles into convex polygons, which a search crosses in fewer steps, and writes them as a tile.
#include "base/sort.h"
#include "nav/foreign/foreign.h"

// Two of the host's polygons merge only if all their corners are this near one plane, in meters.
#define FLAT_ENOUGH 0.025
// A search looks at every side of a polygon that it enters.
enum { MOST_MERGED_CORNERS = 16 };

// A corner's place in the outline of its polygon.
typedef struct ring_link_t {
    uint32_t next, previous;
    uint32_t face; // NONE once its side has been merged away
} ring_link_t;

// A polygon that is growing. It goes by the index of its largest triangle, whose plane it keeps.
typedef struct merged_face_t {
    uint32_t corner, corner_count; // any of them; the count is zero once it is part of another
    uint32_t source;               // NONE if it has parts of several
} merged_face_t;

typedef struct face_seam_t {
    uint32_t corner;
    bool is_inner; // within one of the host's polygons
    double length;
} face_seam_t;

typedef struct merger_t {
    const foreign_t *foreign;
    ring_link_t *rings;
    merged_face_t *faces;
} merger_t;

static bool lies_in_plane(const merger_t *merger, uint32_t face, const triangle_t *plane) {
    const corner_t *c = plane->corners;
    uint32_t first = merger->faces[face].corner, at = first;
    do {
        const corner_t *corner = corner_at(merger->foreign, at);
        double weighted = 0;
        for (uint32_t i = 0; i < 3; i++)
            weighted += c[i].height * corner_turn(&c[(i + 1) % 3], &c[(i + 2) % 3], corner);
        if (fabs(weighted / doubled_area(plane) - corner->height) > FLAT_ENOUGH) return false;
    } while ((at = merger->rings[at].next) != first);
    return true;
}

// At the start of `side`, once it and its twin have gone.
static bool stays_convex(const merger_t *merger, uint32_t side, uint32_t twin) {
    const ring_link_t *rings = merger->rings;
    const foreign_t *foreign = merger->foreign;
    return corner_turn(corner_at(foreign, rings[side].previous), corner_at(foreign, side),
                       corner_at(foreign, rings[rings[twin].next].next)) > 0;
}

static bool may_merge(const merger_t *merger, uint32_t side, uint32_t twin) {
    const wits_nav_polygons *input = &merger->foreign->input;
    uint32_t kept = merger->rings[side].face, added = merger->rings[twin].face;
    const merged_face_t *a = &merger->faces[kept], *b = &merger->faces[added];
    if (a->corner_count + b->corner_count - 2 > MOST_MERGED_CORNERS) return false;
    if (!stays_convex(merger, side, twin) || !stays_convex(merger, twin, side)) return false;
    if (a->source == b->source && a->source != NONE) return true;
    const triangle_t *plane = &merger->foreign->triangles.items[kept];
    uint32_t other = merger->foreign->triangles.items[added].source;
    return surface_of(input, plane->source) == surface_of(input, other) &&
           flags_of(input, plane->source) == flags_of(input, other) && lies_in_plane(merger, added, plane) &&
           lies_in_plane(merger, kept, plane);
}

static void join(ring_link_t *rings, uint32_t before, uint32_t after) {
    rings[before].next = after;
    rings[after].previous = before;
}

static void merge_across(merger_t *merger, uint32_t side) {
    const triangle_t *triangles = merger->foreign->triangles.items;
    ring_link_t *rings = merger->rings;
    uint32_t twin = corner_at(merger->foreign, side)->twin;
    if (doubled_area(&triangles[rings[side].face]) < doubled_area(&triangles[rings[twin].face])) {
        twin = side;
        side = corner_at(merger->foreign, twin)->twin;
    }
    if (!may_merge(merger, side, twin)) return;
    merged_face_t *kept = &merger->faces[rings[side].face], *added = &merger->faces[rings[twin].face];
    *kept = (merged_face_t){rings[side].next, kept->corner_count + added->corner_count - 2,
                            kept->source == added->source ? kept->source : NONE};
    added->corner_count = 0;
    for (uint32_t at = rings[twin].next; at != twin; at = rings[at].next) rings[at].face = rings[side].face;
    join(rings, rings[side].previous, rings[twin].next);
    join(rings, rings[twin].previous, rings[side].next);
    rings[side].face = rings[twin].face = NONE;
}

// The host's own polygons are put together again first. Then the longest seams go, which leaves the fewest slivers.
static bool goes_sooner(const void *a, const void *b, void *context) {
    (void)context;
    const face_seam_t *first = a, *second = b;
    return first->is_inner != second->is_inner ? first->is_inner : first->length > second->length;
}

static void merge_all(merger_t *merger) {
    const foreign_t *foreign = merger->foreign;
    const triangle_t *triangles = foreign->triangles.items;
    uint32_t corner_count = 3 * foreign->triangles.count, count = 0;
    face_seam_t *seams = BUMP_NEW(foreign->brief, face_seam_t, corner_count);
    for (uint32_t side = 0; side < corner_count; side++) {
        uint32_t twin = corner_at(foreign, side)->twin;
        if (twin > side) continue;
        seams[count++] =
            (face_seam_t){side, triangles[side / 3].source == triangles[twin / 3].source,
                          flat_distance(place_of(corner_at(foreign, side)), place_of(corner_at(foreign, twin)))};
    }
    wits_sort(seams, seams + count, count, sizeof *seams, goes_sooner, NULL);
    for (uint32_t i = 0; i < count; i++) merge_across(merger, seams[i].corner);
}

// Notes the edge that each corner becomes. Twins are still the numbers of corners.
static void write_polygon(const merger_t *merger, uint32_t index, tile_t *tile, uint32_t *edge_of) {
    const foreign_t *foreign = merger->foreign;
    const merged_face_t *face = &merger->faces[index];
    uint32_t source = foreign->triangles.items[index].source;
    tile_polygon_t polygon = {.first_edge = tile->edge_count,
                              .edge_count = face->corner_count,
                              .row_count = BY_CORNERS,
                              .low = INFINITY,
                              .piece = NONE,
                              .flags = flags_of(&foreign->input, source),
                              .surface = surface_of(&foreign->input, source)};
    for (uint32_t i = 0, at = face->corner; i < face->corner_count; i++, at = merger->rings[at].next) {
        const corner_t *corner = corner_at(foreign, at);
        edge_of[at] = tile->edge_count;
        tile->edges[tile->edge_count++] = (tile_edge_t){corner->x, corner->z, corner->twin, .height = corner->height};
        polygon.low = MIN(polygon.low, corner->height);
        polygon.high = MAX(polygon.high, corner->height);
    }
    tile->polygons[tile->polygon_count++] = polygon;
}

// However small a piece is, the host meant it to be ground, so each counts as large enough to show.
static void find_pieces(tile_t *tile, bump_t *scratch) {
    uint32_t *owners = BUMP_NEW(scratch, uint32_t, tile->edge_count);
    uint32_t *stack = BUMP_NEW(scratch, uint32_t, tile->polygon_count), depth = 0;
    for (uint32_t p = 0; p < tile->polygon_count; p++) {
        for (uint32_t i = 0; i < tile->polygons[p].edge_count; i++) owners[tile->polygons[p].first_edge + i] = p;
    }
    for (uint32_t seed = 0; seed < tile->polygon_count; seed++) {
        if (tile->polygons[seed].piece != NONE) continue;
        tile->polygons[stack[depth++] = seed].piece = tile->piece_count;
        while (depth) {
            const tile_polygon_t *polygon = &tile->polygons[stack[--depth]];
            for (uint32_t i = 0; i < polygon->edge_count; i++) {
                uint32_t twin = tile->edges[polygon->first_edge + i].twin;
                if (twin != NONE && tile->polygons[owners[twin]].piece == NONE)
                    tile->polygons[stack[depth++] = owners[twin]].piece = tile->piece_count;
            }
        }
        tile->pieces[tile->piece_count++] = (tile_piece_t){.cells = SMALLEST_REGION};
    }
}

tile_t wits_nav_merge_triangles(foreign_t *foreign) {
    uint32_t count = foreign->triangles.count;
    wits_bump_free(foreign->brief);
    merger_t merger = {foreign, BUMP_NEW(foreign->brief, ring_link_t, 3 * count),
                       BUMP_NEW(foreign->brief, merged_face_t, count)};
    for (uint32_t t = 0; t < count; t++) {
        merger.faces[t] = (merged_face_t){3 * t, 3, foreign->triangles.items[t].source};
        for (uint32_t i = 0; i < 3; i++)
            merger.rings[3 * t + i] = (ring_link_t){3 * t + (i + 1) % 3, 3 * t + (i + 2) % 3, t};
    }
    merge_all(&merger);

    tile_t tile = {0};
    tile.polygons = BUMP_NEW(foreign->scratch, tile_polygon_t, count);
    tile.edges = BUMP_NEW(foreign->scratch, tile_edge_t, 3 * count);
    tile.pieces = BUMP_NEW(foreign->scratch, tile_piece_t, count);
    uint32_t *edge_of = BUMP_NEW(foreign->brief, uint32_t, 3 * count);
    for (uint32_t face = 0; face < count; face++) {
        if (merger.faces[face].corner_count) write_polygon(&merger, face, &tile, edge_of);
    }
    for (tile_edge_t *edge = tile.edges; edge < tile.edges + tile.edge_count; edge++) {
        if (edge->twin != NONE) edge->twin = edge_of[edge->twin];
    }
    find_pieces(&tile, foreign->brief);
    return tile;
}
