// How the dialect's nodes are run and built.
//
// In BehaviorTree.CPP every node keeps a status between ticks, and only its parent puts that back to idle. Here a
// node that really runs is known from its parent's frame, as everywhere in Wits. The rest is kept in memos:
//
// - A node that is skipped after it has begun is *stale*: it counts as running, with nothing running in it. Its
//   pre-conditions are not tested, it keeps its count or timer, and its parent's reset halts it.
// - The children of a parallel, and the conditions of IfThenElse and WhileDoElse, stay *ended* until they are reset.
// - Some nodes remember something for good.
//
// To the node protocol a skip is a failure, with think->skipped set. Only a parent of the dialect looks at that.
#ifndef WITS_MIND_BTCPP_VISIT_H
#define WITS_MIND_BTCPP_VISIT_H

#include "mind/btcpp/btcpp.h"
#include "mind/host/host.h"

enum { IDLE = 0 };

// An agent has a row only for a node whose memo is not all zero.
typedef struct node_memo_t {
    uint64_t node;
    uint64_t cursor; // the child to go on with; in a row, none is written as `node`
    uint64_t value;  // a deadline, or a digest
    wits_outcome status;
    uint32_t count;
} node_memo_t;

extern const table_t wits_memo_table;

enum { MAX_PORTS = 2 };

// The data of every node of the dialect.
typedef struct ports_t {
    uint32_t table;
    ARRAY(uint32_t) children; // how far after the node each stands
    const code_t *values[MAX_PORTS];
    ARRAY(const condition_t *) conditions;
    wits_outcome otherwise;
    const void *own;
} ports_t;

typedef struct visit_t visit_t;

enum {
    MANY_RUN = 1,      // several children can be running when a tick is over
    IN_TURN = 2,       // no child starts while another runs, so they can share their frames
    REMEMBERS = 4,     // its memo outlasts its run
    LATE_START = 8,    // a skip makes it stale only if it has set `begun`
    ACTS_ON_HALT = 16, // halting it may run children, even when it is stale
    POSITIONAL = 32,   // a child's place says what it is for
};

// A kind of node.
typedef struct form_t {
    runner_t runner; // first, so that a node leads to its form
    node_kind_t kind;
    wits_outcome (*visit)(visit_t *visit);
    void (*halt)(visit_t *visit); // before its children are reset; may be null
    uint32_t traits;
    flow_t flow;
    uint32_t least, most;                                               // children; zero for `most` is no limit
    void (*read)(builder_t *builder, phrase_t *phrase, ports_t *ports); // its terms; may be null
    void (*finish)(builder_t *builder, draft_t *draft, ports_t *ports); // after its children; may be null
} form_t;

#define FORM_RUNNER(keyword, traits, why)                                    \
    {                                                                        \
        .name = (keyword), wits_start_form, wits_tick_form, wits_halt_form,  \
        .adopt = (traits)&MANY_RUN ? NULL : wits_adopt_as_is, .waits = (why) \
    }
#define FORM(keyword, traits_, why, ...) \
    { FORM_RUNNER(keyword, traits_, why), {keyword, wits_build_form}, .traits = (traits_), __VA_ARGS__ }

// One tick or halt of a node.
struct visit_t {
    think_t *think;
    const node_t *node;
    const form_t *form;
    const ports_t *ports;
    uint32_t child_count;
    uint32_t *frame;    // its children's fields and then its own; null in the halt of a stale node, which has none
    uint32_t displaced; // a child that still runs though another has just taken its field, as an offset
    bool running;       // it really was
    bool begun;         // a skip would leave it stale
    wits_outcome before;
    node_memo_t memo;
};

// Works out what is certain about a node whose children are built (outlook.c).
void wits_foresee_form(draft_t *draft);

// ---- Running (visit.c)

wits_outcome wits_start_form(think_t *think, const node_t *node);
wits_outcome wits_tick_form(think_t *think, const node_t *node);
void wits_halt_form(think_t *think, const node_t *node);

