// Writing values as Wits expressions, with the conversions that a blackboard would make by itself.
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "importer.h"

// Wits's, from the loosest.
enum { IF, OR, AND, NOT, COMPARISON, SUM, PRODUCT, ATOM };

typedef struct written_t {
    const char *text;
    uint32_t rank;
} written_t;

static written_t write_as(importer_t *importer, const value_t *value, kind_t kind);

static const char *operand(importer_t *importer, written_t written, uint32_t least) {
    return written.rank >= least ? written.text : FORMAT(importer, "(%s)", written.text);
}

static const char *noun_of(kind_t kind) {
    return kind & LIST      ? "a list"
           : kind == TEXT   ? "a text"
           : kind == HANDLE ? "an object"
           : kind == BOOL   ? "true or false"
           : kind == INT    ? "a whole number"
                            : "a number";
}

const char *write_zero(kind_t kind) {
    return kind & LIST ? "[]" : kind == TEXT ? "\"\"" : kind == HANDLE ? "none" : kind == BOOL ? "false" : "0";
}

const char *write_type(importer_t *importer, kind_t kind, uint32_t capacity) {
    if (kind & LIST) return FORMAT(importer, "list(%s, %u)", write_type(importer, kind & ~(kind_t)LIST, 0), capacity);
    return kind == TEXT ? "text" : kind == HANDLE ? "entity" : kind == BOOL ? "bool" : kind == INT ? "int" : "float";
}

// ---- Literals

const char *write_text(importer_t *importer, const char *text, const element_t *element) {
    char *quoted = BUMP_NEW(&importer->bump, char, 2 * strlen(text) + 3), *to = quoted;
    if (strchr(text, '\r')) refuse(importer, element, "a text of Wits cannot hold a carriage return");
    *to++ = '"';
    for (; *text; text++) {
        if (strchr("\"\\\n\t", *text)) *to++ = '\\';
        *to++ = (char)(*text == '\n' ? 'n' : *text == '\t' ? 't' : *text);
    }
    *to = '"';
    return quoted;
}

static const char *write_number(importer_t *importer, double number, kind_t kind, const element_t *element) {
    if (kind == BOOL) return number != 0 ? "true" : "false";
    if (kind == INT && (number != floor(number) || number < INT32_MIN || number > INT32_MAX))
        refuse(importer, element, "%.17g does not fit an int, which is whole and has 32 bits", number);
    if (fabs(number) > FLT_MAX) refuse(importer, element, "%g does not fit a float, which has 32 bits", number);
    if (kind == INT || (number == floor(number) && fabs(number) < 1e9))
        return FORMAT(importer, "%.0f%s", number + 0.0, kind == INT ? "" : ".0");
    const char *text = NULL;
    for (int digits = 1; digits <= 9 && (!text || strtof(text, NULL) != (float)number); digits++)
        text = FORMAT(importer, "%.*g", digits, number);
    return text;
}

static const char *write_list(importer_t *importer, const value_t *value, kind_t item) {
    enum { LONGEST = 256 };
    const char *items = "";
    uint32_t count = 0;
    for (const char *at = value->text; *at && count++ <= LONGEST;) {
        size_t length = strcspn(at, ";");
        const value_t *each = make_literal(importer, wits_bump_text(&importer->bump, at, length), value->element);
        items = FORMAT(importer, "%s%s%s", items, count > 1 ? ", " : "", write_value(importer, each, item));
        at += length + (at[length] == ';');
    }
    if (count > LONGEST) refuse(importer, value->element, "a list may have at most %d items", LONGEST);
    return FORMAT(importer, "[%s]", items);
}

static written_t write_literal(importer_t *importer, const value_t *value, kind_t kind) {
    double number;
    if (kind == TEXT) return (written_t){write_text(importer, value->text, value->element), ATOM};
    if (kind & LIST) return (written_t){write_list(importer, value, kind & ~(kind_t)LIST), ATOM};
    if (kind & NUMERIC && read_number(value->text, &number) != TEXT)
        return (written_t){write_number(importer, number, kind, value->element), ATOM};
    entry_t *constant = kind & NUMERIC ? constant_named(importer, value->text, value->element, true) : NULL;
    if (constant && !constant->wanted) constant->wanted = INT;
    if (constant) return write_as(importer, make_reference(importer, constant, value->element), kind);
    refuse(importer, value->element, "expected %s, not '%s'", noun_of(kind), value->text);
    return (written_t){"0", ATOM};
}

