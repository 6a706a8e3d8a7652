// A planner's reasons, as notes on its statements.
#include "mind/htn/witness.h"

const phrasing_t wits_no_plan_phrasing = {.text = "found no plan"};
const phrasing_t wits_plan_kept_phrasing = {.text = "planned again, and found nothing better"};
const phrasing_t wits_plan_continued_phrasing = {.text = "planned again, and a 'continue' kept the plan"};
const phrasing_t wits_plan_better_phrasing = {.text = "planned again, and found a higher branch"};
const phrasing_t wits_plan_rebound_phrasing = {.text = "planned again, and found the same branch with other values"};
const phrasing_t wits_plan_revised_phrasing = {.text = "planned again, and changed what has not begun"};
const phrasing_t wits_plan_broken_phrasing = {.text = "its plan broke"};
const phrasing_t wits_branch_outdated_phrasing = {.text = "its condition no longer held when it was reached"};

static const phrasing_t *phrasing_of(plan_verdict_t verdict) {
    switch (verdict) {
    case VERDICT_NO_PLAN: return &wits_no_plan_phrasing;
    case VERDICT_SAME:
    case VERDICT_NO_BETTER: return &wits_plan_kept_phrasing;
    case VERDICT_CONTINUED: return &wits_plan_continued_phrasing;
    case VERDICT_BETTER: return &wits_plan_better_phrasing;
    case VERDICT_REBOUND: return &wits_plan_rebound_phrasing;
    case VERDICT_REVISED: return &wits_plan_revised_phrasing;
    default: return NULL;
    }
}

static const phrasing_t *reason_for(const plan_search_t *search, uint32_t logged, const plan_branch_t *branch) {
    uint32_t conjunct = search->binder->planner.log.items[logged].conjunct;
    if (conjunct < branch->precondition.conjunct_count) return failure_of(&branch->precondition, conjunct);
    for (uint32_t i = 0; i < search->desk->refusals.count; i++) {
        const plan_refusal_t *refusal = &search->desk->refusals.items[i];
        if (refusal->logged == logged && refusal->branch == branch->data) return refusal->reason;
    }
    return &wits_subtask_failed_phrasing;
}

void wits_note_search(const plan_search_t *search) {
    const planner_t *planner = &search->binder->planner;
    for (uint32_t i = 0; i < planner->log.count; i++) {
        const rejection_t *rejection = &planner->log.items[i];
        const plan_branch_t *branch = &planner->domain->tasks[rejection->task].branches[rejection->branch];
        const htn_branch_t *own = branch->data;
        explain(search->think, search->node + own->offset, reason_for(search, i, branch), NULL);
    }
    const phrasing_t *verdict = phrasing_of(search->round->verdict);
    if (verdict) explain(search->think, search->node, verdict, NULL);
}

void wits_note_fault(think_t *think, const node_t *node, const htn_branch_t *branch, plan_fault_t fault) {
    if (fault == FAULT_ENTRY) explain(think, node + branch->offset, &wits_branch_outdated_phrasing, NULL);
    explain(think, node, &wits_plan_broken_phrasing, NULL);
}
