// Reads a navmesh's polygons for a picture, colors its islands, and finds its storeys.
#include "cli/pictures/nav_parts.h"

#include <stdlib.h>

#include "base/sort.h"

// Whether one polygon covers another is judged at the points of a lattice with this many to a side.
enum { LATTICE = 400 };

static void sort_shapes(shapes_t *shapes, sort_less_t *less) {
    shape_t *spare = must_allocate(shapes->info.polygon_count, sizeof *spare);
    wits_sort(shapes->items, spare, shapes->info.polygon_count, sizeof *spare, less, shapes);
    free(spare);
}

static bool has_lower_island(const void *a, const void *b, void *context) {
    (void)context;
    return ((const shape_t *)a)->polygon.center.island < ((const shape_t *)b)->polygon.center.island;
}

shapes_t read_shapes(const wits_navmesh *navmesh) {
    shapes_t shapes = {.info.size = sizeof shapes.info};
    wits_nav_get_info(navmesh, &shapes.info);
    shapes.items = must_allocate(shapes.info.polygon_count, sizeof *shapes.items);
    for (uint32_t index = 0; index < shapes.info.polygon_count; index++) {
        shape_t *shape = &shapes.items[index];
        shape->polygon.size = sizeof shape->polygon;
        wits_nav_get_polygon(navmesh, index, &shape->polygon);
        shape->corners = must_allocate(shape->polygon.corner_count, sizeof *shape->corners);
        for (uint32_t i = 0; i < shape->polygon.corner_count; i++) {
            wits_nav_point corner;
            wits_nav_get_corner(navmesh, index, i, &corner);
            shape->corners[i] = corner.position;
        }
    }
    sort_shapes(&shapes, has_lower_island);
    return shapes;
}

void free_shapes(shapes_t *shapes) {
    for (uint32_t i = 0; i < shapes->info.polygon_count; i++) free(shapes->items[i].corners);
    free(shapes->items);
}

uint32_t island_color(uint32_t island) {
    double hue = 0.56 + island * 0.381966; // from blue, by the golden angle
    // Hues come round again, so the lesser islands are darker or paler than the five largest.
    double middle = island < 5 ? 165 : island % 2 ? 120 : 210, swing = island < 5 ? 80 : 45;
    uint32_t color = 0;
    for (int channel = 0; channel < 3; channel++)
        color = color << 8 | (uint32_t)(middle + swing * cos(6.283185 * (hue - channel / 3.0)));
    return color;
}

typedef struct lattice_t {
    const shapes_t *shapes;
    wits_vec3 low;
    float spacing;
    uint8_t storeys[LATTICE + 1][LATTICE + 1]; // the last to cover each point, counting from 1
} lattice_t;

static wits_vec3 on_lattice(const lattice_t *lattice, wits_vec3 position) {
    return vec3_scale(vec3_subtract(on_map(lattice->shapes, position), lattice->low), 1 / lattice->spacing);
}

// With a margin, so that neighbors never both hold a point on the side that they share.
static bool holds(const lattice_t *lattice, const shape_t *shape, int x, int z) {
    wits_vec3 from = on_lattice(lattice, shape->corners[shape->polygon.corner_count - 1]);
    for (uint32_t i = 0; i < shape->polygon.corner_count; i++) {
        wits_vec3 to = on_lattice(lattice, shape->corners[i]), side = vec3_subtract(to, from);
        if (side.z * ((float)x - from.x) - side.x * ((float)z - from.z) < 0.05f * (fabsf(side.x) + fabsf(side.z)))
            return false;
        from = to;
    }
    return true;
}

// False if it covers ground that is already in the storey.
static bool add_to_storey(lattice_t *lattice, const shape_t *shape, uint8_t storey) {
    int left = LATTICE, right = 0, top = LATTICE, bottom = 0;
    for (uint32_t i = 0; i < shape->polygon.corner_count; i++) {
        wits_vec3 at = on_lattice(lattice, shape->corners[i]);
        int x = CLAMP((int)at.x, 0, LATTICE), z = CLAMP((int)at.z, 0, LATTICE);
        left = MIN(left, x), right = MAX(right, x), top = MIN(top, z), bottom = MAX(bottom, z);
    }
    for (int z = top; z <= bottom; z++)
        for (int x = left; x <= right; x++) {
            if (!holds(lattice, shape, x, z)) continue;
            if (lattice->storeys[z][x] == storey) return false;
            lattice->storeys[z][x] = storey;
        }
    return true;
}

static bool is_lower(const void *a, const void *b, void *shapes) {
    return height_of(shapes, a) < height_of(shapes, b);
}

static uint32_t end_of_storey(lattice_t *lattice, uint32_t first, uint8_t storey) {
    const shapes_t *shapes = lattice->shapes;
    uint32_t end = first;
    while (end < shapes->info.polygon_count && add_to_storey(lattice, &shapes->items[end], storey)) end++;
    if (end == shapes->info.polygon_count) return end;
    // The rest of the floor that covers it goes into the next storey too.
    float floor = height_of(shapes, &shapes->items[end]) - shapes->info.height / 2;
    while (end > first + 1 && height_of(shapes, &shapes->items[end - 1]) > floor) end--;
    return end;
}

uint32_t find_storeys(shapes_t *shapes, uint32_t *ends, uint32_t most) {
    sort_shapes(shapes, is_lower);
    wits_vec3 a = on_map(shapes, shapes->info.low), b = on_map(shapes, shapes->info.high);
    lattice_t *lattice = must_allocate(1, sizeof *lattice);
    lattice->shapes = shapes;
    lattice->low = (wits_vec3){a.x, a.y, MIN(a.z, b.z)};
    lattice->spacing = MAX(b.x - a.x, fabsf(b.z - a.z)) / LATTICE;
    uint32_t count = 0;
    for (uint32_t first = 0; first < shapes->info.polygon_count; first = ends[count++])
        ends[count] =
            count + 1 == most ? shapes->info.polygon_count : end_of_storey(lattice, first, (uint8_t)(count + 1));
    free(lattice);
    return count;
}
