// Tabling, as the alternatives of the search's choices.
#include "plan/loops.h"

enum { KEY_TASK, KEY_STATE, KEY_CALL, KEY_ARGUMENTS };

// A choice that pairs its step with each of a list: a caller with the returns, or a return with the callers.
enum { CHOICE_BEGUN, CHOICE_STEP, CHOICE_PARTNER };

// One answer of `choose` in the making.
typedef struct turn_t {
    loops_t *loops;
    uint32_t state; // that the facts are in
    uint32_t *task;
    const uint32_t **arguments;
} turn_t;

static const wits_allocator *allocator_of(const loops_t *loops) {
    return loops->planner.matcher.facts.allocator;
}

static bool fail(loops_t *loops) {
    loops->planner.matcher.facts.failed = true;
    return false;
}

// ---- States

// The state after the changes on the trail since `mark`.
static uint32_t state_after(loops_t *loops, uint32_t state, uint32_t mark) {
    const facts_t *facts = &loops->planner.matcher.facts;
    loops->states.facts.count = 0;
    for (uint32_t i = mark; i < facts->trail.count; i++) {
        uint32_t place[] = {facts->trail.items[i].what, facts->trail.items[i].at};
        uint32_t fact = wits_number_tuple(facts->allocator, &loops->facts, place, COUNT_OF(place));
        if (fact == NONE || !ARRAY_PUSH(facts->allocator, loops->states.facts, fact)) return NONE;
    }
    return wits_flip_facts(&loops->states, state);
}

static bool move_to(turn_t *turn, uint32_t state) {
    loops_t *loops = turn->loops;
    if (!wits_compare_states(&loops->states, turn->state, state)) return fail(loops);
    for (uint32_t i = 0; i < loops->states.facts.count; i++) {
        const uint32_t *place = tuple_words(&loops->facts, loops->states.facts.items[i]);
        if (!wits_flip_fact(&loops->planner.matcher.facts, place[0], place[1])) return fail(loops);
    }
    loops->planner.matcher.work += loops->states.facts.count;
    turn->state = state;
    return true;
}

// ---- The agenda

static bool is_sooner(waiting_visit_t a, waiting_visit_t b) {
    return a.rank != b.rank ? a.rank < b.rank : a.visit > b.visit;
}

