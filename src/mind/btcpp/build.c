// Building the dialect's nodes: what all of them share.
#include "mind/btcpp/visit.h"
#include "mind/tree/tree.h"
#include "world/edits.h"

#define X(name) &wits_##name##_form,
static const form_t *const forms[] = {FORMS_OF_DIALECT(X)};
#undef X

// ---- Terms

const code_t *wits_take_port(builder_t *builder, phrase_t *phrase, const char *name, const type_t *type,
                             int32_t preset) {
    if (wits_take(phrase, name)) return wits_take_code(builder, phrase, type, "a value");
    uint32_t word = (uint32_t)preset;
    return wits_compile_expr(builder->compiler,
                             wits_make_constant(builder->checker, phrase->statement->span, type, &word));
}

wits_outcome wits_take_status(phrase_t *phrase, const char *name, wits_outcome preset) {
    if (!wits_take(phrase, name)) return preset;
    if (wits_take(phrase, "success")) return WITS_SUCCESS;
    if (wits_take(phrase, "failure")) return WITS_FAILURE;
    return wits_take_either(phrase, "running", "skipped") ? WITS_RUNNING : WITS_SKIPPED;
}

void wits_take_condition(builder_t *builder, phrase_t *phrase, ports_t *ports) {
    const condition_t *condition = wits_make_condition(builder, wits_take_test(builder, phrase));
    BUMP_PUSH(builder->keep, ports->conditions, condition);
}

// ---- Nodes

ports_t *wits_new_ports(builder_t *builder) {
    return KEEP(builder, (ports_t){.table = wits_add_table(builder->compiler, &wits_memo_table)});
}

void wits_add_form_child(builder_t *builder, draft_t *draft, draft_t *child) {
    ports_t *ports = (ports_t *)draft->node.data;
    BUMP_PUSH(builder->keep, ports->children, draft->node.size);
    wits_adopt(draft, child);
}

// Whether halting it while it is stale may write frames, which must then be none of a running sibling's.
static bool acts_on_halt(const draft_t *draft) {
    const runner_t *runner = draft->node.runner;
    if (!is_form(runner) && !is_transparent(runner)) return false;
    bool acts = is_form(runner) && ((const form_t *)runner)->traits & ACTS_ON_HALT;
    for (const draft_t *child = draft->first; child && !acts; child = child->next) acts = acts_on_halt(child);
    return acts;
}

void wits_build_form_children(builder_t *builder, draft_t *draft, const statement_t *statements) {
    const form_t *form = (const form_t *)draft->node.runner;
    extent_t base = builder->base;
    for (const statement_t *each = statements; each; each = each->next) {
        if (is_cleanup(each)) continue;
        draft_t *child = wits_build_statement(builder, each);
        wits_add_form_child(builder, draft, child);
        if (!(form->traits & IN_TURN) || acts_on_halt(child)) builder->base = draft->end;
    }
    builder->base = base;
}

void wits_finish_form(builder_t *builder, draft_t *draft) {
    const form_t *form = (const form_t *)draft->node.runner;
    ports_t *ports = (ports_t *)draft->node.data;
    for (const draft_t *child = draft->first; child; child = form->traits & MANY_RUN ? child->next : NULL) {
        wits_add_field(builder, draft, FIELD_OPTIONAL_CHILD, "child", INT_TYPE);
        if (form->traits & MANY_RUN) wits_depend_on(draft, child->info.place->identity);
    }
    if (form->finish) form->finish(builder, draft, ports);
    wits_foresee_form(draft);
    if (form != &wits_observe_form) draft->lasting = draft->info.place->span;
}

static void check_child_count(reporter_t *reporter, span_t span, const form_t *form, uint32_t count) {
    const char *name = form->runner.name;
    if (count >= form->least && (!form->most || count <= form->most)) return;
    if (form->most == 1)
        wits_report(reporter, span, E_SYNTAX, "%s has one child; put several in a Sequence", name);
    else if (form->most)
        wits_report(reporter, span, E_SYNTAX, "%s has %u or %u children", name, form->least, form->most);
    else
        wits_report(reporter, span, E_SYNTAX, "%s has %u or more children", name, form->least);
}

// False if a character's edit would give a child the part that another had.
static bool check_places(builder_t *builder, const form_t *form) {
    const edit_t *edit = form->traits & POSITIONAL ? builder->shift
                         : form->flow == FLOW_TRY  ? builder->shift_of_last
                                                   : NULL;
    if (edit)
        wits_report(builder->checker->reporter, edit->path->span, E_SYNTAX,
                    "%s knows its children by their places, which this would shift; use 'replace'", form->runner.name);
    return !edit;
}

draft_t *wits_build_form(builder_t *builder, phrase_t *phrase) {
    const term_t *keyword = phrase->last;
    const form_t *const *found = forms;
    while (!term_is(keyword, (*found)->kind.keyword)) found++;
    const form_t *form = *found;
    wits_require_dialect(builder->checker, keyword);
    bool is_in_place = check_places(builder, form);
    ports_t *ports = wits_new_ports(builder);
    if (form->read) form->read(builder, phrase, ports);
    draft_t *draft = wits_draft(builder, &form->runner, ports);
    const statement_t *statements = form->least ? wits_take_block(phrase) : NULL;
    wits_build_form_children(builder, draft, statements);
    if (!phrase->failed && is_in_place) check_child_count(phrase->reporter, keyword->span, form, draft->child_count);
    wits_finish_form(builder, draft);
    return wits_add_cleanup(builder, draft, statements);
}
