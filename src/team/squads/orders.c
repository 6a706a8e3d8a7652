// Orders as the states of a squad. `order.current` says which runs, so it is saved by name whatever the tree becomes.
//
// An order's children are those of its lines that run: its `move`, the ends of its rules, and its triggers.
#include "team/squads/squads.h"

// After which a `move` that has failed is tried again.
#define RETRY_MOVE (2 * WITS_SECOND)

static const phrasing_t unordered_phrasing = {.text = "it has no order"};
static const phrasing_t early_phrasing = {SLOT " left", {&wits_deadline_type}, .count = 1};
static const phrasing_t unsignalled_phrasing = {.text = "that command has not come"};
static const phrasing_t lifted_phrasing = {.text = "the rule has been lifted", .overrules = true};
static const phrasing_t arrived_phrasing = {.text = "the squad has arrived"};

// ---- Changing order

static void put_rules(think_t *think, const squads_t *squads, uint32_t rules) {
    squad_row_t *row = need_row(think, squads->squad_table);
    if (row) row->must_tell = true;
    for (uint32_t rule = 0; rule < RULE_COUNT; rule++) put_squad_value(think, squads, rule, rules >> rule & 1);
}

static uint32_t stored_value(const think_t *think, const squads_t *squads, squad_value_t value) {
    uint32_t word = 0;
    read_variable(think->block, think->lane, squads->values[value], &word);
    return word;
}

static uint32_t rules_in_force(const think_t *think, const squads_t *squads) {
    uint32_t rules = 0;
    for (uint32_t rule = 0; rule < RULE_COUNT; rule++) rules |= stored_value(think, squads, rule) << rule;
    return rules;
}

static void forget_signals(think_t *think, const squads_t *squads) {
    squad_row_t *row = rows_of(think, squads->squad_table).items;
    if (row) row->signals = 0;
}

static void put_order(think_t *think, const squads_t *squads, uint32_t order) {
    static const squad_value_t cleared[] = {ORDER_LOSSES, SQUAD_SAW_ENEMY, SQUAD_FIRED_ON, SQUAD_ARRIVED};
    uint32_t now[3];
    commit(think);
    forget_signals(think, squads);
    store_wide(now, (uint64_t)think->machine.now);
    put_squad_value(think, squads, ORDER_CURRENT, order);
    put_variable(think, squads->values[ORDER_BEGAN_AT], now);
    for (uint32_t i = 0; i < COUNT_OF(cleared); i++) put_squad_value(think, squads, cleared[i], 0);
}

static uint32_t first_order(const think_t *think) {
    const character_t *character = character_at(think->state, think->block, think->lane);
    const uint32_t *first = character->parts[row_of(think->state->program, &wits_squads_system)];
    return first ? *first : NO_ORDER;
}

void wits_begin_order(think_t *think, const squads_t *squads, uint32_t order) {
    if (!order) order = first_order(think);
    if (order != squad_value(think, squads, ORDER_CURRENT)) put_order(think, squads, order);
}

static void tell(think_t *think, const squads_t *squads, member_id_t member, squad_message_t message) {
    uint32_t current = stored_value(think, squads, ORDER_CURRENT), order = current ? current : first_order(think);
    uint32_t arguments[] = {order, current ? rules_in_force(think, squads) : squads->orders[order].rules,
                            (uint32_t)member + 1};
    if (member) wits_post_command(think, member, squads->messages[message], arguments, 0);
}

void wits_tell_order(think_t *think, const squads_t *squads, member_id_t member) {
    tell(think, squads, member, TELL_ORDER);
}

void wits_tell_rules(think_t *think, const squads_t *squads, member_id_t member) {
    tell(think, squads, member, TELL_RULES);
}

// ---- take_order(ORDER), in a squad's own behavior

static wits_outcome take_order(think_t *think, const node_t *node) {
    if (!wits_is_squad(character_at(think->state, think->block, think->lane))) return WITS_FAILURE;
    uint32_t order = *evaluate(think, node->data);
    commit(think);
    wits_begin_order(think, squads_of(think->state->program), order);
    return WITS_SUCCESS;
}

static draft_t *build_take_order(builder_t *builder, symbol_t *symbol, const term_t *call) {
    static const runner_t runner = {.name = "take order", take_order};
    (void)symbol;
    const signature_t *signature = &squads_of(builder->compiler->program)->messages[TAKE_ORDER]->call.signature;
    return wits_draft(builder, &runner,
                      wits_compile_expr(builder->compiler, *wits_check_arguments(builder->checker, call, signature)));
}

