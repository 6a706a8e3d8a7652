// Making and freeing a navmesh, and describing what it holds.
#include "nav/mesh.h"

#include "base/status.h"
#include "nav/point.h"

wits_status wits_nav_check_settings(const wits_nav_settings *settings, wits_error *error) {
    const struct {
        const char *name;
        float value, least;
    } lengths[] = {
        {"radius", settings->radius, 0},
        {"height", settings->height, SMALLEST_CELL},
        {"climb", settings->climb, 0},
        {"cell", settings->cell, SMALLEST_CELL},
        {"cell height", settings->cell_height, SMALLEST_CELL},
    };
    for (uint32_t i = 0; i < COUNT_OF(lengths); i++) {
        if (!(lengths[i].value >= lengths[i].least && lengths[i].value <= LARGEST_SETTING))
            return FAIL(error, WITS_ERROR_ARGUMENT, "the %s is %g m, but must be from %g to %g", lengths[i].name,
                        lengths[i].value, lengths[i].least, LARGEST_SETTING);
    }
    if (!(settings->slope_degrees > 0 && settings->slope_degrees < 90))
        return FAIL(error, WITS_ERROR_ARGUMENT, "the slope is %g degrees, but must be above 0 and below 90",
                    settings->slope_degrees);
    if (settings->climb >= settings->height)
        return FAIL(error, WITS_ERROR_ARGUMENT, "the climb (%g m) must be less than the height (%g m)", settings->climb,
                    settings->height);
    if (settings->up > WITS_NAV_UP_Z)
        return FAIL(error, WITS_ERROR_ARGUMENT, "the up axis must be WITS_NAV_UP_Y or WITS_NAV_UP_Z");
    return WITS_OK;
}

// Apart from its caller, because locals that change after a setjmp cannot be read after the jump.
static NEVER_INLINE wits_status fill_or_escape(wits_navmesh *mesh, bump_t *scratch, fill_navmesh_t *fill, void *context,
                                               wits_error *error) {
    if (setjmp(*scratch->escape)) return FAIL(error, WITS_ERROR_MEMORY, "out of memory");
    wits_status status = fill(mesh, scratch, context, error);
    wits_bump_free(scratch);
    if (!status) wits_nav_derive(mesh, scratch);
    return status;
}

wits_status wits_nav_create(const wits_allocator *allocator, fill_navmesh_t *fill, void *context,
                            wits_navmesh **navmesh, wits_error *error) {
    wits_allocator adopted;
    wits_status status = wits_adopt_allocator(&adopted, allocator, error);
    if (status) return status;
    wits_navmesh *mesh = NEW(&adopted, wits_navmesh, 1);
    if (!mesh) return FAIL(error, WITS_ERROR_MEMORY, "out of memory");

    jmp_buf escape;
    mesh->allocator = adopted;
    mesh->memory = (bump_t){.allocator = &mesh->allocator, .escape = &escape};
    bump_t scratch = mesh->memory;
    status = fill_or_escape(mesh, &scratch, fill, context, error);
    wits_bump_free(&scratch);
    mesh->memory.escape = NULL;
    if (status)
        wits_nav_destroy(mesh);
    else
        *navmesh = mesh;
    return status;
}

void wits_nav_destroy(wits_navmesh *navmesh) {
    if (!navmesh) return;
    wits_bump_free(&navmesh->memory);
    wits_allocator allocator = navmesh->allocator;
    RELEASE(&allocator, navmesh, 1);
}

double wits_nav_polygon_area(const wits_navmesh *mesh, uint32_t polygon) {
    const edge_t *edges = &mesh->edges[mesh->polygons[polygon].first_edge];
    double doubled = 0, cell = mesh->settings.cell;
    for (uint32_t i = 2; i < mesh->polygons[polygon].edge_count; i++)
        doubled += flat_turn(edge_start(edges), edge_start(&edges[i - 1]), edge_start(&edges[i]));
    return doubled / 2 * cell * cell;
}

wits_status wits_nav_get_info(const wits_navmesh *navmesh, wits_nav_info *info) {
    if (!navmesh) return WITS_ERROR_ARGUMENT;
    const box_t *box = &navmesh->polygon_tree.nodes[0].box;
    wits_vec3 a = local_to_level(navmesh, box->low[0], box->low[1], box->low[2]);
    wits_vec3 b = local_to_level(navmesh, box->high[0], box->high[1], box->high[2]);
    wits_nav_info ours = {
        .up = navmesh->settings.up,
        .polygon_count = navmesh->polygon_count,
        .island_count = navmesh->island_count,
        .triangle_count = navmesh->triangle_count,
        .area = (float)navmesh->area,
        .low = {a.x, MIN(a.y, b.y), a.z}, // with z up, y runs against the local z
        .high = {b.x, MAX(a.y, b.y), b.z},
        .radius = navmesh->settings.radius,
        .height = navmesh->settings.height,
        .climb = navmesh->settings.climb,
    };
    return wits_write_descriptor(info, &ours, sizeof ours);
}

wits_status wits_nav_get_polygon(const wits_navmesh *navmesh, uint32_t index, wits_nav_polygon *polygon) {
    if (!navmesh || index >= navmesh->polygon_count) return WITS_ERROR_ARGUMENT;
    wits_nav_polygon ours = {
        .corner_count = navmesh->polygons[index].edge_count,
        .center = wits_nav_write_point(navmesh, (spot_t){wits_nav_polygon_center(navmesh, index), index}),
        .area = (float)wits_nav_polygon_area(navmesh, index),
    };
    return wits_write_descriptor(polygon, &ours, sizeof ours);
}

wits_status wits_nav_get_corner(const wits_navmesh *navmesh, uint32_t index, uint32_t corner, wits_nav_point *point) {
    if (!navmesh || !point || index >= navmesh->polygon_count || corner >= navmesh->polygons[index].edge_count)
        return WITS_ERROR_ARGUMENT;
    // A chart with z up shows the ground from below, so the order is reversed for the caller.
    const polygon_t *polygon = &navmesh->polygons[index];
    const edge_t *edge = &navmesh->edges[polygon->first_edge + polygon->edge_count - 1 - corner];
    *point = wits_nav_write_point(navmesh, (spot_t){edge_start(edge), index});
    return WITS_OK;
}
