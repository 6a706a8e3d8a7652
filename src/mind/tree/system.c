// The behavior trees' row in the table of systems.
#include "mind/tree/tree.h"

static const declaration_kind_t *const declarations[] = {&wits_behavior_kind, NULL};

static const node_kind_t *const nodes[] = {
    &wits_sequence_kind,     &wits_selector_kind,
    &wits_priority_kind,     &wits_parallel_kind,
    &wits_invert_kind,       &wits_force_kind,
    &wits_repeat_kind,       &wits_retry_kind,
    &wits_set_kind,          &wits_wait_kind,
    &wits_along_kind,        &wits_succeed_kind,
    &wits_fail_kind,         &wits_condition_node_kind,
    &wits_each_kind,         &wits_choose_kind,
    &wits_impulse_kind,      &wits_redirect_kind,
    &wits_stray_memory_kind, &wits_stray_local_kind,
    &wits_take_kind,         &wits_release_kind,
    &wits_hold_kind,         &wits_receive_kind,
    &wits_await_kind,        NULL,
};

static const character_line_t *const character_lines[] = {&wits_on_line, NULL};

static const clause_kind_t *const clauses[] = {&wits_timeout_kind, &wits_cooldown_kind, &wits_weight_kind,
                                               &wits_score_kind, NULL};

static const phrasing_t *const phrasings[] = {
    &wits_decided_phrasing,
    &wits_resting_phrasing,
    &wits_waiting_phrasing,
    &wits_timed_out_phrasing,
    &wits_cooling_phrasing,
    &wits_weight_phrasing,
    &wits_score_phrasing,
    &wits_used_phrasing,
    &wits_dealt_phrasing,
    &wits_kept_phrasing,
    &wits_margin_phrasing,
    &wits_fired_phrasing,
    NULL,
};

const system_t wits_tree_system = {.declarations = declarations,
                                   .nodes = nodes,
                                   .clauses = clauses,
                                   .character_lines = character_lines,
                                   .phrasings = phrasings,
                                   .survey = wits_look_for_redirects};
