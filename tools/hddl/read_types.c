// Reading types, and the lists of objects and variables that have them.
#include "reader.h"

uint32_t hddl_add_type(hddl_reader_t *reader, word_t name) {
    if (reader->model->types.count == HDDL_MAX_TYPES)
        hddl_fail(reader->in, name, "limit", "there are more than %d types", HDDL_MAX_TYPES);
    BUMP_PUSH(reader->bump, reader->links, (type_links_t){0});
    const char *text = hddl_add_name(reader->bump, &reader->types, name);
    return BUMP_PUSH(reader->bump, reader->model->types, (hddl_type_t){.name = text});
}

static bool is_dash(word_t word) {
    return word.kind == WORD_NAME && word.text[0] == '-';
}

// Steps past the '-' before a type, which people also write with no space after it.
static bool take_dash(scanner_t *in) {
    if (!is_dash(in->next)) return false;
    in->next.length = 1;
    hddl_advance(in);
    return true;
}

static bool at_name(const scanner_t *in) {
    return in->next.kind == WORD_NAME && !is_dash(in->next);
}

static word_t take_plain_name(scanner_t *in, const char *what) {
    if (!at_name(in) || in->next.text[0] == '?' || in->next.text[0] == ':') hddl_expected(in, what);
    return take_word(in, WORD_NAME, what);
}

static word_t take_one_type(hddl_reader_t *reader) {
    scanner_t *in = reader->in;
    scanner_t ahead = *in;
    if (in->next.kind == WORD_OPEN) hddl_advance(&ahead);
    if (in->next.kind == WORD_OPEN && hddl_is(ahead.next, "either"))
        hddl_fail(in, ahead.next, "unsupported", "'either' is supported only as the type of a variable");
    return take_plain_name(in, "a type");
}

void hddl_read_types(hddl_reader_t *reader, word_t open) {
    scanner_t *in = reader->in;
    ARRAY(uint32_t) children = {0};
    while (!hddl_closes(in, open)) {
        for (children.count = 0; !children.count || at_name(in);) {
            word_t name = take_plain_name(in, "a type");
            uint32_t type = hddl_find_exactly(&reader->types, name);
            if (type == NONE) type = hddl_add_type(reader, name);
            BUMP_PUSH(reader->bump, children, type);
        }
        if (!take_dash(in)) continue;
        word_t name = take_one_type(reader);
        uint32_t parent = hddl_find(in, &reader->types, name);
        if (parent == NONE) parent = hddl_add_type(reader, name);
        for (uint32_t i = 0; i < children.count; i++)
            BUMP_PUSH(reader->bump, reader->links.items[children.items[i]].parents, parent);
    }
}

// An object may be declared again: problems repeat their domain's constants, and some give an object two types.
void hddl_read_objects(hddl_reader_t *reader, word_t open) {
    scanner_t *in = reader->in;
    ARRAY(uint32_t) alike = {0};
    while (!hddl_closes(in, open)) {
        for (alike.count = 0; !alike.count || at_name(in);) {
            word_t name = take_plain_name(in, "an object");
            uint32_t object = hddl_find_exactly(&reader->objects, name);
            if (object == NONE) {
                const char *text = hddl_add_name(reader->bump, &reader->objects, name);
                object = BUMP_PUSH(reader->bump, reader->model->objects, text);
            }
            BUMP_PUSH(reader->bump, alike, object);
        }
        if (!take_dash(in)) continue;
        type_links_t *type = &reader->links.items[hddl_resolve(in, &reader->types, take_one_type(reader))];
        for (uint32_t i = 0; i < alike.count; i++) BUMP_PUSH(reader->bump, type->objects, alike.items[i]);
    }
}

