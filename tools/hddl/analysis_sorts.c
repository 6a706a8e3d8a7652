// Narrowing each variable to the objects that it can hold in a plan, and finding the methods that no plan can use.
#include "analysis.h"

static uint32_t *declared_sorts(hddl_analysis_t *analysis, const hddl_scope_t *scope) {
    uint32_t *sorts = BUMP_NEW(analysis->bump, uint32_t, scope->parameter_count);
    for (uint32_t i = 0; i < scope->parameter_count; i++)
        sorts[i] = analysis->type_sorts[scope->variables.items[i].type];
    return sorts;
}

static void draft_term(hddl_analysis_t *analysis, const uint32_t *sorts, hddl_term_t term) {
    if (hddl_is_variable(term))
        hddl_draft_sort(&analysis->sorts, sorts[hddl_variable(term)]);
    else
        hddl_draft_object(&analysis->sorts, term);
}

static void survey_facts(hddl_analysis_t *analysis, uint32_t index) {
    const hddl_predicate_t *predicate = &analysis->model->predicates.items[index];
    predicate_summary_t *summary = &analysis->predicates[index];
    summary->sorts = BUMP_NEW(analysis->bump, uint32_t, predicate->arity);
    summary->spread = BUMP_NEW(analysis->bump, uint32_t, predicate->arity);
    for (uint32_t column = 0; column < predicate->arity; column++) {
        for (uint32_t at = column; at < predicate->facts.count; at += predicate->arity)
            hddl_draft_object(&analysis->sorts, predicate->facts.items[at]);
        summary->sorts[column] = hddl_keep_draft(&analysis->sorts);
        summary->spread[column] = analysis->sorts.all.items[summary->sorts[column]].size;
    }
}

static void survey_effects(hddl_analysis_t *analysis, uint32_t task) {
    const hddl_literals_t *effects = &analysis->model->tasks.items[task].effects;
    for (uint32_t i = 0; i < effects->count; i++) {
        const hddl_literal_t *effect = &effects->items[i];
        predicate_summary_t *summary = &analysis->predicates[effect->symbol];
        summary->changes = true;
        summary->is_added |= !effect->negated;
        for (uint32_t column = 0; column < effect->term_count && !effect->negated; column++) {
            hddl_draft_sort(&analysis->sorts, summary->sorts[column]);
            draft_term(analysis, analysis->tasks[task].sorts, effect->terms[column]);
            summary->sorts[column] = hddl_keep_draft(&analysis->sorts);
        }
    }
}

// These give false if a term is left with no object.
static bool narrow(hddl_analysis_t *analysis, uint32_t *sorts, const hddl_term_t *terms, const uint32_t *to,
                   uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (hddl_is_variable(terms[i])) {
            uint32_t *sort = &sorts[hddl_variable(terms[i])];
            if ((*sort = hddl_meet(&analysis->sorts, *sort, to[i])) == EMPTY_SORT) return false;
        } else if (!hddl_is_of_sort(&analysis->sorts, to[i], terms[i])) {
            return false;
        }
    }
    return true;
}

static bool narrow_by_condition(hddl_analysis_t *analysis, uint32_t *sorts, const hddl_literals_t *condition) {
    for (uint32_t i = 0; i < condition->count; i++) {
        const hddl_literal_t *literal = &condition->items[i];
        if (literal->negated || literal->for_all || literal->test == HDDL_EQUALS) continue;
        const uint32_t *to = literal->test == HDDL_FACT ? analysis->predicates[literal->symbol].sorts
                                                        : &analysis->type_sorts[literal->symbol];
        if (!narrow(analysis, sorts, literal->terms, to, literal->term_count)) return false;
    }
    return true;
}

static bool narrow_by_call(hddl_analysis_t *analysis, uint32_t *sorts, const hddl_call_t *call) {
    const task_summary_t *task = &analysis->tasks[call->task];
    return task->cost != NONE &&
           narrow(analysis, sorts, call->terms, task->sorts, hddl_arity(analysis->model, call->task));
}

static bool narrow_method(hddl_analysis_t *analysis, method_summary_t *summary) {
    const hddl_method_t *method = summary->method;
    hddl_spend(analysis, method->subtasks.count + 1);
    for (uint32_t i = 0; i < method->scope.parameter_count; i++)
        if (summary->sorts[i] == EMPTY_SORT) return false;
    if (method->head.task != NONE && !narrow_by_call(analysis, summary->sorts, &method->head)) return false;
    for (uint32_t i = 0; i < method->subtasks.count; i++)
        if (!narrow_by_call(analysis, summary->sorts, &method->subtasks.items[i])) return false;
    return true;
}

