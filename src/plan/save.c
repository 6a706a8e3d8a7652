// A paused search as words, and back. Nothing that is read back is trusted.
//
// The words are: the planner's registers; the stack, the memory and the trail, each after its count; and the
// count of relations, each as its number, its count of rows, the rows, and its bits of absence after their count.
#include "plan/phases.h"
#include "plan/search.h"

enum { CHANGE_WORDS = sizeof(fact_change_t) / sizeof(uint32_t) };

typedef struct saved_registers_t {
    uint32_t last, current, position, phase, decompositions, branch_tests, hash[2];
} saved_registers_t;

enum { REGISTER_WORDS = sizeof(saved_registers_t) / sizeof(uint32_t) };

static bool put_words(const facts_t *facts, plan_words_t *to, const void *words, size_t count) {
    if (!count) return true;
    if (!ARRAY_RESERVE(facts->allocator, *to, to->count + count)) return false;
    memcpy(to->items + to->count, words, count * sizeof(uint32_t));
    to->count += (uint32_t)count;
    return true;
}

static bool put_items(const facts_t *facts, plan_words_t *to, const void *items, uint32_t count, uint32_t item_words) {
    return put_words(facts, to, &count, 1) && put_words(facts, to, items, (size_t)count * item_words);
}

bool wits_save_plan(const planner_t *planner, plan_words_t *words) {
    const facts_t *facts = &planner->matcher.facts;
    saved_registers_t registers = {planner->last,
                                   planner->current,
                                   planner->position,
                                   planner->phase,
                                   planner->decompositions,
                                   planner->branch_tests,
                                   {(uint32_t)facts->hash, (uint32_t)(facts->hash >> 32)}};
    bool fits = put_words(facts, words, &registers, REGISTER_WORDS) &&
                put_items(facts, words, planner->matcher.stack.items, planner->matcher.stack.count, 1) &&
                put_items(facts, words, facts->memory.items, facts->memory.count, 1) &&
                put_items(facts, words, facts->trail.items, facts->trail.count, CHANGE_WORDS) &&
                put_words(facts, words, &facts->opened.count, 1);
    for (uint32_t i = 0; fits && i < facts->opened.count; i++) {
        const fact_table_t *table = &facts->tables.items[facts->opened.items[i]];
        fits = put_words(facts, words, &facts->opened.items[i], 1) &&
               put_items(facts, words, table->words, table->count, table->width) &&
               put_items(facts, words, table->absent.items, table->absent.count, 1);
    }
    return fits;
}

// ---- Reading

typedef struct plan_reader_t {
    facts_t *facts; // its `failed` tells a lack of memory from damage
    const uint32_t *words;
    uint32_t left;
} plan_reader_t;

static bool take_words(plan_reader_t *reader, void *to, size_t count) {
    if (count > reader->left) return false;
    if (!count) return true;
    memcpy(to, reader->words, count * sizeof(uint32_t));
    reader->words += count;
    reader->left -= (uint32_t)count;
    return true;
}

static bool take_count(plan_reader_t *reader, uint32_t *count, uint32_t item_words) {
    uint32_t taken;
    if (!take_words(reader, &taken, 1) || (uint64_t)taken * item_words > reader->left) return false;
    *count = taken;
    return true;
}

static bool lack_memory(plan_reader_t *reader) {
    reader->facts->failed = true;
    return false;
}

// `count_` is a variable for it to use.
#define TAKE_ARRAY(reader, array, count_, item_words)                                     \
    (take_count(reader, &(count_), item_words) &&                                         \
     (ARRAY_RESERVE((reader)->facts->allocator, array, count_) || lack_memory(reader)) && \
     take_words(reader, (array).items, (size_t)((array).count = (count_)) * (item_words)))

static bool take_relation(plan_reader_t *reader, const plan_domain_t *domain) {
    uint32_t relation, rows, count;
    if (!take_words(reader, &relation, 1) || relation >= domain->relation_count) return false;
    if (reader->facts->tables.items[relation].opened) return false;
    fact_table_t *table = fact_table(reader->facts, relation);
    if (!take_count(reader, &rows, table->width) || (!table->width && rows > 1)) return false;
    if (!ARRAY_RESERVE(reader->facts->allocator, table->owned, rows * table->width)) return lack_memory(reader);
    take_words(reader, table->owned.items, (size_t)rows * table->width);
    table->words = table->owned.items;
    table->count = rows;
    if (!TAKE_ARRAY(reader, table->absent, count, 1)) return false;
    for (uint32_t row = 0; row < rows; row++) table->absent_count += !is_fact_present(table, row);
    measure_fact_table(table);
    return true;
}

static bool take_search(plan_reader_t *reader, planner_t *planner) {
    facts_t *facts = reader->facts;
    saved_registers_t registers;
    uint32_t count;
    bool whole = take_words(reader, &registers, REGISTER_WORDS) &&
                 TAKE_ARRAY(reader, planner->matcher.stack, count, 1) && TAKE_ARRAY(reader, facts->memory, count, 1) &&
                 TAKE_ARRAY(reader, facts->trail, count, CHANGE_WORDS) && take_count(reader, &count, 1);
    if (!whole) return false;
    while (count--) {
        if (!take_relation(reader, planner->domain)) return false;
    }
    planner->last = registers.last;
    planner->current = registers.current;
    planner->position = registers.position;
    planner->phase = registers.phase;
    planner->decompositions = registers.decompositions;
    planner->branch_tests = registers.branch_tests;
    facts->hash = (uint64_t)registers.hash[1] << 32 | registers.hash[0];
    return !reader->left;
}

