// Cutting methods into pieces, and choosing where each variable is bound and each literal is tested.
//
// A variable is bound as late as it can be. One that is still open at a compound subtask is left to that subtask, which
// is therefore lowered once for each way that it is called.
#include "lower.h"

#include "base/hash.h"
#include "join.h"

// Past this many variants of a task, its callers bind all its arguments.
enum { MOST_VARIANTS = 32 };

// How an argument is passed.
typedef struct passing_t {
    uint32_t sort;     // that the callee is to choose from, or NONE if it is given
    uint32_t returned; // whether the caller wants to know the choice
} passing_t;

typedef struct variant_t {
    uint32_t task, lowered;
    const passing_t *passings;
} variant_t;

typedef struct lowering_t {
    hddl_analysis_t *analysis;
    bump_t *bump;
    ARRAY(plan_task_t) tasks;
    ARRAY(uint32_t) costs;
    ARRAY(variant_t) variants;
    map_t variants_by_passing;
    uint32_t *variant_counts;
    hddl_literals_t literals; // of the piece at hand
} lowering_t;

typedef ARRAY(hddl_term_t) terms_t;

// One method of one variant, as it is being cut.
typedef struct cutting_t {
    lowering_t *lowering;
    const method_summary_t *summary;
    const hddl_method_t *method;
    hddl_join_t join;
    terms_t results;
    uint32_t position;
    uint32_t *tested_at;    // for each demand, the last piece that tested it, or NONE
    bool *claimed;          // for each claim, whether a piece has made it
    hddl_literals_t claims; // that this piece makes
    bool *chosen;           // for each variable, whether this piece or its callee binds it in any case
    bool *live;             // for each variable, whether anything after this piece uses it
} cutting_t;

static uint32_t add_task(lowering_t *lowering, uint32_t argument_count, uint32_t most_branches, uint32_t cost) {
    plan_task_t task = {BUMP_NEW(lowering->bump, plan_branch_t, most_branches), 0, 1 + argument_count, NULL};
    BUMP_PUSH(lowering->bump, lowering->costs, cost);
    return BUMP_PUSH(lowering->bump, lowering->tasks, task);
}

static uint32_t find_variant(lowering_t *lowering, uint32_t task, const passing_t *passings) {
    const hddl_task_t *written = &lowering->analysis->model->tasks.items[task];
    uint32_t arity = written->scope.parameter_count, given = 0;
    uint64_t key = wits_hash_bytes(scramble(task), passings, arity * sizeof *passings);
    const variant_t *known = wits_map_get(&lowering->variants_by_passing, key);
    if (known) return known->lowered;
    for (uint32_t i = 0; i < arity; i++) given += passings[i].sort == NONE;
    variant_t variant = {task, add_task(lowering, given, written->methods.count, lowering->analysis->tasks[task].cost),
                         passings};
    wits_map_put(lowering->bump, &lowering->variants_by_passing, key,
                 wits_bump_copy(lowering->bump, &variant, 1, sizeof variant));
    BUMP_PUSH(lowering->bump, lowering->variants, variant);
    lowering->variant_counts[task]++;
    return variant.lowered;
}

// ---- What a piece tests and binds

static void mark(bool *marks, const hddl_term_t *terms, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (hddl_is_variable(terms[i])) marks[hddl_variable(terms[i])] = true;
}

static const hddl_call_t *subtask_at(const cutting_t *cutting) {
    return cutting->position < cutting->method->subtasks.count ? &cutting->method->subtasks.items[cutting->position]
                                                               : NULL;
}

static const hddl_task_t *task_of(const cutting_t *cutting, const hddl_call_t *call) {
    return &cutting->join.analysis->model->tasks.items[call->task];
}

// Whether the piece at hand returns.
static bool is_returning(const cutting_t *cutting) {
    const hddl_call_t *subtask = subtask_at(cutting);
    if (!subtask) return true;
    // The root has a piece for the goal.
    return task_of(cutting, subtask)->primitive && cutting->position + 1 == cutting->method->subtasks.count &&
           cutting->method->head.task != NONE;
}

// A rigid literal that is not yet tested is as good later, so one that would have to guess its variables waits.
static bool is_due(const cutting_t *cutting, uint32_t index) {
    const demand_t *demand = &cutting->summary->demands.items[index];
    const hddl_literal_t *literal = &demand->literal;
    if (demand->implied) return false;
    if (!hddl_is_rigid(cutting->join.analysis, literal)) return demand->at == cutting->position;
    bool binds = literal->test == HDDL_FACT && !literal->negated && !literal->for_all;
    return cutting->tested_at[index] == NONE && (is_returning(cutting) || (binds && demand->at == cutting->position));
}

