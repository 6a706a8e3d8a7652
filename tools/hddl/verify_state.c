// The facts that hold as a plan is checked, and whether conditions hold of them. It is meant to be plainly right, so it
// has no index but the set of facts itself.
#include "base/hash.h"
#include "verifier.h"

// ---- Facts

static uint32_t arity_of(const situation_t *situation, uint32_t predicate) {
    return situation->model->predicates.items[predicate].arity;
}

static uint32_t *row_at(const fact_table_t *table, uint32_t arity, uint32_t number) {
    return table->rows.items + (size_t)number * (arity + 1);
}

// The fact's slot, or the empty one where it would go.
static uint32_t *slot_of(const fact_table_t *table, uint32_t arity, const uint32_t *objects) {
    for (uint64_t hash = wits_hash_bytes(0, objects, arity * sizeof *objects);; hash++) {
        uint32_t *slot = &table->slots[hash & (table->slot_count - 1)];
        if (!*slot || !memcmp(row_at(table, arity, *slot - 1) + 1, objects, arity * sizeof *objects)) return slot;
    }
}

static void set_fact(situation_t *situation, uint32_t predicate, const uint32_t *objects, bool holds) {
    fact_table_t *table = &situation->tables[predicate];
    uint32_t arity = arity_of(situation, predicate);
    if (table->count * 2 >= table->slot_count) {
        table->slot_count = MAX(table->slot_count * 4, 4);
        table->slots = BUMP_NEW(situation->bump, uint32_t, table->slot_count);
        for (uint32_t i = 0; i < table->count; i++) *slot_of(table, arity, row_at(table, arity, i) + 1) = i + 1;
    }
    uint32_t *slot = slot_of(table, arity, objects);
    if (!*slot) {
        for (uint32_t i = 0; i <= arity; i++) BUMP_PUSH(situation->bump, table->rows, i ? objects[i - 1] : 0);
        *slot = ++table->count;
    }
    *row_at(table, arity, *slot - 1) = holds;
}

static bool has_fact(const situation_t *situation, uint32_t predicate, const uint32_t *objects) {
    const fact_table_t *table = &situation->tables[predicate];
    uint32_t arity = arity_of(situation, predicate), slot = table->count ? *slot_of(table, arity, objects) : 0;
    return slot && *row_at(table, arity, slot - 1);
}

situation_t hddl_initial_situation(bump_t *bump, const hddl_model_t *model) {
    situation_t situation = {bump, model, BUMP_NEW(bump, fact_table_t, model->predicates.count)};
    for (uint32_t i = 0; i < model->predicates.count; i++) {
        const hddl_predicate_t *predicate = &model->predicates.items[i];
        for (size_t fact = 0; fact < predicate->fact_count; fact++)
            set_fact(&situation, i, predicate->arity ? &predicate->facts.items[fact * predicate->arity] : &i, true);
    }
    return situation;
}

static uint32_t value_of(hddl_term_t term, const uint32_t *values) {
    return hddl_is_variable(term) ? values[hddl_variable(term)] : term;
}

static void ground(const hddl_literal_t *literal, const uint32_t *values, uint32_t *objects) {
    for (uint32_t i = 0; i < literal->term_count; i++) objects[i] = value_of(literal->terms[i], values);
}

void hddl_apply_effects(situation_t *situation, const hddl_task_t *action, const uint32_t *values) {
    for (int adding = 0; adding < 2; adding++) {
        for (uint32_t i = 0; i < action->effects.count; i++) {
            const hddl_literal_t *effect = &action->effects.items[i];
            uint32_t objects[HDDL_MAX_ARITY] = {0};
            ground(effect, values, objects);
            if (effect->negated != adding) set_fact(situation, effect->symbol, objects, adding);
        }
    }
}

// ---- Conditions

typedef struct trial_t {
    const situation_t *situation;
    const hddl_scope_t *scope;
    hddl_literals_t literals;
    uint32_t *values;
} trial_t;

static const hddl_type_t *type_of(const trial_t *trial, uint32_t variable) {
    return &trial->situation->model->types.items[trial->scope->variables.items[variable].type];
}

// Recurses once for each quantified variable. If it fails, they are left at the values that it failed for.
static bool holds_for_all(const trial_t *trial, const hddl_literal_t *literal, uint64_t quantified) {
    if (quantified) {
        uint32_t variable = lowest_bit(quantified);
        const hddl_type_t *type = type_of(trial, variable);
        for (uint32_t i = 0; i < type->objects.count; i++) {
            trial->values[variable] = type->objects.items[i];
            if (!holds_for_all(trial, literal, quantified & (quantified - 1))) return false;
        }
        return true;
    }
    uint32_t objects[HDDL_MAX_ARITY] = {0};
    ground(literal, trial->values, objects);
    if (literal->test == HDDL_FACT) return has_fact(trial->situation, literal->symbol, objects) != literal->negated;
    if (literal->test == HDDL_EQUALS) return (objects[0] == objects[1]) != literal->negated;
    return hddl_has_object(&trial->situation->model->types.items[literal->symbol], objects[0]) != literal->negated;
}

// A quantified variable that the literal does not mention matters only if its type is empty.
static bool literal_holds(const trial_t *trial, const hddl_literal_t *literal) {
    for (uint64_t bits = literal->for_all; bits; bits &= bits - 1) {
        if (!type_of(trial, lowest_bit(bits))->objects.count) return true;
    }
    uint64_t mentioned = 0;
    for (uint32_t i = 0; literal->for_all && i < literal->term_count; i++) {
        if (hddl_is_variable(literal->terms[i])) mentioned |= UINT64_C(1) << hddl_variable(literal->terms[i]);
    }
    return holds_for_all(trial, literal, literal->for_all & mentioned);
}

