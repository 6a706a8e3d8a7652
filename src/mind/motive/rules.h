// Abilities and goals as they are compiled, and who has which.
#ifndef WITS_MIND_MOTIVE_RULES_H
#define WITS_MIND_MOTIVE_RULES_H

#include "mind/motive/alternatives.h"
#include "mind/relations/relations.h"

typedef enum literal_kind_t {
    LITERAL_ROW, // a row fits. A variable that is no number counts as a relation with one row.
    LITERAL_NO_ROW,
    LITERAL_TEST, // a condition that no ability can bring about
    LITERAL_AT_LEAST,
    LITERAL_ABOVE,
    LITERAL_AT_MOST,
    LITERAL_BELOW,
    LITERAL_EXACTLY, // as an effect, it sets the number
    LITERAL_PLUS,
} literal_kind_t;

// One part of a condition, or one effect.
typedef struct literal_t {
    literal_kind_t kind;
    row_pattern_t pattern;      // its relation is null for a variable
    const variable_t *variable; // or null
    const code_t *present;      // the variable's value; a number's is a float
    const code_t *value, *when; // `when` may be null
    const code_t *made;         // of a `makes`: the row, or the variable's new value; otherwise null
} literal_t;

typedef ARRAY(literal_t) literals_t;

// Its code runs on the faculty's values. Any may be null.
typedef struct faculty_rule_t {
    const bindings_t *bindings;
    literals_t needs, effects, finds;
    const code_t *cost, *duration, *place, *priority, *whom;
    const bool *is_used; // by field: whether the `do` or a `makes` names it
    bool persists;
    phrasing_t unserved; // of a goal
    // Only while compiling.
    symbol_t *symbol;
    const statement_t *body;
    bool is_built;
} faculty_rule_t;

typedef struct pursuing_t {
    uint32_t head_table, kept_table, search_table, rest_table, grant_table;
    const variable_t *signal;   // of grants
    const variable_t *position; // the fact; or null
    uint64_t source;            // a hash of the program's declarations
} pursuing_t;

// ---- Compiling

// These take the rest of a line (literals.c).
void wits_read_needs(compiler_t *compiler, phrase_t *phrase, literals_t *needs);
void wits_read_effects(compiler_t *compiler, phrase_t *phrase, literals_t *effects, bool is_made);
void wits_read_finds(compiler_t *compiler, phrase_t *phrase, literals_t *finds);

// Lists and numbers the abilities and the goals, and adds their tables if there are any (rules.c).
void wits_survey_faculties(compiler_t *compiler);

// ---- Who has what (grants.c)

extern const character_line_t wits_abilities_line, wits_goals_line;
extern const node_kind_t wits_gain_kind, wits_lose_kind;
extern const struct test_statement_t wits_gain_statement, wits_lose_statement;
extern const table_t wits_grant_table;

// The ability or the goal; or null.
const faculty_t *wits_find_faculty(const wits_program *program, const char *name, near_miss_t *miss);
bool wits_has_faculty(const state_t *state, const block_t *block, uint32_t lane, const faculty_t *faculty);
// False if memory runs out.
bool wits_grant_faculty(const state_t *state, block_t *block, uint32_t lane, const faculty_t *faculty, bool has);
// It changes whenever what the agent has does.
uint32_t wits_digest_grants(const think_t *think);

#endif
