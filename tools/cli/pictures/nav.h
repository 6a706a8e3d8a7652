// Pictures of a navmesh, with its islands colored. Each function complains for itself when it fails.
#ifndef WITS_CLI_PICTURES_NAV_H
#define WITS_CLI_PICTURES_NAV_H

#include "cli/cli.h"
#include "wits/nav.h"

// In the level's own coordinates, so that it lies on the level in a modelling program.
bool write_nav_obj(const char *path, const wits_navmesh *navmesh);
// From above. The title may hold any bytes.
bool write_nav_svg(const char *path, const wits_navmesh *navmesh, const char *title);

#endif
