// Parsing BehaviorTree.CPP's scripts.
#include <ctype.h>
#include <stdlib.h>

#include "importer.h"

enum { DEEPEST = 90, LARGEST = 4000 };
enum { OR = 1, AND, COMPARISON, BIT_OR, BIT_AND, SUM, PRODUCT, PREFIX };

// Longest first. Those with no rank are here so that no shorter one is taken for them.
static const struct {
    const char *text;
    uint32_t rank;
} operators[] = {{"||", OR},         {"&&", AND},       {"==", COMPARISON}, {"!=", COMPARISON}, {"<=", COMPARISON},
                 {">=", COMPARISON}, {"..", SUM},       {"+=", 0},          {"-=", 0},          {"*=", 0},
                 {"/=", 0},          {"<", COMPARISON}, {">", COMPARISON},  {"|", BIT_OR},      {"^", BIT_OR},
                 {"&", BIT_AND},     {"+", SUM},        {"-", SUM},         {"*", PRODUCT},     {"/", PRODUCT}};

typedef struct parser_t {
    importer_t *importer;
    scope_t *scope;
    const element_t *element;
    const char *attribute, *at;
    uint32_t depth;
    bool failed;
} parser_t;

// ---- Making values

static value_t *make_number(importer_t *importer, const element_t *element, kind_t kind, double number) {
    return MAKE(importer, value_t, NUMBER, .number = number, .kind = kind, .element = element, .size = 1);
}

static void add_operand(value_t *value, uint32_t place, value_t *operand) {
    value->operands[place] = operand;
    value->depth = MAX(value->depth, operand->depth + 1);
    value->size += operand->size;
}

value_t *make_operation(importer_t *importer, shape_t shape, const char *text, value_t *a, value_t *b) {
    value_t *value = MAKE(importer, value_t, shape, text, .element = a->element, .size = 1);
    add_operand(value, 0, a);
    if (b) add_operand(value, 1, b);
    return value;
}

value_t *make_assignment(importer_t *importer, entry_t *entry, value_t *value) {
    value_t *assignment = make_operation(importer, ASSIGNMENT, "=", value, NULL);
    assignment->entry = entry;
    entry->is_written = entry->is_assigned = true;
    return assignment;
}

// ---- Words

static value_t *fail(parser_t *parser, const char *why) {
    if (!parser->failed)
        refuse(parser->importer, parser->element, "in the script of %s, %s, at %s", parser->attribute, why,
               *parser->at ? FORMAT(parser->importer, "'%.24s'", parser->at) : "its end");
    parser->failed = true;
    parser->at = "";
    return make_number(parser->importer, parser->element, BOOL, 0);
}

static bool is_next(parser_t *parser, const char *text) {
    parser->at += strspn(parser->at, " \t\n\r");
    return !strncmp(parser->at, text, strlen(text));
}

static bool take(parser_t *parser, const char *text) {
    if (!is_next(parser, text)) return false;
    parser->at += strlen(text);
    return true;
}

// Null if none is next.
static const char *take_name(parser_t *parser) {
    if (!is_next(parser, "@") && !isalpha((unsigned char)*parser->at) && *parser->at != '_') return NULL;
    const char *start = parser->at++;
    while (isalnum((unsigned char)*parser->at) || *parser->at == '_') parser->at++;
    return wits_bump_text(&parser->importer->bump, start, (size_t)(parser->at - start));
}

static value_t *parse_number(parser_t *parser) {
    const char *start = parser->at;
    char *end;
    double number = strtod(start, &end);
    end -= end[-1] == '.'; // of `..`
    size_t length = (size_t)(end - start);
    bool is_whole = start[1] == 'x' || start[1] == 'X' || strspn(start, "0123456789") >= length;
    if (isalnum((unsigned char)*end) || *end == '_' || (*end == '.' && end[1] != '.'))
        return fail(parser, "this is no number");
    parser->at = end;
    return make_number(parser->importer, parser->element, is_whole ? INT : FLOAT, number);
}

static value_t *parse_text(parser_t *parser) {
    const char *end = strchr(parser->at, '\'');
    if (!end) return fail(parser, "a text has no closing quote");
    const char *text = wits_bump_text(&parser->importer->bump, parser->at, (size_t)(end - parser->at));
    value_t *value = make_literal(parser->importer, text, parser->element);
    value->is_quoted = true;
    parser->at = end + 1;
    return value;
}

// ---- Expressions

static value_t *parse_choice(parser_t *parser);
static value_t *parse_from(parser_t *parser, uint32_t least);

