// Handlers: slots in a mind, each filled by one of its choices, which can be swapped while the agent runs.
//
//   handler NAME[(PARAMETERS)] { CHOICE, CHOICE ... }    where a choice is a behavior's name, or LABEL: STATEMENT
//
// Which choice fills it is a parameter, so characters, settings, morphs, saves and recordings need know no more.
#include "mind/morph/morphing.h"
#include "mind/tree/tree.h"

enum { MAX_CHOICES = 256 };

// Either a name, or a line with a label.
typedef struct handler_choice_t {
    const term_t *name;
    const statement_t *line;
} handler_choice_t;

typedef struct handler_t {
    signature_t signature;
    ARRAY(handler_choice_t) options;
    const struct filling_t *filling; // null after an error
    bool built;
} handler_t;

// What outlasts the compiler.
typedef struct filling_t {
    const variable_t *parameter;
    phrasing_t phrasing;
} filling_t;

// ---- Running

// Whatever changes a parameter wakes the agent, so there is nothing to watch.
static const node_t *chosen_child(think_t *think, const node_t *node) {
    const filling_t *filling = node->data;
    uint32_t choice = think->machine.parameters[filling->parameter->place];
    const node_t *chosen = node + 1;
    for (uint32_t i = 0; i < choice; i++) chosen += chosen->size;
    for (const node_t *child = node + 1; UNLIKELY(think->trace) && child < node + node->size; child += child->size) {
        if (child != chosen) explain(think, child, &filling->phrasing, &choice);
    }
    return chosen;
}

static wits_outcome start_child(think_t *think, const node_t *node, const node_t *child) {
    wits_outcome outcome = start_node(think, child);
    *frame_of(think, node) = (uint32_t)(child - node);
    return outcome;
}

static wits_outcome start_handler(think_t *think, const node_t *node) {
    return start_child(think, node, chosen_child(think, node));
}

static wits_outcome tick_handler(think_t *think, const node_t *node) {
    const node_t *running = node + *frame_of(think, node), *chosen = chosen_child(think, node);
    if (chosen == running) return tick_node(think, running);
    commit(think);
    halt_node(think, running);
    return start_child(think, node, chosen);
}

static bool choice_is_barred(think_t *think, const node_t *node) {
    return wits_explain_bar(think, chosen_child(think, node));
}

static const runner_t handler_runner = {.name = "handler",
                                        start_handler,
                                        tick_handler,
                                        wits_halt_chosen,
                                        .adopt = wits_adopt_as_is,
                                        .is_barred = choice_is_barred};

// ---- Declaring

static void add_option(checker_t *checker, handler_t *handler, handler_choice_t option) {
    for (uint32_t i = 0; i < MIN(handler->options.count, MAX_CHOICES); i++) {
        if (!strcmp(handler->options.items[i].name->text, option.name->text))
            wits_report(checker->reporter, option.name->span, E_DUPLICATE, "'%s' is already a choice",
                        option.name->text);
    }
    BUMP_PUSH(checker->scratch, handler->options, option);
}

// Returns whether the line was well formed.
static bool read_options(checker_t *checker, handler_t *handler, const statement_t *line) {
    if (line->label) {
        add_option(checker, handler, (handler_choice_t){line->label, line});
        return true;
    }
    phrase_t phrase = wits_phrase(checker->reporter, line);
    do {
        const term_t *name = wits_take_name(&phrase, "the name of a behavior, or a statement with a label");
        if (!phrase.failed) add_option(checker, handler, (handler_choice_t){name, NULL});
    } while (wits_take(&phrase, ",") && phrase.next);
    wits_end_phrase(&phrase);
    return !phrase.failed;
}

static const filling_t *make_filling(checker_t *checker, const symbol_t *symbol, const handler_t *handler) {
    const char **names = BUMP_NEW(checker->keep, const char *, handler->options.count);
    for (uint32_t i = 0; i < handler->options.count; i++) names[i] = handler->options.items[i].name->text;
    type_t *type = BUMP_NEW(checker->keep, type_t, 1);
    *type = (type_t){WITS_TYPE_ENUM, 1, symbol->name, NULL, handler->options.count, names};
    declared_t declared = {WITS_KIND_PARAMETER,
                           .name = wits_bump_format(checker->keep, HANDLER_PREFIX "%s", symbol->name), type};
    filling_t *filling = BUMP_NEW(checker->keep, filling_t, 1);
    filling->parameter = wits_add_variable(compiler_of(checker), symbol->span, declared, NULL);
    filling->phrasing = (phrasing_t){wits_bump_format(checker->keep, "%s is filled by " SLOT, symbol->name),
                                     {type},
                                     1,
                                     .parameters = &filling->parameter->declared.id,
                                     .parameter_count = 1};
    wits_add_phrasing(compiler_of(checker), &filling->phrasing);
    return filling;
}

static void resolve_handler(checker_t *checker, symbol_t *symbol) {
    handler_t *handler = BUMP_NEW(checker->scratch, handler_t, 1);
    phrase_t phrase = wits_declaration_phrase(checker, symbol, &handler->signature);
    bool is_whole = true;
    for (const statement_t *line = wits_take_block(&phrase); line; line = line->next)
        is_whole &= read_options(checker, handler, line);
    wits_end_phrase(&phrase);
    symbol->data = handler;
    if (!is_whole || phrase.failed) return;
    if (handler->options.count < 1 || handler->options.count > MAX_CHOICES)
        wits_report(checker->reporter, symbol->span, E_LIMIT, "a handler has 1 to %d choices", MAX_CHOICES);
    else
        handler->filling = make_filling(checker, symbol, handler);
}

