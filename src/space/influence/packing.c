// The values of maps as words of the state. docs/formats.md gives the layout.
//
// Each layer says what grid it was made on, so that it can be carried over to other ground, or to another spacing.
#include "space/influence/sheets.h"

static const field_t words_field = {"words", &wits_bits_type, 0, FIELD_VALUE};
const table_t wits_influence_table = {"influence", &words_field, 1, .row_words = 2};

// Runs follow it: an address, a count, and that many values.
typedef struct heading_t {
    uint64_t name;  // of the map and the faction
    uint64_t board; // its key
    float west, north, spacing;
    uint32_t width, depth; // zero for regions
    uint32_t words;        // of the runs
} heading_t;

enum { HEADING_WORDS = sizeof(heading_t) / 4 };

static uint64_t name_of(const wits_program *program, const influence_map_t *map, uint32_t layer) {
    const char *faction = is_per_faction(map) ? perception_of(program)->faction_type->members[layer] : "";
    return hash_text(hash_text(0, map->declared.name), faction);
}

// ---- Packing

static bool pack_runs(const board_t *board, const float *values, const wits_allocator *allocator, words_t *words) {
    for (uint32_t first = 0, end; first < board->slot_count; first = end) {
        end = first + 1;
        if (values[first] == 0) continue;
        while (end < board->slot_count && values[end] != 0 && board->addresses[end] == board->addresses[end - 1] + 1)
            end++;
        if (!ARRAY_RESERVE(allocator, *words, (size_t)words->count + 2 + end - first)) return false;
        words->items[words->count++] = board->addresses[first];
        words->items[words->count++] = end - first;
        memcpy(words->items + words->count, values + first, (end - first) * sizeof *values);
        words->count += end - first;
    }
    return true;
}

// A layer of zeros takes no words.
static bool pack_layer(const board_t *board, const float *values, uint64_t name, const wits_allocator *allocator,
                       words_t *words) {
    const lattice_t *grid = &board->lattice;
    uint32_t start = words->count;
    if (!ARRAY_RESERVE(allocator, *words, (size_t)start + HEADING_WORDS)) return false;
    words->count += HEADING_WORDS;
    if (!pack_runs(board, values, allocator, words)) return false;
    heading_t heading = {name,          board->key,  grid->west,  grid->north,
                         grid->spacing, grid->width, grid->depth, words->count - start - HEADING_WORDS};
    memcpy(words->items + start, &heading, sizeof heading);
    if (!heading.words) words->count = start;
    return true;
}

bool wits_pack_sheets(const sheets_t *sheets, const wits_allocator *allocator, words_t *words) {
    const maps_t *maps = maps_of(sheets->program);
    words->count = 0;
    for (uint32_t i = 0; i < maps->all.count; i++) {
        const sheet_t *sheet = &sheets->by_map[i];
        for (uint32_t layer = 0; layer < sheet->layer_count; layer++) {
            uint64_t name = name_of(sheets->program, maps->all.items[i], layer);
            if (sheet->layers[layer].is_used &&
                !pack_layer(sheet->board, sheet->layers[layer].values, name, allocator, words))
                return false;
        }
    }
    return words->count % 2 == 0 || ARRAY_PUSH(allocator, *words, 0);
}

// ---- Unpacking

typedef struct range_t {
    uint32_t first, end;
} range_t;

// Along one axis: the new squares whose middles lie in an old one, or else the one that holds its middle.
static range_t squares_under(double low, double size, const lattice_t *grid, uint32_t count) {
    double first = ceil(low / grid->spacing - 0.5), end = ceil((low + size) / grid->spacing - 0.5);
    if (size < grid->spacing) {
        first = floor((low + size / 2) / grid->spacing);
        end = first + 1;
    }
    return first < count && end > 0 && first < end ? (range_t){(uint32_t)MAX(first, 0), (uint32_t)MIN(end, count)}
                                                   : (range_t){0, 0};
}

static void carry_over(const board_t *board, const heading_t *old, uint32_t address, float value, float *values) {
    const lattice_t *grid = &board->lattice;
    uint32_t column = address % old->width, row = address / old->width % old->depth;
    uint32_t rank = address / old->width / old->depth;
    double size = old->spacing;
    range_t columns = squares_under((double)old->west - grid->west + column * size, size, grid, grid->width);
    range_t rows = squares_under((double)old->north - grid->north + row * size, size, grid, grid->depth);
    for (uint32_t z = rows.first; z < rows.end; z++) {
        for (uint32_t square = z * grid->width + columns.first; square < z * grid->width + columns.end; square++) {
            if (rank >= grid->first_cells[square + 1] - grid->first_cells[square]) continue;
            float *kept = &values[board->slots[grid->first_cells[square] + rank]];
            *kept = MAX(*kept, value);
        }
    }
}

static void unpack_run(const board_t *board, const heading_t *old, uint32_t address, const uint32_t *words,
                       uint32_t count, float *values) {
    uint32_t direct = old->board != board->key ? 0 : board->is_of_regions ? board->count : board->square_count;
    bool are_grids = old->width && old->depth && !board->is_of_regions;
    for (uint32_t i = 0; i < count; i++, address++) {
        float value = bounded_influence(float_from_bits(words[i]));
        if (address < direct)
            values[address] = value;
        else if (are_grids)
            carry_over(board, old, address, value, values);
    }
}

// False if it was made on another board.
static bool unpack_layer(const board_t *board, sheet_layer_t *layer, const heading_t *heading, const uint32_t *words) {
    layer->is_used = true;
    for (uint32_t at = 0; heading->words - at >= 2 && words[at + 1] <= heading->words - at - 2; at += 2 + words[at + 1])
        unpack_run(board, heading, words[at], words + at + 2, words[at + 1], layer->values);
    return heading->board == board->key;
}

static bool fill_layer(const board_t *board, sheet_layer_t *layer, uint64_t name, const words_t *words) {
    if (layer->is_used) memset(layer->values, 0, board->slot_count * sizeof(float));
    layer->is_used = false;
    heading_t heading;
    for (uint32_t at = 0; words->count - at >= HEADING_WORDS; at += heading.words) {
        memcpy(&heading, words->items + at, sizeof heading);
        at += HEADING_WORDS;
        if (heading.words > words->count - at) break;
        if (heading.name == name) return unpack_layer(board, layer, &heading, words->items + at);
    }
    return true;
}

uint64_t wits_unpack_sheets(sheets_t *sheets, const words_t *words) {
    const maps_t *maps = maps_of(sheets->program);
    uint64_t moved = 0;
    for (uint32_t i = 0; i < maps->all.count; i++) {
        sheet_t *sheet = &sheets->by_map[i];
        for (uint32_t layer = 0; layer < sheet->layer_count; layer++) {
            uint64_t name = name_of(sheets->program, maps->all.items[i], layer);
            if (!fill_layer(sheet->board, &sheet->layers[layer], name, words)) moved |= UINT64_C(1) << i;
        }
    }
    return moved;
}
