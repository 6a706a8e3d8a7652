// Owning, measuring and copying the state of a world.
#include "world/state.h"

void wits_state_free(state_t *state) {
    const wits_allocator *allocator = &state->allocator;
    for (uint32_t i = 0; i < state->blocks.count; i++) {
        block_t *block = state->blocks.items[i];
        ARRAY_FREE(allocator, block->frames);
        ARRAY_FREE(allocator, block->pool);
        ARRAY_FREE(allocator, block->arguments);
        ARRAY_FREE(allocator, block->requests);
        ARRAY_FREE(allocator, block->mail);
        wits_release(allocator, block, state->block_bytes, 1);
    }
    for (uint32_t i = 0; i < state->host_blocks.count; i++) ARRAY_FREE(allocator, state->host_blocks.items[i].bytes);
    for (uint32_t i = 0; i < MAX_WORLD_TABLES; i++) ARRAY_FREE(allocator, state->tables[i]);
    ARRAY_FREE(allocator, state->blocks);
    ARRAY_FREE(allocator, state->host_blocks);
    wits_bump_free(&state->texts.bump);
}

bool wits_reserve_blocks(state_t *state, uint32_t count) {
    if (!ARRAY_RESERVE(&state->allocator, state->blocks, count)) return false;
    state->block_bytes = block_size(state->program);
    while (state->blocks.count < count) {
        block_t *block = wits_allocate_zeroed(&state->allocator, state->block_bytes, 1);
        if (!block) return false;
        state->blocks.items[state->blocks.count++] = block;
    }
    return true;
}

uint64_t wits_state_bytes(const state_t *state) {
    uint64_t bytes = state->blocks.capacity * sizeof(block_t *);
    for (uint32_t i = 0; i < MAX_WORLD_TABLES; i++) bytes += state->tables[i].capacity * sizeof(uint32_t);
    for (uint32_t i = 0; i < state->blocks.count; i++) {
        const block_t *block = state->blocks.items[i];
        bytes += block_size(state->program) + block->requests.capacity * sizeof(request_t) +
                 ((uint64_t)block->frames.capacity + block->pool.capacity + block->arguments.capacity +
                  block->mail.capacity) *
                     sizeof(uint32_t);
    }
    return bytes;
}

// ---- Host blocks

host_block_t *wits_find_host_block(const state_t *state, const char *name) {
    for (uint32_t i = 0; i < state->count.host_blocks; i++) {
        if (state->host_blocks.items[i].name == text_key(name)) return &state->host_blocks.items[i];
    }
    return NULL;
}

host_block_t *wits_size_host_block(state_t *state, const char *name, uint32_t version, size_t size) {
    host_block_t *block = wits_find_host_block(state, name);
    bool is_new = !block;
    if (is_new) {
        bool has_spare = state->count.host_blocks < state->host_blocks.count;
        if (wits_keep_text(state, name, NULL) ||
            (!has_spare && !ARRAY_PUSH(&state->allocator, state->host_blocks, (host_block_t){0})))
            return NULL;
        block = &state->host_blocks.items[state->count.host_blocks];
        block->name = text_key(name);
        block->bytes.count = 0;
    }
    if (!ARRAY_RESERVE(&state->allocator, block->bytes, MAX(size, 1))) return NULL;
    if (size > block->bytes.count) memset(block->bytes.items + block->bytes.count, 0, size - block->bytes.count);
    block->bytes.count = (uint32_t)size;
    block->version = version;
    state->count.host_blocks += is_new;
    return block;
}

// ---- Copying

#define COPY_ARRAY(to, from) \
    (copy_bytes((to).items, (from).items, (from).count * sizeof *(to).items), (to).count = (from).count)

static bool make_room(state_t *to, const state_t *from) {
    const wits_allocator *allocator = &to->allocator;
    if (!wits_reserve_blocks(to, from->count.blocks)) return false;
    for (uint32_t i = 0; i < from->count.blocks; i++) {
        block_t *a = to->blocks.items[i];
        const block_t *b = from->blocks.items[i];
        if (!ARRAY_RESERVE(allocator, a->frames, b->frames.count) ||
            !ARRAY_RESERVE(allocator, a->pool, b->pool.count) ||
            !ARRAY_RESERVE(allocator, a->arguments, b->arguments.count) ||
            !ARRAY_RESERVE(allocator, a->requests, b->requests.count))
            return false;
    }
    for (uint32_t i = 0; i < from->program->world_tables.count; i++) {
        if (!ARRAY_RESERVE(allocator, to->tables[i], from->tables[i].count)) return false;
    }
    for (uint32_t i = 0; i < from->texts.by_key.capacity; i++) {
        const map_entry_t *entry = &from->texts.by_key.entries[i];
        if (entry->value && wits_keep_text(to, entry->value, NULL)) return false;
    }
    while (to->host_blocks.count < from->count.host_blocks) {
        if (!ARRAY_PUSH(allocator, to->host_blocks, (host_block_t){0})) return false;
    }
    for (uint32_t i = 0; i < from->count.host_blocks; i++) {
        if (!ARRAY_RESERVE(allocator, to->host_blocks.items[i].bytes, from->host_blocks.items[i].bytes.count))
            return false;
    }
    return true;
}

bool wits_copy_state(state_t *to, const state_t *from) {
    if (!make_room(to, from)) return false;
    size_t plain = offsetof(block_t, requests_read), size = block_size(from->program);
    for (uint32_t i = 0; i < from->count.blocks; i++) {
        block_t *a = to->blocks.items[i];
        const block_t *b = from->blocks.items[i];
        memcpy((char *)a + plain, (const char *)b + plain, size - plain);
        COPY_ARRAY(a->frames, b->frames);
        COPY_ARRAY(a->pool, b->pool);
        COPY_ARRAY(a->arguments, b->arguments);
        COPY_ARRAY(a->requests, b->requests);
    }
    for (uint32_t i = 0; i < from->count.host_blocks; i++) {
        host_block_t *a = &to->host_blocks.items[i];
        const host_block_t *b = &from->host_blocks.items[i];
        a->name = b->name;
        a->version = b->version;
        COPY_ARRAY(a->bytes, b->bytes);
    }
    for (uint32_t i = 0; i < from->program->world_tables.count; i++) COPY_ARRAY(to->tables[i], from->tables[i]);
    to->count = from->count;
    to->seed = from->seed;
    to->steps = from->steps;
    to->time = from->time;
    return true;
}