static value_t *parse_operand(parser_t *parser) {
    importer_t *importer = parser->importer;
    static const char *const prefixes[] = {"-", "!", "~"};
    for (uint32_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (!take(parser, prefixes[i])) continue;
        value_t *operand = parse_from(parser, PREFIX);
        if (*prefixes[i] != '-' || operand->shape != NUMBER)
            return make_operation(importer, UNARY, prefixes[i], operand, NULL);
        return make_number(importer, parser->element, MAX(operand->kind, INT), 0 - operand->number);
    }
    if (take(parser, "(")) {
        value_t *inner = parse_choice(parser);
        if (take(parser, ")")) return inner;
        bool assigns = is_next(parser, "=") || (*parser->at && parser->at[1] == '=');
        return fail(parser, assigns ? "an assignment cannot be carried over inside an expression" : "expected ')'");
    }
    if (take(parser, "'")) return parse_text(parser);
    if (isdigit((unsigned char)*parser->at)) return parse_number(parser);
    const char *name = take_name(parser);
    if (!name) return fail(parser, "expected a value");
    if (same(name, "true") || same(name, "false")) return make_number(importer, parser->element, BOOL, *name == 't');
    entry_t *entry = constant_named(importer, name, parser->element, false);
    return make_reference(importer, entry ? entry : entry_in(importer, parser->scope, name, parser->element),
                          parser->element);
}

// Wits makes no text as it runs, but texts that are written out can be joined now.
static value_t *combine(parser_t *parser, const char *sign, value_t *a, value_t *b) {
    importer_t *importer = parser->importer;
    bool joins = same(sign, "..") || (same(sign, "+") && a->shape == LITERAL && b->shape == LITERAL);
    if (!joins) return make_operation(importer, BINARY, sign, a, b);
    const char *parts[2];
    for (uint32_t i = 0; i < 2; i++) {
        const value_t *part = i ? b : a;
        if (part->shape != LITERAL && (part->shape != NUMBER || part->kind != INT))
            return fail(parser, "texts cannot be joined as the tree runs; let an action do it");
        parts[i] = part->shape == LITERAL ? part->text : FORMAT(importer, "%.0f", part->number);
    }
    value_t *joined = make_operation(importer, LITERAL, FORMAT(importer, "%s%s", parts[0], parts[1]), a, b);
    joined->operands[0] = joined->operands[1] = NULL;
    joined->is_quoted = true;
    return joined;
}

static value_t *parse_from(parser_t *parser, uint32_t least) {
    if (parser->depth >= DEEPEST) return fail(parser, "the nesting is too deep");
    parser->depth++;
    value_t *left = parse_operand(parser), *compared = NULL;
    for (;;) {
        uint32_t i = 0;
        while (i < COUNT_OF(operators) && !is_next(parser, operators[i].text)) i++;
        if (i == COUNT_OF(operators) || operators[i].rank < least) break;
        take(parser, operators[i].text);
        value_t *right = parse_from(parser, operators[i].rank + 1);
        bool chains = compared && operators[i].rank == COMPARISON; // a < b < c
        value_t *next = combine(parser, operators[i].text, chains ? compared : left, right);
        left = chains ? make_operation(parser->importer, BINARY, "&&", left, next) : next;
        compared = operators[i].rank == COMPARISON ? right : NULL;
        if (left->depth > DEEPEST || left->size > LARGEST) left = fail(parser, "an expression is too long");
    }
    parser->depth--;
    return left;
}

static value_t *parse_choice(parser_t *parser) {
    value_t *test = parse_from(parser, OR);
    if (!take(parser, "?")) return test;
    parser->depth++;
    value_t *choice = make_operation(parser->importer, CHOICE, "?", test, parse_choice(parser));
    add_operand(choice, 2, take(parser, ":") ? parse_choice(parser) : fail(parser, "expected ':'"));
    parser->depth--;
    return choice;
}

// ---- Statements

// Adds the assignments, the innermost of `a := b := 1` first, and gives the statement's value.
static value_t *parse_statement(parser_t *parser, script_t *script) {
    static const char *const signs[] = {":=", "+=", "-=", "*=", "/=", "="};
    importer_t *importer = parser->importer;
    const char *start = parser->at, *name = take_name(parser);
    uint32_t sign = 0;
    while (name && sign < COUNT_OF(signs) && (is_next(parser, "==") || !take(parser, signs[sign]))) sign++;
    if (!name || sign == COUNT_OF(signs)) {
        parser->at = start;
        return parse_choice(parser);
    }
    if (++parser->depth >= DEEPEST) return fail(parser, "the nesting is too deep");
    value_t *value = parse_statement(parser, script);
    parser->depth--;
    value_t *target =
        make_reference(importer, entry_in(importer, parser->scope, name, parser->element), parser->element);
    target->entry->is_created |= *signs[sign] == ':';
    if (*signs[sign] != ':' && !target->entry->change) target->entry->change = parser->element;
    if (strchr("+-*/", *signs[sign]))
        value = make_operation(importer, BINARY, FORMAT(importer, "%c", *signs[sign]), target, value);
    PUSH(importer, *script, make_assignment(importer, target->entry, value));
    return target;
}

script_t parse_script(importer_t *importer, scope_t *scope, const element_t *element, const char *attribute) {
    const char *text = attribute_of(element, attribute);
    parser_t parser = {importer, scope, element, attribute, .at = text ? text : ""};
    script_t script = {0};
    value_t *last = NULL;
    if (is_next(&parser, "{")) last = fail(&parser, "code that comes from the blackboard cannot be carried over");
    while (is_next(&parser, "") && *parser.at) {
        last = parse_statement(&parser, &script);
        while (take(&parser, ";")) continue;
    }
    if (last) PUSH(importer, script, last);
    return script;
}
