// Reading an operation's block. Whatever is none of these lines is a statement of a tree, which gives its orders.
//
//   books MEMBER, ...       require CONDITION       takes DURATION       risk NUMBER
//   at_least DURATION [risk NUMBER]                 assume MEMBER.NAME = VALUE            says "TEXT"
//   (done | fails) [on REPORT [from MEMBER]] [when CONDITION]    late after DURATION      on cancel { STATEMENTS }
#include "lang/text_slots.h"
#include "team/missions/reader.h"

bool wits_take_once(phrase_t *phrase, const char *word, const void *earlier) {
    if (!wits_take(phrase, word)) return false;
    if (earlier) wits_report(phrase->reporter, phrase->last->span, E_DUPLICATE, "there is a '%s' already", word);
    return true;
}

bool wits_take_least(doctrine_reader_t *reader, phrase_t *phrase, tasking_t *tasking) {
    if (!wits_take_once(phrase, "at_least", tasking->least)) return false;
    reader->traits = 0;
    tasking->least = wits_take_formula(reader, phrase, DURATION_TYPE, "a duration");
    if (wits_take(phrase, "risk")) tasking->least_risk = wits_take_formula(reader, phrase, FLOAT_TYPE, "a number");
    tasking->least_traits = reader->traits;
    return true;
}

// ---- For the planner

static const code_t *read_units(doctrine_reader_t *reader, phrase_t *phrase) {
    checker_t *checker = reader->checker;
    const expr_t *units[MAX_ARGUMENTS];
    uint32_t count = 0;
    do units[count++] = wits_check_as(checker, wits_take_term(phrase, "a member"), MEMBER_TYPE);
    while (count < MAX_ARGUMENTS && wits_take(phrase, ","));
    if (term_is(phrase->next, ",")) {
        wits_report(phrase->reporter, phrase->next->span, E_LIMIT, "an operation may book at most %d members",
                    MAX_ARGUMENTS);
        phrase->failed = true;
    }
    return wits_compile_formula(reader, wits_make_tuple(checker, phrase->statement->span, units, count));
}

static void read_requirement(doctrine_reader_t *reader, phrase_t *phrase, tasking_t *operation) {
    const code_t *code = wits_take_formula(reader, phrase, BOOL_TYPE, "a condition");
    if (phrase->failed) return;
    const char *text =
        wits_bump_format(reader->checker->scratch, "%s is false", wits_quote(reader->compiler, phrase->last->span));
    requirement_t requirement = {code, wits_add_doctrine_text(reader, text)};
    BUMP_PUSH(reader->checker->keep, operation->requirements, requirement);
}

static void read_assumption(doctrine_reader_t *reader, phrase_t *phrase, tasking_t *operation) {
    checker_t *checker = reader->checker;
    reader->traits = 0;
    const expr_t *target = wits_check(checker, wits_take_term(phrase, "a member's fact, as in 'unit.position'"), NULL);
    unit_trait_t *trait = wits_trait_read_by(target);
    if (!trait) {
        if (target->type != ERROR_TYPE)
            wits_report(checker->reporter, target->span, E_NOT_WRITABLE,
                        "an operation can assume only something of a member, such as 'unit.position'");
        phrase->failed = true;
        return;
    }
    wits_expect(phrase, "=");
    const expr_t *pair[] = {target->operands[0],
                            wits_check_as(checker, wits_take_term(phrase, "a value"), target->type)};
    assumption_t assumption = {wits_compile_formula(reader, wits_make_tuple(checker, target->span, pair, 2)),
                               trait->offset};
    BUMP_PUSH(checker->keep, operation->assumptions, assumption);
    trait->is_assumed = true;
}

static void read_saying(phrase_t *phrase, tasking_t *operation) {
    const term_t *term = wits_take_text(phrase, "the operation's line of the briefing, in quotes");
    const signature_t *signature = &operation->signature;
    operation->saying = term->text;
    for (const char *brace = strchr(term->text, '{'); brace; brace = strchr(brace + 1, '{')) {
        uint32_t parameter = parameter_in_braces(signature, brace);
        if (parameter != NONE && phrase->reporter->listener) {
            const char *name = signature->parameters[parameter].name;
            const char *slot = wits_bump_text(phrase->reporter->bump, name, strlen(name));
            note_slot(phrase->reporter, slot, term->span, (size_t)(brace + 1 - term->text));
            note_use(phrase->reporter, slot, name);
        }
        if (parameter != NONE) continue;
        wits_report(phrase->reporter, term->span, E_UNKNOWN_NAME, "'%.*s' is not a parameter of '%s' in braces",
                    (int)MIN(strcspn(brace, "} ") + 1, 64), brace, signature->name);
    }
}

