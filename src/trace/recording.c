// Reading a recording. docs/formats.md gives the layout.
#include "trace/recording.h"

#include "base/float_mode.h"
#include "base/format.h"
#include "base/status.h"
#include "world/codec.h"

// ---- The program

static bool is_value_kind(wits_kind kind) {
    return kind == WITS_KIND_FACT || kind == WITS_KIND_MEMORY || kind == WITS_KIND_PARAMETER;
}

static wits_id read_value_id(reader_t *reader, const told_program_t *program) {
    wits_id id = read_below(reader, program->name_count + 1);
    reader->failed |= id && !is_value_kind(program->names[id - 1].kind);
    return reader->failed ? 0 : id;
}

static void read_name(reader_t *reader, bump_t *bump, uint32_t name_count, told_name_t *name) {
    name->kind = read_below(reader, WITS_KIND_RELATION + 1);
    name->name = read_text(reader, bump);
    if (is_value_kind(name->kind)) {
        name->type = wits_read_type(reader, bump);
        name->value = wits_read_value(reader, name->type, bump);
    } else if (name->kind == WITS_KIND_CHARACTER) {
        name->parent = read_below(reader, name_count + 1);
        name->root = read_below(reader, NONE) - 1;
    } else if (name->kind) {
        name->argument_count = read_count(reader);
        name->arguments = BUMP_NEW(bump, const type_t *, name->argument_count);
        for (uint32_t i = 0; i < name->argument_count; i++) {
            read_sized(reader);
            name->arguments[i] = wits_read_type(reader, bump);
        }
    }
}

static void read_overrides(reader_t *reader, bump_t *bump, const told_program_t *program, told_name_t *character) {
    character->override_count = read_count(reader);
    told_override_t *overrides = BUMP_NEW(bump, told_override_t, character->override_count);
    for (told_override_t *each = overrides; each < overrides + character->override_count && !reader->failed; each++) {
        each->id = read_value_id(reader, program);
        each->is_setting = read_below(reader, 2);
        reader->failed |= !each->id;
        if (each->id) each->value = wits_read_value(reader, program->names[each->id - 1].type, bump);
    }
    character->overrides = overrides;
}

typedef struct told_file_t {
    const char *name;
    reader_t text;
} told_file_t;

static void read_statement(reader_t *reader, bump_t *bump, const told_file_t *files, uint32_t file_count,
                           told_statement_t *all, uint32_t number) {
    told_statement_t *own = &all[number];
    own->parent = read_below(reader, number + 1) - 1;
    own->under = read_below(reader, number + 1) - 1;
    own->name = read_text(reader, bump);
    own->rank = read_below(reader, NONE);
    own->keyword = read_text(reader, bump);
    own->waits = read_text(reader, bump);
    const told_file_t *file = &files[read_below(reader, file_count)];
    own->line = read_below(reader, NONE);
    uint32_t at = reader->failed ? 0 : read_below(reader, file->text.size + 1);
    own->source_length = reader->failed ? 0 : read_below(reader, file->text.size - at + 1);
    own->depth = own->parent == NONE ? 0 : all[own->parent].depth + 1;
    bool in_order = own->parent == NONE || all[own->parent].end == number;
    reader->failed |=
        !in_order || own->depth > 2 * MAX_DEPTH || (own->under != NONE && all[own->under].depth >= own->depth);
    if (reader->failed) return;
    own->file = file->name;
    own->source = (const char *)file->text.bytes + at;
    for (uint32_t above = number; above != NONE; above = all[above].parent) all[above].end = number + 1;
}

static void read_phrasing(reader_t *reader, bump_t *bump, const told_program_t *program, phrasing_t *phrasing) {
    phrasing->text = read_text(reader, bump);
    phrasing->count = read_below(reader, MAX_SLOTS + 1);
    for (uint32_t i = 0; i < phrasing->count; i++) phrasing->types[i] = wits_read_type(reader, bump);
    phrasing->parameter_count = read_count(reader);
    wits_id *parameters = BUMP_NEW(bump, wits_id, phrasing->parameter_count);
    for (uint32_t i = 0; i < phrasing->parameter_count; i++) {
        parameters[i] = read_value_id(reader, program);
        reader->failed |= !parameters[i];
    }
    phrasing->parameters = parameters;
}

