// What the files of this folder share.
#ifndef WITS_MIND_BINDING_PARTS_H
#define WITS_MIND_BINDING_PARTS_H

#include "mind/binding/binding.h"
#include "mind/binding/readings.h"
#include "mind/relations/relations.h"
#include "sense/perception.h"
#include "world/mail/post_office.h"

// ---- The system's part of a program

// A kind of message that some binding looks for. The signal is never raised: it only shows that this was read.
typedef struct sought_t {
    const message_t *message;
    const variable_t *signal;
} sought_t;

// The values behind a signal.
typedef struct gist_t {
    uint64_t (*digest)(think_t *think, const void *data); // null if they are not known
    const void *data;
    bool is_exact;         // the signal is raised whenever the digest changes
    uint32_t prop_changes; // in place of `digest`, for a signal of the props: the bit of its belief_change_t
    uint32_t place, words; // of a variable that has neither: its columns
} gist_t;

// Two words of a row, and the bits of them that count.
typedef struct masked_pair_t {
    uint64_t mask;
    uint32_t at;
} masked_pair_t;

// A table, and the one that holds its copies in pictures. A copy's row is a node and then the row.
typedef struct twin_t {
    uint32_t table, copies, row_words;
} twin_t;

typedef struct binding_part_t {
    ARRAY(sought_t) sought;
    map_t failures; // by the hash of their text; only while compiling
    gist_t *gists;  // by variable
    uint32_t gist_count;
    uint32_t with_words[READ_MASK_WORDS], with_rows[READ_MASK_WORDS]; // the variables of each kind, as in a reading
    ARRAY(masked_pair_t) prop_pairs[REFRESH]; // what of a prop each rarer kind of change can show in
    words_t opaque; // the signals with no gist: what has read one may be out of date at any time
    bool takes_pictures;
    ARRAY(twin_t) twins;
    uint32_t value_table, parameter_table;
    ARRAY(const variable_t *) pictured;
} binding_part_t;

static inline binding_part_t *binding_of(const wits_program *program) {
    return program->parts[row_of(program, &wits_binding_system)];
}

static inline bool is_unread(const letter_t *letter, wits_duration now) {
    return (letter->stage & STAGE_MASK) != STAGE_GONE && !(letter->stage & LETTER_REPLACED) && letter->due <= now;
}

void wits_find_gists(compiler_t *compiler);
void wits_lay_out_pictures(compiler_t *compiler);

// ---- Compiling

// Fills a term for each word, if the value is a constant or a variable.
bool wits_is_plain(const expr_t *value, plan_term_t *terms);
// A call that puts the value into a variable; or with no variable, that holds if the value is true.
callout_t *wits_make_callout(compiler_t *compiler, const expr_t *value, const expr_t *variable);

// What yields rows: one value each, or for the mail a sender and the arguments (sources.c).
typedef struct supply_t {
    callout_t *callout;
    const type_t *type; // of that one value
    uint64_t meaning;
} supply_t;

// For what stands after `in`.
supply_t wits_check_supply(compiler_t *compiler, const term_t *term);
callout_t *wits_supply_letters(compiler_t *compiler, const message_t *message);

#endif
