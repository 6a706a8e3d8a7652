// Compiling a program, and what systems call to add to it.
#ifndef WITS_WORLD_COMPILER_H
#define WITS_WORLD_COMPILER_H

#include "world/system.h"

enum {
    MAX_SOURCE_BYTES = 16 << 20, // of all files together
    MAX_STATE_WORDS = 16384,     // of an agent's columns, of its parameters, and of its frames
    MAX_CHARACTERS = 4096,
    MAX_ACTIONS = 65535,
    MAX_NODES = 1000000,
};

typedef struct setting_t {
    const character_t *character; // null for all
    override_t override;
} setting_t;

// What `memory ... per prop` needs of the system that keeps beliefs, and `per member` of the chain of command.
typedef struct memory_keeper_t {
    const symbol_kind_t *kind; // that such a memory has, once it is declared
    // Makes the symbol a member of every prop.
    void (*declare)(checker_t *checker, symbol_t *symbol, const type_t *type, const uint32_t *preset);
    // For `set prop.member`. Null, with an error, if that is no such memory.
    const target_t *(*check_target)(checker_t *checker, const term_t *term);
} memory_keeper_t;

struct compiler_t {
    checker_t checker; // first, so that a symbol's callbacks can get from one to the other
    wits_program *program;
    const wits_program *previous; // whose ids are kept, or null
    bump_t scratch;
    ARRAY(bump_t *) tree_scratches; // one for each tree; see wits_build_tree
    reporter_t reporter;
    ARRAY(symbol_t *) symbols; // in source order
    uint64_t wording;          // of every declaration but the tests; comments and spacing do not count
    ARRAY(setting_t) settings;
    map_t trees;         // those that several characters can share
    map_t table_numbers; // by a hash of each table's address
    uint32_t node_count;
    const variable_t *draws;              // the count of random numbers drawn, once the program needs it
    ARRAY(struct nominee_t *) candidates; // for guards
    map_t candidates_by_meaning;
    ARRAY(struct node_t *) roots; // of the trees, whose nodes are to be given their guards
    // The variable in which a system will keep the value of one of its hooks, for guards; null if it cannot. On trial
    // it only says whether it can, and any variable means yes.
    const variable_t *(*mirror_hook)(compiler_t *compiler, const expr_t *expr, bool on_trial);
    const memory_keeper_t *props, *notes;
    ARRAY(symbol_t *) tags;
    bool has_redirects; // so each tree is surveyed before it is built
    map_t verdicts;     // on whether each statement can run, by its place in the source
    map_t doubts;       // likewise
};

static inline compiler_t *compiler_of(checker_t *checker) {
    return (compiler_t *)checker;
}

// The first declaration of that kind in the source, or null.
static inline const symbol_t *first_declared(const compiler_t *compiler, const declaration_kind_t *kind) {
    for (uint32_t i = 0; i < compiler->symbols.count; i++) {
        if (compiler->symbols.items[i]->kind == &kind->symbol) return compiler->symbols.items[i];
    }
    return NULL;
}

wits_status wits_compile_with(const system_t *const *systems, uint32_t system_count, const wits_program_desc *theirs,
                              wits_program **out, wits_diagnostics **diagnostics);
// The same, telling the listener what it resolves.
wits_status wits_compile_aloud(const system_t *const *systems, uint32_t system_count, const wits_program_desc *theirs,
                               listener_t *listener, wits_program **out, wits_diagnostics **diagnostics);

// A phrase that stands after the declaration's keyword and name. Unless `signature` is given, the name may have no
// brackets.
phrase_t wits_declaration_phrase(checker_t *checker, const symbol_t *symbol, signature_t *signature);
// Gives the declaration its id.
void wits_publish(compiler_t *compiler, declared_t *declared, span_t span);
// Makes it known to recordings, so that a node may `explain` with it. Adding it again does nothing.
void wits_add_phrasing(compiler_t *compiler, const phrasing_t *phrasing);
// For one that is known by its number. Returns that, or the number of an earlier one with the same key.
uint32_t wits_intern_phrasing(compiler_t *compiler, const phrasing_t *phrasing, uint64_t key);
// Columns for every agent. A null preset is zeros.
variable_t *wits_add_variable(compiler_t *compiler, span_t span, declared_t declared, const uint32_t *preset);
// Rows for the agents that need some. Returns the table's number, the same each time for the same `table`.
uint32_t wits_add_table(compiler_t *compiler, const table_t *table);
// The same, for rows that belong to the world as a whole.
uint32_t wits_add_world_table(compiler_t *compiler, const table_t *table);
// A variable with no value. Raising its `changed` signal wakes the agents that watch it.
const variable_t *wits_add_signal(compiler_t *compiler, const char *name);
// A variable that only copies something else, so that guards can read it. It is neither hashed nor saved.
const variable_t *wits_add_mirror(compiler_t *compiler, const char *name, const type_t *type);
const code_t *wits_compile_expr(compiler_t *compiler, const expr_t *expr);

