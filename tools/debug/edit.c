// Setting an agent's value from what a designer typed. The language's own parser reads it.
#include <errno.h>
#include <stdlib.h>

#include "command.h"
#include "engine/engine.h"
#include "lang/syntax.h"

// ---- Literals. Each function gives false if the term is not one of its type.

// Steps over a minus.
static int sign_of(const term_t **term) {
    if ((*term)->kind != TERM_OPERATOR || (*term)->count != 1 || strcmp((*term)->text, "-") != 0) return 1;
    *term = (*term)->operands;
    return -1;
}

static bool read_whole(const term_t *term, term_kind_t kind, int64_t *whole) {
    int sign = sign_of(&term);
    *whole = sign * term->integer;
    return term->kind == kind;
}

static bool read_real(const term_t *term, float *number) {
    float sign = (float)sign_of(&term);
    *number = sign * (term->kind == TERM_INT ? (float)term->integer : term->number);
    return term->kind == TERM_INT || term->kind == TERM_FLOAT;
}

static bool read_vector(const term_t *term, wits_vec3 *vector) {
    if (term->kind != TERM_CALL || strcmp(term->text, "vec3") != 0 || term->count != 3) return false;
    const term_t *x = term->operands, *y = x->next, *z = y->next;
    return !x->label && !y->label && !z->label && read_real(x, &vector->x) && read_real(y, &vector->y) &&
           read_real(z, &vector->z);
}

// An id has more bits than the language's numbers, so it is read from its digits.
static bool read_entity(const term_t *term, wits_entity *entity) {
    if (term->kind != TERM_INT && term->kind != TERM_FLOAT) return term_is(term, "none");
    const char *digits = term->span.file->text + term->span.at;
    char *end;
    errno = 0;
    *entity = strtoull(digits, &end, 10);
    return !errno && end == digits + term->span.length;
}

static bool read_literal(const term_t *term, const type_t *type, bump_t *bump, wits_value *value) {
    *value = (wits_value){.type = type->kind};
    switch (type->kind) {
    case WITS_TYPE_BOOL: value->integer = term_is(term, "true"); return value->integer || term_is(term, "false");
    case WITS_TYPE_INT: return read_whole(term, TERM_INT, &value->integer);
    case WITS_TYPE_DURATION: return read_whole(term, TERM_DURATION, &value->integer);
    case WITS_TYPE_FLOAT: return read_real(term, &value->number);
    case WITS_TYPE_VEC3: return read_vector(term, &value->vector);
    case WITS_TYPE_ENTITY: return read_entity(term, &value->entity);
    case WITS_TYPE_TEXT: value->text = term->text; return term->kind == TERM_TEXT;
    case WITS_TYPE_ENUM:
        value->integer = WITS_BY_NAME;
        value->text = term->text;
        return term->kind == TERM_NAME || (term->kind == TERM_MEMBER && term_is(term->operands, type->name));
    default:
        if (term->kind != TERM_LIST) return false;
        wits_value *items = BUMP_NEW(bump, wits_value, term->count);
        value->items = items;
        for (const term_t *item = term->operands; item; item = item->next) {
            if (!read_literal(item, type->item, bump, &items[value->count++])) return false;
        }
        return true;
    }
}

// ---- Edits

static const char *const examples[] = {
    [WITS_TYPE_BOOL] = "true or false",
    [WITS_TYPE_INT] = "a whole number",
    [WITS_TYPE_FLOAT] = "a number",
    [WITS_TYPE_DURATION] = "a duration, such as 1.5s",
    [WITS_TYPE_VEC3] = "a vector, such as vec3(1, 0, 2)",
    [WITS_TYPE_ENUM] = "one of its enum's members",
    [WITS_TYPE_TEXT] = "a text",
    [WITS_TYPE_ENTITY] = "none, or an entity's number",
    [WITS_TYPE_LIST] = "a list of its type, such as [a, b]",
};

// Returns what is wrong, or null.
static const char *read_typed(const char *typed, const type_t *type, bump_t *bump, wits_value *value) {
    if (type == TEXT_TYPE && *typed != '"') {
        *value = (wits_value){WITS_TYPE_TEXT, .text = typed};
        return NULL;
    }
    reporter_t *reporter = BUMP_NEW(bump, reporter_t, 1);
    reporter->bump = bump;
    const file_t *file = wits_open_file(bump, "value", 0, typed, strlen(typed));
    const statement_t *statement = wits_parse_value((span_t){file, 0, file->size}, bump, bump, reporter);
    if (reporter->count && *typed) return reporter->errors[0].message;
    const term_t *term = statement ? statement->terms : NULL;
    if (term && !term->next && read_literal(term, type, bump, value)) return NULL;
    return wits_bump_format(bump, "expected %s", examples[type->kind]);
}

static bool set_value(wits_world *world, const command_t *edit, bump_t *bump, wits_error *message) {
    static const struct {
        wits_kind kind;
        const char *lasts;
    } kinds[] = {{WITS_KIND_FACT, "for the next step, and after it until the game writes that fact"},
                 {WITS_KIND_MEMORY, "until a behavior sets it"},
                 {WITS_KIND_PARAMETER, "for this agent, from now on"}};
    const char *problem = "there is no such fact, memory or parameter";
    for (uint32_t i = 0; i < COUNT_OF(kinds); i++) {
        wits_id id = wits_find(world->state.program, kinds[i].kind, edit->name);
        const declared_t *declared = id ? wits_expect_id(world, id, KIND_BIT(kinds[i].kind), "a value") : NULL;
        if (!declared) continue;
        wits_value value;
        problem = read_typed(edit->typed, declared->type, bump, &value);
        if (!problem && wits_set(world, id, edit->agent, &value)) problem = wits_world_error(world);
        if (problem) break;
        wits_describe(message, "%.200s is %.200s %s.", edit->name, edit->typed, kinds[i].lasts);
        return true;
    }
    wits_describe(message, "Cannot set %.200s: %s.", edit->name, problem);
    return false;
}

static bool set_or_escape(wits_world *world, const command_t *edit, bump_t *bump, wits_error *message) {
    if (!setjmp(*bump->escape)) return set_value(world, edit, bump, message);
    wits_describe(message, "Cannot set %.200s: out of memory.", edit->name);
    return false;
}

bool wits_apply_edit(wits_world *world, const command_t *edit, wits_error *message) {
    jmp_buf escape;
    bump_t bump = {.allocator = &world->state.allocator, .escape = &escape};
    bool done = set_or_escape(world, edit, &bump, message);
    wits_bump_free(&bump);
    return done;
}
