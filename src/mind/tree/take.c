// Holding a position for the length of a block, and giving one up.
//
//   take QUERY(ARGUMENTS) as NAME[, NAME] { STATEMENTS }    release position
//
// The first child of `take` is the query, which claims its winner, and the second is the block.
#include "mind/tree/tree.h"
#include "space/claims/positions.h"
#include "space/query/query.h"

// The frame: the running child, the position, and the way to face there.
enum { CHILD, SPOT, HEADING = SPOT + 3, FRAME_WORDS = HEADING + 3 };

// `child` has just given `outcome`.
static wits_outcome go_on(think_t *think, const node_t *node, const node_t *child, wits_outcome outcome) {
    if (child == node + 1 && outcome == WITS_SUCCESS) {
        wits_lend_holding(think, node->data, node);
        child += child->size;
        outcome = start_node(think, child);
    }
    frame_of(think, node)[CHILD] = (uint32_t)(child - node);
    if (child != node + 1) wits_explain_loan(think, node, frame_of(think, node) + SPOT);
    if (outcome != WITS_RUNNING) wits_end_loan(think, node->data, node);
    return outcome;
}

static wits_outcome start_take(think_t *think, const node_t *node) {
    memset(frame_of(think, node), 0, FRAME_WORDS * sizeof(uint32_t));
    return go_on(think, node, node + 1, start_node(think, node + 1));
}

static wits_outcome tick_take(think_t *think, const node_t *node) {
    const node_t *child = node + frame_of(think, node)[CHILD];
    return go_on(think, node, child, tick_node(think, child));
}

static void halt_take(think_t *think, const node_t *node) {
    wits_halt_chosen(think, node);
    wits_end_loan(think, node->data, node);
}

static const runner_t take_runner = {.name = "take", start_take, tick_take, halt_take, .waits = "comes after"};

static void store_in_frame(think_t *think, const target_t *target, const uint32_t *words) {
    copy_words(think->machine.frames + target->offset, words, target->type->words);
}

static target_t add_answer(builder_t *builder, draft_t *draft, const char *name) {
    return (target_t){name, VEC3_TYPE, .store = store_in_frame,
                      .offset = wits_add_field(builder, draft, FIELD_VALUE, name, VEC3_TYPE)};
}

static void name_answer(checker_t *checker, const term_t *name, const target_t *answer) {
    wits_add_local(checker, name->text,
                   wits_make_expr(checker, (expr_t){OP_LOCAL, VEC3_TYPE, name->span, .place = answer->offset,
                                                    .meaning = hash_text(0, name->text)}));
}

// It has a place of its own, so that `why` keeps its reasons while the block runs.
static draft_t *build_search(builder_t *builder, const term_t *call, const target_t *spot, const target_t *heading) {
    checker_t *checker = builder->checker;
    if (!wits_calls_query(checker, call)) {
        bool is_unknown = call->kind == TERM_CALL && !wits_look_up(checker, SPACE_NODES, call, "query");
        if (!is_unknown && call->kind != TERM_ERROR)
            wits_report(checker->reporter, call->span, E_SYNTAX,
                        "expected a call of a query, as in 'take cover(enemy) as spot'");
        return wits_draft(builder, NULL, NULL);
    }
    if (!wits_query_claims(checker, call))
        wits_report(checker->reporter, call->span, E_SYNTAX,
                    "'%s' is unclaimed, so there is nothing to take; write 'set spot = %s(...)'", call->text,
                    call->text);
    position_t outer = builder->at;
    wits_enter_place(builder, NULL, call->text, call->span);
    draft_t *draft = wits_build_query(builder, call, spot, heading);
    builder->at = outer;
    return draft;
}

static draft_t *build_take(builder_t *builder, phrase_t *phrase) {
    checker_t *checker = builder->checker;
    const term_t *call = wits_take_term(phrase, "a call of a query");
    wits_expect(phrase, "as");
    const term_t *spot_name = wits_take_name(phrase, "a name for the position");
    const term_t *heading_name = wits_take(phrase, ",") ? wits_take_name(phrase, "a name for the way to face") : NULL;
    const statement_t *block = wits_take_block(phrase);
    draft_t *draft = wits_draft(builder, &take_runner, wits_position_ledger(builder->compiler->program));
    if (phrase->failed) return draft;
    wits_add_field(builder, draft, FIELD_CHILD, "child", INT_TYPE);
    target_t spot = add_answer(builder, draft, "spot"), heading = add_answer(builder, draft, "heading");
    wits_depend_on(draft, hash_text(heading_name != NULL, call->text));

    const local_t *locals = checker->locals;
    extent_t base = builder->base;
    builder->base = draft->end;
    wits_adopt(draft, build_search(builder, call, &spot, heading_name ? &heading : NULL));
    name_answer(checker, spot_name, &spot);
    if (heading_name) name_answer(checker, heading_name, &heading);
    draft->outlook.takes = builder->at.place;
    wits_adopt(draft, wits_build_body(builder, block));
    wits_doubt_claims(builder->compiler, draft, draft->last);
    wits_set_flow(draft, FLOW_SEQUENCE);
    builder->base = base;
    checker->locals = locals;
    return draft;
}

const node_kind_t wits_take_kind = {"take", build_take};

// ---- Release. In a program with no query there is no ledger, and nothing to give up.

static wits_outcome release(think_t *think, const node_t *node) {
    commit(think);
    if (node->data) wits_drop_holding(think->state, node->data, think->block, think->lane);
    return WITS_SUCCESS;
}

static const runner_t release_runner = {.name = "release", release, NULL, NULL};

static draft_t *build_release(builder_t *builder, phrase_t *phrase) {
    wits_expect(phrase, "position");
    draft_t *draft = wits_draft(builder, &release_runner, wits_position_ledger(builder->compiler->program));
    draft->outlook.never_fails = true;
    return draft;
}

const node_kind_t wits_release_kind = {"release", build_release};
