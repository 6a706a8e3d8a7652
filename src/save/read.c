// Reading a save into a state. The checksum catches accidents, but nothing here leans on it.
#include "base/float_mode.h"
#include "base/format.h"
#include "base/status.h"
#include "save/loader.h"
#include "world/mail/mail.h"
#include "world/morph.h"
#include "world/outbox.h"
#include "world/slices/job.h"
#include "world/slices/slices.h"

static void must(loader_t *loader, bool had_memory) {
    if (!had_memory) longjmp(loader->escape, 1);
}

void wits_remark(loader_t *loader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = wits_bump_format_list(&loader->passing, format, arguments);
    va_end(arguments);
    remark_t *remark = wits_map_get(&loader->remarks_by_text, hash_text(0, text));
    if (!remark) {
        remark = wits_bump_copy(&loader->bump, &(remark_t){wits_bump_format(&loader->bump, "%s", text), 0, NONE}, 1,
                                sizeof *remark);
        wits_map_put(&loader->bump, &loader->remarks_by_text, hash_text(0, text), remark);
        BUMP_PUSH(&loader->bump, loader->remarks, remark);
    }
    remark->count += remark->last_agent != loader->agent;
    remark->last_agent = loader->agent;
}

// ---- Values

static wits_entity remap(const loader_t *loader, wits_entity entity) {
    const wits_load_desc *desc = &loader->load->desc;
    if (entity && desc->remap) IN_HOST_MODE(entity = desc->remap(desc->context, entity));
    return entity;
}

static void adapt(const loader_t *loader, const type_t *type, wits_value *value) {
    if (value->type == WITS_TYPE_INT && type == FLOAT_TYPE)
        *value = (wits_value){WITS_TYPE_FLOAT, .number = (float)value->integer};
    if (value->type == WITS_TYPE_ENUM) value->integer = WITS_BY_NAME;
    if (value->type == WITS_TYPE_ENTITY) value->entity = remap(loader, value->entity);
    for (uint32_t i = 0; type->item && i < value->count; i++) adapt(loader, type->item, (wits_value *)&value->items[i]);
}

bool wits_convert_value(loader_t *loader, const type_t *type, wits_value value, uint32_t *words) {
    if (type == &wits_bits_type) {
        store_wide(words, value.entity);
        return value.type == WITS_TYPE_NONE;
    }
    adapt(loader, type, &value);
    // A text from the old source may be past what a host can write.
    if (value.type == WITS_TYPE_TEXT) must(loader, !wits_keep_text(loader->state, value.text, NULL));
    wits_status status = wits_import_value(loader->state, loader->state, type, &value, words, NULL);
    must(loader, status != WITS_ERROR_MEMORY);
    return !status;
}

// What the source calls a variable or a field. Null for the engine's own, whose names have spaces.
static const char *name_in_source(const char *name, const type_t *type) {
    if (!strncmp(name, "my ", 3)) name += 3; // a memory per prop
    return type == &wits_bits_type || strchr(name, ' ') ? NULL : name;
}

// False if the variable is gone, or the value no longer fits it.
static bool read_variable_value(loader_t *loader, const saved_variable_t *saved, uint32_t *words) {
    wits_value value = wits_read_value(&loader->reader, saved->type, &loader->passing);
    if (loader->reader.failed) return false;
    if (!saved->now) {
        if (name_in_source(saved->name, saved->type))
            wits_remark(loader, "'%s' is gone, and its value was dropped", saved->name);
        return false;
    }
    const type_t *type = saved->now->declared.type;
    if (type->item && value.count > type->count) {
        wits_remark(loader, "'%s' has room for fewer items, and lost its last ones", saved->name);
        value.count = type->count;
    }
    if (wits_convert_value(loader, type, value, words)) return true;
    wits_remark(loader, "'%s' had a value that does not fit %s, and starts afresh", saved->name, type->name);
    return false;
}

// ---- Agents

// Reads a row, or an action's arguments, into the fields of the same names. The others are left as they are. If there
// is a preset, a value that does not fit gives way to it.
static bool read_fields(loader_t *loader, const saved_layout_t *saved, const field_t *fields, uint32_t count,
                        uint32_t *words, const uint32_t *preset) {
    bool fits = true;
    for (uint32_t i = 0; i < saved->count; i++) {
        wits_value value = wits_read_value(&loader->reader, saved->fields[i].type, &loader->passing);
        bool is_in_place = i < count && !strcmp(fields[i].name, saved->fields[i].name); // as nearly all are
        for (uint32_t k = is_in_place ? i : 0; k < (is_in_place ? i + 1 : count) && !loader->reader.failed; k++) {
            const field_t *field = &fields[k];
            if (strcmp(field->name, saved->fields[i].name) != 0 ||
                wits_convert_value(loader, field->type, value, words + field->offset))
                continue;
            fits &= preset != NULL;
            if (!preset) continue;
            copy_words(words + field->offset, preset + field->offset, field->type->words);
            const char *name = name_in_source(field->name, field->type);
            wits_remark(loader, "'%s' in '%s' had a value that does not fit %s, and starts afresh",
                        name ? name : field->name, saved->name, field->type->name);
        }
    }
    return fits && !loader->reader.failed;
}

