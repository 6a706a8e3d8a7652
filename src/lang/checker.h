// Names and type checking. The checker knows operators, literals and the built-in functions. Every other name belongs
// to a symbol, whose kind says what using it means; that is how systems add to the language.
#ifndef WITS_LANG_CHECKER_H
#define WITS_LANG_CHECKER_H

#include "base/map.h"
#include "lang/expression.h"
#include "lang/syntax.h"

enum { MAX_ARGUMENTS = 16 };

// A fact, a behavior and a character may share a name, as they are never used in the same place.
typedef enum space_t {
    SPACE_VALUES,
    SPACE_TYPES,
    SPACE_NODES,
    SPACE_CHARACTERS,
    SPACE_STYLES,
    SPACE_TESTS,
    SPACE_STIMULI,
    SPACE_MESSAGES,
    SPACE_UNNAMED, // for a declaration that nothing refers to, so that any number may be alike
    SPACE_COUNT
} space_t;

typedef struct symbol_t symbol_t;

typedef struct symbol_kind_t {
    const char *noun; // with its article: "a fact"
    space_t space;
    // Reads the declaration and sets `data`. It is called once, when the symbol is first needed, so declarations may
    // come in any order. May be null.
    void (*resolve)(checker_t *checker, symbol_t *symbol);
    // The value of a name or a call, or of `name.member` when `has_members`. Null if the symbol is no value.
    const expr_t *(*use)(checker_t *checker, symbol_t *symbol, const term_t *term);
    bool has_members;
} symbol_kind_t;

struct symbol_t {
    const symbol_kind_t *kind;
    const char *name;
    span_t span; // the file is null for a built-in
    const statement_t *statement;
    const void *data; // its kind's own; for a type, the type_t
    bool resolved, busy;
    bool used; // something has looked for its name; a kind that needs no use sets this as it resolves the symbol
};

// The parameters and the memory of the behavior or derived fact that is being checked.
typedef struct local_t {
    const char *name;
    const expr_t *value;
    const struct local_t *outer;
    symbol_t *symbol;              // that the name is short for, in place of a value
    const struct target_t *target; // if it can be set
} local_t;

struct checker_t {
    bump_t *keep;    // lives as long as the program
    bump_t *scratch; // lives as long as the compilation; or, while a tree is built, as long as that takes
    reporter_t *reporter;
    map_t declared[SPACE_COUNT], built_in[SPACE_COUNT];
    map_t *texts; // text_key to each text in the source
    const local_t *locals;
    // `whole.member`, where the whole is an entity.
    const expr_t *(*use_belief)(checker_t *checker, const expr_t *whole, const term_t *term);
    // `whole.member` or `whole[index]`, where the whole is of a system's own type. Null if it is not.
    const expr_t *(*use_part)(checker_t *checker, const expr_t *whole, const term_t *term);
    ARRAY(symbol_t *) busy; // the chain of symbols being resolved or expanded
    uint32_t depth;         // of wits_check
    uint32_t work;          // see wits_charge
    bool needs_scratch;     // something in `scratch` outlasts the tree at hand, as a symbol does
};

// ---- Symbols (symbol.c)

// Null, with an error, when the name is taken.
symbol_t *wits_declare(checker_t *checker, const symbol_kind_t *kind, const term_t *name, const statement_t *statement);
// A declaration hides a built-in of its name, so a later built-in never breaks an earlier file.
void wits_declare_built_in(checker_t *checker, const symbol_kind_t *kind, const char *name, const void *data);
// Null when there is none. It may not be resolved yet.
symbol_t *wits_peek(const checker_t *checker, space_t space, const char *name);
// The resolved symbol that the term names; or null, with an error. `noun` is for that: "character".
symbol_t *wits_look_up(checker_t *checker, space_t space, const term_t *term, const char *noun);
// The memory that a behavior declares, if the term is `behavior.memory`; otherwise null.
symbol_t *wits_peek_inside(checker_t *checker, const term_t *term);
// Whether the symbol has its data. A declaration that needs itself is reported at `use`.
bool wits_resolve(checker_t *checker, symbol_t *symbol, span_t use);
// Brackets the expansion of a symbol's body. Entering fails, with an error, if the body is being expanded already.
bool wits_enter(checker_t *checker, symbol_t *symbol, span_t use);
void wits_leave(checker_t *checker);
const local_t *wits_find_local(const checker_t *checker, const char *name);
// Whether a parameter, a declaration or a built-in gives the name a value here.
bool wits_is_value(const checker_t *checker, const char *name);
local_t *wits_add_local(checker_t *checker, const char *name, const expr_t *value);

