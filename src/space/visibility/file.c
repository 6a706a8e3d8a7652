// Writes and reads the visibility table, as a part of a terrain's file.
#include "nav/mesh.h"
#include "space/visibility/layout.h"

void wits_write_visibility(writer_t *writer, const visibility_t *table) {
    write_u32(writer, table->patch_count);
    if (!table->patch_count) return;
    write_u32(writer, table->up);
    write_u32(writer, table->width);
    write_u32(writer, table->depth);
    write_u32(writer, table->reach);
    write_float(writer, table->spacing);
    write_float(writer, table->west);
    write_float(writer, table->north);
    for (uint32_t posture = 0; posture < POSTURE_COUNT; posture++) write_float(writer, table->heights[posture]);
    for (uint32_t square = 1; square <= table->width * table->depth; square++)
        write_u32(writer, table->first_patches[square]);
    for (uint32_t patch = 0; patch < table->patch_count; patch++) {
        write_float(writer, table->storeys[patch].low);
        write_float(writer, table->storeys[patch].high);
    }
    write_bytes(writer, table->verdicts, verdict_bytes(table));
}

static bool read_grid(reader_t *reader, visibility_t *table) {
    table->up = read_u32(reader);
    table->width = read_u32(reader);
    table->depth = read_u32(reader);
    table->reach = read_u32(reader);
    table->spacing = read_float(reader);
    table->west = read_float(reader);
    table->north = read_float(reader);
    for (uint32_t posture = 0; posture < POSTURE_COUNT; posture++) table->heights[posture] = read_float(reader);
    return table->up <= WITS_NAV_UP_Z && table->width <= MAX_COLUMNS && table->depth <= MAX_COLUMNS &&
           table->width * table->depth <= MAX_SQUARES && table->reach <= MAX_REACH && table->spacing > 0;
}

static bool read_patches(reader_t *reader, visibility_t *table, bump_t *keep) {
    uint32_t squares = table->width * table->depth;
    if (squares + 2 * (uint64_t)table->patch_count > (reader->size - reader->at) / 4) return false;
    uint32_t *firsts = BUMP_NEW(keep, uint32_t, squares + 1);
    for (uint32_t square = 1; square <= squares; square++) {
        firsts[square] = read_u32(reader);
        if (firsts[square] < firsts[square - 1]) return false;
    }
    storey_t *storeys = BUMP_NEW(keep, storey_t, table->patch_count);
    for (uint32_t patch = 0; patch < table->patch_count; patch++) {
        storeys[patch].low = read_float(reader);
        storeys[patch].high = read_float(reader);
    }
    table->first_patches = firsts;
    table->storeys = storeys;
    return firsts[squares] == table->patch_count;
}

static bool read_verdicts(reader_t *reader, visibility_t *table, bump_t *keep) {
    const uint8_t *bytes = read_span(reader, verdict_bytes(table), 1);
    if (!bytes) return false;
    // No verdict has both of its bits set.
    for (size_t i = 0; i < verdict_bytes(table); i++)
        if (bytes[i] & bytes[i] >> 1 & 0x55) return false;
    table->verdicts = wits_bump_copy(keep, bytes, verdict_bytes(table), 1);
    return true;
}

visibility_t wits_read_visibility(reader_t *reader, bump_t *keep) {
    visibility_t table = {.patch_count = read_u32(reader)};
    if (!table.patch_count) return table;
    if (read_grid(reader, &table) && read_patches(reader, &table, keep) && wits_number_pairs(&table, keep) &&
        read_verdicts(reader, &table, keep))
        return table;
    reader->failed = true;
    return (visibility_t){0};
}
