// Reading the clause that binds a method's variables, or those of a `for each`.
//
//   SOURCE, ... [by NUMBER keep COUNT] [when CONDITION]
//   SOURCE:  NAME in members  |  NAME in LIST  |  NAME = VALUE
#include "team/missions/reader.h"

static bool is_operator(const term_t *term, const char *text) {
    return term->kind == TERM_OPERATOR && !strcmp(term->text, text);
}

// How many of the sources must be bound for all the names in the term.
static uint32_t level_of_term(const checker_t *checker, const term_t *term, const choice_clause_t *choice) {
    const local_t *local = term->kind == TERM_NAME ? wits_find_local(checker, term->text) : NULL;
    uint32_t level = 0;
    while (local && local->value && local->value->opcode == OP_LOCAL && level < choice->sources.count &&
           choice->sources.items[level].place <= local->value->place)
        level++;
    for (const term_t *operand = term->operands; operand; operand = operand->next) {
        uint32_t inner = level_of_term(checker, operand, choice);
        level = MAX(level, inner);
    }
    return level;
}

void wits_read_needs(doctrine_reader_t *reader, const term_t *term, const choice_clause_t *choice, needs_t *needs) {
    checker_t *checker = reader->checker;
    if (is_operator(term, "and")) {
        wits_read_needs(reader, term->operands, choice, needs);
        wits_read_needs(reader, term->operands->next, choice, needs);
        return;
    }
    need_t need = {wits_compile_formula(reader, wits_check_as(checker, term, BOOL_TYPE)),
                   wits_add_doctrine_text(reader, term->span.file ? wits_quote(reader->compiler, term->span) : ""),
                   choice ? level_of_term(checker, term, choice) : 0};
    BUMP_PUSH(checker->keep, *needs, need);
}

static void read_source(doctrine_reader_t *reader, phrase_t *phrase, choice_clause_t *choice) {
    checker_t *checker = reader->checker;
    const term_t *term = wits_take_term(phrase, "a name and its source, as in 'm in members'"), *name = term;
    const expr_t *values = NULL;
    const type_t *type = MEMBER_TYPE;
    if (term->kind == TERM_NAME && wits_expect(phrase, "=")) {
        values = wits_make_finite(checker, wits_check(checker, wits_take_term(phrase, "a value"), NULL));
        type = values->type;
        if (type->item) wits_report(checker->reporter, values->span, E_TYPE, "to go through a list, use 'in'");
    } else if (is_operator(term, "in") && term->operands->kind == TERM_NAME) {
        name = term->operands;
        values = wits_check(checker, name->next, NULL);
        if (values->type == &wits_roster_type)
            values = NULL;
        else if (values->type->item)
            type = values->type->item;
        else if (values->type == ERROR_TYPE)
            type = ERROR_TYPE;
        else
            type = wits_refuse(checker, values->span, E_TYPE,
                               "a mission chooses from 'members' or a list, but this is %s", values->type->name)
                       ->type;
    } else {
        if (!phrase->failed && term->kind != TERM_ERROR)
            wits_report(checker->reporter, term->span, E_SYNTAX,
                        "expected 'NAME in members', 'NAME in LIST' or 'NAME = VALUE'");
        phrase->failed = true;
        return;
    }
    if (choice->sources.count == MAX_CHOICE_SOURCES)
        wits_report(checker->reporter, term->span, E_LIMIT, "a 'for' may have at most %d sources", MAX_CHOICE_SOURCES);
    const char *text = wits_bump_format(checker->scratch, "some %s", wits_quote(reader->compiler, term->span));
    choice_source_t source = {values ? wits_compile_formula(reader, values) : NULL,
                              wits_take_local_words(reader, term->span, type->words), type->words,
                              wits_add_doctrine_text(reader, text)};
    BUMP_PUSH(checker->keep, choice->sources, source);
    choice->words += type->words;
    wits_add_local(checker, name->text,
                   type == ERROR_TYPE ? wits_make_error(checker, name->span)
                                      : wits_make_local(checker, name->span, name->text, type, source.place));
}

void wits_read_choice_sources(doctrine_reader_t *reader, phrase_t *phrase, choice_clause_t *choice) {
    choice->place = reader->next_place;
    do read_source(reader, phrase, choice);
    while (wits_take(phrase, ","));
}

bool wits_take_choice_clause(doctrine_reader_t *reader, phrase_t *phrase, choice_clause_t *choice) {
    if (wits_take(phrase, "when") || wits_take(phrase, "where")) {
        wits_read_needs(reader, wits_take_term(phrase, "a condition"), choice, &choice->needs);
        return true;
    }
    if (!choice->sources.count || !wits_take_once(phrase, "by", choice->score)) return false;
    choice->score = wits_take_formula(reader, phrase, FLOAT_TYPE, "a score");
    choice->keep = UINT32_MAX;
    if (!wits_take(phrase, "keep")) return true;
    const term_t *count = wits_take_term(phrase, "how many to keep");
    choice->keep = *wits_check_constant(reader->checker, count, INT_TYPE);
    if ((int32_t)choice->keep < 1 && count->kind != TERM_ERROR)
        wits_report(phrase->reporter, count->span, E_RANGE, "'keep' needs a count of at least 1");
    return true;
}
