// Running searches in several orders by turns. Each is complete, so the first to end settles the matter.
#include "solve.h"

#include "base/hash.h"
#include "order.h"

// In the matcher's units of work, which keep the answer the same on every machine.
enum { TURN = 20000, HEAD_START = 10 * TURN, SHORTEST_RUN = 10 * TURN };

static const hddl_order_t fixed_orders[] = {
    {.goal = 1},
    {.goal = 8, .cost = 1},
    {.goal = 1000, .root = 1000, .stale = 1},
    {.goal = 1000, .root = 1000, .cost = 1, .stale = 1, .only_actions_age = true},
};

// Depth first comes before the fixed orders, and after them one that restarts with weights drawn at random.
enum { DEPTH_FIRST = 0, RESTARTING = 1 + COUNT_OF(fixed_orders), SEARCH_COUNT };

// Whose turn it is, over and over.
static const uint8_t turns[] = {DEPTH_FIRST, 1, 2, DEPTH_FIRST, 3, 4, DEPTH_FIRST, RESTARTING};

typedef struct solver_t {
    bump_t bump;
    jmp_buf escape;
    hddl_analysis_t analysis;
    hddl_lowered_t lowered;
    hddl_search_t searches[SEARCH_COUNT];
    bool dropped[SEARCH_COUNT]; // for want of memory
    uint32_t runs;              // of the restarting search
} solver_t;

// Term `n` of 1, 1, 2, 1, 1, 2, 4, 1 ..., from 1. Runs of each length get the same time in all.
static uint64_t luby(uint32_t n) {
    for (;;) {
        uint64_t power = 1;
        while (2 * power <= n) power *= 2;
        if (n == 2 * power - 1) return power;
        n -= (uint32_t)power - 1;
    }
}

static hddl_order_t draw_order(uint64_t seed) {
    static const uint32_t weights[] = {0, 16, 64, 4096};
    uint64_t bits = scramble(seed + GOLDEN_GAMMA);
    return (hddl_order_t){.goal = weights[1 + (bits & 0xFF) % 3],
                          .root = weights[bits >> 8 & 3],
                          .cost = weights[(bits >> 16 & 0xFF) % 3],
                          .stale = weights[(bits >> 24 & 0xFF) % 3],
                          .noise = bits >> 32 & 1 ? 16 : 64,
                          .only_actions_age = bits >> 33 & 1};
}

static bool begin(solver_t *solver, uint32_t index) {
    hddl_order_t drawn = index == RESTARTING ? draw_order(++solver->runs) : (hddl_order_t){0};
    const hddl_order_t *order = index == DEPTH_FIRST ? NULL : index == RESTARTING ? &drawn : &fixed_orders[index - 1];
    return hddl_begin_search(&solver->searches[index], &solver->analysis, &solver->lowered, order, solver->runs);
}

static uint64_t work_of(const hddl_search_t *search) {
    return search->loops.planner.matcher.work;
}

static plan_result_t run(hddl_search_t *search) {
    matcher_t *matcher = &search->loops.planner.matcher;
    matcher->work_limit = matcher->work + TURN;
    plan_result_t result = wits_plan(&search->loops.planner);
    return matcher->facts.failed ? PLAN_NO_MEMORY : result;
}

static plan_result_t take_turn(solver_t *solver, uint32_t index) {
    hddl_search_t *search = &solver->searches[index];
    if (index == RESTARTING && search->lowered && work_of(search) >= luby(solver->runs) * SHORTEST_RUN)
        hddl_end_search(search);
    return search->lowered || begin(solver, index) ? run(search) : PLAN_NO_MEMORY;
}

static void end_searches_but(solver_t *solver, const hddl_search_t *kept) {
    for (uint32_t i = 0; i < SEARCH_COUNT; i++)
        if (&solver->searches[i] != kept) hddl_end_search(&solver->searches[i]);
}

// Ends that build on each other can double a plan at every level. If writing it out would be more work than finding it
// was, that much work goes first into a search for the shortest.
static hddl_outcome_t finish(solver_t *solver, uint32_t index, hddl_plan_t *plan) {
    hddl_search_t *found = &solver->searches[index], *other = &solver->searches[!index];
    end_searches_but(solver, found);
    uint32_t length = loops_plan_length(&found->loops);
    if (length > work_of(found) &&
        hddl_begin_search(other, &solver->analysis, &solver->lowered, &(hddl_order_t){.length = 1}, 0)) {
        plan_result_t result = PLAN_PAUSED;
        while (result == PLAN_PAUSED && work_of(other) < length) {
            if (hddl_is_late(solver->analysis.limits)) return HDDL_OUT_OF_TIME;
            result = run(other);
        }
        if (result == PLAN_FOUND && loops_plan_length(&other->loops) < length) found = other;
    }
    end_searches_but(solver, found);
    return hddl_rebuild(&solver->analysis, &found->loops, plan);
}

// A search that runs out of memory leaves its share to the others.
static hddl_outcome_t race(solver_t *solver, hddl_plan_t *plan) {
    uint32_t left = SEARCH_COUNT;
    for (uint64_t turn = 0; left; turn++) {
        uint32_t index = turn < HEAD_START / TURN ? DEPTH_FIRST : turns[turn % COUNT_OF(turns)];
        if (solver->dropped[index]) continue;
        if (hddl_is_late(solver->analysis.limits)) return HDDL_OUT_OF_TIME;
        plan_result_t result = take_turn(solver, index);
        if (result == PLAN_PAUSED) continue;
        if (result == PLAN_NONE) return HDDL_NO_PLAN;
        if (result == PLAN_FOUND) return finish(solver, index, plan);
        hddl_end_search(&solver->searches[index]);
        solver->dropped[index] = true;
        left--;
    }
    return HDDL_OUT_OF_MEMORY;
}

static hddl_outcome_t prepare_and_race(solver_t *solver, hddl_plan_t *plan) {
    solver->bump.escape = &solver->escape;
    switch (setjmp(solver->escape)) {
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
    end_searches_but(&solver, NULL);
    wits_bump_free(&solver.bump);
    return outcome;
}