static bool postpone(loops_t *loops, waiting_visit_t waiting) {
    if (!ARRAY_PUSH(allocator_of(loops), loops->agenda, waiting)) return fail(loops);
    waiting_visit_t *heap = loops->agenda.items;
    uint32_t at = loops->agenda.count - 1;
    for (; at && is_sooner(waiting, heap[(at - 1) / 2]); at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = waiting;
    return true;
}

static uint32_t take_soonest(loops_t *loops) {
    waiting_visit_t *heap = loops->agenda.items;
    uint32_t soonest = heap[0].visit, count = --loops->agenda.count, at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && is_sooner(heap[child + 1], heap[child]);
        if (!is_sooner(heap[child], heap[count])) break;
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return soonest;
}

// ---- Visits

static void begin_key(loops_t *loops, uint32_t task, uint32_t state, uint32_t call) {
    loops->key.items[KEY_TASK] = task;
    loops->key.items[KEY_STATE] = state;
    loops->key.items[KEY_CALL] = call;
    loops->key.count = KEY_ARGUMENTS;
}

static void extend_key(loops_t *loops, link_terms_t terms, const loop_step_t *step) {
    const uint32_t *variables = loops->variables.items + step->variables;
    for (uint32_t i = 0; i < terms.count; i++)
        loops->key.items[loops->key.count++] = plan_term_value(terms.items[i], variables);
}

// Whether the key is new to the set.
static bool add_key(loops_t *loops, tuples_t *set, uint32_t *number) {
    uint32_t count = tuple_count(set);
    *number = wits_number_tuple(allocator_of(loops), set, loops->key.items, loops->key.count);
    loops->planner.matcher.work += 4;
    return *number == NONE ? fail(loops) : *number == count;
}

// Hands a visit to the search.
static bool enter(turn_t *turn, uint32_t visit) {
    loops_t *loops = turn->loops;
    const uint32_t *key = tuple_words(&loops->visit_keys, visit);
    uint32_t count = tuple_length(&loops->visit_keys, visit) - KEY_ARGUMENTS;
    loops->key.items[0] = visit;
    copy_bytes(loops->key.items + 1, key + KEY_ARGUMENTS, count * sizeof *key);
    *turn->task = key[KEY_TASK];
    *turn->arguments = loops->key.items;
    return move_to(turn, key[KEY_STATE]);
}

// Records the visit whose key has just been added. True if the search is to go there now.
static bool arrive(turn_t *turn, loop_visit_t visit) {
    loops_t *loops = turn->loops;
    uint32_t number = loops->visits.count;
    if (!ARRAY_PUSH(allocator_of(loops), loops->visits, visit)) return fail(loops);
    if (!loops->rank) return enter(turn, number);
    if (move_to(turn, loops->key.items[KEY_STATE]))
        postpone(loops, (waiting_visit_t){loops->rank(loops, loops->key.items[KEY_TASK], &visit), number});
    return false;
}

// Goes on after a step, and after the return of its callee if it has one.
static bool go_on(turn_t *turn, uint32_t from, uint32_t returned) {
    loops_t *loops = turn->loops;
    const loop_step_t *step = &loops->steps.items[from], *end = returned == NONE ? step : &loops->steps.items[returned];
    loop_visit_t before = loops->visits.items[step->visit];
    begin_key(loops, step->link->next, end->state, before.call);
    extend_key(loops, step->link->carried, step);
    uint64_t length = (uint64_t)before.length + 1;
    if (returned != NONE) {
        extend_key(loops, end->link->carried, end);
        length += (uint64_t)loops->visits.items[end->visit].length + 1;
    }
    uint32_t number;
    return add_key(loops, &loops->visit_keys, &number) &&
           arrive(turn, (loop_visit_t){from, returned, before.call, (uint32_t)MIN(length, UINT32_MAX)});
}

// ---- Steps

static void enlist(loops_t *loops, step_list_t *list, uint32_t step) {
    *(list->first == NONE ? &list->first : &loops->steps.items[list->last].next) = step;
    list->last = step;
}

static bool open_call(loops_t *loops, uint32_t cost_after, uint32_t root_cost) {
    return ARRAY_PUSH(allocator_of(loops), loops->calls,
                      (loop_call_t){{NONE, NONE}, {NONE, NONE}, cost_after, root_cost}) ||
           fail(loops);
}

static bool record_step(loops_t *loops, uint32_t piece, const plan_link_t *link) {
    const planner_t *planner = &loops->planner;
    const uint32_t *variables = plan_variables(planner, piece);
    uint32_t count = plan_branch(planner, piece)->precondition.variable_words, visit = variables[0];
    uint32_t state =
        state_after(loops, tuple_words(&loops->visit_keys, visit)[KEY_STATE], plan_node(planner, piece)->mark);
    if (state == NONE ||
        !ARRAY_RESERVE(allocator_of(loops), loops->variables, (size_t)loops->variables.count + count) ||
        !ARRAY_PUSH(allocator_of(loops), loops->steps, (loop_step_t){link, visit, loops->variables.count, NONE, state}))
        return fail(loops);
    memcpy(loops->variables.items + loops->variables.count, variables, count * sizeof *variables);
    loops->variables.count += count;
    return true;
}

// The last step led nowhere new.
static bool forget_step(loops_t *loops) {
    loops->variables.count = loops->steps.items[--loops->steps.count].variables;
    return false;
}

static bool take_call(turn_t *turn, uint32_t *choice) {
    loops_t *loops = turn->loops;
    const loop_step_t *step = &loops->steps.items[choice[CHOICE_STEP]];
    begin_key(loops, step->link->callee, step->state, NONE);
    extend_key(loops, step->link->arguments, step);
    uint32_t number;
    if (!add_key(loops, &loops->visit_keys, &number)) {
        if (number == NONE) return false;
        loop_call_t *call = &loops->calls.items[loops->visits.items[number].call];
        enlist(loops, &call->callers, choice[CHOICE_STEP]);
        choice[CHOICE_PARTNER] = call->returns.first;
        return false;
    }
    loop_visit_t before = loops->visits.items[step->visit];
    uint64_t cost_after = (uint64_t)loops->calls.items[before.call].cost_after + step->link->cost_after;
    uint32_t root_cost = before.call ? loops->calls.items[before.call].root_cost : step->link->cost_after;
    if (!open_call(loops, (uint32_t)MIN(cost_after, INT32_MAX), root_cost)) return false;
    enlist(loops, &loops->calls.items[loops->calls.count - 1].callers, choice[CHOICE_STEP]);
    return arrive(turn, (loop_visit_t){NONE, NONE, loops->calls.count - 1, 0});
}

static bool take_return(loops_t *loops, uint32_t *choice) {
    const loop_step_t *step = &loops->steps.items[choice[CHOICE_STEP]];
    uint32_t call = loops->visits.items[step->visit].call, number;
    if (call == 0) {
        loops->last = choice[CHOICE_STEP];
        return true;
    }
    begin_key(loops, NONE, step->state, call);
    extend_key(loops, step->link->carried, step);
    if (!add_key(loops, &loops->ends, &number)) return forget_step(loops);
    enlist(loops, &loops->calls.items[call].returns, choice[CHOICE_STEP]);
    choice[CHOICE_PARTNER] = loops->calls.items[call].callers.first;
    return false;
}

static bool take_link(turn_t *turn, const plan_link_t *link, uint32_t *choice) {
    loops_t *loops = turn->loops;
    if (link->callee != NONE) return take_call(turn, choice);
    if (link->next == NONE) return take_return(loops, choice);
    uint32_t visit_count = loops->visits.count;
    if (go_on(turn, choice[CHOICE_STEP], NONE)) return true;
    return loops->visits.count == visit_count && forget_step(loops);
}

// Nothing is undone past the driver, so it starts each visit from the last one's state, which is likely to be near.
static bool drive(turn_t *turn) {
    loops_t *loops = turn->loops;
    if (!loops->agenda.count || !enter(turn, loops->taken = take_soonest(loops))) return false;
    loops->base = turn->state;
    loops->planner.matcher.facts.trail.count = 0;
    return true;
}

// Each caller meets each return, whichever of them came later making the pair.
static bool choose(planner_t *planner, uint32_t node, uint32_t *task, const uint32_t **arguments) {
    loops_t *loops = (loops_t *)planner;
    const plan_link_t *link = plan_subtask(planner, node)->data;
    turn_t turn = {loops, loops->base, task, arguments};
    if (planner->matcher.facts.failed) return false;
    if (!link) return drive(&turn);

    uint32_t *choice = plan_variables(planner, node);
    if (!choice[CHOICE_BEGUN]) {
        if (!record_step(loops, plan_node(planner, node)->parent, link)) return false;
        choice[CHOICE_BEGUN] = true;
        choice[CHOICE_STEP] = loops->steps.count - 1;
        choice[CHOICE_PARTNER] = NONE;
        turn.state = loops->steps.items[choice[CHOICE_STEP]].state;
        if (take_link(&turn, link, choice)) return true;
    } else {
        turn.state = loops->steps.items[choice[CHOICE_STEP]].state;
    }
    while (choice[CHOICE_PARTNER] != NONE && !planner->matcher.facts.failed) {
        uint32_t step = choice[CHOICE_STEP], partner = choice[CHOICE_PARTNER];
        choice[CHOICE_PARTNER] = loops->steps.items[partner].next;
        if (link->callee != NONE ? go_on(&turn, step, partner) : go_on(&turn, partner, step)) return true;
    }
    return false;
}

// ---- Searches

// The longest key: a task's arguments, or a return's results, which are among the arguments of a task that follows.
static bool reserve_key(loops_t *loops) {
    const plan_domain_t *domain = loops->planner.domain;
    size_t most = 0;
    for (uint32_t i = 0; i < domain->task_count; i++) most = MAX(most, domain->tasks[i].argument_words);
    return ARRAY_RESERVE(allocator_of(loops), loops->key, KEY_ARGUMENTS + most);
}

bool wits_begin_loops(loops_t *loops, uint32_t driver, uint32_t root) {
    loops->states.allocator = allocator_of(loops);
    loops->planner.choose = choose;
    loops->planner.depth_limit = NONE;
    loops->planner.matcher.facts.trail.count = 0;
    if (!reserve_key(loops)) return false;
    uint32_t number;
    begin_key(loops, root, FIRST_STATE, NONE);
    return add_key(loops, &loops->visit_keys, &number) && open_call(loops, 0, 0) &&
           ARRAY_PUSH(allocator_of(loops), loops->visits, (loop_visit_t){NONE, NONE, 0, 0}) &&
           postpone(loops, (waiting_visit_t){0, number}) && wits_begin_plan(&loops->planner, driver, NULL);
}

// Stacks a step, and over it those of its call that lead to it.
static bool trace_back(const loops_t *loops, loop_trace_t *trace, uint32_t step) {
    for (; step != NONE; step = loops->visits.items[loops->steps.items[step].visit].step) {
        uint32_t returned = loops->visits.items[loops->steps.items[step].visit].returned;
        if (!ARRAY_PUSH(allocator_of(loops), trace->ahead, (traced_step_t){step, returned})) return false;
    }
    return true;
}

plan_result_t wits_trace_loops(const loops_t *loops, loop_trace_t *trace, const loop_step_t **step) {
    uint32_t unread = trace->begun ? NONE : loops->last;
    trace->begun = true;
    do {
        if (!trace_back(loops, trace, unread)) return PLAN_NO_MEMORY;
        if (!trace->ahead.count) return PLAN_NONE;
        traced_step_t *next = &trace->ahead.items[trace->ahead.count - 1];
        unread = next->returned;
        next->returned = NONE;
    } while (unread != NONE);
    *step = &loops->steps.items[trace->ahead.items[--trace->ahead.count].step];
    return PLAN_FOUND;
}

void wits_free_loops(loops_t *loops) {
    const wits_allocator *allocator = allocator_of(loops);
    loops->states.allocator = allocator;
    wits_free_states(&loops->states);
    wits_free_tuples(allocator, &loops->facts);
    wits_free_tuples(allocator, &loops->visit_keys);
    wits_free_tuples(allocator, &loops->ends);
    ARRAY_FREE(allocator, loops->visits);
    ARRAY_FREE(allocator, loops->steps);
    ARRAY_FREE(allocator, loops->calls);
    ARRAY_FREE(allocator, loops->agenda);
    ARRAY_FREE(allocator, loops->variables);
    ARRAY_FREE(allocator, loops->key);
    wits_free_planner(&loops->planner);
}
