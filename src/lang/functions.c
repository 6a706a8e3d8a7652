// Operators, and the functions and constants that every program has.
#include "lang/checker.h"

typedef struct overload_t {
    opcode_t opcode;
    const char *written;
    const type_t *result, *a, *b;
} overload_t;

#define UNARY(name, written, result, a, value) {OP_##name, written, result##_TYPE, a##_TYPE, NULL},
#define BINARY(name, written, result, a, b, value) {OP_##name, written, result##_TYPE, a##_TYPE, b##_TYPE},
static const overload_t overloads[] = {UNARY_OPERATIONS(UNARY) BINARY_OPERATIONS(BINARY)};

static bool fits(const expr_t *expr, const type_t *type) {
    return expr ? expr->type == type || (expr->type == INT_TYPE && type == FLOAT_TYPE) : !type;
}

// Each int overload is listed before its float one, so the first that fits is the closest.
static const expr_t *try_overloads(checker_t *checker, span_t span, const char *written, const expr_t *a,
                                   const expr_t *b) {
    if (a->type == ERROR_TYPE || (b && b->type == ERROR_TYPE)) return wits_make_error(checker, span);
    for (const overload_t *each = overloads; each < overloads + COUNT_OF(overloads); each++) {
        if (*each->written != *written || strcmp(each->written, written) != 0 || !fits(a, each->a) || !fits(b, each->b))
            continue;
        const expr_t *operands[2] = {wits_convert(checker, a, each->a), b ? wits_convert(checker, b, each->b) : NULL};
        return wits_make_expr(checker, (expr_t){each->opcode, each->result, span, operands, b ? 2 : 1, .place = 0});
    }
    return NULL;
}

static const expr_t *mismatch(checker_t *checker, span_t span, const char *written, const expr_t *a, const expr_t *b) {
    if (!b) return wits_refuse(checker, span, E_TYPE, "'%s' does not work on %s", written, a->type->name);
    bool lacks_unit =
        (a->type == DURATION_TYPE && fits(b, FLOAT_TYPE)) || (b->type == DURATION_TYPE && fits(a, FLOAT_TYPE));
    return wits_refuse(checker, span, E_TYPE, "'%s' does not work on %s and %s%s", written, a->type->name,
                       b->type->name, lacks_unit ? "; give the number a unit, as in 2s or 500ms" : "");
}

const expr_t *wits_apply(checker_t *checker, span_t span, const char *written, const expr_t *a, const expr_t *b) {
    const expr_t *expr = try_overloads(checker, span, written, a, b);
    return expr ? expr : mismatch(checker, span, written, a, b);
}

// ---- Operators

// Whether the term can only get its type from what it stands beside.
static bool needs_hint(const checker_t *checker, const term_t *term) {
    if (term->kind != TERM_NAME) return term->kind == TERM_LIST;
    const symbol_t *symbol = wits_peek(checker, SPACE_VALUES, term->text);
    return !wits_find_local(checker, term->text) && !(symbol && symbol->span.file);
}

static void check_beside(checker_t *checker, const term_t *a, const term_t *b, const type_t *hint,
                         const expr_t *out[2]) {
    const term_t *terms[2] = {a, b};
    uint32_t first = needs_hint(checker, a) && !needs_hint(checker, b);
    out[first] = wits_check(checker, terms[first], hint);
    out[!first] = wits_check(checker, terms[!first], out[first]->type);
}

void wits_check_pair(checker_t *checker, const term_t *a, const term_t *b, const type_t *hint, const expr_t *out[2]) {
    check_beside(checker, a, b, hint, out);
    const type_t *x = out[0]->type, *y = out[1]->type;
    bool second_is_wider = (x == INT_TYPE && y == FLOAT_TYPE) || (x->item && y->item && x->count < y->count);
    for (uint32_t i = 0; i < 2; i++) out[i] = wits_convert(checker, out[i], second_is_wider ? y : x);
}

