// Finds room for many bodies to stand: the points of a triangular lattice that are on the ground, and nearest on foot.
#include "room.h"

#include <stdlib.h>

// A few bodies are scattered this far, though they would fit in less.
#define LEAST_REACH 6.0f
// In radii. That leaves half a body between neighbors.
#define SPACING 3.0f
#define LEAST_SPACING 0.3f
#define ROW_SHARE 0.8660254f // of the spacing

typedef struct spot_t {
    wits_vec3 position;
    float walk;
    uint32_t order;
} spot_t;

typedef struct search_t {
    arena_t *arena;
    const neighbors_t *taken;
    wits_nav_point around; // which is a point of the lattice
    float radius, spacing, reach;
    bool has_passed_over; // ground that is out of reach
    spot_t *spots;
    uint32_t count, capacity;
} search_t;

static void try_point(search_t *search, wits_nav_point point, planar_t offset) {
    arena_t *arena = search->arena;
    wits_vec3 target = arena_shifted(arena->map, search->around.position, offset, 0);
    wits_nav_path path = {.size = sizeof path};
    note_status(arena, wits_nav_move(arena->query, &point, &target));
    if (search->taken && arena_would_touch(search->taken, point.position, search->radius)) return;
    note_status(arena, wits_nav_find_path(arena->query, &search->around, &point, &path));
    search->has_passed_over |= path.length > search->reach;
    if (arena->status || path.length > search->reach) return;
    if (search->count == search->capacity) {
        spot_t *spots = realloc(search->spots, (2 * (size_t)search->capacity + 64) * sizeof *spots);
        if (!spots) {
            note_status(arena, WITS_ERROR_MEMORY);
            return;
        }
        search->spots = spots;
        search->capacity = 2 * search->capacity + 64;
    }
    search->spots[search->count] = (spot_t){point.position, path.length, search->count};
    search->count++;
}

static planar_t corner_of(const search_t *search, uint32_t polygon, uint32_t corner) {
    wits_nav_point point;
    wits_nav_get_corner(search->arena->map->navmesh, polygon, corner, &point);
    return arena_offset(search->arena->map, search->around.position, point.position);
}

// The first point of the lattice at or past the coordinate, or past the edge of the reach.
static int32_t first_from(search_t *search, float coordinate, float pitch) {
    float limit = search->reach + search->spacing;
    search->has_passed_over |= fabsf(coordinate) > limit;
    return (int32_t)ceilf(lesser(greater(coordinate, -limit), limit) / pitch);
}

// Row by row, with every range open at its high end, so that a point on an edge is found in only one polygon.
static void scan_polygon(search_t *search, uint32_t index, const wits_nav_polygon *polygon) {
    float pitch = search->spacing * ROW_SHARE, top = INFINITY, bottom = -INFINITY;
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        top = lesser(top, corner_of(search, index, i).z);
        bottom = greater(bottom, corner_of(search, index, i).z);
    }
    for (int32_t row = first_from(search, top, pitch), end = first_from(search, bottom, pitch); row < end; row++) {
        float z = (float)row * pitch, shift = row % 2 ? search->spacing / 2 : 0, left = INFINITY, right = -INFINITY;
        for (uint32_t i = 0; i < polygon->corner_count; i++) {
            planar_t a = corner_of(search, index, i), b = corner_of(search, index, (i + 1) % polygon->corner_count);
            if ((a.z <= z) == (b.z <= z)) continue;
            planar_t low = a.z < b.z ? a : b, high = a.z < b.z ? b : a;
            float x = low.x + (high.x - low.x) * (z - low.z) / (high.z - low.z) - shift;
            left = lesser(left, x);
            right = greater(right, x);
        }
        if (left > right) continue;
        int32_t last = first_from(search, right, search->spacing);
        for (int32_t column = first_from(search, left, search->spacing); column < last; column++)
            try_point(search, polygon->center, (planar_t){(float)column * search->spacing + shift, z});
    }
}

static void scan_island(search_t *search) {
    const arena_map_t *map = search->arena->map;
    wits_nav_polygon polygon = {.size = sizeof polygon};
    search->count = 0;
    search->has_passed_over = false;
    for (uint32_t i = 0; !wits_nav_get_polygon(map->navmesh, i, &polygon); i++) {
        if (polygon.center.island == map->island) scan_polygon(search, i, &polygon);
    }
}

static int compare_walks(const void *first, const void *second) {
    const spot_t *a = first, *b = second;
    if (a->walk != b->walk) return a->walk < b->walk ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

uint32_t arena_find_room(arena_t *arena, wits_nav_point around, float radius, const neighbors_t *taken,
                         uint64_t *random, wits_vec3 *places, uint32_t count) {
    search_t search = {arena, taken, around, radius, greater(SPACING * radius, LEAST_SPACING), .has_passed_over = true};
    search.reach = greater(LEAST_REACH, search.spacing * sqrtf((float)count) / 2);
    while (search.count < count && search.has_passed_over && !arena->status) {
        scan_island(&search);
        search.reach *= 1.5f;
    }
    if (search.count) qsort(search.spots, search.count, sizeof *search.spots, compare_walks);
    uint32_t found = count < search.count ? count : search.count, choices = found;
    while (choices < search.count && search.spots[choices].walk <= LEAST_REACH) choices++;
    for (uint32_t i = 0; i < found; i++) {
        spot_t *chosen = &search.spots[i + roll_below(random, choices - i)];
        places[i] = chosen->position;
        *chosen = search.spots[i];
    }
    free(search.spots);
    return found;
}

wits_status arena_check_list(const arena_map_t *map, const char *owner, const char *setting, const spots_t *spots,
                             wits_error *error) {
    wits_nav_point ground;
    for (const wits_vec3 *spot = spots->items; spot < spots->items + spots->count; spot++) {
        if (!arena_snap(map, *spot, &ground))
            return FAILURE(error, WITS_ERROR_DATA,
                           "%.60s.%s has vec3(%g, %g, %g), which is not within 2 m of the ground that is played on",
                           owner, setting, spot->x, spot->y, spot->z);
    }
    return WITS_OK;
}
