// The values of maps as words of the state. docs/formats.md gives the layout.
//
// Each layer says what grid it was made on, and each run where its ground was, so that the values can be carried over
// to other ground, or to another spacing.
#include "space/influence/sheets.h"

static const field_t words_field = {"words", &wits_bits_type, 0, FIELD_VALUE};
const table_t wits_influence_table = {"influence", &words_field, 1, .row_words = 2};

// Runs follow it.
typedef struct heading_t {
    uint64_t name;  // of the map and the faction
    uint64_t board; // its layout
    float west, north, spacing;
    uint32_t width, depth; // zero for regions
    uint32_t words;        // of the runs
} heading_t;

// The values of cells with successive addresses, which follow it. Either they fill their squares, at about one height,
// or there is one that does not.
typedef struct value_run_t {
    uint32_t address;
    uint32_t count, is_partial;
    wits_vec3 position; // of the first cell; zero for regions
} value_run_t;

enum { HEADING_WORDS = sizeof(heading_t) / 4, RUN_WORDS = sizeof(value_run_t) / 4 };

// In meters: how far the heights in a run may be from its first, and those of the cells that it is carried over to.
#define RUN_RISE 0.25f
#define STOREY_RISE 0.75f

static float rise_between(const lattice_t *grid, wits_vec3 from, wits_vec3 to) {
    return fabsf(to_upright(grid->up, vec3_subtract(to, from)).y);
}

static uint64_t name_of(const wits_program *program, const influence_map_t *map, uint32_t layer) {
    const char *faction = is_per_faction(map) ? perception_of(program)->faction_type->members[layer] : "";
    return hash_text(hash_text(0, map->declared.name), faction);
}

// ---- Packing

static value_run_t begin_run(const board_t *board, uint32_t slot) {
    value_run_t run = {board->addresses[slot], .count = 1};
    if (board->is_of_regions) return run;
    const cell_t *cell = &board->lattice.cells[cell_with_address(board, run.address)];
    run.is_partial = cell->area < 0.999f * board->lattice.spacing * board->lattice.spacing;
    run.position = cell->position;
    return run;
}

static bool goes_on(const board_t *board, const value_run_t *run, uint32_t slot) {
    if (run->is_partial || board->addresses[slot] != run->address + run->count) return false;
    if (!board->tiles) return true;
    value_run_t next = begin_run(board, slot);
    return !next.is_partial && rise_between(&board->lattice, run->position, next.position) <= RUN_RISE;
}

