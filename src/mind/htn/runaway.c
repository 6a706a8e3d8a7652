// The error of a planner that would not come to an end.
#include "base/status.h"
#include "mind/htn/htn.h"
#include "mind/htn/round.h"

// A machine fills every place of the ring, and a planner leaves the last one empty. Its count is one more than the
// length of its loop.
enum { SHOWN = COUNT_OF(((runaway_t *)0)->states) - 1 };

void wits_report_runaway_plan(think_t *think, const node_t *node, const place_t *const *places, uint32_t count) {
    if (think->runaway.count && think->runaway.agent <= think->index) return;
    think->runaway = (runaway_t){node->info->place, .count = count + 1, .agent = think->index};
    for (uint32_t i = 0; i < MIN(count, SHOWN); i++) think->runaway.states[i] = places[i];
}

// The loop is what lies between the `later` at hand and the last time that the chain entered its task.
void wits_report_endless_laters(think_t *think, const node_t *node, plan_view_t plan, const round_t *round) {
    const place_t *places[MAX_PLAN_DEPTH];
    uint32_t task = call_of(branch_at(plan, round->cursor), round->call)->task, first = MAX_PLAN_DEPTH;
    for (uint32_t at = round->cursor; at != NONE && first; at = entry_at(plan, at)->parent) {
        places[--first] = branch_at(plan, at)->place;
        if (branch_at(plan, at)->task->number == task) break;
    }
    wits_report_runaway_plan(think, node, places + first, MAX_PLAN_DEPTH - first);
}

bool wits_is_runaway_plan(const runaway_t *runaway) {
    return !runaway->states[SHOWN];
}

// A branch stands under its task, or under the call of it, which may have a label of its own.
static const char *task_of(const place_t *branch) {
    return branch->parent->keyword;
}

wits_status wits_refuse_runaway_plan(const runaway_t *runaway, wits_error *error) {
    uint32_t length = runaway->count - 1;
    span_t span = (length ? runaway->states[0] : runaway->machine)->span;
    if (!length)
        return FAIL(error, WITS_ERROR_LIMIT,
                    "the planner at %s:%u gave up for agent %u after %d units of work; give its branches conditions "
                    "that rule out more, or put 'later' before some of its subtasks",
                    span.file->name, wits_line_of(span), runaway->agent, MAX_PLAN_WORK);
    wits_error loop = {""};
    for (uint32_t i = 0; i < MIN(length, SHOWN); i++) {
        wits_error so_far = loop;
        wits_describe(&loop, "%s%s.%s -> ", so_far.message, task_of(runaway->states[i]), runaway->states[i]->name);
    }
    return FAIL(error, WITS_ERROR_LIMIT,
                "the plan of agent %u goes more than %d tasks deep at %s:%u, in the loop %s%s%s", runaway->agent,
                MAX_PLAN_DEPTH, span.file->name, wits_line_of(span), loop.message, length > SHOWN ? "... -> " : "",
                task_of(runaway->states[0]));
}