static const expr_t *check_equality(checker_t *checker, const term_t *term) {
    const expr_t *sides[2];
    wits_check_pair(checker, term->operands, term->operands->next, NULL, sides);
    const expr_t *equal = try_overloads(checker, term->span, "==", sides[0], sides[1]);
    if (!equal)
        equal = wits_make_expr(checker, (expr_t){OP_EQUAL_WORDS, BOOL_TYPE, term->span, OPERANDS(sides[0], sides[1])});
    return *term->text == '!' ? wits_apply(checker, term->span, "not", equal, NULL) : equal;
}

static const expr_t *on_list(checker_t *checker, span_t span, opcode_t opcode, const term_t *whole,
                             const term_t *part) {
    const expr_t *item = NULL, *list;
    if (whole->kind == TERM_LIST && !needs_hint(checker, part)) {
        item = wits_check(checker, part, NULL);
        type_t hint = {.kind = WITS_TYPE_LIST, .item = item->type};
        list = wits_check(checker, whole,
                          item->type == ERROR_TYPE ? ERROR_TYPE
                          : item->type == INT_TYPE ? NULL
                                                   : &hint);
    } else {
        list = wits_check(checker, whole, NULL);
    }
    if (list->type == ERROR_TYPE) return list;
    const type_t *type = list->type->item;
    if (!type) return wits_refuse(checker, list->span, E_TYPE, "expected a list, but this is %s", list->type->name);
    item = wits_make_finite(checker, wits_convert(checker, item ? item : wits_check(checker, part, type), type));
    return wits_make_expr(checker,
                          (expr_t){opcode, opcode == OP_CONTAINS ? BOOL_TYPE : list->type, span, OPERANDS(list, item)});
}

const expr_t *wits_check_operator(checker_t *checker, const term_t *term) {
    const char *written = term->text;
    const term_t *left = term->operands, *right = left->next;
    if (!strcmp(written, "not"))
        return wits_apply(checker, term->span, written, wits_check_as(checker, left, BOOL_TYPE), NULL);
    if (!right && left->kind == TERM_INT && left->integer > INT32_MAX)
        return wits_make_constant(checker, term->span, INT_TYPE, &(uint32_t){(uint32_t)INT32_MIN});
    if (!right) return wits_apply(checker, term->span, written, wits_check(checker, left, NULL), NULL);
    if (!strcmp(written, "==") || !strcmp(written, "!=")) return check_equality(checker, term);
    if (!strcmp(written, "in")) return on_list(checker, term->span, OP_CONTAINS, right, left);
    if (!strcmp(written, "and") || !strcmp(written, "or")) {
        const expr_t *a = wits_check_as(checker, left, BOOL_TYPE), *b = wits_check_as(checker, right, BOOL_TYPE);
        return wits_make_expr(checker,
                              (expr_t){*written == 'a' ? OP_AND : OP_OR, BOOL_TYPE, term->span, OPERANDS(a, b)});
    }
    const expr_t *a = wits_check(checker, left, NULL), *b = wits_check(checker, right, NULL);
    const expr_t *expr = *written == '>' ? try_overloads(checker, term->span, written[1] ? "<=" : "<", b, a)
                                         : try_overloads(checker, term->span, written, a, b);
    return expr ? expr : mismatch(checker, term->word, written, a, b);
}

// ---- Functions

static const expr_t *use_overloaded(checker_t *checker, symbol_t *symbol, const term_t *term) {
    const overload_t *any = symbol->data;
    if (!wits_check_arity(checker, term, any->b ? 2 : 1)) return wits_make_error(checker, term->span);
    const expr_t *a = wits_check(checker, term->operands, NULL);
    return wits_apply(checker, term->span, symbol->name, a,
                      any->b ? wits_check(checker, term->operands->next, NULL) : NULL);
}

