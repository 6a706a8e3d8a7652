// The ground: baking a navmesh from a level's triangles, and asking it for points, paths, moves and lines of sight.
//
// This header can be used without the rest of Wits. A navmesh never changes, so any number of threads may read it at
// once. Calls that need working memory take a query, which belongs to one thread at a time. An answer depends only on
// the navmesh and the arguments, and has the same bits with every compiler and CPU.
//
// Positions are in the level's own coordinates. "In the plane" means with the up axis left out.
#ifndef WITS_NAV_H
#define WITS_NAV_H

#include "wits/nav/bake.h"
#include "wits/nav/mesh.h"
#include "wits/nav/queries.h"

#endif
