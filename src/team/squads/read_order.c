// Reading orders and rules. The lines of an order that run are built with each squad's tree (orders.c).
//
//   order NAME {
//     areas AREA, ...    style STYLE    formation FORMATION    BLOCK.PARAMETER = CONSTANT
//     (hold fire | stealth | no vehicles) [until fired on | until CONDITION]
//     move to POSITION [along CORRIDOR]
//     to ORDER [after DURATION | on COMMAND] [when CONDITION]
//   }
//   rule (hold_fire | stealth | no_vehicles) { forbid PATH, ... }
#include "space/annotations/annotations.h"
#include "space/query/plan.h"
#include "team/squads/squads.h"

const char *const wits_rule_names[RULE_COUNT] = {"hold_fire", "stealth", "no_vehicles"};

// ---- The enum

uint32_t wits_find_order(const type_t *type, const char *name) {
    uint32_t order = 0;
    while (order < type->count && strcmp(type->members[order], name) != 0) order++;
    return order;
}

void wits_survey_orders(compiler_t *compiler, squads_t *squads) {
    static const symbol_kind_t type_kind = {.noun = "a type", .space = SPACE_TYPES};
    bump_t *keep = &compiler->program->bump;
    uint32_t most = 1;
    for (uint32_t i = 0; i < compiler->symbols.count; i++)
        most += compiler->symbols.items[i]->kind == &wits_order_kind.symbol;
    const char **names = BUMP_NEW(keep, const char *, most);
    type_t *type = wits_bump_copy(keep, &(type_t){WITS_TYPE_ENUM, 1, "order", NULL, 1, names}, 1, sizeof *type);
    names[NO_ORDER] = "no_order";
    squads->orders = BUMP_NEW(keep, squad_order_t, most);
    for (uint32_t i = 0; i < compiler->symbols.count; i++) {
        const symbol_t *symbol = compiler->symbols.items[i];
        if (symbol->kind != &wits_order_kind.symbol) continue;
        if (wits_find_order(type, symbol->name) < type->count) {
            wits_report(&compiler->reporter, symbol->span, E_DUPLICATE, "there is an order '%s' already", symbol->name);
        } else if (type->count == MAX_ORDERS) {
            wits_report(&compiler->reporter, symbol->span, E_LIMIT, "a program may have at most %d orders",
                        MAX_ORDERS - 1);
        } else {
            squads->orders[type->count].symbol = symbol;
            names[type->count++] = symbol->name;
        }
    }
    squads->order_type = type;
    wits_declare_built_in(&compiler->checker, &type_kind, type->name, type);
}

uint32_t wits_check_order(checker_t *checker, const term_t *term) {
    const type_t *type = squads_of(compiler_of(checker)->program)->order_type;
    uint32_t order = wits_find_order(type, term->text);
    if (order < type->count) note_use(checker->reporter, term->text, type->members[order]);
    if (term->kind == TERM_ERROR || (order && order < type->count)) return order % type->count;
    near_miss_t miss = near_miss(checker->reporter, term->text);
    for (uint32_t i = 1; i < type->count; i++) wits_consider_spelling(&miss, type->members[i]);
    wits_report(checker->reporter, term->span, E_UNKNOWN_NAME, "unknown order '%s'%s", term->text,
                wits_suggestion(checker->reporter, &miss));
    return NO_ORDER;
}

// ---- An order's lines

uint32_t wits_take_rule(phrase_t *phrase) {
    if (wits_take(phrase, "hold")) return wits_expect(phrase, "fire"), ORDER_HOLD_FIRE;
    if (wits_take(phrase, "no")) return wits_expect(phrase, "vehicles"), ORDER_NO_VEHICLES;
    return wits_take(phrase, "stealth") ? ORDER_STEALTH : RULE_COUNT;
}

