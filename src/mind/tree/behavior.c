// Behaviors: named trees with parameters, which call one another.
//
//   behavior NAME[(PARAMETERS)] [only TAGS] [except TAGS] { STATEMENTS }
//
// A call's arguments are worked out once, as it starts. Those that are constant are folded into its nodes, and the
// others are kept in its frame, as is its local memory (memory.c).
#include "mind/tree/tree.h"
#include "world/edits.h"

typedef struct behavior_t {
    signature_t signature;
    const statement_t *body;
    const struct memories_t *memories; // or null
    const mask_t *mask;                // or null
    bool built, broken;
} behavior_t;

static wits_outcome start_call(think_t *think, const node_t *node) {
    const code_t *arguments = node->data;
    // Evaluating may commit, and committing moves frames about, so the order matters.
    const uint32_t *words = evaluate(think, arguments);
    copy_words(frame_of(think, node), words, arguments->type->words);
    return start_node(think, node + 1);
}

static const runner_t call_runner = {.name = "call", start_call, wits_tick_first, wits_halt_first, .wraps = true};
static const runner_t plain_call_runner = {.name = "call",
                                           wits_start_first,
                                           wits_tick_first,
                                           wits_halt_first,
                                           .wraps = true,
                                           .adopt = wits_adopt_as_is,
                                           .is_barred = wits_first_is_barred};

// Gives each parameter its meaning in the body, and the draft what it needs to keep the arguments.
static void bind_arguments(builder_t *builder, draft_t *draft, const signature_t *signature,
                           const expr_t *const *arguments) {
    checker_t *checker = builder->checker;
    const expr_t *kept[MAX_ARGUMENTS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < signature->count; i++) {
        const parameter_t *parameter = &signature->parameters[i];
        const expr_t *value = arguments[i];
        if (!value->constant) {
            kept[count++] = value;
            uint32_t offset = wits_add_field(builder, draft, FIELD_VALUE, parameter->name, parameter->type);
            value = wits_make_expr(checker, (expr_t){OP_LOCAL, parameter->type, value->span, .place = offset,
                                                     .meaning = hash_text(0, parameter->name)});
        }
        wits_add_local(checker, parameter->name, value);
    }
    if (!count) return;
    draft->node.runner = &call_runner;
    const expr_t *tuple = wits_make_tuple(checker, draft->info.place->span, kept, count);
    draft->node.data = wits_compile_expr(builder->compiler, tuple);
    wits_depend_on(draft, tuple->meaning);
}

draft_t *wits_expand_call(builder_t *builder, symbol_t *symbol, span_t span, const signature_t *signature,
                          const expr_t *const *arguments, body_builder_t body) {
    checker_t *checker = builder->checker;
    draft_t *draft = wits_draft(builder, &plain_call_runner, NULL);
    if (!wits_enter(checker, symbol, span)) return draft;
    const local_t *locals = checker->locals;
    extent_t base = builder->base;
    checker->locals = NULL;
    bind_arguments(builder, draft, signature, arguments);
    builder->base = draft->end;
    builder->at.scope = builder->at.place;
    builder->at.names = original_place(builder);
    wits_adopt(draft, body.build(builder, body.data));
    wits_end_as_first(draft);
    builder->base = base;
    checker->locals = locals;
    wits_leave(checker);
    if (draft->lasting.file) draft->lasting = span;
    return draft;
}

static draft_t *build_statements(builder_t *builder, const void *data) {
    const behavior_t *behavior = data;
    return wits_build_remembering(builder, behavior->memories, wits_edit_block(builder, behavior->body));
}

static draft_t *expand(builder_t *builder, symbol_t *symbol, span_t span, const expr_t *const *arguments) {
    behavior_t *behavior = (behavior_t *)symbol->data;
    if (behavior->broken) return wits_draft(builder, &plain_call_runner, NULL);
    behavior->built |= !builder->edits; // an edit may take out a statement before it has been checked
    draft_t *draft = wits_expand_call(builder, symbol, span, &behavior->signature, arguments,
                                      (body_builder_t){build_statements, behavior});
    draft->mask = behavior->mask;
    return draft;
}

static draft_t *build_call(builder_t *builder, symbol_t *symbol, const term_t *call) {
    const behavior_t *behavior = symbol->data;
    return expand(builder, symbol, call->span, wits_check_arguments(builder->checker, call, &behavior->signature));
}

static void resolve_behavior(checker_t *checker, symbol_t *symbol) {
    behavior_t *behavior = BUMP_NEW(checker->scratch, behavior_t, 1);
    phrase_t phrase = wits_declaration_phrase(checker, symbol, &behavior->signature);
    while (wits_take_mask(checker, &phrase, &behavior->mask)) continue;
    if (!phrase.next || symbol->statement->brace.file) behavior->body = wits_take_block(&phrase);
    wits_end_phrase(&phrase);
    behavior->memories = wits_take_memories(checker, symbol, &behavior->signature, &behavior->body);
    const statement_t *first = behavior->body;
    while (first && is_cleanup(first)) first = first->next;
    behavior->broken = !first;
    if (!first && !phrase.failed) wits_refuse_empty_block(checker->reporter, symbol->statement->brace);
    symbol->data = behavior;
}

// One that no character reaches is built anyway, for its errors.
static void check_unreached(compiler_t *compiler, symbol_t *symbol) {
    const behavior_t *behavior = symbol->data;
    if (behavior->built) return;
    const expr_t *unknowns[MAX_ARGUMENTS];
    builder_t builder = wits_trial_builder(compiler, symbol, &behavior->signature, unknowns);
    const draft_t *draft = expand(&builder, symbol, symbol->span, unknowns);
    // Outside a character's tree there is no telling where a redirect leads.
    if (!compiler->has_redirects) wits_judge_tree(compiler, draft);
}

const declaration_kind_t wits_behavior_kind = {
    {"a behavior", SPACE_NODES, resolve_behavior, NULL, false}, "behavior", check_unreached, build_call};

const signature_t *wits_signature_of(const symbol_t *symbol) {
    if (symbol->kind == &wits_behavior_kind.symbol) return &((const behavior_t *)symbol->data)->signature;
    return symbol->kind == &wits_action_kind.symbol ? &((const action_t *)symbol->data)->signature : NULL;
}
