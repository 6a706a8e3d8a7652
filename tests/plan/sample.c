// Random domains, and their host.
#include "sample.h"

enum { TASKS = 6, MOST_CONJUNCTS = 12, MOST_SUBTASKS = 4 };

// A branch in the making.
typedef struct maker_t {
    sample_t *sample;
    conjunct_t *conjuncts;
    uint32_t conjunct_count;
    uint32_t variable_words;
    uint32_t visible[MOST_VARIABLES], visible_count;
} maker_t;

static uint32_t roll(maker_t *maker, uint32_t bound) {
    return pick(&maker->sample->random, bound);
}

static plan_term_t known_term(maker_t *maker) {
    if (!maker->visible_count || !roll(maker, 4)) return (plan_term_t){USE_CONSTANT, roll(maker, VALUES)};
    uint32_t among = maker->sample->joins ? MIN(maker->visible_count, 3) : maker->visible_count;
    return (plan_term_t){USE_VARIABLE, maker->visible[maker->visible_count - 1 - roll(maker, among)]};
}

static plan_term_t new_variable(maker_t *maker) {
    require(maker->variable_words < MOST_VARIABLES, "too many variables");
    return (plan_term_t){USE_BIND, maker->visible[maker->visible_count++] = maker->variable_words++};
}

static plan_term_t *make_terms(maker_t *maker, uint32_t count, bool may_skip, bool may_bind) {
    plan_term_t *terms = BUMP_NEW(&maker->sample->bump, plan_term_t, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t kind = roll(maker, 6);
        terms[i] = kind < 3 && may_bind && maker->variable_words < MOST_VARIABLES / 2 ? new_variable(maker)
                   : kind == 3 && may_skip                                            ? (plan_term_t){USE_ANY, 0}
                                                                                      : known_term(maker);
    }
    return terms;
}

static plan_term_t *make_call(maker_t *maker, uint32_t id) {
    plan_term_t *terms = make_terms(maker, 2, false, false);
    if (id == CALL_COMPUTE) terms[1] = new_variable(maker);
    return terms;
}

static void add_conjunct(maker_t *maker, uint32_t depth) {
    static const conjunct_kind_t kinds[] = {CONJUNCT_FACT,  CONJUNCT_FACT,    CONJUNCT_FACT, CONJUNCT_FACT,
                                            CONJUNCT_FACT,  CONJUNCT_NO_FACT, CONJUNCT_CALL, CONJUNCT_ROWS,
                                            CONJUNCT_EQUAL, CONJUNCT_UNEQUAL, CONJUNCT_NONE};
    if (maker->conjunct_count == MOST_CONJUNCTS - 2) return;
    conjunct_t *conjunct = &maker->conjuncts[maker->conjunct_count++];
    uint32_t visible_count = maker->visible_count, first = maker->conjunct_count;
    conjunct->kind = kinds[roll(maker, COUNT_OF(kinds) - (depth == 2))];
    if (maker->sample->joins && roll(maker, 8)) conjunct->kind = CONJUNCT_FACT;
    conjunct->term_count = 2;
    switch (conjunct->kind) {
    case CONJUNCT_FACT:
    case CONJUNCT_NO_FACT:
        conjunct->id = roll(maker, RELATIONS);
        conjunct->term_count = maker->sample->shapes[conjunct->id].width;
        conjunct->terms = make_terms(maker, conjunct->term_count, true, true);
        break;
    case CONJUNCT_CALL:
        conjunct->id = roll(maker, CALL_ASSIGN);
        conjunct->data = make_call(maker, conjunct->id);
        break;
    case CONJUNCT_ROWS:
        conjunct->data = make_call(maker, CALL_TEST);
        conjunct->terms = make_terms(maker, 2, true, true);
        break;
    case CONJUNCT_NONE:
        for (uint32_t i = roll(maker, 2) + 1; i; i--) add_conjunct(maker, depth + 1);
        conjunct->id = maker->conjunct_count - first;
        break;
    default: {
        plan_term_t *terms = make_terms(maker, conjunct->term_count = 4, false, false);
        if (conjunct->kind == CONJUNCT_EQUAL) terms[roll(maker, 2)] = new_variable(maker);
        conjunct->terms = terms;
    }
    }
    if (conjunct->kind == CONJUNCT_NO_FACT || conjunct->kind == CONJUNCT_NONE) maker->visible_count = visible_count;
}

