// The state of a world. Agents live in blocks of LANES; a block is the unit of memory, of SIMD and of parallel work.
//
// Nothing here points into anything else that changes, so a snapshot is a second state_t, filled by copying.
#ifndef WITS_WORLD_STATE_H
#define WITS_WORLD_STATE_H

#include "world/program.h"

enum { MAX_AGENTS = 1 << 24, MAX_HOST_BLOCKS = 256, POOL_CLASSES = 23, LEVEL_BITS = 3 };

// About 146,000 years.
#define END_OF_TIME (INT64_MAX / 2)

typedef ARRAY(uint32_t) words_t;

typedef struct request_t {
    uint32_t serial;    // of its ticket
    uint32_t arguments; // where they begin in the block's
    uint16_t action;
    uint8_t lane, kind;
} request_t;

static inline bool carries_arguments(request_t request) {
    return request.kind != WITS_REQUEST_CANCEL && request.kind != WITS_REQUEST_DROPPED;
}

typedef struct seat_t {
    wits_entity entity;
    uint32_t serial; // of the last ticket given out here; it outlives the agent, so that old tickets stay stale
    uint32_t tables; // where the agent's directory of tables is in the pool, or zero
} seat_t;

typedef struct block_t {
    words_t frames; // `stride` words for each lane
    words_t pool;   // the agents' tables
    words_t arguments;
    ARRAY(request_t) requests;
    words_t mail; // scratch: posted, and not yet delivered

    // From here on it is plain data. In each mask, bit i is lane i.
    uint32_t requests_read;
    uint32_t stride;
    uint64_t alive;
    uint64_t running;            // its root has begun and not ended
    uint64_t retired;            // despawned, and kept empty until the block's requests have been read
    uint64_t awake;              // derived: must tick in the next step
    uint64_t tuned;              // derived: has other parameters than its character
    uint64_t morphing;           // derived: has a row in the table of morphs
    uint64_t restarting;         // derived: may have rows in RESTART_TABLE
    uint64_t working;            // derived: may have an unfinished job
    uint64_t stimulated;         // derived: may have had a stimulus since its last turn
    uint64_t claiming;           // derived: may have bid, or given something up, since claims were settled
    uint64_t mailed;             // derived: may have letters that are new, or not yet due
    uint64_t stirred;            // derived: may have changed a variable that is overseen
    uint64_t errands;            // derived: may have asked for a change to the chain of command
    uint64_t levels[LEVEL_BITS]; // derived: one mask for each bit of the agents' levels
    wits_duration epoch;         // derived
    int32_t alarms[LANES];       // derived: when to tick, at the latest, counted from `epoch`
    uint32_t generations[LANES]; // odd while alive
    uint16_t characters[LANES];
    seat_t seats[LANES];
    uint32_t free_lists[POOL_CLASSES];
    uint32_t older_requests;        // scratch: how many there were as the step began
    uint32_t number;                // among the state's blocks
    _Alignas(8) uint32_t columns[]; // then the signals
} block_t;

// A signal is a mask for each variable or guard, and is derived state. An agent's bit in `watched` says that its last
// decision read this. It sleeps until something that it watches changes.
typedef struct signals_t {
    uint64_t *changed, *watched;       // by variable
    uint64_t *truths, *watched_guards; // by guard
    uint8_t *is_fresh;                 // by guard: its truths are up to date, as they are whenever a sleeper watches it
} signals_t;

static inline signals_t signals_of(const wits_program *program, block_t *block) {
    uint64_t *first = (uint64_t *)(block->columns + (size_t)program->column_count * LANES);
    size_t variables = program->variables.count, guards = program->guards.count;
    uint64_t *watched_guards = first + 2 * variables, *truths = watched_guards + guards;
    return (signals_t){first, first + variables, truths, watched_guards, (uint8_t *)(truths + guards)};
}

static inline size_t block_size(const wits_program *program) {
    return offsetof(block_t, columns) + (size_t)program->column_count * LANES * sizeof(uint32_t) +
           2 * ((size_t)program->variables.count + program->guards.count) * sizeof(uint64_t) +
           align_up(program->guards.count, sizeof(uint64_t));
}