// A row with no fields takes no bytes, so the bytes that are left would allow as many again for each table.
static uint32_t read_row_count(loader_t *loader) {
    uint32_t count = read_below(&loader->reader, loader->reader.size - loader->row_count);
    loader->row_count += count;
    return count;
}

static void remark_on_lost_fields(loader_t *loader, const saved_layout_t *saved, const table_t *table) {
    for (uint32_t i = 0; i < saved->count; i++) {
        const field_t *field = &saved->fields[i];
        bool is_kept = i < table->field_count && !strcmp(table->fields[i].name, field->name); // as nearly all are
        for (uint32_t k = 0; !is_kept && k < table->field_count; k++)
            is_kept = !strcmp(table->fields[k].name, field->name);
        const char *name = is_kept ? NULL : name_in_source(field->name, field->type);
        if (name) wits_remark(loader, "'%s' in '%s' is gone, and its values were dropped", name, saved->name);
    }
}

// `think` is null for an agent that is being dropped.
static void read_table(loader_t *loader, think_t *think, const saved_layout_t *saved) {
    const wits_program *program = loader->state->program;
    uint32_t number = loader->table_numbers[saved - loader->tables], count = read_row_count(loader);
    bool known = think && number < program->tables.count && is_saved_as_rows(program, number);
    const table_t *table = known ? program->tables.items[number] : &(table_t){.fields = saved->fields};
    if (known && count) remark_on_lost_fields(loader, saved, table);
    for (uint32_t row = 0; row < count && !loader->reader.failed; row++) {
        uint32_t *words = BUMP_NEW(&loader->passing, uint32_t, table->row_words);
        if (table->preset) copy_words(words, table->preset, table->row_words);
        bool fits = read_fields(loader, saved, table->fields, table->field_count, words, table->preset) && known;
        for (const field_t *field = table->fields; fits && field < table->fields + table->field_count; field++) {
            if (field->role == FIELD_VALUE) continue;
            const node_t *node =
                wits_node_now(loader, load_wide(words + field->offset), field->role == FIELD_RUNNING_NODE);
            fits = node != NULL;
            if (node) store_wide(words + field->offset, node->info->identity);
        }
        void *kept = fits ? add_row(think, number) : NULL;
        if (kept) memcpy(kept, words, table->row_words * sizeof *words);
        if (!fits && think)
            wits_remark(loader, "what was remembered for a statement or declaration that is gone was dropped (%s)",
                        saved->name);
    }
}

static void read_values(loader_t *loader, block_t *block, uint32_t lane, bool keep) {
    uint32_t *words = loader->words;
    for (const saved_variable_t *saved = loader->variables; saved < loader->variables + loader->variable_count;
         saved++) {
        if (read_variable_value(loader, saved, words) && keep)
            write_variable(loader->state->program, block, lane, saved->now, words);
    }
    for (uint32_t number; (number = read_below(&loader->reader, (uint64_t)loader->parameter_count + 1)) != 0;) {
        const saved_variable_t *saved = &loader->parameters[number - 1];
        if (read_variable_value(loader, saved, words) && keep)
            must(loader, wits_tune(loader->state, block, lane, saved->now, words));
    }
}

static void remark_on_mail(loader_t *loader, const block_t *block, uint32_t lane) {
    uint32_t index = 0;
    for (const message_t *message; (message = wits_next_lost_kind(loader->state, block, lane, &index)) != NULL;)
        wits_remark(loader, "unread '%s' messages were dropped, as the character no longer deals with them",
                    message->call.declared.name);
}

// The seat has its generation, which is odd, and its entity.
static void read_agent(loader_t *loader, block_t *block, uint32_t index) {
    const saved_character_t *saved = &loader->characters[read_below(&loader->reader, loader->character_count)];
    if (loader->reader.failed) return;
    const character_t *character = saved->now;
    think_t *think = loader->work.thinkers[0];
    uint32_t lane = index % LANES;
    loader->agent = index;
    loader->root = saved->root;
    if (!character)
        wits_remark(loader, "the character '%s' is gone with all its ancestors, and its agents were despawned",
                    saved->name);
    else if (strcmp(character->declared.name, saved->name) != 0)
        wits_remark(loader, "the character '%s' is gone, and '%s' took its place", saved->name,
                    character->declared.name);
    if (character) {
        block->generations[lane]--;
        must(loader, wits_seat_agent(loader->state, index, character, block->seats[lane].entity));
    }
    read_values(loader, block, lane, character != NULL);
    if (character)
        wits_enter_agent(think, index);
    else
        wits_enter_seat(think, index);
    wits_resume_agent(loader, think, character ? character->tree : NULL);
    for (uint32_t i = 0; i < loader->table_count; i++) read_table(loader, character ? think : NULL, &loader->tables[i]);
    if (character) {
        must(loader, wits_take_up_morph(loader->state, block, lane));
        if (loader->state->program->styling) must(loader, wits_restyle(loader->state, block, lane));
        remark_on_mail(loader, block, lane);
    } else {
        block->generations[lane]++;
        if (block->requests.count) block->retired |= lane_bit(lane);
    }
    must(loader, !think->out_of_memory);
    wits_bump_free(&loader->passing);
}

