// The ends of each ground task from each state, by trying every binding again and again until nothing is new.
#include "random_domain.h"

enum { OBJECTS = 3, MOST_ENDS = 48, MOST_QUESTIONS = 200, MOST_VARIABLES = 8 };

// Nine bits for each predicate.
typedef uint64_t bits_t;

typedef struct ends_t {
    bits_t states[MOST_ENDS];
    uint32_t count;
} ends_t;

typedef struct question_t {
    uint32_t task, arguments[2];
    bits_t state;
    ends_t ends;
} question_t;

typedef struct reference_t {
    const hddl_model_t *model;
    question_t questions[MOST_QUESTIONS];
    uint32_t count;
    bool grew, overflowed;
} reference_t;

static uint32_t value_of(hddl_term_t term, const uint32_t *values) {
    return hddl_is_variable(term) ? values[hddl_variable(term)] : term;
}

static bits_t bit_of(uint32_t predicate, const hddl_term_t *terms, uint32_t count, const uint32_t *values) {
    uint32_t at = 0;
    for (uint32_t i = 0; i < count; i++) at = at * OBJECTS + value_of(terms[i], values);
    return (bits_t)1 << (predicate * 9 + at);
}

static uint32_t count_bindings(uint64_t variables) {
    uint32_t count = 1;
    for (; variables; variables &= variables - 1) count *= OBJECTS;
    return count;
}

// Sets some variables to the digits of a number. False if one is not of its type.
static bool bind(const hddl_model_t *model, const hddl_scope_t *scope, uint64_t variables, uint32_t number,
                 uint32_t *values) {
    for (; variables; variables &= variables - 1, number /= OBJECTS) {
        uint32_t i = lowest_bit(variables);
        values[i] = number % OBJECTS;
        if (!hddl_has_object(&model->types.items[scope->variables.items[i].type], values[i])) return false;
    }
    return true;
}

static bool is_true(const hddl_model_t *model, const hddl_literal_t *literal, const uint32_t *values, bits_t state) {
    if (literal->test == HDDL_FACT) return state & bit_of(literal->symbol, literal->terms, literal->term_count, values);
    uint32_t first = value_of(literal->terms[0], values);
    return literal->test == HDDL_EQUALS ? first == value_of(literal->terms[1], values)
                                        : hddl_has_object(&model->types.items[literal->symbol], first);
}

static bool holds(const hddl_model_t *model, const hddl_scope_t *scope, const hddl_literals_t *condition,
                  uint32_t *values, bits_t state) {
    for (uint32_t i = 0; i < condition->count; i++) {
        const hddl_literal_t *literal = &condition->items[i];
        for (uint32_t number = count_bindings(literal->for_all); number--;)
            if (bind(model, scope, literal->for_all, number, values) &&
                is_true(model, literal, values, state) == literal->negated)
                return false;
    }
    return true;
}

static bool add_end(reference_t *reference, ends_t *ends, bits_t state) {
    for (uint32_t i = 0; i < ends->count; i++)
        if (ends->states[i] == state) return false;
    reference->overflowed |= ends->count == MOST_ENDS;
    if (!reference->overflowed) ends->states[ends->count++] = state;
    return true;
}

static void add_ends_of_action(reference_t *reference, const hddl_task_t *action, uint32_t *values, bits_t state,
                               ends_t *ends) {
    if (!holds(reference->model, &action->scope, &action->precondition, values, state)) return;
    bits_t added = 0, removed = 0;
    for (uint32_t i = 0; i < action->effects.count; i++) {
        const hddl_literal_t *effect = &action->effects.items[i];
        *(effect->negated ? &removed : &added) |= bit_of(effect->symbol, effect->terms, effect->term_count, values);
    }
    add_end(reference, ends, (state & ~removed) | added);
}

// Those known so far.
static void add_ends_of_call(reference_t *reference, const hddl_call_t *call, const uint32_t *values, bits_t state,
                             ends_t *ends) {
    const hddl_task_t *task = &reference->model->tasks.items[call->task];
    uint32_t arguments[MOST_VARIABLES] = {0};
    for (uint32_t i = 0; i < task->scope.parameter_count; i++) {
        arguments[i] = value_of(call->terms[i], values);
        if (!hddl_has_object(&reference->model->types.items[task->scope.variables.items[i].type], arguments[i])) return;
    }
    if (task->primitive) {
        add_ends_of_action(reference, task, arguments, state, ends);
        return;
    }
    for (uint32_t q = 0; q < reference->count; q++) {
        const question_t *known = &reference->questions[q];
        if (known->task != call->task || known->state != state ||
            memcmp(known->arguments, arguments, sizeof known->arguments) != 0)
            continue;
        for (uint32_t i = 0; i < known->ends.count; i++) add_end(reference, ends, known->ends.states[i]);
        return;
    }
    reference->grew = true;
    reference->overflowed |= reference->count == MOST_QUESTIONS;
    if (!reference->overflowed)
        reference->questions[reference->count++] =
            (question_t){.task = call->task, .arguments = {arguments[0], arguments[1]}, .state = state};
}

static void try_method(reference_t *reference, const hddl_method_t *method, question_t *question) {
    const hddl_model_t *model = reference->model;
    uint64_t parameters = (1u << method->scope.parameter_count) - 1;
    uint32_t arity = method->head.task == NONE ? 0 : model->tasks.items[method->head.task].scope.parameter_count;
    for (uint32_t number = count_bindings(parameters); number--;) {
        uint32_t values[MOST_VARIABLES] = {0};
        bool fits = bind(model, &method->scope, parameters, number, values);
        for (uint32_t i = 0; i < arity; i++) fits &= value_of(method->head.terms[i], values) == question->arguments[i];
        if (!fits || !holds(model, &method->scope, &method->precondition, values, question->state)) continue;
        ends_t ends = {{question->state}, 1};
        for (uint32_t i = 0; i < method->subtasks.count; i++) {
            ends_t after = {.count = 0};
            for (uint32_t e = 0; e < ends.count; e++)
                add_ends_of_call(reference, &method->subtasks.items[i], values, ends.states[e], &after);
            ends = after;
        }
        for (uint32_t e = 0; e < ends.count; e++)
            reference->grew |= add_end(reference, &question->ends, ends.states[e]);
    }
}

reference_verdict_t judge_by_brute_force(const hddl_model_t *model) {
    static reference_t reference;
    uint32_t values[MOST_VARIABLES] = {0};
    question_t root = {.task = NONE};
    for (uint32_t p = 0; p < model->predicates.count; p++) {
        const hddl_predicate_t *predicate = &model->predicates.items[p];
        for (uint32_t i = 0; i < predicate->fact_count; i++)
            root.state |= bit_of(p, predicate->arity ? predicate->facts.items + (size_t)i * predicate->arity : NULL,
                                 predicate->arity, values);
    }
    reference.model = model;
    reference.count = 0;
    reference.overflowed = false;
    do {
        reference.grew = false;
        try_method(&reference, &model->root, &root);
        for (uint32_t q = 0; q < reference.count && !reference.overflowed; q++) {
            const hddl_task_t *task = &model->tasks.items[reference.questions[q].task];
            for (uint32_t m = 0; m < task->methods.count; m++)
                try_method(&reference, &model->methods.items[task->methods.items[m]], &reference.questions[q]);
        }
        for (uint32_t e = 0; e < root.ends.count; e++)
            if (holds(model, &model->goal_scope, &model->goal, values, root.ends.states[e])) return HAS_PLAN;
    } while (reference.grew && !reference.overflowed);
    return reference.overflowed ? TOO_LARGE_TO_TELL : HAS_NO_PLAN;
}
