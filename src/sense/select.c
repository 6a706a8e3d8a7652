// Selections: a name for the best of an agent's props, which does not flicker.
//
//   select NAME {
//     require CONDITION
//     prefer (NUMBER | CONDITION) [weight NUMBER]
//     margin NUMBER
//     at_least DURATION
//   }
#include "sense/members.h"

// ---- Choosing

static bool passes_quick_tests(const beliefs_t *beliefs, const selection_t *selection, const prop_t *prop) {
    return (selection->stances >> stance_toward(beliefs->perception, beliefs->faction, prop) & 1) &
           ((prop->flags & (selection->flags | PROP_GONE)) == selection->flags);
}

static float score_prop(think_t *think, const selection_t *selection, prop_t *prop) {
    return float_from_bits(((uint32_t *)prop)[selection->offset] = wits_ask_about(think, &selection->score, prop));
}

static bool still_stands(beliefs_t *beliefs, const selection_t *selection, wits_entity held) {
    uint32_t index = find_prop(beliefs, held);
    return index != NONE && passes_quick_tests(beliefs, selection, prop_at(beliefs, index)) &&
           score_prop(beliefs->think, selection, prop_at(beliefs, index)) > UNFIT;
}

// With `only`, the other props keep their scores.
static wits_entity weigh_all(beliefs_t *beliefs, const selection_t *selection, wits_entity held, const prop_t *only) {
    think_t *think = beliefs->think;
    uint64_t fit = 0;
    for (uint32_t i = 0; i < beliefs->count; i++) {
        prop_t *prop = prop_at(beliefs, i);
        fit |= (uint64_t)passes_quick_tests(beliefs, selection, prop) << i;
        if (!only || prop == only) ((uint32_t *)prop)[selection->offset] = float_bits(UNFIT);
    }
    wits_entity best = 0;
    float held_score = UNFIT, best_score = UNFIT;
    for (; fit; fit &= fit - 1) {
        prop_t *prop = prop_at(beliefs, lowest_bit(fit));
        float score = !only || prop == only ? score_prop(think, selection, prop)
                                            : float_from_bits(((uint32_t *)prop)[selection->offset]);
        if (prop->entity == held) held_score = score;
        if (score > best_score) best_score = score, best = prop->entity;
    }
    if (best == held || held_score == UNFIT) return best;
    wits_duration held_for = add_durations(think->machine.now, -(wits_duration)wide_of(think, selection->chosen_at));
    float margin = run_for_float(&think->machine, selection->margin);
    bool is_beaten = best_score > held_score + MAX(margin, 0.0f) &&
                     held_for >= (wits_duration)load_wide(run_code(&think->machine, selection->keep));
    return is_beaten ? best : held;
}

// Each look tests the present choices. Their rivals are weighed when there is news, and otherwise only now and then.
void wits_select(beliefs_t *beliefs, const prop_t *only) {
    const perception_t *perception = beliefs->perception;
    think_t *think = beliefs->think;
    wits_duration now = think->machine.now;
    bool is_due = now >= (wits_duration)wide_of(think, perception->reconsider_at);
    if (is_due)
        set_wide(think, perception->reconsider_at, (uint64_t)add_durations(now, beliefs->retention.reconsider_after));
    for (uint32_t i = 0; i < perception->selections.count; i++) {
        const selection_t *selection = perception->selections.items[i];
        wits_entity held = wide_of(think, selection->choice);
        if (!is_due && (!held || still_stands(beliefs, selection, held))) continue;
        wits_entity best = weigh_all(beliefs, selection, held, selection->is_of_it_alone ? only : NULL);
        if (best == held) continue;
        set_wide(think, selection->choice, best);
        set_wide(think, selection->chosen_at, (uint64_t)now);
        is_due = true;
    }
}

// ---- Declaring

static const expr_t *either(checker_t *checker, const expr_t *test, const expr_t *then, float otherwise) {
    return wits_make_expr(checker, (expr_t){OP_IF, FLOAT_TYPE, test->span,
                                            OPERANDS(test, then, float_constant(checker, test->span, otherwise))});
}

// The phrase stands after `prefer`. Returns `sum`, which may be null, and its part.
static const expr_t *add_preference(checker_t *checker, const expr_t *sum, phrase_t *phrase) {
    const expr_t *part = wits_check(checker, wits_take_term(phrase, "a number or a condition"), NULL), *weight = NULL;
    if (wits_take(phrase, "weight")) weight = wits_check_as(checker, wits_take_term(phrase, "a number"), FLOAT_TYPE);
    wits_end_phrase(phrase);
    if (part->type == BOOL_TYPE) {
        part = either(checker, part, weight ? weight : float_constant(checker, part->span, 1), 0);
    } else {
        part = wits_convert(checker, part, FLOAT_TYPE);
        if (weight) part = wits_apply(checker, part->span, "*", part, weight);
    }
    return sum ? wits_apply(checker, part->span, "+", sum, part) : part;
}

