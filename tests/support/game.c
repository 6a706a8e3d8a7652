// Compiling source and driving a world from a test.
#include "support/game.h"

#include <inttypes.h>

#include "support/command.h"

void append(text_t *text, const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    if (text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 1;
        char *larger = realloc(text->bytes, text->capacity);
        require(larger, "out of memory");
        text->bytes = larger;
    }
    text->length += (size_t)vsnprintf(text->bytes + text->length, length + 1, format, again);
    va_end(again);
    va_end(arguments);
}

const char *text_in(const text_t *text) {
    return text->length ? text->bytes : "";
}

void clear(text_t *text) {
    free(text->bytes);
    *text = (text_t){0};
}

static wits_program *try_compiling(const void *source, size_t size, const char **errors) {
    wits_program_desc desc = {
        .size = sizeof desc, .source_count = 1, .sources = &(wits_source){"test.wits", source, size}};
    wits_program *program;
    wits_diagnostics *diagnostics;
    wits_status status = wits_compile(&desc, &program, &diagnostics);
    require(status == (program ? WITS_OK : WITS_ERROR_SOURCE), "compiling gave: %s", wits_status_text(status));
    *errors = program ? "" : text_of("%s", wits_diagnostics_text(diagnostics));
    wits_diagnostics_destroy(diagnostics);
    return program;
}

wits_program *compile_after(const wits_program *previous, const char *source) {
    wits_program_desc desc = {sizeof desc, 1, &(wits_source){"test.wits", source, strlen(source)},
                              .previous = previous};
    wits_program *program;
    require(!wits_compile(&desc, &program, NULL), "%s", errors_in(source, strlen(source)));
    return program;
}

text_t save_of(wits_world *world) {
    uint64_t size;
    assert_ok(wits_save(world, NULL, 0, &size));
    text_t save = {malloc(size), size, size};
    assert_int_equal(wits_save(world, save.bytes, size - 1, &size), WITS_ERROR_LIMIT);
    assert_ok(wits_save(world, save.bytes, size, &size));
    return save;
}

int32_t write_to_text(void *context, const void *bytes, uint64_t count) {
    text_t *text = context;
    if (text->length + count > text->capacity)
        text->bytes = realloc(text->bytes, text->capacity = 2 * (text->length + count));
    require(text->bytes, "out of memory");
    memcpy(text->bytes + text->length, bytes, count);
    text->length += count;
    return 0;
}

wits_program *compile_text(const char *source) {
    const char *errors;
    wits_program *program = try_compiling(source, strlen(source), &errors);
    require(program, "%s", errors);
    return program;
}

const char *errors_in(const void *source, size_t size) {
    const char *errors;
    wits_program_destroy(try_compiling(source, size, &errors));
    return errors;
}

wits_world *make_world(const wits_program *program, uint32_t flags, const wits_jobs *jobs) {
    wits_world *world;
    assert_ok(wits_world_create(&(wits_world_desc){sizeof(wits_world_desc), flags, program, .seed = 7, .jobs = jobs},
                                &world, NULL));
    return world;
}

wits_id id_of(const wits_program *program, wits_kind kind, const char *name) {
    wits_id id = wits_find(program, kind, name);
    require(id, "the program has no '%s'", name);
    return id;
}

wits_agent spawn_one(wits_world *world, const wits_program *program, const char *character) {
    wits_agent agent;
    assert_ok(wits_spawn(world, id_of(program, WITS_KIND_CHARACTER, character), &(wits_entity){42}, &agent, 1));
    return agent;
}

uint64_t hash_of(wits_world *world) {
    uint64_t hash;
    assert_ok(wits_world_hash(world, &hash));
    return hash;
}

static void append_values(text_t *text, const char *brackets, const wits_value *values, uint32_t count) {
    append(text, "%c", brackets[0]);
    for (uint32_t i = 0; i < count; i++) {
        append(text, "%s", i ? ", " : "");
        append_value(text, &values[i]);
    }
    append(text, "%c", brackets[1]);
}

void append_value(text_t *text, const wits_value *value) {
    switch (value->type) {
    case WITS_TYPE_BOOL: append(text, "%s", value->integer ? "true" : "false"); break;
    case WITS_TYPE_INT: append(text, "%" PRId64, value->integer); break;
    case WITS_TYPE_FLOAT: append(text, "%g", value->number); break;
    case WITS_TYPE_DURATION: append(text, "%.9gs", (double)value->integer / 1e6); break;
    case WITS_TYPE_VEC3: append(text, "<%g, %g, %g>", value->vector.x, value->vector.y, value->vector.z); break;
    case WITS_TYPE_ENUM: append(text, "%s", value->text); break;
    case WITS_TYPE_TEXT: append(text, "\"%s\"", value->text); break;
    case WITS_TYPE_ENTITY: append(text, "#%" PRIu64, value->entity); break;
    default: append_values(text, "[]", value->items, value->count);
    }
}

void append_request(text_t *text, const wits_program *program, const wits_request *request) {
    static const char *const kinds[] = {"",       "start",  "cancel",  "do",         "dropped",
                                        "resume", "report", "command", "undelivered"};
    wits_info info = {.size = sizeof info};
    assert_ok(wits_inspect(program, request->action, &info));
    append(text, "%s %s", kinds[request->kind], info.name);
    if (request->argument_count) append_values(text, "()", request->arguments, request->argument_count);
}

const char *step_text(wits_world *world, const wits_program *program, wits_duration elapsed, wits_ticket *ticket) {
    require(wits_step(world, elapsed) == WITS_OK, "%s", wits_world_error(world));
    return requests_text(world, program, ticket);
}

const char *requests_text(wits_world *world, const wits_program *program, wits_ticket *ticket) {
    text_t text = {0};
    for (wits_request request; wits_read_requests(world, &request, sizeof request, 1);) {
        append(&text, "%s", text.length ? "; " : "");
        append_request(&text, program, &request);
        if (ticket && request.kind == WITS_REQUEST_START) *ticket = request.ticket;
    }
    const char *kept = text_of("%s", text_in(&text));
    clear(&text);
    return kept;
}
