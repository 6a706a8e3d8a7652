// Points on the ground, and their passage between the level's coordinates and ours.
#ifndef WITS_NAV_POINT_H
#define WITS_NAV_POINT_H

#include "nav/mesh.h"

typedef struct spot_t {
    flat_t at;
    uint32_t polygon;
} spot_t;

// In doubles, so that the origin is taken off and put back with no more than one rounding.
static inline void level_to_local(const wits_navmesh *mesh, wits_vec3 position, double local[3]) {
    wits_vec3 upright = to_upright(mesh->settings.up, position);
    local[0] = (double)upright.x - mesh->origin.x;
    local[1] = (double)upright.y - mesh->origin.y;
    local[2] = (double)upright.z - mesh->origin.z;
}

static inline wits_vec3 local_to_level(const wits_navmesh *mesh, double x, double y, double z) {
    wits_vec3 upright = {(float)(x + mesh->origin.x), (float)(y + mesh->origin.y), (float)(z + mesh->origin.z)};
    return from_upright(mesh->settings.up, upright);
}

static inline flat_t level_to_flat(const wits_navmesh *mesh, wits_vec3 position) {
    double local[3];
    level_to_local(mesh, position, local);
    return flat_scale((flat_t){local[0], local[2]}, mesh->cells_per_meter);
}

// `at` itself, bit for bit, when it is inside.
flat_t wits_nav_closest_in_polygon(const wits_navmesh *mesh, uint32_t polygon, flat_t at);
flat_t wits_nav_polygon_center(const wits_navmesh *mesh, uint32_t polygon);
double wits_nav_local_height(const wits_navmesh *mesh, spot_t spot);

// What wits_nav_point.polygon holds. It does not depend on history.
uint64_t wits_nav_polygon_handle(const wits_navmesh *mesh, uint32_t polygon);

// WITS_ERROR_ARGUMENT: a null pointer, or a point that this navmesh cannot have given out. WITS_ERROR_STALE: it is from
// before a change, and its ground has gone.
wits_status wits_nav_check_point(const wits_navmesh *mesh, const wits_nav_point *point, spot_t *spot);
wits_nav_point wits_nav_write_point(const wits_navmesh *mesh, spot_t spot);

static inline bool wits_nav_read_point(const wits_navmesh *mesh, const wits_nav_point *point, spot_t *spot) {
    return !wits_nav_check_point(mesh, point, spot);
}

// As wits_nav_nearest, among the polygons that pass a test, which may be null.
typedef bool polygon_test_t(const polygon_t *polygon, const void *context);
wits_status wits_nav_nearest_spot(const wits_navmesh *mesh, const wits_vec3 *position, float reach,
                                  polygon_test_t *accepts, const void *context, spot_t *spot);

// Likewise, with a dearer test, which sees only the nearest spot of a polygon that would otherwise be the best so far.
typedef bool spot_test_t(spot_t spot, void *context);
wits_status wits_nav_nearest_passing(const wits_navmesh *mesh, const wits_vec3 *position, float reach,
                                     spot_test_t *passes, void *context, spot_t *spot);

#endif
