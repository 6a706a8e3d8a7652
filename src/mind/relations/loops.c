// Running a block for each binding, or for one.
//
//   for each SOURCES [by NUMBER] [where CONDITION] { INSTANT STATEMENTS }
//   for first SOURCES [where CONDITION] { STATEMENTS }
//   for best SOURCES by NUMBER [where CONDITION] { STATEMENTS }
#include "mind/members/members.h"
#include "mind/relations/relations.h"
#include "world/slices/job.h"

static void release(const wits_allocator *allocator, void *scratch) {
    ARRAY_FREE(allocator, *(plan_words_t *)scratch);
}

static const scratch_kind_t pending_kind = {sizeof(plan_words_t), release};

plan_words_t *wits_pending_bindings(think_t *think) {
    return wits_scratch_of(think, &pending_kind);
}

void wits_take_up_binding(think_t *think, const bindings_t *bindings, const uint32_t *found, uint32_t index) {
    uint32_t words = bindings->precondition.variable_words - bindings->given_words;
    copy_words(think->machine.frames + bindings->given_words, found + (size_t)index * words, words);
}

// A loop that has run a query is never slept through, so that much of its work can be counted.
static void account_for(think_t *think, const node_t *node, const harvest_t *harvest) {
    count_job_work(think, harvest->query_work);
    wits_explain_harvest(think, node, harvest);
}

// All are found before the block first runs, so what it changes does not disturb the loop.
static wits_outcome run_for_each(think_t *think, const node_t *node) {
    plan_words_t *pending = wits_pending_bindings(think);
    if (!pending) return WITS_FAILURE;
    uint32_t first = pending->count;
    harvest_t harvest;
    bool is_whole = wits_collect_bindings(think, node->data, UINT32_MAX, pending, &harvest);
    account_for(think, node, &harvest);
    for (uint32_t i = 0; is_whole && i < harvest.count; i++) {
        wits_take_up_binding(think, node->data, pending->items + first, i);
        if (start_node(think, node + 1) == WITS_RUNNING) halt_node(think, node + 1);
    }
    pending->count = first;
    return is_whole ? WITS_SUCCESS : WITS_FAILURE;
}

static wits_outcome start_for_one(think_t *think, const node_t *node) {
    plan_words_t *pending = wits_pending_bindings(think);
    if (!pending) return WITS_FAILURE;
    uint32_t first = pending->count;
    harvest_t harvest;
    wits_collect_bindings(think, node->data, 1, pending, &harvest);
    pending->count = first;
    account_for(think, node, &harvest);
    if (!harvest.count) return WITS_FAILURE;
    wits_take_up_binding(think, node->data, pending->items + first, 0);
    return start_node(think, node + 1);
}

static const runner_t each_runner = {.name = "for each binding", run_for_each, NULL, NULL};
static const runner_t one_runner = {
    .name = "for one binding", start_for_one, wits_tick_first, wits_halt_first, .wraps = true};

// ---- Building

bindings_t *wits_read_loop(compiler_t *compiler, phrase_t *phrase, loop_kind_t kind, uint32_t given_words) {
    const term_t *keyword = phrase->last;
    bindings_t *bindings = wits_read_sources(compiler, phrase, given_words);
    if (kind == LOOP_BEST && !bindings->is_sorted && !phrase->failed)
        wits_report(phrase->reporter, keyword->span, E_SYNTAX,
                    "say what makes one best, with 'by NUMBER' after the sources");
    if (kind == LOOP_FIRST && bindings->is_sorted)
        wits_report(phrase->reporter, keyword->span, E_SYNTAX, "with 'by', write 'for best'");
    wits_prepare_precondition(compiler->checker.keep, &bindings->precondition, relating_of(compiler->program)->shapes);
    return bindings;
}

draft_t *wits_build_binding_loop(builder_t *builder, phrase_t *phrase, loop_kind_t kind) {
    const local_t *locals = builder->checker->locals;
    const bindings_t *bindings = wits_read_loop(builder->compiler, phrase, kind, builder->base.frames);
    draft_t *draft = wits_draft(builder, kind == LOOP_EACH ? &each_runner : &one_runner, bindings);
    for (uint32_t i = 0; i < bindings->fields.count; i++) {
        const field_t *field = &bindings->fields.items[i];
        wits_add_field(builder, draft, FIELD_VALUE, field->name, field->type);
        wits_depend_on(draft, hash_text(hash_text(0, field->name), field->type->name));
    }
    wits_keep_bound_letters(builder, bindings, phrase->statement->span);
    wits_build_member_block(builder, draft, phrase);
    builder->checker->locals = locals;
    if (kind == LOOP_EACH && draft->lasting.file)
        wits_report(phrase->reporter, draft->lasting, E_NOT_INSTANT,
                    "'for each' goes through all its bindings at once, but this can last; use 'set', 'add', 'tell' and "
                    "actions that are declared 'instant'");
    return draft;
}
