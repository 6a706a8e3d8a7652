// Writing a save.
#include "base/format.h"
#include "base/status.h"
#include "lang/lexer.h"
#include "save/save.h"

// A node is described where it first runs, and afterwards named by its number.
typedef struct saver_t {
    const state_t *state;
    buffer_t *out;
    bump_t bump;
    map_t numbers; // by a hash of the node's address
    uint32_t node_count;
    const uint32_t *frames, *slots;
} saver_t;

static void put_fields(buffer_t *out, const field_t *fields, uint32_t count) {
    put_number(out, count);
    for (uint32_t i = 0; i < count; i++) {
        put_text(out, fields[i].name);
        put_number(out, fields[i].role);
        wits_put_type(out, fields[i].type);
    }
}

static void put_variables(buffer_t *out, variable_t *const *variables, uint32_t count) {
    uint32_t saved = 0;
    for (uint32_t i = 0; i < count; i++) saved += !variables[i]->is_derived;
    put_number(out, saved);
    for (uint32_t i = 0; i < count; i++) {
        if (variables[i]->is_derived) continue;
        put_text(out, variables[i]->declared.name);
        wits_put_type(out, variables[i]->declared.type);
    }
}

// Nearly every program has the table of morphs, which is as wide as all its parameters and mostly empty.
static bool needs_fields(const state_t *state, uint32_t table) {
    bool is_morphing = false;
    if (table != state->program->morph_table) return is_saved_as_rows(state->program, table);
    for (uint32_t i = 0; i < state->count.blocks; i++) is_morphing |= state->blocks.items[i]->morphing != 0;
    return is_morphing;
}

static void put_declarations(buffer_t *out, const state_t *state) {
    const wits_program *program = state->program;
    put_number(out, program->characters.count);
    for (uint32_t i = 0; i < program->characters.count; i++) {
        const character_t *character = program->characters.items[i];
        put_text(out, character->declared.name);
        put_number(out, character->parent ? character->parent->index + 1 : 0);
        put_number(out, character->tree ? character->tree->nodes->info->place->number : 0);
    }
    put_variables(out, program->variables.items, program->variables.count);
    put_variables(out, program->parameters.items, program->parameters.count);
    put_number(out, program->actions.count);
    for (uint32_t i = 0; i < program->actions.count; i++) {
        const signature_t *signature = &program->actions.items[i]->signature;
        put_text(out, program->actions.items[i]->declared.name);
        put_number(out, signature->count);
        for (uint32_t k = 0; k < signature->count; k++) {
            put_text(out, signature->parameters[k].name);
            put_number(out, FIELD_VALUE);
            wits_put_type(out, signature->parameters[k].type);
        }
    }
    put_number(out, program->tables.count);
    for (uint32_t i = 0; i < program->tables.count; i++) {
        const table_t *table = program->tables.items[i];
        put_text(out, table->name);
        put_fields(out, table->fields, needs_fields(state, i) ? table->field_count : 0);
    }
    uint32_t unlabeled = 0;
    for (uint32_t i = 0; i < program->places.count; i++) unlabeled += program->places.items[i]->rank != 0;
    put_number(out, unlabeled);
    for (uint32_t i = 0, root = 0; i < program->places.count; i++) {
        const place_t *place = program->places.items[i];
        if (!place->parent) root = i;
        if (!place->rank) continue;
        put_little(out, wording_key(root, place->identity), 8);
        put_little(out, place->wording.head, 8);
        put_little(out, place->wording.whole, 8);
    }
}

// ---- Running nodes

