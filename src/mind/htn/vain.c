// Remembering a search that found no plan.
//
// The planner has failed, so it has no frame. Without this record a priority would have it search in every tick, and
// under a budget it would never stop beginning jobs. It changes only when a search is made, which sleep does not alter,
// so writing it is no effect.
#include "mind/htn/round.h"

enum { QUESTION_WORDS = 2, VAIN_WORDS = QUESTION_WORDS + READING_WORDS };

// Arguments may come from frames, which readings do not cover.
static uint64_t question_of(think_t *think, const node_t *node) {
    const code_t *arguments = planner_of(node)->arguments;
    uint64_t source = planner_of(node)->part->source;
    if (!arguments->type->words) return source;
    return wits_hash_bytes(source, evaluate(think, arguments), arguments->type->words * sizeof(uint32_t));
}

// What would interrupt a running node waits for the planner's rate, as a better plan would. Anything else is asked
// once, and must have the answer of the present.
static bool still_holds(think_t *think, const node_t *node, readings_t *readings) {
    if (think->interruption.node) return !wits_is_stale(think, readings, period_of(think, node));
    readings_t at_once = *readings;
    store_wide(at_once.due, 0);
    return !wits_is_stale(think, &at_once, 0);
}

void wits_remember_vain_search(think_t *think, const node_t *node, const readings_t *readings) {
    wits_duration until = wits_rests_hold_until(think, node);
    if (until == INT64_MIN) return;
    uint32_t words[VAIN_WORDS];
    readings_t *kept = memcpy(words + QUESTION_WORDS, readings, sizeof *readings);
    store_wide(words, question_of(think, node));
    store_wide(kept->expiry, (uint64_t)MIN(until, (wits_duration)load_wide(kept->expiry)));
    if (!still_holds(think, node, kept)) tick_again(think);
    wits_remove_record(think, node, ROLE_VAIN);
    wits_add_record(think, node, (plan_record_t){.role = ROLE_VAIN}, &(plan_words_t){words, VAIN_WORDS, VAIN_WORDS});
}

bool wits_would_search_in_vain(think_t *think, const node_t *node) {
    const plan_record_t *record = record_of(think, node, ROLE_VAIN);
    if (!record) return false;
    uint32_t *words = record->length == VAIN_WORDS ? view_of(think->block, think->lane, node, record).words : NULL;
    readings_t *readings = words ? (readings_t *)(words + QUESTION_WORDS) : NULL;
    if (!words || load_wide(words) != question_of(think, node) || !still_holds(think, node, readings)) {
        wits_remove_record(think, node, ROLE_VAIN);
        return false;
    }
    // The recorder is given the reasons again, if they still stand.
    if (think->trace && wits_has_changed(think, readings))
        explain(think, node, &wits_vain_phrasing, readings->due);
    else if (think->trace)
        wits_work_on_round(think, node, &(round_t){.purpose = ROUND_FRESH}, (fact_rows_t){0}, UINT32_MAX);
    return true;
}

const phrasing_t wits_vain_phrasing = {"found no plan, and tries again in " SLOT, {&wits_deadline_type}, .count = 1};
