// Parsing expressions, by precedence climbing.
//
// Terms stand side by side with nothing between them, so spacing settles two things: a bracket belongs to the name
// before it only when it touches it (`f(x)`, but `when (x)`), and so does a minus (`a - 1` and `a-1`, but `wait -t`).
#include "lang/parser.h"

enum { OR = 1, AND, NOT, COMPARISON, SUM, PRODUCT, NEGATION };

static const struct {
    const char *text;
    uint32_t precedence;
} operators[] = {{"or", OR},         {"and", AND},      {"==", COMPARISON}, {"!=", COMPARISON}, {"<", COMPARISON},
                 {"<=", COMPARISON}, {">", COMPARISON}, {">=", COMPARISON}, {"in", COMPARISON}, {"+", SUM},
                 {"-", SUM},         {"*", PRODUCT},    {"/", PRODUCT},     {"%", PRODUCT}};

static term_t *parse_from(parser_t *parser, uint32_t least);

static term_t *new_term(parser_t *parser, term_kind_t kind, span_t span) {
    term_t *term = BUMP_NEW(parser->bump, term_t, 1);
    *term = (term_t){.kind = kind, .span = span, .word = span, .text = ""};
    return term;
}

term_t *wits_term_from_token(parser_t *parser, term_kind_t kind) {
    term_t *term = new_term(parser, kind, parser->token.span);
    term->text = parser->token.text;
    term->integer = parser->token.integer;
    term->number = parser->token.number;
    advance(parser);
    return term;
}

static term_t *fail(parser_t *parser, span_t span, error_code_t code, const char *message) {
    if (!parser->broken && parser->token.kind != TOKEN_ERROR)
        wits_report(parser->lexer.reporter, span, code, "%s", message);
    parser->broken = true;
    return new_term(parser, TERM_ERROR, span);
}

static term_t *too_deep(parser_t *parser, span_t span) {
    return fail(parser, span, E_LIMIT,
                wits_bump_format(parser->bump, "this is nested or chained more than %d deep", MAX_DEPTH));
}

static term_t *expected(parser_t *parser, const char *what) {
    const token_t *token = &parser->token;
    if (token->kind == TOKEN_END || token->starts_line)
        return fail(parser, parser->previous, E_SYNTAX, wits_bump_format(parser->bump, "expected %s after this", what));
    return fail(parser, token->span, E_SYNTAX,
                wits_bump_format(parser->bump, "expected %s, not '%.*s'", what, (int)MIN(token->span.length, 40),
                                 token->span.file->text + token->span.at));
}

static bool take(parser_t *parser, const char *text) {
    if (parser->broken || !token_is(&parser->token, text)) return false;
    advance(parser);
    return true;
}

// Gives the term its operands, which are linked already, and its span from `first` to the last token read.
static term_t *finish(parser_t *parser, term_t *term, term_t *operands, span_t first) {
    term->operands = operands;
    term->span = span_between(first, parser->previous);
    for (const term_t *operand = operands; operand; operand = operand->next) {
        term->count++;
        term->depth = MAX(term->depth, operand->depth + 1);
    }
    if (term->depth > MAX_DEPTH) return too_deep(parser, term->word);
    if (!parser->broken) return term;
    // The name of a broken declaration still counts, or each use of it would be an error too.
    term->kind = TERM_ERROR;
    return term;
}

static void close_bracket(parser_t *parser, span_t opening, const char *closing) {
    parser->brackets--;
    if (take(parser, closing)) return;
    const token_t *token = &parser->token;
    if (token->starts_line || token->kind == TOKEN_END || token_is(token, "{") || token_is(token, "}"))
        fail(parser, opening, E_UNCLOSED, wits_bump_format(parser->bump, "this bracket has no '%s'", closing));
    else if (token_is(token, "="))
        fail(parser, token->span, E_SYNTAX, "write '==' to compare, or 'name: value' to name an argument");
    else if (token_is(token, ",") && !token->after_space && is_digit(token->span.file->text[token->span.at + 1]))
        fail(parser, token->span, E_DECIMAL_COMMA, "write a decimal point here, not a decimal comma");
    else
        expected(parser, wits_bump_format(parser->bump, "'%s'", closing));
}

// The parser stands at the opening bracket.
static term_t *parse_items(parser_t *parser, const char *closing) {
    span_t opening = parser->token.span;
    term_t *first = NULL, **link = &first;
    advance(parser);
    parser->brackets++;
    while (!token_is(&parser->token, closing) && parser->token.kind != TOKEN_END) {
        const term_t *label = NULL;
        if (*closing == ')' && parser->token.kind == TOKEN_NAME && token_is(&parser->ahead, ":")) {
            label = wits_term_from_token(parser, TERM_NAME);
            advance(parser);
        }
        term_t *item = *link = wits_parse_expression(parser);
        link = &item->next;
        item->label = label;
        if (label && take(parser, "=")) item->preset = wits_parse_expression(parser);
        if (!take(parser, ",")) break;
    }
    close_bracket(parser, opening, closing);
    return first;
}