const declaration_kind_t wits_take_order_kind = {{"a built-in action", SPACE_NODES, NULL, NULL, false},
                                                 .build = build_take_order};

// ---- An order's lines. A trigger succeeds when it fires, and its `when` is its guard.

typedef struct trigger_t {
    const squads_t *squads;
    uint32_t target; // an order, or a rule
    const code_t *delay;
    uint64_t signal;
    const condition_t *until; // of a rule
} trigger_t;

static wits_outcome fire_trigger(think_t *think, const node_t *node) {
    const trigger_t *trigger = node->data;
    const squads_t *squads = trigger->squads;
    if (trigger->delay) {
        uint32_t began[2] = {0};
        read_variable(think->block, think->lane, squads->values[ORDER_BEGAN_AT], began);
        wits_duration due =
            add_durations((wits_duration)load_wide(began), (wits_duration)load_wide(evaluate(think, trigger->delay)));
        if (!is_due(think, due)) {
            explain(think, node, &early_phrasing, &due);
            return WITS_FAILURE;
        }
    }
    const squad_row_t *row = rows_of(think, squads->squad_table).items;
    if (trigger->signal && !(row && row->signals & trigger->signal))
        return fail_because(think, node, &unsignalled_phrasing);
    put_order(think, squads, trigger->target);
    return WITS_SUCCESS;
}

static void note_signal(think_t *think, const letter_t *letter, const void *data) {
    const trigger_t *trigger = data;
    // Before the squad's first turn, it comes under the order that the squad begins with.
    if (!squad_value(think, trigger->squads, ORDER_CURRENT)) wits_begin_order(think, trigger->squads, NO_ORDER);
    squad_row_t *row = need_row(think, trigger->squads->squad_table);
    (void)letter;
    if (row) row->signals |= trigger->signal;
}

static wits_outcome lift_rule(think_t *think, const node_t *node) {
    const trigger_t *lift = node->data;
    if (!squad_value(think, lift->squads, lift->target)) {
        explain(think, node, &lifted_phrasing, NULL);
    } else if (holds(think, lift->until)) {
        put_squad_value(think, lift->squads, lift->target, false);
        squad_row_t *row = need_row(think, lift->squads->squad_table);
        if (row) row->must_tell_rules = true;
    }
    return WITS_FAILURE;
}

// Neither runs on, but a damaged save may say that one does.
static const runner_t trigger_runner = {.name = "trigger", fire_trigger, .halt = wits_halt_nothing};
static const runner_t lift_runner = {.name = "rule", lift_rule, .halt = wits_halt_nothing};

// ---- One order. Its `move`, if it has one, is its first child.

enum { MOVING, MOVE_AT };

typedef struct state_of_order_t {
    const squads_t *squads;
    const squad_order_t *order;
} state_of_order_t;

static void run_move(think_t *think, const node_t *node, const squads_t *squads) {
    uint32_t *frame = frame_of(think, node);
    if (squad_value(think, squads, SQUAD_ARRIVED)) explain(think, node, &arrived_phrasing, NULL);
    if (!frame[MOVING] &&
        (squad_value(think, squads, SQUAD_ARRIVED) || !is_due(think, (wits_duration)load_wide(frame + MOVE_AT))))
        return;
    wits_outcome outcome = frame[MOVING] ? tick_node(think, node + 1) : start_node(think, node + 1);
    frame[MOVING] = outcome == WITS_RUNNING;
    if (outcome == WITS_SUCCESS) put_squad_value(think, squads, SQUAD_ARRIVED, true);
    if (outcome != WITS_FAILURE) return;
    commit(think);
    store_wide(frame + MOVE_AT, (uint64_t)(think->machine.now + RETRY_MOVE));
    set_alarm(&think->machine, think->machine.now + RETRY_MOVE);
}

// It succeeds when a trigger fires. None does in the tick in which the order begins.
static wits_outcome run_order(think_t *think, const node_t *node, bool may_move_on) {
    const state_of_order_t *state = node->data;
    if (state->order->has_move) run_move(think, node, state->squads);
    for (const node_t *child = node + 1 + (state->order->has_move ? node[1].size : 0); child < node + node->size;
         child++) {
        bool is_trigger = child->info->runner == &trigger_runner;
        if ((is_trigger && !may_move_on) || start_node(think, child) != WITS_SUCCESS) continue;
        wits_halt_chosen(think, node);
        return WITS_SUCCESS;
    }
    if (may_move_on) forget_signals(think, state->squads);
    return WITS_RUNNING;
}

