// The doctrine: a program's missions and operations, compiled.
//
// What the planner works out runs on a *board*. It holds the locals at hand, which stand in for the agent's frames, and
// then a row for each unit with the *traits* that the doctrine reads of it, as they were when the search began. So an
// answer does not depend on how long the search takes, and `assume` has only to write a unit's row.
#ifndef WITS_TEAM_MISSIONS_DOCTRINE_H
#define WITS_TEAM_MISSIONS_DOCTRINE_H

#include "mind/binding/binding.h"
#include "team/missions/missions.h"
#include "world/chain/chain.h"
#include "world/mail/mail.h"

enum {
    MAX_LOCAL_WORDS = 256, // of one method
    MAX_CALL_WORDS = 3 * MAX_ARGUMENTS,
    MAX_METHODS = 32,
    MAX_OUTPUTS = 16,
    MAX_CHOICES = 4096, // of one clause
    MEMBER_WORDS = 2,
    UNITS_AT = MAX_LOCAL_WORDS, // on the board: the count of rows, and then the rows. The first is nobody's.
};

// What takes this long cannot be done.
#define FOREVER (365 * 86400 * WITS_SECOND)
// Of risk or preference. With FOREVER, it keeps the sums over a plan within 64 bits.
#define MAX_POINTS (100000000 * WITS_SECOND)

typedef struct requirement_t {
    const code_t *code;
    uint32_t text; // among the doctrine's
} requirement_t;

// `for SOURCES by KEY when CONDITION keep COUNT`. Its variables are side by side among the locals.
typedef struct choice_clause_t {
    const bindings_t *bindings;
    uint32_t keep; // at most MAX_CHOICES + 1
    uint32_t place, words;
    bool is_over_members; // and has no other source
} choice_clause_t;

// A labeled step. The frame of the scope that is so many `for each` further out says which task it has become.
typedef struct step_label_t {
    uint32_t hops, place;
} step_label_t;

// `label.output`, which is copied to `place` before the step's arguments are worked out.
typedef struct data_link_t {
    step_label_t label;
    const struct mission_step_t *provider;
    uint32_t output, place;
} data_link_t;

typedef enum step_role_t {
    STEP_CALL,
    STEP_BLOCK,
    STEP_EACH, // its one child is a STEP_TURN
    STEP_TURN, // the block of a `for each`, which is a scope of its own
    STEP_GIVE,
} step_role_t;

typedef enum step_order_t { IN_TURN, TOGETHER, CONVERGING } step_order_t;

typedef struct mission_step_t {
    uint32_t index;
    step_role_t role;
    step_order_t order; // of its children
    struct mission_step_t *first, *next;
    const struct tasking_t *callee;
    const code_t *code; // a call's arguments, or what is given
    uint64_t traits;    // that the code reads: bit (index % 64) of each
    ARRAY(data_link_t) links;
    choice_clause_t each;
    uint32_t label_place; // or NONE
    step_label_t after;   // its place is NONE if there is none
    bool is_awaited;      // by an `after`
} mission_step_t;

typedef struct mission_method_t {
    const char *name;
    uint32_t text; // its name, among the doctrine's
    choice_clause_t choice;
    const code_t *risk; // or null
    wits_duration preference;
    const mission_step_t *body;
    const mission_step_t *gives[MAX_OUTPUTS];
    uint32_t words; // of its frame: parameters, outputs, and then variables and labels
} mission_method_t;

typedef struct mission_output_t {
    const char *name;
    const type_t *type;
    uint32_t place;
} mission_output_t;

typedef struct assumption_t {
    const code_t *code; // the member, and then the value
    uint32_t offset;    // in a unit's row
} assumption_t;

// `done` or `fails`. Its code reads the world as it is, with the operation's arguments for frames.
typedef struct operation_end_t {
    bool is_success;
    const message_t *report;          // or null
    const code_t *sender, *condition; // either may be null
} operation_end_t;

