// Making, deleting and moving members. Each statement ends at once, and takes effect when the step is settled.
//
//   spawn CHARACTER [as NAME { STATEMENTS }]    dismiss MEMBER    pace MEMBER every DURATION
//   assign MEMBER to MEMBER    withdraw MEMBER [from MEMBER]    transfer MEMBER [from MEMBER] to MEMBER
#include "mind/members/members.h"

typedef struct management_t {
    const chain_part_t *chain;
    errand_kind_t kind;
    const character_t *character;              // to spawn
    const code_t *member, *from, *to, *period; // those that it has
    bool leaves_oneself;
} management_t;

const phrasing_t wits_absent_member_phrasing = {.text = "that member is nobody, or has left"};
const phrasing_t wits_not_owner_phrasing = {.text = "only a collective may do that"};
const phrasing_t wits_not_led_phrasing = {.text = "the dispatcher does not lead that character"};
const phrasing_t wits_roster_full_phrasing = {.text = "it has as many members, or unread notices, as it can"};

// ---- Running

static const character_t *own_character(const think_t *think) {
    return character_at(think->state, think->block, think->lane);
}

static wits_outcome start_spawn(think_t *think, const node_t *node) {
    const management_t *management = node->data;
    if (!own_character(think)->is_collective) return fail_because(think, node, &wits_not_owner_phrasing);
    if (!wits_leads(own_character(think), management->character))
        return fail_because(think, node, &wits_not_led_phrasing);
    member_id_t member = wits_order_spawn(think, management->character);
    if (!member) return fail_because(think, node, &wits_roster_full_phrasing);
    if (node->size == 1) return WITS_SUCCESS;
    store_wide(frame_of(think, node), member);
    return start_node(think, node + 1);
}

// Whether the code, if there is any, gives one that is present or coming. Its character is null while it is coming.
static bool read_member(think_t *think, const management_t *management, const code_t *code, member_id_t *member,
                        const character_t **character) {
    if (!code) return true;
    *member = load_wide(evaluate(think, code));
    const roster_row_t *row = find_member(roster_of(management->chain, think->block, think->lane), *member);
    const block_t *block = row ? block_of(think->state, row->agent) : NULL;
    if (block && character) *character = character_at(think->state, block, (uint32_t)row->agent % LANES);
    return row && row->presence != MEMBER_GONE;
}

// A dispatcher cannot see its members' links, so what depends on those is refused later, in the turnover.
static wits_outcome manage(think_t *think, const node_t *node) {
    const management_t *management = node->data;
    chain_errand_t errand = {management->kind, .from = management->leaves_oneself ? ONESELF : 0};
    const character_t *moved = NULL, *receiver = NULL;
    if (management->kind != ERRAND_MOVE && !own_character(think)->is_collective)
        return fail_because(think, node, &wits_not_owner_phrasing);
    watch_roster(think, management->chain);
    if (!read_member(think, management, management->member, &errand.member, &moved) ||
        !read_member(think, management, management->from, &errand.from, NULL) ||
        !read_member(think, management, management->to, &errand.to, &receiver))
        return fail_because(think, node, &wits_absent_member_phrasing);
    if (moved && receiver && !wits_leads(receiver, moved)) return fail_because(think, node, &wits_not_led_phrasing);
    if (management->period) {
        wits_duration period = (wits_duration)load_wide(evaluate(think, management->period));
        errand.value = (uint64_t)MAX(period, 0);
    }
    wits_send_errand(think, errand);
    return WITS_SUCCESS;
}

static const runner_t spawn_runner = {.name = "spawn", start_spawn, NULL, NULL};
static const runner_t spawn_as_runner = {
    .name = "spawn as", start_spawn, wits_tick_first, wits_halt_first, .wraps = true};
static const runner_t manage_runner = {.name = "manage", manage, NULL, NULL};

// ---- Building

static management_t *new_management(builder_t *builder, errand_kind_t kind) {
    return KEEP(builder, (management_t){.chain = wits_need_chain(builder->compiler), kind});
}

static const code_t *take_member(builder_t *builder, phrase_t *phrase) {
    return wits_take_code(builder, phrase, MEMBER_TYPE, "a member");
}

