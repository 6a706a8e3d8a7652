// Missions: plans for many units, found by a best-first search and carried out by a dispatcher. docs/missions.md is the
// manual.
#ifndef WITS_TEAM_MISSIONS_MISSIONS_H
#define WITS_TEAM_MISSIONS_MISSIONS_H

#include "world/system.h"

extern const system_t wits_missions_system;

#endif
