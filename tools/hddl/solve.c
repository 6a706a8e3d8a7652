// Running searches in several orders by turns. Each is complete, so the first to end settles the matter.
#include "solve.h"

#include "base/hash.h"
#include "join.h"
#include "lower.h"

// In the matcher's units of work.
enum { SLICE = 20000, HEAD_START = 300000 };

typedef struct order_t {
    uint32_t goal, cost;
    int32_t depth;
    uint32_t noise;
} order_t;

typedef struct goal_row_t {
    uint32_t relation, row;
    bool wanted;
} goal_row_t;

typedef struct racer_t {
    loops_t loops; // first, so that `rank` can cast it
    const hddl_lowered_t *lowered;
    order_t order;
    uint64_t random;
    ARRAY(goal_row_t) goal;
} racer_t;

typedef struct solver_t {
    bump_t bump;
    hddl_analysis_t analysis;
    hddl_lowered_t lowered;
    racer_t racers[1];
} solver_t;

static fact_rows_t lend_rows(void *context, uint32_t relation) {
    return ((const hddl_lowered_t *)context)->rows[relation];
}

static uint64_t rank(loops_t *loops, uint32_t task, const loop_visit_t *visit) {
    racer_t *racer = (racer_t *)loops;
    const order_t *order = &racer->order;
    uint64_t unmet = 0;
    for (uint32_t i = 0; i < racer->goal.count; i++) {
        goal_row_t goal = racer->goal.items[i];
        unmet += is_fact_present(&loops->planner.matcher.facts.tables.items[goal.relation], goal.row) != goal.wanted;
    }
    loops->planner.matcher.work += 8 + racer->goal.count / 8;
    uint64_t cost = (uint64_t)racer->lowered->costs[task] + loops->calls.items[visit->call].cost_after;
    uint64_t rank = (UINT64_C(1) << 48) + unmet * order->goal + cost * order->cost +
                    (uint64_t)((int64_t)visit->depth * order->depth);
    return rank + random_below(scramble(racer->random += GOLDEN_GAMMA), order->noise);
}

// Gives each fact of the goal a row, so that counting them takes no look-ups.
static bool find_goal_rows(solver_t *solver, racer_t *racer) {
    const hddl_literals_t *goal = &solver->analysis.model->goal;
    facts_t *facts = &racer->loops.planner.matcher.facts;
    for (uint32_t i = 0; i < goal->count; i++) {
        const hddl_literal_t *literal = &goal->items[i];
        if (literal->for_all || hddl_is_rigid(&solver->analysis, literal)) continue;
        if (!wits_add_fact(facts, literal->symbol, literal->terms)) return false;
        wits_undo_facts(facts, 0);
        goal_row_t row = {literal->symbol, wits_find_fact(facts, literal->symbol, literal->terms), !literal->negated};
        if (!ARRAY_PUSH(facts->allocator, racer->goal, row)) return false;
    }
    return true;
}

static bool begin_racer(solver_t *solver, racer_t *racer, const order_t *order) {
    const plan_domain_t *domain = &solver->lowered.domain;
    matcher_t *matcher = &racer->loops.planner.matcher;
    racer->lowered = &solver->lowered;
    racer->loops.planner.domain = domain;
    matcher->host = &hddl_host;
    matcher->facts = (facts_t){.allocator = solver->bump.allocator, .borrow = lend_rows, .context = &solver->lowered};
    if (!wits_reset_facts(&matcher->facts, domain->relations, domain->relation_count)) return false;
    if (order) {
        racer->order = *order;
        racer->loops.rank = rank;
        if (order->goal && !find_goal_rows(solver, racer)) return false;
    }
    return wits_begin_loops(&racer->loops, solver->lowered.driver, solver->lowered.root);
}

static void free_racer(solver_t *solver, racer_t *racer) {
    if (!racer->lowered) return;
    wits_free_loops(&racer->loops);
    ARRAY_FREE(solver->bump.allocator, racer->goal);
    *racer = (racer_t){0};
}

static plan_result_t run_slice(racer_t *racer) {
    matcher_t *matcher = &racer->loops.planner.matcher;
    matcher->work_limit = matcher->work + SLICE;
    plan_result_t result = wits_plan(&racer->loops.planner);
    return matcher->facts.failed ? PLAN_NO_MEMORY : result;
}

static hddl_outcome_t race(solver_t *solver, hddl_plan_t *plan) {
    const hddl_limits_t *limits = solver->analysis.limits;
    racer_t *racer = solver->racers;
    if (!begin_racer(solver, racer, NULL)) return HDDL_OUT_OF_MEMORY;
    for (;;) {
        plan_result_t result = run_slice(racer);
        if (result == PLAN_NONE) return HDDL_NO_PLAN;
        if (result == PLAN_FOUND)
            return hddl_rebuild(&solver->analysis, &racer->loops, plan) ? HDDL_SOLVED : HDDL_OUT_OF_MEMORY;
        if (result != PLAN_PAUSED) return HDDL_OUT_OF_MEMORY;
        if (limits->is_late && limits->is_late(limits->context)) return HDDL_OUT_OF_TIME;
    }
}

static hddl_outcome_t prepare_and_race(solver_t *solver, hddl_plan_t *plan) {
    jmp_buf escape;
    solver->bump.escape = &escape;
    switch (setjmp(escape)) {
    case 0: break;
    case HDDL_ESCAPE_LATE: return HDDL_OUT_OF_TIME;
    default: return HDDL_OUT_OF_MEMORY;
    }
    hddl_analyze(&solver->analysis);
    solver->lowered = hddl_lower(&solver->analysis);
    return race(solver, plan);
}

hddl_outcome_t hddl_solve(const hddl_model_t *model, const hddl_limits_t *limits, hddl_plan_t *plan) {
    *plan = (hddl_plan_t){0};
    solver_t solver = {.bump = {.allocator = limits->allocator}};
    solver.analysis = (hddl_analysis_t){.bump = &solver.bump, .model = model, .limits = limits};
    hddl_outcome_t outcome = prepare_and_race(&solver, plan);
    for (uint32_t i = 0; i < COUNT_OF(solver.racers); i++) free_racer(&solver, &solver.racers[i]);
    wits_bump_free(&solver.bump);
    return outcome;
}
