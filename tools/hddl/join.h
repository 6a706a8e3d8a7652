// Turning a set of literals into a precondition of the core, in an order that keeps the join small.
#ifndef WITS_HDDL_JOIN_H
#define WITS_HDDL_JOIN_H

#include "analysis.h"
#include "plan/match.h"

// The core's relations are the predicates, and after them one for each sort, which lists its objects.
typedef struct hddl_join_t {
    hddl_analysis_t *analysis;
    const uint32_t *sorts;  // of the method's variables
    uint32_t *words;        // where each of them is among the piece's variables; NONE until it is bound
    ARRAY(uint32_t) owners; // the method's variable in each word, or NONE
    ARRAY(conjunct_t) conjuncts;
} hddl_join_t;

// Its tests of sorts.
extern const plan_host_t hddl_host;

// Gives the next word to a variable, or to nobody for NONE.
uint32_t hddl_add_word(hddl_join_t *join, uint32_t variable);
// Takes the next word as an argument, known to be of `sort`, that must fit a term.
void hddl_join_argument(hddl_join_t *join, hddl_term_t term, uint32_t sort);
// Adds the literals, which it uses up, and binds all their variables.
void hddl_join_literals(hddl_join_t *join, hddl_literals_t *literals);
// Tries each object of its sort, unless it is bound or is no variable.
void hddl_join_term(hddl_join_t *join, hddl_term_t term);

static inline bool hddl_is_unbound(const hddl_join_t *join, hddl_term_t term) {
    return hddl_is_variable(term) && join->words[hddl_variable(term)] == NONE;
}

// Of an object or a bound variable.
static inline plan_term_t hddl_core_term(const hddl_join_t *join, hddl_term_t term) {
    if (hddl_is_variable(term)) return (plan_term_t){USE_VARIABLE, join->words[hddl_variable(term)]};
    return (plan_term_t){USE_CONSTANT, term};
}

#endif
