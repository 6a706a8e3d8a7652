// A small HDDL domain and problem, and reading them with one thing changed.
#include "courier.h"

const char courier_domain[] =
    "(define (domain courier) ; carries parcels\n"
    " (:requirements :typing :hierarchy)\n"
    " (:types town port - place letter crate - parcel guard)\n"
    " (:constants depot - town)\n"
    " (:predicates (at ?p - place) (road ?a ?b - place) (lies ?x - parcel ?p - place) (held ?x - parcel)\n"
    "              (watches ?g - guard ?p - place) (asleep ?g - guard) (rested))\n"
    " (:task deliver :parameters (?x - parcel ?to - place))\n"
    " (:task reach :parameters (?p - place))\n"
    " (:method by-hand :parameters (?x - letter ?from ?to - place) :task (deliver ?x ?to)\n"
    "  :subtasks (and (d (drop ?x ?to)) (a (reach ?from)) (c (reach ?to)) (b (take ?x ?from)))\n"
    "  :ordering (and (< c d) (< a b) (< b c) (< a d))\n"
    "  :constraints (and (not (= ?from ?to)) (sortof ?to - port)))\n"
    " (:method there :parameters (?p - place) :task (reach ?p) :precondition (at ?p) :subtasks ())\n"
    " (:method sneak :parameters (?p ?q - place ?g - guard) :task (reach ?p)\n"
    "  :precondition (and (watches ?g ?p) (asleep ?g)) :ordered-subtasks (and (reach ?q) (walk ?q ?p)))\n"
    " (:method go-home :parameters () :task (reach depot) :ordered-tasks (rest))\n"
    " (:action walk :parameters (?a ?b - place) :precondition (and (at ?a) (road ?a ?b))\n"
    "  :effect (and (at ?b) (not (at ?a))))\n"
    " (:action take :parameters (?x - parcel ?p - place)\n"
    "  :precondition (and (at ?p) (lies ?x ?p) (forall (?y - parcel) (not (held ?y))))\n"
    "  :effect (and (held ?x) (not (lies ?x ?p))))\n"
    " (:action drop :parameters (?x - parcel ?p - place) :precondition (and (at ?p) (held ?x))\n"
    "  :effect (and (lies ?x ?p) (not (held ?x))))\n"
    " (:action rest :effect (and (rested) (not (rested)))))\n";

const char courier_problem[] = "(define (problem round) (:domain courier)\n"
                               " (:objects mill - town quay Quay - port note - letter box - crate ann bob - guard)\n"
                               " (:htn :parameters (?end - port) :ordered-subtasks (and (deliver note ?end) (rest)))\n"
                               " (:init (at depot) (road depot mill) (road mill quay) (lies note mill)\n"
                               "  (watches ann mill) (watches bob mill) (watches bob quay) (asleep bob))\n"
                               " (:goal (and (lies note quay) (rested))))\n";

const char courier_plan[] = "==>\n"
                            "10 walk depot mill\n"
                            "11 take note mill\n"
                            "12 walk mill quay\n"
                            "13 drop note quay\n"
                            "14 rest\n"
                            "root 0 14\n"
                            "0 deliver note quay -> by-hand 1 11 3 13\n"
                            "1 reach mill -> sneak 2 10\n"
                            "2 reach depot -> there\n"
                            "3 reach quay -> sneak 4 12\n"
                            "4 reach mill -> there\n"
                            "<==\n";

const char *changed(const char *text, const char *from, const char *to) {
    const char *at = strstr(text, from);
    require(at, "there is no \"%s\" to change", from);
    return text_of("%.*s%s%s", (int)(at - text), text, to, at + strlen(from));
}

const char *verdict_on(const char *domain, const char *problem, const char *plan) {
    static counted_t counted;
    counted_init(&counted);
    bump_t bump = {.allocator = &counted.allocator};
    hddl_error_t error;
    const hddl_model_t *model = hddl_read(&bump, (hddl_file_t){"domain", domain, strlen(domain)},
                                          (hddl_file_t){"problem", problem, strlen(problem)}, &error);
    const char *verdict = plan ? "valid" : "read";
    if (!model ||
        (plan && !hddl_verify(&bump, model, (hddl_file_t){"plan", plan, strlen(plan)}, &(hddl_tally_t){0}, &error)))
        verdict = text_of("%s:%u:%u: %s: %s", error.path, error.line, error.column, error.code, error.message);
    wits_bump_free(&bump);
    assert_int_equal(counted.live_bytes, 0);
    return verdict;
}