// ---- Operators

static written_t infix(importer_t *importer, const value_t *value, const char *sign, uint32_t rank, kind_t kind) {
    const char *left = operand(importer, write_as(importer, value->operands[0], kind), rank + (rank == COMPARISON));
    const char *right = operand(importer, write_as(importer, value->operands[1], kind), rank + 1);
    return (written_t){FORMAT(importer, "%s %s %s", left, sign, right), rank};
}

static written_t call(importer_t *importer, const char *function, const value_t *value, kind_t kind) {
    const char *first = write_value(importer, value->operands[0], kind);
    return (written_t){FORMAT(importer, "%s(%s, %s)", function, first, write_value(importer, value->operands[1], kind)),
                       ATOM};
}

// A case that cannot be read as the variable's type just never matches.
static bool is_impossible_case(importer_t *importer, const value_t *value, kind_t kind) {
    const value_t *each = value->operands[1];
    double number;
    return kind & NUMERIC && each->shape == LITERAL && read_number(each->text, &number) == TEXT &&
           !constant_named(importer, each->text, each->element, true);
}

// A script stores true as 1, and a switch does not read "true" as a number.
static bool is_truth_against_number(const value_t *value) {
    const entry_t *entry = value->operands[0]->entry;
    const value_t *each = value->operands[1];
    double number;
    return entry && entry->is_assigned && entry->given & NUMERIC && !(entry->given & TEXT) && !entry->spelled &&
           each->shape == LITERAL && read_number(each->text, &number) == BOOL;
}

static written_t write_comparison(importer_t *importer, const value_t *value) {
    kind_t kind = common_kind(importer, value->operands[0], value->operands[1]);
    bool is_case = same(value->text, "case"), is_ordered = *value->text == '<' || *value->text == '>';
    if (is_case && is_truth_against_number(value)) {
        warn_of(importer, value->element, "the case '%s' never matches, as a script stores true and false as 1 and 0",
                value->operands[1]->text);
        return (written_t){"false", ATOM};
    }
    if (is_case && is_impossible_case(importer, value, kind)) {
        warn_of(importer, value->element, "the case '%s' never matches a number; if it is an enum, give it with --enum",
                value->operands[1]->text);
        return (written_t){"false", ATOM};
    }
    if (is_ordered && !(kind & NUMERIC))
        refuse(importer, value->element, "only numbers can be compared with '%s'", value->text);
    if (is_ordered) return infix(importer, value, value->text, COMPARISON, widest(kind | INT));
    if (kind != FLOAT) return infix(importer, value, is_case ? "==" : value->text, COMPARISON, kind);
    importer->needs_nearly = true;
    written_t near = call(importer, "nearly", value, FLOAT);
    return *value->text == '!' ? (written_t){FORMAT(importer, "not %s", near.text), NOT} : near;
}

static written_t write_binary(importer_t *importer, const value_t *value, kind_t kind) {
    const char *sign = value->text;
    if (same(sign, "&&")) return infix(importer, value, "and", AND, BOOL);
    if (same(sign, "||")) return infix(importer, value, "or", OR, BOOL);
    if (strchr("&|^", *sign))
        return call(importer, *sign == '&' ? "bit_and" : *sign == '|' ? "bit_or" : "bit_xor", value, INT);
    if (!strchr("+-*/", *sign)) return write_comparison(importer, value);
    if (kind == TEXT) {
        refuse(importer, value->element, "texts cannot be joined as the tree runs; let an action do it");
        return (written_t){"0", ATOM};
    }
    return infix(importer, value, sign, strchr("+-", *sign) ? SUM : PRODUCT, kind);
}

// What a node that waits for updates watches. Scripts count their writes, so that one of the same value is seen too.
static written_t write_updates(importer_t *importer, const value_t *value) {
    entry_t *entry = value->operands[0]->entry;
    const char *name = name_of_entry(importer, entry), *counter = counter_of_entry(importer, entry);
    if (entry->is_unset)
        refuse(importer, value->element, "'%s' is also unset, and that cannot be told from an update", entry->key);
    if (!counter)
        warn_of(importer, value->element, "no script writes '%s', so only a change of its value counts as an update",
                entry->key);
    return (written_t){counter ? FORMAT(importer, "%s, %s", name, counter) : name, ATOM};
}

