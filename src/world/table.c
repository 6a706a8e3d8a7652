// Tables: the state of an agent that varies in size.
//
// They live in the block's pool, and are found by offset, so the pool can be moved and copied. A piece of the pool
// is a word for its class, a word for its count of rows, and a power of two of words for the rows. A freed piece waits
// in its class's list, so the pool grows only past its high-water mark.
#include "world/state.h"

enum { CLASS = PIECE_CLASS, COUNT = PIECE_COUNT, HEADER = PIECE_HEADER, SMALLEST = 2 };

static size_t room_in(uint32_t size_class) {
    return (size_t)SMALLEST << size_class;
}

// POOL_CLASSES if there is none.
static uint32_t class_for(size_t words) {
    uint32_t size_class = 0;
    while (size_class < POOL_CLASSES && room_in(size_class) < words) size_class++;
    return size_class;
}

// Returns the offset of a piece in which that many words are zero; or zero.
static uint32_t take_piece(const state_t *state, block_t *block, size_t words) {
    uint32_t size_class = class_for(words);
    if (size_class == POOL_CLASSES) return 0;
    uint32_t at = block->free_lists[size_class], size = HEADER + (uint32_t)room_in(size_class);
    if (at) {
        block->free_lists[size_class] = block->pool.items[at + COUNT];
    } else {
        at = MAX(block->pool.count, HEADER); // zero means none
        if (at > UINT32_MAX / 2 || !ARRAY_RESERVE(&state->allocator, block->pool, at + size)) return 0;
        block->pool.count = at + size;
    }
    memset(block->pool.items + at, 0, (HEADER + words) * sizeof(uint32_t));
    block->pool.items[at + CLASS] = size_class;
    return at;
}

static void free_piece(block_t *block, uint32_t at) {
    uint32_t *piece = block->pool.items + at;
    piece[COUNT] = block->free_lists[piece[CLASS]];
    block->free_lists[piece[CLASS]] = at;
}

static uint32_t *directory_of(const block_t *block, uint32_t lane) {
    return block->pool.items + block->seats[lane].tables + HEADER;
}

rows_t wits_rows_ahead(const block_t *block, uint64_t lanes, uint32_t table) {
    uint64_t second = lanes & (lanes - 1), third = second & (second - 1);
    if (third && block->seats[lowest_bit(third)].tables) PREFETCH(directory_of(block, lowest_bit(third)) + table);
    if (second && block->seats[lowest_bit(second)].tables)
        PREFETCH(block->pool.items + directory_of(block, lowest_bit(second))[table]);
    return lanes ? wits_rows(block, lowest_bit(lanes), table) : (rows_t){0};
}

bool wits_resize_rows(const state_t *state, block_t *block, uint32_t lane, uint32_t table, uint32_t count) {
    seat_t *seat = &block->seats[lane];
    if (!seat->tables && count && !(seat->tables = take_piece(state, block, state->program->tables.count)))
        return false;
    size_t row_words = state->program->tables.items[table]->row_words;
    uint32_t at = seat->tables ? directory_of(block, lane)[table] : 0, piece = count ? at : 0;
    if (count && (!at || count * row_words > room_in(block->pool.items[at + CLASS]))) {
        piece = take_piece(state, block, count * row_words);
        if (!piece) return false;
        if (at)
            memcpy(block->pool.items + piece + HEADER, block->pool.items + at + HEADER,
                   block->pool.items[at + COUNT] * row_words * sizeof(uint32_t));
    }
    if (at && piece != at) free_piece(block, at);
    if (piece != at) directory_of(block, lane)[table] = piece;
    if (piece) block->pool.items[piece + COUNT] = count;
    return true;
}

rows_t wits_append_row(const state_t *state, block_t *block, uint32_t lane, uint32_t table) {
    size_t row_words = state->program->tables.items[table]->row_words;
    rows_t rows = wits_rows(block, lane, table);
    uint32_t *piece = rows.count ? (uint32_t *)rows.items - HEADER : NULL;
    if (piece && (rows.count + 1) * row_words <= room_in(piece[CLASS])) return (rows_t){rows.items, ++piece[COUNT]};
    if (!piece && block->seats[lane].tables) {
        // A mailbox goes from empty to one row and back all the time.
        uint32_t size_class = class_for(row_words), at = block->free_lists[size_class];
        if (at) {
            piece = block->pool.items + (directory_of(block, lane)[table] = at);
            block->free_lists[size_class] = piece[COUNT];
            return (rows_t){piece + HEADER, piece[COUNT] = 1};
        }
    }
    return wits_resize_rows(state, block, lane, table, rows.count + 1) ? wits_rows(block, lane, table) : (rows_t){0};
}

void *wits_add_row(const state_t *state, block_t *block, uint32_t lane, uint32_t table) {
    size_t row_words = state->program->tables.items[table]->row_words;
    rows_t rows = wits_append_row(state, block, lane, table);
    if (!rows.items) return NULL;
    return memset((uint32_t *)rows.items + (rows.count - 1) * row_words, 0, row_words * sizeof(uint32_t));
}

void wits_remove_row(const state_t *state, block_t *block, uint32_t lane, uint32_t table, uint32_t row) {
    size_t row_words = state->program->tables.items[table]->row_words;
    uint32_t *at = &directory_of(block, lane)[table], *piece = block->pool.items + *at;
    uint32_t *gone = piece + HEADER + row * row_words;
    memmove(gone, gone + row_words, (--piece[COUNT] - row) * row_words * sizeof(uint32_t));
    if (piece[COUNT]) return;
    free_piece(block, *at);
    *at = 0;
}

void wits_clear_rows(block_t *block, uint32_t lane, uint32_t table) {
    uint32_t *at = block->seats[lane].tables ? &directory_of(block, lane)[table] : NULL;
    if (!at || !*at) return;
    free_piece(block, *at);
    *at = 0;
}

void wits_drop_tables(const state_t *state, block_t *block, uint32_t lane) {
    if (!block->seats[lane].tables) return;
    for (uint32_t i = 0; i < state->program->tables.count; i++) {
        if (directory_of(block, lane)[i]) free_piece(block, directory_of(block, lane)[i]);
    }
    free_piece(block, block->seats[lane].tables);
    block->seats[lane].tables = 0;
}

void *wits_add_world_rows(state_t *state, uint32_t table, uint32_t count) {
    words_t *words = &state->tables[table];
    size_t added = (size_t)count * state->program->world_tables.items[table]->row_words;
    if (!ARRAY_RESERVE(&state->allocator, *words, MAX(words->count + added, 1))) return NULL;
    words->count += (uint32_t)added;
    return memset(words->items + words->count - added, 0, added * sizeof(uint32_t));
}
