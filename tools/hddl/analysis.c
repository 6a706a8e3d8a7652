// What each task may change and is sure to need, and from those, how early each method's conditions are settled.
#include "analysis.h"

#include "base/hash.h"

enum { EFFORT_BETWEEN_CLOCKS = 20000 };

void hddl_spend(hddl_analysis_t *analysis, uint32_t effort) {
    if ((analysis->effort += effort) < EFFORT_BETWEEN_CLOCKS) return;
    analysis->effort = 0;
    if (hddl_is_late(analysis->limits)) longjmp(*analysis->bump->escape, HDDL_ESCAPE_LATE);
}

// ---- Literals

bool hddl_is_same_literal(const hddl_literal_t *a, const hddl_literal_t *b) {
    if (a->test != b->test || a->negated != b->negated || (a->test != HDDL_EQUALS && a->symbol != b->symbol))
        return false;
    for (uint32_t i = 0; i < a->term_count; i++)
        if (a->terms[i] != b->terms[i]) return false;
    return true;
}

static bool is_among(const hddl_literals_t *literals, const hddl_literal_t *literal) {
    for (uint32_t i = 0; i < literals->count; i++)
        if (hddl_is_same_literal(&literals->items[i], literal)) return true;
    return false;
}

static hddl_literal_t with_terms(hddl_analysis_t *analysis, hddl_literal_t literal, const hddl_term_t *terms) {
    literal.terms = wits_bump_copy(analysis->bump, terms, literal.term_count, sizeof *terms);
    return literal;
}

// With a range for each variable of a `forall`, and without the literals that an empty type makes true.
static hddl_literals_t with_ranges(hddl_analysis_t *analysis, const hddl_scope_t *scope,
                                   const hddl_literals_t *written) {
    hddl_literals_t literals = {0};
    for (uint32_t i = 0; i < written->count; i++) {
        hddl_literal_t literal = written->items[i];
        hddl_term_t terms[HDDL_MAX_ARITY] = {0};
        copy_bytes(terms, literal.terms, literal.term_count * sizeof *terms);
        bool vacuous = false;
        for (uint64_t bits = literal.for_all; bits; bits &= bits - 1) {
            uint32_t variable = lowest_bit(bits), sort = analysis->type_sorts[scope->variables.items[variable].type];
            vacuous |= sort == EMPTY_SORT;
            for (uint32_t t = 0; t < literal.term_count; t++)
                if (terms[t] == (HDDL_VARIABLE | variable)) terms[t] = hddl_range(variable, sort);
        }
        if (!vacuous) BUMP_PUSH(analysis->bump, literals, with_terms(analysis, literal, terms));
    }
    return literals;
}

// A term of a method as its task sees it, or NONE for a variable that is not in the head.
static hddl_term_t as_parameter(const hddl_model_t *model, const hddl_method_t *method, hddl_term_t term) {
    if (!hddl_is_variable(term)) return term;
    for (uint32_t i = 0; i < hddl_arity(model, method->head.task); i++)
        if (method->head.terms[i] == term) return HDDL_VARIABLE | i;
    return NONE;
}

// ---- Changes

// Passes a subtask's change up to the method's task. True if it is new there.
static bool inherit(hddl_analysis_t *analysis, map_t *known, const method_summary_t *summary,
                    const hddl_call_t *subtask, hddl_literal_t change) {
    uint32_t task = summary->method->head.task;
    hddl_term_t terms[HDDL_MAX_ARITY] = {0};
    uint64_t key = hash_word(hash_word(scramble(task), change.symbol), change.negated);
    for (uint32_t i = 0; i < change.term_count; i++) {
        hddl_term_t term = hddl_passed(change.terms[i], subtask);
        terms[i] = as_parameter(analysis->model, summary->method, term);
        if (terms[i] == NONE) terms[i] = hddl_range(0, summary->sorts[hddl_variable(term)]);
        key = hash_word(key, terms[i]);
    }
    hddl_spend(analysis, 1);
    if (wits_map_get(known, key)) return false;
    wits_map_put(analysis->bump, known, key, analysis);
    BUMP_PUSH(analysis->bump, analysis->tasks[task].changes, with_terms(analysis, change, terms));
    return true;
}