static draft_t *build_spawn(builder_t *builder, phrase_t *phrase) {
    checker_t *checker = builder->checker;
    management_t *management = new_management(builder, ERRAND_SPAWN);
    const symbol_t *symbol =
        wits_look_up(checker, SPACE_CHARACTERS, wits_take_name(phrase, "a character"), "character");
    if (symbol) management->character = wits_character_of(symbol);
    if (!wits_take(phrase, "as")) return wits_draft(builder, &spawn_runner, management);
    draft_t *draft = wits_draft(builder, &spawn_as_runner, management);
    const local_t *locals = checker->locals;
    wits_name_member(builder, draft, wits_take_name(phrase, "a name for the member"));
    wits_build_member_block(builder, draft, phrase);
    checker->locals = locals;
    return draft;
}

static draft_t *build_dismiss(builder_t *builder, phrase_t *phrase) {
    management_t *management = new_management(builder, ERRAND_DISMISS);
    management->member = take_member(builder, phrase);
    return wits_draft(builder, &manage_runner, management);
}

static draft_t *build_pace(builder_t *builder, phrase_t *phrase) {
    management_t *management = new_management(builder, ERRAND_PACE);
    management->member = take_member(builder, phrase);
    wits_expect(phrase, "every");
    management->period = wits_take_code(builder, phrase, DURATION_TYPE, "a duration");
    return wits_draft(builder, &manage_runner, management);
}

static draft_t *build_move(builder_t *builder, phrase_t *phrase, bool leaves, bool joins) {
    management_t *management = new_management(builder, ERRAND_MOVE);
    management->member = take_member(builder, phrase);
    if (leaves && wits_take(phrase, "from")) management->from = take_member(builder, phrase);
    management->leaves_oneself = leaves && !management->from;
    if (joins && wits_expect(phrase, "to")) management->to = take_member(builder, phrase);
    return wits_draft(builder, &manage_runner, management);
}

static draft_t *build_assign(builder_t *builder, phrase_t *phrase) {
    return build_move(builder, phrase, false, true);
}

static draft_t *build_withdraw(builder_t *builder, phrase_t *phrase) {
    return build_move(builder, phrase, true, false);
}

static draft_t *build_transfer(builder_t *builder, phrase_t *phrase) {
    return build_move(builder, phrase, true, true);
}

const node_kind_t wits_spawn_kind = {"spawn", build_spawn};
const node_kind_t wits_dismiss_kind = {"dismiss", build_dismiss};
const node_kind_t wits_pace_kind = {"pace", build_pace};
const node_kind_t wits_assign_kind = {"assign", build_assign};
const node_kind_t wits_withdraw_kind = {"withdraw", build_withdraw};
const node_kind_t wits_transfer_kind = {"transfer", build_transfer};

// ---- Checking. Behaviors are shared, so it is only here that a statement is known to be some character's.

static void check_node(compiler_t *compiler, const character_t *character, const node_t *node) {
    if (node->runner != &spawn_runner && node->runner != &spawn_as_runner && node->runner != &manage_runner) return;
    const management_t *management = node->data;
    const place_t *place = node->info->place;
    if (management->kind != ERRAND_MOVE && !character->is_collective)
        wits_report(&compiler->reporter, place->span, E_SYNTAX, "only a collective can '%s', and '%s' is not one",
                    place->keyword, character->declared.name);
    else if (!character->dispatcher_kind)
        wits_report(&compiler->reporter, place->span, E_SYNTAX, "only a dispatcher can '%s', and '%s' is not one",
                    place->keyword, character->declared.name);
    else if (management->character && !wits_leads(character, management->character))
        wits_report(&compiler->reporter, place->span, E_TYPE, "'%s' can spawn only what it leads; add 'leads %s'",
                    character->declared.name, management->character->declared.name);
}

void wits_check_management(compiler_t *compiler) {
    const wits_program *program = compiler->program;
    for (uint32_t i = 0; chain_of(program)->is_used && i < program->characters.count; i++) {
        const character_t *character = program->characters.items[i];
        const tree_t *tree = character->tree;
        // What its parent may do, it may.
        if (!tree || (character->parent && character->parent->tree == tree)) continue;
        for (uint32_t at = 0; at < tree->nodes->size; at++) check_node(compiler, character, tree->nodes + at);
    }
}
