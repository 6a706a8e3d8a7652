// A thread's scratch for planning missions, and the bindings that are found in it.
#include "team/missions/sketch.h"

enum { CONJUNCTS_PER_UNIT_OF_WORK = 16 };

static void free_sketch(const wits_allocator *allocator, mission_sketch_t *sketch) {
    ARRAY_FREE(allocator, sketch->tasks);
    ARRAY_FREE(allocator, sketch->values);
    ARRAY_FREE(allocator, sketch->board);
}

static void release(const wits_allocator *allocator, void *scratch) {
    drafting_t *drafting = scratch;
    free_sketch(allocator, &drafting->base);
    free_sketch(allocator, &drafting->trial);
    ARRAY_FREE(allocator, drafting->notes);
    ARRAY_FREE(allocator, drafting->choices);
    ARRAY_FREE(allocator, drafting->turns);
    ARRAY_FREE(allocator, drafting->path);
    ARRAY_FREE(allocator, drafting->free_at);
    ARRAY_FREE(allocator, drafting->marks);
    ARRAY_FREE(allocator, drafting->most_preference);
    ARRAY_FREE(allocator, drafting->tape);
    ARRAY_FREE(allocator, drafting->queue);
}

static const scratch_kind_t kind = {sizeof(drafting_t), release};

// Code that reads traits runs only where the scratch has been made.
const uint32_t *wits_board_at_hand(think_t *think) {
    return ((const drafting_t *)wits_scratch_of(think, &kind))->board;
}

drafting_t *wits_drafting_of(think_t *think) {
    drafting_t *drafting = wits_scratch_of(think, &kind);
    if (!drafting) return NULL;
    drafting->think = think;
    drafting->doctrine = doctrine_of(think->state->program);
    drafting->allocator = &think->state->allocator;
    drafting->has_failed = drafting->is_cut = false;
    drafting->playing = NULL;
    drafting->work = 0;
    return drafting;
}

bool wits_append_words(drafting_t *drafting, words_t *array, const uint32_t *words, uint32_t count) {
    if (!MAKE_ROOM(drafting, *array, (size_t)array->count + count + 1)) return false;
    copy_bytes(array->items + array->count, words, count * sizeof *words);
    array->count += count;
    return true;
}

bool wits_copy_sketch(drafting_t *drafting, mission_sketch_t *to, const mission_sketch_t *from) {
    if (!MAKE_ROOM(drafting, to->tasks, from->tasks.count)) return false;
    copy_bytes(to->tasks.items, from->tasks.items, from->tasks.count * sizeof *from->tasks.items);
    to->tasks.count = from->tasks.count;
    to->values.count = to->board.count = 0;
    to->toll = from->toll;
    to->cursor = from->cursor;
    to->needed = from->needed;
    to->reach = from->reach;
    return wits_append_words(drafting, &to->values, from->values.items, from->values.count) &&
           wits_append_words(drafting, &to->board, from->board.items, from->board.count);
}

uint32_t wits_find_choices(drafting_t *drafting, uint32_t *board, const choice_clause_t *clause, plan_words_t *found,
                           uint32_t *unmet) {
    think_t *think = drafting->think;
    const precondition_t *precondition = &clause->bindings->precondition;
    uint32_t *frames = think->machine.frames;
    harvest_t harvest;
    found->count = 0;
    drafting->board = think->machine.frames = board;
    bool is_whole = wits_collect_bindings(think, clause->bindings, clause->keep, found, &harvest);
    think->machine.frames = frames;
    drafting->has_failed |= think->out_of_memory;
    drafting->work += harvest.query_work + harvest.work / CONJUNCTS_PER_UNIT_OF_WORK;
    for (*unmet = 0; *unmet < precondition->conjunct_count && failure_of(precondition, *unmet) != harvest.failure;)
        ++*unmet;
    return is_whole && harvest.count <= MAX_CHOICES ? harvest.count : NONE;
}
