// Parameter lists, and matching a call's arguments to them.
#include "lang/checker.h"
#include "lang/phrase.h"

static uint32_t find_parameter(const signature_t *signature, const char *name) {
    for (uint32_t i = 0; i < signature->count; i++) {
        if (!strcmp(signature->parameters[i].name, name)) return i;
    }
    return NONE;
}

signature_t wits_read_signature(checker_t *checker, const term_t *term) {
    signature_t signature = {term->text, BUMP_NEW(checker->keep, parameter_t, MIN(term->count, MAX_ARGUMENTS)), 0,
                             term->kind == TERM_ERROR};
    for (const term_t *each = term->operands; each; each = each->next) {
        const term_t *name = each->label;
        if (signature.count == MAX_ARGUMENTS) {
            wits_report(checker->reporter, (name ? name : each)->span, E_LIMIT, "there may be at most %d parameters",
                        MAX_ARGUMENTS);
            signature.broken = true;
            break;
        }
        if (!name) {
            if (!signature.broken)
                wits_report(checker->reporter, each->span, E_SYNTAX, "a parameter is written 'name: type'");
            signature.broken = true;
            name = each;
        } else if (find_parameter(&signature, name->text) != NONE) {
            wits_report(checker->reporter, name->span, E_DUPLICATE, "there are two parameters named '%s'", name->text);
        }
        if (each->label) note_declaration(checker->reporter, name->text, "a parameter");
        const type_t *type = each->label ? wits_check_type(checker, each) : ERROR_TYPE;
        signature.parameters[signature.count++] =
            (parameter_t){name->text, type, each->preset ? wits_check_constant(checker, each->preset, type) : NULL};
    }
    return signature;
}

static const char *signature_text(checker_t *checker, const signature_t *signature) {
    const char *text = "";
    for (uint32_t i = 0; i < signature->count; i++) {
        const parameter_t *parameter = &signature->parameters[i];
        text = wits_bump_format(checker->scratch, "%s%s%s: %s", text, i ? ", " : "", parameter->name,
                                parameter->type->name);
    }
    return wits_bump_format(checker->scratch, "%s(%s)", signature->name, text);
}

// Too many arguments, of which two are digits around a bare comma, are most likely a decimal comma.
static bool refuse_decimal_comma(checker_t *checker, const term_t *call) {
    for (const term_t *each = call->operands; each; each = each->next) {
        if (wits_refuse_decimal_comma(checker->reporter, each)) return true;
    }
    return false;
}

static uint32_t place_of_named(checker_t *checker, const term_t *label, const signature_t *signature) {
    uint32_t place = find_parameter(signature, label->text);
    if (place != NONE) note_use(checker->reporter, label->text, signature->parameters[place].name);
    if (place != NONE) return place;
    near_miss_t miss = near_miss(checker->reporter, label->text);
    for (uint32_t i = 0; i < signature->count; i++) wits_consider_spelling(&miss, signature->parameters[i].name);
    wits_report(checker->reporter, label->span, E_ARGUMENTS, "%s has no parameter '%s'%s",
                signature_text(checker, signature), label->text, wits_suggestion(checker->reporter, &miss));
    return NONE;
}

// Fills `given` by parameter. False after an error.
static bool match(checker_t *checker, const term_t *call, const signature_t *signature, const term_t **given) {
    uint32_t next = 0;
    bool named = false;
    for (const term_t *each = call->operands; each; each = each->next) {
        named |= each->label != NULL;
        uint32_t place = each->label ? place_of_named(checker, each->label, signature) : next++;
        if (place == NONE) return false;
        if (each->preset) {
            wits_report(checker->reporter, each->preset->span, E_SYNTAX,
                        "an argument is written 'value' or 'name: value'");
        } else if (place >= signature->count) {
            if (!refuse_decimal_comma(checker, call))
                wits_report(checker->reporter, each->span, E_ARGUMENTS, "too many arguments for %s",
                            signature_text(checker, signature));
        } else if (named && !each->label) {
            wits_report(checker->reporter, each->span, E_ARGUMENTS,
                        "after a named argument, the others need names too");
        } else if (given[place]) {
            wits_report(checker->reporter, each->label->span, E_ARGUMENTS, "'%s' is given twice", each->label->text);
        } else {
            given[place] = each;
            continue;
        }
        return false;
    }
    return true;
}

const expr_t **wits_check_arguments(checker_t *checker, const term_t *call, const signature_t *signature) {
    const term_t *given[MAX_ARGUMENTS] = {0};
    bool matched = !signature->broken && match(checker, call, signature, given);
    const expr_t **arguments = BUMP_NEW(checker->scratch, const expr_t *, signature->count);
    for (uint32_t i = 0; i < signature->count; i++) {
        const parameter_t *parameter = &signature->parameters[i];
        if (!matched)
            arguments[i] = wits_make_error(checker, call->span);
        else if (given[i])
            arguments[i] = wits_check_as(checker, given[i], parameter->type);
        else if (parameter->preset)
            arguments[i] = wits_make_constant(checker, call->span, parameter->type, parameter->preset);
        else
            arguments[i] = wits_refuse(checker, call->span, E_ARGUMENTS, "'%s' is missing from %s", parameter->name,
                                       signature_text(checker, signature));
    }
    return arguments;
}

void wits_make_unknowns(checker_t *checker, span_t span, const signature_t *signature, const expr_t **unknowns) {
    for (uint32_t i = 0; i < signature->count; i++)
        unknowns[i] = wits_make_expr(checker, (expr_t){OP_LOCAL, signature->parameters[i].type, span, .place = 0});
}

bool wits_check_arity(checker_t *checker, const term_t *call, uint32_t count) {
    if ((call->kind == TERM_CALL) == (count == NO_BRACKETS)) {
        wits_report(checker->reporter, call->span, E_ARGUMENTS,
                    count == NO_BRACKETS ? "'%s' is not a function; write it without brackets"
                                         : "'%s' is a function; give it arguments in brackets",
                    call->text);
        return false;
    }
    for (const term_t *each = call->operands; each; each = each->next) {
        if (!each->label) continue;
        wits_report(checker->reporter, each->label->span, E_ARGUMENTS, "the arguments of %s() have no names",
                    call->text);
        return false;
    }
    if (count == NO_BRACKETS || count == ANY_ARITY || call->count == count) return true;
    if (call->count < count || !refuse_decimal_comma(checker, call))
        wits_report(checker->reporter, call->span, E_ARGUMENTS, "%s() takes %u argument%s, not %u", call->text, count,
                    count == 1 ? "" : "s", call->count);
    return false;
}
