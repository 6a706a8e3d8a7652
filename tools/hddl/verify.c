// Checking a plan: its decomposition is walked from left to right, and each action applied as it is reached.
#include "verify.h"

#include "verifier.h"

typedef struct verifier_t {
    scanner_t *in;
    const hddl_model_t *model;
    listing_t listing;
    situation_t situation;
    uint32_t *values;
    uint32_t actions_done;
} verifier_t;

static void forget_values(verifier_t *verifier, const hddl_scope_t *scope) {
    for (uint32_t i = 0; i < scope->variables.count; i++) verifier->values[i] = NONE;
}

static const char *spell_entry(const verifier_t *verifier, const entry_t *entry) {
    const hddl_task_t *task = &verifier->model->tasks.items[entry->task];
    return hddl_spell(&verifier->situation, task->name, entry->objects, task->scope.parameter_count, NULL,
                      verifier->values);
}

static const char *spell_call(const verifier_t *verifier, const hddl_method_t *method, hddl_call_t call) {
    const hddl_task_t *task = &verifier->model->tasks.items[call.task];
    return hddl_spell(&verifier->situation, task->name, call.terms, task->scope.parameter_count, &method->scope,
                      verifier->values);
}

static const char *spell_method(const verifier_t *verifier, const hddl_method_t *method) {
    return method->name ? wits_bump_format(verifier->in->bump, "'%s'", method->name) : "the problem";
}

// Gives the method's variables the entry's objects. False if they have other values already, or it is another task.
static bool unify(verifier_t *verifier, const hddl_method_t *method, hddl_call_t call, const entry_t *entry) {
    if (call.task != entry->task) return false;
    for (uint32_t i = 0; i < verifier->model->tasks.items[call.task].scope.parameter_count; i++) {
        uint32_t wanted = call.terms[i], object = entry->objects[i];
        if (hddl_is_variable(wanted)) {
            const hddl_variable_t *variable = &method->scope.variables.items[hddl_variable(wanted)];
            const hddl_type_t *type = &verifier->model->types.items[variable->type];
            uint32_t *value = &verifier->values[hddl_variable(wanted)];
            if (*value == NONE && !hddl_has_object(type, object))
                hddl_fail(verifier->in, entry->name, "type", "%s of %s is of type %s, and %s is not", variable->name,
                          spell_method(verifier, method), type->name, verifier->model->objects.items[object]);
            if (*value == NONE) *value = object;
            wanted = *value;
        }
        if (wanted != object) return false;
    }
    return true;
}

static const char *moment(const verifier_t *verifier) {
    if (!verifier->actions_done) return "at the start";
    return wits_bump_format(verifier->in->bump, "after the action on line %u",
                            verifier->listing.entries.items[verifier->actions_done - 1].id.line);
}

static void check_decomposition(verifier_t *verifier, const entry_t *entry, const hddl_method_t *method) {
    const scanner_t *in = verifier->in;
    forget_values(verifier, &method->scope);
    if (method->name && !unify(verifier, method, method->head, entry))
        hddl_fail(in, entry->name, "decomposition", "'%s' is a method for %s, not for %s", method->name,
                  spell_call(verifier, method, method->head), spell_entry(verifier, entry));
    if (entry->child_count != method->subtasks.count)
        hddl_fail(in, entry->name, "decomposition", "%s has %u subtask%s, not %u", spell_method(verifier, method),
                  method->subtasks.count, method->subtasks.count == 1 ? "" : "s", entry->child_count);
    for (uint32_t i = 0; i < entry->child_count; i++) {
        const entry_t *child = entry->children[i];
        if (child->task == NONE) hddl_fail(in, child->name, "decomposition", "'__top' must be the only root");
        if (!unify(verifier, method, method->subtasks.items[i], child))
            hddl_fail(in, entry->name, "decomposition", "subtask %u of %s is %s, but %.*s, on line %u, is %s", i + 1,
                      spell_method(verifier, method), spell_call(verifier, method, method->subtasks.items[i]),
                      SPELLED(child->id), child->id.line, spell_entry(verifier, child));
    }
    const char *obstacle = hddl_obstacle(&verifier->situation, &method->scope, method->precondition, verifier->values);
    if (obstacle)
        hddl_fail(in, entry->name, "precondition", "the condition of %s does not hold %s: %s",
                  spell_method(verifier, method), moment(verifier), obstacle);
}

