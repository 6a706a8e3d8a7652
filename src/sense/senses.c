// The declaration of a sense. It is also a block of parameters, so characters, settings and the game can vary it.
//
//   sense NAME [: sight | touch | hearing] [{
//     PARAMETER = CONSTANT
//     shows FACT, FACT ...
//     ignores (friendly | neutral | hostile), ...
//     require CONDITION
//   }]
#include "sense/perception.h"
#include "world/parameters.h"

static const struct {
    const char *name;
    acuity_t acuity;
} kinds[] = {
    [SIGHT] = {"sight", {WITS_SECOND / 2, 25, 120, 0, true, true}},
    [TOUCH] = {"touch", {0, 1, 360, 0, false, true}},
    [HEARING] = {"hearing", {0, 50, 360, 0, false, false}},
};

static const struct {
    const char *name;
    const type_t *type;
} parameters[] = {{"notice_after", DURATION_TYPE}, {"range", FLOAT_TYPE},    {"cone", FLOAT_TYPE}, {"blur", FLOAT_TYPE},
                  {"needs_line", BOOL_TYPE},       {"identifies", BOOL_TYPE}};

typedef struct pending_sense_t {
    sense_t *sense;
    const symbol_t *block;
    uint32_t given; // a bit for each parameter that has had its line
} pending_sense_t;

// ---- Surveying

static sense_kind_t read_kind(checker_t *checker, const symbol_t *symbol) {
    phrase_t phrase = wits_declaration_phrase(checker, symbol, NULL);
    const term_t *name = wits_take(&phrase, ":") ? wits_take_name(&phrase, "sight, touch or hearing") : phrase.last;
    if (symbol->statement->brace.file) wits_take_block(&phrase);
    wits_end_phrase(&phrase);
    for (sense_kind_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        if (strcmp(name->text, kinds[kind].name) != 0) continue;
        note_search(checker->reporter, kinds[kind].name, name->text);
        return kind;
    }
    if (!phrase.failed)
        wits_report(checker->reporter, name->word, E_UNKNOWN_NAME,
                    "a sense works like sight, touch or hearing; say which, as in 'sense %s : hearing'", symbol->name);
    return HEARING;
}

static void survey_sense(compiler_t *compiler, perception_t *perception, symbol_t *symbol) {
    checker_t *checker = &compiler->checker;
    const symbol_t *block =
        wits_declare_parameters(checker, &(term_t){TERM_NAME, symbol->span, symbol->span, .text = symbol->name});
    if (!block) return;
    if (perception->senses.count == MAX_SENSES)
        wits_report(checker->reporter, symbol->span, E_LIMIT, "a program may have at most %d senses", MAX_SENSES);
    sense_t *sense = BUMP_NEW(checker->keep, sense_t, 1);
    *sense = (sense_t){{WITS_KIND_SENSE, .name = symbol->name, NULL},
                       read_kind(checker, symbol),
                       .acuity = compiler->program->parameter_words};
    wits_publish(compiler, &sense->declared, symbol->span);
    uint32_t words[ACUITY_WORDS], never[2];
    memcpy(words, &kinds[sense->kind].acuity, sizeof words);
    for (uint32_t i = 0, at = 0; i < COUNT_OF(parameters); at += parameters[i++].type->words)
        wits_add_parameter(checker, block, parameters[i].name, parameters[i].type, words + at);
    sense->range = wits_check_parameter(checker, block, &(term_t){TERM_NAME, .text = "range"});
    store_wide(never, (uint64_t)NEVER);
    sense->time = wits_add_prop_field(compiler, symbol->span, wits_bump_format(checker->keep, "by %s", symbol->name),
                                      DURATION_TYPE, never);
    sense->index = BUMP_PUSH(checker->keep, perception->senses, sense);
    symbol->data = wits_bump_copy(checker->scratch, &(pending_sense_t){sense, block, 0}, 1, sizeof(pending_sense_t));
}

void wits_survey_senses(compiler_t *compiler, perception_t *perception) {
    for (uint32_t i = 0; i < compiler->symbols.count; i++) {
        if (compiler->symbols.items[i]->kind == &wits_sense_kind.symbol)
            survey_sense(compiler, perception, compiler->symbols.items[i]);
    }
}

const sense_t *wits_check_sense(checker_t *checker, const term_t *term) {
    const perception_t *perception = wits_need_perception(checker, term->span);
    near_miss_t miss = near_miss(checker->reporter, term->text);
    for (uint32_t i = 0; perception && i < perception->senses.count; i++) {
        const sense_t *sense = perception->senses.items[i];
        if (term->kind == TERM_NAME && !term->in_parentheses &&
            is_use_of(checker->reporter, term->text, sense->declared.name))
            return sense;
        wits_consider_spelling(&miss, sense->declared.name);
    }
    if (perception && term->kind != TERM_ERROR)
        wits_report(checker->reporter, term->span, E_UNKNOWN_NAME, "unknown sense '%s'%s", term->text,
                    wits_suggestion(checker->reporter, &miss));
    return NULL;
}

