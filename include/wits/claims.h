// Claims: the positions that agents hold, and the places that the game keeps them from. docs/queries.md is the manual.
#ifndef WITS_CLAIMS_H
#define WITS_CLAIMS_H

#include "wits.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wits_claim {
    wits_entity entity; // whose it is; `why` names it
    wits_vec3 position;
    float radius; // in meters; zero when there is no claim
} wits_claim;

// What agents[i] holds. `stride` is sizeof(wits_claim). A stale handle's claim is zero and its status is returned, and
// the others are still written.
WITS_API wits_status wits_get_claims(wits_world *world, const wits_agent *agents, wits_claim *claims, uint32_t stride,
                                     uint32_t count);

enum { WITS_MAX_BLOCKED_PLACES = 64 };

// The game's own claims, such as where the player stands, in place of those that it gave before. No agent is granted a
// position that overlaps one, but an agent keeps what it holds. They are state.
WITS_API wits_status wits_block_places(wits_world *world, const wits_claim *claims, uint32_t stride, uint32_t count);

#ifdef __cplusplus
}
#endif

#endif