static void read_parts(reader_t *reader, bump_t *bump, told_program_t *program) {
    memset(program->parts, 0, sizeof program->parts);
    while (reader->at < reader->size && !reader->failed) {
        uint64_t kind = wits_read_number(reader);
        reader_t part = read_sized(reader);
        if (kind < EVENT_KINDS) program->parts[kind] = part;
    }
    reader_t senses = program->parts[EVENT_BELIEFS];
    program->perception = (told_perception_t){0};
    if (senses.size) wits_read_perception(&senses, bump, program->name_count, &program->perception);
    reader->failed |= senses.failed;
}

bool wits_read_program(reader_t reader, bump_t *bump, told_program_t *program) {
    uint32_t file_count = read_count(&reader);
    told_file_t *files = BUMP_NEW(bump, told_file_t, file_count + 1);
    for (uint32_t i = 0; i < file_count; i++) {
        files[i].name = read_text(&reader, bump);
        files[i].text = read_sized(&reader);
    }
    program->name_count = read_count(&reader);
    program->names = BUMP_NEW(bump, told_name_t, program->name_count);
    for (uint32_t i = 0; i < program->name_count && !reader.failed; i++)
        read_name(&reader, bump, program->name_count, &program->names[i]);
    for (uint32_t i = 0; i < program->name_count && !reader.failed; i++) {
        if (program->names[i].kind == WITS_KIND_CHARACTER) read_overrides(&reader, bump, program, &program->names[i]);
    }
    program->statement_count = read_count(&reader);
    program->statements = BUMP_NEW(bump, told_statement_t, program->statement_count);
    for (uint32_t i = 0; i < program->statement_count && !reader.failed; i++)
        read_statement(&reader, bump, files, file_count, program->statements, i);
    program->phrasing_count = read_count(&reader);
    program->phrasings = BUMP_NEW(bump, phrasing_t, program->phrasing_count);
    for (uint32_t i = 0; i < program->phrasing_count && !reader.failed; i++)
        read_phrasing(&reader, bump, program, &program->phrasings[i]);
    read_parts(&reader, bump, program);
    for (const told_name_t *name = program->names; name < program->names + program->name_count && !reader.failed;
         name++) {
        if (name->kind != WITS_KIND_CHARACTER || name->root == NONE) continue;
        reader.failed = name->root >= program->statement_count || program->statements[name->root].parent != NONE;
    }
    return !reader.failed;
}

void wits_print_step(buffer_t *buffer, const told_statement_t *statement) {
    wits_print(buffer, statement->rank > 1 ? "%s#%u" : "%s", statement->name, statement->rank);
}

void wits_print_path(buffer_t *buffer, const told_program_t *program, uint32_t statement) {
    const told_statement_t *own = &program->statements[statement];
    if (own->under != NONE) {
        wits_print_path(buffer, program, own->under);
        wits_print(buffer, ".");
    }
    wits_print_step(buffer, own);
}

// ---- Events

static void skip_numbers(reader_t *reader, uint64_t count) {
    for (uint64_t i = 0; i < count && !reader->failed; i++) wits_read_number(reader);
}

static const told_name_t *read_named(reader_t *events, const told_program_t *program, event_t *event) {
    event->id = read_below(events, program->name_count + 1);
    events->failed |= !event->id;
    return events->failed ? NULL : &program->names[event->id - 1];
}