// Whether a literal that is not due can prune here, at no cost in bindings.
static bool is_worth_testing(const cutting_t *cutting, uint32_t index) {
    const demand_t *demand = &cutting->summary->demands.items[index];
    const hddl_literal_t *literal = &demand->literal;
    hddl_analysis_t *analysis = cutting->join.analysis;
    uint32_t position = cutting->position;
    if (position < demand->from || (position > demand->at && (demand->implied || !hddl_is_rigid(analysis, literal))))
        return false;
    if (cutting->tested_at[index] != NONE)
        return hddl_may_achieve(analysis, cutting->join.sorts, &cutting->method->subtasks.items[position - 1], literal,
                                true);
    for (uint32_t i = 0; i < literal->term_count; i++)
        if (hddl_is_unbound(&cutting->join, literal->terms[i]) && !cutting->chosen[hddl_variable(literal->terms[i])])
            return false;
    return true;
}

static void take_demand(cutting_t *cutting, uint32_t index) {
    enum { MOST_COMPARED = 64 }; // testing one twice does no harm, and a goal may have thousands
    hddl_literals_t *literals = &cutting->lowering->literals;
    const hddl_literal_t *literal = &cutting->summary->demands.items[index].literal;
    cutting->tested_at[index] = cutting->position;
    for (uint32_t i = 0; i < MIN(literals->count, MOST_COMPARED); i++)
        if (hddl_is_same_literal(&literals->items[i], literal)) return;
    BUMP_PUSH(cutting->lowering->bump, *literals, *literal);
}

// With `binding`, the positive facts, which may bind what is chosen. Otherwise the rest too.
static void take_early_demands(cutting_t *cutting, bool binding) {
    for (uint32_t i = 0; i < cutting->summary->demands.count; i++) {
        const hddl_literal_t *literal = &cutting->summary->demands.items[i].literal;
        if (binding && (literal->test != HDDL_FACT || literal->negated || literal->for_all)) continue;
        if (cutting->tested_at[i] != cutting->position && is_worth_testing(cutting, i)) take_demand(cutting, i);
    }
}

static void mark_literals(cutting_t *cutting) {
    const hddl_literals_t *literals = &cutting->lowering->literals;
    for (uint32_t i = 0; i < literals->count; i++)
        mark(cutting->chosen, literals->items[i].terms, literals->items[i].term_count);
}

// The variables that the subtask cannot leave open.
static void mark_subtask(cutting_t *cutting, const hddl_call_t *subtask) {
    const hddl_task_t *task = task_of(cutting, subtask);
    for (uint32_t i = 0; i < task->effects.count; i++)
        for (uint32_t t = 0; t < task->effects.items[i].term_count; t++)
            mark(cutting->chosen, &(hddl_term_t){hddl_passed(task->effects.items[i].terms[t], subtask)}, 1);
    if (task->primitive) return;
    if (cutting->lowering->variant_counts[subtask->task] >= MOST_VARIANTS)
        mark(cutting->chosen, subtask->terms, task->scope.parameter_count);
    for (uint32_t i = 0; i < task->scope.parameter_count; i++)
        for (uint32_t j = 0; j < i; j++)
            if (subtask->terms[i] == subtask->terms[j]) mark(cutting->chosen, &subtask->terms[i], 1);
}

static void write_precondition(cutting_t *cutting) {
    const hddl_call_t *subtask = subtask_at(cutting);
    uint32_t variable_count = cutting->method->scope.parameter_count;
    hddl_spend(cutting->join.analysis, 1 + cutting->summary->demands.count);
    for (uint32_t i = 0; i < cutting->summary->demands.count; i++)
        if (is_due(cutting, i)) take_demand(cutting, i);

    // A later fact may bind what the callee would otherwise choose blindly. A later denial may not: it would only
    // guess.
    memset(cutting->chosen, 0, variable_count);
    mark_literals(cutting);
    if (is_returning(cutting)) mark(cutting->chosen, cutting->results.items, cutting->results.count);
    if (subtask) mark(cutting->chosen, subtask->terms, task_of(cutting, subtask)->scope.parameter_count);
    take_early_demands(cutting, true);

    memset(cutting->chosen, 0, variable_count);
    mark_literals(cutting);
    if (is_returning(cutting)) mark(cutting->chosen, cutting->results.items, cutting->results.count);
    if (subtask) mark_subtask(cutting, subtask);
    take_early_demands(cutting, false);

    hddl_join_literals(&cutting->join, &cutting->lowering->literals);
    for (uint32_t i = 0; i < variable_count; i++)
        if (cutting->chosen[i]) hddl_join_term(&cutting->join, HDDL_VARIABLE | i);
}

