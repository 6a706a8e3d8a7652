// The dialect's pre- and post-conditions. One node around the statement holds them all.
//
//   STATEMENT [failure_if X] [success_if X] [skip_if X] [skip_unless X]
//   Observe { STATEMENT; on success { ... }; on failure { ... }; on end { ... }; on halt { ... } }
#include "mind/btcpp/visit.h"
#include "mind/tree/tree.h"

// In the order in which they are tested.
enum { FAILURE_IF, SUCCESS_IF, SKIP_IF, SKIP_UNLESS, TEST_COUNT };
enum { ON_SUCCESS, ON_FAILURE, ON_END, ON_HALT, EVENT_COUNT };

typedef struct hooks_t {
    const condition_t *tests[TEST_COUNT];
    uint32_t blocks[EVENT_COUNT]; // how far after the node each stands, or zero
} hooks_t;

// ---- Running

static void run_block(const visit_t *visit, uint32_t event) {
    const hooks_t *hooks = visit->ports->own;
    if (hooks->blocks[event]) start_node(visit->think, visit->node + hooks->blocks[event]);
}

static bool is(const visit_t *visit, uint32_t test, bool truth) {
    const hooks_t *hooks = visit->ports->own;
    return hooks->tests[test] && holds(visit->think, hooks->tests[test]) == truth;
}

static void halt_observed(visit_t *visit) {
    wits_reset_child(visit, 0);
    run_block(visit, ON_HALT);
}

// IDLE if they let the child run. A node that has ended, and has not been reset, is not tested at all.
static wits_outcome test_first(visit_t *visit) {
    if (visit->before == WITS_RUNNING && is(visit, SKIP_UNLESS, false)) {
        halt_observed(visit);
        return WITS_SKIPPED;
    }
    if (visit->before != IDLE) return IDLE;
    if (is(visit, FAILURE_IF, true)) return WITS_FAILURE;
    if (is(visit, SUCCESS_IF, true)) return WITS_SUCCESS;
    return is(visit, SKIP_IF, true) || is(visit, SKIP_UNLESS, false) ? WITS_SKIPPED : IDLE;
}

static wits_outcome visit_observed(visit_t *visit) {
    wits_outcome outcome = test_first(visit);
    visit->begun = false;
    if (outcome == IDLE) {
        outcome = wits_visit_child(visit, 0);
        // It is as stale as its child, and a subtree is always left so.
        visit->begun = is_transparent(child_at(visit, 0)->info->runner) || wits_child_status(visit, 0) == WITS_RUNNING;
    }
    if (!has_ended(outcome)) return outcome;
    run_block(visit, outcome == WITS_SUCCESS ? ON_SUCCESS : ON_FAILURE);
    run_block(visit, ON_END);
    return outcome;
}

// ---- Building

static draft_t *draft_observer(builder_t *builder, bool is_part) {
    ports_t *ports = wits_new_ports(builder);
    ports->own = BUMP_NEW(builder->keep, hooks_t, 1);
    const runner_t *runner = &wits_observe_form.runner;
    return is_part ? wits_draft_part(builder, runner, ports, NULL) : wits_draft(builder, runner, ports);
}

static hooks_t *hooks_of(const draft_t *draft) {
    return (hooks_t *)((const ports_t *)draft->node.data)->own;
}

static void add_block(builder_t *builder, draft_t *draft, const statement_t *statement) {
    static const char *const places[] = {"on_success", "on_failure", "on_end", "on_halt"};
    phrase_t phrase = wits_phrase(builder->checker->reporter, statement);
    wits_refuse_label(&phrase);
    wits_take(&phrase, "on");
    uint32_t event = 0;
    while (event < ON_HALT && !wits_take(&phrase, places[event] + strlen("on_"))) event++;
    if (event == ON_HALT) wits_expect(&phrase, "halt");
    const statement_t *statements = wits_take_block(&phrase);
    wits_end_phrase(&phrase);
    if (phrase.failed) return;
    if (hooks_of(draft)->blocks[event])
        wits_report(phrase.reporter, statement->span, E_DUPLICATE, "this Observe has such a block already");
    position_t at = builder->at;
    wits_enter_place(builder, NULL, places[event], statement->span);
    draft_t *block = wits_build_body(builder, statements);
    builder->at = at;
    if (block->lasting.file)
        wits_report(phrase.reporter, block->lasting, E_NOT_INSTANT,
                    "a post-condition must end at once, but this can last; use 'set' and instant actions");
    hooks_of(draft)->blocks[event] = draft->node.size;
    wits_adopt(draft, block);
}

static draft_t *build_observe(builder_t *builder, phrase_t *phrase) {
    const term_t *keyword = phrase->last;
    wits_require_dialect(builder->checker, keyword);
    draft_t *draft = draft_observer(builder, false);
    const statement_t *statements = wits_take_block(phrase);
    wits_build_form_children(builder, draft, statements);
    if (draft->child_count != 1 && !phrase->failed)
        wits_report(phrase->reporter, keyword->span, E_SYNTAX, "Observe has one child, besides its 'on' blocks");
    for (const statement_t *each = statements; each; each = each->next) {
        if (is_cleanup(each)) add_block(builder, draft, each);
    }
    wits_finish_form(builder, draft);
    return draft;
}

const form_t wits_observe_form = {FORM_RUNNER("Observe", 0, NULL),
                                  {"Observe", build_observe},
                                  visit_observed,
                                  halt_observed,
                                  ACTS_ON_HALT,
                                  .least = 1};

typedef struct clause_t {
    uint32_t test;
    const condition_t *condition;
} clause_t;

static const void *read_test(builder_t *builder, phrase_t *phrase) {
    const clause_kind_t *const kinds[] = {&wits_failure_if_kind, &wits_success_if_kind, &wits_skip_if_kind};
    uint32_t test = 0;
    while (test < SKIP_UNLESS && !term_is(phrase->last, kinds[test]->keyword)) test++;
    wits_require_dialect(builder->checker, phrase->last);
    return KEEP(builder, (clause_t){test, wits_make_condition(builder, wits_take_test(builder, phrase))});
}

static draft_t *apply_test(builder_t *builder, const void *data, draft_t *inner) {
    const clause_t *clause = data;
    draft_t *draft = inner;
    if (inner->node.runner != &wits_observe_form.runner) {
        draft = draft_observer(builder, true);
        wits_add_form_child(builder, draft, inner);
        wits_finish_form(builder, draft);
    }
    hooks_of(draft)->tests[clause->test] = clause->condition;
    return draft;
}

const clause_kind_t wits_failure_if_kind = {"failure_if", read_test, apply_test};
const clause_kind_t wits_success_if_kind = {"success_if", read_test, apply_test};
const clause_kind_t wits_skip_if_kind = {"skip_if", read_test, apply_test};
const clause_kind_t wits_skip_unless_kind = {"skip_unless", read_test, apply_test};