static void read_request(reader_t *events, const told_program_t *program, event_t *event) {
    request_t request = {.kind = (uint8_t)read_below(events, WITS_REQUEST_RESUME + 1)};
    const told_name_t *action = read_named(events, program, event);
    skip_numbers(events, 1);
    for (uint32_t i = 0; action && carries_arguments(request) && i < action->argument_count; i++)
        wits_read_value(events, action->arguments[i], NULL);
}

bool wits_read_event(reader_t *events, const told_program_t *program, event_t *event) {
    if (events->at == events->size) return false;
    uint32_t tag = read_below(events, (uint64_t)MAX_AGENTS << EVENT_BITS);
    uint64_t kind = (tag & EVENT_ESCAPE) == EVENT_ESCAPE ? wits_read_number(events) : tag & EVENT_ESCAPE;
    *event = (event_t){kind < EVENT_KINDS ? (event_kind_t)kind : EVENT_KINDS, .agent = tag >> EVENT_BITS};
    const told_name_t *name;
    switch (event->kind) {
    case EVENT_SPAWN:
        event->generation = (uint32_t)wits_read_number(events);
        name = read_named(events, program, event);
        events->failed |= name && name->kind != WITS_KIND_CHARACTER;
        event->entity = wits_read_number(events);
        break;
    case EVENT_DESPAWN: break;
    case EVENT_NAME: event->first = read_sized(events); break;
    case EVENT_VALUE:
        event->id = read_value_id(events, program);
        event->first = *events;
        if (event->id) wits_read_value(events, program->names[event->id - 1].type, NULL);
        break;
    case EVENT_TUNING:
        event->first = *events;
        for (wits_id id; (id = read_value_id(events, program)) != 0;)
            wits_read_value(events, program->names[id - 1].type, NULL);
        break;
    case EVENT_DECISION:
        event->first = read_sized(events);
        event->second = read_sized(events);
        break;
    case EVENT_REQUEST: read_request(events, program, event); break;
    case EVENT_RESULT: skip_numbers(events, 2); break;
    case EVENT_VELOCITY:
    case EVENT_POSITION: skip_numbers(events, 3); break;
    case EVENT_PATH: skip_numbers(events, 3 * (uint64_t)read_count(events)); break;
    case EVENT_WAIT: event->wait = (wait_t)read_below(events, WAIT_KINDS); break;
    default: events->failed |= event->kind < EVENT_FIRST_SIZED; event->first = read_sized(events);
    }
    return !events->failed;
}

// ---- Frames

bool wits_read_frame(reader_t *reader, frame_kind_t *kind, reader_t *payload) {
    size_t start = reader->at;
    uint32_t size = read_u32(reader);
    *kind = (frame_kind_t)read_little(reader, 1);
    *payload = (reader_t){read_span(reader, size, 1), size, 0, false};
    uint32_t checksum = read_u32(reader);
    return !reader->failed &&
           checksum == (uint32_t)wits_hash_bytes(0, reader->bytes + start, (size_t)size + FRAME_HEAD);
}

static wits_spent read_spent(reader_t *payload) {
    wits_spent spent = {0};
    skip_numbers(payload, 3); // the budget and the agent that was asked, which only the viewer shows
    spent.is_done = read_below(payload, 2);
    spent.work = wits_read_number(payload);
    uint32_t *counts[] = {&spent.turns, &spent.cut.quota, &spent.cut.early_slices, &spent.cut.late_slices,
                          &spent.cut.seats};
    for (uint32_t i = 0; i < COUNT_OF(counts); i++) *counts[i] = (uint32_t)wits_read_number(payload);
    spent.slices = spent.cut.early_slices + spent.cut.late_slices;
    return spent;
}

bool wits_read_step(reader_t payload, told_step_t *step) {
    step->number = wits_read_number(&payload);
    step->time = (wits_duration)(wits_read_number(&payload) & INT64_MAX);
    uint64_t flags = wits_read_number(&payload);
    step->is_key = flags & STEP_IS_KEY;
    step->thought = read_below(&payload, NONE);
    step->began = wits_read_number(&payload);
    step->phases = payload;
    while (wits_read_number(&payload)) read_sized(&payload);
    step->spent = flags & STEP_IS_SLICED ? read_spent(&payload) : (wits_spent){.is_done = true};
    step->events = payload;
    return !payload.failed;
}