// Starts the child, or ticks it if it runs. The outcome may be WITS_SKIPPED.
wits_outcome wits_visit_child(visit_t *visit, uint32_t child);
// WITS_RUNNING if it runs or is stale, its outcome if it has been kept as ended, and otherwise IDLE.
wits_outcome wits_child_status(const visit_t *visit, uint32_t child);
void wits_keep_ended(visit_t *visit, uint32_t child, wits_outcome outcome);
// Halts it if its status is WITS_RUNNING, and makes it idle.
void wits_reset_child(visit_t *visit, uint32_t child);
// Resets them all in order. Returns `outcome`.
wits_outcome wits_conclude(visit_t *visit, wits_outcome outcome);
// The child that really runs, or NONE. Not for a form with MANY_RUN.
uint32_t wits_running_child(const visit_t *visit);

static inline bool has_ended(wits_outcome outcome) {
    return outcome == WITS_SUCCESS || outcome == WITS_FAILURE;
}

static inline bool is_form(const runner_t *runner) {
    return runner && runner->start == wits_start_form;
}

// Whether it hands everything on to its child, as the call of a behavior with constant arguments does.
static inline bool is_transparent(const runner_t *runner) {
    return runner && runner->start == wits_start_first && runner->halt == wits_halt_first;
}

static inline const node_t *child_at(const visit_t *visit, uint32_t child) {
    return visit->node + visit->ports->children.items[child];
}

// The fields that the form's `finish` added.
static inline uint32_t *own_fields(const visit_t *visit) {
    return visit->frame + (visit->form->traits & MANY_RUN ? visit->child_count : 1);
}

static inline int32_t port_value(const visit_t *visit, uint32_t port) {
    return (int32_t)*evaluate(visit->think, visit->ports->values[port]);
}

// ---- Building (build.c)

// Reports the word, unless its file has switched the dialect on.
void wits_require_dialect(checker_t *checker, const term_t *word);
ports_t *wits_new_ports(builder_t *builder);
draft_t *wits_build_form(builder_t *builder, phrase_t *phrase);
void wits_add_form_child(builder_t *builder, draft_t *draft, draft_t *child);
void wits_build_form_children(builder_t *builder, draft_t *draft, const statement_t *statements);
// Adds the fields of a draft that has its children.
void wits_finish_form(builder_t *builder, draft_t *draft);
// `name VALUE` if that is next, and otherwise the preset.
const code_t *wits_take_port(builder_t *builder, phrase_t *phrase, const char *name, const type_t *type,
                             int32_t preset);
// `name success | failure | running | skipped` if that is next, and otherwise the preset.
wits_outcome wits_take_status(phrase_t *phrase, const char *name, wits_outcome preset);
void wits_take_condition(builder_t *builder, phrase_t *phrase, ports_t *ports);

// clang-format off
#define FORMS_OF_DIALECT(X) \
    X(sequence) X(async_sequence) X(memory_sequence) X(fallback) X(async_fallback) \
    X(reactive_sequence) X(reactive_fallback) X(parallel) X(parallel_all) \
    X(if_then_else) X(while_do_else) X(switch) X(try_catch) \
    X(inverter) X(force_success) X(force_failure) X(keep_running) X(repeat) X(retry) X(run_once) X(loop) \
    X(timeout) X(delay) X(sleep) \
    X(precondition) X(blackboard_check) X(was_updated) X(skip_unless_updated) X(wait_update) X(observe)
// clang-format on

#define X(name) extern const form_t wits_##name##_form;
FORMS_OF_DIALECT(X)
#undef X

extern const declaration_kind_t wits_dialect_composite_kind;
extern const clause_kind_t wits_failure_if_kind, wits_success_if_kind, wits_skip_if_kind, wits_skip_unless_kind;
extern const phrasing_t wits_skipped_phrasing, wits_yielded_phrasing, wits_spent_phrasing, wits_undecided_phrasing,
    wits_unchanged_phrasing, wits_impossible_phrasing;

#endif