// `(either a b)` is a parent of a and b that is named just so.
static uint32_t read_variable_type(hddl_reader_t *reader) {
    scanner_t *in = reader->in;
    if (in->next.kind != WORD_OPEN) return hddl_resolve(in, &reader->types, take_plain_name(in, "a type"));
    word_t open = take_word(in, WORD_OPEN, "'('");
    if (!take_keyword(in, "either")) hddl_expected(in, "'either'");
    ARRAY(uint32_t) choices = {0};
    const char *text = "(either";
    do {
        if (choices.count == HDDL_MAX_ARITY)
            hddl_fail(in, open, "limit", "an 'either' has at most %d types", HDDL_MAX_ARITY);
        uint32_t choice = hddl_resolve(in, &reader->types, take_plain_name(in, "a type"));
        BUMP_PUSH(reader->bump, choices, choice);
        text = wits_bump_format(reader->bump, "%s %s", text, reader->model->types.items[choice].name);
    } while (!hddl_closes(in, open));
    word_t name = hddl_word_of(wits_bump_format(reader->bump, "%s)", text));
    uint32_t type = hddl_find_exactly(&reader->types, name);
    if (type != NONE) return type;
    if (reader->model->types.count == HDDL_MAX_TYPES) name = open; // for the error's place
    type = hddl_add_type(reader, name);
    for (uint32_t i = 0; i < choices.count; i++)
        BUMP_PUSH(reader->bump, reader->links.items[choices.items[i]].parents, type);
    return type;
}

static void read_variable(hddl_reader_t *reader, uint32_t first_of_list) {
    scanner_t *in = reader->in;
    hddl_scope_t *scope = reader->scope;
    if (!at_name(in) || in->next.text[0] != '?') hddl_expected(in, "a variable, such as '?x'");
    word_t word = take_word(in, WORD_NAME, "a variable");
    const char *name = wits_bump_text(reader->bump, word.text, word.length);
    for (uint32_t i = first_of_list; i < scope->variables.count; i++) {
        if (!strcmp(scope->variables.items[i].name, name)) hddl_fail(in, word, "duplicate", "%s is listed twice", name);
    }
    if (scope->variables.count == reader->most_variables)
        hddl_fail(in, word, "limit", "there are more than %u variables here", reader->most_variables);
    BUMP_PUSH(reader->bump, scope->variables, (hddl_variable_t){.name = name});
}

void hddl_read_variables(hddl_reader_t *reader, word_t open) {
    scanner_t *in = reader->in;
    hddl_scope_t *scope = reader->scope;
    for (uint32_t first = scope->variables.count; !hddl_closes(in, open);) {
        uint32_t untyped = scope->variables.count;
        do read_variable(reader, first);
        while (at_name(in));
        uint32_t type = take_dash(in) ? read_variable_type(reader) : 0;
        while (untyped < scope->variables.count) scope->variables.items[untyped++].type = type;
    }
}

// Gives the objects to a type and to all above it. `seen` holds, for each type, the last `first` that reached it.
static void spread_objects(hddl_reader_t *reader, uint32_t first, uint32_t *queue, uint32_t *seen) {
    hddl_type_t *types = reader->model->types.items;
    const type_links_t *own = &reader->links.items[first];
    queue[0] = seen[first] = first;
    for (uint32_t done = 0, count = 1; done < count; done++) {
        for (uint32_t i = 0; i < own->objects.count; i++)
            types[queue[done]].members[own->objects.items[i] / 64] |= UINT64_C(1) << own->objects.items[i] % 64;
        const type_links_t *links = &reader->links.items[queue[done]];
        for (uint32_t i = 0; i < links->parents.count; i++) {
            uint32_t parent = links->parents.items[i];
            if (seen[parent] != first) queue[count++] = parent;
            seen[parent] = first;
        }
    }
}

void hddl_fill_types(hddl_reader_t *reader) {
    hddl_model_t *model = reader->model;
    uint32_t words = model->objects.count / 64 + 1, count = model->types.count;
    uint32_t *queue = BUMP_NEW(reader->bump, uint32_t, count), *seen = BUMP_NEW(reader->bump, uint32_t, count);
    for (uint32_t i = 0; i < model->objects.count; i++) BUMP_PUSH(reader->bump, reader->links.items[0].objects, i);
    for (uint32_t i = 0; i < count; i++) {
        model->types.items[i].members = BUMP_NEW(reader->bump, uint64_t, words);
        seen[i] = NONE;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (reader->links.items[i].objects.count) spread_objects(reader, i, queue, seen);
    }
    for (hddl_type_t *type = model->types.items; type < model->types.items + count; type++) {
        for (uint32_t word = 0; word < words; word++) {
            for (uint64_t bits = type->members[word]; bits; bits &= bits - 1)
                BUMP_PUSH(reader->bump, type->objects, word * 64 + lowest_bit(bits));
        }
    }
}
