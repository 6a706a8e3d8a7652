// Typed expressions: what the checker makes of terms, and what bytecode is emitted from. They never change, so a
// derived fact's can stand in many others.
#ifndef WITS_LANG_EXPRESSION_H
#define WITS_LANG_EXPRESSION_H

#include "lang/diagnostic.h"
#include "lang/machine.h"

enum { MAX_REGISTERS = 65535 };

typedef struct expr_t {
    opcode_t opcode;
    const type_t *type;
    span_t span;
    const struct expr_t *const *operands;
    uint32_t count;
    uint32_t place;           // the first column of a variable, or word of a parameter, a local or a part
    uint32_t index;           // of a variable or a parameter
    const uint32_t *constant; // with OP_CONSTANT
    hook_t hook;              // with OP_HOOK
    // A hash of what it computes, made of names and values and never of offsets, so that it is the same in another
    // program. Whoever drafts a variable, a local or a hook begins it with the name's.
    uint64_t meaning;

    // These follow from the operands.
    uint32_t traits;
    int32_t slope;      // of a duration: how much it grows with each microsecond of game time
    uint32_t registers; // enough for it and all below it, which is also the measure of its size
    uint32_t depth;
} expr_t;

typedef struct checker_t checker_t;

// Completes `draft`, whose operands are copied: works out what follows from them, and folds it if they are constant.
// An operand that is an error makes it one.
const expr_t *wits_make_expr(checker_t *checker, expr_t draft);
// Null words are zeros.
const expr_t *wits_make_constant(checker_t *checker, span_t span, const type_t *type, const uint32_t *words);
const expr_t *wits_make_error(checker_t *checker, span_t span);
// The values side by side, such as the arguments of an action. Its type has only a size.
const expr_t *wits_make_tuple(checker_t *checker, span_t span, const expr_t *const *items, uint32_t count);
// With no NaN, infinity or -0 in it: the form in which a value is stored or handed out.
const expr_t *wits_make_finite(checker_t *checker, const expr_t *expr);

#define OPERANDS(...) \
    .operands = (const expr_t *const[]){__VA_ARGS__}, .count = COUNT_OF(((const expr_t *const[]){__VA_ARGS__}))

// The code lives in `bump`. It needs at most expr->registers registers. After an operator has run, its operands
// follow its value there.
const code_t *wits_emit(bump_t *bump, bump_t *scratch, const expr_t *expr);

#endif
