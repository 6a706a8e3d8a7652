// Lines of sight through the level's triangles, for one who asks about much the same line again and again.
#ifndef WITS_NAV_RAY_H
#define WITS_NAV_RAY_H

#include "nav/mesh.h"

// Whether wits_nav_raycast would hit. `*suspect` is left naming the triangle that was in the way, which the next call
// tries first. It starts as zero; any value gives the same answer.
bool wits_nav_is_blocked(const wits_navmesh *mesh, wits_vec3 from, wits_vec3 to, uint32_t *suspect);

#endif