static void resolve_value(checker_t *checker, symbol_t *symbol) {
    static const variable_t broken = {.declared = {WITS_KIND_PARAMETER, .name = HANDLER_PREFIX, ERROR_TYPE}};
    symbol_t *owner = wits_peek(checker, SPACE_NODES, symbol->name);
    const handler_t *handler = wits_resolve(checker, owner, symbol->span) ? owner->data : NULL;
    symbol->data = handler && handler->filling ? handler->filling->parameter : &broken;
}

void wits_survey_handlers(compiler_t *compiler) {
    static const symbol_kind_t value_kind = {"a handler", SPACE_VALUES, resolve_value, wits_use_variable, false};
    for (uint32_t i = 0; i < compiler->symbols.count; i++) {
        const symbol_t *symbol = compiler->symbols.items[i];
        if (symbol->kind == &wits_handler_kind.symbol)
            wits_declare(&compiler->checker, &value_kind, symbol->statement->terms->next, symbol->statement);
    }
}

// ---- Building

// A choice takes the first of the handler's arguments, as many as it has parameters.
static uint32_t count_arguments(checker_t *checker, const handler_t *handler, const term_t *name) {
    symbol_t *callee = wits_peek(checker, SPACE_NODES, name->text);
    const signature_t *signature =
        callee && wits_resolve(checker, callee, name->span) ? wits_signature_of(callee) : NULL;
    return signature ? MIN(signature->count, handler->signature.count) : handler->signature.count;
}

static const statement_t *write_call(checker_t *checker, const handler_t *handler, const term_t *name) {
    uint32_t count = count_arguments(checker, handler, name);
    term_t *terms = BUMP_NEW(checker->scratch, term_t, count + 1);
    terms[0] =
        (term_t){TERM_CALL, name->span, name->word, name->text, .count = count, .operands = count ? terms + 1 : NULL};
    for (uint32_t i = 1; i <= count; i++)
        terms[i] = (term_t){TERM_NAME, name->span, name->word, handler->signature.parameters[i - 1].name,
                            .next = i < count ? terms + i + 1 : NULL};
    statement_t call = {name->span, NULL, terms, .wording = {hash_text(0, name->text), hash_text(0, name->text)}};
    return wits_bump_copy(checker->scratch, &call, 1, sizeof call);
}

static draft_t *build_choices(builder_t *builder, const void *data) {
    const handler_t *handler = data;
    draft_t *draft = wits_draft_part(builder, &handler_runner, handler->filling, NULL);
    draft->outlook.never_fails = draft->outlook.never_succeeds = true;
    for (uint32_t i = 0; i < handler->options.count; i++) {
        handler_choice_t option = handler->options.items[i];
        wits_adopt(draft, wits_build_statement(
                              builder, option.line ? option.line : write_call(builder->checker, handler, option.name)));
        draft->outlook.never_fails &= wits_never_fails(draft->last);
        draft->outlook.never_succeeds &= wits_never_succeeds(draft->last);
    }
    wits_add_field(builder, draft, FIELD_CHILD, "child", INT_TYPE);
    return draft;
}

static draft_t *expand(builder_t *builder, symbol_t *symbol, span_t span, const expr_t *const *arguments) {
    handler_t *handler = (handler_t *)symbol->data;
    if (!handler->filling) return wits_draft(builder, NULL, NULL);
    handler->built = true;
    return wits_expand_call(builder, symbol, span, &handler->signature, arguments,
                            (body_builder_t){build_choices, handler});
}

static draft_t *build_call(builder_t *builder, symbol_t *symbol, const term_t *call) {
    const handler_t *handler = symbol->data;
    return expand(builder, symbol, call->span, wits_check_arguments(builder->checker, call, &handler->signature));
}

// One that no character reaches is built anyway, for its errors.
static void check_unreached(compiler_t *compiler, symbol_t *symbol) {
    const handler_t *handler = symbol->data;
    if (handler->built) return;
    const expr_t *unknowns[MAX_ARGUMENTS];
    builder_t builder = wits_trial_builder(compiler, symbol, &handler->signature, unknowns);
    expand(&builder, symbol, symbol->span, unknowns);
}

const declaration_kind_t wits_handler_kind = {
    {"a handler", SPACE_NODES, resolve_handler, NULL, false}, "handler", check_unreached, build_call};

const variable_t *wits_check_handler(checker_t *checker, const term_t *name) {
    const symbol_t *symbol = wits_look_up(checker, SPACE_NODES, name, "handler");
    if (symbol && symbol->kind != &wits_handler_kind.symbol) {
        wits_report(checker->reporter, name->span, E_TYPE, "'%s' is %s, and only a handler can be swapped", name->text,
                    symbol->kind->noun);
        return NULL;
    }
    const handler_t *handler = symbol ? symbol->data : NULL;
    return handler && handler->filling ? handler->filling->parameter : NULL;
}
