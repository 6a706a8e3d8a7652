// Splitting a query's expressions into inputs, which are captured once, and what is left for each candidate.
#include "space/query/plan.h"

static const expr_t *add_local(checker_t *checker, inputs_t *inputs, const field_t *field, expr_t like) {
    return wits_make_expr(checker, (expr_t){OP_LOCAL, field->type, like.span, .place = inputs->first + field->offset,
                                            .meaning = hash_word(like.meaning, inputs->first)});
}

static const field_t *add_field(checker_t *checker, inputs_t *inputs, const type_t *type) {
    const char *name = wits_bump_format(checker->keep, "input %u", inputs->fields.count + 1);
    uint32_t index = BUMP_PUSH(checker->keep, inputs->fields, (field_t){name, type, inputs->words, FIELD_VALUE});
    inputs->words += type->words;
    return &inputs->fields.items[index];
}

const expr_t *wits_give_input(checker_t *checker, inputs_t *inputs, span_t span, const char *name, const type_t *type) {
    const field_t *field = add_field(checker, inputs, type);
    inputs->given_words = inputs->words;
    return add_local(checker, inputs, field, (expr_t){.span = span, .meaning = hash_text(0, name)});
}

static const expr_t *capture(checker_t *checker, inputs_t *inputs, const expr_t *expr) {
    const uint32_t given = inputs->fields.count - inputs->captured.count;
    expr = wits_make_finite(checker, expr);
    for (uint32_t i = 0; i < inputs->captured.count; i++) {
        const expr_t *earlier = inputs->captured.items[i];
        if (earlier->meaning == expr->meaning && same_type(earlier->type, expr->type))
            return add_local(checker, inputs, &inputs->fields.items[given + i], *expr);
    }
    BUMP_PUSH(checker->scratch, inputs->captured, expr);
    return add_local(checker, inputs, add_field(checker, inputs, expr->type), *expr);
}

const expr_t *wits_hoist(checker_t *checker, inputs_t *inputs, const expr_t *expr) {
    if (expr->constant || expr->opcode == OP_LOCAL || !wits_charge(checker, expr->span, 1 + inputs->captured.count))
        return expr;
    if (!(expr->traits & OF_CANDIDATE) && expr->type->kind != WITS_TYPE_NONE) return capture(checker, inputs, expr);
    const expr_t **operands = BUMP_NEW(checker->scratch, const expr_t *, expr->count);
    for (uint32_t i = 0; i < expr->count; i++) operands[i] = wits_hoist(checker, inputs, expr->operands[i]);
    expr_t rest = *expr;
    rest.operands = operands;
    return wits_make_expr(checker, rest);
}

void wits_close_inputs(checker_t *checker, inputs_t *inputs, span_t span, uint32_t most_words) {
    if (inputs->words > most_words)
        wits_report(checker->reporter, span, E_LIMIT, "what this captures as it starts may take at most %u bytes",
                    most_words * 4);
    const expr_t *all = wits_make_tuple(checker, span, inputs->captured.items, inputs->captured.count);
    inputs->code = wits_compile_expr(compiler_of(checker), all);
}

const code_t *wits_capture(query_reader_t *reader, const expr_t *expr) {
    checker_t *checker = reader->checker;
    return wits_compile_expr(compiler_of(checker), wits_hoist(checker, &reader->query->inputs, expr));
}

const expr_t *wits_vet_expr(checker_t *checker, const expr_t *expr, bool is_test) {
    if (expr->traits & DRAWS_RANDOM)
        return wits_refuse(checker, expr->span, E_NOT_PURE,
                           "a query cannot draw a random number; give it 'noise', or pass one as an argument");
    if (!is_test && expr->traits & OF_CANDIDATE)
        return wits_refuse(checker, expr->span, E_SYNTAX,
                           "this is worked out once for all candidates, so it cannot speak of one");
    return expr;
}

const expr_t *wits_take_input(query_reader_t *reader, phrase_t *phrase, const type_t *type, const char *what) {
    checker_t *checker = reader->checker;
    const term_t *term = wits_take_term(phrase, what);
    return wits_vet_expr(
        checker, type == VEC3_TYPE ? wits_check_place(checker, term) : wits_check_as(checker, term, type), false);
}
