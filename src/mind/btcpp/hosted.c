// A host composite that is declared in the dialect. It sees its children's skips, and may be skipped itself.
#include "mind/btcpp/visit.h"
#include "mind/tree/tree.h"

static wits_outcome tick_child(void *context, uint32_t child) {
    return wits_visit_child(context, child);
}

static void halt_child(void *context, uint32_t child) {
    wits_reset_child(context, child);
}

static wits_outcome call_host(visit_t *visit, wits_phase phase) {
    static const driver_t driver = {tick_child, halt_child, WITS_SKIPPED};
    return wits_call_composite(visit->think, visit->node, visit->ports->own, phase, own_fields(visit), &driver, visit);
}

static wits_outcome visit_hosted(visit_t *visit) {
    wits_outcome outcome = call_host(visit, visit->running ? WITS_PHASE_TICK : WITS_PHASE_START);
    return has_ended(outcome) ? wits_conclude(visit, outcome) : outcome;
}

// To the host a skip ends the run, so it is not told of the halt of a stale node.
static void halt_hosted(visit_t *visit) {
    if (visit->running) call_host(visit, WITS_PHASE_HALT);
}

static void add_state(builder_t *builder, draft_t *draft, ports_t *ports) {
    wits_depend_on_composite(draft, ports->own);
    wits_add_field(builder, draft, FIELD_VALUE, "state", &wits_bits_type);
}

static const form_t hosted_form = FORM("dialect composite", MANY_RUN, NULL, .visit = visit_hosted, .halt = halt_hosted,
                                       .least = 1, .finish = add_state);

static draft_t *build_call(builder_t *builder, symbol_t *symbol, const term_t *call) {
    const statement_t *statements;
    composite_t composite = wits_check_composite(builder, symbol, call, &statements);
    ports_t *ports = wits_new_ports(builder);
    ports->own = KEEP(builder, composite);
    draft_t *draft = wits_draft(builder, &hosted_form.runner, ports);
    wits_build_form_children(builder, draft, statements);
    wits_finish_form(builder, draft);
    return wits_add_cleanup(builder, draft, statements);
}

static void resolve_composite(checker_t *checker, symbol_t *symbol) {
    wits_composite_kind.symbol.resolve(checker, symbol);
}

const declaration_kind_t wits_dialect_composite_kind = {
    {"a composite", SPACE_NODES, resolve_composite, NULL, false}, "composite", NULL, build_call};