static void check_action(verifier_t *verifier, const entry_t *entry) {
    const entry_t *listed = &verifier->listing.entries.items[verifier->actions_done];
    if (listed != entry)
        hddl_fail(verifier->in, listed->id, "order", "the decomposition puts %.*s, of line %u, before this action",
                  SPELLED(entry->id), entry->id.line);
    const hddl_task_t *action = &verifier->model->tasks.items[entry->task];
    copy_bytes(verifier->values, entry->objects, action->scope.parameter_count * sizeof *entry->objects);
    const char *obstacle = hddl_obstacle(&verifier->situation, &action->scope, action->precondition, verifier->values);
    if (obstacle)
        hddl_fail(verifier->in, entry->name, "precondition", "'%s' cannot be done here: %s", action->name, obstacle);
    hddl_apply_effects(&verifier->situation, action, entry->objects);
    verifier->actions_done++;
}

// The entries under the root, with it, in preorder. As none has two parents, this ends, and meets none twice.
static const entry_t **walk(const verifier_t *verifier, uint32_t *count) {
    const listing_t *listing = &verifier->listing;
    bump_t *bump = verifier->in->bump;
    const entry_t **order = BUMP_NEW(bump, const entry_t *, listing->entries.count);
    const entry_t **stack = BUMP_NEW(bump, const entry_t *, listing->entries.count);
    bool *reached = BUMP_NEW(bump, bool, listing->entries.count);
    reached[listing->action_count] = true;
    stack[0] = listing->root;
    for (uint32_t depth = 1; depth;) {
        const entry_t *entry = order[(*count)++] = stack[--depth];
        reached[entry - listing->entries.items] = true;
        for (uint32_t i = entry->child_count; i--;) stack[depth++] = entry->children[i];
    }
    // The top of a stray tree says the most. A ring has no top.
    for (int rings = 0; rings < 2; rings++) {
        for (uint32_t i = 0; i < listing->entries.count; i++) {
            const entry_t *entry = &listing->entries.items[i];
            if (!reached[i] && (rings || !entry->parent))
                hddl_fail(verifier->in, entry->id, "unused", "nothing leads from the 'root' line to %.*s",
                          SPELLED(entry->id));
        }
    }
    return order;
}

static hddl_tally_t check_plan(scanner_t in, const hddl_model_t *model, hddl_file_t plan) {
    hddl_open(&in, plan);
    verifier_t verifier = {&in, model, .listing = hddl_read_listing(&in, model)};
    verifier.situation = hddl_initial_situation(in.bump, model);
    verifier.values = BUMP_NEW(in.bump, uint32_t, HDDL_MAX_ROOT_VARIABLES);
    uint32_t count = 0;
    const entry_t **order = walk(&verifier, &count);
    check_decomposition(&verifier, order[0], &model->root);
    for (uint32_t i = 1; i < count; i++) {
        if (order[i]->method == NONE)
            check_action(&verifier, order[i]);
        else
            check_decomposition(&verifier, order[i], &model->methods.items[order[i]->method]);
    }
    const char *obstacle = hddl_obstacle(&verifier.situation, &model->goal_scope, model->goal, verifier.values);
    if (obstacle)
        hddl_fail(&in, verifier.listing.entries.items[verifier.listing.action_count].id, "goal",
                  "the actions end without reaching the goal: %s", obstacle);
    return (hddl_tally_t){verifier.actions_done, count - 1 - verifier.actions_done};
}

bool hddl_verify(bump_t *bump, const hddl_model_t *model, hddl_file_t plan, hddl_tally_t *tally, hddl_error_t *error) {
    jmp_buf failed;
    if (setjmp(failed)) return false;
    *tally = check_plan((scanner_t){.bump = bump, .error = error, .failed = &failed}, model, plan);
    return true;
}
