// The plainest planner: it lists every binding of a precondition, and recurses with copies of the facts.
#include "base/bytes.h"
#include "sample.h"

enum { MOST_BINDINGS = 512, MOST_EFFORT = 1500 };

typedef struct bound_t {
    uint32_t words[MOST_VARIABLES];
} bound_t;

typedef struct bounds_t {
    bound_t items[MOST_BINDINGS];
    uint32_t count;
} bounds_t;

typedef struct reference_t {
    const sample_t *sample;
    findings_t *findings;
    uint32_t effort;
} reference_t;

// What is left of a branch, and of those that called it.
typedef struct agenda_t {
    const plan_branch_t *branch;
    uint32_t position, depth;
    bound_t bound;
    const struct agenda_t *rest;
} agenda_t;

static bool is_over(const reference_t *reference) {
    return reference->findings->plan_count == MOST_PLANS || reference->effort > MOST_EFFORT;
}

static void keep(reference_t *reference, bounds_t *bounds, const bound_t *bound) {
    if (bounds->count < MOST_BINDINGS)
        bounds->items[bounds->count++] = *bound;
    else
        reference->effort = MOST_EFFORT + 1;
}

static bool unify(const plan_term_t *terms, uint32_t count, const uint32_t *row, bound_t *bound) {
    for (uint32_t i = 0; i < count; i++) {
        if (terms[i].use == USE_BIND) bound->words[terms[i].value] = row[i];
        if (terms[i].use == USE_CONSTANT && terms[i].value != row[i]) return false;
        if (terms[i].use == USE_VARIABLE && bound->words[terms[i].value] != row[i]) return false;
    }
    return true;
}

static uint32_t filter(reference_t *reference, picture_t *picture, const conjunct_t *conjuncts, uint32_t count,
                       bounds_t *bounds);

// Adds each way in which the conjunct extends one binding.
static void extend(reference_t *reference, picture_t *picture, const conjunct_t *conjunct, bound_t bound,
                   bounds_t *to) {
    uint32_t count = conjunct->term_count, words[6];
    bool holds = false, binds = false;
    if (conjunct->kind == CONJUNCT_FACT || conjunct->kind == CONJUNCT_NO_FACT) {
        for (uint32_t i = 0; i < count; i++) binds |= conjunct->terms[i].use == USE_BIND;
        for (size_t row = 0; row < picture->counts[conjunct->id] && (binds || !holds); row++) {
            if (picture->absent[conjunct->id][row]) continue;
            if (!unify(conjunct->terms, count, picture->rows[conjunct->id] + row * count, &bound)) continue;
            holds = true;
            if (conjunct->kind == CONJUNCT_FACT) keep(reference, to, &bound);
        }
        holds = !holds && conjunct->kind == CONJUNCT_NO_FACT;
    } else if (conjunct->kind == CONJUNCT_ROWS) {
        uint32_t rows = sample_rows(plan_term_value(*(const plan_term_t *)conjunct->data, bound.words), words);
        for (size_t row = 0; row < rows; row++) {
            if (unify(conjunct->terms, 2, words + row * 2, &bound)) keep(reference, to, &bound);
        }
    } else if (conjunct->kind == CONJUNCT_CALL) {
        holds = sample_call(conjunct->id, conjunct->data, bound.words, picture->memory);
    } else if (conjunct->kind == CONJUNCT_NONE) {
        bounds_t inner;
        inner.items[0] = bound;
        inner.count = 1;
        filter(reference, picture, conjunct + 1, conjunct->id, &inner);
        holds = !inner.count;
    } else {
        for (uint32_t i = 0; i < 2; i++) words[i] = plan_term_value(conjunct->terms[2 + i], bound.words);
        holds = unify(conjunct->terms, 2, words, &bound) == (conjunct->kind == CONJUNCT_EQUAL);
    }
    if (holds) keep(reference, to, &bound);
}

static float key_of(const bound_t *bound, uint32_t variable) {
    float key = float_from_bits(bound->words[variable]);
    return key == key ? key : -1e30f;
}

// Takes all the bindings through one conjunct after another. Returns the one that leaves none, or their count.
static uint32_t filter(reference_t *reference, picture_t *picture, const conjunct_t *conjuncts, uint32_t count,
                       bounds_t *bounds) {
    bounds_t next;
    for (uint32_t at = 0; at < count; at += 1 + (conjuncts[at].kind == CONJUNCT_NONE ? conjuncts[at].id : 0)) {
        next.count = 0;
        for (uint32_t i = 0; i < bounds->count; i++) {
            if (conjuncts[at].kind != CONJUNCT_SORT) {
                extend(reference, picture, &conjuncts[at], bounds->items[i], &next);
                continue;
            }
            uint32_t k = next.count++, key = conjuncts[at].id;
            for (; k && key_of(&next.items[k - 1], key) < key_of(&bounds->items[i], key); k--)
                next.items[k] = next.items[k - 1];
            next.items[k] = bounds->items[i];
        }
        memcpy(bounds->items, next.items, next.count * sizeof(bound_t));
        if (!(bounds->count = next.count)) return at;
    }
    return count;
}

