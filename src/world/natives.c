// Calling the host's own conditions and actions.
#include "world/actions.h"

enum { STATE_WORDS = 2 };

// Of several, the step reports the first declared, whichever thread met it.
static wits_outcome misused(think_t *think, const action_t *action) {
    if (!think->misused || action->index < think->misused->index) think->misused = action;
    return WITS_FAILURE;
}

static wits_outcome call_native(think_t *think, const action_t *action, const uint32_t *arguments, wits_call *call) {
    call->size = sizeof *call;
    call->id = action->declared.id;
    call->argument_count = action->signature.count;
    call->arguments = think->values;
    call->agent = agent_handle(think->block, think->index);
    call->entity = think->block->seats[think->lane].entity;
    call->time = think->machine.now;
    wits_export_arguments(think->state, action, arguments, think->values);
    const binding_t *binding = &think->bindings[action->index];
    wits_outcome outcome = binding->function ? binding->function(binding->context, call) : WITS_FAILURE;
    bool allowed = outcome == WITS_SUCCESS || outcome == WITS_FAILURE || (outcome == WITS_RUNNING && !action->instant);
    return allowed || call->phase == WITS_PHASE_HALT ? outcome : misused(think, action);
}

void wits_ask_native(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    *result = call_native(think_of(machine), data, arguments, &(wits_call){.phase = WITS_PHASE_START}) == WITS_SUCCESS;
}

static wits_outcome take_result(think_t *think, const action_call_t *site, const wits_value *result) {
    uint32_t words[MAX_VALUE_WORDS];
    const type_t *type = site->action->declared.type;
    memset(words, 0, type->words * sizeof *words);
    if (result->type && wits_import_value(think->state, NULL, type, result, words, NULL))
        return misused(think, site->action);
    assign(think, site->target, words);
    return WITS_SUCCESS;
}

static wits_outcome run(think_t *think, const node_t *node, wits_phase phase, const uint32_t *arguments) {
    const action_call_t *site = node->data;
    uint32_t *frame = frame_of(think, node);
    wits_call call = {.phase = phase, .state = phase == WITS_PHASE_START ? 0 : load_wide(frame)};
    wits_outcome outcome = call_native(think, site->action, arguments, &call);
    if (phase == WITS_PHASE_HALT) return WITS_FAILURE;
    if (outcome == WITS_SUCCESS && site->target) return take_result(think, site, &call.result);
    if (outcome != WITS_RUNNING) return outcome;
    store_wide(frame, call.state);
    copy_words(frame + STATE_WORDS, arguments, site->action->argument_words);
    tick_again(think);
    return outcome;
}

static wits_outcome start_native(think_t *think, const node_t *node) {
    const action_call_t *site = node->data;
    commit(think);
    return run(think, node, WITS_PHASE_START, run_code(&think->machine, site->arguments));
}

static wits_outcome tick_native(think_t *think, const node_t *node) {
    return run(think, node, WITS_PHASE_TICK, frame_of(think, node) + STATE_WORDS);
}

static void halt_native(think_t *think, const node_t *node) {
    run(think, node, WITS_PHASE_HALT, frame_of(think, node) + STATE_WORDS);
}

const runner_t wits_native_runner = {.name = "action", start_native, tick_native, halt_native};
