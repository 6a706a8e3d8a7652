// Tactics: branches of a tree that several agents run together, each in a role. docs/tactics.md is the manual.
#ifndef WITS_TEAM_TACTICS_TACTICS_H
#define WITS_TEAM_TACTICS_TACTICS_H

#include "world/builder.h"

extern const system_t wits_tactics_system;

// As if the dispatcher's block said `manages tactics`. Call it before any character is emitted.
void wits_manage_tactics(compiler_t *compiler, const character_t *dispatcher);

// The names of the tactic that the agent is in, and of its role. False if it is in none.
bool wits_role_of(const state_t *state, uint32_t index, const char **tactic, const char **role);

#endif
