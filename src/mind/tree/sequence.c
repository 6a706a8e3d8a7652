// The nodes that run their children in turn, and the sequence that every block implies.
//
//   sequence { STATEMENTS }    selector { STATEMENTS }    each [looping] { STATEMENTS }
#include "mind/tree/tree.h"

// `child` has just given `outcome`. Goes on to the next for as long as they give `go_on`.
static ALWAYS_INLINE wits_outcome carry_on(think_t *think, const node_t *node, const node_t *child,
                                           wits_outcome outcome, wits_outcome go_on) {
    while (outcome == go_on && (child += child->size) < node + node->size) outcome = start_node(think, child);
    *frame_of(think, node) = (uint32_t)(child - node);
    return outcome;
}

static wits_outcome start_sequence(think_t *think, const node_t *node) {
    return carry_on(think, node, node + 1, start_node(think, node + 1), WITS_SUCCESS);
}

static wits_outcome tick_sequence(think_t *think, const node_t *node) {
    const node_t *child = node + *frame_of(think, node);
    return carry_on(think, node, child, tick_node(think, child), WITS_SUCCESS);
}

static wits_outcome start_selector(think_t *think, const node_t *node) {
    return carry_on(think, node, node + 1, start_node(think, node + 1), WITS_FAILURE);
}

static wits_outcome tick_selector(think_t *think, const node_t *node) {
    const node_t *child = node + *frame_of(think, node);
    return carry_on(think, node, child, tick_node(think, child), WITS_FAILURE);
}

// A sequence that passes over the children that cannot run. `so_far` is how it ends if none from `child` on can.
static wits_outcome run_each_from(think_t *think, const node_t *node, const node_t *child, wits_outcome so_far) {
    for (; child < node + node->size; child += child->size) {
        uint32_t effects = think->effects;
        wits_outcome outcome = start_node(think, child);
        if (!has_begun(think, outcome, effects)) continue;
        so_far = outcome;
        if (outcome != WITS_SUCCESS) break;
    }
    *frame_of(think, node) = (uint32_t)(child - node);
    return so_far;
}

static wits_outcome start_each(think_t *think, const node_t *node) {
    return run_each_from(think, node, node + 1, WITS_FAILURE);
}

static wits_outcome tick_each(think_t *think, const node_t *node) {
    const node_t *child = node + *frame_of(think, node);
    wits_outcome outcome = tick_node(think, child);
    return outcome == WITS_SUCCESS ? run_each_from(think, node, child + child->size, outcome) : outcome;
}

static bool sequence_is_barred(think_t *think, const node_t *node) {
    for (const node_t *child = node + 1; child < node + node->size; child += child->size) {
        if (wits_explain_bar(think, child)) return true;
        if (child->info->runner != &wits_condition_runner) break;
    }
    return false;
}

static const runner_t sequence_runner = {.name = "sequence",
                                         start_sequence,
                                         tick_sequence,
                                         wits_halt_chosen,
                                         .adopt = wits_adopt_as_is,
                                         .waits = "comes after",
                                         .is_barred = sequence_is_barred};
static const runner_t selector_runner = {.name = "selector",
                                         start_selector,
                                         tick_selector,
                                         wits_halt_chosen,
                                         .adopt = wits_adopt_as_is,
                                         .waits = "is tried only after",
                                         .is_barred = wits_all_are_barred};
static const runner_t each_runner = {.name = "each",
                                     start_each,
                                     tick_each,
                                     wits_halt_chosen,
                                     .adopt = wits_adopt_as_is,
                                     .waits = "comes after",
                                     .is_barred = wits_all_are_barred};

void wits_build_children(builder_t *builder, draft_t *parent, const statement_t *statements) {
    for (const statement_t *each = statements; each; each = each->next) {
        if (!is_cleanup(each)) wits_adopt(parent, wits_build_statement(builder, each));
    }
    if (!parent->child_count) wits_refuse_empty_block(builder->checker->reporter, builder->at.place->span);
}

void wits_refuse_empty_block(reporter_t *reporter, span_t span) {
    wits_report(reporter, span, E_SYNTAX,
                "this block has nothing to run; to do nothing, write 'succeed' or 'wait' in it");
}

draft_t *wits_build_body(builder_t *builder, const statement_t *statements) {
    draft_t *draft = wits_draft_part(builder, &sequence_runner, NULL, NULL);
    wits_build_children(builder, draft, statements);
    wits_set_flow(draft, FLOW_SEQUENCE);
    if (draft->child_count == 1)
        draft = draft->first;
    else
        wits_add_field(builder, draft, FIELD_CHILD, "child", INT_TYPE);
    return wits_add_cleanup(builder, draft, statements);
}

static draft_t *build_in_turn(builder_t *builder, phrase_t *phrase, const runner_t *runner, flow_t flow, bool loops) {
    draft_t *draft = wits_draft(builder, runner, NULL);
    const statement_t *statements = wits_take_block(phrase);
    wits_build_children(builder, draft, statements);
    wits_add_field(builder, draft, FIELD_CHILD, "child", INT_TYPE);
    wits_set_flow(draft, flow);
    return wits_add_cleanup(builder, loops ? wits_add_loop(builder, draft) : draft, statements);
}

static draft_t *build_sequence(builder_t *builder, phrase_t *phrase) {
    return build_in_turn(builder, phrase, &sequence_runner, FLOW_SEQUENCE, false);
}

static draft_t *build_selector(builder_t *builder, phrase_t *phrase) {
    return build_in_turn(builder, phrase, &selector_runner, FLOW_SELECTOR, false);
}

static draft_t *build_each(builder_t *builder, phrase_t *phrase) {
    return build_in_turn(builder, phrase, &each_runner, FLOW_EACH, wits_take(phrase, "looping"));
}

const node_kind_t wits_sequence_kind = {"sequence", build_sequence};
const node_kind_t wits_selector_kind = {"selector", build_selector};
const node_kind_t wits_each_kind = {"each", build_each};
