// The parts of the node protocol that are not inline.
#include "world/node.h"

void wits_halt_interrupted(think_t *think) {
    interruption_t interruption = think->interruption;
    uint32_t *shared = think->machine.frames + interruption.offset, *spare = think->spare_frames;
    think->interruption.node = NULL;
    // The old child is halted on its own frames, while those that the new one has written so far wait aside.
    for (uint32_t i = 0; i < interruption.words; i++) {
        uint32_t word = shared[i];
        shared[i] = spare[i];
        spare[i] = word;
    }
    halt_node(think, interruption.node);
    copy_words(shared, spare, interruption.words);
}

const uint32_t *wits_evaluate(think_t *think, const code_t *code) {
    if (code->traits & DRAWS_RANDOM) commit(think);
    if (code->traits & POLLED) tick_again(think);
    for (uint32_t i = 0; i < code->input_count; i++) think->signals.watched[code->inputs[i]] |= think->bit;
    return wits_run_instructions(&think->machine, code);
}

wits_outcome wits_start_first(think_t *think, const node_t *node) {
    return start_node(think, node + 1);
}

wits_outcome wits_tick_first(think_t *think, const node_t *node) {
    return tick_node(think, node + 1);
}

void wits_halt_first(think_t *think, const node_t *node) {
    halt_node(think, node + 1);
}

void wits_halt_chosen(think_t *think, const node_t *node) {
    uint32_t child = *frame_of(think, node);
    if (child) halt_node(think, node + child);
}

void wits_halt_nothing(think_t *think, const node_t *node) {
    (void)think;
    (void)node;
}

void wits_walk_running(const node_t *node, const uint32_t *frames, void (*visit)(void *context, const node_t *node),
                       void *context) {
    visit(context, node);
    if (node->runner->wraps) wits_walk_running(node + 1, frames, visit, context);
    for (uint32_t i = 0; i < node->info->field_count; i++) {
        const field_t *field = &node->info->fields[i];
        if (field->role == FIELD_CHILD && frames[field->offset])
            wits_walk_running(node + frames[field->offset], frames, visit, context);
    }
}
