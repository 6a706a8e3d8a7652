// Inferring the type of each entry.
//
// A blackboard converts as it is read, so "5" is a number to one node and a text to the next. A memory has one type.
// Evidence piles up as bits until nothing changes: what is put in an entry decides, and failing that, how it is used.
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "importer.h"

// What kind_of_entry may go by. Weaker evidence waits until the stronger has spread.
enum { BY_CONTENTS, BY_USE, BY_PORTS, BY_DEFAULT };
enum { MAX_ROUNDS = 64 };

// ---- Texts

kind_t read_number(const char *text, double *number) {
    if (!strcasecmp(text, "true") || !strcasecmp(text, "false")) {
        *number = tolower((unsigned char)*text) == 't';
        return BOOL;
    }
    char *end;
    double value = strtod(text, &end);
    if (end == text || end[strspn(end, " ")] || !isfinite(value) || strpbrk(text, "xX")) return TEXT;
    *number = value;
    return strpbrk(text, ".eE") ? FLOAT : INT;
}

// As read_number, but TEXT unless it is a plain number that fits 32 bits.
static kind_t plain_kind(const char *text) {
    double number;
    kind_t kind = read_number(text, &number);
    const char *digits = text + (*text == '-');
    if (kind == BOOL || kind == TEXT) return kind;
    if (!isdigit((unsigned char)*digits) || (*digits == '0' && isdigit((unsigned char)digits[1])) ||
        strpbrk(text, " eE"))
        return TEXT;
    if (kind == INT) return fabs(number) <= INT32_MAX ? INT : TEXT;
    char shortest[32];
    snprintf(shortest, sizeof shortest, "%.7g", (double)(float)number);
    return strtod(shortest, NULL) == number ? FLOAT : TEXT;
}

kind_t spelled_kind(const char *text) {
    kind_t kind = plain_kind(text);
    if (kind == BOOL) return same(text, "true") || same(text, "false") ? BOOL : TEXT;
    if (kind != FLOAT) return same(text, "-0") ? TEXT : kind;
    // "2.0" is how a whole float is written, so only further zeros are a spelling of their own.
    const char *last = text + strlen(text) - 1;
    return *last == '.' || (*last == '0' && last[-1] != '.') ? TEXT : FLOAT;
}

kind_t kind_of_cpp_type(const char *type) {
    static const struct {
        const char *names;
        kind_t kind;
    } known[] = {
        {"|bool|", BOOL},
        {"|int|unsigned|unsigned int|long|unsigned long|long long|unsigned long long|short|unsigned short|size_t|uint|"
         "unsigned char|signed char|int8|int16|int32|int64|uint8|uint16|uint32|uint64|int8_t|int16_t|int32_t|int64_t|"
         "uint8_t|uint16_t|uint32_t|uint64_t|chrono::milliseconds|chrono::seconds|",
         INT},
        {"|float|double|long double|float32|float64|", FLOAT},
        {"|string|string_view|char const*|const char*|", TEXT},
        {"||void|any|BT::Any|BT::AnyTypeAllowed|Any|AnyTypeAllowed|", UNKNOWN},
    };
    if (!strncmp(type, "std::", strlen("std::"))) type += strlen("std::");
    if (!strncmp(type, "__cxx11::basic_string<", strlen("__cxx11::basic_string<"))) return TEXT;
    char name[40];
    snprintf(name, sizeof name, "|%s|", type);
    for (uint32_t i = 0; i < COUNT_OF(known); i++) {
        if (strstr(known[i].names, name)) return known[i].kind;
    }
    return HANDLE;
}

// ---- Types

kind_t widest(kind_t kinds) {
    return kinds & FLOAT ? FLOAT : kinds & INT ? INT : kinds & BOOL;
}

static kind_t by_use(kind_t uses) {
    return uses & NUMERIC ? widest(uses) : uses & TEXT ? TEXT : uses & HANDLE;
}

kind_t kind_of_entry(const importer_t *importer, const entry_t *entry) {
    if (entry->list) return entry->list;
    if (entry->given & TEXT) return TEXT;
    if (entry->given & NUMERIC) return widest(entry->given | entry->spelled);
    if (entry->given & HANDLE) return entry->spelled ? TEXT : HANDLE;
    if (entry->spelled && entry->wanted & NUMERIC) return widest(entry->spelled);
    if (importer->certainty < BY_USE) return UNKNOWN;
    if (entry->spelled) return entry->wanted || entry->is_quoted ? TEXT : widest(entry->spelled);
    if (entry->wanted) return by_use(entry->wanted);
    if (importer->certainty < BY_PORTS) return UNKNOWN;
    if (entry->suggested) return entry->suggested & TEXT ? TEXT : by_use(entry->suggested);
    return importer->certainty < BY_DEFAULT ? UNKNOWN : !entry->is_constant ? HANDLE : entry->is_compared ? INT : TEXT;
}

