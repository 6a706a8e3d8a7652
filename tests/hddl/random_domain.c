// Writing random problems, with every feature that the solver treats specially and recursion of every kind.
#include "random_domain.h"

#include "support/test.h"

enum { ACTIONS = 4, TASKS = 3 };

static const char *const objects[] = {"a", "b", "c"};
static const struct {
    const char *name;
    uint32_t arity;
} predicates[] = {{"f", 0}, {"g", 1}, {"h", 2}, {"r", 1}, {"s", 2}}; // no action adds the last two

typedef struct author_t {
    buffer_t *text;
    uint64_t random;
    uint32_t arities[ACTIONS + TASKS];
    uint32_t variables; // in scope
    bool lenient;       // with fewer conditions and more methods, so that plans are common and long
    bool consuming;     // with actions that use up facts of `r`
} author_t;

static uint32_t draw(author_t *author, uint32_t bound) {
    return pick(&author->random, bound);
}

static const char *draw_type(author_t *author) {
    static const char *const types[] = {"thing", "thing", "thing", "thing", "thing", "pair", "pair", "single"};
    if (author->lenient && draw(author, 4)) return "thing";
    return draw(author, 50) ? types[draw(author, COUNT_OF(types))] : "void";
}

static void write_parameters(author_t *author, uint32_t count) {
    wits_print(author->text, " :parameters (");
    for (uint32_t i = 0; i < count; i++) wits_print(author->text, " ?v%u - %s", i, draw_type(author));
    wits_print(author->text, ")");
    author->variables = count;
}

// Its terms, and the closing parenthesis.
static void write_terms(author_t *author, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (author->variables && draw(author, 6))
            wits_print(author->text, " ?v%u", draw(author, author->variables));
        else
            wits_print(author->text, " %s", objects[draw(author, 3)]);
    }
    wits_print(author->text, ")");
}

static void write_literal(author_t *author, bool is_effect) {
    uint32_t kind = draw(author, is_effect ? 3 : 7);
    bool negated = draw(author, 5) < 2;
    wits_print(author->text, negated ? " (not (" : " (");
    if (kind == 6 && author->variables) {
        uint32_t variable = draw(author, author->variables);
        wits_print(author->text, "sortof ?v%u - %s)", variable, draw_type(author));
    } else {
        wits_print(author->text, "%s", kind < 5 ? predicates[kind].name : "=");
        write_terms(author, kind < 5 ? predicates[kind].arity : 2);
    }
    if (negated) wits_print(author->text, ")");
}

static void write_condition(author_t *author, uint32_t most) {
    wits_print(author->text, " (and");
    for (uint32_t left = draw(author, author->lenient ? 2 : most + 1); left; left--) {
        uint32_t ranges = draw(author, 8) ? 0 : 1 + draw(author, 2);
        for (uint32_t i = 0; i < ranges; i++)
            wits_print(author->text, " (forall (?v%u - %s)", author->variables++, draw_type(author));
        write_literal(author, false);
        for (uint32_t i = 0; i < ranges; i++, author->variables--) wits_print(author->text, ")");
    }
    wits_print(author->text, ")");
}

static void write_call(author_t *author, uint32_t task) {
    wits_print(author->text, " (t%u", task);
    write_terms(author, author->arities[task]);
}

static void write_subtasks(author_t *author, uint32_t count, uint32_t first_task) {
    wits_print(author->text, " :ordered-subtasks (and");
    for (; count; count--) write_call(author, first_task + draw(author, ACTIONS + TASKS - first_task));
    wits_print(author->text, "))\n");
}

static void write_domain(author_t *author) {
    wits_print(author->text, "(define (domain d) (:types pair single void - thing) (:constants a b - pair c - single)\n"
                             "(:predicates (f) (g ?x) (h ?x ?y) (r ?x) (s ?x ?y))\n");
    for (uint32_t task = 0; task < ACTIONS + TASKS; task++) {
        wits_print(author->text, "(:%s t%u", task < ACTIONS ? "action" : "task", task);
        write_parameters(author, author->arities[task] = draw(author, 3));
        if (task < ACTIONS) {
            uint32_t used_up = author->consuming ? draw(author, author->variables + 1) : 0;
            wits_print(author->text, " :precondition (and");
            for (uint32_t i = 0; i < used_up; i++) wits_print(author->text, " (r ?v%u)", i);
            write_condition(author, 2);
            wits_print(author->text, ") :effect (and");
            for (uint32_t i = 0; i < used_up; i++) wits_print(author->text, " (not (r ?v%u))", i);
            for (uint32_t left = draw(author, 4); left; left--) write_literal(author, true);
            wits_print(author->text, ")");
        }
        wits_print(author->text, ")\n");
    }
    for (uint32_t method = 0, count = (author->lenient ? 10 : 6) + draw(author, 6); method < count; method++) {
        wits_print(author->text, "(:method m%u", method);
        write_parameters(author, draw(author, 4));
        wits_print(author->text, " :task");
        write_call(author, ACTIONS + method % TASKS);
        wits_print(author->text, " :precondition");
        write_condition(author, 2);
        write_subtasks(author, draw(author, 4), 0);
    }
    wits_print(author->text, ")\n");
}

void write_random_problem(uint64_t seed, buffer_t *domain, buffer_t *problem) {
    author_t author = {.text = domain, .random = scramble(seed), .lenient = seed % 4 != 0, .consuming = seed % 3 == 0};
    write_domain(&author);
    author.text = problem;
    wits_print(problem, "(define (problem p) (:domain d) (:htn");
    write_parameters(&author, draw(&author, 4));
    write_subtasks(&author, 1 + draw(&author, 3), ACTIONS - 1);
    author.variables = 0;
    wits_print(problem, "(:init");
    for (uint32_t left = 4 + draw(&author, 24); left; left--) {
        uint32_t predicate = draw(&author, COUNT_OF(predicates));
        wits_print(problem, " (%s", predicates[predicate].name);
        write_terms(&author, predicates[predicate].arity);
    }
    wits_print(problem, ")\n(:goal (and");
    for (uint32_t left = draw(&author, 3); left; left--) write_literal(&author, true);
    if (!draw(&author, 4)) write_condition(&author, 1);
    wits_print(problem, ")))\n");
}