// An action makes all its claims in one piece, or none: two that turn out to be one fact must not refuse each other.
static void write_claims(cutting_t *cutting) {
    lowering_t *lowering = cutting->lowering;
    const claim_t *claims = cutting->summary->claims.items;
    cutting->claims.count = 0;
    for (uint32_t first = 0, end = 0; first < cutting->summary->claims.count; first = end) {
        bool ready = !cutting->claimed[first] && claims[first].at > cutting->position;
        for (; end < cutting->summary->claims.count && claims[end].at == claims[first].at; end++)
            for (uint32_t t = 0; t < claims[end].fact.term_count; t++)
                ready &= !hddl_is_unbound(&cutting->join, claims[end].fact.terms[t]);
        for (uint32_t i = first; ready && i < end; i++) {
            hddl_literal_t claim = claims[i].fact;
            claim.symbol = hddl_claims_relation(lowering->analysis->model, claim.symbol);
            BUMP_PUSH(lowering->bump, cutting->claims, claim);
            claim.negated = true;
            BUMP_PUSH(lowering->bump, lowering->literals, claim);
            cutting->claimed[i] = true;
        }
    }
    hddl_join_literals(&cutting->join, &lowering->literals);
}

// ---- What follows it

// Gives whether any literal is still to be tested.
static bool find_live(cutting_t *cutting) {
    const hddl_method_t *method = cutting->method;
    memset(cutting->live, 0, method->scope.parameter_count);
    mark(cutting->live, cutting->results.items, cutting->results.count);
    for (uint32_t i = cutting->position + 1; i < method->subtasks.count && method->scope.parameter_count; i++)
        mark(cutting->live, method->subtasks.items[i].terms,
             task_of(cutting, &method->subtasks.items[i])->scope.parameter_count);
    bool pending = false;
    for (uint32_t i = 0; i < cutting->summary->demands.count; i++) {
        const demand_t *demand = &cutting->summary->demands.items[i];
        if (demand->implied || (cutting->tested_at[i] != NONE && demand->at <= cutting->position)) continue;
        mark(cutting->live, demand->literal.terms, demand->literal.term_count);
        pending = true;
    }
    return pending;
}

static link_terms_t core_terms(const cutting_t *cutting, terms_t terms) {
    plan_term_t *items = BUMP_NEW(cutting->lowering->bump, plan_term_t, terms.count);
    for (uint32_t i = 0; i < terms.count; i++) items[i] = hddl_core_term(&cutting->join, terms.items[i]);
    return (link_terms_t){items, terms.count};
}

// Sets the link's callee and arguments, and gives the variables that come back.
static terms_t write_call(cutting_t *cutting, const hddl_call_t *subtask, plan_link_t *link) {
    bump_t *bump = cutting->lowering->bump;
    uint32_t arity = task_of(cutting, subtask)->scope.parameter_count;
    passing_t *passings = BUMP_NEW(bump, passing_t, arity);
    terms_t given = {0}, returned = {0};
    for (uint32_t i = 0; i < arity; i++) {
        hddl_term_t term = subtask->terms[i];
        if (hddl_is_unbound(&cutting->join, term)) {
            passings[i] = (passing_t){cutting->join.sorts[hddl_variable(term)], cutting->live[hddl_variable(term)]};
            if (passings[i].returned) BUMP_PUSH(bump, returned, term);
        } else {
            passings[i] = (passing_t){NONE, false};
            BUMP_PUSH(bump, given, term);
        }
    }
    link->callee = find_variant(cutting->lowering, subtask->task, passings);
    link->arguments = core_terms(cutting, given);
    return returned;
}

static bool is_same_list(terms_t a, terms_t b) {
    return a.count == b.count && (!a.count || !memcmp(a.items, b.items, a.count * sizeof *a.items));
}

static uint32_t cost_after(const cutting_t *cutting) {
    uint64_t cost = 0;
    for (uint32_t i = cutting->position + 1; i < cutting->method->subtasks.count; i++)
        cost += cutting->join.analysis->tasks[cutting->method->subtasks.items[i].task].cost;
    return (uint32_t)MIN(cost, INT32_MAX);
}