// An argument goes by its name, or else, as it may have been renamed, by its place.
static const char *saved_name_of(const saved_layout_t *saved, const signature_t *signature, uint32_t index) {
    for (uint32_t i = 0; i < saved->count; i++) {
        if (!strcmp(saved->fields[i].name, signature->parameters[index].name)) return saved->fields[i].name;
    }
    return saved->count == signature->count ? saved->fields[index].name : "";
}

// Returns its lane.
static uint32_t read_request(loader_t *loader, uint32_t first_index) {
    reader_t *reader = &loader->reader;
    request_t request = {.lane = (uint8_t)read_below(reader, LANES)};
    request.kind = (uint8_t)read_below(reader, WITS_REQUEST_UNDELIVERED + 1);
    uint32_t saved = read_below(reader, loader->action_count);
    request.serial = read_below(reader, MAX_SERIAL + 1);
    reader->failed |= !request.kind;
    if (reader->failed) return 0;
    const action_t *action =
        request.kind < WITS_REQUEST_REPORT ? wits_action_now(loader, saved) : wits_message_now(loader, saved);
    uint32_t count = action ? action->signature.count : 0,
             *words = BUMP_NEW(&loader->passing, uint32_t, action ? action->argument_words : 0);
    field_t fields[MAX_ARGUMENTS] = {0};
    for (uint32_t i = 0, offset = 0; i < count; offset += fields[i++].type->words) {
        const parameter_t *parameter = &action->signature.parameters[i];
        fields[i] = (field_t){saved_name_of(&loader->actions[saved], &action->signature, i), parameter->type, offset,
                              FIELD_VALUE};
        if (parameter->preset) copy_words(words + offset, parameter->preset, parameter->type->words);
    }
    bool fits = !carries_arguments(request) || read_fields(loader, &loader->actions[saved], fields, count, words, NULL);
    loader->agent = first_index + request.lane;
    if (request.serial && wits_is_unheard(loader, request.serial)) return request.lane;
    if (action && fits) {
        if (request.serial) wits_map_put(&loader->bump, &loader->unread, ticket_key(loader, request.serial), loader);
        post_request(wits_enter_seat(loader->work.thinkers[0], loader->agent), request.kind, action, request.serial,
                     words);
        return request.lane;
    }
    wits_remark(loader, DROPPED_REQUEST "'%s' was dropped, as the action is gone or its arguments have changed",
                loader->actions[saved].name);
    if (request.kind == WITS_REQUEST_START)
        wits_map_put(&loader->bump, &loader->unheard, ticket_key(loader, request.serial), loader);
    return request.lane;
}

static void read_block(loader_t *loader, uint32_t number) {
    reader_t *reader = &loader->reader;
    must(loader, wits_reserve_blocks(loader->state, number + 1));
    block_t *block = wits_open_block(loader->state);
    uint64_t retired = wits_read_number(reader), requesting = 0, seated = 0;
    for (uint32_t count = read_count(reader); count-- && !reader->failed;)
        requesting |= lane_bit(read_request(loader, number * LANES));
    must(loader, !loader->work.thinkers[0]->out_of_memory);
    block->retired = block->requests.count ? retired : 0;
    for (uint32_t lane = 0; lane < LANES && !reader->failed; lane++) {
        uint32_t generation = block->generations[lane] = (uint32_t)wits_read_number(reader);
        block->seats[lane].serial = read_below(reader, MAX_SERIAL + 1);
        reader->failed |= generation & 1 && retired & lane_bit(lane);
        if (!(generation & 1) && !(retired & lane_bit(lane))) continue;
        seated |= lane_bit(lane);
        block->seats[lane].entity = remap(loader, wits_read_number(reader));
        if (generation & 1) read_agent(loader, block, number * LANES + lane);
    }
    reader->failed |= (requesting & ~seated) != 0;
    loader->state->count.backlog = MAX(loader->state->count.backlog, block->requests.count);
}

// ---- The whole

