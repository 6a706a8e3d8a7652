// The dialect's nodes that look at values before they run their child.
//
//   Precondition CONDITION [else STATUS]    BlackboardCheck CONDITION [else STATUS]
//   SkipUnlessUpdated VALUE, ...    WaitValueUpdate VALUE, ...    WasEntryUpdated VALUE, ...
#include "mind/btcpp/visit.h"

#define GATE(keyword, traits, ...) FORM(keyword, (traits) | LATE_START, NULL, .least = 1, .most = 1, __VA_ARGS__)

// ---- Conditions

// Once the condition has held, it is not tested again until the child has ended: not even after a halt.
static wits_outcome visit_precondition(visit_t *visit) {
    if (!visit->memo.count && !holds(visit->think, visit->ports->conditions.items[0])) return visit->ports->otherwise;
    wits_outcome outcome = wits_visit_child(visit, 0);
    visit->memo.count = !has_ended(outcome);
    return outcome;
}

// Version 3's, which tests in every tick.
static wits_outcome visit_check(visit_t *visit) {
    if (holds(visit->think, visit->ports->conditions.items[0])) return wits_visit_child(visit, 0);
    return wits_conclude(visit, visit->ports->otherwise);
}

static void read_condition(builder_t *builder, phrase_t *phrase, ports_t *ports) {
    wits_take_condition(builder, phrase, ports);
    ports->otherwise = wits_take_status(phrase, "else", WITS_FAILURE);
}

const form_t wits_precondition_form =
    GATE("Precondition", REMEMBERS, .visit = visit_precondition, .read = read_condition);
const form_t wits_blackboard_check_form = GATE("BlackboardCheck", 0, .visit = visit_check, .read = read_condition);

// ---- Updates. The memo has a digest of the values as they were last seen, which is zero if they all were.

const phrasing_t wits_unchanged_phrasing = {.text = "nothing has changed since it last looked"};

static bool take_update(visit_t *visit) {
    const code_t *code = visit->ports->values[0];
    const uint32_t *words = evaluate(visit->think, code);
    uint64_t digest = 0, seen = visit->memo.value;
    for (uint32_t i = 0; i < code->type->words; i++) {
        if (words[i]) digest = hash_word(digest, (uint64_t)(i + 1) << 32 | words[i]);
    }
    visit->memo.value = digest;
    if (digest == seen) explain(visit->think, visit->node, &wits_unchanged_phrasing, NULL);
    return digest != seen;
}

static wits_outcome visit_was_updated(visit_t *visit) {
    return take_update(visit) ? WITS_SUCCESS : WITS_FAILURE;
}

static wits_outcome visit_if_updated(visit_t *visit) {
    if (wits_running_child(visit) != NONE || take_update(visit)) return wits_visit_child(visit, 0);
    return visit->form == &wits_wait_update_form ? WITS_RUNNING : WITS_SKIPPED;
}

static void read_values(builder_t *builder, phrase_t *phrase, ports_t *ports) {
    const expr_t *values[MAX_ARGUMENTS];
    uint32_t count = 0;
    do values[count++] = wits_check(builder->checker, wits_take_term(phrase, "a value"), NULL);
    while (count < MAX_ARGUMENTS && wits_take(phrase, ","));
    const expr_t *tuple = wits_make_tuple(builder->checker, phrase->statement->span, values, count);
    ports->values[0] = wits_compile_expr(builder->compiler, tuple);
    // A value that follows the clock changes with nothing to wake the agent.
    for (uint32_t i = 0; i < count; i++) {
        if (values[i]->slope)
            wits_report(phrase->reporter, values[i]->span, E_TYPE,
                        "this changes all the time; name a fact or a memory");
    }
}

const form_t wits_was_updated_form =
    FORM("WasEntryUpdated", REMEMBERS, NULL, .visit = visit_was_updated, .read = read_values);
const form_t wits_skip_unless_updated_form =
    GATE("SkipUnlessUpdated", REMEMBERS, .visit = visit_if_updated, .read = read_values);
const form_t wits_wait_update_form = GATE("WaitValueUpdate", REMEMBERS, .visit = visit_if_updated, .read = read_values);
