// Shared resources: things that only so many agents may hold at once. docs/resources.md is the manual.
//
// All the state is in the agents' own rows, one for each resource that a running node waits for or holds, so whatever
// ends the node frees it. The queues are worked out from those rows, outside the parallel phases.
#ifndef WITS_WORLD_CLAIMS_RESOURCES_H
#define WITS_WORLD_CLAIMS_RESOURCES_H

#include "world/claims/claims.h"

extern const system_t wits_resources_system;

typedef struct resource_t {
    declared_t declared;    // its type is that of its key, or null
    const expr_t *capacity; // only while compiling
    uint64_t name;
    phrasing_t held, shared, promised, asked, granted;
} resource_t;

// The program's part, if it declares a resource.
typedef struct resources_t {
    uint32_t table;
    const variable_t *signal; // raised for everyone when a queue may have changed
} resources_t;

enum { SHARE_WAITING, SHARE_TRYING, SHARE_HELD, SHARE_REFUSED };

// A row. Those of one node lie side by side, and are granted together.
typedef struct share_t {
    uint64_t node, resource;
    wits_entity entity; // the key, if it is one: kept apart so that a load can remap it
    uint64_t key;
    uint64_t step; // in which it was asked for
    int32_t capacity;
    uint32_t stage;
} share_t;

// One resource, for one key, as it stood when claims were last settled.
typedef struct share_queue_t {
    uint64_t name; // zero in a free slot
    uint32_t holders, waiters;
    uint32_t holder, waiter; // the seat of one holder, and of the first waiter
} share_queue_t;

static inline const resources_t *resources_of(const wits_program *program) {
    return program->parts[row_of(program, &wits_resources_system)];
}

static inline uint64_t queue_name(const share_t *share) {
    return hash_word(hash_word(share->resource, share->entity), share->key) | 1;
}

static inline bool queue_has_room(share_queue_t queue, const share_t *share) {
    return (int64_t)queue.holders + queue.waiters < share->capacity;
}

// ---- resources.c

extern const declaration_kind_t wits_resource_kind;

// Null, with an error, if the term (a name or a call) names none.
const resource_t *wits_find_resource(checker_t *checker, const term_t *name);
// With only its resource and its key set. `key` is null if the resource has none.
share_t wits_name_share(const resource_t *resource, const uint32_t *key);

// ---- queues.c

// Agents may call this as they think. All zero if nobody holds it or waits for it.
share_queue_t wits_queue_for(const wits_world *world, const share_t *share);
// The same, less what that agent held or waited for, which it may have given up since.
share_queue_t wits_queue_without(const wits_world *world, const share_t *share, uint32_t index);

#endif
