// What the nodes that call actions share: those that ask the game (actions.c), and native ones (natives.c).
#ifndef WITS_WORLD_ACTIONS_H
#define WITS_WORLD_ACTIONS_H

#include "world/builder.h"

// Every action_t but a removed one is the start of one of these.
typedef struct callee_t {
    action_t action;
    const char *alias; // its name outside Wits, or null
    uint32_t written;  // a bit for each parameter that it writes
    bool live;         // its arguments are worked out anew for each tick
    ARRAY(const struct message_t *) reads;
} callee_t;

static inline const callee_t *callee_of(const action_t *action) {
    return (const callee_t *)action;
}

// Lists the signature's names and types, for wits_inspect.
void wits_list_arguments(checker_t *checker, action_t *action);

static inline bool is_message_kind(wits_kind kind) {
    return kind == WITS_KIND_COMMAND || kind == WITS_KIND_REPORT;
}

typedef struct action_call_t {
    const action_t *action;
    const code_t *arguments;
    const target_t *target;         // for the result, or null
    uint32_t kept;                  // where in the frames the arguments are, unless they are constant
    uint32_t result;                // where in the frames the result waits, if there is a target
    const target_t *const *outputs; // by parameter, each perhaps null; or null if it writes none
} action_call_t;

// It has its name and its signature.
void wits_publish_callee(compiler_t *compiler, callee_t *callee, span_t span);
// Publishes the declaration, and leaves `phrase` after its parameters.
callee_t *wits_declare_callee(checker_t *checker, symbol_t *symbol, wits_kind kind, phrase_t *phrase);
// What may end a native's declaration: [writes PARAMETER, ...] [alias TEXT]
void wits_read_native_options(checker_t *checker, callee_t *callee, phrase_t *phrase);
action_call_t *wits_check_call(builder_t *builder, const action_t *action, const term_t *term);

// Fills in who is called, for whom and with what. The arguments last until the next native is called.
void wits_prepare_call(think_t *think, const action_t *action, const uint32_t *arguments, wits_call *call);
// Whether the host has put something in the value, and left out its type.
bool wits_lacks_type(const wits_value *value);
// Writes the outputs that are set, and unsets them. False if one does not fit, or lacks its type.
bool wits_take_outputs(think_t *think, const action_call_t *site, wits_value *outputs);
// Has the step report the native. Returns WITS_FAILURE.
wits_outcome wits_misused(think_t *think, const action_t *action);

// A lasting one's frame is its state, and then its arguments.
extern const runner_t wits_native_runner;

// A hook. Its data is the condition's action_t.
void wits_ask_native(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result);

#endif