static void read_host_block(loader_t *loader) {
    reader_t *reader = &loader->reader;
    const char *name = read_text(reader, &loader->bump);
    uint32_t version = (uint32_t)wits_read_number(reader);
    reader_t bytes = read_sized(reader);
    reader->failed |= !*name || wits_find_host_block(loader->state, name);
    if (reader->failed) return;
    host_block_t *block = wits_size_host_block(loader->state, name, version, bytes.size);
    must(loader, block != NULL);
    copy_bytes(block->bytes.items, bytes.bytes, bytes.size);
}

// Rows that the program has no place for are dropped in silence, as they are no agent's.
static void read_world_table(loader_t *loader) {
    const wits_program *program = loader->state->program;
    saved_layout_t saved = wits_read_layout(loader, read_text(&loader->reader, &loader->bump));
    uint32_t number = 0, count = program->world_tables.count;
    while (number < count && strcmp(program->world_tables.items[number]->name, saved.name) != 0) number++;
    const table_t *table = number < count ? program->world_tables.items[number] : &(table_t){.fields = saved.fields};
    if (number < count) loader->state->tables[number].count = 0; // seating the agents may have made rows
    for (uint32_t rows = read_row_count(loader); rows-- && !loader->reader.failed;) {
        uint32_t *words = BUMP_NEW(&loader->passing, uint32_t, table->row_words);
        if (!read_fields(loader, &saved, table->fields, table->field_count, words, NULL) || number == count) continue;
        void *kept = wits_add_world_rows(loader->state, number, 1);
        must(loader, kept != NULL);
        memcpy(kept, words, table->row_words * sizeof *words);
    }
}

// The program may give other think rates than the save's did, and which agents have jobs is not saved.
static void take_up_slicing(loader_t *loader) {
    state_t *state = loader->state;
    must(loader, wits_renew_paces(state));
    for (uint32_t i = 0; slices_of(state->program)->has_jobs && i < state->count.blocks; i++) {
        block_t *block = state->blocks.items[i];
        for (uint64_t lanes = block->running; lanes; lanes &= lanes - 1) wits_next_job(state, block, lowest_bit(lanes));
    }
}

static void read_world(loader_t *loader) {
    reader_t *reader = &loader->reader;
    state_t *state = loader->state;
    must(loader, wits_make_workspace(&loader->work, loader->load->world, state, state->program, 1));
    wits_copy_bindings(&loader->work, state->program, loader->load->world);
    state->seed = wits_read_number(reader);
    state->steps = wits_read_number(reader);
    uint64_t time = wits_read_number(reader);
    reader->failed |= time > END_OF_TIME;
    state->time = reader->failed ? 0 : (wits_duration)time;
    for (uint32_t count = read_below(reader, MAX_HOST_BLOCKS + 1); count-- && !reader->failed;) read_host_block(loader);
    wits_read_declarations(loader);
    uint32_t blocks = read_below(reader, MAX_AGENTS / LANES + 1);
    for (uint32_t i = 0; i < blocks && !reader->failed; i++) read_block(loader, i);
    for (uint32_t count = read_count(reader); count-- && !reader->failed;) read_world_table(loader);
    reader->failed |= reader->at != reader->size;
    if (!reader->failed) take_up_slicing(loader);
    if (!reader->failed) must(loader, wits_mend_state(state));
    for (uint32_t i = 0; i < loader->remarks.count; i++) {
        const remark_t *remark = loader->remarks.items[i];
        wits_print(loader->load->report, "%s (%u agent%s)\n", remark->text, remark->count,
                   remark->count == 1 ? "" : "s");
    }
}

static bool try_reading(loader_t *loader) {
    loader->bump = loader->passing = (bump_t){.allocator = &loader->state->allocator, .escape = &loader->escape};
    if (setjmp(loader->escape)) return false;
    read_world(loader);
    return true;
}

bool wits_peek_seed(reader_t reader, uint64_t *seed) {
    if (wits_unseal(&reader, FORMAT_SAVE, NULL)) return false;
    uint64_t saved = wits_read_number(&reader);
    if (!reader.failed) *seed = saved;
    return !reader.failed;
}

wits_status wits_read_save(const load_t *load, reader_t reader, state_t *state, wits_error *error) {
    wits_status status = wits_unseal(&reader, FORMAT_SAVE, error);
    if (status) return status;
    loader_t loader = {load, reader, .state = state};
    bool had_memory = try_reading(&loader);
    wits_free_workspace(&loader.work, 1);
    wits_bump_free(&loader.bump);
    wits_bump_free(&loader.passing);
    if (!had_memory) return FAIL(error, WITS_ERROR_MEMORY, "out of memory");
    return loader.reader.failed
               ? FAIL(error, WITS_ERROR_DATA, "the save is damaged: byte %zu makes no sense", loader.reader.at)
               : WITS_OK;
}
