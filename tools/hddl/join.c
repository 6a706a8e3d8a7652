// Ordering literals, and writing them as the core's conjuncts.
#include "join.h"

// The word is in `id`, and the set of objects in `data`.
static bool test_sort(matcher_t *matcher, uint32_t id, const void *data, uint32_t *variables) {
    (void)matcher;
    return hddl_is_member(data, variables[id]);
}

const plan_host_t hddl_host = {.call = test_sort, .generate = NULL};

uint32_t hddl_add_word(hddl_join_t *join, uint32_t variable) {
    if (variable != NONE) join->words[variable] = join->owners.count;
    return BUMP_PUSH(join->analysis->bump, join->owners, variable);
}

static uint32_t emit(hddl_join_t *join, conjunct_kind_t kind, uint32_t id, const plan_term_t *terms, uint32_t count) {
    bump_t *bump = join->analysis->bump;
    const plan_term_t *kept = count ? wits_bump_copy(bump, terms, count, sizeof *terms) : NULL;
    return BUMP_PUSH(bump, join->conjuncts, (conjunct_t){kind, id, kept, count, NULL});
}

// Ends the CONJUNCT_NONE at `at`.
static void end_denial(hddl_join_t *join, uint32_t at) {
    join->conjuncts.items[at].id = join->conjuncts.count - at - 1;
}

// Sees to it that a word that is known to be of one sort, or NONE, is of another.
static void emit_sort_test(hddl_join_t *join, uint32_t word, uint32_t known, uint32_t sort) {
    hddl_sorts_t *sorts = &join->analysis->sorts;
    if (known != NONE && hddl_meet(sorts, known, sort) == known) return;
    uint32_t at = emit(join, CONJUNCT_CALL, word, NULL, 0);
    join->conjuncts.items[at].data = sorts->all.items[sort].members;
}

static void emit_objects(hddl_join_t *join, uint32_t word, uint32_t sort) {
    emit(join, CONJUNCT_FACT, hddl_sort_relation(join->analysis->model, sort), &(plan_term_t){USE_BIND, word}, 1);
}

void hddl_join_term(hddl_join_t *join, hddl_term_t term) {
    if (hddl_is_unbound(join, term))
        emit_objects(join, hddl_add_word(join, hddl_variable(term)), join->sorts[hddl_variable(term)]);
}

void hddl_join_argument(hddl_join_t *join, hddl_term_t term, uint32_t sort) {
    if (hddl_is_unbound(join, term)) {
        emit_sort_test(join, hddl_add_word(join, hddl_variable(term)), sort, join->sorts[hddl_variable(term)]);
    } else {
        plan_term_t sides[] = {{USE_VARIABLE, hddl_add_word(join, NONE)}, hddl_core_term(join, term)};
        emit(join, CONJUNCT_EQUAL, 0, sides, 2);
    }
}

// ---- One literal

// The core's terms for a literal. The first mention of a range or of an unbound variable binds, and has a sort.
typedef struct pattern_t {
    plan_term_t terms[HDDL_MAX_ARITY];
    uint32_t sorts[HDDL_MAX_ARITY];
} pattern_t;

static void make_pattern(hddl_join_t *join, const hddl_literal_t *literal, pattern_t *pattern) {
    for (uint32_t i = 0; i < literal->term_count; i++) {
        hddl_term_t term = literal->terms[i];
        uint32_t first = 0;
        while (literal->terms[first] != term) first++;
        if (hddl_is_range(term)) {
            pattern->terms[i] = first < i ? (plan_term_t){USE_VARIABLE, pattern->terms[first].value}
                                          : (plan_term_t){USE_BIND, hddl_add_word(join, NONE)};
            pattern->sorts[i] = hddl_range_sort(term);
        } else if (hddl_is_unbound(join, term)) {
            pattern->terms[i] = (plan_term_t){USE_BIND, hddl_add_word(join, hddl_variable(term))};
            pattern->sorts[i] = join->sorts[hddl_variable(term)];
        } else {
            pattern->terms[i] = hddl_core_term(join, term);
        }
    }
}

static void emit_sort_literal(hddl_join_t *join, plan_term_t term, uint32_t sort, bool negated) {
    if (term.use == USE_CONSTANT) {
        uint32_t word = hddl_add_word(join, NONE);
        emit(join, CONJUNCT_EQUAL, 0, (plan_term_t[]){{USE_BIND, word}, term}, 2);
        term.value = word;
    }
    uint32_t denial = negated ? emit(join, CONJUNCT_NONE, 0, NULL, 0) : NONE;
    emit_sort_test(join, term.value, NONE, sort);
    if (negated) end_denial(join, denial);
}