static written_t write_unary(importer_t *importer, const value_t *value, kind_t kind) {
    if (same(value->text, "updates")) return write_updates(importer, value);
    const char *inner = operand(importer, write_as(importer, value->operands[0], kind), ATOM);
    if (*value->text == '!') return (written_t){FORMAT(importer, "not %s", inner), NOT};
    if (*value->text == '~') return (written_t){FORMAT(importer, "bit_xor(%s, -1)", inner), ATOM};
    return (written_t){FORMAT(importer, "-%s", inner), PRODUCT};
}

static written_t write_choice(importer_t *importer, const value_t *value, kind_t kind) {
    const value_t *test = value->operands[0];
    const char *parts[3];
    parts[0] = kind_of(importer, test) == TEXT
                   ? FORMAT(importer, "%s != \"\"", operand(importer, write_as(importer, test, TEXT), ATOM))
                   : operand(importer, write_as(importer, test, BOOL), OR);
    for (uint32_t i = 1; i <= 2; i++) parts[i] = operand(importer, write_as(importer, value->operands[i], kind), OR);
    return (written_t){FORMAT(importer, "if %s then %s else %s", parts[0], parts[1], parts[2]), IF};
}

// ---- Conversions

static written_t convert(importer_t *importer, const value_t *value, written_t written, kind_t from, kind_t to) {
    if (from == to || !to || (from == INT && to == FLOAT)) return written;
    if (!(from & NUMERIC) || !(to & NUMERIC) || (from | to) & LIST) {
        refuse(importer, value->element,
               "%s is needed here as %s, but elsewhere it is %s; a value of Wits has one type",
               value->entry ? FORMAT(importer, "'%s'", value->entry->key) : "a value", noun_of(to), noun_of(from));
        return written;
    }
    if (to == BOOL) return (written_t){FORMAT(importer, "%s != 0", operand(importer, written, SUM)), COMPARISON};
    if (from == BOOL) return (written_t){FORMAT(importer, "if %s then 1 else 0", operand(importer, written, OR)), IF};
    return (written_t){FORMAT(importer, "round(%s)", written.text), ATOM};
}

static written_t write_as(importer_t *importer, const value_t *value, kind_t kind) {
    kind_t own = kind_of(importer, value);
    if (value->shape == LITERAL) return write_literal(importer, value, kind);
    if (value->shape == CHOICE) return write_choice(importer, value, kind);
    if (value->shape == NUMBER && !own) return (written_t){write_zero(kind), ATOM};
    if (value->shape == NUMBER && kind & NUMERIC && !(kind & LIST)) {
        bool stays_whole = kind == FLOAT && own != FLOAT && fabs(value->number) <= INT32_MAX;
        return (written_t){write_number(importer, value->number, stays_whole ? INT : kind, value->element), ATOM};
    }
    written_t written = value->shape == NUMBER  ? (written_t){"0", ATOM}
                        : value->shape == ENTRY ? (written_t){name_of_entry(importer, value->entry), ATOM}
                        : value->shape == UNARY ? write_unary(importer, value, own)
                                                : write_binary(importer, value, own);
    return convert(importer, value, written, own, kind);
}

const char *write_value(importer_t *importer, const value_t *value, kind_t kind) {
    return write_as(importer, value, kind).text;
}

const char *write_piece(importer_t *importer, const piece_t *piece) {
    if (!piece->value) return piece->words;
    written_t written = write_as(importer, piece->value, piece->kind);
    if (!piece->is_milliseconds) return FORMAT(importer, "%s%s", piece->words, operand(importer, written, OR));
    char *end;
    long count = strtol(written.text, &end, 10);
    if (*end) return FORMAT(importer, "%s%s * 1ms", piece->words, operand(importer, written, PRODUCT));
    if (count < 0) refuse(importer, piece->value->element, "a time cannot be negative");
    bool in_seconds = count && count % 1000 == 0;
    return FORMAT(importer, "%s%ld%s", piece->words, in_seconds ? count / 1000 : count, in_seconds ? "s" : "ms");
}
