// Stimuli: telling agents that something has happened. The source declares each, as in `stimulus shot_at(by: entity)`,
// and says in a character how to react. wits_find gives its id, with WITS_KIND_STIMULUS.
#ifndef WITS_STIMULUS_H
#define WITS_STIMULUS_H

#include "wits.h"

#ifdef __cplusplus
extern "C" {
#endif

// Gives the stimulus to each of the agents, who notice it in the next step. It takes the place of any earlier one of
// its kind, and is hashed, saved and rolled back with the world.
//
// The arguments are in the declared order, and those at the end that have defaults may be left out. If one does not
// fit, nothing is sent. An agent with a stale handle is skipped and WITS_ERROR_STALE returned, and the others still get
// it.
WITS_API wits_status wits_stimulate(wits_world *world, wits_id stimulus, const wits_agent *agents, uint32_t count,
                                    const wits_value *arguments, uint32_t argument_count);

#ifdef __cplusplus
}
#endif
#endif
