// Shared resources: who holds one. docs/resources.md is the manual. wits_find gives an id, with WITS_KIND_RESOURCE.
#ifndef WITS_RESOURCES_H
#define WITS_RESOURCES_H

#include "wits.h"

#ifdef __cplusplus
extern "C" {
#endif

// Writes the first `capacity` holders, in agent order, and how many there are in all. `key` says which of a resource
// that is declared `per` something; null is any. An agent that holds several is given once.
WITS_API wits_status wits_get_holders(wits_world *world, wits_id resource, const wits_value *key, wits_agent *holders,
                                      uint32_t capacity, uint32_t *count);

#ifdef __cplusplus
}
#endif

#endif
