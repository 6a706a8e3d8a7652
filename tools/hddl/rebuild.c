// Putting the pieces of a plan together again as methods, and giving objects to the variables that nothing bound.
#include "lower.h"

// A method that has begun and not ended.
typedef struct open_method_t {
    const hddl_piece_t *piece; // its latest
    uint32_t node;             // NONE for the root
    uint32_t values;           // where its variables begin
} open_method_t;

typedef struct rebuilding_t {
    const hddl_analysis_t *analysis;
    const wits_allocator *allocator;
    hddl_plan_t *plan;
    ARRAY(open_method_t) open;
    plan_words_t values; // NONE where nothing has bound one
} rebuilding_t;

static bool add_node(rebuilding_t *rebuilding, uint32_t task, uint32_t method) {
    hddl_plan_t *plan = rebuilding->plan;
    uint32_t at = plan->arguments.count, arity = hddl_arity(rebuilding->analysis->model, task);
    if (!ARRAY_RESERVE(rebuilding->allocator, plan->arguments, (size_t)at + arity + 1)) return false;
    plan->arguments.count += arity;
    return ARRAY_PUSH(rebuilding->allocator, plan->nodes, (hddl_node_t){task, method, at, plan->nodes.count + 1});
}

static bool begin_method(rebuilding_t *rebuilding, const hddl_piece_t *piece) {
    const hddl_method_t *method = piece->method;
    bool is_root = method->head.task == NONE;
    open_method_t open = {piece, is_root ? NONE : rebuilding->plan->nodes.count, rebuilding->values.count};
    if (!ARRAY_RESERVE(rebuilding->allocator, rebuilding->values,
                       (size_t)open.values + method->scope.parameter_count + 1))
        return false;
    for (uint32_t i = 0; i < method->scope.parameter_count; i++)
        rebuilding->values.items[rebuilding->values.count++] = NONE;
    return ARRAY_PUSH(rebuilding->allocator, rebuilding->open, open) &&
           (is_root ||
            add_node(rebuilding, method->head.task, (uint32_t)(method - rebuilding->analysis->model->methods.items)));
}

static const uint32_t *write_arguments(rebuilding_t *rebuilding, uint32_t node, const hddl_call_t *call,
                                       const uint32_t *values) {
    uint32_t *arguments = rebuilding->plan->arguments.items + rebuilding->plan->nodes.items[node].arguments;
    for (uint32_t i = 0; i < hddl_arity(rebuilding->analysis->model, call->task); i++)
        arguments[i] = hddl_is_variable(call->terms[i]) ? values[hddl_variable(call->terms[i])] : call->terms[i];
    return arguments;
}

static void end_method(rebuilding_t *rebuilding) {
    open_method_t open = rebuilding->open.items[--rebuilding->open.count];
    const hddl_method_t *method = open.piece->method;
    hddl_node_t *nodes = rebuilding->plan->nodes.items;
    uint32_t *values = rebuilding->values.items + open.values;
    rebuilding->values.count = open.values;
    for (uint32_t i = 0; i < method->scope.parameter_count; i++)
        if (values[i] == NONE) values[i] = rebuilding->analysis->sorts.all.items[open.piece->sorts[i]].first;
    for (uint32_t i = 0, child = open.node == NONE ? 0 : open.node + 1; i < method->subtasks.count;
         i++, child = nodes[child].end)
        write_arguments(rebuilding, child, &method->subtasks.items[i], values);
    if (open.node == NONE) return;

    nodes[open.node].end = rebuilding->plan->nodes.count;
    const uint32_t *arguments = write_arguments(rebuilding, open.node, &method->head, values);
    const open_method_t *parent = &rebuilding->open.items[rebuilding->open.count - 1];
    const hddl_term_t *terms = parent->piece->method->subtasks.items[parent->piece->position].terms;
    for (uint32_t i = 0; i < hddl_arity(rebuilding->analysis->model, method->head.task); i++)
        if (hddl_is_variable(terms[i]))
            rebuilding->values.items[parent->values + hddl_variable(terms[i])] = arguments[i];
}

static bool take_piece(rebuilding_t *rebuilding, const hddl_piece_t *piece, const uint32_t *words) {
    if ((!piece->position || !rebuilding->open.count) && !begin_method(rebuilding, piece)) return false;
    open_method_t *open = &rebuilding->open.items[rebuilding->open.count - 1];
    open->piece = piece;
    for (uint32_t i = 0; i < piece->word_count; i++)
        if (piece->owners[i] != NONE) rebuilding->values.items[open->values + piece->owners[i]] = words[i];
    if (piece->position < piece->method->subtasks.count) {
        uint32_t task = piece->method->subtasks.items[piece->position].task;
        if (!rebuilding->analysis->model->tasks.items[task].primitive) return true;
        if (!add_node(rebuilding, task, NONE)) return false;
    }
    while (rebuilding->open.count && rebuilding->open.items[rebuilding->open.count - 1].piece->last)
        end_method(rebuilding);
    return true;
}

static hddl_outcome_t take_steps(rebuilding_t *rebuilding, const loops_t *loops, loop_trace_t *trace) {
    enum { STEPS_BETWEEN_CLOCKS = 1 << 14 };
    for (uint64_t count = 1;; count++) {
        const loop_step_t *step = NULL;
        plan_result_t result = wits_trace_loops(loops, trace, &step);
        if (result == PLAN_NONE) return HDDL_SOLVED;
        if (result != PLAN_FOUND || !take_piece(rebuilding, step->link->data, loops->variables.items + step->variables))
            return HDDL_OUT_OF_MEMORY;
        if (count % STEPS_BETWEEN_CLOCKS == 0 && hddl_is_late(rebuilding->analysis->limits)) return HDDL_OUT_OF_TIME;
    }
}

hddl_outcome_t hddl_rebuild(const hddl_analysis_t *analysis, const loops_t *loops, hddl_plan_t *plan) {
    const wits_allocator *allocator = analysis->limits->allocator;
    rebuilding_t rebuilding = {.analysis = analysis, .allocator = allocator, .plan = plan};
    loop_trace_t trace = {.begun = false};
    hddl_outcome_t outcome = take_steps(&rebuilding, loops, &trace);
    ARRAY_FREE(allocator, trace.ahead);
    ARRAY_FREE(allocator, rebuilding.open);
    ARRAY_FREE(allocator, rebuilding.values);
    return outcome;
}
