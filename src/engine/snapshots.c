// The hash, host blocks and snapshots.
#include "base/float_mode.h"
#include "engine/engine.h"

enum { MAX_HOST_BLOCK_BYTES = 1 << 30 };

struct wits_snapshot {
    state_t state;
};

wits_status wits_world_hash(wits_world *world, uint64_t *hash) {
    STRICT_FLOATS(wits_status, wits_world_hash(world, hash));
    wits_status status = check_usable(world);
    if (status) return status;
    if (!hash) return REFUSE(world, WITS_ERROR_ARGUMENT, "there is nowhere to put the hash");
    if ((status = wits_flush_parts(world)) != WITS_OK) return status;
    *hash = wits_hash_state(&world->state);
    return WITS_OK;
}

// ---- Host blocks

static wits_status find_host_block(wits_world *world, const char *name, void **bytes, host_block_t **block) {
    wits_status status = check_usable(world);
    if (status) return status;
    if (!name || !*name || !bytes)
        return REFUSE(world, WITS_ERROR_ARGUMENT, "a host block needs a name, and a place for its pointer");
    *block = wits_find_host_block(&world->state, name);
    return WITS_OK;
}

wits_status wits_host_block_resize(wits_world *world, const char *name, uint32_t version, uint64_t size, void **bytes) {
    STRICT_FLOATS(wits_status, wits_host_block_resize(world, name, version, size, bytes));
    host_block_t *block;
    wits_status status = find_host_block(world, name, bytes, &block);
    if (status) return status;
    if (size > MAX_HOST_BLOCK_BYTES || (!block && world->state.count.host_blocks == MAX_HOST_BLOCKS))
        return REFUSE(world, WITS_ERROR_LIMIT, "a world has at most %d host blocks, of 1 GiB each", MAX_HOST_BLOCKS);
    block = wits_size_host_block(&world->state, name, version, (size_t)size);
    if (!block) return REFUSE(world, WITS_ERROR_MEMORY, "out of memory");
    *bytes = block->bytes.items;
    return WITS_OK;
}

wits_status wits_host_block(wits_world *world, const char *name, uint32_t version, void **bytes, uint64_t *size) {
    STRICT_FLOATS(wits_status, wits_host_block(world, name, version, bytes, size));
    host_block_t *block;
    wits_status status = find_host_block(world, name, bytes, &block);
    if (status) return status;
    if (!block) return REFUSE(world, WITS_ERROR_NOT_FOUND, "there is no host block '%s'", name);
    if (block->version != version)
        return REFUSE(world, WITS_ERROR_VERSION, "the host block '%s' is of version %u, not %u", name, block->version,
                      version);
    *bytes = block->bytes.items;
    if (size) *size = block->bytes.count;
    return WITS_OK;
}

// ---- Snapshots

static wits_status check_program(wits_world *world, const wits_snapshot *snapshot) {
    if (snapshot->state.program == world->state.program) return WITS_OK;
    return REFUSE(world, WITS_ERROR_ARGUMENT, "the snapshot is of another program");
}

wits_status wits_snapshot_take(wits_world *world, wits_snapshot **out) {
    STRICT_FLOATS(wits_status, wits_snapshot_take(world, out));
    wits_status status = check_usable(world);
    if (status) return status;
    if (!out) return REFUSE(world, WITS_ERROR_ARGUMENT, "there is nowhere to put the snapshot");
    if (*out && (status = check_program(world, *out)) != WITS_OK) return status;
    if ((status = wits_flush_parts(world)) != WITS_OK) return status;
    wits_snapshot *snapshot = *out ? *out : NEW(&world->state.allocator, wits_snapshot, 1);
    if (snapshot && !*out) snapshot->state = (state_t){world->state.program, world->state.allocator, .seed = 0};
    if (snapshot && wits_copy_state(&snapshot->state, &world->state)) {
        *out = snapshot;
        return WITS_OK;
    }
    if (!*out) wits_snapshot_destroy(snapshot);
    return REFUSE(world, WITS_ERROR_MEMORY, "out of memory");
}

wits_status wits_snapshot_restore(wits_world *world, const wits_snapshot *snapshot) {
    STRICT_FLOATS(wits_status, wits_snapshot_restore(world, snapshot));
    wits_status status = check_idle(world);
    if (!status)
        status = snapshot ? check_program(world, snapshot) : REFUSE(world, WITS_ERROR_ARGUMENT, "the snapshot is null");
    if (!status) status = wits_admit_state(world, &snapshot->state, false);
    if (status) return status;
    if (!wits_copy_state(&world->state, &snapshot->state)) return REFUSE(world, WITS_ERROR_MEMORY, "out of memory");
    world->damaged = false;
    world->jumps++;
    if (world->recorder) wits_record_jump(world, false);
    return WITS_OK;
}

void wits_snapshot_destroy(wits_snapshot *snapshot) {
    STRICT_FLOATS_VOID(wits_snapshot_destroy(snapshot));
    if (!snapshot) return;
    wits_allocator allocator = snapshot->state.allocator;
    wits_state_free(&snapshot->state);
    RELEASE(&allocator, snapshot, 1);
}