static void find_changes(hddl_analysis_t *analysis) {
    const hddl_model_t *model = analysis->model;
    for (uint32_t i = 0; i < model->tasks.count; i++)
        if (model->tasks.items[i].primitive) analysis->tasks[i].changes = model->tasks.items[i].effects;
    size_t subtask_count = 0;
    for (uint32_t i = 0; i < model->methods.count; i++) subtask_count += model->methods.items[i].subtasks.count;
    uint32_t *inherited = BUMP_NEW(analysis->bump, uint32_t, subtask_count); // how many of each subtask's changes
    map_t known = {0};
    for (bool changed = true; changed;) {
        changed = false;
        uint32_t *count = inherited;
        for (uint32_t m = 0; m < model->methods.count; m++) {
            const method_summary_t *summary = &analysis->methods[m];
            for (uint32_t i = 0; i < summary->method->subtasks.count; i++, count++) {
                const hddl_call_t *subtask = &summary->method->subtasks.items[i];
                const hddl_literals_t *changes = &analysis->tasks[subtask->task].changes;
                for (; *count < changes->count && !summary->useless; ++*count)
                    changed |= inherit(analysis, &known, summary, subtask, changes->items[*count]);
            }
        }
        hddl_spend(analysis, model->methods.count);
    }
}

// NONE for an object.
static uint32_t sort_of(const uint32_t *sorts, hddl_term_t term) {
    return hddl_is_variable(term) ? sorts[hddl_variable(term)] : hddl_is_range(term) ? hddl_range_sort(term) : NONE;
}

static bool may_be_equal(hddl_analysis_t *analysis, const uint32_t *sorts, hddl_term_t a, hddl_term_t b) {
    uint32_t a_sort = sort_of(sorts, a), b_sort = sort_of(sorts, b);
    if (a_sort == NONE) return b_sort == NONE ? a == b : hddl_is_of_sort(&analysis->sorts, b_sort, a);
    if (b_sort == NONE) return hddl_is_of_sort(&analysis->sorts, a_sort, b);
    return hddl_meet(&analysis->sorts, a_sort, b_sort) != EMPTY_SORT;
}

bool hddl_may_achieve(hddl_analysis_t *analysis, const uint32_t *sorts, const hddl_call_t *subtask,
                      const hddl_literal_t *literal, bool opposite) {
    if (hddl_is_rigid(analysis, literal)) return false;
    const hddl_literals_t *changes = &analysis->tasks[subtask->task].changes;
    hddl_spend(analysis, 1 + changes->count / 8);
    for (uint32_t i = 0; i < changes->count; i++) {
        const hddl_literal_t *change = &changes->items[i];
        bool fits = change->symbol == literal->symbol && (change->negated != literal->negated) == opposite;
        for (uint32_t t = 0; fits && t < literal->term_count; t++)
            fits = may_be_equal(analysis, sorts, hddl_passed(change->terms[t], subtask), literal->terms[t]);
        if (fits) return true;
    }
    return false;
}

// ---- Needs

static void demand(hddl_analysis_t *analysis, method_summary_t *summary, hddl_literal_t literal, uint32_t at,
                   bool implied) {
    const hddl_call_t *subtasks = summary->method->subtasks.items;
    uint32_t from = hddl_is_rigid(analysis, &literal) ? 0 : at;
    while (from && !hddl_may_achieve(analysis, summary->sorts, &subtasks[from - 1], &literal, false)) from--;
    BUMP_PUSH(analysis->bump, summary->demands, (demand_t){literal, from, at, implied});
}

static void demand_all(hddl_analysis_t *analysis, method_summary_t *summary, const hddl_scope_t *scope,
                       const hddl_literals_t *written, uint32_t at) {
    hddl_literals_t literals = with_ranges(analysis, scope, written);
    for (uint32_t i = 0; i < literals.count; i++) demand(analysis, summary, literals.items[i], at, false);
}

// Demands what its subtasks have come to need since the last time. `counts` says how much that was for each.
static void demand_needs(hddl_analysis_t *analysis, method_summary_t *summary, uint32_t *counts) {
    for (uint32_t at = 0; at < summary->method->subtasks.count && !summary->useless; at++) {
        const hddl_call_t *subtask = &summary->method->subtasks.items[at];
        const hddl_literals_t *needs = &analysis->tasks[subtask->task].needs;
        for (; counts[at] < needs->count; counts[at]++) {
            const hddl_literal_t *need = &needs->items[counts[at]];
            hddl_term_t terms[HDDL_MAX_ARITY] = {0};
            for (uint32_t t = 0; t < need->term_count; t++) terms[t] = hddl_passed(need->terms[t], subtask);
            demand(analysis, summary, with_terms(analysis, *need, terms), at,
                   !analysis->model->tasks.items[subtask->task].primitive);
        }
    }
}