// Gives the arguments of the next piece, if there is one.
static terms_t write_link(cutting_t *cutting, plan_link_t *link, hddl_piece_t *piece) {
    terms_t carried = {0}, returned = {0};
    if ((piece->last = is_returning(cutting))) {
        link->carried = core_terms(cutting, cutting->results);
        return carried;
    }
    const hddl_call_t *subtask = subtask_at(cutting);
    bool pending = find_live(cutting);
    if (!task_of(cutting, subtask)->primitive) returned = write_call(cutting, subtask, link);

    // A last call returns straight to this method's caller, so a loop of n turns does not make n returns of each end.
    piece->last = link->callee != NONE && cutting->position + 1 == cutting->method->subtasks.count && !pending &&
                  is_same_list(returned, cutting->results);
    if (piece->last) {
        *link = (plan_link_t){.callee = NONE, .next = link->callee, .carried = link->arguments, .data = piece};
        return carried;
    }
    for (uint32_t i = 0; i < cutting->method->scope.parameter_count; i++)
        if (cutting->live[i] && cutting->join.words[i] != NONE)
            BUMP_PUSH(cutting->lowering->bump, carried, HDDL_VARIABLE | i);
    link->carried = core_terms(cutting, carried);
    for (uint32_t i = 0; i < returned.count; i++) BUMP_PUSH(cutting->lowering->bump, carried, returned.items[i]);
    link->cost_after = cost_after(cutting);
    link->next = add_task(cutting->lowering, carried.count, 1, link->cost_after);
    return carried;
}

// Its terms are those of `call`'s task, or the method's own if that is null.
static subtask_t core_effect(const cutting_t *cutting, const hddl_literal_t *effect, const hddl_call_t *call) {
    plan_term_t *terms = BUMP_NEW(cutting->lowering->bump, plan_term_t, effect->term_count);
    for (uint32_t t = 0; t < effect->term_count; t++)
        terms[t] = hddl_core_term(&cutting->join, call ? hddl_passed(effect->terms[t], call) : effect->terms[t]);
    return (subtask_t){effect->negated ? SUBTASK_REMOVE : SUBTASK_ADD, effect->symbol, terms, effect->term_count, NULL};
}

// The claims, the effects of an action, removals first, and then the link.
static void write_subtasks(const cutting_t *cutting, const plan_link_t *link, plan_branch_t *branch) {
    const hddl_call_t *call = subtask_at(cutting);
    hddl_literals_t effects = call ? task_of(cutting, call)->effects : (hddl_literals_t){0};
    subtask_t *subtasks = BUMP_NEW(cutting->lowering->bump, subtask_t, cutting->claims.count + effects.count + 1);
    for (uint32_t i = 0; i < cutting->claims.count; i++)
        subtasks[branch->subtask_count++] = core_effect(cutting, &cutting->claims.items[i], NULL);
    for (int adding = 0; adding < 2; adding++)
        for (uint32_t i = 0; i < effects.count; i++)
            if (effects.items[i].negated != adding)
                subtasks[branch->subtask_count++] = core_effect(cutting, &effects.items[i], call);
    subtasks[branch->subtask_count++] = (subtask_t){.kind = SUBTASK_CHOICE, .data = link};
    branch->subtasks = subtasks;
}

// ---- Methods

static void begin_piece(cutting_t *cutting) {
    cutting->join =
        (hddl_join_t){.analysis = cutting->join.analysis, .sorts = cutting->join.sorts, .words = cutting->join.words};
    for (uint32_t i = 0; i < cutting->method->scope.parameter_count; i++) cutting->join.words[i] = NONE;
    hddl_add_word(&cutting->join, NONE); // the table's
}

// False if the method does not fit the way that its task is called.
static bool take_head(cutting_t *cutting, const variant_t *variant) {
    hddl_analysis_t *analysis = cutting->join.analysis;
    const hddl_method_t *method = cutting->method;
    uint32_t arity = variant->task == NONE ? 0 : hddl_arity(analysis->model, variant->task);
    uint32_t *sorts =
        wits_bump_copy(analysis->bump, cutting->summary->sorts, method->scope.parameter_count, sizeof *sorts);
    for (uint32_t i = 0; i < arity; i++) {
        passing_t passing = variant->passings[i];
        hddl_term_t term = method->head.terms[i];
        if (passing.sort == NONE) continue;
        if (passing.returned) BUMP_PUSH(analysis->bump, cutting->results, term);
        if (hddl_is_variable(term)) {
            uint32_t *sort = &sorts[hddl_variable(term)];
            if ((*sort = hddl_meet(&analysis->sorts, *sort, passing.sort)) == EMPTY_SORT) return false;
        } else if (!hddl_is_of_sort(&analysis->sorts, passing.sort, term)) {
            return false;
        }
    }
    cutting->join.sorts = sorts;
    begin_piece(cutting);
    for (uint32_t i = 0; i < arity; i++)
        if (variant->passings[i].sort == NONE)
            hddl_join_argument(&cutting->join, method->head.terms[i], analysis->tasks[variant->task].sorts[i]);
    return true;
}

