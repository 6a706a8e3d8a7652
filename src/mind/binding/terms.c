// A precondition's variables, and values as the core's terms or as calls of their code.
#include "mind/binding/parts.h"
#include "move/moving.h"

typedef struct computation_t {
    callout_t callout;
    const code_t *code;
    uint32_t offset;
} computation_t;

static bool test(binder_t *binder, const callout_t *callout, uint32_t *variables) {
    (void)variables;
    return *evaluate(binder->think, ((const computation_t *)callout)->code);
}

static bool compute(binder_t *binder, const callout_t *callout, uint32_t *variables) {
    const computation_t *computation = (const computation_t *)callout;
    copy_words(variables + computation->offset, evaluate(binder->think, computation->code),
               computation->code->type->words);
    return true;
}

const code_t *wits_compile_pure(compiler_t *compiler, const expr_t *expr) {
    if (expr->traits & DRAWS_RANDOM)
        expr = wits_refuse(&compiler->checker, expr->span, E_NOT_PURE,
                           "this may be worked out any number of times, so it cannot be random; set a memory to one");
    // A reading could not tell that the level has changed.
    expr_t polled = *expr;
    if (expr->traits & OF_LEVEL) polled.traits |= POLLED;
    return wits_compile_expr(compiler, &polled);
}

callout_t *wits_make_callout(compiler_t *compiler, const expr_t *value, const expr_t *variable) {
    computation_t *computation = BUMP_NEW(compiler->checker.keep, computation_t, 1);
    *computation = (computation_t){
        {.call = variable ? compute : test}, wits_compile_pure(compiler, value), variable ? variable->place : 0};
    return &computation->callout;
}

const expr_t *wits_add_bound(compiler_t *compiler, bindings_t *bindings, span_t span, const char *name,
                             const type_t *type) {
    checker_t *checker = &compiler->checker;
    uint32_t *words = &bindings->precondition.variable_words, offset = *words;
    const char *shown = name ? name : wits_bump_format(checker->keep, "value %u", bindings->fields.count + 1);
    BUMP_PUSH(checker->keep, bindings->fields, (field_t){shown, type, offset, FIELD_VALUE});
    *words += type->words;
    if (offset <= MAX_STATE_WORDS && *words > MAX_STATE_WORDS)
        wits_report(checker->reporter, span, E_LIMIT, "what is bound at one time may take at most %d bytes",
                    MAX_STATE_WORDS * 4);
    const expr_t *value =
        wits_make_expr(checker, (expr_t){OP_LOCAL, type, span, .place = offset, .meaning = hash_text(0, shown)});
    if (name) wits_add_local(checker, name, value);
    return value;
}

bool wits_is_plain(const expr_t *value, plan_term_t *terms) {
    if (!value->constant && value->opcode != OP_LOCAL) return false;
    for (uint32_t i = 0; i < value->type->words; i++)
        terms[i] = value->constant ? (plan_term_t){USE_CONSTANT, value->constant[i]}
                                   : (plan_term_t){USE_VARIABLE, value->place + i};
    return true;
}

const callout_t *wits_make_terms(compiler_t *compiler, bindings_t *bindings, const expr_t *value, plan_term_t *terms) {
    bindings->meaning = hash_word(bindings->meaning, value->meaning);
    if (wits_is_plain(value, terms)) return NULL;
    const expr_t *variable = wits_add_bound(compiler, bindings, value->span, NULL, value->type);
    wits_is_plain(variable, terms);
    return wits_make_callout(compiler, value, variable);
}
