// What the files that compile the doctrine share.
#ifndef WITS_TEAM_MISSIONS_READER_H
#define WITS_TEAM_MISSIONS_READER_H

#include "team/missions/doctrine.h"

// Where a step is written, within its method.
typedef struct step_site_t {
    mission_step_t *step;
    const statement_t *statement;
    const struct step_site_t *parent;
    phrase_t phrase;    // its terms that are yet to be read
    const term_t *call; // or null
    uint32_t depth;     // in `for each`
    uint32_t visit;     // in the search for rings of links
} step_site_t;

typedef struct doctrine_reader_t {
    compiler_t *compiler;
    checker_t *checker;
    doctrine_t *doctrine;
    const expr_t *(*use_part)(checker_t *checker, const expr_t *whole, const term_t *term); // the usual one
    ARRAY(step_site_t *) sites;                                                             // by step
    uint32_t next_place;                                                                    // among the locals
    uint64_t traits;   // that have been read since this was last cleared
    step_site_t *site; // whose arguments are being read, or null
} doctrine_reader_t;

extern const declaration_kind_t wits_mission_kind, wits_operation_kind;

// Reads every body, the first time. Every symbol has been resolved (declare.c).
doctrine_t *wits_read_doctrine(compiler_t *compiler);
// The node that plans a mission and carries it out (build.c).
draft_t *wits_build_mission(builder_t *builder, symbol_t *symbol, const term_t *term);
// Builds the statements of an operation that no tree reaches, for their errors.
void wits_check_orders(compiler_t *compiler, symbol_t *symbol);

// values.c
extern const function_t wits_scheduled_function;
void wits_declare_schedule(compiler_t *compiler);

// ---- Expressions (formulas.c)

// The type of a step's label, whose constant value is the step's index.
extern const type_t wits_step_label_type;

// Between these, what is said of a member is read from the board.
void wits_begin_formulas(doctrine_reader_t *reader);
void wits_end_formulas(doctrine_reader_t *reader);
// Makes the parameters the only locals, side by side from `place`. Returns where they end.
uint32_t wits_name_parameters(checker_t *checker, const tasking_t *tasking, uint32_t place);
uint32_t wits_take_local_words(doctrine_reader_t *reader, span_t span, uint32_t words);
const expr_t *wits_make_local(checker_t *checker, span_t span, const char *name, const type_t *type, uint32_t place);
// Code for the board.
const code_t *wits_compile_formula(doctrine_reader_t *reader, const expr_t *expr);
const code_t *wits_take_formula(doctrine_reader_t *reader, phrase_t *phrase, const type_t *type, const char *what);
// Of a method, or with `is_loop` of a `for each`. Its names become locals.
void wits_take_choice(doctrine_reader_t *reader, phrase_t *phrase, bool is_loop, choice_clause_t *choice);
// Plans hold values of this type as plain words, so they are void if it changes.
void wits_depend_on_type(doctrine_t *doctrine, const type_t *type);
// The trait that the expression reads, or null if it is anything else.
unit_trait_t *wits_trait_read_by(const expr_t *expr);
// Returns its number among the doctrine's texts.
uint32_t wits_add_doctrine_text(doctrine_reader_t *reader, const char *text);
// Reports a list, which no task can take or give.
void wits_refuse_list(checker_t *checker, span_t span, const type_t *type);

// ---- Bodies

// `at_least DURATION [risk NUMBER]`, if that is next (read_operation.c).
bool wits_take_least(doctrine_reader_t *reader, phrase_t *phrase, tasking_t *tasking);
// Steps past the word if it is next, and refuses it if the block has had it.
bool wits_take_once(phrase_t *phrase, const char *word, const void *earlier);
void wits_read_operation(doctrine_reader_t *reader, tasking_t *operation);

// read_method.c
step_site_t *wits_add_step(doctrine_reader_t *reader, step_role_t role, const step_site_t *parent);
void wits_read_method(doctrine_reader_t *reader, tasking_t *mission, const statement_t *line);
// `label.output`, in the arguments at hand.
const expr_t *wits_use_output(doctrine_reader_t *reader, const step_site_t *provider, const term_t *term);

#endif