// It is for the report of a load. A long one loses its beginning, or a deep tree's paths would outweigh all else.
static void put_path(buffer_t *out, const place_t *place) {
    enum { LONG_PATH = 160, STEP = MAX_NAME_BYTES + 16 };
    char text[LONG_PATH + STEP + 4], *end = text + sizeof text - 1, *at = end;
    *end = 0;
    for (; place && end - at < LONG_PATH; place = place->under) {
        if (at != end) *--at = '.';
        for (uint32_t rank = place->rank > 1 ? place->rank : 0; rank; rank /= 10) *--at = (char)('0' + rank % 10);
        if (place->rank > 1) *--at = '#';
        size_t length = MIN(strlen(place->name), MAX_NAME_BYTES);
        copy_bytes(at -= length, place->name, length);
    }
    if (place) memset(at -= 3, '.', 3);
    put_text(out, at);
}

static void put_node_number(saver_t *saver, const node_info_t *info) {
    uint32_t *number = wits_map_get(&saver->numbers, address_key(info));
    put_number(saver->out, number ? *number : ++saver->node_count);
    if (number) return;
    wits_map_put(&saver->bump, &saver->numbers, address_key(info),
                 wits_bump_copy(&saver->bump, &saver->node_count, 1, sizeof *number));
    put_little(saver->out, info->identity, 8);
    put_little(saver->out, info->place->identity, 8);
    put_little(saver->out, info->fingerprint, 8);
    put_text(saver->out, info->runner->name);
    put_path(saver->out, info->place);
    put_number(saver->out, info->action ? info->action->index + 1 : 0);
    put_fields(saver->out, info->fields, info->field_count);
}

uint64_t wits_identity_before(const node_t *node, uint32_t offset, const node_t **before) {
    if (offset <= 1) return 0;
    if (!*before || *before >= node + offset) *before = node + 1;
    while (*before + (*before)->size < node + offset) *before += (*before)->size;
    return (*before)->info->place->identity;
}

// With the sibling before it, so that if the child is edited away, its parent can go on from the same place.
static void put_child(buffer_t *out, const node_t *node, uint32_t offset, const node_t **before) {
    put_little(out, offset ? node[offset].info->place->identity : 0, 8);
    if (offset) put_little(out, wits_identity_before(node, offset, before), 8);
}

static void put_node(void *context, const node_t *node) {
    saver_t *saver = context;
    const node_t *before = NULL;
    put_node_number(saver, node->info);
    for (const field_t *field = node->info->fields; field < node->info->fields + node->info->field_count; field++) {
        if (is_child(field))
            put_child(saver->out, node, saver->frames[field->offset], &before);
        else
            wits_put_value(saver->out, saver->state, field->type,
                           (field->role == FIELD_TICKET ? saver->slots : saver->frames) + field->offset);
    }
}

// ---- Agents

static void put_values(saver_t *saver, const block_t *block, uint32_t lane) {
    const wits_program *program = saver->state->program;
    for (uint32_t i = 0; i < program->variables.count; i++) {
        const variable_t *variable = program->variables.items[i];
        uint32_t words[MAX_VALUE_WORDS];
        read_variable(block, lane, variable, words);
        if (!variable->is_derived) wits_put_value(saver->out, saver->state, variable->declared.type, words);
    }
    const uint32_t *row = block->tuned & lane_bit(lane) ? wits_rows(block, lane, program->tuning_table).items : NULL;
    for (uint32_t i = 0; row && i < program->parameters.count; i++) {
        const variable_t *parameter = program->parameters.items[i];
        if (!row[tuning_offset(parameter)]) continue;
        put_number(saver->out, i + 1);
        wits_put_value(saver->out, saver->state, parameter->declared.type, row + tuning_offset(parameter) + 1);
    }
    put_number(saver->out, 0);
}

static void put_rows(saver_t *saver, const table_t *table, rows_t rows) {
    put_number(saver->out, rows.count);
    for (size_t row = 0; row < rows.count; row++) {
        uint32_t words[MAX_VALUE_WORDS]; // a copy, as the row may have been written as a struct
        for (const field_t *field = table->fields; field < table->fields + table->field_count; field++) {
            memcpy(words, (const uint32_t *)rows.items + row * table->row_words + field->offset,
                   field->type->words * sizeof *words);
            wits_put_value(saver->out, saver->state, field->type, words);
        }
    }
}

