// Building a call of a tactic, and a meeting.
//
//   TACTIC(ARGUMENTS) [{ ROLE: STATEMENT ... }]    meet [{ STATEMENTS }]
//
// Like a behavior, a tactic is expanded where it is called. Each role is a child, labeled with its name.
#include "mind/tree/tree.h"
#include "team/tactics/protocol.h"
#include "world/edits.h"

static const runner_t role_runner = {
    .name = "role", wits_start_first, wits_tick_first, wits_halt_first, .wraps = true, .adopt = wits_adopt_as_is};

// The tactic whose roles are being built, or null.
static const symbol_t *enclosing_tactic(const checker_t *checker) {
    for (uint32_t i = checker->busy.count; i--;) {
        if (checker->busy.items[i]->kind == &wits_tactic_kind.symbol) return checker->busy.items[i];
    }
    return NULL;
}

// ---- Calls

typedef struct expansion_t {
    tactic_call_t *call;
    draft_t *draft;
    const local_t *callers_locals;
    const statement_t *given[MAX_ROLES]; // at the call, in place of the role's own statements
} expansion_t;

static void name_fields(checker_t *checker, const draft_t *draft, uint32_t first, uint32_t end) {
    for (const field_t *field = draft->fields.items + first; field < draft->fields.items + end; field++)
        wits_add_local(checker, field->name,
                       wits_make_expr(checker, (expr_t){OP_LOCAL, field->type, draft->info.place->span,
                                                        .place = field->offset, .meaning = hash_text(0, field->name)}));
}

static void lay_out_frame(builder_t *builder, const expansion_t *expansion, const expr_t *const *arguments) {
    draft_t *draft = expansion->draft;
    const signature_t *signature = &expansion->call->tactic->signature;
    wits_add_field(builder, draft, FIELD_CHILD, "role", INT_TYPE);
    wits_add_field(builder, draft, FIELD_VALUE, "my_turn", BOOL_TYPE);
    wits_add_field(builder, draft, FIELD_VALUE, "my_number", INT_TYPE);
    wits_add_field(builder, draft, FIELD_VALUE, "head_count", INT_TYPE);
    wits_depend_on(draft, expansion->call->tactic->form);
    if (!signature->count) return;
    expansion->call->entity_at = NONE;
    for (uint32_t i = 0, offset = 0; i < signature->count; offset += signature->parameters[i++].type->words) {
        const parameter_t *parameter = &signature->parameters[i];
        wits_add_field(builder, draft, FIELD_VALUE, parameter->name, parameter->type);
        if (parameter->type == ENTITY_TYPE && expansion->call->entity_at == NONE) expansion->call->entity_at = offset;
    }
    const expr_t *tuple = wits_make_tuple(builder->checker, draft->info.place->span, arguments, signature->count);
    if (tuple->traits & DRAWS_RANDOM)
        wits_report(builder->checker->reporter, tuple->span, E_NOT_PURE,
                    "candidates have to agree on a tactic's arguments, so those cannot be random");
    expansion->call->arguments = wits_compile_expr(builder->compiler, tuple);
    wits_depend_on(draft, tuple->meaning);
}

static void read_given_roles(builder_t *builder, expansion_t *expansion, const statement_t *statements) {
    const tactic_t *tactic = expansion->call->tactic;
    reporter_t *reporter = builder->checker->reporter;
    for (const statement_t *each = statements; each; each = each->next) {
        near_miss_t miss = near_miss(reporter, each->label ? each->label->text : "");
        uint32_t role = 0;
        for (; role < tactic->role_count && !is_use_of(reporter, miss.written, tactic->roles[role].name); role++)
            wits_consider_spelling(&miss, tactic->roles[role].name);
        if (!each->label)
            wits_report(reporter, each->span, E_SYNTAX, "each line here begins with a role, as in '%s: ...'",
                        tactic->roles[0].name);
        else if (role == tactic->role_count)
            wits_report(reporter, each->label->span, E_UNKNOWN_NAME, "'%s' has no role '%s'%s", tactic->signature.name,
                        miss.written, wits_suggestion(reporter, &miss));
        else if (expansion->given[role])
            wits_report(reporter, each->label->span, E_DUPLICATE, "'%s' is given twice", miss.written);
        else
            expansion->given[role] = each;
    }
}

// The role's line, from its `when` or its `prefer` on.
static phrase_t phrase_at(builder_t *builder, const role_t *role, const term_t *term) {
    phrase_t phrase = wits_phrase(builder->checker->reporter, role->statement);
    phrase.next = term;
    return phrase;
}

static void build_terms(builder_t *builder, tactic_call_t *call, uint32_t index) {
    const role_t *role = &call->tactic->roles[index];
    checker_t *checker = builder->checker;
    if (role->requirement) {
        phrase_t phrase = phrase_at(builder, role, role->requirement);
        call->requirements[index] = wits_make_condition(builder, wits_take_test(builder, &phrase));
    }
    if (!role->fitness) return;
    const expr_t *fitness = wits_check_as(checker, role->fitness, FLOAT_TYPE);
    if (fitness->traits & DRAWS_RANDOM)
        wits_report(checker->reporter, role->fitness->span, E_NOT_PURE,
                    "fitness may be worked out any number of times, so it cannot be random; set a memory to one");
    call->fitness[index] = wits_compile_expr(builder->compiler, fitness);
}

