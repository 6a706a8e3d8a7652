// Comparing what a search has found with the running plan.
#include "mind/htn/round.h"

// Of two entries for the same task.
static plan_verdict_t compare(plan_view_t found, uint32_t theirs, plan_view_t running, uint32_t ours) {
    const htn_branch_t *rival = branch_at(found, theirs), *branch = branch_at(running, ours);
    if (rival->is_continue) return VERDICT_CONTINUED;
    if (rival != branch) return rival->rank < branch->rank ? VERDICT_BETTER : VERDICT_NO_BETTER;
    return have_same_values(branch, branch->uses, values_at(found, theirs), values_at(running, ours)) ? VERDICT_SAME
                                                                                                      : VERDICT_REBOUND;
}

// The two agree up to `at`, and nothing from there on has begun. So a lower branch is taken too: the planned one
// could no longer be entered, and would break the plan when it was reached.
static plan_verdict_t compare_futures(plan_view_t found, plan_view_t running, uint32_t anchor, uint32_t at) {
    for (; at < found.length && anchor + at < running.length; at = next_entry(found, at)) {
        plan_verdict_t verdict = compare(found, at, running, anchor + at);
        if (verdict != VERDICT_SAME) return verdict == VERDICT_CONTINUED ? verdict : VERDICT_REVISED;
    }
    return VERDICT_SAME;
}

// A replayable subtask has none before it, so as far as this goes down the chain, entries follow one another and have
// the same offsets in both plans.
void wits_judge_plan(const plan_search_t *search) {
    round_t *round = search->round;
    plan_view_t running = search->running, found = found_by(running.planner, search->desk);
    const plan_words_t *chain = &search->desk->chain;
    uint32_t depth = search->depth, at = 0;
    plan_verdict_t verdict = found.length ? compare(found, 0, running, round->anchor) : VERDICT_NO_BETTER;
    for (; verdict == VERDICT_SAME && depth + 1 < chain->count; depth++) {
        const htn_item_t *item = item_above(running, chain->items[depth + 1]);
        if (item->kind == HTN_LATER || !item->is_replayable) break;
        at = next_entry(found, at);
        verdict = compare(found, at, running, round->anchor + at);
    }
    round->parting = at;
    if (depth + 1 == chain->count) {
        if (verdict == VERDICT_SAME && round->is_replayable)
            verdict = compare_futures(found, running, round->anchor, next_entry(found, at));
    } else if (verdict == VERDICT_SAME || verdict == VERDICT_NO_BETTER) {
        // What was planned on assumptions alone cannot be judged without them.
        if (!item_above(running, chain->items[depth + 1])->is_imagined) {
            round->anchor = chain->items[depth + 1];
            verdict = VERDICT_OPEN;
        }
    }
    round->verdict = verdict;
}
