// Behavior trees: behaviors, and the nodes and clauses that they are written with.
#ifndef WITS_MIND_TREE_TREE_H
#define WITS_MIND_TREE_TREE_H

#include "world/builder.h"

extern const system_t wits_tree_system;

// Builds the statements as children of `parent`, all on the same frames. Clean-up is left out.
void wits_build_children(builder_t *builder, draft_t *parent, const statement_t *statements);
void wits_refuse_empty_block(reporter_t *reporter, span_t span);
// Puts the clean-up among the statements around `draft`, and returns the outermost node.
draft_t *wits_add_cleanup(builder_t *builder, draft_t *draft, const statement_t *statements);
// The statements as one node: a sequence, if there are several, with its clean-up.
draft_t *wits_build_body(builder_t *builder, const statement_t *statements);
// Puts an endless `repeat` around a node of the current statement.
draft_t *wits_add_loop(builder_t *builder, draft_t *inner);
// Finds out whether any statement of the program is a redirect (impulses.c).
void wits_look_for_redirects(compiler_t *compiler);

typedef struct body_builder_t {
    draft_t *(*build)(builder_t *builder, const void *data);
    const void *data;
} body_builder_t;

// A call of anything that is expanded in place, with names for its parameters (behavior.c).
draft_t *wits_expand_call(builder_t *builder, symbol_t *symbol, span_t span, const signature_t *signature,
                          const expr_t *const *arguments, body_builder_t body);
// Of a resolved behavior or action; otherwise null.
const signature_t *wits_signature_of(const symbol_t *symbol);

// Takes a behavior's `memory` and `local` lines out of its statements. Null if there are none (memory.c).
const struct memories_t *wits_take_memories(checker_t *checker, const symbol_t *owner, const signature_t *signature,
                                            const statement_t **statements);
// The body of a behavior, with names for those.
draft_t *wits_build_remembering(builder_t *builder, const struct memories_t *memories, const statement_t *statements);

// What follows the `per` of a cooldown (timers.c).
const code_t *wits_take_cooldown_key(builder_t *builder, phrase_t *phrase);

static inline bool is_cleanup(const statement_t *statement) {
    return term_is(statement->terms, "on");
}

// Of a node that was started when think->effects was `effects`. One that fails before any effect has not run at all.
static inline bool has_run_and_ended(const think_t *think, wits_outcome outcome, uint32_t effects) {
    return outcome == WITS_SUCCESS || (outcome == WITS_FAILURE && think->effects != effects);
}

static inline bool has_begun(const think_t *think, wits_outcome outcome, uint32_t effects) {
    return outcome != WITS_FAILURE || think->effects != effects;
}

extern const runner_t wits_condition_runner;
extern const declaration_kind_t wits_behavior_kind;
extern const node_kind_t wits_sequence_kind, wits_selector_kind, wits_priority_kind, wits_parallel_kind,
    wits_invert_kind, wits_force_kind, wits_repeat_kind, wits_retry_kind, wits_condition_node_kind, wits_succeed_kind,
    wits_fail_kind, wits_set_kind, wits_wait_kind, wits_stray_memory_kind, wits_stray_local_kind, wits_each_kind,
    wits_choose_kind, wits_impulse_kind, wits_redirect_kind, wits_along_kind, wits_take_kind, wits_release_kind;
extern const node_kind_t wits_receive_kind, wits_await_kind, wits_hold_kind;
extern const character_line_t wits_on_line;
extern const phrasing_t wits_decided_phrasing, wits_resting_phrasing, wits_waiting_phrasing, wits_timed_out_phrasing,
    wits_cooling_phrasing, wits_weight_phrasing, wits_score_phrasing, wits_used_phrasing, wits_dealt_phrasing,
    wits_kept_phrasing, wits_margin_phrasing, wits_fired_phrasing;
extern const clause_kind_t wits_timeout_kind, wits_cooldown_kind, wits_weight_kind, wits_score_kind;

#endif
