// Parallels: every child runs at once, in the written order within a step.
//
//   parallel [all | any | first | COUNT] { STATEMENTS }
//
// It succeeds when all, any one, or COUNT of its children have, and fails as soon as that is out of reach. With `first`
// it ends as the first child to end does. Children that are still running are then halted, from first to last.
#include "mind/tree/tree.h"
#include "world/mail/readers.h"

// Each child's field follows these.
enum { SUCCESSES, FAILURES, CHILDREN };

// How many of each end it.
typedef struct parallel_t {
    uint32_t successes, failures, children;
} parallel_t;

const phrasing_t wits_decided_phrasing = {SLOT " succeeded and " SLOT " failed", {INT_TYPE, INT_TYPE}, .count = 2};

static void halt_parallel(think_t *think, const node_t *node) {
    const parallel_t *parallel = node->data;
    const uint32_t *children = frame_of(think, node) + CHILDREN;
    for (uint32_t i = 0; i < parallel->children; i++) {
        if (children[i]) halt_node(think, node + children[i]);
    }
}

static ALWAYS_INLINE wits_outcome run(think_t *think, const node_t *node, bool starting) {
    const parallel_t *parallel = node->data;
    uint32_t *frame = frame_of(think, node), *field = frame + CHILDREN;
    if (starting) memset(frame, 0, (CHILDREN + parallel->children) * sizeof *frame);
    for (const node_t *child = node + 1; child < node + node->size; child += child->size, field++) {
        if (!starting && !*field) continue;
        wits_outcome outcome = starting ? start_node(think, child) : tick_node(think, child);
        *field = outcome == WITS_RUNNING ? (uint32_t)(child - node) : 0;
        if ((outcome == WITS_SUCCESS && ++frame[SUCCESSES] == parallel->successes) ||
            (outcome == WITS_FAILURE && ++frame[FAILURES] == parallel->failures)) {
            explain(think, node, &wits_decided_phrasing, frame);
            halt_parallel(think, node);
            return outcome;
        }
    }
    return WITS_RUNNING;
}

static bool parallel_is_barred(think_t *think, const node_t *node) {
    const node_t *end = node + node->size;
    uint32_t barred = 0;
    for (const node_t *child = node + 1; child < end; child += child->size) barred += wits_is_barred(think, child);
    if (barred < ((const parallel_t *)node->data)->failures) return false;
    for (const node_t *child = node + 1; think->trace && child < end; child += child->size) {
        if (wits_is_barred(think, child)) wits_explain_bar(think, child);
    }
    return true;
}

// It looks first, or an early child's effect would interrupt some other branch for a parallel that cannot run.
static wits_outcome start_parallel(think_t *think, const node_t *node) {
    return parallel_is_barred(think, node) ? WITS_FAILURE : run(think, node, true);
}

static wits_outcome tick_parallel(think_t *think, const node_t *node) {
    return run(think, node, false);
}

static const runner_t parallel_runner = {
    .name = "parallel", start_parallel, tick_parallel, halt_parallel, .is_barred = parallel_is_barred};

static parallel_t read_rule(builder_t *builder, phrase_t *phrase, uint32_t children) {
    if (wits_take(phrase, "first")) return (parallel_t){1, 1, children};
    uint32_t needed = children;
    if (wits_take(phrase, "any")) {
        needed = 1;
    } else if (!wits_take(phrase, "all") && !wits_at_clauses(builder, phrase)) {
        if (phrase->next->kind == TERM_NAME && !wits_is_value(builder->checker, phrase->next->text))
            return (parallel_t){0};
        const term_t *count = wits_take_term(phrase, "a count");
        needed = *wits_check_constant(builder->checker, count, INT_TYPE);
        if (children && (needed < 1 || needed > children) && count->kind != TERM_ERROR)
            wits_report(phrase->reporter, count->span, E_RANGE, "this parallel can wait for 1 to %u of its children",
                        children);
    }
    return (parallel_t){needed, children - needed + 1, children};
}

static draft_t *build_parallel(builder_t *builder, phrase_t *phrase) {
    draft_t *draft = wits_draft(builder, &parallel_runner, NULL);
    const statement_t *statements = wits_take_block(phrase);
    extent_t base = builder->base;
    map_t readers = {0};
    for (const statement_t *each = statements; each; each = each->next) {
        uint32_t first_reader = wits_count_readers(builder);
        if (!is_cleanup(each)) wits_adopt(draft, wits_build_statement(builder, each));
        wits_doubt_readers(builder, &readers, first_reader);
        builder->base = draft->end;
    }
    builder->base = base;
    if (!draft->child_count) wits_refuse_empty_block(phrase->reporter, phrase->statement->span);
    parallel_t rule = read_rule(builder, phrase, draft->child_count);
    draft->node.data = KEEP(builder, rule);
    wits_add_field(builder, draft, FIELD_VALUE, "successes", INT_TYPE);
    wits_add_field(builder, draft, FIELD_VALUE, "failures", INT_TYPE);
    wits_depend_on(draft, (uint64_t)rule.successes << 32 | rule.failures);
    for (const draft_t *child = draft->first; child; child = child->next) {
        wits_add_field(builder, draft, FIELD_OPTIONAL_CHILD, "child", INT_TYPE);
        wits_depend_on(draft, child->info.place->identity);
        for (const draft_t *other = draft->first; child->outlook.takes && other; other = other->next) {
            if (other != child) wits_doubt_claims(builder->compiler, child, other);
        }
    }
    return wits_add_cleanup(builder, draft, statements);
}

const node_kind_t wits_parallel_kind = {"parallel", build_parallel};