static bool is_open(const trial_t *trial, hddl_term_t term) {
    return hddl_is_variable(term) && hddl_variable(term) < trial->scope->parameter_count &&
           trial->values[hddl_variable(term)] == NONE;
}

// One of the literal's parameters that has no value yet, or NONE.
static uint32_t open_variable(const trial_t *trial, const hddl_literal_t *literal) {
    for (uint32_t i = 0; i < literal->term_count; i++) {
        if (is_open(trial, literal->terms[i])) return hddl_variable(literal->terms[i]);
    }
    return NONE;
}

// The first literal that has all its values and does not hold, or null.
static const hddl_literal_t *first_false(const trial_t *trial) {
    for (uint32_t i = 0; i < trial->literals.count; i++) {
        const hddl_literal_t *literal = &trial->literals.items[i];
        if (open_variable(trial, literal) == NONE && !literal_holds(trial, literal)) return literal;
    }
    return NULL;
}

static bool can_satisfy(const trial_t *trial);

static bool try_objects(const trial_t *trial, uint32_t variable) {
    const hddl_type_t *type = type_of(trial, variable);
    for (uint32_t i = 0; i < type->objects.count; i++) {
        trial->values[variable] = type->objects.items[i];
        if (can_satisfy(trial)) return true;
    }
    trial->values[variable] = NONE;
    return false;
}

static bool try_facts(const trial_t *trial, const hddl_literal_t *literal) {
    const fact_table_t *table = &trial->situation->tables[literal->symbol];
    for (uint32_t number = 0; number < table->count; number++) {
        const uint32_t *row = row_at(table, literal->term_count, number);
        bool fits = row[0];
        uint32_t filled = 0; // a bit for each term
        for (uint32_t i = 0; fits && i < literal->term_count; i++) {
            hddl_term_t term = literal->terms[i];
            if (is_open(trial, term) && hddl_has_object(type_of(trial, hddl_variable(term)), row[1 + i])) {
                trial->values[hddl_variable(term)] = row[1 + i];
                filled |= UINT32_C(1) << i;
            }
            fits = value_of(term, trial->values) == row[1 + i];
        }
        if (fits && can_satisfy(trial)) return true;
        for (; filled; filled &= filled - 1) trial->values[hddl_variable(literal->terms[lowest_bit(filled)])] = NONE;
    }
    return false;
}

// Each call gives at least one more parameter a value, which bounds the recursion. Facts that must hold offer values
// first, and of those the one that is most bound already.
static bool can_satisfy(const trial_t *trial) {
    if (first_false(trial)) return false;
    const hddl_literal_t *best = NULL;
    uint32_t best_rank = 0;
    for (uint32_t i = 0; i < trial->literals.count; i++) {
        const hddl_literal_t *literal = &trial->literals.items[i];
        if (open_variable(trial, literal) == NONE) continue;
        uint32_t rank = 0;
        if (literal->test == HDDL_FACT && !literal->negated && !literal->for_all) {
            rank = 1;
            for (uint32_t j = 0; j < literal->term_count; j++) rank += !is_open(trial, literal->terms[j]);
        }
        if (best && rank <= best_rank) continue;
        best = literal;
        best_rank = rank;
    }
    return !best || (best_rank ? try_facts(trial, best) : try_objects(trial, open_variable(trial, best)));
}

// ---- In words

const char *hddl_spell(const situation_t *situation, const char *name, const hddl_term_t *terms, uint32_t count,
                       const hddl_scope_t *scope, const uint32_t *values) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t object = value_of(terms[i], values);
        name = wits_bump_format(situation->bump, "%s %s", name,
                                object == NONE ? scope->variables.items[hddl_variable(terms[i])].name
                                               : situation->model->objects.items[object]);
    }
    return wits_bump_format(situation->bump, "(%s)", name);
}

static const char *spell_failure(const trial_t *trial, const hddl_literal_t *literal) {
    const situation_t *situation = trial->situation;
    const hddl_model_t *model = situation->model;
    if (literal->test == HDDL_SORT_OF)
        return wits_bump_format(situation->bump, "%s is %sof type %s",
                                model->objects.items[value_of(literal->terms[0], trial->values)],
                                literal->negated ? "" : "not ", model->types.items[literal->symbol].name);
    const char *name = literal->test == HDDL_FACT ? model->predicates.items[literal->symbol].name : "=";
    return wits_bump_format(
        situation->bump, literal->negated ? "%s is true, and must not be" : "%s is false",
        hddl_spell(situation, name, literal->terms, literal->term_count, trial->scope, trial->values));
}

const char *hddl_obstacle(const situation_t *situation, const hddl_scope_t *scope, hddl_literals_t literals,
                          uint32_t *values) {
    trial_t trial = {situation, scope, literals, NULL};
    trial.values = values;
    for (uint32_t i = 0; i < scope->parameter_count; i++) {
        if (values[i] == NONE && !type_of(&trial, i)->objects.count)
            return wits_bump_format(situation->bump, "there is no %s for %s to be", type_of(&trial, i)->name,
                                    scope->variables.items[i].name);
    }
    if (can_satisfy(&trial)) return NULL;
    const hddl_literal_t *literal = first_false(&trial);
    if (literal) return spell_failure(&trial, literal);
    const char *open = NULL;
    for (uint32_t i = 0; i < scope->parameter_count; i++) {
        const char *name = scope->variables.items[i].name;
        if (values[i] == NONE) open = open ? wits_bump_format(situation->bump, "%s, %s", open, name) : name;
    }
    return wits_bump_format(situation->bump, "no choice of %s makes it true", open ? open : "");
}