// A mission or an operation.
typedef struct tasking_t {
    uint32_t index;
    signature_t signature;
    uint32_t argument_words;
    bool is_operation;
    const symbol_t *symbol;           // only while compiling
    const code_t *least, *least_risk; // either may be null
    uint64_t least_traits;            // that those read
    bool is_least_exact;              // they are the operation's own `takes` and `risk`
    const mission_step_t *entry;      // the call by which a tree begins it

    ARRAY(mission_output_t) outputs;
    uint32_t output_words;
    ARRAY(mission_method_t) methods;
    const code_t *slack, *most_replans, *most_plans; // null for the default

    ARRAY(requirement_t) requirements;
    const code_t *units, *takes, *risk, *grace; // any may be null
    ARRAY(assumption_t) assumptions;
    ARRAY(operation_end_t) ends;
    bool awaits_success;
    const char *saying;                    // or null
    const statement_t *orders, *on_cancel; // only while compiling
} tasking_t;

// A fact, a memory or a note of the members.
typedef struct unit_trait_t {
    const char *name;
    const code_t *code; // reads it as it really is, of the member that is the first local
    uint32_t offset;    // in a unit's row
    bool is_assumed;
    const struct doctrine_t *doctrine;
} unit_trait_t;

// Each is an array of plain words. See dossier.h.
typedef enum mission_table_t {
    HEAD_ROWS,
    UNIT_ROWS,
    BOARD_ROWS,
    TAPE_ROWS,
    QUEUE_ROWS,
    TASK_ROWS,
    VALUE_ROWS,
    PROGRESS_ROWS,
    OWNER_ROWS,
    MISSION_TABLE_COUNT
} mission_table_t;

typedef struct doctrine_t {
    ARRAY(tasking_t *) taskings;
    ARRAY(mission_step_t *) steps;
    ARRAY(unit_trait_t *) traits;
    ARRAY(const char *) texts; // that reasons show
    uint32_t unit_words;       // of a row, which begins with its member
    uint64_t assumed;          // traits
    uint64_t fingerprint;
    bool has_preferences, is_read;
    uint32_t tables[MISSION_TABLE_COUNT];
    const chain_part_t *chain;
    struct doctrine_reader_t *reader; // only while compiling
} doctrine_t;

// The texts of the needs that the planner has of its own.
enum { NEEDS_WAY, NEEDS_MEMBER };

// Null if the program has no missions.
static inline doctrine_t *doctrine_of(const wits_program *program) {
    return program->parts[row_of(program, &wits_missions_system)];
}

// The member's row on the board, or zero for one that was not present.
static inline uint32_t unit_of(const doctrine_t *doctrine, const uint32_t *board, member_id_t member) {
    const uint32_t *count = board + UNITS_AT;
    uint32_t place = (uint32_t)member;
    return member && place < *count - 1 && load_wide(count + 1 + (size_t)(place + 1) * doctrine->unit_words) == member
               ? place + 1
               : 0;
}

static inline size_t unit_offset(const doctrine_t *doctrine, uint32_t unit) {
    return UNITS_AT + 1 + (size_t)unit * doctrine->unit_words;
}

// With these words for frames.
static inline const uint32_t *run_on(think_t *think, const code_t *code, uint32_t *words) {
    uint32_t *frames = think->machine.frames;
    think->machine.frames = words;
    const uint32_t *value = run_code(&think->machine, code);
    think->machine.frames = frames;
    return value;
}

// A point costs as much as a second.
static inline wits_duration cost_of_points(uint32_t bits) {
    return (wits_duration)(CLAMP((double)float_from_bits(bits) * WITS_SECOND, 0, (double)MAX_POINTS));
}

// The parameter that the text begins with, as in "{unit}"; or NONE.
static inline uint32_t parameter_in_braces(const signature_t *signature, const char *text) {
    for (uint32_t i = 0; *text == '{' && i < signature->count; i++) {
        size_t length = strlen(signature->parameters[i].name);
        if (!strncmp(text + 1, signature->parameters[i].name, length) && text[length + 1] == '}') return i;
    }
    return NONE;
}

// For each tasking, the most preference that refining it can earn among this many members. Returns one for which there
// is no most, or null (preference.c).
const tasking_t *wits_bound_preferences(const doctrine_t *doctrine, uint32_t members, wits_duration *most);

#endif
