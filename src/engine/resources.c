// The public functions of shared resources.
#include "wits/resources.h"

#include "base/float_mode.h"
#include "engine/engine.h"
#include "world/claims/resources.h"

static bool is_holder(rows_t rows, const share_t *wanted, bool has_key) {
    for (const share_t *share = rows.items; rows.count--; share++) {
        if (share->stage == SHARE_HELD &&
            (has_key ? queue_name(share) == queue_name(wanted) : share->resource == wanted->resource))
            return true;
    }
    return false;
}

wits_status wits_get_holders(wits_world *world, wits_id id, const wits_value *key, wits_agent *holders,
                             uint32_t capacity, uint32_t *count) {
    STRICT_FLOATS(wits_status, wits_get_holders(world, id, key, holders, capacity, count));
    wits_status status = check_usable(world);
    if (status) return status;
    if (!count || (capacity && !holders))
        return REFUSE(world, WITS_ERROR_ARGUMENT, "the holders or their count are null");
    *count = 0;
    const resource_t *resource =
        (const resource_t *)wits_expect_id(world, id, KIND_BIT(WITS_KIND_RESOURCE), "a resource");
    if (!resource) return WITS_ERROR_ARGUMENT;
    if (key && !resource->declared.type)
        return REFUSE(world, WITS_ERROR_ARGUMENT, "there is only one '%s', so it has no key", resource->declared.name);
    uint32_t words[2];
    if (key && (status = wits_import_named(world, &resource->declared, key, words)) != WITS_OK) return status;
    share_t wanted = wits_name_share(resource, key ? words : NULL);
    const state_t *state = &world->state;
    uint32_t table = resources_of(state->program)->table;
    for (uint32_t number = 0; number < state->count.blocks; number++) {
        const block_t *block = state->blocks.items[number];
        for (uint64_t lanes = block->alive; lanes; lanes &= lanes - 1) {
            if (!is_holder(wits_rows(block, lowest_bit(lanes), table), &wanted, key != NULL)) continue;
            if (*count < capacity) holders[*count] = agent_handle(block, number * LANES + lowest_bit(lanes));
            ++*count;
        }
    }
    return WITS_OK;
}
