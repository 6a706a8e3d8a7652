// Resting: a branch whose step has failed would only be planned again, so for a while it gives way, with those values.
//
// Most plans are short, so a rest has to outlast the planner's run. But a plan that failed before any effect may leave
// nothing behind, as the agent might have slept through it: its rest is *brief*, and ends with the run.
#include "mind/htn/plans.h"

typedef struct plan_rest_t {
    uint64_t planner, choice;
    wits_duration until;
    uint32_t is_brief, unused;
} plan_rest_t;

static const field_t rest_fields[] = {
    {"planner", &wits_bits_type, offsetof(plan_rest_t, planner) / 4, FIELD_NODE},
    {"choice", &wits_bits_type, offsetof(plan_rest_t, choice) / 4, FIELD_VALUE},
    {"until", DURATION_TYPE, offsetof(plan_rest_t, until) / 4, FIELD_VALUE},
    {"brief", BOOL_TYPE, offsetof(plan_rest_t, is_brief) / 4, FIELD_VALUE},
};
const table_t wits_plan_rest_table = {"resting branches", rest_fields, COUNT_OF(rest_fields),
                                      .row_words = sizeof(plan_rest_t) / 4};

void wits_rest_choice(think_t *think, const node_t *node, uint64_t choice, bool is_brief) {
    wits_duration until = time_after(think, planner_of(node)->retry_after);
    plan_rest_t *row = add_row(think, planner_of(node)->part->rest_table);
    if (row) *row = (plan_rest_t){node->info->identity, choice, until, .is_brief = is_brief};
}

bool wits_is_choice_resting(think_t *think, const node_t *node, const htn_branch_t *branch, const uint32_t *values) {
    rows_t rows = rows_of(think, planner_of(node)->part->rest_table);
    uint64_t choice = rows.count ? wits_hash_choice(branch, values) : 0;
    for (uint32_t i = 0; i < rows.count; i++) {
        const plan_rest_t *rest = (const plan_rest_t *)rows.items + i;
        if (rest->choice == choice && rest->planner == node->info->identity) return true;
    }
    return false;
}

wits_duration wits_rests_hold_until(think_t *think, const node_t *node) {
    rows_t rows = rows_of(think, planner_of(node)->part->rest_table);
    wits_duration first = INT64_MAX;
    for (uint32_t i = 0; i < rows.count; i++) {
        const plan_rest_t *rest = (const plan_rest_t *)rows.items + i;
        if (rest->planner == node->info->identity) first = MIN(first, rest->is_brief ? INT64_MIN : rest->until);
    }
    return first;
}

void wits_watch_rests(think_t *think, const node_t *node) {
    rows_t rows = rows_of(think, planner_of(node)->part->rest_table);
    for (uint32_t i = 0; i < rows.count; i++) {
        const plan_rest_t *rest = (const plan_rest_t *)rows.items + i;
        if (rest->planner == node->info->identity) set_alarm(&think->machine, MAX(rest->until, think->machine.now));
    }
}

static bool end_rests(think_t *think, const node_t *node, bool is_over) {
    uint32_t table = planner_of(node)->part->rest_table;
    rows_t rows = rows_of(think, table);
    for (uint32_t i = rows.count; i--;) {
        const plan_rest_t *rest = (const plan_rest_t *)rows.items + i;
        if (rest->planner == node->info->identity && (is_over ? rest->is_brief : think->machine.now >= rest->until))
            remove_row(think, table, i);
    }
    return rows_of(think, table).count < rows.count;
}

bool wits_end_due_rests(think_t *think, const node_t *node) {
    return end_rests(think, node, false);
}

void wits_end_brief_rests(think_t *think, const node_t *node) {
    end_rests(think, node, true);
}