static draft_t *build_role(builder_t *builder, const expansion_t *expansion, uint32_t index) {
    checker_t *checker = builder->checker;
    const role_t *role = &expansion->call->tactic->roles[index];
    const statement_t *given = expansion->given[index];
    const draft_t *call = expansion->draft;
    checker->locals = NULL;
    name_fields(checker, call, TACTIC_ARGUMENTS, call->fields.count);
    build_terms(builder, expansion->call, index);
    if (given) checker->locals = expansion->callers_locals;
    name_fields(checker, call, TACTIC_MY_TURN, call->fields.count);
    if (given) return wits_build_statement(builder, given);

    position_t outer = builder->at;
    builder->at.names = original_place(builder);
    wits_enter_place(builder, &(term_t){TERM_NAME, role->statement->span, .text = role->name}, "role",
                     role->statement->span);
    draft_t *draft = wits_draft(builder, &role_runner, NULL);
    if (role->statement->brace.file)
        wits_adopt(draft, wits_build_body(builder, wits_edit_block(builder, role->statement->body)));
    else if (expansion->call->part)
        wits_report(checker->reporter, outer.place->span, E_SYNTAX,
                    "the role '%s' has no block of its own, so this call must give it one: { %s: ... }", role->name,
                    role->name);
    draft = wits_apply_bans(builder, wits_bans_here(builder), draft);
    builder->at = outer;
    return draft;
}

static void expand(builder_t *builder, symbol_t *symbol, expansion_t *expansion, const expr_t *const *arguments) {
    checker_t *checker = builder->checker;
    tactic_t *tactic = (tactic_t *)symbol->data;
    draft_t *draft = expansion->draft;
    if (!wits_enter(checker, symbol, draft->info.place->span)) return;
    extent_t base = builder->base;
    lay_out_frame(builder, expansion, arguments);
    tactic->frame = draft->node.frame;
    builder->base = draft->end;
    builder->at.scope = builder->at.place;
    for (uint32_t i = 0; i < tactic->role_count; i++) {
        wits_adopt(draft, build_role(builder, expansion, i));
        expansion->call->bans[i] = wits_fatal_bans(builder, draft->last);
    }
    builder->base = base;
    checker->locals = expansion->callers_locals;
    wits_leave(checker);
}

static draft_t *wrap_root(builder_t *builder, draft_t *root) {
    return wits_end_as_first(
        wits_draft_part(builder, &wits_candidacies_runner, tactics_of(builder->compiler->program), root));
}

draft_t *wits_build_tactic(builder_t *builder, symbol_t *symbol, const term_t *call) {
    checker_t *checker = builder->checker;
    tactic_t *tactic = (tactic_t *)symbol->data;
    const tactics_part_t *part = wits_need_tactics(builder->compiler);
    phrase_t *phrase = builder->phrase;
    const statement_t *block = phrase && phrase->statement->brace.file ? wits_take_block(phrase) : NULL;
    const expr_t *const *arguments = wits_check_arguments(checker, call, &tactic->signature);
    expansion_t expansion = {KEEP(builder, (tactic_call_t){part, .tactic = tactic}), .callers_locals = checker->locals};
    expansion.draft = wits_draft(builder, &wits_tactic_runner, expansion.call);
    expansion.draft->lasting = call->span;
    expansion.draft->outlook.gives_way = true;
    const symbol_t *outer = enclosing_tactic(checker);
    if (outer)
        wits_report(checker->reporter, call->span, E_SYNTAX,
                    "an agent is in one tactic at a time, and this is inside '%s'", outer->name);
    if (outer || tactic->is_broken) return expansion.draft;
    tactic->is_built = true;
    read_given_roles(builder, &expansion, block);
    expand(builder, symbol, &expansion, arguments);
    wits_add_handler(builder, part->standing, wits_hear_standing, part);
    builder->around_root = wrap_root;
    return expansion.draft;
}

void wits_check_tactic(compiler_t *compiler, symbol_t *symbol) {
    const tactic_t *tactic = symbol->data;
    if (tactic->is_broken) return;
    const expr_t *unknowns[MAX_ARGUMENTS];
    builder_t builder = wits_trial_builder(compiler, symbol, &tactic->signature, unknowns);
    tactic_call_t call = {.tactic = tactic};
    expand(&builder, symbol, &(expansion_t){&call, .draft = wits_draft(&builder, &wits_tactic_runner, &call)},
           unknowns);
}

// ---- Meetings

// A behavior that no character reaches is checked by itself, and may yet be meant for a role.
static draft_t *build_meet(builder_t *builder, phrase_t *phrase) {
    const symbol_t *symbol = enclosing_tactic(builder->checker);
    const tactic_t *tactic = symbol ? symbol->data : NULL;
    if (!tactic && !builder->only_checking)
        wits_report(phrase->reporter, phrase->last->span, E_SYNTAX,
                    "'meet' waits for the others in a tactic, so it must stand in a role");
    draft_t *draft = wits_draft(
        builder, &wits_meet_runner,
        KEEP(builder, (meeting_t){tactics_of(builder->compiler->program), tactic, tactic ? tactic->frame : 0}));
    if (phrase->statement->brace.file) {
        wits_adopt(draft, wits_build_body(builder, wits_take_block(phrase)));
        wits_add_field(builder, draft, FIELD_OPTIONAL_CHILD, "meanwhile", INT_TYPE);
    }
    draft->lasting = phrase->statement->span;
    return draft;
}

const node_kind_t wits_meet_kind = {"meet", build_meet};
