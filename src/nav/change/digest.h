// A digest of a whole navmesh.
#ifndef WITS_NAV_CHANGE_DIGEST_H
#define WITS_NAV_CHANGE_DIGEST_H

#include "wits/nav.h"

// Of its ground and links as they are now, whatever their history. It takes a few nanoseconds a tile.
uint64_t wits_nav_digest_ground(const wits_navmesh *navmesh);

#endif
