// The behaviour trees' row in the table of systems.
#include "mind/tree/tree.h"

static const declaration_kind_t *const declarations[] = {&wits_behavior_kind, NULL};

static const node_kind_t *const nodes[] = {
    &wits_sequence_kind,
    &wits_selector_kind,
    &wits_priority_kind,
    &wits_parallel_kind,
    &wits_invert_kind,
    &wits_force_kind,
    &wits_repeat_kind,
    &wits_retry_kind,
    &wits_set_kind,
    &wits_wait_kind,
    &wits_succeed_kind,
    &wits_fail_kind,
    &wits_condition_node_kind,
    &wits_stray_memory_kind,
    &wits_stray_local_kind,
    NULL,
};

static const clause_kind_t *const clauses[] = {&wits_timeout_kind, &wits_cooldown_kind, NULL};

static const phrasing_t *const phrasings[] = {
    &wits_decided_phrasing,   &wits_resting_phrasing, &wits_waiting_phrasing,
    &wits_timed_out_phrasing, &wits_cooling_phrasing, NULL,
};

const system_t wits_tree_system = {
    .declarations = declarations, .nodes = nodes, .clauses = clauses, .phrasings = phrasings};