// ---- Checking

static bool is_sound_change(const planner_t *planner, fact_change_t change) {
    const facts_t *facts = &planner->matcher.facts;
    if (change.kind == FACT_ASSIGNED) return change.at < facts->memory.count;
    if (change.what >= planner->domain->relation_count) return false;
    const fact_table_t *table = &facts->tables.items[change.what];
    if (!table->opened || change.at >= table->count) return false;
    if (change.kind == FACT_APPENDED) return !table->indexed;
    return change.kind == FACT_FLIPPED && change.at / 32 < table->absent.count;
}

static bool is_branch(const plan_domain_t *domain, uint32_t task, uint32_t branch) {
    return task < domain->task_count && branch < domain->tasks[task].branch_count;
}

// Whether `above` is a node that has been checked, or one of its ancestors.
static bool leads_to(const planner_t *planner, uint32_t above, uint32_t node) {
    while (node != NONE && node != above) node = plan_node(planner, node)->parent;
    return node != NONE;
}

// Whether the node is what its parent asks for at its position. Those before it have been checked.
static bool fits_parent(const planner_t *planner, uint32_t at, uint32_t size) {
    const plan_node_t *node = plan_node(planner, at);
    if (!at) return node->parent == NONE && !node->depth && node->task != NONE;
    if (!leads_to(planner, node->parent, node->previous)) return false;
    const plan_node_t *parent = plan_node(planner, node->parent);
    if (node->depth != parent->depth + 1) return false;
    if (parent->task == NONE) return plan_subtask(planner, node->parent)->kind == SUBTASK_CHOICE && node->task != NONE;
    if (node->position >= plan_branch(planner, node->parent)->subtask_count) return false;
    const subtask_t *subtask = plan_subtask(planner, at);
    if (node->task != NONE) return subtask->kind == SUBTASK_TASK && subtask->id == node->task;
    uint32_t words = subtask->kind == SUBTASK_STEP ? subtask->term_count : CHOICE_WORDS;
    return (subtask->kind == SUBTASK_STEP || subtask->kind == SUBTASK_CHOICE) && size == MATCH_VARIABLES + words;
}

static bool are_sound_nodes(const planner_t *planner) {
    const plan_words_t *stack = &planner->matcher.stack;
    for (uint32_t at = 0, previous = NONE; previous != planner->last;) {
        if ((uint64_t)at + PLAN_NODE_WORDS > stack->count) return false;
        const plan_node_t *node = plan_node(planner, at);
        uint32_t match = at + PLAN_NODE_WORDS, end = at == planner->last ? stack->count : node->next;
        if (end < match || end > stack->count || node->previous != previous) return false;
        if (!fits_parent(planner, at, end - match)) return false;
        if (node->task != NONE &&
            !(is_branch(planner->domain, node->task, node->branch) &&
              wits_is_sound_match(&plan_branch(planner, at)->precondition, stack->items + match, end - match)))
            return false;
        previous = at;
        at = end;
    }
    return planner->last != NONE;
}

static bool is_sound_search(const planner_t *planner) {
    const facts_t *facts = &planner->matcher.facts;
    for (uint32_t i = 0; i < facts->trail.count; i++) {
        if (!is_sound_change(planner, facts->trail.items[i])) return false;
    }
    if (!are_sound_nodes(planner) || !leads_to(planner, planner->current, planner->last)) return false;
    bool is_last = planner->current == planner->last, is_task = plan_node(planner, planner->current)->task != NONE;
    switch (planner->phase) {
    case PLANNER_MATCHES: return is_last && is_task;
    case PLANNER_EXPANDS: return is_task && planner->position <= plan_branch(planner, planner->current)->subtask_count;
    case PLANNER_BACKTRACKS: return is_last;
    default: return false;
    }
}

plan_result_t wits_load_plan(planner_t *planner, const uint32_t *words, uint32_t count) {
    facts_t *facts = &planner->matcher.facts;
    plan_reader_t reader = {facts, words, count};
    fact_rows_t (*borrow)(void *context, uint32_t relation) = facts->borrow;
    facts->borrow = NULL;
    bool sound = wits_reset_facts(facts, planner->domain->relations, planner->domain->relation_count) &&
                 take_search(&reader, planner) && is_sound_search(planner);
    facts->borrow = borrow;
    planner->matcher.stopped = false;
    if (sound) return PLAN_PAUSED;
    plan_result_t result = facts->failed ? PLAN_NO_MEMORY : PLAN_NONE;
    wits_reset_facts(facts, planner->domain->relations, 0);
    planner->matcher.stack.count = 0;
    planner->phase = PLANNER_HAS_ENDED;
    return result;
}
