// Composites that the host defines.
#ifndef WITS_MIND_HOST_HOST_H
#define WITS_MIND_HOST_HOST_H

#include "world/actions.h"

enum { MAX_CHILD_TICKS = 100000 };

extern const system_t wits_host_system;
extern const declaration_kind_t wits_composite_kind;
extern const phrasing_t wits_hosted_phrasing;
extern const table_t wits_composite_table;

// A use of a composite.
typedef struct composite_t {
    const action_call_t *call;
    uint32_t child_count;
    uint32_t table; // of the memories
} composite_t;

// How a kind of node lets the host's function run its children.
typedef struct driver_t {
    wits_outcome (*tick)(void *context, uint32_t child);
    void (*halt)(void *context, uint32_t child);
    wits_outcome greatest; // of the outcomes that the function may give
} driver_t;

// Calls the host's function, with the two words of `state`. The caller halts the children that are left.
wits_outcome wits_call_composite(think_t *think, const node_t *node, const composite_t *composite, wits_phase phase,
                                 uint32_t *state, const driver_t *driver, void *context);

// Checks the call, and gives the statements of its block.
composite_t wits_check_composite(builder_t *builder, const symbol_t *symbol, const term_t *call,
                                 const statement_t **statements);
// For a draft that has its children, and no fields yet.
void wits_depend_on_composite(draft_t *draft, const composite_t *composite);

// Stands in for a composite where there is no host: in `wits test` and `wits tick`.
wits_outcome wits_run_as_sequence(void *context, wits_call *call);

#endif
