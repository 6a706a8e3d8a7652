// Claims on positions. Each is a ball, and those of two agents never overlap.
#ifndef WITS_SPACE_CLAIMS_POSITIONS_H
#define WITS_SPACE_CLAIMS_POSITIONS_H

#include "wits/claims.h"
#include "world/claims/claims.h"

extern const system_t wits_positions_system;

// For the `survey` of a system whose nodes claim; all else here needs it, unless it says otherwise. It adds `radius`
// and `patience` to the block of parameters `positioning`, which is null if the author's own name hides it.
void wits_need_claims(compiler_t *compiler, const symbol_t *positioning, const variable_t *position);

// ---- In a tick, or in a job's slice

float wits_claim_radius(const think_t *think);
// Whether the agent could not have had the point when the step began, and if so because of whom. `rival` may be null.
bool wits_is_position_taken(const think_t *think, wits_vec3 point, wits_entity *rival);

// ---- For a node

enum { MAX_CHOICES = 32 };

// Bids for the points, best first, of which there are 1 to MAX_CHOICES. It commits, and returns WITS_RUNNING.
wits_outcome wits_claim_position(think_t *think, const node_t *node, const wits_vec3 *points, uint32_t count);
bool wits_is_claiming(think_t *think, const node_t *node);
// In each later tick. On success the agent holds the point of that rank, in place of any other. On failure all were
// lost, and it holds what it did. Either ends the bid, and is explained.
wits_outcome wits_await_position(think_t *think, const node_t *node, uint32_t *rank, wits_vec3 *point);
// When the node is halted, with or without a bid.
void wits_withdraw_claim(think_t *think, const node_t *node);
// Says so if the node no longer has the point that was lent to it.
void wits_explain_loan(think_t *think, const node_t *node, const uint32_t *point);

// ---- For anyone, with any program

// Null if nothing in the program claims.
const ledger_t *wits_position_ledger(const wits_program *program);
// Whether the seat has an agent that holds a position.
bool wits_claim_at(const state_t *state, uint32_t index, wits_claim *claim);
// What the game has blocked: rows of wits_claim.
rows_t wits_blocked_places(const state_t *state);
// False, with nothing changed, if memory runs out.
bool wits_set_blocked_places(state_t *state, const wits_claim *claims, uint32_t count);

#endif
