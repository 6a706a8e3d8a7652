// Swapping a handler from a rule.
//
//   swap HANDLER to CHOICE    swap HANDLER back
#include "mind/morph/morphing.h"

typedef struct swap_t {
    const variable_t *parameter;
    const code_t *choice; // null for the character's
} swap_t;

static wits_outcome swap(think_t *think, const node_t *node) {
    const swap_t *swap = node->data;
    commit(think);
    uint32_t choice = swap->choice ? *run_code(&think->machine, swap->choice) : 0;
    // For any parameter but the think rate, this writes only the agent. It also wakes it for the next step, when a
    // choice that this tick has already passed is halted.
    think->out_of_memory |=
        !wits_tune((state_t *)think->state, think->block, think->lane, swap->parameter, swap->choice ? &choice : NULL);
    wits_reread_parameters(think);
    return WITS_SUCCESS;
}

static const runner_t swap_runner = {.name = "swap", swap, NULL, NULL};

static draft_t *build_swap(builder_t *builder, phrase_t *phrase) {
    swap_t swap = {wits_check_handler(builder->checker, wits_take_name(phrase, "the name of a handler")), NULL};
    phrase->failed |= !swap.parameter;
    if (wits_take_either(phrase, "to", "back") && swap.parameter)
        swap.choice = wits_take_code(builder, phrase, swap.parameter->declared.type, "one of its choices");
    draft_t *draft = wits_draft(builder, &swap_runner, KEEP(builder, swap));
    draft->outlook.never_fails = true;
    return draft;
}

const node_kind_t wits_swap_kind = {"swap", build_swap};
