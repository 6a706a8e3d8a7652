// A squad's root: it keeps the squad's values, runs its behavior and its orders, and tells the members what changed.
#include "team/squads/squads.h"

static const field_t squad_fields[] = {
    ROW_FIELD(squad_row_t, muster_at, DURATION_TYPE),  ROW_FIELD(squad_row_t, relay_at, DURATION_TYPE),
    ROW_FIELD(squad_row_t, sees_until, DURATION_TYPE), ROW_FIELD(squad_row_t, signals, &wits_bits_type),
    ROW_FIELD(squad_row_t, must_tell, BOOL_TYPE),      ROW_FIELD(squad_row_t, has_marchers, BOOL_TYPE),
    ROW_FIELD(squad_row_t, is_blocked, BOOL_TYPE),     ROW_FIELD(squad_row_t, must_tell_rules, BOOL_TYPE),
};
const table_t wits_squad_table = {"squad", squad_fields, COUNT_OF(squad_fields), .row_words = sizeof(squad_row_t) / 4};

static const phrasing_t strength_phrasing = {"members: " SLOT ", lost: " SLOT, {INT_TYPE, INT_TYPE}, .count = 2};

// ---- Values

static void muster(think_t *think, const squads_t *squads) {
    const perception_t *perception = squads->perception;
    roster_t roster = own_roster(think);
    wits_vec3 center = {0};
    uint32_t size = 0, faction = 0, words[3];
    for (uint32_t place = 0; place < roster.places; place++) {
        const block_t *block = member_block(think, roster_row(roster, place));
        uint32_t lane = (uint32_t)roster_row(roster, place)->agent % LANES;
        if (!block) continue;
        if (!size++ && perception) read_variable(block, lane, perception->facts[FACTION], &faction);
        float share = 1 / (float)size;
        center = vec3_add(vec3_scale(center, 1 - share), vec3_scale(vector_at(block, lane, squads->position), share));
    }
    put_squad_value(think, squads, SQUAD_SIZE, size);
    if (!size || !vec3_is_finite(center)) return;
    store_vec3(words, center);
    put_variable(think, squads->values[SQUAD_CENTER], words);
    if (squads->position) put_variable(think, squads->position, words);
    if (perception) put_variable(think, perception->facts[FACTION], (const uint32_t[3]){faction});
}

static void keep_values(think_t *think, const squads_t *squads, squad_row_t *row) {
    if (is_due(think, row->muster_at)) {
        commit(think);
        row->muster_at = think->machine.now + MUSTER_PERIOD;
        set_alarm(&think->machine, row->muster_at);
        muster(think, squads);
    }
    put_squad_value(think, squads, SQUAD_SEES_ENEMY, !is_due(think, row->sees_until));
}

// ---- Handlers

static void note_turnover(think_t *think, const squads_t *squads) {
    squad_row_t *row = need_row(think, squads->squad_table);
    if (!row) return;
    row->muster_at = 0;
    put_squad_value(think, squads, SQUAD_SIZE, wits_count_members(think->state, think->block, think->lane));
}

static void welcome(think_t *think, const letter_t *letter, const void *data) {
    (void)letter;
    note_turnover(think, data);
}

static void count_loss(think_t *think, const letter_t *letter, const void *data) {
    note_turnover(think, data);
    if (!*arguments_of(letter)) return;
    put_squad_value(think, data, SQUAD_LOSSES, squad_value(think, data, SQUAD_LOSSES) + 1);
    put_squad_value(think, data, ORDER_LOSSES, squad_value(think, data, ORDER_LOSSES) + 1);
}

static void obey(think_t *think, const letter_t *letter, const void *data) {
    wits_begin_order(think, data, *arguments_of(letter));
}

static void note_fire(think_t *think, const letter_t *letter, const void *data) {
    (void)letter;
    put_squad_value(think, data, SQUAD_FIRED_ON, true);
}

// ---- The root. Its children never end.

static void tell_news(think_t *think, const squads_t *squads) {
    squad_row_t *row = rows_of(think, squads->squad_table).items;
    if (!row) return;
    bool must_tell = row->must_tell, has_news = must_tell || row->must_tell_rules;
    row->must_tell = row->must_tell_rules = false;
    for (uint32_t place = 0; has_news && place < own_roster(think).places; place++)
        (must_tell ? wits_tell_order : wits_tell_rules)(think, squads, member_at(own_roster(think), place));
    wits_dismiss_marchers(think, squads);
    if (squads->perception) wits_relay_sightings(think, squads);
}

static wits_outcome run_squad(think_t *think, const node_t *node, bool is_starting) {
    const squads_t *squads = node->data;
    squad_row_t *row = need_row(think, squads->squad_table);
    if (!row) return WITS_FAILURE;
    keep_values(think, squads, row);
    // Its own behavior is to find the first order in force.
    if (!squad_value(think, squads, ORDER_CURRENT)) wits_begin_order(think, squads, NO_ORDER);
    wits_run_each_child(think, node, is_starting);
    tell_news(think, squads);
    explain(think, node, &strength_phrasing,
            (const uint32_t[]){squad_value(think, squads, SQUAD_SIZE), squad_value(think, squads, SQUAD_LOSSES)});
    return WITS_RUNNING;
}

static wits_outcome start_squad(think_t *think, const node_t *node) {
    return run_squad(think, node, true);
}

static wits_outcome tick_squad(think_t *think, const node_t *node) {
    return run_squad(think, node, false);
}

static const runner_t squad_runner = {.name = "squad", start_squad, tick_squad, wits_halt_each_child};

draft_t *wits_build_squad(builder_t *builder, const term_t *runs) {
    compiler_t *compiler = builder->compiler;
    const squads_t *squads = squads_of(compiler->program);
    wits_add_handler(builder, wits_need_notice(compiler, NOTICE_JOINED), welcome, squads);
    wits_add_handler(builder, wits_need_notice(compiler, NOTICE_LEFT), count_loss, squads);
    wits_add_handler(builder, squads->messages[TAKE_ORDER], obey, squads);
    wits_add_handler(builder, squads->messages[REPORT_FIRED_ON], note_fire, squads);
    if (squads->perception) wits_add_handler(builder, squads->messages[REPORT_SIGHTING], wits_gather_sighting, squads);
    wits_add_phrasing(compiler, &strength_phrasing);
    draft_t *draft = wits_draft(builder, &squad_runner, squads);
    extent_t base = builder->base;
    if (runs) wits_adopt(draft, wits_build_own_mind(builder, runs));
    wits_adopt(draft, wits_build_orders(builder));
    builder->base = base;
    wits_add_child_fields(builder, draft);
    return draft;
}