// Whether a method demands from its start a literal over its task's parameters.
static bool demands_at_once(hddl_analysis_t *analysis, const method_summary_t *summary, hddl_literal_t need) {
    hddl_term_t terms[HDDL_MAX_ARITY] = {0};
    for (uint32_t t = 0; t < need.term_count; t++) terms[t] = hddl_passed(need.terms[t], &summary->method->head);
    need.terms = terms;
    hddl_spend(analysis, summary->demands.count);
    for (uint32_t i = 0; i < summary->demands.count; i++)
        if (!summary->demands.items[i].from && hddl_is_same_literal(&summary->demands.items[i].literal, &need))
            return true;
    return false;
}

// A task needs what all its methods demand at once. True if it has come to need more.
static bool gather_needs(hddl_analysis_t *analysis, uint32_t index) {
    const hddl_task_t *task = &analysis->model->tasks.items[index];
    const method_summary_t *first = NULL;
    for (uint32_t m = task->methods.count; m--;)
        if (!analysis->methods[task->methods.items[m]].useless) first = &analysis->methods[task->methods.items[m]];
    hddl_literals_t *needs = &analysis->tasks[index].needs;
    uint32_t count = needs->count;
    for (uint32_t i = 0; first && i < first->demands.count; i++) {
        hddl_literal_t need = first->demands.items[i].literal;
        hddl_term_t terms[HDDL_MAX_ARITY] = {0};
        bool shared = true;
        for (uint32_t t = 0; t < need.term_count; t++)
            shared &= (terms[t] = as_parameter(analysis->model, first->method, need.terms[t])) != NONE;
        need.terms = terms;
        shared = shared && !is_among(needs, &need);
        for (uint32_t m = 0; shared && m < task->methods.count; m++) {
            const method_summary_t *other = &analysis->methods[task->methods.items[m]];
            shared = other->useless || demands_at_once(analysis, other, need);
        }
        if (shared) BUMP_PUSH(analysis->bump, *needs, with_terms(analysis, need, terms));
    }
    return needs->count != count;
}

static void find_demands(hddl_analysis_t *analysis) {
    const hddl_model_t *model = analysis->model;
    for (uint32_t i = 0; i < model->tasks.count; i++)
        analysis->tasks[i].needs =
            with_ranges(analysis, &model->tasks.items[i].scope, &model->tasks.items[i].precondition);
    uint32_t **counts = BUMP_NEW(analysis->bump, uint32_t *, model->methods.count + 1);
    for (uint32_t m = 0; m <= model->methods.count; m++) {
        const hddl_method_t *method = analysis->methods[m].method;
        counts[m] = BUMP_NEW(analysis->bump, uint32_t, method->subtasks.count);
        demand_all(analysis, &analysis->methods[m], &method->scope, &method->precondition, 0);
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t m = 0; m <= model->methods.count; m++) demand_needs(analysis, &analysis->methods[m], counts[m]);
        for (uint32_t i = 0; i < model->tasks.count; i++) changed |= gather_needs(analysis, i);
    }
    demand_all(analysis, &analysis->methods[model->methods.count], &model->goal_scope, &model->goal,
               model->root.subtasks.count);
}

// ---- Claims

static bool uses_up(const hddl_analysis_t *analysis, const hddl_task_t *action, hddl_literal_t need) {
    if (need.test != HDDL_FACT || need.negated || need.for_all || analysis->predicates[need.symbol].is_added)
        return false;
    need.negated = true;
    return is_among(&action->effects, &need);
}

// Only after a compound subtask: without one in between, the action's own precondition is tested soon enough.
static void find_claims(hddl_analysis_t *analysis, method_summary_t *summary) {
    bool after_call = false;
    for (uint32_t at = 0; at < summary->method->subtasks.count; at++) {
        const hddl_call_t *subtask = &summary->method->subtasks.items[at];
        const hddl_task_t *task = &analysis->model->tasks.items[subtask->task];
        after_call |= !task->primitive;
        for (uint32_t i = 0; after_call && i < task->precondition.count; i++) {
            const hddl_literal_t *need = &task->precondition.items[i];
            if (!uses_up(analysis, task, *need)) continue;
            hddl_term_t terms[HDDL_MAX_ARITY] = {0};
            for (uint32_t t = 0; t < need->term_count; t++) terms[t] = hddl_passed(need->terms[t], subtask);
            BUMP_PUSH(analysis->bump, summary->claims, (claim_t){with_terms(analysis, *need, terms), at});
        }
    }
}

void hddl_analyze(hddl_analysis_t *analysis) {
    hddl_infer_sorts(analysis);
    find_changes(analysis);
    find_demands(analysis);
    for (uint32_t m = 0; m <= analysis->model->methods.count; m++) find_claims(analysis, &analysis->methods[m]);
}