// Every way to bind the pattern so that the literal holds, or fails if `opposite`.
static void emit_pattern(hddl_join_t *join, const hddl_literal_t *literal, pattern_t *pattern, bool opposite) {
    bool negated = literal->negated != opposite;
    plan_term_t *terms = pattern->terms;
    if (literal->test == HDDL_FACT && !negated) {
        emit(join, CONJUNCT_FACT, literal->symbol, terms, literal->term_count);
        const uint32_t *columns = join->analysis->predicates[literal->symbol].sorts;
        for (uint32_t i = 0; i < literal->term_count; i++)
            if (terms[i].use == USE_BIND) emit_sort_test(join, terms[i].value, columns[i], pattern->sorts[i]);
        return;
    }
    if (literal->test == HDDL_EQUALS && !negated && (terms[0].use == USE_BIND) != (terms[1].use == USE_BIND) &&
        literal->terms[0] != literal->terms[1]) {
        uint32_t open = terms[1].use == USE_BIND;
        emit(join, CONJUNCT_EQUAL, 0, (plan_term_t[]){terms[open], terms[!open]}, 2);
        emit_sort_test(join, terms[open].value, NONE, pattern->sorts[open]);
        return;
    }
    for (uint32_t i = 0; i < literal->term_count; i++) {
        if (terms[i].use != USE_BIND) continue;
        emit_objects(join, terms[i].value, pattern->sorts[i]);
        terms[i].use = USE_VARIABLE;
    }
    if (literal->test == HDDL_FACT)
        emit(join, CONJUNCT_NO_FACT, literal->symbol, terms, literal->term_count);
    else if (literal->test == HDDL_EQUALS)
        emit(join, negated ? CONJUNCT_UNEQUAL : CONJUNCT_EQUAL, 0, terms, 2);
    else
        emit_sort_literal(join, terms[0], join->analysis->type_sorts[literal->symbol], negated);
}

// "For all" is "there is none for which it fails".
static void emit_literal(hddl_join_t *join, const hddl_literal_t *literal) {
    pattern_t pattern = {0};
    make_pattern(join, literal, &pattern);
    uint32_t denial = literal->for_all ? emit(join, CONJUNCT_NONE, 0, NULL, 0) : NONE;
    emit_pattern(join, literal, &pattern, denial != NONE);
    if (denial != NONE) end_denial(join, denial);
}

// ---- Their order

static hddl_term_t first_unbound(const hddl_join_t *join, const hddl_literal_t *literal) {
    for (uint32_t i = 0; i < literal->term_count; i++)
        if (hddl_is_unbound(join, literal->terms[i])) return literal->terms[i];
    return NONE;
}

static bool can_bind(const hddl_join_t *join, const hddl_literal_t *literal) {
    if (literal->negated || literal->for_all || literal->test == HDDL_SORT_OF) return false;
    return literal->test == HDDL_FACT ||
           hddl_is_unbound(join, literal->terms[0]) != hddl_is_unbound(join, literal->terms[1]);
}

// A guess at its rows for each binding so far, from the first state.
static double fan_out(const hddl_join_t *join, const hddl_literal_t *literal) {
    if (literal->test == HDDL_EQUALS) return 0;
    const predicate_summary_t *summary = &join->analysis->predicates[literal->symbol];
    double rows = join->analysis->model->predicates.items[literal->symbol].fact_count;
    if (summary->changes) rows = MAX(rows, 2);
    for (uint32_t i = 0; i < literal->term_count; i++)
        if (!hddl_is_unbound(join, literal->terms[i])) rows /= MAX(summary->spread[i], summary->changes ? 2 : 1);
    return rows;
}

// Tests go as early as they can. Between them stands the literal that binds with the fewest rows.
void hddl_join_literals(hddl_join_t *join, hddl_literals_t *literals) {
    while (literals->count) {
        uint32_t left = 0, best = NONE;
        hddl_spend(join->analysis, literals->count);
        for (uint32_t i = 0; i < literals->count; i++) {
            hddl_literal_t literal = literals->items[i];
            if (first_unbound(join, &literal) == NONE) {
                emit_literal(join, &literal);
                continue;
            }
            if (can_bind(join, &literal) &&
                (best == NONE || fan_out(join, &literal) < fan_out(join, &literals->items[best])))
                best = left;
            literals->items[left++] = literal;
        }
        literals->count = left;
        if (best != NONE) {
            emit_literal(join, &literals->items[best]);
            memmove(&literals->items[best], &literals->items[best + 1],
                    (--literals->count - best) * sizeof *literals->items);
        } else if (left) {
            hddl_join_term(join, first_unbound(join, &literals->items[0]));
        }
    }
}
