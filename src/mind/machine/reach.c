// Finding the states that nothing leads to, and the transitions that can never be taken.
#include "mind/machine/sketch.h"

typedef ARRAY(sketched_state_t *) reached_t;

static const char *find_fault(const sketched_state_t *from, const transition_t *transition) {
    const uint32_t *truth = transition->when ? transition->when->code->constant : NULL;
    if (truth && !*truth) return "its condition is always false";
    if (transition->cause == CAUSE_SUCCESS && !from->can_succeed) return "the state's work never succeeds";
    if (transition->cause == CAUSE_FAILURE && !from->can_fail) return "the state's work never fails";
    if (transition->cause == CAUSE_END && !from->can_succeed && !from->can_fail) return "the state's work never ends";
    return NULL;
}

static void reach(bump_t *scratch, reached_t *reached, sketched_state_t *state) {
    for (; state && !state->is_reached; state = state->parent) {
        state->is_reached = true;
        BUMP_PUSH(scratch, *reached, state);
    }
}

// With its first state, and that one's, and so on.
static void open_state(bump_t *scratch, reached_t *reached, sketched_state_t *state) {
    for (; state; state = state->states.count ? state->states.items[0] : NULL) reach(scratch, reached, state);
}

void wits_find_unreachable(sketch_t *sketch) {
    bump_t *scratch = sketch->builder->checker->scratch;
    reached_t reached = {0};
    open_state(scratch, &reached, sketch->all.items[0]);
    for (uint32_t i = 0; i < reached.count; i++) {
        sketched_state_t *from = reached.items[i];
        if (from->parent && from->parent->state->recall == RECALL_STATE) open_state(scratch, &reached, from);
        for (uint32_t k = 0; k < from->transitions.count; k++) {
            const sketched_transition_t *transition = &from->transitions.items[k];
            const char *fault = transition->draft->outlook.unreachable = find_fault(from, transition->draft->node.data);
            if (!fault) open_state(scratch, &reached, transition->target);
        }
    }
    for (uint32_t i = 0; i < sketch->all.count; i++) {
        const sketched_state_t *state = sketch->all.items[i];
        if (!state->is_reached) state->draft->outlook.unreachable = "no transition that can be taken leads to it";
    }
}