static subtask_t make_subtask(maker_t *maker, uint32_t task) {
    static const subtask_kind_t kinds[] = {SUBTASK_STEP, SUBTASK_ADD,  SUBTASK_REMOVE, SUBTASK_CALL,
                                           SUBTASK_TASK, SUBTASK_TASK, SUBTASK_TASK,   SUBTASK_CHOICE};
    subtask_t subtask = {.kind = kinds[roll(maker, task + 1 < TASKS ? COUNT_OF(kinds) : 4)]};
    if (subtask.kind == SUBTASK_TASK || subtask.kind == SUBTASK_CHOICE) {
        subtask.id = task + 1 + roll(maker, TASKS - task - 1);
        subtask.term_count = maker->sample->domain.tasks[subtask.id].argument_words;
    } else if (subtask.kind == SUBTASK_CALL) {
        subtask.id = roll(maker, CALL_KINDS);
        subtask.data = make_call(maker, subtask.id);
    } else {
        subtask.id = roll(maker, RELATIONS);
        subtask.term_count = maker->sample->shapes[subtask.id].width;
    }
    subtask.terms = make_terms(maker, subtask.term_count, subtask.kind == SUBTASK_REMOVE, false);
    return subtask;
}

static plan_branch_t make_branch(sample_t *sample, uint32_t task) {
    maker_t maker = {.sample = sample, .conjuncts = BUMP_NEW(&sample->bump, conjunct_t, MOST_CONJUNCTS)};
    for (uint32_t i = 0; i < sample->domain.tasks[task].argument_words; i++) new_variable(&maker);
    for (uint32_t i = roll(&maker, 4) + sample->joins; i; i--) add_conjunct(&maker, 0);
    if (!roll(&maker, 4)) {
        // Only the sort sees its key, which is no word of a fact.
        plan_term_t *terms = make_call(&maker, CALL_COMPUTE);
        maker.visible_count--;
        maker.conjuncts[maker.conjunct_count++] = (conjunct_t){.kind = CONJUNCT_CALL, .id = CALL_KINDS, .data = terms};
        maker.conjuncts[maker.conjunct_count++] = (conjunct_t){.kind = CONJUNCT_SORT, .id = terms[1].value};
        if (roll(&maker, 2) && maker.conjunct_count < MOST_CONJUNCTS - 2) add_conjunct(&maker, 0);
    }
    uint32_t count = roll(&maker, MOST_SUBTASKS + 1);
    subtask_t *subtasks = BUMP_NEW(&sample->bump, subtask_t, count);
    for (uint32_t i = 0; i < count; i++) subtasks[i] = make_subtask(&maker, task);
    return (plan_branch_t){.precondition = {.conjuncts = maker.conjuncts,
                                            .conjunct_count = maker.conjunct_count,
                                            .variable_words = maker.variable_words},
                           .subtasks = subtasks,
                           .subtask_count = count};
}

static void make_relation(sample_t *sample, uint32_t relation) {
    fact_shape_t shape = {pick(&sample->random, WIDEST + 1), !pick(&sample->random, 3)};
    if (sample->joins) shape = (fact_shape_t){2 + (relation == 0), false};
    sample->shapes[relation] = shape;
    uint32_t possible = 1u << 2 * shape.width, *count = &sample->picture.counts[relation];
    uint32_t share = !sample->joins ? pick(&sample->random, 4) * 2 : relation ? 3 : 1; // in eighths
    for (uint32_t i = 0; i < possible; i++) {
        bool present = pick(&sample->random, 8) < share;
        if (!present && !shape.indexed) continue;
        for (uint32_t k = 0; k < shape.width; k++)
            sample->picture.rows[relation][*count * shape.width + k] = (i * 37 + relation) % possible >> 2 * k & 3;
        sample->picture.absent[relation][(*count)++] = !present;
    }
}

void make_sample(sample_t *sample, uint64_t seed) {
    memset(sample, 0, sizeof *sample);
    counted_init(&sample->counted);
    sample->bump.allocator = &sample->counted.allocator;
    sample->random = seed;
    sample->joins = seed % 3 == 0;
    for (uint32_t i = 0; i < RELATIONS; i++) make_relation(sample, i);
    sample->domain = (plan_domain_t){BUMP_NEW(&sample->bump, plan_task_t, TASKS), TASKS, sample->shapes, RELATIONS};
    for (uint32_t i = TASKS; i--;) {
        plan_task_t *task = &sample->domain.tasks[i];
        task->argument_words = pick(&sample->random, 3);
        task->branch_count = pick(&sample->random, 20) ? 1 + pick(&sample->random, 3) : 0;
        task->branches = BUMP_NEW(&sample->bump, plan_branch_t, task->branch_count);
        for (uint32_t k = 0; k < task->branch_count; k++) task->branches[k] = make_branch(sample, i);
    }
    wits_prepare_domain(&sample->bump, &sample->domain);
}