static bool pack_runs(const board_t *board, const float *values, const wits_allocator *allocator, words_t *words) {
    for (uint32_t first = 0, end; first < board->slot_count; first = end) {
        end = first + 1;
        if (values[first] == 0) continue;
        value_run_t run = begin_run(board, first);
        for (; end < board->slot_count && values[end] != 0 && goes_on(board, &run, end); end++) run.count++;
        if (!ARRAY_RESERVE(allocator, *words, (size_t)words->count + RUN_WORDS + run.count)) return false;
        memcpy(words->items + words->count, &run, sizeof run);
        memcpy(words->items + words->count + RUN_WORDS, values + first, run.count * sizeof *values);
        words->count += RUN_WORDS + run.count;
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
    heading_t heading = {name,          board->layout, grid->west,  grid->north,
                         grid->spacing, grid->width,   grid->depth, words->count - start - HEADING_WORDS};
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

typedef struct cell_range_t {
    uint32_t first, end;
} cell_range_t;

// Along one axis: the new squares whose middles lie in an old one, or else the one that holds its middle.
static cell_range_t squares_under(double low, double size, const lattice_t *grid, uint32_t count) {
    double first = ceil(low / grid->spacing - 0.5), end = ceil((low + size) / grid->spacing - 0.5);
    if (size < grid->spacing) {
        first = floor((low + size / 2) / grid->spacing);
        end = first + 1;
    }
    return first < count && end > 0 && first < end ? (cell_range_t){(uint32_t)MAX(first, 0), (uint32_t)MIN(end, count)}
                                                   : (cell_range_t){0, 0};
}

// Fills one layer.
typedef struct unpacker_t {
    const wits_world *world;
    const board_t *board;
    float *values;
    heading_t old;
    bool is_same_grid;
} unpacker_t;

static void give(const unpacker_t *unpacker, uint32_t cell, float value) {
    if (cell == NONE) return;
    float *kept = &unpacker->values[unpacker->board->slots[cell]];
    *kept = MAX(*kept, value);
}

// Open ground has no storeys to tell apart.
static void give_to_storey(const unpacker_t *unpacker, uint32_t square, const value_run_t *run, float value) {
    const lattice_t *grid = &unpacker->board->lattice;
    for (uint32_t cell = grid->first_cells[square]; cell < grid->first_cells[square + 1]; cell++) {
        if (unpacker->board->is_open || rise_between(grid, run->position, grid->cells[cell].position) <= STOREY_RISE)
            give(unpacker, cell, value);
    }
}

// Most cells have not moved, which spares a search of the navmesh.
static uint32_t find_again(const unpacker_t *unpacker, const value_run_t *run) {
    const lattice_t *grid = &unpacker->board->lattice;
    uint32_t square = run->address % unpacker->board->square_count;
    for (uint32_t cell = grid->first_cells[square]; cell < grid->first_cells[square + 1]; cell++) {
        if (vec3_distance(grid->cells[cell].position, run->position) == 0) return cell;
    }
    return wits_find_exactly(unpacker->world, unpacker->board, run->position);
}

// A cell that shares its square with a wall goes by its position, so that it stays on its own side.
static void carry_over(const unpacker_t *unpacker, const value_run_t *run, uint32_t address, float value) {
    const lattice_t *grid = &unpacker->board->lattice;
    const heading_t *old = &unpacker->old;
    if (run->is_partial) {
        give(unpacker, find_again(unpacker, run), value);
        if (old->spacing <= grid->spacing) return;
    }
    if (unpacker->is_same_grid) {
        give_to_storey(unpacker, address % unpacker->board->square_count, run, value);
        return;
    }
    uint32_t column = address % old->width, row = address / old->width % old->depth;
    double size = old->spacing;
    cell_range_t columns = squares_under((double)old->west - grid->west + column * size, size, grid, grid->width);
    cell_range_t rows = squares_under((double)old->north - grid->north + row * size, size, grid, grid->depth);
    for (uint32_t z = rows.first; z < rows.end; z++) {
        for (uint32_t x = columns.first; x < columns.end; x++)
            give_to_storey(unpacker, z * grid->width + x, run, value);
    }
}

static void unpack_run(const unpacker_t *unpacker, const value_run_t *run, const uint32_t *words) {
    const board_t *board = unpacker->board;
    bool is_same = unpacker->old.board == board->layout;
    for (uint32_t i = 0, address = run->address; i < run->count; i++, address++) {
        float value = bounded_influence(float_from_bits(words[i]));
        if (board->is_of_regions)
            give(unpacker, is_same && address < board->count ? address : NONE, value);
        else if (is_same)
            give(unpacker, cell_with_address(board, address), value);
        else if (unpacker->old.width && unpacker->old.depth)
            carry_over(unpacker, run, address, value);
    }
}

// False if it was made on another board.
static bool unpack_layer(const wits_world *world, const board_t *board, sheet_layer_t *layer, const heading_t *old,
                         const uint32_t *words) {
    const lattice_t *grid = &board->lattice;
    unpacker_t unpacker = {world, board, layer->values, *old,
                           old->west == grid->west && old->north == grid->north && old->spacing == grid->spacing &&
                               old->width == grid->width && old->depth == grid->depth};
    layer->is_used = true;
    value_run_t run;
    for (uint32_t at = 0; old->words - at >= RUN_WORDS; at += run.count) {
        memcpy(&run, words + at, sizeof run);
        at += RUN_WORDS;
        if (run.count > old->words - at) break;
        unpack_run(&unpacker, &run, words + at);
    }
    return old->board == board->layout;
}

static bool fill_layer(const wits_world *world, const board_t *board, sheet_layer_t *layer, uint64_t name,
                       const words_t *words) {
    if (layer->is_used) memset(layer->values, 0, board->slot_count * sizeof(float));
    layer->is_used = false;
    heading_t heading;
    for (uint32_t at = 0; words->count - at >= HEADING_WORDS; at += heading.words) {
        memcpy(&heading, words->items + at, sizeof heading);
        at += HEADING_WORDS;
        if (heading.words > words->count - at) break;
        if (heading.name == name) return unpack_layer(world, board, layer, &heading, words->items + at);
    }
    return true;
}

uint64_t wits_unpack_sheets(wits_world *world, const words_t *words) {
    sheets_t *sheets = sheets_of(world);
    const maps_t *maps = maps_of(sheets->program);
    uint64_t moved = 0;
    for (uint32_t i = 0; i < maps->all.count; i++) {
        sheet_t *sheet = &sheets->by_map[i];
        for (uint32_t layer = 0; layer < sheet->layer_count; layer++) {
            uint64_t name = name_of(sheets->program, maps->all.items[i], layer);
            if (!fill_layer(world, sheet->board, &sheet->layers[layer], name, words)) moved |= UINT64_C(1) << i;
        }
    }
    return moved;
}
