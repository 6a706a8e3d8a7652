// Number and duration literals. strtod would follow the host's locale, and C libraries round it differently.
#include <float.h>

#include "lang/lexer.h"

static const struct {
    const char *name;
    double microseconds;
} units[] = {{"ms", 1e3}, {"s", 1e6}, {"min", 60e6}, {"h", 3600e6}};

// The value is digits * 10^exponent.
typedef struct decimal_t {
    uint64_t digits;
    int32_t exponent;
} decimal_t;

// Past 18 digits, the rest only move the point.
static const char *read_digits(const char *text, decimal_t *decimal, bool after_point) {
    for (; is_digit(*text); text++) {
        bool fits = decimal->digits < UINT64_C(100000000000000000);
        if (fits) decimal->digits = decimal->digits * 10 + (uint64_t)(*text - '0');
        decimal->exponent += after_point ? -fits : !fits;
    }
    return text;
}

// Powers of ten are exact in a double up to 10^22, so an everyday literal is rounded only once on its way there.
static double value_of(decimal_t decimal, double unit) {
    double power = 1;
    int32_t count = MIN(decimal.exponent < 0 ? -decimal.exponent : decimal.exponent, 300);
    for (int32_t i = 0; i < count; i++) power *= 10;
    double digits = (double)decimal.digits * unit;
    return decimal.exponent < 0 ? digits / power : digits * power;
}

static const char *read_exponent(const char *text, decimal_t *decimal) {
    if (*text != 'e' && *text != 'E') return text;
    const char *at = text + 1 + (text[1] == '-' || text[1] == '+');
    if (!is_digit(*at)) return text;
    int32_t exponent = 0;
    for (; is_digit(*at); at++) exponent = MIN(exponent * 10 + (*at - '0'), 10000);
    decimal->exponent += text[1] == '-' ? -exponent : exponent;
    return at;
}

static void read_duration(lexer_t *lexer, token_t *token, decimal_t decimal, span_t span, const char *unit) {
    size_t length = (size_t)(lexer->file->text + lexer->at - unit);
    for (uint32_t i = 0; i < COUNT_OF(units); i++) {
        if (strlen(units[i].name) != length || memcmp(units[i].name, unit, length) != 0) continue;
        double value = value_of(decimal, units[i].microseconds) + 0.5;
        if (value >= 9e18) {
            wits_report(lexer->reporter, span, E_BAD_LITERAL, "this duration is too long");
            return;
        }
        token->kind = TOKEN_DURATION;
        token->integer = (int64_t)value;
        return;
    }
    wits_report(lexer->reporter, span, E_BAD_LITERAL,
                "'%.*s' is not a unit; durations take ms, s, min or h, and other numbers take none",
                (int)MIN(length, 20), unit);
}

void wits_lex_number(lexer_t *lexer, token_t *token) {
    const char *start = lexer->file->text + lexer->at;
    decimal_t decimal = {0};
    const char *whole_end = read_digits(start, &decimal, false), *unit = whole_end;
    if (unit[0] == '.' && is_digit(unit[1])) unit = read_digits(unit + 1, &decimal, true);
    unit = read_exponent(unit, &decimal);
    const char *end = unit;
    while (is_ascii_letter(*end) || is_digit(*end)) end++;
    span_t span = {lexer->file, lexer->at, (uint32_t)(end - start)};
    lexer->at += span.length;

    double value = value_of(decimal, 1);
    if (end != unit) {
        read_duration(lexer, token, decimal, span, unit);
    } else if (end == whole_end && value <= -(double)INT32_MIN) { // the checker knows whether a minus comes before it
        token->kind = TOKEN_INT;
        token->integer = (int64_t)value;
    } else if (value <= FLT_MAX) {
        token->kind = TOKEN_FLOAT;
        token->number = (float)value;
    } else {
        wits_report(lexer->reporter, span, E_BAD_LITERAL, "this number is too large for a float");
    }
}