static const expr_t *use_clamp(checker_t *checker, const term_t *term) {
    const expr_t *value = wits_check(checker, term->operands, NULL);
    const term_t *bound = term->operands->next;
    for (uint32_t i = 0; i < 2; i++, bound = bound->next) {
        const expr_t *limit = wits_check(checker, bound, NULL);
        const expr_t *held = try_overloads(checker, term->span, i ? "min" : "max", value, limit);
        value = held ? held : mismatch(checker, term->span, "clamp", value, limit);
    }
    return value;
}

static const expr_t *use_vec3(checker_t *checker, const term_t *term) {
    const expr_t *parts[3];
    const term_t *part = term->operands;
    for (uint32_t i = 0; i < 3; i++, part = part->next)
        parts[i] = wits_convert(checker, wits_check(checker, part, NULL), FLOAT_TYPE);
    return wits_make_expr(checker, (expr_t){OP_TUPLE, VEC3_TYPE, term->span, parts, 3, .place = 0});
}

static const expr_t *use_now(checker_t *checker, const term_t *term) {
    return wits_make_expr(checker, (expr_t){OP_NOW, DURATION_TYPE, term->span, .count = 0});
}

static const expr_t *use_since(checker_t *checker, const term_t *term) {
    return wits_apply(checker, term->span, "-", use_now(checker, term),
                      wits_check_as(checker, term->operands, DURATION_TYPE));
}

static const expr_t *use_with(checker_t *checker, const term_t *term) {
    return on_list(checker, term->span, OP_WITH, term->operands, term->operands->next);
}

static const expr_t *use_without(checker_t *checker, const term_t *term) {
    return on_list(checker, term->span, OP_WITHOUT, term->operands, term->operands->next);
}

static const expr_t *use_truth(checker_t *checker, const term_t *term) {
    return wits_make_constant(checker, term->span, BOOL_TYPE, &(uint32_t){*term->text == 't'});
}

static const expr_t *use_none(checker_t *checker, const term_t *term) {
    return wits_make_constant(checker, term->span, ENTITY_TYPE, NULL);
}

static const function_t functions[] = {
    {"clamp", 3, use_clamp},          {"vec3", 3, use_vec3},
    {"since", 1, use_since},          {"with", 2, use_with},
    {"without", 2, use_without},      {"now", NO_BRACKETS, use_now},
    {"true", NO_BRACKETS, use_truth}, {"false", NO_BRACKETS, use_truth},
    {"none", NO_BRACKETS, use_none},
};

static const expr_t *use_function(checker_t *checker, symbol_t *symbol, const term_t *term) {
    const function_t *function = symbol->data;
    return wits_check_arity(checker, term, function->arity) ? function->use(checker, term)
                                                            : wits_make_error(checker, term->span);
}

static const symbol_kind_t overloaded_kind = {"a function", SPACE_VALUES, .use = use_overloaded};
static const symbol_kind_t function_kind = {"a function", SPACE_VALUES, .use = use_function};
static const symbol_kind_t value_kind = {"a built-in value", SPACE_VALUES, .use = use_function};
static const symbol_kind_t type_kind = {"a type", SPACE_TYPES, .use = NULL};

void wits_declare_function(checker_t *checker, const function_t *function) {
    wits_declare_built_in(checker, function->arity == NO_BRACKETS ? &value_kind : &function_kind, function->name,
                          function);
}

void wits_declare_language(checker_t *checker) {
    for (uint32_t i = 0; i < COUNT_OF(overloads); i++) {
        const char *name = overloads[i].written;
        if (*name >= 'a' && overloads[i].opcode != OP_NOT)
            wits_declare_built_in(checker, &overloaded_kind, name, &overloads[i]);
    }
    for (uint32_t i = 0; i < COUNT_OF(functions); i++) wits_declare_function(checker, &functions[i]);
    wits_declare_curves(checker);
    for (wits_type kind = WITS_TYPE_BOOL; kind < WITS_TYPE_LIST; kind++) {
        if (kind != WITS_TYPE_ENUM)
            wits_declare_built_in(checker, &type_kind, wits_types[kind].name, &wits_types[kind]);
    }
}
