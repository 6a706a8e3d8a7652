// Straightens the stepped outline of the ground.
//
// Douglas and Peucker's method chooses the vertices of each contour that matter. The others are then taken out of the
// surface one at a time, and only while every triangle keeps a positive area. So the ground never folds over,
// and no passage closes or opens.
#include "base/hash.h"
#include "nav/bake/bake.h"

// How far, in cells, a wall may stray from the steps that it replaces.
#define OUTLINE_ERROR 1.3
// How near, in cells, a straightened wall may come to a corner across the way.
#define NARROWEST 0.5

typedef struct piece_t {
    uint32_t from, to;
} piece_t;

typedef struct contour_t {
    uint32_t *vertices; // from its lowest corner round to the same one again
    uint32_t count;     // not counting the repeat
    piece_t *pieces;    // a stack of those still to be judged
} contour_t;

static uint32_t vertex_after(const surface_t *surface, uint32_t vertex) {
    return surface->sides[surface->sides[surface->vertices[vertex].wall].next].vertex;
}

// Keeps the vertex that is farthest from the piece's chord, if it is farther than `error`. Returns its place, or NONE.
static uint32_t split_piece(const surface_t *surface, const contour_t *contour, piece_t piece, double error) {
    flat_t from = vertex_at(surface, contour->vertices[piece.from]),
           to = vertex_at(surface, contour->vertices[piece.to]);
    double most = error * error;
    uint32_t farthest = NONE;
    for (uint32_t i = piece.from + 1; i < piece.to; i++) {
        flat_t at = vertex_at(surface, contour->vertices[i]);
        // From exact products, so that vertices along a parallel wall tie, and the first, which is a corner, wins.
        flat_t chord = flat_subtract(to, from), offset = flat_subtract(at, from);
        double along = flat_dot(chord, offset), whole = flat_dot(chord, chord), aside = flat_cross(chord, offset);
        double distance = along <= 0       ? flat_dot(offset, offset)
                          : along >= whole ? flat_distance_squared(at, to)
                                           : aside * aside / whole;
        if (distance > most) most = distance, farthest = i;
    }
    return farthest;
}

static void choose_vertices(const surface_t *surface, const contour_t *contour, bool *needed) {
    uint32_t opposite = split_piece(surface, contour, (piece_t){0, contour->count}, 0), depth = 0;
    needed[contour->vertices[0]] = needed[contour->vertices[opposite]] = true;
    contour->pieces[depth++] = (piece_t){0, opposite};
    contour->pieces[depth++] = (piece_t){opposite, contour->count};
    while (depth) {
        piece_t piece = contour->pieces[--depth];
        // Each half keeps a vertex, however near, or a thin contour would shrink to a line.
        bool is_half = piece.from == 0 ? piece.to == opposite : piece.from == opposite && piece.to == contour->count;
        uint32_t split = split_piece(surface, contour, piece, is_half ? 0 : OUTLINE_ERROR);
        if (split == NONE) continue;
        needed[contour->vertices[split]] = true;
        contour->pieces[depth++] = (piece_t){piece.from, split};
        contour->pieces[depth++] = (piece_t){split, piece.to};
    }
}

static bool is_lower(const vertex_t *a, const vertex_t *b) {
    return a->x != b->x ? a->x < b->x : a->z < b->z;
}

static const bool *find_needed_vertices(bump_t *scratch, const surface_t *surface) {
    bool *needed = BUMP_NEW(scratch, bool, surface->vertex_count),
         *seen = BUMP_NEW(scratch, bool, surface->vertex_count);
    contour_t contour = {.vertices = BUMP_NEW(scratch, uint32_t, surface->vertex_count + 1)};
    contour.pieces = BUMP_NEW(scratch, piece_t, surface->vertex_count);
    for (uint32_t seed = 0; seed < surface->vertex_count; seed++) {
        if (seen[seed]) continue;
        uint32_t lowest = seed;
        contour.count = 0;
        for (uint32_t v = seed; !seen[v]; v = vertex_after(surface, v), contour.count++) {
            seen[v] = true;
            if (is_lower(&surface->vertices[v], &surface->vertices[lowest])) lowest = v;
        }
        for (uint32_t i = 0, v = lowest; i <= contour.count; i++, v = vertex_after(surface, v)) contour.vertices[i] = v;
        choose_vertices(surface, &contour, needed);
    }
    return needed;
}

