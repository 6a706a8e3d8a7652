// The planners' core at work for an agent, and the system's row in the table.
#include "mind/binding/parts.h"

static const phrasing_t overworked_phrasing = {.text = "there are too many bindings to go through at once"};

static bool call(matcher_t *matcher, uint32_t id, const void *data, uint32_t *variables) {
    (void)id;
    binder_t *binder = (binder_t *)matcher;
    const callout_t *callout = data;
    binder->think->machine.frames = variables;
    return callout->call(binder, callout, variables);
}

static void generate(matcher_t *matcher, uint32_t id, const void *data, const uint32_t *variables) {
    (void)id;
    binder_t *binder = (binder_t *)matcher;
    const callout_t *callout = data;
    binder->think->machine.frames = (uint32_t *)variables; // code only reads them
    callout->generate(binder, callout);
}

static fact_rows_t lend(void *context, uint32_t number) {
    const binder_t *binder = context;
    const relation_t *relation = binder->relations[number];
    rows_t rows = rows_of(binder->think, relation->table);
    watch_relation(binder->think, relation);
    return (fact_rows_t){rows.items, rows.count};
}

static void release(const wits_allocator *allocator, void *scratch) {
    binder_t *binder = scratch;
    binder->planner.matcher.facts.allocator = allocator;
    wits_free_planner(&binder->planner);
    ARRAY_FREE(allocator, binder->failed.variables);
}

binder_t *wits_open_binder(think_t *think) {
    static const scratch_kind_t kind = {sizeof(binder_t), release};
    static const plan_host_t host = {call, generate};
    binder_t *binder = wits_scratch_of(think, &kind);
    if (!binder) return NULL;
    const relating_t *relating = relating_of(think->state->program);
    matcher_t *matcher = &binder->planner.matcher;
    matcher->facts.allocator = &think->state->allocator;
    matcher->facts.borrow = lend;
    matcher->facts.context = binder;
    matcher->host = &host;
    matcher->stack.count = 0;
    matcher->work = binder->query_work = 0;
    matcher->work_limit = UINT64_MAX;
    if (!wits_reset_facts(&matcher->facts, relating->shapes, relating->shape_count)) {
        think->out_of_memory = true;
        return NULL;
    }
    binder->think = think;
    binder->frames = think->machine.frames;
    binder->relations = relating->relations.items;
    return think->binder = binder;
}

void wits_close_binder(binder_t *binder) {
    think_t *think = binder->think;
    think->machine.frames = binder->frames;
    think->binder = NULL;
    think->out_of_memory |= binder->planner.matcher.facts.failed;
}

// ---- Loops

static void see_failure(matcher_t *matcher, uint32_t conjunct, uint32_t *variables) {
    binder_t *binder = (binder_t *)matcher;
    uint32_t words = binder->failed.precondition->variable_words;
    if (binder->failed.conjunct != NONE && conjunct <= binder->failed.conjunct) return;
    if (!ARRAY_RESERVE(matcher->facts.allocator, binder->failed.variables, words + 1)) {
        binder->think->trace->decision.values.failed = true; // the recorder gives up, and the game goes on
        return;
    }
    copy_words(binder->failed.variables.items, variables, words);
    binder->failed.conjunct = conjunct;
}

void wits_explain_harvest(think_t *think, const node_t *node, const harvest_t *harvest) {
    if (!harvest->tests) {
        if (harvest->failure) explain(think, node, harvest->failure, NULL);
        return;
    }
    uint32_t *frames = think->machine.frames;
    think->machine.frames = harvest->variables;
    wits_test(think, &(condition_t){NONE, NONE, .place = node->info->place, .tests = harvest->tests});
    think->machine.frames = frames;
}

bool wits_collect_bindings(think_t *think, const bindings_t *bindings, uint32_t most, plan_words_t *found,
                           harvest_t *harvest) {
    const precondition_t *precondition = &bindings->precondition;
    uint32_t given = bindings->given_words, words = precondition->variable_words - given;
    *harvest = (harvest_t){0};
    binder_t *binder = wits_open_binder(think);
    if (!binder) return false;
    matcher_t *matcher = &binder->planner.matcher;
    matcher->work_limit = MAX_LOOP_WORK;
    matcher->on_failure = think->trace ? see_failure : NULL;
    binder->failed.precondition = precondition;
    binder->failed.conjunct = NONE;
    uint32_t match = wits_begin_match(matcher, precondition, binder->frames, given);
    plan_result_t result = match == NONE ? PLAN_NO_MEMORY : PLAN_FOUND;
    while (result == PLAN_FOUND && harvest->count < most &&
           (result = wits_next_match(matcher, precondition, match)) == PLAN_FOUND) {
        if (!ARRAY_RESERVE(&think->state->allocator, *found, (size_t)found->count + words + 1)) {
            result = PLAN_NO_MEMORY;
            break;
        }
        copy_words(found->items + found->count, match_variables(matcher, match) + given, words);
        found->count += words;
        harvest->count++;
    }
    uint32_t furthest = match == NONE ? NONE : matcher->stack.items[match + MATCH_FURTHEST];
    if (result == PLAN_PAUSED)
        harvest->failure = &overworked_phrasing;
    else if (furthest < precondition->conjunct_count)
        harvest->failure = failure_of(precondition, furthest);
    if (result == PLAN_NONE && harvest->failure && binder->failed.conjunct == furthest) {
        harvest->tests = ((const callout_t *)precondition->conjuncts[furthest].data)->tests;
        harvest->variables = binder->failed.variables.items;
    }
    matcher->on_failure = NULL;
    harvest->work = (uint32_t)MIN(matcher->work, MAX_LOOP_WORK);
    harvest->query_work = (uint32_t)MIN(binder->query_work, MAX_LOOP_WORK);
    think->out_of_memory |= result == PLAN_NO_MEMORY;
    wits_close_binder(binder);
    return result == PLAN_FOUND || result == PLAN_NONE;
}

// ---- The system

static void prepare(compiler_t *compiler) {
    wits_program *program = compiler->program;
    program->parts[row_of(program, &wits_binding_system)] = BUMP_NEW(&program->bump, binding_part_t, 1);
}

static void finish(compiler_t *compiler) {
    wits_find_gists(compiler);
    if (binding_of(compiler->program)->takes_pictures) wits_lay_out_pictures(compiler);
}

static const phrasing_t *const phrasings[] = {&overworked_phrasing, NULL};

const system_t wits_binding_system = {.phrasings = phrasings, .prepare = prepare, .finish = finish};
