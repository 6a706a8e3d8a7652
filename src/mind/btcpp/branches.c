// The dialect's nodes that choose a child, or run them all.
//
//   IfThenElse    WhileDoElse    Switch CONDITION, ...
//   Parallel [success_count N] [failure_count N]    ParallelAll [max_failures N]
#include "mind/btcpp/visit.h"
#include "mind/tree/tree.h"

// BehaviorTree.CPP throws in these two cases. Here the node fails.
const phrasing_t wits_undecided_phrasing = {.text = "its condition was skipped", .overrules = true};
const phrasing_t wits_impossible_phrasing = {.text = "it is to wait for more children than it has", .overrules = true};

// ---- A condition and one or two branches

enum { CONDITION, THEN, ELSE };

static wits_outcome visit_condition(visit_t *visit) {
    wits_outcome outcome = wits_visit_child(visit, CONDITION);
    if (has_ended(outcome)) wits_keep_ended(visit, CONDITION, outcome);
    if (outcome == WITS_SKIPPED) explain(visit->think, visit->node, &wits_undecided_phrasing, NULL);
    return outcome;
}

static wits_outcome visit_branch(visit_t *visit, uint32_t branch) {
    wits_outcome outcome = wits_visit_child(visit, branch);
    return outcome == WITS_RUNNING ? outcome : wits_conclude(visit, outcome);
}

static wits_outcome visit_if(visit_t *visit) {
    uint32_t running = wits_running_child(visit);
    if (running != NONE && running != CONDITION) return visit_branch(visit, running);
    wits_outcome truth = visit_condition(visit);
    if (truth == WITS_SKIPPED) return wits_conclude(visit, WITS_FAILURE);
    if (truth == WITS_RUNNING || (truth == WITS_FAILURE && visit->child_count == ELSE)) return truth;
    return visit_branch(visit, truth == WITS_SUCCESS ? THEN : ELSE);
}

static wits_outcome visit_while(visit_t *visit) {
    wits_outcome truth = visit_condition(visit);
    bool has_else = visit->child_count > ELSE;
    if (truth == WITS_RUNNING) return truth;
    if (truth == WITS_SKIPPED || (truth == WITS_FAILURE && !has_else)) return wits_conclude(visit, WITS_FAILURE);
    if (has_else) wits_reset_child(visit, truth == WITS_SUCCESS ? ELSE : THEN);
    return visit_branch(visit, truth == WITS_SUCCESS ? THEN : ELSE);
}

const form_t wits_if_then_else_form = FORM("IfThenElse", POSITIONAL, NULL, .visit = visit_if, .least = 2, .most = 3);
const form_t wits_while_do_else_form =
    FORM("WhileDoElse", MANY_RUN | POSITIONAL, NULL, .visit = visit_while, .least = 2, .most = 3);

// ---- Switch: the child of the first condition that holds, or else the last

static wits_outcome visit_switch(visit_t *visit) {
    uint32_t chosen = 0, running = wits_running_child(visit);
    while (chosen + 1 < visit->child_count && !holds(visit->think, visit->ports->conditions.items[chosen])) chosen++;
    if (running != NONE && running != chosen) wits_reset_child(visit, running);
    wits_outcome outcome = wits_visit_child(visit, chosen);
    return has_ended(outcome) ? wits_conclude(visit, outcome) : outcome;
}

static void read_switch(builder_t *builder, phrase_t *phrase, ports_t *ports) {
    do wits_take_condition(builder, phrase, ports);
    while (wits_take(phrase, ","));
}

static void finish_switch(builder_t *builder, draft_t *draft, ports_t *ports) {
    if (draft->child_count == ports->conditions.count + 1) return;
    wits_report(builder->checker->reporter, draft->info.place->span, E_SYNTAX,
                "this Switch needs %u children: one for each condition, and one for when none holds",
                ports->conditions.count + 1);
}

const form_t wits_switch_form = FORM("Switch", LATE_START | POSITIONAL, NULL, .visit = visit_switch, .least = 2,
                                     .read = read_switch, .finish = finish_switch);

// ---- Parallels. A child that has ended stays so, and one that was skipped is tried again in the next tick.

enum { SUCCESSES, FAILURES, SKIPS };

// A negative count is from the end: -1 is all of them.
static uint32_t threshold(int32_t count, uint32_t children) {
    return count >= 0 ? (uint32_t)count : (uint32_t)MAX((int64_t)children + count + 1, 0);
}