static wits_outcome tick_order(think_t *think, const node_t *node) {
    return run_order(think, node, true);
}

// A reload that changes the order's text comes here again, and so the members are told.
static wits_outcome start_order(think_t *think, const node_t *node) {
    const state_of_order_t *state = node->data;
    commit(think);
    memset(frame_of(think, node), 0, (MOVE_AT + 2) * sizeof(uint32_t));
    put_rules(think, state->squads, state->order->rules);
    put_squad_value(think, state->squads, SQUAD_ARRIVED, false);
    wits_take_style(think, NULL, state->order->skews);
    tick_again(think);
    return run_order(think, node, false);
}

static const runner_t order_runner = {.name = "order", start_order, tick_order, wits_halt_chosen};

// ---- All of them. The frame is the running child.

static uint32_t offset_of_order(const node_t *node, uint32_t order) {
    uint32_t offset = order ? 1 : 0;
    while (order-- > 1) offset += node[offset].size;
    return offset;
}

static void enter_current(think_t *think, const node_t *node) {
    const squads_t *squads = node->data;
    uint32_t offset = offset_of_order(node, squad_value(think, squads, ORDER_CURRENT));
    *frame_of(think, node) = offset && start_node(think, node + offset) == WITS_RUNNING ? offset : 0;
    if (offset) return;
    commit(think);
    put_rules(think, squads, 0);
    wits_take_style(think, NULL, NULL);
}

static wits_outcome tick_orders(think_t *think, const node_t *node) {
    const squads_t *squads = node->data;
    const variable_t *current = squads->values[ORDER_CURRENT];
    uint32_t running = *frame_of(think, node);
    watch_variable(think, current);
    if (running != offset_of_order(node, squad_value(think, squads, ORDER_CURRENT))) {
        wits_halt_chosen(think, node);
        enter_current(think, node);
    } else if (!running) {
        explain(think, node, &unordered_phrasing, NULL);
    } else if (tick_node(think, node + running) != WITS_RUNNING) {
        enter_current(think, node);
    }
    return WITS_RUNNING;
}

static wits_outcome start_orders(think_t *think, const node_t *node) {
    enter_current(think, node);
    return WITS_RUNNING;
}

static const runner_t orders_runner = {.name = "orders", start_orders, tick_orders, wits_halt_chosen};

// ---- Building

static void read_signal(builder_t *builder, phrase_t *phrase, trigger_t *trigger) {
    squads_t *squads = squads_of(builder->compiler->program);
    const term_t *name = wits_take_name(phrase, "the name of a command");
    const message_t *message = wits_find_message(builder->checker, name);
    if (!message) return;
    uint32_t bit = 0;
    while (bit < squads->signals.count && squads->signals.items[bit] != message) bit++;
    if (is_report(message) || bit == MAX_SIGNALS) {
        wits_report(phrase->reporter, name->span, is_report(message) ? E_TYPE : E_LIMIT,
                    is_report(message) ? "a trigger waits for a command, and this is a report"
                                       : "triggers may wait for at most 64 kinds of command");
        return;
    }
    if (bit == squads->signals.count) BUMP_PUSH(builder->checker->keep, squads->signals, message);
    trigger->signal = UINT64_C(1) << bit;
    wits_add_handler(builder, message, note_signal, trigger);
}

static draft_t *build_trigger(builder_t *builder, phrase_t *phrase) {
    trigger_t *trigger = KEEP(builder, (trigger_t){.squads = squads_of(builder->compiler->program)});
    draft_t *draft = wits_draft(builder, &trigger_runner, trigger);
    trigger->target = wits_check_order(builder->checker, wits_take_name(phrase, "the name of an order"));
    if (wits_take(phrase, "on"))
        read_signal(builder, phrase, trigger);
    else if (wits_take(phrase, "after"))
        trigger->delay = wits_take_pure_code(builder, phrase, DURATION_TYPE, "a delay");
    else if (!term_is(phrase->next, "when"))
        wits_refuse_next(phrase, "'when', 'after' or 'on'");
    if (wits_take(phrase, "when")) draft->node.entry = wits_make_condition(builder, wits_take_test(builder, phrase));
    return draft;
}

