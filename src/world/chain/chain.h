// The chain of command: dispatchers, their members, and the levels that they think in. docs/dispatchers.md is the
// manual.
//
// A link is kept at both ends: as a row of the dispatcher's roster, and as a row of the member's links. Links change
// only on the calling thread, between steps or in PHASE_SETTLE.
//
// While an agent thinks, nobody below it does. So it may read the columns of its members. It may not read their tables,
// which move whenever a neighbor in their block adds a row.
#ifndef WITS_WORLD_CHAIN_CHAIN_H
#define WITS_WORLD_CHAIN_CHAIN_H

#include "wits/chain.h"
#include "world/builder.h"
#include "world/world.h"

extern const system_t wits_chain_system;

// ---- Members

// The language's `member`: a serial, above a place in one dispatcher's roster. Zero is nobody. In a frame or a row it
// is two words, described as MEMBER_TYPE or as bits.
typedef uint64_t member_id_t;

extern const type_t wits_member_type;
#define MEMBER_TYPE (&wits_member_type)
// The type of `members`, whose value means nothing.
extern const type_t wits_roster_type;

typedef enum presence_t {
    PLACE_EMPTY,
    MEMBER_COMING, // spawned in this step; it has no agent until the step is settled
    MEMBER_PRESENT,
    MEMBER_GONE, // it has left, and its notes are kept until wits_forget_member
} presence_t;

// A row of a roster. The dispatcher's notes on the member follow it.
typedef struct roster_row_t {
    wits_agent agent; // zero unless it is present
    wits_entity entity;
    uint32_t serial;
    uint32_t presence;
    uint32_t has_died;   // and so left; it is set before any system's `left`
    uint32_t next_empty; // of an empty place: the one to be filled after it, plus one
} roster_row_t;

typedef struct roster_t {
    uint32_t *words;
    uint32_t places, row_words;
} roster_t;

// A row of a member's links.
typedef struct chain_link_t {
    wits_agent dispatcher;
    member_id_t member; // what that dispatcher knows it as
} chain_link_t;

// Its part of a program.
typedef struct chain_part_t {
    bool is_used; // nothing else is set until it is
    table_t roster;
    ARRAY(field_t) fields;
    uint32_t roster_table, head_table, link_table, errand_table, turnover_table;
    words_t preset;                 // of a row
    uint32_t nesting;               // while compiling: of functions of all members
    const variable_t *signal;       // a dispatcher's roster or notes have changed
    const variable_t *facts_signal; // a variable that dispatchers read has changed in one of its members
} chain_part_t;

static inline chain_part_t *chain_of(const wits_program *program) {
    return program->parts[row_of(program, &wits_chain_system)];
}

// It lasts until a row is added to any table of the block. The program uses the chain.
static inline roster_t roster_of(const chain_part_t *chain, const block_t *block, uint32_t lane) {
    rows_t rows = wits_rows(block, lane, chain->roster_table);
    return (roster_t){rows.items, rows.count, chain->roster.row_words};
}

static inline roster_t roster_of_seat(const state_t *state, uint32_t index) {
    return roster_of(chain_of(state->program), block_at(state, index), index % LANES);
}

static inline roster_t own_roster(const think_t *think) {
    return roster_of(chain_of(think->state->program), think->block, think->lane);
}

static inline roster_row_t *roster_row(roster_t roster, uint32_t place) {
    return (roster_row_t *)(roster.words + (size_t)place * roster.row_words);
}

// Null unless that member is present.
static inline const block_t *member_block(const think_t *think, const roster_row_t *row) {
    return row->presence == MEMBER_PRESENT ? block_of(think->state, row->agent) : NULL;
}

// Nobody, if the place is empty.
static inline member_id_t member_at(roster_t roster, uint32_t place) {
    const roster_row_t *row = roster_row(roster, place);
    return row->presence == PLACE_EMPTY ? 0 : (uint64_t)row->serial << 32 | place;
}

// Null for nobody, and for one that has been forgotten. Any bits are safe.
static inline roster_row_t *find_member(roster_t roster, member_id_t member) {
    uint32_t place = (uint32_t)member;
    return member && place < roster.places && member_at(roster, place) == member ? roster_row(roster, place) : NULL;
}

