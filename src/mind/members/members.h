// The statements with which a dispatcher goes through its members, and manages them.
#ifndef WITS_MIND_MEMBERS_MEMBERS_H
#define WITS_MIND_MEMBERS_MEMBERS_H

#include "world/chain/chain.h"

extern const system_t wits_members_system;

// Gives the node its first field, for a member, and that a name until the caller puts checker->locals back.
void wits_name_member(builder_t *builder, draft_t *draft, const term_t *name);
// Builds the phrase's block as the node's child, on frames of its own.
void wits_build_member_block(builder_t *builder, draft_t *draft, phrase_t *phrase);

// Reports each character that manages members in a way that it may not.
void wits_check_management(compiler_t *compiler);

extern const node_kind_t wits_for_kind, wits_spawn_kind, wits_dismiss_kind, wits_pace_kind, wits_assign_kind,
    wits_withdraw_kind, wits_transfer_kind;
extern const phrasing_t wits_no_member_phrasing, wits_absent_member_phrasing, wits_not_owner_phrasing,
    wits_not_led_phrasing, wits_roster_full_phrasing;

#endif