void free_sample(sample_t *sample) {
    wits_bump_free(&sample->bump);
}

// ---- The host

bool sample_call(uint32_t id, const plan_term_t *terms, uint32_t *variables, uint32_t *memory) {
    static const uint32_t keys[] = {0x3F800000, 0xC0000000, 0x7FC00000, 0x3F800000}; // 1, -2, NaN and 1 again
    uint32_t input = plan_term_value(terms[0], variables) % VALUES;
    if (id == CALL_TEST) return input != memory[0];
    if (id == CALL_ASSIGN)
        memory[terms[1].value % MEMORY_WORDS] = input;
    else
        variables[terms[1].value] = id == CALL_COMPUTE ? (input + memory[1] + 1) % VALUES : keys[input];
    return true;
}

uint32_t sample_rows(uint32_t seed, uint32_t *rows) {
    uint32_t count = (seed + 2) % 4;
    for (uint32_t i = 0; i < count * 2; i++) rows[i] = (uint32_t)hash_word(seed, i) % VALUES;
    return count;
}

uint32_t sample_choice(const subtask_t *subtask, uint32_t index) {
    return (subtask->id + index) % 2 ? subtask->id : NONE;
}

static bool call(matcher_t *matcher, uint32_t id, const void *data, uint32_t *variables) {
    uint32_t memory[MEMORY_WORDS];
    if (matcher->facts.memory.count != MEMORY_WORDS) return false;
    memcpy(memory, matcher->facts.memory.items, sizeof memory);
    bool holds = sample_call(id, data, variables, memory);
    return (id != CALL_ASSIGN || wits_assign_memory(&matcher->facts, 0, memory, MEMORY_WORDS)) && holds;
}

static void generate(matcher_t *matcher, uint32_t id, const void *data, const uint32_t *variables) {
    (void)id;
    uint32_t rows[6], count = sample_rows(plan_term_value(*(const plan_term_t *)data, variables), rows);
    for (size_t i = 0; i < count; i++) {
        uint32_t *row = wits_yield_row(matcher, 2);
        if (row) memcpy(row, rows + i * 2, 2 * sizeof *row);
    }
}

static bool choose(planner_t *planner, uint32_t node, uint32_t *task, const uint32_t **arguments) {
    static const uint32_t zeros[2];
    uint32_t index = plan_variables(planner, node)[0]++;
    *task = sample_choice(plan_subtask(planner, node), index);
    *arguments = zeros;
    return index < 2;
}

static fact_rows_t borrow(void *context, uint32_t relation) {
    const picture_t *picture = &((const sample_t *)context)->picture;
    return (fact_rows_t){picture->rows[relation], picture->counts[relation]};
}

void attach_planner(planner_t *planner, sample_t *sample, const wits_allocator *allocator) {
    static const plan_host_t host = {call, generate};
    *planner = (planner_t){.matcher = {.facts = {.allocator = allocator, .borrow = borrow, .context = sample},
                                       .host = &host,
                                       .work_limit = UINT64_MAX},
                           .domain = &sample->domain,
                           .choose = choose,
                           .depth_limit = NONE};
}

bool begin_sample(planner_t *planner, sample_t *sample) {
    static const uint32_t zeros[2];
    facts_t *facts = &planner->matcher.facts;
    if (!wits_reset_facts(facts, sample->shapes, RELATIONS)) return false;
    for (uint32_t i = 0; i < MEMORY_WORDS; i++) {
        if (!ARRAY_PUSH(facts->allocator, facts->memory, 0)) return false;
    }
    for (uint32_t i = 0; i < RELATIONS; i++) {
        for (uint32_t row = 0; row < sample->picture.counts[i]; row++) {
            if (sample->picture.absent[i][row] && !wits_flip_fact(facts, i, row)) return false;
        }
    }
    facts->trail.count = 0;
    return wits_begin_plan(planner, 0, zeros);
}