// The wall that ends at a vertex.
static uint32_t wall_into(const surface_t *surface, uint32_t vertex) {
    uint32_t side = surface->vertices[vertex].wall;
    while (side_to_left(surface, side) != NONE) side = side_to_left(surface, side);
    return surface->sides[side].previous;
}

// Whether cutting off the corner at `vertex` would run into a corner across the way, or all but.
static bool would_pinch(const surface_t *surface, uint32_t vertex, flat_t from, flat_t to) {
    if (flat_turn(from, vertex_at(surface, vertex), to) <= 0) return false;
    flat_t chord = flat_subtract(to, from);
    double whole = flat_dot(chord, chord), least = NARROWEST * sqrt(whole);
    uint32_t side = surface->vertices[vertex].wall;
    while ((side = side_to_left(surface, side)) != NONE) {
        flat_t offset = flat_subtract(side_end(surface, side), from);
        double along = flat_dot(chord, offset);
        if (along >= 0 && along <= whole && flat_cross(chord, offset) < least) return true;
    }
    return false;
}

// Makes twins of two sides. If one is missing, the other becomes a wall.
static void close_gap(surface_t *surface, uint32_t a, uint32_t b) {
    if (a != NONE) surface->sides[a].twin = b;
    if (b != NONE) surface->sides[b].twin = a;
    if (a == NONE || b == NONE) surface->vertices[surface->sides[MIN(a, b)].vertex].wall = MIN(a, b);
}

// Slides a vertex along one of its two walls onto the other end, which flattens the triangle on that wall.
static bool collapse(surface_t *surface, uint32_t vertex, uint32_t wall) {
    side_t *sides = surface->sides;
    uint32_t first = surface->vertices[vertex].wall, next = sides[wall].next, previous = sides[wall].previous;
    uint32_t onto = sides[wall == first ? next : wall].vertex, flattened = wall == first ? wall : next;
    if (sides[next].twin == NONE && sides[previous].twin == NONE) return false;
    for (uint32_t side = first; side != NONE; side = side_to_left(surface, side)) {
        if (side != flattened &&
            flat_turn(vertex_at(surface, onto), side_end(surface, side), side_apex(surface, side)) <= 0)
            return false;
    }
    for (uint32_t side = first; side != NONE; side = side_to_left(surface, side)) sides[side].vertex = onto;
    if (wall != first) surface->vertices[onto].wall = first;
    close_gap(surface, sides[next].twin, sides[previous].twin);
    sides[wall].vertex = sides[next].vertex = sides[previous].vertex = NONE;
    surface->vertices[vertex].wall = NONE;
    return true;
}

static bool remove_vertex(surface_t *surface, uint32_t vertex) {
    uint32_t into = wall_into(surface, vertex), out = surface->vertices[vertex].wall;
    if (would_pinch(surface, vertex, side_start(surface, into), side_end(surface, out))) return false;
    while (!collapse(surface, vertex, into) && !collapse(surface, vertex, out)) {
        // Each flip takes a triangle away from the vertex, so this ends.
        uint32_t side = side_to_left(surface, out);
        while (side != NONE && !wits_nav_flip(surface, side)) side = side_to_left(surface, side);
        if (side == NONE) return false;
    }
    return true;
}

void wits_nav_simplify_outline(bump_t *scratch, surface_t *surface) {
    const bool *needed = find_needed_vertices(scratch, surface);
    // Taken in order along a wall, vertices would hand on an ever larger fan of triangles. A fixed shuffle avoids that.
    uint32_t *spare = BUMP_NEW(scratch, uint32_t, surface->vertex_count), count = 0;
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        if (needed[v]) continue;
        uint32_t place = random_below(scramble(v), count + 1);
        spare[count++] = spare[place];
        spare[place] = v;
    }
    // A vertex that is held in place by another may be freed when that one goes.
    for (uint32_t before = NONE; count < before;) {
        before = count;
        count = 0;
        for (uint32_t i = 0; i < before; i++) {
            if (!remove_vertex(surface, spare[i])) spare[count++] = spare[i];
        }
    }
}