// A parameter holds only what some method takes. True if that is news.
static bool narrow_task(hddl_analysis_t *analysis, uint32_t index) {
    const hddl_task_t *task = &analysis->model->tasks.items[index];
    bool changed = false;
    for (uint32_t i = 0; i < task->scope.parameter_count; i++) {
        for (uint32_t m = 0; m < task->methods.count; m++) {
            const method_summary_t *summary = &analysis->methods[task->methods.items[m]];
            if (!summary->useless) draft_term(analysis, summary->sorts, summary->method->head.terms[i]);
        }
        uint32_t sort = hddl_keep_draft(&analysis->sorts);
        changed |= sort != analysis->tasks[index].sorts[i];
        analysis->tasks[index].sorts[i] = sort;
    }
    return changed;
}

static uint32_t method_cost(const hddl_analysis_t *analysis, const hddl_method_t *method) {
    uint64_t cost = 1;
    for (uint32_t i = 0; i < method->subtasks.count; i++) {
        uint32_t more = analysis->tasks[method->subtasks.items[i].task].cost;
        if (more == NONE) return NONE;
        cost += more;
    }
    return (uint32_t)MIN(cost, UINT16_MAX);
}

static void find_costs(hddl_analysis_t *analysis) {
    const hddl_model_t *model = analysis->model;
    for (uint32_t i = 0; i < model->tasks.count; i++)
        if (!model->tasks.items[i].primitive) analysis->tasks[i].cost = NONE;
    for (bool changed = true; changed;) {
        changed = false;
        hddl_spend(analysis, model->methods.count);
        for (uint32_t i = 0; i < model->methods.count; i++) {
            const hddl_method_t *method = &model->methods.items[i];
            uint32_t cost = analysis->methods[i].useless ? NONE : method_cost(analysis, method);
            uint32_t *least = &analysis->tasks[method->head.task].cost;
            changed |= cost < *least;
            *least = MIN(*least, cost);
        }
    }
}

static void declare(hddl_analysis_t *analysis) {
    const hddl_model_t *model = analysis->model;
    hddl_begin_sorts(&analysis->sorts, analysis->bump, model->objects.count);
    analysis->type_sorts = BUMP_NEW(analysis->bump, uint32_t, model->types.count);
    for (uint32_t i = 0; i < model->types.count; i++) {
        copy_bytes(analysis->sorts.draft, model->types.items[i].members, analysis->sorts.words * sizeof(uint64_t));
        analysis->type_sorts[i] = hddl_keep_draft(&analysis->sorts);
    }
    analysis->predicates = BUMP_NEW(analysis->bump, predicate_summary_t, model->predicates.count);
    for (uint32_t i = 0; i < model->predicates.count; i++) survey_facts(analysis, i);
    analysis->tasks = BUMP_NEW(analysis->bump, task_summary_t, model->tasks.count);
    for (uint32_t i = 0; i < model->tasks.count; i++) {
        analysis->tasks[i].sorts = declared_sorts(analysis, &model->tasks.items[i].scope);
        survey_effects(analysis, i);
    }
    for (uint32_t i = 0; i < model->tasks.count; i++) {
        task_summary_t *task = &analysis->tasks[i];
        task->cost = narrow_by_condition(analysis, task->sorts, &model->tasks.items[i].precondition) ? 1 : NONE;
    }
    analysis->methods = BUMP_NEW(analysis->bump, method_summary_t, model->methods.count + 1);
    for (uint32_t i = 0; i <= model->methods.count; i++) {
        method_summary_t *summary = &analysis->methods[i];
        summary->method = i < model->methods.count ? &model->methods.items[i] : &model->root;
        summary->sorts = declared_sorts(analysis, &summary->method->scope);
        summary->useless = !narrow_by_condition(analysis, summary->sorts, &summary->method->precondition);
    }
}

void hddl_infer_sorts(hddl_analysis_t *analysis) {
    const hddl_model_t *model = analysis->model;
    declare(analysis);
    for (bool changed = true; changed;) {
        changed = false;
        find_costs(analysis);
        for (uint32_t i = 0; i <= model->methods.count; i++) {
            method_summary_t *summary = &analysis->methods[i];
            if (!summary->useless && !narrow_method(analysis, summary)) changed = summary->useless = true;
        }
        for (uint32_t i = 0; i < model->tasks.count; i++)
            if (!model->tasks.items[i].primitive) changed |= narrow_task(analysis, i);
    }
}
