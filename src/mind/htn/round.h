// A round of planning: the searches that it takes to decide what becomes of the plan.
//
// Looking for a better plan begins with a search from the root. Where that cannot speak for the rest of the chain (its
// branch is worse than the running one, or steps have since changed what it assumes) the next task of the chain is
// searched by itself. So a better branch is found at any depth, and what has been done is not done again.
#ifndef WITS_MIND_HTN_ROUND_H
#define WITS_MIND_HTN_ROUND_H

#include "mind/htn/plans.h"

typedef enum round_purpose_t {
    ROUND_FRESH,   // there is no plan
    ROUND_LATER,   // the plan has come to a `later`
    ROUND_IMPROVE, // the plan is running
} round_purpose_t;

typedef enum plan_verdict_t {
    VERDICT_OPEN,      // the round goes on with the next task of the chain
    VERDICT_NO_PLAN,   // only where none was running
    VERDICT_ENDLESS,   // it went past a limit, which is reported
    VERDICT_SAME,      // the running plan is kept: what was found is no different,
    VERDICT_NO_BETTER, // or is worse, or nothing was found,
    VERDICT_CONTINUED, // or a `continue` holds
    VERDICT_FIRST,     // what was found is taken: nothing stood in its place,
    VERDICT_BETTER,    // or it has a higher branch,
    VERDICT_REBOUND,   // or the same branch with other values,
    VERDICT_REVISED,   // or it differs in any way, in a part that has not begun
} plan_verdict_t;

// Plain words, which are kept in rows between slices.
typedef struct round_t {
    uint32_t purpose;
    uint32_t cursor, call;  // the entry at work as it began, and its `later` if it has come to one
    uint32_t is_replayable; // the step at work is
    uint32_t anchor;        // ROUND_IMPROVE: the entry whose task is being searched
    uint32_t verdict;
    uint32_t parting; // where what was found first differs from the plan, counted from the anchor
    uint32_t work, decompositions, branch_tests;
    readings_t readings;
} round_t;

// One thread's scratch. It does not outlast the start of a step, which may be another planner.
typedef struct plan_desk_t {
    plan_words_t running; // a copy of the plan
    plan_words_t chain;   // its entries, from the root down
    plan_words_t found;   // the last search's answer, as a plan of its own
    plan_words_t spare;
} plan_desk_t;

// Null if memory runs out.
plan_desk_t *wits_plan_desk(think_t *think);

// A round, while it is being worked on.
typedef struct plan_search_t {
    plan_host_t host; // first, so that the host's functions can get from one to the other
    const plan_host_t *inner;
    think_t *think;
    const node_t *node;
    round_t *round;
    plan_desk_t *desk;
    plan_view_t running; // empty for ROUND_FRESH
    binder_t *binder;
    uint32_t depth; // of the search's root, in the plan
} plan_search_t;

static inline plan_search_t *search_of(const binder_t *binder) {
    return (plan_search_t *)binder->planner.matcher.host;
}

static inline plan_view_t found_by(const htn_planner_t *planner, const plan_desk_t *desk) {
    return (plan_view_t){planner, desk->found.items, desk->found.count};
}

// ---- Searching (round.c)

// Does about `quota` units. `paused` is empty, or what the last call left in the desk's spare words. True if the round
// has its verdict, and then what it found is on the desk.
bool wits_work_on_round(think_t *think, const node_t *node, round_t *round, fact_rows_t paused, uint32_t quota);

// Sets the round's verdict on what was found, which may be nothing; or moves its anchor down (judge.c).
void wits_judge_plan(const plan_search_t *search);

// The running plan with what was found put in, as the desk's spare words. Returns the entry at which that begins, or
// NONE if memory runs out (splice.c).
uint32_t wits_splice_plan(think_t *think, const node_t *node, const round_t *round);

// ---- What a search calls (gate.c)

extern const phrasing_t wits_branch_banned_phrasing, wits_branch_resting_phrasing, wits_branch_cooling_phrasing,
    wits_branch_lapsed_phrasing, wits_nothing_to_continue_phrasing, wits_subtask_failed_phrasing;

typedef struct plan_assumption_t {
    callout_t callout;
    const code_t *value;
    uint32_t at;
} plan_assumption_t;

// What `running` asks for. Either may be null, which is any.
typedef struct plan_sought_t {
    const char *task, *branch;
} plan_sought_t;

bool wits_pass_gate(binder_t *binder, const callout_t *gate, uint32_t *variables);
bool wits_assume_value(binder_t *binder, const callout_t *assumption, uint32_t *variables);
void wits_is_running_hook(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result);

// ---- Limits (runaway.c)

// For the step's error. `places` is the loop of branches, from the outermost in; with none, the search took too long.
void wits_report_runaway_plan(think_t *think, const node_t *node, const place_t *const *places, uint32_t count);
// The same, for a ROUND_LATER that is one too many.
void wits_report_endless_laters(think_t *think, const node_t *node, plan_view_t plan, const round_t *round);

// ---- A search that found nothing (vain.c)

extern const phrasing_t wits_vain_phrasing;

void wits_remember_vain_search(think_t *think, const node_t *node, const readings_t *readings);
// If so, the agent is woken when that may have changed.
bool wits_would_search_in_vain(think_t *think, const node_t *node);

// ---- As a job (job.c)

draft_t *wits_draft_planning(builder_t *builder);
// Begins the job, which is to be given slices. The caller has committed.
void wits_defer_round(think_t *think, const node_t *node, const round_t *round);
// Ticks it. True once it has ended, and then `round` and the desk are as if the work had just been done; or the verdict
// is open, if a load has spoiled the work.
bool wits_await_round(think_t *think, const node_t *node, round_t *round);
void wits_abandon_round(think_t *think, const node_t *node);

#endif