typedef struct host_block_t {
    uint64_t name; // a text_key
    uint32_t version;
    ARRAY(uint8_t) bytes;
} host_block_t;

// The texts that the host has written. They are only ever added, and are not part of the hash.
typedef struct texts_t {
    bump_t bump;
    map_t by_key;
} texts_t;

// Blocks and host blocks past the counts are spares, kept from before a rollback.
typedef struct state_t {
    const wits_program *program;
    wits_allocator allocator;
    ARRAY(block_t *) blocks;
    size_t block_bytes; // of each, so that a snapshot can be freed after its program
    ARRAY(host_block_t) host_blocks;
    words_t tables[MAX_WORLD_TABLES];
    texts_t texts;
    struct {
        uint32_t blocks, host_blocks, agents;
        uint32_t first_open;               // derived: every block before it is full
        uint32_t first_unread;             // derived: no block before it has requests
        uint32_t backlog;                  // derived: the most unread requests in one block, when the last step ended
        uint32_t leaders[1 << LEVEL_BITS]; // derived: the agents at each level but 0
        uint32_t may_morph;                // derived: the host or a save has begun a morph, which may not be over
    } count;
    uint64_t seed, steps;
    wits_duration time;
    bool defers_jobs; // scratch: in this step, jobs are dealt slices and do not run in ticks
} state_t;

// ---- Handles

static inline wits_agent agent_handle(const block_t *block, uint32_t index) {
    return (uint64_t)((block->generations[index % LANES] - 1) | 1) << 32 | index;
}

// The handle's index is in this block.
static inline bool is_seated(const block_t *block, wits_agent agent) {
    uint32_t generation = (uint32_t)(agent >> 32);
    return block->generations[agent % LANES] == generation && (generation & 1);
}

// The block that holds the seat with this index.
static inline block_t *block_at(const state_t *state, uint32_t index) {
    return state->blocks.items[index / LANES];
}

// The block of a living agent, or null.
static inline block_t *block_of(const state_t *state, wits_agent agent) {
    uint32_t index = (uint32_t)agent;
    if (index / LANES >= state->count.blocks) return NULL;
    block_t *block = block_at(state, index);
    return is_seated(block, agent) ? block : NULL;
}

static inline uint64_t lane_bit(uint32_t lane) {
    return UINT64_C(1) << lane;
}

static inline const character_t *character_at(const state_t *state, const block_t *block, uint32_t lane) {
    return state->program->characters.items[block->characters[lane]];
}

static inline const character_t *character_of_seat(const state_t *state, uint32_t index) {
    return character_at(state, block_at(state, index), index % LANES);
}

static inline uint32_t *frames_at(const block_t *block, uint32_t lane) {
    return block->frames.items + (size_t)lane * block->stride;
}

// An agent with no members is at level 0, and any other is one above the highest of its members.
static inline uint32_t level_of(const block_t *block, uint32_t lane) {
    uint32_t level = 0;
    for (uint32_t bit = 0; bit < LEVEL_BITS; bit++) level |= (uint32_t)(block->levels[bit] >> lane & 1) << bit;
    return level;
}

static inline uint64_t lanes_at_level(const block_t *block, uint32_t level) {
    uint64_t lanes = block->alive;
    for (uint32_t bit = 0; bit < LEVEL_BITS; bit++)
        lanes &= level >> bit & 1 ? block->levels[bit] : ~block->levels[bit];
    return lanes;
}

// The living agents that are somewhere.
static inline uint64_t lanes_with_bodies(const state_t *state, const block_t *block) {
    uint64_t bodiless = 0;
    for (uint64_t lanes = state->program->has_dispatchers ? block->alive : 0; lanes; lanes &= lanes - 1)
        bodiless |= (uint64_t)character_at(state, block, lowest_bit(lanes))->is_bodiless << lowest_bit(lanes);
    return block->alive & ~bodiless;
}

