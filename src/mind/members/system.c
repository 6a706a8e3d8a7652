// The row of a dispatcher's statements in the table of systems.
#include "mind/members/members.h"

static const node_kind_t *const nodes[] = {&wits_for_kind,    &wits_spawn_kind,    &wits_dismiss_kind,  &wits_pace_kind,
                                           &wits_assign_kind, &wits_withdraw_kind, &wits_transfer_kind, NULL};
static const phrasing_t *const phrasings[] = {&wits_no_member_phrasing,   &wits_absent_member_phrasing,
                                              &wits_not_owner_phrasing,   &wits_not_led_phrasing,
                                              &wits_roster_full_phrasing, NULL};

const system_t wits_members_system = {.nodes = nodes, .phrasings = phrasings, .finish = wits_check_management};
