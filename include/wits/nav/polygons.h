// Making a navmesh from another engine's polygons, with no bake. Include wits/nav.h.
#ifndef WITS_PUBLIC_NAV_POLYGONS_H
#define WITS_PUBLIC_NAV_POLYGONS_H

#include "wits/nav/bake.h"

#ifdef __cplusplus
extern "C" {
#endif

// The ground on which an agent's center may stand. Polygons may wind either way, be concave, and lie above one another.
// They are joined wherever their sides meet, whether or not they share vertices.
typedef struct wits_nav_polygons {
    uint32_t size;
    uint32_t up; // WITS_NAV_UP_Y or WITS_NAV_UP_Z
    uint32_t vertex_count, index_count, polygon_count, link_count;
    const wits_vec3 *vertices;
    const uint32_t *indices;       // the corners of each polygon in turn; null takes the vertices in order
    const uint32_t *corner_counts; // one for each polygon, from 3 to 255; null for triangles
    const uint8_t *surfaces;       // likewise, or null for zeros; a polygon of WITS_NAV_BLOCKED is left out
    const uint16_t *flags;         // likewise, or null for zeros
    const wits_nav_link *links;    // as far apart as the first one's `size` says

    // Of the agent that they were made for, as in wits_nav_settings. Sides join when within `climb` in height.
    float radius, height, climb;
    float tolerance; // corners and sides that are this near in the plane meet; 0.01
    // The spacing of the grid that every corner lies on, if there is one, such as Recast's cell size. Zero rounds the
    // corners to the finest power of two of which 32,766 span the ground: 1/32 m for a kilometer.
    float grid;

    const wits_nav_geometry *sight; // only its triangles are used, by wits_nav_raycast; with null, rays hit nothing
} wits_nav_polygons;

// Keeps no pointer to the input. Polygons are cut and merged, so their numbers are not kept either. The navmesh cannot
// take volumes. `allocator` may be null.
// WITS_ERROR_DATA: there is no ground, or the polygon that the message names cannot be mended.
// WITS_ERROR_LIMIT: there are too many polygons, or the ground is more than 32,766 steps of `grid` across.
WITS_API wits_status wits_nav_from_polygons(const wits_nav_polygons *polygons, const wits_allocator *allocator,
                                            wits_navmesh **navmesh, wits_error *error);

#ifdef __cplusplus
}
#endif
#endif
