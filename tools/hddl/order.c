// Ranking a search's visits. An order changes how soon a plan is found, and never whether.
#include "order.h"

#include "base/hash.h"
#include "join.h"

static uint32_t count_unmet(hddl_search_t *search) {
    matcher_t *matcher = &search->loops.planner.matcher;
    uint32_t unmet = 0;
    for (uint32_t i = 0; i < search->goal.count; i++) {
        goal_row_t goal = search->goal.items[i];
        unmet += is_fact_present(fact_table(&matcher->facts, goal.relation), goal.row) != goal.wanted;
    }
    matcher->work += search->goal.count / 8;
    return unmet;
}

// The trail holds what has changed since the visit that was taken up.
static uint32_t find_staleness(hddl_search_t *search, uint32_t unmet, uint32_t root_cost) {
    facts_t *facts = &search->loops.planner.matcher.facts;
    uint32_t known = tuple_count(&search->added);
    for (uint32_t i = 0; i < facts->trail.count; i++) {
        fact_change_t change = facts->trail.items[i];
        uint32_t key[] = {change.what, change.at, unmet, root_cost};
        if (is_fact_present(fact_table(facts, change.what), change.at))
            facts->failed |= wits_number_tuple(facts->allocator, &search->added, key, COUNT_OF(key)) == NONE;
    }
    search->loops.planner.matcher.work += facts->trail.count / 2;
    if (facts->failed) return 0;
    uint32_t age = !search->order.only_actions_age || facts->trail.count;
    uint32_t staleness = tuple_count(&search->added) != known ? 0 : search->staleness.items[search->loops.taken] + age;
    facts->failed |= !ARRAY_PUSH(facts->allocator, search->staleness, staleness);
    return staleness;
}

static uint64_t rank(loops_t *loops, uint32_t task, const loop_visit_t *visit) {
    hddl_search_t *search = (hddl_search_t *)loops;
    const hddl_order_t *order = &search->order;
    const loop_call_t *call = &loops->calls.items[visit->call];
    uint64_t own_cost = search->lowered->costs[task], unmet = count_unmet(search);
    uint64_t rank = unmet * order->goal + (visit->call ? call->root_cost : own_cost) * order->root +
                    (own_cost + call->cost_after) * order->cost;
    rank += (uint64_t)visit->length * order->length;
    if (order->stale) rank += (uint64_t)find_staleness(search, (uint32_t)unmet, call->root_cost) * order->stale;
    loops->planner.matcher.work += 8;
    return rank + random_below(scramble(search->random += GOLDEN_GAMMA), order->noise);
}

// Gives each fact of the goal a row, so that counting them takes no look-ups.
static bool find_goal_rows(hddl_search_t *search, const hddl_analysis_t *analysis) {
    const hddl_literals_t *goal = &analysis->model->goal;
    facts_t *facts = &search->loops.planner.matcher.facts;
    for (uint32_t i = 0; i < goal->count; i++) {
        const hddl_literal_t *literal = &goal->items[i];
        if (literal->for_all || hddl_is_rigid(analysis, literal)) continue;
        if (!wits_add_fact(facts, literal->symbol, literal->terms)) return false;
        wits_undo_facts(facts, 0);
        goal_row_t row = {literal->symbol, wits_find_fact(facts, literal->symbol, literal->terms), !literal->negated};
        if (!ARRAY_PUSH(facts->allocator, search->goal, row)) return false;
    }
    return !facts->failed;
}

static fact_rows_t lend_rows(void *context, uint32_t relation) {
    return ((const hddl_lowered_t *)context)->rows[relation];
}

bool hddl_begin_search(hddl_search_t *search, const hddl_analysis_t *analysis, hddl_lowered_t *lowered,
                       const hddl_order_t *order, uint64_t seed) {
    const wits_allocator *allocator = analysis->limits->allocator;
    *search = (hddl_search_t){.lowered = lowered, .random = seed};
    planner_t *planner = &search->loops.planner;
    planner->domain = &lowered->domain;
    planner->matcher.host = &hddl_host;
    planner->matcher.facts = (facts_t){.allocator = allocator, .borrow = lend_rows, .context = lowered};
    if (!wits_reset_facts(&planner->matcher.facts, lowered->domain.relations, lowered->domain.relation_count))
        return false;
    if (order) {
        search->order = *order;
        search->loops.rank = rank;
        if (!find_goal_rows(search, analysis) || !ARRAY_PUSH(allocator, search->staleness, 0)) return false;
    }
    return wits_begin_loops(&search->loops, lowered->driver, lowered->root);
}

void hddl_end_search(hddl_search_t *search) {
    if (!search->lowered) return;
    const wits_allocator *allocator = search->loops.planner.matcher.facts.allocator;
    ARRAY_FREE(allocator, search->goal);
    ARRAY_FREE(allocator, search->staleness);
    wits_free_tuples(allocator, &search->added);
    wits_free_loops(&search->loops);
    *search = (hddl_search_t){0};
}
