// A commander's root, which runs its own behavior and holds a review when one is due, and its handlers.
#include "team/strategy/strategy.h"

// ---- Handlers

static void hasten_review(think_t *think, const letter_t *letter, const void *data) {
    (void)letter;
    command_head_t *head = rows_of(think, ((const strategy_t *)data)->head_table).items;
    if (head) head->review_at = 0;
}

static charge_row_t *charge_of_sender(think_t *think, const strategy_t *strategy, const letter_t *letter) {
    rows_t rows = rows_of(think, strategy->charge_table);
    for (uint32_t i = 0; i < rows.count; i++) {
        charge_row_t *charge = (charge_row_t *)rows.items + i;
        if (charge->member == letter->sender) return charge;
    }
    return NULL;
}

// A report that has crossed with a new duty is about the old one.
static void note_news(think_t *think, const letter_t *letter, const strategy_t *strategy, duty_news_t news) {
    charge_row_t *charge = charge_of_sender(think, strategy, letter);
    const roster_row_t *row = find_member(own_roster(think), letter->sender);
    const block_t *block = row ? member_block(think, row) : NULL;
    uint32_t serial = 0;
    if (!charge || !block || letter->sent_at < charge->given_at) return;
    read_variable(block, (uint32_t)row->agent % LANES, strategy->values[DUTY_VALUE_SERIAL], &serial);
    bool is_old_news = news == NEWS_DONE && charge->line < MAX_DUTY_LINES && charge->done >> charge->line & 1;
    if (serial != charge->duty.serial || is_old_news) return;
    charge->news = news;
    hasten_review(think, letter, strategy);
}

static void note_success(think_t *think, const letter_t *letter, const void *data) {
    note_news(think, letter, data, NEWS_DONE);
}

static void note_failure(think_t *think, const letter_t *letter, const void *data) {
    note_news(think, letter, data, NEWS_FAILED);
}

static void note_call(think_t *think, const letter_t *letter, const void *data) {
    charge_row_t *charge = charge_of_sender(think, data, letter);
    if (charge) charge->calls = true;
}

static void note_plea(think_t *think, const letter_t *letter, const void *data) {
    roster_row_t *row = find_member(own_roster(think), letter->sender);
    if (row) notes_on(data, row)->plea = *arguments_of(letter) ? PLEA_IF_NEARER : PLEA_ANYWHERE;
}

void wits_add_commander_handlers(builder_t *builder) {
    const strategy_t *strategy = strategy_of(builder->compiler->program);
    wits_add_handler(builder, wits_need_notice(builder->compiler, NOTICE_JOINED), hasten_review, strategy);
    wits_add_handler(builder, wits_need_notice(builder->compiler, NOTICE_LEFT), hasten_review, strategy);
    wits_add_handler(builder, strategy->messages[REPORT_DUTY_DONE], note_success, strategy);
    wits_add_handler(builder, strategy->messages[REPORT_DUTY_FAILED], note_failure, strategy);
    wits_add_handler(builder, strategy->messages[REPORT_NEED_HELP], note_call, strategy);
    wits_add_handler(builder, strategy->messages[REPORT_REASSIGN_ME], note_plea, strategy);
}

// ---- Nodes. An objective's is only a place for `why` to put its reasons.

const runner_t wits_objective_runner = {.name = "objective", wits_run_on, wits_run_on, wits_halt_nothing};

static wits_outcome run_commander(think_t *think, const node_t *node, bool is_starting) {
    const commander_t *commander = node->data;
    wits_run_each_child(think, node, is_starting);
    const command_head_t *head = need_row(think, commander->strategy->head_table);
    if (head && is_due(think, head->review_at)) wits_review(think, commander);
    if (think->trace) wits_explain_command(think, node);
    return WITS_RUNNING;
}

static wits_outcome start_commander(think_t *think, const node_t *node) {
    return run_commander(think, node, true);
}

static wits_outcome tick_commander(think_t *think, const node_t *node) {
    return run_commander(think, node, false);
}

const runner_t wits_commander_runner = {.name = "commander", start_commander, tick_commander, wits_halt_each_child};