// The agent's first member that is present at `*place` or after it, or nobody. `*place` is moved past it.
static inline member_id_t next_member(const chain_part_t *chain, const think_t *think, uint32_t *place) {
    for (roster_t roster = roster_of(chain, think->block, think->lane); *place < roster.places;) {
        if (roster_row(roster, (*place)++)->presence == MEMBER_PRESENT) return member_at(roster, *place - 1);
    }
    return 0;
}

// Rows of chain_link_t, in the order of joining.
static inline rows_t links_of(const chain_part_t *chain, const block_t *block, uint32_t lane) {
    return wits_rows(block, lane, chain->link_table);
}

// Wakes the agent when its roster or its notes change.
static inline void watch_roster(think_t *think, const chain_part_t *chain) {
    watch_variable(think, chain->signal);
}

// After writing a note.
static inline void touch_roster(const wits_program *program, block_t *block, uint32_t lane) {
    signals_of(program, block).changed[chain_of(program)->signal->index] |= lane_bit(lane);
}

// ---- Rosters (roster.c)

// Those that are present.
uint32_t wits_count_members(const state_t *state, const block_t *block, uint32_t lane);
// Empties the place of a member that is gone. The dispatcher may do this as it thinks.
void wits_forget_member(const state_t *state, block_t *block, uint32_t lane, member_id_t member);

// ---- Links (links.c). Agents are given by index, and are alive.

bool wits_leads(const character_t *dispatcher, const character_t *character);
// What the dispatcher knows the agent as, or nobody.
member_id_t wits_member_id(const state_t *state, uint32_t agent, uint32_t dispatcher);
// `from` or `to` may be NONE, for only joining or only leaving. A refusal changes nothing, and `error` may be null.
wits_status wits_relink(wits_world *world, uint32_t agent, uint32_t from, uint32_t to, wits_error *error);
// After an agent's character has changed: ends the links, above and below it, that are no longer allowed.
void wits_review_links(wits_world *world, uint32_t agent);

// The same for every agent, after a load. Returns how many lost a dispatcher.
uint32_t wits_review_all_links(wits_world *world);

// ---- Errands: the changes that a dispatcher asks for as it thinks, which are made when the step is settled
// (errands.c)

typedef enum errand_kind_t { ERRAND_SPAWN, ERRAND_DISMISS, ERRAND_PACE, ERRAND_MOVE, ERRAND_FORGET } errand_kind_t;

// As an end of a move: the dispatcher that asks.
#define ONESELF UINT64_MAX

typedef struct chain_errand_t {
    uint64_t kind;
    member_id_t member;
    member_id_t from, to; // of a move; either may be nobody
    uint64_t value;       // a period, or the name_key of a character
} chain_errand_t;

// These two commit. A spawn gives nobody if the roster is full.
void wits_send_errand(think_t *think, chain_errand_t errand);
member_id_t wits_order_spawn(think_t *think, const character_t *character);

// A row of the world's turnover, which waits for the game.
typedef struct turnover_row_t {
    wits_agent agent, dispatcher;
    wits_entity entity, dispatcher_entity;
    uint64_t character; // its name_key
    uint32_t kind, refusal;
} turnover_row_t;

// A game that leaves more than this unread has forgotten to read it.
enum { MAX_TURNOVER = 1 << 22 };

// Fills at most `capacity` items, and returns how many.
uint32_t wits_take_turnover(state_t *state, char *items, uint32_t stride, uint32_t capacity);
// The agent, and its dispatchers, have it from now on.
void wits_give_entity(state_t *state, uint32_t agent, wits_entity entity);

// ---- Compiling (declare.c)

// A system's own kind of dispatcher is a declaration whose `resolve` is or calls one of these, and whose `emit` is or
// calls wits_emit_character.
void wits_resolve_dispatcher(checker_t *checker, symbol_t *symbol);
void wits_resolve_collective(checker_t *checker, symbol_t *symbol);
// As if its block said `leads`.
void wits_add_led(compiler_t *compiler, character_t *dispatcher, const character_t *led, span_t span);
// The name in `NAME in members`; or null, with an error.
const term_t *wits_member_name(checker_t *checker, const term_t *term);
// count(NAME in members, CONDITION)
const expr_t *wits_count_of_members(checker_t *checker, const term_t *term);
// Makes the program use the chain.
chain_part_t *wits_need_chain(compiler_t *compiler);
// A field in every row of every roster, which is reset as a member joins. Returns its offset in words from the row. A
// null preset is zeros.
uint32_t wits_add_note(compiler_t *compiler, const char *name, const type_t *type, const uint32_t *preset);

#endif
