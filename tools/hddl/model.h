// A total-order HDDL domain and problem as they were written, with each name resolved to an index.
#ifndef WITS_HDDL_MODEL_H
#define WITS_HDDL_MODEL_H

#include "base/bump.h"

// The most parameters of a predicate, and the most variables of a task or method, those of its `forall`s included.
// A problem's :htn may have more, as it has some for each of its tasks.
enum { HDDL_MAX_ARITY = 32, HDDL_MAX_VARIABLES = 64, HDDL_MAX_ROOT_VARIABLES = 4096 };

// An object's index, or HDDL_VARIABLE and the index of a variable of the enclosing action, method or goal.
typedef uint32_t hddl_term_t;
#define HDDL_VARIABLE UINT32_C(0x80000000)

static inline bool hddl_is_variable(hddl_term_t term) {
    return term & HDDL_VARIABLE;
}

static inline uint32_t hddl_variable(hddl_term_t term) {
    return term & ~HDDL_VARIABLE;
}

// Type 0 holds every object. A type may have several parents, and an object several types.
typedef struct hddl_type_t {
    const char *name;
    ARRAY(uint32_t) objects; // with those of its subtypes, in rising order
    uint64_t *members;       // the same, a bit for each object
} hddl_type_t;

static inline bool hddl_has_object(const hddl_type_t *type, uint32_t object) {
    return type->members[object / 64] >> (object % 64) & 1;
}

typedef struct hddl_variable_t {
    const char *name; // with its '?'
    uint32_t type;
} hddl_variable_t;

// The parameters, and after them a variable for each that a `forall` declares.
typedef struct hddl_scope_t {
    ARRAY(hddl_variable_t) variables;
    uint32_t parameter_count;
} hddl_scope_t;

// The types of its parameters bind nothing: a fact may hold any object.
typedef struct hddl_predicate_t {
    const char *name;
    uint32_t arity;
    uint32_t fact_count;   // in the initial state, where one may be listed twice
    ARRAY(uint32_t) facts; // `arity` objects for each
} hddl_predicate_t;

typedef enum hddl_test_t {
    HDDL_FACT,   // `symbol` is a predicate
    HDDL_EQUALS, // two terms
    HDDL_SORT_OF // one term, and `symbol` is a type
} hddl_test_t;

typedef struct hddl_literal_t {
    hddl_test_t test;
    uint32_t symbol;
    bool negated;
    uint32_t term_count;
    const hddl_term_t *terms;
    // A bit for each variable of the `forall`s around it. It must hold for all their values, so it does hold if one of
    // them has a type with no objects, even one that it does not mention.
    uint64_t for_all;
    uint32_t line;
} hddl_literal_t;

// A conjunction, in the order written.
typedef ARRAY(hddl_literal_t) hddl_literals_t;

// An action if `primitive`. Its arguments must be of its parameters' types, which a caller's may be wider than.
typedef struct hddl_task_t {
    const char *name;
    uint32_t line;
    bool primitive;
    hddl_scope_t scope;
    hddl_literals_t precondition;
    hddl_literals_t effects; // facts without `forall`; the negated are removed first, and then the others are added
    ARRAY(uint32_t) methods; // in the order written
} hddl_task_t;

typedef struct hddl_call_t {
    uint32_t task;
    const hddl_term_t *terms; // one for each of the task's parameters
} hddl_call_t;

// Its head may hold objects, and the same variable twice. A parameter that nothing binds takes any object of its type.
typedef struct hddl_method_t {
    const char *name;
    uint32_t line;
    hddl_scope_t scope;
    hddl_call_t head;
    hddl_literals_t precondition; // and its :constraints
    ARRAY(hddl_call_t) subtasks;  // in the order that they are carried out
} hddl_method_t;

typedef struct hddl_model_t {
    const char *domain_name, *problem_name;
    ARRAY(const char *) objects; // the domain's constants first
    ARRAY(hddl_type_t) types;
    ARRAY(hddl_predicate_t) predicates;
    ARRAY(hddl_task_t) tasks;
    ARRAY(hddl_method_t) methods;
    hddl_method_t root; // the problem's :htn. It has no name, and its head's task is NONE.
    hddl_scope_t goal_scope;
    hddl_literals_t goal;
} hddl_model_t;

#endif