// False if memory runs out.
static bool index_steps(wits_recording *recording, reader_t reader) {
    told_step_t step = {0};
    frame_kind_t kind;
    recording->sound_bytes = reader.at;
    for (reader_t payload; reader.at < reader.size && wits_read_frame(&reader, &kind, &payload);
         recording->sound_bytes = reader.at) {
        if (kind == FRAME_PROGRAM) step.program = payload;
        if (kind != FRAME_STEP) continue;
        if (!step.program.bytes || !wits_read_step(payload, &step)) break;
        // A key step that does not go forward is a rollback or a load, which undoes what came after.
        while (step.is_key && recording->steps.count &&
               recording->steps.items[recording->steps.count - 1].number >= step.number)
            recording->steps.count--;
        if (recording->steps.count && recording->steps.items[recording->steps.count - 1].number > step.number) break;
        if (!ARRAY_PUSH(&recording->allocator, recording->steps, step)) return false;
    }
    return true;
}

wits_status wits_recording_open(const void *bytes, uint64_t size, const wits_allocator *allocator, wits_recording **out,
                                wits_error *error) {
    STRICT_FLOATS(wits_status, wits_recording_open(bytes, size, allocator, out, error));
    if (out) *out = NULL;
    if (!out || (size && !bytes) || size > SIZE_MAX)
        return FAIL(error, WITS_ERROR_ARGUMENT, "the bytes or the result is null");
    wits_allocator adopted;
    reader_t reader = {bytes, (size_t)size, 0, false};
    wits_status status = wits_adopt_allocator(&adopted, allocator, error);
    if (!status) status = wits_read_header(&reader, FORMAT_RECORDING, error);
    if (status) return status;
    wits_recording *recording = NEW(&adopted, wits_recording, 1);
    if (recording) {
        recording->allocator = adopted;
        recording->text.allocator = recording->bump.allocator = &recording->allocator;
    }
    if (!recording || !index_steps(recording, reader)) {
        wits_recording_destroy(recording);
        return FAIL(error, WITS_ERROR_MEMORY, "out of memory");
    }
    *out = recording;
    return WITS_OK;
}

void wits_recording_destroy(wits_recording *recording) {
    STRICT_FLOATS_VOID(wits_recording_destroy(recording));
    if (!recording) return;
    wits_allocator allocator = recording->allocator;
    ARRAY_FREE(&allocator, recording->steps);
    wits_bump_free(&recording->bump);
    free_buffer(&recording->text);
    RELEASE(&allocator, recording, 1);
}

wits_status wits_recording_get_info(const wits_recording *recording, wits_recording_info *out) {
    STRICT_FLOATS(wits_status, wits_recording_get_info(recording, out));
    if (!recording) return WITS_ERROR_ARGUMENT;
    uint32_t count = recording->steps.count;
    wits_recording_info info = {0, count > 0, count ? recording->steps.items[0].number : 0,
                                count ? recording->steps.items[count - 1].number : 0, recording->sound_bytes};
    return wits_write_descriptor(out, &info, sizeof info);
}

wits_status wits_recording_get_spent(const wits_recording *recording, uint64_t step, wits_spent *spent) {
    STRICT_FLOATS(wits_status, wits_recording_get_spent(recording, step, spent));
    if (!recording) return WITS_ERROR_ARGUMENT;
    // The first frame with the number, as a later one holds only what the game did after the step.
    uint32_t low = 0, high = recording->steps.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (recording->steps.items[middle].number < step)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == recording->steps.count || recording->steps.items[low].number != step) return WITS_ERROR_NOT_FOUND;
    return wits_write_descriptor(spent, &recording->steps.items[low].spent, sizeof *spent);
}