// ---- Expressions (check.c)

// Counts work toward the program's limit. False, with one error in all, once that is passed.
bool wits_charge(checker_t *checker, span_t span, uint32_t work);
// Reports an error, and gives an expression of the error type.
const expr_t *wits_refuse(checker_t *checker, span_t span, error_code_t code, const char *format, ...)
    PRINTF_LIKE(4, 5);
// `hint` may be null. It is the type that would fit, which gives `[]` and a bare enum member theirs.
const expr_t *wits_check(checker_t *checker, const term_t *term, const type_t *hint);
// Ints become floats and lists grow. Anything else that differs is an error.
const expr_t *wits_convert(checker_t *checker, const expr_t *expr, const type_t *type);
// Of exactly this type, and ready to store.
const expr_t *wits_check_as(checker_t *checker, const term_t *term, const type_t *type);
// Its words, which live as long as the program. They are zero after an error.
const uint32_t *wits_check_constant(checker_t *checker, const term_t *term, const type_t *type);
const type_t *wits_check_type(checker_t *checker, const term_t *term);

static inline const expr_t *float_constant(checker_t *checker, span_t span, float value) {
    return wits_make_constant(checker, span, FLOAT_TYPE, &(uint32_t){float_bits(value)});
}

// So that the text's key can be turned back into it. The text must live as long as the program.
static inline uint64_t keep_source_text(checker_t *checker, const char *text) {
    uint64_t key = text_key(text);
    wits_map_put(checker->keep, checker->texts, key, (void *)text);
    return key;
}

// ---- Operators and built-in functions (functions.c)

// The arity of a name that is used without brackets.
#define NO_BRACKETS NONE
// That of a function that counts its own arguments.
#define ANY_ARITY (NONE - 1)

typedef struct function_t {
    const char *name;
    uint32_t arity;
    const expr_t *(*use)(checker_t *checker, const term_t *term); // the term has that many operands
} function_t;

void wits_declare_language(checker_t *checker);
void wits_declare_curves(checker_t *checker); // curves.c
bool wits_is_curve(const expr_t *expr);       // a hook that needs nothing but its operands
void wits_declare_function(checker_t *checker, const function_t *function);
// Applies the operation of operations.h that is written so and takes these operands. `b` may be null.
const expr_t *wits_apply(checker_t *checker, span_t span, const char *written, const expr_t *a, const expr_t *b);
const expr_t *wits_check_operator(checker_t *checker, const term_t *term);
// Checks two terms that should have one type, each as a hint for the other.
void wits_check_pair(checker_t *checker, const term_t *a, const term_t *b, const type_t *hint, const expr_t *out[2]);

// ---- Calls (signature.c)

typedef struct parameter_t {
    const char *name;
    const type_t *type;
    const uint32_t *preset; // null if it must be given
} parameter_t;

typedef struct signature_t {
    const char *name;
    parameter_t *parameters;
    uint32_t count;
    bool broken; // its error has been reported, so calls cannot be judged
} signature_t;

// From `name` or `name(a: type, b: type = constant)`. It lives as long as the program.
signature_t wits_read_signature(checker_t *checker, const term_t *term);
// One for each parameter, in the declared order, from arguments by place or by name.
const expr_t **wits_check_arguments(checker_t *checker, const term_t *call, const signature_t *signature);
// Arguments of which only the types are known, for checking a body apart from any call.
void wits_make_unknowns(checker_t *checker, span_t span, const signature_t *signature, const expr_t **unknowns);
// Whether the term is a call with this many unnamed arguments, or for NO_BRACKETS a name. Reports it if not.
bool wits_check_arity(checker_t *checker, const term_t *call, uint32_t count);

#endif
