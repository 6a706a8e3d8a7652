// Response curves: the functions that turn a measure, such as health or a distance, into a score.
#include "lang/checker.h"

enum { MAX_POINTS = 32 };

typedef struct curve_t {
    float (*shape)(const float *arguments, uint32_t count);
    uint32_t count;
} curve_t;

// ---- Shapes. The first argument is the measure.

// From 0 at `from` to 1 at `to`, which may be the lower of the two.
static float share(float x, float from, float to) {
    float part = from == to ? (float)(x >= to) : (x - from) / (to - from);
    return part > 0 ? MIN(part, 1) : 0;
}

static float ramp(const float *arguments, uint32_t count) {
    (void)count;
    return share(arguments[0], arguments[1], arguments[2]);
}

static float smooth(const float *arguments, uint32_t count) {
    float part = ramp(arguments, count);
    return part * part * (3 - 2 * part);
}

static float power(const float *arguments, uint32_t count) {
    float part = ramp(arguments, count), exponent = arguments[3] > 0 ? arguments[3] : 0;
    return part > 0 && part < 1 ? wits_exp(exponent * wits_log(part)) : part;
}

// How many widths the measure is from the middle. Past 80 of them a float cannot tell the difference.
static float widths_away(const float *arguments) {
    float away = arguments[0] - arguments[1];
    away = arguments[2] != 0 ? away / arguments[2] : away * 1e30f;
    return away > -80 ? MIN(away, 80) : -80;
}

static float logistic(const float *arguments, uint32_t count) {
    (void)count;
    return 1 / (1 + wits_exp(-widths_away(arguments)));
}

static float bell(const float *arguments, uint32_t count) {
    (void)count;
    float away = widths_away(arguments);
    return wits_exp(-0.69314718f * away * away); // one half, a width away
}

static float piecewise(const float *arguments, uint32_t count) {
    const float *point = arguments + 1, *last = arguments + count - 2;
    while (point < last && arguments[0] >= point[2]) point += 2;
    return point == last ? point[1] : point[1] + (point[3] - point[1]) * share(arguments[0], point[0], point[2]);
}

static void run_curve(machine_t *machine, const void *data, const uint32_t *words, uint32_t *result) {
    (void)machine;
    const curve_t *curve = data;
    float arguments[1 + 2 * MAX_POINTS];
    memcpy(arguments, words, curve->count * sizeof *words);
    *result = float_bits(curve->shape(arguments, curve->count));
}

// ---- Checking

// A measure and the places along it are all numbers, or all durations.
static const expr_t *along(checker_t *checker, const expr_t *expr, const expr_t *measure) {
    if (measure->type == ERROR_TYPE) return measure;
    if (measure->type != DURATION_TYPE) return wits_convert(checker, expr, FLOAT_TYPE);
    return wits_apply(checker, expr->span, "seconds", wits_convert(checker, expr, DURATION_TYPE), NULL);
}

static const expr_t *make_curve(checker_t *checker, const term_t *term, curve_t curve, const expr_t *const *operands) {
    uint32_t words[1 + 2 * MAX_POINTS] = {0}, result;
    bool is_constant = true;
    for (uint32_t i = 0; i < curve.count && is_constant; i++) {
        is_constant = operands[i]->constant && operands[i]->type == FLOAT_TYPE;
        if (is_constant) words[i] = *operands[i]->constant;
    }
    if (is_constant) {
        run_curve(NULL, &curve, words, &result);
        return wits_make_constant(checker, term->span, FLOAT_TYPE, &result);
    }
    hook_t hook = {run_curve, wits_bump_copy(checker->keep, &curve, 1, sizeof curve)};
    return wits_make_expr(checker, (expr_t){OP_HOOK, FLOAT_TYPE, term->span, operands, curve.count, .hook = hook,
                                            .meaning = hash_text(0, term->text)});
}

static const expr_t *use_plain(checker_t *checker, const term_t *term, curve_t curve) {
    const expr_t *measure = wits_check(checker, term->operands, NULL),
                 *operands[4] = {along(checker, measure, measure)};
    const term_t *each = term->operands->next;
    for (uint32_t i = 1; i < curve.count; i++, each = each->next) {
        const expr_t *value = wits_check(checker, each, NULL);
        operands[i] = i < 3 ? along(checker, value, measure) : wits_convert(checker, value, FLOAT_TYPE);
    }
    return make_curve(checker, term, curve, operands);
}

static const expr_t *use_ramp(checker_t *checker, const term_t *term) {
    return use_plain(checker, term, (curve_t){ramp, 3});
}

static const expr_t *use_smooth(checker_t *checker, const term_t *term) {
    return use_plain(checker, term, (curve_t){smooth, 3});
}

static const expr_t *use_power(checker_t *checker, const term_t *term) {
    return use_plain(checker, term, (curve_t){power, 4});
}

static const expr_t *use_logistic(checker_t *checker, const term_t *term) {
    return use_plain(checker, term, (curve_t){logistic, 3});
}

static const expr_t *use_bell(checker_t *checker, const term_t *term) {
    return use_plain(checker, term, (curve_t){bell, 3});
}

static bool goes_back(const expr_t *from, const expr_t *to) {
    return from->type == FLOAT_TYPE && to->type == FLOAT_TYPE && from->constant && to->constant &&
           float_from_bits(*to->constant) < float_from_bits(*from->constant);
}

static const expr_t *use_piecewise(checker_t *checker, const term_t *term) {
    if (term->count < 3 || term->count > 1 + MAX_POINTS)
        return wits_refuse(checker, term->span, E_ARGUMENTS,
                           "piecewise() takes a value and 2 to %d points, as in piecewise(x, [0, 1], [10, 0])",
                           MAX_POINTS);
    const expr_t *measure = wits_check(checker, term->operands, NULL);
    const expr_t *operands[1 + 2 * MAX_POINTS] = {along(checker, measure, measure)};
    uint32_t count = 1;
    for (const term_t *point = term->operands->next; point; point = point->next, count += 2) {
        if (point->kind != TERM_LIST || point->count != 2)
            return wits_refuse(checker, point->span, E_SYNTAX, "a point is written [x, y]");
        operands[count] = along(checker, wits_check(checker, point->operands, NULL), measure);
        operands[count + 1] = wits_check_as(checker, point->operands->next, FLOAT_TYPE);
        if (count > 1 && goes_back(operands[count - 2], operands[count]))
            return wits_refuse(checker, point->span, E_RANGE, "the points must go from the lowest x to the highest");
    }
    return make_curve(checker, term, (curve_t){piecewise, count}, operands);
}

void wits_declare_curves(checker_t *checker) {
    static const function_t curves[] = {
        {"ramp", 3, use_ramp},         {"smooth", 3, use_smooth}, {"power", 4, use_power},
        {"logistic", 3, use_logistic}, {"bell", 3, use_bell},     {"piecewise", ANY_ARITY, use_piecewise},
    };
    for (uint32_t i = 0; i < COUNT_OF(curves); i++) wits_declare_function(checker, &curves[i]);
}

bool wits_is_curve(const expr_t *expr) {
    return expr->opcode == OP_HOOK && expr->hook.call == run_curve;
}
