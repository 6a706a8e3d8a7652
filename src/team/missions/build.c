// Building the node for a call of a mission. Its children are the statements of the operations that it can come to.
#include "mind/binding/picture.h"
#include "mind/tree/tree.h"
#include "team/missions/node.h"
#include "team/missions/reader.h"

typedef ARRAY(const tasking_t *) taskings_t;

static void add_callees(builder_t *builder, const mission_step_t *step, bool *is_reached, taskings_t *reached) {
    if (step->each.bindings) wits_keep_bound_letters(builder, step->each.bindings, builder->at.place->span);
    if (step->callee && !is_reached[step->callee->index]) {
        is_reached[step->callee->index] = true;
        BUMP_PUSH(builder->checker->scratch, *reached, step->callee);
    }
    for (const mission_step_t *child = step->first; child; child = child->next)
        add_callees(builder, child, is_reached, reached);
}

// On the way, the tree is made to keep the letters that their bindings look for.
static taskings_t find_reached(builder_t *builder, const doctrine_t *doctrine, const tasking_t *mission) {
    bool *is_reached = BUMP_NEW(builder->checker->scratch, bool, doctrine->taskings.count);
    taskings_t reached = {0};
    add_callees(builder, mission->entry, is_reached, &reached);
    for (uint32_t i = 0; i < reached.count; i++) {
        for (uint32_t m = 0; m < reached.items[i]->methods.count; m++) {
            const mission_method_t *method = &reached.items[i]->methods.items[m];
            wits_keep_bound_letters(builder, method->choice.bindings, builder->at.place->span);
            add_callees(builder, method->body, is_reached, &reached);
        }
    }
    return reached;
}

static const runner_t orders_runner = {
    .name = "operation", wits_start_first, wits_tick_first, wits_halt_first, .wraps = true};

static draft_t *build_statements(builder_t *builder, const tasking_t *operation, bool is_cancel, uint32_t at_hand) {
    checker_t *checker = builder->checker;
    const statement_t *statements = is_cancel ? operation->on_cancel : operation->orders;
    if (!statements || !wits_enter(checker, (symbol_t *)operation->symbol, statements->span)) return NULL;
    position_t outer = builder->at;
    const local_t *locals = checker->locals;
    const char *name = operation->signature.name;
    wits_enter_place(builder, NULL, is_cancel ? wits_bump_format(checker->keep, "cancel_%s", name) : name,
                     operation->symbol->span);
    builder->at.scope = builder->at.place;
    wits_name_parameters(checker, operation, at_hand);
    draft_t *draft = wits_draft(builder, &orders_runner, NULL);
    wits_adopt(draft, wits_build_body(builder, statements));
    if (draft->lasting.file)
        wits_report(
            checker->reporter, draft->lasting, E_NOT_INSTANT,
            "an operation only gives orders, but this can last; use 'tell', 'set' and actions that are declared "
            "'instant', and wait with 'done on REPORT'");
    checker->locals = locals;
    builder->at = outer;
    wits_leave(checker);
    return draft;
}

static uint32_t adopt_statements(draft_t *draft, draft_t *statements) {
    uint32_t offset = draft->node.size;
    if (statements) wits_adopt(draft, statements);
    return statements ? offset : 0;
}

static void add_operations(builder_t *builder, draft_t *draft, const doctrine_t *doctrine, mission_call_t *call) {
    taskings_t reached = find_reached(builder, doctrine, call->mission);
    extent_t base = builder->base;
    call->operations = BUMP_NEW(builder->keep, operation_nodes_t, doctrine->taskings.count);
    call->at_hand = draft->end.frames;
    uint32_t words = 0;
    for (uint32_t i = 0; i < reached.count; i++) words = MAX(words, reached.items[i]->argument_words);
    draft->end.frames += words;
    builder->base = draft->end;
    for (uint32_t i = 0; i < reached.count; i++) {
        const tasking_t *operation = reached.items[i];
        operation_nodes_t *nodes = &call->operations[operation->index];
        nodes->orders = adopt_statements(draft, build_statements(builder, operation, false, call->at_hand));
        nodes->on_cancel = adopt_statements(draft, build_statements(builder, operation, true, call->at_hand));
        for (uint32_t e = 0; e < operation->ends.count; e++) {
            const message_t *report = operation->ends.items[e].report;
            if (report) wits_add_handler(builder, report, wits_hear_of_operation, report);
        }
    }
    builder->base = base;
}

draft_t *wits_build_mission(builder_t *builder, symbol_t *symbol, const term_t *term) {
    checker_t *checker = builder->checker;
    const doctrine_t *doctrine = wits_read_doctrine(builder->compiler);
    const tasking_t *mission = symbol->data;
    const signature_t *signature = &mission->signature;
    const expr_t *tuple =
        wits_make_tuple(checker, term->span, wits_check_arguments(checker, term, signature), signature->count);
    mission_call_t *call =
        KEEP(builder, (mission_call_t){wits_mission_job, mission, .code = wits_compile_expr(builder->compiler, tuple)});
    draft_t *draft = wits_draft_job(builder, &wits_mission_runner, &call->job);
    wits_depend_on(draft, hash_text(hash_word(doctrine->fingerprint, tuple->meaning), signature->name));
    call->arguments = draft->end.frames;
    for (uint32_t i = 0; i < signature->count; i++)
        wits_add_field(builder, draft, FIELD_VALUE, signature->parameters[i].name, signature->parameters[i].type);
    wits_need_pictures(builder->compiler);
    add_operations(builder, draft, doctrine, call);
    return draft;
}

void wits_check_orders(compiler_t *compiler, symbol_t *symbol) {
    wits_read_doctrine(compiler);
    builder_t builder = wits_builder(compiler, true);
    wits_enter_place(&builder, NULL, symbol->name, symbol->span);
    build_statements(&builder, symbol->data, false, 0);
    build_statements(&builder, symbol->data, true, 0);
}
