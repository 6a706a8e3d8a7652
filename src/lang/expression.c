// Making typed expressions: folding constants, and following how each depends on time.
#include "lang/checker.h"

static const char *const opcode_names[] = {
#define X(name, ...) #name,
    INSTRUCTIONS(X) UNARY_OPERATIONS(X) BINARY_OPERATIONS(X) FORMS(X)
#undef X
};

static expr_t *keep(checker_t *checker, expr_t expr) {
    return wits_bump_copy(checker->scratch, &expr, 1, sizeof expr);
}

const expr_t *wits_make_constant(checker_t *checker, span_t span, const type_t *type, const uint32_t *words) {
    uint32_t *copy = BUMP_NEW(checker->scratch, uint32_t, type->words);
    if (words) copy_words(copy, words, type->words);
    uint64_t meaning =
        type->members ? hash_text(0, type->members[*copy]) : wits_hash_bytes(0, copy, type->words * sizeof *copy);
    return keep(checker, (expr_t){OP_CONSTANT, type, span, .constant = copy, .meaning = meaning,
                                  .registers = MAX(type->words, 1)});
}

const expr_t *wits_make_error(checker_t *checker, span_t span) {
    return wits_make_constant(checker, span, ERROR_TYPE, NULL);
}

// A sum of durations changes at a known rate, so a comparison of two can say when it will next change. Any other use
// of the time has to be looked at in every step.
static void follow_time(expr_t *expr) {
    int32_t a = expr->count > 0 ? expr->operands[0]->slope : 0, b = expr->count > 1 ? expr->operands[1]->slope : 0;
    switch (expr->opcode) {
    case OP_NOW: expr->slope = 1; return;
    case OP_ADD_DURATION: expr->slope = a + b; return;
    case OP_SUBTRACT_DURATION: expr->slope = a - b; return;
    case OP_NEGATE_DURATION: expr->slope = -a; return;
    case OP_LESS_DURATION:
    case OP_AT_MOST_DURATION:
    case OP_EQUAL_DURATION:
        if (a - b > 1 || b - a > 1) expr->traits |= POLLED;
        return;
    default:
        for (uint32_t i = 0; i < expr->count; i++) {
            if (expr->operands[i]->slope) expr->traits |= POLLED;
        }
    }
}

// Folding runs the same machine as a tick does, so the two cannot disagree.
static const expr_t *fold(checker_t *checker, const expr_t *expr) {
    const expr_t *first = expr->count ? expr->operands[0] : NULL;
    if (!first || !first->constant || expr->opcode == OP_HOOK) return expr;
    if (expr->opcode == OP_IF) return expr->operands[*first->constant ? 1 : 2];
    if (expr->opcode == OP_AND || expr->opcode == OP_OR)
        return !*first->constant == (expr->opcode == OP_AND) ? first : expr->operands[1];
    for (uint32_t i = 1; i < expr->count; i++) {
        if (!expr->operands[i]->constant) return expr;
    }
    machine_t machine = {.registers = BUMP_NEW(checker->scratch, uint32_t, expr->registers)};
    const code_t *code = wits_emit(checker->scratch, checker->scratch, expr);
    return wits_make_constant(checker, expr->span, expr->type, run_code(&machine, code));
}

const expr_t *wits_make_expr(checker_t *checker, expr_t draft) {
    uint64_t registers = MAX(draft.type->words, 1);
    draft.meaning = hash_text(draft.meaning + (draft.opcode == OP_PART ? draft.place : 0), opcode_names[draft.opcode]);
    for (uint32_t i = 0; i < draft.count; i++) {
        const expr_t *operand = draft.operands[i];
        if (operand->type == ERROR_TYPE) return wits_make_error(checker, draft.span);
        registers += operand->registers;
        draft.traits |= operand->traits;
        draft.meaning = hash_word(draft.meaning, operand->meaning);
        draft.depth = MAX(draft.depth, operand->depth + 1);
    }
    if (registers > MAX_REGISTERS || draft.depth > 2 * MAX_DEPTH)
        return wits_refuse(checker, draft.span, E_LIMIT, "this expression is too large, counting its derived facts");
    draft.registers = (uint32_t)registers;
    draft.operands = wits_bump_copy(checker->scratch, draft.operands, draft.count, sizeof *draft.operands);
    follow_time(&draft);
    return fold(checker, keep(checker, draft));
}

const expr_t *wits_make_tuple(checker_t *checker, span_t span, const expr_t *const *items, uint32_t count) {
    type_t *type = BUMP_NEW(checker->keep, type_t, 1);
    type->name = "tuple";
    for (uint32_t i = 0; i < count; i++) type->words += items[i]->type->words;
    if (!count) return wits_make_constant(checker, span, type, NULL);
    return wits_make_expr(checker, (expr_t){OP_TUPLE, type, span, items, count, .place = 0});
}

const expr_t *wits_make_finite(checker_t *checker, const expr_t *expr) {
    bool stored = expr->opcode == OP_VARIABLE || expr->opcode == OP_PARAMETER || expr->opcode == OP_LOCAL;
    if (stored || (expr->type != FLOAT_TYPE && expr->type != VEC3_TYPE)) return expr;
    return wits_make_expr(checker, (expr_t){OP_FINITE, expr->type, expr->span, OPERANDS(expr)});
}