static inline uint32_t top_level(const state_t *state) {
    uint32_t level = (1 << LEVEL_BITS) - 1;
    while (level && !state->count.leaders[level]) level--;
    return level;
}

// Where a variable is in every block: its first column, and its `changed` signal, both in words from `columns`.
typedef struct column_t {
    size_t values, signal;
} column_t;

static inline column_t column_of(const wits_program *program, const variable_t *variable) {
    return (column_t){(size_t)variable->place * LANES,
                      (size_t)program->column_count * LANES + 2 * (size_t)variable->index};
}

static inline uint64_t *signal_of(block_t *block, column_t column) {
    return (uint64_t *)(block->columns + column.signal);
}

// These three return whether the value changed. The first leaves the signal to its caller.
static inline bool store_column(block_t *block, uint32_t lane, column_t column, const uint32_t *words, uint32_t count) {
    uint32_t *values = block->columns + column.values + lane, differences = 0;
    for (size_t i = 0; i < count; i++) {
        differences |= values[i * LANES] ^ words[i];
        values[i * LANES] = words[i];
    }
    return differences != 0;
}

static inline bool write_column(block_t *block, uint32_t lane, column_t column, const uint32_t *words, uint32_t count) {
    bool changed = store_column(block, lane, column, words, count);
    *signal_of(block, column) |= (uint64_t)changed << lane;
    return changed;
}

static inline bool write_variable(const wits_program *program, block_t *block, uint32_t lane,
                                  const variable_t *variable, const uint32_t *words) {
    return write_column(block, lane, column_of(program, variable), words, variable->declared.type->words);
}

static inline void read_variable(const block_t *block, uint32_t lane, const variable_t *variable, uint32_t *words) {
    for (size_t i = 0; i < variable->declared.type->words; i++)
        words[i] = block->columns[(variable->place + i) * LANES + lane];
}

// ---- Blocks (state.c)

void wits_state_free(state_t *state);
// Makes sure that this many blocks exist, in use or spare.
bool wits_reserve_blocks(state_t *state, uint32_t count);
// `to` is unchanged if memory runs out.
bool wits_copy_state(state_t *to, const state_t *from);
// Null if there is none.
host_block_t *wits_find_host_block(const state_t *state, const char *name);
// Makes it, or resizes it. Null if memory runs out.
host_block_t *wits_size_host_block(state_t *state, const char *name, uint32_t version, size_t size);
uint64_t wits_state_bytes(const state_t *state);
uint64_t wits_hash_state(const state_t *state);

// ---- Agents (agents.c)

wits_status wits_add_agents(state_t *state, const character_t *character, const wits_entity *entities,
                            wits_agent *agents, uint32_t count);
// For a loader, which chooses the seats itself. The block has been reserved, and the seat is free.
block_t *wits_open_block(state_t *state);
bool wits_seat_agent(state_t *state, uint32_t index, const character_t *character, wits_entity entity);
// Makes a living agent another character, with frames that are wide enough. False if memory runs out.
bool wits_change_character(state_t *state, uint32_t index, const character_t *character);
// The agent has been halted.
void wits_remove_agent(state_t *state, uint32_t index);
// Null words give the agent its character's value again. False if memory runs out.
bool wits_tune(state_t *state, block_t *block, uint32_t lane, const variable_t *parameter, const uint32_t *words);
// What lies under the agent's own parameters has changed. Not for thinking. False if memory runs out.
bool wits_refresh_parameters(state_t *state, block_t *block, uint32_t lane);
// The agent's own value of the parameter if it has one, and otherwise its character's, as blended and skewed.
const uint32_t *wits_parameter_of(const state_t *state, const block_t *block, uint32_t lane,
                                  const variable_t *parameter);

// Works out the agent's style and its parameters anew, but not its think rate, and wakes it. It writes only the agent.
// False if memory runs out (skews.c).
bool wits_restyle(const state_t *state, block_t *block, uint32_t lane);
// Sets the agent's bit in `tuned`, and wakes it.
void wits_note_tuning(const state_t *state, block_t *block, uint32_t lane);