static void put_agent(saver_t *saver, const block_t *block, uint32_t lane) {
    const state_t *state = saver->state;
    const character_t *character = character_at(state, block, lane);
    put_number(saver->out, character->index);
    put_values(saver, block, lane);
    saver->frames = frames_at(block, lane);
    saver->slots = saver->frames + (character->tree ? character->tree->frame_words : 0);
    wits_walk_running(state, block, lane, (walk_t){put_node, saver});
    put_number(saver->out, 0);
    for (uint32_t i = 0; i < state->program->tables.count; i++)
        put_rows(saver, state->program->tables.items[i],
                 is_saved_as_rows(state->program, i) ? wits_rows(block, lane, i) : (rows_t){0});
}

static void put_block(saver_t *saver, const block_t *block) {
    buffer_t *out = saver->out;
    put_number(out, block->retired);
    put_number(out, block->requests.count - block->requests_read);
    for (uint32_t i = block->requests_read; i < block->requests.count; i++) {
        request_t request = block->requests.items[i];
        const action_t *action = saver->state->program->actions.items[request.action];
        put_number(out, request.lane);
        put_number(out, request.kind);
        put_number(out, request.action);
        put_number(out, request.serial);
        if (action->argument_words && carries_arguments(request))
            wits_put_arguments(out, saver->state, action, block->arguments.items + request.arguments);
    }
    for (uint32_t lane = 0; lane < LANES; lane++) {
        put_number(out, block->generations[lane]);
        put_number(out, block->seats[lane].serial);
        if ((block->alive | block->retired) & lane_bit(lane)) put_number(out, block->seats[lane].entity);
        if (block->alive & lane_bit(lane)) put_agent(saver, block, lane);
    }
}

static void put_world(saver_t *saver) {
    const state_t *state = saver->state;
    buffer_t *out = saver->out;
    put_bytes(out, (uint8_t[PREAMBLE_SIZE]){0}, PREAMBLE_SIZE);
    put_number(out, state->seed);
    put_number(out, state->steps);
    put_number(out, (uint64_t)state->time);
    put_number(out, state->count.host_blocks);
    for (uint32_t i = 0; i < state->count.host_blocks; i++) {
        const host_block_t *block = &state->host_blocks.items[i];
        put_text(out, wits_text_of(state, block->name));
        put_number(out, block->version);
        put_sized(out, block->bytes.items, block->bytes.count);
    }
    put_declarations(out, state);
    put_number(out, state->count.blocks);
    for (uint32_t i = 0; i < state->count.blocks; i++) put_block(saver, state->blocks.items[i]);
    put_number(out, state->program->world_tables.count);
    for (uint32_t i = 0; i < state->program->world_tables.count; i++) {
        const table_t *table = state->program->world_tables.items[i];
        put_text(out, table->name);
        put_fields(out, table->fields, table->field_count);
        put_rows(saver, table, world_rows(state, i));
    }
    put_little(out, 0, CHECKSUM_SIZE);
    if (!out->failed) wits_seal(out->bytes.items, out->bytes.count, FORMAT_SAVE);
}

static bool try_saving(saver_t *saver) {
    jmp_buf escape;
    saver->bump = (bump_t){.allocator = &saver->state->allocator, .escape = &escape};
    if (setjmp(escape)) return false;
    put_world(saver);
    return true;
}

wits_status wits_write_save(const state_t *state, buffer_t *buffer, wits_error *error) {
    saver_t saver = {state, .out = buffer};
    if (!try_saving(&saver)) buffer->failed = true;
    wits_bump_free(&saver.bump);
    if (buffer->is_too_long || buffer->bytes.count > INT32_MAX)
        return FAIL(error, WITS_ERROR_LIMIT, "a save must be smaller than 2 GiB, with its host blocks");
    return buffer->failed ? FAIL(error, WITS_ERROR_MEMORY, "out of memory") : WITS_OK;
}
