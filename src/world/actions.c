// Actions and native conditions: their declarations, and the nodes that ask the game to act.
//
//   action NAME(PARAMETERS) [-> TYPE] [instant] [native [live] [reads MESSAGE, ...] [writes PARAMETER, ...] [alias
//   TEXT]] condition NAME(PARAMETERS) native
#include "world/actions.h"

#include "world/mail/mail.h"
#include "world/outbox.h"
#include "world/slices/job.h"

// ---- Running

static wits_outcome start_action(think_t *think, const node_t *node) {
    const action_call_t *call = node->data;
    commit(think);
    uint32_t *last = &think->block->seats[think->lane].serial, serial = *last = *last < MAX_SERIAL ? *last + 1 : 1;
    think->slots[node->frame] = serial << OUTCOME_BITS;
    const uint32_t *arguments = run_code(&think->machine, call->arguments);
    if (!call->arguments->constant)
        copy_words(think->machine.frames + call->kept, arguments, call->action->argument_words);
    post_request(think, WITS_REQUEST_START, call->action, serial, arguments);
    if (call->target)
        memset(think->machine.frames + call->result, 0, call->action->declared.type->words * sizeof(uint32_t));
    return WITS_RUNNING;
}

static wits_outcome tick_action(think_t *think, const node_t *node) {
    const action_call_t *call = node->data;
    wits_outcome outcome = think->slots[node->frame] & OUTCOME_MASK;
    if (!outcome) return WITS_RUNNING;
    think->slots[node->frame] = 0;
    if (outcome == WITS_FAILURE) explain(think, node, &wits_refused_phrasing, NULL);
    if (call->target && outcome == WITS_SUCCESS) assign(think, call->target, think->machine.frames + call->result);
    return outcome;
}

static void halt_action(think_t *think, const node_t *node) {
    const action_call_t *call = node->data;
    uint32_t slot = think->slots[node->frame];
    think->slots[node->frame] = 0;
    post_cancel(think, slot & OUTCOME_MASK ? WITS_REQUEST_DROPPED : WITS_REQUEST_CANCEL, call->action,
                slot >> OUTCOME_BITS);
}

static wits_outcome start_instant(think_t *think, const node_t *node) {
    const action_call_t *call = node->data;
    commit(think);
    post_request(think, WITS_REQUEST_INSTANT, call->action, 0, run_code(&think->machine, call->arguments));
    return WITS_SUCCESS;
}

static const runner_t action_runner = {.name = "action", start_action, tick_action, halt_action};
static const runner_t instant_runner = {.name = "action", start_instant, NULL, NULL};

void wits_post_resume(think_t *think, const node_t *node) {
    const action_call_t *call = node->data;
    uint32_t slot = think->slots[node->frame];
    const uint32_t *arguments =
        call->arguments->constant ? call->arguments->constant : think->machine.frames + call->kept;
    if (!(slot & OUTCOME_MASK)) post_request(think, WITS_REQUEST_RESUME, call->action, slot >> OUTCOME_BITS, arguments);
}

typedef struct slot_search_t {
    uint32_t slot;
    const action_call_t *call;
} slot_search_t;

static void look_for_slot(void *context, const node_t *node) {
    slot_search_t *search = context;
    if (node->runner == &action_runner && node->frame == search->slot) search->call = node->data;
}

const action_t *wits_action_of_ticket(const state_t *state, const ticket_holder_t *holder, uint32_t **result) {
    const tree_t *tree = character_at(state, holder->block, holder->lane)->tree;
    uint32_t *frames = frames_at(holder->block, holder->lane);
    slot_search_t search = {.slot = (uint32_t)(holder->slot - frames) - tree->frame_words};
    wits_walk_running(state, holder->block, holder->lane, (walk_t){look_for_slot, &search});
    *result = search.call->target ? frames + search.call->result : NULL;
    return search.call->action;
}

// ---- Building

static uint32_t parameter_named(const signature_t *signature, const char *name) {
    uint32_t place = 0;
    while (place < signature->count && strcmp(signature->parameters[place].name, name) != 0) place++;
    return place;
}

