// A compiled machine, and what its nodes share as they run.
//
// A state is a node, and so is the machine, as the outermost state. Its children are, in this order: its inside, which
// holds its body or its states; what it runs on entry; its transitions; and what it runs on exit.
//
// A tick is made of passes from the machine down to its innermost state. A transition only names its target. As the
// pass unwinds, the first inside that holds the target halts its state and enters the next, and a new pass begins. So
// every state is left by being halted, whatever the cause.
#ifndef WITS_MIND_MACHINE_CHART_H
#define WITS_MIND_MACHINE_CHART_H

#include "mind/machine/machine.h"
#include "world/mail/readers.h"
#include "world/stimuli.h"
#include "world/styles.h"

enum { MAX_TRANSITIONS = 100 }; // in a row in one tick, of a machine and those inside it

enum { MAX_LETTER_KINDS = 64 };

enum { STATE_ENTERED, STATE_ARGUMENTS = 2 }; // a state's frame
enum { INSIDE_CHILD, INSIDE_RESULT };        // that of its inside
enum { RESULT_NONE, RESULT_SUCCEEDED, RESULT_FAILED };

typedef enum recall_t { RECALL_NOTHING, RECALL_STATE, RECALL_ALL } recall_t;

// A command or a report that the machine names.
typedef struct chart_letter_t {
    const message_t *message;
    uint64_t bit; // in a set of kinds
    phrasing_t dropped, deferred;
} chart_letter_t;

typedef struct chart_t {
    ARRAY(const chart_letter_t *) letters;
    uint32_t handover; // in the frames: a transition's arguments, on their way to its target
} chart_t;

typedef struct chart_state_t {
    const chart_t *chart;
    uint32_t on_enter, transitions, on_exit; // how far after it each group of children begins
    uint32_t argument_words;
    uint64_t deferred; // a bit for each of the chart's letters
    uint64_t awaited;  // likewise: those that its body reads
    uint32_t ending;   // of a final state
    recall_t recall;
    uint32_t history_table;     // NONE unless it or a state around it needs to know where it was
    ARRAY(const bans_t *) bans; // its own, and those of the states around it
    bool has_states, has_body;
} chart_state_t;

typedef enum cause_t {
    CAUSE_NONE, // only its timer and its condition
    CAUSE_END,
    CAUSE_SUCCESS,
    CAUSE_FAILURE,
    CAUSE_STIMULUS,
    CAUSE_LETTER,
} cause_t;

static inline bool is_result(cause_t cause) {
    return cause == CAUSE_END || cause == CAUSE_SUCCESS || cause == CAUSE_FAILURE;
}

typedef struct transition_t {
    cause_t cause;
    const code_t *after, *arguments; // each of these three may be null
    const condition_t *when;
    const bans_t *bans; // or null
    uint32_t target;    // how far after the machine it stands
    bool is_inward;     // the target is inside the state that the transition belongs to
    uint32_t event;     // in the frames: the arguments of its cause
    const chart_letter_t *letter;
    const stimulus_t *stimulus;
    uint32_t taken_table;
} transition_t;

// One tick of one machine. It is on the stack.
typedef struct machine_passage_t {
    const node_t *machine;
    const node_t *target;         // of the transition that is under way, or null
    const chart_letter_t *letter; // the kind whose oldest is on offer in this pass, or null
    uint64_t left_for_body;       // kinds that no transition took, and that the running body may yet read
    struct machine_passage_t *outermost;
    runaway_t trail; // in the outermost: the transitions so far
    bool restores;   // the states that are being entered are inside one that remembers all
    bool body_has_run, needs_pass;
} machine_passage_t;

static inline bool is_within(const node_t *node, const node_t *outer) {
    return node >= outer && node < outer + outer->size;
}

// ---- states.c

extern const runner_t wits_machine_runner, wits_state_runner, wits_states_runner, wits_state_body_runner,
    wits_no_body_runner;

// The state that is active just inside this one, or null.
const node_t *wits_active_state(think_t *think, const node_t *state);
// If so, it is noted of `node`.
bool wits_is_state_banned(think_t *think, const node_t *state, const node_t *node);
uint32_t wits_state_result(think_t *think, const node_t *state);

// ---- transitions.c

extern const runner_t wits_transition_runner;

void wits_add_transition_phrasings(compiler_t *compiler);
uint32_t wits_add_taken_table(compiler_t *compiler);
// Takes the first of the state's transitions that is ready, if any.
void wits_try_transitions(think_t *think, const node_t *state);
// Says of each why it is not taken.
void wits_explain_transitions(think_t *think, const node_t *state);

// ---- letters.c

// Its place among the chart's; or NONE, with an error.
uint32_t wits_name_letter(builder_t *builder, chart_t *chart, const term_t *name);
// The kind of the oldest that no present state defers, or null.
const chart_letter_t *wits_next_letter(think_t *think);
// Whether the transition's kind is on offer. If so, its arguments are put into the frames.
bool wits_has_letter(think_t *think, const node_t *transition);
// No transition has taken the letter that was on offer, which had this number. It is kept if the body may yet read it.
void wits_drop_letter(think_t *think, uint32_t number);

// ---- history.c

uint32_t wits_add_history_table(compiler_t *compiler);
// Of the states in `inside`, the one that it was last in, or else the first.
const node_t *wits_recall_state(think_t *think, const node_t *inside);
// `state` is null if it had come to an end.
void wits_remember_state(think_t *think, const node_t *inside, const node_t *state);

#endif
