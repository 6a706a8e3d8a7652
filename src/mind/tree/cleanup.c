// Clean-up: instant statements that run when the block that holds them is halted, or however it ends.
//
//   on halt { STATEMENTS }    on exit { STATEMENTS }
//
// It runs after everything inside the block has been halted, and before whatever replaces the block begins. A block
// that fails before any effect has not begun, and has nothing to clean up.
#include "mind/tree/tree.h"
#include "world/edits.h"

// The node's first child is the block, and the others are the clean-up. One that fails does not keep the rest from
// running.
static void clean_up(think_t *think, const node_t *node) {
    for (const node_t *child = node + 1 + node[1].size; child < node + node->size; child += child->size)
        start_node(think, child);
}

static void halt_and_clean_up(think_t *think, const node_t *node) {
    halt_node(think, node + 1);
    clean_up(think, node);
}

static wits_outcome start_on_exit(think_t *think, const node_t *node) {
    uint32_t effects = think->effects;
    wits_outcome outcome = start_node(think, node + 1);
    if (has_run_and_ended(think, outcome, effects)) clean_up(think, node);
    return outcome;
}

static wits_outcome tick_on_exit(think_t *think, const node_t *node) {
    wits_outcome outcome = tick_node(think, node + 1);
    if (outcome != WITS_RUNNING) clean_up(think, node);
    return outcome;
}

static const runner_t on_halt_runner = {.name = "on halt",
                                        wits_start_first,
                                        wits_tick_first,
                                        halt_and_clean_up,
                                        .wraps = true,
                                        .adopt = wits_adopt_as_is,
                                        .is_barred = wits_first_is_barred};
static const runner_t on_exit_runner = {.name = "on exit",
                                        start_on_exit,
                                        tick_on_exit,
                                        halt_and_clean_up,
                                        .wraps = true,
                                        .adopt = wits_adopt_as_is,
                                        .is_barred = wits_first_is_barred};

static draft_t *add_one(builder_t *builder, draft_t *draft, const statement_t *statement, const runner_t **earlier) {
    phrase_t phrase = wits_phrase(builder->checker->reporter, statement);
    wits_refuse_label(&phrase);
    wits_take(&phrase, "on");
    const runner_t *runner = wits_take_either(&phrase, "halt", "exit") ? &on_halt_runner : &on_exit_runner;
    const statement_t *statements = wits_take_block(&phrase);
    wits_end_phrase(&phrase);
    if (phrase.failed) return draft;
    if (earlier[runner == &on_exit_runner])
        wits_report(phrase.reporter, statement->span, E_DUPLICATE, "this block has '%s' already", runner->name);
    earlier[runner == &on_exit_runner] = runner;

    draft_t *outer = wits_draft_part(builder, runner, NULL, draft);
    wits_end_as_first(outer)->outlook.flow = FLOW_CLEANUP;
    outer->outlook.cleans_up = true;
    position_t at = builder->at;
    wits_enter_place(builder, NULL, runner == &on_halt_runner ? "on_halt" : "on_exit", statement->span);
    statements = wits_edit_block(builder, statements);
    if (!statements) wits_refuse_empty_block(phrase.reporter, statement->span);
    for (const statement_t *each = statements; each; each = each->next) {
        draft_t *cleanup = wits_build_statement(builder, each);
        if (cleanup->lasting.file)
            wits_report(
                phrase.reporter, cleanup->lasting, E_NOT_INSTANT,
                "clean-up must end at once, but this can last; use 'set' and actions that are declared 'instant'");
        wits_adopt(outer, cleanup);
    }
    builder->at = at;
    return outer;
}

draft_t *wits_add_cleanup(builder_t *builder, draft_t *draft, const statement_t *statements) {
    const runner_t *earlier[2] = {0};
    for (const statement_t *each = statements; each; each = each->next) {
        if (is_cleanup(each)) draft = add_one(builder, draft, each, earlier);
    }
    return draft;
}
