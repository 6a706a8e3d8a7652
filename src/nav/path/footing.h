// Tells whether a place with no ground under it can get to some ground without passing through anything.
#ifndef WITS_NAV_PATH_FOOTING_H
#define WITS_NAV_PATH_FOOTING_H

#include "nav/path/filter.h"
#include "nav/point.h"

// Whether a blocking volume would take away a floor at this position.
bool wits_nav_is_covered(const wits_navmesh *mesh, wits_vec3 position);

// Whether no triangle is in the way, and no volume that blocks or that the filter closes. Volumes that cover the
// position itself do not count. The filter may be null.
bool wits_nav_can_step_to(const wits_navmesh *mesh, const filter_t *filter, wits_vec3 position, spot_t spot);

// Whether there are triangles underfoot all the way.
bool wits_nav_has_floor_to(const wits_navmesh *mesh, wits_vec3 position, spot_t spot);

#endif