// The variable that counts an agent's random numbers (functions.c).
const variable_t *wits_need_random(compiler_t *compiler);
// Random bits that stay the same until the agent next draws. Looking is no effect, so a node can choose by them
// tentatively; one that acts on them must commit and spend them.
uint64_t wits_peek_random(const struct think_t *think, const variable_t *draws);
void wits_spend_random(struct think_t *think, const variable_t *draws);

// Declares `statement`, which is `memory NAME ...`, as OWNER.NAME. Null after an error.
symbol_t *wits_declare_memory_of(checker_t *checker, const symbol_t *owner, const statement_t *statement);
// What `set` may write; or null, with an error.
const target_t *wits_check_writable(checker_t *checker, const term_t *term);
// For a kind of symbol whose data is a variable_t.
const expr_t *wits_use_variable(checker_t *checker, symbol_t *symbol, const term_t *term);
// The fact, memory or handler that the symbol stands for, or null if it is none of those.
const variable_t *wits_variable_of(const symbol_t *symbol);
// The same for a symbol that may be null or unresolved. Any other kind is left unresolved, as it may need a survey.
const variable_t *wits_resolve_variable(checker_t *checker, symbol_t *symbol);
// The same for `behavior.memory`; null, with no error, if the term is not that.
const variable_t *wits_variable_inside(checker_t *checker, const term_t *term);
// The parameter that `name` names in the symbol's block; or null, with an error.
const variable_t *wits_check_parameter(checker_t *checker, const symbol_t *symbol, const term_t *name);
const expr_t *wits_read_variable(checker_t *checker, span_t span, const variable_t *variable);

// For a declaration that is a kind of character (characters.c). Resolving makes wits_character_of(symbol).
void wits_resolve_character(checker_t *checker, symbol_t *symbol);
void wits_emit_character(compiler_t *compiler, symbol_t *symbol);
character_t *wits_character_of(const symbol_t *symbol);

// ---- The parts of wits_world_system

extern const declaration_kind_t wits_fact_kind, wits_memory_kind, wits_derived_kind, wits_enum_kind, wits_params_kind,
    wits_action_kind, wits_condition_kind, wits_character_kind, wits_object_kind, wits_tags_kind, wits_allow_kind,
    wits_use_kind;
extern const function_t wits_self_function, wits_random_function;

void wits_read_setting(compiler_t *compiler, const char *text, uint32_t file_index);
void wits_read_character_lines(compiler_t *compiler);
// Adds a file of the engine's own to the program's, so that its index is one of theirs (library.c).
const statement_t *wits_parse_built_in(compiler_t *compiler, const char *name, const char *text, size_t size);
// For `use NAME`: the statements of std/ that the symbols so far need. Each is to be declared (library.c).
void wits_use_libraries(compiler_t *compiler, void (*declare)(compiler_t *compiler, const statement_t *statement));
// The kind of declaration that the keyword begins, or null.
const declaration_kind_t *wits_find_declaration_kind(const compiler_t *compiler, const char *keyword,
                                                     near_miss_t *miss);
void wits_survey_tags(compiler_t *compiler);
// Warns of what can hardly be meant, once however often its place is compiled.
void wits_doubt(compiler_t *compiler, span_t span, const char *message);
void wits_give_warnings(compiler_t *compiler);
void wits_keep_removed_ids(compiler_t *compiler);
void wits_choose_guards(compiler_t *compiler);
void wits_describe_tuning(compiler_t *compiler);
void wits_inherit_values(compiler_t *compiler);

#endif
