// Stands in for the tiled navmesh until that is merged.
#ifndef WITS_NAV_PATH_SHIM_H
#define WITS_NAV_PATH_SHIM_H
#if __has_include("nav/place.h")
#define IS_UNLOADED_AT(mesh, at) is_unloaded(&(mesh)->slots[slot_under(mesh, at)])
#else
#define IS_UNLOADED_AT(mesh, at) false
#define shown_count polygon_count
#define wits_nav_polygon_at(mesh, i) (i)
#define wits_nav_polygon_handle(mesh, p) ((uint64_t)(p) + 1)
#define wits_nav_check_point(mesh, point, spot) (wits_nav_read_point(mesh, point, spot) ? WITS_OK : WITS_ERROR_ARGUMENT)
static inline wits_status wits_nav_nearest_spot(const wits_navmesh *mesh, const wits_vec3 *position, float reach, bool (*accepts)(const polygon_t *, const void *), const void *context, spot_t *spot) {
    wits_nav_point point;
    wits_status status = wits_nav_nearest(mesh, position, reach, &point);
    if (status) return status;
    wits_nav_read_point(mesh, &point, spot);
    return !accepts || accepts(&mesh->polygons[spot->polygon], context) ? WITS_OK : WITS_ERROR_NOT_FOUND;
}
#endif
#endif