static void count_ended(visit_t *visit, uint32_t counts[SKIPS + 1]) {
    for (uint32_t i = 0; i < visit->child_count; i++) {
        wits_outcome status = wits_child_status(visit, i);
        if (has_ended(status) && !visit->running)
            wits_reset_child(visit, i); // left by a run that a load dropped
        else if (has_ended(status))
            counts[status == WITS_SUCCESS ? SUCCESSES : FAILURES]++;
    }
}

static void visit_unless_ended(visit_t *visit, uint32_t child, uint32_t counts[SKIPS + 1]) {
    if (has_ended(wits_child_status(visit, child))) return;
    wits_outcome outcome = wits_visit_child(visit, child);
    if (has_ended(outcome)) wits_keep_ended(visit, child, outcome);
    if (outcome != WITS_RUNNING)
        counts[outcome == WITS_SUCCESS ? SUCCESSES : outcome == WITS_FAILURE ? FAILURES : SKIPS]++;
}

static wits_outcome decide(visit_t *visit, const uint32_t *counts, bool succeeds) {
    explain(visit->think, visit->node, &wits_decided_phrasing, counts);
    return wits_conclude(visit, succeeds ? WITS_SUCCESS : WITS_FAILURE);
}

static wits_outcome refuse_count(visit_t *visit) {
    explain(visit->think, visit->node, &wits_impossible_phrasing, NULL);
    return wits_conclude(visit, WITS_FAILURE);
}

static wits_outcome visit_parallel(visit_t *visit) {
    int32_t written = port_value(visit, SUCCESSES);
    uint32_t children = visit->child_count, counts[SKIPS + 1] = {0};
    uint32_t needed = threshold(written, children), fatal = threshold(port_value(visit, FAILURES), children);
    if (needed > children || fatal > children) return refuse_count(visit);
    count_ended(visit, counts);
    for (uint32_t i = 0; i < children; i++) {
        visit_unless_ended(visit, i, counts);
        bool succeeds = counts[SUCCESSES] + (written < 0 ? counts[SKIPS] : 0) >= needed;
        if (succeeds || counts[FAILURES] == fatal || counts[FAILURES] > children - needed)
            return decide(visit, counts, succeeds);
    }
    return counts[SKIPS] == children ? WITS_SKIPPED : WITS_RUNNING;
}

static wits_outcome visit_all(visit_t *visit) {
    uint32_t children = visit->child_count, counts[SKIPS + 1] = {0}, fatal = threshold(port_value(visit, 0), children);
    if (fatal > children) return refuse_count(visit);
    count_ended(visit, counts);
    for (uint32_t i = 0; i < children; i++) visit_unless_ended(visit, i, counts);
    if (counts[SKIPS] == children) return WITS_SKIPPED;
    if (counts[SUCCESSES] + counts[FAILURES] + counts[SKIPS] < children) return WITS_RUNNING;
    return decide(visit, counts, counts[FAILURES] < fatal);
}

static void read_parallel(builder_t *builder, phrase_t *phrase, ports_t *ports) {
    ports->values[SUCCESSES] = wits_take_port(builder, phrase, "success_count", INT_TYPE, -1);
    ports->values[FAILURES] = wits_take_port(builder, phrase, "failure_count", INT_TYPE, 1);
}

static void read_all(builder_t *builder, phrase_t *phrase, ports_t *ports) {
    ports->values[0] = wits_take_port(builder, phrase, "max_failures", INT_TYPE, 1);
}

static void check_counts(builder_t *builder, draft_t *draft, ports_t *ports) {
    for (uint32_t i = 0; i < MAX_PORTS && ports->values[i]; i++) {
        const uint32_t *count = ports->values[i]->constant;
        if (count && threshold((int32_t)*count, draft->child_count) > draft->child_count)
            wits_report(builder->checker->reporter, draft->info.place->span, E_RANGE,
                        "this %s cannot wait for %u children, as it has %u", draft->node.runner->name, *count,
                        draft->child_count);
    }
}

const form_t wits_parallel_form = FORM("Parallel", MANY_RUN, NULL, .visit = visit_parallel, .least = 1,
                                       .read = read_parallel, .finish = check_counts);
const form_t wits_parallel_all_form =
    FORM("ParallelAll", MANY_RUN, NULL, .visit = visit_all, .least = 1, .read = read_all, .finish = check_counts);