static term_t *parse_if(parser_t *parser) {
    term_t *term = wits_term_from_token(parser, TERM_IF), *condition = wits_parse_expression(parser);
    if (token_is(&parser->token, "{"))
        return fail(parser, term->span, E_SYNTAX,
                    "there is no 'if' statement; write 'sequence when CONDITION { ... }'");
    if (!take(parser, "then")) return expected(parser, "'then'");
    condition->next = wits_parse_expression(parser);
    if (!take(parser, "else")) return expected(parser, "'else'");
    condition->next->next = wits_parse_expression(parser);
    return finish(parser, term, condition, term->span);
}

static uint32_t precedence_of(const token_t *token) {
    for (uint32_t i = 0; i < COUNT_OF(operators); i++) {
        if (token->text[0] == operators[i].text[0] && token_is(token, operators[i].text))
            return operators[i].precedence;
    }
    return 0;
}

static term_t *parse_primary(parser_t *parser) {
    span_t first = parser->token.span;
    switch (parser->token.kind) {
    case TOKEN_INT: return wits_term_from_token(parser, TERM_INT);
    case TOKEN_FLOAT: return wits_term_from_token(parser, TERM_FLOAT);
    case TOKEN_DURATION: return wits_term_from_token(parser, TERM_DURATION);
    case TOKEN_TEXT: return wits_term_from_token(parser, TERM_TEXT);
    default: break;
    }
    if (token_is(&parser->token, "if")) return parse_if(parser);
    if (parser->token.kind == TOKEN_NAME && !precedence_of(&parser->token)) {
        bool call = token_is(&parser->ahead, "(") && !parser->ahead.after_space;
        term_t *term = wits_term_from_token(parser, call ? TERM_CALL : TERM_NAME);
        return call ? finish(parser, term, parse_items(parser, ")"), first) : term;
    }
    if (token_is(&parser->token, "["))
        return finish(parser, new_term(parser, TERM_LIST, first), parse_items(parser, "]"), first);
    if (!take(parser, "(")) return expected(parser, "a value");
    if (token_is(&parser->token, ")"))
        return fail(parser, first, E_SYNTAX, "nothing stands in these brackets; a call has no space before its '('");
    parser->brackets++;
    term_t *inner = wits_parse_expression(parser);
    close_bracket(parser, first, ")");
    inner->span = span_between(first, parser->previous);
    inner->in_parentheses = true;
    return inner;
}

static term_t *parse_postfix(parser_t *parser) {
    term_t *term = parse_primary(parser);
    while (!parser->broken && !parser->token.after_space) {
        span_t opening = parser->token.span;
        if (take(parser, ".")) {
            if (parser->token.kind != TOKEN_NAME || parser->token.starts_line) return expected(parser, "a name");
            term = finish(parser, wits_term_from_token(parser, TERM_MEMBER), term, term->span);
        } else if (take(parser, "[")) {
            parser->brackets++;
            term->next = wits_parse_expression(parser);
            close_bracket(parser, opening, "]");
            term = finish(parser, new_term(parser, TERM_INDEX, opening), term, term->span);
        } else {
            break;
        }
    }
    return term;
}

static term_t *parse_prefix(parser_t *parser) {
    bool negation = token_is(&parser->token, "-");
    if (!negation && !token_is(&parser->token, "not")) return parse_postfix(parser);
    term_t *term = wits_term_from_token(parser, TERM_OPERATOR);
    return finish(parser, term, parse_from(parser, negation ? NEGATION : NOT), term->span);
}

static bool ends_term(const parser_t *parser, uint32_t precedence) {
    if (parser->brackets) return false;
    if (parser->token.starts_line) return precedence > AND; // a line may begin with `and` or `or`
    return token_is(&parser->token, "-") && parser->token.after_space && !parser->ahead.after_space;
}

static term_t *parse_from(parser_t *parser, uint32_t least) {
    if (parser->depth >= MAX_DEPTH) return too_deep(parser, parser->token.span);
    parser->depth++;
    term_t *left = parse_prefix(parser);
    for (uint32_t last = 0, precedence;
         !parser->broken && (precedence = precedence_of(&parser->token)) >= least && !ends_term(parser, precedence);
         last = precedence) {
        if (precedence == COMPARISON && last == COMPARISON) {
            left = fail(parser, parser->token.span, E_SYNTAX, "comparisons do not chain; join them with 'and'");
            break;
        }
        term_t *term = wits_term_from_token(parser, TERM_OPERATOR);
        left->next = parse_from(parser, precedence + 1);
        left = finish(parser, term, left, left->span);
    }
    parser->depth--;
    return left;
}

term_t *wits_parse_expression(parser_t *parser) {
    return parse_from(parser, OR);
}