// What a literal would be among numbers.
static kind_t kind_as_number(importer_t *importer, const value_t *value) {
    double number;
    if (value->shape != LITERAL) return kind_of(importer, value);
    return constant_named(importer, value->text, value->element, false) ? INT : read_number(value->text, &number);
}

static bool is_arithmetic(const value_t *value) {
    return value->shape == BINARY && !value->text[1] && strchr("+-*/", *value->text);
}

static bool is_bitwise(const value_t *value) {
    return (value->shape == BINARY || value->shape == UNARY) && !value->text[1] && strchr("&|^~", *value->text);
}

kind_t common_kind(importer_t *importer, const value_t *a, const value_t *b) {
    kind_t first = kind_of(importer, a), second = kind_of(importer, b);
    if (!((first | second) & NUMERIC) || (first | second) & LIST)
        return first == TEXT || !first ? MAX(first, second) : first;
    first = a->shape == LITERAL ? kind_as_number(importer, a) : first;
    second = b->shape == LITERAL ? kind_as_number(importer, b) : second;
    return widest(first | second | ((first | second) & TEXT ? INT : 0));
}

kind_t kind_of(importer_t *importer, const value_t *value) {
    if (value->shape == NUMBER) return value->kind;
    if (value->shape == LITERAL) return TEXT;
    if (value->entry) return kind_of_entry(importer, value->entry);
    if (value->shape == CHOICE) return common_kind(importer, value->operands[1], value->operands[2]);
    if (is_bitwise(value)) return INT;
    if (same(value->text, "/")) return FLOAT;
    if (!is_arithmetic(value) && !same(value->text, "-")) return BOOL;
    kind_t kinds = kind_as_number(importer, value->operands[0]);
    if (value->operands[1]) kinds |= kind_as_number(importer, value->operands[1]);
    return kinds & TEXT && *value->text == '+' ? TEXT : widest(kinds | INT);
}

// ---- Evidence

typedef struct inference_t {
    importer_t *importer;
    bool changed;
} inference_t;

static void learn(inference_t *inference, kind_t *known, kind_t kinds) {
    inference->changed |= (kinds & ~*known) != 0;
    *known |= kinds;
}

static void use_as(inference_t *inference, const value_t *value, kind_t kind);

static bool names_enum(importer_t *importer, const value_t *literal) {
    return constant_named(importer, literal->text, literal->element, false) != NULL;
}

// What the other side of a comparison should be. Whole numbers are no sign that something which is ordered is whole.
static kind_t counterpart(importer_t *importer, const value_t *value, bool is_ordered, bool is_case) {
    if (is_ordered) return FLOAT;
    if (value->shape != LITERAL) return kind_of(importer, value);
    return names_enum(importer, value) ? INT : is_case ? plain_kind(value->text) : TEXT;
}

static void use_compared(inference_t *inference, const value_t *value) {
    importer_t *importer = inference->importer;
    bool is_ordered = *value->text == '<' || *value->text == '>', is_case = same(value->text, "case");
    for (uint32_t i = 0; i < 2; i++) {
        const value_t *own = value->operands[i], *other = value->operands[!i];
        kind_t kind = counterpart(importer, other, is_ordered, is_case);
        use_as(inference, own, kind);
        if (!own->entry) continue;
        own->entry->is_compared = true;
        // A switch compares texts, so a case that is neither a number nor an enum makes all of them texts.
        bool is_word = is_case && other->shape == LITERAL && kind == TEXT && !is_in_capitals(other->text);
        if (is_word && importer->certainty >= BY_USE && !(own->entry->given & NUMERIC))
            learn(inference, &own->entry->given, TEXT);
    }
}