static void proceed(reference_t *reference, picture_t picture, const agenda_t *agenda, uint64_t plan);

static void decompose(reference_t *reference, picture_t *picture, uint32_t id, const uint32_t *arguments,
                      uint32_t depth, const agenda_t *rest, uint64_t plan) {
    const plan_task_t *task = &reference->sample->domain.tasks[id];
    bounds_t *bounds = malloc(sizeof *bounds);
    require(bounds, "no memory");
    for (uint32_t i = 0; i < task->branch_count && !is_over(reference); i++) {
        const precondition_t *precondition = &task->branches[i].precondition;
        bounds->items[0] = (bound_t){{0}};
        bounds->count = 1;
        memcpy(bounds->items[0].words, arguments, task->argument_words * sizeof *arguments);
        uint32_t blamed = filter(reference, picture, precondition->conjuncts, precondition->conjunct_count, bounds);
        uint64_t longer = hash_word(plan, depth | id << 8 | i << 16);
        for (uint32_t k = 0; k < task->argument_words; k++) longer = hash_word(longer, arguments[k]);
        for (uint32_t k = 0; k < bounds->count && !is_over(reference); k++)
            proceed(reference, *picture, &(agenda_t){&task->branches[i], 0, depth, bounds->items[k], rest}, longer);
        if (!is_over(reference)) note_rejection(reference->findings, depth, id, i, blamed);
    }
    free(bounds);
}

static void change(picture_t *picture, const subtask_t *subtask, const uint32_t *values, bound_t *bound) {
    uint32_t *rows = picture->rows[subtask->id], *count = &picture->counts[subtask->id];
    size_t width = subtask->term_count;
    bool found = false;
    for (uint32_t row = 0; row < *count; row++) {
        if (!unify(subtask->terms, subtask->term_count, rows + row * width, bound)) continue;
        picture->absent[subtask->id][row] = subtask->kind == SUBTASK_REMOVE;
        found = true;
    }
    if (!found && subtask->kind == SUBTASK_ADD) memcpy(rows + (*count)++ * width, values, width * sizeof *values);
}

static void note_plan(reference_t *reference, const picture_t *picture, uint64_t plan) {
    for (uint32_t i = 0; i < RELATIONS; i++) {
        size_t width = reference->sample->shapes[i].width;
        for (uint32_t row = 0; row < picture->counts[i]; row++) {
            if (!picture->absent[i][row]) plan = wits_hash_bytes(plan + i, picture->rows[i] + row * width, width * 4);
        }
    }
    reference->findings->plans[reference->findings->plan_count++] =
        wits_hash_bytes(plan, picture->memory, sizeof picture->memory);
}

static void proceed(reference_t *reference, picture_t picture, const agenda_t *agenda, uint64_t plan) {
    reference->effort++;
    while (agenda && agenda->position == agenda->branch->subtask_count) agenda = agenda->rest;
    if (!agenda) {
        note_plan(reference, &picture, plan);
        return;
    }
    agenda_t rest = *agenda;
    const subtask_t *subtask = &rest.branch->subtasks[rest.position++];
    uint32_t values[WIDEST] = {0};
    for (uint32_t i = 0; i < subtask->term_count; i++) values[i] = plan_term_value(subtask->terms[i], rest.bound.words);
    switch (subtask->kind) {
    case SUBTASK_TASK: decompose(reference, &picture, subtask->id, values, rest.depth + 1, &rest, plan); return;
    case SUBTASK_CHOICE:
        for (uint32_t i = 0; i < 2 && !is_over(reference); i++) {
            if (sample_choice(subtask, i) == NONE)
                proceed(reference, picture, &rest, plan);
            else
                decompose(reference, &picture, subtask->id, (uint32_t[2]){0}, rest.depth + 2, &rest, plan);
        }
        return;
    case SUBTASK_CALL:
        if (!sample_call(subtask->id, subtask->data, rest.bound.words, picture.memory)) return;
        break;
    case SUBTASK_STEP:
        plan = hash_word(plan, subtask->id);
        for (uint32_t i = 0; i < subtask->term_count; i++) plan = hash_word(plan, values[i]);
        break;
    default: change(&picture, subtask, values, &rest.bound);
    }
    proceed(reference, picture, &rest, plan);
}

bool plan_by_reference(const sample_t *sample, findings_t *findings) {
    reference_t reference = {sample, findings, 0};
    picture_t picture = sample->picture;
    *findings = (findings_t){.plan_count = 0};
    decompose(&reference, &picture, 0, (uint32_t[2]){0}, 0, NULL, 0);
    return reference.effort <= MOST_EFFORT;
}