// ---- Its lines

static void read_value(checker_t *checker, pending_sense_t *pending, phrase_t *phrase) {
    const term_t *name = wits_take_name(phrase, "a parameter, 'shows', 'ignores' or 'require'");
    variable_t *parameter = (variable_t *)wits_check_parameter(checker, pending->block, name);
    phrase->failed |= !parameter;
    wits_expect(phrase, "=");
    const term_t *value = wits_take_term(phrase, "a value");
    if (!parameter) return;
    uint32_t bit = 1u << (parameter->place - pending->sense->acuity);
    if (pending->given & bit)
        wits_report(checker->reporter, name->span, E_DUPLICATE, "this sense already sets %s", name->text);
    pending->given |= bit;
    const type_t *type = parameter->declared.type;
    parameter->preset = wits_check_constant(checker, value, type);
    if (type != BOOL_TYPE && parameter->preset[type->words - 1] >> 31)
        wits_report(checker->reporter, value->span, E_RANGE, "a sense's %s cannot be negative", name->text);
    if (pending->sense->kind == HEARING && (term_is(name, "needs_line") || term_is(name, "notice_after")))
        wits_report(
            checker->reporter, name->span, E_TYPE,
            "hearing does not watch, so %s means nothing to it; the game decides who gets a percept, and how strong",
            name->text);
}

static void read_shown(checker_t *checker, sense_t *sense, const term_t *name) {
    compiler_t *compiler = compiler_of(checker);
    perception_t *perception = perception_of(compiler->program);
    const symbol_t *symbol = wits_look_up(checker, SPACE_VALUES, name, "fact or memory");
    const variable_t *variable = symbol ? wits_variable_of(symbol) : NULL;
    if (symbol && !variable)
        wits_report(checker->reporter, name->span, E_TYPE, "a sense shows facts and memory, but '%s' is %s", name->text,
                    symbol->kind->noun);
    if (!variable) return;
    uint32_t at = 0;
    while (at < perception->shown.count && perception->shown.items[at].variable != variable) at++;
    if (at == perception->shown.count) {
        const declared_t *declared = &variable->declared;
        uint32_t offset =
            wits_add_prop_field(compiler, name->span, wits_bump_format(checker->keep, "its %s", declared->name),
                                declared->type, variable->preset);
        BUMP_PUSH(checker->keep, perception->shown, (shown_t){variable, offset, perception->shown_words});
        perception->shown_words += declared->type->words;
    }
    BUMP_PUSH(checker->keep, sense->shows, perception->shown.items[at]);
}

static void read_line(checker_t *checker, pending_sense_t *pending, const statement_t *line) {
    phrase_t phrase = wits_phrase(checker->reporter, line);
    if (line->label) {
        wits_report(checker->reporter, line->label->span, E_SYNTAX, "a sense sets a parameter with '%s = ...'",
                    line->label->text);
        return;
    }
    if (wits_take(&phrase, "shows")) {
        do {
            read_shown(checker, pending->sense, wits_take_name(&phrase, "a fact"));
        } while (wits_take(&phrase, ","));
    } else if (wits_take(&phrase, "ignores")) {
        do {
            pending->sense->ignores |= 1u << wits_take_stance(&phrase);
        } while (wits_take(&phrase, ","));
    } else {
        read_value(checker, pending, &phrase);
    }
    wits_end_phrase(&phrase);
}

static void resolve_sense(checker_t *checker, symbol_t *symbol) {
    for (const statement_t *line = symbol->statement->body; symbol->data && line; line = line->next) {
        if (!term_is(line->terms, "require")) read_line(checker, (pending_sense_t *)symbol->data, line);
    }
}

// Requirements may speak of any member, so they are read when all are known.
static void emit_sense(compiler_t *compiler, symbol_t *symbol) {
    if (!symbol->data) return;
    checker_t *checker = &compiler->checker;
    about_t *filter = &((const pending_sense_t *)symbol->data)->sense->filter;
    const expr_t *all = NULL;
    wits_name_it(checker, symbol->span, filter);
    for (const statement_t *line = symbol->statement->body; line; line = line->next) {
        phrase_t phrase = wits_phrase(checker->reporter, line);
        if (wits_take(&phrase, "require")) all = wits_add_requirement(checker, all, &phrase);
    }
    checker->locals = NULL;
    if (all) wits_compile_about(compiler, filter, all);
}

const declaration_kind_t wits_sense_kind = {
    {"a sense", SPACE_UNNAMED, resolve_sense, NULL, false}, "sense", emit_sense, NULL};
