// The ground: baking a navmesh from a level's triangles, and asking it for points, paths, moves and lines of sight.
//
// This header can be used without the rest of Wits. Any number of threads may read a navmesh at once, and only a
// copy made by wits_nav_copy ever changes. Calls that need working memory take a query, which belongs to one thread at
// a time. An answer depends only on the navmesh and the arguments, and has the same bits with every compiler and CPU.
//
// Positions are in the level's own coordinates. "In the plane" means with the up axis left out.
#ifndef WITS_NAV_H
#define WITS_NAV_H

#include "wits/nav/bake.h"
#include "wits/nav/changes.h"
#include "wits/nav/crowd.h"
#include "wits/nav/mesh.h"
#include "wits/nav/polygons.h"
#include "wits/nav/queries.h"
#include "wits/nav/waypoints.h"

#endif
