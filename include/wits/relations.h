// Relations: the rows that an agent holds. The source declares each, as in `relation weapon(kind: gun, range: float)`.
// wits_find gives its id, with WITS_KIND_RELATION, and wits_inspect its columns, as arguments. See docs/relations.md.
#ifndef WITS_RELATIONS_H
#define WITS_RELATIONS_H

#include "wits.h"

#ifdef __cplusplus
extern "C" {
#endif

// Gives each agent new rows in place of those that it had. Agent i gets row_counts[i] of them. `values` has a value for
// each column, row after row and agent after agent. A row that is repeated counts once, and an agent whose rows stay
// the same is not woken.
//
// If a value does not fit, a count is past the limit or a daemon keeps the relation, nothing is changed. An agent with
// a stale handle is skipped and WITS_ERROR_STALE returned, and the others still get theirs.
WITS_API wits_status wits_set_rows(wits_world *world, wits_id relation, const wits_agent *agents,
                                   const uint32_t *row_counts, uint32_t count, const wits_value *values);

// Likewise, but gives all of the agents the same `row_count` rows, which is several times as quick.
WITS_API wits_status wits_set_same_rows(wits_world *world, wits_id relation, const wits_agent *agents, uint32_t count,
                                        const wits_value *values, uint32_t row_count);

// Sets `*row_count` to how many rows the agent has, and writes the first of them in the same way. `values` has room for
// `capacity` rows, and may be null if that is zero. A text lasts until the next load or reload.
WITS_API wits_status wits_get_rows(wits_world *world, wits_id relation, wits_agent agent, wits_value *values,
                                   uint32_t capacity, uint32_t *row_count);

#ifdef __cplusplus
}
#endif
#endif