// Returns what is left of the requirement, which may be nothing.
static const expr_t *take_quick_tests(checker_t *checker, selection_t *selection, const expr_t *test) {
    if (test->opcode != OP_AND) return wits_is_quick_test(test, &selection->flags, &selection->stances) ? NULL : test;
    const expr_t *a = take_quick_tests(checker, selection, test->operands[0]),
                 *b = take_quick_tests(checker, selection, test->operands[1]);
    return a && b ? wits_make_expr(checker, (expr_t){OP_AND, BOOL_TYPE, test->span, OPERANDS(a, b)}) : a ? a : b;
}

// The phrase stands after `margin` or `at_least`, which speak of no one prop.
static void read_setting(compiler_t *compiler, phrase_t *phrase, const type_t *type, const code_t **code) {
    checker_t *checker = &compiler->checker;
    if (*code)
        wits_report(checker->reporter, phrase->last->span, E_DUPLICATE, "this selection has '%s' already",
                    phrase->last->text);
    const local_t *it = checker->locals;
    checker->locals = NULL;
    const expr_t *value =
        wits_check_as(checker, wits_take_term(phrase, type == FLOAT_TYPE ? "a number" : "a duration"), type);
    checker->locals = it;
    wits_end_phrase(phrase);
    if (value->traits & DRAWS_RANDOM)
        value = wits_refuse(checker, value->span, E_NOT_PURE, "a selection cannot draw a random number");
    *code = wits_compile_expr(compiler, value);
}

// Its lines are read only now, so that they can speak of the selection itself.
static void emit_select(compiler_t *compiler, symbol_t *symbol) {
    static const uint32_t zeros[2];
    static const code_t nothing = {.constant = zeros};
    checker_t *checker = &compiler->checker;
    selection_t *selection = (selection_t *)symbol->data;
    const expr_t *all = NULL, *sum = NULL;
    wits_name_it(checker, symbol->span, &selection->score);
    for (const statement_t *line = symbol->statement->body; line; line = line->next) {
        phrase_t phrase = wits_phrase(checker->reporter, line);
        wits_refuse_label(&phrase);
        if (wits_take(&phrase, "require"))
            all = wits_add_requirement(checker, all, &phrase);
        else if (wits_take(&phrase, "prefer"))
            sum = add_preference(checker, sum, &phrase);
        else if (wits_take(&phrase, "margin"))
            read_setting(compiler, &phrase, FLOAT_TYPE, &selection->margin);
        else if (wits_take(&phrase, "at_least"))
            read_setting(compiler, &phrase, DURATION_TYPE, &selection->keep);
        else
            wits_refuse_next(&phrase, "'require', 'prefer', 'margin' or 'at_least'");
    }
    checker->locals = NULL;
    selection->flags = PROP_SENSED;
    selection->stances = UINT32_MAX;
    if (all) all = take_quick_tests(checker, selection, all);
    sum = sum ? wits_make_finite(checker, sum) : float_constant(checker, symbol->span, 0);
    wits_compile_about(compiler, &selection->score, all ? either(checker, all, sum, UNFIT) : sum);
    selection->is_of_it_alone = wits_reads_only_it(selection->score.code);
    if (!selection->margin) selection->margin = &nothing;
    if (!selection->keep) selection->keep = &nothing;
    // In the order of the source, so that a later one can go by what an earlier one has just chosen.
    BUMP_PUSH(checker->keep, perception_of(compiler->program)->selections, selection);
}

static void resolve_select(checker_t *checker, symbol_t *symbol) {
    compiler_t *compiler = compiler_of(checker);
    phrase_t phrase = wits_declaration_phrase(checker, symbol, NULL);
    wits_take_block(&phrase);
    wits_end_phrase(&phrase);
    selection_t *selection = BUMP_NEW(checker->keep, selection_t, 1);
    declared_t choice = {WITS_KIND_MEMORY, .name = symbol->name, ENTITY_TYPE};
    declared_t chosen_at = {0, .name = wits_bump_format(checker->keep, "%s chosen at", symbol->name), DURATION_TYPE};
    selection->choice = wits_add_variable(compiler, symbol->span, choice, NULL);
    selection->chosen_at = wits_add_variable(compiler, symbol->span, chosen_at, NULL);
    selection->offset =
        wits_add_prop_field(compiler, symbol->span, wits_bump_format(checker->keep, "as %s", symbol->name), FLOAT_TYPE,
                            &(uint32_t){float_bits(UNFIT)});
    symbol->data = selection;
    perception_t *perception = perception_of(compiler->program);
    declared_t reconsider_at = {0, .name = "reconsider at", DURATION_TYPE};
    if (!perception->reconsider_at)
        perception->reconsider_at = wits_add_variable(compiler, symbol->span, reconsider_at, NULL);
    // A save goes by names. So this starts afresh when the selections change, and a new one chooses in the first look.
    const char **name = &perception->reconsider_at->declared.name;
    *name = wits_bump_format(checker->keep, "reconsider at %u", (uint32_t)hash_text(hash_text(0, *name), symbol->name));
}

static const expr_t *use_select(checker_t *checker, symbol_t *symbol, const term_t *term) {
    if (!wits_check_arity(checker, term, NO_BRACKETS)) return wits_make_error(checker, term->span);
    return wits_read_variable(checker, term->span, ((const selection_t *)symbol->data)->choice);
}

const declaration_kind_t wits_select_kind = {
    {"a selection", SPACE_VALUES, resolve_select, use_select, false}, "select", emit_select, NULL};