static void use_as(inference_t *inference, const value_t *value, kind_t kind) {
    value_t *const *operands = value->operands;
    if (value->shape == ENTRY) {
        learn(inference, &value->entry->wanted, kind & LIST ? UNKNOWN : kind);
    } else if (value->shape == CHOICE) {
        use_as(inference, operands[0], BOOL);
        kind |= kind_of(inference->importer, value) & NUMERIC;
        for (uint32_t i = 1; i <= 2; i++) use_as(inference, operands[i], kind);
    } else if (value->shape == BINARY && strchr("=!<>c", *value->text)) {
        use_compared(inference, value);
    } else if (operands[0] && !same(value->text, "updates")) {
        kind_t needed = is_bitwise(value) ? INT : strchr("&|!", *value->text) ? BOOL : FLOAT;
        if (kind_of(inference->importer, value) == TEXT) needed = TEXT;
        for (uint32_t i = 0; i < 2 && operands[i]; i++) use_as(inference, operands[i], needed);
    }
}

static void put_in(inference_t *inference, entry_t *entry, const value_t *value) {
    importer_t *importer = inference->importer;
    if (value->shape == LITERAL) {
        uint32_t items = 1;
        for (const char *at = value->text; entry->list && *at; at++) items += *at == ';';
        entry->longest = MAX(entry->longest, items);
        kind_t kind = kind_as_number(importer, value);
        if (kind == TEXT && is_in_capitals(value->text)) kind = INT; // an enum, if the entry turns out to be a number
        entry->is_quoted |= value->is_quoted || (spelled_kind(value->text) == TEXT && !names_enum(importer, value));
        learn(inference, kind == TEXT ? &entry->given : &entry->spelled, kind);
    } else if (value->shape == ENTRY) {
        entry_t *source = value->entry;
        source->is_compared = true;
        // A name in capitals that is assigned is an enum, unless something says that it is not.
        if (source->is_constant && !kind_of(importer, value) && importer->certainty >= BY_USE)
            learn(inference, &source->wanted, INT);
        entry->is_quoted |= source->is_quoted;
        source->longest = entry->longest = MAX(entry->longest, source->longest);
        learn(inference, &entry->given,
              source->given | (source->spelled ? 0 : kind_of(importer, value) & ~(kind_t)LIST));
        learn(inference, &entry->spelled, source->spelled);
        learn(inference, &source->wanted, entry->wanted | entry->given);
        learn(inference, &source->list, entry->list);
        learn(inference, &entry->list, source->list);
    } else if (value->shape == CHOICE) {
        use_as(inference, value->operands[0], BOOL);
        for (uint32_t i = 1; i <= 2; i++) put_in(inference, entry, value->operands[i]);
    } else {
        learn(inference, &entry->given, kind_of(importer, value));
        use_as(inference, value, entry->wanted & NUMERIC);
    }
}

static void study_argument(inference_t *inference, port_t *port, const value_t *value) {
    entry_t *entry = value->entry;
    if (!entry) {
        if (*value->text) learn(inference, &port->seen, spelled_kind(value->text));
    } else if (port->declared) {
        learn(inference, port->is_input_only ? &entry->wanted : &entry->given, port->declared);
    } else {
        learn(inference, &entry->suggested, port->seen);
        learn(inference, &port->seen, kind_of(inference->importer, value) & (NUMERIC | TEXT));
    }
}

static void study_script(inference_t *inference, script_t script) {
    for (uint32_t i = 0; i < script.count; i++) put_in(inference, script.items[i]->entry, script.items[i]->operands[0]);
}

static void study_node(inference_t *inference, const node_t *node) {
    study_script(inference, node->script);
    if (node->condition) use_as(inference, node->condition, BOOL);
    for (uint32_t i = 0; i < HOOK_COUNT; i++) {
        if (node->tests[i]) use_as(inference, node->tests[i], BOOL);
        study_script(inference, node->posts[i]);
    }
    for (uint32_t i = 0; i < node->pieces.count; i++) {
        if (node->pieces.items[i].value) use_as(inference, node->pieces.items[i].value, node->pieces.items[i].kind);
    }
    for (uint32_t i = 0; i < node->arguments.count; i++) {
        argument_t argument = node->arguments.items[i];
        study_argument(inference, node->model->ports.items[argument.port], argument.value);
    }
}

void infer_types(importer_t *importer) {
    for (uint32_t certainty = BY_CONTENTS; certainty <= BY_DEFAULT; certainty++) {
        inference_t inference = {importer, true};
        importer->certainty = certainty;
        for (uint32_t round = 0; inference.changed && round < MAX_ROUNDS; round++) {
            inference.changed = false;
            for (uint32_t i = 0; i < importer->entries.count; i++) {
                entry_t *entry = importer->entries.items[i];
                if (entry->preset) put_in(&inference, entry, entry->preset);
            }
            for (uint32_t i = 0; i < importer->nodes.count; i++) study_node(&inference, importer->nodes.items[i]);
        }
    }
}