// A parameter that is given a constant, or nothing, has nowhere to write.
static const target_t *const *check_outputs(builder_t *builder, const action_t *action, const term_t *term,
                                            const expr_t *const *arguments) {
    const signature_t *signature = &action->signature;
    const target_t **outputs = BUMP_NEW(builder->keep, const target_t *, signature->count);
    uint32_t next = 0;
    for (const term_t *given = term->operands; given; given = given->next) {
        uint32_t place = given->label ? parameter_named(signature, given->label->text) : next++;
        if (place >= signature->count || !(callee_of(action)->written >> place & 1)) continue;
        if (arguments[place]->constant || arguments[place]->type == ERROR_TYPE) continue;
        const target_t *target = outputs[place] = wits_check_writable(builder->checker, given);
        const type_t *type = signature->parameters[place].type;
        if (target && !same_type(target->type, type))
            wits_report(builder->checker->reporter, given->span, E_TYPE, "'%s' writes %s here, but '%s' is %s",
                        term->text, type->name, target->name, target->type->name);
    }
    return outputs;
}

action_call_t *wits_check_call(builder_t *builder, const action_t *action, const term_t *term) {
    const expr_t **arguments = wits_check_arguments(builder->checker, term, &action->signature);
    const expr_t *tuple = wits_make_tuple(builder->checker, term->span, arguments, action->signature.count);
    if (callee_of(action)->live && tuple->traits & DRAWS_RANDOM)
        wits_report(builder->checker->reporter, term->span, E_NOT_PURE,
                    "the arguments of '%s' are worked out many times, so they cannot draw a random number", term->text);
    action_call_t call = {action, .arguments = wits_compile_expr(builder->compiler, tuple)};
    if (callee_of(action)->written) call.outputs = check_outputs(builder, action, term, arguments);
    return KEEP(builder, call);
}

draft_t *wits_build_action(builder_t *builder, const action_t *action, const term_t *term, const target_t *target) {
    if (wits_is_job(builder->compiler->program, action)) return wits_build_job(builder, action, term, target);
    const signature_t *signature = &action->signature;
    action_call_t *call = wits_check_call(builder, action, term);
    call->target = target;
    for (uint32_t i = 0; i < callee_of(action)->reads.count; i++)
        wits_keep_letters(builder, callee_of(action)->reads.items[i], term->span);
    draft_t *draft = wits_draft(builder,
                                action->native    ? &wits_native_runner
                                : action->instant ? &instant_runner
                                                  : &action_runner,
                                call);
    if (action->instant) return draft;
    draft->lasting = term->span;
    wits_depend_on(draft, hash_text(action->native, action->declared.name));
    for (uint32_t i = 0; i < signature->count; i++) wits_depend_on(draft, signature->parameters[i].type->kind);
    wits_depend_on(draft, hash_text(call->arguments->meaning, target ? target->name : ""));
    if (action->native)
        wits_add_field(builder, draft, FIELD_VALUE, "state", &wits_bits_type);
    else
        wits_add_field(builder, draft, FIELD_TICKET, "ticket", INT_TYPE);
    // A game that loads a save is told the arguments again.
    call->kept = draft->end.frames;
    for (uint32_t i = 0; i < signature->count && (action->native || !call->arguments->constant); i++)
        wits_add_field(builder, draft, FIELD_VALUE, signature->parameters[i].name, signature->parameters[i].type);
    if (action->native) return draft;
    if (target) call->result = wits_add_field(builder, draft, FIELD_VALUE, "result", action->declared.type);
    draft->info.action = action;
    return draft;
}

static draft_t *build_call(builder_t *builder, symbol_t *symbol, const term_t *call) {
    return wits_build_action(builder, symbol->data, call, NULL);
}

// ---- Declaring

void wits_list_arguments(checker_t *checker, action_t *action) {
    uint32_t count = action->signature.count;
    wits_type *types = BUMP_NEW(checker->keep, wits_type, count);
    wits_type *item_types = BUMP_NEW(checker->keep, wits_type, count);
    const char **names = BUMP_NEW(checker->keep, const char *, count);
    for (uint32_t i = 0; i < count; i++) {
        const parameter_t *parameter = &action->signature.parameters[i];
        types[i] = parameter->type->kind;
        item_types[i] = parameter->type->item ? parameter->type->item->kind : WITS_TYPE_NONE;
        names[i] = parameter->name;
    }
    action->argument_types = types;
    action->argument_item_types = item_types;
    action->argument_names = names;
}

