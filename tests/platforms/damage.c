// Bad input, for which every platform must have the same words. A count that overflows 32 bits, or a byte that is
// negative only where `char` is signed, shows as a difference.
#include "base/hash.h"
#include "runner.h"

enum { DAMAGED_SOURCES = 4, DAMAGED_FILES = 24 };

static const char *const slips[] = {"\xC3\xA9", "\xFF",         "\xE2\x80\x9C", "\"",
                                    "}",        " 4294967297 ", " 1e39 ",       "9999999999h"};
// As whole numbers, as floats, and as numbers of seven bits to a byte.
static const uint64_t counts[] = {0x40000001, 0x80000000, 0xFFFFFFFF, 0x7FC00000, 0x0480808081, 0x1080808081};

static uint64_t draw(uint64_t *state) {
    return scramble(*state += GOLDEN_GAMMA);
}

static wits_source damage_source(wits_source source, uint64_t *state, bump_t *bump) {
    const char *text = source.bytes, *slip = slips[random_below(draw(state), COUNT_OF(slips))];
    int length = (int)source.length, at = (int)random_below(draw(state), (uint32_t)length);
    const char *damaged = wits_bump_format(bump, "%.*s%s%.*s", at, text, slip, length - at, text + at);
    return (wits_source){source.name, damaged, strlen(damaged)};
}

void try_damaged_sources(example_t *example, const char *folder) {
    buffer_t list = {.allocator = example->bump.allocator};
    uint64_t state = hash_text(0, example->name);
    for (uint32_t round = 0; round < DAMAGED_SOURCES; round++) {
        wits_program_desc desc = example->bundle.program;
        wits_source *sources = wits_bump_copy(&example->bump, desc.sources, desc.source_count, sizeof *sources);
        wits_source *source = &sources[random_below(draw(&state), desc.source_count)];
        *source = damage_source(*source, &state, &example->bump);
        desc.sources = sources;

        wits_program *program = NULL;
        wits_diagnostics *diagnostics = NULL;
        wits_status status = wits_compile(&desc, &program, &diagnostics);
        wits_print(&list, "%s\n%s", wits_status_text(status), wits_diagnostics_text(diagnostics));
        wits_diagnostics_destroy(diagnostics);
        wits_program_destroy(program);
    }
    write_result(example, folder, "damaged-sources", list.bytes.items, list.bytes.count);
    free_buffer(&list);
}

void try_damaged_files(example_t *example, const char *folder, format_t format, load_file_t *load, void *context) {
    uint8_t header[HEADER_SIZE];
    wits_make_header(header, format);
    const char *kind = wits_kind_of_file(header, sizeof header);
    reader_t file = read_result(example, folder, kind);
    uint8_t *bytes = BUMP_NEW(&example->bump, uint8_t, file.size);
    uint32_t contents = (uint32_t)file.size - PREAMBLE_SIZE - CHECKSUM_SIZE;

    buffer_t list = {.allocator = example->bump.allocator};
    uint64_t state = hash_text(0, example->name);
    for (uint32_t round = 0; round < DAMAGED_FILES; round++) {
        // The counts that decide the most come first, so half of the damage goes there.
        uint32_t at = PREAMBLE_SIZE + random_below(draw(&state), round % 2 ? contents : MIN(contents, 256));
        uint64_t count = counts[random_below(draw(&state), COUNT_OF(counts))];
        memcpy(bytes, file.bytes, file.size);
        write_little(&(writer_t){bytes, file.size, at}, count, count > UINT32_MAX ? 5 : 4);
        wits_seal(bytes, file.size, format);
        wits_print(&list, "%u: %s\n", at, load(context, bytes, file.size));
    }
    write_result(example, folder, wits_bump_format(&example->bump, "damaged-%s", kind), list.bytes.items,
                 list.bytes.count);
    free_buffer(&list);
}