// ---- Tables (table.c)

// Rows move whenever a row is added to any table of the block.
typedef struct rows_t {
    void *items;
    uint32_t count;
} rows_t;

// The words before the contents of a piece of the pool.
enum { PIECE_CLASS, PIECE_COUNT, PIECE_HEADER };

#ifdef __clang_analyzer__
// The analyzer cannot know that a row which a caller has added or counted is still there.
rows_t wits_rows(const block_t *block, uint32_t lane, uint32_t table);
#else
static inline rows_t wits_rows(const block_t *block, uint32_t lane, uint32_t table) {
    uint32_t *pool = block->pool.items, directory = block->seats[lane].tables;
    uint32_t at = directory ? pool[directory + PIECE_HEADER + table] : 0;
    return at ? (rows_t){pool + at + PIECE_HEADER, pool[at + PIECE_COUNT]} : (rows_t){0};
}
#endif

static inline rows_t rows_of_seat(const state_t *state, uint32_t index, uint32_t table) {
    return wits_rows(block_at(state, index), index % LANES, table);
}

// A zeroed row at the end, or null if memory runs out.
void *wits_add_row(const state_t *state, block_t *block, uint32_t lane, uint32_t table);
// The same, but the row is not set, and all the rows are returned. They are null if memory runs out.
rows_t wits_append_row(const state_t *state, block_t *block, uint32_t lane, uint32_t table);
// The others keep their order.
void wits_remove_row(const state_t *state, block_t *block, uint32_t lane, uint32_t table, uint32_t row);
// Keeps the first `count` rows, or adds rows that are not set. False if memory runs out.
bool wits_resize_rows(const state_t *state, block_t *block, uint32_t lane, uint32_t table, uint32_t count);
// For a loop over agents: the rows of the first of `lanes`, if any. It fetches what leads to those of the next two.
rows_t wits_rows_ahead(const block_t *block, uint64_t lanes, uint32_t table);
void wits_clear_rows(block_t *block, uint32_t lane, uint32_t table);
void wits_drop_tables(const state_t *state, block_t *block, uint32_t lane);

// The world's own tables. They change only outside the parallel phases.
static inline rows_t world_rows(const state_t *state, uint32_t table) {
    return (rows_t){state->tables[table].items,
                    state->tables[table].count / state->program->world_tables.items[table]->row_words};
}

// The first of `count` zeroed rows at the end, or null if memory runs out.
void *wits_add_world_rows(state_t *state, uint32_t table, uint32_t count);

// All of the agent's parameters but for its own, if a style or an order has changed any; or null.
static inline uint32_t *skewed_parameters(const state_t *state, const block_t *block, uint32_t lane) {
    uint32_t table = state->program->skewed_table;
    return table == NONE ? NULL : wits_rows(block, lane, table).items;
}

// The text_key of the agent's name, or zero.
static inline uint64_t name_key_of(const block_t *block, uint32_t lane) {
    const uint32_t *row = wits_rows(block, lane, NAME_TABLE).items;
    return row ? load_wide(row) : 0;
}

// ---- Values, between words and the host (values.c)

// Keeps a copy of the text, so that its key can be turned back into it.
wits_status wits_keep_text(state_t *state, const char *text, wits_error *error);
const char *wits_text_of(const state_t *state, uint64_t key);
// A list's items go to `*items`, which is moved past them.
void wits_export_value(const state_t *state, const type_t *type, const uint32_t *words, wits_value *value,
                       wits_value **items);
// Fills action->value_count values at most: the arguments, and after them the items of those that are lists.
void wits_export_arguments(const state_t *state, const action_t *action, const uint32_t *words, wits_value *values);
// `keeper` is the state, or null while agents think, when a text that is new cannot be kept.
wits_status wits_import_value(const state_t *state, state_t *keeper, const type_t *type, const wits_value *value,
                              uint32_t *words, wits_error *error);

#endif
