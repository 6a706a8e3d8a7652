// The best-first search for a mission's plan.
#ifndef WITS_TEAM_MISSIONS_SEARCH_H
#define WITS_TEAM_MISSIONS_SEARCH_H

#include "team/missions/dossier.h"

enum {
    DEFAULT_PLANS = 20000,
    MAX_PLANS = 1000000,
    DEFAULT_REPLANS = 8,
    MAX_TAPE_WORDS = 1 << 22, // at half of this the search is hurried, as it is at its number of plans
};

// Drops the schedule, and captures the board and the mission's settings. False if memory runs out (board.c).
bool wits_begin_mission_search(think_t *think, const tasking_t *mission, const uint32_t *arguments);
// Whether nobody has joined or left since then.
bool wits_has_same_members(think_t *think);
// Does about `quota` units. It has ended when the dossier's stage is no longer WITS_MISSION_PLANNING, and then any plan
// is the schedule. False if memory runs out.
bool wits_go_on_searching(think_t *think, const uint32_t *arguments, uint32_t quota, uint32_t *work);
// For a dossier whose digest is right.
bool wits_is_sound_search(dossier_at_t at);

#endif