static void lower_method(lowering_t *lowering, const variant_t *variant, const method_summary_t *summary) {
    if (summary->useless) return;
    bump_t *bump = lowering->bump;
    uint32_t variable_count = summary->method->scope.parameter_count;
    cutting_t cutting = {
        .lowering = lowering,
        .summary = summary,
        .method = summary->method,
        .join = {.analysis = lowering->analysis, .words = BUMP_NEW(bump, uint32_t, variable_count)},
        .tested_at = BUMP_NEW(bump, uint32_t, summary->demands.count),
        .claimed = BUMP_NEW(bump, bool, summary->claims.count),
        .chosen = BUMP_NEW(bump, bool, variable_count),
        .live = BUMP_NEW(bump, bool, variable_count),
    };
    for (uint32_t i = 0; i < summary->demands.count; i++) cutting.tested_at[i] = NONE;
    if (!take_head(&cutting, variant)) return;
    for (uint32_t task = variant->lowered;; cutting.position++) {
        write_precondition(&cutting);
        write_claims(&cutting);
        const hddl_join_t *join = &cutting.join;
        hddl_piece_t *piece = BUMP_NEW(bump, hddl_piece_t, 1);
        *piece = (hddl_piece_t){summary->method,    join->sorts,        cutting.position,
                                join->owners.items, join->owners.count, false};
        plan_link_t *link = BUMP_NEW(bump, plan_link_t, 1);
        *link = (plan_link_t){.callee = NONE, .next = NONE, .data = piece};
        terms_t carried = write_link(&cutting, link, piece);

        plan_branch_t *branch = &lowering->tasks.items[task].branches[lowering->tasks.items[task].branch_count++];
        branch->precondition = (precondition_t){.conjuncts = join->conjuncts.items,
                                                .conjunct_count = join->conjuncts.count,
                                                .variable_words = join->owners.count};
        write_subtasks(&cutting, link, branch);
        if (piece->last) return;

        task = link->next;
        begin_piece(&cutting);
        for (uint32_t i = 0; i < carried.count; i++) hddl_add_word(&cutting.join, hddl_variable(carried.items[i]));
    }
}

// ---- The domain

static uint32_t add_driver(lowering_t *lowering) {
    uint32_t driver = add_task(lowering, 0, 1, 0);
    plan_task_t *task = &lowering->tasks.items[driver];
    task->argument_words = 0;
    task->branch_count = task->branches->subtask_count = 1;
    task->branches->subtasks = wits_bump_copy(lowering->bump, &LOOPS_DRIVER, 1, sizeof(subtask_t));
    return driver;
}

hddl_lowered_t hddl_lower(hddl_analysis_t *analysis) {
    const hddl_model_t *model = analysis->model;
    lowering_t lowering = {.analysis = analysis, .bump = analysis->bump};
    lowering.variant_counts = BUMP_NEW(lowering.bump, uint32_t, model->tasks.count);
    hddl_lowered_t lowered = {.driver = add_driver(&lowering)};
    lowered.root = add_task(&lowering, 0, 1, 0);
    lower_method(&lowering, &(variant_t){NONE, lowered.root, NULL}, &analysis->methods[model->methods.count]);
    for (uint32_t i = 0; i < lowering.variants.count; i++) {
        variant_t variant = lowering.variants.items[i];
        const hddl_task_t *task = &model->tasks.items[variant.task];
        for (uint32_t m = 0; m < task->methods.count; m++)
            lower_method(&lowering, &variant, &analysis->methods[task->methods.items[m]]);
    }
    lowered.domain.tasks = lowering.tasks.items;
    lowered.domain.task_count = lowering.tasks.count;
    lowered.costs = lowering.costs.items;
    hddl_lower_facts(analysis, &lowered);
    wits_prepare_domain(lowering.bump, &lowered.domain);
    return lowered;
}
