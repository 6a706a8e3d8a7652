// The state hash. It walks logical values by their descriptions, so it is blind to derived state, to where things are
// in memory, and to words that nothing is using.
#include "world/node.h"

typedef struct digest_t {
    uint64_t hash;
    const uint32_t *frames, *slots;
} digest_t;

static void add(digest_t *digest, uint64_t word) {
    digest->hash = hash_word(digest->hash, word);
}

static void add_words(digest_t *digest, const uint32_t *words, uint32_t count) {
    digest->hash = wits_hash_bytes(digest->hash, words, count * sizeof *words);
}

static void add_node(void *context, const node_t *node) {
    digest_t *digest = context;
    add(digest, node->info->identity);
    for (const field_t *field = node->info->fields; field < node->info->fields + node->info->field_count; field++) {
        // A running child adds itself.
        if (!is_child(field))
            add_words(digest, (field->role == FIELD_TICKET ? digest->slots : digest->frames) + field->offset,
                      field->type->words);
    }
}

static void add_table(digest_t *digest, const table_t *table, rows_t rows) {
    if (!rows.count) return;
    digest->hash = hash_text(digest->hash, table->name);
    for (size_t row = 0; row < rows.count; row++) {
        for (const field_t *field = table->fields; field < table->fields + table->field_count; field++)
            add_words(digest, (const uint32_t *)rows.items + row * table->row_words + field->offset,
                      field->type->words);
    }
}

static void add_agent(digest_t *digest, const state_t *state, const block_t *block, uint32_t lane) {
    const wits_program *program = state->program;
    const character_t *character = character_at(state, block, lane);
    digest->hash = hash_text(digest->hash, character->declared.name);
    for (uint32_t i = 0; i < program->variables.count; i++) {
        const variable_t *variable = program->variables.items[i];
        for (size_t word = 0; !variable->is_derived && word < variable->declared.type->words; word++)
            add(digest, block->columns[(variable->place + word) * LANES + lane]);
    }
    if (block->running & lane_bit(lane)) {
        digest->frames = frames_at(block, lane);
        digest->slots = digest->frames + character->tree->frame_words;
        wits_walk_running(state, block, lane, (walk_t){add_node, digest});
    }
    for (uint32_t i = 0; i < program->tables.count; i++)
        add_table(digest, program->tables.items[i], wits_rows(block, lane, i));
}

static void add_block(digest_t *digest, const state_t *state, const block_t *block) {
    add(digest, block->retired);
    for (uint32_t lane = 0; lane < LANES; lane++) {
        add(digest, (uint64_t)block->generations[lane] << 32 | block->seats[lane].serial);
        if ((block->alive | block->retired) & lane_bit(lane)) add(digest, block->seats[lane].entity);
        if (block->alive & lane_bit(lane)) add_agent(digest, state, block, lane);
    }
    for (uint32_t i = block->requests_read; i < block->requests.count; i++) {
        request_t request = block->requests.items[i];
        if (request.kind == WITS_REQUEST_RESUME) continue; // only a reminder, so a loaded world equals the saved one
        const action_t *action = state->program->actions.items[request.action];
        digest->hash = hash_text(digest->hash, action->declared.name);
        add(digest, (uint64_t)request.serial << 32 | (uint32_t)request.lane << 8 | request.kind);
        if (action->argument_words && carries_arguments(request))
            add_words(digest, block->arguments.items + request.arguments, action->argument_words);
    }
}

uint64_t wits_hash_state(const state_t *state) {
    digest_t digest = {0};
    add(&digest, state->seed);
    add(&digest, state->steps);
    add(&digest, (uint64_t)state->time);
    for (uint32_t i = 0; i < state->count.blocks; i++) add_block(&digest, state, state->blocks.items[i]);
    for (uint32_t i = 0; i < state->program->world_tables.count; i++)
        add_table(&digest, state->program->world_tables.items[i], world_rows(state, i));
    for (uint32_t i = 0; i < state->count.host_blocks; i++) {
        const host_block_t *block = &state->host_blocks.items[i];
        add(&digest, hash_word(block->name, block->version));
        digest.hash = wits_hash_bytes(digest.hash, block->bytes.items, block->bytes.count);
    }
    return digest.hash;
}
