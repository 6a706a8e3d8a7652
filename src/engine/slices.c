// The public functions that set budgets and think rates, and bind jobs.
#include "world/slices/slices.h"

#include "base/float_mode.h"
#include "engine/engine.h"
#include "world/slices/job.h"

wits_status wits_set_budget(wits_world *world, const wits_budget *theirs) {
    STRICT_FLOATS(wits_status, wits_set_budget(world, theirs));
    wits_budget budget;
    wits_status status = check_idle(world);
    if (!status) status = wits_read_descriptor(&budget, sizeof budget, theirs, "wits_budget", &world->error);
    if (status) return status;
    if ((budget.work != 0) + (budget.microseconds != 0) + (budget.cut != NULL) > 1)
        return REFUSE(world, WITS_ERROR_ARGUMENT, "a budget has only one of `work`, `microseconds` and `cut`");
    if (budget.microseconds && !budget.clock)
        return REFUSE(world, WITS_ERROR_ARGUMENT, "a budget in microseconds needs a `clock`");
    if (budget.cut && !budget.cut->quota)
        return REFUSE(world, WITS_ERROR_ARGUMENT, "the cut is not of a step that had a clock; give that step's budget");
    slicing_t *slicing = &world->slicing;
    slicing->replayed = budget.cut ? *budget.cut : (wits_cut){0};
    budget.quota = budget.cut ? budget.cut->quota : budget.quota ? budget.quota : USUAL_QUOTA;
    if (budget.cut) budget.cut = &slicing->replayed;
    slicing->budget = budget;
    return WITS_OK;
}

wits_status wits_get_spent(const wits_world *world, wits_spent *spent) {
    STRICT_FLOATS(wits_status, wits_get_spent(world, spent));
    wits_status status = check_idle(world);
    return status ? status : wits_write_descriptor(spent, &world->slicing.spent, sizeof *spent);
}

static wits_status set_period(wits_world *world, wits_agent agent, wits_duration period, uint32_t row) {
    if (!block_of(&world->state, agent)) return wits_refuse_agent(world, agent);
    if (period < WITS_INHERIT_PERIOD || period > MAX_PERIOD)
        return REFUSE(world, WITS_ERROR_ARGUMENT, "row %u was skipped: a think period is from zero to an hour", row);
    return wits_set_period(&world->state, (uint32_t)agent, period) ? WITS_OK
                                                                   : REFUSE(world, WITS_ERROR_MEMORY, "out of memory");
}

wits_status wits_set_think_periods(wits_world *world, const wits_agent *agents, const wits_duration *periods,
                                   uint32_t count) {
    STRICT_FLOATS(wits_status, wits_set_think_periods(world, agents, periods, count));
    wits_status status = check_usable(world);
    if (status) return status;
    if (count && (!agents || !periods)) return REFUSE(world, WITS_ERROR_ARGUMENT, "the agents or the periods are null");
    for (uint32_t row = 0; row < count; row++) {
        wits_status refusal = set_period(world, agents[row], periods[row], row);
        if (refusal) status = refusal;
    }
    return status;
}

// Null if memory runs out.
static job_binding_t *binding_for(wits_world *world, wits_id id) {
    void **first = &world->parts[row_of(world->state.program, &wits_slices_system)];
    job_binding_t *binding = *first;
    while (binding && binding->id != id) binding = binding->next;
    if (binding) return binding;
    binding = NEW(&world->state.allocator, job_binding_t, 1);
    if (!binding) return NULL;
    *binding = (job_binding_t){id, .next = *first};
    *first = binding;
    return binding;
}

wits_status wits_bind_job(wits_world *world, wits_id id, wits_job_function *function, void *context) {
    STRICT_FLOATS(wits_status, wits_bind_job(world, id, function, context));
    wits_status status = check_idle(world);
    if (status) return status;
    const action_t *action = (const action_t *)wits_expect_id(world, id, KIND_BIT(WITS_KIND_ACTION), "a job");
    if (!action) return WITS_ERROR_ARGUMENT;
    if (!wits_is_job(world->state.program, action))
        return REFUSE(world, WITS_ERROR_ARGUMENT, "'%s' is not declared as a job", action->declared.name);
    if (!function) return REFUSE(world, WITS_ERROR_ARGUMENT, "the function for '%s' is null", action->declared.name);
    job_binding_t *binding = binding_for(world, id);
    if (!binding) return REFUSE(world, WITS_ERROR_MEMORY, "out of memory");
    binding->function = function;
    binding->context = context;
    return wits_bind(world, id, wits_job_stand_in, binding);
}
