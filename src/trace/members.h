// Recording values that may be members. A member means nothing outside its roster, so it is recorded as its entity.
#ifndef WITS_TRACE_MEMBERS_H
#define WITS_TRACE_MEMBERS_H

#include "world/codec.h"

void wits_put_own_type(buffer_t *buffer, const type_t *type);
// A value that the agent of that index holds.
void wits_put_own_value(buffer_t *buffer, const state_t *state, uint32_t index, const type_t *type,
                        const uint32_t *words);

#endif