// The phrase stands after `until`.
static draft_t *build_lift(builder_t *builder, phrase_t *phrase, uint32_t rule) {
    const squads_t *squads = squads_of(builder->compiler->program);
    const term_t *first = phrase->next;
    bool is_fire = first && term_is(first->next, "on") && wits_take(phrase, "fired") && wits_take(phrase, "on");
    const expr_t *until = is_fire ? wits_read_variable(builder->checker, span_between(first->span, phrase->last->span),
                                                       squads->values[SQUAD_FIRED_ON])
                                  : wits_take_test(builder, phrase);
    return wits_draft(builder, &lift_runner,
                      KEEP(builder, (trigger_t){squads, rule, .until = wits_make_condition(builder, until)}));
}

// Null for a line that does not run.
static draft_t *build_line(builder_t *builder, const statement_t *line) {
    phrase_t phrase = wits_phrase(builder->checker->reporter, line);
    uint32_t rule = wits_take_rule(&phrase);
    bool is_move = rule == RULE_COUNT && wits_take(&phrase, "move");
    if (!is_move && !wits_take(&phrase, rule < RULE_COUNT ? "until" : "to")) return NULL;
    const char *name = is_move ? "move"
                       : rule < RULE_COUNT
                           ? wits_rule_names[rule]
                           : wits_bump_format(builder->keep, "to %s", phrase.next ? phrase.next->text : "");
    position_t outer = builder->at;
    wits_enter_place(builder, NULL, name, line->span);
    ((place_t *)builder->at.place)->wording = line->wording;
    draft_t *draft = is_move             ? wits_build_march(builder, &phrase)
                     : rule < RULE_COUNT ? build_lift(builder, &phrase, rule)
                                         : build_trigger(builder, &phrase);
    wits_end_phrase(&phrase);
    builder->at = outer;
    return draft;
}

static draft_t *build_checked_line(builder_t *builder, const squad_order_t *order, const statement_t *line) {
    squads_t *squads = squads_of(builder->compiler->program);
    squads->read_rules &= ~(1u << SQUAD_ARRIVED);
    draft_t *draft = build_line(builder, line);
    if (!order->has_move && squads->read_rules >> SQUAD_ARRIVED & 1)
        wits_doubt(builder->compiler, line->span, "squad.arrived is never true here, as this order has no 'move'");
    return draft;
}

static draft_t *build_order(builder_t *builder, const squads_t *squads, const squad_order_t *order) {
    const statement_t *statement = order->symbol->statement;
    position_t outer = builder->at;
    extent_t base = builder->base;
    wits_enter_place(builder, statement->terms->next, "order", statement->span);
    ((place_t *)builder->at.place)->wording = statement->wording;
    state_of_order_t *state = KEEP(builder, (state_of_order_t){squads, order});
    draft_t *draft = wits_draft(builder, &order_runner, state);
    wits_depend_on(draft, statement->wording.whole);
    wits_add_field(builder, draft, FIELD_OPTIONAL_CHILD, "child", INT_TYPE);
    wits_add_field(builder, draft, FIELD_VALUE, "move at", DURATION_TYPE);
    builder->base = draft->end;
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (const statement_t *line = statement->body; line; line = line->next) {
            draft_t *child = term_is(line->terms, "move") == !pass ? build_checked_line(builder, order, line) : NULL;
            if (child) wits_adopt(draft, child);
        }
    }
    builder->base = base;
    builder->at = outer;
    return draft;
}

draft_t *wits_build_orders(builder_t *builder) {
    static const phrasing_t *const phrasings[] = {&unordered_phrasing, &early_phrasing, &unsignalled_phrasing,
                                                  &lifted_phrasing, &arrived_phrasing};
    squads_t *squads = squads_of(builder->compiler->program);
    for (uint32_t i = 0; i < COUNT_OF(phrasings); i++) wits_add_phrasing(builder->compiler, phrasings[i]);
    squads->has_built_orders = true;
    position_t outer = builder->at;
    wits_enter_place(builder, NULL, "orders", outer.place->span);
    builder->at.scope = builder->at.place;
    draft_t *draft = wits_draft(builder, &orders_runner, squads);
    wits_add_field(builder, draft, FIELD_OPTIONAL_CHILD, "child", INT_TYPE);
    builder->base = draft->end;
    for (uint32_t i = 1; i < squads->order_type->count; i++)
        wits_adopt(draft, build_order(builder, squads, &squads->orders[i]));
    builder->at = outer;
    return draft;
}