static void read_areas(checker_t *checker, phrase_t *phrase, squad_order_t *order) {
    compiler_t *compiler = compiler_of(checker);
    do {
        const term_t *term = wits_take_term(phrase, "an area");
        if (*order->areas == MAX_ORDER_AREAS) {
            wits_report(checker->reporter, term->span, E_LIMIT, "an order may have at most %d areas", MAX_ORDER_AREAS);
            phrase->failed = true;
            return;
        }
        order->areas[++*order->areas] = *wits_check_constant(checker, term, wits_area_type(compiler->program));
    } while (wits_take(phrase, ","));
    const querying_t *querying = querying_of(compiler->program);
    if (querying && querying->areas)
        wits_add_skew(compiler, order->skews, (skew_t){querying->areas, SKEW_SET, order->areas});
}

static void refuse_second(phrase_t *phrase, bool has_one) {
    if (has_one)
        wits_report(phrase->reporter, phrase->statement->terms->span, E_DUPLICATE,
                    "this order has such a line already");
}

static void read_line(checker_t *checker, squad_order_t *order, const statement_t *line) {
    phrase_t phrase = wits_phrase(checker->reporter, line);
    if (line->terms->kind == TERM_MEMBER) {
        wits_read_skew(checker, order->skews, line);
        return;
    }
    wits_refuse_label(&phrase);
    uint32_t rule = wits_take_rule(&phrase);
    if (rule < RULE_COUNT) {
        refuse_second(&phrase, order->rules >> rule & 1);
        order->rules |= 1u << rule;
        if (wits_take(&phrase, "until")) return;
    } else if (wits_take(&phrase, "areas")) {
        refuse_second(&phrase, *order->areas);
        read_areas(checker, &phrase, order);
    } else if (wits_take(&phrase, "style")) {
        refuse_second(&phrase, order->style);
        order->style = wits_find_style(checker, wits_take_name(&phrase, "the name of a style"));
    } else if (wits_take(&phrase, "formation")) {
        refuse_second(&phrase, order->formation);
        order->formation = wits_take_formation(checker, &phrase);
    } else if (wits_take(&phrase, "move")) {
        refuse_second(&phrase, order->has_move);
        order->has_move = true;
        return;
    } else if (wits_take(&phrase, "to")) {
        return;
    } else {
        wits_refuse_next(&phrase, "a line of an order, such as 'areas', 'style', 'hold fire', 'move' or 'to'");
    }
    wits_end_phrase(&phrase);
}

static void resolve_order(checker_t *checker, symbol_t *symbol) {
    squads_t *squads = squads_of(compiler_of(checker)->program);
    uint32_t number = wits_find_order(squads->order_type, symbol->name);
    if (number == squads->order_type->count || squads->orders[number].symbol != symbol) return;
    squad_order_t *order = &squads->orders[number];
    order->skews = wits_add_order(compiler_of(checker), symbol->name);
    phrase_t phrase = wits_declaration_phrase(checker, symbol, NULL);
    for (const statement_t *line = wits_take_block(&phrase); line; line = line->next) read_line(checker, order, line);
    wits_end_phrase(&phrase);
    symbol->data = order;
}

// ---- Warnings

// Whether one whom it leads keeps formation, or one whom a squad under it leads. `seen` is by character.
static bool has_marchers(const wits_program *program, const character_t *squad, bool *seen) {
    seen[squad->index] = true;
    for (uint32_t i = 0; i < program->characters.count; i++) {
        const character_t *led = program->characters.items[i];
        if (seen[led->index] || !wits_leads(squad, led)) continue;
        if (wits_is_squad(led) ? has_marchers(program, led, seen) : wits_keeps_formation(led)) return true;
    }
    return false;
}

// Marks the order, and those to which triggers lead from it.
static void mark_orders(const squads_t *squads, uint32_t order, bool *marks) {
    if (!order || order >= squads->order_type->count || marks[order]) return;
    marks[order] = true;
    for (const statement_t *line = squads->orders[order].symbol->statement->body; line; line = line->next) {
        if (term_is(line->terms, "to") && line->terms->next)
            mark_orders(squads, wits_find_order(squads->order_type, line->terms->next->text), marks);
    }
}

