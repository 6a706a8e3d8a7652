// The expressions that may stand in a test.
#include "world/test_statement.h"

const expr_t *wits_admit_to_test(test_reader_t *reader, const expr_t *expr) {
    if (expr->traits & DRAWS_RANDOM)
        return wits_refuse(reader->checker, expr->span, E_NOT_PURE,
                           "a test cannot draw a random number, as that would change those that the agent draws");
    if (!expr->constant && !reader->has_values)
        return wits_refuse(reader->checker, expr->span, E_NOT_CONSTANT,
                           "this must be a constant, as there is no living agent here to read it from");
    return expr;
}

const code_t *wits_take_test_code(test_reader_t *reader, phrase_t *phrase, const type_t *type, const char *what) {
    const expr_t *expr = wits_check_as(reader->checker, wits_take_term(phrase, what), type);
    return wits_compile_expr(reader->compiler, wits_admit_to_test(reader, expr));
}
