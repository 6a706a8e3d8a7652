// Writes and reads bundles.
#include "bundle.h"

static void put_vector(buffer_t *buffer, wits_vec3 vector) {
    put_little(buffer, float_bits(vector.x), 4);
    put_little(buffer, float_bits(vector.y), 4);
    put_little(buffer, float_bits(vector.z), 4);
}

static wits_vec3 read_vector(reader_t *reader) {
    float x = read_float(reader), y = read_float(reader), z = read_float(reader);
    return (wits_vec3){x, y, z};
}

void put_bundle(buffer_t *buffer, const bundle_t *bundle) {
    const wits_program_desc *program = &bundle->program;
    put_number(buffer, bundle->steps);
    put_number(buffer, program->setting_count);
    for (uint32_t i = 0; i < program->setting_count; i++) put_text(buffer, program->settings[i]);
    put_number(buffer, program->source_count);
    for (uint32_t i = 0; i < program->source_count; i++) {
        put_text(buffer, program->sources[i].name);
        put_sized(buffer, program->sources[i].bytes, (size_t)program->sources[i].length);
    }

    const wits_nav_geometry *geometry = &bundle->geometry;
    put_number(buffer, geometry->vertex_count);
    for (uint32_t i = 0; i < geometry->vertex_count; i++) put_vector(buffer, geometry->vertices[i]);
    put_number(buffer, geometry->triangle_count);
    for (uint32_t i = 0; i < 3 * geometry->triangle_count; i++) put_number(buffer, geometry->indices[i]);

    put_number(buffer, bundle->mark_count);
    for (uint32_t i = 0; i < bundle->mark_count; i++) {
        const wits_mark *mark = &bundle->marks[i];
        put_number(buffer, mark->hints);
        put_text(buffer, mark->area ? mark->area : "");
        put_vector(buffer, mark->position);
        put_vector(buffer, mark->facing);
        put_little(buffer, float_bits(mark->radius), 4);
    }
}

static wits_program_desc read_program(reader_t *reader, bump_t *bump) {
    uint32_t setting_count = read_count(reader);
    const char **settings = BUMP_NEW(bump, const char *, setting_count);
    for (uint32_t i = 0; i < setting_count; i++) settings[i] = read_text(reader, bump);
    uint32_t source_count = read_count(reader);
    wits_source *sources = BUMP_NEW(bump, wits_source, source_count);
    for (uint32_t i = 0; i < source_count; i++) {
        const char *name = read_text(reader, bump);
        reader_t text = read_sized(reader);
        sources[i] = (wits_source){name, (const char *)text.bytes, text.size};
    }
    return (wits_program_desc){sizeof(wits_program_desc), source_count, sources, settings,
                               .setting_count = setting_count};
}

static wits_nav_geometry read_geometry(reader_t *reader, bump_t *bump) {
    uint32_t vertex_count = read_count(reader);
    wits_vec3 *vertices = BUMP_NEW(bump, wits_vec3, vertex_count);
    for (uint32_t i = 0; i < vertex_count; i++) vertices[i] = read_vector(reader);
    uint32_t triangle_count = read_count(reader);
    uint32_t *indices = BUMP_NEW(bump, uint32_t, 3 * (size_t)triangle_count);
    for (uint32_t i = 0; i < 3 * triangle_count; i++) indices[i] = read_below(reader, vertex_count);
    return (wits_nav_geometry){sizeof(wits_nav_geometry), vertex_count, triangle_count, vertices, .indices = indices};
}

static wits_mark read_mark(reader_t *reader, bump_t *bump) {
    wits_mark mark = {.size = sizeof mark, .hints = read_below(reader, UINT32_MAX)};
    const char *area = read_text(reader, bump);
    mark.area = *area ? area : NULL;
    mark.position = read_vector(reader);
    mark.facing = read_vector(reader);
    mark.radius = read_float(reader);
    return mark;
}

bundle_t read_bundle(reader_t *reader, bump_t *bump) {
    bundle_t bundle = {.steps = read_below(reader, UINT32_MAX)};
    bundle.program = read_program(reader, bump);
    bundle.geometry = read_geometry(reader, bump);
    bundle.mark_count = read_count(reader);
    wits_mark *marks = BUMP_NEW(bump, wits_mark, bundle.mark_count);
    for (uint32_t i = 0; i < bundle.mark_count; i++) marks[i] = read_mark(reader, bump);
    bundle.marks = marks;
    return bundle;
}
