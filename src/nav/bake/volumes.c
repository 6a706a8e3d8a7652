// Marks the ground that is in volumes, or takes it away.
#include "nav/bake/stages.h"

// A surface is at least this many cells from its middle to its side, so that it cannot slip between the centers of
// cells.
#define THINNEST_SURFACE 0.7072

// A volume in the level's grid. A cell is in it if its center is.
typedef struct footprint_t {
    const wits_nav_volume *volume;
    flat_t center, axis; // the axis is the direction of the box's own x
    flat_t half_size;    // along the box's own axes
    flat_t reach;        // along the grid's
    double low, high;    // the local heights of the floors that it affects
} footprint_t;

static footprint_t place_volume(const wits_navmesh *mesh, const wits_nav_volume *volume) {
    const wits_nav_settings *settings = &mesh->settings;
    wits_vec3 center = to_upright(settings->up, volume->center), half = to_upright(settings->up, volume->half_size);
    double cell = settings->cell, middle = (double)center.y - mesh->origin.y;
    bool blocks = volume->surface == WITS_NAV_BLOCKED, is_box = volume->shape == WITS_NAV_BOX;
    footprint_t print = {
        .volume = volume,
        .center = {((double)center.x - mesh->origin.x) / cell, ((double)center.z - mesh->origin.z) / cell},
        .axis = is_box ? (flat_t){wits_cos(volume->angle), -wits_sin(volume->angle)} : (flat_t){1, 0},
        .half_size = {half.x / cell, (is_box ? fabsf(half.z) : half.x) / cell},
        .low = middle - half.y - (blocks ? settings->height : settings->cell_height),
        .high = middle + half.y + settings->cell_height,
    };
    flat_t *size = &print.half_size, slant = {fabs(print.axis.x), fabs(print.axis.z)};
    if (!blocks) *size = (flat_t){MAX(size->x, THINNEST_SURFACE), MAX(size->z, THINNEST_SURFACE)};
    print.reach = (flat_t){flat_dot(*size, slant), size->x * slant.z + size->z * slant.x};
    if (blocks) {
        // As with triangles, a cell is solid if any part of it is.
        double margin = is_box ? (slant.x + slant.z) / 2 : 0;
        *size = flat_add(*size, (flat_t){margin, margin});
        print.reach = flat_add(print.reach, (flat_t){0.5, 0.5});
    }
    return print;
}

static bool covers(const footprint_t *print, uint32_t x, uint32_t z) {
    flat_t offset = flat_subtract((flat_t){x + 0.5, z + 0.5}, print->center);
    if (fabs(offset.x) >= print->reach.x || fabs(offset.z) >= print->reach.z) return false;
    if (print->volume->shape == WITS_NAV_BOX)
        return fabs(flat_dot(print->axis, offset)) < print->half_size.x &&
               fabs(flat_cross(print->axis, offset)) < print->half_size.z;
    if (print->volume->surface == WITS_NAV_BLOCKED)
        offset = (flat_t){MAX(fabs(offset.x) - 0.5, 0), MAX(fabs(offset.z) - 0.5, 0)};
    return flat_dot(offset, offset) < print->half_size.x * print->half_size.x;
}

static void cut_off(open_ground_t *ground, uint32_t cell) {
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        uint32_t *link = &ground->cells[cell].links[direction];
        if (*link != NONE) ground->cells[*link].links[direction ^ 1] = NONE;
        *link = NONE;
    }
    ground->kinds[cell] = NONE;
}

static range_t cells_near(double center, double reach, uint32_t first, uint32_t count) {
    double low = first, high = first + count;
    return (range_t){(uint32_t)CLAMP(center - reach, low, high), (uint32_t)CLAMP(center + reach + 1, low, high)};
}

static void apply_volume(const voxel_grid_t *grid, const footprint_t *print, uint32_t index, open_ground_t *ground) {
    range_t across = cells_near(print->center.x, print->reach.x, grid->x, grid->width);
    range_t along = cells_near(print->center.z, print->reach.z, grid->z, grid->depth);
    for (uint32_t z = along.first; z < along.end; z++) {
        for (uint32_t x = across.first; x < across.end; x++) {
            if (!covers(print, x, z)) continue;
            const uint32_t *starts = &ground->starts[(z - grid->z) * grid->width + x - grid->x];
            for (uint32_t cell = starts[0]; cell < starts[1]; cell++) {
                float top = ground->cells[cell].top;
                if (top < print->low || top > print->high || ground->kinds[cell] == NONE) continue;
                if (print->volume->surface == WITS_NAV_BLOCKED)
                    cut_off(ground, cell);
                else
                    ground->kinds[cell] = IN_VOLUME + index;
            }
        }
    }
}

// Without the cost of turning it: no corner is farther from the center than the sum of the half sizes.
static bool may_touch(const wits_navmesh *mesh, const voxel_grid_t *grid, const wits_nav_volume *volume) {
    wits_vec3 center = to_upright(mesh->settings.up, volume->center), half = volume->half_size;
    double cell = mesh->settings.cell, reach = (double)half.x + half.y + half.z + 2 * cell;
    double x = (double)center.x - mesh->origin.x - grid->x * cell;
    double z = (double)center.z - mesh->origin.z - grid->z * cell;
    return x > -reach && z > -reach && x < grid->width * cell + reach && z < grid->depth * cell + reach;
}

void wits_nav_apply_volumes(const wits_navmesh *mesh, const voxel_grid_t *grid, const wits_nav_volume *volumes,
                            uint32_t count, open_ground_t *ground) {
    ground->volumes = volumes;
    for (uint32_t i = 0; i < count; i++) {
        if (!may_touch(mesh, grid, &volumes[i])) continue;
        footprint_t print = place_volume(mesh, &volumes[i]);
        apply_volume(grid, &print, i, ground);
    }
}

tile_range_t wits_nav_tiles_under(const wits_navmesh *mesh, const wits_nav_volume *volume) {
    footprint_t print = place_volume(mesh, volume);
    flat_t low = flat_subtract(print.center, print.reach), high = flat_add(print.center, print.reach);
    // A surface is not eroded, so it matters only to the cells that it covers and to the border beside them.
    uint32_t apron = volume->surface == WITS_NAV_BLOCKED ? apron_of(&mesh->settings) - 1 : 1;
    range_t x = tiles_between(low.x, high.x, apron, mesh->layout.tile_size, mesh->layout.width);
    range_t z = tiles_between(low.z, high.z, apron, mesh->layout.tile_size, mesh->layout.depth);
    return (tile_range_t){x.first, z.first, x.end, z.end};
}