// A squad that cannot march and comes to the order by itself; or any squad, if none can march; or null.
static const character_t *find_lame_squad(compiler_t *compiler, const squads_t *squads, uint32_t order) {
    const wits_program *program = compiler->program;
    const character_t *lame = NULL;
    bool can_any_march = false, *seen = BUMP_NEW(&compiler->scratch, bool, program->characters.count);
    for (uint32_t i = 0; i < program->characters.count; i++) {
        const character_t *squad = program->characters.items[i];
        if (!wits_is_squad(squad)) continue;
        memset(seen, 0, program->characters.count * sizeof *seen);
        if (has_marchers(program, squad, seen)) {
            can_any_march = true;
            continue;
        }
        const uint32_t *first = squad->parts[row_of(program, &wits_squads_system)];
        bool marks[MAX_ORDERS] = {0};
        mark_orders(squads, first ? *first : NO_ORDER, marks);
        if (marks[order]) return squad;
        lame = squad;
    }
    return can_any_march ? NULL : lame;
}

static void check_move(compiler_t *compiler, const squads_t *squads, const squad_order_t *order) {
    const statement_t *line = order->symbol->statement->body;
    while (line && !term_is(line->terms, "move")) line = line->next;
    const character_t *squad = line ? find_lame_squad(compiler, squads, (uint32_t)(order - squads->orders)) : NULL;
    if (squad)
        wits_doubt(compiler, line->span,
                   wits_bump_format(&compiler->scratch,
                                    "'%s' cannot move, as nobody whom it leads calls keep_formation()",
                                    squad->declared.name));
}

// Every squad's tree has been built by now. With no squad, the orders are built anyway, for their errors.
static void check_order(compiler_t *compiler, symbol_t *symbol) {
    const squads_t *squads = squads_of(compiler->program);
    const squad_order_t *order = symbol->data;
    if (!squads->has_built_orders) {
        builder_t builder = wits_builder(compiler, true);
        wits_enter_place(&builder, NULL, symbol->name, symbol->span);
        wits_build_orders(&builder);
    }
    if (order) check_move(compiler, squads, order);
    uint32_t idle = order ? order->rules & ~squads->bound_rules & ~squads->read_rules : 0;
    if (!idle) return;
    const char *name = wits_rule_names[lowest_bit(idle)];
    wits_doubt(compiler, symbol->span,
               wits_bump_format(&compiler->scratch,
                                "this order's rule binds nobody; declare 'rule %s { forbid ... }', or read order.%s",
                                name, name));
}

const declaration_kind_t wits_order_kind = {
    {"an order", SPACE_UNNAMED, resolve_order, NULL, false}, "order", check_order, NULL};

// ---- Rules

static void resolve_rule(checker_t *checker, symbol_t *symbol) {
    note_use(checker->reporter, symbol->name, "rule"); // the name is one of the engine's
    squads_t *squads = squads_of(compiler_of(checker)->program);
    uint32_t rule = 0;
    while (rule < RULE_COUNT && strcmp(wits_rule_names[rule], symbol->name) != 0) rule++;
    if (rule == RULE_COUNT) {
        wits_report(checker->reporter, symbol->span, E_UNKNOWN_NAME,
                    "there is no rule '%s'; an order's rules are hold_fire, stealth and no_vehicles", symbol->name);
        return;
    }
    if (squads->bound_rules >> rule & 1)
        wits_report(checker->reporter, symbol->span, E_DUPLICATE, "the rule '%s' is already declared", symbol->name);
    squads->bound_rules |= 1u << rule;
    style_t *bans = wits_add_rule(compiler_of(checker), wits_rule_names[rule], squads->values[rule]);
    phrase_t phrase = wits_declaration_phrase(checker, symbol, NULL);
    for (const statement_t *line = wits_take_block(&phrase); line; line = line->next) {
        if (!wits_read_bans(checker, bans, line))
            wits_report(checker->reporter, line->span, E_SYNTAX, "a rule's lines begin with 'forbid' or 'allow'");
    }
    wits_end_phrase(&phrase);
}

const declaration_kind_t wits_rule_kind = {{"a rule", SPACE_UNNAMED, resolve_rule, NULL, false}, .keyword = "rule"};