// ---- For carrying it out

static const code_t *take_live(doctrine_reader_t *reader, phrase_t *phrase, const type_t *type, const char *what) {
    wits_end_formulas(reader);
    const expr_t *expr = wits_check_as(reader->checker, wits_take_term(phrase, what), type);
    wits_begin_formulas(reader);
    if (expr->traits & DRAWS_RANDOM)
        expr = wits_refuse(reader->checker, expr->span, E_NOT_PURE,
                           "this may be worked out any number of times, so it cannot be random");
    return wits_compile_expr(reader->compiler, expr);
}

static void read_end(doctrine_reader_t *reader, phrase_t *phrase, tasking_t *operation) {
    operation_end_t end = {.is_success = term_is(phrase->last, "done")};
    bool is_on_report = wits_take(phrase, "on");
    if (is_on_report) {
        const term_t *name = wits_take_name(phrase, "a report");
        end.report = wits_find_message(reader->checker, name);
        if (end.report && (!is_report(end.report) || end.report->is_notice))
            wits_report(phrase->reporter, name->span, E_TYPE, "'%s' is no report that a member makes", name->text);
        if (wits_take(phrase, "from"))
            end.sender = take_live(reader, phrase, MEMBER_TYPE, "a member");
        else if (!operation->units && !phrase->failed)
            wits_report(phrase->reporter, name->span, E_SYNTAX,
                        "say whose report this is: put 'books' above it, or 'from MEMBER' after it");
    }
    if (is_on_report ? wits_take(phrase, "when") : wits_expect(phrase, "when"))
        end.condition = take_live(reader, phrase, BOOL_TYPE, "a condition");
    operation->awaits_success |= end.is_success;
    BUMP_PUSH(reader->checker->keep, operation->ends, end);
}

// False if it is a statement of a tree.
static bool read_line(doctrine_reader_t *reader, phrase_t *phrase, tasking_t *operation, uint64_t *cost_traits) {
    reader->traits = 0;
    if (wits_take_once(phrase, "takes", operation->takes)) {
        operation->takes = wits_take_formula(reader, phrase, DURATION_TYPE, "a duration");
        *cost_traits |= reader->traits;
    } else if (wits_take_once(phrase, "risk", operation->risk)) {
        operation->risk = wits_take_formula(reader, phrase, FLOAT_TYPE, "a number");
        *cost_traits |= reader->traits;
    } else if (wits_take_once(phrase, "books", operation->units)) {
        operation->units = read_units(reader, phrase);
    } else if (wits_take(phrase, "require")) {
        read_requirement(reader, phrase, operation);
    } else if (wits_take(phrase, "assume")) {
        read_assumption(reader, phrase, operation);
    } else if (wits_take_once(phrase, "says", operation->saying)) {
        read_saying(phrase, operation);
    } else if (wits_take(phrase, "done") || wits_take(phrase, "fails")) {
        read_end(reader, phrase, operation);
    } else if (wits_take_once(phrase, "late", operation->grace)) {
        wits_expect(phrase, "after");
        operation->grace = wits_take_formula(reader, phrase, DURATION_TYPE, "a duration");
    } else if (wits_take_once(phrase, "on", operation->on_cancel)) {
        wits_expect(phrase, "cancel");
        operation->on_cancel = wits_take_block(phrase);
    } else {
        return wits_take_least(reader, phrase, operation);
    }
    return true;
}

void wits_read_operation(doctrine_reader_t *reader, tasking_t *operation) {
    checker_t *checker = reader->checker;
    statement_t *orders = NULL, **end = &orders;
    uint64_t cost_traits = 0;
    wits_name_parameters(checker, operation, 0);
    for (const statement_t *line = operation->symbol->statement->body; line; line = line->next) {
        phrase_t phrase = wits_phrase(checker->reporter, line);
        if (read_line(reader, &phrase, operation, &cost_traits)) {
            wits_refuse_label(&phrase);
            wits_end_phrase(&phrase);
            continue;
        }
        *end = wits_bump_copy(checker->scratch, line, 1, sizeof *line);
        end = &(*end)->next;
        *end = NULL;
    }
    operation->orders = orders;
    if (operation->least) return;
    operation->least = operation->takes;
    operation->least_risk = operation->risk;
    operation->least_traits = cost_traits;
    operation->is_least_exact = true;
}