void wits_publish_callee(compiler_t *compiler, callee_t *callee, span_t span) {
    checker_t *checker = &compiler->checker;
    wits_program *program = compiler->program;
    action_t *action = &callee->action;
    for (uint32_t i = 0; i < action->signature.count; i++) {
        const type_t *type = action->signature.parameters[i].type;
        action->argument_words += type->words;
        action->value_count += 1 + (type->item ? type->count : 0);
    }
    wits_list_arguments(checker, action);
    program->value_count = MAX(program->value_count, action->value_count);
    action->index = BUMP_PUSH(checker->keep, program->actions, action);
    if (action->index == MAX_ACTIONS)
        wits_report(checker->reporter, span, E_LIMIT, "a program may have at most %d actions, conditions and messages",
                    MAX_ACTIONS);
    wits_publish(compiler, &action->declared, span);
}

callee_t *wits_declare_callee(checker_t *checker, symbol_t *symbol, wits_kind kind, phrase_t *phrase) {
    callee_t *callee = BUMP_NEW(checker->keep, callee_t, 1);
    callee->action.declared = (declared_t){kind, .name = symbol->name, NULL};
    *phrase = wits_declaration_phrase(checker, symbol, &callee->action.signature);
    wits_publish_callee(compiler_of(checker), callee, symbol->span);
    symbol->data = &callee->action;
    return callee;
}

void wits_read_native_options(checker_t *checker, callee_t *callee, phrase_t *phrase) {
    const signature_t *signature = &callee->action.signature;
    for (bool more = wits_take(phrase, "writes"); more; more = wits_take(phrase, ",")) {
        const term_t *name = wits_take_name(phrase, "the name of a parameter");
        uint32_t place = parameter_named(signature, name->text);
        if (place < signature->count) note_use(checker->reporter, name->text, signature->parameters[place].name);
        if (place < signature->count)
            callee->written |= 1U << place;
        else if (!phrase->failed)
            wits_report(checker->reporter, name->span, E_UNKNOWN_NAME, "'%s' has no parameter '%s'", signature->name,
                        name->text);
    }
    if (wits_take(phrase, "alias")) callee->alias = wits_take_text(phrase, "a name in quotes")->text;
}

static void resolve_action(checker_t *checker, symbol_t *symbol) {
    phrase_t phrase;
    callee_t *callee = wits_declare_callee(checker, symbol, WITS_KIND_ACTION, &phrase);
    action_t *action = &callee->action;
    if (wits_take(&phrase, "->"))
        action->declared.type = wits_check_type(checker, wits_take_term(&phrase, "the result's type"));
    action->native = wits_take(&phrase, "native");
    action->instant = wits_take(&phrase, "instant");
    action->native = action->native || wits_take(&phrase, "native");
    callee->live = action->native && wits_take(&phrase, "live");
    for (bool more = action->native && wits_take(&phrase, "reads"); more; more = wits_take(&phrase, ",")) {
        const message_t *message = wits_find_message(checker, wits_take_name(&phrase, "a command or a report"));
        if (message) BUMP_PUSH(checker->keep, callee->reads, message);
    }
    if (action->native) wits_read_native_options(checker, callee, &phrase);
    wits_end_phrase(&phrase);
    if (action->instant && !action->native && action->declared.type)
        wits_report(checker->reporter, symbol->span, E_TYPE,
                    "the game never answers an instant action, so it can have a result only if it is native");
}

static void resolve_condition(checker_t *checker, symbol_t *symbol) {
    phrase_t phrase;
    action_t *action = &wits_declare_callee(checker, symbol, WITS_KIND_CONDITION, &phrase)->action;
    action->declared.type = BOOL_TYPE;
    action->native = action->instant = true;
    if (term_is(phrase.next, "=")) {
        wits_report(checker->reporter, symbol->statement->terms->span, E_SYNTAX,
                    "a condition that is written out is declared 'derived'");
        return;
    }
    wits_expect(&phrase, "native");
    wits_end_phrase(&phrase);
}

static const expr_t *use_condition(checker_t *checker, symbol_t *symbol, const term_t *term) {
    const action_t *action = symbol->data;
    const expr_t **arguments = wits_check_arguments(checker, term, &action->signature);
    return wits_make_expr(checker, (expr_t){OP_HOOK, BOOL_TYPE, term->span, arguments, action->signature.count,
                                            .hook = {wits_ask_native, action}, .meaning = hash_text(0, symbol->name),
                                            .traits = POLLED});
}

const declaration_kind_t wits_action_kind = {
    {"an action", SPACE_NODES, resolve_action, NULL, false}, "action", NULL, build_call};
const declaration_kind_t wits_condition_kind = {
    {"a native condition", SPACE_VALUES, resolve_condition, use_condition, false}, .keyword = "condition"};
